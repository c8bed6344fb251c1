"""What a regiment's career can say, with the campaign's own numbers as the defaults."""

import math
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from ...engine import Between, Dice, Model, RollTable, Scenario, Span, dice, number, option, span

MAX_BATTLES = 5000
MAX_MODELS = 10_000
MAX_CHARACTERISTIC = 100
UNPRINTED = 72
"""The published injury table has no row for this roll."""

Roll = Annotated[Dice, Between(1, 100)]
CHARACTERISTICS = {
    "m": "M", "ws": "WS", "bs": "BS", "s": "S", "t": "T", "w": "W",
    "i": "I", "a": "A", "ld": "Ld", "int": "Int", "cl": "Cl", "wp": "WP",
}  # fmt: skip
ELITE_RESULTS = ("elite_1", "elite_2", "elite_3", "elite_4")

Whole = int  # `int` is also the key for Intelligence


def _score(default: int, name: str) -> Any:
    return number(
        default, 1, MAX_CHARACTERISTIC, f"the hero's {name}; at 0 it dies", label=f"the hero's {name}"
    )


def _step(name: str) -> Any:
    return number(
        None, -MAX_CHARACTERISTIC, MAX_CHARACTERISTIC, f"added to {name}", label="{}'s effect on " + name
    )


class Profile(Model):
    m: Whole = _score(4, "Movement")
    ws: Whole = _score(5, "Weapon Skill")
    bs: Whole = _score(4, "Ballistic Skill")
    s: Whole = _score(4, "Strength")
    t: Whole = _score(4, "Toughness")
    w: Whole = _score(2, "Wounds")
    i: Whole = _score(4, "Initiative")
    a: Whole = _score(2, "Attacks")
    ld: Whole = _score(8, "Leadership")
    int: Whole = _score(7, "Intelligence")
    cl: Whole = _score(8, "Cool")
    wp: Whole = _score(8, "Will Power")


class Effect(Model):
    """What an injury or a feat adds to a profile."""

    m: Whole | None = _step("Movement")
    ws: Whole | None = _step("Weapon Skill")
    bs: Whole | None = _step("Ballistic Skill")
    s: Whole | None = _step("Strength")
    t: Whole | None = _step("Toughness")
    w: Whole | None = _step("Wounds")
    i: Whole | None = _step("Initiative")
    a: Whole | None = _step("Attacks")
    ld: Whole | None = _step("Leadership")
    int: Whole | None = _step("Intelligence")
    cl: Whole | None = _step("Cool")
    wp: Whole | None = _step("Will Power")

    @cached_property
    def steps(self) -> tuple[Whole, ...]:
        return tuple(getattr(self, key) or 0 for key in CHARACTERISTICS)

    def __str__(self) -> str:
        steps = zip(CHARACTERISTICS.values(), self.steps, strict=True)
        return ", ".join(f"{step:+} {name}" for name, step in steps if step) or "no change"


class InjuryEffects(Model):
    eye: Effect = Effect(bs=-1)
    ear: Effect = Effect(ld=-1)
    light_head: Effect = Effect(ld=-1, int=-1, cl=-1, wp=-1)
    serious_head: Effect = Effect(int=-1, cl=-1, ld=1, wp=1)
    light_leg: Effect = Effect(m=-1)
    serious_leg: Effect = Effect(m=-2, i=-1)
    light_arm: Effect = Effect(ws=-1, bs=-1)
    serious_arm: Effect = Effect(ws=-2, bs=-2)
    light_body: Effect = Effect(t=-1)
    severe_body: Effect = Effect(t=-1, s=-1, w=-1)


class InjuryTable(RollTable):
    die: Dice = option(dice("d100"), "rolled for a hero that fell", label="the injury die")
    recovery: Span = option(span("01-50"), "no effect")
    eye: Span = option(span("51-53"), "loses an eye; the last is death")
    ear: Span = option(span("54-55"), "loses an ear; only the last has an effect")
    face: Span = option(span("56-58"), "causes fear; later ones do nothing")
    light_head: Span = option(span("59-61"), "a light head wound")
    serious_head: Span = option(span("62-63"), "a serious head wound")
    light_leg: Span = option(span("64-68"), "a light leg wound")
    serious_leg: Span = option(span("69-71"), "loses a leg; with legs to spare, as a light wound")
    light_arm: Span = option(span("73-75"), "a light arm wound")
    serious_arm: Span = option(span("76-77"), "loses an arm")
    light_body: Span = option(span("78-85"), "a light body wound")
    severe_body: Span = option(span("86-88"), "a severe body wound")
    dead: Span = option(span("89-00"), "the hero dies")

    def spans(self) -> dict[str, Span]:
        """On a d100, the unprinted roll goes to its ruling unless a row claims it."""
        rows = super().spans()
        is_d100 = (self.die.terms, self.die.constant) == (dice("d100").terms, 0)
        if is_d100 and not any(UNPRINTED in rolls for rolls in rows.values()):
            rows["roll_72"] = span(UNPRINTED)
        return rows


class VeteranTable(RollTable):
    modified: ClassVar[bool] = True
    die: Roll = option(dice("d3"), "rolled with the standards captured added", label="the veteran die")
    reroll: Span = option(span("3 or less"), "one more re-roll a battle")
    elite_1: Span = option(span(4), "a +1 elite")
    elite_2: Span = option(span(5), "a +2 elite")
    elite_3: Span = option(span(6), "a +3 elite")
    elite_4: Span = option(span("7+"), "a +4 elite")


class Rulings(Model):
    roll_72: Literal["light_arm", "serious_leg", "reroll"] = option(
        "light_arm",
        "what 72 means on the injury table, which has no row for it",
        label="the ruling on a roll of 72",
        means={
            "light_arm": "72 is a light arm wound",
            "serious_leg": "72 is a serious leg wound",
            "reroll": "72 is rolled again",
        },
    )


class Assumed(Model):
    casualty_chance: float = number(
        0.25, 0, 1, "each model's chance to fall in a battle", label="a model's chance to fall"
    )
    break_chance: float = number(
        0.2,
        0,
        1,
        "the regiment's chance to break or flee in a battle",
        label="the regiment's chance to break",
    )
    standards: float = number(
        0.3,
        0,
        20,
        "the mean number of standards captured in a battle",
        label="standards captured a battle",
        one="standard captured a battle",
    )
    hero_falls: float = number(
        0.3, 0, 1, "the hero's chance to fall in a battle", label="the hero's chance to fall"
    )
    feat_chance: float = number(
        0.15,
        0,
        1,
        "the hero's chance to kill a standard bearer or an equal",
        label="the hero's chance of a feat",
    )
    reinforce_below: int = number(
        10,
        0,
        MAX_MODELS,
        "a regiment with fewer models is filled up",
        label="the size below which the regiment is filled up",
    )
    profile: Profile = Profile()

    @cached_property
    def standards_up_to(self) -> tuple[float, ...]:
        """The Poisson chances of at most 0, 1, 2... standards, until the rest is too small to be drawn."""
        share = math.exp(-self.standards)
        totals = [share]
        while totals[-1] < 1 - 2.0**-33:
            share *= self.standards / len(totals)
            totals.append(totals[-1] + share)
        return (*totals[:-1], 1.0)


class Veterans(Scenario):
    setup_paths = ("battles", "models", "base_elite", "legs")

    battles: int = number(
        10, 1, MAX_BATTLES, "battles that the regiment fights", label="battles", one="battle"
    )
    models: int = number(
        20,
        1,
        MAX_MODELS,
        "models in the regiment at full strength",
        label="models in the regiment",
        one="model in the regiment",
    )
    base_elite: int = number(
        0, 0, len(ELITE_RESULTS), "the elite level that the regiment has anyway", label="the base elite level"
    )
    legs: int = number(2, 0, 100, "legs that the hero starts with", label="the hero's legs")
    rulings: Rulings = Rulings()
    assumed: Assumed = Assumed()

    return_die: Roll = option(
        dice("d6"), "rolled for each fallen model", label="the die for a fallen model's return"
    )
    returns_on: int = number(
        4, 1, 101, "a fallen model returns on this or more", label="the roll that returns a fallen model"
    )
    max_rerolls: int = number(
        3, 0, 100, "the regiment's re-rolls a battle, at most", label="the regiment's re-roll limit"
    )
    max_hero_rerolls: int = number(
        3, 0, 100, "the hero's re-rolls a battle, at most", label="the hero's re-roll limit"
    )
    eyes: int = number(2, 1, 100, "the eye injury that kills", label="the hero's eyes")
    ears: int = number(2, 1, 100, "the ear injury that has an effect", label="the hero's ears")
    legs_needed: int = number(
        2, 0, 100, "with more legs than this, losing one is a light wound", label="the legs that a hero needs"
    )
    feat_gains: Annotated[tuple[Effect, ...], Field(max_length=100)] = option(
        (Effect(), Effect(ws=1, bs=1), Effect(i=1), Effect(s=1), Effect(a=1)),
        "what each feat adds",
        noun="feat",
    )
    veteran_table: VeteranTable = option(
        VeteranTable(), "rolled after a battle", fields="the veteran table's {name} row"
    )
    injuries: InjuryTable = option(
        InjuryTable(), "rolled for a hero that fell", fields="the injury table's {name} row"
    )
    injury_effects: InjuryEffects = option(
        InjuryEffects(), "what each injury adds", fields="the {name} injury"
    )
