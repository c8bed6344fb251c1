"""Plays trials into columns. Row i depends on the scenario, the seed and i, and on nothing else."""

import copy
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..errors import RuleError, Uncompilable
from ..rules import (
    DTYPES,
    LIST_HEADER,
    ColumnField,
    Columns,
    Image,
    Metric,
    Trial,
    column_fields,
    slots,
)
from ..scenario import once_for_each
from ..tactics import Plans, TacticalTrial
from .control import Control, on_own_thread
from .fallback import Fallback, has_house_rules, is_asked_uncompiled, kernel_or_fallback
from .fingerprints import fingerprint
from .game import Scenario
from .plain_rows import PlainRows
from .spot_checks import spot_check
from .start import checked_start, set_up

if TYPE_CHECKING:
    from ..compiler import Desk

_PIECE_SECONDS = 0.05  # how long a thread may go without saying how far it is
_BLAME_SECONDS = 5


def metrics_of(scenario: Scenario) -> dict[str, Metric]:
    """Every column that a scenario has, detail included, with the bounds that its game states."""
    if scenario.simulator.is_built_in:
        return dict(_metrics_of_our_own(scenario))
    return _metrics(scenario, column_fields(set_up(scenario)))


@once_for_each
def _metrics_of_our_own(scenario: Scenario) -> dict[str, Metric]:
    """Tactics and house rules add no column, so they are not translated for this."""
    return _metrics(scenario, column_fields(scenario.simulator.setup(scenario)))


def _metrics(scenario: Scenario, columns: list[ColumnField]) -> dict[str, Metric]:
    game = scenario.simulator
    bounds = game.bounds(scenario) if game.bounds else {}
    metrics = {field.metric.name: field.metric for field in columns}
    for name, metric in metrics.items():
        if metric.is_chance or name in bounds:
            least, most = bounds.get(name, (0, 1))
            metrics[name] = replace(metric, least=least, most=most)
    return metrics


def rules_digest(scenario: Scenario, trial: Trial | None = None) -> str:
    """Of all that the game's compiled code depends on, the compiler included. It compiles nothing."""
    from ..compiler import digest_of

    trial = trial or set_up(scenario)
    return digest_of(scenario.simulator.play, type(trial), has_house_rules(trial))


def _value_places(trial: Trial, image: Image) -> dict[str, int]:
    """The words that hold the named values of its tactics."""
    if not (isinstance(trial, TacticalTrial) and trial.plans):
        return {}
    plans = image.words[slots(type(trial))["plans"].index] // 8
    first = int(image.words[plans + slots(Plans)["values"].index] // 8) + LIST_HEADER
    return {path: place for place, path in enumerate(trial.plans.paths, first)}  # type: ignore[arg-type, var-annotated]


def ready_for_house_rules(scenario: Scenario) -> None:
    """Compile what a game needs for them, if it takes any, so that the first one is answered at once."""
    game = scenario.simulator
    if game.vocabulary and not is_asked_uncompiled():
        from ..compiler import kernel_for

        # House rules are never played in SIMD lanes, so they get the record that such a one is made from.
        record = next(each for each in type(set_up(scenario)).__mro__ if not getattr(each, "__simd__", False))
        with suppress(Uncompilable):
            kernel_for(game.name, game.play, record, is_open=True)


class Runner:
    """A scenario, ready to be played by any number of threads at once.

    With `compiled` false, or ODDSMITH_UNCOMPILED=1, the rules run as plain Python and give the same rows.
    So do those that cannot be compiled, unless `compiled` is true, which makes that an error.
    """

    has_log = False

    def __init__(self, scenario: Scenario, *, detail: bool = False, compiled: bool | None = None) -> None:
        trial, image = checked_start(scenario)
        self._original, self._values = scenario, dict[str, float]()
        self._is_built_in = scenario.simulator.is_built_in
        self._trial_class = type(trial)
        self._made_from: Runner | None = None
        """All that are made from one share its spot check."""
        self.detail = detail
        columns = column_fields(trial)
        self.metrics = _metrics(scenario, [each for each in columns if detail or not each.metric.detail])
        self.piece = 1
        """The trials that take about `_PIECE_SECONDS`, as far as is known yet."""
        self.compiled = False
        self.fallback: Fallback | None = None
        """Why the rules are not compiled, though they were meant to be."""
        if compiled or (compiled is None and not is_asked_uncompiled()):
            found = kernel_or_fallback(scenario, trial, self.has_log, is_packed=image is not None)
            if not isinstance(found, Fallback):
                assert image
                self.compiled, self._kernel = True, found
                self._lay_out(trial, image, columns)
            elif compiled:
                raise Uncompilable(*found.refusal.args)
            else:
                found.prove(scenario)
                self.fallback = found
        self._plain = PlainRows(scenario, columns, is_guarded=self.fallback is not None)

    def _lay_out(self, trial: Trial, image: Image, columns: list[ColumnField]) -> None:
        self.image, self._value_places = image, _value_places(trial, image)
        self._own = [field.metric for field in columns if field.record is trial]
        self._others = {
            field.metric.name: image.places[id(field.record)] + slots(type(field.record))[field.name].index
            for field in columns
            if field.record is not trial and field.metric.name in self.metrics
        }

    def fingerprint(self) -> bytes:
        """Two runners of one game that share it give the same rows."""
        return self.image.words.tobytes() if self.compiled else fingerprint(self.scenario)

    @cached_property
    def scenario(self) -> Scenario:
        return self._original.set(self._values) if self._values else self._original

    def with_values(self, values: Mapping[str, float]) -> "Runner":
        """With other named values in its tactics, by path. It checks and packs nothing, for a search."""
        other = copy.copy(self)
        if self.compiled:
            words = self.image.words.copy()
            words.view(np.float64)[[self._value_places[path] for path in values]] = list(values.values())
            other.image = replace(self.image, words=words)
        other._values = {**self._values, **values}
        other._made_from = self._made_from or self
        vars(other).pop("scenario", None)
        return other

    def empty(self, count: int) -> dict[str, NDArray[Any]]:
        """The columns share one block: it comes in huge pages, which a one-shot game fills far sooner."""
        dtypes = {name: np.dtype(DTYPES[metric.kind]) for name, metric in self.metrics.items()}
        sizes = [count * dtype.itemsize for dtype in dtypes.values()]
        # An odd number of cache lines apart, or the columns' rows would fight for the same lines.
        starts = list(accumulate((64 * (size // 64 + 1 | 1) for size in sizes), initial=0))
        block = np.empty(starts[-1] + 64, np.uint8)
        block = block[-block.ctypes.data % 64 :]
        return {
            name: block[start : start + size].view(dtype)
            for (name, dtype), start, size in zip(dtypes.items(), starts, sizes, strict=False)
        }

    def rows(self, seed: int, start: int, count: int, stop: threading.Event | None = None) -> Columns:
        columns = self.empty(count)
        self.fill(columns, seed, start, stop)
        return columns

    def fill(
        self, columns: Columns, seed: int, start: int, stop: threading.Event | None = None,
        play: Callable[[Columns, int, int, int, Control], None] | None = None, are_dealt: bool = True,
    ) -> None:  # fmt: skip
        """Play trials from number `start` into `columns`, which are as `empty` makes them.

        A `stop` that is a `Control` is told how far they are, and may have time for a spot check.
        A `Listener` has its own ways to `play` a piece, and not all of its rows `are_dealt` by number.
        """
        is_unproven = self.compiled and not self._is_built_in
        if stop is None and (is_unproven or self.fallback):  # its rules may be endless
            on_own_thread(partial(self.fill, columns, seed, start, play=play, are_dealt=are_dealt))
            return
        control = stop if isinstance(stop, Control) else Control()
        allowance = control.allowance if is_unproven and are_dealt else None
        seconds = allowance.take(self._made_from or self, self._kernel.digest) if allowance else 0
        count, done = len(next(iter(columns.values()))), 0
        play = play or (self._play_compiled if self.compiled else self._play_uncompiled)
        while done < count:
            if stop is not None and stop.is_set():
                raise InterruptedError
            size = min(self.piece, count - done)
            part = {name: column[done : done + size] for name, column in columns.items()}
            began = time.perf_counter()
            play(part, seed, start + done, size, control)
            fits = size * _PIECE_SECONDS / max(time.perf_counter() - began, 1e-6)
            self.piece = max(1, int(min(fits, 256 * max(size, self.piece), 2**20)))
            done += size
            control.played += size
        if are_dealt and count:
            self._plain.look_again(columns, seed, start, self._values, control)
        if allowance and seconds and count:
            spent = spot_check(self.scenario, columns, seed, start, control, seconds)
            allowance.settle(seconds - spent, self._kernel.digest)

    def _play_compiled(
        self,
        columns: Columns,
        seed: int,
        start: int,
        count: int,
        control: Control,
        desk: "Desk | None" = None,
    ) -> None:
        def blame(error: Exception) -> RuleError:
            if desk and desk.has_forks:  # no replay has those dice
                return RuleError(
                    f"{self.scenario.system} fails when it is played on with fresh dice: {error}"
                )
            return self._blame(seed, start, count, error, control)

        own = [
            columns.get(m.name) if m.name in columns else np.empty(count, DTYPES[m.kind]) for m in self._own
        ]
        others = np.empty((len(self._others), count), np.int64)
        places = list(self._others.values())
        try:
            fits = self._kernel(
                self.image, seed, start, count, own, places, others, halt=control.halt, desk=desk
            )
        except InterruptedError:
            raise
        except Exception as error:
            raise blame(error) from None
        for name, words in zip(self._others, others, strict=True):
            kind = self.metrics[name].kind
            columns[name][:] = words.view(np.float64) if kind == "float" else words
            fits &= kind != "int" or np.array_equal(columns[name], words)
            fits &= kind != "float" or bool(np.isfinite(columns[name]).all())
        if not fits:
            raise blame(OverflowError("a number does not fit its column"))

    def _blame(self, seed: int, start: int, count: int, error: Exception, control: Control) -> RuleError:
        """Find the first trial that fails. Plain Python says best why, if it fails too and does so soon."""
        if count > 1:
            for first, size in ((start, count // 2), (start + count // 2, count - count // 2)):
                self._play_compiled(self.empty(size), seed, first, size, control)
        with suppress(TimeoutError):
            self._plain.write({}, seed, [start], self._values, control, seconds=_BLAME_SECONDS)
        if isinstance(error, RuleError):
            problem, _, line = str(error).partition("\n")
            return RuleError(f"{problem.rstrip('.')} (in trial {start} of seed {seed})\n{line}".rstrip())
        return RuleError(
            f"{self.scenario.system}: trial {start} of seed {seed} fails when compiled: {error}."
        )

    def _play_uncompiled(self, columns: Columns, seed: int, start: int, count: int, control: Control) -> None:
        self._plain.write(columns, seed, range(start, start + count), self._values, control)
