"""Loads a scenario from a file, a preset or plain data, following `extends` and reading its sheets."""

import os
import re
import tomllib
import weakref
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from oddsmith_sim.dice import as_recorded
from oddsmith_sim.engine import (
    BadInput,
    Misfit,
    Scenario,
    Simulator,
    find,
    fold,
    follow_cells,
    simulator,
    systems,
)
from oddsmith_sim.names import match, nearest
from oddsmith_sim.scenario import Roster, merge, parameters_at, positions, split_path

from .files import looked_for, read_text, unfenced
from .sheets.overrides import note_edits_in_vain
from .sheets.reading import SheetTable, locate, with_sheets
from .sheets.shapes import Stat, part
from .shells import quoted
from .toml_lines import line_of

if TYPE_CHECKING:
    import pandas as pd

ScenarioLike: TypeAlias = (
    "Scenario | Simulator[Any, Any] | str | os.PathLike[str] | Mapping[str, Any] | pd.DataFrame"
)

MAX_TOML_BYTES = 4 * 2**20
MAX_EXTENDS = 32
TABLES = (".csv", ".tsv", ".xlsx", ".parquet")
# Text copied from a web page has no-break spaces. Those in quotes are the user's own.
_NO_BREAK = re.compile(r"""(\xa0)|'[^']*+'?|"(?:[^"\\]|\\.)*+"?""")
_SOURCES: dict[int, str] = {}


@dataclass(frozen=True)
class Layer:
    """One file of a chain of `extends`, or a game's defaults."""

    label: str
    data: dict[str, Any]
    file: Path | None = None
    system: str | None = None


def load(source: ScenarioLike, folder: Path | None = None) -> Scenario:
    """A validated scenario: from a TOML file, a preset such as "zombies/mall", a file's tables as a
    dict, or the data set that it made. A relative path is looked for in `folder`."""
    follow_cells()
    if isinstance(source, Simulator):
        source = source.scenario.from_data({})
    if isinstance(source, Scenario):
        current = source.simulator.scenario  # a notebook may have defined the game anew
        return source if type(source) is current else load(source.to_data())
    if not isinstance(source, str | os.PathLike | Mapping):
        from .datasets import Provenance  # pandas is slow to import

        provenance = Provenance.of(source)
        recorded = provenance.scenario
        if recorded is None and hasattr(source, "columns"):
            raise BadInput(
                "this table has no scenario with it. A CSV or TSV file keeps none: "
                "save a data set as .parquet or .xlsx, or load the scenario's own file."
            )
        if recorded is None:
            raise BadInput(f"a scenario is a file, a preset's name or a dict, not a {type(source).__name__}.")
        with as_recorded():
            scenario = load(recorded)
            # What it does not record was played as its own rules version had it.
            former = former_defaults(scenario, provenance.rules_version or scenario.simulator.version)
            return scenario.set({path: was for path, was in former.items() if not gives(recorded, path)})
    chain = layers(source, folder)
    model = simulator(_system(chain)).scenario
    data: dict[str, Any] = {}
    for depth, layer in enumerate(chain, 1):
        beside = layer.file.parent if layer.file else folder or Path()
        try:
            read = with_sheets(layer.data, Stat((), model), data, beside)
            chain[depth - 1] = replace(layer, data=read)
            data = merge(data, model.as_layer(read))
            if depth == len(chain):
                scenario = model.from_data(data)
        except Misfit as fault:
            culprit = _culprit(chain[:depth], fault)
            place = locate(culprit.data, fault.keys) or _place_in(culprit, fault)
            raise BadInput(f"{place}: {fault}{_lacked_by(chain, fault)}") from None
    for depth, layer in enumerate(chain):
        if depth and layer.file:
            note_edits_in_vain(layer.file, layer.data, [base.data for base in chain[:depth]])
    if isinstance(source, str | os.PathLike):
        top = chain[-1]
        _SOURCES[id(scenario)] = str(top.file.absolute()) if top.file and is_a_file(top) else top.label
        weakref.finalize(scenario, _SOURCES.pop, id(scenario), None)
    return scenario


def source_of(scenario: Scenario) -> str | None:
    """The file or preset that `load` read it from. A changed copy has none."""
    return _SOURCES.get(id(scenario))


def former_defaults(scenario: Scenario, version: int) -> dict[str, Any]:
    """Those of an earlier rules version that have changed since, at each path that the scenario has."""
    former: dict[str, Any] = {}
    for path, value in scenario.simulator.defaults_of(version).items():
        with suppress(Misfit):  # as of an entry that it has dropped
            former |= {found.path: value for found in parameters_at(scenario, path)}
    return former


def gives(data: Mapping[str, Any], path: str) -> bool:
    """Whether the tables of a scenario file have a value there."""
    keys = tuple(split_path(path))
    return depth_in(data, keys) == len(keys)


def _place_in(layer: Layer, fault: Misfit) -> str:
    """A fault in a house rule or a tactic has its line too, since many powers share the same keys."""
    line = None
    if layer.file and {"powers", "formulas", "tactics", "playbook"} & set(fault.keys):
        depth = depth_in(layer.data, fault.keys)
        with suppress(BadInput):
            text = unfenced(read_text(layer.file, MAX_TOML_BYTES)).replace("\xa0", " ")
            line = line_of(text, lambda data: depth_in(data, fault.keys) >= depth)
    return f"{layer.label}: line {line}" if line else layer.label


def _lacked_by(chain: list[Layer], fault: Misfit) -> str:
    """For a name that a table lacks, the sheet in which it would be a row."""
    for layer in reversed(chain):
        for key, table in layer.data.items():
            is_meant = fold(fault.problem).startswith(fold(f"unknown {key} entry"))
            if isinstance(table, SheetTable) and is_meant:
                return f" {table.origin.grid.label} has no row of that name."
    return ""


def set_with_sheets(scenario: Scenario, changes: Mapping[str, Any], folder: Path | None = None) -> Scenario:
    """As `Scenario.set`, but the value of a table may be a sheet's name, looked for in `folder`."""
    read, trees = dict(changes), []
    for path, value in changes.items():
        if isinstance(value, str):
            keys = split_path(path)
            tree = reduce(lambda inner, key: {key: inner}, reversed(keys), cast(Any, value))
            trees.append(with_sheets(tree, Stat((), type(scenario)), scenario, folder or Path()))
            read[path] = reduce(getitem, keys, trees[-1])
            if isinstance(read[path], Mapping):
                read[path] = _laid_over(part(scenario, *keys), read[path])
    try:
        return scenario.set(read)
    except Misfit as fault:
        place = next(filter(None, (locate(tree, fault.keys) for tree in trees)), None)
        raise (BadInput(f"{place}: {fault}") if place else fault) from None


def _laid_over(table: Any, sheet: Mapping[str, Any]) -> Any:
    """The game's own entries that `table` has dropped stay away."""
    return merge(Roster(table), sheet) if isinstance(table, Mapping) else sheet


def read_toml(path: Path) -> dict[str, Any]:
    text = unfenced(read_text(path, MAX_TOML_BYTES))
    try:
        return tomllib.loads(
            "\n".join(
                _NO_BREAK.sub(lambda found: " " if found[1] else found[0], line) for line in text.splitlines()
            )
        )
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path}: it is not valid TOML: {error}. {_advice(text, str(error))}") from None


def _advice(text: str, fault: str) -> str:
    """The line that a TOML error is in, and its likely cause."""
    at = re.search(r"line (\d+), column (\d+)", fault)
    line = text.splitlines()[int(at[1]) - 1] if at else ""
    rest = line[int(at[2]) - 1 :] if at else ""
    shown = f"That line is: {line.strip()[:100]}\n" if line.strip() else ""
    if "twice" in fault or "overwrite" in fault:
        return shown + "Give each key and each [table] once."
    if rest[:1].isalpha() and not rest[0].isascii():
        return shown + 'A name with an accent needs straight quotes, as in [bestiary."Wiedergänger"].'
    if rest.lower().startswith(("true", "false")):
        return shown + "Write true and false in small letters."
    return (
        shown + 'Each line is key = value, a [table] or a # comment; a text or dice need straight "quotes".'
    )


def layers(source: str | os.PathLike[str] | Mapping[str, Any], folder: Path | None = None) -> list[Layer]:
    """The files that a scenario is made of, the base first."""
    chain: list[Layer] = []
    following: Any = source
    while following is not None:
        try:
            label, data, file = _open(following, folder or Path())
        except BadInput as error:
            raise BadInput(f"{chain[0].label}: extends: {error}" if chain else str(error)) from None
        if file and any(layer.file and layer.file.samefile(file) for layer in chain):
            raise BadInput(f"{chain[0].label}: extends: {label} extends itself in a circle. Remove one link.")
        if len(chain) == MAX_EXTENDS:
            raise BadInput(f"{chain[-1].label}: extends: a chain has at most {MAX_EXTENDS} files.")
        system, following = (_take_text(label, data, key) for key in ("system", "extends"))
        chain.insert(0, Layer(label, data, file, system))
        folder = file.parent if file else folder
    return chain


def is_a_file(layer: Layer) -> bool:
    """As against a preset, which goes by its name."""
    return layer.file is not None and layer.label == str(layer.file)


def _take_text(label: str, data: dict[str, Any], key: str) -> str | None:
    value = data.pop(match(key, data) or key, None)
    if not isinstance(value, str | None):
        raise BadInput(f"{label}: {key}: must be a text in quotes.")
    return value


def _open(source: Any, folder: Path) -> tuple[str, dict[str, Any], Path | None]:
    if isinstance(source, Mapping):
        return "scenario", dict(source), None
    name = os.fspath(source).replace("\\", "/")  # a file written on Windows may be read anywhere
    file = folder / os.path.expanduser(name)  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if name.lower().endswith(".toml"):
        looked_for(file)
    if os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        if file.suffix.lower() in TABLES:
            raise BadInput(
                f"{file}: it is a table, and a scenario is a TOML file or a preset. "
                f"To use a stat sheet, name it in the scenario, or with --set {quoted(f'TABLE={file.name}')}."
            )
        return str(file), read_toml(file), file
    game, _, preset = name.partition("/")
    system = match(game, systems())
    if system is None or name.lower().endswith(".toml"):
        if name and os.path.isfile(file / "scenario.toml"):  # noqa: PTH113
            raise BadInput(f"{file}: it is a folder. Did you mean '{file / 'scenario.toml'}'?")
        beside = [str(other) for other in file.parent.glob("*.toml")] if os.path.isdir(file.parent) else []  # noqa: PTH112
        close = nearest(name, [*systems(), *beside])
        hint = f" Did you mean '{close}'?" if close else ""
        raise BadInput(f"{file}: there is no such file or preset.{hint} `oddsmith list` shows the presets.")
    if not preset:
        return system, {"system": system}, None
    files = simulator(system).preset_files()
    file = files[find(preset, files, f"{system} preset")]
    return name, read_toml(file), file


def _system(chain: list[Layer]) -> str:
    found = None
    for layer in chain:
        if layer.system is not None:
            try:
                system = find(layer.system, systems(), "system")
            except Misfit as fault:
                hint = "A game of your own needs --plugin."
                if "/" in layer.system:
                    hint = f'To start from a preset, write extends = "{layer.system}".'
                raise BadInput(f"{layer.label}: system: {fault} {hint}") from None
            if found not in (None, system):
                raise BadInput(
                    f"{layer.label}: system: it is {system}, but it extends a scenario of {found}."
                )
            found = system
    if found is None:
        if "target" in chain[-1].data and "title" in chain[-1].data:
            raise BadInput(
                f"{chain[-1].label}: it is a suite, not a scenario. Give it to `check` or `report`."
            )
        known = ", ".join(systems())
        raise BadInput(
            f'{chain[-1].label}: system: is missing. Begin with system = "NAME", above any [table]. '
            f"Allowed: {known}."
        )
    return found


def _culprit(chain: list[Layer], fault: Misfit) -> Layer:
    """The file to mend: the last of those that have most of the fault's path."""
    return max(reversed(chain), key=lambda layer: depth_in(layer.data, fault.keys))


def depth_in(data: Any, keys: tuple[str | int, ...]) -> int:
    for depth, key in enumerate(map(str, keys)):
        try:
            data = data[positions(data, key)[0]] if isinstance(data, list) else data[match(key, data)]
        except (Misfit, LookupError, TypeError, AttributeError):
            return depth
    return len(keys)
