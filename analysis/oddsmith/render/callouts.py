"""A figure beside its point, on whichever side has room."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

_SIDES = [
    ("right", "bottom", -4, 6), ("left", "bottom", 4, 6), ("left", "top", 4, -7), ("right", "top", -4, -7),
    ("center", "bottom", 0, 9), ("center", "top", 0, -10),
    ("left", "center", 9, 0), ("right", "center", -9, 0),
    ("center", "bottom", 0, 20), ("center", "top", 0, -21),
]  # fmt: skip
"""How the text is aligned, and how many points from its mark; the best-looking first."""


class CallOut(Annotation):
    """It picks its side as it is drawn, since only then are the scales and the layout settled."""

    def draw(self, renderer: Any) -> None:
        ax = self.axes
        assert isinstance(ax, Axes)
        frame = ax.get_window_extent(renderer)
        placed = [each for each in list(ax.texts)[: list(ax.texts).index(self)] if isinstance(each, CallOut)]
        taken = [each.get_window_extent(renderer) for each in (*placed, ax.get_legend()) if each]
        lines = [(line, line.get_transform().transform_path(line.get_path())) for line in ax.lines]

        def clashes(side: tuple[str, str, int, int]) -> int:
            box = self._put(side, renderer).padded(2)
            is_out = not (frame.contains(*box.min) and frame.contains(*box.max))
            crossed = sum(
                bool(box.count_contains(np.asarray(path.vertices)))
                or (line.get_linestyle() != "None" and path.intersects_bbox(box, filled=False))
                for line, path in lines
            )
            return 10 * box.count_overlaps(taken) + 3 * is_out + crossed

        self._put(min(_SIDES, key=clashes), renderer)
        super().draw(renderer)

    def _put(self, side: tuple[str, str, int, int], renderer: Any) -> Bbox:
        self.set(ha=side[0], va=side[1], position=side[2:])
        self.update_positions(renderer)
        return Text.get_window_extent(self, renderer)
