"""Whose a rule is, and at which of its lines compiled code has failed."""

import dis
from collections.abc import Iterable, Iterator
from functools import cached_property
from types import CodeType
from typing import Any

from ..errors import RuleError, at_line, is_engine_file, is_game_file


def is_the_engines(function: Any) -> bool:
    return is_engine_file(function.__code__.co_filename)


def is_built_in(function: Any) -> bool:
    """Whether it is a rule of one of our own games."""
    return is_game_file(function.__code__.co_filename)


def is_a_designers(function: Any) -> bool:
    return not (is_the_engines(function) or is_built_in(function))


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


class Places:
    """Numbers the instructions of a game's rules. Compiled code that fails gives one as its status.

    A file and line could not be compiled in: the same code serves when a rule moves to other lines.
    """

    UNPLACED = 1
    """numba's status for an error, which no rule of the game's has placed yet."""

    def __init__(self, rules: Iterable[Any]) -> None:
        self._rules = [function for function in rules if not is_the_engines(function)]

    def of(self, function: Any) -> dict[int | None, int]:
        """The place of each of a rule's lines."""
        return {line: place for place, (owner, line) in reversed(self._all.items()) if owner is function}

    def error(self, place: int, problem: str) -> RuleError:
        if place not in self._all:
            return RuleError(problem)
        function, line = self._all[place]
        return at_line(function.__code__, line, problem)

    @cached_property
    def _all(self) -> dict[int, tuple[Any, int | None]]:
        lines = (
            (function, op.positions and op.positions.lineno)
            for function in self._rules
            for code in codes_in(function.__code__)
            for op in dis.get_instructions(code)
        )
        return dict(enumerate(lines, self.UNPLACED + 1))
