"""Spreads batches of trials over threads or a cluster. Results come in order, so neither changes them."""

import operator
import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from oddsmith_sim.engine import Allowance, Control, Job

from ..errors import BadInput
from .progress import TICK_SECONDS, Pace

T = TypeVar("T")

MAX_THREADS = 1024
MAX_TRIALS = 10**11
MAX_SEED = 2**63 - 1
BATCH = 2**15
"""Trials are tallied in batches of this size wherever they run, so that sums round the same way."""
RECHECK_SECONDS = 2
"""For spot checks, to find here what a cluster's worker found."""


def whole(name: str, value: Any, least: int, most: int) -> int:
    """An argument that must be a whole number within bounds; 1e6 is one."""
    try:
        number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except TypeError:
        number = least - 1
    if isinstance(value, bool) or not least <= number <= most:
        raise BadInput(f"{name} must be a whole number from {least:,} to {most:,}, not {value!r:.50}.")
    return number


def batches(start: int, stop: int, size: int = BATCH) -> Iterator[tuple[int, int]]:
    """The first trial and the count of each."""
    return ((first, min(size, stop - first)) for first in range(start, stop, size))


@dataclass(frozen=True)
class Workers:
    """Where trials run: on so many `threads` (default: one a core), or on a dask `client`'s cluster.

    Make one for each run: all that is played on it shares one allowance for spot checks, and one pace.
    """

    threads: int | None = None
    client: Any = None
    allowance: Allowance = field(default_factory=Allowance, repr=False, compare=False)
    pace: Pace = field(default_factory=Pace, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.threads is not None:
            whole("threads", self.threads, 1, MAX_THREADS)
        if self.client is not None and not hasattr(self.client, "nthreads"):
            raise BadInput(f"client must be a dask.distributed.Client(ADDRESS), not {self.client!r:.50}.")
        self.pace.listen()

    def map(self, jobs: Iterable[Job[T]]) -> Generator[T, None, None]:
        """Each job's result, in order. Only a few jobs are taken ahead, so there may be any number.

        For a cluster a job is pickled: it may hold `Runner`s and plain data, and must return all it makes.
        """
        if self.client is None:
            return self._on_threads(jobs)
        from .cluster.dispatch import spread  # dask is an extra

        def redo(failed: Iterable[Job[T]]) -> object:
            return list(Workers(1, allowance=Allowance(RECHECK_SECONDS)).map(failed))

        return spread(self.client, jobs, self.allowance.run, self.pace, redo)

    def _on_threads(self, jobs: Iterable[Job[T]]) -> Generator[T, None, None]:
        threads = int(self.threads or _cores())
        pool = ThreadPoolExecutor(threads, "oddsmith")
        controls: deque[Control] = deque()
        running: deque[Future[T]] = deque()

        def first_result() -> T:
            # In short waits, since on Windows Ctrl-C cannot break a long one.
            while not wait([running[0]], timeout=TICK_SECONDS).done:
                self.pace.playing(sum(control.played for control in controls))
            result = running.popleft().result()
            self.pace.finished(controls.popleft().played)
            return result

        try:
            for job in jobs:
                controls.append(Control(self.allowance))
                running.append(pool.submit(job, controls[-1]))
                self.pace.playing(0)
                if len(running) > 2 * threads:
                    yield first_result()
            while running:
                yield first_result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for control in controls:
                control.set()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
