"""Progress on long work: a bar on a terminal or in a notebook, and elsewhere how long it will take."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

QUIET_SECONDS = 0.7
LONG_SECONDS = 10

_log = logging.getLogger("oddsmith")


class Progress:
    def __init__(self, total: int, cleanup: ExitStack) -> None:
        self.total = total
        self.done = 0
        self._cleanup = cleanup
        self._began = time.monotonic()
        self._shown = False
        self._bar: Any = None

    def advance(self, trials: int) -> None:
        self.done += trials
        elapsed = time.monotonic() - self._began
        if not self._shown and elapsed > QUIET_SECONDS and 0 < self.done < self.total:
            self._shown = True
            self._show(elapsed * (self.total - self.done) / self.done)
        if self._bar is not None:
            self._bar.update(self._bar.task_ids[0], completed=self.done)

    def _show(self, seconds_left: float) -> None:
        from rich import console, progress

        stderr = console.Console(stderr=True)
        if stderr.is_terminal or stderr.is_jupyter:
            columns = "{task.description}", progress.BarColumn(), progress.TaskProgressColumn()
            bar = progress.Progress(*columns, progress.TimeRemainingColumn(), console=stderr, transient=True)
            bar.add_task(f"{self.total:,} trials", total=self.total, completed=self.done)
            self._bar = self._cleanup.enter_context(bar)
        elif seconds_left > LONG_SECONDS:
            _log.warning(f"{self.total:,} trials: about {duration(seconds_left)} to go")


@contextmanager
def showing_progress(total: int) -> Iterator[Progress]:
    with ExitStack() as cleanup:
        yield Progress(total, cleanup)


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} seconds"
