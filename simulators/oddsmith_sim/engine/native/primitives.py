"""The compiled stand-ins for the few engine functions that are not rules."""

from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic

from .. import bits, records
from ..image import LIST_HEADER
from ..layout import Shape
from .memory import TEXT, WORD, Items, word_at
from .operations import item_at, length


@intrinsic
def _note(typing: Any, trial: Any, wording: Any, *details: Any) -> Any:
    signature = types.none(trial, wording, types.StarArgTuple.from_types(details))
    return signature, lambda context, builder, signature, args: context.get_dummy_value()


@intrinsic
def _witnessed(typing: Any, trial: Any, sides: Any, face: Any) -> Any:
    return face(trial, sides, face), lambda context, builder, signature, args: args[2]


@intrinsic
def _u64(typing: Any, value: Any) -> Any:
    if value != TEXT and not isinstance(value, types.Integer | types.Boolean):
        return None
    signature = types.uint64(value if value in (TEXT, types.uint64) else types.int64)
    return signature, lambda context, builder, signature, args: args[0]


@intrinsic
def _scratch(typing: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = cgutils.alloca_once(builder, WORD, LIST_HEADER + records.SCRATCH_SIZE)
        builder.store(WORD(0), address)
        builder.store(WORD(records.SCRATCH_SIZE), word_at(builder, address, 1))
        return address

    return Items(Shape("int"), changes=True)(), lower


@intrinsic
def _clamped(typing: Any, items: Items, index: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, index = args
        last = builder.sub(length(builder, items, address), WORD(1))
        index = builder.select(builder.icmp_signed("<", index, WORD(0)), WORD(0), index)
        index = builder.select(builder.icmp_signed(">", index, last), last, index)
        return item_at(context, builder, items, address, index)

    return items.item(items, types.int64), lower


STAND_INS: dict[Any, Any] = {
    records.note: _note,
    records.witnessed: _witnessed,
    records.scratch: _scratch,
    records.clamped: _clamped,
    bits.u64: _u64,
}
