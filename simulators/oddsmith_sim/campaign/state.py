"""The records of a campaign in play, and how a scenario sets them up."""

from typing import Annotated, Literal, get_args

from ..engine import Column, Dice, Fixed, Record, Trial, room
from .scenario import Campaign
from .territories import Access, TerritoryType

ACCESS: tuple[str, ...] = get_args(Access)
THINGS = ("elite_unit", "riding_beast", "pack_animal", "war_machine", "magic_item")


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
    access: int
    """A bit for each kind in ACCESS."""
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
    """The realm's first territories, as a heap: see ranking.py."""
    worst: Territory
    stake: Territory
    territories: Annotated[int, Column("{}'s territories")] = 0
    strength: Annotated[float, Column("{}'s strength")] = 0.0
    wins: Annotated[float, Column("{} ends with the most territories", detail=True)] = 0.0
    # The sums over its realm.
    points: int = 0
    things: float = 0.0
    access: int = 0
    """A bit for each kind in ACCESS, since each counts once."""
    characters: int = 0
    riding_beasts: int = 0
    war_machines: int = 0
    mine_finders: int = 0
    bonus: float = 0.0
    """What its general adds to its next battle."""
    led_at_start: bool = False
    led_early: bool = False


class War(Trial):
    rules: Campaign
    players: tuple[Player, ...]
    joined: list[Player]
    unclaimed: tuple[Territory, ...]
    """Blank territories, taken in order as new ones come into play."""
    kinds: tuple[Kind | None, ...]
    """What each roll of the territory die gives, from the lowest. None is a spy."""
    mine: Kind
    bonuses: tuple[Bonus, ...]
    """What each roll of the general's die gives, from the lowest."""
    access_worths: tuple[float, ...]
    """The worth of each set of kinds of access, by its bits."""
    early_round: int
    round: int = 0
    handovers: int = 0
    leader: int = 0
    """The number of the last sole leader in territories."""
    leader_share: Annotated[float, Column("the largest realm's share of all territories")] = 0.0
    gini: Annotated[float, Column("inequality of final strengths (Gini)")] = 0.0
    strength_spread: Annotated[float, Column("highest strength over lowest")] = 0.0
    start_leader_wins: Annotated[float, Column("how often the strongest at the start wins")] = 0.0
    early_leader_wins: Annotated[float, Column("how often the early leader wins")] = 0.0
    lead_changes: Annotated[int, Column("changes of the lead")] = 0
    raids: Annotated[int, Column("raids")] = 0
    raids_won: Annotated[int, Column("raids won by the underdog")] = 0
    territories: Annotated[int, Column("territories of all players")] = 0
    last_share: Annotated[float, Column("the smallest realm's share of all territories", detail=True)] = 0.0
    first_underdog: Annotated[
        Literal["nobody", "won", "drew", "lost"], Column("how the first underdog fared", detail=True)
    ] = "nobody"


def kinds_of(scenario: Campaign) -> dict[str, Kind]:
    return {name: _kind(scenario, name, row) for name, row in scenario.territories.items()}


def _kind(scenario: Campaign, name: str, row: TerritoryType) -> Kind:
    worth = scenario.assumed.worth
    character = None
    if row.gives is not None and row.level is not None:
        price = getattr(worth, f"{row.gives}_level")
        character = Character(row.gives, row.level, row.high_level or row.level, row.high_on or 1, price)
    counts = {thing: getattr(row, f"{thing}s") for thing in THINGS}
    gifts = tuple(Gift(thing, count, getattr(worth, thing)) for thing, count in counts.items() if count)
    access = sum(1 << ACCESS.index(each) for each in row.access)
    return Kind(
        name,
        character,
        row.points,
        row.points_per_win,
        gifts,
        access,
        len(row.access) * worth.access,
        row.finds_mines,
    )


def _bonuses(scenario: Campaign) -> tuple[Bonus, ...]:
    names, worth = scenario.general_table.spans(), scenario.assumed.bonus_worth
    worths = dict(zip(names, worth if isinstance(worth, tuple) else [worth] * len(names), strict=True))
    return tuple(Bonus(name, worths.get(name, 0.0)) for name in scenario.general_table.results)


def _player(scenario: Campaign, number: int, kinds: dict[str, Kind], blank: Territory) -> Player:
    assumed, start, place = scenario.assumed, scenario.head_start, number - 1
    favoured = number == start.player
    return Player(
        name=f"player_{number}",
        number=number,
        joins=scenario.joins[place] if scenario.joins else 1,
        skill=assumed.skill[place] if assumed.skill else 1.0,
        uses_spies=assumed.use_spies[place] if isinstance(assumed.use_spies, tuple) else assumed.use_spies,
        given=tuple(kinds[name] for name in start.territories if favoured),
        spies=start.spies if favoured else 0,
        realm=room(scenario.room.in_one_realm),
        ranked=room(scenario.room.in_one_realm),
        worst=blank,
        stake=blank,
    )


def set_up(scenario: Campaign) -> War:
    kinds = kinds_of(scenario)
    mine, early, price = kinds["mine"], scenario.assumed.early_round, scenario.assumed.worth.access
    unclaimed = tuple(Territory(mine) for _ in range(scenario.room.in_all))
    return War(
        rules=scenario,
        players=tuple(_player(scenario, n, kinds, unclaimed[0]) for n in range(1, scenario.players + 1)),
        joined=room(scenario.players),
        unclaimed=unclaimed,
        kinds=tuple(kinds.get(name) for name in scenario.territory_table.results),
        mine=mine,
        bonuses=_bonuses(scenario),
        access_worths=tuple(bits.bit_count() * price for bits in range(2 ** len(ACCESS))),
        early_round=scenario.rounds // 3 if early is None else early,
    )
