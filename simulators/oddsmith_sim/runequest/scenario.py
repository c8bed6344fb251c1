"""What a RuneQuest scenario can say, with the game's own numbers as the defaults."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ..engine import Misfit, Model, Name, Scenario, number, option
from .spells import Spells
from .units import MAX_FIGURES, Checks, Unit
from .weapons import MISSILES, WEAPONS, Missile, Weapon

MAX_ROUNDS = 2000
MAX_ENTRIES = 10_000


class Rulings(Model):
    hit_on_equal: bool = option(True, "whether a blow or shot that rolls its very target hits")
    wound_penalty: Literal["factor", "percent"] = option(
        "factor", "whether a wound comes off Attack and Defence, or off the percentages"
    )
    casting_in_melee: Literal["free", "concentration"] = option(
        "free", "house rule: whether a figure in melee must concentrate to cast"
    )


class Assumed(Model):
    max_attackers: int = number(2, 1, 100, "figures that can strike at one")


class Factors(Model):
    skill_divisor: int = number(10, 1, 100, "per cent of a skill that make one point of a factor")
    damage_divisor: int = number(2, 1, 100, "damage that makes one point of weapon value")
    armor_divisor: int = number(4, 1, 100, "armour points that make one point of armour value")
    paces_per_rate: int = number(20, 0, 1000, "paces a round for each point of move rate")
    paces_per_load: int = number(10, 0, 1000, "paces lost for each point of load")
    runic_cap: int = number(2, 1, 10, "times its skill that a runic tie can bring a figure to")


class Wounds(Model):
    penalty: int = number(5, 0, 100, "what each wound takes off all skills")
    kill_bonus: int = number(5, 0, 100, "off the roll to kill a wounded defender")


class Morale(Model):
    passive: int = number(10, 0, 100, "what a check resists")
    commander_fails: int = number(-2, -100, 100, "added to the others' checks when the commander fails")
    specialist_fails: int = number(-1, -100, 100, "added to all later checks when a specialist fails")
    specialist_passes: int = number(2, -100, 100, "added to one trooper's check when a specialist passes")
    figures_per_specialist: int = number(10, 1, MAX_FIGURES, "figures that allow one specialist or commander")
    disorder: float = number(0.25, 0, 1, "a unit is disordered when more than this share of it has failed")
    rout_modifier: int = number(-5, -100, 100, "added to a disordered unit's check to stand")
    discard_value: int = number(5, 0, 101, "a routing figure throws away weapons of this value or more")


class Concentration(Model):
    die: int = number(100, 2, 1000, "sides of the die that is rolled against INT")
    to_cast: int = number(3, 0, 100, "times INT, the roll to cast a spell in melee")
    to_keep: int = number(1, 0, 100, "times INT, the roll to keep the round's spells when wounded")
    opening: int = number(1, 0, 100, "added to blows at a figure that tried to cast")


CHECK_PRESETS = {"orlanthi": Checks(charge=None, charged=-3), "sun_dome": Checks(charged=None)}


class RuneQuest(Scenario):
    setup_paths = ("red", "blue", "distance")
    assumed_paths = ("max_rounds", "check_presets.orlanthi.charged", "weapons.*.two_handed")

    distance: int = number(0, 0, 100_000, "paces between the units; at 0 they begin in melee")
    red: Unit = Unit()
    blue: Unit = Unit()
    rulings: Rulings = Rulings()
    assumed: Assumed = Assumed()

    max_rounds: int = number(50, 1, MAX_ROUNDS, "rounds after which the fight is a time-out")
    die: int = number(20, 2, 100, "sides of the die for blows, checks and spells")
    resistance: int = number(10, 0, 100, "the target when active and passive are equal")
    factors: Factors = Factors()
    wounds: Wounds = Wounds()
    morale: Morale = Morale()
    check_presets: dict[Name, Checks] = Field(CHECK_PRESETS, max_length=MAX_ENTRIES)
    concentration: Concentration = Concentration()
    spells: Spells = Spells()
    weapons: dict[Name, Weapon] = Field(WEAPONS, max_length=MAX_ENTRIES)
    missiles: dict[Name, Missile] = Field(MISSILES, max_length=MAX_ENTRIES)

    def units(self) -> dict[str, Unit]:
        return {"red": self.red, "blue": self.blue}

    @model_validator(mode="after")
    def _specialists_are_few(self) -> Self:
        per = self.morale.figures_per_specialist
        for side, unit in self.units().items():
            allowed = max(1, unit.figures // per - (unit.commander is not None))
            if len(unit.specialists) > allowed:
                raise Misfit(
                    f"has {len(unit.specialists)}, and {unit.figures} figures allow {allowed}: one in {per}, "
                    "the commander counted. Add figures, or list fewer.",
                    side,
                    "specialists",
                )
        return self
