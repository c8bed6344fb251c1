"""Morale battles, beside the C yardstick"""

import time
from collections.abc import Iterator

import oddsmith
from oddsmith_sim.engine import Scenario

from .timing import Figure, best_of, c_seconds_a_trial

TRIALS = 100_000


def figures() -> Iterator[Figure]:
    mirror = oddsmith.load("morale/mirror")
    oddsmith.simulate(mirror, 1000)
    c, battle = c_seconds_a_trial(), _seconds_a_battle(mirror, TRIALS)
    yield Figure("the C yardstick", f"{1 / c:,.0f} fights/s")
    yield Figure("`morale/mirror` (10 units a side) on one thread", f"{1 / battle:,.0f} battles/s")
    yield Figure("its trials a second / C's", f"{c / battle:.2f}", "at least 0.25", c / battle >= 0.25)
    fated = _seconds_a_battle(oddsmith.load("morale/fate"), TRIALS)
    yield Figure("`morale/fate` on one thread", f"{1 / fated:,.0f} battles/s")
    units = [{"troop": "regulars", "file": place // 2} for place in range(200)]
    wide = mirror.set({"red.units": units, "blue.units": units})
    ratio = _seconds_a_battle(wide, TRIALS // 40) / battle
    yield Figure("cost of a battle with twenty times the units", f"{ratio:.0f} x")


def _seconds_a_battle(scenario: Scenario, trials: int) -> float:
    """By the wall clock, as the yardstick is timed."""
    (seconds,) = best_of(lambda: oddsmith.simulate(scenario, trials, threads=1), clock=time.perf_counter)
    return seconds / trials
