"""Turns what a search found into its result."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import pandas as pd

from oddsmith_sim.engine import BadInput, join_path
from oddsmith_sim.scenario import Auto, parameters_at, split_path
from oddsmith_sim.wording import counted

from ...execution.differences import values_of
from ...execution.measures import noun_of
from ...execution.values import case_in_words, change_in_words, values_in_words, written
from ...io.sources import Sources
from ...render.metrics import metric_in_words
from ...stats import timeouts
from ..estimates import moved
from .goals import Goal
from .result import Solution, Tuning
from .search import Tuner
from .seeking import Seeker
from .space import AS_IT_IS, Point, Space

MOST_CLOSE_CALLS = 3


def answer_of(tuner: Tuner, title: str, given: int, left_out: list[str]) -> tuple[Tuning, Point]:
    """With the setting that it gives first."""
    fresh, space = tuner.fresh, tuner.space
    parameters = {axis.path: next(iter(axis.reach)).scenario.parameter(axis.path) for axis in space.axes}
    names = {path: parameter.label for path, parameter in parameters.items()}

    def in_words(settings: Mapping[str, Any]) -> str:
        return case_in_words((parameters[path], value) for path, value in settings.items())

    sought = next((goal for goal in fresh.goals if goal.seek), None)
    fitting = list(filter(tuner.fits, tuner.answers))
    points = fitting or tuner.answers or tuner.nearest
    rows = []
    for number, point in enumerate(points, 1):
        for goal in fresh.goals:
            rest = {"change": space.cost(point), "fits": bool(fitting), **_figures(tuner, point, goal)}
            # A game may have a parameter with the name of one of our columns.
            stats = {
                f"set.{p}" if p in (*rest, "solution") else p: v for p, v in space.settings(point).items()
            }
            rows.append({"solution": number, **stats, **rest})
    close = [
        point
        for point, result in tuner.results.items()
        if result == "undecided"
        and not (fitting and (sought or space.order(point) >= space.order(fitting[0])))
    ]
    settings: list[Solution] = [
        {
            "set": {path: value for path, value in space.settings(point).items() if value is not AS_IT_IS},
            "changes": space.changes(point),
            "change": space.cost(point),
        }
        for point in points
    ]
    # A stat that the trials never read may still count in another case, or in an exact table.
    may_count = any(goal.case or (goal.figure and (fitting or _varies(tuner, goal))) for goal in fresh.goals)
    unread = {} if may_count else space.out_of_play()
    idle = {path: f"Changing {names[path]} does nothing: {why}." for path, why in unread.items()}
    for place, axis in enumerate(() if fitting else space.axes):
        if axis.path not in idle and tuner.racing.is_idle(place):
            idle[axis.path] = f"Changing {names[axis.path]} by itself made no difference in any trial."
    late = sorted(
        (point for point, result in tuner.results.items() if result == "timed out"), key=space.order
    )
    played = {
        in_words(changes) if (changes := point and space.changes(point)) else "as it is": max(
            (fresh.mean(point, goal).timeouts for goal in fresh.goals), key=lambda each: each.share
        )
        for point in [None, *points]
    }
    scenario = fresh.goals[0].encounter.scenario
    findings = [*idle.values(), *timeouts.findings(played, noun_of(scenario))]
    if isinstance(tuner, Seeker) and fitting:
        findings += _gains(tuner)
    if late:
        count, example = counted(len(late), "setting"), in_words(space.settings(late[0]))
        findings.append(f"{count} timed out too often to be an answer, as it did {example}.")
    too_close = [space.changes(point) for point in sorted(close, key=space.order)[:MOST_CLOSE_CALLS]]
    shown = [*(each["changes"] for each in settings), *too_close]
    words, values = {}, {}
    for axis in space.axes:
        parameter, tried = parameters[axis.path], [each[axis.path] for each in shown if axis.path in each]
        was = None if axis.today is AS_IT_IS else axis.today
        words[axis.path] = {written(to): change_in_words(parameter, was, to) for to in tried}
        values[axis.path] = values_in_words(parameter, [*tried, *[was] * (was is not None)])
    answer = Tuning(
        frame=pd.DataFrame(rows),
        title=title,
        subject=title,
        findings=findings,
        system=scenario.system,
        noun=noun_of(scenario),
        seed=fresh.seed,
        fits=bool(fitting),
        solutions=settings if fitting else [],
        nearest=[] if fitting else settings,
        today={
            "set": {axis.path: axis.today for axis in space.axes},
            "targets": [_figures(tuner, None, goal) for goal in fresh.goals],
        },
        names=names,
        words=words,
        values=values,
        edits=_edits(space, points[0]) if fitting else [],
        too_close=too_close,
        out_of_reach=[goal.name for goal in fresh.goals if goal not in tuner.racing.goals],
        out_of_play=list(idle),
        left_out=left_out,
        targets_given=given,
        sought={"end": "most" if sought.seek > 0 else "least", "label": sought.metric.label}
        if sought
        else None,
        redrawn=_redrawn(space, points),
        settings=space.size,
        tried=len(tuner.results),
        refused=sum(result is None for result in tuner.results.values()),
        thorough=tuner.thorough,
        trials=tuner.racing.trials + fresh.trials,
    )
    return answer, points[0]


def _edits(space: Space, point: Point) -> list[str]:
    edits = []
    for encounter in dict.fromkeys(each for axis in space.axes for each in axis.reach if each.source):
        old, tuned = values_of(encounter.scenario), space.apply(space.changes(point, encounter), encounter)
        follows = {key for key, value in tuned.fields().items() if isinstance(value, Auto)}
        with suppress(BadInput):  # as when the file has been broken meanwhile
            sources = Sources(encounter.source or "", encounter.folder)
            for path, value in values_of(tuned).items():
                if old.get(path) != value and path not in follows:
                    edits += [spot.edit(value) for spot in sources.of(path)]
    return sorted(set(filter(None, edits)), key=edits.index)


def _varies(tuner: Tuner, goal: Goal) -> bool:
    """Whether an exact figure was not the same for every setting that was tried."""
    tried = (point for point, result in tuner.results.items() if result)
    return len({tuner.racing.mean(point, goal).tally.mean for point in tried}) > 1


def _figures(tuner: Tuner, point: Point | None, goal: Goal) -> dict[str, Any]:
    mean = tuner.fresh.mean(point, goal)
    return {
        "target": goal.name,
        "metric": goal.metric.name,
        **mean.estimate()._asdict(),
        "band_low": goal.low,
        "band_high": goal.high,
        "verdict": tuner.outcome(point, goal),
        "trials": mean.trials,
        "timed_out": mean.timeouts.timed_out,
        "label": goal.metric.label,
        "is_chance": goal.is_chance,
    }


def _gains(seeker: Seeker) -> list[str]:
    best, fresh, told = seeker.answers[0], seeker.fresh, []
    (goal, *others), level = seeker.sought, seeker.level
    if not (others or goal.figure):
        gain = fresh.mean(best, goal) - fresh.mean(None, goal)
        if lean := gain.lean(1):
            told.append(
                f"With it, {metric_in_words(goal.metric)} {'rises' if lean > 0 else 'falls'} {moved(gain)}."
            )
    if level:
        doubt = "" if goal.figure else ", as far as these trials can tell"
        told.append(f"Other settings do as well{doubt}. This is the smallest change of them.")
    return told


def _redrawn(space: Space, points: Sequence[Point]) -> dict[str, list[str]]:
    rows = {}
    for axis in space.axes:
        encounter = next(iter(axis.reach))
        if encounter.scenario.parameter(axis.path).edge:
            each = [
                encounter.scenario,
                *(space.apply(space.changes(p, encounter), encounter) for p in points),
            ]
            for row in parameters_at(encounter.scenario, join_path([*split_path(axis.path)[:-2], "*"])):
                if row.kind == "rolls":
                    rows[row.label] = [scenario.get(row.path) for scenario in each]
    return rows
