"""A chart as a small PNG. The page and the Markdown show the same one."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from PIL import Image

from ..render.charts import styled

DPI = 140
MAX_WIDTH = 1500
COLOURS = 128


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
    image = _with_palette(Image.open(raw).convert("RGB"))
    image.save(small, "png", optimize=True)
    return Picture(small.getvalue(), *image.size, caption)


def _with_palette(image: Image.Image) -> Image.Image:
    """A third of the size. Pillow's own palettes shift the pale colours, so that a green band turns blue.
    Here each next colour is the one whose pixels are, all told, the worst served by those before it."""
    counts, found = zip(*image.getcolors(image.width * image.height) or (), strict=True)
    colours, weights = np.array(found), np.array(counts)
    palette, nearest, off = [], np.zeros(len(colours), np.uint8), np.full(len(colours), 3 * 256**2)
    for place in range(min(COLOURS, len(colours))):
        palette.append(colours[np.argmax(weights * off)])
        distances = ((colours - palette[-1]) ** 2).sum(axis=1)
        nearest[distances < off], off = place, np.minimum(off, distances)
    places = np.zeros(256**3, np.uint8)
    places[colours @ (1, 256, 256**2)] = nearest
    small = Image.fromarray(places[np.asarray(image.convert("RGBX")).view("<u4")[..., 0] & 0xFFFFFF])
    small.putpalette(np.array(palette, np.uint8).tobytes())
    return small
