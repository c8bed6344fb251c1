import json
import math
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import oddsmith
from oddsmith.execution.workers import Workers
from oddsmith.stats.intervals import Tally
from oddsmith.stats.verdicts import outcome, sure_level
from oddsmith.suites.judging import judge, looks
from oddsmith.suites.reading import load_suite
from support.suites import SCRIPT, arguments, target, write_suite


def even(**keys):
    """Exactly one throw in two succeeds."""
    return target(**{"scenario": "throw", "metric": "win", **keys})


@pytest.mark.parametrize(
    ("bands", "code"),
    [([[0.4, 0.6]], 0), ([[0.1, 0.2]], 1), ([[0.5, 0.9]], 3), ([[0.5, 0.9], [0.6, math.inf]], 1)],
)
def test_the_exit_code_is_the_worst_verdict(command, throw, bands, code):
    write_suite(*(even(name=str(band), between=band) for band in bands), max_trials=50_000)
    assert command("check").code == code


def test_only_a_close_call_draws_more_trials(throw):
    bands = [0.4, 0.6], [0.495, 0.6], [0.5, 0.6]
    write_suite(*(even(name=str(band), between=band) for band in bands), trials=10_000)
    verdicts = oddsmith.check(seed=1)  # up to one seed in a hundred decides a target that lies on its edge
    assert list(verdicts["verdict"]) == ["pass", "pass", "undecided"]
    easy, close, edge = verdicts["trials"]
    assert easy == 10_000 < close < edge == 1_000_000


def test_a_known_miss_is_shown_and_does_not_fail(command, throw):
    write_suite(even(between=[0.1, 0.2], known_miss=True), even(name="Mended", known_miss=True))
    result = command("check")
    assert result.code == 0
    assert "KNOWN MISS" in result.out
    assert "remove known_miss" in result.out


def test_a_failure_says_by_how_much_and_its_command_mends_it(command, throw):
    Path("game").mkdir()
    Path("game/my throw.toml").write_text('system = "throw"')
    write_suite(even(scenario="my throw.toml", between=[0.62, 0.68]), file="game/balance.toml", trials=10_000)
    result = command("check", "game/balance.toml", "--json")
    (row,) = json.loads(result.out)["targets"]
    assert row["missed_by"] == pytest.approx(-0.12, abs=0.015)
    assert f"{-100 * row['missed_by']:.1f} points below" in row["message"]
    assert "decoy" not in row["mend"]
    assert command(*arguments(row["mend"]), "--json").json["solutions"][0]["set"] == {"needs": 8}


def test_a_miss_that_no_number_moves_gets_no_command(command, throw):
    write_suite(even(metric="face", between=[1, 2]))
    result = command("check")
    assert result.code == 1
    assert "No single number" in result.out
    assert "oddsmith tune" not in result.out


def test_what_a_target_sets_is_not_offered_as_its_remedy(throw):
    write_suite(even(set={"needs": 20}))
    assert list(oddsmith.check()["mend"]) == [""]


def test_a_target_can_say_what_may_move(throw):
    write_suite(even(between=[-math.inf, 0.2], vary="needs=15..20"))
    assert arguments(oddsmith.check()["mend"][0])[2:6] == ["--target", "win=..0.2", "--vary", "needs=15..20"]


def test_a_target_that_is_met_by_timing_out_says_so(command):
    write_suite(target(set={"max_turns": 1}, between=[0, 0.1]))
    assert "of fights timed out" in command("check").out


def test_junit_has_a_case_for_each_target(command, throw):
    write_suite(
        even(name=f"{SCRIPT}\x1b"),
        even(name="Missed", between=[0.1, 0.2]),
        even(name="Known", between=[0.1, 0.2], known_miss=True),
        even(name="Edge", between=[0.5, 0.9]),
    )
    assert command("check", "--junit", "verdicts.xml", "--trials", 2000, "--chart", "targets.png").code == 1
    suite = ElementTree.parse("verdicts.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    assert [case[0].tag for case in suite] == ["system-out", "failure", "skipped", "error"]
    assert suite[0].get("name").startswith(SCRIPT)
    assert "oddsmith tune" in suite[1][0].text
    assert Path("targets.png").read_bytes().startswith(b"\x89PNG")
    command("check", "--junit", "nowhere/verdicts.xml").refused("no folder")


def stops(level, chance, edge=0.3, runs=1500):
    """For each of many checks, its verdict and the tally at which it stopped."""
    sizes = looks(10_000, 1_000_000)
    hits = np.random.default_rng(1).binomial(np.diff([0, *sizes]), chance, (runs, len(sizes))).cumsum(axis=1)
    for run in hits:
        for tally in (Tally.of_hits(*look) for look in zip(run, sizes, strict=True)):
            if (verdict := outcome(tally.estimate(0, 1, level), edge, 1)) != "undecided":
                break
        yield verdict, tally


def test_looking_again_and_again_does_not_raise_the_error_rate():
    def wrong(level):
        return np.mean([verdict != "undecided" for verdict, _ in stops(level, 0.3)])

    assert wrong(sure_level(5)) <= 0.015
    assert wrong(0.95) > 0.12  # as it would be with a plain 95% interval at each look


@pytest.mark.parametrize("chance", [0.305, 0.31, 0.32])
def test_the_range_that_is_shown_holds_the_truth_wherever_a_close_call_stops(chance):
    shown = [tally.estimate(0, 1) for _, tally in stops(sure_level(5), chance, runs=600)]
    assert np.mean([low <= chance <= high for _, low, high in shown]) > 0.92


@pytest.mark.slow
@pytest.mark.parametrize(("metric", "truth"), [("win", 0.5), ("face=20", 0.05), ("face", 10.5)])
def test_the_error_rate_holds_on_real_dice(throw, trusted, metric, truth):
    write_suite(even(metric=metric, between=[truth, math.inf]))
    targets, seeds = load_suite().targets, range(600)
    verdicts = [judge(targets, seed, 100, 25_600, Workers(1))[0] for seed in seeds]
    assert sum(verdict.outcome != "undecided" for verdict in verdicts) <= 0.02 * len(seeds)
