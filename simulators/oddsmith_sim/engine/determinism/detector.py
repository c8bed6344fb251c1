"""Watches a designer's code for draws, for the clock, and for sets that are read in order."""

import datetime
import linecache
import random
import re
import sys
import threading
from collections.abc import Callable
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, TypeVar

from ...errors import RuleError, at_line, is_library_file
from .generators import Uses, first_line, generators_in, numpy_draw, numpy_state, state_of
from .sets import SetWatch

T = TypeVar("T")
Fault = tuple[CodeType, int, str]


class _WakefulLock:
    """Whoever waits for it can still be broken into. Until such a thread has taken its exception, Python 3.11
    spins in any function that is traced, as those of the lock's holder are."""

    _lock = threading.RLock()
    __exit__ = staticmethod(_lock.__exit__)

    def __enter__(self) -> None:
        tries = [False]
        try:
            while not tries[-1]:
                tries.extend(map(self._lock.acquire, [True], [0.02]))  # in one step, with no room to break in
        except BaseException:
            if tries[-1]:
                self._lock.release()
            raise


SETUP_LOCK = _WakefulLock()
"""Held around a `setup`, which may seed and use a generator that all threads share."""

_OURS = ("oddsmith", "oddsmith_sim")
_CLOCK = re.compile(r"((process_|thread_|clock_get|local|gm)?time|monotonic|perf_counter)(_ns)?")
_CHANGE = " changes {}, so it could make something else each time. Make it anew there."
_TIMING = re.compile(r"^\s*(?!\w*seed)\w+ *= *[\w.]+\(\)\s*(#|$)|\(\)\s*-|\b(print|log(ger|ging)?\.\w+)\(")
"""A line that only notes the time, subtracts from it or prints it."""


class ChanceDetector:
    """`homes` are the game's functions and classes, wherever they may be installed."""

    draws = (
        "this draws by chance {}, which happens once for all the trials. Leave chance to the rules: "
        "d6(game), chance(game, 0.5) or shuffle(game, deck) at the start of play."
    )
    reads_the_clock = (
        "this reads the clock {}, so the same scenario and seed would give other trials. Use a fixed value."
    )
    reads_a_set = (
        "this rests on the order of a set or on a hash {}, and those of texts change from run to run. "
        "Write sorted(...) around the set itself, or keep them in a list."
    )

    def __init__(self, when: str, *homes: Any, may_time: bool = True) -> None:
        self._when = when
        self._may_time = may_time
        self._packages = {_package(getattr(home, "__module__", None)) for home in homes}
        self._sets = SetWatch()
        self._seeded: set[random.Random] = set()
        self._is_numpy_seeded = False
        self._states: dict[int, tuple[Any, object]] = {}

    def call(self, work: Callable[[], T]) -> T:
        """A second call must leave each generator or iterator from outside as the first one did."""
        with SETUP_LOCK:
            result, fault = self.watch(work)
            if fault:
                raise at_line(*fault)
            before, self._states = self._states, {}
            for code, used in self._uses.items():
                for name, generator in ((n, each) for n in used for each in generators_in(used[n], code)):
                    state = self._states[id(generator)] = generator, state_of(generator)
                    if before.get(id(generator), state) != state:
                        line = first_line(code, {name}) or code.co_firstlineno
                        raise at_line(code, line, name + _CHANGE.format(self._when))
        return result

    def watch(self, work: Callable[[], T]) -> tuple[T, Fault | None]:
        """The work's result, and its first fault. What earlier work seeded stays seeded."""
        self._uses: Uses = {}
        self._imported = False
        self._faults: list[Fault] = []
        profiler, tracer = sys.getprofile(), sys.gettrace()
        if profiler is not None and not callable(profiler):  # cProfile's, which could not be put back
            return work(), None
        with SETUP_LOCK:
            before = numpy_state()
            sys.settrace(self._see_call)
            sys.setprofile(self._see_built_in)
            try:
                result = work()
            finally:
                sys.setprofile(profiler)
                sys.settrace(tracer)
            has_numpy_drawn = numpy_state() != before  # its draws are compiled, and so are not seen
        self._is_numpy_seeded |= any("seed" in code.co_names for code in self._uses)
        if has_numpy_drawn and not self._faults and not self._is_numpy_seeded:
            if place := numpy_draw(self._uses):
                return result, (*place, self.draws.format(self._when))
            if not self._imported:
                raise RuleError(self.draws.format(self._when).replace("this", "the game", 1))
        return result, next(iter(self._faults), None)

    def _see_call(self, frame: FrameType, event: str, _: Any) -> Any:
        code, name = frame.f_code, frame.f_code.co_name
        self._imported |= name == "_find_and_load"
        if name in ("seed", "setstate") and frame.f_globals is vars(random):
            generator, is_given = frame.f_locals["self"], frame.f_locals.get("a", True) is not None
            (self._seeded.add if is_given else self._seeded.discard)(generator)
        if name == "__hash__" or not self.is_own(frame):
            return None
        if code not in self._uses:
            used = {each: value for each, value in frame.f_globals.items() if each in code.co_names}
            self._uses[code] = {**used, **frame.f_locals}
        return self._see_line

    def _see_line(self, frame: FrameType, event: str, result: Any) -> Any:
        reader = frame if event == "line" else None
        if event == "return" and isinstance(result, set | frozenset):
            self._sets.returned[frame.f_code.co_name] = result
            reader = self._own_frame(frame.f_back)
        if reader and self._sets.reads_a_set(reader):
            self._blame(reader, self.reads_a_set)
        return self._see_line

    def _see_built_in(self, frame: FrameType, event: str, called: Any) -> None:
        if event != "c_call":
            return
        name, owner = called.__name__, getattr(called, "__self__", None)
        if name in ("random", "getrandbits"):
            if isinstance(owner, random.Random) and owner not in self._seeded:
                self._blame(frame, self.draws)
        elif name in ("urandom", "getrandom"):
            if not _is_overwritten(frame):
                self._blame(frame, self.draws)
        elif is_clock(name, owner):  # not in a library, which may only be keeping a log
            is_timing = self._may_time and _TIMING.search(_line(frame))
            if _is_go_between(frame) or (self.is_own(frame) and not is_timing):
                self._blame(frame, self.reads_the_clock)

    def _blame(self, frame: FrameType, problem: str) -> None:
        if not self._faults and (own := self._own_frame(frame)):
            self._faults.append((own.f_code, own.f_lineno, problem.format(self._when)))

    def _own_frame(self, frame: FrameType | None) -> FrameType | None:
        """The game's own line that led here, unless that only imports a library or names a file."""
        while frame and not self.is_own(frame):
            is_outermost = frame.f_code is ChanceDetector.watch.__code__
            if is_outermost or frame.f_code.co_name == "_find_and_load" or _module(frame) == "tempfile":
                return None
            frame = frame.f_back
        return frame

    def is_own(self, frame: FrameType) -> bool:
        return self._is_home(_module(frame), frame.f_code.co_filename)

    def owns(self, value: Any) -> bool:
        """Whether a function, a class or a module is the designer's."""
        if isinstance(value, FunctionType):
            return self._is_home(value.__globals__.get("__name__"), value.__code__.co_filename)
        name = value.__name__ if isinstance(value, ModuleType) else value.__module__
        file = getattr(sys.modules.get(name), "__file__", None)
        return self._is_home(name, file or "<frozen" * (name in sys.modules))

    def _is_home(self, module: str | None, file: str) -> bool:
        package = _package(module)
        if package in _OURS or file == "<string>":
            return False
        if file.startswith("<"):  # a library's inner function has lost its file on the way to a cluster
            file = getattr(sys.modules.get(module or ""), "__file__", None) or file
        return package in self._packages or not is_library_file(file)


def _module(frame: FrameType) -> str | None:
    return frame.f_globals.get("__name__")


def _package(module: str | None) -> str:
    return (module or "").partition(".")[0]


def is_clock(name: str, owner: Any) -> bool:
    if name in ("now", "utcnow", "today"):
        return isinstance(owner, type) and issubclass(owner, datetime.date)
    return getattr(owner, "__name__", None) == "time" and _CLOCK.fullmatch(name) is not None


def _is_go_between(frame: FrameType) -> bool:
    """A record's own `__init__`, which calls its default factories; or what makes a name of the time."""
    return frame.f_code.co_filename == "<string>" or _module(frame) == "uuid"


def _is_overwritten(frame: FrameType) -> bool:
    """numpy first seeds a RandomState, or the copy of a generator, by chance, and then as it was told."""
    while frame.f_globals is vars(random) and frame.f_back:
        frame = frame.f_back
    is_copy = _module(frame) == "numpy.random._pickle"
    return is_copy or re.search(r"RandomState\((?!\s*(None)?\s*\))", _line(frame)) is not None


def _line(frame: FrameType) -> str:
    return linecache.getline(frame.f_code.co_filename, frame.f_lineno)
