"""Plays settings on one seed: as few trials as it takes to tell that one misses, or enough to quote it."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from oddsmith_sim.engine import BadInput, RuleError, Scenario

from ...execution.sampling import Effort, Sample, draw
from ...execution.workers import MAX_TRIALS, Workers
from ...stats.verdicts import Mean, Outcome
from ..saving import Encounter
from .goals import Goal
from .space import Point, Space, moved

FIRST_LOOK = 100
GROWTH = 3
ROUGH_TRIALS = 1000
EARLY_LOOKS = 10
"""The claims that a race's early looks count as. A setting that fits is dropped at one once in 2,000."""
LEAST_TRIALS, MOST_TRIALS = 20_000, 1_000_000
PARTS_OF_BAND = 20


@dataclass(frozen=True)
class Resolution:
    """How well a figure must be known. By default, to a twentieth of its band, or of a wider miss."""

    effort: Effort
    precise: Collection[Goal]
    """The goals that the effort's precision holds for."""

    def trials(self, goal: Goal, sample: Sample) -> int:
        """How many the sample is thought to need; at most those it has, once it has enough."""
        if self.effort.trials is not None:
            return int(self.effort.trials)
        is_precise = any(goal.metric is each.metric for each in self.precise)  # in any of its cases
        asked = self.effort.precision if is_precise else None
        least = LEAST_TRIALS if asked is None else 10 * FIRST_LOOK
        if sample.trials < least:
            return least
        if goal.seek and asked is None:
            return least
        tally = sample.tallies[goal.metric.name]
        usual = goal.width * max(1.0, goal.miss(tally.mean)) / PARTS_OF_BAND
        ratio = sample.estimate(goal.metric.name).half_width / (asked or usual)
        if ratio <= 1:
            return sample.trials
        # A rare event's interval shrinks as 1/n, not as its root.
        needed = 1.05 * sample.trials * min(ratio, 1e100) ** (2 if tally.variance else 1)
        if asked is not None and needed > MAX_TRIALS:
            raise BadInput(
                f"a precision of {asked:g} would take more than the limit of {MAX_TRIALS:,} trials."
            )
        return math.ceil(min(needed, MOST_TRIALS) if asked is None else needed)


class Samples:
    """The samples of one seed. Settings that do not differ in an encounter share its sample.

    The point None is today.
    """

    def __init__(
        self,
        space: Space,
        goals: Sequence[Goal],
        resolution: Resolution,
        seed: int,
        workers: Workers,
        as_played: Callable[[Scenario], Scenario] | None = None,
    ) -> None:
        self.space, self.resolution, self.seed, self.workers = space, resolution, seed, workers
        self.as_played = as_played
        self.goals: list[Goal] = []
        self.first_fault: BadInput | None = None
        self._metrics: dict[tuple[Encounter, str], tuple[str, ...]] = {}
        self._scenarios: dict[tuple[Encounter, str, str], Scenario] = {}
        self._samples: dict[tuple[int, tuple[str, ...]], Sample] = {}
        self._by_point: dict[tuple[Point | None, Goal], Sample] = {}
        self._exact: dict[tuple[int, str], Mean] = {}
        self._is_paired = any(goal.seek for goal in goals)
        self.add(goals)

    def add(self, goals: Sequence[Goal]) -> None:
        self.goals += goals
        for goal in (goal for goal in goals if not goal.figure):
            self._metrics[goal.place] = (*self._metrics.get(goal.place, ()), goal.metric.name)

    @property
    def played(self) -> list[Goal]:
        return [goal for goal in self.goals if not goal.figure]

    @property
    def trials(self) -> int:
        return sum(sample.trials for sample in self._samples.values())

    def scenario(self, point: Point | None, goal: Goal) -> Scenario:
        changes = {} if point is None else self.space.changes(point, goal.encounter)
        if (key := (*goal.place, repr(changes))) not in self._scenarios:
            scenario = self.space.apply(changes, goal.encounter).set(goal.case)
            self._scenarios[key] = self.as_played(scenario) if self.as_played else scenario
        return self._scenarios[key]

    def sample(self, point: Point | None, goal: Goal) -> Sample:
        if (point, goal) not in self._by_point:
            scenario, metrics = self.scenario(point, goal), self._metrics[goal.place]
            if (key := (id(scenario), metrics)) not in self._samples:
                self._samples[key] = Sample(scenario, metrics, seed=self.seed, paired=self._is_paired)
            self._by_point[point, goal] = self._samples[key]
        return self._by_point[point, goal]

    def needed(self, point: Point | None, goal: Goal) -> int:
        return 0 if goal.figure else self.resolution.trials(goal, self.sample(point, goal))

    def allows(self, point: Point) -> bool:
        """Whether the game takes these values together."""
        try:
            for goal in self.goals:
                (self.mean if goal.figure else self.sample)(point, goal)
        except RuleError:
            raise
        except BadInput as fault:
            self.first_fault = self.first_fault or fault
            return False
        return True

    def mean(self, point: Point | None, goal: Goal) -> Mean:
        if not goal.figure:
            return self.sample(point, goal).mean(goal.metric.name)
        scenario = self.scenario(point, goal)
        if (key := (id(scenario), goal.metric.name)) not in self._exact:
            self._exact[key] = goal.figure.mean(scenario)
        return self._exact[key]

    def outcome(self, point: Point | None, goal: Goal, claims: int) -> Outcome:
        return self.mean(point, goal).outcome(goal.low, goal.high, claims)

    def capped(self, point: Point) -> bool:
        return any(self.mean(point, goal).capped for goal in self.goals)

    def miss(self, point: Point) -> float:
        """A setting whose figure is only the cap is near to nothing."""
        misses = (goal.miss(self.mean(point, goal).tally.mean) for goal in self.goals)
        return math.inf if self.capped(point) else sum(misses)

    def is_idle(self, place: int) -> bool:
        """Whether a stat, moved by itself to either end, changes no figure in any of a few trials."""
        start, ends = self.space.start, (0, len(self.space.axes[place].values) - 1)
        points = [point for end in ends if self.allows(point := moved(start, place, end)) and point != start]
        if not points or not self.allows(start):
            return False
        for goal in (goal for goal in self.goals if goal.figure):
            if any(self.mean(point, goal).tally != self.mean(start, goal).tally for point in points):
                return False
        samples = [
            Sample(
                self.sample(point, goal).scenario,
                goal.metric.name,
                seed=self.seed,
                against=self.sample(start, goal).scenario,
            )
            for point in points
            for goal in self.played
        ]
        draw(
            dict.fromkeys(samples, min(ROUGH_TRIALS, self.resolution.effort.trials or ROUGH_TRIALS)),
            self.workers,
        )
        return all(sample.change(name).unchanged for sample in samples for name in sample.measures)

    def play(self, points: Iterable[Point], trials: int) -> None:
        trials = min(trials, int(self.resolution.effort.trials or trials))
        draw({self.sample(point, goal): trials for point in points for goal in self.played}, self.workers)

    def race(self, points: Sequence[Point]) -> dict[Point, Outcome]:
        """Each point plays on only while it has a target undecided, and none missed."""
        self.play(points, FIRST_LOOK)
        results: dict[Point, Outcome] = {}
        while len(results) < len(points):
            wanted: dict[Sample, int] = {}
            for point in points:
                if point not in results and (result := self._look(point, wanted)):
                    results[point] = result
            draw(wanted, self.workers)
        return results

    def _look(self, point: Point, wanted: dict[Sample, int]) -> Outcome | None:
        """The point's result; or None, with the trials for its next look added to `wanted`."""
        outcomes, more = set(), []
        for goal in self.goals:
            found = self.outcome(point, goal, EARLY_LOOKS)
            if found == "timed out" and self.mean(point, goal).trials < ROUGH_TRIALS:
                found = "undecided"  # so few say little of the share
            if found == "undecided":
                sample, needed = self.sample(point, goal), self.needed(point, goal)
                if needed > sample.trials:
                    more.append((sample, min(needed, GROWTH * sample.trials)))
                else:
                    found = self.outcome(point, goal, 1)
            if found in ("fail", "timed out"):
                return found
            outcomes.add(found)
        for sample, trials in more:
            wanted[sample] = max(trials, wanted.get(sample, 0))
        return None if more else "undecided" if "undecided" in outcomes else "pass"

    def measure(self, points: Sequence[Point | None]) -> None:
        """Play until every figure is as precise as was asked. Whether it fits has no say in when to stop."""
        while True:
            wanted: dict[Sample, int] = {}
            for point in points:
                for goal in self.played:
                    sample = self.sample(point, goal)
                    if (needed := self.resolution.trials(goal, sample)) > sample.trials:
                        wanted[sample] = max(needed, wanted.get(sample, 0))
            if not wanted:
                return
            draw(wanted, self.workers)
