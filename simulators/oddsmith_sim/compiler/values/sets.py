"""What Python does with sets, written as rules. Ours is a list, whose order no designer's rule can see."""

import operator
from typing import Any

from numba.core import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic

from ...rules import rule
from ..calls import Method, played_by
from ..record_types import NEVER, SetRef, joined, made_list
from . import arena
from .lists import WIDENING, declared, distinct, nothing_more, same_words

_EMPTY = SetRef(made_list(NEVER))
_as_set = same_words(SetRef)


@intrinsic
def new_set(typing: Any) -> Any:
    return _EMPTY(), lambda context, builder, *_: arena.new_list(context, builder)


@intrinsic
def in_any_order(typing: Any, items: Any) -> Any:
    """The members of a set, for what cannot tell their order. Anything else is given back."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.nrt.incref(builder, items, args[0])
        return args[0]

    return (items.entries if isinstance(items, SetRef) else items)(items), lower


@rule
def copy(items: Any) -> Any:
    return _as_set(distinct(in_any_order(items)))


def add(members: Any, item: Any) -> None:
    if item not in members:
        in_any_order(members).append(item)


def update(members: Any, more: Any) -> None:
    for item in in_any_order(more):
        members.add(item)


def remove(members: Any, item: Any) -> None:
    in_any_order(members).remove(item)


def discard(members: Any, item: Any) -> None:
    if item in members:
        members.remove(item)


def clear(members: Any) -> None:
    in_any_order(members).clear()


def _holding(typing: Any, item: Any, *_: Any) -> Any:
    item = joined(typing, item)
    return item and SetRef(made_list(item))


def _holding_all(typing: Any, more: Any, *_: Any) -> Any:
    more = more.entries if isinstance(more, SetRef) else more
    return isinstance(more, types.IterableType) and _holding(typing, more.iterator_type.yield_type)


_METHODS: dict[str, Any] = {each.__name__: each for each in (add, update, remove, discard, clear, copy)}
_METHODS["declared"] = nothing_more
_WIDENS: dict[str, Any] = {"add": _holding, "update": _holding_all, "declared": declared}


@infer_getattr
class _Methods(AttributeTemplate):
    key = SetRef

    def generic_resolve(self, members: SetRef, written: str) -> Any:
        name = written.removesuffix(WIDENING)
        widens = _WIDENS.get(name) if name != written or members == _EMPTY else None
        return Method(_METHODS[name], members, widens) if name in _METHODS else None


def _contains(members: Any, item: Any) -> bool:
    return item in in_any_order(members)


@rule
def _keep(members: Any, other: Any, shared: bool) -> Any:
    """Those that the other has too, or else those that it has not."""
    items = in_any_order(members)
    kept = items.copy()
    kept.clear()
    for item in items:
        if (item in other) == shared:
            kept.append(item)
    items[:] = kept
    return members


@rule
def _join(members: Any, other: Any) -> Any:
    members.update(other)
    return members


_OPERATORS: dict[Any, Any] = {
    operator.ior: _join,
    operator.iand: lambda one, other: _keep(one, other, True),
    operator.isub: lambda one, other: _keep(one, other, False),
    operator.or_: lambda one, other: _join(copy(one), other),
    operator.and_: lambda one, other: _keep(copy(one), other, True),
    operator.sub: lambda one, other: _keep(copy(one), other, False),
    operator.le: lambda one, other: not one - other,
    operator.ge: lambda one, other: other <= one,
    operator.eq: lambda one, other: len(one) == len(other) and one <= other,
    operator.ne: lambda one, other: len(one) != len(other) or not one <= other,
}
for _how, _rule in _OPERATORS.items():
    played_by(
        lambda one, other, found=_rule: isinstance(one, SetRef) and isinstance(other, SetRef) and found,
        _how, (SetRef, SetRef),
    )  # fmt: skip
played_by(
    lambda members, _: isinstance(members, SetRef) and _contains, operator.contains, (SetRef, types.Any)
)

BUILTINS: dict[Any, Any] = {set: copy}
