"""Says what is wrong with a rule in a line or two, at the rule's own line."""

import linecache
import re
from collections.abc import Iterable
from types import FunctionType
from typing import Any

from ..errors import RuleError
from ..layout import is_record, slots
from ..names import nearest


def explain(function: Any, error: Exception, records: Iterable[type]) -> RuleError:
    code = function.__code__
    report = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    place = getattr(error, "loc", None)
    line = place.line if place is not None and place.filename == code.co_filename else None
    problem = _problem(report, function, {record.__name__: record for record in records})
    problem = re.sub(
        r"Literal\[(\w+)\]\(\w+\)|\b(int|float)64\b", lambda found: found[1] or found[2], problem
    )
    problem = re.sub(r"OptionalType\((.*?)\)", r"\1 or None", problem)
    return at_line(function, line, problem)


def at_line(function: Any, line: int | None, problem: str) -> RuleError:
    code = function.__code__
    line = line or code.co_firstlineno
    source = linecache.getline(code.co_filename, line).strip()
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
    if found := re.search(r"Unknown attribute '(\w+)' of type Module\(<module '(\w+)", report):
        return f"a rule cannot use {found[2]}.{found[1]}."
    if found := re.search(r"getiter with parameters \(Module\(<module '(\w+)", report):
        return f"a rule cannot loop over a class. Outside the rule, write: ALL = tuple({found[1]})"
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
        if found[1] in ("min", "max") and "key=" in found[2]:
            return f"{found[1]} cannot take a key in a rule. Find the best in a for loop."
        if reason and found[1] not in ("min", "max"):
            return f"{found[1]}: {reason[1]}."
        if "slice<" in found[2]:
            return "a rule cannot slice this. Copy it first: list(items)[:2]"
        if "unicode_type" in found[2] or (found[2] == "str, str" and "add" in found[1]):
            return 'a rule cannot build a text. Give note its parts: note(game, "rolls {}", total).'
        return f"{found[1].lstrip('_')} cannot be used on ({found[2]}) in a rule."
    lines = (text.strip() for text in report.splitlines())
    return next(
        (text for text in lines if text and not text.startswith("Failed in")), "it cannot be compiled."
    )
