"""Answers under the other readings, in a game whose odds under each are known."""

import json
from pathlib import Path

import pytest

import oddsmith
from oddsmith.analyses.across import SHARE, Across
from oddsmith.analyses.across.readings import open_questions, other_readings
from oddsmith.analyses.tune.racing import Samples
from oddsmith_sim.engine import register
from support.omen import OMEN, odds
from support.suites import Page, target, write_suite

CHARM = {"charms": 1}


@pytest.fixture
def omen():
    return oddsmith.load(register(OMEN).name)


@pytest.fixture
def races_left_open(monkeypatch):
    """As when a figure lies near the edge of its band."""
    monkeypatch.setattr(
        Samples, "race", lambda self, points: self.play(points, 100) or dict.fromkeys(points, "undecided")
    )


def verdicts(frame):
    return {next(iter(each["set"].items())): each["holds"] for each in frame.attrs["across"]}


def compared(scenario, change=CHARM, **options):
    return oddsmith.compare(scenario, change=change, metric="hit", **{"trials": 30_000} | options)


def test_a_planted_dependence_is_flagged_and_nothing_else(omen):
    frame = compared(omen)
    assert verdicts(frame) == {
        ("rulings.charm", "harms"): False,
        ("rulings.charm", "is_ignored"): False,
        ("rulings.charm", "helps_more"): True,
        ("rulings.gloom", True): True,
        ("rulings.banners", True): True,
        ("assumed.luck", 1): True,
        ("assumed.luck", -1): True,
    }
    for each in frame.attrs["across"]:
        read = omen.set(each["set"])
        assert each["difference"] == pytest.approx(odds(read.set(CHARM)) - odds(read), abs=0.03)
    line = frame.attrs["across_in_words"]
    assert line.startswith("It does not hold if charms are cursed: the chance of a hit changes by -")
    assert line.endswith(
        "Nor with 'is ignored' as the ruling on charm. It holds under 5 of the 7 other readings of the rules."
    )


def test_none_is_claimed_where_there_is_none(omen):
    frame = compared(omen.set({"plain": True}))
    assert set(verdicts(frame).values()) == {True}
    assert frame.attrs["across_in_words"].startswith(
        "This holds under all 7 other readings of the rules: it changes by +"
    )


@pytest.mark.parametrize("start, change", [({}, CHARM), (CHARM, {"charms": 0})])
def test_an_assumed_value_counts_on_whichever_side_it_is_in_play(omen, start, change):
    found = verdicts(compared(omen.set({"plain": True, "potent": True} | start), change))
    assert (found["assumed.potency", 0], found["assumed.potency", 2]) == (False, True)


def test_what_the_change_sets_is_no_other_reading(omen):
    found = verdicts(compared(omen.set(CHARM), {"rulings.charm": "helps_more"}))
    assert {path for path, _ in found} == {"rulings.gloom", "rulings.banners", "assumed.luck"}


def test_a_reading_can_bring_an_idle_change_into_play(omen):
    frame = compared(omen.set({"rulings.charm": "is_ignored"}))
    changed = {to for (_, to), holds in verdicts(frame).items() if holds is False}
    assert changed == {"helps_more", "helps", "harms"}
    assert frame.attrs["across_in_words"].startswith("It does make a difference with ")


@pytest.mark.parametrize(
    "gloom, words",
    [
        ("hopeless", "since the chance of a hit is then near 0% either way"),
        ("endless", "time out to tell whether the answer holds with"),
    ],
)
def test_a_floor_or_a_cap_says_nothing_against_an_answer(omen, gloom, words):
    frame = compared(omen.set({"plain": True, "under_gloom": gloom}))
    assert [key for key, holds in verdicts(frame).items() if not holds] == [("rulings.gloom", True)]
    assert verdicts(frame)["rulings.gloom", True] is None
    assert words in frame.attrs["across_in_words"]


def test_a_reading_that_breaks_the_game_leaves_the_answer(omen):
    frame = compared(omen.set({"under_gloom": "broken"}))
    assert frame["verdict"][0] == "rises" and frame.attrs["across"] == []
    assert "breaks the game" in frame.attrs["across_in_words"]


def test_it_keeps_to_its_share_of_trials_and_changes_no_figure(omen, played):
    skipped = compared(omen, {"skill": 1}, trials=4000, skip_readings=True)
    assert (sum(played), skipped.attrs["across"], skipped.attrs["across_in_words"]) == (8000, [], "")
    frame = compared(omen, {"skill": 1}, trials=4000, threads=1)
    assert 0 < sum(played) - 16_000 <= SHARE * 8000
    assert None in verdicts(frame).values() and False not in verdicts(frame).values()
    assert frame.equals(skipped) and frame.attrs["findings"] == skipped.attrs["findings"]
    assert compared(omen, {"skill": 1}, trials=4000, threads=3).attrs == frame.attrs


def test_the_command_ends_with_the_line_and_names_tactics(command):
    words = (
        "compare",
        "zombies",
        "--change",
        "scenes.1.horde.shambler=22",
        "--metric",
        "hp_lost",
        "--trials",
        1000,
    )
    found = command(*words, "--json").json
    entries = {repr(each["set"]): each for each in found["across"]}
    assert entries["{'tactics.party': 'nearest'}"]["kind"] == "tactic"
    assert entries["{'rulings.guns_in_melee': False}"]["words"] == "if guns cannot be used in contact"
    assert command(*words).out.splitlines()[-1] == found["across_in_words"]
    assert found["across_in_words"].endswith("more assumed values.")


@pytest.mark.parametrize(
    "game", ["campaign", "morale", "runequest", "scatter", "vehicles", "veterans", "wills", "zombies"]
)
def test_every_reading_of_every_game_has_words(game):
    scenario = oddsmith.load(game)
    readings = [
        each for open_one in open_questions([scenario], ()) for each in other_readings(scenario, open_one)
    ]
    assert len({each.words for each in readings}) == len(readings) > 0
    assert not [each.words for each in readings if "the ruling" in each.words or "_" in each.words]


def test_a_tuned_answer_is_tried_against_its_band(omen):
    frame = oddsmith.tune(omen, "hit=0.475..0.6", "charms=0..3")
    assert frame.attrs["solutions"][0]["changes"] == CHARM
    for each in frame.attrs["across"]:
        assert each["holds"] in (0.475 < odds(omen.set(CHARM | each["set"])) < 0.6, None)
    assert verdicts(frame)["rulings.gloom", True] is False
    assert verdicts(frame)["rulings.charm", "helps_more"] is True
    assert oddsmith.tune(omen, "hit=0.9..", "charms=0..3").attrs["across"] == []


def test_tune_can_demand_every_reading(omen):
    frame = oddsmith.tune(
        omen, "hit=0.49..0.66", ["charms=0..1", "skill=0..20:4"], across="readings", solutions=2
    )
    assert [each["changes"] for each in frame.attrs["solutions"]] == [{"skill": 16}, {"skill": 20}]
    assert set(verdicts(frame).values()) == {True}
    assert frame.attrs["across_in_words"].startswith(
        "This holds under all 7 other readings of the rules, with the chance of a hit at 5"
    )
    narrow = oddsmith.tune(omen, "hit=0.5..0.54", "skill=0..20:4", across="readings")
    assert not narrow.attrs["fits"] and narrow["target"].nunique() > 1


def test_an_answer_that_only_the_fresh_dice_settle_must_fit_every_reading_too(omen, races_left_open):
    assert oddsmith.tune(omen, "hit=0.38..0.42", "skill=0..4:4", skip_readings=True).attrs["fits"]
    assert not oddsmith.tune(omen, "hit=0.38..0.42", "skill=0..4:4", across="readings").attrs["fits"]


def test_the_most_may_be_an_answer_that_only_the_fresh_dice_settle(omen, races_left_open):
    frame = oddsmith.tune(omen, "hit=0.3..0.6", "skill=4,8", most="hit", skip_readings=True)
    assert [each["changes"] for each in frame.attrs["solutions"]] == [{"skill": 8}, {"skill": 4}]


@pytest.mark.parametrize(
    "targets, start", [(None, "The gain over today"), ("hit=0.2..", "The fit to the target")]
)
def test_the_most_says_which_part_of_it_holds(omen, targets, start):
    frame = oddsmith.tune(omen, targets, "skill=0,20", most="hit")
    assert frame.attrs["across_in_words"].startswith(f"{start} holds under ")


def test_assumed_values_that_were_left_out_are_owned_up_to():
    assert Across(untried=2).in_words().endswith("it would try 2 more assumed values.")


def test_one_target_in_several_cases_is_one_target(omen, command):
    said = command("tune", "omen", "--target", "hit=0.3..0.6", "--vary", "skill=0", "--across", "crew=2..4")
    assert said.out.startswith("omen: it meets the target in every case as it is")


def test_a_ruling_as_a_case_is_in_the_games_words(omen):
    frame = oddsmith.tune(omen, "hit=0.3..", "skill=0", across="rulings.charm=harms", skip_readings=True)
    assert list(frame["target"]) == ["if charms are cursed: hit"]


def test_tune_can_demand_some_readings_and_tries_the_rest(omen):
    frame = oddsmith.tune(omen, "hit=0.49..0.58", "skill=0..20:4", across="rulings.gloom")
    assert frame.attrs["solutions"][0]["changes"] == {"skill": 16}
    assert (verdicts(frame)["rulings.gloom", True], verdicts(frame)["assumed.luck", 1]) == (True, False)


def test_tune_can_demand_several_values_of_a_path(omen):
    frame = oddsmith.tune(
        omen, "hit=0.5..0.62", "skill=0..20:4", across={"crew": [1, 3, 4]}, skip_readings=True
    )
    assert frame.attrs["solutions"][0]["changes"] == {"skill": 16}
    first = frame[frame["solution"] == 1]
    assert list(first["target"]) == [f"with crew at {size}: hit" for size in (1, 3, 4)]
    assert list(first["mean"]) == pytest.approx([0.52, 0.56, 0.58], abs=0.01)


@pytest.mark.parametrize(
    "options, words",
    [
        ({"across": "skill=1,2"}, "skill is varied"),
        ({"across": "crow=1,2"}, "crew"),
        ({"across": "reading"}, "Did you mean 'readings'"),
        ({"across": ["crew=1..9", "charms=0..9", "assumed.luck=0,1"]}, "the limit is 100"),
        ({"across": "readings", "targets": None, "most": "hit"}, "needs a `targets=`"),
    ],
)
def test_bad_cases(omen, played, options, words):
    with pytest.raises(oddsmith.BadInput, match=words):
        oddsmith.tune(omen, **{"targets": "hit=0.5..", "vary": "skill=0..20"} | options)
    assert played == []


@pytest.mark.slow
def test_the_report_marks_what_rests_on_a_reading(omen, command):
    own = {"scenario": "omen", "metric": "hit", "set": CHARM}
    write_suite(
        target(name="Fragile", **own, between=[0.37, 0.6]),
        target(name="Sturdy", **own, between=[0.2, 0.8]),
        target(
            name="Its own question", **own | {"set": CHARM | {"rulings.charm": "helps"}}, between=[0.37, 0.6]
        ),
        sections=[
            {"kind": "compare", "scenario": "omen", "change": CHARM},
            {"kind": "compare", "scenario": "omen", "change": {"skill": 10}},
            {"kind": "sweep", "scenario": "omen", "vary": "charms=1..3"},
            {"kind": "sweep", "scenario": "omen", "vary": "skill=1..3"},
            {"kind": "weights", "scenario": "omen", "only": "charms"},
            {"kind": "run", "scenario": "omen", "set": {"charms": 2}},
        ],
        trials=10_000,
        skip_readings=False,
    )
    assert command("report").code == 0
    results = json.loads(Path("report/results.json").read_text("utf-8"))
    cursed = {"set": {"rulings.charm": "harms"}, "words": "if charms are cursed"}
    assert [each["rests_on"] for each in results["targets"]] == [[cursed], [], []]
    assert [each["rests_on"][:1] for each in results["sections"]] == [
        [cursed],
        [],
        [cursed],
        [],
        [cursed],
        [cursed],
    ]
    assert results["sections"][1]["findings"][-1].startswith("This holds under all")
    for text in (
        Page(Path("report/index.html").read_text("utf-8")).text,
        Path("report/report.md").read_text("utf-8"),
    ):
        assert text.count("It would miss if charms are cursed") == 1
        assert text.count("It comes out otherwise if charms are cursed") == 4


def test_an_exact_table_rests_on_the_rulings_that_change_it(command):
    sections = [{"kind": "exact", "scenario": "vehicles", "table": table} for table in ("results", "width")]
    write_suite(
        target(scenario="vehicles", metric="width", between=[11, 11]), sections=sections, skip_readings=False
    )
    assert command("report").code == 0
    results = json.loads(Path("report/results.json").read_text("utf-8"))
    found = [[each["set"] for each in section["rests_on"]] for section in results["sections"]]
    assert found == [[{"rulings.v2_gaps": "outward"}], []]


@pytest.mark.slow
def test_false_verdicts_are_rare(omen, trusted):
    """The change is the same under every reading; and the band's edge lies just inside two of them."""
    false = 0
    for seed in range(100):
        frame = compared(omen, {"skill": 3}, trials=6000, seed=seed)
        tuned = oddsmith.tune(omen, "hit=0.3505..0.4395", "skill=0", trials=6000, seed=seed)
        truths = {key: 0.3505 < odds(omen.set(dict([key]))) < 0.4395 for key in verdicts(tuned)}
        false += False in verdicts(frame).values()
        false += any(holds not in (None, truths[key]) for key, holds in verdicts(tuned).items())
    print(f"false verdicts across readings: {false} of 200")
    assert false <= 2
