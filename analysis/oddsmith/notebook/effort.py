"""How many trials `explore` has time for, and how they are stopped."""

import threading
import time
from functools import partial

from oddsmith_sim.engine import Runner, Scenario

from ..execution.progress import Pace
from ..execution.workers import Workers

SECONDS = 0.06
"""For each of the two scenarios, on one core."""
TRIAL_COUNTS = (100_000, 20_000, 5000, 1000, 200, 50, 10, 2)


class Halt(Pace):
    """Ends a run as Ctrl-C does, from any thread. Workers look at their pace ten times a second."""

    is_set = False

    def playing(self, trials: int) -> None:
        if self.is_set:
            raise KeyboardInterrupt
        super().playing(trials)


def affordable(scenario: Scenario, halt: Halt) -> int:
    """The trials that fit in a moment, from a short list, so that the figures seldom jump."""
    (trials,) = Workers(1, pace=halt).map([partial(_fitting, Runner(scenario))])
    return trials


def _fitting(runner: Runner, stop: threading.Event | None) -> int:
    count = 1
    while True:
        seconds = _seconds(runner, count, stop)
        if seconds > SECONDS / 30 or count > TRIAL_COUNTS[0]:
            return next((n for n in TRIAL_COUNTS if n * seconds / count <= SECONDS), TRIAL_COUNTS[-1])
        count *= 4


def _seconds(runner: Runner, count: int, stop: threading.Event | None) -> float:
    """The best of a few tries, as other programs take turns. The clocks of CPU time would not count those,
    but on Windows they tick only every 16 ms."""
    tries: list[float] = []
    while len(tries) < 3 and sum(tries) < 10 * SECONDS:
        began = time.perf_counter()
        runner.rows(0, 0, count, stop)
        tries.append(time.perf_counter() - began)
    return min(tries)
