"""Lets a rule stand for a method, a property or an operator, in whichever game is being compiled."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, Protocol

from numba.core import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, register_model


class Building(Protocol):
    classes: list[type]
    """Of the records and enums that the rules can reach."""
    constant_classes: set[type]
    made_classes: set[type]
    takes_room: bool

    def signature(self, function: Any, args: Sequence[Any], keywords: Mapping[str, Any]) -> Any: ...
    def call(self, function: Any, context: Any, builder: Any, kinds: Sequence[Any], values: Any) -> Any: ...


BUILD: ContextVar[Building] = ContextVar("build")


def played_by(choose: Callable[..., Any], function: Any, *patterns: tuple[Any, ...]) -> None:
    """`choose` takes the types of the operands, and gives the rule for them or None. `patterns` has the
    classes of those types."""

    def generic(self: Any, args: tuple[Any, ...], keywords: Any) -> Any:
        rule = not keywords and len(args) == len(patterns[0]) and choose(*args)
        return BUILD.get().signature(rule, args, {}) if rule else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return BUILD.get().call(choose(*signature.args), context, builder, signature.args, args)

    infer_global(function)(type("Template", (AbstractTemplate,), {"generic": generic}))
    for pattern in patterns:
        lower_builtin(function, *pattern)(lower)


class Method(types.BoundFunction):
    """A rule, and what it is called on. `widens` gives the type that this must have, from a call's.
    `longer` is the rule for a call with more arguments than the first takes."""

    def __init__(self, rule: Any, this: Any, widens: Any = None, longer: Any = None) -> None:
        self.typing_key, self.this, self.widens, self.longer = rule, this, widens, longer
        types.Opaque.__init__(self, f"{this}.{rule.__name__}")

    @property
    def key(self) -> tuple[Any, ...]:
        return self.typing_key, self.this, self.widens

    def copy(self, this: Any) -> "Method":
        return Method(self.typing_key, this, self.widens, self.longer)

    def unify(self, typing: Any, other: Any) -> Any:
        if isinstance(other, Method) and self.typing_key is other.typing_key:
            this = typing.unify_pairs(self.this, other.this)
            return this and (self if self.widens else other).copy(this)
        return None

    def rule_for(self, args: Sequence[Any]) -> Any:
        rule = self.typing_key
        return self.longer if self.longer and len(args) >= rule.__code__.co_argcount else rule

    def get_call_type(self, typing: Any, args: Any, keywords: Any) -> Any:
        wanted = self.widens and args and self.widens(typing, *args)
        this = (wanted and typing.unify_pairs(self.this, wanted)) or self.this
        return BUILD.get().signature(self.rule_for(args), (this, *args), dict(keywords)).as_method()

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True


register_model(Method)(lambda manager, method: manager[method.this])
