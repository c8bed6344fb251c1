"""What every benchmark shares: timing side by side, and the C yardstick."""

import os
import resource
import subprocess
import sys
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
def _yardstick() -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory()
    subprocess.run(
        ["cc", "-O3", "-march=native", YARDSTICK / "fight.c", "-o", f"{folder.name}/fight"], check=True
    )
    return folder


def play_in_c(trials: int) -> None:
    subprocess.check_output([f"{_yardstick().name}/fight", str(trials)])


@cache
def c_seconds_a_trial(trials: int = 300_000) -> float:
    """The yardstick's least CPU time for one fight."""
    return best_of(lambda: play_in_c(trials), clock=_children_time)[0] / trials


def _children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


# A child's peak memory starts from its parent's, so a small process stands between.
_WATCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def command(cache: str, *arguments: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of one command."""
    line = [sys.executable, "-c", _WATCHER, sys.executable, "-m", "oddsmith", *arguments]
    seconds, megabytes = subprocess.check_output(line, env={**os.environ, "ODDSMITH_CACHE": cache}).split()
    return float(seconds), float(megabytes)
