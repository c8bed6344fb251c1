"""Answers against the heist's exact odds. Today its crew gets away half the time, with 8.5 loot."""

import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import oddsmith
from oddsmith.analyses.saving import Encounter
from oddsmith.analyses.tune import search
from oddsmith.analyses.tune.space import Space
from support.heist import exact

ACE, BOB = "crew.ace.skill", "crew.bob.skill"
BOTH = {ACE: "0..20", BOB: "0..20"}


def changes(frame):
    return [solution["changes"] for solution in frame.attrs["solutions"]]


def test_the_smallest_change_comes_first_and_then_other_ways():
    frame = oddsmith.tune("heist", {"win": (0.675, 0.705)}, BOTH)
    assert changes(frame) == [{ACE: 7}, {ACE: 6, BOB: 9}, {BOB: 13}]
    assert list(frame["change"]) == pytest.approx([0.1, 0.25, 0.4])
    assert list(frame[ACE]) == [7, 6, 5] and list(frame["solution"]) == [1, 2, 3]
    assert frame["fits"].all() and frame.attrs["thorough"]
    assert (frame["low"] >= 0.675).all() and (frame["high"] <= 0.705).all()


def test_an_answer_with_a_needless_move_is_no_alternative():
    frame = oddsmith.tune("heist", "win=0.65..", {ACE: "0..20", "change": "0..9"})
    assert changes(frame) == [{ACE: 7}, {ACE: 8}, {ACE: 9}]


def test_one_stat_lists_its_next_values():
    assert changes(oddsmith.tune("heist", "win=0.65..", f"{ACE}=0..20")) == [{ACE: n} for n in (7, 8, 9)]


def test_weights_change_the_order():
    frame = oddsmith.tune("heist", {"win": (0.675, 0.705)}, BOTH, weights={"crew.Ace.skill": 10}, solutions=1)
    assert changes(frame) == [{BOB: 13}]


def test_all_targets_hold_at_once():
    frame = oddsmith.tune("heist", ["win=67.5%..70.5%", "loot=12..13"], BOTH)
    assert changes(frame) == [{ACE: 6, BOB: 9}]
    assert list(frame["target"]) == ["win", "loot"]


def test_one_stat_line_serves_several_scenarios(heist):
    vault = heist.set({"lock": 2})
    frame = oddsmith.tune(heist, ["win=0.6..", (vault, "win=0.45..0.55")], {ACE: "0..20"})
    assert changes(frame) == [{ACE: 10}]
    assert list(frame["target"]) == ["win", "scenario 2: win"]


def test_a_target_that_is_met_needs_no_change():
    frame = oddsmith.tune("heist", "win=0.4..0.6", BOTH)
    assert changes(frame) == [{}] and frame.attrs["solutions"][0]["set"] == {ACE: 5, BOB: 5}


def test_only_the_values_given_are_answers():
    assert changes(oddsmith.tune("heist", "win=0.4..0.7", {ACE: [6, 12]})) == [{ACE: 6}]


def test_choices_fractions_and_conditions():
    vary = {"night": None, "lock": "0..1:0.25"}
    assert changes(oddsmith.tune("heist", "win=1 and loot>0=0.25..0.29", vary))[:2] == [
        {"lock": 1.0},
        {"night": "moonlit"},
    ]


def test_a_star_over_unequal_values_may_stay_as_it_is(heist):
    uneven = heist.set({ACE: 6})
    vary = {"crew.*.skill": "0..10", "lock": "0..4:0.2"}
    frame = oddsmith.tune(uneven, "win=0.53..0.57", vary)
    assert frame.attrs["solutions"][0]["set"] == {"lock": 0.2}
    assert changes(oddsmith.tune(uneven, "win=0.48..0.52", vary))[0] == {"crew.*.skill": 5}


def test_values_that_cannot_go_together_are_passed_over(heist):
    frame = oddsmith.tune(heist.set({"most_skill": 11}), {"win": (0.675, 0.705)}, BOTH, solutions=1)
    assert changes(frame) == [{ACE: 8, BOB: 1}] and frame.attrs["refused"] > 0
    with pytest.raises(oddsmith.BadInput, match=r"takes none of the settings.*most_skill"):
        oddsmith.tune(heist.set({"most_skill": 11}), "win=0.6..", {ACE: [9, 10]})


def test_nothing_fits():
    frame = oddsmith.tune("heist", "win=0.9..0.95", {ACE: "3..7"})
    assert not frame["fits"].any() and frame.attrs["thorough"]
    assert changes(frame) == []
    assert [each["changes"] for each in frame.attrs["nearest"]] == [{ACE: 7}, {ACE: 6}]
    assert set(frame["verdict"]) == {"fail"}


def test_a_setting_on_the_edge_is_named_and_not_returned():
    frame = oddsmith.tune("heist", "win=0.5..0.7", {ACE: "0..20"}, solutions=1)
    assert changes(frame) == [{ACE: 6}] and frame.attrs["too_close"] == [{}]


def test_a_lucky_race_is_caught_on_fresh_dice(monkeypatch):
    monkeypatch.setattr(search.Samples, "race", lambda self, points: dict.fromkeys(points, "pass"))
    assert changes(oddsmith.tune("heist", "win=0.75..0.8", {ACE: "0..20"})) == [{ACE: 8}]


def test_misses_are_dropped_early():
    frame = oddsmith.tune("heist", "win=0.001..0.01", {ACE: "3..20", BOB: "0..20"}, trials=20_000)
    assert frame.attrs["tried"] == 18 * 21
    assert frame.attrs["trials"] < 18 * 21 * 20_000 / 20


def test_run_repeats_a_figure_and_threads_change_nothing(heist):
    one, two = (oddsmith.tune(heist, "win=0.65..0.7", BOTH, seed=9, threads=n) for n in (1, 2))
    assert_frame_equal(one, two, check_exact=True)
    row = one.iloc[0]
    assert oddsmith.run(heist.set(changes(one)[0]), row["trials"], seed=9).loc["win", "mean"] == row["mean"]


def test_a_precision_holds_for_the_metrics_named():
    targets = ["win=0.6..0.8", "loot=5..15"]
    frame = oddsmith.tune("heist", targets, {ACE: "7"}, precision=0.002, metric="win").set_index("target")
    half = (frame["high"] - frame["low"]) / 2
    assert 0.0015 < half["win"] <= 0.002 < half["loot"]


def test_a_parameter_with_a_column_s_name():
    frame = oddsmith.tune("heist", "loot=11..12", {"change": "0..9"})
    assert (frame["set.change"][0], frame["change"][0]) == (3, pytest.approx(1 / 3))


@pytest.mark.slow
def test_steering_reaches_what_enumerating_cannot(heist):
    crew = [{"name": f"t{i}", "stealth": 0.3 if i == 4 else 0.02, "greed": float(i == 1)} for i in range(6)]
    big = heist.set({"crew": crew, "lock": 3})
    frame = oddsmith.tune(
        big, ["win=0.48..0.59", "loot=18..19"], {f"crew.t{i}.skill": "0..20" for i in range(6)}
    )
    assert changes(frame)[0] == {"crew.t1.skill": 15, "crew.t4.skill": 15}
    assert frame.attrs["settings"] == 21**6 and frame.attrs["tried"] < 1000
    assert not frame.attrs["thorough"]
    assert all(0.48 < exact(big.set(each))["win"] < 0.59 for each in changes(frame))


@pytest.mark.slow
def test_steering_leaves_a_plateau(heist, monkeypatch):
    """No single move gets one win in a thousand trials."""
    monkeypatch.setattr(search, "NEARBY", 10)
    crew = [{"name": f"t{i}", "stealth": 0.5} for i in range(4)]
    frame = oddsmith.tune(
        heist.set({"crew": crew, "lock": 19}),
        "win=0.3..0.7",
        {f"crew.t{i}.skill": "0..20" for i in range(4)},
        solutions=1,
    )
    assert frame.attrs["fits"] and frame["change"][0] == pytest.approx(37 / 20)


@given(
    st.lists(st.sets(st.integers(0, 9), min_size=1, max_size=4), min_size=3, max_size=3), st.integers(1, 9)
)
def test_every_point_comes_once_and_in_order(values, weight):
    vary = dict(zip((ACE, BOB, "change"), values, strict=True))
    space = Space([Encounter(oddsmith.load("heist"))], vary, {BOB: weight})
    points = list(space.smallest_first())
    assert sorted(points) == list(itertools.product(*(range(len(each)) for each in values)))
    assert list(map(space.cost, points)) == sorted(map(space.cost, points))
    assert space.size == math.prod(map(len, values))
