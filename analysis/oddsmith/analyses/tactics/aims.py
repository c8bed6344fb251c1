"""Whose tactics are searched, and what each of them wants."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from oddsmith_sim.engine import BadInput, Scenario, Side, TacticalScenario, find
from oddsmith_sim.tactics import RANDOM
from oddsmith_sim.wording import listed

from ...errors import located
from ...execution.counts import rows_with, runner_for
from ...execution.measures import Measure, headline, measures_of
from ...execution.workers import Workers
from .layers import playing, searched

LEANING_TRIALS = 2000
SURELY = 4.0
"""Standard errors."""


@dataclass(frozen=True, eq=False)
class Aim:
    side: Side
    measure: Measure
    sign: int = 1
    """-1 if the side wants less of it."""

    @property
    def name(self) -> str:
        return self.measure.metric.name

    @property
    def is_score(self) -> bool:
        """Whether it is the game's own sum of several things."""
        return self.name == self.side.aim and not self.name.isidentifier()


def tactical(scenario: Scenario) -> TacticalScenario:
    if not isinstance(scenario, TacticalScenario):
        raise BadInput(
            f"{scenario.system} leaves no choice to a tactic: its rules say how each side plays. "
            "`oddsmith rulings` shows how much such assumptions matter."
        )
    return scenario


def sides_named(scenario: Scenario, names: str | Sequence[str] | None = None) -> list[Side]:
    """In the game's order. By default, the players'."""
    game = tactical(scenario)
    asked = [game.side(str(name)) for name in ([names] if isinstance(names, str) else names or ())]
    sides = [side for side in game.sides if (side in asked if asked else side.is_player)]
    if not sides:
        raise BadInput(f"name a side with --side: {listed((side.name for side in game.sides), last='or')}.")
    return sides


def good_end(scenario: Scenario, best: str) -> str:
    return find(str(best), ["high", "low"], "best end")


def options_named(scenario: Scenario, names: str | Sequence[str], sides: Sequence[Side] = ()) -> list[str]:
    choices = [each for side in sides or tactical(scenario).sides for each in searched(side)]
    known = list(dict.fromkeys(name for each in choices for name in each.options(scenario)))
    asked = [names] if isinstance(names, str) else names
    return list(dict.fromkeys(find(str(name), known, "option") for name in asked))


def own_aim(scenario: Scenario, side: Side) -> Aim:
    with located(f"the aim of the side '{side.name}'"):
        return Aim(side, _measure(scenario, side.aim), 1 if side.best == "high" else -1)


def aims_of(
    scenario: TacticalScenario,
    sides: Sequence[Side],
    metric: str | None,
    best: str | None,
    seed: int,
    workers: Workers,
) -> list[Aim]:
    if metric is None:
        if best is not None:
            raise BadInput("--best goes with --metric.")
        return [own_aim(scenario, side) for side in sides]
    measure = _measure(scenario, headline(scenario, metric).name)
    if best is None:
        return [Aim(side, measure, _leaning(scenario, side, measure, seed, workers)) for side in sides]
    if sides[1:]:
        raise BadInput("--best says what one side wants. Name that side with --side.")
    return [Aim(sides[0], measure, 1 if good_end(scenario, best) == "high" else -1)]


def _measure(scenario: Scenario, text: str) -> Measure:
    (measure,) = measures_of(scenario, text).values()
    return measure


def _leaning(scenario: TacticalScenario, side: Side, measure: Measure, seed: int, workers: Workers) -> int:
    """A side wants more of what goes with its own aim, in good play and in random."""
    own = own_aim(scenario, side)
    measures = measure, own.measure
    detail = any(each.metric.detail for each in measures)
    counts = [count for each in measures for count in each.counts]
    runners = (runner_for(each, counts, detail) for each in (scenario, playing(scenario, side, RANDOM)))
    played = list(workers.map(partial(rows_with, each, counts, seed, 0, LEANING_TRIALS) for each in runners))
    asked, aimed = (np.concatenate([each.values(rows) for rows in played], dtype=float) for each in measures)
    together = (asked - asked.mean()) * (aimed - aimed.mean())
    if abs(together.mean()) <= SURELY * together.std() / len(together) ** 0.5:
        raise BadInput(
            f"it is not clear whether {side.words} would want more or less of '{measure.metric.label}'. "
            "Add --best high or --best low."
        )
    return own.sign if together.mean() > 0 else -own.sign
