"""Judges targets. Each looks at more and more trials, until its interval is clear of its band's edges."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..execution.measures import noun_of
from ..execution.sampling import Sample, draw
from ..execution.workers import Workers
from ..render.metrics import metric_in_words
from ..render.wording import exactly, figures, in_words
from ..stats.intervals import Estimate
from ..stats.verdicts import Mean, Outcome
from .reading import Target

GROWTH = 4


def looks(first: int, limit: int) -> list[int]:
    """The numbers of trials at which to look."""
    sizes = [min(first, limit)]
    while sizes[-1] < limit:
        sizes.append(min(GROWTH * sizes[-1], limit))
    return sizes


def band_in_words(low: float, high: float, chance: bool) -> str:
    least, most = (f"{100 * end:,.10g}%" if chance else f"{end:,.10g}" for end in (low, high))
    if math.isinf(low) or math.isinf(high):
        return f"at most {most}" if math.isinf(low) else f"at least {least}"
    return f"{least} to {most}" if low < high else least


@dataclass(frozen=True)
class Verdict:
    target: Target
    mean: Mean
    claims: int

    @property
    def estimate(self) -> Estimate:
        """As `run` gives it for so many trials. The verdict rests on a stricter one."""
        return self.mean.estimate()

    @property
    def trials(self) -> int:
        return self.mean.trials

    @property
    def outcome(self) -> Outcome:
        return self.mean.outcome(self.target.low, self.target.high, self.claims)

    @property
    def status(self) -> str:
        """The outcome as it counts: a known miss does not fail the check."""
        if self.target.known_miss and self.outcome != "pass":
            return "known miss"
        return "undecided" if self.outcome == "timed out" else self.outcome

    @property
    def edge(self) -> float:
        """The point of the band that is nearest to the mean."""
        return min(max(self.estimate.mean, self.target.low), self.target.high)

    @property
    def message(self) -> str:
        late = self.mean.timeouts
        return self._against_the_band() + f" {late.in_words(noun_of(self.target.scenario))}." * bool(
            late.share
        )

    def _against_the_band(self) -> str:
        target, chance = self.target, self.mean.metric.is_chance
        value = exactly(self.estimate.mean, chance) if target.figure else in_words(self.estimate, chance)
        found = f"{metric_in_words(self.mean.metric)} is {value}"
        found += " on average" * (not chance and not target.figure)
        band = band_in_words(target.low, target.high, chance)
        if self.outcome == "pass":
            stale = " It is no longer a miss: remove known_miss." if target.known_miss else ""
            return f"{found}, within the target of {band}.{stale}"
        if self.outcome == "timed out":
            return (
                f"{found}, but with so many time-outs that cannot be held against {band}. "
                f"Raise the cap, or see in a replay why the {noun_of(target.scenario)} do not end."
            )
        if self.outcome == "undecided":
            return (
                f"{found}, too near the edge of {band} to call after {self.trials:,} "
                f"{noun_of(target.scenario)}. Widen the band, or raise max_trials."
            )
        gap = Estimate(*(end - self.edge for end in self.estimate))
        amount = figures(gap, chance)[0].lstrip("-") + " points" * chance
        if target.figure and not chance:
            amount = exactly(abs(gap.mean), chance)
        return f"{found}, {amount} {'above' if gap.mean > 0 else 'below'} the target of {band}."


def judge(targets: Sequence[Target], seed: int, first: int, limit: int, workers: Workers) -> list[Verdict]:
    """A verdict for each target, after `first` trials or more. They all hold, wherever each stops."""
    sizes = looks(first, limit)
    samples = [
        None if each.figure else Sample(each.scenario, each.metric, seed=seed, paired=True)
        for each in targets
    ]

    def verdict(target: Target, sample: Sample | None) -> Verdict:
        if sample is None:
            assert target.figure
            return Verdict(target, target.figure.mean(target.scenario), 1)
        return Verdict(target, sample.mean(target.metric), len(sizes) * len(targets))

    undecided = [(target, sample) for target, sample in zip(targets, samples, strict=True) if sample]
    for size in sizes:
        draw({sample: size for _, sample in undecided}, workers)
        undecided = [pair for pair in undecided if verdict(*pair).outcome == "undecided"]
    return list(map(verdict, targets, samples))
