"""The numba types of records, lists, dicts and texts."""

from typing import Any, get_args, get_origin, get_type_hints

from llvmlite import ir
from numba.core import types
from numba.core.typeconv import Conversion
from numba.extending import models, register_model

from ..rules import FieldType, Record, Subset, field_type_of, slots

WORD = ir.IntType(64)
ADDRESS = WORD.as_pointer()
SAY_WHAT_IT_HOLDS = "Say so where it is made, as in hand: list[int] = []"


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


class Blank(Ref):
    """That of a record which a rule is making, and whose fields can be set even if it is fixed."""

    def __init__(self, record: type) -> None:
        super().__init__(record)
        self.changes = True


class Never(types.Dummy):
    """Of the items of a list that is known only to start empty."""

    def unify(self, typing: Any, other: Any) -> Any:
        return other


NEVER = Never("nothing")


class Items(types.IterableType):
    """The address of a list or a tuple. The items of a `loose` one may have moved: see `arena`."""

    def __init__(self, item: Any, changes: bool, loose: bool = False) -> None:
        self.item, self.changes, self.loose = item, changes, loose
        self.mutable = changes
        self.width = len(flattened(item))
        super().__init__(f"{'loose ' * loose}{'list' if changes else 'tuple'} of {item}")

    @property
    def key(self) -> tuple[Any, bool, bool]:
        return self.item, self.changes, self.loose

    def tag(self, part: str) -> str | None:
        """Loose lists of all types share their tags, since one's words are used again for another."""
        return part if self.loose else f"{part} of {self}" if self.changes else None

    @property
    def iterator_type(self) -> "Cursor":
        return Cursor(self)

    def unify(self, typing: Any, other: Any) -> Any:
        if isinstance(other, types.BaseTuple) and not self.changes:
            return Items(self.item, False, True) if joined(typing, self.item, *other) == self.item else None
        if not isinstance(other, Items) or any(each.changes and not each.loose for each in (self, other)):
            return None
        item = joined(typing, self.item, other.item)
        return item and Items(item, self.changes and other.changes, self.loose or other.loose)

    def can_convert_to(self, typing: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, Items) and self.unify(typing, other) == other else None


def made_list(item: Any) -> Items:
    return Items(item, changes=True, loose=True)


class DictValues(types.IterableType):
    """The values of a dict, which is a list of its `entries`."""

    place: int | None = 1

    def __init__(self, entries: Items) -> None:
        self.entries = entries
        super().__init__(f"{type(self).__name__} of {entries}")

    @property
    def key(self) -> Items:
        return self.entries

    @property
    def iterator_type(self) -> "Cursor":
        return Cursor(self.entries, self.place, is_of_a_dict=True)


class DictKeys(DictValues):
    place = 0


class DictPairs(DictValues):
    place = None


class DictRef(DictValues):
    """The address of a dict. To go through one is to go through its keys."""

    place = 0

    @property
    def mutable(self) -> bool:
        return self.entries.changes

    def unify(self, typing: Any, other: Any) -> Any:
        entries = isinstance(other, DictRef) and typing.unify_pairs(self.entries, other.entries)
        kind = type(self if isinstance(self, CounterRef) else other)  # a dict is never cast to the other
        return kind(entries) if entries else None

    def can_convert_to(self, typing: Any, other: Any) -> Any:
        return Conversion.safe if self.unify(typing, other) == other else None


class CounterRef(DictRef):
    """That of a `Counter`."""


class SetRef(types.Type):
    """The address of a set, which is a list of its `entries`. It cannot be gone through."""

    mutable = True

    def __init__(self, entries: Items) -> None:
        self.entries = entries
        super().__init__(f"set of {entries.item}")

    @property
    def key(self) -> Items:
        return self.entries

    def unify(self, typing: Any, other: Any) -> Any:
        entries = isinstance(other, SetRef) and typing.unify_pairs(self.entries, other.entries)
        return SetRef(entries) if entries else None

    def can_convert_to(self, typing: Any, other: Any) -> Any:
        return Conversion.safe if self.unify(typing, other) == other else None


def pair_of(key: Any, value: Any) -> Any:
    return types.BaseTuple.from_types([key, value])


class Cursor(types.SimpleIteratorType):
    """Goes through a list, or through one `part` of each of its items."""

    def __init__(
        self, items: Items, part: int | None = None, backwards: bool = False, is_of_a_dict: bool = False
    ) -> None:
        self.items, self.part, self.backwards, self.is_of_a_dict = items, part, backwards, is_of_a_dict
        super().__init__(f"iter{self.key}", items.item if part is None else items.item[part])

    @property
    def key(self) -> tuple[Items, int | None, bool, bool]:
        return self.items, self.part, self.backwards, self.is_of_a_dict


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


class Member(Text):
    """A member of an enum whose members are neither numbers nor texts."""

    def __init__(self, enum: Any) -> None:
        self.enum = enum
        types.Type.__init__(self, enum.__name__)

    @property
    def key(self) -> Any:
        return self.enum


TEXT = Text()
CONTAINER = Items | DictValues | SetRef
ADDRESSED = Ref | CONTAINER
register_model(Never)(models.OpaqueModel)


@register_model(Ref)
@register_model(SubsetRef)
@register_model(Blank)
@register_model(Items)
@register_model(DictValues)
@register_model(DictKeys)
@register_model(DictPairs)
@register_model(DictRef)
@register_model(CounterRef)
@register_model(SetRef)
@register_model(Walk)
class _AddressModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, ADDRESS)


@register_model(Text)
@register_model(Member)
class _TextModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, WORD)


@register_model(Cursor)
class _CursorModel(models.StructModel):
    def __init__(self, manager: Any, cursor: Cursor) -> None:
        members = [("items", cursor.items), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, cursor, members + [("size", types.int64)] * cursor.is_of_a_dict)


def bare(kind: Any) -> Any:
    return kind.type if isinstance(kind, types.Optional) else kind


def numba_type(field_type: FieldType) -> Any:
    plain = {"int": types.int64, "float": types.float64, "bool": types.boolean, "text": TEXT}
    if field_type.enum:
        found = Member(field_type.enum)
    elif field_type.kind in plain:
        found = plain[field_type.kind]
    elif field_type.kind == "record":
        found = (SubsetRef if issubclass(field_type.of, Subset) else Ref)(field_type.of)
    elif field_type.kind == "set":
        found = SetRef(made_list(numba_type(field_type.of)))
    elif field_type.key:
        entry = pair_of(numba_type(field_type.key), numba_type(field_type.of))
        found = DictRef(Items(entry, field_type.kind == "dict", field_type.loose))
    else:
        found = Items(numba_type(field_type.of), field_type.kind == "list", field_type.loose)
    return types.Optional(found) if field_type.optional else found


def local_type(hint: Any) -> Any:
    """What an annotation in a rule stands for, or None. A list there holds a tuple as its members."""
    origin, args = get_origin(hint), get_args(hint)
    if named := hint if isinstance(hint, type) and hasattr(hint, "_fields") else None:
        origin, args = tuple, tuple(get_type_hints(hint).values())
    if origin not in (list, dict, set, tuple) or ... in args:
        field_type = field_type_of(hint, own=True, replaced=True)
        return field_type and numba_type(field_type)
    parts = [local_type(each) for each in args]
    if not parts or None in parts or (origin is not tuple and len(parts) != 1 + (origin is dict)):
        return None
    if origin is tuple:
        return types.BaseTuple.from_types(parts, named)
    if origin is dict:
        return DictRef(made_list(pair_of(*parts)))
    return made_list(parts[0]) if origin is list else SetRef(made_list(parts[0]))


def flattened(kind: Any) -> list[Any]:
    """What a value's words hold. A list holds a tuple as its members, one after another."""
    return (
        [part for each in kind for part in flattened(each)] if isinstance(kind, types.BaseTuple) else [kind]
    )


SCRATCH = Items(types.int64, changes=True)


def as_item(kind: Any) -> Any:
    """The type as which a list holds such a value, or None if it cannot."""
    kind = types.unliteral(kind)
    if isinstance(kind, types.BaseTuple):
        parts = [as_item(each) for each in kind]
        named = getattr(kind, "instance_class", None)
        return None if None in parts else types.BaseTuple.from_types(parts, named)
    if isinstance(kind, types.Optional):
        inner = None if isinstance(kind.type, types.BaseTuple) else as_item(kind.type)
        return inner and types.Optional(inner)
    if isinstance(kind, types.Integer | types.Float):
        return types.int64 if isinstance(kind, types.Integer) else types.float64
    return kind if isinstance(kind, ADDRESSED | Text | Never | types.Boolean | types.NoneType) else None


def joined(typing: Any, *kinds: Any) -> Any:
    """The type as which one list holds all of these, or None."""
    found = typing.unify_types(NEVER, *kinds)
    return None if found is None else as_item(found)


def lists_in(kind: Any) -> bool:
    """Whether such a value may be, or have in it, a loose list."""
    return any(
        isinstance(each := getattr(bare(part), "entries", bare(part)), Items) and each.loose
        for part in flattened(bare(kind))
    )
