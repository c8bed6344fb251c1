"""`distributions`: how often each value of each column comes up."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from oddsmith_sim.engine import find

from ..io.datasets import Provenance
from ..stats.intervals import Tally
from .simulate import data_set, metrics_in

MAX_BARS = 40


def distributions(trials: pd.DataFrame, metrics: str | Sequence[str] | None = None) -> pd.DataFrame:
    """The `chance` of each `value` of each `metric`, with its interval. A column with many values is
    grouped into ranges, each `width` wide from its `value`. A true/false column has its true row only."""
    trials, metrics = data_set(trials), [metrics] if isinstance(metrics, str) else metrics
    known = metrics_in(trials)
    rows = []
    for name in known if metrics is None else [find(name, known, "metric") for name in metrics]:
        metric = known[name]
        for value, width, hits in bars_of(trials[name].dropna(), metric.kind):
            chance = Tally.of_hits(hits, len(trials)).estimate(0, 1)
            rows.append((name, metric.label, metric.kind, value, width, *chance))
    frame = pd.DataFrame(rows, columns=["metric", "label", "kind", "value", "width", "chance", "low", "high"])
    frame.attrs = Provenance.of(trials).handed_on() | {"trials": len(trials)}
    return frame


def bars_of(values: "pd.Series[Any]", kind: str) -> list[tuple[Any, float, int]]:
    if kind == "bool":
        return [(True, 1, int(values.sum()))]
    if kind == "text":
        return [(value, 1, int(hits)) for value, hits in values.value_counts(sort=False).items()]
    least, most = float(values.min()), float(values.max())
    width = math.ceil((most - least + 1) / MAX_BARS) if kind == "int" else (most - least) / MAX_BARS or 1.0
    counts = np.bincount(np.minimum((values.to_numpy() - least) // width, MAX_BARS - 1).astype(np.intp))
    return [(least + place * width, width, int(hits)) for place, hits in enumerate(counts)]
