"""The chance of winning as each turn begins, from playing a trial on from there with fresh dice.

A few such playouts give a rough chance, and the least of many rough chances is too low: taken as they are,
they would find comebacks that never were. So each turn is played on until it is clear on which side of a line
its chance lies. Turns that are far from the line, or that cannot matter, get only a few.

Comebacks are too rare to count among the few trials that are followed. But where the chance has first dipped
to p, there are p wins for each 1 - p losses. So each loss stands for p / (1 - p) comebacks, and each win
likewise for some collapses.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from oddsmith_sim.engine import Listener
from oddsmith_sim.rules import TURN

from ...execution.counts import rows_with
from ...execution.measures import Measure
from ...execution.progress import showing_progress
from ...execution.workers import Workers, batches
from ...stats.histograms import Histogram
from ...stats.intervals import Tally

COMEBACK, DECIDED = 0.2, 0.9
"""A result is a comeback if its chance was ever below the first, and as good as decided once that stays at
the second or above."""
MOST_UPSETS = COMEBACK / (1 - COMEBACK)
"""There can be no more comebacks than this for each loss."""
FEWEST_PLAYOUTS, ODDS_PLAYOUTS, MOST_PLAYOUTS = 4, 32, 256
MOST_LOOKS = 100
"""A trial with more turns is looked at in so many, evenly spaced."""
# The log of the odds that it takes. Of many turns, one that is falsely below the line is enough to mislead.
_SURELY_BELOW, _SURELY_ABOVE = 5.5, 3.3
_PILOT, _JOB_PLAYOUTS = 16, 8000
_GLANCES = 4
"""Comebacks are cheap to find, so they are sought in this many times as many trials."""

Wholes = NDArray[np.int64]


class Playouts:
    """Of some trials. Each array but `won` and `length` has an item for each turn that is looked at."""

    def __init__(
        self, runner: Listener, win: Measure, seed: int, start: int, count: int,
        stop: threading.Event | None = None,
    ) -> None:  # fmt: skip
        self._rows = partial(rows_with, runner, win.counts, seed, stop=stop)
        self._win, self._start = win, start
        self.won = win.values(self._rows(start, count))
        log = runner.log(seed, start, count, [TURN], ["fork", "turns so far"], stop)[1]
        trial, turn = log.words["trial"], log.numbers("turns so far").astype(np.int64)
        self.length = np.bincount(trial, minlength=count)
        kept = (turn - 1) % -(-self.length[trial] // MOST_LOOKS) == 0
        self.trial, self.turn = trial[kept], turn[kept]
        self._fork = log.numbers("fork").astype(np.int64)[kept]
        self.plays, self.wins = np.zeros((2, len(self.turn)), np.int64)

    def play(self, more: Wholes | int, skipped: int = 0) -> None:
        """The nth playouts of a trial's turns share their dice, so its chance does not jitter."""
        more = np.broadcast_to(more, self.plays.shape)
        look = np.repeat(np.arange(len(more)), more)
        which = np.arange(len(look)) - (np.cumsum(more) - more - self.plays)[look] + skipped
        if len(look):
            forks = np.column_stack([self._start + self.trial[look], self._fork[look], which])
            won = self._win.values(self._rows(0, len(forks), forks=forks))
            self.wins += np.bincount(look[won], minlength=len(more))
            self.plays += more

    def of_the_result(self) -> NDArray[np.float64]:
        """The chance of what came of each trial."""
        alike = np.where(self.won[self.trial], self.wins, self.plays - self.wins)
        return np.asarray(alike / self.plays, np.float64)

    def last_below(self, line: float) -> Wholes:
        """For each trial, the last turn that began with its result's chance below the line; or 0."""
        return self._highest_below(line, self.of_the_result, self.turn)

    def upsets(self) -> NDArray[np.float64]:
        """For each trial, the odds on the other result when they first were long; or 0."""
        earliness = self.length[self.trial] + 1 - self.turn
        first = self._highest_below(COMEBACK, lambda: 1 - self.of_the_result(), earliness)
        is_the_dip, before = earliness == first[self.trial], self.wins.copy()
        self.play(ODDS_PLAYOUTS * is_the_dip)  # those that showed the dip would show it too deep
        wins = self.wins - before
        others = np.where(self.won[self.trial], ODDS_PLAYOUTS - wins, wins) * is_the_dip
        odds = others / (ODDS_PLAYOUTS + 1 - others)  # the 1 takes the bias out of the ratio
        return np.bincount(self.trial, odds, len(self.won)).astype(np.float64)

    def _highest_below(
        self, line: float, chances: Callable[[], NDArray[np.float64]], ranks: Wholes
    ) -> Wholes:
        """For each trial, the highest rank of a turn whose chance is below the line; or 0."""
        self.play(np.maximum(0, FEWEST_PLAYOUTS - self.plays))
        while True:
            chance, highest = chances(), np.zeros(len(self.won), np.int64)
            is_below = chance < line
            np.maximum.at(highest, self.trial[is_below], ranks[is_below])
            evidence = self.plays * (rel_entr(chance, line) + rel_entr(1 - chance, 1 - line))
            is_open = evidence < np.where(is_below, _SURELY_BELOW, _SURELY_ABOVE)
            is_open &= (self.plays < MOST_PLAYOUTS) & (ranks >= highest[self.trial])
            if not is_open.any():
                return highest
            self.play(np.minimum(self.plays, MOST_PLAYOUTS - self.plays) * is_open)


@dataclass
class Suspense:
    playouts: int = 0
    tallies: dict[str, Tally] = field(default_factory=dict)
    """Of `comeback`s for each loss, `collapse`s for each win, the turn when `decided`, the `drag` after."""
    histograms: dict[str, Histogram] = field(default_factory=dict)
    """Of `decided`, and of the `length` of the same trials."""

    def add(self, other: "Suspense") -> None:
        self.playouts += other.playouts
        self.tallies |= {name: self.tallies.get(name, Tally()) + each for name, each in other.tallies.items()}
        for name, each in other.histograms.items():
            self.histograms[name] = self.histograms[name] + each if name in self.histograms else each


def followed(
    runner: Listener, win: Measure, seed: int, start: int, count: int, closely: bool,
    stop: threading.Event | None,
) -> Suspense:  # fmt: skip
    """Only trials that are followed `closely` tell when they are decided."""
    trials, found = Playouts(runner, win, seed, start, count, stop), Suspense()
    upsets = trials.upsets()
    values: dict[str, NDArray[Any]] = {"comeback": upsets[~trials.won], "collapse": upsets[trials.won]}
    if closely:
        decided = trials.last_below(DECIDED)
        values |= {"decided": decided, "drag": trials.length - decided}
        found.histograms = {"decided": Histogram.of(decided), "length": Histogram.of(trials.length)}
    found.playouts, found.tallies = int(trials.plays.sum()), {name: Tally.of(v) for name, v in values.items()}
    return found


def suspense_of(
    runner: Listener, win: Measure, seed: int, trials: int, playouts: int, workers: Workers
) -> Suspense:
    """Follows as many of the `trials` as about so many `playouts` allow, which the first few show."""
    found = Suspense()

    def follow(spans: Iterable[tuple[int, int, bool]]) -> None:
        with closing(workers.map(partial(followed, runner, win, seed, *span) for span in spans)) as results:
            for result in results:
                found.add(result)
                progress.advance(result.playouts)

    with showing_progress(playouts, "other endings") as progress:
        first = min(trials, _PILOT, 2 + playouts // 2000)
        follow((*span, True) for span in batches(0, first, 2))
        each = 1 + found.playouts // first
        closely = min(trials, max(first, 2 * playouts // (3 * each)))
        size = 1 + _JOB_PLAYOUTS // each
        glanced = batches(closely, min(trials, _GLANCES * closely), _GLANCES * size)
        follow(
            [
                *((*span, True) for span in batches(first, closely, size)),
                *((*span, False) for span in glanced),
            ]
        )
    return found


def _dip(runner: Listener, win: Measure, seed: int, number: int, stop: threading.Event | None) -> float:
    """How low the chance of a win is known to have been, if it was a comeback; or else 1."""
    trial = Playouts(runner, win, seed, number, 1, stop)
    is_the_dip = trial.turn == trial.last_below(COMEBACK)[0]
    highs = (trial.wins + 2) / (trial.plays + 4)  # no win in a few playouts is not yet a long shot
    return float(highs[is_the_dip].min(initial=1))


def clearest_comeback(
    runner: Listener, win: Measure, seed: int, wins: Sequence[int], workers: Workers
) -> int | None:
    """The first of these trials that was a long shot, or else the nearest to one."""
    lowest, found = 1.0, None
    with closing(workers.map(partial(_dip, runner, win, seed, number) for number in wins)) as dips:
        for number, dip in zip(wins, dips, strict=True):
            if dip < lowest:
                lowest, found = dip, number
            if lowest < 0.75 * COMEBACK:
                break
    return found


class Course(NamedTuple):
    """How one trial's chance of winning went."""

    turns: list[int]
    chances: list[Tally]
    length: int
    won: bool
    lowest: tuple[int, Tally] | None
    """The turn that began with the least chance, and that chance."""


def course_of(runner: Listener, win: Measure, seed: int, number: int, playouts: int, stop: Any) -> Course:
    """On dice that had no part in picking the trial."""
    trial = Playouts(runner, win, seed, number, 1, stop)
    trial.play(playouts, skipped=MOST_PLAYOUTS)
    chances = [Tally.of_hits(wins, playouts) for wins in trial.wins.tolist()]
    lowest = None
    if chances:  # the least of many is too low, so it is measured anew
        look = int(trial.wins.argmin())
        trial.play(2 * playouts * (trial.turn == trial.turn[look]), skipped=MOST_PLAYOUTS)
        wins = int(trial.wins[look] - chances[look].total)
        lowest = int(trial.turn[look]), Tally.of_hits(wins, 2 * playouts)
    return Course(trial.turn.tolist(), chances, int(trial.length[0]), bool(trial.won[0]), lowest)
