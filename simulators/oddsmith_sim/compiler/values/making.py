"""Has a rule's `[...]` and `{...}` make our lists and dicts, typed by what is put in them."""

from collections.abc import Iterator, Sequence
from typing import Any

from numba.core import ir
from numba.core.ir_utils import build_definitions

from .counters import new_counter
from .dicts import new_dict
from .lists import WIDENING, new_list

_FILLING = ("append", "appendleft", "insert", "extend", "get", "setdefault", "update")


def origins(body: Any, name: Any) -> list[Any]:
    """All that a name may have been copied from, by whatever paths."""
    names, found = [name.name], {}
    for each in names:  # it grows as more is reached
        for value in body._definitions.get(each, ()):
            if not isinstance(value, ir.Var):
                found[id(value)] = value
            elif value.name not in names:
                names.append(value.name)
    return list(found.values())


def make_our_own(body: Any) -> None:
    made = {
        label: [new for old in block.body for new in _ours(body, old)] for label, block in body.blocks.items()
    }
    for label, statements in made.items():
        body.blocks[label].body = statements
    body._definitions = build_definitions(body.blocks)


def _ours(body: Any, statement: Any) -> Iterator[Any]:
    if isinstance(statement, ir.SetItem) and _comes_of(body, statement.target, "build_map"):
        yield from _calling(
            statement.target, "__setitem__", [statement.index, statement.value], statement.loc
        )
        return
    expr: Any = statement.value if isinstance(statement, ir.Assign) else None
    operation, place = getattr(expr, "op", None), statement.loc
    if operation in ("build_list", "build_map"):
        target, is_list = statement.target, operation == "build_list"
        function, made = (target.scope.make_temp(place) for _ in range(2))
        yield ir.Assign(ir.Global("new", new_list if is_list else new_dict, place), function, place)
        if is_list:
            yield ir.Assign(ir.Expr.call(function, list(expr.items), (), place), target, place)
            return
        yield ir.Assign(ir.Expr.call(function, [], (), place), made, place)
        for pair in expr.items:
            yield from _calling(made, "__setitem__", pair, place)
        yield ir.Assign(made, target, place)
    elif operation == "getattr" and expr.attr in _FILLING:
        if (outer := _holder(body, expr.value)) is not None:
            yield from _calling(outer, "has", [expr.value], place)
        name = expr.attr + WIDENING * _comes_of(body, expr.value, "build_list", "build_map")
        yield ir.Assign(ir.Expr.getattr(expr.value, name, place), statement.target, place)
    else:
        yield statement


def _comes_of(body: Any, name: Any, *operations: str) -> bool:
    return any(_operation(body, each) in operations for each in origins(body, name))


def _operation(body: Any, value: Any) -> str | None:
    """`Counter()` is taken for `{}`."""
    operation = getattr(value, "op", None)
    called = origins(body, value.func) if operation == "call" else []
    return "build_map" if any(getattr(each, "value", None) is new_counter for each in called) else operation


def _holder(body: Any, name: Any) -> Any:
    """The list or dict, made in this rule, that a list was taken from: `hands` in `hands[0].append(card)`."""
    for _ in range(3):
        (expr,) = origins(body, name)[:1] or [None]
        operation = getattr(expr, "op", None)
        if operation == "call":
            (expr,) = origins(body, expr.func)[:1] or [None]
            operation = (
                "getitem" if getattr(expr, "op", None) == "getattr" and expr.attr == "setdefault" else None
            )
        if operation in ("getitem", "getiter"):
            return expr.value if _comes_of(body, expr.value, "build_list", "build_map") else None
        if operation not in ("pair_first", "iternext"):
            return None
        name = expr.value
    return None


def _calling(owner: Any, method: str, args: Sequence[Any], place: Any) -> Iterator[Any]:
    function, result = (owner.scope.make_temp(place) for _ in range(2))
    yield ir.Assign(ir.Expr.getattr(owner, method + WIDENING, place), function, place)
    yield ir.Assign(ir.Expr.call(function, list(args), (), place), result, place)
