"""Refuses the statements that numba would compile, but with another result than Python's."""

import operator
from collections.abc import Iterator, Mapping
from typing import Any

from numba.core import ir, types

from ...rules import slots
from ..calls import BUILD
from ..hooks import require
from ..places import is_a_designers
from ..reach import hook_problem, plays
from ..record_types import (
    CONTAINER,
    NEVER,
    SAY_WHAT_IT_HOLDS,
    Items,
    Member,
    Ref,
    Text,
    bare,
    flattened,
    numba_type,
)
from ..refusals import Problem, in_words, one_class
from ..values.operations import holds


def function_of(kind: Any) -> Any:
    """What a value of this type calls, if that is a function or a method."""
    if not isinstance(kind, types.Function | types.BoundFunction):
        return None
    require(hasattr(kind, "typing_key"), "typing_key")
    return kind.typing_key


def problems_of(
    statement: Any, types_of: Mapping[str, Any], is_ours: bool, call: Any = None
) -> Iterator[Problem]:
    """`call` is the signature of what it calls, if that is known. Our own rules use unsigned numbers."""
    if isinstance(statement, ir.SetAttr):
        yield from _store(
            bare(types_of[statement.target.name]), statement.attr, types_of[statement.value.name]
        )
    elif isinstance(statement, ir.Assign):
        target, value = statement.target, statement.value
        if isinstance(value, ir.Const | ir.Global | ir.FreeVar) and not is_ours and _too_large(value.value):
            yield Problem(
                "a compiled whole number must fit in 64 bits (about 9.2e18). Make it a float, as in 1e20."
            )
        if isinstance(value, ir.Expr) and value.op in ("unary", "binop", "call"):
            yield from map(Problem, _operation(value, types_of, is_ours, call))
        if not (is_ours or target.is_temp or "'" in target.name) and any(
            map(_is_empty, _contents(types_of.get(target.name)))
        ):
            yield Problem(f"what these lists will hold is not known. {SAY_WHAT_IT_HOLDS}")


def _store(ref: Any, name: str, given: Any) -> Iterator[Problem]:
    if not (isinstance(ref, Ref) and (slot := slots(ref.record).get(name))):
        if isinstance(ref, Ref):
            yield Problem(f"a compiled rule cannot set {ref}.{name}. Make it a field, with a type.")
    elif not ref.changes:
        yield Problem(f"{ref}.{name} is fixed. Keep what changes in a Record.", is_mistake=True)
    elif slot.is_constant():
        yield Problem(
            f"{ref}.{name} can only be {slot.choices[0]!r}, so no rule can set it.", is_mistake=True
        )
    elif not holds(wanted := numba_type(slot.type), given):
        if isinstance(bare(given), CONTAINER):
            advice = (
                "Give it a copy, made with list(...), tuple(...) or dict(...), or change the field's type."
            )
        elif wanted == types.int64 and isinstance(given, types.Float):
            advice = "Divide with //, use int(...), or make the field a float."
        else:
            advice = "Use bool(...)." if wanted == types.boolean else "Change the value, or the field's type."
        problem = f"{ref}.{name} holds {in_words(wanted)}, not {in_words(given)}. "
        problem += one_class(wanted, given) or advice
        yield Problem(problem, is_mistake=bool(slot.column) and wanted != types.boolean)
    elif problem := hook_problem(ref.record, "__setattr__") or "":
        yield Problem(problem)


def _operation(expr: Any, types_of: Mapping[str, Any], is_ours: bool, call: Any) -> Iterator[str]:
    operands = (
        expr.args if expr.op == "call" else (expr.value,) if expr.op == "unary" else (expr.lhs, expr.rhs)
    )
    given = [types_of[each.name] for each in operands]
    called = function_of(types_of[expr.func.name]) if expr.op == "call" else expr.fn
    if called is operator.invert and bare(given[0]) == types.boolean:
        yield "~ makes -1 or -2 of a bool. Write: not ..."
    elif (called is bool or called is operator.not_) and given and isinstance(bare(given[0]), Ref):
        yield from filter(None, [hook_problem(bare(given[0]).record, "__bool__", "__len__")])
    elif called is sorted:  # numba's own mixes up ties
        yield "a sort must be called by its own name: sorted(items) or items.sort()"
    elif called is round:
        if len(given) + len(expr.kws) > 1:
            yield "a compiled rule can round only to a whole number. Write: round(x * 100) / 100"
    elif called is operator.is_ or called is operator.is_not:
        if types.none not in given and not is_ours and any(_has_no_identity(bare(each)) for each in given):
            yield "`is` cannot compare numbers, texts or constants. Write == or !=."
    else:
        for wanted, each in zip(call.args if call else (), given, strict=False):
            if isinstance(wanted, types.Integer) and isinstance(bare(each), types.Float):
                yield "this needs an int, not a float. Divide with //, or use int(...)."
        rule = getattr(called, "rule", called)
        named = (kind for name, kind in zip(operands, given, strict=True) if not name.is_temp)
        if plays(rule) and is_a_designers(rule) and not is_ours and any(map(_is_empty, named)):
            yield f"what this list will hold is not known. {SAY_WHAT_IT_HOLDS}"


def _has_no_identity(kind: Any) -> bool:
    """A record that a rule has as a constant is a copy."""
    if isinstance(kind, Ref):
        return kind.record in BUILD.get().constant_classes
    return isinstance(kind, types.Number | Text) and not isinstance(kind, Member)


def _contents(kind: Any) -> list[Any]:
    items = getattr(bare(kind), "entries", bare(kind))
    return flattened(items.item) if isinstance(items, Items) else []


def _is_empty(kind: Any) -> bool:
    return NEVER in _contents(kind)


def _too_large(constant: Any) -> bool:
    """numba would take it for unsigned, and mix it with other numbers as best it can."""
    if isinstance(constant, tuple):
        return any(map(_too_large, constant))
    return isinstance(constant, int) and constant >= 2**63
