"""What a game says when nothing is asked: its cap on length, what it leads with, and what it calls ours."""

import json
import pickle
import tomllib
from pathlib import Path

import pytest

import oddsmith
from oddsmith.analyses.weights.nudges import alternatives, candidates
from support.editions import SET_FIRST_EDITION

PRESETS = list(oddsmith.presets()["scenario"])


def both(**values):
    return {f"{side}.{key}": value for side in ("red", "blue") for key, value in values.items()}


def army(count, deep=1, troop="levy", **stats):
    return [{"troop": troop, "file": place // deep, **stats} for place in range(count)]


@pytest.mark.parametrize(
    ("preset", "changes", "trials"),
    [
        ("morale", both(units=army(50)), 500),
        ("morale", both(units=army(500)), 10),
        ("morale", both(units=army(50, 50, "veterans")), 50),
        ("morale", both(units=army(1, troop="veterans", stands=500)), 200),
        ("morale", {"gap": 200}, 200),
        ("zombies", {"party.*.run": 12, "scenes.1.horde.shambler": 300}, 50),
        ("zombies", {"party.*.ranged": None, "scenes.1.distance": 200}, 50),
        ("zombies/boss", {"bestiary.revenant.hp": 5000, "bestiary.revenant.damage_dice": 0}, 200),
        ("wills", both(units=1), 2000),
        ("wills", both(units=1000) | {"assumed.kill_chance": 0.02, "rulings.failed_score": "ignored"}, 20),
        ("runequest", {"distance": 10_000, "blue.stance": "hold"}, 100),
        ("runequest/champion", {"blue.figures": 200, "red.armor": 20}, 20),
        ("vehicles/sniper", {"vehicle.crew": 100}, 200),
        ("vehicles/acid", {"vehicle.armor": 500}, 200),
    ],
)
def test_the_default_cap_fits_the_size(preset, changes, trials):
    assert oddsmith.run(oddsmith.load(preset).set(changes), trials).attrs["timed_out"] == 0


@pytest.mark.parametrize(
    ("system", "changes", "column", "cap"),
    [
        ("morale", both(units=army(100, 100), stance="hold"), "turns", 40),
        ("zombies", {"weapons.*.dice": 0, "bestiary.*.damage_dice": 0, "bestiary.*.react": 5,
                     "scenes.1.horde.shambler": 999}, "turns", 100),
        ("wills", both(units=1000) | {"assumed.kill_chance": 0}, "turns", 100),
        ("runequest", both(figures=100, armor=100), "rounds", 50),
        ("vehicles", {"vehicle.armor": 100}, "shots", 100),
    ],
)  # fmt: skip
def test_a_fight_in_which_nobody_can_be_hurt_soon_times_out(system, changes, column, cap):
    summary = oddsmith.run(oddsmith.load(system).set(changes), 5, seed=1)
    assert (summary.attrs["timed_out"], summary.loc[column, "mean"]) == (5, cap)


def test_a_typed_cap_is_obeyed_even_if_it_is_the_usual_one():
    large = oddsmith.load("morale").set({"max_turns": 40}).set(both(units=army(50)))
    rows = oddsmith.simulate(large, 500)
    assert rows["turns"].max() == 40
    assert 0.1 < rows["timeout"].mean() < 0.3
    assert large.set({"max_turns": "Auto"}).max_turns > 100


def test_a_fitted_cap_follows_the_forces_through_every_copy():
    large = oddsmith.load("morale").set(both(units=army(50)))
    for copy in (
        large,
        oddsmith.load(json.loads(json.dumps(large.to_data()))),
        pickle.loads(pickle.dumps(large)),
    ):
        assert copy.get("max_turns") == large.max_turns > 100
        assert copy.set(both(units=army(1))).max_turns == 40


@pytest.mark.slow
def test_a_new_folder_fits_its_cap_too(command):
    assert command("init", "morale", "mine").code == 0
    assert tomllib.loads(Path("mine/rules.toml").read_text("utf-8"))["max_turns"] == "auto"
    units = "[" + ", ".join(f'{{ troop = "levy", file = {file} }}' for file in range(50)) + "]"
    sets = "--set", f"red.units={units}", "--set", f"blue.units={units}"
    assert command("run", "mine/scenario.toml", *sets, "--trials", 300, "--json").json["timed_out"] == 0


def test_a_fitted_cap_can_be_varied():
    assert 200 in list(oddsmith.sweep("zombies", {"max_turns": None}, trials=5)["max_turns"])


def test_one_hit_leads_with_what_it_did(command):
    out = command("run", "vehicles/one-hit", "--trials", 2000).out
    assert out.startswith("vehicles/one-hit: knocked out in 2")
    assert "timed out" not in out
    assert "time-out" not in out + command("replay", "vehicles/one-hit", "--where", "timeout=1").out


@pytest.mark.parametrize("changes", [{"max_shots": 3}, {"max_shots": 1, "weapon.kind": "sniper"}])
def test_to_outlast_a_set_number_of_shots_is_no_time_out(changes):
    summary = oddsmith.run(oddsmith.load("vehicles").set(changes), 500)
    assert (summary.index[0], summary.attrs["timed_out"]) == ("knocked_out", 0)
    assert summary.loc["timeout", "mean"] > 0.5
    assert summary.loc["knocked_out", "mean"] == pytest.approx(1 - summary.loc["timeout", "mean"])


@pytest.mark.parametrize(
    ("preset", "metric"),
    [
        ("vehicles", "shots"),
        ("scatter/mortar", "models_killed"),
        ("scatter/danger-close", "friends_killed"),
        ("campaign", "early_leader_wins"),
        ("campaign/late", "player_5_wins"),
        ("campaign/rivals", "player_1_wins"),
        ("campaign/spymaster", "player_1_wins"),
    ],
)
def test_a_preset_leads_with_what_it_is_about(preset, metric):
    assert oddsmith.run(preset, 5).index[0] == metric


@pytest.mark.parametrize(
    ("line", "noun"),
    [
        (["zombies"], "fights"),
        (["zombies/mall"], "features"),
        (["zombies", "--set", "features=2"], "features"),
    ],
)
def test_several_scenes_are_a_feature(command, line, noun):
    assert f" of {noun} (" in command("run", *line, "--trials", 50).out.splitlines()[0]


def unclear(scenario):
    return candidates(scenario, scenario.assumptions(), None, lambda _: True)


@pytest.mark.parametrize(
    ("preset", "ours", "designers"),
    [
        ("zombies", "scenes.1.distance scenes.1.reinforcement party.cop.flee_at_hp", "party.cop.shoot"),
        ("morale/fate", "gap red.stance red.commands.1.bonus fate.purpose_march", "red.units.1.troop"),
        ("runequest/charge", "distance blue.range blue.stance red.focus", "red.figures red.range"),
        ("scatter/strafe", "weapon.attacks outer_divisor target.toughness", "target.rows"),
        ("vehicles", "weapon.aim vehicle.toughness max_shots", "vehicle.armor"),
        ("vehicles/one-hit", "weapon.aim", "max_shots"),
        ("wills", "red.commander", "red.units"),
    ],
)  # fmt: skip
def test_what_the_game_does_not_give_is_ours(preset, ours, designers):
    paths = {found.path for found in unclear(oddsmith.load(preset))}
    assert set(ours.split()) <= paths
    assert not set(designers.split()) & paths


@pytest.mark.parametrize("preset", [name for name in PRESETS if "/" not in name] + ["campaign/late"])
def test_all_that_is_ours_has_another_value_to_try(preset):
    scenario = oddsmith.load(preset)
    for found in unclear(scenario):
        others = [scenario.set({found.path: value}) for value in found.instead]
        assert scenario not in others
        assert others or alternatives(scenario, found), found.path


def test_rulings_ranks_the_starting_distance(command):
    line = "rulings", "zombies", *SET_FIRST_EDITION, "--only", "scenes", "--trials", 2000, "--json"
    rows = command(*line).json["rows"]
    steps = {row["to"]: row["difference"] for row in rows if row["path"] == "scenes.1.distance"}
    assert steps[5] > 0.1 > -0.1 > steps[7]
