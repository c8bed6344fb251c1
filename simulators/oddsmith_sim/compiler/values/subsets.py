"""Goes through a `Subset` by its bits, so that a record which is no member costs nothing."""

from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer
from numba.extending import intrinsic, lower_builtin, models, register_model

from ...rules import highest_bit, lowest_bit, slots
from ..record_types import WORD, Ref, SubsetRef, numba_type
from .operations import get_field, item_at, length


class _Members(types.SimpleIteratorType):
    def __init__(self, subset: Ref) -> None:
        self.subset = subset
        self.records, self.bits = (numba_type(slots(subset.record)[n].type) for n in ("records", "bits"))
        super().__init__(f"iter({subset})", self.records.item)

    @property
    def key(self) -> Ref:
        return self.subset


@register_model(_Members)
class _MembersModel(models.StructModel):
    """`word` is the index of the word in hand, and `ahead` has a 1 for each of its bits yet to be passed."""

    def __init__(self, manager: Any, kind: _Members) -> None:
        counter = types.EphemeralPointer(types.int64)
        parts = [("records", kind.records), ("bits", kind.bits), ("word", counter), ("ahead", counter)]
        super().__init__(manager, kind, parts)


@infer
class _GoThrough(AbstractTemplate):
    key = "getiter"

    def generic(self, args: Any, keywords: Any) -> Any:
        (subset,) = args
        return _Members(subset)(subset) if isinstance(subset, SubsetRef) else None


@lower_builtin("getiter", SubsetRef)
def _begin(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    members = context.make_helper(builder, signature.return_type)
    members.records = get_field(context, builder, signature.args[0], args[0], "records")
    members.bits = get_field(context, builder, signature.args[0], args[0], "bits")
    members.word = cgutils.alloca_once_value(builder, WORD(0))
    members.ahead = cgutils.alloca_once_value(builder, WORD(-1))
    return members._getvalue()


@lower_builtin("iternext", _Members)
@iternext_impl(RefType.UNTRACKED)
def _step(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    kind = signature.args[0]
    members = context.make_helper(builder, kind, args[0])
    look, move_on, found, end = (builder.append_basic_block() for _ in range(4))
    result.set_valid(False)
    builder.branch(look)
    with builder.goto_block(look):  # a subset has at least one word
        word = builder.load(members.word)
        bits = builder.and_(
            item_at(context, builder, kind.bits, members.bits, word), builder.load(members.ahead)
        )
        builder.cbranch(builder.icmp_unsigned("!=", bits, WORD(0)), found, move_on)
    with builder.goto_block(move_on):
        following = builder.add(word, WORD(1))
        is_more = builder.icmp_signed("<", following, length(builder, kind.bits, members.bits))
        builder.store(builder.select(is_more, following, word), members.word)
        builder.store(builder.sext(is_more, WORD), members.ahead)
        builder.cbranch(is_more, look, end)
    with builder.goto_block(found):
        builder.store(builder.xor(bits, builder.neg(bits)), members.ahead)
        place = builder.add(builder.shl(word, WORD(6)), builder.cttz(bits, cgutils.true_bit))
        result.set_valid(True)
        result.yield_(item_at(context, builder, kind.records, members.records, place))
        builder.branch(end)
    builder.position_at_end(end)


@intrinsic
def _lowest_bit(typing: Any, bits: Any) -> Any:
    return types.int64(types.uint64), lambda _, builder, __, args: builder.cttz(args[0], cgutils.true_bit)


@intrinsic
def _highest_bit(typing: Any, bits: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sub(WORD(63), builder.ctlz(args[0], cgutils.true_bit))

    return types.int64(types.uint64), lower


BITS: dict[Any, Any] = {lowest_bit: _lowest_bit, highest_bit: _highest_bit}
