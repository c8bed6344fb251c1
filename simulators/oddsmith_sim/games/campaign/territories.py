"""The territory table: what can be rolled, what each territory gives, and how many there can come to be."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from ...engine import Between, Dice, Misfit, Model, RollTable, Span, number, option

Access = Literal["skirmishers", "monstrous_hosts", "allies", "mercenaries", "ethereal_host"]
Count = Annotated[Dice, Between(0, 100)]
Points = Annotated[Dice, Between(0, 100_000)]

SPY = "spy_rolls"
"""The row of the table that is no territory."""
RISK = 1e-18
"""The chance that a trial needs more room, and so stops with an error."""


class TerritoryType(Model):
    rolls: Span = option(..., "the rolls that give this territory")
    gives: Literal["hero", "wizard"] | None = option(
        None,
        "the character that it gives",
        label="{}'s character",
        called={"hero": "a hero", "wizard": "a wizard"},
    )
    level: int | None = number(None, 1, 100, "the character's level")
    high_level: int | None = number(None, 1, 100, "its level on a high roll")
    high_on: int | None = number(
        None, 1, 101, "the level die gives high_level on this or more", label="{}'s roll for the high level"
    )
    points: Points | None = option(None, "points added to the army")
    points_per_win: Points | None = option(
        None, "more points for each battle won with it as the stake", label="{}'s points for each win"
    )
    elite_units: Count | None = option(None, "more elite units")
    riding_beasts: Count | None = option(None, "more riding beasts")
    pack_animals: Count | None = option(None, "more pack animals")
    war_machines: Count | None = option(None, "more war machines")
    magic_items: Count | None = option(None, "more magic items")
    access: tuple[Access, ...] = Field((), max_length=5, description="the troops that it gives access to")
    finds_mines: bool = option(
        False,
        "rolls for a new mine after each of its owner's battles",
        label="{}'s search for mines",
        means={True: "mines can be found in {}", False: "no mines are found in {}"},
    )

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        for key, needs in (
            ("gives", "level"), ("level", "gives"),
            ("high_level", "level"), ("high_level", "high_on"), ("high_on", "high_level"),
        ):  # fmt: skip
            if getattr(self, key) is not None and getattr(self, needs) is None:
                raise Misfit(f'needs {needs} too. Give both, or set both to "none".', key)
        if len(set(self.access)) < len(self.access):
            raise Misfit("names a kind of access twice. Keep one.", "access")
        return self


class TerritoryTable(RollTable):
    """The scenario's territories and its spy, as one table."""

    rows: dict[str, Span]

    def spans(self) -> dict[str, Span]:
        return self.rows


def _row(rolls: str, **gifts: Any) -> TerritoryType:
    return TerritoryType.model_validate({"rolls": rolls, **gifts})


TERRITORIES = {
    "wizards_tower": _row("11-13", gives="wizard", level=5, high_level=10, high_on=6),
    "shrine": _row("14-15", gives="wizard", level=10, high_level=15, high_on=5),
    "temple": _row("16", gives="wizard", level=20, high_level=25, high_on=5),
    "village": _row("21-32", gives="hero", level=5, high_level=10, high_on=6),
    "town": _row("33-34", gives="hero", level=10, high_level=15, high_on=5),
    "city": _row("35", gives="hero", level=20, high_level=25, high_on=5),
    "training_ground": _row("36", elite_units=1),
    "stables": _row("41", riding_beasts="4+d6"),
    "kennels": _row("42", pack_animals="2+d4"),
    "road": _row("43-44", points="d6 x 10", points_per_win="d6 x 10"),
    "bridge": _row("45-46", points="2d6 x 10"),
    "pass": _row("51-52", points="3d6 x 10"),
    "forest": _row("53-54", war_machines="d3", access=["skirmishers"]),
    "mountains": _row("55-56", access=["skirmishers", "monstrous_hosts"], finds_mines=True),
    "trade_route": _row("61-62", magic_items=1, access=["allies"]),
    "mine": _row("63-64", magic_items=1, access=["mercenaries"]),
    "ruins": _row("65", magic_items=1, access=["ethereal_host"]),
}


class Room(NamedTuple):
    in_all: int
    in_one_realm: int


class _Batch(NamedTuple):
    """Territories that come into play together."""

    territories: int
    finders: float
    """Each one's chance to be of a kind that finds mines."""
    rolls: int
    """The battles that are left for it to roll after."""


def room_for(players: int, rounds: int, rolled: int, given: int, finders: float, finds: float) -> Room:
    """For players that start with `rolled` territories, one with `given` more. `finds` is a roll's chance.

    Mountains find mines battle after battle, so the worst case grows with the square of the rounds and is far
    beyond any real campaign. Every trial pays for the room, so it is set by a Chernoff bound instead.
    """
    later = range(1, rounds + 1)
    everyone = [_Batch(given, finders=1, rolls=rounds), _Batch(players * rolled, finders, rounds)]
    everyone += [_Batch(players // 2, finders, left) for left in later]
    # A battle brings a realm at most one territory, which at worst finds mines.
    one = [
        _Batch(given + rolled, finders=1, rolls=rounds),
        *(_Batch(1, finders=1, rolls=left) for left in later),
    ]
    in_all = _most(everyone, finds)
    return Room(in_all, min(in_all, _most(one, finds)))


def _most(batches: Sequence[_Batch], finds: float) -> int:
    def mines(tilt: float) -> float:
        per_roll = math.log1p(finds * math.expm1(tilt))
        moment = 0.0
        for territories, finders, rolls in batches:
            if finders > 0:  # log(1 - p + p e^x), in a form that cannot overflow
                x = per_roll * rolls
                moment += territories * (x + math.log(finders + max(0, 1 - finders) * math.exp(-x)))
        return (moment - math.log(RISK)) / tilt

    return sum(batch.territories for batch in batches) + math.ceil(min(mines(2.0**-n) for n in range(-2, 14)))
