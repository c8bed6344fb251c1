"""The chart of a ranking: a tier list, or for several scenarios each option's results side by side."""

import itertools
import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...render.charts import (
    BLUE,
    GREY,
    INK,
    MARKERS,
    PALETTE,
    annotate_rows,
    canvas,
    entitle,
    errors,
    label,
    small_print,
)
from ..estimates import brief, mean_in, quantity, scale
from .tiers import excerpt, grade, left_out, spoken_option

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GRADES = "Grade A is the best. Two options with no grade in common surely differ."


def draw(frame: pd.DataFrame, title: str, low_is_best: bool, most: int, ax: "Axes | None") -> "Axes":
    count, scenarios = frame["option"].nunique(), frame["scenario"].nunique()
    row_height = 0.26 if scenarios == 1 else min(0.5, 0.16 + 0.07 * scenarios)
    axes = canvas(ax, (9.5, 1.8 + row_height * max(3, min(count, most))))
    shown = (_tier_list if scenarios == 1 else _side_by_side)(axes, frame, low_is_best, most)
    axes.set_yticks(range(len(shown)), [label(spoken_option(option), 60) for option in shown], size=9)
    axes.set(ylim=(len(shown) - 0.5, -0.5), xlabel=label(f"{quantity(frame)}, with likely ranges", 70))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    scale(axes.xaxis, frame)
    pad = None if scenarios == 1 else 14 + 14 * math.ceil(scenarios / 3)  # room for the key
    entitle(axes, title + f" ({len(shown)} of {count:,})" * (len(shown) < count), ax is None, pad)
    if scenarios == 1:
        small_print(axes, [GRADES], ax is None)
    return axes


def _tier_list(ax: "Axes", frame: pd.DataFrame, low_is_best: bool, most: int) -> list[str]:
    kinds = [each for _, each in frame.groupby(frame.get("like", frame["scenario"]), sort=False)]
    rows = pd.concat([excerpt(each, max(6, most * len(each) // len(frame))) for each in kinds])
    for capped, marker, colour in ((False, "o", BLUE), (True, "x", GREY)):
        places = np.flatnonzero(rows["tier"].isna() == capped)
        some = rows.iloc[places]
        bars = errors(some["mean"], some["low"], some["high"])
        ax.errorbar(some["mean"], places, xerr=bars, fmt=marker, color=colour, ms=5, capsize=2)
    texts: list[str] = []
    likes = list(rows.get("like", [""] * len(rows)))
    runs = itertools.groupby(zip(likes, map(grade, rows["tier"], rows["last_tier"]), strict=True))
    for index, ((like, tier), run) in enumerate(runs):
        size, first = len(list(run)), len(texts) == likes.index(like)
        if index % 2 == 0:
            ax.axhspan(len(texts) - 0.5, len(texts) + size - 0.5, color="#F0F0F0", lw=0, zorder=0)
        if first and texts:
            ax.axhline(len(texts) - 0.5, color=INK, lw=1)
        text = f"grade {tier}" if tier else "timed out"
        texts += [text + f" of the {label(like, 40)}" * (first and bool(like)), *[""] * (size - 1)]
    for place, skipped in enumerate(left_out(frame, rows)):
        if skipped:
            is_high = rows["mean"].iloc[place] > (rows["mean"].min() + rows["mean"].max()) / 2
            _gap(ax, place, skipped, 0.02 if is_high else 0.86)
    found = (brief(mean_in(row), row["is_chance"]) * pd.notna(row["tier"]) for row in rows.to_dict("records"))
    annotate_rows(ax, ["   ".join(filter(None, each)) for each in zip(found, texts, strict=True)])
    return list(rows["option"])


def _gap(ax: "Axes", place: int, skipped: int, side: float) -> None:
    ax.axhline(place - 0.5, color=GREY, ls=":", lw=1)
    style: dict[str, Any] = {"size": 8, "color": GREY, "va": "center", "backgroundcolor": "white"}
    ax.text(side, place - 0.5, f"{skipped:,} more", transform=ax.get_yaxis_transform(), **style)


def _side_by_side(ax: "Axes", frame: pd.DataFrame, low_is_best: bool, most: int) -> list[str]:
    """The options that nothing dominates come first."""
    by_option = frame.assign(order=frame["mean"] * (1 if low_is_best else -1)).groupby("option", sort=False)
    standing = pd.DataFrame(
        {"beaten": by_option["dominated_by"].count() > 0, "order": by_option["order"].mean()}
    )
    options = list(standing.sort_values(["beaten", "order"]).index)
    if (skipped := len(options) - most) > 0:
        options = options[: most - most // 6] + options[len(options) - most // 6 :]
        if "like" not in frame or frame["like"].nunique() == 1:  # or the rows are sorted again
            _gap(ax, most - most // 6, skipped, 0.86)
    likes = list(frame.get("like", [""] * len(frame)))
    like_of = dict(zip(frame["option"], likes, strict=True))
    options.sort(key=lambda option: likes.index(like_of[option]))
    for place in range(1, len(options)):
        if like_of[options[place]] != like_of[options[place - 1]]:
            ax.axhline(place - 0.5, color=INK, lw=1)
    scenarios = list(frame[frame["option"].isin(options)].groupby("scenario", sort=False))
    keys = []
    for index, (_, rows) in enumerate(scenarios):
        places = rows["option"].map(options.index) + 0.6 * ((index + 0.5) / len(scenarios) - 0.5)
        mean = rows["mean"].mask(rows["tier"].isna())  # what mostly timed out has no result
        bars = errors(mean, rows["low"], rows["high"])
        marker, colour = MARKERS[index % len(MARKERS)], PALETTE[index % len(PALETTE)]
        keys.append(ax.errorbar(mean, places, xerr=bars, fmt=marker, color=colour, ms=4.5, lw=1))
    for place in range(0, len(options), 2):
        ax.axhspan(place - 0.5, place + 0.5, color="#F4F4F4", lw=0, zorder=0)
    annotate_rows(ax, ["never worth taking" * bool(standing.loc[option, "beaten"]) for option in options])
    ax.legend(
        keys,
        [label(name, 30) for name, _ in scenarios],
        fontsize=9,
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=3,
    )
    return options
