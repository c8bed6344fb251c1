"""The exact odds of a game's columns, as tables, sentences and a chart."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from oddsmith_sim.engine import Scenario, metrics_of
from oddsmith_sim.names import match
from oddsmith_sim.wording import capitalised, counted

from ...execution.measures import Measure, headline, measures_of, noun_of
from ...execution.odds import SolvedGame, refuse_events
from ...render.charts import PALETTE, annotate_rows, as_percent, label, panels, round_ticks
from ...render.metrics import label_in_words
from ...render.tables import TextTable
from ...render.wording import percent
from ..definition import Named
from .tables import MAX_PANELS, MAX_ROWS, ExactTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

RARE = 0.0005
"""The values at either end that are together rarer than this share one row."""
MOST_BARS = 120
_LARGEST_DENOMINATOR = 100_000


@dataclass(kw_only=True)
class ColumnOdds(ExactTable):
    metrics: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By name: its `label`, whether it `is_chance`, its `mean`, the chance of the values `cut_off`, and
    whether it `counts_down`, so that those are the lowest."""
    positions: int = 0
    branches: int = 0
    simulated: int = 0
    lost: float = 0.0
    """The chance of the rolls that were too rare to follow."""

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Any:
        return super().of(frame) if frame.attrs.get("metrics") else ExactTable.of(frame)

    def _shown(self) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
        for name, rows in self.frame.groupby("metric", sort=False):
            yield self.metrics[str(name)], rows

    def _spreads(self) -> list[tuple[dict[str, Any], pd.DataFrame]]:
        return [(about, rows) for about, rows in self._shown() if not about["is_chance"] and len(rows) > 1]

    def lead(self) -> str:
        about = next(self._shown())[0]
        words, mean = label_in_words(about["label"], about["is_chance"]), about["mean"]
        if not about["is_chance"]:
            return (
                f"{words} is {mean:z,.4g} on average" if abs(mean) < 1000 else f"{words} averages {mean:,.0f}"
            )
        return f"{words} is {percent(mean, 2)}" + f", or exactly {_ratio(mean, True)}" * bool(
            _ratio(mean, True)
        )

    def tables(self, everything: bool) -> list[TextTable]:
        rows = [
            (
                about["label"],
                percent(about["mean"], 2) if about["is_chance"] else f"{about['mean']:z,.2f} on average",
                f"{self._known_digits(about):z,.12g}",
                _ratio(about["mean"], about["is_chance"]),
            )
            for about, _ in self._shown()
        ]
        means = TextTable(["", "about", "to 12 digits", "exactly"], rows, (1, 2, 3))
        if not any(row[-1] for row in rows):
            means = replace(means, header=means.header[:-1], rows=[row[:-1] for row in rows])
        return [means, *(_table(about, each, everything) for about, each in self._spreads())]

    def _known_digits(self, about: dict[str, Any]) -> float:
        """The mean, less the digits of a tiny chance that rest on what was too rare to follow."""
        mean, doubt = float(about["mean"]), about["is_chance"] * (about["cut_off"] + self.lost)
        return round(mean, -1 - math.ceil(math.log10(doubt))) if doubt else mean

    def footnote(self) -> str:
        merged = f", from {counted(self.positions, 'position')}" * (self.positions > 1)
        return (
            f"Worked out from {counted(self.branches, 'way')} for the dice to fall{merged}, "
            f"and checked against {self.simulated:,} simulated {self.noun}."
            + " Rolls that come less than once in a million million were left out."
            * bool(self.lost)
        )

    def json(self) -> dict[str, Any]:
        found = {
            name: self.metrics[str(name)] | {"distribution": rows[["value", "chance"]].to_dict("records")}
            for name, rows in self.frame.groupby("metric", sort=False)
        }
        about = {"system": self.system, "title": self.title, "findings": self.findings}
        return about | {"metrics": found, "tables": {}, "positions": self.positions}

    def chart(self, ax: "Axes | None" = None) -> "Sequence[Axes]":
        """The chances in one panel, and the values of each other metric in one of its own."""
        spreads = self._spreads()[:MAX_PANELS]
        chances = [about for about, _ in self._shown() if about["is_chance"]][:MAX_ROWS]
        spreads = spreads or ([] if chances else list(self._shown())[:MAX_PANELS])
        count, height = len(spreads) + bool(chances), max(3.2 if spreads else 1.4, 0.3 * len(chances) + 1)
        axes = panels(ax, count, 2, (5.5 if count > 1 else 8.0, height), label(self.title, 500))
        if chances:
            axes[0].barh(range(len(chances)), [about["mean"] for about in chances], 0.6, color=PALETTE[0])
            axes[0].set_yticks(range(len(chances)), [label(about["label"], 28) for about in chances])
            margin = 0.5 + max(0, 3 - len(chances)) / 2 * bool(spreads)
            axes[0].set(xlim=(0, 1), ylim=(len(chances) - 1 + margin, -margin), xlabel="exact chance")
            annotate_rows(axes[0], [percent(about["mean"], 2) for about in chances])
            as_percent(axes[0].xaxis)
            axes[0].grid(axis="x")
        for panel, (about, rows) in zip(axes[bool(chances) :], spreads, strict=True):
            _bars(panel, about, rows)
        return axes


def column_odds(
    asked: Named, metrics: str | Sequence[str] | None, solve: Callable[[Scenario], SolvedGame]
) -> ColumnOdds:
    scenario, noun = asked.scenario, noun_of(asked.scenario)
    measures = _measures(scenario, [metrics] if isinstance(metrics, str) else metrics)
    for measure in measures.values():
        refuse_events(measure)
    solution = solve(scenario)
    spreads = {name: solution.spread(measure) for name, measure in measures.items()}
    about, frames = {}, []
    for name, spread in spreads.items():
        metric = measures[name].metric
        about[name] = {"label": metric.label, "is_chance": metric.is_chance, "mean": spread.mean}
        about[name] |= {"cut_off": spread.beyond, "counts_down": name in solution.falling}
        frames.append(pd.DataFrame({"metric": name, "value": spread.values, "chance": spread.chances}))
    return ColumnOdds(
        frame=pd.concat(frames, ignore_index=True),
        title=f"The exact odds of {asked.name or scenario.system}",
        findings=list(_remarks(solution, spreads, noun)),
        system=scenario.system, noun=noun, subject=asked.name, chances=["chance"], metrics=about,
        positions=solution.positions, branches=solution.branches, simulated=solution.simulated,
        lost=solution.lost,
    )  # fmt: skip


def _remarks(solution: SolvedGame, asked: Collection[str], noun: str) -> Iterator[str]:
    for name, metric in solution.metrics.items():
        spread, is_falling = solution.column(name), name in solution.falling
        if spread.beyond and name in asked:
            share = f"in {percent(spread.beyond, 2)} of"
            yield (
                f"{capitalised(label_in_words(metric.label, False))} is followed "
                f"{'down' if is_falling else 'up'} to {spread.values[is_falling - 1]:,.0f}. It goes further "
                f"{share if spread.beyond > 1e-12 else 'less than once in a million million'} {noun}, "
                "and its average allows for that."
            )
        if metric.timeout and (late := spread.chances[spread.values > 0].sum()) > 1e-12:
            yield (
                f"{capitalised(percent(late))} of {noun} time out ({metric.label}). "
                "These odds count them as they stood then."
            )


def _measures(scenario: Scenario, asked: Sequence[str] | None) -> dict[str, Measure]:
    """By default every column, the headline first. One that is a name has a chance for each choice."""
    known = metrics_of(scenario)
    if asked is None:
        first = headline(scenario).name
        asked = [first] * (not measures_of(scenario, first)[first].counts)
        asked += [name for name, metric in known.items() if not metric.detail]
    found: dict[str, Measure] = {}
    for text in asked:
        if (name := match(text, known)) and known[name].kind == "text":
            for choice in known[name].choices:
                (measure,) = measures_of(scenario, f'{name}="{choice}"').values()
                found[f"{name}={choice}"] = measure
        else:
            found |= measures_of(scenario, text)
    return found


def _ratio(number: float, is_chance: bool) -> str:
    """As "244 in 495", if a fraction that short agrees with all the digits that a float has."""
    near = Fraction(number).limit_denominator(_LARGEST_DENOMINATOR)
    if near.denominator == 1 or abs(number) > 100 or abs(near - number) > 4e-15 * abs(number):
        return ""
    return f"{near.numerator:,}{' in ' if is_chance else '/'}{near.denominator:,}"


def _middle(rows: pd.DataFrame) -> slice:
    """All the rows but those at each end that are too rare to show."""
    chances = rows["chance"].to_numpy()
    rare = int((np.cumsum(chances) < RARE).sum()), int((np.cumsum(chances[::-1]) < RARE).sum())
    low, high = (count * (count > 1 and len(rows) > 12) for count in rare)
    return slice(low, len(rows) - high) if low + high < len(rows) else slice(0, len(rows))


def _table(about: dict[str, Any], rows: pd.DataFrame, everything: bool) -> TextTable:
    values, chances = rows["value"].to_numpy(), rows["chance"].to_numpy()
    kept = slice(0, len(rows)) if everything else _middle(rows)
    cut_off = about["cut_off"] * (about["cut_off"] > 1e-12)
    below = cut_off * about["counts_down"]
    at_least = np.cumsum(chances[::-1])[::-1] + cut_off - below
    at_least[0] = round(at_least[0], 9)
    lines = [
        (f"{value:z,.10g}", chance, more)
        for value, chance, more in zip(values[kept], chances[kept], at_least[kept], strict=True)
    ]
    if kept.start:
        chance = chances[: kept.start].sum() + below
        lines.insert(0, (f"{values[kept.start - 1]:z,.10g} or less", chance, at_least[0] + below))
    if kept.stop < len(rows):
        lines.append((f"{values[kept.stop]:z,.10g} or more", at_least[kept.stop], at_least[kept.stop]))
    texts = [(value, percent(chance, 2), percent(min(more, 1), 2)) for value, chance, more in lines]
    table = TextTable([about["label"], "chance", "at least so much"], texts, (0, 1, 2))
    return table if everything else table.cut(MAX_ROWS)


def _bars(ax: "Axes", about: dict[str, Any], rows: pd.DataFrame) -> None:
    rows = rows[_middle(rows)]
    values, chances, quantity = rows["value"].to_numpy(), rows["chance"].to_numpy(), "exact chance"
    is_whole, span = bool((values % 1 == 0).all()), values[-1] - values[0]
    width = float(np.diff(values).min()) if len(values) > 1 else 1.0
    if span / width > MOST_BARS:
        width = np.ceil(span / MOST_BARS / width) * width if is_whole else span / MOST_BARS
        chances = np.bincount(((values - values[0]) // width).astype(int), chances)
        values, quantity = (
            values[0] + width * (np.arange(len(chances)) + 0.5),
            f"{quantity}, in steps of {width:.3g}",
        )
    ax.bar(values, chances, 0.85 * width, color=PALETTE[0])
    ax.axvline(about["mean"], color=PALETTE[1], lw=1.5, ls="--", label=f"average {about['mean']:z,.2f}")
    ax.set(xlabel=label(about["label"]), ylabel=quantity)
    round_ticks(ax.xaxis, whole=is_whole)
    as_percent(ax.yaxis)
    ax.grid(axis="y")
    ax.legend(fontsize=9)
