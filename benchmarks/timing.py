"""What every benchmark shares: timing side by side, and the C yardstick."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

YARDSTICK = Path(__file__).parent / "yardstick"


class Figure(NamedTuple):
    """One row of the results. A benchmark module's `figures()` yields them."""

    what: str
    value: str
    goal: str = ""
    met: bool | None = None


def best_of(
    *jobs: Callable[[], object], rounds: int = 5, clock: Callable[[], float] = time.process_time
) -> list[float]:
    """Each job's least time. The jobs take turns, so that a busy spell slows them alike.

    The default clock counts this process's CPU time, which suits work on one thread.
    """
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            began = clock()
            job()
            taken.append(clock() - began)
    return [min(taken) for taken in times]


@cache
def c_seconds_a_trial(trials: int = 300_000, rounds: int = 5) -> float:
    """The yardstick's least time for one fight, by its own clock."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "fight"
        subprocess.run(["cc", "-O3", "-march=native", YARDSTICK / "fight.c", "-o", program], check=True)
        runs = [subprocess.check_output([program, str(trials)]) for _ in range(rounds)]
    return float(min(json.loads(run)["seconds"] for run in runs)) / trials
