"""`--across`: the cases that one setting must fit, such as several party sizes, or all the readings."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from oddsmith_sim.engine import BadInput, Scenario, fold
from oddsmith_sim.names import nearest
from oddsmith_sim.scenario import split_path

from ...errors import located
from ...execution.values import Varied, axes_for, case_in_words, vary_options
from ..across import Across, across
from ..across.readings import open_questions, overlap
from ..conclusions import Conclusion
from ..saving import Encounter
from .goals import Goal
from .racing import Samples
from .search import Tuner
from .space import Point

ALL_READINGS = "readings"
MAX_CASES = 100
ADDED_AT_ONCE = 2
DEMANDING = 15
"""To look for a reading that an answer fails, so many times the trials that confirmed it are played."""


@dataclass(frozen=True)
class Cases:
    values: Mapping[Encounter, Mapping[str, list[Any]]]
    """Of each path that the encounter has, and does not set itself. Every mix of them is a case."""
    readings: Sequence[str] | None
    """The paths at or under which every reading must be fitted; None for all."""

    @classmethod
    def of(cls, given: Varied | None, encounters: Sequence[Encounter], varied: Sequence[str]) -> "Cases":
        asked = vary_options(given or (), "--across")
        values: dict[Encounter, dict[str, Any]] = {each: {} for each in encounters}
        readings: list[str] = []
        is_all = False
        with located("--across"):
            for path, listed in asked.items():
                if listed is None and fold(path) == ALL_READINGS:
                    is_all = True
                elif listed is None and _has_readings(encounters, path, varied):
                    readings.append(path)
                elif listed is None and _is_misspelt(encounters, path):
                    raise BadInput(f"there is no '{path}'. Did you mean '{ALL_READINGS}'?")
                else:
                    if clash := next((other for other in varied if overlap(path, other)), None):
                        raise BadInput(f"{clash} is varied, so it cannot also be a case to fit. Keep one.")
                    for encounter in _having(encounters, path):
                        values[encounter][path] = listed
            grids = {each: axes_for(each.scenario, own, MAX_CASES) for each, own in values.items()}
        return cls(grids, None if is_all else readings)

    @property
    def has_readings(self) -> bool:
        return self.readings is None or bool(self.readings)

    def spread(self, goals: Sequence[Goal]) -> Iterator[Goal]:
        """Each goal, in each case."""
        for goal in goals:
            scenario, axes = goal.encounter.scenario, self.values[goal.encounter]
            for values in product(*axes.values()):
                case = dict(zip(axes, values, strict=True))
                yield goal.under(case, _in_words(scenario, case)) if case else goal


def _in_words(scenario: Scenario, case: Mapping[str, Any]) -> str:
    return case_in_words((scenario.parameter(path), value) for path, value in case.items())


def _has_readings(encounters: Sequence[Encounter], path: str, varied: Sequence[str]) -> bool:
    found = (p for each in encounters for p in open_questions([each.scenario], varied, [path]))
    return any(len(split_path(parameter.path)) >= len(split_path(path)) for parameter in found)


def _is_misspelt(encounters: Sequence[Encounter], path: str) -> bool:
    return bool(nearest(path, [ALL_READINGS], 0.8)) and not any(_has(each, path) for each in encounters)


def _has(encounter: Encounter, path: str) -> bool:
    with suppress(BadInput):
        return bool(encounter.scenario.parameter(path))
    return False


def _having(encounters: Sequence[Encounter], path: str) -> list[Encounter]:
    if not (owners := [each for each in encounters if _has(each, path)]):
        encounters[0].scenario.parameter(path)  # it says what is wrong
    return [each for each in owners if not any(overlap(path, own) for own in each.pinned)] or owners


def conclusions(fresh: Samples, goals: Sequence[Goal], point: Point) -> dict[Conclusion, Goal]:
    """That the point meets each target; or with none, that it does better than today."""
    varied = [axis.path for axis in fresh.space.axes]
    targets, found = [goal for goal in goals if not goal.seek], {}
    for goal in targets or goals:
        scenario, mean = fresh.scenario(point, goal), fresh.mean(point, goal)
        if not goal.seek:
            made = Conclusion.of_band(scenario, mean, goal.low, goal.high)
        elif not goal.figure and (gain := mean - fresh.mean(None, goal)).lean(len(goals)) == goal.seek:
            made = Conclusion.of_change(fresh.scenario(None, goal), scenario, gain, goal.seek)
        else:
            continue
        found[made.about(goal.where, [*varied, *goal.encounter.pinned, *goal.case], goal.figure)] = goal
    return found


def fit_readings(tuner: Tuner, only: Sequence[str] | None) -> tuple[Tuner, Across]:
    """Tunes until no reading stands against an answer. Only those that did are played for every setting."""
    racing, fresh = tuner.racing, tuner.fresh
    targets = [goal for goal in fresh.goals if not goal.seek]
    while True:
        tuner.run()
        tried, new = [], list[Goal]()
        for point in tuner.answers:
            found, new = _against(tuner, targets, point, only)
            tried.append(found)
            if new:
                break
        if not new:
            return tuner, tried[0] if tried else Across()
        racing.add([goal for goal in new if racing.space.reaches(goal.encounter)])
        fresh.add(new)
        tuner = type(tuner)(racing, fresh, tuner.wanted)


def _against(
    tuner: Tuner, targets: Sequence[Goal], point: Point, only: Sequence[str] | None
) -> tuple[Across, list[Goal]]:
    """How the point fares, and the targets that it is next to be held to."""
    fresh = tuner.fresh
    made, known = conclusions(fresh, targets, point), {goal.name: goal for goal in fresh.goals}
    budget = DEMANDING * sum({repr(goal.place): fresh.mean(point, goal).trials for goal in targets}.values())
    found = across(list(made), budget, fresh.seed, fresh.workers, only)
    if found.fault:
        raise BadInput(f"--across: one of the readings breaks the game: {found.fault}")
    retrials, doubts = [], {}
    for each in found.in_order():
        goal = made[each.conclusion].under(each.reading.set, each.reading.words)
        if goal.name in known:
            mean, outcome = fresh.mean(point, known[goal.name]), tuner.outcome(point, known[goal.name])
            holds = {"pass": True, "fail": False}.get(outcome)
            each = replace(each, holds=holds, hidden="", estimate=mean.estimate(), trials=mean.trials)
        elif not each.holds:
            doubts[goal] = each.holds
        retrials.append(each)
    failed = [goal for goal, holds in doubts.items() if holds is False]
    return Across(retrials, found.untried), failed[:ADDED_AT_ONCE] or list(doubts)
