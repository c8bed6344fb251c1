"""`story`, on games whose chances are known."""

import re
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import oddsmith
from oddsmith import RuleError
from oddsmith.analyses.story import chronicle
from oddsmith.analyses.story.chart import _colours, one_chart
from oddsmith.analyses.story.outline import outline_of, win_of
from oddsmith.analyses.story.result import Tale
from oddsmith.analyses.story.suspense import COMEBACK, DECIDED, Playouts, course_of
from oddsmith.analyses.story.telling import Teller
from oddsmith.execution.workers import Workers
from oddsmith.stats.intervals import Estimate, Tally
from oddsmith_sim.engine import Breakdown, Listener, Story, register
from support.places import ROOT
from support.tug import TUG

DELVE = """
from typing import Annotated
from oddsmith_sim.engine import *

class Rules(Scenario):
    tells_deaths: bool = True

class Delve(Trial):
    rules: Rules
    gold: Annotated[int, Column("gold")] = 0
    hp: Annotated[int, Column("HP left")] = 3
    escapes: Annotated[bool, Column("the hero escapes")] = False

SCENE, TURN, END, TOLL = Event("scene"), Event("turn"), Event("end"), Event("toll")

@rule
def play(game: Delve) -> None:
    for _ in range(3):
        report(game, SCENE)
        report(game, TURN, hp=game.hp)
        game.hp *= d6(game) > 2
        game.gold -= 2
        report(game, TOLL, game, amount=-2)
        if game.hp or game.rules.tells_deaths:
            report(game, END, hp=game.hp)
        if not game.hp:
            return
    game.escapes = True

STORY = Story(strengths={"hp": "HP"}, deeds=[Breakdown("gold", "total(toll)")])
DELVE = Simulator("delve", Rules, Delve, play, story=STORY)
"""


@pytest.fixture
def tug():
    return oddsmith.load(register(TUG).name)


@pytest.fixture
def craps(command):
    """As the tutorial has it, with the lines that it adds for a story."""
    page = (ROOT / "docs" / "own-game.md").read_text("utf-8")
    game = re.search(r"(?s)```python\n(.*?)```", page)[1]
    marks = re.search(r"(?s)## Telling its story.*?```py\n(.*?)```", page)[1]
    rules, _, simulator = marks.partition("CRAPS =")
    Path("craps.py").write_text(
        game.replace("@rule\ndef play", f"{rules}\n@rule\ndef play") + "CRAPS =" + simulator
    )
    return oddsmith.load(oddsmith.load_plugin("craps.py")[-1].name)


def figure(story, measure, **keys):
    rows = story[story["measure"] == measure]
    for key in ("scene", "turn", "who", "split"):
        rows = rows[rows[key] == keys[key]] if key in keys else rows[rows[key].isna()]
    (row,) = rows.itertuples()
    return row


def playouts(scenario, trials, **options):
    return Playouts(Listener(scenario, **options), win_of(scenario, "win"), 0, 0, trials)


def test_the_chances_of_craps_are_the_exact_ones(craps, command):
    found = playouts(craps, 40)
    found.play(4000)
    points = [int(re.search(r"throws (\d+)", str(oddsmith.replay(craps, n)))[1]) for n in range(40)]
    ways = 6 - np.abs(np.array(points)[found.trial] - 7)
    exact = np.where(found.turn == 1, 244 / 495, ways / (ways + 6))
    assert len(set(exact)) == 4
    assert (np.abs(found.wins / 4000 - exact) < 4 * np.sqrt(exact * (1 - exact) / 4000)).all()
    told = command("story", "craps", "--plugin", "craps.py", "--trials", 1000).out
    # No chance in craps is under a third or over a half, so there is no comeback, and never a foregone end.
    assert "under 20%, are 0.00%" in told and "drags on for 0.0" in told and "The pass line wins in" in told


def test_the_lowest_chance_of_an_example_is_not_the_unluckiest_of_many_guesses(craps):
    runner, win = Listener(craps), win_of(craps, "win")
    long = np.flatnonzero(oddsmith.simulate(craps, 1000)["throws"] > 12)
    courses = [course_of(runner, win, 0, int(number), 100, None) for number in long]
    exact = np.mean([chance.mean for course in courses for chance in course.chances[1:]])
    assert np.mean([min(chance.mean for chance in each.chances) for each in courses]) < exact - 0.06
    assert np.mean([each.lowest[1].mean for each in courses]) == pytest.approx(exact, abs=0.025)


def test_of_moments_given_a_chance_that_share_is_won(tug):
    found = playouts(tug.set({"length": 10}), 1500)
    chosen = found.turn == 8  # one moment of each, so that they are independent
    found.play(200 * chosen)
    chance, won = found.wins[chosen] / 200, found.won[found.trial[chosen]]
    for tenths in (2, 4, 6, 8):
        alike = np.abs(chance - tenths / 10) < 0.1
        assert abs(won[alike].mean() - chance[alike].mean()) < 3.5 * 0.5 / np.sqrt(alike.sum())
        assert alike.sum() > 150


def test_rough_chances_make_no_false_comebacks_and_no_late_decisions(tug):
    trials, turns = 300, oddsmith.events(tug, 300, event="turn")
    found = playouts(tug, trials)
    place = turns["place"] / 12
    turns["chance"] = place.where(found.won[turns["trial"]], 1 - place)
    turns = turns.merge(pd.DataFrame({"trial": found.trial, "turn": found.turn}))

    def exact(line):
        return (
            turns[turns["chance"] < line].groupby("trial")["turn"].max().reindex(range(trials), fill_value=0)
        )

    found.play(8)
    rough = np.unique(found.trial[found.of_the_result() < COMEBACK])
    assert len(rough) > 1.4 * (exact(COMEBACK) > 0).sum()  # the bias that there is to beware of
    assert ((found.last_below(COMEBACK) > 0) != (exact(COMEBACK) > 0)).mean() < 0.03
    assert found.last_below(DECIDED).mean() == pytest.approx(exact(DECIDED).mean(), rel=0.02)


def test_comebacks_are_as_common_as_they_must_be(tug):
    story = oddsmith.story(tug, 6000)
    for name in (
        "comeback",
        "collapse",
    ):  # the rope gets from 6 to 2 six times in ten, and back to 12 one in six
        row = figure(story, name)
        assert row.low < 0.1 < row.high < row.low + 0.04
    assert figure(story, "decided").mean + figure(story, "drag").mean == pytest.approx(36, rel=0.25)
    examples = {each["name"]: oddsmith.replay(tug, each["trial"]) for each in story.attrs["examples"]}
    places = [line.report.details.get("place", 6) for line in examples["a comeback"].lines]
    assert examples["a comeback"].row["win"] and min(places) <= 2 and examples["a narrow win"].row["win"]
    assert abs(examples["a typical tug"].row["pulls"] - oddsmith.simulate(tug, 4096)["pulls"].median()) <= 2


def test_losses_tell_how_many_comebacks_there_are(tug):
    found = playouts(tug.set({"length": 7}), 1000)  # from 3 to 1 two times in three, and to 7 one in seven
    upsets = found.upsets()
    assert upsets[~found.won].sum() / 1000 == pytest.approx(2 / 3 / 7, abs=0.01)
    assert upsets[found.won].sum() / 1000 == pytest.approx(1 / 2 / 7, abs=0.01)


def test_no_more_comebacks_or_collapses_are_told_than_there_can_be(tug):
    for seed in range(3):
        story = oddsmith.story(tug.set({"length": 4}), 200, metric="pulls < 9", seed=seed)
        win = figure(story, "win")
        assert figure(story, "comeback").high <= (1 - win.low) / 4 + 1e-9
        assert figure(story, "collapse").mean <= 1 - win.mean + 1e-9


def test_a_game_with_stocks_debts_and_early_ends(command):
    Path("delve.py").write_text(DELVE)
    oddsmith.load_plugin("delve.py")
    story, rows = oddsmith.story("delve", 400), oddsmith.simulate("delve", 400)
    told = " ".join(story.attrs["findings"])
    assert rows["hp"].median() == 0 and "3 at the start, and 0 at the end" in told
    assert "for those that get there" in told and '`metric="escapes"`.' in told
    shown = "".join(part for part in Tale.of(story).under_a_cell() if isinstance(part, str))
    assert shown.count("<code>metric=&quot;escapes&quot;</code>") == 1 and "--metric" not in shown
    assert list(story.attrs["parts"][0]["metrics"]) == ["gold"]
    (bars,) = oddsmith.charts.story(story[story["topic"] == "who does what"])
    assert bars.get_xlim()[0] < rows["gold"].mean() < 0
    with pytest.raises(RuleError, match=r"trial \d+ does not say what 'hp' is at the end"):
        oddsmith.story(oddsmith.load("delve").set({"tells_deaths": False}), 400)


def test_a_last_scene_that_one_trial_gets_to_is_not_called_tame(tug):
    tallies = {("scene", 1, None): Tally.of(np.ones(50)), ("scene", 2, None): Tally.of(np.ones(1))}
    teller = Teller(outline_of(Listener(tug), None), chronicle.Chronicle(tallies=tallies), "tugs")
    teller._tell_tension("sweat", {1: Estimate(9, 8, 10), 2: Tally.of(np.zeros(1)).estimate(0)})
    assert "Too few get to the last scene" in teller.charts[0]["sentence"]


@pytest.mark.parametrize(
    ("means", "wording", "told"),
    [
        ({"elf": 5, "Ann": 2}, "{} slays the most", "The elf slays the most: 5 (4 to 6)."),
        (
            {"Ann": 5, "elf": 4, "orc 2": 1},
            "{} slays the most",
            "Ann slays the most: 5 (4 to 6), though the elf may match that.",
        ),
        (
            {"red": 5, "blue": 4},
            "{} slays the most",
            "It is too close to be sure, but perhaps red slays the most: 5 (4 to 6).",
        ),
        ({"cut off": 5, "dead": 1}, "it is {quoted}", "It is 'cut off': 5 (4 to 6)."),
        ({"being dead": 5}, "it is {quoted}", "It is being dead: 5 (4 to 6)."),
    ],
)
def test_who_leads_is_said_before_the_figure_and_no_more_surely_than_it_is_known(tug, means, wording, told):
    teller = Teller(outline_of(Listener(tug), None), chronicle.Chronicle(), "tugs")
    teller.story = Story(called={"dead": "being dead"})
    found = {name: Estimate(mean, mean - 1, mean + 1) for name, mean in means.items()}
    assert teller._leader(found, "actor", wording) == told


@pytest.mark.parametrize(("foregone", "last"), [(100, 10), (1, 8)])
def test_the_chart_of_chances_ends_soon_after_they_last_move(foregone, last):
    chances = [0.5] * 8 + [1.0] * foregone
    rows = pd.DataFrame({"turn": range(len(chances)), "mean": chances, "low": chances, "high": chances})
    rows = rows.assign(topic="suspense", measure="chance", who="a narrow win")
    chart = {"kind": "turns", "topic": "suspense", "measures": ["chance"], "line": COMEBACK}
    assert one_chart(rows, chart, "fights", "turn").get_xlim() == (0, last)


def test_a_part_keeps_its_colour_from_chart_to_chart():
    splits = {"kills": ["gun", "axe", "club"], "wounds": ["knife", "gun", "club"]}
    rows = [("deeds", measure, None, part) for measure, parts in splits.items() for part in parts]
    kills, wounds = _colours(pd.DataFrame(rows, columns=["topic", "measure", "who", "split"])).values()
    assert (kills["gun"], kills["club"]) == (wounds["gun"], wounds["club"]) and len({*wounds.values()}) == 3


def test_a_trial_is_played_on_alike_by_plain_rules_and_after_a_prologue(tug):
    tug = tug.set({"length": 4, "rehearsals": 1})
    compiled, plain = playouts(tug, 6), playouts(tug, 6, compiled=False)
    compiled.play(5)
    plain.play(5)
    assert compiled.wins.tolist() == plain.wins.tolist()
    compiled.play(3000)
    places = oddsmith.events(tug, 6, event="turn")["place"]
    assert compiled.wins / compiled.plays == pytest.approx(places / 4, abs=0.04)


def test_scenes_add_up_to_the_columns_trial_by_trial(tug, monkeypatch):
    monkeypatch.setattr(chronicle, "MOST_SCENES", 3)
    tug = tug.set({"length": 4, "bouts": 4, "rehearsals": 1})
    runner, rows, pulls = Listener(tug), oddsmith.simulate(tug, 20), oddsmith.events(tug, 20, event="pull")
    outline = outline_of(runner, None)
    for trial in range(20):
        tallies = chronicle.played(runner, outline, 0, trial, 1, None).tallies
        sweat = [tallies["scene", scene, "sweat"].total for scene in (1, 2, 3)]
        own = pulls[pulls["trial"] == trial]
        assert sweat == own.groupby(own["scene"].clip(upper=3))["amount"].sum().tolist()
        assert sum(sweat) == rows["sweat"][trial]


def test_each_part_is_what_the_events_say(tug, command):
    tug = tug.set({"length": 4, "bouts": 2})
    story, events = oddsmith.story(tug, 500), oddsmith.events(tug, 500)
    pulls, slips = (events[events["event"] == name] for name in ("pull", "slip"))
    heaves = pulls.query("actor == 'Bo' and style == 'a heave'")
    assert figure(story, "sweat", who="Bo", split="a heave").mean == pytest.approx(
        heaves["amount"].sum() / 500
    )
    assert figure(story, "sweat", who="the judge").mean == 0
    assert figure(story, "slips", who="Bo").mean == pytest.approx(len(slips) / 500)
    assert figure(story, "length", scene=2).mean == pytest.approx((pulls["scene"] == 2).sum() / 500)
    assert (
        figure(story, "someone first slips", turn=1).mean
        == len(slips.query("scene == 1 and turn == 1")) / 500
    )
    bands = [figure(story, "the rope's place", scene=2, turn=turn) for turn in range(4)]
    assert [(each.low, each.high) for each in bands] == [(2, 2), (1, 3), (0, 4), (0, 4)]
    told = command("story", "tug", "--set", "length=4", "--set", "bouts=2", "--trials", 500, "--json").json
    assert told["parts"] == story.attrs["parts"] and told["findings"] == story.attrs["findings"]
    assert [(part["part"], part["reached"]) for part in told["parts"]] == [(1, 1), (2, 1)]
    for name, mean in oddsmith.simulate(tug, 500)[["pulls", "sweat"]].mean().items():
        assert sum(part["metrics"][name]["mean"] for part in told["parts"]) == pytest.approx(mean)


@pytest.mark.slow
def test_threads_change_nothing_and_a_win_may_count_events(tug):
    tug = tug.set({"length": 6})
    one, three = (oddsmith.story(tug, 5000, threads=threads, metric="pulls > 7") for threads in (1, 3))
    pd.testing.assert_frame_equal(one, three, check_exact=True)
    pd.testing.assert_frame_equal(one, oddsmith.story(tug, 5000, metric="count(pull) > 7"), check_exact=True)


def test_memory_does_not_grow_with_the_trials(tug):
    runner, peaks = Listener(tug.set({"length": 4})), []
    for trials in (10_000, 60_000):
        tracemalloc.start()
        chronicle.chronicle_of(runner, outline_of(runner, None), 0, trials, Workers(1))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.parametrize("trials", [1, 2])
def test_the_fewest_trials_still_give_a_story(tug, command, trials):
    assert "no suspense" in command("story", "tug", "--trials", trials, "--metric", "pulls > 0").out


def test_the_page_has_each_chart_with_its_sentence_and_a_name_stays_text(tug, command):
    name = "_<b>$x^$</b>"
    arguments = (
        "story",
        "tug",
        "--trials",
        100,
        "--set",
        f"red={name}",
        "--set",
        "length=4",
        "--set",
        "bouts=2",
    )
    findings = command(*arguments, "--page", "tug.html", "--json").json["findings"]
    page = Path("tug.html").read_text("utf-8")
    assert page.count("<img") == page.count("<figcaption>") >= 9 and page.count("<figure>") == len(findings)
    assert "<b>" not in page and "&lt;b&gt;$x^$&lt;/b&gt; drags Bo" in page
    Path("tug.html").write_text(page.replace("Suspense", "Thrills"), "utf-8")
    command(*arguments, "--page", "tug.html").refused("has been edited")
    command(*arguments, "--page", "tug.txt").refused("must end in .html")


@pytest.mark.slow
def test_it_is_a_chart_and_a_section_of_a_report(tug, command):
    assert command("story", "tug", "--trials", 100, "--chart", "tug.png", "--out", "tug.csv").code == 0
    story = oddsmith.story(tug, 100)
    assert len(oddsmith.charts.story(story[story["topic"] == "suspense"])) == 2
    assert pd.read_csv("tug.csv")["mean"].tolist() == pytest.approx(story["mean"].tolist())
    Path("balance.toml").write_text(
        '[[game]]\nscenario = "tug"\nworst = "highest count(slip)"\n'
        '[[target]]\nname = "fair"\nscenario = "tug"\nmetric = "win"\nbetween = [0.3, 0.7]\n'
        '[[section]]\nkind = "story"\nscenario = "tug"\ntrials = 100\n'
    )
    assert command("report", "--out", "report").code == 0
    report = Path("report/report.md").read_text("utf-8")
    assert "as good as decided" in report and "tug-story-1.png" in report and "The worst of" in report


def test_what_has_no_story_is_refused(raid, tug, command):
    command("story", "raid").refused("does not mark its turns", 'Event("turn")')
    command("story", "tug", "--metric", "pulls").refused("true or false")


@pytest.mark.parametrize(
    ("story", "message"),
    [
        (Story(costs=["swet"]), "unknown column 'swet'"),
        (Story(strengths={"plaice": "it"}), "Did you mean 'place'"),
        (Story(deeds=[Breakdown("it", "count(pull)", by="colour")]), "unknown detail of count"),
        (Story(out="count(slip) + 1"), "must be one count"),
        (Story(out="count(fall)"), "unknown event 'fall'"),
    ],
)
def test_a_mistake_in_a_declaration_is_named(story, message):
    register(replace(TUG, story=story))
    with pytest.raises(RuleError, match=f"the Story of tug: .*{message}"):
        oddsmith.story("tug", 10)
