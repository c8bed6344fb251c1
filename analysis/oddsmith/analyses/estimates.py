"""Estimates and changes, as frames hold them and as tables, findings and charts say them."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from oddsmith_sim.rules import Metric

from ..execution.sampling import Sample
from ..render.charts import as_percent
from ..render.metrics import label_in_words
from ..render.wording import figures, in_words
from ..stats.intervals import Estimate
from ..stats.verdicts import TIMED_OUT, UNCHANGED, UNSEEN, Change, shown
from .results import Tracked

Row = Mapping[Any, Any]

STRICTER = "Nothing is said to rise or fall unless luck is all but ruled out."


def measured(sample: Sample, name: str) -> dict[str, Any]:
    """The columns that end every row."""
    metric = sample.measures[name].metric
    return {
        "label": metric.label,
        "is_chance": metric.is_chance,
        "trials": sample.trials,
        "timed_out": sample.mean(name).timeouts.timed_out,
        "capped": sample.mean(name).capped,
    }


def paired(sample: Sample, name: str, claims: int) -> dict[str, Any]:
    """The row of a sample against its base, as one of so many verdicts."""
    change = sample.change(name)
    difference, low, high = change.estimate()
    before, after = change.before.estimate(), change.after.estimate()
    return {
        "metric": name,
        "before": before.mean,
        "after": after.mean,
        "difference": difference,
        "low": low,
        "high": high,
        "verdict": change.verdict(claims),
        "before_low": before.low,
        "before_high": before.high,
        "after_low": after.low,
        "after_high": after.high,
        **measured(sample, name),
        "capped": change.capped,
    }


def quoted(metric: Metric) -> str:
    """A metric's label as a heading has it. The subject of a sentence is `metric_in_words`."""
    return f"'{metric.label}'"


def brief(estimate: Estimate, chance: bool) -> str:
    """A mean alone, with the digits that its interval supports."""
    return figures(estimate, chance)[0] + ("%" if chance else "")


def moved(change: Change) -> str:
    """As `from 43.0% to 51.2%, a change of +8.2 points (+8.0 to +8.4)`."""
    chance, found = change.after.metric.is_chance, change.estimate()
    before, after = beside(found, chance, change.before.tally.mean, change.after.tally.mean)
    return f"from {before} to {after}, a change of {in_words(found, chance, signed=True)}"


def beside(change: Estimate, chance: bool, *means: float) -> list[str]:
    """Means with the digits of their difference, so that the figures add up."""
    return [brief(change._replace(mean=mean), chance) for mean in means]


def change_in(row: Row) -> Estimate:
    return Estimate(row["difference"], row["low"], row["high"])


def mean_in(row: Row) -> Estimate:
    return Estimate(row["mean"], row["low"], row["high"])


def mean_cells(row: Row) -> tuple[str, str]:
    """A row's mean, and its likely range."""
    mean, low, high = figures(mean_in(row), row["is_chance"])
    if not row["mean"]:
        mean, low = "0", low if row["low"] else "0"
    return mean + "%" * row["is_chance"], f"{low} to {high}" + ", timed out" * row["capped"]


def change_cells(row: Row) -> tuple[str, str, str, str, str]:
    """A row's before, after, change, the change's likely range, and its verdict."""
    before, after = beside(change_in(row), row["is_chance"], row["before"], row["after"])
    change, low, high = figures(change_in(row), row["is_chance"], signed=True)
    before, after = (
        text if row[end] else "0" + "%" * row["is_chance"]
        for text, end in ((before, "before"), (after, "after"))
    )
    change = change + " points" * row["is_chance"] if row["difference"] else "none"
    return before, after, change, f"{low} to {high}" if row["low"] or row["high"] else "exactly 0", shown(row)


def is_unmoved(row: Row) -> bool:
    return row["verdict"] in (UNSEEN, UNCHANGED)


def track(row: Row, key: str, words: str = "") -> Iterator[Tracked]:
    """A row's difference, or else its mean; nothing if that is only the cap."""
    if not row["capped"] and row.get("verdict") != TIMED_OUT:
        signed = "difference" in row
        yield Tracked(key, words or key, change_in(row) if signed else mean_in(row), row["is_chance"], signed)


def subject_of(row: Row) -> str:
    """A row's metric, as the subject of a sentence."""
    return label_in_words(row["label"], row["is_chance"])


def quantity(frame: pd.DataFrame) -> str:
    """The metric of a frame's first row, as the name of an axis."""
    first = frame.iloc[0].to_dict()
    return subject_of(first).removeprefix("the ") + ", on average" * (not first["is_chance"])


def scale(axis: Any, frame: pd.DataFrame) -> None:
    if frame["is_chance"].iloc[0]:
        as_percent(axis)
