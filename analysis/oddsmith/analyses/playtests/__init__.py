"""`playtests`: does the model agree with my table, and which readings fit it?"""

import logging
import math
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Unpack

import numpy as np
import pandas as pd

from oddsmith_sim.engine import BadInput, Scenario, metrics_of
from oddsmith_sim.rules import Metric
from oddsmith_sim.wording import counted

from ...execution.measures import headline, noun_of
from ...execution.values import Varied
from ...io.sheets.playtests import Games, SheetLike, read_games
from ...stats.agreement import ALARM
from ...stats.histograms import Histogram
from ...stats.intervals import Tally
from ...stats.likelihood import Numbers
from ...stats.verdicts import Mean
from ..definition import Argument, Asked, Forecast, Playing, Trials, analysis
from ..distributions import bars_of
from ..lab import Lab
from ..saving import Destination, Encounter
from . import findings
from .judging import SURE, Judge, Judgement, clearly_better
from .readings import Scribe, WayOfPlaying, places_in, readings_of
from .result import Likely, NotedColumn, Playtested, cell_in_words, most_games

TRIALS, LEAST_TRIALS, MOST_TRIALS = 20_000, 3000, 200_000
TRIALS_A_GAME = 40
"""With fewer, the trials' own luck would show beside the games'."""
OWN_DICE = 0x5EED_0F_7AB1E
"""Mixed into the seed, since a sheet may well be rows that were simulated with it."""

_log = logging.getLogger("oddsmith")


def _read(scenario: Scenario, sheet: SheetLike) -> Games:
    return read_games(sheet, metrics_of(scenario))


def _forecast(scenario: Scenario, arguments: Mapping[str, Any], saved: bool, charted: bool) -> Forecast:
    """Once the sheet has been read, no output may replace it."""
    return Forecast(_read(scenario, arguments["sheet"]).values.size if saved else 0)


@analysis(
    Playtested,
    "Does the model agree with my table, and which readings fit it? Plays 20,000 trials of each reading.",
    forecast=_forecast,
)
def playtests(
    scenario: Asked,
    sheet: Annotated[
        SheetLike,
        Argument(
            "A CSV file or a workbook, with a row for each game played and a column for each result noted.",
            "sheet",
            positional=True,
            check=_read,
        ),
    ],
    *,
    vary: Annotated[
        Varied | None,
        Argument(
            "PATH=VALUES: more readings to try, besides the rulings and tactics, such as "
            "scenes.1.distance=3,9.",
            "texts",
            has_paths=True,
        ),
    ] = None,
    write: Annotated[
        str | os.PathLike[str] | None,
        Argument(
            "Save a scenario with the likeliest reading, if it fits clearly better. It may be the scenario's "
            "own file.",
            "file",
            in_suite="no",
        ),
    ] = None,
    trials: Trials = None,
    **playing: Unpack[Playing],
) -> Playtested:
    """Real games against the model: a row for each value that was noted, with its `row` in the sheet, its
    `metric` and `value`, and the shares of the model's trials that are `below` and `above` it.

    `sheet` is a file or a DataFrame. `attrs["agrees"]` says whether the games are plausible, and
    `attrs["readings"]` has the `set` and the `chance` of each reading, the likeliest first.
    """
    lab = Lab(scenario, trials, usual=TRIALS, **playing)
    games, readings = _read(lab.scenario, sheet), readings_of(lab.scenario, vary or ())
    count, noun = len(games.rows), noun_of(lab.scenario)
    place = None
    if write is not None:
        own = Encounter(lab.scenario, lab.asked.name or None)
        place = Destination.of(Path(write), own, [own], [path for each in readings for path in each.changes])

    places = [places_in(values, metric) for values, metric in zip(games.values.T, games.metrics, strict=True)]
    scribe = Scribe(games.metrics, places, lab.seed ^ OWN_DICE, lab.workers)
    judge = Judge(scribe, readings, _trials(lab, count), count)
    games = replace(games, values=judge.as_meant(games.values))
    verdict = judge.verdict(games.values)
    late = verdict.trials.timeouts
    if late.most and not any(metric.timeout for metric in games.metrics):
        raise BadInput(
            f"{late.in_words(noun).lower()}, so the model shows only the cap on their length, and real games "
            "cannot be held against it. Raise the cap, or see in a replay why they do not end."
        )
    weighed = judge.weigh(games.values)
    likeliest, kept = weighed[0].reading, clearly_better(weighed, judge.own)
    best = judge.verdict(games.values, likeliest) if likeliest.changes else verdict
    columns = [_column(games, at, verdict, best if kept.changes else None) for at in range(len(places))]
    needed = judge.games_needed(games.values, weighed, most_games(count))

    told = [
        *findings.on_the_games(games, verdict, columns, noun),
        *(_what_could_hide(lab.scenario, games, verdict) if verdict.agrees else ()),
        *findings.on_the_readings(weighed, best, count, needed, verdict.agrees),
    ]
    if late.share:
        told.append(f"{late.in_words(noun)} in the model, and count as they stood. A real game would go on.")
    if games.left_out:
        known = metrics_of(lab.scenario)
        noted = {metric.name for metric in games.metrics}
        lacking = [known[name] for name in _leading(lab.scenario) if name in known.keys() - noted]
        lacking = [each for each in lacking if each.least is None or each.least != each.most]
        told.append(findings.on_what_was_left_out(games, lab.scenario.system, lacking))
    result = Playtested(
        frame=_frame(games, verdict, columns),
        **lab.facts(f"{counted(count, 'real game')} against the model", told),
        agrees=verdict.agrees,
        games=count,
        fit=0.0 if verdict.impossible.any() else verdict.fit.chance,
        results=columns,
        readings=[
            Likely(
                set=dict(each.reading.changes), chance=each.chance, words=each.reading.words, games=each.games
            )
            for each in weighed
        ],
        best_agrees=best.agrees,
        games_needed=needed.games if needed else None,
        not_told=[dict(each.changes) for each in judge.unseen],
        trials=judge.count,
    )
    if place:
        doubt = "" if weighed[0].chance >= SURE else ", though there are too few games to be sure of it"
        result.written = _save(
            place, kept, doubt if best.agrees else ", though it does not explain the games"
        )
    return result


def _save(place: Destination, reading: WayOfPlaying, doubt: str) -> str | None:
    for path in reading.changes if place.new is None else ():
        if isinstance((old := place.encounter.scenario.parameter(path)).value, Mapping):
            _log.error(
                f"error: {place.file} is left alone, since that would replace what you wrote for "
                f"{old.label}. Give --write a new file."
            )
            return None
    written = place.save(reading.changes)
    why = doubt if reading.changes else ", since no other reading fits clearly better"
    _log.info(f"wrote {written}, with {reading.words}{why}")
    return str(written)


def _trials(lab: Lab, games: int) -> int:
    """Of each reading. A precision holds for the share of any value."""
    precision = lab.effort.precision
    asked = (
        int(lab.effort.trials or lab.effort.default)
        if precision is None
        else math.ceil((0.98 / max(precision, 1e-9)) ** 2)
    )
    return max(LEAST_TRIALS, TRIALS_A_GAME * games, min(asked, MOST_TRIALS))


def _leading(scenario: Scenario) -> list[str]:
    return list(dict.fromkeys([headline(scenario).name, *scenario.simulator.highlights_of(scenario)]))


def _what_could_hide(scenario: Scenario, games: Games, verdict: Judgement) -> list[str]:
    """Of the result that matters most, among those that were noted."""
    model, noted = verdict.trials.values, (~np.isnan(games.values)).sum(axis=0)
    varying = {m.name: at for at, m in enumerate(games.metrics) if m.kind != "text" and np.ptp(model[:, at])}
    at = next((varying[name] for name in [*_leading(scenario), *varying] if name in varying), None)
    return (
        [] if at is None else [findings.on_what_could_hide(games.metrics[at], model[:, at], int(noted[at]))]
    )


def _column(games: Games, at: int, verdict: Judgement, best: Judgement | None) -> NotedColumn:
    metric, model = games.metrics[at], verdict.trials.values[:, at]
    yours = games.values[~np.isnan(games.values[:, at]), at]
    expected = verdict.fit.averages[at].tolist()
    average = np.minimum(yours, verdict.trials.caps[at]).mean()
    is_within = metric.kind == "text" or expected[0] - 1e-9 <= average <= expected[1] + 1e-9
    way = "higher" if average > expected[1] else "lower"
    if verdict.impossible[:, at].any():
        found = "impossible"
    elif not verdict.agrees and verdict.fit.columns[at] <= 2 * ALARM:
        found = "differs" if is_within else way
    else:
        found = "fits" if is_within else f"may be {way}"
    mean, low, high = Mean(metric, Tally.of(model)).estimate()
    return NotedColumn(
        metric=metric.name,
        label=metric.label,
        kind=metric.kind,
        choices=list(metric.choices),
        noted=len(yours),
        yours=float(yours.mean()),
        mean=mean,
        low=low,
        high=high,
        expected=expected,
        usual=list(Histogram.of(model).usual()),
        verdict=found,
        bars=_bars(model, metric),
        best_bars=_bars(best.trials.values[:, at], metric) if best else [],
    )


def _bars(values: Numbers, metric: Metric) -> list[list[float]]:
    if metric.kind in ("bool", "text"):
        counts = np.bincount(values.astype(int), minlength=len(metric.choices) or 2)
        return [[value, 1, hits / len(values)] for value, hits in enumerate(counts.tolist())]
    ends = np.quantile(values, [0.0005, 0.9995], method="nearest")  # a long thin tail would squash the rest
    common = values[(ends[0] <= values) & (values <= ends[1])]
    return [
        [value, width, hits / len(values)] for value, width, hits in bars_of(pd.Series(common), metric.kind)
    ]


def _frame(games: Games, verdict: Judgement, columns: list[NotedColumn]) -> pd.DataFrame:
    ordered = np.sort(verdict.trials.values, axis=0)
    rows = []
    for game, at in np.argwhere(~np.isnan(games.values)).tolist():
        metric, value = games.metrics[at], float(games.values[game, at])
        below, up_to = (
            np.searchsorted(ordered[:, at], value, side) / len(ordered) for side in ("left", "right")
        )
        low, high = columns[at]["usual"]
        if verdict.impossible[game, at]:
            unusual = "impossible"
        elif at in verdict.fit.clashes.get(game, ()):
            unusual = "odd pair"
        elif metric.kind in ("bool", "text"):
            unusual = "rare" * bool(up_to - below < 0.05)
        else:
            unusual = "low" if value < low else "high" * (value > high)
        noted = cell_in_words(value, metric)
        rows.append(
            (games.rows[game] + 1, metric.name, metric.label, value, noted, below, 1 - up_to, unusual)
        )
    return pd.DataFrame(
        rows, columns=["row", "metric", "label", "value", "noted", "below", "above", "unusual"]
    )
