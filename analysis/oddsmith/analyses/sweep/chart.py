"""The chart of a sweep: a line for one path, a heat map for two, and a heat map for each value of more."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oddsmith_sim.wording import capitalised

from ...execution.values import written
from ...render.charts import (
    BLUE,
    GREY,
    INK,
    VERMILION,
    Unchartable,
    canvas,
    entitle,
    errors,
    label,
    panels,
    point_out,
    round_ticks,
)
from ...render.wording import percent
from ..estimates import brief, mean_in, quantity, scale
from .findings import Feature

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_PANELS = 36
MAX_TICKS = 25
MAX_LABELLED = 25
"""A heat map's cells show their figures up to so many a side."""


def check_grid(sizes: Sequence[int], metrics: int) -> None:
    """Refuse a grid with so many values for each path that it cannot be charted."""
    count = metrics * math.prod([size for size in sizes if size > 1][2:])
    if count > MAX_PANELS:
        raise Unchartable(
            f"the chart would have {count:,} panels, and the limit is {MAX_PANELS}: one for each metric and "
            "each setting of the paths after the second. Name the longest paths first, or vary fewer."
        )


class SweptPath(TypedDict):
    path: str
    label: str
    about: str
    now: NotRequired[Any]
    words: NotRequired[dict[str, str]]
    """Of each value that is not said as it is typed."""


def said(axis: SweptPath, value: Any) -> str:
    return axis.get("words", {}).get(written(value), written(value))


@dataclass(frozen=True)
class GridChart:
    title: str
    axes: Sequence[SweptPath]
    features: Sequence[Feature]

    def draw(self, frame: pd.DataFrame, ax: "Axes | None") -> "Axes | Sequence[Axes]":
        every = list(frame.columns[: list(frame).index("metric")])
        texts = frame[every].map(written).astype(object)
        paths = [path for path in every if texts[path].nunique() > 1] or every[:1]
        sizes = [texts[path].nunique() for path in paths]
        check_grid(sizes, frame["metric"].nunique())
        parts = list(frame.groupby([frame["metric"], *(texts[path] for path in paths[2:])], sort=False))
        size = (7.5, 4.5)
        if len(paths) > 1:
            size = (min(13.0, 2.8 + 0.6 * max(sizes[0], 4)), min(10.0, 1.9 + 0.42 * max(sizes[1], 5)))
        if len(parts) == 1:
            axes = [canvas(ax, (max(size[0], 7.0), size[1]))]
            entitle(axes[0], self.title, ax is None)
        else:
            size = (4.8, 3.4) if len(paths) == 1 else (0.85 * size[0], 0.9 * size[1])
            columns = 2 if len(parts) == 4 or size[0] > 6 else 3
            axes = panels(ax, len(parts), columns, size, label(self.title, 500))
        for panel, ((metric, *setting), rows) in zip(axes, parts, strict=True):
            if len(paths) == 1:
                self._line(panel, rows, paths[0])
            else:
                self._heat_map(panel, rows, paths[0], paths[1], frame[frame["metric"] == metric])
            if len(parts) > 1:
                name = ", ".join(
                    f"{self._about(path)['label']}: {said(self._about(path), value)}"
                    for path, value in zip(paths[2:], setting, strict=True)
                )
                panel.set_title(label(capitalised(name or rows["label"].iloc[0]), 45), size=10)
        return axes[0] if len(axes) == 1 else axes

    def _about(self, path: str) -> SweptPath:
        """A frame that was read from a file may have lost its `attrs`."""
        found: Mapping[str, Any] = next((axis for axis in self.axes if axis["path"] == path), {})
        return cast(SweptPath, {"path": path, "label": path, "about": "", **found})

    def _axis_name(self, path: str, width: int = 60) -> str:
        about = self._about(path)
        if about["about"].startswith(about["label"]):
            return label(about["about"], width)
        return label(about["label"], width) + f"\n({label(about['about'], width)})" * bool(about["about"])

    def _line(self, ax: "Axes", rows: pd.DataFrame, path: str) -> None:
        along = rows[path].dtype.kind in "iuf" and len(rows) > 1
        rows = rows.sort_values(path) if along else rows
        capped = _capped(rows)
        mean, low, high = (rows[end].mask(capped) for end in ("mean", "low", "high"))
        if along:
            places = rows[path].to_numpy(float)
            ax.fill_between(places, low, high, color=BLUE, alpha=0.25, lw=0, label="likely range")
            ax.plot(places, mean, color=BLUE, marker="o" if len(rows) <= 40 else "", ms=4)
            round_ticks(ax.xaxis, whole=rows[path].dtype.kind != "f")
        else:
            places = np.arange(len(rows), dtype=float)
            ax.errorbar(
                places, mean, errors(mean, low, high), fmt="o", color=BLUE, capsize=4, label="likely range"
            )
            _ticks(ax.xaxis, [said(self._about(path), value) for value in rows[path]], slant=True)
            ax.set_xlim(-0.5, len(rows) - 0.5)
        if capped.any():
            ax.plot(places[capped], rows["mean"][capped], "x", color=GREY, label="most timed out: no answer")
        at = {written(value): place for place, value in enumerate(rows[path])}
        looks = {"cliff": (VERMILION, "cliff", None), "flat": (GREY, "no effect to speak of", "//")}
        for feature in self.features:
            ends = [at.get(written(end)) for end in (feature["first"], feature["last"])]
            if (feature["metric"], feature["path"]) == (rows["metric"].iloc[0], path) and None not in ends:
                colour, name, hatch = looks[feature["kind"]]
                first, last = (float(places[end]) for end in ends)
                ax.axvspan(first, last, color=colour, alpha=0.14, lw=0, hatch=hatch, label=name, zorder=0)
        about = self._about(path)
        if "now" in about and (now := at.get(written(about["now"]))) is not None:
            ax.plot(places[now], rows["mean"].iloc[now], "o", ms=11, mfc="none", color=INK, label="today")
        for place in {mean.argmin(), mean.argmax()} if mean.notna().any() else ():  # as the finding quotes
            row = rows.iloc[int(place)].to_dict()
            point_out(ax, (places[place], row["mean"]), brief(mean_in(row), row["is_chance"]))
        handles, names = ax.get_legend_handles_labels()
        once = dict(zip(names, handles, strict=True))
        ax.legend(once.values(), once.keys(), fontsize=9)
        ax.set(xlabel=self._axis_name(path), ylabel=label(quantity(rows), 40))
        if rows["low"].min() >= 0:  # or a small rise would fill the chart like a cliff
            ax.set_ylim(bottom=-0.02 * ax.get_ylim()[1])
        ax.grid(axis="y")
        scale(ax.yaxis, rows)

    def _heat_map(self, ax: "Axes", rows: pd.DataFrame, across: str, up: str, whole: pd.DataFrame) -> None:
        """`whole` has the rows of all panels of this metric, which share their colours."""
        from matplotlib.colors import Normalize
        from matplotlib.patches import Rectangle

        xs, ys = _in_order(whole[across]), _in_order(whole[up])
        x, y = (
            pd.Index(names).get_indexer(pd.Index(map(written, rows[p])))
            for names, p in ((xs, across), (ys, up))
        )
        means = np.full((len(ys), len(xs)), np.nan)
        means[y, x] = rows["mean"].mask(_capped(rows))
        whole = whole if _capped(whole).all() else whole[~_capped(whole)]
        # The colours span the intervals too, or mere luck would look like a slope.
        ends = whole[["mean", "low", "high"]].replace([-math.inf, math.inf], math.nan)
        norm = Normalize(ends.min().min(), ends.max().max())
        image = ax.imshow(means, origin="lower", aspect="auto", norm=norm, interpolation="nearest")
        times, unit = (100, "%") if rows["is_chance"].iloc[0] else (1, "")
        reach = times * np.maximum(*errors(whole["mean"], whole["low"], whole["high"]))
        widest = float(reach.max())
        digits = min(4, max(0, math.ceil(-math.log10(2 * widest)))) if 0 < widest < math.inf else 0
        if (side := max(len(xs), len(ys))) <= MAX_LABELLED:
            for column, row, mean in zip(x.tolist(), y.tolist(), means[y, x], strict=True):
                ink = "white" if norm(mean) < 0.55 else "black"
                text = "–" if math.isnan(mean) else percent(mean, digits) if unit else f"{mean:z.{digits}f}"
                ax.text(column, row, text, ha="center", va="center", color=ink, size=9 if side <= 12 else 7)
        now = [written(about["now"]) for path in (across, up) if "now" in (about := self._about(path))]
        others = [axis for axis in self.axes if axis["path"] not in (across, up)]
        here = all(
            "now" in axis and written(rows[axis["path"]].iloc[0]) == written(axis["now"]) for axis in others
        )
        today = ""
        if here and len(now) == 2 and now[0] in xs and now[1] in ys:
            corner = xs.index(now[0]) - 0.5, ys.index(now[1]) - 0.5
            ax.add_patch(Rectangle(corner, 1, 1, fill=False, ec=VERMILION, lw=2.5, clip_on=False, zorder=3))
            today = "\n(the boxed cell is today's)"
        today += "\n(in a blank cell most timed out)" * bool(_capped(rows).any())
        bar = ax.figure.colorbar(image, ax=ax)
        points = "" if not unit else " point" if f"{widest:.2g}" == "1" else " points"
        sure = f"\nlikely range: give or take {widest:.2g}{points} at most"
        bar.set_label(label(quantity(rows), 36) + sure, size=9)
        scale(bar.ax.yaxis, rows)
        _ticks(ax.xaxis, [said(self._about(across), each) for each in xs], slant=True)
        _ticks(ax.yaxis, [said(self._about(up), each) for each in ys])
        ax.set(xlabel=self._axis_name(across, 50) + today, ylabel=self._axis_name(up, 36))


def _in_order(column: "pd.Series[Any]") -> list[str]:
    values = column.sort_values() if column.dtype.kind in "iuf" else column
    return list(dict.fromkeys(map(written, values)))


def _ticks(axis: Any, names: Sequence[str], slant: bool = False) -> None:
    every = math.ceil(len(names) / MAX_TICKS)
    width = min(24, max(14, 50 // len(names))) if slant and len(names) < 6 else 24
    shown = [label(name, width) for name in names[::every]]
    crowded = slant and len(shown) * max(len(line) for name in shown for line in name.split("\n")) > 75
    turned = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axis.set_ticks(range(0, len(names), every), shown, **turned)


def _capped(rows: pd.DataFrame) -> NDArray[np.bool_]:
    return rows["capped"].to_numpy(bool) if "capped" in rows else np.zeros(len(rows), bool)
