"""Everything that a game's compiled code depends on, and a digest of it.

The digest is taken from the live functions, not from their files. So it follows a rule or a constant
that is edited in any file or notebook cell, and ignores edits that no rule can see.
"""

import dis
import hashlib
import inspect
import sys
from enum import Enum, EnumType
from functools import cache, cached_property
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any, cast

import llvmlite
import numba
import numpy as np

from ..dice import deal, fresh_luck
from ..errors import at_line
from ..house import closed, perform
from ..rules import (
    OWN_FIELDS,
    Event,
    FieldType,
    Record,
    Trial,
    column_field,
    is_record,
    is_rule,
    name_route,
    plain_name,
    records_under,
    slots,
)
from .diagnostics import Places, codes_in
from .keys import checks_keys
from .primitives import STAND_INS
from .reports import details_of, events_in

_LIBRARIES = ("builtins", "math", "numpy", "operator", "_operator")
_ADVICE = {  # by built-in name or instruction
    "random": "use random. Use the engine's dice, so that a trial can be repeated.",
    "print": "use print. Use note(...), and read it in the replay.",
    "reversed": "use reversed. Count down with range(len(items) - 1, -1, -1), or call items.reverse().",
    **{name: f"use {name}. Write a list: [... for item in items if ...]" for name in ("map", "filter")},
    "isinstance": "use isinstance. Give the record a field that says what it is.",
    **dict.fromkeys(("set", "BUILD_SET"), "make a set. Use a tuple or a list."),
    **dict.fromkeys(("dict", "BUILD_MAP", "BUILD_CONST_KEY_MAP"), "make a dict. Index a tuple or a list."),
    "STORE_GLOBAL": "change a global. Keep what changes in the Trial.",
    "PUSH_EXC_INFO": "use try or with. Test for the case with an if.",
}


class Dependencies:
    def __init__(
        self, play: Any, trial: type[Trial], is_open: bool = False, has_log: bool = False,
        has_tape: bool = False,
    ) -> None:  # fmt: skip
        self.is_open, self.has_log, self.has_tape = is_open, has_log, has_tape
        self.texts: set[str] = set()
        """Those that the rules hold as constants."""
        self.events: dict[int, Event[Any, Any]] = {}
        """Those that the rules can report, by `id`: two of one name are equal."""
        self._events_called: dict[str, set[str]] = {}
        self.lasting = True
        """False if the rules use something whose changes cannot be seen; they are then never kept on disk."""
        self.checks_keys = checks_keys(play, trial) and not has_tape
        self._bindings: list[tuple[Any, str, Any]] = []
        self._arrays: list[tuple[Any, bytes]] = []
        self._numbers: dict[Any, int] = {}
        self._facts: list[Any] = [_toolchain(), self.checks_keys, is_open, has_tape]
        self._facts += [self._follow(trial, name, ()) for name in ("__simd__", "__check_overflow__")]
        self._trial = trial
        self._records = records = records_under(cast(type, trial))
        for record in records:
            fields = [
                (n, _describe_type(s.type, records), bool(s.column), s.choices)
                for n, s in slots(record).items()
            ]
            self._facts.append((record.__name__, issubclass(record, Record), fields))
        self._facts.append(self._describe(play, ()))
        if has_log:
            self._facts += [self.fields, [(name_route(each), plain_name(each)) for each in records]]
            self._facts.append(self._describe((deal, fresh_luck), ()))
            self.texts |= set(map(plain_name, records))
        self.digest = hashlib.sha256(repr(self._facts).encode()).hexdigest()[:20]
        self.places = Places(self._numbers)

    def holds(self) -> bool:
        """Whether every name that the rules use still means the same."""
        return all(_get(owner, name) is value for owner, name, value in self._bindings) and all(
            array.tobytes() == content for array, content in self._arrays
        )

    @cached_property
    def names(self) -> dict[CodeType, set[str]]:
        """The names that each rule uses, those of fields among them."""
        return {rule.__code__: set(names_in(rule.__code__)) for rule in self._numbers}

    @cached_property
    def details(self) -> dict[str, set[str]]:
        """Those that each event may have, by its name."""
        return details_of(self._numbers, self._events_called)

    @cached_property
    def fields(self) -> list[str]:
        """Of its log."""
        columns = (column_field(name) for name, slot in slots(self._trial).items() if slot.column)
        return list(dict.fromkeys([*OWN_FIELDS, *sorted(set().union(*self.details.values())), *columns]))

    def _describe(self, value: Any, names: tuple[str, ...]) -> Any:
        if isinstance(value, str):
            self.texts.add(str.__str__(value))
            return "text", str.__str__(value)  # not an enum's name
        if isinstance(value, Event):
            self.events[id(value)] = value
            self.texts.add(value.name)
            return "event", value.name
        if isinstance(value, Enum):
            return type(value).__name__, value.name, self._describe(value.value, ())
        if value is None or isinstance(value, int | float | np.generic):
            return repr(value)
        if isinstance(value, tuple):
            return (
                type(value).__name__,
                getattr(value, "_fields", ()),
                [self._describe(v, names) for v in value],
            )
        if isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
            return value.__name__, value._fields, self._describe(value.__new__.__defaults__, ())
        if isinstance(value, np.ndarray):
            self._arrays.append((value, value.tobytes()))
            return str(value.dtype), value.shape, value.tobytes()
        if isinstance(value, slice):  # a constant, from Python 3.14
            return "slice", self._describe((value.start, value.stop, value.step), ())
        if isinstance(value, frozenset):
            self.texts.update(each for each in value if isinstance(each, str))
            return sorted(map(repr, value))
        if isinstance(value, CodeType):
            constants = [self._describe(constant, ()) for constant in value.co_consts]
            arguments = value.co_argcount, value.co_kwonlyargcount, value.co_varnames
            return value.co_code, value.co_exceptiontable, value.co_names, arguments, constants
        if value is perform:
            return self._follow(self._trial, "__perform__", ())
        if isinstance(value, FieldType):
            return (
                _describe_type(value, self._records)
                if value.of in (None, *self._records)
                else value.of.__name__
            )
        if hasattr(value, "is_uncompiled"):
            return None
        if is_rule(value):
            return self._describe_rule(value if self.is_open else closed(value))
        if (library := _library(value)) or (isinstance(value, FunctionType) and value in STAND_INS):
            return library, value.__name__
        if is_namespace(value):
            return [(name, self._follow(value, name, names)) for name in members(value, names)]
        self.lasting = False
        return None

    def _describe_rule(self, function: Any) -> int:
        if function not in self._numbers:
            self._numbers[function] = len(self._numbers)
            names = names_in(function.__code__)
            _check_bytecode(function)
            used = [self._follow(function.__globals__, name, names) for name in globals_in(function.__code__)]
            used += [self._follow(cell, "cell_contents", names) for cell in function.__closure__ or ()]
            used += [self._follow(function, name, names) for name in ("__code__", "__defaults__")]
            keywords = function.__kwdefaults__ or {}
            used += [(name, self._follow(keywords, name, names)) for name in keywords]
            self._facts.append((self._numbers[function], function.rule_inline, used))
        return self._numbers[function]

    def _follow(self, owner: Any, name: str, names: tuple[str, ...]) -> Any:
        value = _get(owner, name)
        self._bindings.append((owner, name, value))
        for event in events_in(value):
            self._events_called.setdefault(name, set()).add(event.name)
        # A module can be reached again through its own members.
        return self._describe(
            value, tuple(other for other in names if other != name or not is_namespace(value))
        )


def _get(owner: Any, name: str) -> Any:
    return owner.get(name) if isinstance(owner, dict) else getattr(owner, name, None)


def _describe_type(field_type: FieldType, records: tuple[type, ...]) -> Any:
    inner = (
        records.index(field_type.of)
        if field_type.kind == "record"
        else field_type.of and _describe_type(field_type.of, records)
    )
    return field_type.kind, field_type.optional, inner


def _library(value: Any) -> str | None:
    if isinstance(value, ModuleType):
        return value.__name__ if value.__name__.split(".")[0] in _LIBRARIES else None
    if isinstance(value, np.ufunc):
        return "numpy"
    home = str(getattr(value, "__module__", None))
    named = isinstance(value, type | BuiltinFunctionType | FunctionType)
    return home if named and home.split(".")[0] in _LIBRARIES else None


def is_namespace(value: Any) -> bool:
    """A module, an enum or a plain class of the game's, whose members rules read as constants."""
    if isinstance(value, type) and (is_record(value) or issubclass(value, tuple | BaseException)):
        return False
    return isinstance(value, type | ModuleType) and not _library(value)


def members(namespace: Any, names: tuple[str, ...]) -> list[str]:
    if isinstance(namespace, EnumType):
        return [name for name in names if name in namespace.__members__]
    return [name for name in names if hasattr(namespace, name)]


def names_in(code: CodeType) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for each in codes_in(code) for name in each.co_names))


def globals_in(code: CodeType) -> list[str]:
    steps = (op for each in codes_in(code) for op in dis.get_instructions(each))
    return list(dict.fromkeys(op.argval for op in steps if op.opname == "LOAD_GLOBAL"))


def _check_bytecode(function: Any) -> None:
    """What can be seen without compiling, and what numba would explain badly or not at all."""
    code = function.__code__
    if code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
        raise at_line(code, None, "a rule cannot take *args or **keywords. Pass a tuple.")
    for each in codes_in(code):
        if each.co_flags & inspect.CO_GENERATOR:
            problem = "a rule cannot use a generator. Make it a list: sum([d6(game) for _ in range(3)])"
            raise at_line(code, each.co_firstlineno, problem)
        for op in dis.get_instructions(each):
            name = op.argval if op.opname == "LOAD_GLOBAL" else op.opname
            if name in function.__globals__:
                name = "random" if _is_random(function.__globals__[name], code) else None
            if name in _ADVICE:
                raise at_line(code, op.positions and op.positions.lineno, f"a rule cannot {_ADVICE[name]}")


def _is_random(value: Any, code: CodeType) -> bool:
    if value is np:
        return "random" in names_in(code)
    home = (
        value.__name__ if isinstance(value, ModuleType) else type(getattr(value, "__self__", None)).__module__
    )
    return "random" in home.split(".")


@cache
def _toolchain() -> tuple[str, ...]:
    """The compiler, its settings, and the part of the engine that is not made of rules."""
    root = Path(__file__).parents[1]
    files = [*sorted(root.glob("compiler/*.py")), *sorted(root.glob("rules/*.py"))]
    source = hashlib.sha256(b"".join(file.read_text("utf-8").encode() for file in files)).hexdigest()
    settings = (
        numba.config.BOUNDSCHECK,
        numba.config.OPT,
        numba.config.LOOP_VECTORIZE,
        numba.config.DEBUGINFO_DEFAULT,
    )
    return (
        source,
        sys.implementation.cache_tag,
        numba.__version__,
        llvmlite.__version__,
        np.__version__,
        repr(settings),
    )
