"""Teaches numba what Python does with records, lists and texts."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl, lower_constant
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer,
    infer_getattr,
    infer_global,
)
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    typeof_impl,
)

from ..rules import LIST_HEADER, Queue, code_of, slots
from .hooks import overrides
from .record_types import (
    TEXT,
    WORD,
    Cursor,
    Items,
    Ref,
    Text,
    Walk,
    bare,
    load,
    numba_type,
    raise_if,
    store,
    tagged,
    to_word,
    word_at,
)


class Word(str):
    """A text in a rule's source, to be compiled as its code."""


@typeof_impl.register(Word)
def _type_of_word(value: Word, context: Any) -> Text:
    return TEXT


@lower_constant(Text)
def _word_constant(context: Any, builder: Any, text: Text, value: str) -> Any:
    return WORD(code_of(value))


def _typed(function: Any, typer: Callable[..., Any]) -> None:
    def generic(self: Any, args: tuple[Any, ...], keywords: Any) -> Any:
        return typer(*args) if len(args) == typer.__code__.co_argcount and not keywords else None

    infer_global(function)(type("Template", (AbstractTemplate,), {"generic": generic}))


# Records


def field_tag(ref: Ref, name: str) -> str:
    return f"{ref.record.__name__}.{name}"


@infer_getattr
class _Fields(AttributeTemplate):
    key = Ref

    def generic_resolve(self, ref: Ref, name: str) -> Any:
        slot = slots(ref.record).get(name)
        return numba_type(slot.type) if slot else None


@lower_getattr_generic(Ref)
def get_field(context: Any, builder: Any, ref: Ref, address: Any, name: str) -> Any:
    slot = slots(ref.record)[name]
    if slot.is_constant():
        return context.get_constant_generic(builder, numba_type(slot.type), slot.choices[0])
    if name == ref.unused:
        return context.make_optional_none(builder, numba_type(slot.type).type)
    tag = field_tag(ref, name) if ref.changes else None
    return load(context, builder, word_at(builder, address, slot.index), numba_type(slot.type), tag)


@lower_setattr_generic(Ref)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    ref, given = signature.args
    place = word_at(builder, args[0], slots(ref.record)[name].index)
    store(context, builder, place, given, args[1], field_tag(ref, name))


# Records that change are equal only to themselves, and texts by their codes.


def _comparison(left: Any, right: Any) -> Any:
    one = bare(left)
    comparable = one == bare(right) and (one == TEXT or (isinstance(one, Ref) and one.changes))
    return types.boolean(left, right) if comparable else None


def _compare(how: str, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    words = [to_word(context, builder, *pair) for pair in zip(signature.args, args, strict=True)]
    return builder.icmp_unsigned(how, *words)


_typed(operator.eq, _comparison)
_typed(operator.ne, _comparison)
for _function, _how in ((operator.eq, "=="), (operator.ne, "!="), (operator.is_, "==")):
    for _kind in (Ref, Text):
        for _pair in ((_kind, _kind), (types.Optional, _kind), (_kind, types.Optional)):
            lower_builtin(_function, *_pair)(partial(_compare, _how))
    if _function is not operator.is_:  # between two optionals, numba turns `is` into `==`
        lower_builtin(_function, types.Optional, types.Optional)(partial(_compare, _how))


@overrides(bool)
def _truth(value: Any) -> Any:
    if isinstance(value, Items):
        return lambda value: len(value) > 0
    if isinstance(bare(value), Ref):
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
    return (lambda value: not bool(value)) if isinstance(bare(value), Items | Ref | Text) else None


# Lists and tuples


def length(builder: Any, items: Items, address: Any) -> Any:
    count = tagged(builder, builder.load(address), items.tag("length"))
    count.set_metadata("range", builder.module.add_metadata([WORD(0), WORD(2**40)]))  # so, never negative
    return count


def item_at(context: Any, builder: Any, items: Items, address: Any, index: Any) -> Any:
    place = word_at(builder, address, builder.add(index, WORD(LIST_HEADER)))
    return load(context, builder, place, items.item, items.tag("item"))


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
    if given == types.none:
        return isinstance(wanted, types.Optional)
    wanted, given = bare(wanted), types.unliteral(bare(given))
    if isinstance(wanted, types.Integer):
        return isinstance(given, types.Integer | types.Boolean)
    if isinstance(wanted, types.Float):
        return isinstance(given, types.Float | types.Integer | types.Boolean)
    return bool(wanted == given)


_typed(len, lambda items: types.int64(items) if isinstance(items, Items) else None)
_typed(operator.getitem, lambda items, i: items.item(items, types.int64) if _indexes(items, i) else None)
_typed(
    operator.setitem,
    lambda items, i, value: (
        types.none(items, types.int64, items.item)
        if _indexes(items, i) and items.changes and holds(items.item, value)
        else None
    ),
)


@lower_builtin(len, Items)
def _len(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return length(builder, signature.args[0], args[0])


@lower_builtin(operator.getitem, Items, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    items = signature.args[0]
    return item_at(context, builder, items, args[0], _checked(context, builder, items, *args))


@lower_builtin(operator.setitem, Items, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    items, (address, index, value) = signature.args[0], args
    index = builder.add(_checked(context, builder, items, address, index), WORD(LIST_HEADER))
    store(context, builder, word_at(builder, address, index), items.item, value, items.tag("item"))
    return context.get_dummy_value()


@lower_builtin("getiter", Items)
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cursor = context.make_helper(builder, signature.return_type)
    cursor.items = args[0]
    cursor.index = cgutils.alloca_once_value(builder, WORD(0))
    return cursor._getvalue()


@lower_builtin("iternext", Cursor)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    items = signature.args[0].items
    cursor = context.make_helper(builder, signature.args[0], args[0])
    index = builder.load(cursor.index)
    more = builder.icmp_signed("<", index, length(builder, items, cursor.items))
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(item_at(context, builder, items, cursor.items, index))
        builder.store(builder.add(index, WORD(1), flags=["nsw"]), cursor.index)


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
