"""A hold on trials that another thread is playing: their progress, time for checks, and a way to stop."""

import ctypes
import sys
import threading
import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar
from weakref import WeakSet

import numpy as np

T = TypeVar("T")
Job = Callable[[threading.Event | None], T]
"""A piece of work. It gives up soon after the event that it is called with, or its `Control`, is set."""

HEARTBEAT: ContextVar[Callable[[], None]] = ContextVar("heartbeat", default=lambda: None)
"""Called as each scenario is made or set up. With large forces, that can be much of a run."""


FIRST_SECONDS = 0.1
"""For the first scenario of some rules in this process. The nth gets an nth of it."""
RUN_SECONDS = 0.004
"""But the nth scenario of a run gets at least an nth of this."""
_passed: Counter[str] = Counter()
"""How many scenarios have passed, by the digest of their rules."""


class Allowance:
    """The time that one run spends on spot checks, shared out among its scenarios. A scenario that takes
    more than its share leaves a debt, so that slow trials are checked in fewer scenarios."""

    def __init__(self, seconds: float = 0) -> None:
        self.run = uuid.uuid4().hex
        self._left = seconds
        self._scenarios = 0
        self._seen: WeakSet[object] = WeakSet()
        self._lock = threading.Lock()

    def take(self, runner: object, rules: str) -> float:
        """The seconds for these rows: none unless they are the runner's first."""
        with self._lock:
            if runner in self._seen:
                return 0
            self._seen.add(runner)
            self._scenarios += 1
            share = max(
                FIRST_SECONDS / max(_passed[rules] + 1, self._scenarios), RUN_SECONDS / self._scenarios
            )
            seconds = max(self._left + share, 0)
            self._left += share - seconds
            return seconds

    def settle(self, unspent: float, rules: str) -> None:
        with self._lock:
            self._left += unspent
            _passed[rules] += 1


class Control(threading.Event):
    """Of one job. Once it is set, the job's rules give up, even in the middle of an endless trial."""

    def __init__(self, allowance: Allowance | None = None) -> None:
        super().__init__()
        self.allowance = allowance
        """The time that the job's run has for spot checks."""
        self.played = 0
        self.halt = np.zeros(1, np.int64)
        """The word that compiled rules watch."""
        self.break_in: Callable[[], None] = lambda: None

    def set(self) -> None:
        super().set()
        self.halt[0] = 1
        self.break_in()


def on_own_thread(job: Callable[[Control], T]) -> T:
    """Do a job on a thread of its own, since Ctrl-C cannot reach one that is in compiled rules."""
    control = Control()
    with ThreadPoolExecutor(1, "oddsmith") as pool:
        try:
            future = pool.submit(job, control)
            while not wait([future], timeout=0.1).done:  # on Windows, Ctrl-C cannot break a long wait
                pass
            return future.result()
        finally:
            control.set()


_AGAIN_SECONDS = 0.1
"""Work that goes on is broken into again, since a bare `except` catches anything."""


class _BrokenInto(BaseException):
    pass


def _hushed(usual: Callable[[Any], object], unraisable: Any) -> None:
    """If the break comes while garbage is collected, Python drops it, and would print a traceback."""
    if unraisable.exc_type is not _BrokenInto:
        usual(unraisable)


def stoppable(work: Callable[[], T], control: Control, seconds: float | None = None) -> T:
    """Call plain Python that may never end. It raises InterruptedError once `control` is set, and
    TimeoutError after `seconds`. A trace function could do this too, but would displace a debugger's."""
    lock, late = threading.Lock(), threading.Event()
    inside: list[int] = []
    timers: list[threading.Timer] = []

    def break_in_after(delay: float) -> None:
        timers.append(threading.Timer(delay, break_in))
        timers[-1].daemon = True
        timers[-1].start()

    def break_in() -> None:
        with lock:
            late.set()
            if inside:
                if getattr(sys.unraisablehook, "func", None) is not _hushed:
                    sys.unraisablehook = partial(_hushed, sys.unraisablehook)
                thread, error = ctypes.c_ulong(inside[0]), ctypes.py_object(_BrokenInto)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
                break_in_after(_AGAIN_SECONDS)

    control.break_in = break_in
    try:
        if seconds is not None:
            break_in_after(seconds)
        try:
            with lock:
                inside.append(threading.get_ident())
            if late.is_set() or control.is_set():
                raise _BrokenInto
            result = work()
        finally:
            with lock:
                inside.clear()
        if late.is_set():  # the work caught it, and so went astray
            raise _BrokenInto
        return result
    except _BrokenInto:
        raise (InterruptedError if control.is_set() else TimeoutError) from None
    finally:
        with lock:
            inside.clear()
        for timer in timers:
            timer.cancel()
