"""Events as data: a runner that keeps a log of them, and that can play a trial on with fresh dice."""

import math
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..dice import fresh_luck
from ..errors import BadInput
from ..rules import (
    ANEW,
    MISSING,
    OWN_FIELDS,
    SCENE,
    TURN,
    Columns,
    Event,
    Report,
    Trial,
    Witness,
    column_field,
    logged_word,
    slots,
    text_word,
)
from .control import Control
from .determinism import PlayDetector, Reach, steps_of
from .fallback import rehearsal_of
from .game import Scenario
from .plain_rows import names_in
from .runner import Runner
from .start import checked_start

MAX_EVENTS_A_TRIAL = 20_000_000
_PIECE_EVENTS = 2**15  # so that a piece is still in the processor's cache when it is read
_FIRST_PIECE = 8

TIMES = ("scene", "turn", "turns so far", "fork")
"""Fields that follow from the marks: an event's scene, and its turn in that scene; its turn in the whole
trial; and the number by which a fork knows that turn, which counts those of a prologue too."""

Words = NDArray[np.int64]


@dataclass(frozen=True)
class Log:
    """The events of some trials, in order. The field `trial` counts those from 0; the rest are words."""

    trials: int
    words: Mapping[str, Words]
    texts: Mapping[int, str] = field(default_factory=dict)
    """By their words, if the rules ran as plain Python, which can make its own."""

    def __len__(self) -> int:
        return len(self.words["trial"])

    def numbers(self, field: str) -> NDArray[np.float64]:
        """NaN where it is a name, or missing."""
        return self.words[field].view(np.float64)

    def are(self, *events: str) -> NDArray[np.bool_]:
        column = self.words["event"]
        found: NDArray[np.bool_] = column == text_word(events[0])
        for name in events[1:]:
            found |= column == text_word(name)
        return found

    def only(self, kept: NDArray[np.bool_]) -> "Log":
        if kept.all():
            return self
        places = np.flatnonzero(kept)
        return replace(self, words={name: column[places] for name, column in self.words.items()})

    @classmethod
    def joined(cls, logs: Sequence["Log"]) -> "Log":
        firsts = np.cumsum([0, *(log.trials for log in logs)])
        words = {name: np.concatenate([log.words[name] for log in logs]) for name in logs[0].words}
        words["trial"] += np.repeat(firsts[:-1], [len(log) for log in logs])
        return cls(int(firsts[-1]), words, {word: text for log in logs for word, text in log.texts.items()})


@dataclass(frozen=True)
class Reportable:
    """What a scenario's rules can report."""

    details: Mapping[str, Collection[str]]
    """By each event's name, those that it may have."""
    texts: Collection[str]
    """All that an actor, a target or a detail can be called."""
    events: Collection[Event[Any, Any]]

    @property
    def times(self) -> list[str]:
        return [name for name in (SCENE, TURN) if name in self.details]

    def fields(self, events: Collection[str]) -> list[str]:
        details = sorted({name for event in events for name in self.details[event]})
        return list(dict.fromkeys([*self.times, "actor", "target", "amount", *details]))


def reportable(scenario: Scenario) -> Reportable:
    """Of a designer's game that has events, it compiles the kernel that logs them, if there can be one."""
    from ..compiler import survey

    game, (trial, image) = scenario.simulator, checked_start(scenario)
    known = survey(game.play, type(trial))
    details, events = dict(known.details), dict(known.events)
    texts = [*sorted(image.texts if image else ()), *sorted(known.texts)]
    if not game.is_built_in:
        reach = Reach(PlayDetector(0, game.scenario, game.setup, game.play).owns, play=game.play, game=trial)
        if "report" in reach.names and (heard := rehearsal_of(scenario, has_log=True)):
            # Plain rules can report from where no survey goes: any event in reach, with any keyword near.
            events |= {key: each for key, (each, _) in reach.values.items() if isinstance(each, Event)}
            events |= heard.events
            for name in (each.name for each in events.values()):
                details[name] = {*details.get(name, _keywords(reach)), *heard.details.get(name, ())}
            texts += sorted({*reach.texts, *heard.texts.values()})
    return Reportable(dict(sorted(details.items())), texts, list(events.values()))


def _keywords(reach: Reach) -> set[str]:
    """Those of the calls in any function that reports."""
    codes = {
        code for each in reach.functions for code, op in steps_of(each.__code__) if op.argval == "report"
    }
    tuples = (each for code in codes for each in code.co_consts if isinstance(each, tuple))
    return {name for each in tuples for name in each if isinstance(name, str)} - set(OWN_FIELDS[:-1])


class _Piece(NamedTuple):
    columns: Columns
    seed: int
    start: int
    size: int
    control: Control
    events: frozenset[str]
    kept: Collection[str]
    forks: Words | None


class Listener(Runner):
    """A runner whose rules keep their reports. They are compiled apart, so that no other pays for that."""

    has_log = True

    def __init__(self, scenario: Scenario, *, detail: bool = False, compiled: bool | None = None) -> None:
        from ..compiler import survey

        super().__init__(scenario, detail=detail, compiled=compiled)
        self._survey = survey(scenario.simulator.play, self._trial_class)
        self._known = reportable(scenario) if not self.compiled else None
        self._marks = (self._known or self._survey).details.keys() & {TURN, SCENE, ANEW}
        self._rates: dict[frozenset[str], float] = {}  # events a trial, as far as is known yet

    @property
    def fields(self) -> list[str]:
        """All that can be logged, but for the `TIMES`."""
        return self._survey.fields

    @cached_property
    def texts(self) -> dict[int, str]:
        """By their words."""
        known = self._known.texts if self._known else (*self._survey.texts, *self.image.texts)
        return {text_word(text): text for text in known}

    def name_of(self, word: int) -> str:
        """Of any word of a log; empty if it is missing."""
        number = float(np.int64(word).view(np.float64))
        return self.texts.get(word, "") if math.isnan(number) else f"{number:.12g}"

    def log(
        self, seed: int, start: int, count: int, events: Collection[str], fields: Collection[str],
        stop: threading.Event | None = None,
    ) -> tuple[Columns, Log]:  # fmt: skip
        """The rows of some trials, and these fields of these events in them."""
        pieces: list[Log] = []
        rows = self.listen(seed, start, count, events, fields, lambda _, log: pieces.append(log), stop)
        log = Log.joined(pieces)
        return rows, log.only(log.are(*events))

    def listen(
        self, seed: int, start: int, count: int, events: Collection[str], fields: Collection[str],
        heard: Callable[[int, Log], None], stop: threading.Event | None = None, forks: Words | None = None,
    ) -> Columns:  # fmt: skip
        """As `log`, but `heard` is given the first row and the log of each few trials, and none is kept.
        These logs may have other events too.

        With `forks`, each row is a trial that is played on with fresh dice. A fork is that trial's number,
        one of its turns, and which fresh dice. A trial cannot be copied midway, so it is played again
        with its own dice until that turn begins.
        """
        marks = self._marks - {ANEW}
        times = [name for name in TIMES if name in fields and (SCENE if name == "scene" else TURN) in marks]
        wanted = frozenset({*events, ANEW, *(marks if times else ())})
        kept = {"trial", "event", *fields} - set(times)

        def play(columns: Columns, seed: int, first: int, count: int, control: Control) -> None:
            done = 0
            while done < count:
                rate = self._rates.get(wanted)
                size = min(count - done, _FIRST_PIECE if rate is None else 1 + int(_PIECE_EVENTS / rate))
                part = {name: column[done : done + size] for name, column in columns.items()}
                own = None if forks is None else forks[first + done - start :][:size]
                piece = _Piece(part, seed, first + done, size, control, wanted, kept, own)
                log = Log(size, self._log_compiled(piece)) if self.compiled else self._log_uncompiled(piece)
                self._rates[wanted] = (len(log) + 1) / size
                heard(first + done - start, _in_time(log, times, ANEW in self._marks))
                done += size

        columns = self.empty(count)
        self.fill(columns, seed, start, stop, play, are_dealt=forks is None)
        return columns

    def _log_compiled(self, piece: _Piece) -> dict[str, Words]:
        from ..compiler import Desk

        fields = self._kernel.dependencies.fields
        capacity = 1024 + int(1.25 * piece.size * self._rates.get(piece.events, 0))
        while True:
            desk = Desk(fields, piece.events, piece.kept, capacity, seed=piece.seed, forks=piece.forks)
            self._play_compiled(piece.columns, piece.seed, piece.start, piece.size, piece.control, desk)
            if desk.used <= capacity:
                return desk.columns()
            _check_size(desk.used, piece.size)
            capacity = desk.used

    def _log_uncompiled(self, piece: _Piece) -> Log:
        numbers = range(piece.start, piece.start + piece.size)
        forks = [[number, 0, 0] for number in numbers] if piece.forks is None else piece.forks.tolist()
        scribe = _Scribe(piece.events, piece.kept, forks)
        played = [number for number, _, _ in forks]
        self._plain.write(piece.columns, piece.seed, played, self._values, piece.control, scribe)
        texts = {text_word(text): text for text in scribe.texts}
        self.texts.update(texts)
        return Log(piece.size, {n: np.array(column, np.int64) for n, column in scribe.columns.items()}, texts)


def _check_size(events: int, trials: int) -> None:
    if events > trials * MAX_EVENTS_A_TRIAL:
        raise BadInput(
            f"a trial has more than the limit of {MAX_EVENTS_A_TRIAL:,} such events. Ask for fewer."
        )


def _in_time(log: Log, times: Collection[str], may_start_anew: bool) -> Log:
    """With these of the `TIMES`, and without any prologue."""
    anew = log.are(ANEW) if may_start_anew or times else None
    if anew is None or not (times or anew.any()):
        return log
    trial, turns, scenes = log.words["trial"], log.are(TURN), log.are(SCENE)
    first = np.diff(trial, prepend=-1) > 0
    counted = {
        "scene": (scenes, first | anew),
        "turn": (turns, first | anew | scenes),
        "turns so far": (turns, first | anew),
        "fork": (turns, first),
    }
    found = {name: _since(*counted[name]).astype(np.float64).view(np.int64) for name in times}
    log = replace(log, words={**log.words, **found})
    return log.only(_since(anew, first) == np.bincount(trial, anew)[trial]) if anew.any() else log


def _since(marks: NDArray[np.bool_], starts: NDArray[np.bool_]) -> Words:
    """How many marks there have been since the last start."""
    so_far = np.cumsum(marks)
    found: Words = so_far - np.maximum.accumulate((so_far - marks) * starts)
    return found


class _Scribe(Witness):
    """Keeps the log of uncompiled trials, and gives them fresh dice, as a compiled `report` does."""

    def __init__(self, events: Collection[str], fields: Collection[str], forks: Sequence[list[int]]) -> None:
        self.events, self.forks, self.row = events, forks, -1
        self.columns: dict[str, list[int]] = {name: [] for name in fields}
        self.texts: set[str] = set()

    def began(self, trial: Trial) -> None:
        self.row += 1
        _, self.countdown, which = self.forks[self.row]
        self.trial, self.fresh = trial, fresh_luck(trial, which)

    def told(self, words: Callable[[], str], report: Any = None) -> None:
        if report is not None and report.event.name == TURN:
            self.countdown -= 1
            if self.countdown == 0:
                self.trial.luck = self.trial.stream = self.fresh
        if not (isinstance(report, Report) and report.event.is_counted and report.event.name in self.events):
            return
        self.texts.update(names_in(report))
        values = {**report.details, **report._asdict(), "event": report.event.name}
        if report.event.name == SCENE:
            record: type = type(self.trial)
            values |= {column_field(name): getattr(self.trial, name) for name in slots(record)}
        for name, column in self.columns.items():
            word = logged_word(values[name], name) if name in values else MISSING
            column.append(self.row if name == "trial" else word)
        _check_size(len(column), self.row + 1)
