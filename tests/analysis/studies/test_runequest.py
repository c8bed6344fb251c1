"""What the views of runequest find."""

import pytest

import oddsmith
from simulators.games.runequest.field import scenario


def duel(**changes):
    return oddsmith.exact(oddsmith.load("runequest").set(changes))["duel"].iloc[0]


def test_worth_brackets_the_exact_gain():
    worth = oddsmith.show("runequest", "worth", 20_000).set_index("change")
    for change, changes in (
        ("weapon value +1", {"red.weapon": "lance"}),
        ("armour value +1", {"red.armor": 8}),
    ):
        gain = duel(**changes)["red_wins"] - duel()["red_wins"]
        assert worth["mean"][change] == pytest.approx(gain, abs=worth["high"][change] - worth["low"][change])
    assert worth["mean"]["morale +1"] == 0


def test_the_gap_of_armour_is_hopeless_once_no_blow_can_land():
    gap = oddsmith.show("runequest", "gap", 4000)
    assert gap[gap["hopeless"]].groupby("lead")["points"].min()["armour"] == 7
    assert "7 points of armour" in gap.attrs["findings"][0]


def test_spells_are_valued_by_the_points_spent():
    spells = oddsmith.show(scenario(red={"magic_points": 2}), "spells", 4000).set_index("spell")
    assert spells["points_spent"]["bladesharp 2"] == 2
    assert spells["mean"]["bladesharp 2"] == pytest.approx(spells["gain"]["bladesharp 2"] / 2)
    assert spells["low"]["bladesharp 2"] > 0 == spells["gain"]["glue 2"] == spells["gain"]["fireblade"]


@pytest.mark.parametrize(
    ("red", "verdict"),
    [
        ({}, "even match for 1 of"),
        ({"skill": 10}, "loses to even one"),
        ({"skill": 70}, "beats 1 of blue's levies, but loses to 2"),
        ({"armor": 100, "skill": 900}, "50 of blue's levies, but against 70, most fights"),
    ],
)
def test_how_many_levies_equal_a_champion(red, verdict):
    assert verdict in oddsmith.show(scenario(red=red, max_rounds=50), "champion", 2000).attrs["findings"][0]
