"""`simulate`: the data set, one row a trial."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import starmap, tee
from typing import Any

import numpy as np
import pandas as pd

from oddsmith_sim.engine import BadInput, Job, Listener, Runner, Scenario
from oddsmith_sim.rules import DTYPES, Columns, Metric

from ..execution.counts import EventCount, rows_with
from ..execution.measures import headline, measures_of, noun_of
from ..execution.progress import showing_progress
from ..execution.rows import check_rows
from ..execution.sampling import Effort, Sample, affordable
from ..execution.workers import BATCH, MAX_SEED, Workers, whole
from ..io.datasets import Provenance
from ..io.loading import ScenarioLike, load


def simulate(
    scenario: ScenarioLike,
    trials: int | None = None,
    *,
    seed: int = 0,
    threads: int | None = None,
    client: Any = None,
    precision: float | None = None,
    metric: str | None = None,
    detail: bool = False,
    compiled: bool | None = None,
) -> pd.DataFrame:
    """Play `trials` (100,000), or enough to know `metric` to within `precision`. Row i is trial i.

    Any count of events in `metric` is a column too.
    `detail` adds the columns of single characters or units. `compiled=False` runs the rules as plain
    Python, for a debugger, and `compiled=True` makes it an error if they cannot be compiled; such a game's
    usual trials are fewer.

    The frame's `attrs` record the scenario, the seed and the rules version.
    """
    scenario, workers, effort = load(scenario), Workers(threads, client), Effort(trials, precision)
    seed, count = whole("seed", seed, 0, MAX_SEED), int(trials or effort.default)
    name = headline(scenario, metric).name
    counts = measures_of(scenario, name)[name].counts
    if precision is not None:
        sample = Sample(scenario, name, seed=seed)
        effort.spend([sample], workers)
        count = sample.trials
    elif trials is None and compiled is None:
        count = affordable(scenario, count, has_log=bool(counts))
    runner = (Listener if counts else Runner)(scenario, detail=detail, compiled=compiled)
    metrics = runner.metrics | {each.metric.name: each.metric for each in counts}
    check_rows(metrics.values(), count)
    return as_data_set(scenario, seed, metrics, _play(runner, counts, seed, count, workers))


def as_data_set(
    scenario: Scenario, seed: int, metrics: Mapping[str, Metric], columns: Columns
) -> pd.DataFrame:
    frame = pd.DataFrame({name: _as_column(metrics[name], v) for name, v in columns.items()}, copy=False)
    frame.attrs = Provenance(
        system=scenario.system,
        rules_version=scenario.simulator.version,
        noun=noun_of(scenario),
        seed=seed,
        scenario=scenario.to_data(),
        metrics=tuple(metrics.values()),
    ).as_attrs()
    return frame


def _play(runner: Runner, counts: Sequence[EventCount], seed: int, count: int, workers: Workers) -> Columns:
    columns = runner.empty(count) | {
        each.metric.name: np.empty(count, DTYPES[each.metric.kind]) for each in counts
    }
    size = max(BATCH // 8, min(count // 64, 8 * BATCH))

    def spans() -> Iterator[tuple[int, int]]:
        """Enough batches to keep the threads even; fewer once a game proves fast, to spare hand-overs."""
        start = 0
        while start < count:
            n = min(count - start, max(size, min(runner.piece, count // 8)))
            yield start, n
            start += n

    def job(start: int, n: int) -> Job[Columns | None]:
        if counts or workers.client is not None:
            return partial(rows_with, runner, counts, seed, start, n)
        places = {name: column[start : start + n] for name, column in columns.items()}
        return partial(runner.fill, places, seed, start)  # threads write in place

    sent, done = tee(spans())
    with showing_progress(count) as progress, closing(workers.map(starmap(job, sent))) as results:
        for rows, (start, n) in zip(results, done, strict=True):
            for name, values in (rows or {}).items():
                columns[name][start : start + n] = values
            progress.advance(n)
    return columns


def _as_column(metric: Metric, values: Any) -> Any:
    if metric.kind != "text":
        return values
    return pd.Categorical.from_codes(values, pd.Index(metric.choices), validate=False)


def data_set(trials: "pd.DataFrame | pd.Series[Any]") -> pd.DataFrame:
    """Some rows of trials, or one column of them."""
    if not isinstance(trials, pd.DataFrame | pd.Series):
        raise BadInput(f"give the rows that `simulate` returns, not a {type(trials).__name__}.")
    if trials.empty:
        raise BadInput("there are no trials: the data set is empty.")
    return trials.to_frame() if isinstance(trials, pd.Series) else trials


def metrics_in(trials: pd.DataFrame) -> dict[str, Metric]:
    """What is known of each column of a data set, the user's own columns included."""
    recorded = {metric.name: metric for metric in Provenance.of(trials).metrics}
    metrics = {}
    for name, dtype in zip(map(str, trials), trials.dtypes, strict=True):
        kind = {"b": "bool", "i": "int", "u": "int", "f": "float"}.get(dtype.kind, "text")
        metric = replace(recorded.get(name, Metric(name, name, kind)), kind=kind)
        metrics[name] = replace(metric, least=0, most=1) if kind == "bool" else metric
    return metrics
