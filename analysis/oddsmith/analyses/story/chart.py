"""The story's charts. Each is drawn from the rows of its measures."""

import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from oddsmith_sim.wording import plural, singular

from ...render.charts import (
    GREY,
    INK,
    MARKERS,
    PALETTE,
    annotate_rows,
    as_percent,
    canvas,
    errors,
    label,
    panels,
    point_out,
    round_ticks,
)
from ...render.wording import printable
from ...stats.intervals import Estimate
from ..estimates import brief, mean_in

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_BARS, MOST_PARTS = 12, 7
_LINES = ("-", "--", "-.")

Chart = Mapping[str, Any]


def rows_of(frame: pd.DataFrame, chart: Chart) -> pd.DataFrame:
    kept = frame["topic"].isin([chart["topic"]]) & frame["measure"].isin(chart["measures"])
    return frame.loc[kept]


def all_charts(
    frame: pd.DataFrame, charts: Sequence[Chart], title: str, noun: str, turn: str, ax: "Axes | None"
) -> "list[Axes]":
    """On one sheet, each under its sentence."""
    drawn = [each for each in charts if each["kind"] and len(rows_of(frame, each))]
    places = panels(ax, max(1, len(drawn)), 2, (5.4, 3.9), label(title, 110))
    for axes, chart in zip(places, drawn, strict=False):
        draw(axes, frame, chart, noun, turn)
        sentence = textwrap.fill(printable(chart["sentence"]), 66)
        axes.set_title(label(chart["title"], 48), pad=10 + 11.5 * len(sentence.splitlines()))
        axes.annotate(
            sentence, (0, 1), (0, 6), "axes fraction", "offset points", va="bottom", size=8.5, in_layout=False
        )
    return places


def one_chart(frame: pd.DataFrame, chart: Chart, noun: str, turn: str) -> "Axes":
    draw(axes := canvas(None, (6.4, 3.2)), frame, chart, noun, turn)
    return axes


def draw(axes: "Axes", frame: pd.DataFrame, chart: Chart, noun: str, turn: str) -> None:
    rows = rows_of(frame, chart)
    if chart["kind"] == "scenes":
        _by_scene(axes, rows, is_chance := chart.get("is_chance", False))
        axes.set_ylabel(f"share of {noun}" if is_chance else "average, if it gets that far")
    elif chart["kind"] == "bars":
        parts = _colours(frame)[chart["topic"], chart["measures"][0]]
        if rows["who"].nunique() == 1 and len(parts) > 1:  # its sentence compares the parts of that one bar
            rows, parts = rows[rows["who"].isna()].assign(who=lambda rows: rows["split"], split=None), {}
        _bars(axes, rows, parts)
        key = "; colours: to whom" * (bool(parts) and chart.get("split") == "target")
        axes.set_xlabel(f"per {singular(noun)}, with likely ranges{key}")
    elif chart["kind"] == "band":
        _band(axes, rows, noun, turn)
    else:
        _by_turn(axes, rows, chart.get("line"), chart.get("average"))
        shown = f"{noun} still going" if chart["measures"] == ["still going"] else f"share of {noun}"
        shown = "the chance, as it stands" if "line" in chart else shown
        axes.set(xlabel=f"{plural(turn)} played (a band is a likely range)", ylabel=shown)
    axes.grid(axis="x" if chart["kind"] == "bars" else "y")


def _legend(axes: "Axes", handles: Sequence[Any], names: Sequence[Any]) -> None:
    """Under the axes, where it hides nothing. With the names given, one that begins with _ is kept."""
    from matplotlib.transforms import offset_copy

    texts = [label(name, 24) for name in names]
    columns = max(1, min(len(texts), 52 // (5 + max(len(text.partition("\n")[0]) for text in texts))))
    below = offset_copy(axes.transAxes, axes.get_figure(root=True), y=-32, units="points")
    axes.legend(
        handles, texts, loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=below, ncols=columns,
        fontsize=9, columnspacing=1.2, handlelength=1.6, borderaxespad=0,
    )  # fmt: skip


def _span(values: "pd.Series[float]") -> tuple[float, float]:
    """An axis's limits, with 0 within them."""
    ends = values[np.isfinite(values)].to_numpy()
    low, high = ends.min(initial=0), ends.max(initial=0)
    return (low, high) if low < high else (0, 1)


def _by_scene(axes: "Axes", rows: pd.DataFrame, is_chance: bool) -> None:
    lines = {
        measure: axes.errorbar(
            own["scene"].astype(int), own["mean"], errors(own["mean"], own["low"], own["high"]),
            marker=MARKERS[place % len(MARKERS)], ms=4, clip_on=False,
        )
        for place, (measure, own) in enumerate(rows.groupby("measure", sort=False))
    }  # fmt: skip
    axes.set_ylim((0, 1.02) if is_chance else _span(1.15 * rows["mean"]))
    for line in lines.values():
        line[2][0].set_clip_on(True)
    for measure, own in rows.groupby("measure", sort=False):
        quoted = own.iloc[-1 if is_chance else int(own["mean"].argmax())].to_dict()
        point_out(
            axes,
            (quoted["scene"], quoted["mean"]),
            brief(mean_in(quoted), is_chance),
            color=lines[measure][0].get_color(),
        )
    axes.set_xlabel("scene")
    round_ticks(axes.xaxis, True, nbins=12)
    if is_chance:
        as_percent(axes.yaxis)
    if len(lines) > 1:
        _legend(axes, list(lines.values()), list(lines))


def _by_turn(axes: "Axes", rows: pd.DataFrame, line: float | None, average: Sequence[float] | None) -> None:
    lines = {}
    by = "who" if rows["who"].notna().any() else "measure"
    for place, (name, own) in enumerate(rows.groupby(by, sort=False)):
        turns, colour = own["turn"].astype(int), PALETTE[place]
        (lines[name],) = axes.plot(turns, own["mean"], _LINES[place % len(_LINES)], color=colour, lw=2)
        axes.fill_between(turns, own["low"], own["high"], color=colour, alpha=0.15, lw=0)
    last = rows["turn"].max()
    if line is not None:
        # One example's long, foregone end would squeeze the turns where the chances move.
        result = rows.groupby(by)["mean"].transform("last")
        in_doubt = rows["turn"].where((rows["mean"] - result).abs() > 0.01, 0)
        last = min(last, int(1.25 * in_doubt.max()) + 2)
        lines[f"all but lost: {line:.0%}"] = axes.axhline(line, color=GREY, lw=0.8, ls=":")
    if average:
        point = Estimate(*average)
        lines[f"on average: {brief(point, False)}"] = axes.axvline(point.mean, color=INK, lw=1, ls=":")
        axes.axvspan(point.low, point.high, color=INK, alpha=0.15, lw=0)
    axes.set(ylim=(-0.02, 1.02), xlim=(0, max(1, last)))
    as_percent(axes.yaxis)
    round_ticks(axes.xaxis, True)
    if len(lines) > 1:
        _legend(axes, list(lines.values()), list(lines))


def _band(axes: "Axes", rows: pd.DataFrame, noun: str, turn: str) -> None:
    """Scenes follow one another, each as wide as its turns."""
    start, middles = 0, {}
    for scene, own in rows.groupby("scene"):
        turns = start + own["turn"].to_numpy(int)
        turns = turns if len(own) > 1 else np.append(turns, turns + 1)
        own = own if len(own) > 1 else pd.concat([own, own])
        band = axes.fill_between(turns, own["low"], own["high"], color=PALETTE[0], alpha=0.22, lw=0)
        (middle,) = axes.plot(turns, own["mean"], color=PALETTE[0], lw=2)
        middles[scene], start = turns.mean(), turns[-1] + 1 + len(rows) // 60
    axes.set_ylim(bottom=min(0, rows["low"].min()))
    axes.margins(x=0.01)
    round_ticks(axes.yaxis, bool((rows["high"] % 1 == 0).all()), nbins=6)
    if len(middles) > 1:
        shown = list(middles)[:: 1 + len(middles) // 15]
        axes.set_xticks([middles[scene] for scene in shown], list(map(str, shown)))
        axes.set_xlabel(f"scene, {turn} by {turn}")
    else:
        round_ticks(axes.xaxis, True)
        axes.set_xlabel(f"{plural(turn)} played")
    _legend(axes, [middle, band], ["typical", f"nine {noun} in ten"])


def _colours(frame: pd.DataFrame) -> dict[Any, dict[str, str]]:
    """For each chart, those of its largest parts. A part keeps its colour from chart to chart, if it can."""
    known: dict[str, str] = {}
    found: dict[Any, dict[str, str]] = defaultdict(dict)
    for key, rows in (
        frame[frame["who"].isna()].dropna(subset="split").groupby(["topic", "measure"], sort=False)
    ):
        parts, own = rows["split"].head(MOST_PARTS).tolist(), dict[str, str]()
        for part in sorted(parts, key=lambda part: part not in known):
            free = (each for each in [known.get(part), *PALETTE] if each and each not in own.values())
            own[part] = next(free)
        found[key], known = {part: own[part] for part in parts}, own | known
    return found


def _bars(axes: "Axes", rows: pd.DataFrame, parts: Mapping[str, str]) -> None:
    named, is_whole = rows["who"].notna(), rows["split"].isna()
    every = rows[named & is_whole]
    bars = every.head(MOST_BARS).set_index("who")
    places, left, handles = np.arange(len(bars)), np.zeros(len(bars)), []
    for part, colour in parts.items():
        own = rows[named & (rows["split"] == part)].set_index("who")["mean"].reindex(bars.index).fillna(0)
        handles.append(axes.barh(places, own, 0.7, left, color=colour, edgecolor="white", lw=0.6))
        left = left + own.to_numpy()
    rest = axes.barh(places, bars["mean"] - left, 0.7, left, color=GREY if handles else PALETTE[0])
    there = bars["mean"].to_numpy() != 0
    spread = errors(bars["mean"][there], bars["low"][there], bars["high"][there])
    axes.errorbar(bars["mean"][there], places[there], xerr=spread, fmt="none", color=INK, lw=1)
    names = [textwrap.shorten(printable(str(name)), 40, placeholder="…") for name in bars.index]
    axes.set_yticks(places, [label(name, 22) for name in names], size=9)
    annotate_rows(
        axes, [brief(mean_in(row), False) if row["mean"] else "0" for row in bars.to_dict("records")]
    )
    room = max(0, 3 - len(bars)) / 2
    ends = pd.concat([bars[end][there] for end in ("low", "mean", "high")])
    axes.set(ylim=(len(bars) - 0.4 + room, -0.6 - room), xlim=_span(1.05 * ends))
    round_ticks(axes.xaxis, False, nbins=5)
    if len(every) > len(bars):
        axes.set_ylabel(f"the first {len(bars)} of {len(every):,}")
    if handles:
        has_more = bool((bars["mean"] - left > 1e-9).any())
        _legend(axes, [*handles, *[rest] * has_more], [*parts, *["the rest"] * has_more])
