"""The one look of every chart, and the marks that charts share.

matplotlib is imported only as a chart is drawn, since most commands draw none and it is slow to load.
"""

import io
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from ..errors import BadInput
from .fonts import provide_fonts
from .wording import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.text import Text

P = ParamSpec("P")
R = TypeVar("R")

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, YELLOW, GREY = PALETTE = (
    "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#F0E442", "#7F7F7F",
)  # fmt: skip
INK = "#222222"
LETTERS_AN_INCH = 8
"""Of a title."""
MARKERS = "osD^vPX*"

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": f"cycler(color={PALETTE})",
    "image.cmap": "cividis",
    "text.parse_math": False,  # a zombie may be called "$5 $tiff"
    "text.usetex": False,
    "font.size": 10,
    "text.color": INK,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "figure.titlesize": 13,
    "figure.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#E4E4E4",
    "legend.edgecolor": "none",
    "legend.fancybox": False,
    "legend.framealpha": 0.9,  # so that no line of the grid runs through its words
    "figure.constrained_layout.use": True,
    "figure.facecolor": "white",
    "savefig.dpi": 130,
    "svg.hashsalt": "oddsmith",  # the same chart gives the same bytes
}


class Unchartable(BadInput):
    """A sound result that no chart can show."""


def styled(chart: Callable[P, R]) -> Callable[P, R]:
    """Draw in our style, and leave the user's own settings as they were."""

    @wraps(chart)
    def in_style(*args: P.args, **keywords: P.kwargs) -> R:
        import matplotlib as mpl
        from matplotlib.axes import Axes
        from matplotlib.text import Text

        # Not rc_context: it would also undo what a notebook's backend sets at the first figure.
        before = {key: mpl.rcParams[key] for key in STYLE}
        given = keywords.get("ax")
        theirs = {t: t.get_text() for t in given.figure.findobj(Text)} if isinstance(given, Axes) else {}
        mpl.rcParams.update(STYLE)
        try:
            drawn = chart(*args, **keywords)
            first = drawn[0] if isinstance(drawn, list | tuple) and drawn else drawn
            if isinstance(first, Axes):
                _keep_as_text(first, theirs)
            return drawn
        finally:
            mpl.rcParams.update(before)

    return in_style


def _keep_as_text(axes: "Axes", theirs: Mapping["Text", str]) -> None:
    """Every letter gets a font. And between two $ signs matplotlib sees a formula: the style forbids that
    only in texts that are made while it holds, which the ticks and titles of a user's own axes are not."""
    from matplotlib.text import Text
    from matplotlib.ticker import FixedLocator

    figure = axes.get_figure(root=True)
    assert figure is not None
    for each in (own for panel in figure.axes for own in (panel, *panel.child_axes)):
        for axis in (each.xaxis, each.yaxis):
            if isinstance(axis.get_major_locator(), FixedLocator) or axis.units is not None:
                axis.get_ticklabels()  # makes them now
    ours = [text for text in figure.findobj(Text) if theirs.get(text) != text.get_text()]
    provide_fonts(figure, ours)
    for text in ours:
        if "$" in (words := text.get_text()):
            text.set_parse_math(False)
            if text.get_wrap():  # which measures the lines as formulas, whatever it was told
                width = int(LETTERS_AN_INCH * figure.get_figwidth())
                text.set(wrap=False, text="\n".join(textwrap.fill(line, width) for line in words.split("\n")))


def canvas(ax: "Axes | None", size: tuple[float, float] = (8.0, 4.5)) -> "Axes":
    """The user's axes, or new ones."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.figure(figsize=size).add_subplot()


def panels(
    ax: "Axes | None", count: int, columns: int, size: tuple[float, float] = (4.0, 3.0), title: str = ""
) -> "list[Axes]":
    """Small multiples, row by row: in the place of `ax`, or each `size` inches in a new figure under `title`.
    If they bring no title, `ax` stays behind them, unseen, for its caller to return."""
    columns = min(columns, count)
    rows = -(-count // columns)
    whole = canvas(ax, (max(6.0, size[0] * columns), size[1] * rows + 0.6))
    figure, place = whole.figure, whole.get_subplotspec()
    if ax is None:
        figure.suptitle(title, x=0.01, ha="left", wrap=True)
    if count == 1 or place is None:
        return [whole] if count == 1 else _insets(whole, count, rows, columns)
    whole.set_axis_off()
    if title:
        whole.remove()
    grid = place.subgridspec(rows, columns)
    return [figure.add_subplot(grid[divmod(index, columns)]) for index in range(count)]


def _insets(whole: "Axes", count: int, rows: int, columns: int) -> "list[Axes]":
    whole.set_axis_off()
    cells = (divmod(index, columns) for index in range(count))
    return [whole.inset_axes((c / columns, 1 - (r + 1) / rows, 0.8 / columns, 0.75 / rows)) for r, c in cells]


def as_percent(axis: Any) -> None:
    axis.set_major_formatter(lambda share, _: f"{round(100 * share, 8):zg}%")


def round_ticks(axis: Any, whole: bool, **more: Any) -> None:
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator(integer=whole, steps=[1, 2, 5, 10], **more))


def errors(middle: Any, low: Any, high: Any) -> list[Any]:
    return [middle - low, high - middle]


def entitle(ax: "Axes", title: str, own_figure: bool, pad: float | None = None) -> None:
    """Long row labels push the axes aside, so a figure of our own has its title at the very left."""
    if own_figure:
        ax.figure.suptitle(label(title, 500), x=0.01, ha="left", size=12, wrap=True)
    else:
        ax.set_title(label(title, 70), pad=pad)


def entitle_above(first: "Axes", title: str) -> None:
    """Over any title that the first panel has. That makes room for its height, but not for its length."""
    own = first.get_title("left")
    placed = first.set_title("\n" * len(title.splitlines()) + own)
    style: dict[str, Any] = {"va": "top", "size": 12, "weight": "bold", "in_layout": False}
    first.annotate(title, (0, 1), xycoords=placed, **style)


def small_print(ax: "Axes", notes: Sequence[str], own_figure: bool) -> None:
    """At the foot of a figure of our own, or else under the label of the x axis."""
    style: dict[str, Any] = {"fontsize": 8.5, "color": "#555555"}
    inches = ax.figure.bbox.width / ax.figure.dpi * (1 if own_figure else ax.get_position().width)
    text = "\n".join(label(note, max(40, int(16 * inches))) for note in notes)
    if own_figure:
        ax.figure.supxlabel(text, x=0.01, ha="left", **style)
    else:  # the label makes room for its height, but it must not widen a narrow panel
        ax.xaxis.set_label_text(ax.get_xlabel() + "\n" * (1 + len(text.splitlines())))
        ax.annotate(
            text, (0, 0), xycoords=("axes fraction", ax.xaxis.label), va="bottom", in_layout=False, **style
        )


def annotate_rows(ax: "Axes", texts: list[str]) -> None:
    """A column of text to the right of rows 0, 1, 2..."""
    right = ax.secondary_yaxis("right")
    right.set_ticks(range(len(texts)), texts, size=9)
    right.tick_params(length=0)
    right.spines["right"].set_visible(False)


def point_out(ax: "Axes", at: tuple[float, float], text: str, **style: Any) -> None:
    """Write a figure beside its point, clear of the lines and of the other figures."""
    from .callouts import CallOut

    behind = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.8}
    placed = ax.add_artist(CallOut(text, at, (0, 0), textcoords="offset points", multialignment="center"))
    placed.set(**{"weight": "bold", "size": 9, "bbox": behind, "zorder": 6} | style)
    placed.set(in_layout=False, clip_on=False)


def label(text: object, width: int = 60) -> str:
    """A user's text, wrapped to fit."""
    return textwrap.fill(printable(str(text)), width)


@styled
def as_file(chart: "Axes | Figure | Sequence[Axes]", suffix: str) -> bytes:
    from matplotlib import pyplot

    figure = (chart[0] if isinstance(chart, Sequence) else chart).get_figure(root=True)
    assert figure is not None
    kind, picture = suffix.lower()[1:], io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    figure.savefig(picture, format=kind, metadata=undated)
    pyplot.close(figure)
    return picture.getvalue()
