"""Turns what was gathered into the report's files. A user's text stays text in each."""

import base64
import re
from dataclasses import asdict
from typing import Any

import jinja2

from oddsmith_sim.wording import capitalised

from ..render.markdown import as_markdown
from ..render.tables import TextTable
from ..render.wording import printable
from .baseline import MOST_TOLD, Changes
from .gathering import Gathered
from .results import as_text

MOST_SUMMARY_ROWS = 25
_CODE = re.compile(r"`([^`\n]+)`")


class Verbatim(str):
    """Markdown that needs no escaping."""


def fenced(text: str, language: str = "text") -> Verbatim:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return Verbatim(f"{fence}{language}\n{printable(text)}\n{fence}")


def coded(text: str) -> Verbatim:
    """What lies between two backticks stays code. Nothing else is markup."""
    found = [" ".join(printable(code).split()) for code in _CODE.findall(text)]
    # The whole is escaped at once, since what is markup depends on its neighbours. \ue000 is of private use.
    first, *rest = as_markdown(_CODE.sub("\ue000", text.replace("\ue000", ""))).split("\ue000")
    return Verbatim(
        first + "".join(f"`{code}`" * bool(code) + after for code, after in zip(found, rest, strict=True))
    )


def file_of(anchor: str, place: int) -> str:
    """Of the picture at that place, from 1."""
    return f"pictures/{anchor}{f'-{place}' * (place > 1)}.png"


def render(gathered: Gathered, changes: Changes | None) -> dict[str, bytes]:
    """Each file's bytes, by its name in the report's folder."""
    chapters = gathered.chapters
    targets = sorted((each for chapter in chapters for each in chapter.targets), key=lambda each: each.order)
    failing = [each.advice.mends for each in targets if each.verdict.status == "fail"]
    edits = [{mend.edit for mend in mends if mend.is_cure} for mends in failing]
    common = (
        (mend for mend in failing[0] if all(mend.edit in own for own in edits)) if failing[1:] else iter(())
    )
    facts = {
        "suite": gathered.suite,
        "summary": gathered.results.summary,
        "targets": targets,
        "missed": [each for each in targets if each.verdict.status != "pass"],
        "met": [each for each in targets if each.verdict.status == "pass"],
        "cure": next(common, None),
        "failures": len(failing),
        "chapters": chapters,
        "titles": {chapter.game.scenario.system: chapter.game.title for chapter in chapters},
        "changes": changes,
    }
    pictures = {
        file_of(anchor, place): each.png
        for chapter in chapters
        for anchor, own in [
            *((each.anchor, each.pictures) for each in chapter.targets),
            *((each.anchor, each.pictures) for each in chapter.parts),
        ]
        for place, each in enumerate(own, 1)
    }
    data = gathered.results.model_dump() | ({"changes": asdict(changes)} if changes else {})
    pages = {
        "index.html": _html().get_template("page.html").render(facts, **_changed(changes, MOST_TOLD)),
        "report.md": _markdown().get_template("report.md").render(facts, **_changed(changes, MOST_TOLD)),
        "summary.md": _markdown()
        .get_template("summary.md")
        .render(facts, **_changed(changes, MOST_SUMMARY_ROWS)),
        "results.json": as_text(data),
    }
    return pictures | {
        name: (text.strip() + "\n").encode(errors="backslashreplace") for name, text in pages.items()
    }


def _changed(changes: Changes | None, most: int) -> dict[str, TextTable]:
    if changes is None:
        return {}

    edits = [[edit.words, edit.where] for edit in changes.parameters]
    # A target's figure is often one of its scenario's too.
    moves: dict[tuple[str, ...], list[str]] = {}
    for move in changes.moved:
        figures = move.label, move.before, move.after, move.change
        moves.setdefault(figures, [move.place, *figures])
    return {
        "edits": TextTable(["what was changed", "in"], edits).cut(most),
        "moves": TextTable(
            ["in", "figure", "was", "is now", "change"], list(moves.values()), range(2, 5)
        ).cut(most),
    }


def _environment(**options: Any) -> jinja2.Environment:
    loader = jinja2.PackageLoader(__package__)
    environment = jinja2.Environment(
        loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True, **options
    )
    environment.filters["capitalised"] = capitalised
    return environment


def _html() -> jinja2.Environment:
    html = _environment(
        autoescape=True, finalize=lambda value: printable(value) if type(value) is str else value
    )
    html.filters |= {"base64": lambda data: base64.b64encode(data).decode(), "around_code": _CODE.split}
    return html


def _markdown() -> jinja2.Environment:
    markdown = _environment(
        finalize=lambda value: value if isinstance(value, Verbatim) else as_markdown(value)
    )
    markdown.filters |= {"fenced": fenced, "verbatim": Verbatim, "coded": coded, "file": file_of}
    return markdown
