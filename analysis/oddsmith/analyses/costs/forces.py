"""Draws forces from a market, and plays them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.special import expit, logit

from oddsmith_sim.engine import BadInput, Force, Market, Misfit, Scenario
from oddsmith_sim.wording import listed, plural

from ...execution.measures import measures_of
from ...execution.sampling import Sample, affordable, draw
from ...execution.workers import MAX_SEED
from ...stats.intervals import Estimate
from ...stats.timeouts import Timeouts
from ...stats.verdicts import Mean
from ..lab import Lab
from .fit import Floats, Outcomes

Lineup: TypeAlias = tuple[Mapping[str, int], ...]
"""What each of a market's forces holds. If there are fewer, the rest are as the scenario has them."""

GLANCE = 200
"""Trials for a force that only shows where to look."""
AT_ONCE = 500
"""Scenarios that are held in memory."""


class Fielded(NamedTuple):
    lineup: Lineup
    mean: float
    noise: float
    """The variance of that mean."""
    trials: int
    bounds: tuple[float | None, float | None]
    estimate: Callable[[], Estimate]


class Battlefield:
    """Plays line-ups in one scenario, each once, and each on dice of its own, so that their luck cancels."""

    def __init__(self, lab: Lab, scenario: Scenario, market: Market) -> None:
        self.lab, self.market, self.scenario = lab, market, scenario.set(market.first)
        ((self.name, measure),) = measures_of(self.scenario, [str(market.metric)]).items()
        self.metric = measure.metric
        self.names = list(dict.fromkeys(name for force in market.forces for name in force.names))
        self.random = np.random.default_rng(lab.seed)
        self.fielded: list[Fielded] = []
        self.late = Timeouts()
        self._tried: set[bytes] = set()
        self._refusal = ""

    def counts(self, lineups: Sequence[Lineup]) -> Floats:
        """By line-up, side and name."""
        counts = np.zeros((len(lineups), 2, len(self.names)))
        places = {name: place for place, name in enumerate(self.names)}
        for row, lineup in zip(counts, lineups, strict=True):
            for force, held in zip(self.market.forces, lineup, strict=False):
                for name, count in held.items():
                    row[int(force.is_enemy), places[name]] += count
        return counts

    def fresh(self, lineups: Iterable[Lineup], most: int) -> list[Lineup]:
        """The first few that have not been tried."""
        found: list[Lineup] = []
        for lineup in lineups:
            if len(found) == most:
                break
            if (key := self.counts([lineup]).tobytes()) not in self._tried:
                self._tried.add(key)
                found.append(lineup)
        return found

    def glance(self, lineups: Sequence[Lineup], trials: int = GLANCE) -> list[Fielded | None]:
        """A rough look, which is not kept."""
        return self._play(lineups, lambda samples: draw(dict.fromkeys(samples, trials), self.lab.workers))

    def play(self, lineups: Sequence[Lineup], usual: int) -> None:
        """With the user's effort, or else the `usual` trials."""
        effort = self.lab.effort

        def spend(samples: list[Sample]) -> None:
            if effort.precision is None:
                draw(
                    dict.fromkeys(
                        samples, effort.trials or affordable(self.lab.scenario, usual, len(samples))
                    ),
                    self.lab.workers,
                )
            else:
                self.lab.play(samples)
            for sample in samples:
                self.late = self.late.plus(sample.timeouts)

        self.fielded += filter(None, self._play(lineups, spend))

    def _play(self, lineups: Sequence[Lineup], spend: Callable[[list[Sample]], None]) -> list[Fielded | None]:
        """None for one that the game refuses, or that mostly timed out."""
        found: list[Fielded | None] = []
        for first in range(0, len(lineups), AT_ONCE):
            some = lineups[first : first + AT_ONCE]
            samples = [self._sample(lineup) for lineup in some]
            spend([sample for sample in samples if sample])
            found += map(self._fielded, some, samples)
        return found

    def _sample(self, lineup: Lineup) -> Sample | None:
        placed = zip(self.market.forces, lineup, strict=False)
        changes = {path: value for force, held in placed for path, value in force.put(dict(held)).items()}
        try:
            return Sample(self.scenario.set(changes), self.name, seed=int(self.random.integers(MAX_SEED)))
        except Misfit as fault:
            self._refusal = f"With {self.in_words(lineup)}, {fault}"
            return None

    def _fielded(self, lineup: Lineup, sample: Sample | None) -> Fielded | None:
        if sample is None:
            return None
        mean = sample.mean(self.name)
        if mean.capped:
            self._refusal = (
                f"With {self.in_words(lineup)}, most trials time out. Raise the cap on their length."
            )
            return None
        noise = mean.tally.variance / sample.trials if sample.trials > 1 else 0.0
        bounds, alone = (mean.metric.least, mean.metric.most), Mean(mean.metric, mean.tally, mean.timeouts)
        return Fielded(lineup, mean.tally.mean, noise, sample.trials, bounds, alone.estimate)

    def check_all_played(self) -> None:
        played = self.counts([each.lineup for each in self.fielded]).sum(axis=(0, 1))
        if missing := [name for name, was in zip(self.names, played, strict=True) if not was]:
            why = self._refusal or "Ask for more with --forces."
            raise BadInput(f"no force with {listed(missing, 4, 'or')} could be played. {why}")

    def in_words(self, lineup: Lineup) -> str:
        sides: dict[bool, dict[str, int]] = {}
        for force, held in zip(self.market.forces, lineup, strict=False):
            side = sides.setdefault(force.is_enemy, {})
            side |= {name: side.get(name, 0) + count for name, count in held.items()}
        return " against ".join(force_in_words(side) for _, side in sorted(sides.items()))

    def spend(
        self, force: Force, costs: Floats, points: float, holding: Sequence[str] = ()
    ) -> dict[str, int]:
        """A mix of a few names that costs about so much, with any shares."""
        kinds = int(self.random.integers(min(force.kinds, force.most, len(force.names)))) + 1
        others = [name for name in self.random.permutation(force.names).tolist() if name not in holding]
        names = [*holding, *others][: max(kinds, len(holding))]
        prices = costs[[self.names.index(name) for name in names]]
        prices = np.maximum(prices, points / min(force.most, 4 * force.size))  # a harmless one has no price
        shares, held = self.random.dirichlet(np.ones(len(names))), {}
        for place in np.argsort(-prices, kind="stable"):  # the cheapest takes up what is left
            share = shares[place] / shares.sum()
            held[names[place]] = count = min(force.most_of_one, max(1, round(points * share / prices[place])))
            points, shares[place] = points - count * prices[place], 0
        held[names[place]] += max(0, force.least - sum(held.values()))
        while sum(held.values()) > max(force.most, len(held)):
            held[max(held, key=lambda name: held[name])] -= 1
        return {name: held[name] for name in self.random.permutation(names).tolist()}

    def at_random(self, force: Force) -> dict[str, int]:
        """Kit, whatever it costs."""
        count = int(self.random.integers(force.least, force.most + 1))
        if force.most == 1 and force.least == 0:  # an empty hand is one choice among the rest
            count = self.random.random() > max(0.2, 1 / (len(force.names) + 1))
        names = self.random.permutation(force.names).tolist()[: force.kinds]
        counts = self.random.multinomial(count, self.random.dirichlet(np.ones(len(names))))
        return {name: int(each) for name, each in zip(names, counts, strict=True) if each}


def force_in_words(held: Mapping[str, int]) -> str:
    """In the order in which it was played, which some games go by."""
    spaced = ((name.replace("_", " "), count) for name, count in held.items())
    return listed(f"{count:,} {name if count == 1 else plural(name)}" for name, count in spaced) or "nothing"


@dataclass(frozen=True)
class Scale:
    """What outcomes are fitted on. It is stretched near their bounds, where a small change means much."""

    sign: int
    least: float | None
    most: float | None
    is_odds: bool = False
    """The logarithm of its odds, or of itself."""

    @classmethod
    def of(cls, fielded: Sequence[Fielded], sign: int, is_odds: bool = False) -> "Scale":
        (least, most), *others = {each.bounds for each in fielded}
        if others or least is None or most is None or least >= most:
            lowest = min(each.mean for each in fielded)
            return cls(sign, min(0, 2 * lowest), None, is_odds)
        return cls(sign, least, most, is_odds)

    def of_means(self, means: Floats, trials: Floats | float = 1e6) -> Floats:
        least, edge = self.least or 0, 0.5 / (1 + trials)
        if self.most is None:
            found = np.log(np.maximum(means - least, edge)) if self.is_odds else means
        else:
            share = np.clip((means - least) / (self.most - least), edge, 1 - edge)
            found = logit(share) if self.is_odds else np.arcsin(np.sqrt(share))
        return self.sign * found

    def back(self, values: Floats) -> Floats:
        least, values = self.least or 0, self.sign * values
        if self.most is None:
            return least + np.exp(values) if self.is_odds else values
        share: Floats = expit(values) if self.is_odds else np.sin(np.clip(values, 0, np.pi / 2)) ** 2
        return least + share * (self.most - least)

    def outcomes(self, arena: Battlefield) -> Outcomes:
        means, noise, trials = np.array([each[1:4] for each in arena.fielded]).T
        error, middle = np.sqrt(noise), self.of_means(means, trials)
        ends = self.of_means(means + error, trials) - self.of_means(means - error, trials)
        at_an_end = self.is_odds * (
            (means == self.least) | (means == self.most)
        )  # it could lie anywhere beyond
        counts = arena.counts([each.lineup for each in arena.fielded])
        return Outcomes(counts, middle, (ends / 2) ** 2 + 2.0 * at_an_end)
