"""The rates that docs/playtests.md states, measured on sheets that are drawn from known readings."""

import numpy as np
import pandas as pd
import pytest

import oddsmith
from oddsmith.analyses.playtests import LEAST_TRIALS, TRIALS, TRIALS_A_GAME
from oddsmith.analyses.playtests.judging import Judge
from oddsmith.analyses.playtests.readings import Scribe, readings_of
from oddsmith.execution.workers import Workers
from oddsmith_sim.engine import metrics_of

pytestmark = pytest.mark.slow

FOUR = ["deaths", "hp_lost", "turns", "kills"]
PER_PC = ["deaths", "survivors", "wipe", "kills", "cop_kills", "biker_kills", "nurse_kills", "hunter_kills"]


def judge_of(scenario, columns, games, trials=TRIALS, seed=1):
    known = metrics_of(scenario)
    scribe = Scribe([known[name] for name in columns], [None] * len(columns), seed, Workers())
    return Judge(scribe, readings_of(scenario, ()), max(trials, TRIALS_A_GAME * games), games)


def sheets_of(scenario, columns, count, games, seed=0):
    rows = oddsmith.simulate(scenario, count * games, seed=seed, detail=True)
    numbers = {
        name: rows[name].cat.codes if rows[name].dtype == "category" else rows[name] for name in columns
    }
    return pd.DataFrame(numbers).to_numpy(float).reshape(count, games, -1)


def blanked(sheet, share, luck):
    """Each game and each column keeps a value."""
    blanks = luck.random(sheet.shape) < share
    games, columns = sheet.shape
    every = np.arange(max(games, columns))
    blanks[every % games, every % columns] = False
    return np.where(blanks, np.nan, sheet)


CASES = [
    ("zombies", {}, FOUR, 12, 0),
    ("zombies", {}, FOUR, 1, 0),
    ("zombies", {}, PER_PC, 5, 0.3),
    ("zombies", {"max_turns": 12}, ["turns", "timeouts", "turned"], 30, 0.2),
    ("zombies/boss", {}, ["wipe", "infected"], 100, 0),
    ("vehicles", {}, ["first_result", "shots", "exploded"], 20, 0.2),
    ("scatter/mortar", {}, ["x", "y", "distance"], 8, 0),
    ("raid", {"disaster": 0.002}, ["cost", "ruined"], 400, 0),
]
SHEETS = 300


def test_sheets_drawn_from_the_model_raise_few_false_alarms(raid):
    """With the fewest trials that are allowed, and fresh ones for each 50 sheets."""
    luck, alarms = np.random.default_rng(0), []
    for name, changes, columns, games, blanks in CASES:
        scenario, count = oddsmith.load(name).set(changes), 0
        for at, sheet in enumerate(sheets_of(scenario, columns, SHEETS, games)):
            if at % 50 == 0:
                judge = judge_of(scenario, columns, games, LEAST_TRIALS, seed=1 + at)
            count += not judge.verdict(blanked(sheet, blanks, luck)).agrees
        print(f"\n{name}, {games} games of {columns}: {count} of {SHEETS}")
        alarms.append(count)
    assert max(alarms) <= 0.05 * SHEETS and 0.01 < sum(alarms) / SHEETS / len(CASES) < 0.04


@pytest.fixture(scope="module")
def fights():
    return judge_of(oddsmith.load("zombies"), FOUR, 12)


def test_twelve_fights_show_another_reading_of_the_attack(fights):
    truth = {"rulings.zombie_attack": "1d6+speed"}
    sheets = sheets_of(fights.own.scenario.set(truth), FOUR, 200, 12)
    found = sum(not fights.verdict(sheet).agrees for sheet in sheets)
    print(f"\nfound not to agree: {found} of 200")
    assert found >= 160
    frame = oddsmith.playtests("zombies", pd.DataFrame(sheets[0], columns=FOUR))
    assert not frame.attrs["agrees"] and frame.attrs["readings"][0]["set"] == truth


def test_of_readings_given_a_chance_that_share_are_true(fights):
    given, true = [], []
    for seed, truth in enumerate(fights.singles, 100):
        for sheet in sheets_of(truth.scenario, FOUR, 300, 12, seed):
            for each in fights.weighed_among(sheet, fights.singles):
                given.append(each.chance)
                true.append(each.reading is truth)
    frame = pd.DataFrame({"given": given, "true": true})
    bands = frame.groupby(pd.cut(frame["given"], [0, 0.05, 0.2, 0.4, 0.6, 0.9, 1]), observed=True)
    print(f"\n{bands.agg(['mean', 'size'])}")
    for _, band in bands:
        chance = band["given"].mean()
        assert abs(band["true"].mean() - chance) < 0.01 + 3 * np.sqrt(chance * (1 - chance) / len(band))
