"""All that plain rules can reach: the trial's records, and the functions, classes and constants they name."""

import datetime
import dis
import gc
import io
import logging
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from functools import cache, cached_property, lru_cache, partial
from numbers import Number
from pathlib import PurePath
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from ...rules import Event, Fixed, Record

CONSTANTS = (
    type(None), Number, str, bytes, range, slice, Enum, np.generic, np.ufunc, np.dtype, PurePath, re.Pattern,
    datetime.date, datetime.timedelta, Event, logging.Logger, io.IOBase,
)  # fmt: skip
"""What a trial cannot change, or changes to no effect."""
CHANGEABLE = (list, dict, set, deque, np.ndarray)
_CACHED: type[Any] = type(cache(abs))
_MOST_CACHED = 50  # results of one function that are looked at


class Global(NamedTuple):
    namespace: dict[str, Any]
    name: str


class Reach:
    """From these roots. `owns` says whether a function, a class or a module is the designer's.

    Of a class or a module, only what the code names is followed: the rest may be for the setup alone.
    """

    def __init__(self, owns: Callable[[Any], bool], **roots: Any) -> None:
        self.values: dict[int, tuple[Any, str]] = {}
        """By `id`, each with the name of the variable or the field that it was found under."""
        self.functions: list[FunctionType] = []
        self.globals: dict[tuple[int, str], Global] = {}
        self.names: set[str] = set()
        self.texts: set[str] = set()
        self.unknown: list[Any] = []
        """Whatever may hold more than is seen of it."""
        self.caches: list[Any] = []
        self._owns = owns
        self._namespaces: list[Any] = []
        self._waiting = deque(roots.items())
        while self._waiting:
            while self._waiting:
                name, value = self._waiting.popleft()
                if isinstance(value, str):
                    self.texts.add(value)
                if self._is_new(value):
                    self.values[id(value)] = value, name
                    self._waiting.extend(self._parts(value, name))
            self._waiting.extend(each for each in self._members() if self._is_new(each[1]))

    def cached(self) -> int:
        """How many results its caches hold, of those that are looked at. With more, more is in reach."""
        return sum(min(each.cache_info().currsize, _MOST_CACHED) for each in self.caches)

    def _is_new(self, value: Any) -> bool:
        return id(value) not in self.values and type(value) not in (int, str)

    def _parts(self, value: Any, name: str) -> Iterator[tuple[str, Any]]:
        if isinstance(value, Enum) and self._owns(type(value)):
            yield name, type(value)  # for its methods
        elif isinstance(value, CONSTANTS):
            return
        elif isinstance(value, FunctionType):
            yield from self._used_by(value)
        elif isinstance(value, type | ModuleType):
            lineage = value.__mro__ if isinstance(value, type) else [value]
            if self._owns(value):
                self._namespaces.append(value)
                yield from ((name, each) for each in lineage)
        elif (wrapped := _wrapped(value)) is not None:
            yield from ((name, each) for each in wrapped)
            if isinstance(value, _CACHED):
                self.unknown.append(value)
                self.caches.append(value)
        else:
            items = items_of(value)
            yield from ((name, each) for each in items or ())
            if self._owns(type(value)) or is_open(value):
                yield from attributes_of(value).items()
                yield name, type(value)
            if not (items is not None or is_open(value) or (self._owns(type(value)) and _is_bare(value))):
                self.unknown.append(value)

    def _used_by(self, function: FunctionType) -> Iterator[tuple[str, Any]]:
        code = function.__code__
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        if not self._owns(function):  # it may wrap one that is, as a formula, a choice and `perform` do
            near = [each for _, cell in cells for each in items_of(cell) or ()]
            near += () if "__spec__" in function.__globals__ else map(function.__globals__.get, code.co_names)
            yield from ((code.co_name, each) for each in near if isinstance(each, FunctionType))
            return
        self.functions.append(function)
        self.names |= names_in(code)
        self.texts.update(
            op.argval for _, op in steps_of(code) if op.opname == "LOAD_CONST" and type(op.argval) is str
        )
        for name in _globals_in(code):
            yield self._global(function.__globals__, name)
        yield from cells
        defaults = (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
        yield from ((f"a default of {code.co_name}", each) for each in defaults)
        yield from vars(function).items()

    def _global(self, namespace: dict[str, Any], name: str) -> tuple[str, Any]:
        self.globals[id(namespace), name] = Global(namespace, name)
        return name, namespace.get(name)

    def _members(self) -> Iterator[tuple[str, Any]]:
        for owner in self._namespaces:
            if isinstance(owner, ModuleType):
                yield from (self._global(vars(owner), name) for name in self.names & vars(owner).keys())
                continue
            is_made = owner.__name__ in self.names or "super" in self.names
            for name, member in vars(owner).items():
                if name in ("__init__", "__post_init__", "__new__"):
                    is_used = is_made
                elif name.startswith("__") and name.endswith("__"):
                    is_used = isinstance(member, FunctionType) and not name.startswith("__annotate")
                else:
                    is_method = isinstance(member, FunctionType | property)
                    is_used = name in self.names or (is_method and "getattr" in self.names)
                if is_used:
                    yield f"{owner.__name__}.{name}", member


def is_open(value: Any) -> bool:
    """Whether its attributes are all there is to it."""
    return isinstance(value, Record | Fixed | BaseModel | SimpleNamespace) or (
        type(value).__module__.startswith("oddsmith_sim.") and hasattr(value, "__dict__")
    )


def _is_bare(value: Any) -> bool:
    """Whether it has no slots, and no base that is written in C."""
    bases = type(value).__mro__[:-1]
    return all(base.__flags__ & 1 << 9 and not vars(base).get("__slots__") for base in bases)


def items_of(value: Any) -> list[Any] | None:
    """A mapping's keys, then its values. None for what is no container."""
    if isinstance(value, list | tuple | set | frozenset | deque):
        return list(value)
    if isinstance(value, dict | MappingProxyType):
        return [*value, *value.values()]
    if isinstance(value, CellType):
        return gc.get_referents(value)  # it may be empty
    return [] if isinstance(value, np.ndarray) and value.dtype != object else None


def attributes_of(value: Any) -> Mapping[str, Any]:
    slots = (name for base in type(value).__mro__ for name in vars(base).get("__slots__", ()))
    found = {name: getattr(value, name) for name in slots if name[:2] != "__" and hasattr(value, name)}
    return found | getattr(value, "__dict__", {})


def _wrapped(value: Any) -> list[Any] | None:
    """What a callable holds, if it is no plain function."""
    match value:
        case MethodType():
            return [value.__func__, value.__self__]
        case BuiltinFunctionType():
            return [value.__self__]
        case staticmethod() | classmethod():
            return [value.__func__]
        case property():
            return [value.fget, value.fset]
        case cached_property():
            return [value.func]
        case partial():
            return [value.func, *value.args, *value.keywords.values()]
    if not isinstance(value, _CACHED):
        return [] if type(value).__module__ in ("operator", "typing", "types") and callable(value) else None
    held = [each for each in gc.get_referents(value) if each is not vars(value)]
    table = [each for each in held if type(each) is dict][-1]  # a bounded cache has its results before it
    results = (
        each for each in (*held, *table.values()) if isinstance(each, CHANGEABLE) and each is not table
    )
    return [value.__wrapped__, *list(results)[:_MOST_CACHED]]


@lru_cache(maxsize=4096)
def steps_of(code: CodeType) -> list[tuple[CodeType, dis.Instruction]]:
    """Those of its lambdas, comprehensions and inner functions too."""
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    own = [(code, op) for op in dis.get_instructions(code) if op.opname != "EXTENDED_ARG"]
    return own + [step for each in inner for step in steps_of(each)]


@lru_cache(maxsize=4096)
def names_in(code: CodeType) -> frozenset[str]:
    return frozenset(op.argval for _, op in steps_of(code) if op.opcode in dis.hasname)


@lru_cache(maxsize=4096)
def _globals_in(code: CodeType) -> list[str]:
    return list(dict.fromkeys(op.argval for _, op in steps_of(code) if op.opname.endswith("_GLOBAL")))
