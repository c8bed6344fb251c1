"""Stops lists and tuples at the few numbers with which they would answer otherwise than Python's."""

import operator
from collections.abc import Iterator
from typing import Any

from numba.core import types

from ..record_types import WORD, DictValues, Items, SetRef, bare
from ..words import is_finite, raise_if
from .arithmetic import COMPARISONS, beyond, kind_of, refuse_rounding

_LONG = 2**40
Typed = tuple[Any, Any]  # a type, and a value of it or None


def check_containers(context: Any, builder: Any, function: Any, args: list[Typed]) -> None:
    numbers = [number for kind, value in args for number in _numbers(builder, kind, value)]
    has_containers = any(kind_of(kind) == "?" for kind, _ in args)
    has_lists = any(isinstance(kind, Items) for kind, _ in args)
    wholes = [value for kind, value in args if types.unliteral(kind) == types.int64]
    if function is min or function is max:
        _check_mixture(context, builder, numbers)
    elif has_containers and any(function is each for each in (operator.contains, *COMPARISONS)):
        _check_mixture(context, builder, numbers)
        for kind, value in numbers:
            if kind == "f" and value is not None:  # Python takes the very same NaN for equal
                problem = "a list or tuple cannot be searched or compared with a NaN in it"
                raise_if(context, builder, builder.fcmp_unordered("uno", value, value), problem)
    elif function is enumerate or (has_lists and (function is operator.mul or function is operator.imul)):
        for value in wholes:
            raise_if(context, builder, beyond(builder, value, _LONG), "the count is too large")


def with_a_safe_step(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """A slice whose steps cannot wrap. No list is long enough to tell the difference."""
    made = context.make_helper(builder, kind, value)
    longest = builder.select(builder.icmp_signed("<", made.step, WORD(0)), WORD(-_LONG), WORD(_LONG))
    made.step = builder.select(beyond(builder, made.step, _LONG), longest, made.step)
    return made._getvalue()


def _check_mixture(context: Any, builder: Any, numbers: list[Typed]) -> None:
    """numba compares a whole number with a float by rounding it."""
    if not {"i", "f"} <= {kind for kind, _ in numbers}:
        return
    unseen = any(kind == "i" and value is None for kind, value in numbers)
    for kind, value in numbers:
        if value is not None and kind == "i":
            refuse_rounding(context, builder, value)
        elif value is not None and unseen:
            coarse = builder.xor(is_finite(builder, value, 2.0**53), is_finite(builder, value, 2.0**64))
            raise_if(context, builder, coarse, "so large a float cannot be sought among whole numbers")


def _numbers(builder: Any, kind: Any, value: Any) -> Iterator[Typed]:
    """The whole numbers and floats in a value. Those in a list have a kind, but no one value."""
    kind = types.unliteral(getattr(kind, "this", kind))  # a method stands for its list
    if isinstance(kind, types.BaseTuple):
        for place, member in enumerate(kind):
            yield from _numbers(builder, member, value and builder.extract_value(value, place))
    elif isinstance(bare(kind), Items | DictValues):
        yield from _numbers(builder, bare(kind).iterator_type.yield_type, None)
    elif isinstance(kind, SetRef):
        yield from _numbers(builder, kind.entries, None)
    elif kind in (types.int64, types.float64):
        yield kind_of(kind), value
