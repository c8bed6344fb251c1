"""Sorting as Python does it. numba's own sorts are not stable, and its `min` and `max` take no key."""

from types import FunctionType
from typing import Any

from ...rules import rule


@rule
def _sort(items: Any, reverse: Any) -> None:
    """Shell's sort: in place, and on a hand of dice a plain insertion sort."""
    for item in items:
        if item != item:
            raise ValueError("a list with a NaN in it has no order")
    gap = 1
    while gap < len(items) // 9:
        gap = 3 * gap + 1
    while gap:
        for end in range(gap, len(items)):
            item, place = items[end], end
            while place >= gap and (items[place - gap] < item if reverse else item < items[place - gap]):
                items[place] = items[place - gap]
                place -= gap
            items[place] = item
        gap //= 3


# These are copied into the rule that sorts, so that a key may be a lambda which sees the rule's names.


def sort(items: Any, reverse: Any = False) -> None:
    _sort(items, reverse)


def sort_by(items: Any, key: Any, reverse: Any = False) -> None:
    before = list(items)
    items.clear()  # as Python does, and a key can see it
    after = sorted(before, key=key, reverse=reverse)
    if len(items):
        raise ValueError("the list was changed while it was being sorted")
    items.extend(after)


def sorted_copy(items: Any, reverse: Any = False) -> Any:
    copy = list(items)
    _sort(copy, reverse)
    return copy


def sorted_copy_by(items: Any, key: Any, reverse: Any = False) -> Any:
    before, keys = list(items), []
    for place in range(len(before)):
        keys.append((key(before[place]), -place if reverse else place))  # ties keep their order
    _sort(keys, reverse)
    after = before.copy()
    for place in range(len(before)):
        after[place] = before[abs(keys[place][1])]
    return after


def min_by(items: Any, key: Any, most: Any = False) -> Any:
    is_first = True
    for item in items:
        value = key(item)
        if is_first:
            found, record, is_first = item, value, False
        elif value > record if most else value < record:
            found, record = item, value
    if is_first:
        raise ValueError("an empty list has no min or max")
    return found


max_by = FunctionType(min_by.__code__, globals(), "max_by", (True,))  # the same, with `most` true
