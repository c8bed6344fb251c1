"""The numba types of records, lists and texts, and how their words are read and written."""

import math
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model

from ..rules import NOTHING, FieldType, Record, Subset, slots

WORD = ir.IntType(64)
ADDRESS = WORD.as_pointer()


class Ref(types.Type):
    """The address of a record's words."""

    def __init__(self, record: type, unused: str | None = None) -> None:
        self.record = record
        self.unused = unused
        """A field that is None all through this build, so that what depends on it is left out."""
        self.changes = issubclass(record, Record)
        super().__init__(record.__name__)

    @property
    def key(self) -> tuple[type, str | None]:
        return self.record, self.unused


class SubsetRef(Ref):
    """That of a `Subset`, which has its own way of being gone through."""


class Items(types.IterableType):
    """The address of a list or a tuple."""

    def __init__(self, field_type: FieldType, changes: bool) -> None:
        self.of = field_type
        self.changes = changes
        self.item = numba_type(field_type)
        super().__init__(f"{'list' if changes else 'tuple'} of {self.item}")

    @property
    def key(self) -> tuple[FieldType, bool]:
        return self.of, self.changes

    def tag(self, part: str) -> str | None:
        return f"{part} of {self}" if self.changes else None

    @property
    def iterator_type(self) -> "Cursor":
        return Cursor(self)


class Scratch(Items):
    """A list on the stack of the rule that made it. Its own type lets the compiler see where it goes."""

    def __init__(self) -> None:
        super().__init__(FieldType("int"), changes=True)


class Cursor(types.SimpleIteratorType):
    def __init__(self, items: Items) -> None:
        self.items = items
        super().__init__(f"iter({items})", items.item)

    @property
    def key(self) -> Items:
        return self.items


class Walk(types.SimpleIteratorType):
    """Goes through a Queue."""

    def __init__(self, queue: Ref) -> None:
        self.following = numba_type(slots(queue.record)["first"].type)
        super().__init__(f"iter({queue})", self.following.type)

    @property
    def key(self) -> Any:
        return self.following


class Text(types.Type):
    """A text, as its code. It can be stored, compared, noted and used as a key for dice."""

    def __init__(self) -> None:
        super().__init__("str")


TEXT = Text()


@register_model(Ref)
@register_model(SubsetRef)
@register_model(Items)
@register_model(Scratch)
@register_model(Walk)
class _AddressModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, ADDRESS)


@register_model(Text)
class _TextModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, WORD)


@register_model(Cursor)
class _CursorModel(models.StructModel):
    def __init__(self, manager: Any, cursor: Cursor) -> None:
        members = [("items", cursor.items), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, cursor, members)


def bare(kind: Any) -> Any:
    return kind.type if isinstance(kind, types.Optional) else kind


def numba_type(field_type: FieldType) -> Any:
    plain = {"int": types.int64, "float": types.float64, "bool": types.boolean, "text": TEXT}
    if field_type.kind in plain:
        found = plain[field_type.kind]
    elif field_type.kind == "record":
        found = (SubsetRef if issubclass(field_type.of, Subset) else Ref)(field_type.of)
    else:
        found = Items(field_type.of, field_type.kind == "list")
    return types.Optional(found) if field_type.optional else found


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
    if isinstance(wanted, Ref | Items):
        address = tagged(builder, builder.load(builder.bitcast(place, ADDRESS.as_pointer())), tag)
        # Knowing that it is safe to read lets LLVM lift loads out of loops and branches.
        size = 8 * (max(1, len(slots(wanted.record))) if isinstance(wanted, Ref) else 2)
        address.set_metadata("dereferenceable", builder.module.add_metadata([WORD(size)]))
        address.set_metadata("align", builder.module.add_metadata([WORD(8)]))
        return address
    return from_word(context, builder, tagged(builder, builder.load(place), tag), wanted)


def store(context: Any, builder: Any, place: Any, given: Any, value: Any, tag: str | None) -> None:
    if isinstance(given, Ref | Items):
        tagged(builder, builder.store(value, builder.bitcast(place, ADDRESS.as_pointer())), tag)
    else:
        tagged(builder, builder.store(to_word(context, builder, given, value), place), tag)


def from_word(context: Any, builder: Any, word: Any, wanted: Any) -> Any:
    if isinstance(wanted, types.Optional):
        optional = context.make_helper(builder, wanted)
        optional.valid = builder.icmp_signed("!=", word, WORD(NOTHING))
        optional.data = from_word(context, builder, word, wanted.type)
        return optional._getvalue()
    if isinstance(wanted, Ref | Items):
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
    if isinstance(given, Ref | Items):
        return builder.ptrtoint(value, WORD)
    if isinstance(given, types.Boolean):
        return builder.zext(value, WORD)
    return builder.bitcast(value, WORD)
