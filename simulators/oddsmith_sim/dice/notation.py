"""Dice expressions, such as `2d6+1`, `4d6kh3`, `d6!`, `5d6cs>=5`, `max(d8, d6)` and `2D6 x 10`."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from pydantic_core import core_schema

from ..errors import Misfit
from ..rules import rule
from .spellings import advice, as_arithmetic, in_signs, respelled, two_meanings
from .terms import DiceSum, Modifier, Term, best_of, pool

MAX_DICE = 1000
MAX_TOTAL = 10**9
MAX_LENGTH = 200
MAX_BRACKETS = 30

_TOKEN = re.compile(
    r"\s*(?:(?P<count>\d*)\s*d\s*(?P<die>\d+|%|f)|(?P<number>\d+)(?:\.0+)?"
    r"|(?P<sign>[-+*(){},]|min|max))",
    re.ASCII,
)
_MODIFIERS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"\s*(r[ro]?|cs|!)\s*([<>]=?|=|)\s*(\d+)",
        r"\s*(!)(?!!)()()",
        r"\s*(k[hl]?|d[hl])()\s*(\d*)",
        r"(min|max)()(\d+)",  # with spaces, people mean the total
    )
]
TERM = re.compile(
    r"\d*d(?:\d+|%|f)"
    r"(?:(?:r[ro]?|c[sf])(?:(?:[<>]=?|=)?\d+)?|!!?(?!=(?!=))(?:(?:[<>]=?)?\d+)?"
    r"|(?:k[hl]?|d[hl])\d*|(?:d|min|max)\d+){0,6}(?!\w)",
    re.IGNORECASE,
)
"""One term inside a formula, for `dice` to read. There `d6>=4` and `d6!=3` compare a d6 with a number."""
_RECORDED = ContextVar("recorded", default=False)

_log = logging.getLogger("oddsmith")


class _Unreadable(Exception):
    """The text is not in our notation."""


class Dice(DiceSum):
    """A parsed expression. As a scenario's field it takes a whole number or a text."""

    text: str
    """As it was written, or in our spelling if it was in another."""
    least: int
    most: int
    pair: int
    """The sides, if the dice are just two plain ones; else 0."""
    single: int
    """The sides, if the dice are just one plain one; else 0."""
    only_adds: bool
    """Every term is plain."""

    @property
    @rule
    def modifier(self) -> int:
        """What is added to the dice: the 3 of `2d6+3`."""
        return self.constant

    @property
    @rule
    def count(self) -> int:
        """How many dice are thrown at first: the 2 of `2d6+3`."""
        count = 0
        for term in self.terms:
            count += 0 if len(term.options) else term.count
            for option in term.options:
                for each in option.terms:
                    count += each.count
        return count

    @property
    @rule
    def sides(self) -> int:
        """The 6 of `2d6+3`, and 0 of a plain number."""
        for term in self.terms:
            if len(term.options) or term.sides != self.terms[0].sides:
                raise ValueError("these dice are of several kinds. Go through their terms")
        return self.terms[0].sides if len(self.terms) else 0

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"dice({self.text!r})"

    def plain(self) -> int | str:
        """As a scenario file writes it."""
        return self.text if self.terms else self.constant

    def limits(self) -> tuple[int | None, int | None]:
        """`least` and `most`, with None for one that only the cap on explosions sets."""
        low, high = (end if abs(end) <= MAX_TOTAL else None for end in self.ends(endless=True))
        return low, high

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        written = core_schema.plain_serializer_function_ser_schema(cls.plain)
        return core_schema.no_info_plain_validator_function(dice, serialization=written)


def dice(written: object, *, strict: bool = False) -> Dice:
    """Parse a whole number or a dice expression. One that is often meant otherwise, as `1d4+1 x 10` is, is
    read as arithmetic with a note, or refused if `strict`."""
    if isinstance(written, Dice):
        return written
    text = " ".join(str(written).split())
    try:
        return _parse(text, _RECORDED.get(), strict)
    except Misfit as fault:
        raise Misfit(f"cannot roll '{text[:MAX_LENGTH]}': {fault}.") from None


@contextmanager
def as_recorded() -> Iterator[None]:
    """For dice that have been rolled already. A spelling with two meanings was rolled as plain arithmetic."""
    token = _RECORDED.set(True)
    try:
        yield
    finally:
        _RECORDED.reset(token)


_Tokens = list[DiceSum | Modifier | str]


@lru_cache(maxsize=4096)  # so a note is given once
def _parse(text: str, recorded: bool, strict: bool) -> Dice:
    if len(text) > MAX_LENGTH:
        raise Misfit(f"it is longer than the limit of {MAX_LENGTH} characters")
    if text.count("(") + text.count("{") > MAX_BRACKETS:
        raise Misfit(f"it has more than the limit of {MAX_BRACKETS} pairs of brackets")
    text = as_arithmetic(text) if recorded else respelled(text)
    if (doubt := two_meanings(text)) and strict:
        raise Misfit(doubt)
    try:
        tokens = _tokens(in_signs(text))
        whole = _sum(tokens)
        if tokens:
            raise _Unreadable
    except _Unreadable:
        raise Misfit(advice(text)) from None
    if sum(term.count for term in whole.pools()) > MAX_DICE:
        raise Misfit(f"it has more than the limit of {MAX_DICE:,} dice")
    for each in (whole, *(option for term in whole.terms for option in term.options)):
        if abs(each.constant) + sum(_size(term) for term in each.terms) > MAX_TOTAL:
            raise Misfit(f"it can pass the limit of {MAX_TOTAL:,}")
    terms, constant = whole.terms, whole.constant
    pair = terms[0].sides if terms and terms == (Term(2, terms[0].sides, 2),) else 0
    single = terms[0].sides if terms and terms == (Term(1, terms[0].sides, 1),) else 0
    if doubt:
        _log.warning(f"note: '{text}' is rolled as {as_arithmetic(text)}, but {doubt}.")
    only_adds = all(term.is_plain() for term in terms)
    return Dice(terms, constant, text if terms else str(constant), *whole.ends(), pair, single, only_adds)


def _size(term: Term) -> int:
    return max(abs(term.times), *map(abs, term.ends()))


def _tokens(text: str) -> _Tokens:
    """The tokens, last first."""
    found: list[tuple[re.Match[str], list[Modifier]]] = []
    position = 0
    while position < len(text):
        takes_one = found and (found[-1][0]["die"] or found[-1][0]["sign"] == "}")
        if takes_one and (token := next(filter(None, (m.match(text, position) for m in _MODIFIERS)), None)):
            found[-1][1].append(Modifier(*token.groups()))
        elif token := _TOKEN.match(text, position):
            found.append((token, []))
        else:
            raise _Unreadable
        position = token.end()
    tokens: _Tokens = []
    for token, modifiers in found:
        if token["die"]:
            tokens.append(DiceSum((pool(int(token["count"] or 1), token["die"], modifiers),), 0))
        else:
            tokens += [token["sign"] or DiceSum((), int(token["number"])), *modifiers]
    return tokens[::-1]


def _sum(tokens: _Tokens) -> DiceSum:
    total = _product(tokens)
    while tokens and tokens[-1] in ("+", "-"):
        more = _product(tokens)  # the sign is read as the factor's own
        total = DiceSum(total.terms + more.terms, total.constant + more.constant)
    return total


def _product(tokens: _Tokens) -> DiceSum:
    left = _factor(tokens)
    while _took(tokens, "*"):
        right = _factor(tokens)
        if left.terms and right.terms:
            raise Misfit("dice can be multiplied by a number, not by other dice")
        left = right.scaled(left.constant) if right.terms else left.scaled(right.constant)
    return left


def _factor(tokens: _Tokens) -> DiceSum:
    token = tokens.pop() if tokens else ""
    if isinstance(token, DiceSum):
        return token
    if token in ("+", "-"):
        return _factor(tokens).scaled(-1 if token == "-" else 1)
    if token == "(":
        inner = _sum(tokens)
        if _took(tokens, ")"):
            return inner
    elif token in ("min", "max") and _took(tokens, "("):
        return best_of(_options(tokens, ")"), Modifier("kh" if token == "max" else "kl", "", "1"))
    elif token == "{":
        options, pick = _options(tokens, "}"), tokens.pop() if tokens else ""
        if isinstance(pick, Modifier) and pick.kind() == "k":
            return best_of(options, pick)
    raise _Unreadable


def _options(tokens: _Tokens, closing: str) -> list[DiceSum]:
    options = [_sum(tokens)]
    while _took(tokens, ","):
        options.append(_sum(tokens))
    if not _took(tokens, closing):
        raise _Unreadable
    return options


def _took(tokens: _Tokens, sign: str) -> bool:
    return tokens[-1:] == [sign] and bool(tokens.pop())
