"""Looks for settings that fit: in order of size while that is affordable, and otherwise by steering."""

import logging
import time
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

import numpy as np

from oddsmith_sim.engine import BadInput

from ...execution.progress import duration
from ...stats.verdicts import Outcome
from .goals import Goal
from .racing import ROUGH_TRIALS, Samples
from .space import Point
from .steering import Surrogate, single_moves

ENUMERATED = 5000
"""A space of up to so many settings is searched to its end."""
NEARBY = 200
"""The settings tried in order before steering begins, and after an answer for its alternatives."""
PROOF = 2000
"""A steered answer is checked against all smaller changes, if there are at most so many."""
FIRST_HEAT, LARGEST_HEAT = 4, 64
MOST_STEPS, PATIENCE, SCATTERED = 30, 4, 200
REPORT_SECONDS = 5
SETBACKS: tuple[Outcome, ...] = ("fail", "timed out", "undecided")

_log = logging.getLogger("oddsmith")


class Tuner:
    def __init__(self, racing: Samples, fresh: Samples, wanted: int) -> None:
        self.racing, self.fresh, self.wanted = racing, fresh, wanted
        self.space = racing.space
        self.results: dict[Point, Outcome | None] = {}
        """Of each point tried; None if the game does not take its values together."""
        self.answers: list[Point] = []
        self.nearest: list[Point] = []
        """With no answer, the settings that miss by least."""
        self.thorough = False
        """Whether every smaller change than the first answer was tried; with no answer, every change."""
        self._repeats = self.space.goes_beyond
        self._began = self._reported = 0.0

    def run(self) -> None:
        self.fresh.measure([None])
        self._began = self._reported = time.monotonic()  # compiling is over
        self._search()
        if not any(self.results.values()):
            raise BadInput(f"the game takes none of the settings tried. {self.racing.first_fault}")
        if not self.answers:
            self.nearest = self._nearest()
            # The race may leave open what the fresh dice settle.
            self.answers = sorted(filter(self.fits, self.nearest), key=self._precedence)

    def _precedence(self, point: Point) -> tuple[object, ...]:
        return self.space.order(point)

    def fits(self, point: Point) -> bool:
        return all(self.outcome(point, goal) == "pass" for goal in self.fresh.goals)

    def _search(self) -> None:
        in_order = self.space.smallest_first()
        small = self.space.size <= ENUMERATED
        self._scan(islice(in_order, ENUMERATED if small else NEARBY))
        self.thorough = small or bool(self.answers)
        if self.answers:
            self._scan(islice(in_order, NEARBY), for_alternatives=True)
        elif not small:
            self._steer()
            self._prove(in_order)
        if self.answers:
            self._fill()

    def outcome(self, point: Point | None, goal: Goal) -> Outcome:
        """On the fresh dice, as one of the answers that may be given."""
        return self.fresh.outcome(point, goal, self.wanted)

    def _nearest(self) -> list[Point]:
        """Ever fewer of them play ever more trials."""
        points = [point for point, result in self.results.items() if result]
        points = [point for point in points if self.results[point] != "timed out"] or points
        for kept, trials in ((8, 1000), (3, 5000), (1, 0)):
            points.sort(key=lambda point: (self.racing.miss(point), self.space.order(point)))
            points = points[: kept * max(self.wanted, 3)]
            self.racing.play(points, trials)
        # What is further off than today is no help.
        points = list(takewhile(self.space.changes, points[: self.wanted])) or points[:1]
        self.fresh.measure(points)
        return sorted(points, key=lambda point: (self.fresh.miss(point), self.space.order(point)))

    def _scan(self, points: Iterator[Point], for_alternatives: bool = False) -> None:
        size = FIRST_HEAT
        while len(self.answers) < (self.wanted if for_alternatives else 1):
            if not (heat := list(islice(points, size))):
                return
            self._try(heat)
            size = min(2 * size, LARGEST_HEAT)

    def _prove(self, in_order: Iterator[Point]) -> None:
        if self.answers:
            best = self.space.order(self.answers[0])
            smaller = list(islice(takewhile(lambda p: self.space.order(p) < best, in_order), PROOF + 1))
            self.thorough = len(smaller) <= PROOF
            for first in range(0, len(smaller) if self.thorough else 0, LARGEST_HEAT):
                self._try(smaller[first : first + LARGEST_HEAT])

    def _fill(self) -> None:
        """Where there are too few other ways, a longer step along the same way is an alternative too."""
        self._repeats = self.space.adds_to
        near = sorted(single_moves(self.space, self.answers[0]), key=self.space.order)
        in_order = islice(self.space.smallest_first(), len(self.results) + NEARBY)
        for point in in_order if self.thorough else near:
            if len(self.answers) == self.wanted:
                return
            self._try([point])

    def _try(self, points: Iterable[Point]) -> None:
        """Race those that could still be answers, and confirm the smallest that pass."""
        useful = sorted(filter(self._of_use, set(points)), key=self.space.order)
        self._race([point for point in useful if point not in self.results])
        for point in useful:
            if self.results[point] == "pass" and self._of_use(point):
                self._confirm(point)
        self._report()

    def _race(self, new: list[Point]) -> None:
        self.results |= dict.fromkeys(new)
        self.results |= self.racing.race([point for point in new if self.racing.allows(point)])

    def _of_use(self, point: Point) -> bool:
        if len(self.answers) == self.wanted and self.space.order(point) > self.space.order(self.answers[-1]):
            return False
        return not any(self._repeats(answer, point) for answer in self.answers)

    def _confirm(self, point: Point) -> None:
        if self._is_confirmed(point):
            others = [answer for answer in self.answers if not self._repeats(point, answer)]
            self.answers = sorted([point, *others], key=self.space.order)[: self.wanted]

    def _is_confirmed(self, point: Point) -> bool:
        self.fresh.measure([point])
        outcomes = {self.outcome(point, goal) for goal in self.racing.goals}
        if outcomes != {"pass"}:
            self.results[point] = next(each for each in SETBACKS if each in outcomes)
        return outcomes == {"pass"}

    def _steer(self) -> None:
        surrogate = Surrogate(self.racing, [goal for goal in self.racing.goals if not goal.seek])
        self._climb(surrogate)
        if not self.answers:  # nothing near today shows the way
            random = np.random.default_rng(self.racing.seed)
            counts = [len(axis.values) for axis in self.space.axes]
            self._try(map(tuple, random.integers(counts, size=(SCATTERED, len(counts))).tolist()))
            self._climb(surrogate)

    def _climb(self, surrogate: Surrogate) -> None:
        """Explore the most promising point, try what its single moves suggest, and go on while that helps."""
        explored: set[Point] = set()
        record, idle = (np.inf, np.inf), 0
        for _ in range(MOST_STEPS):
            most = self.space.cost(self.answers[0]) if self.answers else np.inf
            tried = [point for point, result in self.results.items() if result]
            tried = [point for point in tried if not self.racing.capped(point)] or tried
            hopeful = [point for point in tried if self.space.cost(point) <= most]
            misses = {point: 0.0 if point in self.answers else surrogate.miss(point) for point in hopeful}
            standing = most, min(misses.values(), default=np.inf)
            record, idle = (standing, 0) if standing < record else (record, idle + 1)
            waiting = [point for point in hopeful if point not in explored]
            if not waiting or idle == PATIENCE:
                return
            centre = min(waiting, key=lambda point: (misses[point], self.space.order(point)))
            explored.add(centre)
            moves = [move for move in single_moves(self.space, centre) if self.racing.allows(move)]
            self.racing.play([centre, *moves], ROUGH_TRIALS)
            self._try(chain(moves, surrogate.guesses(centre, moves) if moves else ()))

    def _report(self) -> None:
        now, tried = time.monotonic(), len(self.results)
        if now - self._reported > REPORT_SECONDS and 0 < tried < self.space.size:
            self._reported = now
            if self.answers:
                outlook = "one fits; looking for smaller changes and alternatives"
            elif self.space.size <= ENUMERATED:
                left = (now - self._began) * (self.space.size - tried) / tried
                outlook = f"about {duration(left)} to go if none fits"
            else:
                outlook = "steering towards the targets"
            _log.warning(f"tried {tried:,} of {self.space.size:,} settings: {outlook}")
