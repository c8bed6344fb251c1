"""Rows that are kept as their trials are tallied, so that none is played twice."""

from collections.abc import Iterable

import numpy as np

from oddsmith_sim.engine import BadInput
from oddsmith_sim.rules import DTYPES, Columns, Metric

MAX_BYTES = 8 * 2**30


def check_rows(metrics: Iterable[Metric], count: int) -> None:
    most = MAX_BYTES // sum(np.dtype(DTYPES[metric.kind]).itemsize for metric in metrics)
    if count > most:
        raise BadInput(
            f"a data set of this game has at most {most:,} rows. A summary keeps none, and has room for more."
        )


class KeptRows:
    """These columns of a sample's first trials, `most` at the most."""

    def __init__(self, metrics: Iterable[Metric], most: int) -> None:
        self.metrics = {metric.name: metric for metric in metrics}
        self.most = most
        self.columns = {name: np.empty(0, DTYPES[each.kind]) for name, each in self.metrics.items()}

    def make_room(self, trials: int) -> None:
        """For so many in all. A column at a time, so that they are never all held twice."""
        count = min(trials, self.most)
        check_rows(self.metrics.values(), count)
        for name, column in self.columns.items():
            self.columns[name] = np.empty(count, column.dtype)
            self.columns[name][: len(column)] = column

    def write(self, start: int, rows: Columns) -> None:
        for name, values in rows.items():
            place = self.columns[name][start : start + len(values)]
            place[:] = values[: len(place)]
