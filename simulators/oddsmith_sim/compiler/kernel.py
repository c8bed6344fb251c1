"""A game's compiled code: built once for each digest of its rules, and called from any thread."""

import gc
import logging
import re
import threading
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

from ..errors import RuleError, Uncompilable
from ..house import perform, with_house_rules_first
from ..rules import LINE, Image, Trial, on_lines
from .branches import Tape, with_a_tape
from .cache import through_cache
from .calls import BUILD
from .dependencies import Dependencies
from .guards import ARENA, KEY_TABLE, STATUS
from .hooks import require
from .keys import KEY_CHECKS, key_table, with_keys_checked
from .linking import Build
from .logs import Desk, stand_ins, with_a_log
from .loop import loop_over
from .places import is_built_in
from .refusals import Refusal
from .values.arena import SIZES, arena_of

_ANY_STACK = 64 * 2**10  # the bytes that recursion may take of any thread's stack
_OUR_STACK = 64 * 2**20
_NONE = (
    "a value here is None, where none is allowed. Test for that with an if, or allow it in the field's type, "
    "as in hp: int | None"
)

_log = logging.getLogger("oddsmith")
_lock = threading.RLock()
_stack_lock = threading.Lock()
_surveyed: dict[tuple[Any, type], Dependencies] = {}
_latest: dict[tuple[Any, type, bool, bool, bool], "Kernel"] = {}
_kernels: dict[str, Any] = {}  # their entries, by digest
_loop: Any = None  # each build's copy of `_entry` has its own


class Kernel:
    def __init__(self, entry: Any, dependencies: Dependencies) -> None:
        self.entry = entry
        self.dependencies = dependencies
        self.digest = dependencies.digest
        self._recurs_deeply = False
        self._arena = SIZES[0]

    def __call__(
        self, image: Image, seed: int, start: int, count: int,
        own: Sequence[Any], places: Sequence[int], others: NDArray[np.int64],
        *, halt: NDArray[np.int64] | None = None, desk: Desk | None = None, tape: Tape | None = None,
    ) -> bool:  # fmt: skip
        """Fill the trial's `own` columns, and `others` with the words at `places`. True if all fitted.

        A rule that fails raises a RuleError at its line. Once another thread sets the one word of `halt`,
        the rules give up, with an InterruptedError. One that keeps a log writes it at the `desk`.
        """
        halt = np.zeros(1, np.int64) if halt is None else halt
        desk = desk or (Desk(self.dependencies.fields) if self.dependencies.has_log else None)

        def attempt(stack: int, size: int) -> bool:
            words = image.placed()
            changing = words[image.changing.start :]
            lines = -((image.changing.start - image.changing.stop) // LINE)
            pristine, where = on_lines(changing[: lines * LINE]), np.array(places, np.int64)
            order = [halt.ctypes.data, 0, 0, stack, 0]
            order += [words.ctypes.data, changing.ctypes.data, pristine.ctypes.data, lines]
            order += [where.ctypes.data, len(where), others.ctypes.data]
            order.append(0 if desk is None else desk.clear())
            order += [each.ctypes.data for each in own]
            written = np.array(order, np.int64)
            try:
                with key_table(self.dependencies.checks_keys) as table, arena_of(size) as written[ARENA]:
                    written[KEY_TABLE] = tape.lent(words) if tape else table
                    return bool(self.entry(written.ctypes.data, seed, start, count))
            except Exception as error:
                may_fit = type(error) is MemoryError and size < SIZES[-1]
                may_fit |= type(error) is RecursionError and stack == _ANY_STACK
                if may_fit or isinstance(error, InterruptedError):
                    raise
                problem = str(error).rstrip(".") or type(error).__name__
                problem = re.sub("^expected .*, got None$", _NONE, problem)  # numba's words
                raise self.dependencies.places.error(int(written[STATUS]), f"{problem}.") from None

        def play(stack: int) -> bool:
            size = SIZES[-1] if tape else self._arena  # a tape cannot be played again
            while True:
                try:
                    return attempt(stack, size)
                except MemoryError:
                    size = self._arena = SIZES[SIZES.index(size) + 1]

        if not self._recurs_deeply:
            try:
                return play(_ANY_STACK)
            except RecursionError:
                self._recurs_deeply = True
        return _on_our_own_stack(play, halt)


def _on_our_own_stack(play: Callable[[int], bool], halt: NDArray[np.int64]) -> bool:
    """The caller's stack is of no known size. On this one, rules can go as deep on every machine."""
    with ThreadPoolExecutor(1) as pool:
        with _stack_lock:
            usual = threading.stack_size(_OUR_STACK)
            try:
                playing = pool.submit(play, _OUR_STACK * 3 // 4)
            finally:
                threading.stack_size(usual)
        try:
            return playing.result()
        except KeyboardInterrupt:
            halt[0] = 1
            raise


def kernel_for(
    name: str, play: Any, trial_class: type[Trial], is_open: bool = False, has_log: bool = False,
    has_tape: bool = False,
) -> Kernel:  # fmt: skip
    """The compiled code of the game's rules as they are now.

    One that `is_open` plays any house rules. The other has no trace of them, and is a third faster.
    Likewise, only one that `has_log` knows of events. One that `has_tape` follows every roll in turn.
    """
    with _lock:
        if known := _current(play, trial_class, is_open, has_log, has_tape):
            return known
        dependencies = Dependencies(play, trial_class, is_open, has_log, has_tape)
        build = partial(_build, name, play, trial_class, dependencies)
        if dependencies.lasting and dependencies.digest not in _kernels:
            _kernels[dependencies.digest] = through_cache(name, dependencies.digest, build)
        entry = _kernels[dependencies.digest] if dependencies.lasting else build(None)
        kernel = _latest[play, trial_class, is_open, has_log, has_tape] = Kernel(entry, dependencies)
        return kernel


def digest_of(play: Any, trial_class: type[Trial], is_open: bool) -> str:
    """The digest that the game's kernel has or would have. It compiles nothing."""
    return (_current(play, trial_class, is_open) or Dependencies(play, trial_class, is_open)).digest


def survey(play: Any, trial_class: type[Trial]) -> Dependencies:
    """Of the game with all that house rules can set off. It compiles nothing."""
    known = _surveyed.get((play, trial_class))
    if not (known and known.holds()):
        known = _surveyed[play, trial_class] = Dependencies(play, trial_class, is_open=True, has_log=True)
    return known


def names_only_in(rules: Collection[Any], play: Any, trial_class: type[Trial]) -> set[str]:
    """Those that these rules use, and no other rule of the game does. It compiles nothing."""
    known = survey(play, trial_class)
    own = {rule.__code__ for rule in rules}
    inside, outside = (
        {name for code, names in known.names.items() if (code in own) == wanted for name in names}
        for wanted in (True, False)
    )
    return inside - outside if known.lasting else set()


def _current(
    play: Any, trial_class: type[Trial], is_open: bool, has_log: bool = False, has_tape: bool = False
) -> Kernel | None:
    known = _latest.get((play, trial_class, is_open, has_log, has_tape))
    return known if known and known.dependencies.holds() else None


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


@contextmanager
def _no_collections() -> Iterator[None]:
    """numba makes so many objects that Python would spend a seventh of the time looking for garbage."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_no_collections()
def _build(
    name: str, play: Any, trial_class: type[Trial], dependencies: Dependencies, anchor: Path | None
) -> Any:
    has_log = dependencies.has_log
    primitives = stand_ins(dependencies.fields) if has_log else {}
    build = Build(trial_class, dependencies, primitives)
    is_ours = is_built_in(play)
    if dependencies.is_open:
        build.stand_in(perform, trial_class.__perform__)  # type: ignore[attr-defined]
        play = with_house_rules_first(play)
    if dependencies.checks_keys:
        play = with_keys_checked(play)
        for primitive, check in KEY_CHECKS.items():
            build.stand_in(primitive, check)
    if has_log:
        play = with_a_log(play)
    if dependencies.has_tape:
        play = with_a_tape(play, build)
    loop = build.callable(loop_over(play, trial_class, dependencies.is_open, has_log), outermost=True)
    code = _entry.__code__.replace(co_filename=str(anchor or __file__))
    entry: Any = FunctionType(code, {"__name__": __name__, "_loop": loop})
    message = (
        f"{name}: compiling"
        + (" for house rules and events" if has_log else " for house rules") * dependencies.is_open
        + " for events" * (has_log and not dependencies.is_open)
        + " for exact odds" * dependencies.has_tape
        + ", first run only" * (is_ours and bool(anchor))  # a designer's rules may change, or be refused
    )
    building = BUILD.set(build)
    try:
        with event.install_listener("numba:compile", _Announcer(message)), warnings.catch_warnings():
            warnings.simplefilter("ignore", numba.NumbaWarning)  # they speak of code that no user wrote
            entry = numba.njit("boolean(int64, int64, int64, int64)", nogil=True, cache=bool(anchor))(entry)
    except numba.NumbaError as error:
        found = build.error()
        # One of our own games must never come to play slowly, unnoticed.
        raise (RuleError(*found.args) if is_ours and isinstance(found, Uncompilable) else found) from error
    finally:
        BUILD.reset(building)
        Refusal.made.clear()
    if anchor:  # kept anywhere else, it would be loaded again for other rules
        require(anchor.parent.name in entry.stats.cache_path, "the cache")
    return entry
