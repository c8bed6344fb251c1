"""The one standard of proof: on shared dice, true 99 times in 100 all together, and in spite of time-outs."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from scipy.special import ndtri, stdtrit

from oddsmith_sim.rules import Metric

from .intervals import LEVEL, Estimate, Tally
from .timeouts import Timeouts

FALSE_ALARMS = 0.01
"""The chance, at most, that any verdict of one answer is false."""

RISES, FALLS, TOO_CLOSE = "rises", "falls", "too close to call"
UNSEEN, UNCHANGED, TIMED_OUT = "no change seen", "no change", "timed out"

Outcome = Literal["pass", "fail", "undecided", "timed out"]


def sure_level(claims: int) -> float:
    """The level at which so many intervals all hold at once (Bonferroni)."""
    return 1 - FALSE_ALARMS / max(1, claims)


def pairs(count: int) -> int:
    """The claims that are made by picking two of so many."""
    return count * (count - 1) // 2


def outcome(estimate: Estimate, low: float, high: float) -> Outcome:
    if low <= estimate.low and estimate.high <= high:
        return "pass"
    return "fail" if estimate.high < low or estimate.low > high else "undecided"


@dataclass(frozen=True, eq=False)
class Mean:
    """One metric over the trials of one scenario."""

    metric: Metric
    tally: Tally
    timeouts: Timeouts = field(default_factory=Timeouts)
    fingerprint: Callable[[], object] = object
    """Two means that share it have the same rows."""

    @property
    def trials(self) -> int:
        return self.tally.count

    @property
    def unfinished(self) -> float:
        """The share of trials whose value the cap may have changed. A count of time-outs has none."""
        return 0.0 if self.metric.timeout else self.timeouts.share

    @property
    def capped(self) -> bool:
        """Whether it shows only the cap, and so can be no answer."""
        return self.timeouts.most and not self.metric.timeout

    @property
    def doubt(self) -> float:
        """How far it might move if the timed-out trials were played out."""
        return self.unfinished * _reach(self.metric, self.tally)

    def estimate(self, level: float = LEVEL) -> Estimate:
        """A count for which the game states no bounds is taken not to go below 0, unless it has."""
        metric = self.metric
        least = 0 if metric.least is None and metric.kind == "int" else metric.least
        return self.tally.estimate(least, metric.most, level)

    def sure(self, claims: int) -> Estimate:
        """Where it lies, as one of so many claims, however the timed-out trials would have ended."""
        if self.capped:
            return Estimate(self.tally.mean, -math.inf, math.inf)
        mean, low, high = self.estimate(sure_level(claims))
        # A count's upper bound may be the cap itself.
        least = -math.inf if self.metric.least is None else min(low, self.metric.least)
        return Estimate(
            mean,
            max(least, low - self.doubt),
            min(1 if self.metric.is_chance else math.inf, high + self.doubt),
        )

    def outcome(self, low: float, high: float, claims: int) -> Outcome:
        """Against a band. It is "timed out" if the time-outs alone leave that open."""
        if self.capped:
            return "timed out"
        found = outcome(self.sure(claims), low, high)
        if found == "undecided" and 2 * self.estimate(sure_level(claims)).half_width < self.doubt:
            return "timed out"  # more trials would not settle it
        return found

    def __sub__(self, before: "Mean") -> "Change":
        return Change(self, before)


class ExactMean(Mean):
    """One that was worked out, with no trials."""

    def estimate(self, level: float = LEVEL) -> Estimate:
        return Estimate(*[self.tally.mean] * 3)

    @property
    def trials(self) -> int:
        return 0


@dataclass(frozen=True, eq=False)
class Change:
    """One mean less another, each with its groups. Their numbers of trials may differ."""

    after: Mean
    before: Mean

    @property
    def capped(self) -> bool:
        return self.after.capped or self.before.capped

    @cached_property
    def unchanged(self) -> bool:
        """Whether every trial came out the same in both."""
        return self.after.tally.groups == self.before.tally.groups

    @cached_property
    def impossible(self) -> bool:
        """Whether the rules cannot tell the two apart."""
        return self.unchanged and self.after.fingerprint() == self.before.fingerprint()

    @cached_property
    def tally(self) -> Tally:
        """Of the trials' differences, as if they had reached as far as the two scenarios' own values. Most
        trials differ little or not at all, which says little of the rare one that takes another course."""
        after, before = self.after.tally, self.before.tally
        assert after.groups and before.groups
        count, mean = min(after.count, before.count), after.mean - before.mean
        groups = len(after.groups.sums)
        spread = float(np.square(after.groups.errors - before.groups.errors).sum()) * count**2
        spread *= groups / (groups - 1) if count > groups else 1
        seen = max(after.largest, before.largest) - min(after.smallest, before.smallest)
        if spread <= 1e-18 * seen**2:  # one difference throughout, which is already taken to reach its bounds
            return Tally(count, mean * count, 0.0, mean, mean)
        least, most = self.bounds
        bottom, top = (
            (-seen if least is None else max(least, -seen)),
            (seen if most is None else min(most, seen)),
        )
        return Tally(count, mean * count, spread, bottom, top)

    @property
    def bounds(self) -> tuple[float | None, float | None]:
        after, before = self.after.metric, self.before.metric
        least = None if after.least is None or before.most is None else after.least - before.most
        most = None if after.most is None or before.least is None else after.most - before.least
        return least, most

    def estimate(self, level: float = LEVEL) -> Estimate:
        if self.impossible:
            return Estimate(0.0, 0.0, 0.0)
        assert self.after.tally.groups
        groups, tail = len(self.after.tally.groups.sums), (1 - level) / 2
        # The spread is known only from the groups, so Student's t stands in for the normal.
        stretch = float(stdtrit(groups - 1, tail) / ndtri(tail)) if self.tally.count > groups else 1.0
        return self.tally.stretched(stretch).estimate(*self.bounds, level)

    def sure(self, claims: int) -> Estimate:
        """Where it lies, as one of so many claims, however the timed-out trials would have ended."""
        mean, low, high = self.estimate(sure_level(claims))
        return Estimate(mean, low - self.doubt, high + self.doubt)

    @cached_property
    def doubt(self) -> float:
        """How far it might move if the timed-out trials were played out."""
        after, before = self.after, self.before
        if self.impossible:
            return 0.0
        if self.capped:
            return math.inf
        return (after.unfinished + before.unfinished) * _reach(after.metric, after.tally, before.tally)

    def lean(self, claims: int) -> int:
        """1 if it surely rises, -1 if it surely falls, and otherwise 0."""
        _, low, high = self.sure(claims)
        return (low > 0) - (high < 0)

    def verdict(self, claims: int) -> str:
        if self.impossible:
            return UNCHANGED
        if math.isinf(self.doubt):
            return TIMED_OUT
        if self.unchanged:
            return UNSEEN
        if lean := self.lean(claims):
            return RISES if lean > 0 else FALLS
        # Time-outs are to blame if luck alone would allow a verdict, or if more trials could not bring one.
        mean, low, high = self.estimate(sure_level(claims))
        is_late = low > 0 or high < 0 or self.doubt > max(abs(mean), (high - low) / 4)
        return TIMED_OUT if is_late else TOO_CLOSE


def _reach(metric: Metric, *tallies: Tally) -> float:
    """How far one trial's value might move if it were played out."""
    return 1.0 if metric.is_chance else max(t.largest for t in tallies) - min(t.smallest for t in tallies)


def shown(row: Mapping[Any, Any]) -> str:
    """A row's verdict, to stand beside its 95% interval, which may miss 0 where a stricter one did not."""
    if row["verdict"] == TOO_CLOSE and (row["low"] > 0 or row["high"] < 0):
        return f"may {'rise' if row['low'] > 0 else 'fall'}, not proven"
    return str(row["verdict"])
