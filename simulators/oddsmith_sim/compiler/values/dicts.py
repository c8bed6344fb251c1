"""What Python does with dicts, written as rules. A dict is a list of entries, searched in order."""

import operator
from collections.abc import Callable
from typing import Any

from numba.core import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic

from ...rules import rule
from ..calls import Method, played_by
from ..record_types import (
    NEVER,
    CounterRef,
    DictKeys,
    DictPairs,
    DictRef,
    DictValues,
    joined,
    made_list,
    pair_of,
)
from . import arena
from .lists import WIDENING, declared, nothing_more, same_words

_EMPTY = DictRef(made_list(pair_of(NEVER, NEVER)))

_entries = same_words(lambda table: table.entries)
_as_table = same_words(DictRef)
_values = same_words(lambda table: DictValues(table.entries))
_keys = same_words(lambda table: DictKeys(table.entries))
_pairs = same_words(lambda table: DictPairs(table.entries))


@intrinsic
def new_dict(typing: Any) -> Any:
    return _EMPTY(), lambda context, builder, *_: arena.new_list(context, builder)


@rule
def _place(table: Any, key: Any) -> int:
    for place, each in enumerate(table):
        if each == key:
            return place
    return -1


@rule
def _found(table: Any, key: Any) -> int:
    place = _place(table, key)
    if place < 0:
        raise KeyError("the key is not in the dict")
    return place


def _get_item(table: Any, key: Any) -> Any:
    return _entries(table)[_found(table, key)][1]


def _set_item(table: Any, key: Any, value: Any) -> None:
    place, entries = _place(table, key), _entries(table)
    if place < 0:
        entries.append((key, value))
    else:
        entries[place] = entries[place][0], value


def _delete(table: Any, key: Any) -> None:
    _entries(table).pop(_found(table, key))


def _contains(table: Any, key: Any) -> bool:
    return _place(table, key) >= 0


@rule
def _equal(one: Any, other: Any) -> bool:
    for key, value in one.items():
        if key not in other or other[key] != value:
            return False
    return len(one) == len(other)


def get(table: Any, key: Any, default: Any = None) -> Any:
    place = _place(table, key)
    return default if place < 0 else _entries(table)[place][1]


def setdefault(table: Any, key: Any, default: Any) -> Any:
    if key not in table:
        table[key] = default
    return table[key]


def pop(table: Any, key: Any) -> Any:
    return _entries(table).pop(_found(table, key))[1]


def _pop_or(table: Any, key: Any, default: Any) -> Any:
    return table.pop(key) if key in table else default


def update(table: Any, more: Any) -> None:
    for key, value in more.items():
        table[key] = value


def clear(table: Any) -> None:
    _entries(table).clear()


def copy(table: Any) -> Any:
    return _as_table(_entries(table).copy())


def keys(table: Any) -> Any:
    return _keys(table)


def values(table: Any) -> Any:
    return _values(table)


def items(table: Any) -> Any:
    return _pairs(table)


def holding(typing: Any, key: Any, value: Any = NEVER, *more: Any) -> Any:
    entry = joined(typing, pair_of(key, value))
    return entry and DictRef(made_list(entry))


_METHODS: dict[str, Any] = {
    each.__name__: each for each in (get, setdefault, pop, update, clear, copy, keys, values, items)
}
_METHODS |= {"__setitem__": _set_item, "has": nothing_more, "declared": nothing_more}
_WIDENS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("__setitem__", "setdefault"), holding),
    "get": lambda typing, key, default=NEVER, *_: holding(
        typing, key, NEVER if default == types.none else default
    ),
    "update": lambda typing, more, *_: isinstance(more, DictRef) and holding(typing, *more.entries.item),
    "has": lambda typing, value: holding(typing, NEVER, value),
    "declared": declared,
}


def method_of(table: DictRef, written: str) -> Any:
    name = written.removesuffix(WIDENING)
    widens = _WIDENS.get(name) if name != written or table == _EMPTY else None
    longer = _pop_or if name == "pop" else None
    return Method(_METHODS[name], table, widens, longer) if name in _METHODS else None


@infer_getattr
class _Methods(AttributeTemplate):
    key = DictRef

    def generic_resolve(self, table: DictRef, written: str) -> Any:
        return method_of(table, written) if type(table) is DictRef else None


def _on_tables(found: Any, function: Any, *others: Any) -> None:
    def choose(table: Any, *given: Any) -> Any:
        fit = all(
            other is types.Any or isinstance(each, other) for each, other in zip(given, others, strict=True)
        )
        is_counted = any(isinstance(each, CounterRef) for each in (table, *given))
        is_alike = not is_counted or function in (operator.setitem, operator.contains)
        return isinstance(table, DictRef) and fit and is_alike and found

    played_by(choose, function, (DictRef, *others))


_on_tables(_get_item, operator.getitem, types.Any)
_on_tables(_set_item, operator.setitem, types.Any, types.Any)
_on_tables(_delete, operator.delitem, types.Any)
_on_tables(_contains, operator.contains, types.Any)
_on_tables(_equal, operator.eq, DictRef)
_on_tables(lambda one, other: not _equal(one, other), operator.ne, DictRef)


def _dict(source: Any) -> Any:
    """Stands for `dict`."""


def _of_pairs(pairs: Any) -> Any:
    table = {}
    for key, value in pairs:
        table[key] = value
    return table


played_by(lambda source: copy if isinstance(source, DictRef) else _of_pairs, _dict, (types.Any,))

BUILTINS: dict[Any, Any] = {dict: _dict}
