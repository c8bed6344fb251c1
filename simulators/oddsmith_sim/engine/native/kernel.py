"""A game's compiled code: built once for each digest of its rules, and called from any thread."""

import logging
import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

from ..errors import RuleError
from ..image import Image
from ..records import is_rule
from ..simulator import Simulator
from .cache import through_cache
from .compiler import Build
from .loop import loop_over
from .survey import Survey

_log = logging.getLogger("oddsmith")
_lock = threading.RLock()
_surveys: dict[tuple[Any, type], tuple[Survey, "Kernel"]] = {}
_kernels: dict[str, "Kernel"] = {}
_loop: Any = None  # each build's copy of `_entry` has its own


class Kernel:
    def __init__(self, entry: Any, digest: str) -> None:
        self.entry = entry
        self.digest = digest

    def __call__(
        self, image: Image, seed: int, start: int, count: int,
        own: Sequence[Any], places: Sequence[int], others: NDArray[np.int64],
    ) -> bool:  # fmt: skip
        """Fill the trial's `own` columns, and `others` with the words at `places`."""
        words = image.placed()
        changing = words[image.changing]
        pristine, where = changing.copy(), np.array(places, np.int64)
        order = [words.ctypes.data, changing.ctypes.data, pristine.ctypes.data, pristine.nbytes]
        order += [where.ctypes.data, len(where), others.ctypes.data, *(column.ctypes.data for column in own)]
        written = np.array(order, np.int64)
        return bool(self.entry(written.ctypes.data, seed, start, count))


def kernel_for(game: Simulator[Any, Any], trial_class: type) -> Kernel:
    """The compiled code of the game's rules as they are now."""
    if not is_rule(game.play):
        raise RuleError(f"the play function of {game.name} must be marked with @rule.")
    with _lock:
        known = _surveys.get((game.play, trial_class))
        if known and known[0].holds():
            return known[1]
        survey = Survey(game.play, trial_class)
        kernel = _kernels.get(survey.digest) if survey.lasting else None
        if kernel is None:
            build = partial(_build, game, trial_class)
            entry = through_cache(game.name, survey.digest, build) if survey.lasting else build(None)
            kernel = Kernel(entry, survey.digest)
        _kernels[survey.digest] = kernel
        _surveys[game.play, trial_class] = survey, kernel
        return kernel


def _entry(order: int, seed: int, start: int, count: int) -> Any:
    return _loop(order, seed, start, count)


class _Announcer(event.Listener):
    def __init__(self, message: str) -> None:
        self.messages = [message]

    def on_start(self, started: Any) -> None:
        if self.messages:
            _log.warning(self.messages.pop())

    def on_end(self, ended: Any) -> None:
        pass


def _build(game: Simulator[Any, Any], trial_class: type, anchor: Path | None) -> Any:
    build = Build(trial_class)
    loop = build.callable(loop_over(game.play, trial_class), outermost=True)
    code = _entry.__code__.replace(co_filename=str(anchor or __file__))
    entry = FunctionType(code, {"__name__": __name__, "_loop": loop})
    message = f"{game.name}: compiling" + (", first run only" if anchor else "")
    try:
        with event.install_listener("numba:compile", _Announcer(message)):
            return numba.njit("boolean(int64, int64, int64, int64)", nogil=True, cache=bool(anchor))(entry)
    except numba.TypingError:
        if build.mistake is None:
            raise
        raise build.mistake from None
