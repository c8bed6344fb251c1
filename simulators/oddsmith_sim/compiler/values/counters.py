"""What a `Counter` does otherwise than a dict, written as rules."""

import operator
from collections import Counter
from typing import Any

from numba.core import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic

from ..calls import Method, played_by
from ..record_types import NEVER, CounterRef, DictRef, made_list, pair_of
from . import arena, dicts
from .lists import WIDENING, same_words

_EMPTY = CounterRef(made_list(pair_of(NEVER, types.int64)))
_as_counter = same_words(lambda table: CounterRef(table.entries))


@intrinsic
def new_counter(typing: Any) -> Any:
    return _EMPTY(), lambda context, builder, *_: arena.new_list(context, builder)


def _counter(source: Any) -> Any:
    """Stands for `Counter`."""


def _of_items(items: Any) -> Any:
    table: Any = {}
    for item in items:
        table[item] = table.get(item, 0) + 1
    return _as_counter(table)


def _copy(table: Any) -> Any:
    return _as_counter(dict(table))


def _count(table: Any, key: Any) -> Any:
    return table.get(key, 0)


def _none_yet(table: Any, key: Any) -> int:
    if table:
        raise ValueError("what a Counter holds is not known. Make it from its first items")
    return 0


def _update(table: Any, more: Any) -> None:
    for key, count in Counter(more).items():
        table[key] = table[key] + count


def _most_common(table: Any) -> Any:
    return sorted(table.items(), key=lambda pair: pair[1], reverse=True)


def _most_common_of(table: Any, count: Any) -> Any:
    return table.most_common()[: max(count, 0)]


def _total(table: Any) -> Any:
    return sum(table.values())


def _counting(typing: Any, more: Any, *_: Any) -> Any:
    is_many = isinstance(more, types.IterableType)
    return is_many and dicts.holding(typing, more.iterator_type.yield_type, types.int64)


@infer_getattr
class _Methods(AttributeTemplate):
    key = CounterRef

    def generic_resolve(self, table: CounterRef, written: str) -> Any:
        name = written.removesuffix(WIDENING)
        if name == "update":
            return Method(_update, table, _counting if name != written else None)
        if name == "most_common":
            return Method(_most_common, table, None, _most_common_of)
        own = {"copy": _copy, "total": _total}.get(name)
        return Method(own, table) if own else dicts.method_of(table, written)


played_by(lambda source: _copy if isinstance(source, DictRef) else _of_items, _counter, (types.Any,))
played_by(
    lambda table, _: isinstance(table, CounterRef) and (_none_yet if table == _EMPTY else _count),
    operator.getitem, (CounterRef, types.Any),
)  # fmt: skip

BUILTINS: dict[Any, Any] = {Counter: _counter}
