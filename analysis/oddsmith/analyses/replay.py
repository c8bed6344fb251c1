"""`replay`: one trial, told roll by roll."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import Annotated, Any

import pandas as pd

from oddsmith_sim.engine import (
    BadInput,
    Control,
    Replay,
    Runner,
    Scenario,
    checked_start,
    metrics_of,
    replay_of,
    spot_check,
)
from oddsmith_sim.house import POWER
from oddsmith_sim.rules import Report
from oddsmith_sim.scenario import split_path

from ..execution.counts import EventCount, parse_with_counts, rows_with, runner_for
from ..execution.expressions import Expression
from ..execution.phrases import phrase_of
from ..execution.progress import showing_progress
from ..execution.sampling import affordable
from ..execution.workers import BATCH, MAX_SEED, MAX_TRIALS, Workers, batches, whole
from ..io.datasets import Provenance
from ..render.tables import TextTable
from .definition import SEED, Argument, Asked, Threads, analysis, named
from .results import Result

SEARCHED = 1_000_000


class NotFound(BadInput):
    """No trial among those searched fits the condition."""


@dataclass(kw_only=True)
class Replayed(Result):
    def tables(self, everything: bool) -> list[TextTable]:
        return []

    def json(self) -> dict[str, Any]:
        (told,) = self.replays
        lines = [{"text": line.text, "rolls": line.rolls, **_event(line.report)} for line in told.lines]
        return {
            "system": told.system,
            "seed": told.seed,
            "trial": told.trial,
            "row": told.row,
            "lines": lines,
        }

    def for_python(self) -> Replay:  # type: ignore[override]
        return self.replays[0]


def _event(report: Report | None) -> dict[str, Any]:
    if report is None:
        return {}
    actor, target = (None if each is None else str(each) for each in (report.actor, report.target))
    power = {"power": split_path(report.details["power"])[-1]} if report.event is POWER else {}
    return {"event": report.event.name, "actor": actor, "target": target, "amount": report.amount, **power}


@analysis(Replayed, "Show me that fight, roll by roll. Each line ends with the dice thrown for it.")
def replay(
    scenario: Asked,
    trial: Annotated[int | None, Argument("The row's index in the data set, from 0.", "whole")] = None,
    *,
    where: Annotated[
        str | None, Argument('Find the first trial that fits a condition, such as "wipe=1 and turns<8".')
    ] = None,
    trials: Annotated[
        int | None, Argument("How many trials --where searches. Default: 1,000,000.", "whole", in_suite="no")
    ] = None,
    seed: Annotated[int | None, SEED] = None,
    threads: Threads = None,
    client: Any = None,
) -> Replayed:
    """Tell row `trial` (from 0), or the first of `trials` (1,000,000) that fits the condition `where`.

    Given a data set in place of a scenario, it uses that data set's seed.
    """
    if not isinstance(where, str | None):
        raise BadInput('give the condition as a text, such as "turns<8", or else the index of a row.')
    if trial is not None and where is not None:
        raise BadInput("give a trial's number or a condition, not both.")
    if trials is not None and where is None:
        raise BadInput("--trials says how far to search with --where. To pick one trial, write --trial N.")
    seed = whole("seed", (Provenance.of(scenario).seed or 0) if seed is None else seed, 0, MAX_SEED)
    asked, findings = named(scenario), []
    if where is None:
        checked_start(asked.scenario)
    else:
        searched = whole(
            "trials", affordable(asked.scenario, SEARCHED) if trials is None else trials, 1, MAX_TRIALS
        )
        trial = _search(asked.scenario, where, seed, searched, Workers(threads, client))
        condition, _ = parse_with_counts(where, metrics_of(asked.scenario), asked.scenario)
        findings.append(f"It can happen, and this is the first time that it did: {phrase_of(condition)}.")
    told = replay_of(asked.scenario, seed, whole("trial", trial or 0, 0, MAX_TRIALS))
    title = f"{asked.name}: trial {told.trial} of seed {seed}"
    return Replayed(frame=pd.DataFrame(), title=title, findings=findings, replays=[told])


def _search(scenario: Scenario, where: str, seed: int, trials: int, workers: Workers) -> int:
    condition, counts = parse_with_counts(where, metrics_of(scenario), scenario)
    runner = runner_for(scenario, counts, detail=True)
    # Most conditions fit early, and a large scenario's trials are slow.
    parts = [batches(0, min(trials, 4096), 128), batches(4096, trials, BATCH)]
    jobs = (partial(_first, runner, condition, counts, seed, *batch) for part in parts for batch in part)
    with showing_progress(trials) as progress:
        for count, found in workers.map(jobs):
            if found is not None:
                if runner.compiled and not scenario.simulator.is_built_in:  # it must be told as it was found
                    spot_check(scenario, runner.rows(seed, found, 1), seed, found, Control(), 0)
                return found
            progress.advance(count)
    raise NotFound(
        f"none of the first {trials:,} trials fits '{where}'. Search more trials, or ask for less."
    )


def _first(
    runner: Runner,
    condition: Expression,
    counts: Sequence[EventCount],
    seed: int,
    start: int,
    count: int,
    stop: Event | None,
) -> tuple[int, int | None]:
    fits = condition.holds(rows_with(runner, counts, seed, start, count, stop))
    return count, start + int(fits.argmax()) if fits.any() else None
