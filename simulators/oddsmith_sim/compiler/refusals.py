"""What stops a rule from compiling: a mistake, or sound Python that plays only uncompiled."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from types import CodeType
from typing import Any, ClassVar

import numba
from numba.core import types
from numba.extending import typeof_impl

from ..errors import RuleError, Uncompilable, at_line
from .record_types import (
    NEVER,
    SAY_WHAT_IT_HOLDS,
    CounterRef,
    DictRef,
    DictValues,
    Items,
    Member,
    Ref,
    SetRef,
    Text,
    bare,
)

UNKNOWN = "this line cannot be compiled. Split it into simpler steps, to see which one it is."
NOT_KNOWN = f"What an empty list will hold is not known. {SAY_WHAT_IT_HOLDS}"


@dataclass(frozen=True)
class Problem:
    text: str
    is_mistake: bool = False
    """Plain Python would fail too, or would let one trial change the next."""
    code: CodeType | None = None
    line: int | None = None
    result: Any = None
    """The type that the rule which has failed would return, as far as that is known."""

    def at(self, code: CodeType, line: int | None) -> "Problem":
        """Unless an inner rule has placed it."""
        return self if self.code else replace(self, code=code, line=line)


class Refusal(numba.TypingError):
    """numba keeps only the text of what is raised while it types a call. So that is a number to look up."""

    made: ClassVar[list[list[Problem]]] = []
    """In this compiling."""

    def __init__(self, *problems: Problem | str) -> None:
        self.problems = [Problem(each) if isinstance(each, str) else each for each in problems]
        super().__init__(f"refusal#{len(self.made)}")
        self.made.append(self.problems)

    @classmethod
    def within(cls, error: Exception) -> list[Problem]:
        numbers = dict.fromkeys(map(int, re.findall(r"refusal#(\d+)", str(error))))
        return [problem for number in numbers if number < len(cls.made) for problem in cls.made[number]]


def error_for(problems: Iterable[Problem]) -> RuleError:
    """Of the mistakes, if there are any, or else of all. A line is listed once."""
    found = list(problems)
    mistakes = [each for each in found if each.is_mistake]
    lines: dict[tuple[str, int], str] = {}
    # A list is often of unknown things only because the line that fills it has failed.
    causes = [each for each in found if not each.text.endswith(NOT_KNOWN)]
    for each in mistakes or causes or found:
        where = (each.code.co_filename, each.line or 0) if each.code else ("", 0)
        lines.setdefault(where, str(at_line(each.code, each.line, each.text)) if each.code else each.text)
    return (RuleError if mistakes else Uncompilable)("\n".join(lines[where] for where in sorted(lines)))


@dataclass(frozen=True)
class Obstacle:
    """Stands for a value that cannot be compiled, so that the rest of its rule can still be looked at."""

    problem: Problem


REFUSED = types.Opaque("refused")
typeof_impl.register(Obstacle)(lambda *_: REFUSED)


def one_class(*kinds: Any) -> str | None:
    """What to do, if these are records of a class and of its heirs."""
    records = {each.record for each in map(bare, kinds) if isinstance(each, Ref)}
    parents = (record for record in records if all(issubclass(each, record) for each in records))
    if len(records) > 1 and (parent := next(parents, None)):
        return f"Keep one class, {parent.__name__}, with a field that says which kind each is."
    return None


def in_words(kind: Any) -> str:
    kind = types.unliteral(kind)
    if isinstance(kind, types.Optional):
        return f"{in_words(kind.type)} or None"
    if isinstance(kind, Items):
        name = "list" if kind.changes else "tuple" if kind.loose else "fixed list"
        return f"empty {name}" if kind.item == NEVER else f"{name} of {in_words(kind.item)}"
    if isinstance(kind, DictValues):
        key, value = map(in_words, kind.entries.item)
        name = {DictRef: "dict", CounterRef: "Counter"}.get(type(kind), "view of a dict")
        return f"{name} of {key} to {value}"
    if isinstance(kind, SetRef):
        return in_words(kind.entries).replace("list", "set", 1)
    if isinstance(kind, types.BaseTuple):
        return f"({', '.join(map(in_words, kind))})"
    if isinstance(kind, Ref | Member | Text) or kind == NEVER:
        return str(kind)
    plain = {
        types.Boolean: "bool", types.Integer: "int", types.Float: "float", types.NoneType: "None",
        types.RangeType: "range", types.Array: "array", types.IteratorType: "iterator",
        types.Module: "class or module", types.Callable: "function",
    }  # fmt: skip
    return next((name for each, name in plain.items() if isinstance(kind, each)), "something else")
