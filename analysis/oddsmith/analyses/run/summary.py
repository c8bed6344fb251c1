"""The result of `run`: what one trial is like, and then the averages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self, cast

import pandas as pd

from oddsmith_sim.wording import listed

from ...render.tables import TextTable
from ...render.wording import in_words
from ...stats.intervals import Tally
from ...stats.timeouts import Timeouts
from ..distributions import distributions
from ..estimates import mean_cells, mean_in, subject_of
from ..results import Result
from .chart import Distributions, side_by_side_chart, summary_chart
from .one_trial import Share, happens, in_short, is_lumpy, range_in, share_of, told, value_in_words

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CHARTED_TRIALS = 1_000_000
STRIKING = 0.01
"""From this share on, time-outs belong in the first line."""


def _came_up(row: dict[Any, Any]) -> bool:
    return bool(row["mean"] or row["usual_low"] or row["usual_high"])


def _never_came_up(labels: Sequence[str]) -> str:
    return f"Never came up: {listed(labels)}." * bool(labels)


@dataclass(kw_only=True)
class Summary(Result):
    columns = ("mean", "label", "is_chance")
    is_mainly_tables = True
    trials: int = 0
    timed_out: int = 0
    capped: list[str] = field(default_factory=list)
    highlights: list[str] = field(default_factory=list)
    """The few metrics that matter."""
    shares: dict[str, list[Share]] = field(default_factory=dict)
    """Of each count: all its values if it has few, or else any that stands out."""
    rows: Callable[[int], pd.DataFrame] | None = field(default=None, repr=False)
    """The rows of so many of its trials, which are played again unless they were kept."""

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        if cls is Summary and "scenario" in frame and "each" in frame.attrs:
            return cast(Self, SideBySide.of(frame))
        return super().of(frame)

    @property
    def _late(self) -> Timeouts:
        return Timeouts(self.trials, self.timed_out)

    def by_metric(self) -> dict[Any, dict[Any, Any]]:
        late = self.frame.index.isin(self.capped if self.timed_out else [])
        rows = self.frame.assign(capped=late).to_dict("index")
        return {name: row | {"shares": self.shares.get(str(name), [])} for name, row in rows.items()}

    def lead(self) -> str:
        """The first metric, unless it shows only the cap."""
        metric, row = next(iter(self.by_metric().items()))
        label, (mean, interval) = row["label"], mean_cells(row)
        if metric in self.capped:
            return f"most {self.noun} timed out, so there is no answer for {subject_of(row)}"
        is_late = self._late.share >= STRIKING and not self.capped
        but = f", but {self._late.in_words(self.noun).lower()}" * is_late
        if happens(row):
            return f"{label} in {mean} of {self.noun} ({interval}){but}"
        usual = f"{range_in(row)} in nine {self.noun} of ten"
        return f"{subject_of(row)} is {usual}, and {mean} on average ({interval}){but}"

    def tables(self, everything: bool) -> list[TextTable]:
        rows = self.by_metric()
        first = next(iter(rows))
        shown = [
            rows[name]
            for name in self.highlights
            if name in rows and (name != first or rows[name]["shares"])  # the lead has said the rest
        ]
        never = [
            name for name, row in rows.items() if not (everything or name in self.highlights or _came_up(row))
        ]
        averages = [
            (row["label"], "" if happens(row) else range_in(row), *mean_cells(row), str(name))
            for name, row in rows.items()
            if name not in never
        ]
        header = ["every result", f"9 {self.noun} in 10", "average", "likely range", "name to type"]
        note = _never_came_up([rows[name]["label"] for name in never])
        expected = [(row["label"], told(row, self.noun)) for row in shown if not row["capped"]]
        lumps = [TextTable(["", "what to expect"], expected)] * bool(expected)
        return [*lumps, TextTable(header, averages, [2], note=note)]

    def footnote(self) -> str:
        seed = f", seed {self.seed}" * (self.seed is not None)
        doubt = 100 * Tally.of_hits(self.trials // 2, self.trials).estimate(0, 1).half_width
        return (
            f"{self.trials:,} {self.noun}{seed}. A likely range holds the true average 19 times in 20; "
            f"single {self.noun} differ far more. Luck may move a percentage by {doubt:.2g} points."
        )

    def json(self) -> dict[str, Any]:
        metrics = {
            name: {**mean_in(row)._asdict(), "usual": [row["usual_low"], row["usual_high"]]}
            for name, row in self.by_metric().items()
        }
        return {
            "system": self.system,
            "trials": self.trials,
            "seed": self.seed,
            "timed_out": self.timed_out,
            "capped": self.capped,
            "metrics": metrics,
            "highlights": self.highlights,
            "shares": self.shares,
        }

    def to_save(self) -> pd.DataFrame:
        assert self.rows
        return self.rows(self.trials)

    def picture(self) -> Sequence["Axes"]:
        assert self.rows
        found = distributions(self.rows(min(self.trials, CHARTED_TRIALS)))
        places = {name: place for place, name in enumerate(self.highlights)}
        found = found.sort_values("metric", key=lambda names: names.map(places), kind="stable")
        usual = {name: (row["usual_low"], row["usual_high"]) for name, row in self.by_metric().items()}
        return Distributions.of(found).chart(usual=usual)

    def chart(self, ax: "Axes | None" = None) -> Sequence["Axes"]:
        """The chances, and the averages. Of several scenarios, the few results that matter."""
        return summary_chart(self.frame, self.system, self.trials, self.noun, ax)


@dataclass(kw_only=True)
class SideBySide(Summary):
    """The rows of several summaries, with the name of each in the column `scenario`."""

    each: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The facts of each."""
    data_sets: Callable[[], pd.DataFrame] | None = field(default=None, repr=False)

    def parts(self) -> dict[str, Summary]:
        groups = self.frame.groupby("scenario", sort=False)
        return {str(name): Summary(frame=rows, **self.each[str(name)]) for name, rows in groups}

    def _across(self) -> dict[Any, dict[str, dict[Any, Any]]]:
        """By metric, and then by the scenarios that have it."""
        found: dict[Any, dict[str, dict[Any, Any]]] = {}
        for scenario, part in self.parts().items():
            for name, row in part.by_metric().items():
                found.setdefault(name, {})[scenario] = row
        return found

    def _highlighted(self) -> list[dict[str, dict[Any, Any]]]:
        across = self._across()
        return [across[name] for name in self.highlights if name in across] or list(across.values())[:4]

    def lead(self) -> str:
        return ""

    def prose(self) -> list[str]:
        return [*(f"{name}: {part.lead()}." for name, part in self.parts().items()), *self.sentences()]

    def tables(self, everything: bool) -> list[TextTable]:
        names = list(self.parts())

        def line(label: str, cells: dict[str, str]) -> list[str]:
            return [label, *(cells.get(name, "") for name in names)]

        expected = []
        for rows in self._highlighted():
            label = next(iter(rows.values()))["label"]
            if all(is_lumpy(row["shares"]) and not row["capped"] for row in rows.values()):
                values = sorted({share["value"] for row in rows.values() for share in row["shares"]})
                for value in values:
                    cells = {name: share_of(value, row["shares"]) for name, row in rows.items()}
                    expected.append(line(f"{label}: {value_in_words(value, values)}", cells))
            else:
                what = "" if happens(next(iter(rows.values()))) else ", nine times in ten"
                expected.append(line(label + what, {name: in_short(row) for name, row in rows.items()}))
        averages, never = [], []
        for metric, rows in self._across().items():
            if not (everything or metric in self.highlights or any(map(_came_up, rows.values()))):
                never.append(next(iter(rows.values()))["label"])
                continue
            cells = {
                name: in_words(mean_in(row), row["is_chance"]) + ", timed out" * row["capped"]
                for name, row in rows.items()
            }
            averages.append([*line(next(iter(rows.values()))["label"], cells), str(metric)])
        title, note = "Averages, each with its likely range", _never_came_up(never)
        return [
            TextTable(["", *names], expected),
            TextTable(["", *names, "name to type"], averages, title=title, note=note),
        ]

    def footnote(self) -> str:
        counts = [part.trials for part in self.parts().values()]
        each = f"{self.noun} each" if len(set(counts)) == 1 else f"to {max(counts):,} {self.noun} each"
        told = super().footnote().replace(self.noun, each, 1)
        return f"{told} To learn whether two surely differ, use `compare`."

    def json(self) -> dict[str, Any]:
        scenarios = [{"scenario": name, **part.json()} for name, part in self.parts().items()]
        return {"system": self.system, "seed": self.seed, "scenarios": scenarios}

    def to_save(self) -> pd.DataFrame:
        assert self.data_sets
        return self.data_sets()

    def picture(self) -> Sequence["Axes"]:
        return self.chart()

    def chart(self, ax: "Axes | None" = None) -> Sequence["Axes"]:
        return side_by_side_chart(self._highlighted(), list(self.parts()), self.system, self.noun, ax)
