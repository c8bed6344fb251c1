"""What house rules are translated into: steps, which are data, so that no edit of one needs compiling.

The steps work on one number, the `value`, and on cells that hold anything.
"""

from dataclasses import field

from ..dice import Dice
from ..rules import Fixed, Record, Trial

MAX_NESTING = 100
MAX_OPEN_RULES = 62
ROLES = 6
USUAL, GAME, FIRST_FREE = range(ROLES, ROLES + 3)
"""The cells after a moment's own: a formula's number so far, or whether the moment is replaced; the trial."""

(
    ADD, SUBTRACT, MULTIPLY, DIVIDE, MOD, RAISE, LEAST, MOST, BELOW, UP_TO, ABOVE, AT_LEAST, EQUAL, UNEQUAL,
    FLOOR, CEILING, ROUND, ROUND_DOWN, ROUND_UP, ABS,
    NUMBER, LOAD, STORE, READ, READ_REAL, FOLLOW, NAME, SAME, COUNTER, SET_COUNTER, USES, IS_ACTIVE,
    JUMP, JUMP_IF, JUMP_UNLESS, TEST, FIRST, NEXT, AGAIN, CHANGE, REPLACE, TELL, PICK_UP, NAMED, TERM,
    PERFORM, ROLL, DIE, DRAW,
) = range(49)  # fmt: skip
ROLLING = {ROLL, DIE, DRAW}
IN_RANGE, IS_TEXT, HAS_TEXT, IS_THERE = range(4)


class Route(Fixed):
    """From a record to a field, and on from there."""

    slot: int
    name: str
    then: "Route | None"


class Filter(Fixed):
    """A test of one field, which is quick enough to make of every zombie in a horde."""

    route: Route | None
    how: int
    wanted: bool = True
    low: int = 0
    high: int = 0
    text: str = ""


class Author(Fixed):
    """The power or the formula that some steps come from, for one kind of holder."""

    name: str
    counter: int
    """The first of two, which count its rolls in this turn."""
    counters_at: Route
    who: tuple[Route, ...]
    """The fields that tell its holders apart."""
    has_own_dice: bool
    rolls_openly: bool
    """Whether its dice are those that the game looks at, as for a natural 12."""
    called: tuple[Route, ...] = ()
    """The steps from a holder to its name in events."""
    kind: str = ""
    """What a holder with no name is called; nothing, for the game."""


class Step(Fixed):
    op: int
    author: Author
    holder: int
    """The cell of whoever has the power."""
    cell: int = 0
    other: int = 0
    """A second cell, a counter, or which of the game's rules to perform."""
    jump: int = 0
    number: float = 0.0
    route: Route | None = None
    filters: tuple[Filter, ...] = ()
    shared: Route | None = None
    """The field that decides a loop's first filter. A horde fails it a whole type at a time."""
    dice: Dice | None = None
    text: str = ""
    words: object = None
    """What a replay says: a function of the trial, the cells and the value."""


class House(Record):
    """A scenario's house rules in play."""

    programs: tuple[tuple[Step, ...], ...]
    """Two for each moment or formula: what comes in its place, and what comes after."""
    counters: list[float]
    width: int
    """The counters of each holder."""
    clock: Route | None
    active: list[int]
    """The powers that are under way, by their first counters."""
    most_work: int
    names: object
    """Each power's, by the place of its first counter among a holder's."""
    work: int = 0
    changes: int = 0
    """It moves on as each effect begins and ends. While it stands still, no power has touched the game."""


class Holder(Record):
    """A record that can have powers and counters."""

    counters_at: int = field(default=0, kw_only=True, repr=False)


class OpenTrial(Trial, Holder):
    """The trial of a game that takes house rules. It holds the powers and counters of the whole game."""

    house: House | None = field(default=None, kw_only=True, repr=False)
    ruled_first: int = field(default=0, kw_only=True, repr=False)
    """A bit for each moment or formula that has a first program. Likewise the next."""
    ruled_later: int = field(default=0, kw_only=True, repr=False)
    natural: int = field(default=0, kw_only=True, repr=False)
    """The faces of the dice that were rolled openly since `pick_up_dice`, as are the next two."""
    highest_die: int = field(default=0, kw_only=True, repr=False)
    lowest_die: int = field(default=0, kw_only=True, repr=False)
