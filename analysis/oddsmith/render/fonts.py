"""Finds installed fonts for the letters that a chart's own lacks, as those of ゾンビ or 🧟."""

import logging
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.font_manager import FontEntry
    from matplotlib.text import Text

_log = logging.getLogger("oddsmith")


def provide_fonts(figure: "Figure", texts: Iterable["Text"]) -> None:
    """A letter that no font has is spelled out, and never left as a box."""
    from matplotlib.axis import Axis
    from matplotlib.font_manager import findfont

    unknown: set[str] = set()
    for text in texts:
        if (words := text.get_text()).isascii():
            continue
        own = _letters_of(str(findfont(text.get_fontproperties())))
        lacking = {letter: _family_with(letter) for letter in words if not _is_drawn(letter, own)}
        if families := [each for each in dict.fromkeys(lacking.values()) if each]:
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *families])))
        if undrawn := {letter for letter, family in lacking.items() if not family}:
            _note(
                " ".join(words.split()) if len(words) < 40 else "".join(filter(undrawn.__contains__, words))
            )
            text.set_text(_spelled(words, undrawn))
            unknown |= undrawn
    for axis in figure.findobj(Axis) if unknown else ():
        if any("[" in tick.label1.get_text() for tick in axis.majorTicks):  # each drawing words them anew
            axis.set_major_formatter(_spelling(axis.get_major_formatter(), unknown))


def _spelling(formatter: Callable[..., str], unknown: set[str]) -> Callable[[float, float], str]:
    return lambda value, place: _spelled(str(formatter(value, place)), unknown)


def _is_drawn(letter: str, known: frozenset[int]) -> bool:
    return ord(letter) in known or letter == "\n"


@cache
def _note(words: str) -> None:
    _log.warning(
        f"note: no installed font can draw all of '{words}', so the chart spells it out in brackets. "
        "Install one that has it, such as Noto Sans CJK, or Symbola for emoji."
    )


def _spelled(words: str, unknown: set[str]) -> str:
    """ "🧟" is "[zombie]", and ゾンビ is "[zo n bi]"."""

    def name(letter: str) -> str:
        called = unicodedata.name(letter, "")
        if not called or "IDEOGRAPH" in called:
            return f"U+{ord(letter):04X}"
        return re.sub(r".*(LETTER|SYLLABLE|CHARACTER) (SMALL )?", "", called).lower()

    run = f"[{''.join(map(re.escape, unknown))}]+"
    return re.sub(run, lambda found: f"[{' '.join(map(name, found[0]))}]", words)


@cache
def _family_with(letter: str) -> str:
    return next((font.name for font in _installed() if ord(letter) in _letters_of(font.fname)), "")


@cache
def _installed() -> list["FontEntry"]:
    """One face of each family, the plainest first. matplotlib's own list lacks any that is new."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    for file in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with suppress(OSError, RuntimeError, NotImplementedError):  # as a font of coloured pictures is
            fontManager.addfont(file)

    def oddness(font: "FontEntry") -> tuple[bool, bool, bool, str]:
        is_plain = re.search("Sans|Gothic|Hei|Arial|Segoe", font.name) and "Mono" not in font.name
        return font.style != "normal", font.weight not in (400, "normal"), not is_plain, font.name

    faces: dict[str, FontEntry] = {}
    for font in sorted(fontManager.ttflist, key=oddness):
        if not re.search("Last ?Resort|^cm|^STIX(Non|Size)", font.name):  # these draw something else
            faces.setdefault(font.name, font)
    return list(faces.values())


@cache
def _letters_of(file: str) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    with suppress(OSError, RuntimeError):
        if (font := FT2Font(file)).scalable:
            return frozenset(font.get_charmap())
    return frozenset()
