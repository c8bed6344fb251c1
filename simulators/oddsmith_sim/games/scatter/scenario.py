"""What a scatter scenario can say, with the game's own numbers as the defaults."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import field_validator, model_validator

from ...engine import (
    SCRATCH_SIZE,
    Between,
    Dice,
    Misfit,
    Model,
    OpenScenario,
    dice,
    find,
    fold,
    number,
    option,
)
from ..fists_of_dice import MAX_SIDES, MAX_STAT, Kind

MAX_MODELS = 10_000
MAX_INCHES = 1000
TOP_LEVEL = 6
TOLERANCE = 1e-9

Pattern = Literal["point", "small_blast", "large_blast", "double_blast", "strafe", "template"]
PATTERNS: tuple[Pattern, ...] = get_args(Pattern)
Modifier = Literal["indirect", "over_half_range", "fog", "off_board", "out_of_sight", "multiple_shots"]
MODIFIERS: tuple[Modifier, ...] = get_args(Modifier)
Inches = Annotated[Dice, Between(0, MAX_INCHES)]


class Toxic(Model):
    wounds: int = number(0, 0, 100, "further wounds that a wounding hit may add", label="toxic wounds")
    on: int = number(
        4, 1, MAX_SIDES + 1, "a toxic roll of this or more adds them", label="the roll to poison"
    )


class Weapon(Model):
    pattern: Pattern = option("large_blast", "the shape that a shot covers", label="the weapon's pattern")
    power: int = number(5, 0, MAX_STAT, "the strength of a hit", label="the weapon's power")
    kind: Kind = option(
        "regular", "a sniper may kill outright; flame and gas wound twice", label="the kind of weapon"
    )
    toxic: Toxic = Toxic()
    attacks: int = number(
        4, 1, SCRATCH_SIZE, "discs in a strafe", label="attacks in a strafe", one="attack in a strafe"
    )
    outer_power: int | None = number(
        None,
        0,
        MAX_STAT,
        "of a double blast's large disc; half if not given",
        label="a double blast's outer power",
    )


class Formation(Model):
    rows: int = number(2, 1, MAX_MODELS, "rows of models, along y")
    columns: int = number(5, 1, MAX_MODELS, "columns of models, along x")
    speed: float = number(6.0, 0, MAX_INCHES, "inches a move, which limits the spacing")
    spacing: float | None = number(None, 0, MAX_INCHES, "inches between models; the limit if not given")
    toughness: int = number(8, 0, MAX_STAT, "what a wound roll must reach")
    wounds: int = number(1, 1, 100, "wounds that kill a model")

    @model_validator(mode="after")
    def _is_not_too_large(self) -> Self:
        if self.rows * self.columns > MAX_MODELS:
            raise Misfit(
                f"{self.rows:,} rows of {self.columns:,} are {self.rows * self.columns:,} models; "
                f"the limit is {MAX_MODELS:,}."
            )
        return self


class Friends(Formation):
    offset: tuple[float, ...] = option((0.0, 0.0), "[x, y]: inches from the target's centre to theirs")

    @model_validator(mode="after")
    def _offset_is_a_place(self) -> Self:
        if len(self.offset) != 2 or max(map(abs, self.offset)) > MAX_INCHES:
            raise Misfit(f"must be [x, y], each within {MAX_INCHES:,} inches, such as [0, -5].", "offset")
        return self


def _levels(cause: str) -> Any:
    return number(1, 0, TOP_LEVEL, "levels that it adds", label=f"levels for {cause}")


class Chart(Model):
    level_0: Inches = option(dice(0), "inches of scatter")
    level_1: Inches = option(dice("d6"), "inches of scatter")
    level_2: Inches = option(dice("d12"), "inches of scatter")
    level_3: Inches = option(dice("d20"), "inches of scatter")
    level_4: Inches = option(dice("d20+d6"), "inches of scatter")
    level_5: Inches = option(dice("d20+d12"), "inches of scatter")
    level_6: Inches = option(dice("d20+d20"), "inches of scatter")

    def at(self, level: int) -> Dice:
        inches: Dice = getattr(self, f"level_{level}")
        return inches


class ModifierLevels(Model):
    indirect: int = _levels("indirect fire")
    over_half_range: int = _levels("over half range")
    fog: int = _levels("fog")
    off_board: int = _levels("off-board fire")
    out_of_sight: int = _levels("a target out of sight")
    multiple_shots: int = _levels("multiple shots")


class Rulings(Model):
    direct_hit: Literal["d4", "never"] = option(
        "d4",
        "whether a die may still put a shot on its mark",
        label="the ruling on direct hits",
        means={"d4": "a d4 can give a direct hit", "never": "no die gives a direct hit"},
    )
    direction: Literal["any", "three"] = option(
        "any",
        "the angles at which a shot can scatter",
        means={"any": "shots scatter at any angle", "three": "shots scatter in only three directions"},
    )


class Assumed(Model):
    base_radius: float = number(
        0.5, 0, 100, "inches within which a point hits a model", label="the radius of a model's base"
    )
    small_radius: float = number(
        1.5, 0, 100, "inches: a small blast, and each disc of a strafe", label="the radius of a small blast"
    )
    large_radius: float = number(2.5, 0, 100, "inches: a large blast", label="the radius of a large blast")
    strafe_step: float = number(
        3.0, 0, 100, "inches between the discs of a strafe", label="the gap between a strafe's attacks"
    )
    template_length: float = number(
        8.0, 0, 100, "inches from a template's tip to its far edge", label="the template's length"
    )
    template_radius: float = number(
        1.25, 0, 100, "inches: the disc at a template's far end", label="the template's radius"
    )
    wound_die: int = number(
        6,
        1,
        MAX_SIDES,
        "sides of the die that, with strength, must reach toughness",
        label="the wound die's sides",
    )


class Scatter(OpenScenario):
    setup_paths = ("level", "modifiers", "weapon", "target", "friends")
    assumed_paths = ("weapon.attacks", "weapon.outer_power", "outer_divisor", "*.toughness")

    level: int = number(0, 0, TOP_LEVEL, "the scatter level before modifiers", label="the scatter level")
    modifiers: tuple[Modifier, ...] = option((), f"any of {', '.join(MODIFIERS)}", label="the modifiers")
    weapon: Weapon = Weapon()
    target: Formation = option(
        Formation(), "the formation that is aimed at", label="the target", fields="{}'s {name}"
    )
    friends: Friends | None = option(
        None, "a second formation, to measure friendly fire", label="the friends", fields="{}'s {name}"
    )
    rulings: Rulings = Rulings()
    assumed: Assumed = Assumed()

    chart: Chart = option(Chart(), "how far a shot scatters", fields="the scatter at {name}")
    modifier_levels: ModifierLevels = ModifierLevels()
    max_level: int = number(
        TOP_LEVEL, 0, TOP_LEVEL, "the level at which the chart stops", label="the highest scatter level"
    )
    direct_die: int = number(
        4,
        1,
        MAX_SIDES,
        "sides of the die that may put a shot on its mark",
        label="the direct hit die's sides",
    )
    direct_on: int = number(
        1, 0, MAX_SIDES, "a roll of this or less lands where it was aimed", label="the roll for a direct hit"
    )
    spacing_divisor: float = number(
        3.0,
        1,
        100,
        "models stand at most speed divided by this apart",
        label="the speed needed for each inch of spacing",
    )
    outer_divisor: int = number(
        2,
        1,
        100,
        "a double blast's large disc has power divided by this",
        label="the divisor of a double blast's outer power",
    )
    flame_wounds: int = number(
        2, 1, 100, "what a wound of flame counts for", label="the wounds that flame deals"
    )
    gas_wounds: int = number(2, 1, 100, "what a wound of gas counts for", label="the wounds that gas deals")
    toxic_die: int = number(6, 1, MAX_SIDES, "sides of the toxic die", label="the toxic die's sides")
    sniper_die: int = number(
        8, 1, MAX_SIDES, "sides of the die that a sniper's hit rolls first", label="the sniper die's sides"
    )
    sniper_kills_on: int = number(
        8,
        1,
        MAX_SIDES + 1,
        "a sniper's roll of this or more kills outright",
        label="the sniper's roll to kill",
    )

    @field_validator("modifiers", mode="before")
    @classmethod
    def _as_on_a_command_line(cls, given: object) -> object:
        """`fog,indirect` and `none` mean what the lists would."""
        if not isinstance(given, str):
            return given
        names = [] if fold(given) == "none" else given.replace(",", " ").split()
        return [find(name, MODIFIERS, "modifier") for name in names]

    @model_validator(mode="after")
    def _models_keep_formation(self) -> Self:
        for name, formation in (("target", self.target), ("friends", self.friends)):
            if formation and self.spacing(formation) > self.widest(formation) + TOLERANCE:
                raise Misfit(
                    f"{formation.spacing:g} inches is past the formation's limit of "
                    f"{self.widest(formation):.10g} (speed {formation.speed:g} / {self.spacing_divisor:g}). "
                    "Lower it, raise the speed, or leave it out.",
                    name,
                    "spacing",
                )
        return self

    def widest(self, formation: Formation) -> float:
        return formation.speed / self.spacing_divisor

    def spacing(self, formation: Formation) -> float:
        return self.widest(formation) if formation.spacing is None else formation.spacing

    def final_level(self) -> int:
        """The level with its modifiers, each counted once."""
        added: int = sum(getattr(self.modifier_levels, name) for name in set(self.modifiers))
        return min(self.level + added, self.max_level)

    def may_hit_directly(self, level: int) -> bool:
        return level > 0 and self.rulings.direct_hit == "d4"
