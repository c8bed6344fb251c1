"""Packs the records of a trial into one array of words, for compiled rules to play on."""

import struct
from array import array
from collections.abc import Collection, Set
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import RuleError, Uncompilable
from .bits import code_of
from .layout import NOTHING, FieldType, Slot, fields_of, is_ours, slots, text_of
from .records import Record, Trial

LIST_HEADER = 2
"""A list is its length, its room in words, then its items. A dict is a list of keys, each with its value."""
LINE = 8
"""The words that are restored at a time, before each trial."""
_CHANGING = Record, list, dict, set
_CONTAINERS: dict[str, type] = {"list": list, "dict": dict, "tuple": Collection, "table": dict, "set": set}


@dataclass(frozen=True)
class Image:
    """The trial's record, then all that rules can change, then all that they only read."""

    words: NDArray[np.int64]
    pointers: NDArray[np.intp]
    """Which words hold the byte offset of a record or a list."""
    changing: slice
    places: dict[int, int]
    """The first word of each changing record or list, by its `id`."""
    texts: Collection[str]

    def placed(self) -> NDArray[np.int64]:
        """A copy for one thread, with offsets turned into addresses."""
        words = on_lines(self.words, self.changing.start)
        words[self.pointers] += words.ctypes.data
        return words


def on_lines(words: NDArray[np.int64], first: int = 0) -> NDArray[np.int64]:
    """A copy in which word `first` begins a line of the processor's cache, and whose last line is whole."""
    block = np.zeros(len(words) + 2 * LINE, np.int64)
    block = block[-(block.ctypes.data // 8 + first) % LINE :]
    block[: len(words)] = words
    return block


def pack(trial: Trial, without: Collection[str] = ()) -> Image:
    """Fixed fields that are named in `without` stay empty. Such an image is only for comparing."""
    packer = _Packer(without)
    packer.place(trial, FieldType("record", type(trial)))
    for value, field_type, region, start in packer.waiting:  # it grows as more is reached
        packer.fill(value, field_type, region, start)
    changing, fixed = packer.regions
    origins = (0, len(changing))
    words = np.array(changing + fixed, np.int64)
    pointers = np.array([origins[region] + index for region, index, _ in packer.pointers], np.intp)
    words[pointers] = [8 * (origins[region] + start) for _, _, (region, start) in packer.pointers]
    places = {key: start for (key, _), (region, start) in packer.placed.items() if region == 0}
    return Image(words, pointers, slice(len(slots(type(trial))), len(changing)), places, packer.texts)


@cache
def _fields(record: type) -> list[tuple[str, Slot, bool, bool]]:
    return [
        (n, slot, slot.is_constant(), slot.type.kind in ("int", "bool")) for n, slot in slots(record).items()
    ]


def _capacity(items: Any) -> int:
    return 2 * len(items) if isinstance(items, dict) else max(len(items), getattr(items, "capacity", 0))


def _refuse_hidden_columns(actual: type, declared: type) -> None:
    if actual is not declared and issubclass(actual, Record):
        for name, slot in slots(actual).items():
            if slot.column and slots(declared).get(name) != slot:
                raise RuleError(
                    f"{actual.__name__}.{name} is a column, in a field of {declared.__name__}. "
                    f"Move the column to {declared.__name__}."
                )


@cache
def _class_constants(record: type) -> list[str]:
    """Compiled rules read these from the class."""
    names = (name for base in record.__mro__ if not is_ours(base) for name in vars(base))
    return sorted({name for name in names if not name.startswith("__")} - fields_of(record).keys())


def _refuse_a_constant_of_its_own(value: Record) -> None:
    record: type = type(value)
    for name in _class_constants(record):
        if name in vars(value):
            raise Uncompilable(
                f"{value} has a {name} of its own, but that is no field of {record.__name__}. "
                f"Declare it in the class with a type, as in {name}: {type(vars(value)[name]).__name__} = ..."
            )


class _Packer:
    def __init__(self, without: Collection[str]) -> None:
        self.without = without
        self.regions = array("q"), array("q")
        self.placed: dict[tuple[int, Any], tuple[int, int]] = {}
        self.texts: set[str] = set()
        self.types: dict[int, FieldType] = {}
        self.waiting: list[tuple[Any, FieldType, int, int]] = []
        self.pointers: list[tuple[int, int, tuple[int, int]]] = []

    def place(self, value: Any, field_type: FieldType) -> tuple[int, int]:
        key = id(value), (field_type.kind, field_type.of, field_type.loose)
        if (found := self.placed.get(key)) is None:
            if isinstance(value, _CHANGING):
                self.refuse_a_second_copy(value, field_type)
            if field_type.kind == "record":
                if not isinstance(value, getattr(field_type.of, "__generic__", field_type.of)):
                    raise TypeError
                _refuse_hidden_columns(type(value), field_type.of)
                if isinstance(value, Record):
                    _refuse_a_constant_of_its_own(value)
                region, size = int(not isinstance(value, Record)), max(1, len(slots(field_type.of)))
            else:
                if not isinstance(value, _CONTAINERS[field_type.kind]) or isinstance(value, str):
                    raise TypeError
                if isinstance(value, Set) != (field_type.kind == "set"):
                    raise TypeError
                if isinstance(value, dict) != bool(field_type.key):
                    raise TypeError
                if hasattr(value, "__missing__"):
                    raise Uncompilable(
                        f"a compiled rule cannot use a {type(value).__name__}. Make the field a plain dict, "
                        "and write: counts[face] = counts.get(face, 0) + 1"
                    )
                region, size = int(field_type.kind in ("tuple", "table")), LIST_HEADER + _capacity(value)
            words = self.regions[region]
            found = self.placed[key] = region, len(words)
            self.waiting.append((value, field_type, region, len(words)))
            words.frombytes(bytes(8 * size))
        return found

    def refuse_a_second_copy(self, value: Any, field_type: FieldType) -> None:
        """Under two types it would be packed twice, and a change to one would not show in the other."""
        first = self.types.get(id(value))
        if first is None:
            self.types[id(value)] = field_type
            return
        if field_type.kind == "record":
            raise Uncompilable(
                f"{value} is both in a field of {first.of.__name__} and in one of {field_type.of.__name__}. "
                "Give the two fields one type."
            )
        if {first.kind, field_type.kind} & {"list", "dict", "set"}:
            name = type(value).__name__.replace("Room", "list")
            raise Uncompilable(
                f"the {name} {value!r:.60} is in two fields of different types, or is the scenario's own. "
                f"Give each its own copy: {name}(...)."
            )

    def fill(self, value: Any, field_type: FieldType, region: int, start: int) -> None:
        if field_type.kind == "record":
            owner, words, without = field_type.of, self.regions[region], self.without if region else ()
            for name, slot, is_constant, is_whole in _fields(owner):
                item = getattr(value, name)
                if is_constant and item != slot.choices[0] and not slot.type.enum:
                    raise RuleError(f"{owner.__name__}.{name} can only be {slot.choices[0]!r}.")
                if name in without:
                    continue
                # The commonest cases are spared a call: a sweep of quick trials is mostly packing.
                if is_whole and type(item) is int and NOTHING < item < 2**63:
                    words[start + slot.index] = item
                elif item is None and slot.type.optional:
                    words[start + slot.index] = NOTHING
                elif not (item is False and is_whole):
                    self.put(item, slot.type, region, start + slot.index, owner, name)
        else:
            self.regions[region][start : start + LIST_HEADER] = array("q", (len(value), _capacity(value)))
            first = start + LIST_HEADER
            if field_type.key:
                for place, (key, item) in enumerate(value.items()):
                    self.put(key, field_type.key, region, first + 2 * place, dict, "key")
                    self.put(item, field_type.of, region, first + 2 * place + 1, dict, "value")
            else:
                for index, item in enumerate(
                    sorted(value, key=repr) if isinstance(value, set) else value, first
                ):
                    self.put(item, field_type.of, region, index, list, "item")

    def put(self, value: Any, field_type: FieldType, region: int, index: int, owner: type, name: str) -> None:
        kind = field_type.kind
        try:
            if value is None and field_type.optional:
                word = NOTHING
            elif kind == "int" or kind == "bool":
                word = bool(value) if kind == "bool" and value in (0, 1) else value.__index__()
                if not NOTHING < word < 2**63:
                    raise TypeError
            elif kind == "text":
                if field_type.enum:
                    if not isinstance(value, field_type.enum):
                        raise TypeError
                    value = text_of(value)
                word = code_of(value)
                self.texts.add(value)
            elif kind == "float":
                (word,) = struct.unpack("q", struct.pack("d", value + 0.0))  # -0.0 would be NOTHING
            else:
                self.pointers.append((region, index, self.place(value, field_type)))
                return
        except (TypeError, AttributeError):
            named = field_type.of if kind == "record" else field_type.enum
            wanted = named.__name__ if named else {"int": "64-bit int", "table": "dict"}.get(kind, kind)
            is_unsteady = isinstance(value, Set) and kind != "set"  # its order is another in each run
            raise (RuleError if is_unsteady else Uncompilable)(
                f"{owner.__name__}.{name} must hold a {wanted}, not {value!r:.100}. "
                "Change the value, or the field's type."
            ) from None
        self.regions[region][index] = word
