"""What a RuneQuest scenario can say, with the game's own numbers as the defaults."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ...engine import Cap, Misfit, Model, Name, Scenario, cap, fit, number, option
from .spells import Spells
from .units import MAX_FIGURES, MISSILES, WEAPONS, Checks, Missile, Sheet, Unit, Weapon

USUAL_ROUNDS, MAX_ROUNDS = 50, 2000
MAX_ENTRIES = 10_000


class Rulings(Model):
    hit_on_equal: bool = option(
        True,
        "whether a blow or shot that rolls its very target hits",
        means={True: "an equal roll hits", False: "an equal roll misses"},
        label="the ruling on equal rolls",
    )
    wound_penalty: Literal["factor", "percent"] = option(
        "factor",
        "whether a wound comes off Attack and Defence, or off the percentages",
        label="the ruling on what wounds lower",
        means={"factor": "wounds come off Attack and Defence", "percent": "wounds come off the percentages"},
    )
    casting_in_melee: Literal["free", "concentration"] = option(
        "free",
        "house rule: whether a figure in melee must concentrate to cast",
        means={"free": "casting in melee is free", "concentration": "casting in melee takes concentration"},
    )


class Assumed(Model):
    max_attackers: int = number(
        2, 1, 100, "figures that can strike at one", label="the most attackers on one figure"
    )


class Factors(Model):
    skill_divisor: int = number(
        10,
        1,
        100,
        "per cent of a skill that make one point of a factor",
        label="the skill needed for a point",
    )
    damage_divisor: int = number(
        2,
        1,
        100,
        "damage that makes one point of weapon value",
        label="the damage needed for a point of weapon value",
    )
    armor_divisor: int = number(
        4,
        1,
        100,
        "armour points that make one point of armour value",
        label="the armour needed for a point of armour value",
    )
    paces_per_rate: int = number(
        20, 0, 1000, "paces a round for each point of move rate", label="paces for each point of move rate"
    )
    paces_per_load: int = number(
        10, 0, 1000, "paces lost for each point of load", label="paces lost for each load"
    )
    runic_cap: int = number(
        2, 1, 10, "times its skill that a runic tie can bring a figure to", label="the cap on runic ties"
    )


class Wounds(Model):
    penalty: int = number(5, 0, 100, "what each wound takes off all skills", label="the wound penalty")
    kill_bonus: int = number(
        5, 0, 100, "off the roll to kill a wounded defender", label="the bonus to kill the wounded"
    )


class Morale(Model):
    passive: int = number(10, 0, 100, "what a check resists", label="the difficulty of morale checks")
    commander_fails: int = number(
        -2,
        -100,
        100,
        "added to the others' checks when the commander fails",
        label="the modifier when a commander fails",
    )
    specialist_fails: int = number(
        -1,
        -100,
        100,
        "added to all later checks when a specialist fails",
        label="the modifier when a specialist fails",
    )
    specialist_passes: int = number(
        2,
        -100,
        100,
        "added to one trooper's check when a specialist passes",
        label="the modifier when a specialist passes",
    )
    figures_per_specialist: int = number(
        10,
        1,
        MAX_FIGURES,
        "figures that allow one specialist or commander",
        label="figures for each specialist",
    )
    disorder: float = number(
        0.25,
        0,
        1,
        "a unit is disordered when more than this share of it has failed",
        label="the threshold of disorder",
    )
    rout_modifier: int = number(
        -5,
        -100,
        100,
        "added to a disordered unit's check to stand",
        label="the modifier to stand when disordered",
    )
    discard_value: int = number(
        5,
        0,
        101,
        "a routing figure throws away weapons of this value or more",
        label="the least weapon value thrown away",
    )


class Concentration(Model):
    die: int = number(
        100, 2, 1000, "sides of the die that is rolled against INT", label="the concentration die"
    )
    to_cast: int = number(
        3,
        0,
        100,
        "times INT, the roll to cast a spell in melee",
        label="the multiple of INT to cast in melee",
    )
    to_keep: int = number(
        1,
        0,
        100,
        "times INT, the roll to keep the round's spells when wounded",
        label="the multiple of INT to keep spells",
    )
    opening: int = number(
        1, 0, 100, "added to blows at a figure that tried to cast", label="the bonus to hit a caster"
    )


CHECK_PRESETS = {"orlanthi": Checks(charge=None, charged=-3), "sun_dome": Checks(charged=None)}


class RuneQuest(Scenario):
    setup_paths = ("red", "blue")
    assumed_paths = (
        "max_rounds", "distance", "check_presets.orlanthi.charged", "weapons.*.two_handed",
        "weapons.*.natural", "*.stance", "*.range", "*.focus", "*.commander.range", "*.commander.focus",
        "*.specialists.*.range", "*.specialists.*.focus",
    )  # fmt: skip

    distance: int = number(
        0, 0, 100_000, "paces between the units; at 0 they begin in melee", label="the starting distance"
    )
    red: Unit = option(Unit(), "one unit", fields="{}'s {name}")
    blue: Unit = option(Unit(), "its enemy", fields="{}'s {name}")
    rulings: Rulings = Rulings()
    assumed: Assumed = Assumed()

    max_rounds: Cap = cap(MAX_ROUNDS, "rounds after which the fight is a time-out", label="the round limit")
    die: int = number(20, 2, 100, "sides of the die for blows, checks and spells", label="the die's sides")
    resistance: int = number(
        10, 0, 100, "the target when active and passive are equal", label="the number to roll between equals"
    )
    factors: Factors = Factors()
    wounds: Wounds = Wounds()
    morale: Morale = Morale()
    check_presets: Annotated[dict[Name, Checks], Field(max_length=MAX_ENTRIES)] = option(
        CHECK_PRESETS, "when each people checks morale", noun="people", each="{name}'s morale check"
    )
    concentration: Concentration = Concentration()
    spells: Spells = option(Spells(), "the table of spirit magic", label="{}")
    weapons: dict[Name, Weapon] = Field(WEAPONS, max_length=MAX_ENTRIES)
    missiles: dict[Name, Missile] = Field(MISSILES, max_length=MAX_ENTRIES)
    fighters: dict[Name, Sheet] = Field(
        {}, max_length=MAX_ENTRIES, description="character sheets for `oddsmith costs` to price"
    )

    def units(self) -> dict[str, Unit]:
        return {"red": self.red, "blue": self.blue}

    def move_of(self, sheet: Sheet) -> int:
        """Paces a round."""
        load = max(0, sheet.encumbrance - 1) // ((sheet.str + sheet.con + sheet.siz) // 3)
        return self.factors.paces_per_rate * sheet.move_rate - self.factors.paces_per_load * load

    @model_validator(mode="after")
    def _cap_fits(self) -> Self:
        fit(self, "max_rounds", USUAL_ROUNDS, MAX_ROUNDS, self._rounds_needed)
        return self

    def _rounds_needed(self) -> float:
        """The advance, the last of many pairs to settle it, and a few who cut down many one by one."""
        fewer, more = sorted(unit.figures for unit in self.units().values())
        pace = sum(
            max(0, min(map(self.move_of, [unit, *map(unit.sheet_of, unit.leaders().values())])))
            for unit in self.units().values()
            if unit.stance == "attack"
        )
        return 25 + (3 * self.distance / pace if pace else 0) + 4 * math.log(more) + 5 * more / fewer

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
