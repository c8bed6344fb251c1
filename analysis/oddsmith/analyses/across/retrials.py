"""Tries conclusions under the other readings, within a budget of trials. docs/readings.md has the method."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby, zip_longest

import numpy as np

from oddsmith_sim.engine import BadInput, RuleError, Runner, Scenario
from oddsmith_sim.rules import Metric

from ...execution.counts import runner_for
from ...execution.measures import measures_of
from ...execution.sampling import Sample, draw
from ...execution.workers import Workers
from ...stats.intervals import Estimate
from ...stats.pairing import Groups
from ...stats.verdicts import Change, Mean
from ..conclusions import NEXT_TO_NOTHING, Conclusion
from .readings import OtherReading, kind_of, open_questions, other_readings, read_as

FIRST_SHARE = 1 / 3
"""Of the budget, for a first look at every reading."""
LEAST_LOOK, LARGEST_FIRST_LOOK = 50, 2000
GROWTH, LOOKS = 3, 5
MOST_READINGS = 150
"""Past so many, no more assumed values are tried: each takes time to set up."""
FREE_SET_UPS, SET_UP_TRIALS = 120, 1500
"""So many scenarios are set up in the time that the program takes to start. Any more cost trials."""
UNKNOWN = Estimate(math.nan, -math.inf, math.inf)
STUCK = 0.01
"""A chance within this of an end has no room to move."""


class _Probe(Sample):
    """Is set up once, and remembers its means at each look. `like` is the same under today's reading."""

    def __init__(self, scenario: Scenario, names: Sequence[str], seed: int, like: "_Probe | None") -> None:
        super().__init__(scenario, like.measures if like else names, seed=seed, paired=True)
        self._ready = runner_for(scenario, self._counts, self._detail)
        if like and self._ready.metrics != like._ready.metrics:  # it has other bounds
            self.measures = measures_of(scenario, names)
        self.fingerprint = cache(self._ready.fingerprint)
        self.at: dict[int, dict[str, Mean]] = {}

    def _runner(self) -> Runner:
        return self._ready

    def remember(self) -> None:
        self.at[self.trials] = {name: self.mean(name) for name in self.measures}

    def differs_from(self, other: "_Probe") -> bool:
        """In any metric of any trial of the first look."""
        own, theirs = (each.at[min(each.at)] for each in (self, other))
        return any(not (own[name] - theirs[name]).unchanged for name in own)


@dataclass(eq=False)
class Retrial:
    """One conclusion under one other reading."""

    conclusion: Conclusion
    reading: OtherReading
    probes: Sequence[_Probe] = field(default=(), repr=False)
    controls: Sequence[_Probe] = field(default=(), repr=False)
    """The same scenarios under today's reading."""
    holds: bool | None = None
    hidden: str = ""
    """Why no number of trials would tell: "timed out", "near 0%" or "near 100%"."""
    estimate: Estimate = UNKNOWN
    trials: int = 0
    in_play: bool = False
    """Whether the reading was seen to change the metric in any trial."""
    moves_it: bool = False
    """Whether the reading itself surely moves the metric."""

    @property
    def is_open(self) -> bool:
        return self.holds is None and not self.hidden

    @property
    def counts(self) -> bool:
        """Whether it is worth a word. An assumed value is only if it matters."""
        return self.reading.kind != "assumed" or self.moves_it or self.holds is False

    @property
    def lateness(self) -> int:
        """The least goes next: one that seems to fail sooner, and one that may not matter later."""
        seems_to_fail = self.in_play and self.conclusion.miss(self.estimate.mean) > 0
        return int(self.trials * GROWTH ** (0 if seems_to_fail else 1 if self.counts else 3))

    def judge(self, claims: int) -> None:
        """A verdict, once given, stands."""
        conclusion, pairs = self.conclusion, self._beside(self.conclusion.metric.name)
        means, usual = zip(*pairs, strict=True)
        shifts = [own - control for own, control in pairs]
        self.in_play = not all(shift.unchanged for shift in shifts)
        if all(shift.impossible for shift in shifts):
            self.holds, self.estimate = True, conclusion.found.estimate()
            return
        self.moves_it = self.moves_it or any(shift.lean(1) for shift in shifts)
        direct = means[1] - means[0] if conclusion.is_change else means[0]
        sure, self.estimate = direct.sure(claims), direct.estimate()
        if not any(each.doubt for each in (*means, *usual, conclusion.found)):
            # Today's figure is well known, and most readings change few trials: their sum is often keener.
            shift = (
                _as_mean(direct) - _as_mean(usual[1] - usual[0]) if isinstance(direct, Change) else shifts[0]
            )
            summed = _sum(conclusion.found.sure(claims), shift.sure(claims))
            if summed.half_width < sure.half_width:
                sure, self.estimate = summed, _sum(conclusion.found.estimate(), shift.estimate())
                if conclusion.metric.is_chance and not conclusion.is_change:
                    self.estimate = Estimate(*(min(1.0, max(0.0, end)) for end in self.estimate))
        if self.is_open:
            self.holds = conclusion.holds_for(sure)
            if self.holds is None and (direct.capped or direct.doubt > 4 * direct.estimate().half_width):
                self.hidden = "timed out"
            elif not self.holds and (end := self._stuck_at(means, claims)):
                self.holds, self.hidden = None, f"near {end}"

    def _stuck_at(self, means: Sequence[Mean], claims: int) -> str:
        """A chance that has no room to move hides a change, and says nothing against it."""
        conclusion = self.conclusion
        if conclusion.kind != "moves" or not conclusion.metric.is_chance:
            return ""
        change = means[1] - means[0]
        if change.impossible or change.lean(claims):
            return ""
        for words, end in (("0%", 0), ("100%", 1)):
            usual, own = (
                max(abs(mean.tally.mean - end) for mean in each) for each in (conclusion.means, means)
            )
            room = min(STUCK, NEXT_TO_NOTHING * usual)
            if self.holds is False:  # the change is gone, and this may be why
                room = max(room, 2 * NEXT_TO_NOTHING * abs(conclusion.found.estimate().mean))
            if own < room and (self.holds is False or self.trials * room >= 3):
                return words
        return ""

    def _beside(self, name: str) -> list[tuple[Mean, Mean]]:
        pairs = zip(self.probes, self.controls, strict=True)
        return [(own.at[self.trials][name], usual.at[self.trials][name]) for own, usual in pairs]


def _sum(first: Estimate, second: Estimate) -> Estimate:
    return Estimate(*(a + b for a, b in zip(first, second, strict=True)))


def _as_mean(change: Change) -> Mean:
    """Of the trials' differences, so that it can be compared with another change."""
    after, before = change.after.tally.groups, change.before.tally.groups
    assert after and before
    sums = np.subtract(after.sums, before.sums, dtype=np.float64)
    tally = replace(change.tally, groups=Groups(sums, after.count, after.moment - before.moment))
    least, most = change.bounds
    return Mean(Metric("", "", "float", least=least, most=most), tally)


@dataclass
class Retrials:
    """Of conclusions about the same scenarios. It plays `budget` trials at most, on the dice of `seed`."""

    conclusions: Sequence[Conclusion]
    budget: int
    seed: int
    workers: Workers
    beside: int = 1
    """How many such groups one answer has. Their verdicts all hold together."""
    untried: int = 0
    """The assumed values for which the budget had no room."""
    trials: int = 0
    set_ups: int = 0

    def __post_init__(self) -> None:
        self.scenarios = self.conclusions[0].scenarios
        self.played = [each for each in self.conclusions if not each.figure]

    def run(self, only: Sequence[str] | None = None) -> list[Retrial]:
        """Under the readings at or under the paths `only`: by default, all."""
        readings = self._readings(only)
        retrials = [*self._worked_out(readings), *(self._race(readings) if self.played and readings else ())]
        return [each for each in retrials if each.counts]

    def _readings(self, only: Sequence[str] | None) -> list[OtherReading]:
        *others, last = self.scenarios
        room = self.budget // (2 * LEAST_LOOK * len(self.scenarios)) if self.played else MOST_READINGS
        readings: list[OtherReading] = []
        for parameter in open_questions(self.scenarios, self.conclusions[0].asked, only):
            if len(readings) >= min(room, MOST_READINGS) and kind_of(parameter) == "assumed":
                self.untried += 1
            else:
                readings += other_readings(last, parameter, others)
        return readings

    def _worked_out(self, readings: Sequence[OtherReading]) -> Iterator[Retrial]:
        for conclusion in self.conclusions:
            for reading in readings if conclusion.figure else ():
                with _unless_senseless():
                    assert conclusion.figure
                    found = conclusion.figure.mean(reading.scenario).estimate()
                    moves_it = found != conclusion.found.estimate()
                    holds = conclusion.holds_for(found)
                    yield Retrial(conclusion, reading, (), (), holds, "", found, 0, moves_it, moves_it)

    def _race(self, readings: Sequence[OtherReading]) -> list[Retrial]:
        looks = (len(readings) + 1) * len(self.scenarios)
        first = max(1, min(LARGEST_FIRST_LOOK, int(FIRST_SHARE * self.budget / looks)))
        played = retrials = self._screened(readings, first)
        self.budget -= min(self.budget // 2, SET_UP_TRIALS * max(0, self.set_ups - FREE_SET_UPS))
        claims, last = len(retrials) * self.beside * LOOKS, first * GROWTH ** (LOOKS - 1)
        while played:
            for each in played:
                each.judge(claims)
            waiting = [each for each in retrials if each.is_open and each.trials < last]
            played = self._next(waiting) or self._next(
                [each for each in _quoted(retrials) if each.trials < first * GROWTH**2]
            )
        return retrials

    def _screened(self, readings: Sequence[OtherReading], first: int) -> list[Retrial]:
        """After a first look, without the assumed values that changed no trial. To set a scenario up takes as
        long as that look, so those that are idle in the last scenario are tried all at once in the other."""
        names = list(dict.fromkeys(each.metric.name for each in self.played))
        *others, last = controls = [_Probe(own, names, self.seed, None) for own in self.scenarios]

        def probe(control: _Probe, some: Sequence[OtherReading]) -> _Probe | None:
            self.set_ups += 1
            with _unless_senseless():
                own = some[0].scenario if control is last else read_as(control.scenario, some)
                made = control if own is control.scenario else _Probe(own, names, self.seed, control)
                return control if made.fingerprint() == control.fingerprint() else made
            return None

        found = {each: [made] for each in readings if (made := probe(last, [each]))}
        self._play([*controls, *(probes[0] for probes in found.values())], first)
        idle = [each for each in found if each.kind == "assumed" and not found[each][0].differs_from(last)]
        for control in others:
            by_path = (list(same) for _, same in groupby(idle, lambda each: each.parameter.path))
            packs = [list(filter(None, pack)) for pack in zip_longest(*by_path)]
            packed = [probe(control, pack) for pack in packs]
            self._play(filter(None, packed), first)
            quiet = (
                pack
                for pack, made in zip(packs, packed, strict=True)
                if made and not made.differs_from(control)
            )
            idle = [each for pack in quiet for each in pack]
            found = {
                each: [made, *probes]
                for each, probes in found.items()
                if each not in idle and (made := probe(control, [each]))
            }
            self._play((probes[0] for probes in found.values()), first)
        return [
            Retrial(conclusion, reading, probes, controls, trials=first)
            for reading, probes in found.items()
            if reading.kind != "assumed" or any(map(_Probe.differs_from, probes, controls))
            for conclusion in self.played
        ]

    def _next(self, waiting: Sequence[Retrial]) -> list[Retrial]:
        """Gives another look to the first in line that the budget has room for, and to their equals."""
        chosen: list[Retrial] = []
        wanted: dict[_Probe, int] = {}
        for each in sorted(waiting, key=lambda each: (each.lateness, each.trials)):
            if chosen and (each.lateness, each.trials) != (chosen[0].lateness, chosen[0].trials):
                break
            more = wanted | dict.fromkeys([*each.probes, *each.controls], GROWTH * each.trials)
            if self.trials + _cost(more) <= self.budget:
                chosen, wanted = [*chosen, each], more
        if chosen:
            self._play(wanted, GROWTH * chosen[0].trials)
        for each in chosen:
            each.trials *= GROWTH
        return chosen

    def _play(self, probes: Iterable[_Probe], trials: int) -> None:
        wanted = {probe: trials for probe in probes if probe.trials < trials}
        self.trials += _cost(wanted)
        draw(dict(wanted.items()), self.workers)
        for probe in wanted:
            probe.remember()


@contextmanager
def _unless_senseless() -> Iterator[None]:
    """Passes over a reading that the scenario refuses, or under which there is no such metric."""
    try:
        yield
    except RuleError:
        raise
    except BadInput:
        pass


def _cost(wanted: Mapping[_Probe, int]) -> int:
    return sum(max(0, size - probe.trials) for probe, size in wanted.items())


def _quoted(retrials: Sequence[Retrial]) -> list[Retrial]:
    """Those whose figures the summary gives: the worst failure, or else the least and the most."""
    if failed := [each for each in retrials if each.holds is False]:
        return [min(failed, key=precedence)]
    held = sorted((each for each in retrials if each.holds and each.counts), key=lambda e: e.estimate.mean)
    return list(dict.fromkeys(held[:1] + held[-1:]))


def precedence(retrial: Retrial) -> tuple[int, bool, bool, float]:
    """Failures come first, and of them the rulings and tactics, the worst first."""
    conclusion = retrial.conclusion
    unit = 0.5 if conclusion.metric.is_chance else math.sqrt(conclusion.means[-1].tally.variance) or 1
    miss, is_assumed = conclusion.miss(retrial.estimate.mean) / unit, retrial.reading.kind == "assumed"
    return [False, None, True].index(retrial.holds), not retrial.in_play, is_assumed, -miss
