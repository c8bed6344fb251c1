"""The records of a campaign in play."""

from typing import Annotated, Literal

from ...engine import Column, Dice, Fixed, Pool, Record, Trial
from .scenario import Campaign


class Named(Fixed):
    name: str

    def __str__(self) -> str:
        return self.name.replace("_", " ")


class Gift(Named):
    """Some things of one sort that a territory gives."""

    count: Dice
    worth: float
    """Of one."""


class Character(Named):
    """The hero or wizard that a territory gives."""

    level: int
    high_level: int
    high_on: int
    worth: float
    """Of one level."""


class Kind(Named):
    """A row of the territory table, with the scenario's prices."""

    character: Character | None
    points: Dice | None
    points_per_win: Dice | None
    gifts: tuple[Gift, ...]
    access: tuple[int, ...]
    """The kinds of troops that it gives access to, by number."""
    access_worth: float
    finds_mines: bool


class Bonus(Named):
    worth: float


class Territory(Record):
    kind: Kind
    worth: float = 0.0
    """What it adds alone: its points, its things and its access."""
    points: int = 0
    things: float = 0.0
    """The worth of its character, units, animals, machines and items."""
    riding_beasts: int = 0
    war_machines: int = 0
    held_since: int = 0
    """The count of handovers when its owner got it."""
    place: int = 0
    """In its owner's `realm`."""
    rank: int = 0
    """In its owner's `ranked`, if it is there."""

    def __str__(self) -> str:
        return f"{self.kind} ({self.worth:g})"


class Player(Record):
    name: str
    number: int
    joins: int
    skill: float
    uses_spies: bool
    given: tuple[Kind, ...]
    """The territories of its head start."""
    spies: int
    realm: list[Territory]
    ranked: list[Territory]
    """The realm's first territories, with the best in front."""
    sources: list[int]
    """How many of its territories give each kind of access."""
    worst: Territory
    stake: Territory
    territories: Annotated[int, Column("territories held by {}")] = 0
    strength: Annotated[float, Column("the strength of {}")] = 0.0
    wins: Annotated[float, Column("{} wins", detail=True, chance=True)] = 0.0
    # The sums over its realm.
    points: int = 0
    things: float = 0.0
    access: int = 0
    """The kinds of access that it has. Each counts once."""
    characters: int = 0
    riding_beasts: int = 0
    war_machines: int = 0
    mine_finders: int = 0
    bonus: float = 0.0
    """What its general adds to its next battle."""
    led_at_start: bool = False
    led_early: bool = False


class War(Trial, check_overflow=False):
    rules: Campaign
    players: tuple[Player, ...]
    joined: list[Player]
    unclaimed: Pool[Territory]
    """Blank territories, taken as new ones come into play."""
    kinds: tuple[Kind | None, ...]
    """What each roll of the territory die gives, from the lowest. None is a spy."""
    mine: Kind
    bonuses: tuple[Bonus, ...]
    """What each roll of the general's die gives, from the lowest."""
    early_round: int
    round: int = 0
    handovers: int = 0
    leader: int = 0
    """The number of the last sole leader in territories."""
    leader_share: Annotated[float, Column("the largest realm's share of all territories", chance=True)] = 0.0
    gini: Annotated[float, Column("inequality of final strengths")] = 0.0
    strength_spread: Annotated[float, Column("ratio of the highest strength to the lowest")] = 0.0
    start_leader_wins: Annotated[float, Column("the strongest at the start wins", chance=True)] = 0.0
    early_leader_wins: Annotated[float, Column("the early leader wins", chance=True)] = 0.0
    lead_changes: Annotated[int, Column("changes of the lead")] = 0
    raids: Annotated[int, Column("raids")] = 0
    raids_won: Annotated[int, Column("raids won by the underdog")] = 0
    territories: Annotated[int, Column("territories held in all")] = 0
    last_share: Annotated[
        float, Column("the smallest realm's share of all territories", detail=True, chance=True)
    ] = 0.0
    first_underdog: Annotated[
        Literal["nobody", "won", "drew", "lost"], Column("the first underdog's result", detail=True)
    ] = "nobody"
