"""Catches what plain rules print, on their own thread alone: thousands of trials would flood the screen."""

import sys
import threading
from collections.abc import Callable
from typing import Any

_DEBUGGERS = ("pdb", "cmd", "IPython.core.debugger")
_listeners: dict[int, Callable[[str], object]] = {}
"""By thread."""
_gates: dict[int, "_Gate"] = {}
"""By the `id` of their streams. None is ever freed, since `print` on another thread may still be using it."""


class _Gate:
    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def write(self, text: str) -> Any:
        listener = _listeners.get(threading.get_ident())
        if listener is None or sys._getframe(1).f_globals.get("__name__") in _DEBUGGERS:
            return self.stream.write(text)
        listener(text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


def _gated(stream: Any) -> Any:
    if stream is None or type(stream) is _Gate:
        return stream
    return _gates.get(id(stream)) or _gates.setdefault(id(stream), _Gate(stream))


class Hushed:
    """Within it, what this thread prints goes to the `listener`, or else nowhere."""

    def __init__(self, listener: Callable[[str], object] = len) -> None:
        self._listener = listener

    def __enter__(self) -> None:
        thread = threading.get_ident()
        self._outer, _listeners[thread] = _listeners.get(thread), self._listener
        self.renew()

    @staticmethod
    def renew() -> None:
        """A progress bar may have put its own streams in place meanwhile."""
        if type(sys.stdout) is not _Gate or type(sys.stderr) is not _Gate:
            sys.stdout, sys.stderr = _gated(sys.stdout), _gated(sys.stderr)

    def __exit__(self, *_: object) -> None:
        if self._outer:
            _listeners[threading.get_ident()] = self._outer
            return
        del _listeners[threading.get_ident()]
        for name in () if _listeners else ("stdout", "stderr"):
            if type(gate := getattr(sys, name)) is _Gate:
                setattr(sys, name, gate.stream)
