"""What there is to play, and what can be changed in it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from typing import Any

import pandas as pd

from oddsmith_sim.engine import BadInput, fold, framed, html_table, simulator, systems
from oddsmith_sim.house import terms
from oddsmith_sim.scenario import Parameter, split_path
from oddsmith_sim.tactics import tactic_terms
from oddsmith_sim.wording import singular

from ..io.loading import ScenarioLike, load
from ..render.cells import folded
from ..suites.commands import as_typed

UNBOUNDED = {"int": "a whole number", "float": "a number"}
MAX_CHOICES = 8
UNFOLDED_ROWS = 40


class Listing(pd.DataFrame):
    """A notebook shows all its rows, and a long one in folded groups. Anything made from it is plain."""

    _metadata = ["_shown"]
    _shown: tuple[list[Any], dict[str, list[Mapping[str, str]]]]

    def _repr_html_(self) -> str | None:
        columns, groups = self._shown
        if list(self) != columns or len(self) != sum(map(len, groups.values())):  # the user has changed it
            return pd.DataFrame(self).to_html()

        def table(rows: list[Mapping[str, str]]) -> str:
            header = [key for key in rows[0] if any(row[key] for row in rows)]
            return html_table(header, [[row[key] for key in header] for row in rows], len(rows))

        if len(self) <= UNFOLDED_ROWS or len(groups) == 1:
            return framed(table([row for rows in groups.values() for row in rows]))
        return framed("".join(folded(f"{name} ({len(rows)})", table(rows)) for name, rows in groups.items()))


def _listing(
    frame: pd.DataFrame, group: Callable[[Any], str], shown: Callable[[Any], Mapping[str, str]]
) -> pd.DataFrame:
    listing, groups = Listing(frame), dict[str, list[Mapping[str, str]]]()
    for row in frame.itertuples():
        groups.setdefault(group(row), []).append(shown(row))
    listing._shown = list(frame), groups
    return listing


def presets() -> pd.DataFrame:
    """Every built-in or registered scenario, with a line about it."""
    rows = []
    for system in systems():
        game = simulator(system)
        rows.append((system, game.about))
        for name, file in game.preset_files().items():
            first_line = file.read_text("utf-8").partition("\n")[0]
            rows.append((f"{system}/{name}", first_line.lstrip("# ") if first_line.startswith("#") else ""))
    frame = pd.DataFrame(rows, columns=["scenario", "about"])
    return _listing(frame, lambda _: "", lambda row: {"scenario": row.scenario, "what it is": row.about})


def params(scenario: ScenarioLike, match: str = "") -> pd.DataFrame:
    """Every dotted path, with its value, its bounds or choices, and its standing: part of the
    "setup", the game's own "rule", a "ruling" on an unclear one, "assumed" by us, or part of a written
    "tactic". `match` keeps those whose path or name holds that text, or that have that standing."""
    loaded = load(scenario)
    found = matching(loaded.parameters(), match)
    if match and not found:
        raise BadInput(f"no path of this {loaded.system} scenario holds '{match}'.")

    def group(row: Any) -> str:
        first, *rest = split_path(row.path)
        return first.replace("_", " ") if rest else "other values"

    def shown(row: Any) -> dict[str, str]:
        cells = row.label, as_typed(row.value), allowed(row), row.path, row.about
        return dict(zip(("name", "value", "allowed", "path", "what it is"), cells, strict=True))

    return _listing(pd.DataFrame([asdict(parameter) for parameter in found], dtype=object), group, shown)


def matching(parameters: Iterable[Parameter], match: str) -> list[Parameter]:
    wanted = fold(match)
    return [p for p in parameters if wanted in fold(f"{p.path} {p.label}") or wanted == p.standing]


def allowed(parameter: Parameter) -> str:
    if parameter.choices:
        more = ", ..." if len(parameter.choices) > MAX_CHOICES else ""
        return ", ".join(map(as_typed, parameter.choices[:MAX_CHOICES])) + more
    if parameter.low is None and parameter.high is None:
        return UNBOUNDED.get(parameter.kind, parameter.kind)
    low, high = ("" if end is None else f"{end:.12g}" for end in (parameter.low, parameter.high))
    return f"{low}..{high}" + (", dice" if parameter.kind == "dice" else "")


def vocabulary(scenario: ScenarioLike, match: str = "") -> pd.DataFrame:
    """All that a formula, a power or a tactic can use: rows with a `section`, `name` and `about`.

    `of` is the kind whose moment or value it is, `today` how a formula goes in this scenario, `reads` what is
    known in a formula or at a moment, and `settable` whether a power can set a value. `match` keeps one
    section or one kind's rows, or else those that hold that text.
    """
    loaded = load(scenario)
    game = loaded.simulator
    if not (game.vocabulary or game.sides):
        raise BadInput(f"{loaded.system} has no formulas or powers. `oddsmith params` lists what can change.")
    found = [*(terms(loaded) if game.vocabulary else ()), *(tactic_terms(loaded) if game.sides else ())]
    sections, wanted = dict.fromkeys(each.section for each in found), fold(match)
    if wanted:
        found = [each for each in found if {wanted, singular(wanted)} & {each.section, fold(each.of)}] or [
            each for each in found if wanted in fold(f"{each.name} {each.about} {each.today} {each.reads}")
        ]
    if not found:
        raise BadInput(
            f"nothing in the vocabulary of {loaded.system} holds '{match}'. "
            f"Its sections are {', '.join(f'{each}s' for each in sections)}."
        )
    return _listing(
        pd.DataFrame(found),
        lambda row: f"{row.section}s",
        lambda row: {
            "name": row.name,
            "of": row.of,
            "today": row.today,
            "what it is": row.about,
            "knows": row.reads,
        },
    )
