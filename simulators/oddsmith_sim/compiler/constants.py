"""The values that a rule reads from outside the trial, as compiled code has them."""

import struct
from enum import Enum
from types import CodeType
from typing import Any

import numba
from llvmlite import ir
from numba.core import types
from numba.core.imputils import lower_constant
from numba.core.registry import cpu_target
from numba.extending import typeof_impl

from ..rules import NOTHING, Event, Record, code_of, is_plain_enum, is_record, slots, text_of
from .record_types import (
    ADDRESS,
    TEXT,
    WORD,
    DictRef,
    Items,
    Member,
    Ref,
    Text,
    bare,
    joined,
    numba_type,
    pair_of,
)

_LONGEST_RANGE = 100_000
Words = list["int | Words"]
"""A list among them stands for the address of its own words."""


class Word(str):
    """A text in a rule's source, or a member of an enum, to be compiled as its code."""

    kind: Text = TEXT

    def __bool__(self) -> bool:
        return self.kind != TEXT or len(self) > 0


typeof_impl.register(Word)(lambda word, context: word.kind)
lower_constant(Text)(lambda context, builder, kind, text: WORD(code_of(text)))


class Constant:
    """A list, a dict or a fixed record. It raises a TypeError if that cannot be laid out in words."""

    def __init__(self, value: Any, kind: Any = None) -> None:
        self.texts: set[str] = set()
        self.classes: dict[type, None] = {}
        """Of the records and the enums' members in it."""
        self.fields: dict[tuple[str, ...], None] = {}
        """Of its named tuples, which its kind does not spell out."""
        self._is_true = bool(value)
        try:
            self.kind = _kind_of(value) if kind is None else kind
            (self.words,) = self._words(value, self.kind)
        except (ValueError, AttributeError, RecursionError, struct.error) as error:
            raise TypeError from error

    def __bool__(self) -> bool:
        return self._is_true

    def _words(self, value: Any, kind: Any) -> Words:
        if value is None and (kind == types.none or isinstance(kind, types.Optional)):
            return [NOTHING]
        kind = bare(kind)
        if isinstance(value, Enum):
            self.classes[type(value)] = None
        if isinstance(kind, types.BaseTuple):
            self.fields[getattr(kind, "fields", ())] = None
            return [word for pair in zip(value, kind, strict=True) for word in self._words(*pair)]
        if isinstance(kind, Ref):
            if kind.changes or not isinstance(value, kind.record):
                raise TypeError
            self.classes[kind.record] = None
            fields = [
                (getattr(value, name), numba_type(slot.type)) for name, slot in slots(kind.record).items()
            ]
            return [[word for pair in fields for word in self._words(*pair)] or [0]]
        if isinstance(kind, Items | DictRef):
            items, kind = (value.items(), kind.entries) if isinstance(kind, DictRef) else (value, kind)
            if kind.changes or isinstance(value, str | set | frozenset) or hasattr(value, "__missing__"):
                raise TypeError
            words = [word for item in items for word in self._words(item, kind.item)]
            return [[len(items), len(words), *words]]
        if isinstance(kind, Text):
            if (word := compiled(value)).kind != kind:  # a text is no member of an enum
                raise TypeError
            text = str.__str__(word)
            self.texts.add(text)
            return [code_of(text)]
        return list(
            struct.unpack(
                "q", struct.pack("d", value + 0.0) if kind == types.float64 else struct.pack("q", value)
            )
        )


def _kind_of(value: Any) -> Any:
    if is_record(type(value)):
        return Ref(type(value))
    if isinstance(value, tuple):
        return types.BaseTuple.from_types([_kind_of(each) for each in value], type(value))
    if not isinstance(value, list | dict | range):
        return numba.typeof(compiled(value))
    if isinstance(value, range) and len(value) > _LONGEST_RANGE:
        raise TypeError
    if isinstance(value, dict):
        return DictRef(Items(pair_of(_common(value), _common(value.values())), changes=False))
    return Items(_common(value), changes=False)


def _common(values: Any) -> Any:
    kinds = list(dict.fromkeys(map(_kind_of, values)))
    if all(isinstance(kind, types.BaseTuple) for kind in kinds) and len(set(map(len, kinds))) > 1:
        return Items(_common(part for each in values for part in each), changes=False)
    if (found := joined(cpu_target.typing_context, *kinds)) is None:
        raise TypeError
    return found


typeof_impl.register(Constant)(lambda constant, context: constant.kind)


@lower_constant(Ref)
@lower_constant(Items)
@lower_constant(DictRef)
def _address(context: Any, builder: Any, kind: Any, constant: Constant) -> Any:
    return _written(builder.module, constant.words).bitcast(ADDRESS)


def _written(module: Any, words: Any) -> Any:
    values = [
        WORD(each) if isinstance(each, int) else _written(module, each).ptrtoint(WORD) for each in words
    ]
    made = ir.GlobalVariable(module, ir.ArrayType(WORD, len(words)), module.get_unique_name("constant"))
    made.initializer, made.global_constant, made.linkage = made.value_type(values), True, "private"
    made.unnamed_addr, made.align = True, 8
    return made


def is_laid_out(value: Any) -> bool:
    """Whether it is of a kind that becomes a `Constant`."""
    return isinstance(value, list | dict | range) or (
        is_record(type(value)) and not isinstance(value, Record)
    )


def compiled(value: Any) -> Any:
    if isinstance(value, CodeType):
        return value.replace(co_consts=compiled(value.co_consts))
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(compiled, value))
    if isinstance(value, frozenset):  # as in: x in {"a", "b"}
        return compiled(tuple(value))
    if isinstance(value, Enum):
        if not is_plain_enum(type(value)):
            return compiled(value.value)
        word = Word(text_of(value))
        word.kind = Member(type(value))
        return word
    if isinstance(value, Event):
        return Word(value.name)
    if is_laid_out(value):
        return Constant(value)
    return Word(value) if isinstance(value, str) else value
