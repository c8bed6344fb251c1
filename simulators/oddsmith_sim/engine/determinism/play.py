"""Keeps chance, the clock and the order of sets out of rules that no compiler has been through."""

import builtins
import os
import random
import uuid
from collections.abc import Collection, Iterator
from itertools import pairwise, takewhile
from types import CodeType, FrameType, FunctionType
from typing import Any

from ...errors import RuleError, at_line
from ...names import nearest
from ...rules import Record
from .detector import ChanceDetector, is_clock
from .generators import first_line
from .reach import Reach, steps_of

DRAW = (
    "this draws by chance that does not come from the seed, so a trial could not be repeated. "
    "Use the engine's dice: die(game, 6), chance(game, 0.5) or shuffle(game, deck)."
)
_NOW = "this reads the clock, so the same seed would give other trials. Count turns instead."
_IDENTITY = (
    "{} gives other numbers in each run, so the same seed would give other trials. Use a name or a field."
)
_ORDER = (
    "this rests on the order of a set, which changes from run to run unless the set is of numbers. "
    "Write sorted(...) around a set of texts, and keep records in a list."
)


class Enough(BaseException):
    """Ends a trial that has been watched for long enough, past any `except Exception` in its rules."""


class PlayDetector(ChanceDetector):
    """Watches one trial, for so many `lines`."""

    draws, reads_the_clock, reads_a_set = DRAW, _NOW, _ORDER

    def __init__(self, lines: int, *homes: Any) -> None:
        super().__init__("", *homes, may_time=False)
        self.lines = lines

    def _see_line(self, frame: FrameType, event: str, result: Any) -> Any:
        self.lines -= 1
        if self.lines < 0 or self._faults:
            raise Enough
        return super()._see_line(frame, event, result)


def refuse_unsteady_code(reach: Reach, shared: Collection[int]) -> None:
    """What the code shows, though its line may hardly ever run. `shared` values outlast a trial."""
    for function in reach.functions:
        for code, line, value in _looked_up(function):
            if problem := _problem(value, code):
                raise at_line(code, line, problem)
    for value in reach.unknown:
        if isinstance(value, Iterator) and id(value) in shared:
            name = reach.values[id(value)][1]
            problem = f"{name} is used up as trials go by, so each would rest on those before it."
            raise at_its_use(reach, name, f"{problem} Make it in the rules, or keep a count in the Trial.")
    _refuse_misspelt_fields(reach)


def _looked_up(function: FunctionType) -> Iterator[tuple[CodeType, int | None, Any]]:
    """Each global, and what is then looked up in it, as in `time.time`."""
    steps = steps_of(function.__code__)
    for at, (code, op) in enumerate(steps):
        if op.opname == "LOAD_GLOBAL":
            value = function.__globals__.get(op.argval, vars(builtins).get(op.argval))
            lookups = (op for _, op in steps[at + 1 : at + 4])
            for lookup in takewhile(lambda op: op.opname in ("LOAD_ATTR", "LOAD_METHOD"), lookups):
                if isinstance(value, type | type(os)):
                    value = getattr(value, lookup.argval, None)
            yield code, op.positions and op.positions.lineno, value


def _problem(value: Any, code: CodeType) -> str | None:
    if value is id or value is hash:
        return None if code.co_name in ("__hash__", "__repr__") else _IDENTITY.format(value.__name__)
    if not callable(value):
        return None
    owner, home = getattr(value, "__self__", None), getattr(value, "__module__", None)
    if is_clock(str(getattr(value, "__name__", "")), owner):
        return _NOW
    sources = os.urandom, uuid.uuid1, uuid.uuid4, random.SystemRandom
    is_source = any(value is each for each in sources) or isinstance(owner, random.SystemRandom)
    return DRAW if is_source or home == "secrets" else None


def _refuse_misspelt_fields(reach: Reach) -> None:
    """One that is set, that no rule reads, and that is nearly a field."""
    records = [
        each for each, _ in reach.values.values() if isinstance(each, type) and issubclass(each, Record)
    ]
    fields = {name: record for record in records for name in vars(record).get("__dataclass_fields__", ())}
    steps = [step for function in reach.functions for step in steps_of(function.__code__)]
    known = {op.argval for _, op in steps if op.opname in ("LOAD_ATTR", "LOAD_METHOD")} | fields.keys()
    known.update(*(dir(each) for each, _ in reach.values.values() if isinstance(each, type)))
    for (_, before), (code, op) in pairwise(steps):
        is_stray = op.opname == "STORE_ATTR" and op.argval not in known and "self" not in str(before.argval)
        if is_stray and (close := nearest(op.argval, fields)):
            raise at_line(code, op.positions and op.positions.lineno, no_field(fields[close], op.argval))


def no_field(record: Any, name: str) -> str:
    close = nearest(name, record.__dataclass_fields__)
    hint = f"Did you mean '{close}'?" if close else "Add it to the class, with a type and a default."
    return f"{record.__name__} has no field '{name}'. {hint}"


def at_its_use(reach: Reach, name: str, problem: str) -> RuleError:
    """At the first line that names it."""
    for function in reach.functions:
        for code in dict.fromkeys(code for code, _ in steps_of(function.__code__)):
            if line := first_line(code, {name.rpartition(".")[2]}):
                return at_line(code, line, problem)
    return at_line(reach.functions[0].__code__, None, problem) if reach.functions else RuleError(problem)
