"""The most and the least of a metric, exact figures as targets, and roll tables' edges."""

import itertools
import json
from pathlib import Path

import pytest

import oddsmith
from oddsmith import BadInput
from oddsmith.analyses.tune import seeking
from support.heist import exact
from support.suites import arguments, target, write_suite

ACE, BOB = "crew.ace.skill", "crew.bob.skill"


def changes(frame):
    return [solution["changes"] for solution in frame.attrs["solutions"]]


def test_the_most_and_the_least_move_nothing_needlessly():
    vary = {ACE: "0..9", "change": "0..2"}
    assert changes(oddsmith.tune("heist", vary=vary, most="win")) == [{ACE: 9}, {ACE: 8}, {ACE: 7}]
    frame = oddsmith.tune("heist", vary=vary, least="win", solutions=1)
    assert changes(frame) == [{ACE: 0}]
    assert frame["low"][0] < exact(oddsmith.load("heist").set({ACE: 0}))["win"] < frame["high"][0]


@pytest.mark.parametrize("enumerated", [5000, 10])
def test_the_most_within_a_target_and_the_games_own_limits(heist, monkeypatch, enumerated):
    monkeypatch.setattr(seeking, "ENUMERATED", enumerated)
    heist, skills = heist.set({"most_skill": 14}), range(2, 11)
    allowed = [{ACE: a, BOB: b} for a, b in itertools.product(skills, skills) if a + b <= 14]
    best = max(
        (s for s in allowed if exact(heist.set(s))["loot"] > 10), key=lambda s: exact(heist.set(s))["win"]
    )
    frame = oddsmith.tune(heist, "loot=10..", {ACE: skills, BOB: skills}, most="win", solutions=1)
    assert frame.attrs["solutions"][0]["set"] == best == {ACE: 7, BOB: 7}
    assert frame.attrs["thorough"] == (enumerated > 10)


def test_it_says_so_when_settings_are_dropped_unbeaten(heist, monkeypatch):
    monkeypatch.setattr(seeking, "LOOK_TRIALS", 1)
    monkeypatch.setattr(seeking, "FEWEST_KEPT", 1)
    frame = oddsmith.tune(heist, vary={ACE: "0..9", "change": "0..2"}, most="win", solutions=1)
    assert not frame.attrs["thorough"]


def test_across_cases_the_worst_counts(heist):
    """Bob's skill helps in one case and harms in the other."""
    frame = oddsmith.tune(heist, vary={BOB: "3..9"}, most="win", across={"crew.bob.stealth": [0.3, -0.2]})
    assert changes(frame)[0] == {}


def test_time_outs_do_not_make_the_least(curve):
    frame = oddsmith.tune(curve, vary={"stall": [0, 0.4], "x": [0, 5]}, least="hit", solutions=1)
    assert changes(frame) == [{}]


def test_the_command_says_what_it_sought(command):
    said = command("tune", "heist", "--most", "win", "--vary", f"{ACE}=4..6", "--chart", "most.png")
    assert said.out.startswith(
        "heist: the chance of 'gets away' is highest with the ace's skill at 6 in place of 5\n"
    )
    assert " next" not in said.out and " or" not in said.out.splitlines()[2]  # today is no alternative
    assert "With it, the chance of 'gets away' rises from" in said.out and Path("most.png").exists()
    command("tune", "heist", "--most", "win", "--least", "loot", "--vary", ACE).refused("not both")


def test_a_third_table_is_designed_and_saved(command):
    words = (
        "tune",
        "vehicles",
        "--target",
        "width=13",
        "--vary",
        "tables.v2.glance",
        "--vary",
        "tables.v2.explosion",
    )
    found = command(*words, "--write", "third.toml", "--json").json
    assert found["trials"] == 0 and len(found["solutions"]) == 3
    for solution in found["solutions"]:
        table = oddsmith.exact(oddsmith.load("vehicles").set(solution["changes"]), "width")
        assert list(table["width"]) == [6, 13]
    saved = oddsmith.load("third.toml")
    assert saved == oddsmith.load("vehicles").set(found["solutions"][0]["changes"])
    assert [each[1] for each in found["redrawn"].values()] == list(saved.get("tables.v2").values())


@pytest.mark.parametrize(
    "figure, value",
    [("width", 11), ("width.v1", 6), ("exact.Width.v1.width", 6), ("results.0.explosion", 1 / 6),
     ("results.v1.0.explosion", 4 / 6), ("results.v2.-1.explosion", 2 / 6), ("sniper.10.aim_1", 116 / 160)],
)  # fmt: skip
def test_a_figure_is_named_by_its_table_row_and_column(figure, value):
    frame = oddsmith.tune("vehicles", {figure: (0, None)}, "drive_on=4", skip_readings=True)
    assert frame[["mean", "low", "high", "trials"]].iloc[0].tolist() == pytest.approx([*[value] * 3, 0])


@pytest.mark.parametrize(
    "figure, words",
    [("results.0", "column that you mean: glance"), ("results.explosion", "several rows. Add its armor_less"),
     ("width.v9", "v9"), ("exact.wdth", "width"), ("wdth", "unknown metric.*mean the exact table 'width'")],
)  # fmt: skip
def test_a_figure_that_is_not_there(figure, words):
    with pytest.raises(BadInput, match=words):
        oddsmith.tune("vehicles", {figure: (0, 1)}, "drive_on")


def test_a_table_that_is_not_in_use_is_pointed_out():
    vary = {"tables.v1.glance.from": "2..3", "tables.v1.crew_hit.from": "1..2"}
    found = oddsmith.tune("vehicles", "width=12", vary).attrs
    assert not found["fits"] and found["out_of_play"] == list(vary)
    assert "does nothing" in found["findings"][0]
    assert oddsmith.tune("vehicles", "width.v1=12", vary).attrs["out_of_play"][:1] != [
        "tables.v1.glance.from"
    ]


@pytest.mark.slow
def test_a_suite_checks_an_exact_figure_and_mends_it(command, played):
    wide = {"scenario": "vehicles", "metric": "width"}
    write_suite(target(name="Wide", **wide, between=[11, 11]), target(name="Wider", **wide, between=[12, 13]))
    said = command("check", "--json")
    met, missed = json.loads(said.out)["targets"]
    assert (said.code, met["verdict"], played) == (1, "pass", [])
    assert missed["message"] == "the width is 11, 1 below the target of 12 to 13."
    assert command(*arguments(missed["mend"]), "--solutions", 1, "--json").json["solutions"][0]["change"] > 0
    assert command("report").code == 0
    write_suite(target(name="Wide", **wide, set={"tables.v2.glance.from": 5}, between=[11, 11], vary="table"))
    moved = command("report", "--baseline", "report", "--json").json["changes"]
    assert [each["difference"] for each in moved["moved"] if each["place"] == "Wide"] == [1]
    assert not any("dice for dice" in note for note in moved["notes"])
