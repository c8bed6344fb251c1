"""Plays trials into columns. Row i depends on the scenario, the seed and i, and on nothing else."""

import math
import os
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate
from numbers import Real
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from .account import at_the_rule, play_uncompiled
from .columns import DTYPES, Metric, sources
from .errors import RuleError
from .image import Image, pack
from .layout import slots
from .records import Trial
from .scenario import Scenario

Columns = Mapping[str, NDArray[Any]]

_PIECE_SECONDS = 0.05  # how long a thread may go without looking for Ctrl-C
_INT32 = np.iinfo(np.int32)
_steady: WeakSet[Any] = WeakSet()


def set_up(scenario: Scenario) -> Trial:
    with at_the_rule("while setting up"):
        trial = scenario.simulator.setup(scenario)
    if not isinstance(trial, Trial):
        raise RuleError(f"the setup of {scenario.system} must return a Trial, not {trial!r:.100}.")
    return trial


def metrics_of(scenario: Scenario, trial: Trial | None = None) -> dict[str, Metric]:
    """Every column that a scenario has, detail included, with the bounds that its game states."""
    game = scenario.simulator
    bounds = game.bounds(scenario) if game.bounds else {}
    metrics = {source.metric.name: source.metric for source in sources(trial or set_up(scenario))}
    for name, metric in metrics.items():
        if metric.is_chance or name in bounds:
            least, most = bounds.get(name, (0, 1))
            metrics[name] = replace(metric, least=least, most=most)
    return metrics


def _refuse_an_unsteady_setup(scenario: Scenario, image: Image) -> None:
    """Compiled trials all start from one call of it, and uncompiled ones each from their own."""
    trial = set_up(scenario)
    again = pack(trial)
    if not np.array_equal(again.words, image.words):
        raise RuleError(
            f"the setup of {scenario.system} makes something else each time. Leave chance to the rules: "
            "shuffle(game, deck) at the start of play."
        )
    if again.places.keys() & image.places.keys():
        raise RuleError(
            f"the setup of {scenario.system} hands out the same list or Record each time. "
            "Make it anew in the setup, as with list(DECK)."
        )


class Runner:
    """A scenario, ready to be played by any number of threads at once.

    With `compiled` false, or ODDSMITH_UNCOMPILED=1, the rules run as plain Python and give the same rows.
    """

    def __init__(self, scenario: Scenario, *, detail: bool = False, compiled: bool | None = None) -> None:
        trial = set_up(scenario)
        self.scenario = scenario
        self.detail = detail
        self.compiled = os.environ.get("ODDSMITH_UNCOMPILED", "0") == "0" if compiled is None else compiled
        self.metrics = {n: m for n, m in metrics_of(scenario, trial).items() if detail or not m.detail}
        self.image = pack(trial)
        if scenario.simulator not in _steady:
            _refuse_an_unsteady_setup(scenario, self.image)
            _steady.add(scenario.simulator)
        self.piece = 1
        """The trials that take about `_PIECE_SECONDS`, as far as is known yet."""
        columns = sources(trial)
        self._own = [source.metric for source in columns if source.record is trial]
        self._others = {
            source.metric.name: self.image.places[id(source.record)]
            + slots(type(source.record))[source.field].index
            for source in columns
            if source.record is not trial and source.metric.name in self.metrics
        }
        if self.compiled:
            from .native.kernel import kernel_for

            self._kernel = kernel_for(scenario.simulator, type(trial))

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

    def fill(self, columns: Columns, seed: int, start: int, stop: threading.Event | None = None) -> None:
        """Play trials from number `start` into `columns`, which are as `empty` makes them."""
        count, done = len(next(iter(columns.values()))), 0
        play = self._play_compiled if self.compiled else self._play_uncompiled
        while done < count:
            if stop is not None and stop.is_set():
                raise InterruptedError
            size = min(self.piece, count - done)
            began = time.perf_counter()
            play(
                {name: column[done : done + size] for name, column in columns.items()},
                seed,
                start + done,
                size,
            )
            fits = size * _PIECE_SECONDS / max(time.perf_counter() - began, 1e-6)
            self.piece = max(1, int(min(fits, 256 * max(size, self.piece), 2**20)))
            done += size

    def _play_compiled(self, columns: Columns, seed: int, start: int, count: int) -> None:
        own = [
            columns.get(m.name) if m.name in columns else np.empty(count, DTYPES[m.kind]) for m in self._own
        ]
        others = np.empty((len(self._others), count), np.int64)
        try:
            fits = self._kernel(self.image, seed, start, count, own, list(self._others.values()), others)
        except Exception as error:
            raise self._blame(seed, start, count, error) from None
        for name, words in zip(self._others, others, strict=True):
            kind = self.metrics[name].kind
            columns[name][:] = words.view(np.float64) if kind == "float" else words
            fits &= kind != "int" or np.array_equal(columns[name], words)
            fits &= kind != "float" or bool(np.isfinite(columns[name]).all())
        if not fits:
            raise self._blame(seed, start, count, OverflowError("a whole number passed 64 bits"))

    def _blame(self, seed: int, start: int, count: int, error: Exception) -> RuleError:
        """Find the first trial that fails, and let plain Python say at which line."""
        if count > 1:
            for first, size in ((start, count // 2), (start + count // 2, count - count // 2)):
                self._play_compiled(self.empty(size), seed, first, size)
        self._play_uncompiled(self.empty(1), seed, start, 1)
        return RuleError(
            f"{self.scenario.system}: trial {start} of seed {seed} fails only when compiled: {error}."
        )

    def _play_uncompiled(self, columns: Columns, seed: int, start: int, count: int) -> None:
        for row in range(count):
            for source in sources(play_uncompiled(self.scenario, seed, start + row)):
                metric, value = source.metric, source.value()
                if metric.kind == "text" and value not in metric.choices:
                    raise RuleError(
                        f"the column {metric.name} is '{value}', which is not one of its choices."
                    )
                if metric.kind != "text" and not (
                    isinstance(value, Real | np.bool_) and math.isfinite(value)
                ):
                    raise RuleError(
                        f"the column {metric.name} is {value} in trial {start + row} of seed {seed}. "
                        "It must be a finite number."
                    )
                if metric.kind == "int" and not _INT32.min <= value <= _INT32.max:
                    raise RuleError(
                        f"the column {metric.name} reached {value:,}. Make so large a column a float."
                    )
                if metric.name in columns:
                    columns[metric.name][row] = (
                        metric.choices.index(value) if metric.kind == "text" else value
                    )
