"""The exact odds of a game's columns, from its own rules.

`positions` follows every roll, and merges the trials that come to one `position`. `chains` solves what that
gives, loops and all. `checks` makes sure that the marks were enough, and `advice` says what to write if not.
"""

import math
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from oddsmith_sim.engine import (
    BadInput,
    Control,
    Follower,
    RuleError,
    Runner,
    Scenario,
    on_own_thread,
    stoppable,
)
from oddsmith_sim.rules import Columns, Metric, code_of
from oddsmith_sim.wording import listed

from ..counts import rows_with
from ..measures import Measure, noun_of
from ..workers import MAX_SEED, Workers, batches, whole
from . import advice
from .positions import Chances, Words, explore

if TYPE_CHECKING:
    from .chains import Chain

SECONDS = 8
"""Of a processor's time, after which a game is too large. Compiling and the checks come on top."""
_BRANCHES_A_SECOND = {True: 1e7, False: 1e5}
"""More than compiled rules, and plain ones, are likely to do."""
_TRIALS = {True: 100_000, False: 4000}
_SIMULATED_SECONDS = 1
_RAREST = 1e-40


class TooLarge(BadInput):
    pass


@dataclass(frozen=True)
class ValueOdds:
    """The values of a metric, rising, with their chances."""

    values: Chances
    chances: Chances
    mean: float
    beyond: float = 0.0
    """Of a count that has no end: the chance of the values that are cut off."""

    @classmethod
    def of(cls, values: NDArray[Any], chances: Chances, beyond: float = 0) -> "ValueOdds":
        each, which = np.unique(np.broadcast_to(values, chances.shape).astype(float), return_inverse=True)
        added = np.asarray(np.bincount(which, chances), np.float64)
        mean = float(each @ added)
        is_rounding = abs(mean) < 1e-14 * (
            np.abs(each) @ added
        )  # all that is left where gains and losses cancel
        return cls(each, added, 0.0 if is_rounding else mean, beyond)

    @property
    def rests_on_the_rarest(self) -> bool:
        """Whether its largest values are too rare to follow to their end, and yet weigh in its mean."""
        order = np.argsort(-np.abs(self.values))
        sizes, chances = np.abs(self.values[order]), self.chances[order]
        is_rare = np.cumsum(chances) < 1e-14
        return bool(sizes[is_rare] @ chances[is_rare] > 1e-9 * max(1.0, float(sizes @ chances)))


@dataclass(frozen=True)
class SolvedGame:
    metrics: Mapping[str, Metric]
    endings: tuple[Columns, Chances]
    """All the ways that the columns can end, but for the counters."""
    counters: Mapping[str, tuple[Columns, Chances, ValueOdds]]
    """For each, those ways again with each of its values."""
    falling: Collection[str]
    """The counters that count down."""
    positions: int
    branches: int
    lost: float
    simulated: int

    def column(self, name: str) -> ValueOdds:
        if name in self.counters:
            return self.counters[name][2]
        return ValueOdds.of(self.endings[0][name], self.endings[1])

    def spread(self, measure: Measure) -> ValueOdds:
        name, found = measure.metric.name, self._spread(measure)
        is_cut = self.lost or (found.beyond and measure.formula is not None)
        if is_cut and found.rests_on_the_rarest:
            raise BadInput(
                f"'{name}' has no exact average: it rests on huge results that are too rare to follow. "
                f'Ask for a chance instead, as with --metric "{name} >= 10".'
            )
        return found

    def _spread(self, measure: Measure) -> ValueOdds:
        name = measure.metric.name
        if measure.formula is None:
            return self.column(name)
        if not (counters := [each for each in measure.formula.columns if each in self.counters]):
            return ValueOdds.of(measure.values(self.endings[0]), self.endings[1])
        if counters[1:]:
            raise BadInput(
                f"'{name}' needs {listed(counters)} together, which are counted apart. Ask about one, or add "
                "all but one of them to the position."
            )
        columns, chances, own = self.counters[counters[0]]
        if own.beyond > 1e-12:
            raise BadInput(f"{counters[0]} has too many values for '{name}' to be worked out exactly.")
        return ValueOdds.of(measure.values(columns), chances, own.beyond)


def refuse_events(measure: Measure) -> None:
    if measure.counts:
        raise BadInput(
            f"'{measure.metric.name}' counts events, and exact odds are of columns. Count them in a column."
        )


def solve(
    scenario: Scenario, seconds: float = SECONDS, *, compiled: bool | None = None, trials: int | None = None,
    seed: int = 0, workers: Workers | None = None,
) -> SolvedGame:  # fmt: skip
    """The `trials`, `seed` and `workers` are those of the simulation that checks it."""
    if not (isinstance(seconds, int | float) and 0 < seconds < math.inf):
        raise BadInput(f"seconds must be a number above 0, not {seconds!r:.40}.")
    seed, trials = (
        whole("seed", seed, 0, MAX_SEED),
        None if trials is None else whole("trials", trials, 1, 10**7),
    )
    runner, chain = on_own_thread(partial(_followed, scenario, seconds, compiled))
    played = _simulated(runner, trials, seed, workers or Workers())
    simulated = len(next(iter(played.values())))
    solution = _solution(list(runner.metrics.values()), chain, simulated, time.thread_time() + seconds)
    _hold_against(solution, played, scenario)
    return solution


def _followed(
    scenario: Scenario, seconds: float, compiled: bool | None, control: Control
) -> tuple[Runner, "Chain"]:
    follower = Follower(scenario, control, compiled=compiled is not False)
    with _in_time(follower, seconds):
        guess, rolled = stoppable(partial(advice.scout, follower), control, max(10, 4 * seconds))
        _refuse_at_once(follower, guess, seconds)  # before anything is compiled
        follower.refuse_whims()
        runner = Runner(scenario, detail=True, compiled=compiled)
        follower.compiled = runner.compiled
        follower.get_ready()
        _refuse_at_once(follower, guess, seconds)
        return runner, _checked_chain(follower, seconds, rolled)


def _refuse_at_once(follower: Follower, branches: float, seconds: float) -> None:
    if branches > 100 * seconds * _BRANCHES_A_SECOND[follower.compiled]:
        raise OverflowError


@contextmanager
def _in_time(follower: Follower, seconds: float) -> Iterator[None]:
    try:
        yield
    except (TimeoutError, MemoryError, OverflowError) as error:
        game, is_late = follower.scenario.simulator, isinstance(error, TimeoutError)
        why = {
            TimeoutError: f"following every roll takes more than {seconds:g} seconds",
            MemoryError: "it has too many positions to hold",
        }.get(type(error), "its dice can fall in too many ways")
        why += " uncompiled" * (is_late and not follower.compiled)
        ways = ["Try a smaller scenario"] + ["allow more time with --seconds"] * is_late
        mend = f"{listed([*ways, 'let `oddsmith run` estimate the odds'], last='or')}."
        if not game.is_built_in:
            try:
                mend = stoppable(partial(advice.what_to_write, follower, mend), follower.control, 10)
            except TimeoutError:
                why = "its trials take too long, or never end"
        raise TooLarge(f"{game.name} is too large for exact odds: {why}. {mend}") from None


def _checked_chain(follower: Follower, seconds: float, rolled: list[bytes]) -> "Chain":
    """Whole numbers are taken to count up, until one is seen not to. Then it tells positions apart."""
    from .chains import NEGLIGIBLE, Chain  # scipy's solvers are slow to import
    from .checks import first_unlike

    apart = [place for place, metric in enumerate(follower.metrics) if metric.kind != "int"]
    noun, rarest = noun_of(follower.scenario), _RAREST
    while True:
        began = time.thread_time()
        follower.deadline = began + seconds
        positions = explore(follower, apart, rarest)
        seconds -= time.thread_time() - began
        follower.deadline = math.inf
        chain, changes = Chain(positions), positions.changes
        both_ways = [
            each for each in positions.counters if changes[:, each].min() < 0 < changes[:, each].max()
        ]
        if len(positions) > 1 and (unlike := first_unlike(follower, positions, chain.horizon(), rolled)):
            if unlike.column is None or unlike.column in apart:
                raise advice.left_out(follower, unlike.one, unlike.other, noun)
            apart = [*apart, unlike.column]
        elif both_ways:
            apart = [*apart, *both_ways]
        elif chain.can_go_on_for_ever():
            raise RuleError(
                f"some {noun} of {follower.scenario.system} never end: they come to a position from which no "
                "roll leads out. Give the rules a way to stop there."
            )
        elif chain.lost <= NEGLIGIBLE:
            return chain
        elif rarest:
            rarest = 0
        else:
            raise OverflowError


def _simulated(runner: Runner, trials: int | None, seed: int, workers: Workers) -> Columns:
    """So many trials; or else the usual number, or as many as take about a second."""
    lots: list[Columns] = []
    count, most, until = 0, trials or _TRIALS[runner.compiled], time.process_time() + _SIMULATED_SECONDS
    while count < most and (trials or not count or time.process_time() < until):
        stop = most if trials else min(most, 4 * count + 1)
        lots += workers.map(partial(rows_with, runner, (), seed, *each) for each in batches(count, stop))
        count = stop
    return {name: np.concatenate([lot[name] for lot in lots]) for name in runner.metrics}


def _solution(metrics: list[Metric], chain: "Chain", simulated: int, deadline: float) -> SolvedGame:
    positions = chain.positions
    fixed = {
        metric.name: _values(metric, words)
        for place, (metric, words) in enumerate(zip(metrics, chain.endings.T, strict=True))
        if place not in positions.counters
    }
    counters = {}
    for left, place in enumerate(positions.counters, -len(positions.counters)):
        share = (deadline - time.thread_time()) / -left
        ending, values, chances, beyond = chain.counted(place, time.thread_time() + share)
        columns = {name: column[ending] for name, column in fixed.items()} | {metrics[place].name: values}
        own = ValueOdds.of(values, chances)
        counters[metrics[place].name] = (
            columns,
            chances,
            ValueOdds(own.values, own.chances, chain.mean(place), beyond),
        )
    by_name, branches = {metric.name: metric for metric in metrics}, int(positions.branches.sum())
    endings = fixed, chain.ending_chances
    falling = [metrics[each].name for each in positions.counters if positions.changes[:, each].min() < 0]
    return SolvedGame(by_name, endings, counters, falling, len(positions), branches, chain.lost, simulated)


def _values(metric: Metric, words: Words) -> NDArray[Any]:
    """As a run has them."""
    if metric.kind == "text":
        places = {code_of(choice): place for place, choice in enumerate(metric.choices)}
        if not places.keys() >= set(words.tolist()):
            raise RuleError(f"the column {metric.name} can end as a text that is not one of its choices.")
        return np.array([places[word] for word in words.tolist()])
    values = words.copy().view(np.float64) if metric.kind == "float" else words
    if not np.isfinite(values).all():
        raise RuleError(f"the column {metric.name} can end as NaN or infinite. It must be a finite number.")
    return values != 0 if metric.kind == "bool" else values


def _hold_against(solution: SolvedGame, played: Columns, scenario: Scenario) -> None:
    from .checks import misfit

    for name, metric in solution.metrics.items():
        spread, values = solution.column(name), played[name].astype(float)
        chances, known = spread.chances, spread.values
        if not len(known):
            continue
        if name in solution.falling:  # what is cut off must come last
            known, chances, values = -known[::-1], chances[::-1], -values
        if found := misfit(known, chances, values):
            value, exact, seen = found
            what = f"at least {-value:g}" if name in solution.falling else f"at most {value:g}"
            if metric.kind == "bool":
                what, exact, seen = "true", 1 - exact, 1 - seen
            elif metric.kind == "text":
                what = listed(metric.choices[: math.floor(value) + 1], last="or")
            raise RuleError(
                f"the exact odds of {scenario.system} do not fit a simulation: {name} should be {what} in "
                f"{exact:.2%} of {noun_of(scenario)}, and was in {seen:.2%} of {solution.simulated:,}. "
                "A position leaves out something that matters, or a rule has luck that comes from no die."
            )
