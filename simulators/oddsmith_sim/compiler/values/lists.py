"""What Python does with lists, written as rules."""

import operator
from collections.abc import Callable
from typing import Any

from numba.core import types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import intrinsic, lower_builtin

from ...rules import rule
from ..calls import Method, played_by
from ..record_types import NEVER, Cursor, DictRef, DictValues, Items, joined, made_list
from ..refusals import Refusal, in_words
from .operations import list_of, must_change, set_length, start_cursor, typed

WIDENING = "!"
"""After a method's name, on what the rule itself has made: that takes the type of what is put in it."""


def new_list(*items: Any) -> Any:
    """Stands for `[...]`. `lowering` makes it."""


@infer_global(new_list)
class _NewList(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        if (item := joined(self.context, *args)) is None:
            kinds = " and ".join(dict.fromkeys(map(in_words, args)))
            raise Refusal(f"a list cannot hold {kinds}. Keep one kind of thing in it, or make it a tuple.")
        return made_list(item)(*[item] * len(args))


def same_words(typer: Callable[[Any], Any]) -> Any:
    """A primitive that only gives its argument another type."""
    return intrinsic(lambda typing, value: (typer(value)(value), lambda _, __, ___, args: args[0]))


_as_tuple = same_words(lambda items: Items(items.item, changes=False, loose=True))


@intrinsic
def _resize(typing: Any, items: Items, count: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        set_length(context, builder, items, *args)
        return context.get_dummy_value()

    must_change(items)
    return types.none(items, types.int64), lower


@intrinsic
def _none_of(typing: Any, items: Any) -> Any:
    """An empty list, for what it is to go through these."""
    item = isinstance(items, types.IterableType) and joined(typing, items.iterator_type.yield_type)
    if not item:
        return None
    return made_list(item)(items), lambda context, builder, sign, _: list_of(
        context, builder, sign.return_type, ()
    )


# Methods


def append(items: Any, item: Any) -> None:
    _resize(items, len(items) + 1)
    items[len(items) - 1] = item


def clear(items: Any) -> None:
    _resize(items, 0)


def pop(items: Any, index: int = -1) -> Any:
    item = items[index]
    for place in range(index + len(items) if index < 0 else index, len(items) - 1):
        items[place] = items[place + 1]
    _resize(items, len(items) - 1)
    return item


def insert(items: Any, index: int, item: Any) -> None:
    index = max(0, index + len(items)) if index < 0 else min(index, len(items))
    _resize(items, len(items) + 1)
    for place in range(len(items) - 1, index, -1):
        items[place] = items[place - 1]
    items[index] = item


def popleft(items: Any) -> Any:
    return items.pop(0)


def appendleft(items: Any, item: Any) -> None:
    items.insert(0, item)


def index(items: Any, item: Any) -> int:
    for place in range(len(items)):
        if items[place] == item:
            return place
    raise ValueError("the item is not in the list")


def remove(items: Any, item: Any) -> None:
    items.pop(items.index(item))


def count(items: Any, item: Any) -> int:
    found = 0
    for each in items:
        found += each == item
    return found


def extend(items: Any, more: Any) -> None:
    left = len(items) if more is items else -1
    for item in more:
        if left == 0:
            break
        items.append(item)
        left -= 1


def reverse(items: Any) -> None:
    for place in range(len(items) // 2):
        items[place], items[-1 - place] = items[-1 - place], items[place]


@rule
def copy(items: Any) -> Any:
    made = _none_of(items)
    for item in items:
        made.append(item)
    return made


def nothing_more(items: Any, other: Any) -> None:
    """For a call that is there only for its types."""


def _holding(typing: Any, item: Any) -> Any:
    item = joined(typing, item)
    return item and made_list(item)


def declared(typing: Any, hint: types.TypeRef) -> Any:
    return hint.instance_type


_METHODS: dict[str, Any] = {
    each.__name__: each for each in (append, clear, pop, insert, index, remove, count, extend, reverse, copy)
}
_METHODS |= {"popleft": popleft, "appendleft": appendleft}  # a deque is compiled as a list
_METHODS |= {"has": nothing_more, "declared": nothing_more}
_WIDENS: dict[str, Callable[..., Any]] = {
    "append": lambda typing, *args: _holding(typing, args[-1]),
    "extend": lambda typing, more, *_: (
        isinstance(more, types.IterableType) and _holding(typing, more.iterator_type.yield_type)
    ),
    "declared": declared,
}
_WIDENS["insert"] = _WIDENS["appendleft"] = _WIDENS["has"] = _WIDENS["append"]


@infer_getattr
class _Methods(AttributeTemplate):
    key = Items

    def generic_resolve(self, items: Items, written: str) -> Any:
        name = written.removesuffix(WIDENING)
        widens = _WIDENS.get(name) if name != written or items.item == NEVER else None
        return Method(_METHODS[name], items, widens) if name in _METHODS else None


# Operators


def _contains(items: Any, item: Any) -> bool:
    for each in items:
        if each == item:
            return True
    return False


@rule
def _sliced(items: Any, part: Any) -> Any:
    made = _none_of(items)
    start, stop, step = part.indices(len(items))
    for place in range(start, stop, step):
        made.append(items[place])
    return made


def _tuple_sliced(items: Any, part: Any) -> Any:
    return _as_tuple(_sliced(items, part))


def _set_slice(items: Any, part: Any, more: Any) -> None:
    given = copy(more)
    start, stop, step = part.indices(len(items))
    if step == 1:
        given.extend(items[max(start, stop) :])
        _resize(items, start)
        items.extend(given)
        return
    if len(given) != len(range(start, stop, step)):
        raise ValueError("a slice with a step needs as many items as it has")
    for place, item in enumerate(given):
        items[start + place * step] = item


def _delete_slice(items: Any, part: Any) -> None:
    start, stop, step = part.indices(len(items))
    kept = 0
    for place, item in enumerate(items):
        if place not in range(start, stop, step):
            items[kept] = item
            kept += 1
    _resize(items, kept)


def _delete(items: Any, place: Any) -> None:
    items.pop(place)


def _joined(first: Any, second: Any) -> Any:
    made: Any = []
    made.extend(first)
    made.extend(second)
    return made


def _extended(items: Any, more: Any) -> Any:
    items.extend(more)
    return items


def _repeated(items: Any, times: Any) -> Any:
    return _repeat(copy(items), times)


def _repeated_after(times: Any, items: Any) -> Any:
    return items * times


@rule
def _repeat(items: Any, times: Any) -> Any:
    size = len(items)
    _resize(items, size * min(max(times, 0), 2**31))
    for place in range(size, len(items)):
        items[place] = items[place - size]
    return items


@rule
def _equal(one: Any, other: Any) -> bool:
    return _first_apart(one, other) == len(one) == len(other)


def _unequal(one: Any, other: Any) -> bool:
    return not _equal(one, other)


@rule
def _first_apart(one: Any, other: Any) -> int:
    for place in range(min(len(one), len(other))):
        if one[place] != other[place]:
            return place
    return min(len(one), len(other))


def _ordering(how: Callable[[Any, Any], Any]) -> Any:
    def ordered(one: Any, other: Any) -> Any:
        place = _first_apart(one, other)
        if place == len(one) or place == len(other):
            return how(len(one), len(other))
        return how(one[place], other[place])

    return ordered


def _is_list(kind: Any) -> bool:
    """A scenario's list is packed as its tuples are, so a fixed one may be either."""
    return isinstance(kind, Items) and (kind.changes or not kind.loose)


def _is_tuple(kind: Any) -> bool:
    return isinstance(kind, types.UniTuple) or (isinstance(kind, Items) and not kind.changes)


def _are_alike(one: Any, other: Any) -> bool:
    is_ours = isinstance(one, Items) or isinstance(other, Items)
    return is_ours and ((_is_list(one) and _is_list(other)) or (_is_tuple(one) and _is_tuple(other)))


def _is_whole(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)


def _is_slice(items: Any, part: Any) -> bool:
    return isinstance(items, Items) and isinstance(part, types.SliceType)


def _product(one: Any, other: Any) -> Any:
    if _is_list(one) and _is_whole(other):
        return _repeated
    return _is_whole(one) and _is_list(other) and _repeated_after


_COMPARISONS = {how: _ordering(how) for how in (operator.lt, operator.le, operator.gt, operator.ge)}
_COMPARISONS |= {operator.eq: _equal, operator.ne: _unequal}
for _how, _rule in _COMPARISONS.items():
    played_by(
        lambda one, other, found=_rule: _are_alike(one, other) and found,
        _how, (Items, Items), (Items, types.UniTuple), (types.UniTuple, Items),
    )  # fmt: skip
played_by(
    lambda items, _: isinstance(items, Items | DictValues) and not isinstance(items, DictRef) and _contains,
    operator.contains, (Items, types.Any), (DictValues, types.Any),
)  # fmt: skip
played_by(
    lambda items, part: _is_slice(items, part) and (_sliced if _is_list(items) else _tuple_sliced),
    operator.getitem, (Items, types.SliceType),
)  # fmt: skip
played_by(
    lambda items, part, _: _is_slice(items, part) and _set_slice,
    operator.setitem, (Items, types.SliceType, types.Any),
)  # fmt: skip
played_by(
    lambda items, part: isinstance(items, Items) and (_delete if _is_whole(part) else _delete_slice),
    operator.delitem, (Items, types.Any),
)  # fmt: skip
played_by(lambda one, other: _is_list(one) and _is_list(other) and _joined, operator.add, (Items, Items))
played_by(
    lambda items, _: isinstance(items, Items) and items.changes and _extended,
    operator.iadd,
    (Items, types.Any),
)
played_by(_product, operator.mul, (Items, types.Any), (types.Any, Items))
played_by(
    lambda items, times: isinstance(items, Items) and items.changes and _is_whole(times) and _repeat,
    operator.imul, (Items, types.Any),
)  # fmt: skip


# Built-in functions


@rule
def _tuple(items: Any) -> Any:
    return _as_tuple(copy(items))


@rule
def distinct(items: Any) -> Any:
    made = _none_of(items)
    for item in items:
        if item not in made:
            made.append(item)
    return made


def _reversed(items: Any) -> Any:
    """Stands for `reversed`."""


def _range_reversed(steps: Any) -> Any:
    last = steps.start + (len(steps) - 1) * steps.step
    return range(last, steps.start - steps.step, -steps.step)


def _other_reversed(items: Any) -> Any:
    return items[::-1]


typed(_reversed, lambda items: Cursor(items, backwards=True)(items) if isinstance(items, Items) else None)
lower_builtin(_reversed, Items)(start_cursor)
played_by(lambda steps: isinstance(steps, types.RangeType) and _range_reversed, _reversed, (types.RangeType,))
played_by(lambda items: isinstance(items, types.BaseTuple) and _other_reversed, _reversed, (types.BaseTuple,))

BUILTINS: dict[Any, Any] = {list: copy, tuple: _tuple, reversed: _reversed}
