"""What compiled rules can see of a record, worked out from its annotations. Each field is one 64-bit word."""

import inspect
from dataclasses import dataclass
from enum import Enum, EnumType
from functools import cache, cached_property
from typing import Any, ClassVar, Literal, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from ..errors import RuleError
from .annotations import choices_of, unwrap
from .records import Column, Fixed, Record, Trial

NOTHING = -(2**63)
"""The word that stands for None."""


@dataclass(frozen=True)
class FieldType:
    kind: Literal["int", "float", "bool", "text", "record", "list", "tuple", "dict", "table", "set"]
    """A table is a dict that never changes."""
    of: Any = None
    """A record's class, or the FieldType of a list's items or a dict's values."""
    optional: bool = False
    key: "FieldType | None" = None
    enum: Any = None
    """Of a text that stands for an enum's member."""
    loose: bool = False
    """Rules may grow it without bound, or put one of their own in its place. So its items can move."""

    def records(self) -> list[type]:
        if self.kind == "record":
            return [self.of]
        return [record for part in (self.key, self.of) if part for record in part.records()]


@dataclass(frozen=True)
class Slot:
    index: int
    type: FieldType
    column: Column | None = None
    choices: tuple[str, ...] = ()

    def is_constant(self) -> bool:
        """A field such as `Literal[4]` is compiled in, so that loops over it unroll and branches on it go."""
        return len(self.choices) == 1 and not self.type.optional


def is_record(value: Any) -> bool:
    return (
        isinstance(value, type)
        and get_origin(value) is None
        and issubclass(value, Record | Fixed | BaseModel)
    )


def is_ours(owner: type) -> bool:
    """Whether a class is the engine's or a built-in game's. Their lists have a fixed room, for speed."""
    return owner.__module__.partition(".")[0] == __name__.partition(".")[0]


def is_plain_enum(value: Any) -> bool:
    """One whose members are neither numbers nor texts."""
    return isinstance(value, EnumType) and not issubclass(value, int | str)


def text_of(member: Enum) -> str:
    """What stands for a member of a plain enum, in a word and in a column."""
    return member.value if all(isinstance(each.value, str) for each in type(member)) else member.name


def field_type_of(
    annotation: Any, fixed: bool = False, own: bool = False, replaced: bool = False
) -> FieldType | None:
    """None for what rules cannot read, such as a set of records. `own` is for a designer's field, and
    `replaced` for one that rules can set."""
    bare, _, optional = unwrap(annotation)
    if is_plain_enum(bare):
        return FieldType("text", optional=optional, enum=bare)
    if choices := choices_of(bare):
        bare = str if isinstance(choices[0], str) else type(choices[0])
    if bare in (int, float, bool):
        return FieldType(bare.__name__, optional=optional)
    if bare is str:
        return FieldType("text", optional=optional)
    if is_record(generic := get_origin(bare)) and issubclass(generic, Record):
        bare = _filled_in(generic, get_args(bare))
    if is_record(bare):
        return None if issubclass(bare, Trial) else FieldType("record", bare, optional)
    changes = generic in (list, dict, set) and not fixed
    loose = own and (changes or replaced)
    parts = [field_type_of(arg, fixed, own, loose) for arg in get_args(bare) if arg is not ...]
    if not parts or None in parts:
        return None
    if generic is dict and own and len(parts) == 2:
        return FieldType("dict" if changes else "table", parts[1], optional, parts[0], loose=loose)
    if generic is set and own and changes and parts[0] and not parts[0].of:  # others have no steady order
        return FieldType("set", parts[0], optional, loose=loose)
    if generic in (list, tuple) and len(set(parts)) == 1:
        return FieldType("list" if changes else "tuple", parts[0], optional, loose=loose)
    return None


@cache
def _filled_in(generic: Any, types: tuple[Any, ...]) -> type:
    """`Pool[Zombie]` as a class of its own, whose fields are of zombies. A plain `Pool` is packed as one."""
    given = dict(zip(generic.__parameters__, types, strict=True))
    fields = {}
    for name, hint in _annotations(generic).items():
        if blanks := getattr(hint, "__parameters__", ()):
            hint = hint[tuple(given[blank] for blank in blanks)]
        fields[name] = given.get(hint, hint)
    name = f"{generic.__name__}[{', '.join(getattr(each, '__name__', str(each)) for each in types)}]"
    return type(name, (generic,), {"__annotations__": fields, "__generic__": generic})


def slots(record: type) -> dict[str, Slot]:
    """The fields that rules can read. Those of a scenario's models include typed cached properties."""
    return _slots(record)


@cache
def _slots(record: type) -> dict[str, Slot]:
    found: dict[str, Slot] = {}
    for name, annotation in _annotations(record).items():
        own = not is_ours(_declarer(record, name))
        field_type = field_type_of(annotation, issubclass(record, BaseModel), own, issubclass(record, Record))
        bare, marks, _ = unwrap(annotation)
        column = next((mark for mark in marks if isinstance(mark, Column)), None)
        choices = tuple(map(text_of, bare)) if is_plain_enum(bare) else choices_of(bare)
        if column and not _fits_column(record, field_type, choices):
            raise RuleError(
                f"{record.__name__}.{name} cannot be a column. A column is an int, a float or a bool of a "
                "Record, or a Literal of texts or an enum on the Trial."
            )
        if field_type is not None:
            found[name] = Slot(len(found), field_type, column, choices)
    return found


def _declarer(record: type, name: str) -> type:
    return next((base for base in record.__mro__ if name in inspect.get_annotations(base)), None) or next(
        base for base in record.__mro__ if name in vars(base)
    )


@cache
def fields_of(record: type) -> dict[str, Any]:
    """The annotation of each field, whether rules can read it or not."""
    hints = _annotations(record).items()
    return {name: hint for name, hint in hints if hint is not None and get_origin(hint) is not ClassVar}


def _fits_column(record: type, field_type: FieldType | None, choices: tuple[Any, ...]) -> bool:
    if field_type is None or field_type.optional or not issubclass(record, Record):
        return False
    if field_type.kind == "text":
        return issubclass(record, Trial) and 0 < len(choices) < 128
    return field_type.kind in ("int", "float", "bool")


def _annotations(record: type) -> dict[str, Any]:
    if not issubclass(record, BaseModel):
        try:
            return get_type_hints(record, include_extras=True)
        except NameError as error:
            raise RuleError(f"{record.__name__}: {error}. Define records at the top of their file.") from None
    record.model_rebuild()
    annotations = {name: field.annotation for name, field in record.model_fields.items()}
    for base in reversed(record.__mro__):
        for name, member in vars(base).items():
            if isinstance(member, cached_property):
                annotations[name] = get_type_hints(member.func).get("return")
    return annotations


@cache
def records_under(record: type) -> tuple[type, ...]:
    """`record`, and every class that can be reached from it."""
    found = [record]
    for each in found:
        reached = (other for slot in slots(each).values() for other in slot.type.records())
        found.extend(other for other in dict.fromkeys(reached) if other not in found)
    return tuple(found)
