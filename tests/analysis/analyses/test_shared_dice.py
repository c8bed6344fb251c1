"""Every command finds what `compare` finds in the same trials, and one that cannot tell says so."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsmith
from oddsmith.render.wording import figures
from oddsmith.stats.pairing import GROUPS, Groups
from support.editions import FIRST_EDITION_LINES
from support.suites import target, write_suite


@given(st.integers(0, 5000), st.integers(1, 3000), st.integers(1, 3000))
def test_groups_are_the_same_however_the_trials_are_cut(start, first, second):
    values = np.random.default_rng(start).integers(0, 9, first + second)
    parts = Groups.of(values[:first], start) + Groups.of(values[first:], start + first)
    assert parts == Groups.of(values, start) == Groups.at(values, start + np.arange(len(values)))


def test_changes_that_cancel_within_a_group_are_still_seen():
    values = np.zeros(3 * GROUPS)
    values[5] = 1
    assert Groups.of(values, 0) != Groups.of(np.roll(values, GROUPS), 0)


def test_a_sweep_finds_the_bikers_point_of_shoot(command):
    compared = oddsmith.compare(
        "zombies", change={"party.biker.shoot": 2}, metric="wipe", trials=10_000, skip_readings=True
    )
    found = command("sweep", "zombies", "--vary", "party.biker.shoot=1..2", "--json").json
    assert found["findings"][0].startswith(
        "The chance of being wiped out falls as you raise the biker's Shoot"
    )
    assert f"a change of {oddsmith.words(compared.iloc[0])}" in found["findings"][0]


@pytest.mark.parametrize("trials", [200, 500, 700, 1000, 3000])
def test_two_settings_get_one_verdict_from_every_command(curve, trials):
    for seed in range(4):
        effort = {"trials": trials, "seed": seed}
        rises = oddsmith.compare(curve, change={"x": 1}, metric="hit", **effort)["verdict"][0] == "rises"
        assert rises == ("it rises" in oddsmith.sweep(curve, {"x": [0, 1]}, **effort).attrs["findings"][0])
        assert rises == (oddsmith.weights(curve, only="x", **effort)["verdict"][0] == "rises")


def test_options_a_point_apart_are_ranked(curve):
    frame = oddsmith.rank(curve, "steps")
    assert list(frame["option"]) == ["x3", "x2", "x1", "x0"]
    assert list(frame["place"]) == list(frame["last_place"]) == list(frame["tier"]) == [1, 2, 3, 4]


def test_like_is_ranked_with_like(command, curve):
    frame = oddsmith.rank(curve, "kinds")
    assert list(zip(frame["option"], frame["place"], strict=True)) == [
        ("x2", 1),
        ("x0", 2),
        ("x3", 1),
        ("x1", 2),
    ]
    assert dict(frame.dropna().set_index("option")["dominated_by"]) == {"x0": "x2", "x1": "x3"}
    out = command("rank", "curve", "--family", "kinds", "--chart", "kinds.png").out
    assert "The clear best of the odd ones is x3" in out and out.count("The hat stays on.") == 1


def test_a_baseline_finds_the_bikers_point_of_shoot(command):
    Path("game.toml").write_text(f'system = "zombies"\n{FIRST_EDITION_LINES}')
    write_suite(target(scenario="game.toml"), trials=10_000)
    oddsmith.report(out="old")
    assert not oddsmith.report(baseline="old").changes.moved
    write_suite(target(scenario="game.toml", set={"party.biker.shoot": 2}), trials=10_000)
    move = oddsmith.report(baseline="old").changes.moved[0]
    assert (move.place, move.difference) == ("Close", pytest.approx(-0.014, abs=0.002))
    assert -0.02 < move.low < move.high < -0.008


@pytest.mark.parametrize("seed", range(12))
def test_a_rare_metric_that_rises_in_a_line_is_never_flat(curve, seed):
    frame = oddsmith.sweep(curve.set({"shape": "rare line"}), {"x": "0..10"}, seed=seed)
    assert frame.attrs["features"] == []


@pytest.mark.parametrize("trials", [1000, 30_000])
@pytest.mark.parametrize("shape", ["square", "cube", "doubling", "halving", "root", "reciprocal", "ramp"])
def test_a_smooth_curve_has_no_cliff(curve, shape, trials):
    frame = oddsmith.sweep(curve.set({"shape": shape}), {"x": "0..10"}, trials=trials)
    assert "cliff" not in {feature["kind"] for feature in frame.attrs["features"]}
    assert shape == "ramp" or not any("does nothing" in finding for finding in frame.attrs["findings"])


@pytest.mark.parametrize(("shape", "first"), [("step", 4), ("last step", 9)])
def test_a_step_is_a_cliff_wherever_it_stands(curve, shape, first):
    cliff = oddsmith.sweep(curve.set({"shape": shape}), {"x": "0..10"}).attrs["features"][0]
    assert (cliff["kind"], cliff["first"], cliff["last"]) == ("cliff", first, first + 1)


def test_what_never_came_up_is_not_said_to_be_unchanged(curve):
    frame = oddsmith.sweep(curve.set({"shape": "rare line"}), {"x": "1..3"}, trials=20)
    (finding,) = frame.attrs["findings"]
    assert "more of them might show a rare one" in finding


def test_a_printed_verdict_never_contradicts_its_range(command, curve):
    lines = [
        command("compare", "curve", "--change", "x=1", "--trials", trials).out.splitlines()[5]
        for trials in range(200, 2500, 200)
    ]
    for line in lines:
        low = float(re.search(r"([+-][\d.]+) to", line)[1])
        assert ("too close to call" in line) == (low <= 0), line
    assert {
        verdict for line in lines for verdict in ("too close", "not proven", "rises") if verdict in line
    } == {
        "too close",
        "not proven",
        "rises",
    }


@given(st.floats(-2, 2), st.floats(0, 1), st.floats(0, 1), st.booleans())
def test_a_printed_figure_keeps_its_sign(mean, down, up, chance):
    estimate = mean, mean - down, mean + up
    for value, text in zip(estimate, figures(estimate, chance, signed=True), strict=True):
        assert abs(value) < 1e-6 or np.sign(float(text)) == np.sign(value)


def test_an_end_just_under_0_is_shown_so():
    assert figures((-0.4, -0.8, -0.009), False, signed=True) == ("-0.4", "-0.8", "-0.009")


HULK = "no hulk is in play"


@pytest.mark.slow
def test_a_monster_that_is_in_no_scene_is_pointed_out(command):
    few = "--trials", 200
    assert HULK in command("run", "zombies", "--set", "bestiary.hulk.body=1", *few).err
    assert HULK in command("sweep", "zombies", "--vary", "bestiary.hulk.body=1..3", *few).out
    assert HULK in command("compare", "zombies", "--change", "bestiary.hulk.body=1", *few).out
    both = "--change", "bestiary.hulk.body=1", "--change", "bestiary.shambler.body=4"
    assert HULK in command("compare", "zombies", *both, *few).out
    assert "in play" not in command("compare", "zombies", "--change", "bestiary.*.infects=no", *few).out
    tuned = command("tune", "zombies", "--target", "wipe=0.1..0.2", "--vary", "bestiary.hulk.body", *few)
    assert HULK in tuned.out and "Widen" not in tuned.out


@pytest.mark.parametrize(
    "arguments",
    [
        ("run", "--set", "scenes.1.horde.hulk=1", "--set", "bestiary.hulk.body=1"),
        ("sweep", "--set", "bestiary.hulk.body=1", "--vary", "scenes.1.horde.hulk=0..1"),
        (
            "tune",
            "--target",
            "wipe=0.99..",
            "--vary",
            "bestiary.hulk.body=1..2",
            "--vary",
            "scenes.1.horde.hulk=0..1",
        ),
    ],
)
def test_one_that_the_command_brings_into_play_is_not(command, arguments):
    result = command(arguments[0], "zombies", *arguments[1:], "--trials", 100)
    assert result.out and "in play" not in result.out + result.err


def horde(*names):
    listed = ", ".join(f"{name} = 4" for name in names)
    return f'system = "zombies"\n[[scenes]]\nhorde = {{ {listed} }}'


def test_the_order_of_a_horde_is_a_difference(command):
    Path("a.toml").write_text(horde("shambler", "chaser"))
    Path("b.toml").write_text(horde("chaser", "shambler"))
    order = "the order of scenes.1.horde from shambler before chaser to chaser before shambler"
    title = command("compare", "a.toml", "b.toml", "--trials", 100, "--json").json["title"]
    assert title == "Before and after: chaser before shambler in the order of the horde"
    write_suite(target(scenario="a.toml", between=[0, 1]))
    oddsmith.report(out="old")
    Path("b.toml").replace("a.toml")
    (edit,) = oddsmith.report(baseline="old").changes.parameters
    assert f"{edit.path} from {edit.before} to {edit.after}" == order


def test_a_broken_baseline_is_refused_at_its_line_and_another_games_as_such(command, curve):
    write_suite(target(scenario="curve", metric="hit"))
    oddsmith.report(out="old")
    text = Path("old/results.json").read_text("utf-8")
    Path("comma.json").write_text(text.replace("\n ]\n}", "\n ],\n}").replace("[]\n}", "[],\n}"), "utf-8")
    command("report", "--baseline", "comma.json").refused(f"line {len(text.splitlines()) - 1} has a comma")
    damaged = json.loads(text)
    damaged["targets"][0]["groups"] = "1 2 3"
    Path("cut.json").write_text(json.dumps(damaged))
    command("report", "--baseline", "cut.json").refused("targets.0.groups")
    write_suite(target())
    command("report", "--baseline", "old").refused("another game, curve", "zombies")


def test_a_stat_that_the_rules_hold_but_never_use_is_pointed_out(command):
    out = command("tune", "vehicles/sniper", "--target", "shots=1..2", "--vary", "weapon.power=5..20").out
    assert "power by itself made no difference" in out and "Widen" not in out


def test_a_price_in_a_stat_that_counts_in_jumps_lies_anywhere_in_the_jump(curve):
    frame = oddsmith.price(curve.set({"shape": "tens"}), "bonus", "x")
    assert list(frame.loc[0, ["low", "price", "high"]]) == [0, pytest.approx(5 / 3, abs=0.1), 5]
    assert frame.attrs["findings"][1] == "The rules count x in jumps: from +0 to +4, it makes no difference."
