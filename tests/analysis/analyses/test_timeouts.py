"""A mean that is only the cap is never an answer, a pass or a verdict."""

import json
import math
import re
from pathlib import Path

import pytest

import oddsmith
from support.suites import DICE_GAME, target, write_suite


def test_tune_never_recommends_a_setting_that_times_out(command):
    result = command(
        "tune", "vehicles", "--target", "shots=50..100", "--vary", "vehicle.armor=10..20", "--json"
    )
    found = json.loads(result.out)
    assert (result.code, found["solutions"]) == (1, [])
    assert found["nearest"][0]["set"] == {"vehicle.armor": 17}
    assert re.search(r"timed out too often to be an answer, as it did with .* at 18", found["findings"][-1])


@pytest.mark.parametrize("band", ["hit=0..0.3", "turns=20..100"])
def test_time_outs_cannot_bring_a_figure_into_its_band(curve, band):
    frame = oddsmith.tune(curve, band, {"stall": [0, 0.3, 0.45, 0.6, 1]})
    assert not frame.attrs["fits"] and frame.attrs["solutions"] == []
    assert frame["stall"].max() < 0.5


def test_time_outs_themselves_can_be_tuned(curve):
    frame = oddsmith.tune(curve, "stalled=0.8..1", {"stall": [0, 0.5, 0.9]})
    assert frame.attrs["solutions"][0]["changes"] == {"stall": 0.9}


def test_compare_tells_of_the_first_scenarios_time_outs(command):
    found = command(
        "compare", "zombies", "--set", "max_turns=5", "--change", "max_turns=100", "--trials", 2000, "--json"
    ).json
    assert found["metrics"]["wipe"]["verdict"] == "timed out"
    assert found["metrics"]["timeouts"]["verdict"] == "falls"
    assert "of fights timed out before the change" in found["findings"][-1]


def test_a_change_that_only_more_time_outs_explain_gets_no_verdict(curve):
    frame = oddsmith.compare(curve, change={"stall": 0.2}, trials=5000)
    assert list(frame["verdict"]) == ["timed out", "timed out", "rises"]


def test_a_few_time_outs_on_both_sides_do_not_hide_a_change(curve):
    frame = oddsmith.compare(curve.set({"stall": 0.01}), change={"x": 5}, metric="hit", trials=10_000)
    assert list(frame["verdict"]) == ["rises"]
    assert "before the change, and" in frame.attrs["findings"][-1]


def test_a_condition_on_time_outs_counts_them_as_it_says(curve):
    frame = oddsmith.compare(curve, change={"stall": 0.9}, metric="hit=1 and stalled=0", trials=2000)
    assert list(frame["verdict"]) == ["falls"]


@pytest.mark.parametrize(
    ("stall", "band", "verdict"),
    [
        (1, [0, 0.1], "undecided"),
        (1, [0.3, 0.5], "undecided"),
        (0.4, [0.2, 0.3], "undecided"),
        (0.02, [0.3, 0.5], "pass"),
        (0.02, [0.6, 0.9], "fail"),
    ],
)
def test_a_target_is_judged_only_if_the_time_outs_cannot_matter(command, curve, stall, band, verdict):
    write_suite(target(scenario="curve", metric="hit", set={"stall": stall}, between=band), trials=10_000)
    (row,) = oddsmith.check().to_dict("records")
    assert (row["verdict"], row["trials"]) == (verdict, 10_000)
    assert "of shots timed out" in row["message"]
    assert ("so many time-outs" in row["message"]) == (verdict == "undecided")


def test_a_sweep_leaves_the_cap_out_of_its_findings_and_marks_it(command, curve):
    frame = oddsmith.sweep(curve, {"stall": [0, 0.0001, 0.8, 0.9, 1]}, "turns")
    assert list(frame["capped"]) == [False, False, True, True, True]
    assert "100.0" not in frame.attrs["findings"][0] and frame.attrs["features"] == []
    out = command("sweep", "curve", "--vary", "stall=0,1", "--vary", "x=0,1", "--chart", "grid.png").out
    assert out.count(", timed out") == 2
    assert oddsmith.sweep(curve, {"stall": [0.9, 1]}).attrs["findings"][0].startswith("No answer")


def test_an_option_that_stalls_is_not_ranked(command, curve):
    frame = oddsmith.rank(curve, "stallers", best="low")
    assert list(frame["option"]) == ["fair", "good", "slow"]
    assert list(frame["place"]) == [1, 2, None]
    assert "Not ranked, since most shots timed out: slow." in frame.attrs["findings"]
    assert (
        command("rank", "curve", "--family", "stallers", "--json", "--chart", "a.png").json["rows"][-1][
            "tier"
        ]
        is None
    )
    assert command("rank", "curve", "--family", "steps", "--set", "stall=1", "--chart", "b.png").code == 0


def test_nothing_has_a_price_at_the_cap(curve):
    frame = oddsmith.price(curve.set({"stall": 0.8}), "x", "stall", trials=2000)
    assert math.isnan(frame["price"][0])
    assert frame.attrs["findings"][0].startswith("No price: too many shots timed out")


def test_weights_give_no_verdict_at_the_cap(curve):
    frame = oddsmith.weights(curve.set({"stall": 0.8}), trials=2000)
    assert set(frame["verdict"]) == {"timed out"}


def test_a_run_does_not_lead_with_the_cap(command, curve):
    assert command("run", "curve", "--set", "stall=1").out.startswith("curve: most shots timed out")
    rows = oddsmith.simulate(curve.set({"stall": 1}), 50)
    assert "50 of the 50 shots timed out" in oddsmith.summarize(rows)._repr_html_()


def test_a_baseline_does_not_take_the_cap_for_a_move(command, curve):
    Path("game.toml").write_text('system = "curve"')
    write_suite(target(scenario="game.toml", metric="hit"), trials=1000)
    oddsmith.report(out="old")
    Path("game.toml").write_text('system = "curve"\nstall = 0.9')
    assert [move.label for move in oddsmith.report(baseline="old").changes.moved] == ["stalled"]


def test_a_new_folder_sets_no_target_on_the_cap(command, curve):
    assert command("init", "curve", "mine", "--set", "stall=0.9").code == 0
    assert list(oddsmith.check("mine/balance.toml")["metric"]) == ["stalled"]


def test_a_change_that_the_unfinished_trials_could_turn_round_gets_no_verdict(curve):
    stalling = curve.set({"stall": 0.4})
    assert list(oddsmith.compare(stalling, change={"x": 5}, metric="hit", trials=5000)["verdict"]) == [
        "timed out"
    ]
    assert (
        oddsmith.rank(stalling, "steps")
        .attrs["findings"][0]
        .startswith("Too many time-outs to call the best")
    )


def test_the_shots_of_a_salvo_are_only_its_length_when_the_vehicle_outlasts_it(command):
    salvo = oddsmith.load("vehicles").set({"max_shots": 10})
    assert not oddsmith.tune(salvo, "shots=9.8..11", {"vehicle.armor": "10..20"}).attrs["fits"]
    assert oddsmith.tune(salvo, "knocked_out=..0.01", {"vehicle.armor": "10..20"}).attrs["fits"]
    assert "timed out" not in command("run", "vehicles", "--set", "max_shots=3", "--trials", 100).out
    assert "timed out" not in command("compare", "vehicles/one-hit", "--change", "vehicle.armor=12").out


def test_a_poor_aim_gets_a_longer_cap():
    assert oddsmith.run(oddsmith.load("vehicles").set({"weapon.aim": 19}), 5000).attrs["timed_out"] < 5


def test_a_column_called_timeout_is_one(command):
    text = DICE_GAME.replace("    face: ", '    timeout: Annotated[bool, Column("late")] = True\n    face: ')
    Path("late.py").write_text(text.replace('"throw"', '"late"'))
    assert command("run", "late", "--plugin", "late.py", "--trials", 10, "--json").json["capped"] == [
        "win",
        "face",
    ]


def test_words_mark_a_mean_that_is_only_the_cap(curve):
    stalling = curve.set({"stall": 1})
    rows = (
        oddsmith.summarize(oddsmith.simulate(stalling, 50)).loc["turns"],
        oddsmith.sweep(stalling, {"x": [1]}, trials=50).iloc[0],
        oddsmith.compare(curve, stalling, trials=50).iloc[0],
    )
    assert all(oddsmith.words(row).endswith(", timed out") for row in rows)
