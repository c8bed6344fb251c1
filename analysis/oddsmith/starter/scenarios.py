"""Writes a scenario out in full, with what the game says of each value as a comment."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from oddsmith_sim.engine import Model, OpenScenario, Scenario, TacticalScenario, join_path
from oddsmith_sim.scenario import WHOLE_TABLES, name_of, positions, said_whole, split_path

from ..io.sheets.exporting import export, tables
from ..io.sheets.shapes import Stat, part
from ..suites.commands import as_key, as_toml

RULES, SCENARIO = "rules.toml", "scenario.toml"
MAX_CHOICES = 6
COMMENT_COLUMN = 30
ABOUT_WHOLE = "# These tables have only the entries that you give them: none of the game's own is added."


def write_scenario(scenario: Scenario, folder: Path) -> dict[str, str]:
    """The files' names, and what each is. The rules stand apart, so that other scenarios can share them."""
    data = {key: value for key, value in scenario.to_data().items() if key not in ("system", WHOLE_TABLES)}
    setup = {split_path(found.path)[0] for found in scenario.parameters() if found.standing == "setup"}
    written = {}
    if isinstance(scenario, TacticalScenario):  # an empty playbook would be in the example's way
        playbook, data["tactics"] = data.pop("playbook"), data.pop("tactics")
        data |= {"playbook": playbook} if playbook else {}
    if isinstance(scenario, OpenScenario):  # house rules come last, above the example
        powers, data["formulas"] = data.pop("powers"), data.pop("formulas")
        data |= {"powers": powers} if powers else {}
    for key in _sheets(scenario, data):
        name = f"{key}.csv"
        export(scenario, key, folder / name)
        data[key], written[name] = name, f"the {key.replace('_', ' ')}, as a stat sheet"
    writer = _Writer(scenario, written)
    system = f"system = {as_toml(scenario.system)}"
    hint = "# `oddsmith params scenario.toml` lists every value, with its bounds."
    if setup and setup != set(data):
        head = ["# The rules of the game, for every scenario that extends this file.", hint, system]
        writer.write(folder / RULES, head, {key: value for key, value in data.items() if key not in setup})
        head = [
            "# Who takes part, and where. Copy this file for another scenario.",
            hint,
            f'extends = "{RULES}"',
        ]
        writer.write(folder / SCENARIO, head, {key: value for key, value in data.items() if key in setup})
        return {SCENARIO: "who takes part, and where", RULES: "the game's rules and rulings", **written}
    writer.write(folder / SCENARIO, ["# The game as it stands. Change any value.", hint, system], data)
    return {SCENARIO: "the game's numbers", **written}


def _sheets(scenario: Scenario, data: Mapping[str, Any]) -> list[str]:
    """The tables of named things whose entries are flat enough to read well as rows."""
    possible = tables(scenario)
    for key, model in (("powers", OpenScenario), ("playbook", TacticalScenario)):
        if isinstance(scenario, model):
            possible.pop(key, None)  # they read better as sentences than as rows
    # A roll table stays in TOML: a spreadsheet would turn its "1-3" into a date.
    for found in scenario.parameters():
        if found.kind == "rolls":
            possible.pop(split_path(found.path)[0], None)
    return [
        key
        for key, table in data.items()
        if possible.get(key) and isinstance(table, Mapping) and all(map(_is_stat_line, table.values()))
    ]


def _with_own_entries(stat: Stat, value: Any) -> Iterator[str]:
    """The paths of the tables of named things, outside lists, that the game has entries for."""
    if isinstance(value, Model):
        for key, item in value.fields().items():
            if below := stat.below(key):
                yield from _with_own_entries(below, item)
    elif isinstance(value, Mapping) and isinstance(stat.default, Mapping) and stat.default:
        yield join_path(stat.keys)


def _example_power(scenario: OpenScenario) -> list[str]:
    numbers = [name for name, each in scenario.vocabulary.formulas.items() if not each.is_truth]
    moments = [
        words for each in scenario.vocabulary.moments for role, words in each.verbs.items() if not role
    ]
    lines = {"owner": ("game", "or leave this out, and name it in the `powers` of whoever has it")}
    if numbers:
        lines |= {"change": (numbers[0], "any formula above"), "by": ("boost", "or `to`, for a new number")}
    elif moments:
        lines |= {"when": (moments[0], "or any other moment"), "say": ("Boost: {boost}.", "for a replay")}
    else:
        return []
    return [
        "",
        "# Rewrite any formula, or add a power. `oddsmith vocabulary scenario.toml` lists what they can use.",
        "# To try this one, take the # off the start of each line.",
        "# [powers.example]",
        *_commented({"boost": (1, "a named value, which sweep and tune can move"), **lines}),
    ]


def _example_tactic(scenario: TacticalScenario) -> list[str]:
    side = scenario.sides[0]
    usual = scenario.tactics[side.name]
    if scenario.playbook or not isinstance(usual, str):
        return []
    lines = {
        "like": (usual, "the tactic that it builds on"),
        side.choices[0].name: ("usual + rand()", f"{side.choices[0].about}: the highest score is taken"),
    }
    return [
        "",
        "# Every figure rests on how the game is played. `oddsmith rulings scenario.toml` says how much, and",
        "# `oddsmith tactics scenario.toml` searches for better play. To try a tactic of your own, take",
        f'# the # off the start of these lines, and write {as_key(side.name)} = "mine" above.',
        "# [playbook.mine]",
        *_commented(lines),
    ]


def _commented(lines: Mapping[str, tuple[Any, str]]) -> Iterator[str]:
    for key, (value, why) in lines.items():
        yield f"# {f'{as_key(key)} = {as_toml(value)}':<{COMMENT_COLUMN - 2}} # {why}"


def _is_stat_line(entry: Any) -> bool:
    return isinstance(entry, Mapping) and not any(map(_is_table_list, entry.values()))


def _is_table_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, Mapping) for item in value)


def _nests(value: Any) -> bool:
    return _is_table_list(value) or (isinstance(value, Mapping) and bool(value))


class _Writer:
    def __init__(self, scenario: Scenario, sheets: Mapping[str, str]) -> None:
        self.scenario = scenario
        self.parameters = {found.path: found for found in scenario.parameters()}
        self.sheets = sheets
        usual = _with_own_entries(Stat((), type(scenario)), scenario)
        self.whole = dict.fromkeys([*usual, *said_whole(scenario).get(WHOLE_TABLES, [])])
        self.said: set[tuple[str, str]] = set()

    def write(self, file: Path, head: Sequence[str], data: Mapping[str, Any]) -> None:
        if whole := [path for path in self.whole if split_path(path)[0] in data]:
            head = [*head, "", ABOUT_WHOLE, f"{WHOLE_TABLES} = {as_toml(whole)}"]
        lines = [*head, "", *self._table(data, (), ())]
        if isinstance(self.scenario, OpenScenario) and "formulas" in data:
            lines += _example_power(self.scenario)
        file.write_bytes("\n".join(lines).replace("\n\n\n", "\n\n").encode() + b"\n")

    def _table(
        self, table: Mapping[str, Any], header: tuple[str, ...], keys: tuple[str, ...]
    ) -> Iterator[str]:
        """`keys` is the table's dotted path, and `header` the same without the places in lists."""
        for key, value in table.items():
            if not _nests(value):
                comment = self._comment((*keys, key), header, value)
                if comment or value is not None or not self._unset_anyway(keys, key):
                    line = f"{as_key(key)} = {as_toml(value)}"
                    yield f"{line:<{COMMENT_COLUMN}} # {comment}" if comment else line
        for key, value in table.items():
            name = ".".join(map(as_key, (*header, key)))
            if _is_table_list(value):
                for place, item in enumerate(value, 1):
                    yield from ("", f"[[{name}]]")
                    yield from self._table(item, (*header, key), (*keys, key, name_of(item) or str(place)))
            elif _nests(value):
                if not all(map(_nests, value.values())):
                    yield from ("", f"[{name}]")
                yield from self._table(value, (*header, key), (*keys, key))
                if name == "tactics" and isinstance(self.scenario, TacticalScenario):
                    yield from _example_tactic(self.scenario)

    def _unset_anyway(self, keys: tuple[str, ...], key: str) -> bool:
        """A list replaces the game's own, so its items need not say "none" where that is the default."""
        node: Any = self.scenario
        in_list = False
        for step in keys:
            in_list = isinstance(node, list | tuple)
            node = node[positions(node, step)[0]] if in_list else part(node, step)
        return in_list and type(node).model_fields[key].default is None

    def _comment(self, keys: tuple[str, ...], header: tuple[str, ...], value: Any) -> str:
        found = self.parameters.get(join_path(keys))
        if found is None:
            return "a stat sheet: edit it in any spreadsheet" if str(value) in self.sheets else ""
        parts = [found.about]
        if found.kind == "choice" and len(found.choices) <= MAX_CHOICES:
            parts.append(f"({', '.join(map(str, found.choices))})")
        elif found.low is not None and found.high is not None:
            parts.append(f"({found.low:,.10g} to {found.high:,.10g})")
        if found.standing == "assumed" and keys[0] != "assumed":
            parts.append("[assumed]")
        comment = re.sub(r"[\s\x00-\x1f\x7f]+", " ", " ".join(parts)).strip()
        once = f"{header[:1]} {keys[-1]}", comment
        if once in self.said:
            return ""
        self.said.add(once)
        return comment
