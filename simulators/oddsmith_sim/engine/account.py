"""Plays one trial uncompiled, and writes down what its rules say, with every die."""

import itertools
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .columns import sources
from .display import account_html
from .errors import BadInput, RuleError
from .records import Trial, Witness
from .rolls import deal
from .scenario import Scenario

MAX_LINES = 1_000_000


@dataclass(frozen=True)
class Line:
    text: str
    rolls: tuple[tuple[int, float], ...]
    """The dice thrown since the line before, as (sides, face). With 0 sides, a number from 0 to 1."""
    wording: str
    details: tuple[Any, ...]
    """What the rule noted. Records are as the trial left them; numbers and texts as they were."""

    @property
    def dice(self) -> str:
        """The rolls as `d6: 4 2, d20: 17`."""
        runs = itertools.groupby(self.rolls, key=lambda roll: roll[0])
        return ", ".join(
            f"d{sides}: " + " ".join(str(face) for _, face in run)
            if sides
            else "draw: " + " ".join(f"{face:.3f}" for _, face in run)
            for sides, run in runs
        )

    def __str__(self) -> str:
        return f"{self.text}  [{self.dice}]" if self.rolls else self.text


@dataclass(frozen=True)
class Account:
    """One trial, told roll by roll."""

    system: str
    seed: int
    trial: int
    lines: tuple[Line, ...] = field(repr=False)
    row: dict[str, Any]
    """Its row of the data set, detail included."""

    def __str__(self) -> str:
        return "\n".join(map(str, self.lines))

    def _repr_html_(self) -> str:
        return account_html(self)


class Scribe:
    """The witness of a replay."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.rolls: list[tuple[int, float]] = []

    def rolled(self, sides: int, face: Any) -> Any:
        self.rolls.append((sides, face))
        return face

    def noted(self, wording: str, details: tuple[Any, ...]) -> None:
        if len(self.lines) == MAX_LINES:
            raise BadInput(
                f"this trial takes more than {MAX_LINES:,} lines to tell. Replay a smaller scenario."
            )
        self.lines.append(Line(wording.format(*details), tuple(self.rolls), wording, details))
        self.rolls.clear()


def tell(scenario: Scenario, seed: int, number: int) -> Account:
    scribe = Scribe()
    trial = play_uncompiled(scenario, seed, number, scribe)
    if scribe.rolls:
        scribe.noted("(further rolls)", ())
    row = {source.metric.name: source.value() for source in sources(trial)}
    return Account(scenario.system, seed, number, tuple(scribe.lines), row)


def play_uncompiled(scenario: Scenario, seed: int, number: int, witness: Witness | None = None) -> Trial:
    """Play trial `number` as plain Python, and return its records as they end."""
    game = scenario.simulator
    with at_the_rule(f"in trial {number} of seed {seed}"):
        trial: Trial = game.setup(scenario)
        trial.witness = witness
        deal(trial, seed, number)
        game.play(trial)
    return trial


@contextmanager
def at_the_rule(when: str) -> Iterator[None]:
    """Report a crash in a game's code at the last line of it that ran."""
    try:
        yield
    except BadInput:
        raise
    except Exception as error:
        engine = Path(__file__).parent
        frames = traceback.extract_tb(error.__traceback__)
        own = [
            f
            for f in frames
            if engine not in Path(f.filename).parents and f.line and "contextlib" not in f.filename
        ]
        where = f"{own[-1].filename}, line {own[-1].lineno}: " if own else ""
        code = f"\n    {own[-1].line}" if own else ""
        raise RuleError(f"{where}{type(error).__name__}: {error} ({when}){code}") from error
