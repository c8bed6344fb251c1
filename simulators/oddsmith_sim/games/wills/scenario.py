"""What a scenario of army morale can say, with the playtest's own numbers as the defaults."""

import math
from typing import Annotated, Literal, Self

from pydantic import model_validator

from ...engine import Between, Cap, Dice, Model, Scenario, cap, dice, fit, number, option

MAX_UNITS = 10_000
MAX_MORALE = 100
USUAL_TURNS, MAX_TURNS = 100, 1000
USUAL_UNITS = range(20, 51)
"""Armies like the playtest's, of which under 1 battle in 1,000 outlasts the usual cap."""

Roll = Annotated[Dice, Between(1, 1000)]
FailedScore = Literal["units_test", "army_flees", "ignored"]


class Force(Model):
    units: int = number(25, 1, MAX_UNITS, "units in the army", label="{} units", one="{} unit")
    morale: int = number(10, 0, MAX_MORALE, "each unit's morale: the most that passes a test")
    commander: int = number(
        12,
        0,
        MAX_MORALE,
        "the commander's morale, added in a clash of wills",
        label="the morale of {}'s commander",
    )


class Rulings(Model):
    failed_score: FailedScore = option(
        "units_test",
        "what a failed test on the army's score does",
        label="the ruling on a failed score",
        means={
            "units_test": "a failed score makes each unit test",
            "army_flees": "a failed score makes the whole army flee",
            "ignored": "armies never test their score",
        },
    )


class Assumed(Model):
    score_die: Roll = option(
        dice("d100"), "what an army rolls to test on its score", label="the die for testing the score"
    )
    score_divisor: float = number(
        5.0,
        1,
        10_000,
        "the score is divided by this, rounded down, for the test",
        label="the number that the score is divided by",
    )
    kill_chance: float = number(
        0.05, 0, 1, "a unit's chance to destroy an enemy unit in a turn", label="a unit's chance to kill"
    )
    thrown_units: int = number(
        1,
        0,
        MAX_UNITS,
        "enemy units that a won clash throws out of formation",
        label="units thrown out of formation by a clash",
        one="unit thrown out of formation by a clash",
    )


class Wills(Scenario):
    setup_paths = ("red", "blue")
    assumed_paths = ("max_turns", "*.commander")

    red: Force = option(Force(), "an army", fields="{}'s {name}")
    blue: Force = option(Force(), "an army", fields="{}'s {name}")
    rulings: Rulings = Rulings()
    assumed: Assumed = Assumed()

    max_turns: Cap = cap(MAX_TURNS, "turns after which a battle is a time-out", label="the turn limit")
    test_die: Roll = option(dice("d20"), "what a unit rolls for a morale test", label="the morale die")
    clash_die: Roll = option(dice("d20"), "what a commander rolls in a clash of wills", label="the clash die")
    max_score: int = number(
        500, 0, MAX_UNITS * MAX_MORALE, "the most that an army's score can be", label="the highest score"
    )

    def armies(self) -> dict[str, Force]:
        return {"red": self.red, "blue": self.blue}

    @model_validator(mode="after")
    def _cap_fits(self) -> Self:
        fit(self, "max_turns", USUAL_TURNS, MAX_TURNS, self._turns_needed)
        return self

    def _turns_needed(self) -> float:
        """Armies dwindle by a share each turn, and the last two units may miss each other for long."""
        kills, units = self.assumed.kill_chance, max(self.red.units, self.blue.units)
        if not kills or (units in USUAL_UNITS and kills >= Assumed().kill_chance):
            return 0  # nobody dies, or the usual cap will do
        return min(MAX_TURNS, (12 + math.log(units)) / kills)
