"""The functions of the formula language. Most are a spreadsheet's."""

from collections.abc import Callable

from ..dice import dice
from ..rules import FieldType
from . import steps as op
from .assembly import Lookup, Mark
from .formulas import Formulas, Function
from .groups import Group, group_in
from .scopes import COMPUTED, Meaning, Scope
from .syntax import Node, Unreadable, call

Translation = Callable[[Formulas, Node, Scope], Meaning]

FUNCTIONS: dict[str, Function] = {}
_ANY_NUMBER = 100


def _function(
    written: str, about: str, least: int, most: int = 0, *also: str
) -> Callable[[Translation], Translation]:
    def add(translate: Translation) -> Translation:
        for name in (written.partition("(")[0], *also):
            FUNCTIONS[name] = Function(written, about, least, most or least, translate)
        return translate

    return add


def _number(value: float, near: Node) -> Node:
    return Node("number", repr(float(value)), at=near.at)


@_function("if(condition, then, otherwise)", "one number or the other; the last may be left out, for 0", 2, 3)
def _if(formulas: Formulas, node: Node, scope: Scope) -> Meaning:
    condition, then, otherwise = [*node.parts, _number(0, node)][:3]
    other, done = Mark(), Mark()
    formulas.branch(condition, scope, other, False)
    formulas.number(then, scope)
    formulas.code.emit(op.JUMP, to=done)
    formulas.code.mark(other)
    formulas.number(otherwise, scope)
    formulas.code.mark(done)
    return COMPUTED


@_function("sum(a, b, ...)", "their total; or with a group first, that of each one's value", 1, _ANY_NUMBER)
@_function("max(a, b, ...)", "the largest; or with a group first, of each one's value", 1, _ANY_NUMBER)
@_function("min(a, b, ...)", "the smallest; or with a group first, of each one's value", 1, _ANY_NUMBER)
def _combined(formulas: Formulas, node: Node, scope: Scope) -> Meaning:
    operation, code = {"sum": op.ADD, "max": op.MOST, "min": op.LEAST}[node.text], formulas.code
    if (group := group_in(node.parts[0], scope)) is None:
        formulas.number(node.parts[0], scope)
        for part in node.parts[1:]:
            formulas.apply(operation, part, scope)
        return COMPUTED
    if len(node.parts) != 2:
        raise Unreadable(f"write it as {node.text}(group, value).", node.at)
    if operation != op.ADD:
        code.emit(op.LOAD, _best(formulas, node, scope, node.text == "max") + 1)
        return COMPUTED
    total = formulas.stored(_number(0, node), scope)
    with formulas.each(group, scope) as (inner, _, _):
        formulas.number(node.parts[1], inner)
        code.emit(op.ADD, total)
        code.emit(op.STORE, total)
    code.emit(op.LOAD, total)
    return COMPUTED


@_function("abs(a)", "without its sign", 1)
def _abs(formulas: Formulas, node: Node, scope: Scope) -> Meaning:
    formulas.number(node.parts[0], scope)
    formulas.code.emit(op.ABS, -1)
    return COMPUTED


@_function("mod(a, b)", "what is left over when a is divided by b", 2)
def _mod(formulas: Formulas, node: Node, scope: Scope) -> Meaning:
    formulas.number(node.parts[0], scope)
    return formulas.apply(op.MOD, node.parts[1], scope)


@_function("roundup(a)", "away from 0", 1, 2)
@_function("rounddown(a)", "towards 0", 1, 2, "trunc")
@_function("round(a)", "to the nearest whole number; a half goes away from 0", 1, 2)
@_function("ceiling(a)", "up to a whole number", 1, 2, "ceil")
@_function("floor(a)", "down to a whole number", 1, 2, "int")
def _rounded(formulas: Formulas, node: Node, scope: Scope) -> Meaning:
    """As in a spreadsheet, a second number is a multiple for floor and ceiling, and else the digits."""
    name, (number, *rest) = node.text, node.parts
    if rest:
        if rest[0].form != "number":
            raise Unreadable("this must be a plain number.", rest[0].at)
        size = float(rest[0].text)
        unit = _number(size if name in ("floor", "ceiling", "ceil") else 10 ** -min(size, 9), node)
        return formulas.meaning(call("*", call(name, call("/", number, unit)), unit), scope)
    operations = {
        "round": op.ROUND,
        "rounddown": op.ROUND_DOWN,
        "trunc": op.ROUND_DOWN,
        "roundup": op.ROUND_UP,
    }
    formulas.number(number, scope)
    formulas.code.emit(operations.get(name, op.CEILING if name.startswith("ceil") else op.FLOOR), -1)
    return COMPUTED


@_function("chance(25%)", "true so often", 1)
def _chance(formulas: Formulas, node: Node, scope: Scope) -> Meaning:
    (share,) = node.parts
    if share.form == "number" and float(share.text) > 1:
        raise Unreadable("a chance is from 0 to 1. Write 25% as 25% or 0.25.", share.at)
    cell = formulas.stored(share, scope)
    formulas.code.emit(op.DRAW, cell)
    formulas.code.emit(op.ABOVE, cell)
    return COMPUTED


@_function("randbetween(low, high)", "any whole number from one to the other", 2)
def _randbetween(formulas: Formulas, node: Node, scope: Scope) -> Meaning:
    low, code = formulas.stored(call("-", node.parts[0], _number(1, node)), scope), formulas.code
    high = formulas.stored(node.parts[1], scope)
    code.emit(op.LOAD, low)
    code.emit(op.SUBTRACT, high)
    code.emit(op.DIE)
    code.emit(op.ADD, low)
    return COMPUTED


@_function("roll(count, d6)", "the total of so many rolls; a plain number is a die with so many sides", 2)
def _roll(formulas: Formulas, node: Node, scope: Scope) -> Meaning:
    code, again, done = formulas.code, Mark(), Mark()
    left, total = formulas.stored(node.parts[0], scope), formulas.stored(_number(0, node), scope)
    code.mark(again)
    formulas.count_down(left, done)
    length, rolled = len(code.lines), formulas.meaning(node.parts[1], scope)
    if isinstance(rolled, float) and rolled % 1 == 0 and 1 <= rolled <= 100 and rolled != 66:
        rolled = formulas.plain(dice(f"d{rolled:.0f}"), node)
    formulas.load(rolled, node.parts[1])
    if not code.ops_since(length) & op.ROLLING:
        code.emit(op.DIE)
    code.emit(op.ADD, total)
    code.emit(op.STORE, total)
    code.emit(op.AGAIN, to=again)
    code.mark(done)
    code.emit(op.LOAD, total)
    return COMPUTED


@_function("count(group)", "how many", 1)
def _count(formulas: Formulas, node: Node, scope: Scope) -> Meaning:
    total = formulas.stored(_number(0, node), scope)
    with formulas.each(formulas.group(node.parts[0], scope), scope):
        formulas.add_to(total, 1.0)
    formulas.code.emit(op.LOAD, total)
    return COMPUTED


@_function("any(group)", "whether there is one", 1)
def _any(formulas: Formulas, node: Node, scope: Scope) -> Meaning:
    return formulas.meaning(call("<>", call("first", *node.parts), Node("name", "none", at=node.at)), scope)


@_function("first(group)", "the first, or none; first(group, 3) is a group of up to three", 1)
def _first(formulas: Formulas, node: Node, scope: Scope) -> Meaning:
    group, cell = formulas.group(node.parts[0], scope), formulas.code.cells()
    formulas.put(None, cell)
    with formulas.each(group, scope) as (inner, _, done):
        formulas.put(inner.subjects[0], cell)
        formulas.code.emit(op.JUMP, to=done)
    return _one_of(group, cell)


@_function("random(group)", "any one, each as likely", 1)
def _random(formulas: Formulas, node: Node, scope: Scope) -> Meaning:
    code, group, empty = formulas.code, formulas.group(node.parts[0], scope), Mark()
    cell, length = code.cells(2), len(code.lines)
    formulas.put(None, cell)
    _count(formulas, node, scope)
    if code.ops_since(length) & op.ROLLING:
        raise Unreadable("random(...) cannot pick from a group that is chosen by dice.", node.at)
    code.emit(op.JUMP_UNLESS, to=empty)
    code.emit(op.DIE)
    code.emit(op.STORE, cell + 1)
    with formulas.each(group, scope) as (inner, _, done):
        formulas.put(inner.subjects[0], cell)
        formulas.add_to(cell + 1, -1.0)
        code.emit(op.JUMP_UNLESS, to=done)
    code.mark(empty)
    return _one_of(group, cell)


@_function("highest(group, value)", "the one whose value is highest; a tie goes to the first", 2)
@_function("lowest(group, value)", "the one whose value is lowest; a tie goes to the first", 2)
def _extreme(formulas: Formulas, node: Node, scope: Scope) -> Meaning:
    return _one_of(formulas.group(node.parts[0], scope), _best(formulas, node, scope, node.text == "highest"))


def _best(formulas: Formulas, node: Node, scope: Scope, is_highest: bool) -> int:
    """The cell of the member. The next has its value, which is 0 if there is none."""
    code, cell, better = formulas.code, formulas.code.cells(), Mark()
    best, group = formulas.stored(_number(0, node), scope), formulas.group(node.parts[0], scope)
    formulas.put(None, cell)
    with formulas.each(group, scope) as (inner, again, _):
        own = formulas.stored(node.parts[1], inner)
        code.test(_one_of(group, cell), op.IS_THERE, better, False)
        code.emit(op.BELOW if is_highest else op.ABOVE, best)
        code.emit(op.JUMP_UNLESS, to=again)
        code.mark(better)
        code.emit(op.LOAD, own)
        code.emit(op.STORE, best)
        formulas.put(inner.subjects[0], cell)
    return cell


def _one_of(group: Group, cell: int) -> Lookup:
    return Lookup(cell, FieldType("record", group.kind.record, optional=True))
