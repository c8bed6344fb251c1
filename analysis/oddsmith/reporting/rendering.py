"""Turns what was gathered into the report's files. A user's text stays text in each."""

import base64
import re
from dataclasses import asdict
from typing import Any

import jinja2

from ..render.markdown import as_markdown
from ..render.tables import TextTable
from ..render.wording import printable, row_in_words
from ..suites.judging import band_in_words
from .baseline import Changes
from .check import NO_REMEDY, bullet
from .gathering import Gathered
from .pictures import picture
from .results import as_text

MOST_CHANGES = 500
MOST_SUMMARY_ROWS = 25


class Verbatim(str):
    """Markdown that needs no escaping."""


def fenced(text: str, language: str = "text") -> Verbatim:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return Verbatim(f"{fence}{language}\n{printable(text)}\n{fence}")


def render(gathered: Gathered, changes: Changes | None) -> dict[str, bytes]:
    """Each file's bytes, by its name in the report's folder."""
    targets = [
        row
        | {
            "bullet": bullet(row),
            "found": row_in_words(row),
            "rests_on": gathered.marks[row["name"]].words,
            "band": band_in_words(row["band_low"], row["band_high"], row["is_chance"]),
        }
        for row in gathered.checked.misses_first()
    ]
    facts = {
        "suite": gathered.suite,
        "summary": gathered.results.summary,
        "worst": targets[0]["verdict"],
        "targets": targets,
        "chapters": gathered.chapters,
        "titles": {chapter.game.scenario.system: chapter.game.title for chapter in gathered.chapters},
        "changes": changes,
        "no_remedy": NO_REMEDY,
    }
    pictures = {"targets": picture(gathered.checked.chart)} | {
        part.anchor: part.picture for chapter in gathered.chapters for part in chapter.parts if part.picture
    }
    data = gathered.results.model_dump() | ({"changes": asdict(changes)} if changes else {})
    pages = {
        "index.html": _html().get_template("page.html").render(facts, **_changed(changes, MOST_CHANGES)),
        "report.md": _markdown().get_template("report.md").render(facts, **_changed(changes, MOST_CHANGES)),
        "summary.md": _markdown()
        .get_template("summary.md")
        .render(facts, **_changed(changes, MOST_SUMMARY_ROWS)),
        "results.json": as_text(data),
    }
    return {f"pictures/{name}.png": each.png for name, each in pictures.items()} | {
        name: (text.strip() + "\n").encode(errors="backslashreplace") for name, text in pages.items()
    }


def _changed(changes: Changes | None, most: int) -> dict[str, TextTable]:
    if changes is None:
        return {}

    def where(names: list[str]) -> str:
        return names[0] + f", and {len(names) - 1} more" * (len(names) > 1)

    edits = [[edit.path, edit.before, edit.after, where(edit.scenarios)] for edit in changes.parameters]
    moves = [[move.place, move.label, move.before, move.after, move.change] for move in changes.moved]
    return {
        "edits": TextTable(["parameter", "was", "is now", "in"], edits).cut(most),
        "moves": TextTable(["in", "figure", "was", "is now", "change"], moves, range(2, 5)).cut(most),
    }


def _environment(**options: Any) -> jinja2.Environment:
    loader = jinja2.PackageLoader(__package__)
    return jinja2.Environment(
        loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True, **options
    )


def _html() -> jinja2.Environment:
    html = _environment(
        autoescape=True, finalize=lambda value: printable(value) if type(value) is str else value
    )
    html.filters["base64"] = lambda data: base64.b64encode(data).decode()
    return html


def _markdown() -> jinja2.Environment:
    markdown = _environment(
        finalize=lambda value: value if isinstance(value, Verbatim) else as_markdown(value)
    )
    markdown.filters |= {"fenced": fenced, "verbatim": Verbatim}
    return markdown
