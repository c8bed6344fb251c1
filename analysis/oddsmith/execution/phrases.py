"""A formula as a designer would say it: `turned > 0` is "any PCs turned"."""

import re
from collections.abc import Callable, Mapping

from oddsmith_sim.wording import plural, singular

from ..render.metrics import is_plural, label_in_words, negated
from .expressions import COMPARE, Expression

_SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by", "^": "to the power of"}
_COMPARED = {
    "=": "exactly", "<>": "other than", "<": "less than", "<=": "at most", ">": "more than", ">=": "at least",
}  # fmt: skip
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_FUNCTIONS = {"min": "the least of", "max": "the most of", "sum": "the sum of"}
_NO_NOUN = re.compile(
    r"\b(\w+(ed|ing|[^\Wsu]s)|idle|absent|dead|blind|hurt|gone|lost|won|done|spent|caught|flee|die|lose|"
    r"fail|down|up|off|out|in|on|no|not|is|to)\b"
)


def events_in_words(name: str, called: Mapping[str, str]) -> str:
    """In the plural, as "kills" or "head hits". A name that may be no noun is quoted."""
    words = name.replace("_", " ")
    is_noun = re.fullmatch(r"[a-z ]+", words) and not _NO_NOUN.search(words)
    return called.get(name) or (plural(words) if is_noun else f"'{words}' events")


def phrase_of(formula: Expression, each: Callable[[str], str] = str) -> str:
    """`each` rewords every part that an `and` or an `or` joins."""
    operation, parts = formula.operation, formula.parts
    if formula.phrase or operation not in ("and", "or"):
        return each(formula.phrase or _single(formula))
    return f" {operation} ".join(
        f"({phrase_of(part, each)})"
        if _is_joined(part) and part.operation != operation
        else phrase_of(part, each)
        for part in parts
    )


def _is_joined(formula: Expression) -> bool:
    return formula.operation in ("and", "or") and not formula.phrase


def _single(formula: Expression) -> str:
    operation, parts = formula.operation, formula.parts
    if operation == "not":
        is_count = parts[0].column and parts[0].kind != "bool"
        return _compared(parts[0], "=", 0) if is_count else negated(phrase_of(parts[0]))
    if operation in COMPARE:
        left, right = parts
        if left.operation == "number":
            left, right, operation = right, left, _MIRRORED.get(operation, operation)
        if left.column and right.operation == "number":
            return _compared(left, operation, right.number)
        return f"{phrase_of(left)} is {_COMPARED[operation]} {phrase_of(right)}"
    if operation in _SIGNS and not formula.words.startswith("-"):
        said = (f"({phrase_of(p)})" if f"({p.words})" in formula.words else phrase_of(p) for p in parts)
        return f" {_SIGNS[operation]} ".join(said)
    if operation in _FUNCTIONS:
        return f"{_FUNCTIONS[operation]} ({', '.join(map(phrase_of, parts))})"
    return formula.words


def _compared(column: Expression, sign: str, number: float) -> str:
    label = column.words
    if column.kind == "bool":
        if_true, if_false = (COMPARE[sign](truth, number) for truth in (1, 0))
        if if_true != if_false:
            return label if if_true else negated(label)
    is_a_count = column.kind == "int" and is_plural(label) and not re.match(r"the |\S+'s? ", label)
    if not is_a_count or number < 0 or (sign == "<>" and number):
        subject = label_in_words(label, is_chance=False)
        return f"{subject} is {_COMPARED[sign]} {number:,.12g}"
    if (sign, number) in ((">", 0), (">=", 1), ("<>", 0)):
        return f"any {label}"
    if (sign, number) in (("=", 0), ("<=", 0), ("<", 1)):
        return f"no {label}"
    if number == 1:
        label = re.sub(r"(^| or ).*?[^\Wsu]s\b", lambda words: singular(words[0]), label)
    return f"{'fewer than' if sign == '<' else _COMPARED[sign]} {number:,.12g} {label}"
