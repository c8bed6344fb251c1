"""For a missed target: why it is missed, what to change, and in which file or cell."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from oddsmith_sim.engine import BadInput
from oddsmith_sim.scenario import split_path
from oddsmith_sim.wording import listed

from ..analyses.across.readings import overlap
from ..analyses.definition import definition_of
from ..analyses.tune.result import Tuning
from ..execution.values import (
    axes_for,
    case_in_words,
    change_in_words,
    setting_in_words,
    value_in_words,
    vary_options,
)
from ..execution.workers import Workers
from ..io.sources import Sources
from ..render.wording import row_in_words
from ..suites.commands import Commands, as_key, as_toml
from ..suites.judging import Verdict
from ..suites.reading import Suite, Target
from ..suites.remedies import MOST_NAMED, gap, goal_of, means_with, remedy, tune_command
from .curves import Curve, curves_for

NO_REMEDY = "No single number of the scenario moves it towards the band. `oddsmith rulings` tries the rest."
MOST_OTHERS = 10
MOST_COMBINED = 1000
"""Past so many settings, the search for several changes together is left to the command."""


@dataclass(frozen=True)
class Mend:
    words: str
    """As "Try the hulk's Body at 4 in place of 6"."""
    edit: str
    """As "type 4 in cell C7 of bestiary.csv"."""
    result: str
    """As "That gives 16.3% (15.6 to 17.1)"."""
    harm: str = ""
    """What it does to the scenario's other targets, if it makes any worse."""

    def __str__(self) -> str:
        return f"{self.words}: {self.edit}. {self.result}. {self.harm}".strip()


@dataclass(frozen=True)
class Diagnosis:
    why: str = ""
    mends: Sequence[Mend] = ()
    """The best first. Each is enough by itself."""
    otherwise: str = ""
    """What is said if there is none."""
    command: str = ""
    curves: Sequence[Curve] = field(default=(), repr=False)
    tuning: Tuning | None = field(default=None, repr=False)
    """Where it takes several changes, or a roll table's."""

    @property
    def change(self) -> str:
        return str(self.mends[0]) if self.mends else self.otherwise


def advise(
    verdict: Verdict,
    verdicts: Sequence[Verdict],
    suite: Suite,
    baseline: Mapping[str, Any],
    commands: Commands,
    workers: Workers,
) -> Diagnosis:
    """For one of the suite's `verdicts`. `baseline` has the values that its scenario had then."""
    if verdict.outcome != "fail":
        return Diagnosis()
    target, trials = verdict.target, min(suite.trials, suite.max_trials)
    found = remedy(verdict, baseline, trials, commands.seed, workers)
    if not found.vary:
        return Diagnosis(target.why, otherwise=NO_REMEDY)
    curves = curves_for(verdict, found.vary[:MOST_NAMED], found.was, trials, commands.seed, workers)
    sources = cache(lambda: Sources(target.source, suite.file.parent))

    others = [each for each in verdicts if each is not verdict and each.target.source == target.source]

    def mend(words: str, changes: Mapping[str, Any], figure: str) -> Mend:
        shared = _unpinned(target, changes)  # what a target sets is its own
        harm = _harm(others[:MOST_OTHERS], shared, trials, commands.seed, workers)
        return Mend(words, _edit(target, sources(), suite, changes), f"That gives {figure}", harm)

    mends = []
    for curve in sorted((each for each in curves if each.pick), key=lambda each: not each.is_sure):
        assert curve.pick
        parameter, (value, mean) = curve.parameter, curve.pick
        words = f"Try {change_in_words(parameter, parameter.value, value)}"
        if found.was.get(curve.path, ...) == value:
            words = f"Go back to {setting_in_words(parameter, value)}"
        doubt = "" if curve.is_sure else ", too near the target's edge to be sure"
        mends.append(mend(words, {curve.path: value}, curve.figure(mean) + doubt))
    mends.sort(key=lambda each: bool(each.harm))
    tuning = (
        None
        if mends or _is_all(curves, found.vary)
        else _tuned(target, found.vary, trials, commands, workers)
    )
    if tuning:
        changes, parameter_at = tuning.solutions[0]["changes"], target.scenario.parameter
        moves = listed(
            change_in_words(parameter_at(p), parameter_at(p).value, to) for p, to in changes.items()
        )
        mends = [mend(f"Try {moves}", changes, row_in_words(tuning.records()[0]))]
    why = _why(target, curves, found.was, baseline)
    return Diagnosis(why, mends, _nearest(curves), tune_command(target, found.vary, commands), curves, tuning)


def _unpinned(target: Target, changes: Mapping[str, Any]) -> dict[str, Any]:
    return {
        path: value for path, value in changes.items() if not any(overlap(path, own) for own in target.set)
    }


def _harm(
    others: Sequence[Verdict], changes: Mapping[str, Any], trials: int, seed: int, workers: Workers
) -> str:
    """Names the targets that surely miss with the changes, and by more than they do today."""
    worse = []
    for each in others:
        target, own = each.target, _unpinned(each.target, changes)
        (mean,) = means_with(target, [own], trials, seed, workers) if own else [None]
        if mean and mean.outcome(target.low, target.high, len(others)) == "fail":
            has_moved = target.figure or (mean - each.mean).lean(len(others))
            if has_moved and gap(target, mean) > gap(target, each.mean):
                worse.append(f"“{target.name}”")
    return f"But it takes {listed(worse, 3)} further from balance." if worse else ""


def _is_all(curves: Sequence[Curve], vary: Sequence[str]) -> bool:
    """Whether `tune` would have nothing more to try."""
    return len(curves) == len(vary) == 1 and curves[0].is_whole


def _tuned(
    target: Target, vary: list[str], trials: int, commands: Commands, workers: Workers
) -> Tuning | None:
    if not target.figure:
        size = math.inf
        with suppress(BadInput):
            size = math.prod(map(len, axes_for(target.scenario, vary_options(vary), fine=True).values()))
        if size > MOST_COMBINED:
            return None
    machine = {"seed": commands.seed, "threads": workers.threads, "client": workers.client}
    with suppress(BadInput):
        answer: Tuning = definition_of("tune").work(
            target.scenario,
            [goal_of(target)],
            vary,
            solutions=1,
            trials=trials,
            skip_readings=True,
            **machine,
        )
        return answer if answer.fits and answer.solutions[0]["changes"] else None
    return None


def _why(target: Target, curves: Sequence[Curve], was: Mapping[str, Any], baseline: Mapping[str, Any]) -> str:
    if changed := [each for each in curves if each.path in was]:
        moves = listed(
            change_in_words(each.parameter, was[each.path], each.parameter.value) for each in changed
        )
        is_new = baseline.get(changed[0].path, ...) == was[changed[0].path]
        return f"{'Since the baseline' if is_new else 'Unlike the game as it came'}, it plays with {moves}."
    if target.why or not curves:
        return target.why
    curve = max(curves, key=lambda each: each.reach)
    if not curve.reach:
        labels = listed((each.parameter.label for each in curves), last="or")
        return f"Changing {labels} takes it no nearer."
    parameter, (value, mean) = curve.parameter, curve.furthest
    case = (
        case_in_words([(parameter, value)]) if parameter.means else f"at {value_in_words(parameter, value)}"
    )
    return f"It hangs on {parameter.label}: {case}, it would be {curve.figure(mean, brief=True)}."


def _nearest(curves: Sequence[Curve]) -> str:
    tried = [(curve, point) for curve in curves for point in curve.points if point.mean is not curve.today]
    curve, (value, mean) = min(
        tried, key=lambda each: gap(each[0].target, each[1].mean), default=(None, (0, None))
    )
    if not (curve and mean) or gap(curve.target, mean) >= gap(curve.target, curve.today):
        return "Nothing that was tried brings it nearer. `oddsmith weights` shows which stats matter."
    return (
        f"Nothing that was tried meets the target. The nearest is {curve.figure(mean)}, "
        f"{case_in_words([(curve.parameter, value)])}."
    )


def _edit(target: Target, sources: Sources, suite: Suite, changes: Mapping[str, Any]) -> str:
    edits: list[str] = []
    lines: dict[str, list[str]] = {}
    for path, value in changes.items():
        key, place = as_key(path), f"this target's set, in {suite.file.name}"
        if _unpinned(target, {path: value}):
            with suppress(BadInput):  # as of an entry that the target's own settings add
                if own := list(filter(None, (spot.edit(value) for spot in sources.of(path)))):
                    edits.append(listed(own, 4))
                    continue
            key, place = ".".join(map(as_key, split_path(path))), f"a scenario that extends {target.source}"
        lines.setdefault(place, []).append(f"add {key} = {as_toml(value)}")
    return "; ".join([*edits, *(f"{listed(some)} to {place}" for place, some in lines.items())])
