"""A name in any script is drawn with an installed font, or else spelled out. It is never a box."""

import warnings

import pytest
from matplotlib import font_manager, pyplot

from oddsmith.render import fonts
from oddsmith.render.charts import canvas, styled
from support.plain_words import texts_of


@pytest.fixture
def draw(monkeypatch):
    """With only the fonts that matplotlib brings. Of those, STIX has Ⓩ, which the usual one lacks."""
    brought = [font for font in font_manager.fontManager.ttflist if "mpl-data" in font.fname]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", brought)
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    caches = fonts._installed, fonts._family_with, fonts._note

    @styled
    def chart(name):
        axes = canvas(None)
        axes.barh([name, "shambler"], [1, 2])
        axes.set_title(f"The {name}")
        return axes

    def texts(name):
        for each in caches:
            each.cache_clear()
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Glyph")
            return texts_of(chart(name))

    yield texts
    pyplot.close()
    for each in caches:
        each.cache_clear()


def test_a_letter_comes_from_another_font(draw, caplog):
    assert {"Ⓩ groaner", "The Ⓩ groaner"} <= set(draw("Ⓩ groaner"))
    assert "no installed font" not in caplog.text


def test_what_no_font_has_is_spelled_out_and_pointed_out(draw, caplog):
    assert {"[zombie] [zo n bi]", "The [zombie] [zo n bi]"} <= set(draw("🧟 ゾンビ"))
    assert "no installed font can draw all of '🧟 ゾンビ'" in caplog.text
