"""Tables that are worked out by following the rules agree with the figures of separate arithmetic."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import oddsmith
from oddsmith_sim.engine import Trial, chance, d6, dice, outcomes, roll

PINNED = json.loads(Path(__file__).with_name("exact_tables.json").read_text("utf-8"))


@pytest.mark.parametrize("case", PINNED, ids=lambda case: f"{case['scenario']} {list(case['set'])}")
def test_to_the_last_digit(case):
    tables = oddsmith.exact(oddsmith.load(case["scenario"]).set(case["set"]))
    assert {name: tables[name].to_csv(index=False).splitlines() for name in case["tables"]} == case["tables"]


def test_the_outcomes_of_a_few_rolls_are_fractions():
    game = Trial()
    found = outcomes(game, lambda: d6(game) > 4 and chance(game, 0.5) and roll(game, dice("30d6")) == 180)
    assert found[True] == Fraction(1, 6**31) == 1 - found[False] and game.witness is None


@pytest.mark.parametrize("kind", ["regular", "sniper"])
def test_a_whole_shot_followed_roll_by_roll_has_the_odds_of_the_tables(kind, monkeypatch):
    monkeypatch.setenv("ODDSMITH_UNCOMPILED", "1")
    monkeypatch.setattr("oddsmith.execution.odds._TRIALS", {False: 100})
    small = {"assumed.hit_die": 2, "assumed.wound_die": 2, "assumed.repair_die": 2, "assumed.repair_on": 2}
    small |= {"vehicle.crew": 1, "vehicle.passengers": 0, "damage_die": 2, "drive_on": 2, "stun_die": 2}
    shot = {"max_shots": 1, "weapon.kind": kind, "weapon.aim": 1, "weapon.power": 12, "vehicle.armor": 14}
    scenario = oddsmith.load("vehicles").set(small | shot)
    tables, found = oddsmith.exact(scenario), oddsmith.exact(scenario, metric="first_result").attrs["metrics"]
    if kind == "sniper":
        expected = {"headshot": tables["sniper"].set_index("armor").loc[14, "aim_1"]}
    else:
        expected = tables["results"].set_index(["table", "armor_less_power"]).loc[scenario.table, 2].to_dict()
    assert {name: found[f"first_result={name}"]["mean"] for name in expected} == pytest.approx(expected)
