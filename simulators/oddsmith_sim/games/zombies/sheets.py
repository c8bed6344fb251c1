"""What a designer fills in: the sheets of PCs, scenes, weapons and types of zombie."""

import re
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    BeforeValidator,
    Field,
    GetPydanticSchema,
    PlainSerializer,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from ...engine import (
    Among,
    Between,
    Dice,
    Misfit,
    Model,
    Name,
    Powers,
    dice,
    explain,
    fold,
    number,
    option,
    refuse_twins,
)
from .counts import MAX_ZOMBIES, Count, Scaled, scaled

MAX_TASKS = 50
MAX_TURNS = 10_000

Score = Literal["cool", "run", "shoot", "brawl", "brains"]
SCORES: tuple[Score, ...] = get_args(Score)
Wound = Literal["blind", "disembowelled", "cut_in_half", "arm_off", "leg_off", "head_hit"]
Freakout = Literal["screams", "staggers", "drops_things", "hesitates", "shakes", "panics", "collapses"]
Infection = Literal["bite", "bile", "power"]
WeaponName = Annotated[str, Among("weapons")]
ZombieName = Annotated[str, Among("bestiary")]
Roll = Annotated[Dice, Between(0, 1000)]


class PC(Model):
    name: Name = option(..., "what the PC is called")
    cool: int = number(0, 0, 50, "keeps its head, and adds HP", label="{}'s Cool")
    run: int = number(0, 0, 50, "gets away, and adds Defence", label="{}'s Run")
    shoot: int = number(0, 0, 50, "hits at range", label="{}'s Shoot")
    brawl: int = number(0, 0, 50, "hits in contact, and adds HP and Defence", label="{}'s Brawl")
    brains: int = number(0, 0, 50, "first aid, traps, ambushes and bile", label="{}'s Brains")
    level: int = number(1, 1, 50, "each above 1 raises its level_up score", label="{}'s starting level")
    ranged: WeaponName | None = option(None, "its weapon at range", label="{}'s {name} weapon")
    melee: WeaponName | None = option(None, "its weapon in contact", label="{}'s {name} weapon")
    special: WeaponName | None = option(None, "used at range while charges last", label="{}'s {name} weapon")
    charges: int | None = number(None, 0, 1000, "uses of the special weapon; 1 if not given")
    bandages: int = number(0, 0, 1000, "uses of first aid")
    flee_at_hp: int = number(
        0, 0, 1000, "leaves the scene at this many HP or fewer", label="the HP at which {} flees"
    )
    level_up: Score | None = option(
        None,
        "each level adds 1 to it; the highest if not given",
        label="the score that {} raises",
        called={"cool": "Cool", "run": "Run", "shoot": "Shoot", "brawl": "Brawl", "brains": "Brains"},
    )
    powers: Powers = option((), "its own house rules")

    @model_validator(mode="after")
    def _charges_need_a_weapon(self) -> Self:
        if self.charges and self.special is None:
            raise Misfit("needs a special weapon to use them. Give one, or no charges.", "charges")
        return self

    def raised_score(self) -> Score:
        return self.level_up or max(SCORES, key=lambda score: getattr(self, score))

    def starting(self, score: Score) -> int:
        """With what its starting levels add."""
        return int(getattr(self, score)) + (self.level - 1) * (score == self.raised_score())


class Task(Model):
    name: Name | None = option(None, "what it is called", label="the name of {}")
    score: Score = option(
        ...,
        "the score that is rolled",
        label="the score for {}",
        called={"cool": "Cool", "run": "Run", "shoot": "Shoot", "brawl": "Brawl", "brains": "Brains"},
    )
    difficulty: int = number(7, 0, 100, "the number to beat", label="the difficulty of {}")
    successes: int = number(1, 1, 100, "the successes that it takes", label="the successes for {}")
    who: Literal["one", "each"] = option(
        "one",
        "whether one PC or each must do it",
        label="who must do {}",
        means={"one": "anyone can do {}", "each": "every PC must do {}"},
    )


class Haul(Model):
    """All that one PC finds, if that is more than a weapon."""

    weapons: Annotated[
        tuple[WeaponName, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
    ] = Field(
        (),
        max_length=3,
        description="each in place of the one of its kind",
        json_schema_extra={"label": "the weapons in {}"},
    )
    bandages: Roll = option(dice(0), "added to its own", label="the bandages in {}")
    charges: Roll = option(dice(0), "for its special weapon", label="the charges in {}")


def _or_haul(given: Any, as_weapon: ValidatorFunctionWrapHandler) -> Any:
    """A weapon's name; or a haul, as a table, a list, or a text such as "bow, 1d3 bandages"."""
    if isinstance(given, str):
        try:
            return as_weapon(given)
        except ValidationError:
            if not re.search(r",|\band\b|^an? |bandage|charge", given, re.IGNORECASE):
                raise
        given = [re.sub(r"(?i)^\s*an? ", "", each) for each in re.split(r"(?i),? and |,", given)]
    if isinstance(given, list | tuple):
        items, given = (str(item).strip() for item in given), {"weapons": []}
        for item in items:
            amount, _, word = item.rpartition(" ")
            if (key := fold(word).removesuffix("s") + "s") not in ("bandages", "charges"):
                given["weapons"].append(item)
            elif key in given:
                raise Misfit(f"has {key} twice. Keep one.")
            else:
                given[key] = 1 if amount.lower() in ("", "a") else amount
    if not isinstance(given, dict | Haul):
        raise Misfit('must be a weapon, or equipment such as "shotgun, 2 bandages".')
    try:
        return Haul.model_validate(given)
    except ValidationError as report:
        raise explain(Haul, given, report) from None


Found = Annotated[
    WeaponName | Haul,
    GetPydanticSchema(lambda _, schema_of: schema_of.generate_schema(WeaponName)),
    WrapValidator(_or_haul),
    PlainSerializer(lambda found: found),
]


class Scene(Model):
    horde: dict[ZombieName, Count] = option(
        {}, "how many are in the horde", noun="type of zombie", each="{names}[ in {}]"
    )
    distance: int = number(
        6, 0, 1000, "steps from the party at the start", label="the starting distance[ in {}]"
    )
    plan: Literal["fight", "flee", "rest"] = option(
        "fight",
        "what the party means to do",
        label="the plan[ in {}]",
        means={
            "fight": "the party fights[ in {}]",
            "flee": "the party flees[ in {}]",
            "rest": "the party rests[ in {}]",
        },
    )
    ambush: bool = option(
        False,
        "the horde starts in contact, and strikes first",
        label="the ambush[ in {}]",
        means={True: "the party is ambushed[ in {}]", False: "there is no ambush[ in {}]"},
    )
    reinforcement: ZombieName = option(
        "shambler", "the type that howls and screams draw", label="the type of reinforcements[ in {}]"
    )
    objective: Literal["clear", "tasks", "hold_out"] = option(
        "clear",
        "what wins the scene",
        label="the objective[ in {}]",
        called={"clear": "clearing the horde", "tasks": "finishing the tasks", "hold_out": "holding out"},
    )
    turns: int | None = number(
        None, 1, MAX_TURNS, "turns to hold out, or else the time allowed", label="the turns allowed[ in {}]"
    )
    tasks: tuple[Task, ...] = Field(
        default=(),
        max_length=MAX_TASKS,
        description="what the party has to do, in order",
        json_schema_extra={"label": "the tasks[ in {}]", "noun": "task", "each": "the task '{name}'[ in {}]"},
    )
    found: dict[str, Found] = option(
        {},
        "by PC, after the scene",
        label="the equipment found[ in {}]",
        noun="PC",
        each="{name}'s find[ in {}]",
    )
    found_if_won: bool = option(
        False,
        "what is found is left behind unless the scene is won",
        label="winning the finds[ in {}]",
        means={True: "the finds[ in {}] must be won", False: "the finds[ in {}] come win or lose"},
    )
    powers: Powers = option((), "house rules that hold in it", label="the powers[ in {}]")

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if self.ambush and self.plan != "fight":
            raise Misfit(f'cannot go with the plan "{self.plan}". An ambush is always fought.', "ambush")
        if self.plan == "rest" and not self.is_a_plain_fight():
            key = "objective" if self.objective != "clear" else "tasks" if self.tasks else "turns"
            raise Misfit('cannot go with the plan "rest", which has no turns and is never won.', key)
        if self.plan == "rest" and self.found_if_won:
            raise Misfit('cannot go with the plan "rest", which is never won.', "found_if_won")
        if self.objective == "tasks" and not self.tasks:
            raise Misfit(
                'needs a task. Add one, as in: tasks = [{ score = "run", difficulty = 8 }]', "objective"
            )
        if self.objective == "hold_out" and self.turns is None:
            raise Misfit("needs the turns to hold out for. Add them, as in: turns = 6", "objective")
        refuse_twins(self.tasks, "tasks")
        return self

    def is_a_plain_fight(self) -> bool:
        return self.objective == "clear" and not self.tasks and self.turns is None

    def most_zombies(self) -> int:
        return sum(max(0, count.most) for count in self.horde.values())

    def for_party(self, pcs: int) -> Self:
        """With the counts that a party of this size meets."""
        counts: dict[str, Dice] = {}
        for name, count in self.horde.items():
            try:
                counts |= {name: scaled(count.text, pcs)} if isinstance(count, Scaled) else {}
            except Misfit as fault:
                raise Misfit(fault.problem, "horde", name) from None
        scene = self.model_copy(update={"horde": self.horde | counts}) if counts else self
        if (most := scene.most_zombies()) > MAX_ZOMBIES:
            raise Misfit(f"can be {most:,} zombies; the limit is {MAX_ZOMBIES:,} a scene.", "horde")
        return scene

    def named_tasks(self) -> tuple[Task, ...]:
        return tuple(
            task.model_copy(update={"name": task.name or f"task {position}"})
            for position, task in enumerate(self.tasks, 1)
        )

    def hauls(self) -> dict[str, Haul]:
        return {
            name: found if isinstance(found, Haul) else Haul.model_construct(weapons=(found,))
            for name, found in self.found.items()
        }

    def weapons_found(self) -> list[str]:
        return [name for haul in self.hauls().values() for name in haul.weapons]


class WeaponType(Model):
    skill: Score = option(
        ...,
        "the score that it attacks with",
        called={"cool": "Cool", "run": "Run", "shoot": "Shoot", "brawl": "Brawl", "brains": "Brains"},
    )
    dice: int = number(..., 0, 100, "damage dice", label="{}'s damage dice")
    explosive: bool = option(
        False,
        "hits several zombies at once",
        label="{}'s blast",
        means={True: "{} explodes", False: "{} does not explode"},
    )
    powers: Powers = option((), "house rules for the PC that wields it")

    def hand(self) -> Literal["melee", "special", "ranged"]:
        """The kind of weapon that it replaces."""
        if self.skill == "brawl":
            return "melee"
        return "special" if self.explosive or self.skill == "brains" else "ranged"


class ZombieType(Model):
    defense: int = number(..., 0, 100, "the number to beat to hit it", label="{}'s Defense")
    body: int | None = number(None, 1, 100, "what a damage die must reach", label="{}'s Body")
    speed: int = number(..., 0, 100, "steps a turn", label="{}'s Speed")
    react: int = number(..., -20, 20, "added to its reaction roll", label="{}'s React")
    hp: Annotated[Dice, Between(1, 10_000)] | None = option(
        None, "hit points, in place of Body", label="{}'s HP"
    )
    damage_dice: int = number(1, 0, 100, "dice of damage when it hits")
    infects: bool = option(
        True,
        "its bite can infect",
        label="{}'s infectious bite",
        means={True: "{}'s bite infects", False: "{}'s bite does not infect"},
    )
    weapon: WeaponName | None = option(None, "it attacks with this, and not by biting", label="{}'s weapon")
    groans: bool = option(
        False,
        "a bunch of them causes freak-out checks",
        label="{}'s groan",
        means={True: "{} groans", False: "{} does not groan"},
    )
    directs: bool = option(
        False,
        "rouses the horde, and sets it on the weakest PC",
        label="{}'s power to direct",
        means={True: "{} directs the horde", False: "{} does not direct the horde"},
    )
    taunt: int | None = number(None, 1, 100, "the freak-out number of its taunt", label="{}'s taunt number")
    bile: int | None = number(None, 1, 100, "the number to beat to avoid its bile", label="{}'s bile number")
    powers: Powers = option((), "what else it can do")

    @model_validator(mode="after")
    def _body_or_hp(self) -> Self:
        if self.body is None and self.hp is None:
            raise Misfit("needs either body or hp. Give one.")
        return self
