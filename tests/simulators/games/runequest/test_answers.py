"""The exact tables and the families."""

import math

import pytest

import oddsmith
from oddsmith_sim.engine import BadInput, outcomes
from oddsmith_sim.games.runequest import RUNEQUEST
from oddsmith_sim.games.runequest.blows import strike
from oddsmith_sim.games.runequest.setup import set_up
from simulators.games.runequest.field import scenario


def duel(**changes):
    return oddsmith.exact(oddsmith.load("runequest").set(changes))["duel"].iloc[0]


def test_the_worked_duel_exactly():
    blow = oddsmith.exact("runequest/duel")["blows"].set_index("attack_less_defense").loc[-3]
    assert blow[["miss", "wound", "kill"]].tolist() == pytest.approx([0.65, 0.2975, 0.0525])
    exact = duel()
    assert exact[["red_wins", "blue_wins"]].tolist() == pytest.approx([0.49260] * 2, abs=5e-6)
    assert exact["rounds"] == pytest.approx(3.888, abs=5e-4)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"rulings.hit_on_equal": False, "red.skill": 90},
        {"rulings.wound_penalty": "percent", "blue.armor": 4},
        {"max_rounds": 3, "die": 12, "wounds.penalty": 0},
    ],
)
def test_simulated_duels_agree_with_exact_ones(changes):
    rows = oddsmith.simulate(oddsmith.load("runequest").set(changes), 200_000)
    for column, value in duel(**changes).items():
        assert abs(rows[column].mean() - value) <= 4.5 * rows[column].std() / math.sqrt(len(rows)) + 5 / len(
            rows
        )


@pytest.mark.parametrize("hit_on_equal", [True, False])
def test_the_table_of_blows_is_what_the_rule_gives(hit_on_equal):
    rules = oddsmith.load("runequest").set({"die": 8, "rulings.hit_on_equal": hit_on_equal})
    fight = set_up(rules)
    red, blue = fight.red.living[0], fight.blue.living[0]

    def chances(lead, wounds):
        def struck():
            blue.wounds, blue.fresh_wounds, blue.dead = wounds, 0, False
            strike(fight, red, blue, lead, 0, shot=False)
            return blue.fresh_wounds + blue.dead

        found = outcomes(fight, struck)
        return [float(found.get(harm, 0)) for harm in range(3)]

    for row in oddsmith.exact(rules, "blows").itertuples():
        assert [row.miss, row.wound, row.kill] == chances(row.attack_less_defense, 0)
        assert row.kill_if_wounded == chances(row.attack_less_defense, 1)[2]


def test_five_disruptions_and_a_sling_shot():
    tables = oddsmith.exact("runequest/charge")
    assert tables["harm"].set_index("castings").loc[
        5, ["disruption_kills", "disruption_wounds"]
    ].tolist() == [0.1, 0.4]
    assert tables["shots"][["figure", "attack", "enemy_defense", "miss"]].values.tolist() == [
        ["blue", 8, 7, 0.45]
    ]
    assert "duel" not in tables


@pytest.mark.parametrize(("family", "count"), [("weapons", 49), ("missiles", 22), ("spells", 61)])
def test_every_option_of_a_family_is_a_scenario_of_its_own(family, count):
    fight = scenario(distance=50, blue={"damage": "1d6"})
    variants = [fight.set(changes) for changes in RUNEQUEST.families[family](fight, "Blue").values()]
    assert len({repr(variant.blue) for variant in variants}) == count
    assert all(variant.red == fight.red for variant in variants)


def test_missiles_cannot_be_ranked_in_melee():
    with pytest.raises(BadInput, match="distance"):
        RUNEQUEST.families["missiles"](scenario(), None)
