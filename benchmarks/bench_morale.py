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
    ratio = _seconds_a_battle(wide, TRIALS // 20) / battle
    yield Figure("cost of a battle with twenty times the units", f"{ratio:.1f} x", "at most 25", ratio <= 25)
    turns = [oddsmith.simulate(each, 2000)["turns"].mean() for each in (wide, mirror)]
    yield Figure("its turns", f"{turns[0] / turns[1]:.1f} x")
    yield Figure("its morale checks", f"{_checks(wide, 10) / _checks(mirror, 200):.1f} x")


def _checks(scenario: Scenario, trials: int) -> float:
    """In a battle, on average."""
    lines = (line for trial in range(trials) for line in oddsmith.replay(scenario, trial).lines)
    return sum(line.report.event.name.endswith("_check") for line in lines if line.report) / trials


def _seconds_a_battle(scenario: Scenario, trials: int) -> float:
    """By the wall clock, as the yardstick is timed."""
    (seconds,) = best_of(lambda: oddsmith.simulate(scenario, trials, threads=1), clock=time.perf_counter)
    return seconds / trials
