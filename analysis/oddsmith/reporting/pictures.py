"""A chart as a small PNG. The page and the Markdown show the same one."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matplotlib import pyplot
from matplotlib.axes import Axes
from PIL import Image

from ..render.charts import styled

DPI = 140
MAX_WIDTH = 1500


@dataclass(frozen=True)
class Picture:
    png: bytes
    width: int
    height: int
    caption: str = ""


@styled
def picture(draw: Callable[[], Axes | Sequence[Axes]], caption: str = "") -> Picture:
    raw, small = io.BytesIO(), io.BytesIO()
    with pyplot.ioff():
        chart = styled(draw)()
        figure = (chart if isinstance(chart, Axes) else chart[0]).get_figure(root=True)
        assert figure is not None
        try:
            dpi = min(DPI, MAX_WIDTH / figure.get_figwidth())
            figure.savefig(raw, format="png", dpi=dpi, pil_kwargs={"compress_level": 0})
        finally:
            pyplot.close(figure)
    # A chart has few colours, and a palette makes it a third of the size.
    image = Image.open(raw).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    image.save(small, "png", optimize=True)
    return Picture(small.getvalue(), *image.size, caption)
