"""First sections for any game: only the questions that it can answer."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.scenario import split_path

from ..analyses.across.readings import kind_of
from ..analyses.show import views_of
from ..analyses.weights.nudges import alternatives
from ..execution.sampling import Sample, draw
from ..execution.workers import Workers
from ..stats.verdicts import UNCHANGED, UNSEEN
from ..suites.remedies import Lever
from .targets import trials_for

MOST_VIEWS = 2
MOST_READINGS = 20


def questions(
    scenario: Scenario, levers: Sequence[Lever], metrics: Sequence[str], workers: Workers
) -> Iterator[dict[str, Any]]:
    """The keys of each section. `levers` are the stats that most move the first of the targets' `metrics`."""
    yield {"title": "What happens, how often?", "kind": "run"}
    if levers:
        first = min((each.parameter for each in levers), key=lambda each: not each.one)
        many = first.label.removeprefix("the number of ")
        title = (
            f"What if there are more or fewer {many}?" if first.one else f"How much hangs on {first.label}?"
        )
        yield {"title": title, "kind": "sweep", "vary": first.path}
        yield {"title": "Which stats matter most?", "kind": "weights"}
    titles = {
        "ruling": "Which unclear rule should be settled first?",
        "tactic": "How much hangs on how well it is played?",
    }
    # An assumed number is a stat like any other, and `weights` has it.
    for kind, title in titles.items():
        others = {
            each.path: alternatives(scenario, each)
            for each in scenario.assumptions()
            if kind_of(each) == kind
        }
        readings = [each.scenario for some in others.values() for each in some]
        if readings and metrics and (metric := _first_moved(scenario, readings, metrics, workers)):
            yield {
                "title": title,
                "kind": "rulings",
                "only": _shortest(scenario, list(others)),
                "metric": metric,
            }
    views = [name for name, view in views_of(scenario).items() if view.suits(scenario)]
    for view in views[:MOST_VIEWS]:
        yield {"kind": "show", "view": view}


def _first_moved(
    scenario: Scenario, readings: Sequence[Scenario], metrics: Sequence[str], workers: Workers
) -> str | None:
    """Between equal sides no ruling changes who wins, but one may change how long it takes. None if no
    reading changes anything, as those on scatter do not for a shot that never scatters."""
    samples = []
    for each in readings[:MOST_READINGS]:
        with suppress(BadInput):  # it has other columns
            samples.append(Sample(each, metrics, against=scenario))
    draw(dict.fromkeys(samples, trials_for(scenario)), workers)
    moved = (name for name in metrics if any(each.change(name).lean(len(readings)) for each in samples))
    is_moot = len(samples) == len(readings) and all(
        each.change(name).verdict(1) in (UNSEEN, UNCHANGED) for each in samples for name in metrics
    )
    return next(moved, None if is_moot else metrics[0])


def _shortest(scenario: Scenario, paths: list[str]) -> list[str]:
    """A table stands for its values, if they are all of those in it that are open."""
    others = {split_path(each.path)[0] for each in scenario.assumptions() if each.path not in paths}
    return list(dict.fromkeys(path if (top := split_path(path)[0]) in others else top for path in paths))
