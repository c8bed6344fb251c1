"""What a game is made of: records that hold its state, and rules that change them.

Both are plain Python. `compiler` compiles them to simulate; replays and debuggers run them as they are.
"""

import inspect
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar, dataclass_transform, overload

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

SCRATCH_SIZE = 100
DIE_BY_DIE = 2**62
"""The total of no roll."""


class _Named:
    def __str__(self) -> str:
        return str(getattr(self, "name", type(self).__name__.lower()))


@dataclass_transform(eq_default=False, field_specifiers=(field,))
class Record(_Named):
    """State that rules change. Every trial starts from the records as the game's `setup` made them."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        _copy_defaults(cls)
        dataclass(eq=False)(cls)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Fixed(_Named):
    """Data that rules only read. A scenario's own models can be read in the same way."""

    def __init_subclass__(cls) -> None:
        _copy_defaults(cls)
        dataclass(frozen=True)(cls)


def _copy_defaults(record: type) -> None:
    """After `hand: list[int] = []`, each record has a list of its own."""
    for name, hint in inspect.get_annotations(record).items():
        default = vars(record).get(name)
        is_shared = isinstance(default, list | dict | set | Record)
        if is_shared and "ClassVar" not in str(hint):
            setattr(record, name, field(default_factory=partial(deepcopy, default)))


class Witness:
    """Watches an uncompiled trial: a replay writes down what it sees, a test chooses the dice."""

    def began(self, trial: "Trial") -> None:
        """It has been dealt its luck."""

    def rolled(self, sides: int, face: Any) -> Any:
        """A die came up, or with 0 sides a number in [0, 1). Returns the one that counts."""
        return face

    def totalled(self, dice: Any) -> int:
        """A `roll` begins. Returns its total, or `DIE_BY_DIE` to have it rolled."""
        return DIE_BY_DIE

    def rekeyed(self, keys: tuple[Any, ...]) -> None:
        """An action started its own dice."""

    def told(self, words: Callable[[], str], report: Any = None) -> None:
        """A rule made a note, or the `Report` of an event."""

    def marked(self, values: tuple[Any, ...]) -> None:
        """Play has come to a `position`."""


class Trial(Record):
    """The record that holds a whole trial, its dice included. Each game has one subclass.

    A game whose numbers are bounded can trade checks for speed, as in `class Fight(Trial, simd=True)`.
    With `check_overflow=False`, whole numbers wrap past 64 bits. `simd=True` asks for many trials at once,
    and gives up those checks and the ones on `math`, shifts and `int(x)`. Subclasses inherit both.
    """

    __simd__ = False
    __check_overflow__ = True

    luck: int = field(default=0, kw_only=True, repr=False)
    stream: int = field(default=0, kw_only=True, repr=False)
    witness: Witness | None = field(default=None, kw_only=True, repr=False)

    def __init_subclass__(cls, *, simd: bool | None = None, check_overflow: bool | None = None) -> None:
        super().__init_subclass__()
        if simd is not None:
            cls.__simd__ = simd
        if check_overflow is not None:
            cls.__check_overflow__ = check_overflow


@dataclass(frozen=True)
class Column:
    """Marks a record's field as a column of the data set: `wipe: Annotated[bool, Column("wiped out")]`.

    On a record other than the trial, the column is `NAME_field`, and "{}" in the label is that name.
    """

    label: str
    detail: bool = False
    """Only in data sets that ask for detail."""
    timeout: bool | None = None
    """Above 0 when the trial hit a cap on its length. Default: if it is a bool named as a time-out."""
    chance: bool = False
    """A float from 0 to 1 whose mean is a chance, as when a tie is half a win."""
    cut_by: str = ""
    """A column that is true when this one alone was stopped short, as a count of shots is by the last."""


class Room(list[T]):
    """A list that rules may grow to `capacity` items."""

    capacity: int


def room(capacity: int, items: Iterable[T] = ()) -> list[T]:
    """A list with room for so many items, which spares it growing. A built-in game's lists never grow."""
    made = Room(items)
    made.capacity = capacity
    return made


@overload
def rule(function: F, /) -> F: ...
@overload
def rule(*, inline: bool) -> Callable[[F], F]: ...
def rule(function: F | None = None, /, *, inline: bool | None = None) -> F | Callable[[F], F]:
    """Mark a function as a rule. A designer's own functions are compiled with their game, marked or not.

    The compiler decides which rules to copy into their callers. `inline` overrides it, for speed only.
    """

    def mark(marked: F) -> F:
        vars(marked)["rule_inline"] = inline
        return marked

    return mark if function is None else mark(function)


def is_rule(value: object) -> bool:
    return callable(value) and hasattr(value, "rule_inline")


# What follows are primitives: `compiler.values.primitives` has a compiled stand-in for each.


def rekeyed(trial: Trial, *keys: object) -> None:
    if trial.witness is not None:
        trial.witness.rekeyed(keys)


def witnessed(trial: Trial, sides: int, face: T) -> T:
    return face if trial.witness is None else trial.witness.rolled(sides, face)


def totalled(trial: Trial, dice: Any) -> int:
    return DIE_BY_DIE if trial.witness is None else trial.witness.totalled(dice)


def position(trial: Trial, *values: object) -> None:
    """Say that the rest of the trial depends only on these values: `position(game, attackers, defenders)`.

    `oddsmith exact` merges all the ways of coming to this line with the same values. A run ignores it.
    """
    if trial.witness is not None:
        trial.witness.marked(values)


def scratch() -> list[int]:
    """An empty list of whole numbers. In our own rules it is on the stack, with room for SCRATCH_SIZE."""
    return []


def clamped(items: Sequence[T], index: int) -> T:
    """The item at `index`, or at the nearer end. `items` must not be empty."""
    return items[min(max(index, 0), len(items) - 1)]
