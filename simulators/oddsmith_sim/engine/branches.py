"""Follows every roll of a game, from one `position` to the next. `rules.branches` explains the words."""

import struct
import time
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..dice import Dice, chances, deal
from ..errors import BadInput, RuleError, Uncompilable, at_the_rule
from ..rules import (
    ColumnField,
    Trial,
    code_of,
    column_fields,
    is_record,
    slots,
)
from ..tactics import TacticalTrial
from .choosers import Chooser, Odometer, bits_of
from .control import Control, stoppable
from .determinism import SETUP_LOCK
from .fallback import has_house_rules
from .game import Scenario
from .printing import Hushed
from .start import checked_start

Words = NDArray[np.int64]
MOST_ROWS = 5_000_000
"""Of one `follow`."""
_PIECE_SECONDS = 0.05
_WHEN = "while following every roll"


@dataclass(frozen=True)
class Branches:
    """Those of some scripts, with one row for all of a script's that come out alike."""

    job: Words
    """Which script it starts from."""
    how: Words
    key: Words
    """Stands for the position that it stops at, and is 0 if there is none."""
    chance: NDArray[np.float64]
    count: Words
    columns: Words
    """As it leaves them: a float's bits, and a text's code."""
    future: Words
    """What the probe saw: a hash of its positions, and then what it added to each column."""
    start: Words
    length: Words
    """Where one such branch lies in `choices`. The length is below 0 if the script was not used up."""
    choices: Words

    @classmethod
    def of(cls, pieces: Sequence[tuple[Words, Words]]) -> "Branches":
        """From rows as a tape has them, each lot with its choices."""
        rows = np.concatenate([each for each, _ in pieces])
        offsets = np.cumsum([0, *(len(choices) for _, choices in pieces)])[:-1]
        rows[:, 1] += np.repeat(offsets, [len(each) for each, _ in pieces])
        chances = rows[:, 0] * rows[:, 6].copy().view(np.float64)
        _, first, alike = np.unique(cls.hashed(*rows.T[3:6], *rows.T[7:]), True, True)
        count = np.bincount(alike, rows[:, 0]).astype(np.int64)
        _, start, length, job, how, key, _, trail = rows[first, :8].T
        columns, later = np.hsplit(rows[first, 8:], 2)
        future = np.column_stack([trail, later - columns])
        choices = np.concatenate([each for _, each in pieces])
        added: Any = np.bincount(alike, chances)
        return cls(job, how, key, added, count, columns, future, start, length, choices)

    @classmethod
    def joined(cls, lots: Sequence["Branches"], key: Words) -> "Branches":
        """With other keys."""
        parts: Any = {name: np.concatenate([vars(lot)[name] for lot in lots]) for name in vars(lots[0])}
        offsets = np.cumsum([0, *(len(lot.choices) for lot in lots)])[:-1]
        parts["start"] += np.repeat(offsets, [len(lot.job) for lot in lots])
        return cls(**parts | {"key": key})

    @staticmethod
    def hashed(*columns: Words) -> Words:
        """A word for each row."""
        bits = np.zeros(len(columns[0]), np.uint64)
        for column in columns:
            bits += column.view(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
            for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
                bits = (bits ^ bits >> np.uint64(29)) * np.uint64(factor)
        return bits.view(np.int64)


class Follower:
    """Of one scenario. It raises TimeoutError once its thread's processor time passes the `deadline`."""

    def __init__(self, scenario: Scenario, control: Control, *, compiled: bool) -> None:
        self.scenario, self.control = scenario, control
        self.deadline = float("inf")
        trial, self._image = checked_start(scenario)
        self.compiled = compiled and self._image is not None
        self._plans = trial.plans.each if isinstance(trial, TacticalTrial) and trial.plans else ()
        fields = column_fields(trial)
        self.metrics = [field.metric for field in fields]
        self.first_columns = np.array(_words(fields), np.int64)
        self._own = [field for field in fields if field.record is trial]
        self._places = [
            self._image.places[id(field.record)] + slots(type(field.record))[field.name].index
            for field in fields[len(self._own) :]
            if self._image
        ]
        self._shape = type(trial), has_house_rules(trial)
        self._keys: dict[Hashable, int] = {}
        self._kernel: Any = None
        self._rolls: dict[str, tuple[list[int], list[float]]] = {}
        for dice in _dice_in(trial):
            with suppress(BadInput):  # one that is too large for that is left to be too large die by die
                totals, weights = chances(dice)
                self._rolls[dice.text] = totals.tolist(), weights.tolist()

    def refuse_whims(self) -> None:
        """A tactic's luck comes from no die, so nothing would follow it."""
        for plan in (each for each in self._plans if not each.is_steady):
            raise BadInput(
                f"tactics.{plan.side} chooses its {plan.choice} at random, which exact odds cannot follow. "
                "Give it a tactic with no rand() or chance(), or let `oddsmith run` estimate the odds."
            )

    def get_ready(self) -> None:
        """Compile the rules, if they are to be compiled."""
        if self.compiled and self._kernel is None:
            from ..compiler import Tape, kernel_for

            game = self.scenario.simulator
            try:
                self._kernel = kernel_for(game.name, game.play, *self._shape, has_tape=True)
            except Uncompilable:  # a run ignores what is in a position
                self.compiled = False
            self._tape = Tape(len(self._own), self._places, self._rolls)

    def follow(self, scripts: Sequence[bytes], *, probe: int = 0, is_walk: bool = False) -> Branches:
        """All the branches from the end of each script. A `probe` other than 0 is a seed: each branch is then
        played on for a while, with dice that depend only on that seed and its position.

        With `is_walk`, each script has just one, which stops at the position that the script leads to.
        """
        self.get_ready()
        if not self.compiled:
            return stoppable(lambda: self._follow_uncompiled(scripts, probe, is_walk), self.control)
        self._tape.begin(scripts, probe, is_walk)
        pieces, size, rows = [], 64, 0
        while not self._tape.is_done:
            began = self._check_time()
            unused = [np.empty(size, np.int64)] * len(self._own)  # for the rows that any kernel writes
            others = np.empty((0, size), np.int64)
            self._kernel(self._image, 0, 0, size, unused, [], others, halt=self.control.halt, tape=self._tape)
            pieces.append(self._tape.take())
            if (rows := rows + len(pieces[-1][0])) > MOST_ROWS:
                raise MemoryError
            size = min(
                8 * size if time.thread_time() < began + _PIECE_SECONDS / 8 else size, self._tape.PIECE
            )
        return Branches.of(pieces)

    def _check_time(self) -> float:
        if self.control.is_set():
            raise InterruptedError
        if (now := time.thread_time()) > self.deadline:
            raise TimeoutError
        return now

    def _follow_uncompiled(self, scripts: Sequence[bytes], probe: int, is_walk: bool) -> Branches:
        found: dict[tuple[int, ...], list[int]] = {}
        choices: list[int] = []
        for job, script in enumerate(scripts):
            dial = Odometer(np.frombuffer(script, np.int64).tolist(), self._keys, probe, is_walk)
            while True:
                self._check_time()
                self.play(dial)
                if (row := found.get(alike := (job, *dial.row()))) is None:
                    row = found[alike] = [0, len(choices), dial.depth - len(dial.script)]
                    choices += dial.choices
                row[0] += 1
                if not dial.turn():
                    break
        rows = np.array([[*row, *alike] for alike, row in found.items()], np.int64)
        return Branches.of([(rows, np.array(choices, np.int64))])

    def play(self, chooser: Chooser) -> None:
        """One trial as plain Python, until it ends or the chooser breaks it off."""
        game = self.scenario.simulator
        with at_the_rule(_WHEN), Hushed():
            with SETUP_LOCK:
                trial = game.start(self.scenario)
            trial.witness = chooser
            deal(trial, 0, 0)
            if len(self._own) < len(self.metrics):
                fields = column_fields(trial)
            else:
                fields = [ColumnField(each.metric, trial, each.name) for each in self._own]
            chooser.trial, chooser.rolls, chooser.columns = trial, self._rolls, lambda: _words(fields)
            chooser.play(game.play)


def _dice_in(trial: Trial) -> Iterator[Dice]:
    """Those that can come to more than one total."""
    waiting: list[Any] = [trial]
    seen: set[Any] = set()
    for value in waiting:  # it grows as more is reached
        if (key := value.text if isinstance(value, Dice) else id(value)) in seen:
            continue
        seen.add(key)
        if isinstance(value, Dice):
            yield from [value] * (value.least < value.most)
        elif isinstance(value, list | tuple | dict):
            waiting += value.values() if isinstance(value, dict) else value
        elif is_record(record := type(value)):
            waiting += (getattr(value, name) for name in slots(record))


def _words(fields: Sequence[ColumnField]) -> list[int]:
    found = []
    for field in fields:
        value, kind = field.value(), field.metric.kind
        try:
            word = bits_of(value) if kind == "float" else code_of(value) if kind == "text" else int(value)
        except (TypeError, ValueError, AttributeError, OverflowError, struct.error):
            word = None
        if word is None or not -(2**63) <= word < 2**63:
            raise RuleError(f"the column {field.metric.name} cannot hold {value!r:.60} ({_WHEN}).")
        found.append(word)
    return found
