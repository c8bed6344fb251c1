"""Watches a few trials uncompiled, to learn which choices come up, what they look like, and what is taken."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsmith_sim.engine import Hushed, Report, Runner, Side, TacticalScenario, play_uncompiled
from oddsmith_sim.rules import Witness
from oddsmith_sim.tactics import CHOICE, NEVER, Choice, Weighed

from ...execution.workers import Workers
from .layers import by_luck, searched

STEPS = 45_000
"""The dice, lines and options after which no further trial is begun: about a third of a second."""
MOST_STEPS = 150_000
"""A trial is cut short here."""
MOST_TRIALS = 500
MOST_DECISIONS, MOST_OPTIONS = 4000, 12
RARE = 30
"""With fewer decisions of a kind, more are looked for."""
SCOUTED = 1000

Seen = tuple[Mapping[str, Any], list[Weighed]]
"""What the chooser saw, and the options that differ, with the one taken first."""


@dataclass(frozen=True)
class Decisions:
    """Those of one kind. Each array has a row for each, and a column for each option that differs from the
    rest, in the order offered. A short row is filled up with its first option."""

    choice: Choice
    facts: dict[str, NDArray[Any]]
    scores: NDArray[np.float64]
    is_real: NDArray[np.bool_]
    taken: NDArray[np.intp]
    per_trial: float

    @classmethod
    def of(
        cls, choice: Choice, seen: Sequence[tuple[Mapping[str, Any], list[Weighed]]], per_trial: float
    ) -> "Decisions":
        seen = seen[:: -(-len(seen) // MOST_DECISIONS)]
        counts = np.array([len(options) for _, options in seen])
        rows = [[*options, *[options[0]] * (counts.max() - len(options))] for _, options in seen]
        scores = np.array([[each.score for each in row] for row in rows], float)
        facts = {
            fact.name: np.array([[each.facts[fact.name] for each in row] for row in rows])
            for fact in choice.of_each
        }
        for fact in choice.sees:
            facts[fact.name] = np.broadcast_to([[sees[fact.name]] for sees, _ in seen], scores.shape)
        return cls(
            choice, facts, scores, np.arange(counts.max()) < counts[:, None], scores.argmax(1), per_trial
        )

    def __len__(self) -> int:
        return len(self.taken)

    @property
    def names(self) -> NDArray[np.str_]:
        return self.facts[self.choice.of_each[0].name]

    def of_taken(self, values: NDArray[Any]) -> NDArray[Any]:
        return values[np.arange(len(self)), self.taken]

    def tally(self) -> dict[str, tuple[int, int]]:
        """For each name, the commonest first: how often it was offered beside another, and then taken."""
        names, found = self.names, {}
        is_open = (names != names[:, :1]).any(1)
        for name in dict.fromkeys(names[is_open].ravel().tolist()):
            offered, taken = (names[is_open] == name).any(1), self.of_taken(names)[is_open] == name
            found[name] = int(offered.sum()), int(taken.sum())
        return dict(sorted(found.items(), key=lambda each: -each[1][0]))


@dataclass(frozen=True)
class Watched:
    decisions: dict[Side, list[Decisions]]
    steps: float
    """Of a trial: a measure of its time that is the same on any machine."""


class _Enough(BaseException):
    """Not an Exception, which would be taken for a crash in the rules."""


class _Watcher(Witness):
    def __init__(self) -> None:
        self.seen: dict[tuple[str, str], list[Seen]] = defaultdict(list)
        self.steps = self.trials = 0

    def watch(self, scenario: TacticalScenario, seed: int, numbers: Iterable[int], steps: int) -> "_Watcher":
        with suppress(_Enough), Hushed():
            for number in numbers:
                if self.steps < steps:
                    self.trials += 1
                    play_uncompiled(scenario, seed, number, self)
        return self

    def _count(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MOST_STEPS:
            raise _Enough

    def rolled(self, sides: int, face: Any) -> Any:
        self._count(1)
        return face

    def told(self, words: Callable[[], str], report: Report | None = None) -> None:
        self._count(1)
        if report is not None and report.event == CHOICE:
            told = report.details
            self._count(len(told["weighed"]) * (1 + len(told["weighed"][0].facts) // 4))
            if (options := _distinct(told["weighed"]))[1:]:
                self.seen[told["side"], told["choice"]].append((told["sees"], options))


def _distinct(weighed: Sequence[Weighed]) -> list[Weighed]:
    """Those that are allowed, and of those that look alike, the best. Of too many, the best few."""
    best: dict[tuple[Any, ...], tuple[int, Weighed]] = {}
    for place, each in sorted(enumerate(weighed), key=lambda pair: -pair[1].score):
        if each.score > NEVER and len(best) < MOST_OPTIONS:
            best.setdefault(tuple(each.facts.values()), (place, each))
    return [each for _, each in sorted(best.values(), key=lambda pair: pair[0])]


def watch(scenario: TacticalScenario, sides: Sequence[Side], seed: int, workers: Workers) -> Watched:
    watcher = _Watcher().watch(scenario, seed, range(MOST_TRIALS), STEPS)
    decisions: dict[Side, list[Decisions]] = {side: [] for side in sides}
    for side in sides:
        for choice in searched(side):
            seen = watcher.seen[side.name, choice.name]
            per_trial = len(seen) / watcher.trials
            if len(seen) < RARE and (choice.of_each[1:] or choice.options(scenario)[1:]):
                seen = max(seen, _scout(scenario, side, choice, seed, workers), key=len)
            if seen:
                decisions[side].append(Decisions.of(choice, seen, per_trial))
    return Watched(decisions, max(1, watcher.steps / watcher.trials))


def _scout(scenario: TacticalScenario, side: Side, choice: Choice, seed: int, workers: Workers) -> list[Seen]:
    """A rare choice is in the trials that end otherwise when it is left to luck. Some come up only after
    other choices than the side makes today."""
    others = [each for each in searched(side) if each is not choice]
    for setting in (scenario, *[by_luck(scenario, side, *others)] * bool(others)):
        runners = map(Runner, (setting, by_luck(setting, side, choice)))
        usual, lucky = workers.map(partial(Runner.rows, each, seed, 0, SCOUTED) for each in runners)
        numbers = np.flatnonzero(np.any([usual[name] != lucky[name] for name in usual], axis=0))
        if seen := _Watcher().watch(setting, seed, numbers.tolist(), STEPS // 3).seen[side.name, choice.name]:
            return seen
    return []
