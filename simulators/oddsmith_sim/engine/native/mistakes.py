"""Says what is wrong with a rule in a line or two, at the rule's own line."""

import linecache
import re
from collections.abc import Iterable
from types import FunctionType
from typing import Any

import numba
from numba.core import ir, types

from ..errors import RuleError
from ..layout import is_record, slots
from ..names import nearest
from .memory import Ref, numba_type
from .operations import holds


def check_stores(typed: Any) -> None:
    """Refuse the assignments that numba would let through with another result than Python's."""
    for block in typed.blocks.values():
        for statement in block.find_insts(ir.SetAttr):
            target, given = typed.typemap[statement.target.name], typed.typemap[statement.value.name]
            ref = target.type if isinstance(target, types.Optional) else target
            if not isinstance(ref, Ref):
                continue
            field = f"{ref}.{statement.attr}"
            wanted = numba_type(slots(ref.record)[statement.attr].shape)
            if not ref.changes:
                raise numba.TypingError(f"{field} is fixed. Keep what changes in a Record.", statement.loc)
            if not holds(wanted, given):
                raise numba.TypingError(
                    f"{field} holds {wanted}, not {types.unliteral(given)}.", statement.loc
                )


def explain(function: Any, error: Exception, records: Iterable[type]) -> RuleError:
    code = function.__code__
    report = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    place = getattr(error, "loc", None)
    line = place.line if place is not None and place.filename == code.co_filename else code.co_firstlineno
    source = linecache.getline(code.co_filename, line).strip()
    problem = _problem(report, function, {record.__name__: record for record in records})
    problem = re.sub(
        r"Literal\[(\w+)\]\(\w+\)|\b(int|float)64\b", lambda found: found[1] or found[2], problem
    )
    problem = re.sub(r"OptionalType\((.*?)\)", r"\1 or None", problem)
    return RuleError(
        f"{code.co_filename}, line {line}, in {function.__name__}: {problem}\n    {source}".rstrip()
    )


def _problem(report: str, function: Any, records: dict[str, type]) -> str:
    """numba's commonest reports, in a designer's words."""
    if found := re.search(r"Unknown attribute '(\w+)' of type (?:OptionalType\()?(\w+)", report) or re.search(
        r"Cannot resolve setattr: \((?:OptionalType\()?(?P<owner>\w+)\)?\)\.(?P<name>\w+)", report
    ):
        name, owner = (found["name"], found["owner"]) if found.lastgroup else found.groups()
        if owner in records:
            close = nearest(name, slots(records[owner]))
            hint = f"Did you mean '{close}'?" if close else "Rules cannot read a dict or call a method."
            return f"{owner} has no field '{name}' that rules can use. {hint}"
    if found := re.search(r"name '(\w+)' is not defined", report):
        close = nearest(found[1], [*function.__globals__, *function.__code__.co_varnames])
        return f"'{found[1]}' is not defined." + (f" Did you mean '{close}'?" if close else "")
    if found := re.search(r"Untyped global name '(\w+)'", report):
        value = function.__globals__.get(found[1])
        if is_record(value):
            return f"a rule cannot make a {found[1]}. Make all that the trial needs in its setup."
        if isinstance(value, FunctionType):
            return f"{found[1]} is not a rule. Mark it with @rule."
        return f"a rule cannot use {found[1]}. It can use numbers, texts, tuples of them, and other rules."
    if "reflected list" in report and "global" in report:
        return "a rule cannot use a list from outside the trial. Make it a tuple."
    if found := re.search(r"Cannot unify (.*) and (.*) for '(\w+)", report):
        return f"{found[3]} is sometimes {found[1]} and sometimes {found[2]}. Keep it one kind of thing."
    if found := re.search(r">>> (\w+)\((.*)\)", report):
        reason = re.search(r"TypingError: ((?:missing|too many|got an|multiple).*)", report)
        if reason:
            return f"{found[1]}: {reason[1]}."
        if "unicode_type" in found[2] or found[2] == "str, str":
            return 'a rule cannot build a text. Give note its parts: note(game, "rolls {}", total).'
        return f"{found[1]} cannot be used on ({found[2]}) in a rule."
    lines = (text.strip() for text in report.splitlines())
    return next(
        (text for text in lines if text and not text.startswith("Failed in")), "it cannot be compiled."
    )
