"""Plays the trials of a game that cannot be compiled, and makes the checks that the compiler would have."""

import random
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from types import CodeType, FrameType
from typing import Any, cast

from ..errors import RuleError, at_line, at_the_rule
from ..rules import ColumnField, Fixed, Record, Trial, Witness, column_fields
from .control import Control, stoppable
from .determinism import (
    DRAW,
    DRAWING,
    SETUP_LOCK,
    Digest,
    Enough,
    Kept,
    KeptAttributes,
    PlayDetector,
    Reach,
    at_its_use,
    kept,
    no_field,
    numpy_state,
    refuse_unsteady_code,
)
from .game import Scenario
from .printing import Hushed
from .replay import play_uncompiled
from .spot_checks import TRACE_SECONDS, last_to_write
from .start import VARIES, set_up, unsteady

Row = list[Any]
"""The value of every column, detail included."""
Values = Mapping[str, float]
"""The named values that a search gives to tactics, by path."""

WATCHED_LINES = 300_000
"""A trial is watched for so many, which takes about a second."""
_OUTLASTS = (
    "this changes {}, which outlasts the trial, so each trial would rest on those before it. Keep what "
    "changes in the Trial, and make it anew in the setup, as with list(DECK)."
)


def fresh_start(scenario: Scenario, values: Values) -> Trial:
    with at_the_rule("while setting up"), SETUP_LOCK:
        trial: Any = scenario.simulator.start(scenario)
    if values:
        trial.plans = _plans(trial, values)
    return cast(Trial, trial)


def _plans(trial: Any, values: Values) -> Any:
    named = zip(trial.plans.paths, trial.plans.values, strict=True)
    return replace(trial.plans, values=tuple(values.get(path, own) for path, own in named))


def row_of(trial: Trial, play: Callable[[], object], fields: Sequence[ColumnField] = ()) -> Row:
    """Play a trial that has these `fields`. A column stays with its record, even if that is dropped from
    its list, unless the rules make another of that name."""
    fields = fields or column_fields(trial)
    play()
    if fields[-1].record is not trial:
        first = {id(each.record) for each in fields}
        made = {each.metric.name: each for each in column_fields(trial) if id(each.record) not in first}
        fields = [made.get(each.metric.name, each) for each in fields]
    return [each.value() for each in fields]


class Stage:
    """One scenario's records, which are put back after each trial, and all else that its rules can reach,
    which must never change. One thread plays at a time: more would only fight for Python's own lock."""

    def __init__(self, scenario: Scenario) -> None:
        game = scenario.simulator
        self.scenario, self._homes = scenario, (game.scenario, game.setup, game.play)
        self.detector = PlayDetector(0, *self._homes)
        self.unwatched = 0
        """The trials that have been played since one was last watched."""
        self._trusts_generators = True
        with SETUP_LOCK, Hushed():
            self._set()

    def _set(self) -> None:
        scenario, owns = self.scenario, self.detector.owns
        self.trial, twin = set_up(scenario), set_up(scenario)
        if Digest([self.trial]).text != Digest([twin]).text:
            raise unsteady(scenario, VARIES)
        self.fields, self._is_spoilt = column_fields(self.trial), False
        self.reach, other = (self._reach(each) for each in (self.trial, twin))
        values, self._cached = self.reach.values, self.reach.cached()
        for record in (each for each, _ in values.values() if isinstance(each, Record | Fixed)):
            # Once `vars` has been asked for, Python reads fields slowly, unless they get a dict of their own.
            object.__setattr__(record, "__dict__", dict(vars(record).items()))
        shared = values.keys() & other.values.keys()
        refuse_unsteady_code(self.reach, shared)
        outside = [values[key] for key in values if key in shared or isinstance(values[key][0], DRAWING)]
        self._outside = kept([*((each, each.name) for each in self.reach.globals.values()), *outside], owns)
        own = kept((values[key] for key in values if key not in shared), owns)
        # A cache would know the records again, and a set of numbers would lose its order.
        self._is_reused = not self.reach.unknown and not any(
            isinstance(each.holder, set) and any(not isinstance(item, str | Record) for item in each.holder)
            for each in own
        )
        records = [
            each for each in own if isinstance(each, KeptAttributes) and isinstance(each.holder, Record)
        ]
        self._records = [(each, vars(each.holder), each.saved) for each in records]
        self._others = [each for each in own if not isinstance(each.holder, Record)]

    def _reach(self, trial: Trial) -> Reach:
        perform = getattr(type(trial), "__perform__", None)
        return Reach(self.detector.owns, play=self.scenario.simulator.play, perform=perform, game=trial)

    def rows(
        self,
        seed: int,
        numbers: Sequence[int],
        values: Values,
        control: Control,
        witness: Witness | None = None,
    ) -> list[Row]:
        with SETUP_LOCK:
            generators = random.getstate(), numpy_state()
            with self.unchanged(seed, numbers, values, control):
                rows = stoppable(partial(self.play, seed, numbers, values, witness), control)
            if self._trusts_generators and generators != (random.getstate(), numpy_state()):
                self.forget()
                for number in numbers:
                    self.watched(seed, number, values, control)
                self._trusts_generators = False  # the setup or another thread draws from them
            self.unwatched += len(numbers)
        return rows

    def forget(self) -> None:
        """Empty the caches in reach, so that what fills them can be watched."""
        with SETUP_LOCK:
            for function in self.reach.caches:
                function.cache_clear()
            for each in self._outside:
                if isinstance(each, KeptAttributes) and not each.change():
                    each.put_back()  # which drops its cached properties
            self._is_spoilt = True

    @contextmanager
    def unchanged(
        self, seed: int, numbers: Sequence[int], values: Values, control: Control
    ) -> Iterator[None]:
        """Around the playing of these trials. What they change for good is put back, and is an error."""
        with SETUP_LOCK:
            # Another scenario's setup, or a notebook's cell, may have changed something meanwhile.
            if (
                self._is_spoilt
                or self._cached != self.reach.cached()
                or any(each.change() for each in self._outside)
            ):
                with Hushed():
                    self._set()
            try:
                yield
            except _Stray as stray:
                record, name, number = stray.args
                place = last_to_write(self.scenario, seed, number, name, control)
                raise at_line(*place, no_field(record, name)) from None
            finally:  # a crash may come of it
                self._refuse_changes(seed, numbers, values, control)

    def play(self, seed: int, numbers: Sequence[int], values: Values, witness: Witness | None) -> list[Row]:
        """Only while it is held to be `unchanged`."""
        rows, scenario, self._is_spoilt = [], self.scenario, True  # until the records are put back
        plans = _plans(self.trial, values) if values else None
        with Hushed():
            for number in numbers:
                Hushed.renew()
                trial: Any = self.trial if self._is_reused else fresh_start(scenario, {})
                if plans:
                    trial.plans = plans
                play = partial(play_uncompiled, scenario, seed, number, witness, start=trial)
                rows.append(row_of(trial, play, self.fields if self._is_reused else ()))
                if self._is_reused:
                    self._put_back(number)
        self._is_spoilt = False
        return rows

    def _put_back(self, number: int) -> None:
        for record, fields, saved in self._records:
            if len(fields) == len(saved):
                fields.update(saved)
            elif stray := _stray_in(record.holder, saved, number):
                raise stray
            else:
                record.put_back()
        for each in self._others:
            each.put_back()

    def _refuse_changes(self, seed: int, numbers: Sequence[int], values: Values, control: Control) -> None:
        changed = {each: name for each in self._outside if (name := each.change())}
        if not changed:
            return
        place = None
        try:
            for each in changed:
                each.put_back()
            if not control.is_set():
                place = self._first_to_change(list(changed), seed, numbers, values, control)
        finally:
            for each in self._outside:
                if each.change():
                    each.put_back()
        first, name = next(iter(changed.items()))
        if place:
            first, name = place[0], place[1]
        problem = DRAW if isinstance(first.holder, DRAWING) else _OUTLASTS.format(name)
        raise (at_line(*place[2:], problem) if place else at_its_use(self.reach, name, problem)) from None

    def _first_to_change(
        self, changed: list[Kept], seed: int, numbers: Sequence[int], values: Values, control: Control
    ) -> tuple[Kept, str, CodeType, int] | None:
        now = kept(((each.holder, each.name) for each in changed), self.detector.owns)
        found: list[tuple[Kept, str, CodeType, int]] = []
        last: list[Any] = []

        def trace(frame: FrameType, event: str, _: Any) -> Any:
            if not self.detector.is_own(frame):
                return None
            found.extend((each, name, last[0], last[1]) for each in now if last and (name := each.change()))
            if found:
                raise Enough
            running = frame.f_back if event == "return" and frame.f_back else frame
            if self.detector.is_own(running):
                last[:] = running.f_code, running.f_lineno
            return trace

        def play() -> None:
            for number in numbers:
                trial = fresh_start(self.scenario, values)
                traced(trace, partial(play_uncompiled, self.scenario, seed, number, start=trial))
                if found:
                    return

        with suppress(TimeoutError, RuleError), Hushed():
            stoppable(play, control, TRACE_SECONDS)
        return next(iter(found), None)

    def watched(self, seed: int, number: int, values: Values, control: Control) -> Row | None:
        """A trial's row, from records of its own, with every line watched. None if it is too long."""
        detector, rows = PlayDetector(WATCHED_LINES, *self._homes), []

        def play(trial: Trial) -> None:
            with suppress(Enough):
                rows.append(row_of(trial, partial(play_uncompiled, self.scenario, seed, number, start=trial)))

        with self.unchanged(seed, [number], values, control), Hushed():
            trial = fresh_start(self.scenario, values)
            start = self._reach(trial).values
            before = {key: set(vars(each)) for key, (each, _) in start.items() if isinstance(each, Record)}
            generators = [Kept(*each) for each in start.values() if isinstance(each[0], DRAWING)]
            try:
                _, fault = stoppable(partial(detector.watch, partial(play, trial)), control, TRACE_SECONDS)
            except TimeoutError:
                return None
            if fault:
                raise at_line(*fault)
            for key, (each, _) in self._reach(trial).values.items():
                if isinstance(each, Record) and (stray := _stray_in(each, before.get(key, ()), number)):
                    raise stray
            for name in filter(None, (each.change() for each in generators)):
                raise at_its_use(self.reach, name, DRAW)
        return rows[0] if rows and detector.lines >= 0 else None


class _Stray(Exception):
    """A record's class, an attribute that was set though it is no field, and the trial's number."""


def _stray_in(record: Any, known: Any, number: int) -> _Stray | None:
    kind = type(record)
    made = getattr(getattr(kind, "__post_init__", None), "__code__", None)
    for name in vars(record):
        is_field = name in kind.__dataclass_fields__ or hasattr(kind, name)
        if not (is_field or name in known or (made and name in made.co_names)):
            return _Stray(kind, name, number)
    return None


def traced(trace: Callable[[FrameType, str, Any], Any], work: Callable[[], object]) -> None:
    """Until it is done, or the `trace` has seen `Enough`."""
    before = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    except Enough:
        return
    finally:
        sys.settrace(before)
