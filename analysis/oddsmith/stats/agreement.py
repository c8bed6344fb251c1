"""Whether some real games could have come from a model: a Monte Carlo test. docs/playtests.md has the method.

The sheet of games is ranked among sheets of simulated ones with the same blanks. That holds its level
whatever the columns are, and whatever is measured of a sheet; the measures decide only its power.
"""

from collections.abc import Collection
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp, rel_entr

from .likelihood import KNOTS, Likelihoods, Noted, Numbers, by_noted, coded, knots_of

ALARM = 0.025
"""The test's level. It is under 5% to leave room for the luck of the trials that stand for the model."""
SHEETS = 4000
RIVALS, COLUMNS, GAMES = 0.6, 0.28, 0.12
"""The shares of that level: for another model that fits better, a column that is off, and an odd game."""
STRANGER = 3
"""What a value that the model never gave adds to a column's misfit, as a log-likelihood."""
PAIRED, MISSED = 24, 10
"""In the first so many columns, two values clash if no trial had both, where so many would by luck."""

Codes = list[NDArray[np.uint8]]
Clashing = dict[Noted, tuple[NDArray[np.intp], Numbers]]
"""For a pair of columns, the rows in which they clash, and how badly."""


class Fit(NamedTuple):
    chance: float
    """That the model's own games would fit as badly, or worse."""
    columns: Numbers
    """The same for each column, allowing for their number."""
    games: Numbers
    """The share of the model's trials that are as odd as each game."""
    averages: Numbers
    """For each column, the range in which the average of so many games lies 19 times in 20."""
    clashes: dict[int, Noted]
    """For a game with two values that never came together, their columns."""

    @property
    def agrees(self) -> bool:
        return self.chance > ALARM


class Yardstick:
    """A model, by two separate lots of its trials: one to measure with, and one to draw sheets from.
    The columns in `unordered` hold names."""

    def __init__(self, measuring: Numbers, pool: Numbers, unordered: Collection[int] = ()) -> None:
        self.pool, self._unordered = pool, unordered
        self._knots = [knots_of(column) for column in measuring.T]
        codes = [coded(column, knots) for column, knots in zip(measuring.T, self._knots, strict=True)]
        self._counts = [
            np.bincount(own, minlength=2 * len(knots) + 1)
            for own, knots in zip(codes, self._knots, strict=True)
        ]
        self._missed: dict[Noted, Numbers] = {}
        for one, other in combinations(range(min(len(codes), PAIRED)), 2):
            missed = np.outer(self._counts[one], self._counts[other]) / len(measuring)
            missed[codes[one], codes[other]] = 0
            if missed.max() >= MISSED:
                self._missed[one, other] = missed * (missed >= MISSED)
        self._rarities = [_rarities(counts, at in unordered) for at, counts in enumerate(self._counts)]
        self._middle, spread = measuring.mean(axis=0), measuring.std(axis=0)
        self._spread = np.where(spread > 0, spread, 1)
        self._standard = (measuring - self._middle) / self._spread

    def rarity(self, column: int, values: Numbers) -> Numbers:
        """The share of trials with a value as far out as each."""
        return self._rarities[column][coded(values, self._knots[column])]

    def fit(self, games: Numbers, seed: int, rivals: Likelihoods | None = None) -> Fit:
        """`games` has NaN for a blank. The first of the `rivals` is this model, and none saw the pool."""
        size, is_noted = len(self.pool), ~np.isnan(games)
        rows = np.concatenate([self.pool, np.where(is_noted, games, self._middle)])
        # The real sheet is the first, and is measured as all the others are.
        order = np.lexsort(is_noted.T)  # so that the order of the games changes nothing
        drawn = np.random.default_rng(seed).integers(size, size=(SHEETS, len(games)), dtype=np.int32)
        sheets = drawn.take(order.argsort(), axis=1)
        sheets[0] = size + np.arange(len(games))
        codes = [coded(column, knots) for column, knots in zip(rows.T, self._knots, strict=True)]

        misfits, averages = [], []
        for column, counts in enumerate(self._counts):
            noted = sheets.compress(is_noted[:, column], axis=1)
            misfit = _misfit(codes[column].take(noted), counts, column in self._unordered)
            misfits.append(np.logaddexp(-np.log(_tails(misfit)), misfit - 1))  # which parts equal ranks
            averages.append(
                np.quantile(rows[:, column].take(noted[1:]).mean(axis=1), [0.025, 0.975], method="nearest")
            )

        clashing = {}
        for pair, missed in self._missed.items():
            sizes = missed[codes[pair[0]], codes[pair[1]]]
            clashing[pair] = np.flatnonzero(sizes), sizes[sizes > 0]

        oddness, shares = np.zeros(SHEETS), np.ones(len(games))
        ratios = np.zeros((SHEETS, rivals.models if rivals else 1))
        rivals_codes = rivals.codes(rows) if rivals else None
        for columns, group in by_noted(games).items():
            tails = self._oddness(rows, codes, clashing, columns)
            alike = sheets.take(group, axis=1)
            shares[group] = tails[alike[0]]
            oddness += (1 / tails).take(alike).sum(axis=1)
            if rivals and rivals_codes is not None:
                tree, logs = rivals.tree(columns)
                cells = _counted(tree.cells(rivals_codes).take(alike), len(logs))
                ratios += np.einsum("sc,cm->sm", cells, logs)
        better = logsumexp(ratios - ratios[:, :1], axis=1)

        measures = {RIVALS: better, COLUMNS: logsumexp(misfits, axis=0), GAMES: np.log(oddness)}
        worst = np.max([share / _tails(measure) for share, measure in measures.items()], axis=0)
        any_column = np.max(misfits, axis=0)
        by_column = np.array([(any_column >= each[0]).mean() for each in misfits])
        clashes = self._clashes(is_noted, codes, clashing)
        return Fit(float(_tails(worst)[0]), by_column, shares, np.array(averages), clashes)

    def _clashes(self, is_noted: NDArray[np.bool_], codes: Codes, clashing: Clashing) -> dict[int, Noted]:
        """The worst of each real game, among those that the pool lacks too."""
        size, found = len(self.pool), []
        for pair, (rows, sizes) in clashing.items():
            both = list(zip(*(codes[column][rows].tolist() for column in pair), strict=True))
            seen = set(both[: np.searchsorted(rows, size)])
            for row, values, missed in zip(rows.tolist(), both, sizes.tolist(), strict=True):
                if values not in seen and is_noted[row - size, list(pair)].all():
                    found.append((row - size, missed, pair))
        return {game: pair for game, _, pair in sorted(found)}

    def _oddness(self, rows: Numbers, codes: Codes, clashing: Clashing, noted: Noted) -> Numbers:
        """For each row, the share of the pool that is as odd: by a rare value, or by values that do not go
        together (a clash, or Mahalanobis' distance)."""
        columns = list(noted)
        odd = np.mean([1 / self._rarities[column][codes[column]] for column in columns], axis=0)
        if len(columns) > 1:
            standard = self._standard[:, columns]
            sizes, axes = np.linalg.eigh(standard.T @ standard / len(standard))
            whiten = axes / np.sqrt(np.abs(sizes) + 1e-4)  # columns may add up exactly
            own = (rows[:, columns] - self._middle[columns]) / self._spread[columns]
            distances = np.log1p(np.square(own @ whiten).sum(axis=1))
            odd += 1 / _tails(distances, len(self.pool))
            worst = np.zeros(len(rows))
            for pair, (found, missed) in clashing.items():
                if set(pair) <= set(noted):
                    worst[found] = np.maximum(worst[found], missed)
            odd += 1 / _tails(worst, len(self.pool))
        return _tails(np.log(odd), len(self.pool))


def _tails(values: NDArray[Any], among: int | None = None) -> Numbers:
    """For each value, the share of the first so many that are as large. It is never less than one of them."""
    values = values.round(8)  # a tie must stay one, in whatever order it was summed
    ordered = np.sort(values[:among])
    return np.maximum(1, len(ordered) - np.searchsorted(ordered, values)) / len(ordered)


def _rarities(counts: NDArray[Any], is_unordered: bool) -> Numbers:
    """For each code, the share of trials as far out; or, where each value has its own, as rare."""
    found = 2 * np.minimum(counts.cumsum(), counts[::-1].cumsum()[::-1])
    if is_unordered or (len(counts) < 2 * KNOTS and not counts[::2].any()):
        found = (counts * (counts <= counts[:, None])).sum(axis=1)
    return np.asarray(np.clip(found / counts.sum(), 1 / counts.sum(), 1), float)


def _counted(codes: NDArray[Any], width: int) -> NDArray[Any]:
    """How often each code is in each row."""
    places = codes + width * np.arange(len(codes))[:, None]
    return np.bincount(places.ravel(), minlength=len(codes) * width).reshape(-1, width)


def _misfit(sheets: NDArray[Any], counts: NDArray[Any], is_unordered: bool) -> Numbers:
    """How far each sheet's codes are from falling as the model's do: the likelihood ratio of the share at or
    below each cut, averaged over the cuts with more weight on the ends, as in Anderson and Darling's test.
    Names have no order, so there it is the share of each. A value that never came up adds to either."""
    games, seen = sheets.shape[1], _counted(sheets, len(counts))
    strangers = seen[:, counts == 0].sum(axis=1)
    if is_unordered:
        chances, weights = (counts + 0.5) / (counts.sum() + 1), np.sqrt(counts)
    else:
        seen, chances = seen.cumsum(axis=1)[:, :-1], (counts.cumsum()[:-1] + 0.5) / (counts.sum() + 1)
        weights = (counts[:-1] + counts[1:]) / np.sqrt(chances * (1 - chances))
        weights[[0, -1]] = 1  # past all that was seen
    share = np.arange(games + 1)[:, None] / games
    ratios = games * (rel_entr(share, chances) + rel_entr(1 - share, 1 - chances)) * weights / weights.sum()
    return np.asarray(ratios[seen, np.arange(len(chances))].sum(axis=1) + STRANGER * strangers)
