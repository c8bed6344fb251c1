"""Finds each statement of a rule whose types do not fit, and says why in a designer's words.

numba tells only of the first, in words of its own. So its inference is run again, a statement at a time.
"""

import operator
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from numba.core import errors, ir, typeinfer, types
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NopythonTypeInference
from numba.core.utils import OPERATORS_TO_BUILTINS

from ...names import nearest
from ...rules import fields_of, slots
from ..calls import Method
from ..hooks import NumbaMismatch
from ..places import is_the_engines
from ..reach import members_of, plays
from ..record_types import NEVER, TEXT, DictValues, Items, Ref, SetRef, Text, bare, flattened, lists_in
from ..refusals import NOT_KNOWN, REFUSED, UNKNOWN, Problem, Refusal, in_words, one_class
from ..values.lists import WIDENING
from ..values.making import origins
from .checks import function_of, problems_of

_TEXTS = (
    "Compiled, texts can only be stored, tested with == and used as keys. "
    "Word them in a note, and give each a number to sort by."
)
_LETTERS = (
    "Compiled, a text has no letters. Split it at the top of the file, or in the setup: "
    "MAP = [list(row) for row in MAP]"
)


@register_pass(mutates_CFG=True, analysis_only=False)
class Typing(NopythonTypeInference):
    _name = "oddsmith_typing"

    def run_pass(self, state: Any) -> Any:
        try:
            return super().run_pass(state)
        except NumbaMismatch:
            raise
        except Exception as error:
            inference, statements = _inferred(state)
            # A list may have been gone through before what it holds was known. So begin again, knowing.
            if filled := _filled(statements, _known(inference), state):
                state.locals = {**state.locals, **filled}
                return self.run_pass(state)
            code = state.func_id.func.__code__
            told = _problems(state, inference, statements)
            found = [problem.at(code, line) if line else problem for problem, line in told]
            if not found and not is_the_engines(state.func_id.func):
                found = [Problem(UNKNOWN, False, code, _line_of(error, code))]
            result = _result(statements, _known(inference), state.typingctx)
            raise Refusal(*(replace(each, result=result) for each in found)) from error


def _result(statements: list[tuple[Any, Any]], known: Mapping[str, Any], typing: Any) -> Any:
    kinds = [types.unliteral(kind) for kind, _ in _returns(statements, known)]
    return typing.unify_types(*kinds) if kinds else None


def _returns(statements: list[tuple[Any, Any]], known: Mapping[str, Any]) -> list[tuple[Any, int]]:
    """The type and the line of each, where that is known."""
    found = [
        (known.get(each.value.name), each.loc.line) for each, _ in statements if isinstance(each, ir.Return)
    ]
    return [(kind, line) for kind, line in found if kind not in (None, REFUSED)]


def _line_of(error: Any, code: Any) -> int | None:
    place = getattr(error, "loc", None)
    return place.line if place is not None and place.filename == code.co_filename else None


def _inferred(state: Any) -> tuple[Any, list[tuple[Any, Any]]]:
    """As far as it gets; and each statement with its own tests, or None if it has no type at all."""
    body = state.func_ir
    inference = typeinfer.TypeInferer(state.typingctx, body, errors.WarningsFixer(errors.NumbaWarning))
    for index, (name, kind) in enumerate(zip(body.arg_names, state.args, strict=True)):
        inference.seed_argument(name, index, kind)
    for name, kind in state.locals.items():
        inference.seed_type(name, kind)
    tests = inference.constraints.constraints
    statements: list[tuple[Any, Any]] = []
    for statement in (each for block in body.blocks.values() for each in block.body):
        first = len(tests)
        try:
            inference.constrain_statement(statement)
        except errors.NumbaError:
            statements.append((statement, None))
        else:
            statements.append((statement, tests[first:]))
    before = None
    while before != (before := _known(inference)):
        for test in tests:
            if error := _tested(test, inference):
                _guess_result(test, error, inference)
    return inference, statements


def _guess_result(test: Any, error: Exception, inference: Any) -> None:
    """A rule that fails on an empty list may still show what it returns, and so what the list will hold:
    `trick.append(choose(trick))`. The guess is checked when all is typed again."""
    known, problems = inference.typevars, Refusal.within(error)
    if type(test) is not typeinfer.CallConstraint or known[test.target].defined or not problems:
        return
    called = function_of(known[test.func].type)
    if plays(getattr(called, "rule", called)) and problems[0].result is not None:
        inference.add_type(test.target, problems[0].result, test.loc)


def _tested(test: Any, inference: Any) -> Exception | None:
    """Given what they do not expect, numba's own functions fail in any way."""
    try:
        test(inference)
    except NumbaMismatch:
        raise
    except Exception as error:
        return error
    return None


def _known(inference: Any) -> dict[str, Any]:
    return {name: each.type for name, each in inference.typevars.items() if each.defined}


def _filled(statements: list[tuple[Any, Any]], known: Mapping[str, Any], state: Any) -> dict[str, Any]:
    """The new lists and dicts that have come to have another type than they began with."""
    return {
        each.target.name: known[each.target.name]
        for each, own in statements
        if own and isinstance(each, ir.Assign) and each.target.name not in state.locals
        if (call := getattr(own[0], "signature", None)) and lists_in(call.return_type)
        if known.get(each.target.name, call.return_type) != call.return_type
    }


def _problems(
    state: Any, inference: Any, statements: list[tuple[Any, Any]]
) -> Iterator[tuple[Problem, int | None]]:
    """Those of the engine's rules have no line: their caller is at fault."""
    body, is_ours, known = state.func_ir, is_the_engines(state.func_id.func), _known(inference)
    for statement, own in statements:
        inputs = [
            each.name
            for each in statement.list_vars()
            if each is not getattr(statement, "target", None) or not isinstance(statement, ir.Assign)
        ]
        if any(known.get(name) == REFUSED for name in inputs):
            continue
        if (
            not all(name in known for name in inputs)
            and getattr(getattr(statement, "value", None), "op", "") != "phi"
        ):
            continue
        if error := next(filter(None, (_tested(test, inference) for test in own or ())), None):
            found = Refusal.within(error) or ([] if is_ours else [_why(statement, known, body)])
        else:
            found = [Problem(UNKNOWN)] * (own is None) + list(problems_of(statement, known, is_ours))
        yield from ((each, None if is_ours else statement.loc.line) for each in found)
    returns = [] if is_ours else _returns(statements, known)
    for kind, line in returns:
        if state.typingctx.unify_pairs(returns[0][0], kind) is None:
            yield Problem(_two_kinds("what it returns", returns[0][0], kind)), line


def _two_kinds(name: str, *kinds: Any) -> str:
    words = " and sometimes ".join(dict.fromkeys(map(in_words, kinds)))
    advice = one_class(*kinds) or "Keep it one kind of thing, or use a name for each."
    return f"{name} is sometimes {words}. {advice}"


def _written(name: str) -> str:
    """As the designer wrote it, or "" if it is numba's or ours."""
    return "" if name.startswith("$") else name.partition("'")[0].removesuffix(WIDENING)


def _why(statement: Any, known: Mapping[str, Any], body: Any) -> Problem:
    def kinds(*names: Any) -> list[Any]:
        return [known[each.name] for each in names if getattr(each, "name", None) in known]

    if isinstance(statement, ir.SetAttr):
        return _no_field(bare(known[statement.target.name]), statement.attr)
    if isinstance(statement, ir.SetItem | ir.StaticSetItem | ir.DelItem):
        return _unfit("[...]", kinds(*statement.list_vars()))
    if not isinstance(statement, ir.Assign):
        return Problem(UNKNOWN)
    value, operation = statement.value, getattr(statement.value, "op", None)
    if operation == "getattr":
        return _no_field(bare(known[value.value.name]), _written(value.attr))
    if operation == "call":
        called, given = known[value.func.name], kinds(*value.args, *dict(value.kws).values())
        named = (
            getattr(each, "attr", None) or getattr(each, "name", "") for each in origins(body, value.func)
        )
        name = _written(next(named, "")).lstrip("_") or "this"
        if isinstance(called, types.Module):
            return Problem(
                f"a compiled rule cannot make a {name}. Write class {name}(Fixed), or (Record) if it changes."
            )
        return _unfit(name, [called.this, *given] if isinstance(called, Method) else given)
    if operation in ("binop", "inplace_binop", "unary"):
        given = kinds(*value.list_vars())
        return _unfit(
            OPERATORS_TO_BUILTINS.get(value.fn, "this"),
            given[::-1] if value.fn is operator.contains else given,
        )
    if operation in ("getitem", "static_getitem"):
        return _unfit("[...]", kinds(*value.list_vars()))
    if operation in ("getiter", "exhaust_iter"):
        return _unfit("going through it" if operation == "getiter" else "unpacking", kinds(value.value))
    sources = kinds(*(value.list_vars() if isinstance(value, ir.Expr) else [value]), statement.target)
    if len(set(map(in_words, sources))) > 1:
        return Problem(_two_kinds(_written(statement.target.unversioned_name) or "a value here", *sources))
    return Problem(UNKNOWN)


def _unfit(name: str, given: list[Any]) -> Problem:
    parts = [bare(part) for kind in given for part in _within(kind)]
    if NEVER in parts:
        advice = NOT_KNOWN
    elif any(isinstance(part, SetRef) for part in parts):
        advice = "A set has no steady order. Go through sorted(...) of it, or keep a list or a dict."
    elif name in ("len", "[...]", "going through it", "enumerate") and any(
        each == TEXT for each in given[:1]
    ):
        advice = _LETTERS
    elif any(isinstance(part, Text) for part in parts):
        advice = _TEXTS
    elif any(isinstance(kind, types.Tuple) for kind in given):
        advice = "A tuple of several kinds of thing can only be unpacked, or indexed by a plain number."
    elif any(isinstance(part, Ref) for part in parts):
        advice = "Check what it is given: you may mean a record's field, or key=lambda each: each.hp"
    else:
        advice = "Check what it is given, or write it out as a loop over plain numbers."
    return Problem(f"{name} cannot be compiled for ({', '.join(map(in_words, given))}). {advice}")


def _within(kind: Any) -> list[Any]:
    parts = flattened(types.unliteral(bare(kind)))
    inner = [
        each.entries.item if isinstance(each, DictValues) else each.item
        for each in parts
        if isinstance(each, Items | DictValues)
    ]
    return parts + [part for each in inner for part in _within(each)]


def _no_field(owner: Any, name: str) -> Problem:
    if not isinstance(owner, Ref):
        return _unfit(f".{name}", [owner])
    if name in fields_of(owner.record):
        return Problem(
            f"a compiled rule cannot use {owner}.{name}. Give it a type such as int, str, an enum, "
            "list[int] or dict[str, int]. A class of your own in it must be a Record or Fixed."
        )
    if name in members_of(owner.record):
        return Problem(f"a compiled rule cannot set {owner}.{name}. Make it a field, with a type.")
    if close := nearest(name, [*slots(owner.record), *members_of(owner.record)]):
        problem = (
            f"{owner} has no field '{name}'. Did you mean '{close}'? If not, declare it in the class, "
            "with a type."
        )
        return Problem(problem, is_mistake=True)
    return Problem(f"{owner} has no field '{name}'. Declare it in the class, with a type.")
