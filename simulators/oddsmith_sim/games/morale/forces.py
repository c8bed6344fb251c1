"""Who fights: troop types, units, commands and armies."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ...engine import Among, Between, Dice, Misfit, Model, Name, Powers, dice, number, option, refuse_twins

MAX_UNITS = 500
MAX_FILE = 999
MAX_STANDS = 1000
MAX_DAMAGE = 1000
LOWEST_SCORE, HIGHEST_SCORE = 2, 12

TroopName = Annotated[str, Among("troops")]
Stands = Annotated[Dice, Between(1, MAX_STANDS)]
Damage = Annotated[Dice, Between(0, MAX_DAMAGE)]

_STATS = {
    "morale": (LOWEST_SCORE, HIGHEST_SCORE, "its morale score before the battle"),
    "hit_dice": (1, 100, "the damage that costs it a stand"),
    "armor_class": (-20, 20, "lower is harder to hit"),
    "thac0": (1, 40, "what it needs to hit armour class 0"),
    "save": (1, 40, "what its leader needs to save"),
    "range": (0, 1000, "the widest gap that it shoots across"),
}
STATS = (*_STATS, "stands", "damage")
"""What a unit takes from its troop type, unless it says otherwise."""


def _stat(name: str, default: Any) -> Any:
    low, high, about = _STATS[name]
    called = {"armor_class": "armour class", "thac0": "THAC0"}.get(name, "{name}")
    if default is None:  # a unit's own
        return number(None, low, high, f"{about}; the troop's if not given", label=f"the {called} of {{}}")
    return number(default, low, high, about, label=f"{{}}'s {called}")


class Troop(Model):
    morale: int = _stat("morale", ...)
    stands: Stands = option(..., "stands in a unit")
    hit_dice: int = _stat("hit_dice", 1)
    armor_class: int = _stat("armor_class", ...)
    thac0: int = _stat("thac0", ...)
    save: int = _stat("save", ...)
    range: int = _stat("range", 0)
    lair_stands: Stands | None = option(
        None, "stands in a unit that is in its lair", label="{}'s stands in a lair"
    )
    champion_at: int | None = number(
        None,
        1,
        MAX_STANDS,
        "a unit of this many stands has a champion",
        label="the stands that earn {} a champion",
    )
    damage: Damage = option(dice(1), "what each of its hits does, against the target's hit dice")
    powers: Powers = option((), "house rules for each of its units")


class ListedUnit(Model):
    troop: TroopName = option(..., "its troop type", label="the troop of {}")
    file: int = number(
        0, 0, MAX_FILE, "the file that it starts in; the first listed stands in front", label="the file of {}"
    )
    name: Name | None = option(
        None, "what it is called in paths, columns and replays", label="the name of {}"
    )
    morale: int | None = _stat("morale", None)
    stands: Stands | None = option(None, "its stands; the troop's if not given", label="the stands of {}")
    hit_dice: int | None = _stat("hit_dice", None)
    armor_class: int | None = _stat("armor_class", None)
    thac0: int | None = _stat("thac0", None)
    save: int | None = _stat("save", None)
    range: int | None = _stat("range", None)
    damage: Damage | None = option(
        None, "what each of its hits does; the troop's if not given", label="the damage of {}"
    )
    charismatic: bool | None = option(
        None,
        "has a charismatic leader; if not given, only with a champion",
        label="the charismatic leader of {}",
        means={True: "{} has a charismatic leader", False: "{} has no charismatic leader"},
    )
    in_lair: bool = option(
        False,
        "has the troop's lair_stands, unless it gives its own stands",
        label="the lair of {}",
        means={True: "{} is in its lair", False: "{} is away from its lair"},
    )
    powers: Powers = option((), "its own house rules, beside its troop's", label="the powers of {}")

    @model_validator(mode="after")
    def _is_not_named_like_a_position(self) -> Self:
        if self.name and self.name.isdigit():
            raise Misfit(f"'{self.name}' would be read as a position in the list. Add a letter.", "name")
        return self

    def stats(self, troop: Troop) -> dict[str, Any]:
        """Its own numbers, and the troop's for the rest."""
        usual = troop.fields() | ({"stands": troop.lair_stands} if self.in_lair else {})
        return {name: usual[name] if (own := getattr(self, name)) is None else own for name in STATS}


class ListedCommand(Model):
    files: tuple[Annotated[int, Field(ge=0, le=MAX_FILE)], ...] = Field(
        min_length=1,
        max_length=MAX_FILE + 1,
        description="its files; its commander stands in the first",
        json_schema_extra={"label": "the files of {}"},
    )
    bonus: int = number(
        0, -10, 10, "added to the current morale of its units within reach", label="the bonus of {}"
    )
    reach: int = number(
        0, 0, MAX_FILE, "how many files from its first the bonus reaches", label="the reach of {}"
    )


class Army(Model):
    stance: Literal["attack", "hold"] = option(
        "attack",
        "whether it closes with the enemy in front of it",
        means={"attack": "{} attacks", "hold": "{} holds its ground"},
    )
    units: tuple[ListedUnit, ...] = Field(min_length=1, max_length=MAX_UNITS)
    commands: tuple[ListedCommand, ...] = Field(
        (), max_length=MAX_UNITS, description="its commands; with none, it is one command with no bonus"
    )
    powers: Powers = option((), "house rules that the side has as a whole")

    @model_validator(mode="after")
    def _nothing_is_listed_twice(self) -> Self:
        refuse_twins(self.units, "units")
        commanded: set[int] = set()
        for position, command in enumerate(self.commands, 1):
            for file in command.files:
                if file in commanded:
                    problem = f"file {file} is listed twice. A file belongs to one command."
                    raise Misfit(problem, "commands", position, "files")
                commanded.add(file)
        return self


def _men(morale: int, armor_class: int, thac0: int, save: int, range: int = 0) -> Troop:
    return Troop(morale=morale, stands=dice(12), armor_class=armor_class, thac0=thac0, save=save, range=range)


TROOPS = {
    "levy": _men(morale=6, armor_class=7, thac0=19, save=16),
    "regulars": _men(morale=8, armor_class=5, thac0=19, save=14),
    "archers": _men(morale=7, armor_class=7, thac0=19, save=14, range=4),
    "veterans": _men(morale=10, armor_class=4, thac0=18, save=14),
    "harvest_elves": Troop(
        morale=10, stands=dice("2d6"), hit_dice=2, armor_class=5, thac0=18, save=14, range=4,
        lair_stands=dice("6d10"), champion_at=10,
    ),
}  # fmt: skip


def army(*files: tuple[str, ...]) -> Army:
    """An attacking army, from the troops of each file, front first."""
    units = tuple(ListedUnit(troop=troop, file=file) for file, line in enumerate(files) for troop in line)
    return Army(units=units, commands=())
