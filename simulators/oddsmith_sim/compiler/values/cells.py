"""The compiled stand-ins for `rules.cells`. A cell is a plain word."""

import math
from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_constant
from numba.extending import intrinsic, models, register_model, typeof_impl

from ...rules import (
    LIST_HEADER,
    MEMO_WORDS,
    NOTHING,
    SCRATCH_SIZE,
    FieldType,
    box,
    is_none,
    item_of,
    new_cells,
    peek,
    rarely,
    recall,
    remember,
    size_of,
    spread,
    unbox,
    word_of,
)
from ..record_types import ADDRESS, SCRATCH, TEXT, WORD, numba_type
from ..words import from_word, store, tagged, to_word, word_at
from .arena import home_of
from .operations import holds


class Declared(types.Dummy):
    """The type of a `FieldType` that a rule names."""

    def __init__(self, field_type: FieldType) -> None:
        self.of = field_type
        super().__init__(str(numba_type(field_type)))

    @property
    def key(self) -> FieldType:
        return self.of


register_model(Declared)(models.OpaqueModel)
typeof_impl.register(FieldType)(lambda value, context: Declared(value))
lower_constant(Declared)(lambda context, *_: context.get_dummy_value())


@intrinsic
def _new_cells(typing: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = cgutils.alloca_once(builder, WORD, LIST_HEADER + SCRATCH_SIZE)
        for place in range(LIST_HEADER):
            builder.store(WORD(SCRATCH_SIZE), word_at(builder, address, place))
        return address

    return SCRATCH(), lower


@intrinsic
def _box(typing: Any, value: Any, as_type: Any = None) -> Any:
    as_type = as_type or types.Omitted(None)
    kind = numba_type(as_type.of) if isinstance(as_type, Declared) else types.unliteral(value)
    if kind != types.none and not holds(kind, value):
        return None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return WORD(NOTHING) if kind == types.none else to_word(context, builder, kind, args[0])

    return types.int64(kind, as_type), lower


@intrinsic
def _unbox(typing: Any, cell: Any, as_type: Declared) -> Any:
    kind = numba_type(as_type.of)
    return kind(types.int64, as_type), lambda context, builder, _, args: from_word(
        context, builder, args[0], kind
    )


@intrinsic
def _is_none(typing: Any, cell: Any) -> Any:
    return types.boolean(types.int64), lambda _, builder, __, args: builder.icmp_signed(
        "==", args[0], WORD(NOTHING)
    )


def _word(builder: Any, boxed: Any, index: Any) -> Any:
    """With no tag, so LLVM takes it that any rule may have changed it."""
    return builder.load(word_at(builder, builder.inttoptr(boxed, ADDRESS), index))


@intrinsic
def _peek(typing: Any, record: Any, slot: Any, name: Any) -> Any:
    return types.int64(types.int64, types.int64, name), lambda _, builder, __, args: _word(builder, *args[:2])


@intrinsic
def _size_of(typing: Any, items: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: _word(builder, args[0], 0)


@intrinsic
def _item_of(typing: Any, items: Any, index: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        home = home_of(builder, builder.inttoptr(args[0], ADDRESS))
        return builder.load(word_at(builder, home, builder.add(args[1], WORD(LIST_HEADER))))

    return types.int64(types.int64, types.int64), lower


@intrinsic
def _rarely(typing: Any, bits: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        flag = cgutils.true_bit.type
        expect = builder.module.declare_intrinsic("llvm.expect", [flag], ir.FunctionType(flag, [flag, flag]))
        return builder.call(expect, [builder.icmp_signed("!=", args[0], WORD(0)), cgutils.false_bit])

    return types.boolean(types.int64), lower


def _parts(kind: Any, way: tuple[int, ...] = ()) -> list[tuple[tuple[int, ...], Any]]:
    """What lies in a tuple and in those within it, each after the way to it."""
    if not isinstance(kind, types.BaseTuple):
        return [(way, kind)]
    return [part for place, each in enumerate(kind) for part in _parts(each, (*way, place))]


@intrinsic
def _spread(typing: Any, cells: Any, first: Any, facts: Any) -> Any:
    parts = _parts(facts)
    if len(parts) > SCRATCH_SIZE // 2 or not all(
        kind == TEXT or isinstance(kind, types.Number | types.Boolean) for _, kind in parts
    ):
        return None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        for place, (way, given) in enumerate(parts, LIST_HEADER):
            kind = TEXT if given == TEXT else types.float64
            value = context.cast(builder, reduce(builder.extract_value, way, args[2]), given, kind)
            word = word_at(builder, args[0], builder.add(args[1], WORD(place)))
            store(context, builder, word, kind, value, cells.tag("item"))
        return context.get_dummy_value()

    return types.none(cells, types.int64, facts), lower


@intrinsic
def _word_of(typing: Any, cell: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: args[0]


def _entry(builder: Any, memo: Any, key: Any) -> tuple[Any, Any]:
    """The addresses of a key's word and its number's. A newer key takes the place of an older."""
    mixed = builder.mul(key, WORD(0x2545F4914F6CDD1D))
    pair = builder.lshr(mixed, WORD(64 - (MEMO_WORDS // 2 - 1).bit_length()))
    first = word_at(builder, memo, builder.add(builder.shl(pair, WORD(1)), WORD(LIST_HEADER)))
    return first, word_at(builder, first, 1)


@intrinsic
def _recall(typing: Any, memo: Any, key: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        known, word = (tagged(builder, builder.load(each), "memo") for each in _entry(builder, *args))
        found = from_word(context, builder, word, types.float64)
        return builder.select(builder.icmp_signed("==", known, args[1]), found, found.type(math.nan))

    return types.float64(memo, types.uint64), lower


@intrinsic
def _remember(typing: Any, memo: Any, key: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        for place, kind, part in zip(_entry(builder, *args[:2]), signature.args[1:], args[1:], strict=True):
            store(context, builder, place, kind, part, "memo")
        return context.get_dummy_value()

    return types.none(memo, types.uint64, types.float64), lower


CELLS: dict[Any, Any] = {
    new_cells: _new_cells,
    box: _box,
    unbox: _unbox,
    is_none: _is_none,
    peek: _peek,
    rarely: _rarely,
    size_of: _size_of,
    item_of: _item_of,
    spread: _spread,
    word_of: _word_of,
    recall: _recall,
    remember: _remember,
}
