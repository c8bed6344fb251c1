"""Plays one trial uncompiled, and writes down what its rules say, with every die."""

import itertools
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from types import CodeType
from typing import Any

from ..dice import deal
from ..errors import BadInput, RuleError, at_line, at_the_rule
from ..rules import Report, Trial, Witness, column_fields
from .determinism import SETUP_LOCK
from .game import Scenario
from .html import framed
from .printing import Hushed

MAX_LINES = 1_000_000
SHOWN_LINES = 5000
_FEW_DICE = 8


@dataclass(frozen=True)
class Line:
    text: str
    rolls: tuple[tuple[int, float], ...]
    """The dice thrown since the line before, as (sides, face). With 0 sides, a number from 0 to 1."""
    report: Report | None = None
    """The event that it tells of, unless it is a plain note."""

    @property
    def dice(self) -> str:
        """The rolls as `d6: 4 2, d20: 17`. A shuffle's dice, each a side smaller, would fill the screen."""
        told: list[tuple[str, str]] = []
        for _, falling in itertools.groupby(enumerate(self.rolls), key=lambda each: each[0] + each[1][0]):
            rolls = [roll for _, roll in falling]
            if len(rolls) > _FEW_DICE and rolls[-1][0] == 2:
                told.append(("shuffled", str(rolls[0][0])))
            else:
                told += [
                    (f"d{sides}", str(face)) if sides else ("draw", f"{face:.3f}") for sides, face in rolls
                ]
        runs = itertools.groupby(told, key=lambda each: each[0])
        return ", ".join(f"{name}: " + " ".join(face for _, face in run) for name, run in runs)

    def __str__(self) -> str:
        return f"{self.text}  [{self.dice}]" if self.rolls else self.text


@dataclass(frozen=True)
class Replay:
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
        lines = []
        for line in self.lines[:SHOWN_LINES]:
            text = escape(line.text) if line.text.startswith(" ") else f"<b>{escape(line.text)}</b>"
            lines.append(text + (f'  <span style="opacity:0.55">[{line.dice}]</span>' if line.rolls else ""))
        if len(self.lines) > SHOWN_LINES:
            lines.append(f"... and {len(self.lines) - SHOWN_LINES:,} more lines, which print() shows")
        text = "\n".join(lines)
        return framed(
            f"<p><b>{escape(self.system)}: trial {self.trial} of seed {self.seed}</b></p>"
            f'<pre style="max-height:28em;overflow:auto;white-space:pre-wrap">{text}</pre>'
        )


class Recorder(Witness):
    """The witness of a replay."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.rolls: list[tuple[int, float]] = []
        self._printing = ""

    def printed(self, text: str) -> None:
        """What a rule prints is a line too."""
        *lines, self._printing = (self._printing + text).split("\n")
        for line in filter(str.strip, lines):
            self.told(line.__str__)

    def rolled(self, sides: int, face: Any) -> Any:
        self.rolls.append((sides, face))
        return face

    def told(self, words: Callable[[], str], report: Report | None = None) -> None:
        if report is not None and not report.event.wording:
            return
        if len(self.lines) == MAX_LINES:
            raise BadInput(
                f"this trial takes more than {MAX_LINES:,} lines to tell. Replay a smaller scenario."
            )
        self.lines.append(Line(words(), tuple(self.rolls), report))
        self.rolls.clear()


def replay_of(scenario: Scenario, seed: int, number: int, *, strict: bool = False) -> Replay:
    recorder = Recorder()
    with Hushed(recorder.printed):
        trial = play_uncompiled(scenario, seed, number, recorder, strict=strict)
    recorder.printed("\n")
    if recorder.rolls:
        recorder.told(lambda: "(further rolls)")
    row = {field.metric.name: field.value() for field in column_fields(trial)}
    return Replay(scenario.system, seed, number, tuple(recorder.lines), row)


def play_uncompiled(
    scenario: Scenario, seed: int, number: int, witness: Witness | None = None,
    *, strict: bool = False, start: Trial | None = None,
) -> Trial:  # fmt: skip
    """Play trial `number` as plain Python, from a `start` or else a new one, and return its records as they
    end. The keys of a designer's game are checked on the way; with `strict`, those of any game."""
    game, when = scenario.simulator, f"in trial {number} of seed {seed}"
    with at_the_rule(when):
        if (trial := start) is None:
            with SETUP_LOCK:
                trial = game.start(scenario)
        checker = _KeyChecker(trial, witness, when) if strict or not game.is_built_in else None
        trial.witness = checker or witness
        deal(trial, seed, number)
        if witness is not None:
            witness.began(trial)
        try:
            game.play(trial)
        except SystemExit as stop:
            problem = RuntimeError("a rule cannot exit. End the trial with return")
            raise problem.with_traceback(stop.__traceback__) from None
    if checker and checker.fault:  # the rules have caught it
        raise checker.fault
    trial.witness = witness
    return trial


class _KeyChecker(Witness):
    """A witness that refuses to see two actions roll the same dice. It goes by the luck that keys give,
    since different keys can give the same, as True and 1 do."""

    def __init__(self, trial: Trial, witness: Witness | None, when: str) -> None:
        self.trial, self.witness, self.when = trial, witness, when
        self.fault: BadInput | None = None
        self.spent: dict[int, tuple[CodeType, int]] = {}
        self.unrolled: tuple[int, tuple[CodeType, int], tuple[Any, ...]] | None = None

    def rekeyed(self, keys: tuple[Any, ...]) -> None:
        caller = sys._getframe(3)  # past `rekeyed` and `rekey`
        self.unrolled = self.trial.stream, (caller.f_code, caller.f_lineno), keys

    def told(self, words: Callable[[], str], report: Report | None = None) -> None:
        if self.witness:
            try:
                self.witness.told(words, report)
            except BadInput as fault:
                self.fault = fault
                raise

    def rolled(self, sides: int, face: Any) -> Any:
        if self.unrolled is not None:
            (luck, place, keys), self.unrolled = self.unrolled, None
            if luck in self.spent:
                self.fault = self._repeat(self.spent[luck], place, keys)
                raise self.fault
            self.spent[luck] = place
        return self.witness.rolled(sides, face) if self.witness else face

    def _repeat(
        self, first: tuple[CodeType, int], second: tuple[CodeType, int], keys: tuple[Any, ...]
    ) -> RuleError:
        while len(keys) > 1 and keys[-1] == 0:
            keys = keys[:-1]
        other = "" if first == second else f", first at line {first[1]} in {first[0].co_name}"
        return at_line(
            *second,
            f"the keys {', '.join(map(repr, keys))} come twice {self.when}{other}, so two actions would roll "
            "the same dice. Add a key that tells them apart, such as a count, or leave out this rekey.",
        )
