"""Charts of a run: the distribution of each outcome, and the summary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from oddsmith_sim.wording import capitalised

from ...render.charts import (
    BLUE,
    INK,
    SKY,
    VERMILION,
    annotate_rows,
    as_percent,
    errors,
    label,
    panels,
    round_ticks,
)
from ...render.wording import in_words
from ...stats.intervals import Estimate
from ..estimates import Row
from ..results import Framed
from .one_trial import Share, in_short, is_lumpy, number_in_words, share_in_words

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_PANELS = 16
MAX_CHANCES = 12


def _title(what: str, system: str, trials: int, noun: str) -> str:
    game, played = f"{system.capitalize()}: " * bool(system), f" in {trials:,} {noun}" * bool(trials)
    return f"{game}{what}{played}, with likely ranges"


def _errors(frame: pd.DataFrame, middle: str) -> list[Any]:
    return errors(frame[middle], frame["low"], frame["high"])


@dataclass(kw_only=True)
class Distributions(Framed):
    columns = ("kind", "chance")
    system: str = ""
    noun: str = "trials"
    trials: int = 0

    def chart(
        self, ax: "Axes | None" = None, usual: Mapping[str, tuple[float, float]] | None = None
    ) -> "Sequence[Axes]":
        """The yes-or-no outcomes, then a panel for each column that varies, with its `usual` range."""
        frame = self.frame
        chances = frame[frame["kind"] == "bool"].head(MAX_CHANCES)
        others = [rows for _, rows in frame[frame["kind"] != "bool"].groupby("metric", sort=False)]
        shown: list[pd.DataFrame] = []
        for rows in others:
            repeats = any(
                np.array_equal(rows[["value", "chance"]], seen[["value", "chance"]]) for seen in shown
            )
            if rows["chance"].max() < 1 and not repeats and len(shown) < MAX_PANELS - 1:
                shown.append(rows)
        shown = shown or ([] if len(chances) else others[:1])
        count = len(shown) + bool(len(chances))
        axes = panels(
            ax,
            count,
            3 if count <= 9 else 4,
            (3.7, 2.5),
            _title("what happens", self.system, self.trials, self.noun),
        )
        if len(chances):
            _chances(axes[0], chances, "chance")
        for panel, rows in zip(axes[bool(len(chances)) :], shown, strict=True):
            _histogram(panel, rows)
            panel.set_ylabel(f"share of {self.noun}")
            if ends := (usual or {}).get(rows["metric"].iloc[0]):
                margin = 0.5 * (rows["kind"].iloc[0] == "int")
                panel.axvspan(ends[0] - margin, ends[1] + margin, color=SKY, alpha=0.18, lw=0, zorder=0)
                span = " to ".join(dict.fromkeys(map(number_in_words, ends)))
                panel.set_xlabel(f"shaded: nine in ten, {span}")
        return axes


def _chances(ax: "Axes", rows: pd.DataFrame, middle: str) -> None:
    places = np.arange(len(rows))
    ax.barh(places, 1.0, 0.4, color="#EEEEEE")
    ax.barh(places, rows[middle], 0.4, xerr=_errors(rows, middle), color=VERMILION, ecolor=INK)
    for place, (name, *found) in enumerate(rows[["label", middle, "low", "high"]].itertuples(index=False)):
        text = f"{label(name, 200)}: {in_words(Estimate(*found), chance=True)}"
        ax.text(0, place - 0.22, text, va="bottom", size=11 if len(rows) < 3 else 9 if len(rows) < 7 else 7)
    ax.set(xlim=(0, 1), ylim=(max(len(rows), 2) - 0.6, -0.8), yticks=[], xlabel="chance", title="How often")
    ax.spines["left"].set_visible(False)
    as_percent(ax.xaxis)


def _histogram(ax: "Axes", rows: pd.DataFrame) -> None:
    kind, width = rows["kind"].iloc[0], rows["width"].iloc[0]
    if kind == "text":
        rows = rows[rows["chance"] > 0]
        middles = np.arange(len(rows), dtype=float)
        ax.set_xticks(middles, [label(v).replace("_", " ") for v in rows["value"]], rotation=30, ha="right")
    else:
        middles = rows["value"].to_numpy(float) + (width - (kind == "int")) / 2
        round_ticks(ax.xaxis, whole=kind == "int", nbins=6)
    ax.bar(
        middles, rows["chance"], 0.85 * width, yerr=_errors(rows, "chance"), color=BLUE, error_kw={"lw": 0.8}
    )
    name = label(rows["label"].iloc[0], 34)
    ax.set_title(capitalised(name))
    ax.grid(axis="y")
    as_percent(ax.yaxis)


def summary_chart(
    frame: pd.DataFrame, system: str, trials: int, noun: str, ax: "Axes | None"
) -> "Sequence[Axes]":
    chances, averages = frame[frame["is_chance"]], frame[~frame["is_chance"]]
    size = (5.0, max(2.4, 0.3 * len(averages) + 1, 0.5 * len(chances) + 1))
    axes = panels(
        ax, bool(len(chances)) + bool(len(averages)), 2, size, _title("the outcome", system, trials, noun)
    )
    if len(chances):
        _chances(axes[0], chances, "mean")
    if len(averages):
        places = np.arange(len(averages))
        _ranges(axes[-1], averages)
        axes[-1].set_yticks(places, [label(name, 40) for name in averages["label"]])
        axes[-1].set(
            title="Averages", xlabel=f"a band holds nine {noun} in ten", ylim=(len(averages) - 0.5, -0.5)
        )
    return axes


def _ranges(ax: "Axes", rows: pd.DataFrame) -> None:
    """Each average with its interval, on the band of nine trials in ten."""
    places, ends = np.arange(len(rows)), (rows["usual_low"], rows["usual_high"])
    ax.barh(places, ends[1] - ends[0], 0.6, left=ends[0], color=SKY, alpha=0.5)
    ax.errorbar(rows["mean"], places, xerr=_errors(rows, "mean"), fmt="o", color=BLUE, ecolor=INK, ms=5)
    ax.use_sticky_edges = False
    ax.grid(axis="x")


def side_by_side_chart(
    metrics: Sequence[Mapping[str, Row]], scenarios: Sequence[str], system: str, noun: str, ax: "Axes | None"
) -> "Sequence[Axes]":
    """A panel for each metric, which has a row for each scenario."""
    title = f"{system.capitalize()}: what happens, side by side"
    axes = panels(ax, len(metrics), 2, (6.0, 1.1 + 0.4 * len(scenarios)), title)
    for panel, found in zip(axes, metrics, strict=True):
        rows = pd.DataFrame([dict(row) for row in found.values()])
        texts = [in_short(row) for row in found.values()]
        if rows["is_chance"].iloc[0]:
            panel.barh(range(len(rows)), rows["mean"], 0.6, xerr=_errors(rows, "mean"), color=VERMILION)
            panel.set(xlim=(0, 1), xlabel="chance, with its likely range")
            as_percent(panel.xaxis)
            annotate_rows(panel, texts)
        elif all(map(is_lumpy, rows["shares"])):
            _lumps(panel, list(rows["shares"]))
            panel.set_xlabel(f"share of {noun}")
            if rows["capped"].any():
                annotate_rows(panel, ["timed out" * bool(late) for late in rows["capped"]])
        else:
            _ranges(panel, rows)
            panel.set_xlabel(f"nine {noun} in ten, and the average")
            annotate_rows(panel, texts)
        panel.set_yticks(range(len(rows)), [label(name, 24) for name in found])
        panel.set(ylim=(len(rows) - 0.5, -0.5), title=capitalised(label(rows["label"].iloc[0], 44)))
    return axes


def _lumps(ax: "Axes", rows: Sequence[Sequence[Share]]) -> None:
    """A bar for each row, cut into its values. The higher is the darker."""
    from matplotlib import colormaps

    values = sorted({share["value"] for shares in rows for share in shares})
    for place, shares in enumerate(rows):
        left = 0.0
        for share in shares:
            shade, width = (1 + values.index(share["value"])) / (len(values) + 0.5), share["chance"]
            ax.barh(place, width, 0.7, left=left, color=colormaps["Blues"](shade), edgecolor="white")
            if width > 0.025:
                text = number_in_words(share["value"]) + f": {share_in_words(width)}" * (width > 0.13)
                colour = "white" if shade > 0.55 else INK
                ax.text(left + width / 2, place, text, ha="center", va="center", size=9, color=colour)
            left += width
    ax.set_xlim(0, 1)
    as_percent(ax.xaxis)
