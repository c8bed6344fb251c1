"""Saves a page to print."""

import logging
from pathlib import Path

from ..render.pages import RulesPage
from .seals import EDITED, is_intact, sealed
from .writing import Claim, claim

SUFFIXES = (".html", ".htm", ".md")
MOST_BYTES = 64 * 2**20


def claim_page(path: Path) -> Claim:
    """It may replace an earlier page, but nothing that a designer wrote or edited."""
    return claim(path, SUFFIXES, _not_a_page)


def _not_a_page(path: Path) -> str | None:
    with path.open("rb") as file:
        intact = is_intact(file.read(MOST_BYTES), path.suffix)
    if intact is None:
        return "it is not a page as Oddsmith saved it, so it is left alone"
    return None if intact else EDITED


def save_page(page: RulesPage, place: Claim) -> str:
    """Gives the file that has it."""
    text = page.markdown() if place.path.suffix.lower() == ".md" else page.html()
    written = place.deliver(sealed(text.encode(errors="backslashreplace"), place.path.suffix))
    logging.getLogger("oddsmith").info(f"wrote {written}")
    return str(written)
