"""Tells a table whose entries all play from one in which they are only looked up."""

import threading
from contextlib import suppress
from functools import lru_cache

import numpy as np

from oddsmith_sim.engine import (
    BadInput,
    Control,
    Game,
    OpenScenario,
    Runner,
    Scenario,
    TacticalScenario,
    simulator,
)
from oddsmith_sim.scenario import WHOLE_TABLES, looked_up, plain

TRIALS = 30
SECONDS = 5
_FILLED_IN: dict[str, type[Scenario]] = {"formulas": OpenScenario, "tactics": TacticalScenario}
"""The game supplies each entry that is left out."""


def is_played_whole(model: type[Scenario], table: str) -> bool:
    """A designer's game may name one of its PCs as the leader, and still play them all. So it is tried."""
    if table in _FILLED_IN and issubclass(model, _FILLED_IN[table]):
        return False
    if table not in looked_up(model):
        return True
    game = simulator(model.system)
    return not game.is_built_in and _unnamed_entries_play(game, table)


@lru_cache(maxsize=64)
def _unnamed_entries_play(game: Game, table: str) -> bool:
    """Whether trials change with one entry more, or one fewer. At the end, that moves no other's dice."""
    with suppress(BadInput, LookupError):
        usual = game.scenario.from_data({})
        entries = list(plain(usual)[table].items())
        for other in ([*entries, ("one too many", entries[-1][1])], entries[:-1]):
            with suppress(BadInput):  # the table is full, or the entry is named
                if _play_apart(usual, game.scenario.from_data({table: dict(other), WHOLE_TABLES: [table]})):
                    return True
    return False


def _play_apart(*scenarios: Scenario) -> bool:
    runners, control = [Runner(each, detail=True, compiled=False) for each in scenarios], Control()
    timer = threading.Timer(SECONDS, control.set)  # a rule may be endless
    timer.start()
    try:
        for trial in range(TRIALS):
            first, second = (runner.rows(0, trial, 1, control) for runner in runners)
            if not all(np.array_equal(first[name], second[name]) for name in first.keys() & second.keys()):
                return True
    except InterruptedError:
        pass
    finally:
        timer.cancel()
    return False
