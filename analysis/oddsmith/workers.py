"""Spreads batches of trials over threads or a cluster. Results come in order, so neither changes them."""

import operator
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, TypeVar

from .errors import BadInput

T = TypeVar("T")
Job = Callable[[threading.Event | None], T]
"""A piece of work. It gives up soon after the event that it is called with is set."""

MAX_THREADS = 1024
MAX_TRIALS = 10**11
MAX_SEED = 2**63 - 1
BATCH = 2**15
"""Trials are tallied in batches of this size wherever they run, so that sums round the same way."""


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
    """Where trials run: on so many `threads` (default: one a core), or on a dask `client`'s cluster."""

    threads: int | None = None
    client: Any = None

    def __post_init__(self) -> None:
        if self.threads is not None:
            whole("threads", self.threads, 1, MAX_THREADS)
        if self.client is not None and not hasattr(self.client, "nthreads"):
            raise BadInput(f"client must be a dask.distributed.Client(ADDRESS), not {self.client!r:.50}.")

    def map(self, jobs: Iterable[Job[T]]) -> Iterator[T]:
        """Each job's result, in order. Only a few jobs are taken ahead, so there may be any number.

        For a cluster a job is pickled: it may hold `Runner`s and plain data, and must return all it makes.
        """
        if self.client is None:
            return self._on_threads(jobs)
        from .cluster.spreading import spread

        return spread(self.client, jobs)

    def _on_threads(self, jobs: Iterable[Job[T]]) -> Iterator[T]:
        threads = int(self.threads or _cores())
        stop = threading.Event()
        pool = ThreadPoolExecutor(threads, "oddsmith")
        running: deque[Future[T]] = deque()
        try:
            for job in jobs:
                running.append(pool.submit(job, stop))
                if len(running) > 2 * threads:
                    yield _result(running.popleft())
            while running:
                yield _result(running.popleft())
        finally:
            stop.set()
            pool.shutdown(wait=False, cancel_futures=True)


def _result(future: Future[T]) -> T:
    while not wait([future], timeout=0.2).done:  # on Windows, Ctrl-C cannot break an endless wait
        pass
    return future.result()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
