"""The state of Python's own objects: kept, to be compared or put back, and as a digest."""

import hashlib
import operator
import pickle
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import is_dataclass
from enum import Enum
from functools import cached_property
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np
from pydantic import BaseModel

from ...rules import Fixed, Record
from .generators import DRAWING
from .reach import CHANGEABLE, CONSTANTS, Global, attributes_of, is_open, items_of

_ABSENT = object()


class Kept:
    """What one list, dict, set, array, variable or generator holds now."""

    def __init__(self, holder: Any, name: str) -> None:
        self.holder, self.name = holder, name
        self.saved = self._copy()
        self._items = self._flat()

    def _copy(self) -> Any:
        holder = self.holder
        if isinstance(holder, np.ndarray):
            return holder.copy()
        return dict(holder) if isinstance(holder, dict) else self._flat()

    def _flat(self) -> Any:
        holder = self.holder
        if isinstance(holder, Global):
            return [holder.namespace.get(holder.name, _ABSENT)]
        if isinstance(holder, np.ndarray):
            return holder.tobytes()
        if isinstance(holder, DRAWING):
            return pickle.dumps(holder)
        if isinstance(holder, defaultdict) and holder.default_factory:  # merely reading it adds an entry
            blank = holder.default_factory()
            holder = {k: v for k, v in holder.items() if type(v) is not type(blank) or v != blank}
        return items_of(holder)

    def change(self) -> str | None:
        """The name of what has changed, if anything has."""
        now, then = self._flat(), self._items
        if isinstance(then, bytes):
            return None if now == then else self.name
        return None if len(now) == len(then) and all(map(operator.is_, now, then)) else self.name

    def put_back(self) -> None:
        holder, saved = self.holder, self.saved
        if isinstance(holder, list | np.ndarray):
            holder[:] = saved
        elif isinstance(holder, dict):
            holder.clear()
            (OrderedDict.update if isinstance(holder, OrderedDict) else dict.update)(holder, saved)
        elif isinstance(holder, set | deque):
            holder.clear()
            (holder.update if isinstance(holder, set) else holder.extend)(saved)
        elif isinstance(holder, CellType) and saved:
            holder.cell_contents = saved[0]
        elif isinstance(holder, Global) and saved[0] is not _ABSENT:
            holder.namespace[holder.name] = saved[0]
        elif isinstance(holder, Global):
            holder.namespace.pop(holder.name, None)


class KeptAttributes(Kept):
    """Of a record, a class or any other object."""

    def _copy(self) -> Any:
        found = vars(self.holder) if isinstance(self.holder, type) else attributes_of(self.holder)
        return {name: value for name, value in found.items() if name[:2] != "__"}

    def _flat(self) -> Any:
        return None

    def change(self) -> str | None:
        now, kind = self._copy(), type(self.holder)
        for name in (*self.saved, *now):
            is_cached = name not in self.saved and isinstance(getattr(kind, name, None), cached_property)
            if now.get(name, _ABSENT) is not self.saved.get(name, _ABSENT) and not is_cached:
                return f"{getattr(self.holder, '__name__', self.name)}.{name}"
        return None

    def put_back(self) -> None:
        kind: Any = type if isinstance(self.holder, type) else object  # past any that is frozen
        for name in self._copy().keys() - self.saved.keys():
            kind.__delattr__(self.holder, name)
        for name, value in self.saved.items():
            if getattr(self.holder, "__dict__", {}).get(name, _ABSENT) is not value:
                kind.__setattr__(self.holder, name, value)


def kept(values: Iterable[tuple[Any, str]], owns: Callable[[Any], bool]) -> list[Kept]:
    """Of those that can change."""
    found: list[Kept] = []
    for value, name in values:
        if isinstance(value, (*CHANGEABLE, DRAWING, CellType, Global)):
            found.append(Kept(value, name))
        if isinstance(value, (*CONSTANTS, ModuleType)):
            continue
        is_own = owns(value if isinstance(value, type | FunctionType) else type(value))
        if is_own or (is_open(value) and not _is_frozen(value)):
            found.append(KeptAttributes(value, name))
    return found


def _is_frozen(value: Any) -> bool:
    return isinstance(value, Fixed | BaseModel) or (is_dataclass(value) and value.__dataclass_params__.frozen)  # type: ignore[union-attr]


class Digest:
    """Of all that some values hold, and the same in every process. Fixed fields in `without` are left out.

    Which list or record a field holds matters, since another field may hold it too. Which fixed part does
    not: two sides' defaults are one object until the scenario is read back from data.
    """

    def __init__(self, values: Iterable[Any], without: Collection[str] = ()) -> None:
        self.is_whole = True
        """False if something may hold more than was seen of it."""
        self._without = without
        self._known: dict[int, tuple[Any, Any]] = {}
        self._changing: list[Any] = []
        parts = [self._name(each, False) for each in values]
        parts += [self._contents(each, False) for each in self._changing]  # it grows as more is reached
        self.text = _hashed(parts)

    def _name(self, value: Any, is_fixed: bool) -> Any:
        if isinstance(value, Enum):
            return type(value).__name__, value.name
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, type | ModuleType):
            return value.__name__
        if isinstance(value, CONSTANTS):
            return repr(value)
        if id(value) not in self._known:
            is_fixed = (is_fixed and not isinstance(value, Record)) or _is_frozen(value)
            if is_fixed or isinstance(value, tuple | frozenset):
                self._known[id(value)] = value, "itself"
                self._known[id(value)] = value, self._contents(value, is_fixed)
            else:
                self._known[id(value)] = value, [len(self._changing)]
                self._changing.append(value)
        return self._known[id(value)][1]

    def _contents(self, value: Any, is_fixed: bool) -> str:
        parts: Any
        if isinstance(value, set | frozenset):
            parts = sorted(map(self._member, value))
        elif isinstance(value, np.ndarray) and value.dtype != object:
            parts = value.shape, value.tobytes()
        elif isinstance(value, Mapping):
            return _hashed([self._name(part, is_fixed) for item in value.items() for part in item])
        elif (items := items_of(value)) is not None:
            parts = [self._name(each, is_fixed) for each in items]
        elif is_open(value) or is_dataclass(value):
            parts = [(name, self._name(each, is_fixed)) for name, each in self._fields(value)]
        else:
            parts, self.is_whole = None, False
        return _hashed([type(value).__name__, parts])

    def _fields(self, value: Any) -> list[tuple[str, Any]]:
        left_out = self._without if _is_frozen(value) else ()
        return [
            (name, each)
            for name, each in sorted(attributes_of(value).items())
            if name not in left_out and not isinstance(getattr(type(value), name, None), cached_property)
        ]

    def _member(self, value: Any) -> str:
        """Those of a set come in no steady order, so none of them can be given a number."""
        if isinstance(value, CONSTANTS):
            return repr(self._name(value, True))
        if isinstance(value, tuple):
            return repr([self._member(each) for each in value])
        self.is_whole = False
        return type(value).__name__


def _hashed(parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode(errors="surrogatepass")).hexdigest()
