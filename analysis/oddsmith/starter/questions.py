"""First sections for any game: only the questions that it can answer."""

from collections.abc import Iterator, Sequence
from typing import Any

from oddsmith_sim.engine import Scenario
from oddsmith_sim.scenario import split_path

from ..analyses.across.readings import kind_of
from ..analyses.study import study_of
from ..suites.remedies import Lever

MOST_VIEWS = 2


def questions(scenario: Scenario, levers: Sequence[Lever]) -> Iterator[dict[str, Any]]:
    """The keys of each section. `levers` are the stats that most move the game's main metric."""
    yield {"title": "What happens, how often?", "kind": "run"}
    if levers:
        first = levers[0].parameter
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
        if paths := [each.path for each in scenario.assumptions() if kind_of(each) == kind]:
            yield {"title": title, "kind": "rulings", "only": _shortest(scenario, paths)}
    for view in list(study_of(scenario.simulator).views)[:MOST_VIEWS]:
        yield {"kind": "show", "view": view}


def _shortest(scenario: Scenario, paths: list[str]) -> list[str]:
    """A table stands for its values, if they are all of those in it that are open."""
    others = {split_path(each.path)[0] for each in scenario.assumptions() if each.path not in paths}
    return list(dict.fromkeys(path if (top := split_path(path)[0]) in others else top for path in paths))
