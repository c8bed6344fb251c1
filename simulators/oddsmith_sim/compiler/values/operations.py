"""Teaches numba to read and write fields and items, and to go through what holds them."""

import operator
from collections.abc import Callable
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer, infer_global
from numba.extending import intrinsic, lower_builtin, lower_cast, lower_setattr_generic

from ...rules import LIST_HEADER, Queue, slots
from ..calls import BUILD
from ..constants import Word
from ..hooks import overrides
from ..record_types import (
    CONTAINER,
    NEVER,
    TEXT,
    WORD,
    Cursor,
    DictRef,
    DictValues,
    Items,
    Member,
    Never,
    Ref,
    SetRef,
    Text,
    Walk,
    bare,
    numba_type,
)
from ..refusals import Problem, Refusal, in_words, one_class
from ..words import load, raise_if, store, tagged, to_word, word_at
from . import arena

_NO_ROOM = "a list has no room for another item. Make it with room(capacity) in the setup"
ONE_KIND = "Keep one kind of thing in it, as with 1.0 for 1 among floats."


def typed(function: Any, typer: Callable[..., Any]) -> None:
    def generic(self: Any, args: tuple[Any, ...], keywords: Any) -> Any:
        return typer(*args) if len(args) == typer.__code__.co_argcount and not keywords else None

    infer_global(function)(type("Template", (AbstractTemplate,), {"generic": generic}))


# Records


def field_tag(ref: Ref, name: str) -> str:
    return f"{ref.record.__name__}.{name}"


def get_field(context: Any, builder: Any, ref: Ref, address: Any, name: str) -> Any:
    slot = slots(ref.record)[name]
    if slot.is_constant():
        return context.get_constant_generic(builder, numba_type(slot.type), slot.choices[0])
    if name == ref.unused:
        return context.make_optional_none(builder, numba_type(slot.type).type)
    tag = field_tag(ref, name) if ref.changes or ref.record in BUILD.get().made_classes else None
    return load(context, builder, word_at(builder, address, slot.index), numba_type(slot.type), tag)


@lower_setattr_generic(Ref)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    ref, given = signature.args
    place = word_at(builder, args[0], slots(ref.record)[name].index)
    store(context, builder, place, given, args[1], field_tag(ref, name))
    arena.keep(builder, given, args[1])


# Truth


@overrides(bool)
def _truth(value: Any) -> Any:
    if isinstance(value, CONTAINER):
        return lambda value: len(value) > 0
    if isinstance(bare(value), Ref | Member):
        return lambda value: value is not None
    if isinstance(value, types.Optional):
        return lambda value: value is not None and bool(_present(value))
    return (lambda value: value != _NO_TEXT) if value == TEXT else None


@overrides(float)
def _as_float(value: Any) -> Any:
    return (lambda value: 1.0 if value else 0.0) if isinstance(value, types.Boolean) else None


_NO_TEXT = Word("")


@intrinsic
def _present(typing: Any, value: Any) -> Any:
    return value.type(value.type), lambda context, builder, signature, args: args[0]


@overrides(operator.not_)
def _untruth(value: Any) -> Any:
    return (lambda value: not bool(value)) if isinstance(bare(value), CONTAINER | Ref | Text) else None


# Lists and tuples


def length(builder: Any, items: Items, address: Any) -> Any:
    count = tagged(builder, builder.load(address), items.tag("length"))
    count.set_metadata("range", builder.module.add_metadata([WORD(0), WORD(2**40)]))  # so, never negative
    return count


def item_at(context: Any, builder: Any, items: Items, address: Any, index: Any) -> Any:
    return load(context, builder, _place(builder, items, address, index), items.item, items.tag("item"))


def put_item(context: Any, builder: Any, items: Items, address: Any, index: Any, value: Any) -> None:
    store(context, builder, _place(builder, items, address, index), items.item, value, items.tag("item"))
    arena.keep(builder, items.item, value)


def _place(builder: Any, items: Items, address: Any, index: Any) -> Any:
    words = index if items.width == 1 else builder.mul(index, WORD(items.width))
    home = arena.home_of(builder, address) if items.loose else address
    return word_at(builder, home, builder.add(words, WORD(LIST_HEADER)))


def set_length(context: Any, builder: Any, items: Items, address: Any, count: Any) -> None:
    if items.loose:
        arena.make_room(context, builder, items, address, count)
    else:
        room = tagged(builder, builder.load(word_at(builder, address, 1)), "capacity")
        raise_if(context, builder, builder.icmp_unsigned(">", count, room), _NO_ROOM)
    tagged(builder, builder.store(count, address), items.tag("length"))


def list_of(context: Any, builder: Any, items: Items, values: Any) -> Any:
    address = arena.new_list(context, builder)
    if values:
        set_length(context, builder, items, address, WORD(len(values)))
    for place, value in enumerate(values):
        put_item(context, builder, items, address, WORD(place), value)
    return address


def must_change(items: Items) -> None:
    if not items.changes:
        what = "a tuple, or what belongs to the scenario or to the whole file"
        advice = "Change a copy, made with list(...) or dict(...), and keep what lasts in the Trial."
        raise Refusal(Problem(f"a rule cannot change {what}. {advice}", is_mistake=True))


def _checked(context: Any, builder: Any, items: Items, address: Any, index: Any) -> Any:
    count = length(builder, items, address)
    place = cgutils.alloca_once_value(builder, index)
    # One comparison finds both an index from the end and a wrong one, and the item need not wait for it.
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, count)):
        from_end = builder.add(index, count)
        raise_if(context, builder, builder.icmp_unsigned(">=", from_end, count), "index out of range")
        builder.store(from_end, place)
    return builder.load(place)


def _indexes(items: Any, index: Any) -> bool:
    return isinstance(items, Items) and isinstance(index, types.Integer | types.Boolean)


def holds(wanted: Any, given: Any) -> bool:
    """Whether storing `given` as `wanted` keeps the value that plain Python would keep."""
    if given in (NEVER, types.none):
        return given in (NEVER, wanted) or isinstance(wanted, types.Optional)
    wanted, given = bare(wanted), types.unliteral(bare(given))
    if isinstance(wanted, types.Integer):
        return isinstance(given, types.Integer | types.Boolean)
    if isinstance(wanted, types.Float):
        return isinstance(given, types.Float | types.Integer | types.Boolean)
    if isinstance(given, types.BaseTuple) and isinstance(wanted, Items):
        return wanted.loose and not wanted.changes and all(holds(wanted.item, each) for each in given)
    if isinstance(given, types.BaseTuple) and isinstance(wanted, types.BaseTuple):
        return len(wanted) == len(given) and all(map(holds, wanted, given))
    return _reads_as(wanted, given)


def _reads_as(wanted: Any, given: Any, both_ways: bool = False) -> bool:
    """Whether the words of one, as they lie, serve as the other's. With `both_ways`, to be written too."""
    if given in (wanted, NEVER):
        return True
    if isinstance(wanted, DictRef | SetRef) and type(given) is type(wanted):
        return _reads_as(wanted.entries, given.entries, both_ways)
    if isinstance(wanted, types.BaseTuple) and isinstance(given, types.BaseTuple):
        return len(wanted) == len(given) and all(map(_reads_as, wanted, given, [both_ways] * len(given)))
    if not (isinstance(wanted, Items) and isinstance(given, Items) and wanted.loose):
        return False
    if both_ways or wanted.changes:
        return given.loose and given.changes == wanted.changes and _reads_as(wanted.item, given.item, True)
    return (given.loose or not given.changes) and _reads_as(wanted.item, given.item)


@lower_cast(Items, Items)
@lower_cast(DictRef, DictRef)
@lower_cast(SetRef, SetRef)
def _as_other_items(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    if not _reads_as(wanted, given):
        raise Refusal(f"this is sometimes a {in_words(given)} and sometimes a {in_words(wanted)}. {ONE_KIND}")
    return value


@lower_cast(types.BaseTuple, Items)
def _as_items(context: Any, builder: Any, given: Any, wanted: Items, value: Any) -> Any:
    parts = zip(cgutils.unpack_tuple(builder, value, len(given)), given, strict=True)
    return list_of(context, builder, wanted, [context.cast(builder, *each, wanted.item) for each in parts])


@lower_cast(Never, types.Any)
@lower_cast(Never, types.Optional)
def _as_anything(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    return context.get_constant_null(wanted)


def _setting(items: Any, index: Any, value: Any) -> Any:
    if not _indexes(items, index):
        return None
    must_change(items)
    if not holds(items.item, value):
        advice = one_class(items.item, value) or ONE_KIND
        raise Refusal(f"this list holds {in_words(items.item)}, not {in_words(value)}. {advice}")
    return types.none(items, types.int64, items.item)


typed(len, lambda items: types.int64(items) if isinstance(items, CONTAINER) else None)
typed(operator.getitem, lambda items, i: items.item(items, types.int64) if _indexes(items, i) else None)
typed(operator.setitem, _setting)


@lower_builtin(len, DictValues)
@lower_builtin(len, SetRef)
@lower_builtin(len, Items)
def _len(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return length(builder, getattr(signature.args[0], "entries", signature.args[0]), args[0])


@lower_builtin(operator.getitem, Items, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    items = signature.args[0]
    return item_at(context, builder, items, args[0], _checked(context, builder, items, *args))


@lower_builtin(operator.setitem, Items, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    items, (address, index, value) = signature.args[0], args
    put_item(context, builder, items, address, _checked(context, builder, items, address, index), value)
    return context.get_dummy_value()


@lower_builtin("getiter", Items)
@lower_builtin("getiter", DictValues)
def start_cursor(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.return_type
    cursor = context.make_helper(builder, kind)
    cursor.items = args[0]
    first = builder.sub(length(builder, kind.items, args[0]), WORD(1)) if kind.backwards else WORD(0)
    cursor.index = cgutils.alloca_once_value(builder, first)
    if kind.is_of_a_dict:
        cursor.size = length(builder, kind.items, args[0])
    return cursor._getvalue()


@lower_builtin("iternext", Cursor)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    kind = signature.args[0]
    cursor = context.make_helper(builder, kind, args[0])
    index = builder.load(cursor.index)
    compare = builder.icmp_unsigned if kind.backwards else builder.icmp_signed
    size = length(builder, kind.items, cursor.items)
    if kind.is_of_a_dict:
        raise_if(context, builder, compare("!=", size, cursor.size), "a dict changed size in a loop over it")
    more = compare("<", index, size)
    result.set_valid(more)
    with builder.if_then(more):
        item = item_at(context, builder, kind.items, cursor.items, index)
        result.yield_(item if kind.part is None else builder.extract_value(item, kind.part))
        builder.store(builder.add(index, WORD(-1 if kind.backwards else 1), flags=["nsw"]), cursor.index)


# Queues. A Walk is the address of a word that holds the next record.


@infer
class _WalkQueue(AbstractTemplate):
    key = "getiter"

    def generic(self, args: Any, keywords: Any) -> Any:
        (queue,) = args
        return Walk(queue)(queue) if isinstance(queue, Ref) and issubclass(queue.record, Queue) else None


@lower_builtin("getiter", Ref)
def _walk(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    first = get_field(context, builder, signature.args[0], args[0], "first")
    return cgutils.alloca_once_value(
        builder, to_word(context, builder, signature.return_type.following, first)
    )


@lower_builtin("iternext", Walk)
@iternext_impl(RefType.UNTRACKED)
def _step(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    kind = signature.args[0].following
    item = context.make_helper(builder, kind, load(context, builder, args[0], kind, "walk"))
    result.set_valid(item.valid)
    with builder.if_then(item.valid):
        result.yield_(item.data)
        behind = get_field(context, builder, kind.type, item.data, "behind")
        store(context, builder, args[0], kind, behind, "walk")
