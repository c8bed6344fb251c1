"""Reads a formula on a row, such as `wipe or deaths + turned > 2`. It is never run as code."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import islice

from oddsmith_sim.engine import fold
from oddsmith_sim.house import COMPARISONS, FUNCTIONS, Node, Unreadable, one_of, parse_with_names
from oddsmith_sim.names import match, nearest, unknown
from oddsmith_sim.rules import Metric

from .expressions import COMPARE, ROUNDINGS, Expression

_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_ALIASES = {"int": "floor", "ceil": "ceiling", "trunc": "rounddown"}
_FUNCTIONS = ("if", "min", "max", "sum", "abs", "mod", *ROUNDINGS)
_ONLY_COLUMNS = "A condition reads the columns of a finished trial, so it has no dice, groups or effects."
# The higher binds first.
_STRENGTH = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 3), "+": 4, "-": 4, "*": 5, "/": 5, "^": 6}

_SIGN = re.compile(r"<>|[<>=!]=|[<>=≤≥≠]")
_VALUE = re.compile(r'[^\s<>=!"]+(?=\s+and\s|\s*$)', re.IGNORECASE)
_STRETCH = re.compile(r'[^<>=!≤≥≠"]*')
# A name ends before no other word, but for one that is a sign, and before no bracket: `max(` is a function.
_NAME_END = re.compile(r"(?:[^\s-]|-(?=\s*$))(?!\w|\s*\(|\s+(?!(?:and|or|is|in|x)\b)\w)", re.IGNORECASE)
_ODD_NAME = re.compile(r"[^\W\d]\w*(?:['’.][^\W\d]\w*)+|\d+[^\W\d]+_\w+")
_ODD_CHOICE = re.compile(
    r"""(?!not\b)[^\s<>=!"'“„‘(),;][^\s<>=!"(),;]*(?=\s*(?:$|[),;])|\s+(?:and|or)\b)""", re.I
)
_HYPHENED = re.compile(r"\w+(?:-\w+)+")


def parse_condition(text: str, metrics: Mapping[str, Metric]) -> Expression:
    return ConditionReader(text, metrics).read()


class ConditionReader:
    def __init__(self, text: str, metrics: Mapping[str, Metric]) -> None:
        self.text, self.metrics = re.sub(r"\s", " ", text), metrics
        self.folded = {fold(name): name for name in reversed(list(metrics))}
        self.longest = max(map(len, self.folded), default=0)
        self.last: Metric | None = None
        """The column that was last met in this comparison."""

    def read(self) -> Expression:
        try:
            found = self.number(parse_with_names(self.text, self.name_end))
            if not found.columns:
                raise Unreadable("it names no column, so it is the same in every trial.", 0)
        except Unreadable as fault:
            is_an_effect = self.text.startswith(("+=", "-=", "*="), fault.at)
            raise (Unreadable(_ONLY_COLUMNS, fault.at) if is_an_effect else fault).within(self.text) from None
        return found

    # Names, which may hold anything. So they are found before the text is cut up at signs.

    def name_end(self, before: str, at: int) -> int:
        text = self.text
        if before in ("and", "or"):
            self.last = None
        choices = self.last.choices if self.last else ()
        value = self.last and before in COMPARISONS and _VALUE.match(text, at)
        if value and (match(value[0], choices) if choices else as_number(value[0])) is not None:
            return value.end()
        if text[at] == '"':
            self.last = self.column(text[at + 1 :].partition('"')[0]) or self.last
            return 0
        folded = {fold(choice) for choice in choices}
        choice = self._longest(at, folded, max(map(len, folded))) if choices else 0
        column = self._longest(at, self.folded, self.longest)
        if column > choice or (column == choice > 0 and before not in (*COMPARISONS, "is", "(", ",", ";")):
            self.last = self.column(text[at:column])
        if column or choice:
            return max(column, choice)
        # These are misspelt, and are kept whole so that the nearest can be named.
        odd = (_ODD_CHOICE if choices and before in ("=", "<>", "is") else _ODD_NAME).match(text, at)
        return odd.end() if odd else 0

    def _longest(self, at: int, known: Collection[str], size: int) -> int:
        stretch, found = _STRETCH.match(self.text, at), 0
        assert stretch
        for end in islice(_NAME_END.finditer(self.text, at, stretch.end()), size):
            if len(name := fold(self.text[at : end.end()])) > size:
                break
            found = end.end() if name in known else found
        return found

    def column(self, name: str) -> Metric | None:
        return self.metrics.get(name) or self.metrics.get(self.folded.get(fold(name), ""))

    def unknown(self, node: Node, known: Collection[str], what: str) -> Unreadable:
        name = node.text
        for whole in _HYPHENED.finditer(self.text):  # `cop-kils` is no subtraction
            if whole.start() <= node.at < whole.end() and nearest(whole[0], known, 0.85):
                name = whole[0]
        return Unreadable(unknown(name, known, what), node.at)

    # Meanings

    def made(self, operation: str, node: Node, *parts: Expression, words: str = "") -> Expression:
        kinds = {part.kind for part in (parts[1:] if operation == "if" else parts)}
        if operation in ("and", "or", "not", *COMPARISONS) or (operation == "if" and kinds == {"bool"}):
            kind = "bool"
        else:
            kind = "int" if operation in ROUNDINGS or not (operation == "/" or "float" in kinds) else "float"
        return Expression(
            operation, kind, words or _words(operation, parts), parts, text=self.text, at=node.at
        )

    def number(self, node: Node) -> Expression:
        found = self.meaning(node)
        if found.kind == "text":
            example = f"{found.column}={self.metrics[found.column].choices[0]}"
            raise Unreadable(
                f"{found.column} is a name, and no number. Compare it, as in {example}.", node.at
            )
        return found

    def meaning(self, node: Node) -> Expression:
        if is_a_name(node) and (metric := self.column(node.text)):
            return Expression("column", metric.kind, metric.label, column=metric.name)
        if is_a_name(node) or node.form == "number":
            if (number := as_number(node.text)) is None:
                raise self.unknown(node, self.metrics, "column")
            found = constant(number)
            return replace(found, kind="bool", words=node.text) if fold(node.text) in _TRUTHS else found
        if node.form != "call" or node.is_call("where"):
            raise Unreadable(_ONLY_COLUMNS, node.at)
        if node.is_call("in") and node.parts:
            return self.meaning(one_of(node, node.parts[0]))
        if node.is_call(*COMPARISONS):
            return self.comparison(node)
        if not node.is_call(*_STRENGTH, "not"):
            return self.function(node)
        if not node.parts:
            raise Unreadable("these brackets are empty.", node.at)
        parts = [self.number(part) for part in node.parts]
        if node.is_call("+", "-") and node.parts[0].text == "0" and node.parts[0].at == node.at:
            if parts[1].operation == "number":
                return constant(parts[1].number if node.text == "+" else 0.0 - parts[1].number)
            return self.made(node.text, node, *parts, words=node.text + _bracketed(parts[1], _STRENGTH["*"]))
        return self.made(node.text, node, *parts)

    def function(self, node: Node) -> Expression:
        if (name := _ALIASES.get(node.text, node.text)) not in _FUNCTIONS:
            close = None if name in FUNCTIONS else nearest(name, _FUNCTIONS)
            hint = f"Did you mean '{close}'?" if close else _ONLY_COLUMNS
            known = ", ".join(_FUNCTIONS)
            raise Unreadable(f"'{name[:100]}' is no function here. {hint} Allowed: {known}.", node.at)
        if not FUNCTIONS[name].least <= len(node.parts) <= FUNCTIONS[name].most:
            raise Unreadable(f"write it as {FUNCTIONS[name].written}.", node.at)
        first = node.parts[0]
        may_be_a_group = name in ("min", "max", "sum") and first.form == "name" and len(node.parts) == 2
        if may_be_a_group and as_number(first.text) is None and not nearest(first.text, self.metrics, 0.8):
            raise Unreadable(f"'{first.text[:100]}' is no column. {_ONLY_COLUMNS}", first.at)
        parts = [self.number(part) for part in node.parts]
        words = _words(name, tuple(parts))
        if name == "if" and len(parts) == 2:
            parts.append(replace(constant(0.0), kind="bool"))
        if name in ROUNDINGS and len(parts) == 2:  # a multiple, or else a count of digits
            if node.parts[1].form != "number":
                raise Unreadable("this must be a plain number.", node.parts[1].at)
            size = parts[1].number
            unit = constant(size if node.text in ("floor", "ceiling", "ceil") else 10 ** -min(size, 9))
            units = self.made(name, node, self.made("/", node, parts[0], unit))
            return self.made("*", node, units, unit, words=words)
        return self.made(name, node, *parts, words=words)

    def comparison(self, node: Node) -> Expression:
        typed = _SIGN.match(self.text, node.at)
        sign = typed[0] if typed and typed[0] != "=" else node.text
        left, right = (self.column(part.text) if is_a_name(part) else None for part in node.parts)
        if left and left.kind == "text":
            return self.choice(node, sign, left, node.parts[1])
        if right and right.kind == "text" and not left and is_a_name(node.parts[0]):
            return self.choice(node, sign, right, node.parts[0])
        first, other = self.number(node.parts[0]), node.parts[1]
        number = as_number(other.text) if is_a_name(other) else None  # `yes` is a value, even if a column too
        try:
            second = self.number(other) if number is None else constant(number)
        except Unreadable as fault:
            if not (left and is_a_name(other)) or right:
                raise
            wanted = "true or false" if left.kind == "bool" else "a number"
            raise Unreadable(
                f"{left.name} is compared with {wanted} or a column: {fault}", fault.at
            ) from None
        words = f" {sign} ".join(_bracketed(part, _STRENGTH["="]) for part in (first, second))
        if left and left.kind == "bool" and second.operation == "number":
            if second.number not in (0, 1):
                problem = f"{left.name} is compared with 1 or 0, or true or false, not '{second.words}'."
                raise Unreadable(problem, other.at)
            if_true, if_false = (COMPARE[node.text](truth, second.number) for truth in (1, 0))
            words = words if if_true == if_false else left.label if if_true else f"not ({left.label})"
        return self.made(node.text, node, first, second, words=words)

    def choice(self, node: Node, sign: str, metric: Metric, other: Node) -> Expression:
        verb = "is" if node.text == "=" else "is not"

        def compared(column: Metric, choice: str, operation: str = "=") -> Expression:
            named = Expression("column", "text", column.label, column=column.name)
            index = constant(column.choices.index(choice))
            found = self.made(operation, node, named, index, words=f"{column.label} {sign} {choice}")
            return replace(found, phrase=f"{column.label} {verb} {choice.replace('_', ' ')}")

        if not node.is_call("=", "<>"):
            raise Unreadable(f"{metric.name} is a name, so it is compared by = or != only.", node.at)
        if other.form in ("call", "member"):
            raise Unreadable(f"{metric.name} is a name, and cannot be compared with a number.", other.at)
        if (choice := match(" ".join(other.text.split()), metric.choices)) is not None:
            return compared(metric, choice, node.text)
        if (second := self.column(other.text)) is None:
            raise self.unknown(other, metric.choices, metric.name)
        ways = [
            self.made("and", node, compared(metric, choice), compared(second, choice))
            for choice in metric.choices
            if choice in second.choices
        ]
        if not ways:
            raise Unreadable(f"{metric.name} and {second.name} are never the same.", node.at)
        same = self.made("or", node, *ways)
        found = self.made("and" if node.text == "=" else "not", node, same)
        words, phrase = (f"{metric.label} {between} {second.label}" for between in (sign, verb))
        return replace(found, words=words, phrase=phrase)


def is_a_name(node: Node) -> bool:
    return node.form in ("name", "text")


def as_number(text: str) -> float | None:
    try:
        number = float(_TRUTHS.get(fold(text), text.replace("−", "-")))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def constant(number: float) -> Expression:
    return Expression("number", "float" if number % 1 else "int", f"{number:.12g}", number=number)


def _words(operation: str, parts: tuple[Expression, ...]) -> str:
    if operation not in _STRENGTH:
        return f"{operation}{' ' * (operation == 'not')}({', '.join(part.words for part in parts)})"
    strength = _STRENGTH[operation]
    first = _bracketed(parts[0], strength - 1)
    return f" {operation} ".join([first, *(_bracketed(part, strength) for part in parts[1:])])


def _bracketed(part: Expression, strength: int) -> str:
    is_loose = len(part.parts) > 1 and _STRENGTH.get(part.operation, math.inf) <= strength
    return f"({part.words})" if is_loose else part.words
