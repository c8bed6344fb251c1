"""What a vehicle scenario can say, with the game's own numbers as the defaults."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ...engine import (
    Among,
    Between,
    Cap,
    Dice,
    Model,
    Name,
    OpenScenario,
    Span,
    Table,
    cap,
    dice,
    fit,
    number,
    option,
    span,
    write_runs,
)
from ..fists_of_dice import MAX_SIDES, MAX_STAT, Kind

USUAL_SHOTS, MAX_SHOTS = 100, 10_000
LONGEST_SALVO = 10
"""So few shots are too few to be a cap: the question is what they do."""
MAX_PEOPLE = 1000
MAX_TABLES = 100


class Weapon(Model):
    power: int = number(
        8, 0, MAX_STAT, "taken off the armour, and the strength of a hit", label="the gun's power"
    )
    aim: int = number(
        1, 1, MAX_SIDES, "what the roll to hit must reach: higher is worse", label="the gun's aim"
    )
    kind: Kind = option(
        "regular", "a regular weapon reads the table; the others go for the crew", label="the kind of gun"
    )
    acidic: int = number(0, 0, MAX_STAT, "taken off the armour before a hit is read", label="the gun's acid")
    recoil: bool = option(
        False,
        "worsens the aim",
        label="the gun's recoil",
        means={True: "the gun has recoil", False: "the gun has no recoil"},
    )


class Vehicle(Model):
    armor: int = number(10, 0, MAX_STAT, "armour", label="the vehicle's armour")
    crew: int = number(3, 1, MAX_PEOPLE, "with none left, the vehicle is out", label="the vehicle's crew")
    passengers: int = number(0, 0, MAX_PEOPLE, "others aboard", label="passengers", one="passenger")
    weapons: int = number(
        2,
        0,
        100,
        "with these and the drive destroyed, it is wrecked",
        label="weapons on the vehicle",
        one="weapon on the vehicle",
    )
    morale: int = number(
        10, 0, MAX_SIDES, "a roll over it, after a glance, stuns the crew", label="the crew's morale"
    )
    toughness: int = number(
        8, 0, MAX_STAT, "of crew and passengers, who have one wound each", label="the crew's toughness"
    )

    def __str__(self) -> str:
        return "vehicle"


def _margins(that: str) -> Any:
    return option(span("none"), f"margins that {that}", label="{}'s {name} margins")


class DamageTable(Table):
    """Read with a hit's margin: armour less power less the roll."""

    glance: Span = _margins("may stun the crew")
    crew_hit: Span = _margins("strike one of the crew")
    damage: Span = _margins("damage a part")
    serious: Span = _margins("cause more damage rolls")
    critical: Span = _margins("cause the most damage rolls, and strike all aboard")
    explosion: Span = _margins("destroy the vehicle, and strike all aboard")

    def result(self, margin: int) -> str:
        return next(name for name, margins in self.spans().items() if margin in margins)


RESULTS = tuple(DamageTable.model_fields)


def _table(*margins: str) -> DamageTable:
    return DamageTable(**dict(zip(RESULTS, map(span, margins), strict=True)))


TABLES = {
    "v1": _table("2+", "1", "0", "-1", "-2", "..-3"),
    "v2": _table("4+", "2..3", "-1..1", "-3..-2", "-5..-4", "..-6"),
}


class DamageRolls(Model):
    damage: int = number(
        1,
        0,
        100,
        "damage rolls for this result",
        label="damage rolls for a damaging hit",
        one="damage roll for a damaging hit",
    )
    serious: int = number(
        2,
        0,
        100,
        "damage rolls for this result",
        label="damage rolls for a serious hit",
        one="damage roll for a serious hit",
    )
    critical: int = number(
        4,
        0,
        100,
        "damage rolls for this result",
        label="damage rolls for a critical hit",
        one="damage roll for a critical hit",
    )


class Strength(Model):
    crew_hit_divisor: int = number(
        2,
        1,
        100,
        "a crew hit's strength is power divided by this",
        label="the divisor of power in a crew hit",
    )
    crew_hit_least: int = number(
        2, 0, MAX_STAT, "a crew hit's least strength", label="a crew hit's least strength"
    )
    critical_divisor: int = number(
        2,
        1,
        100,
        "a critical's strength is power divided by this",
        label="the divisor of power in a critical hit",
    )
    explosion_divisor: int = number(
        1,
        1,
        100,
        "an explosion's strength is power divided by this",
        label="the divisor of power in an explosion",
    )


class Rulings(Model):
    v2_gaps: Literal["damage", "outward"] = option(
        "damage",
        "what margins of 1 and -1 are on table v2",
        label="the ruling on the rows that table v2 lacks",
        means={
            "damage": "table v2's missing rows are damage",
            "outward": "table v2's missing rows are a crew hit and a serious hit",
        },
    )
    acid: Literal["one_shot", "lasting"] = option(
        "one_shot",
        "whether acid adds up from hit to hit",
        means={"one_shot": "acid lasts for one shot", "lasting": "acid adds up from hit to hit"},
    )
    sniper_rolls: Literal["once", "twice"] = option(
        "once",
        "whether a shot at the crew must hit first",
        means={"once": "a sniper needs no roll to hit", "twice": "a sniper must hit first"},
    )


class Assumed(Model):
    repair_on: int = number(
        5, 1, MAX_SIDES + 1, "a repair roll of this or more mends a part", label="the roll to repair"
    )
    repair_die: int = number(6, 1, MAX_SIDES, "sides of the repair die", label="the repair die's sides")
    hit_die: int = number(
        20, 1, MAX_SIDES, "sides of the die that must reach the aim", label="the hit die's sides"
    )
    wound_die: int = number(
        6,
        1,
        MAX_SIDES,
        "sides of the die that, with strength, must reach toughness",
        label="the wound die's sides",
    )


class Vehicles(OpenScenario):
    setup_paths = ("weapon", "vehicle", "max_shots")

    table: Annotated[str, Among("tables")] = option("v2", "the damage table in use", label="the damage table")
    max_shots: Cap = cap(
        MAX_SHOTS, f"a set number of shots up to {LONGEST_SALVO}; above that, a cap", label="the shot limit"
    )
    weapon: Weapon = Weapon()
    vehicle: Vehicle = Vehicle()
    rulings: Rulings = Rulings()
    assumed: Assumed = Assumed()

    tables: dict[Name, DamageTable] = Field(TABLES, max_length=MAX_TABLES)
    margin_dice: Annotated[Dice, Between(0, 200)] = option(
        dice("d6"), "taken off armour less power", label="the margin dice"
    )
    recoil_penalty: int = number(1, 0, MAX_SIDES, "what recoil adds to the aim", label="the recoil penalty")
    stun_die: int = number(
        20, 1, MAX_SIDES, "sides of the die that stuns if it is over the morale", label="the stun die's sides"
    )
    damage_rolls: DamageRolls = DamageRolls()
    damage_die: int = number(
        6, 1, MAX_SIDES, "sides of the die of a damage roll", label="the damage die's sides"
    )
    drive_on: int = number(
        4,
        1,
        MAX_SIDES + 1,
        "a damage roll of this or more strikes the drive",
        label="the roll to strike the drive",
    )
    strength: Strength = Strength()
    headshot_dice: Annotated[Dice, Between(0, 200)] = option(
        dice("d8+d20"), "what sniper, flame and gas roll against armour plus aim", label="the headshot dice"
    )

    @model_validator(mode="after")
    def _cap_fits(self) -> Self:
        fit(self, "max_shots", USUAL_SHOTS, MAX_SHOTS, self._shots_needed)
        return self

    def _shots_needed(self) -> float:
        """Lasting acid eats the armour, the crew or the weapons go one by one, and some shots miss."""
        vehicle, acid = self.vehicle, self.weapon.acidic * (self.rulings.acid == "lasting")
        hits = (vehicle.armor / acid if acid else 0) + 20 * max(vehicle.crew, vehicle.weapons)
        faces = self.assumed.hit_die + 1 - self.aim()
        if faces <= 0 and self.house_rules_on("hit_roll"):  # it may reach an aim that the game's die cannot
            faces = 1
        return hits * self.assumed.hit_die / faces if faces > 0 and self.weapon.kind == "regular" else hits

    @property
    def is_salvo(self) -> bool:
        """Whether it fires a set number of shots, so that a vehicle which outlasts them is no time-out."""
        return self.max_shots <= LONGEST_SALVO

    @property
    def assumed_paths(self) -> tuple[str, ...]:  # type: ignore[override]  # a salvo's size is the designer's
        return ("weapon.aim", "vehicle.toughness", *["max_shots"] * (not self.is_salvo))

    def aim(self, aim: int | None = None) -> int:
        """The weapon's aim, or another, with the weapon's recoil."""
        return (self.weapon.aim if aim is None else aim) + self.recoil_penalty * self.weapon.recoil

    def ruled(self, name: str) -> DamageTable:
        """A table as the rulings read it."""
        table = self.tables[name]
        if name != "v2" or self.rulings.v2_gaps == "damage":
            return table
        for gap, outer in ((1, "crew_hit"), (-1, "serious")):
            # A designer who has redrawn this edge of v2 has left no gap to rule on.
            if table.result(gap) == "damage" and table.result(2 * gap) == outer:
                table = _moved(table, gap, outer)
        return table


def _moved(table: DamageTable, margin: int, result: str) -> DamageTable:
    """The table with one margin of `damage` given to another result."""
    low, high = min(table.rolls()[0], margin - 1), max(table.rolls()[-1], margin + 1)
    kept = [write_runs([n for n in range(low + 1, high) if n != margin and n in table.damage])]
    kept += [f"..{low}"] * (low in table.damage) + [f"{high}+"] * (high in table.damage)
    changes = {"damage": span([run for run in kept if run]), result: span([table.spans()[result], margin])}
    return DamageTable(**table.spans() | changes)
