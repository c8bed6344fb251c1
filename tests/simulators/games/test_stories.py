"""The built-in games' events: compiled, they are a replay's, and they add up to the columns."""

import numpy as np
import pytest

import oddsmith
from oddsmith import BadInput
from oddsmith.analyses.story.chronicle import played
from oddsmith.analyses.story.outline import outline_of
from oddsmith.analyses.story.suspense import Playouts
from oddsmith.analyses.story.telling import TOPICS
from oddsmith_sim.engine import Listener, reportable, systems
from simulators.house.inventor import Inventor
from support.places import ROOT

slow = pytest.mark.slow
EXAMPLES = ROOT / "examples" / "house-rules"
SEQUELS = {"extends": "zombies/mall", "features": 2}
SUMS = {
    "zombies": {
        "turns": "count(turn)", "kills": "count(kill)", "cop_kills": "count(kill where actor = cop)",
        "deaths": "count(death)", "turned": "count(turned)",
        "infected": "count(infection where first = yes)", "hp_lost": "total(hurt, lost)",
        "freakouts": "count(freakout)", "levels": "count(level)",
        "scenes_won": "count(scene_won)", "timeouts": "count(timeout)",
    },
    "morale": {
        "turns": "count(turn)", "red_stands_lost + blue_stands_lost": "total(stands_lost)",
        "red_rallied + blue_rallied": "count(rallies)",
        "red_good_fate": "count(good_fate where target = red)",
    },
    "vehicles": {
        "shots": "count(turn)", "crew_lost + passengers_lost": "count(kill)", "stuns": "count(stun)",
        "repairs": "count(repair)", "wrecked": "count(knock_out where ending = wrecked)",
    },
}  # fmt: skip


def assert_it_adds_up(scenario, trials, **options):
    sums = dict(SUMS[scenario.system])
    if scenario.system == "zombies" and scenario.party[0].name != "cop":
        del sums["cop_kills"]
    rows = oddsmith.simulate(scenario, trials, metric=" + ".join(sums.values()), detail=True, **options)
    for column, count in sums.items():
        assert rows.eval(column).astype(float).tolist() == rows[count].astype(float).tolist(), column
    runner = Listener(scenario, detail=True, **options)
    outline = outline_of(runner, None)
    for trial in range(3):
        tallies = played(runner, outline, 0, trial, 1, None).tallies
        for name in (metric.name for metric in outline.counts):
            parts = [each.total for key, each in tallies.items() if key[0] == "scene" and key[2] == name]
            assert sum(parts) == rows[name][trial] and min(parts) >= 0, name


def assert_compiled_as_replayed(scenario, trials):
    known = reportable(scenario)
    events, fields = list(known.details), known.fields(known.details)
    compiled, plain = (
        Listener(scenario, compiled=how).log(0, 0, trials, events, fields)[1] for how in (True, False)
    )
    assert {name: each.tolist() for name, each in compiled.words.items()} == {
        name: each.tolist() for name, each in plain.words.items()
    }


@pytest.mark.parametrize("source", [SEQUELS, EXAMPLES / "boomer.toml", "morale/fate", "vehicles/v1"], ids=str)
def test_scenes_and_events_add_up_to_the_columns(source):
    assert_it_adds_up(oddsmith.load(source), 4, compiled=False)


def test_a_power_counts_when_it_acts_even_in_silence():
    powers = {
        "quiet": {"owner": "pc", "when": "hits", "do": "heal(pc, 1)", "say": ""},
        "lucky": {"owner": "pc", "when": "hits", "do": "heal(pc, 1)", "if": "chance(50%)"},
        "same": {"owner": "pc", "change": "damage_dice", "by": "0"},
        "more": {"owner": "game", "change": "damage_dice", "by": "1"},
    }
    scenario = oddsmith.load({"extends": "zombies/fight", "powers": powers})
    counts = {name: f"count(power where power = {name})" for name in powers}
    counts |= {"hits": "count(hit)", "cop's": "count(power where power = quiet and actor = cop)"}
    row = oddsmith.simulate(scenario, 1, metric=" + ".join(counts.values()), compiled=False).iloc[0]
    found = {name: row[count] for name, count in counts.items()}
    reports = [line.report for line in oddsmith.replay(scenario, 0).lines if line.report]
    assert found["quiet"] == found["more"] == found["hits"] > found["lucky"] > found["same"] == 0
    assert found["lucky"] == sum(each.details.get("power") == "powers.lucky" for each in reports)
    assert found["cop's"] == sum(each.event.name == "hit" and each.actor.name == "cop" for each in reports)


def test_every_pc_acts_or_sits_out_while_there_is_a_threat(monkeypatch):
    monkeypatch.setenv("ODDSMITH_UNCOMPILED", "1")
    scenario = oddsmith.load("zombies/fight").set({"scenes.1.horde.shambler": 30})
    events = oddsmith.events(scenario, 3, event="hit or miss or idle or absent or flight")
    steps = events.groupby(["trial", "turn"])["actor"].nunique()
    assert (steps.groupby("trial").head(-1) == 4).all() and "dead" in set(events["cause"])


@slow
@pytest.mark.parametrize(
    "source",
    [SEQUELS, "zombies/farm", "zombies/mixed", "morale/fate", "vehicles/v1", "vehicles/one-hit",
     *sorted(EXAMPLES.glob("*.toml")), *sorted(EXAMPLES.glob("morale/*.toml"))],
    ids=lambda source: getattr(source, "stem", str(source)),
)  # fmt: skip
def test_compiled_events_are_a_replays_and_add_up(source):
    scenario = oddsmith.load(source)
    assert_compiled_as_replayed(scenario, 5)
    assert_it_adds_up(scenario, 300)


@slow
def test_so_are_those_of_any_power():
    tried = 0
    for seed in range(24):
        preset = ("zombies/mixed", "zombies/mall", "morale/fate")[seed % 3]
        try:
            scenario = oddsmith.load({"extends": preset, **Inventor(oddsmith.load(preset), seed).rules()})
            oddsmith.simulate(scenario, 50, metric="count(power)")
        except BadInput:  # the inventor's own tests say why that may be
            continue
        assert_compiled_as_replayed(scenario, 2)
        assert_it_adds_up(scenario, 50)
        tried += 1
    assert tried > 12


@slow
@pytest.mark.parametrize("source", ["zombies/mall", "morale", "vehicles/v1"])
def test_the_story_has_all_six_parts(source):
    story = oddsmith.story(source, 1000)
    assert {chart["topic"] for chart in story.attrs["charts"] if chart["kind"]} == set(TOPICS[:-1])
    assert len(story.attrs["examples"]) >= 2
    assert not [each for each in story.attrs["findings"] if "_" in each or "nan" in each]


@slow
@pytest.mark.parametrize("source", ["zombies/mixed", "morale"])
def test_the_chance_of_winning_is_calibrated(source):
    runner = Listener(oddsmith.load(source), detail=True)
    found = Playouts(runner, outline_of(runner, None).win, 0, 0, 3000)
    chosen = found.turn == 2 + found.trial % 7  # one moment of each, so that they are independent
    found.play(60 * chosen)
    chance, won = found.wins[chosen] / 60, found.won[found.trial[chosen]]
    fifths = np.minimum(chance * 5, 4).astype(int)
    assert np.bincount(fifths).min() > 20
    for alike in (fifths == fifth for fifth in range(5)):
        assert abs(won[alike].mean() - chance[alike].mean()) < 0.02 + 3 * 0.5 / np.sqrt(alike.sum())


@slow
@pytest.mark.parametrize("system", [name for name in systems() if name not in SUMS])
def test_any_other_game_that_marks_its_turns_has_a_story(system, monkeypatch):
    monkeypatch.setenv("ODDSMITH_UNCOMPILED", "1")
    if "turn" in reportable(oddsmith.load(system)).details:
        told = oddsmith.story(system, 1).attrs["findings"]
        assert "played takes" in told[0] and not [each for each in told if "_" in each or "events" in each]
    else:
        with pytest.raises(BadInput, match="does not mark its turns"):
            oddsmith.story(system, 1)


@slow
def test_a_tactic_can_be_sought_for_a_count_of_events():
    by_events, by_column = (
        oddsmith.tactics("zombies/duel", metric=metric, trials=500)
        for metric in ("total(hurt, lost)", "hp_lost")
    )
    assert by_events.query("kind == 'tactic'")["mean"].tolist()[:3] == pytest.approx(
        by_column.query("kind == 'tactic'")["mean"].tolist()[:3]
    )
