"""What `costs` and `budget` say of a game that is steep, or that points suit badly."""

import dataclasses

import numpy as np
import pytest
from scipy.optimize import isotonic_regression
from scipy.special import expit, logit

import oddsmith
from oddsmith.analyses.budget.limits import _crossing
from oddsmith.analyses.costs.page import stat_blocks
from oddsmith.render.pages import RulesPage
from oddsmith.render.powers import power_in_words
from oddsmith_sim.engine import register
from oddsmith_sim.scenario import Roster
from oddsmith_sim.wording import plural
from support.arena import SHAPES, Counted, against, pit, spelled_out


class Ranked(Counted):
    """The first kind in the pack fights at four times its might."""

    def odds(self):
        first, count = next(iter(self.pack.items()))
        return against(self.might(spelled_out(self.pack)) + 3 * count * self.beasts[first].might, 120)


@pytest.fixture
def ranked():
    register(dataclasses.replace(SHAPES["Counted"], name="ranks", scenario=Ranked))
    return oddsmith.load("ranks")


@pytest.mark.parametrize("gentleness", [6, 10, 25])
@pytest.mark.parametrize("chance", [1 / 16, 1 / 4, 5 / 8])
def test_a_limits_interval_covers_however_steep_the_game(gentleness, chance):
    random, points, hits = np.random.default_rng(0), np.linspace(20, 170, 150), 0
    for _ in range(60):
        lost = random.binomial(250, expit((points - 100) / gentleness)) / 250
        over = np.arcsin(np.sqrt(lost)) - np.arcsin(np.sqrt(chance))
        found = _crossing(points, over, int(np.searchsorted(isotonic_regression(over).x, 0, "right")))
        hits += found.low <= 100 + gentleness * logit(chance) <= found.high
        assert found.high - found.low < gentleness
    assert hits >= 51


def test_a_force_is_told_in_the_order_that_it_was_played(ranked, tmp_path):
    facts = oddsmith.costs(ranked, forces=150, page=tmp_path / "page.md").attrs
    names = {form: name for name in ranked.beasts for form in (name, plural(name))}
    assert len(facts["prediction"]["worst"]) == 5
    for row in facts["prediction"]["worst"]:
        parts = (part.split() for part in row["force"].replace(" and", ",").split(", "))
        played = ranked.set({"pack": Roster({names[name]: int(count) for count, name in parts})})
        assert played.odds() == pytest.approx(row["mean"], abs=0.09)
    findings = " ".join(facts["findings"])
    assert "The order of a force matters" in findings and "only a rough guide" in findings
    assert "about as strong" not in (tmp_path / "page.md").read_text("utf-8")


def test_costs_that_fit_carry_no_warning():
    findings = " ".join(oddsmith.costs(pit("Counted"), forces=60, trials=100).attrs["findings"])
    assert not any(words in findings for words in ("order", "rough", "pack"))


@pytest.mark.slow
def test_a_budget_names_a_force_that_it_gets_badly_wrong(ranked):
    facts = oddsmith.budget(ranked, forces=60, trials=200, band="easy=20%,fair=30%,hard=40%").attrs
    assert facts["tested"]["own"]["two_out"] and "points say" in facts["findings"][3]


@pytest.mark.slow
def test_a_row_differs_by_a_monster_that_the_scenarios_own_force_lacks():
    rows = oddsmith.budget(pit("OneKind"), {"beasts.ogre.might": [9, 90]}, forces=50, trials=100).attrs
    assert set(rows["tested"]) == {"own", "others"} and rows["rows"][0]["up_to"] != rows["rows"][1]["up_to"]


@pytest.mark.slow
def test_bands_that_shift_from_row_to_row_say_so():
    found = oddsmith.budget("zombies", {"party_size": [2]}, metric="survivors", forces=100, trials=10)
    assert "In each row they shift" in found.attrs["findings"][1]


@pytest.mark.parametrize(
    ("words", "fragment"),
    [
        (["zombies/mall", "--who", "2", "--vary", "scenes.2.horde.shambler=1,2"], "the same scene"),
        (["zombies", "--vary", "party_size=3,4", "--vary", "features=1,2"], "each value of features"),
        (["zombies", "--band", "easy=10"], "Did you mean 10%?"),
    ],
)
def test_bad_input(command, words, fragment):
    command("budget", *words).refused(fragment)


def test_a_stat_block_has_what_all_share():
    scenario = oddsmith.load("zombies")
    market = scenario.simulator.markets["zombies"](scenario, None)
    text = RulesPage("", stat_blocks(scenario, market, {"shambler": 10})).markdown()
    assert "Damage dice 1" in text and "Infectious bite" in text and "Groan" not in text


def test_dice_and_plurals_are_as_a_rulebook_has_them():
    names = ["wolf", "elf", "dwarf", "thief", "knife", "spearman", "shaman", "human", "chief"]
    assert (
        " ".join(map(plural, names)) == "wolves elves dwarves thieves knives spearmen shamans humans chiefs"
    )
    power = {"when": "hits", "if": "count(wolves) = count(wolfs)", "do": "hurt(target, 1d4 + 1)"}
    wolf = {"defense": 4, "body": 2, "speed": 3, "react": 1, "powers": ["maul"]}
    scenario = oddsmith.load("zombies").set({"powers.maul": power, "bestiary.wolf": wolf})
    assert power_in_words(scenario, "maul").endswith("takes 1d4+1 damage.")
