"""Roll tables: scenario data that gives each roll exactly one result."""

from functools import cached_property
from typing import ClassVar, Self

from pydantic import model_validator

from ..dice import Dice, Span, odds, roll, write_runs
from ..errors import Misfit
from ..rules import Trial, clamped, rule
from .model import Model, once_for_each

MAX_ROWS = 2000


class Table(Model):
    """A table read with any whole number. A subclass has one `Span` field for each result."""

    def spans(self) -> dict[str, Span]:
        return {name: value for name, value in self.fields().items() if isinstance(value, Span)}

    def rolls(self) -> list[int]:
        """The numbers that need a result, in order. Beyond either end, the end's result holds."""
        ends = [int(end) for s in self.spans().values() for run in s.runs for end in run if abs(end) < 1e18]
        return self._between(min(ends, default=0) - 1, max(ends, default=0) + 1)

    @staticmethod
    def _between(low: int, high: int) -> list[int]:
        if high - low >= MAX_ROWS:
            raise Misfit(f"the table runs from {low} to {high}, past the limit of {MAX_ROWS:,} rolls.")
        return list(range(low, high + 1))

    @cached_property
    def lowest(self) -> int:
        return self.rolls()[0]

    @cached_property
    def results(self) -> tuple[str, ...]:
        """The result of each number from `lowest` up; "" for one that cannot be rolled."""
        spans = self.spans().items()
        numbers = range(self.lowest, self.rolls()[-1] + 1)
        return tuple(next((name for name, rolls in spans if n in rolls), "") for n in numbers)

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        self._refuse_faults()
        return self

    @once_for_each  # pydantic asks again of each table that a changed scenario keeps
    def _refuse_faults(self) -> None:
        spans, rolls = self.spans(), self.rolls()
        for name, written in spans.items():
            if written.is_reversed():
                raise Misfit(f"'{written}' is reversed. Write the lower roll first.", name)
            if written.runs and not any(number in written for number in rolls):
                raise Misfit(f"'{written}' can never be rolled. Write \"none\" to leave a result out.", name)
        owners = {number: [name for name, s in spans.items() if number in s] for number in rolls}
        if twice := [number for number, names in owners.items() if len(names) > 1]:
            names = owners[twice[0]]
            shared = write_runs([number for number in twice if owners[number] == names])
            raise Misfit(
                f"{' and '.join(names)} overlap at {shared}. Give each roll one result; "
                '"none" leaves a result out.'
            )
        if gaps := [number for number, names in owners.items() if not names]:
            raise Misfit(f"the table has a gap: no result for {write_runs(gaps)}. Give each roll one result.")


class RollTable(Table):
    """A table with its own `die`. Set `modified` if rules add to the roll: its ends must then be open."""

    modified: ClassVar[bool] = False
    die: Dice

    def rolls(self) -> list[int]:
        if self.modified:
            return super().rolls()
        rolls = self._between(self.die.least, self.die.most)
        return list(odds(self.die)) if self.die.may_skip() else rolls


@rule
def read(table: Table, number: int) -> str:
    """The name of the result for a number."""
    return clamped(table.results, number - table.lowest)


@rule
def roll_on(trial: Trial, table: RollTable) -> str:
    return read(table, roll(trial, table.die))
