"""What a morale scenario can say, with the game's own numbers as the defaults."""

import math
from collections import Counter
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from ...engine import Cap, Misfit, Model, Name, OpenScenario, cap, dice, fit, number, option, write_runs
from ..sides import COLOURS
from .forces import MAX_FILE, STATS, TROOPS, Army, Troop, army
from .rows import Check, MoraleTable
from .tables import MAX_TURNS, Advance, Charge, Fate, FirstSight, Hold, Leader, Rally, Rear, Turns, change

MAX_TROOPS = 10_000
USUAL_TURNS, LONGEST_BATTLE = 40, 10_000


class Retreat(Model):
    morale: int = change(
        -2, "added to the score of a unit that retreats", label="the morale change for a retreat"
    )
    friends: int = change(
        -1, "added to the scores of its nearby friends", label="friends' morale change for a retreat"
    )
    to_hit: int = change(-4, "added to its parting blows", label="the bonus to parting blows")


class Broken(Model):
    hit_at: int = change(2, "added to rolls to hit a broken unit", label="the bonus to hit a broken unit")
    saves: int = change(-2, "added to its leader's saves", label="the bonus to a broken unit's saves")


class Scattered(Model):
    rallies_after: Turns = option(
        dice("1d6+6"), "turns until its one rally check", label="a scattered unit's wait to rally"
    )


class Rulings(Model):
    pressed: Literal["one_check", "lasting"] = option(
        "one_check",
        "whether pressed penalties count for one check, or come off the score",
        label="the ruling on penalties for being charged",
        means={
            "one_check": "a penalty for being charged counts for one check",
            "lasting": "a penalty for being charged lasts",
        },
    )
    failed_rally_scatters_broken: bool = option(
        False,
        "whether a broken unit that fails to rally scatters",
        label="the ruling on a broken unit's failed rally",
        means={
            False: "a broken unit survives a failed rally",
            True: "a broken unit that fails to rally scatters",
        },
    )
    retreat_penalty: Literal["once", "twice"] = option(
        "once",
        "how often the loss of morale counts, where both a row and its retreat name it",
        label="the ruling on the retreat penalty",
        means={
            "once": "a retreat's loss of morale counts once",
            "twice": "a retreat's loss of morale counts twice",
        },
    )
    just_cause: Literal["own_side", "both_sides"] = option(
        "own_side",
        "whom a just cause spares checks",
        means={
            "own_side": "a just cause spares only its own side",
            "both_sides": "a just cause spares both sides",
        },
    )


class Assumed(Model):
    nearby: int = number(
        1,
        0,
        MAX_FILE,
        "friends within this many files are nearby",
        label="the distance that counts as nearby",
    )
    caught_on: int = number(
        4,
        1,
        7,
        "an engaged unit that retreats trades blows on a d6 of this or more",
        label="the roll that catches a retreat",
    )
    field_depth: int = number(
        3,
        1,
        MAX_TURNS,
        "failed rallies after which a retreating unit is gone",
        label="failed rallies until a unit is gone",
        one="failed rally until a unit is gone",
    )
    spent_at: int = number(
        4,
        0,
        30,
        "an attacker whose current morale is this or less retreats",
        label="the morale at which a unit is spent",
    )
    frontage: int = number(5, 0, 100, "stands of a unit that can strike or shoot", label="the frontage")
    charge_bonus: int = change(2, "added to a charger's rolls to hit", label="the charge bonus")
    rear_bonus: int = change(2, "added to rolls to hit a rear", label="the rear bonus")
    set_weapons: int = number(
        2, 1, 10, "how often each hit of set weapons counts", label="the damage multiplier for set weapons"
    )
    check_at_half: bool = option(
        True,
        "whether a unit checks once when it is down to half its stands",
        label="the check at half strength",
        means={
            True: "a unit checks morale at half strength",
            False: "a unit makes no check at half strength",
        },
    )
    march: int = number(2, 1, 1000, "how far a unit marches", label="the length of a march")
    march_from: int = number(
        4, 2, 1000, "the least gap from which it marches, with no check", label="the least gap for a march"
    )
    reform_gap: int = number(
        2, 1, 1000, "the gap that opens when a file has a new front", label="the gap before a new front"
    )
    attack_die: int = number(
        20,
        2,
        100,
        "sides of the die for hits and saves; its top always hits, 1 never",
        label="the attack die's sides",
    )
    leader_risk_on: int = number(
        20,
        1,
        101,
        "each melee roll of this or more makes the enemy leader save",
        label="the roll that puts a leader at risk",
    )
    champion_is_charismatic: bool = option(
        True,
        "whether a champion makes its unit charismatic",
        label="a champion's charisma",
        means={True: "champions are charismatic", False: "champions are not charismatic"},
    )


def _table(default: MoraleTable, occasion: str) -> Any:
    return option(default, "", label="the {name} table", fields="'{name}' " + occasion)


class Morale(OpenScenario):
    setup_paths = ("red", "blue", "fate.force")
    assumed_paths = (
        "max_turns", "gap", "*.stance", "*.commands.*.bonus", "*.commands.*.reach",
        *(f"troops.{men}.{stat}" for men in ("levy", "regulars", "archers", "veterans") for stat in STATS),
        "troops.harvest_elves.thac0", "troops.harvest_elves.save", "troops.harvest_elves.range",
        "troops.harvest_elves.damage",
        "fate.average", "fate.elite", "fate.just_cause_gap", "fate.purpose_march", "fate.purpose_gap",
    )  # fmt: skip
    place_paths = ("*.units.*.file", "*.commands.*.files")

    red: Army = option(
        army(("regulars", "levy"), ("regulars", "levy"), ("regulars", "levy"), ("regulars", "levy")),
        "",
        fields="{}'s {name}",
    )
    blue: Army = option(
        army(("archers", "levy"), ("veterans", "levy"), ("regulars",), ("archers", "levy")),
        "",
        fields="{}'s {name}",
    )
    gap: int = number(7, 0, 1000, "half-moves between the lines at the start", label="the starting gap")
    max_turns: Cap = cap(LONGEST_BATTLE, "turns after which a battle is a time-out", label="the turn limit")
    contagion: bool = option(
        True,
        "whether gains, losses and panic pass from a unit to its friends",
        means={True: "failures spread to friends", False: "failures do not spread to friends"},
    )
    troops: dict[Name, Troop] = Field(TROOPS, max_length=MAX_TROOPS)
    rulings: Rulings = Rulings()
    assumed: Assumed = Assumed()

    check: Check = Check()
    first_sight: FirstSight = _table(FirstSight(), "at first sight")
    advance: Advance = _table(Advance(), "when told to advance")
    charge: Charge = _table(Charge(), "when told to charge")
    hold: Hold = _table(Hold(), "when charged")
    rear: Rear = _table(Rear(), "when charged in the rear")
    leader: Leader = _table(Leader(), "when the leader falls")
    rally: Rally = _table(Rally(), "when rallying")
    retreat: Retreat = Retreat()
    broken: Broken = Broken()
    scattered: Scattered = Scattered()
    knight_chance: float = number(
        0.6,
        0,
        1,
        "the chance that a champion is a Harvest Knight, not a Green Jack",
        label="the chance of a Harvest Knight",
    )
    fate: Fate = Fate()

    def armies(self) -> dict[str, Army]:
        return {colour: getattr(self, colour) for colour in COLOURS}

    def tables(self) -> dict[str, MoraleTable]:
        return {name: table for name, table in self.fields().items() if isinstance(table, MoraleTable)}

    def most_events(self) -> int:
        """How many Fate events one battle can have."""
        return 1 if self.fate.force else self.max_turns // self.fate.every if self.fate.every else 0

    @model_validator(mode="after")
    def _tables_are_sound(self) -> Self:
        for name, table in self.tables().items():
            try:
                table.results(self.check)
            except Misfit as fault:
                raise Misfit(fault.problem, name, *fault.keys) from None
        return self

    @model_validator(mode="after")
    def _lairs_exist(self) -> Self:
        for colour, listed in self.armies().items():
            for position, unit in enumerate(listed.units, 1):
                if unit.stats(self.troops[unit.troop])["stands"] is None:
                    problem = (
                        f"{unit.troop} have no lair_stands. Give the troop some, or the unit its stands."
                    )
                    raise Misfit(problem, colour, "units", unit.name or position, "in_lair")
        return self

    @model_validator(mode="after")
    def _cap_fits(self) -> Self:
        fit(self, "max_turns", USUAL_TURNS, LONGEST_BATTLE, self._turns_needed)
        return self

    def _turns_needed(self) -> float:
        """The march up, the deepest file fought to its last unit, and the hunt for stragglers."""
        files: Counter[tuple[str, int]] = Counter()
        reach = 0
        for colour, listed in self.armies().items():
            for unit in listed.units:
                stats = unit.stats(self.troops[unit.troop])
                stands, reach = stats["stands"].most, max(reach, stats["range"])
                striking = min(stands, self.assumed.frontage)
                files[colour, unit.file] += 2 + (
                    3 * stands * stats["hit_dice"] // striking if striking else 0
                )
        if self.red.stance == self.blue.stance == "hold" and reach < self.gap:
            return 0  # they never meet
        width = len({file for _, file in files})
        return 25 + self.gap / self.assumed.march + max(files.values()) + 40 * math.log2(max(1, width / 4))


def remarks_on(scenario: Morale) -> list[str]:
    """What is worth pointing out about a valid scenario."""
    remarks = [
        f"{name}.{upper} and {name}.{lower} overlap. The first that fits applies, which is {upper}."
        for name, table in scenario.tables().items()
        for upper, lower in table.overlaps()
    ]
    for colour, side in scenario.armies().items():
        commanded = {file for command in side.commands for file in command.files}
        if commanded and (outside := sorted({unit.file for unit in side.units} - commanded)):
            remarks.append(
                f"{colour} has no command in file {write_runs(outside)}: Fate picks no unit there."
            )
    if scenario.red.stance == scenario.blue.stance == "hold":
        remarks.append("Both sides hold, so they may never meet.")
    if scenario.fate.force and scenario.fate.force.turn > scenario.max_turns:
        remarks.append("fate.force.turn is after max_turns, so the event never happens.")
    return remarks
