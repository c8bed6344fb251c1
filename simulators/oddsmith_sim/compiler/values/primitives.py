"""The compiled stand-ins for the few functions that rules call and that are not rules."""

import inspect
import math
import sys
from typing import Any

from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin

from ...rules import (
    DIE_BY_DIE,
    LIST_HEADER,
    SCRATCH_SIZE,
    clamped,
    is_heard,
    note,
    position,
    rekeyed,
    report,
    rule,
    scratch,
    totalled,
    u64,
    witnessed,
)
from ..record_types import SCRATCH, TEXT, WORD, Items, bare
from ..words import word_at
from . import counters, dicts, lists, sets
from .cells import CELLS
from .operations import item_at, length
from .subsets import BITS


@intrinsic
def nothing(typing: Any, trial: Any, wording: Any, *details: Any) -> Any:
    signature = types.none(trial, wording, types.StarArgTuple.from_types(details))
    return signature, lambda context, builder, signature, args: context.get_dummy_value()


@infer_global(report)
class AnyKeywords(AbstractTemplate):
    """An intrinsic cannot take any keyword, as this must."""

    def generic(self, args: Any, keywords: Any) -> Any:
        names = [*(f"_{place}" for place in range(len(args))), *keywords]
        parameters = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in names]
        return types.none(*args, *keywords.values()).replace(pysig=inspect.Signature(parameters))


lower_builtin(report, types.VarArg(types.Any))(lambda context, *_: context.get_dummy_value())


@intrinsic
def _unmarked(typing: Any, trial: Any, *values: Any) -> Any:
    signature = types.none(trial, types.StarArgTuple.from_types(values))
    return signature, lambda context, *_: context.get_dummy_value()


@intrinsic
def _die_by_die(typing: Any, trial: Any, dice: Any) -> Any:
    return types.int64(trial, dice), lambda *_: WORD(DIE_BY_DIE)


@intrinsic
def _unheard(typing: Any, trial: Any, event: Any) -> Any:
    return types.boolean(trial, event), lambda *_: cgutils.false_bit


@intrinsic
def _witnessed(typing: Any, trial: Any, sides: Any, face: Any) -> Any:
    return face(trial, sides, face), lambda context, builder, signature, args: args[2]


@intrinsic
def _u64(typing: Any, value: Any) -> Any:
    value = bare(value)
    if value != TEXT and not isinstance(value, types.Integer | types.Boolean):
        return None
    signature = types.uint64(value if value in (TEXT, types.uint64) else types.int64)
    return signature, lambda context, builder, signature, args: args[0]


@intrinsic
def _scratch(typing: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = cgutils.alloca_once(builder, WORD, LIST_HEADER + SCRATCH_SIZE)
        builder.store(WORD(0), address)
        builder.store(WORD(SCRATCH_SIZE), word_at(builder, address, 1))
        return address

    return SCRATCH(), lower


@intrinsic
def _clamped(typing: Any, items: Items, index: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, index = args
        last = builder.sub(length(builder, items, address), WORD(1))
        index = builder.select(builder.icmp_signed("<", index, WORD(0)), WORD(0), index)
        index = builder.select(builder.icmp_signed(">", index, last), last, index)
        return item_at(context, builder, items, address, index)

    return items.item(items, types.int64), lower


_SUM_MENDS_ROUNDING = sys.version_info >= (3, 12)


@intrinsic
def _is_float(typing: Any, value: Any) -> Any:
    return types.boolean(value), lambda context, *_: cgutils.bool_t(isinstance(value, types.Float))


@rule
def added(total: Any, lost: Any, item: Any) -> Any:
    """One step of a `sum`, which ends by adding what rounding has `lost`."""
    after = total + item
    if _SUM_MENDS_ROUNDING and _is_float(after) and math.isfinite(after):
        lost += total - after + item if abs(total + 0.0) >= abs(item + 0.0) else item - after + total
    return after, lost


@rule
def _sum(items: Any, start: Any = 0) -> Any:
    lost = 0
    for item in items:
        start, lost = added(start, lost, item)
    return start + lost


@rule
def _any(items: Any) -> bool:
    for item in items:
        if item:
            return True
    return False


@rule
def _all(items: Any) -> bool:
    for item in items:
        if not item:
            return False
    return True


BUILTINS: dict[Any, Any] = {sum: _sum, any: _any, all: _all}
BUILTINS |= lists.BUILTINS | dicts.BUILTINS | sets.BUILTINS | counters.BUILTINS
"""What takes the place of the built-in functions that numba lacks, or has only for its own lists."""

STAND_INS: dict[Any, Any] = {
    note: nothing,
    report: report,
    is_heard: _unheard,
    rekeyed: nothing,
    position: _unmarked,
    totalled: _die_by_die,
    witnessed: _witnessed,
    scratch: _scratch,
    clamped: _clamped,
    u64: _u64,
    **BITS,
    **CELLS,
}
