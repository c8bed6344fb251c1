"""`--most` and `--least`: of the settings that meet the targets, those that take a metric furthest."""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice, product

from ...stats.verdicts import Mean
from .racing import EARLY_LOOKS, FIRST_LOOK, GROWTH, ROUGH_TRIALS, Samples
from .search import ENUMERATED, LARGEST_HEAT, MOST_STEPS, Tuner
from .space import Point, moved
from .steering import single_moves

LOOK_TRIALS = 500_000
"""For all the settings that are left, at each look."""
FEWEST_KEPT = 4
"""Times the answers that are wanted."""
MOST_TRADES = 400


class Seeker(Tuner):
    """Where the metric is sought in several cases, the worst of them counts."""

    def __init__(self, racing: Samples, fresh: Samples, wanted: int) -> None:
        super().__init__(racing, fresh, wanted)
        self.sought = [goal for goal in racing.goals if goal.seek]
        self.sign = self.sought[0].seek
        self.level = 0
        """How many other settings cannot be told from the best."""

    def _search(self) -> None:
        if self.space.size <= ENUMERATED:
            self.thorough = True
            ranked = self._ranked(self._fitting(self.space.smallest_first()))
        else:
            super()._search()  # for a setting to start from
            self.thorough, ranked = False, self._ascend(self.answers)
        self.answers = []
        while not self.answers and ranked:
            self._choose(ranked)
            if not self.answers:
                ranked = self._ranked([point for point, result in self.results.items() if result == "pass"])

    def _fitting(self, points: Iterable[Point]) -> list[Point]:
        every = list(dict.fromkeys(points))
        new = [point for point in every if point not in self.results]
        for first in range(0, len(new), LARGEST_HEAT):
            self._race(new[first : first + LARGEST_HEAT])
            self._report()
        return [point for point in every if self.results[point] == "pass"]

    def _ascend(self, ranked: list[Point]) -> list[Point]:
        explored: set[Point] = set()
        while ranked and ranked[0] not in explored and len(explored) < MOST_STEPS + len(self.space.axes):
            explored.add(centre := ranked[0])
            moves = [*single_moves(self.space, centre), *islice(self._trades(centre), MOST_TRADES)]
            ranked = self._ranked(self._fitting([*ranked, *moves]))
        return ranked

    def _trades(self, centre: Point) -> Iterator[Point]:
        """A step of each of two stats: at the edge of a target, one must pay for the other."""
        if len(self.sought) < len(self.racing.goals):
            for (one, other), steps in product(
                combinations(range(len(centre)), 2), product((-1, 1), repeat=2)
            ):
                point = moved(moved(centre, one, centre[one] + steps[0]), other, centre[other] + steps[1])
                if all(0 <= at < len(axis.values) for at, axis in zip(point, self.space.axes, strict=True)):
                    yield point

    def _ranked(self, points: list[Point]) -> list[Point]:
        """The best few, the best first. Ever fewer of them play ever more trials."""
        trials = FIRST_LOOK
        while points:
            self.racing.play(points, trials)
            points = sorted(
                points, key=lambda point: (-self._score(self._worst(point)), self.space.order(point))
            )
            needed = max(self.racing.needed(points[0], goal) for goal in self.sought)
            if trials >= needed:
                break
            points = self._without_twins(points) if trials >= ROUGH_TRIALS else points
            scores = {self._score(self._worst(point)): point for point in points}
            trials, last = min(GROWTH * trials, needed), list(scores.values())[: self.wanted][-1]
            hopeful = [point for point in points if not self._is_behind(point, last, EARLY_LOOKS)]
            points = hopeful[: max(FEWEST_KEPT * self.wanted, LOOK_TRIALS // trials)]
            self.thorough &= len(points) == len(hopeful)  # one that is dropped unbeaten may be the best
        return points

    def _without_twins(self, points: list[Point]) -> list[Point]:
        """Of those that came out alike in every trial, the first stands for all; unless the trials all came
        out one way, which may hide a rare difference."""
        kept: list[Point] = []
        for point in points:
            mean = self._worst(point)
            if not (kept and mean.tally.variance and (mean - self._worst(kept[-1])).unchanged):
                kept.append(point)
        return kept

    def _choose(self, ranked: list[Point]) -> None:
        """Of those that cannot be told from the best, the smallest change comes first."""
        level = sorted((p for p in ranked if not self._is_behind(p, ranked[0], 1)), key=self.space.order)
        self.level = len(level) - 1
        for point in dict.fromkeys([*level, *ranked]):
            if self.answers and not self.space.changes(point):
                break  # today is no alternative, and nor is what does worse
            is_needless = any(
                self.space.goes_beyond(answer, point) or self.space.adds_to(answer, point)
                for answer in self.answers
            )
            if len(self.answers) < self.wanted and not is_needless and self._is_confirmed(point):
                self.answers.append(point)
        self.answers[1:] = sorted(self.answers[1:], key=self._precedence)

    def _precedence(self, point: Point) -> tuple[object, ...]:
        """The best on the fresh dice comes first."""
        score = min(self._score(self.fresh.mean(point, goal)) for goal in self.sought)
        return -score, self.space.order(point)

    def _score(self, mean: Mean) -> float:
        """Time-outs count against it."""
        return self.sign * mean.tally.mean - mean.doubt

    def _worst(self, point: Point) -> Mean:
        return min((self.racing.mean(point, goal) for goal in self.sought), key=self._score)

    def _is_behind(self, point: Point, other: Point, claims: int) -> bool:
        own, theirs = self._worst(point), self._worst(other)
        if not own.trials:
            return self._score(own) < self._score(theirs)
        return (theirs - own).lean(claims) == self.sign
