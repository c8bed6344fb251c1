"""`tune`: the smallest change that meets some targets. docs/tuning.md has the method."""

import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import pandas as pd

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.wording import counted

from ...execution.measures import headline, noun_of
from ...execution.sampling import Effort
from ...execution.values import Varied, settings_in_words, vary_options
from ...execution.workers import MAX_SEED, Workers, whole
from ...io.loading import load, set_with_sheets
from ...stats import timeouts
from ...suites.reading import SuiteLike, load_suite
from ..definition import Argument, Asked, Threads, analysis, named
from ..saving import Destination, Encounter
from ..tactics.adapting import ADAPT, adapter
from ..tactics.layers import changes_between
from .goals import Goal, Targets, goals_in, read_goals
from .racing import Resolution, Samples
from .result import Solution, Tuning
from .search import Tuner
from .space import AS_IT_IS, Point, Space

MAX_SOLUTIONS = 20
MAX_ADAPTED = 200
"""Settings, when each takes a search for tactics."""
MOST_CLOSE_CALLS = 3
RACING_DICE = 0x5EED_0DD5_7A9E_11CE
"""Turns the user's seed into the race's. Their own confirms, so that `run` can repeat a figure."""

_log = logging.getLogger("oddsmith")


def _own_targets(scenario: Scenario, targets: Sequence[str]) -> None:
    if any(":" in text for text in targets):
        raise BadInput("a section tunes its own scenario only. `tune --suite` does several.")


@analysis(
    Tuning,
    "What is the smallest change that gets me there? Exits with 1, and shows the nearest, if nothing fits.",
)
def tune(
    scenario: "Asked | None" = None,
    targets: Annotated[
        "Targets | None",
        Argument(
            'METRIC=LOW..HIGH, such as "wipe=10%..20%". For another scenario: "boss.toml: wipe=40%..60%".',
            "texts",
            name="target",
            in_suite="must",
            check=_own_targets,
        ),
    ] = None,
    vary: Annotated[
        Varied | None,
        Argument(
            "PATH=VALUES: a stat that may move, such as bestiary.hulk.body=3..6. With no values, its usual "
            "range.",
            "texts",
            in_suite="must",
            has_paths=True,
        ),
    ] = None,
    *,
    suite: Annotated[
        SuiteLike | None,
        Argument("Meet all the targets of a suite: the file named, or balance.toml.", "suite", in_suite="no"),
    ] = None,
    known_misses: Annotated[
        bool, Argument("With --suite, meet the targets marked known_miss as well.", "flag", in_suite="no")
    ] = False,
    weights: Annotated[
        Mapping[str, float] | None,
        Argument("PATH=W: a move of this stat counts W times.", "settings", name="weight"),
    ] = None,
    solutions: Annotated[int, Argument("How many answers to show at most. Default: 3.", "whole")] = 3,
    adapt: Annotated[bool, ADAPT] = False,
    write: Annotated[
        str | os.PathLike[str] | None,
        Argument(
            "Save the first answer as a scenario, with your comments kept. It may be the scenario's own "
            "file.",
            "file",
            in_suite="no",
        ),
    ] = None,
    trials: Annotated[
        int | None,
        Argument(
            "The trials that confirm an answer, and the most that any setting plays.", "whole", in_suite="no"
        ),
    ] = None,
    precision: Annotated[
        float | None,
        Argument(
            "In place of --trials: know the answers' figures to within this. Default: a twentieth of each "
            "band.",
            "number",
        ),
    ] = None,
    metric: Annotated[
        str | Sequence[str] | None, Argument("The targets that --precision holds for. Default: all.", "texts")
    ] = None,
    seed: Annotated[int | None, Argument("Default: the suite's, or 0.", "whole", in_suite="no")] = None,
    threads: Threads = None,
    client: Any = None,
    source: str | os.PathLike[str] | None = None,
) -> Tuning:
    """The settings of the paths in `vary` that meet all `targets`, or a `suite`'s: the smallest change first.

    `targets` is as `{"wipe": (0.1, 0.2), "boss.toml: wipe": (0.4, 0.6)}`, or a list of texts as `--target`
    takes them, or of pairs of a scenario and such a text. A change is the sum of each stat's move as a share
    of its range, times its entry in `weights`. A `precision` holds for each `metric` (default: all).

    There is a row for each `solution` (from 1) and `target`. If nothing `fits`, the rows are the nearest
    settings, which `attrs` has as `nearest` and not as `solutions`. `write` saves the first answer as a
    scenario, with the text of the file `source` (default: `scenario`, if that names one). With `adapt`, the
    players' tactics are searched for each setting, and `write` saves those too.
    """
    main: Encounter | None = None
    left_out: list[str] = []
    if suite is None and scenario is not None:
        if known_misses:
            raise BadInput("--known-misses goes with --suite.")
        asked = named(scenario)
        main = Encounter(asked.scenario, os.fspath(source or asked.name) or None)
        goals, title = read_goals(main, targets or ()), main.source or main.scenario.system
    elif suite is not None and scenario is None and not targets:
        suite = load_suite(suite)
        goals, title = goals_in(suite, known_misses), suite.title
        left_out = [target.name for target in suite.targets if target.known_miss and not known_misses]
        vary = vary or list(dict.fromkeys(text for target in suite.targets for text in target.vary))
        seed = suite.seed if seed is None else seed
    else:
        raise BadInput("name a scenario and give it a --target, or else a suite, which has its own.")

    encounters = list(dict.fromkeys([*([main] if main else []), *(goal.encounter for goal in goals)]))
    space = Space(encounters, vary_options(vary or ()), weights or {})
    in_reach = [goal for goal in goals if space.reaches(goal.encounter)]
    if not in_reach:
        raise BadInput("no target's scenario has any of the varied paths.")
    paths = [axis.path for axis in space.axes]
    place = None if write is None else Destination.of(Path(write), main, encounters, paths)

    seed, workers = whole("seed", seed or 0, 0, MAX_SEED), Workers(threads, client)
    resolution = Resolution(Effort(trials, precision), _named(goals, metric))
    as_played = adapter([each.scenario for each in encounters], seed, workers) if adapt else None
    if adapt and space.size > MAX_ADAPTED:
        raise BadInput(
            f"--adapt searches for tactics at each setting, so it takes up to {MAX_ADAPTED}, and these are "
            f"{space.size:,}. Tune without it first, and then narrow each --vary to near that answer."
        )
    racing = Samples(space, in_reach, resolution, seed ^ RACING_DICE, workers, as_played)
    fresh = Samples(space, goals, resolution, seed, workers, as_played)
    tuner = Tuner(racing, fresh, whole("solutions", solutions, 1, MAX_SOLUTIONS))
    tuner.run()
    answer = _answer(tuner, title, left_out)
    if adapt:
        answer.findings.append(
            "The players adapt to each setting. `oddsmith tactics` with that setting shows how they play."
        )
    if place and answer.fits:
        changes, edited = answer.solutions[0]["changes"], place.searched.edited()
        tactics = {}
        if as_played and main and place.encounter is main:
            tuned = main.scenario.set({path: changes[path] for path in place.own(list(changes))})
            tactics = changes_between(tuned, as_played(tuned))
        answer.written = str(written := place.save(changes, tactics))
        _log.info(f"wrote {written}")
        if written == place.file and not edited:
            _warn_of_the_unchanged(place, space, encounters, changes)
    elif place:
        _log.info(f"nothing fits, so {write} was not written")
    return answer


def _named(goals: Sequence[Goal], metrics: str | Sequence[str] | None) -> list[Goal]:
    def is_called(goal: Goal, name: str) -> bool:
        try:
            return goal.name == name or goal.metric.name == headline(goal.encounter.scenario, name).name
        except BadInput:
            return False

    found = []
    for name in [metrics] if isinstance(metrics, str) else metrics or ():
        if not (called := [goal for goal in goals if is_called(goal, name)]):
            raise BadInput(f"no target is on the metric '{name}', so the precision cannot hold for it.")
        found += called
    return found or list(goals)


def _answer(tuner: Tuner, title: str, left_out: list[str]) -> Tuning:
    fresh, space = tuner.fresh, tuner.space
    parameters = {axis.path: next(iter(axis.reach)).scenario.parameter(axis.path) for axis in space.axes}
    names = {path: parameter.label for path, parameter in parameters.items()}

    def in_words(settings: Mapping[str, Any]) -> str:
        return settings_in_words((parameters[path], value) for path, value in settings.items())

    def fits(point: Point) -> bool:
        return all(tuner.outcome(point, goal) == "pass" for goal in fresh.goals)

    points = tuner.answers or tuner.nearest()
    fitting = sorted(filter(fits, points), key=space.order)
    points = fitting or points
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
        if result == "undecided" and not (fitting and space.order(point) >= space.order(fitting[0]))
    ]
    settings: list[Solution] = [
        {
            "set": {path: value for path, value in space.settings(point).items() if value is not AS_IT_IS},
            "changes": space.changes(point),
            "change": space.cost(point),
        }
        for point in points
    ]
    idle = {path: f"Changing {names[path]} does nothing: {why}." for path, why in space.out_of_play().items()}
    for place, axis in enumerate(() if fitting else space.axes):
        if axis.path not in idle and tuner.racing.is_idle(place):
            idle[axis.path] = f"Changing {names[axis.path]} by itself made no difference in any trial."
    late = sorted(
        (point for point, result in tuner.results.items() if result == "timed out"), key=space.order
    )
    played = {
        f"with {in_words(changes)}" if (changes := point and space.changes(point)) else "as it is": max(
            (fresh.sample(point, goal).timeouts for goal in fresh.goals), key=lambda each: each.share
        )
        for point in [None, *points]
    }
    scenario = fresh.goals[0].encounter.scenario
    findings = [*idle.values(), *timeouts.findings(played, noun_of(scenario))]
    if late:
        count, example = counted(len(late), "setting"), in_words(space.settings(late[0]))
        findings.append(f"{count} timed out too often to be an answer, as it did with {example}.")
    return Tuning(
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
        too_close=[space.changes(point) for point in sorted(close, key=space.order)[:MOST_CLOSE_CALLS]],
        out_of_reach=[goal.name for goal in fresh.goals if goal not in tuner.racing.goals],
        out_of_play=list(idle),
        left_out=left_out,
        settings=space.size,
        tried=len(tuner.results),
        refused=sum(result is None for result in tuner.results.values()),
        thorough=tuner.thorough,
        trials=tuner.racing.trials + fresh.trials,
    )


def _figures(tuner: Tuner, point: Point | None, goal: Goal) -> dict[str, Any]:
    mean = tuner.fresh.mean(point, goal)
    return {
        "target": goal.name,
        "metric": goal.metric.name,
        **mean.estimate()._asdict(),
        "band_low": goal.low,
        "band_high": goal.high,
        "verdict": tuner.outcome(point, goal),
        "trials": mean.tally.count,
        "timed_out": mean.timeouts.timed_out,
        "label": goal.metric.label,
        "is_chance": goal.is_chance,
    }


def _warn_of_the_unchanged(
    place: Destination, space: Space, encounters: Sequence[Encounter], changes: Mapping[str, Any]
) -> None:
    """One file was written, but a scenario may not extend it, or may name the same stats itself."""
    for encounter in encounters:
        own = {
            axis.path: changes[axis.path]
            for axis in space.axes
            if axis.path in changes and encounter in axis.reach
        }
        if own and encounter.source and encounter is not place.encounter:
            now = set_with_sheets(
                load(encounter.source, encounter.folder), encounter.pinned, encounter.folder
            )
            if space.apply(own, encounter).to_data() != now.to_data():
                _log.warning(
                    f"note: {encounter.source}, as its targets have it, does not get this answer from "
                    f"{place.file}. Make the same change there."
                )
