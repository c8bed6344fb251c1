"""The story as one HTML file, which needs nothing beside it."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from oddsmith_sim.engine import Replay
from oddsmith_sim.wording import capitalised

from ...io.seals import EDITED, is_intact, sealed
from ...io.writing import Claim, claim
from ...render.charts import as_file, canvas, styled
from ...render.wording import printable
from .chart import draw
from .result import Tale
from .telling import TOPICS

MOST_LINES = 3000
_SIZE = 4.4, 3.1
"""Inches: small, so that its text can be read on a phone."""
_MOST_BYTES = 64 * 2**20


def claim_page(path: Path) -> Claim:
    def objection(path: Path) -> str | None:
        with path.open("rb") as file:
            intact = is_intact(file.read(_MOST_BYTES), ".html")
        return (
            None
            if intact
            else EDITED
            if intact is False
            else "it is no page of Oddsmith's, so it is left alone"
        )

    return claim(path, (".html", ".htm"), objection)


def page_of(tale: Tale, replays: Mapping[int, Replay]) -> bytes:
    import jinja2

    @styled
    def picture(chart: Mapping[str, Any]) -> str:
        draw(axes := canvas(None, _SIZE), tale.frame, chart, tale.noun, tale.turn)
        return base64.b64encode(as_file(axes, ".svg")).decode()

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    told = {each["sentence"] for each in tale.charts}
    text = environment.get_template("page.html").render(
        tale=tale,
        topics={topic: capitalised(topic) for topic in TOPICS},
        notes=[finding for finding in tale.findings if finding not in told],
        picture=picture,
        replays=replays,
        most_lines=MOST_LINES,
    )
    return sealed(text.encode(errors="backslashreplace"), ".html")
