"""A game that the compiler cannot take plays as plain Python. Here that is decided, tried out, and said."""

import json
import logging
import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from types import FrameType
from typing import Any

from ..errors import Uncompilable
from ..house import OpenTrial
from ..rules import Event, Report, Trial, Witness, column_fields, pack, text_word
from .cells import explained
from .control import Control, on_own_thread, stoppable
from .determinism import Enough
from .game import Scenario
from .plain_rows import PlainRows, names_in
from .spot_checks import TRACE_SECONDS
from .stage import Stage, traced
from .start import set_up

REHEARSED_TRIALS, REHEARSED_LINES, MOST_LINES = 30, 100_000, 3_000_000
"""No trial is begun past either of the first two, and one is cut short at the third."""

_log = logging.getLogger("oddsmith")
_lock = threading.Lock()


def is_asked_uncompiled() -> bool:
    return os.environ.get("ODDSMITH_UNCOMPILED", "0") != "0"


def has_house_rules(trial: Trial) -> bool:
    return isinstance(trial, OpenTrial) and trial.house is not None


@dataclass
class Rehearsal(Witness):
    """What the first few trials of a scenario show. It rests on their dice, and not on the clock."""

    trials: int = 0
    lines: int = 0
    """Of Python, that they took."""
    events: dict[int, Event[Any, Any]] = field(default_factory=dict)
    details: dict[str, set[str]] = field(default_factory=dict)
    texts: dict[int, str] = field(default_factory=dict)

    def told(self, words: Callable[[], str], report: Any = None) -> None:
        if isinstance(report, Report):
            self.events[id(report.event)] = report.event
            self.details.setdefault(report.event.name, {"amount"}).update(report.details)
            self.texts |= {text_word(text): text for text in names_in(report)}


@dataclass(eq=False)
class Fallback:
    """Why one version of a game's rules is not compiled."""

    refusal: Uncompilable
    version: str
    """The digest of those rules."""
    is_proven: bool = False
    _rehearsals: dict[str, Rehearsal] = field(default_factory=dict)

    def prove(self, scenario: Scenario) -> None:
        """Say why it is slow, but only after its first trials: a mistake in them is then all that is told."""
        if self.is_proven:
            return
        rows = PlainRows(scenario, column_fields(set_up(scenario)), is_guarded=True)
        rehearsal = self.rehearsal(scenario)
        on_own_thread(partial(rows.try_out, rehearsal.trials if rehearsal.lines < MOST_LINES else 0))
        with _lock:
            self.is_proven = True
            is_new = (said := (scenario.system, self.version)) not in _said
            _said.add(said)
        if is_new:
            _log.warning(
                f"{scenario.system} plays as plain Python. The results are the same, but far slower, so you "
                "may get fewer trials and wider ranges; --trials asks for more. To make it fast, change "
                f"this:\n{self.refusal}"
            )

    def rehearsal(self, scenario: Scenario) -> Rehearsal:
        key = json.dumps(scenario.to_data(), default=repr)
        if key not in self._rehearsals:
            self._rehearsals[key] = on_own_thread(lambda control: _rehearse(Stage(scenario), control))
        return self._rehearsals[key]


def _rehearse(stage: Stage, control: Control) -> Rehearsal:
    uncounted: list[FrameType] = []

    def count(frame: FrameType, event: str, _: Any) -> Any:
        if event == "call" and not uncounted and _is_erratic(frame):
            uncounted.append(frame)
        elif event == "return" and frame in uncounted:
            uncounted.clear()
        found.lines += not uncounted
        if found.lines > MOST_LINES and stage.detector.is_own(frame):
            raise Enough
        return count

    for _ in range(2):  # the first time may fill caches, and import libraries
        found, deadline = Rehearsal(), time.monotonic() + TRACE_SECONDS
        while found.trials < REHEARSED_TRIALS and found.lines < REHEARSED_LINES:
            numbers, found.trials = [found.trials], found.trials + 1
            play = partial(traced, count, partial(stage.play, 0, numbers, {}, found))
            try:
                with stage.unchanged(0, numbers, {}, control):
                    stoppable(play, control, max(0, deadline - time.monotonic()))
            except TimeoutError:  # it waits, or its work is in a library
                found.lines = MOST_LINES * found.trials
        if found.lines >= MOST_LINES:
            break
    return found


def _is_erratic(frame: FrameType) -> bool:
    """Whether its work may differ from run to run: garbage is collected, or `any` looks through a set."""
    name, caller = frame.f_code.co_name, frame.f_back
    if name == "<genexpr>" and caller:
        return not {"any", "all"}.isdisjoint(caller.f_code.co_names)
    return name == "__del__" or "weakref" in frame.f_code.co_filename


_said: set[tuple[str, str]] = set()
_refused: dict[tuple[Any, ...], tuple[object, Fallback]] = {}
"""For each way to compile a game's rules: the survey of them that was refused."""
_unpacked: dict[object, Fallback] = {}
"""For a scenario whose values do not fit their fields, by what its game has otherwise."""


def kernel_or_fallback(
    scenario: Scenario, trial: Trial, has_log: bool = False, is_packed: bool = False
) -> Any:
    """Its kernel, or else its `Fallback`. A mistake in the rules is raised.

    `is_packed` says that the trial is known to fit an image.
    """
    found = _compiled(scenario, type(trial), has_house_rules(trial), has_log)
    try:
        if not is_packed:
            pack(trial)
    except Uncompilable as refusal:
        text = explained(str(refusal)) + (f"\n{found.refusal}" if isinstance(found, Fallback) else "")
        made = Fallback(Uncompilable(text), found.version if isinstance(found, Fallback) else found.digest)
        return _unpacked.setdefault(found, made)
    return found


def _compiled(scenario: Scenario, record: type[Trial], is_open: bool, has_log: bool) -> Any:
    from ..compiler import kernel_for, survey  # numba is slow to import, and many commands play nothing

    game = scenario.simulator
    key = game.play, record, is_open, has_log
    if key in _refused and _refused[key][0] is survey(game.play, record):
        return _refused[key][1]
    try:
        return kernel_for(game.name, *key)
    except Uncompilable as refusal:
        if game.is_built_in:
            raise
        known = survey(game.play, record)
        _refused[key] = known, Fallback(refusal.with_traceback(None), known.digest)
        return _refused[key][1]


def rehearsal_of(scenario: Scenario, has_log: bool = False) -> Rehearsal | None:
    """None unless the game has to play as plain Python."""
    if scenario.simulator.is_built_in or is_asked_uncompiled():
        return None
    found = kernel_or_fallback(scenario, set_up(scenario), has_log)
    return found.rehearsal(scenario) if isinstance(found, Fallback) else None
