"""Picks a game's typical trial and its worst, and tells them."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from oddsmith_sim.engine import Replay

from ..analyses.replay import replay
from ..analyses.simulate import simulate
from ..errors import BadInput
from ..execution.measures import measures_of, noun_of
from ..suites.commands import Commands
from ..suites.reading import Game, Subject
from ..suites.worst import Worst, read_worst

MOST_SEARCHED = 20_000
MOST_LINES = 300
MOST_FACTS = 5


@dataclass(frozen=True)
class ShownReplay:
    title: str
    trial: int
    outcome: str
    lines: list[tuple[str, str]]
    """Each line's text and its dice."""
    command: str

    @property
    def text(self) -> str:
        return "\n".join(f"{text}  [{dice}]" if dice else text for text, dice in self.lines)


def typical_and_worst(
    game: Game, trials: int, commands: Commands, machine: dict[str, Any]
) -> list[ShownReplay]:
    worst = _worst(game)
    detail = worst is not None and worst.measure.metric.detail
    counted = worst.measure.metric.name if worst else None
    rows = simulate(game.scenario, min(trials, MOST_SEARCHED), metric=counted, detail=detail, **machine)
    among = f"{len(rows):,} {noun_of(game.scenario)}"
    oddness = _oddness(rows[list(measures_of(game.scenario))])
    picked = {f"Typical of {among}": int(oddness.argmin())}
    badness = worst.badness(rows) if worst else None
    if badness is not None and np.ptp(badness):
        picked[f"The worst of {among}"] = int(np.where(badness == badness.max(), oddness, -1.0).argmax())
    else:
        picked[f"The most unusual of {among}"] = int(oddness.argmax())
    return [
        shown_replay(title, game, replay(game.scenario, trial, seed=commands.seed), commands)
        for title, trial in picked.items()
    ]


def _worst(game: Game) -> Worst | None:
    text = game.worst or game.scenario.simulator.worst
    with suppress(BadInput):  # the game's own may name a side that this scenario calls something else
        return read_worst(game.scenario, text) if text else None
    return None


def _oddness(rows: pd.DataFrame) -> Any:
    """How far each trial lies from the median one, in standard deviations summed over the columns."""
    distance = np.zeros(len(rows))
    for name in rows:
        values = rows[name].to_numpy(float)
        if spread := values.std():
            distance += np.abs(values - np.median(values)) / spread
    return distance.round(9)


def shown_replay(title: str, subject: Subject, played: Replay, commands: Commands) -> ShownReplay:
    lines = [(line.text, line.dice) for line in played.lines]
    if len(lines) > MOST_LINES + 1:
        gap = f"[ {len(lines) - MOST_LINES:,} lines are left out here; the command below tells them all ]"
        lines[MOST_LINES // 2 : -MOST_LINES // 2] = [(gap, "")]
    facts = []
    for name, measure in measures_of(subject.scenario).items():
        value, label = played.row[name], measure.metric.label
        if value and measure.metric.kind == "bool":
            facts.append(label)
        elif value:
            places = 0 if measure.metric.kind == "int" else 1 if abs(value) >= 10 else 2
            facts.append(f"{label}: {value:z,.{places}f}")
    command = commands.line("replay", subject, "--trial", str(played.trial))
    return ShownReplay(title, played.trial, "; ".join(facts[:MOST_FACTS]), lines, command)
