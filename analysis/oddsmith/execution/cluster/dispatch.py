"""Keeps a cluster's workers busy, and hands their results back in order."""

import contextlib
import logging
import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any, TypeVar

from distributed import KilledWorker

from oddsmith_sim.engine import Job

from ...errors import BadInput, RuleError
from ..progress import TICK_SECONDS, Pace
from .heartbeat import TOPIC
from .tasks import Packer, TaskResult

T = TypeVar("T")

FIRST_WORKER_SECONDS = 5
NEXT_WORKER_SECONDS = 60
"""How long to wait when the last worker is lost: dask restarts those that crash."""
LOOK_SECONDS = 1
# Quick jobs travel together, or the scheduler would take longer than the trials.
TASK_SECONDS, TASK_BYTES, TASK_JOBS = 0.5, 8 * 2**20, 512

_log = logging.getLogger("oddsmith")
_played: dict[str, int] = {}
"""What the workers last said of each task that is awaited, by its key."""


def spread(
    client: Any, jobs: Iterable[Job[T]], run: str, pace: Pace, redo: Callable[[list[Job[T]]], object]
) -> Generator[T, None, None]:
    """Jobs in which a rule fails go to `redo`: only this machine has the file, to show the line at fault."""
    cluster, packer, waiting = _Cluster(client), Packer(run), iter(jobs)
    running: deque[tuple[Any, list[Job[T]]]] = deque()
    size = 1

    def tick() -> None:
        pace.playing(sum(_played[future.key] for future, _ in running))

    try:
        while True:
            while len(running) <= 3 * cluster.threads and (some := list(islice(waiting, size))):
                running.append((cluster.submit(packer.pack(some)), some))
                pace.playing(0)
            if not running:
                return
            future, some = running[0]
            try:
                results, seconds, trials = cluster.result(future, tick)
            except RuleError:
                redo(some)
                raise
            running.popleft()
            del _played[future.key]
            room = min(TASK_SECONDS / max(seconds, 1e-6), TASK_BYTES / len(results), 4)
            size = max(1, min(int(len(some) * room), TASK_JOBS))
            for result, count in zip(pickle.loads(results), trials, strict=True):
                pace.finished(count)
                yield result
    finally:
        for future, _ in running:
            future.release()  # its worker sees that, and stops
            _played.pop(future.key, None)


def _hear(event: tuple[float, tuple[str, int]]) -> None:
    key, trials = event[1]
    if key in _played:
        _played[key] = trials


class _Cluster:
    """A client whose every failure is one that the user can read."""

    def __init__(self, client: Any) -> None:
        self.client = client
        self.name = f"the cluster at {client.scheduler.address}" if client.scheduler else "the cluster"
        self.threads = 0
        self._looked = 0.0
        self._await_workers(FIRST_WORKER_SECONDS, "has no workers")
        with self._explained():
            client.subscribe_topic(TOPIC, _hear)

    def submit(self, task: bytes) -> Any:
        with self._explained():
            future = self.client.submit(pickle.loads, task, pure=False)
        _played[future.key] = 0
        return future

    def result(self, future: Any, tick: Callable[[], None]) -> TaskResult:
        while True:
            if time.monotonic() - self._looked > LOOK_SECONDS:
                self._await_workers(NEXT_WORKER_SECONDS, "has lost all its workers")
            # On a busy machine, dask can report a wait that ran out as an UnboundLocalError of its own.
            with self._explained(), contextlib.suppress(TimeoutError, UnboundLocalError):
                outcome: TaskResult = future.result(timeout=TICK_SECONDS)
                return outcome
            tick()

    def _await_workers(self, seconds: float, trouble: str) -> None:
        began, told = time.monotonic(), False
        while True:
            with self._explained():
                self.threads = sum(self.client.nthreads().values())
            self._looked = time.monotonic()
            if self.threads:
                return
            if self._looked - began > seconds:
                address = self.client.scheduler.address
                raise BadInput(f"{self.name} {trouble}. Start one with `dask worker {address}`.")
            if not told:
                _log.warning(f"waiting up to {seconds:g} seconds for a worker")
                told = True
            time.sleep(0.2)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        lost = BadInput(f"the connection to {self.name} is lost or closed. Is its scheduler still running?")
        if self.client.status != "running":
            raise lost
        try:
            yield
        except KilledWorker:
            raise BadInput(
                f"the same trials have ended several workers of {self.name}. Their logs say why; "
                "they may be short of memory."
            ) from None
        except (ImportError, AttributeError) as error:
            if self.client.status != "running":
                raise lost from None
            raise BadInput(
                f"a worker of {self.name} lacks Oddsmith, or has another version of it: {error}. "
                "Install there what is installed here, and restart the workers."
            ) from None
        except (OSError, CancelledError):
            raise lost from None
