"""What goes under a notebook's cell. It needs no widget, so a saved notebook reopens as it was."""

import struct
import sys
import threading
import time
from collections.abc import Callable, Iterable
from html import escape
from typing import Any

from ..errors import BadInput
from .charts import as_file, styled

Part = str | Callable[[], Any]
"""HTML, or a function that draws a chart."""

SHARPNESS = 1.4
"""A chart's pixels for each of the page's."""
UPDATE_SECONDS = 0.25


def running_shell() -> Any:
    """IPython's, if this is run by it."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def in_notebook() -> bool:
    return hasattr(running_shell(), "kernel")


def folded(summary: str, html: str) -> str:
    return f'<details><summary style="cursor:pointer">{escape(summary)}</summary>{html}</details>'


def show(parts: Iterable[Part]) -> None:
    for part in parts:
        if isinstance(part, str):
            _display({"text/html": part})
        elif png := _png(part):
            (pixels,) = struct.unpack_from(">I", png, 16)
            _display({"image/png": png}, metadata={"image/png": {"width": round(pixels / SHARPNESS)}})


@styled
def _png(draw: Callable[[], Any]) -> bytes | None:
    from matplotlib import pyplot

    others = pyplot.get_fignums()
    try:
        return as_file(draw(), ".png")
    except BadInput:  # as of a grid that is too large to chart
        return None
    finally:
        for number in set(pyplot.get_fignums()) - set(others):
            pyplot.close(number)


def _display(bundle: dict[str, Any], **options: Any) -> Any:
    return sys.modules["IPython.display"].display(bundle, raw=True, **options)


class CellBar:
    """A progress bar that leaves nothing behind. Work on another thread is in no cell, and has none."""

    def __init__(self, total: int) -> None:
        self._total, self._updated = total, 0.0
        is_a_cells = threading.current_thread() is threading.main_thread()
        self._place = _display(self._bundle(0, ""), display_id=True) if is_a_cells else None

    def move_to(self, reached: int, left: str) -> None:
        if self._place and time.monotonic() - self._updated > UPDATE_SECONDS:
            self._updated = time.monotonic()
            self._place.update(self._bundle(reached, left), raw=True)

    def close(self) -> None:
        if self._place:
            self._place.update({"text/plain": ""}, raw=True)

    def _bundle(self, reached: int, left: str) -> dict[str, str]:
        words = f"{self._total:,} trials" + f": about {left} to go" * bool(left)
        bar = f'<progress max="{self._total}" value="{reached}"></progress>'
        return {"text/html": f"{bar} {words}", "text/plain": words}
