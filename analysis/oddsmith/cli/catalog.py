"""`oddsmith list`, `oddsmith params` and `oddsmith vocabulary`."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from itertools import groupby
from typing import Any

import oddsmith
from oddsmith_sim.engine import BadInput, metrics_of
from oddsmith_sim.house import SECTIONS
from oddsmith_sim.scenario import Parameter
from oddsmith_sim.tactics import TACTIC_SECTIONS

from ..analyses.catalog import allowed, matching
from ..render.tables import TextTable
from ..render.terminal import print_json, print_table, print_text
from ..suites.commands import as_typed
from .options import PLUGINS, SOURCE, Json, Plugins, ScenarioName, Source


def list_presets(*, plugins: Plugins = PLUGINS, json: Json = False) -> None:
    """What is there? The games and their presets."""
    plugins.load_plugins()
    presets = oddsmith.presets()
    if json:
        print_json({"presets": presets.to_dict("records")})
    else:
        print_table(TextTable(["scenario", "what it is"], presets.to_numpy().tolist()))


def params(
    scenario: ScenarioName, match: str = "", /, *, source: Source = SOURCE, json: Json = False
) -> None:
    """What can I change, within which bounds, and is it a rule, a ruling or an assumption?

    Parameters
    ----------
    match
        Show only the paths whose name holds this text, or that are of this kind, such as ruling.
    """
    loaded = source.load(scenario)
    found = matching(loaded.parameters(), match)
    if match and not found:
        raise BadInput(f"no path of {scenario} holds '{match}'.")
    metrics = metrics_of(loaded).values()
    if json:
        columns = [asdict(metric) for metric in metrics]
        print_json({"system": loaded.system, "parameters": [asdict(p) for p in found], "columns": columns})
        return
    rows = [(p.path, as_typed(p.value), allowed(p), p.standing, _what_it_is(p)) for p in found]
    print_table(TextTable(["path", "value", "allowed", "kind", "what it is"], rows))
    if not match:
        print_text()
        print_table(
            TextTable(["result", "what it counts"], [(m.name, m.label) for m in metrics if not m.detail])
        )


def vocabulary(
    scenario: ScenarioName, match: str = "", /, *, source: Source = SOURCE, json: Json = False
) -> None:
    """What can a formula, a power or a tactic use?

    Parameters
    ----------
    match
        Show only one section (formulas, moments, values, groups, periods, effects, functions, keys,
        choices, facts, tactics), what belongs to one kind, or what holds this text.
    """
    loaded = source.load(scenario)
    terms: list[Any] = oddsmith.vocabulary(loaded, match).to_dict("records")
    sections = SECTIONS | TACTIC_SECTIONS
    if json:
        print_json({"system": loaded.system, "sections": sections, "vocabulary": terms})
        return
    for place, (section, entries) in enumerate(groupby(terms, lambda term: term["section"])):
        if place:
            print_text()
        print_text(f"{section}s".upper(), "bold")
        print_text(sections[section], "dim")
        for of, own in groupby(entries, lambda term: term["of"] * (term["section"] != "group")):
            print_text()
            if of:
                article = "the" if of == "game" or section in TACTIC_SECTIONS else "a"
                print_text(f"{section.capitalize()}s of {article} {of}", "bold")
            print_table(TextTable(["", ""], [row for term in own for row in _rows(term)]))


def _rows(term: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    today, about, reads = (term[key] for key in ("today", "about", "reads"))
    first, *rest = list(filter(None, [today and f"= {today}", about, reads and f"reads: {reads}"])) or [""]
    yield term["name"] + " *" * term["settable"], first
    yield from (("", line) for line in rest)


def _what_it_is(found: Parameter) -> str:
    """Its name, unless its description begins by saying that."""
    if f"{found.about} ".startswith((f"{found.label} ", f"{found.label};", f"{found.label},")):
        return found.about
    return f"{found.label}: {found.about}" if found.about else found.label
