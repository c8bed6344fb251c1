"""The records of a battle in play."""

from dataclasses import field
from typing import Annotated, Literal

from ...engine import Column, Dice, Fixed, Holder, OpenTrial, Pool, Queue, Record, Subset
from .forces import Army, ListedUnit, Troop
from .scenario import Morale

NEVER = 1_000_000
"""A turn that does not come."""

State = Literal["steady", "broken", "retreating", "off_field", "gone"]
Table = Literal[
    "first_sight", "advance", "charge", "hold", "run_through", "rear", "leader", "half_strength", "rally",
    "plain",
]  # fmt: skip
"""A kind of check. Only a power calls for a plain one."""
Cause = Literal[
    "first_sight", "advance", "charge", "hold", "run_through", "rear", "leader", "half_strength", "rally",
    "spent", "none", "no_loser", "power",
]  # fmt: skip
"""A check; "spent" for a unit that was so from the start, and "none" if no unit gave way."""
Blow = Literal["melee", "rear", "parting", "shot"]


class Result(Fixed):
    name: str
    wording: str

    def __str__(self) -> str:
        return self.wording


class Chart(Fixed):
    """One kind of check, with its table worked out for each morale and each roll."""

    name: Table
    cause: Cause
    occasion: str
    results: tuple[tuple[Result, ...], ...]

    def __str__(self) -> str:
        return self.occasion


class Charts(Fixed):
    first_sight: Chart
    advance: Chart
    charge: Chart
    hold: Chart
    run_through: Chart
    rear: Chart
    leader: Chart
    half_strength: Chart
    rally: Chart
    plain: Chart


class Sheet(Fixed):
    """What a unit brings to the battle."""

    listed: ListedUnit
    type: Troop
    troop: str
    name: str | None
    file: int
    morale: int
    stands: Dice
    hit_dice: int
    armor_class: int
    thac0: int
    save: int
    range: int
    damage: Dice
    charismatic: bool | None
    champion_at: int
    is_plain: bool
    """Each of its hits does 1 damage, and no house rule looks on."""


class Unit(Holder):
    key: str
    """Keys its dice."""
    number: int
    place: int
    """Its index in its side's units."""
    sheet: Sheet
    side: "Side"
    line: "Line"
    """That of its present or last file."""
    behind: "Unit | None" = None
    """The next of its file's units, whether in the line or not."""
    state: State = "gone"
    full_stands: int = 0
    stands: int = 0
    hits: int = 0
    """The damage that has not yet cost a stand."""
    score: int = 0
    charismatic: bool = False
    has_leader: bool = True
    morale_until_passes: int = 0
    edge_until_passes: int = 0
    edge_until_fails: int = 0
    edge_for_battle: int = 0
    to_hit: int = 0
    attacking: "Unit | None" = None
    """The enemy whose rear it attacks."""
    running_into: "Unit | None" = None
    failed_rallies: int = 0
    has_checked_at_half: bool = False
    hesitated_in_go: int = -1
    worn_by: Cause = "spent"
    """The check, its own or a friend's, that last cost it morale."""
    # The rest are turns, so that nothing need be counted down.
    forlorn_through: int = -1
    hesitant_through: int = 0
    quarrelsome_through: int = 0
    barred_through: int = 0
    charged_in: int = 0
    set_weapons_in: int = 0
    leader_fell_in: int = 0
    half_check_from: int = NEVER
    rallies_from: int = NEVER
    first_gave_way: int = -1
    last_gave_way: int = -1
    fated_in: int = 0
    """The turn's Fate event picked this unit."""
    name: str = ""
    """In events."""

    def __str__(self) -> str:
        return f"{self.side} {self.sheet.name or self.sheet.troop.replace('_', ' ') + f' {self.number}'}"

    __repr__ = __str__


class Outcome(Record):
    """How one listed unit ends the battle."""

    name: str
    gave_way: Annotated[bool, Column("{} gave way", detail=True)] = False
    gave_way_in: Annotated[int, Column("the turn in which {} first gave way (-1 if never)", detail=True)] = -1
    stands_left: Annotated[int, Column("stands of {} at the end", detail=True)] = 0


class File(Record):
    number: int
    gap: int = 0
    rear_attacks: int = 0
    """Those under way, from it or on it."""


class Line(Record):
    """One side of a file."""

    file: File
    command: "Command"
    place: int
    """Its index in its side's lines."""
    facing: "Line" = field(init=False, repr=False)
    from_commander: int = 0
    units: Queue[Unit] = field(default_factory=Queue)
    """Front first. Those that are out of the line keep their places until they rejoin it."""
    front: Unit | None = None
    front_since_go: int = 0


class Command(Record):
    number: int
    bonus: int = 0
    reach: int = 0
    lines: tuple[Line, ...] = field(default=(), repr=False)
    """Where its relief may arrive."""
    times: int = 1
    """What Fate multiplies its bonus and reach by, in the turn `fated_in`."""
    fated_in: int = -1


class Side(Holder):
    name: str
    army: Army
    holds: bool
    outcomes: tuple[Outcome, ...]
    commands: tuple[Command, ...]
    lines: tuple[Line, ...]
    """One for each file of the field, in order."""
    units: list[Unit] = field(default_factory=list)
    enemy: "Side" = field(init=False, repr=False)
    reliefs: Pool[Unit] = field(init=False, repr=False)
    """The units that Fate may bring."""
    manned: Subset[Line] = field(init=False, repr=False)
    """The lines that have a front."""
    with_losses: Subset[Unit] = field(init=False, repr=False)
    """The units that may have to check for a fallen leader, or at half strength."""
    rallying: Subset[Unit] = field(init=False, repr=False)
    """Those that have given way, and may yet rally."""

    stands_lost: Annotated[int, Column("{} stands lost")] = 0
    gave_way: Annotated[int, Column("{} units that gave way")] = 0
    worst_turn: Annotated[int, Column("{} units that gave way in the worst turn")] = 0
    longest_chain: Annotated[int, Column("{} retreats in the longest chain")] = 0
    rallied: Annotated[int, Column("{} rallies")] = 0
    good_fate: Annotated[int, Column("good Fate events for {}")] = 0
    bad_fate: Annotated[int, Column("bad Fate events for {}")] = 0
    in_line: Annotated[int, Column("{} units in line at the end", detail=True)] = 0
    ran_spent: Annotated[int, Column("{} units that first gave way by being spent", detail=True)] = 0

    go: int = 0
    waits_through: int = -1
    """During its go: up to this file, its next fronts have no enemy that they could reach."""
    just_cause_in: int = 0
    unruly_through: int = 0
    """The last turn in which a charismatic unit may be hesitant or quarrelsome."""
    # The latest turn in which units gave way: how many did, and what the first of them goes back to.
    bad_turn: int = -1
    bad_turn_units: int = 0
    bad_turn_cause: Cause = "none"
    bad_turn_spent: bool = False
    rout_spent: bool = False
    rout_turn: int = -1
    rout_cause: Cause = "none"


class Battle(OpenTrial, check_overflow=False):
    rules: Morale
    charts: Charts
    red: Side
    blue: Side
    sides: tuple[Side, ...]
    units: tuple[Unit, ...]
    """Of both sides, with any that Fate may bring."""
    average: Sheet
    elite: Sheet
    command: Command
    """The one that the latest Fate event befell."""
    rear_attackers: list[Unit]
    running: list[Unit]
    """Retreats that are still running through their friends, the latest last."""
    candidates: list[Unit]
    """The units that a Fate event may still pick, or that are about to strike a rear."""

    red_wins: Annotated[bool, Column("red wins")] = False
    blue_wins: Annotated[bool, Column("blue wins")] = False
    draw: Annotated[bool, Column("a draw")] = False
    timeout: Annotated[bool, Column("timed out", timeout=True)] = False
    turns: Annotated[int, Column("turns")] = 0
    special_fate: Annotated[int, Column("special Fate events")] = 0
    rout_check: Annotated[Cause, Column("the check that starts the loser's rout", detail=True)] = "no_loser"
    rout_turn: Annotated[int, Column("the turn of the loser's rout (-1 if none)", detail=True)] = -1
    rout_spent: Annotated[bool, Column("a spent unit starts the loser's rout", detail=True)] = False

    turn: int = 0
    go: int = 0
    """Counts the goes of both sides."""
    next_losses: int = 1
    """The turn of the next losses step to begin."""
    cause: Cause = "none"
    """The check that is being resolved, or that began the run of retreats."""
    is_spent: bool = False
    """The unit that is about to give way does so with no check."""
    chain: int = 0
    paused: int = 0
    """How many of `running` wait while a power's effect is resolved."""
    heeded: int = 0
    """Counts the parts of checks that no power has replaced."""
    is_striking: bool = False
    """Blows fall at the same time, so their damage has to wait."""
    event: str = "none"
    """The latest Fate event."""
    hush_in: int = 0
    dim_through: int = 0
    dark_through: int = 0

    @property
    def event_in_words(self) -> str:
        return self.event.replace("_", " ")
