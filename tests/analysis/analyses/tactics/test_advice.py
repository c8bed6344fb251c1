"""The sentences that say how to play, and whether playing by them does as they say."""

from dataclasses import replace

import pytest

import oddsmith
from oddsmith.analyses.tactics.advice import advice_on
from oddsmith.analyses.tactics.aims import aims_of, own_aim
from oddsmith.analyses.tactics.layers import layered
from oddsmith.analyses.tactics.phrases import Condition, Preference, sentences
from oddsmith.analyses.tactics.search import Found, Searcher
from oddsmith.analyses.tactics.watching import watch
from oddsmith.execution.workers import Workers
from oddsmith_sim.engine import BadInput
from oddsmith_sim.tactics import Choice, Fact

NAME = Fact("name", "text", "the orc's name")
ARMOUR = Fact("armour", "int", "the orc's armour, as printed")
STEPS = Fact("steps", "int", "the orc's steps from you")
ASLEEP = Fact("asleep", "bool", "the orc is asleep")
BOW = Fact("bow", "bool", "the orc has a bow")
LEADS = Fact("leads", "bool", "the orc leads")
ARROWS = Fact("arrows", "int", "the arrows in your quiver")
BARE = Fact("bad_luck", "int")
FOE = Choice(
    "foe", "which orc to shoot", (ARROWS,), (NAME, ARMOUR, STEPS, ASLEEP, BOW, LEADS, BARE), True, False
)


@pytest.mark.parametrize(
    ("rule", "told"),
    [
        ([(ARMOUR, ">=", 4), (ARMOUR, "<=", 4)], "Look first for any orc whose armour is 4."),
        ([(ARMOUR, ">=", 2), (ARMOUR, ">=", 3)], "Look first for any orc whose armour is 3 or more."),
        ([(STEPS, "<=", 5), (STEPS, ">=", 2)], "Look first for any orc whose steps from you are 2 to 5."),
        (
            [(NAME, "=", "war_chief"), (ASLEEP, "=", False)],
            "Look first for any war chief that is not asleep.",
        ),
        (
            [(BOW, "=", False), (LEADS, "=", True)],
            "Look first for any orc that does not have a bow and that leads.",
        ),
        ([(LEADS, "=", False)], "Look first for any orc for which it is not so that the orc leads."),
        ([(BARE, "<=", 1)], "Look first for any orc for which 'bad luck' is 1 or less."),
        (
            [(ASLEEP, "=", True), (ARROWS, "<=", 2)],
            "If there are 2 or fewer arrows in your quiver, look first for any orc that is asleep.",
        ),
    ],
)
def test_a_rule_is_a_sentence(rule, told):
    conditions = [Condition(*each, each[0] != ARROWS) for each in rule]
    assert sentences(FOE, [conditions], [Preference(ARMOUR, -1)]) == [
        told,
        "Of those, or else of them all, choose the orc with the lowest armour.",
    ]


@pytest.mark.parametrize(
    ("preferences", "told"),
    [
        ([], "Choose the first on offer."),
        ([Preference(BARE)], "Choose the orc with the highest 'bad luck'."),
        (
            [Preference(ASLEEP, -1), Preference(STEPS, -1)],
            "Prefer any orc that is not asleep; of equals, the one with the fewest steps from you.",
        ),
    ],
)
def test_a_preference_is_a_sentence(preferences, told):
    assert sentences(FOE, [], preferences) == [told]


@pytest.mark.slow
def test_a_plain_tactic_is_told_back_and_its_rules_play_as_it_does():
    own = "1000 * (arms_lost = 0 and not blind) + speed"
    fight = oddsmith.load("zombies/mixed").set({"tactics.party.target": own})
    party = fight.side("party")
    advice = advice_on(watch(fight, [party], 0, Workers()).decisions[party][0])
    assert advice.rules[0].startswith("Look first for any zombie ")
    assert "choose the zombie with the highest Speed" in advice.rules[-1]
    assert advice.matched > 0.95 * advice.watched
    change = oddsmith.compare(
        fight,
        layered(fight, party, {"target": advice.formula}),
        metric="survivors",
        trials=2000,
        skip_readings=True,
    )
    assert abs(change["difference"][0]) < 0.05


def test_rules_that_miss_what_matters_are_said_to_fall_short(stall, monkeypatch):
    """With no room for a condition, the advice is to take the coin, which is 2 less than the gem."""
    monkeypatch.setattr(Searcher, "improve", lambda _, scenario, *more: Found(scenario, 0))
    monkeypatch.setattr("oddsmith.analyses.tactics.advice.MOST_RULES", 0)
    frame = oddsmith.tactics(stall.set({"tactics.guest.gem": "2 * (card <= 3)"}), trials=20_000)
    gold = frame.query("kind == 'tactic' and metric == 'gold'").set_index("name")["mean"]
    assert gold["the written tactic"] - gold["rules of thumb"] == pytest.approx(0.3 * 2, abs=0.03)
    assert "Following just these rules of thumb falls short" in " ".join(frame.attrs["findings"])


def test_a_misspelt_aim_is_blamed_on_its_side(stall):
    with pytest.raises(BadInput, match=r"the aim of the side 'guest'.*Did you mean 'gold'"):
        own_aim(stall, replace(stall.side("guest"), aim="golld"))


@pytest.mark.slow
def test_two_sides_are_told_whom_their_figures_are_against(pig, command):
    told = command("tactics", "pig", "--effort", 0.01, "--trials", 500).out
    for side, other in (("first", "second"), ("second", "first")):
        assert f"Against the best play found for the {other} player\nthe {side} player plays " in told
        assert f"With the play of the {other} player held fixed" in told


def test_a_side_that_wants_less_leans_the_other_way():
    fight = oddsmith.load("zombies")
    signs = {
        (side.name, metric): aims_of(fight, [side], metric, None, 0, Workers())[0].sign
        for side in fight.sides
        for metric in (None, "wipe")
    }
    assert signs == {("party", None): 1, ("party", "wipe"): -1, ("horde", None): -1, ("horde", "wipe"): 1}
