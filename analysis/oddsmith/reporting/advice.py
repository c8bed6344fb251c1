"""For a missed target: why it is missed, what to change, and in which file or cell."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from oddsmith_sim.engine import BadInput
from oddsmith_sim.scenario import split_path, with_edges_moved
from oddsmith_sim.wording import listed

from ..analyses.across.readings import overlap
from ..analyses.definition import definition_of
from ..analyses.tune.result import Tuning
from ..execution.values import (
    axes_for,
    case_in_words,
    change_in_words,
    settings_in_words,
    value_in_words,
    vary_options,
)
from ..execution.workers import Workers
from ..io.sources import Sources
from ..stats.verdicts import Mean
from ..suites.commands import Commands, as_key, as_toml
from ..suites.judging import Verdict
from ..suites.reading import Suite, Target
from ..suites.remedies import MOST_NAMED, Remedy, gap, goal_of, means_with, remedy, tune_command
from .curves import Combination, Curve, curves_for, figure_of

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
    is_cure: bool = False
    """Whether it is sure, harmless, and one edit for every target that gives the same."""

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
    together: Combination | None = field(default=None, repr=False)
    """Where the best mend is on no curve, as when it takes several changes."""

    @property
    def change(self) -> str:
        return str(self.mends[0]) if self.mends else self.otherwise


class _Way(NamedTuple):
    changes: dict[str, Any]
    mean: Mean
    is_sure: bool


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
    if not (found.vary or found.undo):
        return Diagnosis(_why(target, [], found.was, found.is_new), otherwise=NO_REMEDY)
    curves = curves_for(verdict, found.vary[:MOST_NAMED], found.was, trials, commands.seed, workers)
    sources = cache(lambda: Sources(target.source, suite.file.parent))

    others = [each for each in verdicts if each is not verdict and each.target.source == target.source]

    def mend(changes: Mapping[str, Any], mean: Mean, is_sure: bool) -> Mend:
        moves = [(target.scenario.parameter(path), value) for path, value in changes.items()]
        words = f"Try {listed(change_in_words(each, each.value, value) for each, value in moves)}"
        if all(found.was.get(path, ...) == value for path, value in changes.items()):
            words = f"Go back to {settings_in_words(moves)}"
        shared = _unpinned(target, changes)  # what a target sets is its own
        harm = _harm(others[:MOST_OTHERS], shared, trials, commands.seed, workers)
        result = f"That gives {figure_of(mean)}" + ", too near the target's edge to be sure" * (not is_sure)
        is_cure = is_sure and not harm and shared == changes
        return Mend(words, _edit(target, sources(), suite, changes), result, harm, is_cure)

    ways = [(way, mend(*way)) for way in _ways(target, found, curves, trials, commands, workers)]
    ways.sort(key=lambda each: (_is_own(target, each[0].changes), bool(each[1].harm), not each[0].is_sure))
    together = None
    if ways and not any(ways[0][0].changes == {each.path: each.pick.value} for each in curves if each.pick):
        together = Combination.of(verdict, ways[0][0].changes, ways[0][0].mean, curves)
    why = _why(target, curves, found.was, found.is_new)
    command = tune_command(target, found.vary, commands) if found.vary else ""
    return Diagnosis(why, [each for _, each in ways], _nearest(curves), command, curves, together)


def _ways(
    target: Target, found: Remedy, curves: Sequence[Curve], trials: int, commands: Commands, workers: Workers
) -> list[_Way]:
    """Going back, and each curve's pick. If none of those changes the game, several changes together."""
    ways = [_Way(*found.undo, True)] if found.undo else []
    for curve in curves:
        if curve.pick and not (found.undo and found.undo[0] == {curve.path: curve.pick.value}):
            ways.append(_Way({curve.path: curve.pick.value}, curve.pick.mean, curve.is_sure))
    vary = [option for option in found.vary if not (ways and _is_own(target, vary_options(option)))]
    if not vary or _is_all(curves, vary) or not all(_is_own(target, way.changes) for way in ways):
        return ways
    if changes := _tuned(target, vary, trials, commands, workers):
        for mean in filter(None, means_with(target, [changes], trials, commands.seed, workers)):
            ways.append(_Way(changes, mean, mean.outcome(target.low, target.high, 1) == "pass"))
    return ways


def _is_own(target: Target, changes: Mapping[str, Any]) -> bool:
    """To change what the target itself sets is only to ask an easier question."""
    return _unpinned(target, changes) != changes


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
    return len(vary) == 1 and any(
        list(vary_options(vary[0])) == [each.path] for each in curves if each.is_whole
    )


def _tuned(
    target: Target, vary: list[str], trials: int, commands: Commands, workers: Workers
) -> dict[str, Any]:
    """The smallest changes that together meet the target, if any do."""
    if not target.figure:
        size = math.inf
        with suppress(BadInput):
            size = math.prod(map(len, axes_for(target.scenario, vary_options(vary), fine=True).values()))
        if size > MOST_COMBINED:
            return {}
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
        return answer.solutions[0]["changes"] if answer.fits else {}
    return {}


def _why(target: Target, curves: Sequence[Curve], was: Mapping[str, Any], is_new: bool) -> str:
    if changed := [target.scenario.parameter(path) for path in was]:
        moves = listed(change_in_words(each, was[each.path], each.value) for each in changed)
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
    return f"It hangs on {parameter.label}: {case}, it would be {figure_of(mean, brief=True)}."


def _nearest(curves: Sequence[Curve]) -> str:
    if not curves:
        return "A quick search found no mend. `oddsmith tune` searches further."
    tried = [(curve, point) for curve in curves for point in curve.points if point.mean is not curve.today]
    curve, (value, mean) = min(
        tried, key=lambda each: gap(each[0].target, each[1].mean), default=(None, (0, None))
    )
    if not (curve and mean) or gap(curve.target, mean) >= gap(curve.target, curve.today):
        return "Nothing that was tried brings it nearer. `oddsmith weights` shows which stats matter."
    return (
        f"Nothing that was tried meets the target. The nearest is {figure_of(mean)}, "
        f"{case_in_words([(curve.parameter, value)])}."
    )


def _edit(target: Target, sources: Sources, suite: Suite, changes: Mapping[str, Any]) -> str:
    edits: list[str] = []
    lines: dict[str, list[str]] = {}
    # A file holds a roll table's rows, and not the edges between them.
    for path, value in with_edges_moved(target.scenario, changes).items():
        key, place = as_key(path), f"this target's set, in {suite.file.name}"
        if _unpinned(target, {path: value}):
            with suppress(BadInput):  # as of an entry that the target's own settings add
                if own := list(filter(None, (spot.edit(value) for spot in sources.of(path)))):
                    edits.append(listed(own, 4))
                    continue
            key, place = ".".join(map(as_key, split_path(path))), f"a scenario that extends {target.source}"
        lines.setdefault(place, []).append(f"{key} = {as_toml(value)}")
    return "; ".join([*edits, *(f"add {listed(some)} to {place}" for place, some in lines.items())])
