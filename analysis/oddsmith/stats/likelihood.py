"""How likely a game's results are under each of several models, which are known only by their trials.

A tree cuts the results into cells where the models differ, and other trials then count each cell. That gives
the true likelihood of the cell that a game falls in, however its columns depend on each other.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax, xlogy

Numbers = NDArray[np.float64]
Noted = tuple[int, ...]
"""The columns that a game has a value in."""

KNOTS = 48
DEPTH = 7
LEAST_CELL = 10
MOST_TREES = 48
ODDS, USUALLY = 19, 0.8416
"""Two models are told apart once games give such odds, four times in five (as a normal deviate)."""
FUTURES = 400


def knots_of(values: Numbers) -> Numbers:
    """All the values that come up; or, if they are many, a spread of them with both ends."""
    distinct = np.unique(values)
    if len(distinct) <= KNOTS:
        return distinct
    closer_at_the_ends = (1 - np.cos(np.linspace(0, np.pi, KNOTS))) / 2
    return np.unique(np.quantile(values, closer_at_the_ends, method="nearest"))


def coded(values: Numbers, knots: Numbers) -> NDArray[np.uint8]:
    """Each value's place in order: odd at a knot, and even between two."""
    below = np.searchsorted(knots, values)
    return np.asarray(2 * below + (knots.take(below, mode="clip") == values), np.uint8)


def by_noted(games: Numbers) -> dict[Noted, list[int]]:
    """The games that have each set of columns; a blank is NaN. If the sets are very many, a game with a rare
    one is known by the largest common one that it has, or else by one column."""
    noted = [tuple(np.flatnonzero(~np.isnan(game)).tolist()) for game in games]
    counts = Counter(noted)
    common = sorted(counts, key=lambda each: (-counts[each], len(each), each))[:MOST_TREES]
    groups: dict[Noted, list[int]] = {}
    for game, own in enumerate(noted):
        within = (each for each in common if set(each) <= set(own))
        groups.setdefault(max(within, key=len, default=own[:1]), []).append(game)
    return dict(sorted(groups.items()))


@dataclass(frozen=True)
class Tree:
    levels: list[tuple[NDArray[Any], NDArray[Any]]]
    """For each node of a level, its column and the highest code that goes left."""

    @classmethod
    def grown(cls, codes: NDArray[np.uint8], models: int, noted: Noted) -> Self:
        """`codes` has a row for each column, with as many trials of each model in turn."""
        trials = codes.shape[1]
        model, nodes = np.arange(trials) // (trials // models), np.zeros(trials, np.intp)
        levels: list[tuple[NDArray[Any], NDArray[Any]]] = []
        for depth in range(DEPTH):
            best = np.full(2**depth, models / 2 + 2)  # a smaller gain is luck
            columns, cuts = np.full(2**depth, noted[0]), np.full(2**depth, 255)
            for column in noted:
                width = int(codes[column].max()) + 1
                cells = (nodes * width + codes[column]) * models + model
                counts = np.bincount(cells, minlength=2**depth * width * models).reshape(-1, width, models)
                gains = _gains(counts.cumsum(axis=1))
                better = gains.max(axis=1) > best
                best[better], columns[better] = gains.max(axis=1)[better], column
                cuts[better] = gains.argmax(axis=1)[better]
            if (cuts == 255).all():
                break
            levels.append((columns, cuts))
            nodes = _down(nodes, codes, columns, cuts)
        return cls(levels)

    def cells(self, codes: NDArray[np.uint8]) -> NDArray[np.intp]:
        nodes = np.zeros(codes.shape[1], np.intp)
        for columns, cuts in self.levels:
            nodes = _down(nodes, codes, columns, cuts)
        return nodes


def _down(nodes: NDArray[Any], codes: NDArray[Any], columns: NDArray[Any], cuts: NDArray[Any]) -> Any:
    return 2 * nodes + (codes[columns[nodes], np.arange(len(nodes))] > cuts[nodes])


def _gains(left: NDArray[Any]) -> Any:
    """What each cut of each node tells of the model, from the counts of each model at or below it."""

    def information(counts: NDArray[Any]) -> Any:
        total = counts.sum(axis=2)
        return xlogy(counts, counts).sum(axis=2) - xlogy(total, total)

    whole = left[:, -1:]
    is_allowed = np.minimum(left.sum(axis=2), (whole - left).sum(axis=2)) >= LEAST_CELL
    return is_allowed * (information(left) + information(whole - left) - information(whole)).round(6)


class Likelihoods:
    """Of the models whose `samples` these are: as many trials of each, with a column for each result."""

    def __init__(self, samples: Sequence[Numbers]) -> None:
        self.models, growing = len(samples), len(samples[0]) // 3
        first = np.concatenate([sample[:growing] for sample in samples])
        self._knots = [knots_of(column) for column in first.T]
        self._growing = self.codes(first)
        self._counting = [self.codes(sample[growing:]) for sample in samples]
        self._trees: dict[Noted, tuple[Tree, Numbers]] = {}

    def codes(self, trials: Numbers) -> NDArray[np.uint8]:
        return np.array([coded(column, knots) for column, knots in zip(trials.T, self._knots, strict=True)])

    def tree(self, noted: Noted) -> tuple[Tree, Numbers]:
        """For those columns, with the logarithm of the chance of each cell under each model."""
        if noted not in self._trees:
            tree = Tree.grown(self._growing, self.models, noted)
            counts = np.array([np.bincount(tree.cells(c), minlength=2**DEPTH) for c in self._counting]).T
            # Half a trial more, so that no cell rules a model out by luck.
            shares = counts + np.where(counts.any(axis=1, keepdims=True), 0.5, 1e-9)
            self._trees[noted] = tree, np.log(shares / shares.sum(axis=0))
        return self._trees[noted]

    def of(self, games: Numbers) -> Numbers:
        """The log-likelihood of them all, under each model."""
        codes, total = self.codes(games), np.zeros(self.models)
        for noted, group in by_noted(games).items():
            tree, logs = self.tree(noted)
            total += logs[np.sort(tree.cells(codes[:, group]))].sum(axis=0)
        return total

    def games_to_tell(self, games: Numbers, true: int) -> list[float]:
        """How many games, noted as these are, would usually tell that model from each of them."""
        mean, variance = np.zeros(self.models), np.zeros(self.models)
        for noted, group in by_noted(games).items():
            logs = self.tree(noted)[1]
            chances, ratios = np.exp(logs[:, [true]]), logs[:, [true]] - logs
            own = (chances * ratios).sum(axis=0)
            mean += own * len(group) / len(games)
            variance += (chances * (ratios - own) ** 2).sum(axis=0) * len(group) / len(games)
        return [
            ((luck + math.sqrt(luck**2 + 4 * gain * math.log(ODDS))) / (2 * gain)) ** 2
            if gain > 1e-9
            else math.inf
            for gain, luck in zip(mean.tolist(), (USUALLY * np.sqrt(variance)).tolist(), strict=True)
        ]

    def prospects(
        self, games: Numbers, chances: Numbers, sure: float, most: int
    ) -> Iterator[tuple[int, float]]:
        """Ever more games in all, noted as these are, and how often so many would leave some model with a
        chance that is `sure`. Any model may be the true one, by the `chances` that these games give."""
        dice, groups, total = np.random.default_rng(0), by_noted(games), len(games)
        true = dice.choice(self.models, FUTURES, p=chances)
        evidence = np.tile(np.log(np.maximum(chances, 1e-300)), (FUTURES, 1))
        shares = [len(group) / len(games) for group in groups.values()]
        while (total := total + (more := math.ceil(total / 6))) <= most:
            for noted, counts in zip(groups, dice.multinomial(more, shares, FUTURES).T, strict=True):
                logs = self.tree(noted)[1]
                evidence += dice.multinomial(counts, np.exp(logs).T[true]) @ logs
            yield total, float((softmax(evidence, axis=1).max(axis=1) >= sure).mean())
