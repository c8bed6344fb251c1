"""`tune`: the smallest change that meets some targets. docs/tuning.md has the method."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from oddsmith_sim.engine import BadInput, Scenario, TacticalScenario, rehearsal_of

from ...execution.exact_figures import target_on
from ...execution.sampling import Effort, affordable
from ...execution.values import Varied, vary_options
from ...execution.workers import MAX_SEED, Workers, whole
from ...io.loading import load, set_with_sheets
from ...suites.reading import SuiteLike, load_suite
from ..across import SHARE, Across, SkipReadings
from ..across import across as try_across
from ..definition import Argument, Asked, Threads, analysis, named
from ..saving import Destination, Encounter
from ..tactics.adapting import ADAPT, NOT_AGAIN, adapted_paths, adapter, how_they_adapt
from ..tactics.layers import changes_between
from .answer import answer_of
from .cases import Cases, conclusions, fit_readings
from .goals import FORM, Goal, Targets, goals_in, read_goals, sought
from .racing import MOST_TRIALS, Resolution, Samples
from .result import Tuning
from .search import Tuner
from .seeking import Seeker
from .space import Space

MAX_SOLUTIONS = 20
MAX_ADAPTED = 200
"""Settings, when each takes a search for tactics."""
RACED = 10
"""About so many settings get all their trials."""
RACING_DICE = 0x5EED_0DD5_7A9E_11CE
"""Turns the user's seed into the race's. Their own confirms, so that `run` can repeat a figure."""

_log = logging.getLogger("oddsmith")


def _own_targets(scenario: Scenario, targets: Sequence[str]) -> None:
    if any(":" in text for text in targets):
        raise BadInput("a section tunes its own scenario only. To tune several, run `tune` with --suite.")


@analysis(
    Tuning,
    "What is the smallest change that gets me there? Exits with 1, and shows the nearest, if nothing fits.",
)
def tune(
    scenario: "Asked | None" = None,
    targets: Annotated[
        "Targets | None",
        Argument(
            'METRIC=LOW..HIGH, such as "wipe=10%..20%". For another scenario: "boss.toml: wipe=40%..60%". '
            'An exact table\'s figure will do: "width=14..16".',
            "texts",
            name="target",
            in_suite="must",
            unless=("most", "least"),
            check=_own_targets,
        ),
    ] = None,
    vary: Annotated[
        Varied | None,
        Argument(
            "PATH=VALUES: a stat that may move, such as bestiary.hulk.body=3..6. With no values, its usual "
            "range. A roll table's path moves all its edges.",
            "texts",
            in_suite="must",
            has_paths=True,
        ),
    ] = None,
    *,
    most: Annotated[
        str | None,
        Argument("Seek the most of this metric, among the settings that meet any targets.", check=target_on),
    ] = None,
    least: Annotated[str | None, Argument("Seek the least of this metric.", check=target_on)] = None,
    across: Annotated[
        Varied | None,
        Argument(
            "One setting must fit them all: PATH=VALUES, such as party_size=3..6; or `readings`, for every "
            "other reading and tactic; or some of those, as `rulings` or `tactics`.",
            "texts",
        ),
    ] = None,
    skip_readings: SkipReadings = False,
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

    `most` or `least` names a metric to take as far as it goes. `across` gives cases that one setting must
    fit, as `{"party_size": range(3, 7)}` or "readings". `attrs["across"]` says whether the first answer
    `holds` under each other reading.
    """
    main: Encounter | None = None
    left_out: list[str] = []
    if suite is None and scenario is not None:
        if known_misses:
            raise BadInput("--known-misses goes with --suite.")
        asked = named(scenario)
        main = Encounter(asked.scenario, os.fspath(source or asked.name) or None)
        goals = [*sought(main, most, least), *read_goals(main, targets or ())]
        title = main.source or main.scenario.system
        if not goals:
            raise BadInput(f"give at least one --target, or seek the --most or --least of a metric. {FORM}.")
    elif suite is not None and scenario is None and not targets:
        if most or least:
            raise BadInput("--most and --least go with a scenario, not with --suite.")
        suite = load_suite(suite)
        goals, title = goals_in(suite, known_misses), suite.title
        left_out = [target.name for target in suite.targets if target.known_miss and not known_misses]
        vary = vary or list(dict.fromkeys(text for target in suite.targets for text in target.vary))
        seed = suite.seed if seed is None else seed
    else:
        raise BadInput("name a scenario and give it a --target, or else a suite, which has its own.")

    encounters = list(dict.fromkeys([*([main] if main else []), *(goal.encounter for goal in goals)]))
    space = Space(encounters, vary_options(vary or ()), weights or {})
    paths = [axis.path for axis in space.axes]
    cases = Cases.of(across, encounters, paths)
    if cases.has_readings and all(goal.seek for goal in goals):
        raise BadInput(
            "--across: to fit other readings it needs a --target. Or list the cases, as PATH=VALUES."
        )
    given, goals = sum(not goal.seek for goal in goals), list(cases.spread(goals))
    in_reach = [goal for goal in goals if space.reaches(goal.encounter)]
    if not in_reach or (goals[0].seek and goals[0] not in in_reach):
        lacking = f"{title} has none" if in_reach else "no target's scenario has any"
        raise BadInput(f"{lacking} of the varied paths.")
    place = None if write is None else Destination.of(Path(write), main, encounters, paths)

    seed, workers = whole("seed", seed or 0, 0, MAX_SEED), Workers(threads, client)
    chooses = trials is None and precision is None and not all(goal.figure for goal in goals)
    if chooses and any(rehearsal_of(each.scenario) for each in encounters):  # it cannot be compiled
        times = min(space.size, RACED) * len(goals)
        trials = min(affordable(each.scenario, MOST_TRIALS, times) for each in encounters)
    resolution = Resolution(Effort(trials, precision), _named(goals, metric))
    as_played = adapter([each.scenario for each in encounters], seed, workers) if adapt else None
    if adapt and space.size > MAX_ADAPTED:
        raise BadInput(
            f"--adapt searches for tactics at each setting, so it takes up to {MAX_ADAPTED}, and these are "
            f"{space.size:,}. Tune without it first, and then narrow each --vary to near that answer."
        )
    racing = Samples(space, in_reach, resolution, seed ^ RACING_DICE, workers, as_played)
    fresh = Samples(space, goals, resolution, seed, workers, as_played)
    tuner = (Seeker if goals[0].seek else Tuner)(
        racing, fresh, whole("solutions", solutions, 1, MAX_SOLUTIONS)
    )
    tried = Across()
    if cases.has_readings:
        tuner, tried = fit_readings(tuner, cases.readings)
    else:
        tuner.run()
    is_tactical = main is not None and isinstance(main.scenario, TacticalScenario)
    answer, best = answer_of(tuner, title, given, left_out)
    if answer.fits and not skip_readings and cases.readings is not None:
        chosen = adapted_paths(main.scenario) if adapt and main and is_tactical else []
        first = [replace(each, asked=(*each.asked, *chosen)) for each in conclusions(fresh, goals, best)]
        tried = try_across(first, SHARE * answer.trials, seed, workers, known=tried)
    # That it is still the best under another reading is not tried, so the line must not seem to say so.
    part = f"the fit to the target{'s' * (given > 1)}" if given else "the gain over today"
    answer.tell(tried if answer.fits else Across(), subject=part if goals[0].seek else "")
    if as_played:
        answer.findings.append("The players adapt to each setting.")
        answer.across_in_words += NOT_AGAIN * bool(answer.across)
        if main and is_tactical and answer.fits:
            given_to = space.apply(space.changes(best, main), main)
            how = how_they_adapt(given_to, as_played(given_to), seed, workers)
            answer.findings[-1] += f" With the answer, {how}"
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
            return goal.name == name or goal.metric.name == target_on(goal.encounter.scenario, name)[0].name
        except BadInput:
            return False

    found = []
    for name in [metrics] if isinstance(metrics, str) else metrics or ():
        if not (called := [goal for goal in goals if is_called(goal, name)]):
            raise BadInput(f"no target is on the metric '{name}', so the precision cannot hold for it.")
        found += called
    return found or list(goals)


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
