"""All that a game's exact tables and charts are written with: docs/own-charts.md is the guide. The built-in
games' studies use nothing else of `oddsmith`."""

from oddsmith_sim.wording import counted, listed

from ..analyses.exact import ExactTable, exact_table
from ..analyses.lab import ESTIMATE, Evidence, Lab
from ..analyses.study import Study, View
from ..render.charts import (
    BLUE,
    GREEN,
    GREY,
    MARKERS,
    ORANGE,
    PALETTE,
    PURPLE,
    SKY,
    VERMILION,
    as_percent,
    panels,
)
from ..render.wording import percent
from ..stats.verdicts import FALLS, RISES, TIMED_OUT, UNCHANGED, UNSEEN
from .claims import Row, foremost, greatest_change, row_of, rows_of, sentence, whether
from .drawing import (
    BANDS,
    WHISKERS,
    Axes,
    call_out,
    chance_axes,
    change_bars,
    curve,
    curves,
    figure_of,
    uncapped,
)
from .tables import in_cells, side_by_side, some_of

__all__ = [
    "BANDS", "BLUE", "ESTIMATE", "FALLS", "GREEN", "GREY", "MARKERS", "ORANGE", "PALETTE", "PURPLE", "RISES",
    "SKY", "TIMED_OUT", "UNCHANGED", "UNSEEN", "VERMILION", "WHISKERS", "Axes", "Evidence", "ExactTable",
    "Lab", "Row", "Study", "View", "as_percent", "call_out", "chance_axes", "change_bars", "counted", "curve",
    "curves", "exact_table", "figure_of", "foremost", "greatest_change", "in_cells", "listed", "panels",
    "percent", "row_of", "rows_of", "sentence", "side_by_side", "some_of", "uncapped", "whether",
]  # fmt: skip
