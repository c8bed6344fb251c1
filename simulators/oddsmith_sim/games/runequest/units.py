"""What a scenario can say of a unit: its weapons, character sheet, leaders, checks and spells."""

import builtins
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    create_model,
    model_validator,
)

from ...engine import (
    Among,
    Between,
    Dice,
    Misfit,
    Model,
    Name,
    dice,
    explain,
    find,
    fold,
    number,
    option,
    refuse_twins,
)
from .spells import INSTANT, SPELLS, SpellName

MAX_FIGURES = 10_000
MAX_SKILL = 1000
MAX_POINTS = 100

Points = Annotated[int, Field(ge=0, le=MAX_POINTS)]
CheckPreset = Annotated[str, Among("check_presets")]
ALTERNATIVES = {"parry": "dodge", "weapon": "damage"}


class Weapon(Model):
    value: int = number(..., 0, 100, "weapon value: what it adds to Attack", label="{}'s weapon value")
    two_handed: bool = option(
        False,
        "a routing figure throws it away",
        label="{} as a two-handed weapon",
        means={True: "{} takes two hands", False: "{} takes one hand"},
    )
    natural: bool = option(
        False,
        "a fist, claw or bite: ironhand works on it, and it cannot be thrown away",
        label="{} as a natural weapon",
        means={True: "{} is a natural weapon", False: "{} is not a natural weapon"},
    )


class Missile(Model):
    value: int = number(
        ..., 0, 100, "weapon value: what it adds to a shot's Attack", label="{}'s missile value"
    )


_MELEE = {
    2: "knife light_cestus buckler",
    3: "hatchet dagger main_gauche sai heavy_cestus fighting_claw grain_flail singlestick club rapier "
    "gladius kukri heater_shield hoplite_shield kite_shield round_shield javelin pilum hoe* sickle",
    4: "three_chain_flail warhammer light_mace quarterstaff* short_spear broadsword scimitar spade*",
    5: "battle_axe ball_and_chain heavy_mace lance long_spear* bastard_sword",
    6: "war_maul* scythe*",
    7: "great_axe* military_flail* great_hammer* work_maul* naginata* pike*",
    8: "troll_maul* greatsword*",
    9: "halberd* pole_axe*",
}  # A star marks a two-handed weapon.
_MISSILES = {
    2: "blowgun bolas hunting_boomerang shuriken throwing_knife thrown_rock whip",
    3: "self_bow dart throwing_axe",
    4: "long_bow composite_bow light_crossbow repeater_crossbow stonebow sling war_boomerang javelin",
    5: "medium_crossbow staff_sling",
    7: "heavy_crossbow atlatl_javelin",
}
WEAPONS = {
    name.rstrip("*"): Weapon(value=value, two_handed=name.endswith("*"))
    for value, names in _MELEE.items()
    for name in names.split()
}
MISSILES = {name: Missile(value=value) for value, names in _MISSILES.items() for name in names.split()}


def _refuse_lassos(name: Any) -> Any:
    if isinstance(name, str) and fold(name) in ("lasso", "pole_lasso", "rope_lasso"):
        raise Misfit(f"a {name} grapples, and the game has no rule for grappling. Choose another weapon.")
    return name


WeaponName = Annotated[str, BeforeValidator(_refuse_lassos), Among("weapons")]
MissileName = Annotated[str, BeforeValidator(_refuse_lassos), Among("missiles")]


def value_of(damage: Dice, divisor: int) -> int:
    """Half the dice's greatest sum and half the constant, each rounded down."""
    greatest = sum(term.times * term.reach()[1] for term in damage.terms)
    return greatest // divisor + damage.constant // divisor


def _either(short: Any, wording: str, table: type[Model]) -> PlainValidator:
    """Validates a key that takes one value or a table, with one message and not one for each."""
    adapter = TypeAdapter(short)

    def validate(value: Any) -> Any:
        if isinstance(value, table | Mapping):
            try:
                return table.model_validate(value)
            except ValidationError as report:
                raise explain(table, value, report) from None
        if isinstance(value, bool):
            raise Misfit(f"must be {wording}, not {str(value).lower()}.")
        try:
            return adapter.validate_python(value)
        except ValidationError as report:
            cause = report.errors()[0].get("ctx", {}).get("error")
            raise cause or Misfit(f"must be {wording}, not {value!r:.100}.") from None

    return PlainValidator(validate)


class Armor(Model):
    shield: int = number(
        0, 0, MAX_POINTS, "armour points of the shield, or of a two-handed weapon", label="{} from the shield"
    )
    head: int = number(0, 0, MAX_POINTS, "armour points on the head", label="{} on the head")
    chest: int = number(0, 0, MAX_POINTS, "armour points on the chest", label="{} on the chest")
    abdomen: int = number(0, 0, MAX_POINTS, "armour points on the abdomen", label="{} on the abdomen")


class Checks(Model):
    advance: int | None = number(
        0, -100, 100, "modifier of the check to advance; false for no check", label="{} to advance"
    )
    charge: int | None = number(
        0, -100, 100, "modifier of the check to charge; false for no check", label="{} to charge"
    )
    charged: int | None = number(
        0, -100, 100, "modifier of the check when charged; false for no check", label="{} when charged"
    )
    shot_at: int | None = number(
        0, -100, 100, "modifier of the check when shot at; false for no check", label="{} when shot at"
    )

    @model_validator(mode="before")
    @classmethod
    def _true_or_false(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        return {key: 0 if value is True else None if value is False else value for key, value in data.items()}


class Cast(Model):
    """One entry of a spell list, in full."""

    points: int = number(1, 0, MAX_POINTS, "points of a variable spell", label="{}")
    rune: bool = option(
        False,
        "Rune magic, which lasts longer",
        label="{} as Rune magic",
        means={True: "{} is Rune magic", False: "{} is spirit magic"},
    )
    target: SpellName | None = option(
        None, "dispel_magic only: the spell to end", label="the spell that {} ends"
    )
    attack: bool = option(
        False,
        "fanaticism only: cast it on the enemy",
        label="{} at the enemy",
        means={True: "{} is cast on the enemy", False: "{} is not cast on the enemy"},
    )


def _listed_spells(spells: Any) -> Any:
    if not isinstance(spells, Mapping):
        return spells
    listed = {}
    for written, entry in spells.items():
        try:
            name = find(str(written), SPELLS, "spell")
        except Misfit as fault:
            raise Misfit(fault.problem, written) from None
        if name in listed:
            raise Misfit("is given twice. Keep one.", written)
        if not (entry is False or entry is None or (isinstance(entry, str) and fold(entry) == "none")):
            listed[name] = 1 if entry is True else entry
    return listed


_A_NUMBER = f"a whole number from 0 to {MAX_POINTS}, or a table such as"
ArmorValue = Annotated[Points | Armor, _either(Points, f"{_A_NUMBER} {{ head = 6, chest = 6 }}", Armor)]
SpellEntry = Annotated[Points | Cast, _either(Points, f"{_A_NUMBER} {{ points = 2, rune = true }}", Cast)]
SpellList = Annotated[dict[SpellName, SpellEntry], BeforeValidator(_listed_spells)]
UnitChecks = Annotated[
    CheckPreset | Checks, _either(CheckPreset, "a preset's name, or a table such as { charged = -3 }", Checks)
]


class _SkillsAndKit(Model):
    skill: int = number(60, 0, MAX_SKILL, "per cent, with the main weapon")
    parry: int | None = number(None, 0, MAX_SKILL, "per cent; 60 unless it dodges")
    dodge: int | None = number(None, 0, MAX_SKILL, "per cent, in place of parry")
    weapon: WeaponName | None = option(None, "its melee weapon; a broadsword unless damage is given")
    damage: Annotated[Dice, Between(0, 200)] | None = option(
        None, "damage dice, in place of a weapon", label="{}'s damage dice"
    )
    strength_bonus: Annotated[Dice, Between(-200, 200)] = option(dice(0), "dice added to melee damage")
    armor: ArmorValue = option(
        7, "armour value, or a table of shield, head, chest and abdomen", label="{}'s armour"
    )
    missile: MissileName | None = option(None, "its missile weapon", label="{}'s missile weapon")
    range: int | None = number(
        None, 0, 100_000, "paces that the missile weapon reaches", label="{}'s missile range"
    )
    culture: int = number(
        8, -100, 100, "morale from its culture: Orlanthi 8, Lunars 6 to 9", label="{}'s morale from culture"
    )
    other_morale: int = number(
        0, -100, 100, "other morale: Humakt's cult +5, facing Chaos -3", label="{}'s morale bonus"
    )
    runic_tie: int = number(0, -MAX_SKILL, MAX_SKILL, "house rule: per cent added to skill")
    move_rate: int = number(3, 0, 100, "RuneQuest's move rate")
    encumbrance: int = number(0, 0, 10_000, "ENC carried")
    magic_points: int = number(10, 0, 10_000, "magic points of each figure")
    spells: SpellList = option({}, "the spells that it casts, in order, with their points")
    focus: int = number(
        1, 1, MAX_FIGURES, "casters of an attack spell to each enemy figure", label="{}'s casters to a target"
    )


class Sheet(_SkillsAndKit):
    """One figure's character sheet. These fields stand apart, since two of them hide Python's own names."""

    str: builtins.int = number(10, 1, 1000, "STR: with CON and SIZ, what it can carry", label="{}'s STR")
    con: builtins.int = number(10, 1, 1000, "CON", label="{}'s CON")
    siz: builtins.int = number(10, 1, 1000, "SIZ", label="{}'s SIZ")
    pow: builtins.int = number(
        10, 0, 1000, "POW: gets attack spells through, and resists them", label="{}'s POW"
    )
    int: builtins.int = number(
        13, 0, 1000, "INT: for casting in melee, under the concentration ruling", label="{}'s INT"
    )

    def casts(self) -> dict[SpellName, Cast]:
        return {n: c if isinstance(c, Cast) else Cast(points=c) for n, c in self.spells.items()}


def _inherited(field: Any) -> tuple[Any, Any]:
    own = Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation
    about = f"{field.description} (the unit's, if not given)"
    return own | None, option(None, about, **field.json_schema_extra)


_OWN_FIELDS: dict[str, Any] = {name: _inherited(field) for name, field in Sheet.model_fields.items()}
_OwnSheet: Any = create_model("_OwnSheet", __base__=Model, **_OWN_FIELDS)


class Specialist(_OwnSheet):  # type: ignore[misc]
    """Has each field of a sheet, to say where it differs from its unit."""

    name: Name | None = option(None, "what the replay calls it")


class Commander(Specialist):
    leadership: int = number(0, -100, 100, "added to the others' checks when it passes its own")


class _Usual:
    """Marks a default that stands only until its alternative is given."""


class _UsualParry(_Usual, int):
    pass


class _UsualWeapon(_Usual, str):
    pass


class _Size(Model):
    """A base only so that `figures` is listed first."""

    figures: int = number(
        1,
        1,
        MAX_FIGURES,
        "figures, the commander and specialists counted",
        label="{} figures",
        one="{} figure",
    )


class Unit(Sheet, _Size):
    stance: Literal["attack", "hold"] = option(
        "attack",
        "whether it closes with the enemy",
        means={"attack": "{} attacks", "hold": "{} holds its ground"},
    )
    checks: UnitChecks = option(
        Checks(), "when it checks morale: a table, or one of check_presets", label="{}'s morale checks"
    )
    commander: Commander | None = option(
        None, "its commander, who checks first", label="the {} commander", fields="{}'s {name}"
    )
    specialists: Annotated[tuple[Specialist, ...], Field(max_length=MAX_FIGURES)] = option(
        (), "its specialists", noun="specialist", each="{}'s {name}"
    )

    def leaders(self) -> dict[tuple[str, ...], Specialist]:
        """The commander and the specialists, by their keys in the unit."""
        first: dict[tuple[str, ...], Specialist] = {("commander",): self.commander} if self.commander else {}
        return first | {("specialists", str(n)): each for n, each in enumerate(self.specialists, 1)}

    def sheet_of(self, leader: Specialist) -> Sheet:
        own = {name: value for name in Sheet.model_fields if (value := getattr(leader, name)) is not None}
        for pair in ALTERNATIVES.items():
            if own.keys() & pair:
                own = dict.fromkeys(pair) | own
        return self.model_copy(update=own)

    @model_validator(mode="before")
    @classmethod
    def _only_what_was_given(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        return {key: value for key, value in data.items() if not isinstance(value, _Usual)}

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        for key, usual in (("parry", _UsualParry(60)), ("weapon", _UsualWeapon("broadsword"))):
            if getattr(self, key) is None and getattr(self, ALTERNATIVES[key]) is None:
                vars(self)[key] = usual
        leaders = self.leaders()
        if len(leaders) > self.figures:
            raise Misfit(f"must be at least {len(leaders)}, as it counts the unit's leaders.", "figures")
        refuse_twins(self.specialists, "specialists")
        _check(self)
        for keys, leader in leaders.items():
            _check(self.sheet_of(leader), *keys)
        return self


def _check(sheet: Sheet, *keys: str) -> None:
    for one, other in ALTERNATIVES.items():
        if getattr(sheet, one) is not None and getattr(sheet, other) is not None:
            raise Misfit(
                f'has both {one} and {other}. Give one; setting the other to "none" removes it.', *keys
            )
    if sheet.missile is not None and sheet.range is None:
        raise Misfit("is missing. A missile weapon needs its range, in paces.", *keys, "range")
    for key in ("damage", "strength_bonus"):
        given = getattr(sheet, key)
        if given is not None and any(term.explosions or term.d66 for term in given.pools()):
            raise Misfit(f"needs plain dice such as 1d8+1, not '{given}'.", *keys, key)
    for name, cast in sheet.casts().items():
        if cast.target is not None and name != "dispel_magic":
            raise Misfit("is only for dispel_magic. Leave it out.", *keys, "spells", name, "target")
        if cast.target in INSTANT:
            problem = f"{cast.target} never lasts, so it cannot be dispelled. Name a spell that does."
            raise Misfit(problem, *keys, "spells", name, "target")
        if cast.attack and name != "fanaticism":
            raise Misfit("is only for fanaticism. Leave it out.", *keys, "spells", name, "attack")
