"""Scenarios as a notebook shows them. All of a user's text is escaped."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from ..scenario import Parameters, plain

MOST_ROWS = 60
_LEFT = 'style="text-align:left"'


def framed(html: str) -> str:
    """Jupyter would read a name with two dollar signs as mathematics."""
    return f'<div class="mathjax_ignore tex2jax_ignore">{html}</div>'


def html_table(header: Iterable[Any], rows: Sequence[Iterable[Any]], most: int = MOST_ROWS) -> str:
    def line(tag: str, cells: Iterable[Any]) -> str:
        return "<tr>" + "".join(f"<{tag} {_LEFT}>{escape(_words(cell))}</{tag}>" for cell in cells) + "</tr>"

    more = f"<p>... and {len(rows) - most:,} more</p>" if len(rows) > most else ""
    return f"<table>{line('th', header)}{''.join(line('td', row) for row in rows[:most])}</table>{more}"


def _words(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_words(item)}" for key, item in value.items() if item is not None)
    if isinstance(value, list):
        return "; ".join(map(_words, value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def scenario_html(system: str, scenario: Parameters, default: Parameters) -> str:
    """Who fights, and then the rules that differ from the game's `default`."""
    parts = [f"<p><b>A scenario of {escape(system)}</b></p>"]
    shown: list[str] = []
    for path, items in _lists_of_tables(plain(scenario)):
        if scenario.parameter(path).standing != "setup":
            continue
        keys = [key for key in items[0] if any(item[key] not in (None, 0, {}, []) for item in items)]
        header = [name.replace(".", " ").replace("_", " ") for name in (path, *keys)]
        parts.append(html_table(header, [[n, *map(item.get, keys)] for n, item in enumerate(items, 1)]))
        shown.append(f"{path}.")
    usual = {found.path: found.value for found in default.parameters()}
    rest = [found for found in scenario.parameters() if not found.path.startswith(tuple(shown))]
    setup = [
        [p.label, p.value, p.path] for p in rest if p.standing == "setup" and p.value not in (None, {}, [])
    ]
    changed = [
        [p.label, p.value, usual.get(p.path), p.path]
        for p in rest
        if p.standing != "setup" and p.value != usual.get(p.path)
    ]
    if setup:
        parts.append(html_table(["setup", "", "path"], setup))
    parts.append(
        html_table(["changed rule", "here", "usually", "path"], changed)
        if changed
        else "<p>The rules are the game's own.</p>"
    )
    return framed("".join(parts))


def _lists_of_tables(data: Mapping[str, Any], prefix: str = "") -> Iterable[tuple[str, list[dict[str, Any]]]]:
    for key, value in data.items():
        if isinstance(value, Mapping):
            yield from _lists_of_tables(value, f"{prefix}{key}.")
        elif isinstance(value, list) and value and isinstance(value[0], Mapping):
            yield prefix + key, value
