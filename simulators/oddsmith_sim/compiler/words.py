"""The LLVM code that reads and writes the words of records and lists."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from ..rules import NOTHING, slots
from .record_types import ADDRESS, ADDRESSED, NEVER, SAY_WHAT_IT_HOLDS, WORD, Ref, flattened


def call_written(
    builder: Any, name: str, write: Callable[..., Any], result: Any, args: Sequence[Any],
    *, inline: bool = True, is_shared: bool = False,
) -> Any:  # fmt: skip
    """Call a function that `write` writes once in each module. If it `is_shared`, the game keeps just one."""
    if (function := builder.module.globals.get(name)) is None:
        function = ir.Function(builder.module, ir.FunctionType(result, [each.type for each in args]), name)
        function.linkage = "linkonce_odr" if is_shared else "internal"
        function.attributes.add("alwaysinline" if inline else "noinline")
        inner = ir.IRBuilder(function.append_basic_block())
        value = write(inner, *function.args)
        inner.ret(value) if value else inner.ret_void()
    return builder.call(function, args)


def reader_of(kind: Any) -> Any:
    """What a rule calls with an address, for the numbers of this kind that lie there."""

    @intrinsic
    def at(typing: Any, address: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(signature.return_type))

        return types.CPointer(kind)(address), lower

    return at


def word_at(builder: Any, address: Any, index: Any) -> Any:
    return builder.gep(address, [WORD(index) if isinstance(index, int) else index], inbounds=True)


def tagged(builder: Any, access: Any, tag: str | None) -> Any:
    """Tell LLVM that words with different tags never overlap, and that those with none never change."""
    module = builder.module
    if tag is None:
        access.set_metadata("invariant.load", module.add_metadata([]))
    else:
        kind = module.add_metadata([tag, module.add_metadata(["oddsmith"]), WORD(0)])
        access.set_metadata("tbaa", module.add_metadata([kind, kind, WORD(0)]))
    return access


def raise_if(context: Any, builder: Any, failed: Any, message: str, kind: type = ValueError) -> None:
    """The runner plays the trial again uncompiled, so the message is seen only if Python does not fail."""
    with cgutils.if_unlikely(builder, failed):
        context.call_conv.return_user_exc(builder, kind, (message,))


def is_finite(builder: Any, value: Any, limit: float = math.inf) -> Any:
    size = builder.call(builder.module.declare_intrinsic("llvm.fabs", [value.type]), [value])
    return builder.fcmp_ordered("<", size, value.type(limit))


def load(context: Any, builder: Any, place: Any, wanted: Any, tag: str | None) -> Any:
    if isinstance(wanted, types.BaseTuple):
        parts = [load(context, builder, at, kind, tag) for at, kind in _members(builder, place, wanted)]
        return context.make_tuple(builder, wanted, parts)
    if isinstance(wanted, ADDRESSED):
        address = tagged(builder, builder.load(builder.bitcast(place, ADDRESS.as_pointer())), tag)
        # Knowing that it is safe to read lets LLVM lift loads out of loops and branches.
        size = 8 * (max(1, len(slots(wanted.record))) if isinstance(wanted, Ref) else 2)
        address.set_metadata("dereferenceable", builder.module.add_metadata([WORD(size)]))
        address.set_metadata("align", builder.module.add_metadata([WORD(8)]))
        return address
    return from_word(context, builder, tagged(builder, builder.load(place), tag), wanted)


def store(context: Any, builder: Any, place: Any, given: Any, value: Any, tag: str | None) -> None:
    if isinstance(given, types.BaseTuple):
        for index, (at, kind) in enumerate(_members(builder, place, given)):
            store(context, builder, at, kind, builder.extract_value(value, index), tag)
    elif isinstance(given, ADDRESSED):
        tagged(builder, builder.store(value, builder.bitcast(place, ADDRESS.as_pointer())), tag)
    else:
        tagged(builder, builder.store(to_word(context, builder, given, value), place), tag)


def _members(builder: Any, place: Any, kinds: Any) -> list[tuple[Any, Any]]:
    starts = accumulate((len(flattened(kind)) for kind in kinds), initial=0)
    return [(word_at(builder, place, start), kind) for start, kind in zip(starts, kinds, strict=False)]


def from_word(context: Any, builder: Any, word: Any, wanted: Any) -> Any:
    if isinstance(wanted, types.Optional):
        optional = context.make_helper(builder, wanted)
        optional.valid = builder.icmp_signed("!=", word, WORD(NOTHING))
        optional.data = from_word(context, builder, word, wanted.type)
        return optional._getvalue()
    if wanted == NEVER:  # it was filled under another name
        raise_if(context, builder, cgutils.true_bit, f"what a list holds is not known. {SAY_WHAT_IT_HOLDS}")
    if wanted in (NEVER, types.none):
        return context.get_dummy_value()
    if isinstance(wanted, ADDRESSED):
        return builder.inttoptr(word, ADDRESS)
    if wanted == types.boolean:
        return builder.icmp_signed("!=", word, WORD(0))
    return builder.bitcast(word, ir.DoubleType()) if wanted == types.float64 else word


def to_word(context: Any, builder: Any, given: Any, value: Any) -> Any:
    if isinstance(given, types.Optional):
        optional = context.make_helper(builder, given, value)
        if given.type == types.int64:
            taken = builder.and_(optional.valid, builder.icmp_signed("==", optional.data, WORD(NOTHING)))
            raise_if(context, builder, taken, "a field that may be None cannot hold -2**63")
        if given.type == types.float64:
            optional.data = builder.fadd(optional.data, ir.DoubleType()(0))  # -0.0 would be NOTHING
        return builder.select(
            optional.valid, to_word(context, builder, given.type, optional.data), WORD(NOTHING)
        )
    if given in (NEVER, types.none):
        return WORD(NOTHING)
    if isinstance(given, ADDRESSED):
        return builder.ptrtoint(value, WORD)
    if isinstance(given, types.Boolean):
        return builder.zext(value, WORD)
    return builder.bitcast(value, WORD)
