"""For a game's own views: chances as rows with a `mean` from `low` to `high`, and marks that draw them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .engine import Lab

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def chances(lab: Lab, samples: Sequence["pd.Series[Any]"], **labels: Any) -> "pd.DataFrame":
    """A row for each sample of trials, with `labels` as its first columns."""
    import pandas as pd

    ends = ["mean", "low", "high"]
    summary = lab.summarize(pd.DataFrame({str(place): sample for place, sample in enumerate(samples)}))
    frame = summary[ends].reset_index(drop=True).assign(**labels)[[*labels, *ends]]
    frame.attrs = {"chances": ends}
    return frame


def in_per_cent(axis: Any) -> None:
    axis.set_major_formatter(lambda share, _: f"{round(100 * share, 8):zg}%")


def curves(ax: "Axes", frame: "pd.DataFrame", along: str, by: str | None = None) -> None:
    """A line along a whole-numbered column, in a band for its interval; one for each value of `by`."""
    groups = [(None, frame)] if by is None else list(frame.groupby(by, sort=False))
    for place, (name, rows) in enumerate(groups):
        colour, dashes = f"C{place}", ("-", "--", ":")[place % 3]
        ax.plot(rows[along], rows["mean"], dashes, color=colour, marker=".", label=name)
        ax.fill_between(rows[along], rows["low"], rows["high"], color=colour, alpha=0.25, linewidth=0)
    ax.locator_params(axis="x", integer=True)
    in_per_cent(ax.yaxis)
    ax.set_ylim(0, 1.02)
    ax.grid(axis="y")


def gains(ax: "Axes", frame: "pd.DataFrame", names: "pd.Series[str]") -> None:
    """A bar for each change of a chance, in percentage points; grey where its interval takes in 0."""
    mean, low, high = (100 * frame[end] for end in ("mean", "low", "high"))
    colours = ["C0" if lo > 0 else "C1" if hi < 0 else "C7" for lo, hi in zip(low, high, strict=True)]
    places = range(len(frame))
    ax.barh(places, mean, xerr=(mean - low, high - mean), color=colours, height=0.6, capsize=2)
    for place, value, end in zip(places, mean, high, strict=True):
        ax.annotate(f"{value:+z.1f}", (max(end, 0), place), (4, 0), textcoords="offset points", va="center")
    ax.set_yticks(places, list(names))
    ax.invert_yaxis()
    ax.axvline(0, color="C7", linewidth=0.8)
    ax.use_sticky_edges = False
    ax.margins(x=0.1)
    ax.grid(axis="x")
