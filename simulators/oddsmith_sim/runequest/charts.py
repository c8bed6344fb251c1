"""Draws the frames of `views`. Red is always vermilion and blue always blue."""

import textwrap
from typing import TYPE_CHECKING, Any

from .views import HOPELESS

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

RED, BLUE, GREY = "C1", "C0", "C7"


def _in_per_cent(axis: Any) -> None:
    axis.set_major_formatter(lambda share, _: f"{100 * share:.0f}%")


def _bars(frame: "pd.DataFrame", names: str, ax: "Axes") -> None:
    """Gains in percentage points, the best on top; grey where the interval holds 0."""
    mean, low, high = (100 * frame[column] for column in ("mean", "low", "high"))
    colours = [
        RED if least > 0 else BLUE if most < 0 else GREY for least, most in zip(low, high, strict=True)
    ]
    places = range(len(frame))
    ax.barh(places, mean, color=colours, xerr=[(mean - low).clip(0), (high - mean).clip(0)], height=0.65)
    for place, value, end in zip(places, mean, high.clip(0), strict=True):
        ax.annotate(f"{value:+z.1f}", (end, place), (4, 0), textcoords="offset points", va="center")
    ax.set_yticks(places, frame[names].tolist())
    ax.invert_yaxis()
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.margins(x=0.1)
    ax.grid(axis="x")


def _line(part: "pd.DataFrame", x: str, ax: "Axes", **style: Any) -> None:
    ax.plot(part[x], part["mean"], **style)
    ax.fill_between(part[x], part["low"], part["high"], color=style["color"], alpha=0.2, linewidth=0)


def worth(frame: "pd.DataFrame", ax: "Axes") -> None:
    _bars(frame, "change", ax)
    ax.set_xlabel("change in red's chance of winning (percentage points, with 95% intervals)")


def gap(frame: "pd.DataFrame", ax: "Axes") -> None:
    styles = zip(("C0", "C2", "C3", "C4"), "osx^", ("-", "-", "--", ":"), strict=True)
    for (lead, part), (colour, marker, dashes) in zip(
        frame.groupby("lead", sort=False), styles, strict=False
    ):
        _line(part, "points", ax, color=colour, marker=marker, linestyle=dashes, label=lead)
    ax.axhspan(0, HOPELESS, color=GREY, alpha=0.2, linewidth=0, label=f"hopeless: under {HOPELESS:.0%}")
    ax.set_xlabel("points of a factor that every blue figure gains")
    ax.set_ylabel("red's chance of winning (95% bands)")
    ax.set_ylim(bottom=0)
    ax.set_xlim(-0.3, max(1, frame["points"].max()) + 0.3)
    ax.locator_params(axis="x", integer=True)
    _in_per_cent(ax.yaxis)
    ax.grid(axis="y")
    ax.legend(title="blue gains in", alignment="left")


def spells(frame: "pd.DataFrame", ax: "Axes") -> None:
    matters = frame["mean"].notna() & (frame["gain"] != 0)
    if matters.any():
        _bars(frame[matters], "spell", ax)
    else:
        ax.set_yticks([])
    label = "change in red's chance of winning for each magic point that a figure spends\n"
    label += "(percentage points, with 95% intervals)"
    idle = frame["gain"] == 0
    for heading, left_out in (("No effect here", idle), ("Too few points spent to tell", ~matters & ~idle)):
        if left_out.any():
            names = ", ".join(name.rstrip(" 0123456789") for name in frame["spell"][left_out])
            label += "\n" + textwrap.fill(f"{heading}: {names}.", 80)
    ax.set_xlabel(label)


def champion(frame: "pd.DataFrame", ax: "Axes") -> None:
    for winner, colour, marker, label in (
        ("champion", RED, "o", "the champion wins"),
        ("levies", BLUE, "s", "the levies win"),
    ):
        _line(frame[frame["winner"] == winner], "levies", ax, color=colour, marker=marker, label=label)
    counts = frame["levies"].unique().tolist()
    if counts[-1] > 12:
        ax.set_xscale("log")
        ax.minorticks_off()
    ax.set_xticks(counts, map(str, counts))
    ax.set_xlabel("blue's levies against one champion")
    ax.set_ylabel("chance (95% bands)")
    ax.set_ylim(-0.02, 1.02)
    _in_per_cent(ax.yaxis)
    ax.grid(axis="y")
    ax.legend()
