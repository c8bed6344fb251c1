"""Primitives for rules that learn only from data which field they read, as house rules do.

A cell holds any one value. In plain Python that is the value itself, and compiled it is the value's word.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar

from .layout import FieldType
from .records import SCRATCH_SIZE

N = TypeVar("N", bound=Callable[..., None])

WHOLE, REAL = FieldType("int"), FieldType("float")
MEMO_WORDS = 2**13


def new_cells() -> list[Any]:
    """SCRATCH_SIZE of them, which last until the rule returns. Each must be written before it is read."""
    return [None] * SCRATCH_SIZE


def box(value: Any, as_type: FieldType | None = None) -> Any:
    """A value for a cell. Compiled, one that is not of the type is refused."""
    return value


def unbox(cell: Any, as_type: FieldType) -> Any:
    """What was boxed as this type."""
    return cell


def is_none(cell: Any) -> bool:
    return cell is None


def peek(record: Any, slot: int, name: str) -> Any:
    """A field of a boxed record, boxed."""
    return getattr(record, name)


def size_of(items: Any) -> int:
    """Of a boxed list or tuple."""
    return len(items)


def item_of(items: Any, index: int) -> Any:
    """Boxed. The index is not checked."""
    return items[index]


def rarely(bits: int) -> bool:
    """Whether any is set. The compiler keeps what depends on that out of the way."""
    return bits != 0


def uncompiled(function: N) -> N:
    """Mark a function that only plain Python calls, such as one that words a replay's line."""
    vars(function)["is_uncompiled"] = True
    return function


def spread(cells: list[Any], first: int, facts: tuple[Any, ...]) -> None:
    """Box some texts and numbers, the numbers as floats. The cells must have room for them."""
    for place, each in enumerate(flattened(facts), first):
        cells[place] = each if isinstance(each, str) else float(each)


def flattened(facts: tuple[Any, ...]) -> list[Any]:
    return [each for part in facts for each in (flattened(part) if isinstance(part, tuple) else [part])]


def word_of(cell: Any) -> int:
    """For the key of a memo, which plain Python does not keep."""
    return 0


def recall(memo: Any, key: int) -> float:
    """The number that was remembered by this key, or NaN. Plain Python forgets all, so a key that leaves
    out something which matters shows as a difference between compiled and uncompiled rows."""
    return math.nan


def remember(memo: Any, key: int, value: float) -> None:
    """`memo` is a tuple with `room(MEMO_WORDS)`. Each thread has its own, which no new trial clears."""
