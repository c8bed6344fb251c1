"""Copies a rule, so that its names mean what compiled code has for them."""

import builtins
import inspect
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Sequence
from copy import copy, deepcopy
from dataclasses import replace
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba

from ...dice import dice
from ...names import nearest
from ...rules import Record, is_record, rule, scratch
from ..constants import compiled
from ..places import is_a_designers
from ..reach import global_reads, is_a_librarys, is_namespace, library_of, named_in, names_in, plays
from ..refusals import Obstacle, Problem
from ..values.primitives import BUILTINS, nothing
from .rewriting import A_TEXT, rewritten

_ADVICE: dict[Any, str] = {
    print: "use print. Use note(...), and read it in the replay.",
    **dict.fromkeys((map, filter), "use map or filter so. Write a list: [... for item in items if ...]"),
    **dict.fromkeys(
        (isinstance, type), "ask for a value's type. Give the record a field that says what it is."
    ),
    **dict.fromkeys(
        (getattr, setattr, hasattr, vars), "find a field by its name. Keep the values in a dict."
    ),
    frozenset: "make a frozenset. Write set(...).",
    **dict.fromkeys((str, repr, format, chr, ord), A_TEXT),
    **dict.fromkeys((hash, id), "use hash or id. Give each record a number of its own in the setup."),
    defaultdict: "use this kind of dict. Write: counts[face] = counts.get(face, 0) + 1",
    deque: "use a deque so. Use a list, and drop its oldest item with pop(0).",
    **dict.fromkeys(
        (copy, deepcopy, replace),
        "copy so. Write list(items) or dict(table), and make a record from its fields.",
    ),
    dice: 'read dice from a text that may change. Make it a Dice field, or write it out: dice("2d6")',
}


@rule
def _whole_numbers() -> list[int]:
    """A designer's `scratch()`."""
    made = [0]
    made.clear()
    return made


class Translator:
    def __init__(
        self, callable_for: Callable[[Any], Any], primitives: Collection[Any], classes: Sequence[type]
    ) -> None:
        self._callable_for, self._primitives, self._classes = callable_for, primitives, classes
        self._copies: dict[Any, FunctionType] = {}
        self.problems: dict[Any, list[Problem]] = {}
        """Those of each rule that show with no compiling."""

    def __call__(self, function: Any) -> FunctionType:
        if function not in self._copies:
            self._copies[function] = self._translated(function)
        return self._copies[function]

    def _translated(self, function: Any) -> FunctionType:
        is_own = is_a_designers(function)
        code, added = rewritten(function, self._classes) if is_own else (function.__code__, {})
        names, known = names_in(code), vars(builtins) | function.__globals__ | added
        problems = self.problems[function] = []
        if code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
            problems.append(
                Problem("a compiled rule cannot take *args or **keywords. Pass a tuple.", False, code)
            )
        seen: dict[str, Any] = {"__name__": __name__}
        for name, line in global_reads(code):
            if name not in known:
                seen[name] = _undefined(name, function)
            elif name not in seen:
                seen[name] = self._value(
                    name, _whole_numbers if known[name] is scratch and is_own else known[name], names
                )
            if isinstance(seen[name], Obstacle):
                problems.append(seen[name].problem.at(code, line))
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        values = [self._value(name, cells[name].cell_contents, names) for name in code.co_freevars]
        problems += [each.problem.at(code, None) for each in values if isinstance(each, Obstacle)]
        defaults = compiled(function.__defaults__)
        return FunctionType(compiled(code), seen, function.__name__, defaults, tuple(map(CellType, values)))

    def _value(self, name: str, value: Any, names: tuple[str, ...]) -> Any:
        if isinstance(value, Obstacle):
            return value
        if callable(value) and isinstance(value, Hashable):
            if value in _ADVICE:
                return _obstacle(_ADVICE[value])
            value = BUILTINS.get(value, value)
            if hasattr(value, "is_uncompiled"):
                return nothing
            if plays(value) or value in self._primitives:
                return self._callable_for(value)
        if is_namespace(value) and (isinstance(value, ModuleType) or not is_a_librarys(value)):
            namespace = ModuleType(value.__name__)
            for member in named_in(value, names):
                others = tuple(each for each in names if each != member)
                setattr(namespace, member, self._value(member, getattr(value, member), others))
            return namespace
        try:
            if is_namespace(value) or is_record(value) or isinstance(value, set | Record):
                raise TypeError
            found = compiled(value)
            if not library_of(value) or isinstance(value, FunctionType | type(len)):
                numba.core.registry.cpu_target.typing_context.resolve_value_type(found)
        except (TypeError, ValueError, numba.NumbaError):
            return _unusable(name.partition("'")[0] or "this", value)
        return found


def _obstacle(what: str) -> Obstacle:
    return Obstacle(Problem(f"a compiled rule cannot {what}"))


def _undefined(name: str, function: Any) -> Obstacle:
    close = nearest(name, [*function.__globals__, *function.__code__.co_varnames])
    hint = f" Did you mean '{close}'?" if close else ""
    return Obstacle(Problem(f"'{name}' is not defined.{hint}", is_mistake=True))


def _unusable(name: str, value: Any) -> Obstacle:
    if isinstance(value, dict) and type(value) is not dict:
        return _obstacle(f"read {name}, which is not a plain dict. Write dict(...) round it, and use .get.")
    if isinstance(value, list | tuple | dict):
        return _obstacle(
            f"read {name}, which holds things of several kinds, or ones that can change. "
            "Give each entry a Fixed class, or make a table for each kind."
        )
    if isinstance(value, set):
        return _obstacle(f"go through the set {name}. Make it a list.")
    if isinstance(value, Record):
        return _obstacle(
            f"use {name}, which is outside the trial. Make it in the setup, or make its class Fixed."
        )
    if is_record(value):
        return _obstacle(
            f"use the class {name}, except to make one by its name: {name}(...). "
            "Read a constant from one of its records, and move a function out of the class."
        )
    if callable(value):
        return _obstacle(
            f"call {name}. Write it out as a plain function or a loop, or work it out in the setup."
        )
    return _obstacle(f"use {name}. Keep it in numbers, texts, lists, dicts or a Fixed class.")
