"""Saves an answer as a scenario file, changing only the lines that it must."""

import os
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, InlineTable

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.engine.model import name_of, positions
from oddsmith_sim.engine.names import match
from oddsmith_sim.engine.parameters import parameters_at
from oddsmith_sim.engine.paths import split_path
from oddsmith_sim.engine.registry import simulator

from ..files import check_output, read_text, replacing
from ..loading import MAX_TOML_BYTES, Layer, layers, load, read_toml
from ..sheets.reading import SheetList, SheetTable, locate, with_sheets
from ..sheets.shapes import Stat
from .goals import Encounter

Keys = tuple[str, ...]


class _Item(str):
    """The key of a list's item: its name, though a file may call it by its `position`."""

    position: str


@dataclass(frozen=True)
class Destination:
    """Where an answer will be saved. Making one refuses, before any work, what could not be saved."""

    file: Path
    source: str
    """The file or preset whose text the saved file starts from."""
    encounter: Encounter
    """What the answer is applied to."""

    @classmethod
    def of(
        cls, file: Path, main: Encounter | None, tuned: Sequence[Encounter], paths: Sequence[str]
    ) -> "Destination":
        check_output(file, (".toml",))
        chains = {each: layers(each.source, each.folder) for each in tuned if each.source}
        if main and main in chains and _is(file, chains[main][-1]):
            place = cls(file, str(file), main)
        elif any(_is(file, layer) for chain in chains.values() for layer in chain):
            place = cls(file, str(file), Encounter(load(file)))
        elif main is None:
            raise BadInput(
                f"{file}: with a suite, --write changes a file that the targets' scenarios are or extend. "
                "Name the one that has the stats."
            )
        elif file.exists() and not any(match(key, read_toml(file)) for key in ("system", "extends")):
            raise BadInput(f"{file}: it exists, and is not a scenario. Choose another name.")
        else:
            return cls(file, main.source or main.scenario.system, main)
        top = layers(file)[-1]
        data = _sheets_read(top, place.encounter.scenario)
        for path in place.own(paths):
            for parameter in parameters_at(place.encounter.scenario, path):
                if cell := locate(data, tuple(split_path(parameter.path))):
                    raise BadInput(
                        f"{file}: {parameter.path} comes from a sheet ({cell}), which --write does not "
                        "change. Write to a new file, which will extend this one; or edit the sheet."
                    )
        return place

    def own(self, paths: Sequence[str]) -> list[str]:
        """Those of the paths that its scenario has."""
        found = []
        for path in paths:
            try:
                self.encounter.scenario.parameter(path)
            except BadInput:
                continue
            found.append(path)
        return found

    def save(self, changes: Mapping[str, Any]) -> None:
        tuned = self.encounter.scenario.set({path: changes[path] for path in self.own(list(changes))})
        edits = list(_differences((), load(self.source).to_data(), tuned.to_data()))
        for inline in (False, True):  # no [table] can be added among dotted keys
            document = self._start(tuned, [keys for keys, _ in edits])
            for keys, value in edits:
                _put(document, keys, value, inline)
            if _reads_as(text := tomlkit.dumps(document), self.file.parent, tuned):
                with replacing(self.file) as draft:
                    draft.write_text(text, "utf-8", newline="")
                return
        raise BadInput(
            f"{self.file}: the answer cannot be written into this layout, so nothing was written. Make the "
            f"change in an editor: {', '.join(f'{path} = {value}' for path, value in changes.items())}."
        )

    def _start(self, tuned: Scenario, edited: Sequence[Keys]) -> tomlkit.TOMLDocument:
        """The designer's own text; or, for a preset or a change to a sheet, a file that extends it."""
        top = layers(self.source)[-1]
        own = _is_a_file(top)
        read = _sheets_read(top, tuned)
        if top.file and own and not any(locate(read, keys) for keys in edited):
            document = tomlkit.parse(read_text(top.file, MAX_TOML_BYTES))
            if top.file.parent.resolve() != self.file.parent.resolve():
                base = match("extends", document)
                is_file = base is not None and _is_a_file(layers(self.source)[-2])
                for keys in [*_sheet_keys((), read), *([(base,)] if base and is_file else [])]:
                    name = str(_at(document, keys)).strip().replace("\\", "/")
                    if not Path(name).is_absolute() and not name.startswith("~"):
                        _at(document, keys[:-1])[keys[-1]] = self._from_here(top.file.parent / name)
            return document
        document = tomlkit.document()
        if top.file is None:
            document["system"] = tuned.system
        else:
            document["extends"] = self._from_here(top.file) if own else top.label
        return document

    def _from_here(self, file: Path) -> str:
        whole = file.parent.resolve() / file.name
        try:
            return Path(os.path.relpath(whole, self.file.parent.resolve())).as_posix()
        except ValueError:  # on another drive
            return whole.as_posix()


def _is(file: Path, layer: Layer) -> bool:
    return layer.file is not None and file.exists() and layer.file.samefile(file)


def _is_a_file(layer: Layer) -> bool:
    """As against a preset, which goes by its name."""
    return layer.file is not None and layer.label == str(layer.file)


def _reads_as(text: str, folder: Path, scenario: Scenario) -> bool:
    try:
        return load(tomllib.loads(text), folder).to_data() == scenario.to_data()
    except (BadInput, tomllib.TOMLDecodeError):
        return False


def _sheets_read(layer: Layer, scenario: Scenario) -> Any:
    model = simulator(scenario.system).scenario
    return with_sheets(layer.data, Stat((), model), scenario, layer.file.parent if layer.file else Path())


def _sheet_keys(keys: tuple[Any, ...], data: Any) -> Iterator[tuple[Any, ...]]:
    if isinstance(data, SheetTable | SheetList):
        yield keys
    elif isinstance(data, Mapping | list):
        for key, item in data.items() if isinstance(data, Mapping) else enumerate(data):
            yield from _sheet_keys((*keys, key), item)


def _at(node: Any, keys: Sequence[Any]) -> Any:
    return _at(node[keys[0]], keys[1:]) if keys else node


def _differences(keys: Keys, old: Any, new: Any) -> Iterator[tuple[Keys, Any]]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key, item in new.items():
            yield from _differences((*keys, key), old.get(key), item)
    elif _are_tables(old) and _are_tables(new) and list(map(name_of, old)) == list(map(name_of, new)):
        for position, (before, after) in enumerate(zip(old, new, strict=True), 1):
            item_key = _Item(name_of(before) or position)
            item_key.position = str(position)
            yield from _differences((*keys, item_key), before, after)
    else:
        yield keys, new


def _are_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _put(node: Any, keys: Keys, value: Any, inline: bool) -> None:
    inline = inline or isinstance(node, InlineTable | Array)
    if isinstance(node, Array | AoT):
        _put(node[positions(node.unwrap(), keys[0])[0]], keys[1:], value, inline)
        return
    alias = keys[0].position if isinstance(keys[0], _Item) and "*" not in node else keys[0]
    key = match(keys[0], node) or match(alias, node) or str(keys[0])
    if len(keys) == 1:
        node[key] = _written(value)
    elif key in node:
        _put(node[key], keys[1:], value, inline)
    else:
        table = tomlkit.inline_table() if inline else tomlkit.table()
        _put(table, keys[1:], value, inline)
        node[key] = table


def _written(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _written(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_written(item) for item in value]
    return "none" if value is None else value
