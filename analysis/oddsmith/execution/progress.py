"""Progress on long work: a bar on a terminal or in a notebook, and elsewhere how long it will take."""

import logging
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from typing import Any

from oddsmith_sim.engine import HEARTBEAT

from ..render.cells import CellBar, in_notebook

FIRST_SECONDS = 1.7
"""From the start of a command to its first sign of life, at the most."""
TICK_SECONDS = 0.1
QUIET_SECONDS = 0.7
SLOW_SECONDS = 10
"""With more than this to go, progress shows sooner."""
LONG_SECONDS = 2
"""With less than this to go, a log is not told."""
SILENT_SECONDS = 1.2
"""How long work may go on unmentioned when there is no telling how long it will take."""
AGAIN_SECONDS = 15
PAUSE_SECONDS = 2
BEAT_SECONDS = 0.3
"""Of a longer wait between two scenarios, the rest went on something else, such as compiling."""

_SETTING_UP = "getting the trials ready"

_log = logging.getLogger("oddsmith")
_current: ContextVar["Progress | None"] = ContextVar("progress", default=None)
_alarm: ContextVar["_Alarm | None"] = ContextVar("alarm", default=None)


class _Alarm(threading.Timer):
    """Breaks a command's silence. It needs a thread, since much of that silence goes on imports."""

    def __init__(self, due: float) -> None:
        super().__init__(0, _nothing)
        self.due, self.daemon = due, True
        self.once = threading.Lock()
        """Taken by whichever of a command's runs first says that it is getting ready."""

    def wind(self, pace: "Pace") -> None:
        if self.ident is None:
            self.interval, self.function = self.due - time.monotonic(), pace.say_getting_ready
            self.start()


@contextmanager
def timed_from(began: float) -> Iterator[None]:
    """Around a command that `began` at that `time.monotonic()`. One that plays no trials says nothing."""
    token = _alarm.set(_Alarm(began + FIRST_SECONDS))
    try:
        yield
    finally:
        _stop_the_alarm()
        _alarm.reset(token)


def _stop_the_alarm() -> None:
    if alarm := _alarm.get():
        alarm.cancel()


class Pace:
    """How a whole run is going. Workers tell it, and it tells the progress that is being shown."""

    def __init__(self) -> None:
        self.trials = 0
        self.seconds = 0.0
        """Spent on earlier draws, since the last pause. A search makes many, and each may be brief."""
        self.ended = 0.0
        self.said: float | None = None
        """When the log was last told."""
        self.has_outlook = False
        self._beat = time.monotonic()
        self._preparing = 0.0
        self._once = alarm.once if (alarm := _alarm.get()) else threading.Lock()

    def listen(self) -> None:
        """Speak up if making scenarios takes long, for as long as the run lasts."""
        preparing = weakref.WeakMethod(self._prepare)
        HEARTBEAT.set(lambda: (preparing() or _nothing)())
        if alarm := _alarm.get():
            alarm.wind(self)

    def _prepare(self) -> None:
        if progress := _current.get():
            progress.playing(0)
            return
        before, self._beat = self._beat, time.monotonic()
        gap = self._beat - before
        self._preparing = 0 if gap > PAUSE_SECONDS else self._preparing + min(gap, BEAT_SECONDS)
        if self._preparing > SILENT_SECONDS and self.is_due():
            self.say_getting_ready()

    def say_getting_ready(self) -> None:
        if self._once.acquire(blocking=False):
            self.say(_SETTING_UP)

    def is_due(self, seconds: float = AGAIN_SECONDS) -> bool:
        return self.said is None or time.monotonic() - self.said > seconds

    def say(self, message: str) -> None:
        _stop_the_alarm()
        if not in_notebook():  # which shows that it is busy, and would keep the message
            _log.warning(message)
        self.said = time.monotonic()

    def playing(self, trials: int) -> None:
        """Jobs that are not yet over have played so many."""
        if progress := _current.get():
            progress.join(self)
            progress.playing(trials)

    def finished(self, trials: int) -> None:
        """A job of so many is over."""
        if progress := _current.get():
            progress.join(self)
            progress.played += trials


def _nothing() -> None:
    pass


class Progress:
    """Of one draw of `total` trials."""

    def __init__(self, total: int, cleanup: ExitStack, noun: str = "trials") -> None:
        self.total, self.noun = total, noun
        self.done = 0
        self.played = 0
        """What `done` took. It is more if a base scenario is played too."""
        self._reached = 0
        """`done`, and what jobs under way have added."""
        self._cleanup = cleanup
        self._began = time.monotonic()
        self._first_job = self._began
        self._finish: float | None = None
        """When it was last said to end."""
        self._pace = Pace()
        self._asked = False
        self._bar: Any = None
        cleanup.callback(self._end)

    def join(self, pace: Pace) -> None:
        if pace is not self._pace:
            self._pace, self._first_job = pace, time.monotonic()
            if self._began - pace.ended > PAUSE_SECONDS:
                pace.seconds = 0

    def advance(self, trials: int) -> None:
        self.done += trials
        self.playing(0)

    def playing(self, trials: int) -> None:
        worth = self.done / self.played if self.done and self.played else 1
        self._reached = max(self._reached, self.done, min(self.done + int(trials * worth), self.total - 1))
        elapsed = time.monotonic() - self._began
        played, reached = self._began + elapsed - self._first_job, self._reached
        left = played * (self.total - reached) / reached if reached else 0
        quiet = QUIET_SECONDS / 3 if left > SLOW_SECONDS else QUIET_SECONDS
        if not self._asked and elapsed > quiet and self.done < self.total:
            self._asked = True
            self._open_bar()
        if isinstance(self._bar, CellBar):
            self._bar.move_to(reached, duration(left) if left > LONG_SECONDS else "")
        elif self._bar is not None:
            self._bar.update(self._bar.task_ids[0], completed=self._reached)
        else:
            self._say(elapsed, left, min(elapsed, 2 * played) > quiet)

    def _open_bar(self) -> None:
        if in_notebook():
            self._bar = self._cleanup.enter_context(closing(CellBar(self.total)))
            return
        from rich import console, progress

        stderr = console.Console(stderr=True)
        if stderr.is_terminal:
            _stop_the_alarm()
            columns = "{task.description}", progress.BarColumn(), progress.TaskProgressColumn()
            bar = progress.Progress(*columns, progress.TimeRemainingColumn(), console=stderr, transient=True)
            bar.add_task(f"{self.total:,} {self.noun}", total=self.total, completed=self._reached)
            self._bar = self._cleanup.enter_context(bar)

    def _say(self, elapsed: float, left: float, is_known: bool) -> None:
        pace, reached = self._pace, self._reached
        now = self._began + elapsed
        if is_known and left > LONG_SECONDS:
            was_off = self._finish is not None and not 0.5 < (self._finish - now) / left < 2
            if not pace.has_outlook or pace.is_due(LONG_SECONDS if was_off else AGAIN_SECONDS):
                pace.say(f"{self.total:,} {self.noun}: about {duration(left)} to go")
                pace.has_outlook, self._finish = True, now + left
        elif pace.seconds + elapsed > SILENT_SECONDS and (pace.seconds or not reached) and pace.is_due():
            trials = pace.trials + reached
            pace.say(
                f"{trials:,} {self.noun} so far, and more to go"
                if trials
                else f"{self.total:,} {self.noun} to go"
            )

    def _end(self) -> None:
        _stop_the_alarm()
        pace = self._pace
        pace.ended = time.monotonic()
        pace.trials += self.done
        pace.seconds += pace.ended - self._began
        if self._bar is not None:
            pace.seconds = 0  # the bar has said it


@contextmanager
def showing_progress(total: int, noun: str = "trials") -> Iterator[Progress]:
    """Call `advance` as results come. Trials that `Workers` play within the block are shown meanwhile."""
    with ExitStack() as cleanup:
        progress = Progress(total, cleanup, noun)
        cleanup.callback(_current.reset, _current.set(progress))
        yield progress


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} seconds"
