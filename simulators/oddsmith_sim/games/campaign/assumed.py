"""What the campaign leaves to the players, and to the game in which its battles are fought."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field
from pydantic_core import core_schema

from ...engine import Instead, Misfit, Model, number, option

MAX_PLAYERS = 256
MAX_ROUNDS = 1000
MAX_WORTH = 10_000
MAX_POINTS = 1_000_000

Skill = Annotated[float, Field(ge=0.01, le=100)]


@dataclass(frozen=True)
class OneOrList:
    """Annotates a value that may also be a list of such values. With no bounds, it is true or false."""

    ge: float | None = None
    le: float | None = None

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(self._check)

    def _check(self, given: Any) -> Any:
        if isinstance(given, list | tuple):
            return tuple(self._one(value, position) for position, value in enumerate(given, 1))
        return self._one(given)

    def _one(self, value: Any, *keys: int) -> Any:
        if self.ge is None or self.le is None:
            wanted, fits = "true or false", isinstance(value, bool)
        else:
            wanted = f"a number from {self.ge:,} to {self.le:,}"
            fits = type(value) in (int, float) and self.ge <= value <= self.le
        if not fits:
            raise Misfit(
                f"must be {wanted}{'' if keys else ', or a list of such'}, not {value!r:.100}.", *keys
            )
        return value if self.ge is None else float(value)


class Worth(Model):
    hero_level: float = number(
        2.0, 0, MAX_WORTH, "points for each level of a hero", label="{} of a hero's level"
    )
    wizard_level: float = number(
        3.0, 0, MAX_WORTH, "points for each level of a wizard", label="{} of a wizard's level"
    )
    elite_unit: float = number(25.0, 0, MAX_WORTH, "points for an elite unit", label="{} of an elite unit")
    riding_beast: float = number(2.0, 0, MAX_WORTH, "points for a riding beast", label="{} of a riding beast")
    pack_animal: float = number(2.0, 0, MAX_WORTH, "points for a pack animal", label="{} of a pack animal")
    war_machine: float = number(15.0, 0, MAX_WORTH, "points for a war machine", label="{} of a war machine")
    magic_item: float = number(25.0, 0, MAX_WORTH, "points for a magic item", label="{} of a magic item")
    access: float = number(
        20.0, 0, MAX_WORTH, "points for each kind of access", label="{} of access to troops"
    )


class SpyWorth(Model):
    assassin: float = number(
        60.0,
        0,
        MAX_WORTH,
        "off the enemy's strength if an assassin gets through",
        label="the assumed harm by an assassin",
    )
    bribery: float = number(
        30.0, 0, MAX_WORTH, "off the enemy's strength for bribery", label="the assumed harm by bribery"
    )
    poison: float = number(
        40.0, 0, MAX_WORTH, "off the enemy's strength for poison", label="the assumed harm by poison"
    )


# What `rulings` tries for the values that may be left out.
_SMALLEST_RAID = Instead(lambda campaign: [campaign.min_raid_points])
_ONE_BETTER_PLAYER = Instead(lambda campaign: [[1.1] + [1.0] * (campaign.players - 1)])
_A_ROUND_EITHER_WAY = Instead(
    lambda campaign: [n for step in (1, -1) if (n := campaign.rounds // 3 + step) >= 0]
)


class Assumed(Model):
    stake: Literal["worst", "random"] = option(
        "worst",
        "the territory that a player stakes",
        label="the choice of stake",
        means={"worst": "players stake their worst territory", "random": "players stake a random territory"},
    )
    use_spies: Annotated[bool | tuple[bool, ...], OneOrList()] = option(
        True,
        "whether players set their spies to work; or a list, one for each player",
        label="the use of spies",
        means={True: "players use their spies", False: "players never use their spies"},
    )
    raid_points: Annotated[int | None, _SMALLEST_RAID] = number(
        None,
        1,
        MAX_POINTS,
        "the points that an underdog raids with; if not given, its whole realm's",
        label="the points of a raiding army",
    )
    general_survives: float = number(
        0.95, 0, 1, "a winning general's chance to live", label="a general's chance to live"
    )
    bonus_worth: Annotated[float | tuple[float, ...], OneOrList(0, MAX_WORTH)] = option(
        25.0, "points for a general's bonus; or a list of six", label="the assumed worth of a general's bonus"
    )
    draw_chance: float = number(
        0.1, 0, 1, "a battle's chance to be a draw", label="the chance of a drawn battle"
    )
    decisiveness: float = number(
        6.0,
        0,
        1000,
        "how much strength tells; at 0 a battle is a coin toss",
        label="the decisiveness of strength",
    )
    skill: Annotated[tuple[Skill, ...], Field(max_length=MAX_PLAYERS), _ONE_BETTER_PLAYER] = option(
        (),
        "multiplies each player's strength in battle",
        label="the players' skill",
        noun="player",
        each="{name}'s skill",
    )
    early_round: Annotated[int | None, _A_ROUND_EITHER_WAY] = number(
        None,
        0,
        MAX_ROUNDS,
        "the round after which the early leader is found; a third of them if not given",
        label="the round at which the early leader is picked",
    )
    worth: Worth = Worth()
    spy_worth: SpyWorth = SpyWorth()
