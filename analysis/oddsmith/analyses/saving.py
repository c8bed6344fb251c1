"""Saves an answer as a scenario file, changing only the lines that it must."""

import copy
import logging
import os
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, InlineTable

from oddsmith_sim.engine import BadInput, Scenario, join_path, simulator
from oddsmith_sim.names import match
from oddsmith_sim.scenario import name_of, parameters_at, plain, positions, split_path

from ..io.files import Snapshot, read_text
from ..io.loading import MAX_TOML_BYTES, Layer, is_a_file, layers, load
from ..io.sheets.overrides import cell_under
from ..io.sheets.reading import SheetList, SheetTable, locate, with_sheets
from ..io.sheets.shapes import Stat
from ..io.writing import Claim, Unwritable, claim
from ..render.wording import printable

Keys = tuple[str, ...]
Edits = Sequence[tuple[Keys, Any]]

_log = logging.getLogger("oddsmith")


@dataclass(frozen=True, eq=False)
class Encounter:
    """A scenario that is tuned or searched, and where it came from."""

    scenario: Scenario
    source: str | None = None
    """Its file, from `folder`, or its preset."""
    folder: Path = Path()
    pinned: Mapping[str, Any] = field(default_factory=dict)
    """What a suite's target sets. That is its question, such as "a dozen shamblers"."""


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
    searched: Snapshot
    """The files as the search has them."""
    new: Claim | None = None
    """The file, unless it is `source` itself."""

    @classmethod
    def of(
        cls, file: Path, main: Encounter | None, tuned: Sequence[Encounter], paths: Sequence[str]
    ) -> "Destination":
        searched = Snapshot()
        with searched:
            place = cls._chosen(file, main, tuned, paths, searched)
            place._start(place.encounter.scenario, ())
        return place

    @classmethod
    def _chosen(
        cls,
        file: Path,
        main: Encounter | None,
        tuned: Sequence[Encounter],
        paths: Sequence[str],
        searched: Snapshot,
    ) -> "Destination":
        new = _claim(file)
        chains = {each: layers(each.source, each.folder) for each in tuned if each.source}
        for each in chains:
            load(each.source or "", each.folder)  # its sheets belong in the snapshot too
        if main and main in chains and _is(file, chains[main][-1]):
            place = cls(file, str(file), main, searched)
        elif any(_is(file, layer) for chain in chains.values() for layer in chain):
            place = cls(file, str(file), Encounter(load(file)), searched)
        elif main is None:
            raise BadInput(
                f"{file}: with a suite, --write changes a file that the targets' scenarios are or extend. "
                "Name the one that has the stats."
            )
        elif new.seen and file.stat().st_size:
            raise BadInput(
                f"{file}: it is already there, and is not a scenario that is being worked on. Name another "
                "file, or move that one away first."
            )
        else:
            return cls(file, main.source or main.scenario.system, main, searched, new)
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

    def save(self, changes: Mapping[str, Any], additions: Mapping[str, Any] | None = None) -> Path:
        """Returns where the answer is. It goes on top of what was saved during the search; if the two
        clash, the designer's file is left alone, and the answer is kept beside it. Of the `changes`, those
        that its scenario has no path for are left out; `additions` are all made."""
        tuned = self.encounter.scenario.set({path: changes[path] for path in self.own(list(changes))})
        additions = additions or {}
        tuned, changes = tuned.set(additions), {**changes, **additions}
        as_searched = None
        with self.searched, suppress(BadInput):  # as when the file is gone
            before = _data(load(self.source))
            edits = list(_differences((), before, _data(tuned)))
            edits = [
                (keys, additions.get(join_path(keys), value)) for keys, value in edits
            ]  # with no defaults
            cells = self._overridden(tuned, edits)
            as_searched = self._text(tuned, edits)
        if as_searched is not None:
            written = self._write(as_searched, before, edits)
            for keys, cell in cells.items():
                _log.warning(
                    f"note: {written} sets {join_path(keys)}, so {cell} does not count for it. "
                    "To go on using the sheet, type the value there and delete that line."
                )
            return written
        raise BadInput(
            f"{self.file}: it has gone, or its layout cannot take the answer, so nothing was written. Make "
            f"the change in an editor: {', '.join(f'{path} = {value}' for path, value in changes.items())}."
        )

    def _write(self, as_searched: bytes, before: Mapping[str, Any], edits: Edits) -> Path:
        try:
            place = self.new or _claim(self.file)  # before it is read again, so that no save slips between
        except Unwritable as refusal:
            return Claim(self.file, None).keep_aside(as_searched, refusal)
        edited = ", ".join(path.name for path in self.searched.edited())
        if not edited:
            return place.deliver(as_searched)
        on_top = self._on_top(before, edits)
        if on_top or self.new:
            written = place.deliver(on_top or as_searched)
        else:
            why = f"the answer clashes with what was saved in {edited} during the search, so it is left alone"
            written = place.keep_aside(as_searched, Unwritable(self.file, why))
        _log.warning(
            f"warning: you saved {edited} during the search. Your edit is kept, but the figures are from "
            f"before it. `oddsmith run` on {written} gives today's."
        )
        return written

    def _on_top(self, before: Mapping[str, Any], edits: Edits) -> bytes | None:
        """The text as it is now, with the edits; unless it is broken, or changes the same values."""
        try:
            now = _data(load(self.source))
            merged = copy.deepcopy(now)
            for keys, value in edits:
                if not _apply(merged, before, keys, value):
                    return None
            return self._text(load(merged), edits)
        except BadInput:
            return None

    def _overridden(self, tuned: Scenario, edits: Edits) -> dict[Keys, str]:
        """The cells of sheets whose place the edits take."""
        bases = [_sheets_read(layer, tuned) for layer in layers(self.source)]
        return {keys: cell.name for keys, _ in edits if (cell := cell_under(bases, keys))}

    def _text(self, tuned: Scenario, edits: Edits) -> bytes | None:
        cells = self._overridden(tuned, edits)
        for inline in (False, True):  # no [table] can be added among dotted keys
            document = self._start(tuned, [keys for keys, _ in edits])
            end = "\r\n" if "\r\n" in tomlkit.dumps(document) else "\n"  # tomlkit adds lines with \n alone
            for keys, value in edits:
                _put(document, keys, value, inline, cells.get(keys))
            text = tomlkit.dumps(document).replace("\r\n", "\n").replace("\n", end)
            if _reads_as(text, self.file.parent, tuned):
                return text.encode()
        return None

    def _start(self, tuned: Scenario, edited: Sequence[Keys]) -> tomlkit.TOMLDocument:
        """The designer's own text; or, for a preset or a change to a sheet, a file that extends it."""
        top = layers(self.source)[-1]
        own = is_a_file(top)
        read = _sheets_read(top, tuned)
        if top.file and own and not any(locate(read, keys) for keys in edited):
            document = _parsed(top.file)
            if top.file.parent.resolve() != self.file.parent.resolve():
                base = match("extends", document)
                is_file = base is not None and is_a_file(layers(self.source)[-2])
                for keys in [*_sheet_keys((), read), *([(base,)] if base and is_file else [])]:
                    name = str(_at(document, keys)).strip().replace("\\", "/")
                    if not Path(name).is_absolute() and not name.startswith("~"):
                        _at(document, keys[:-1])[keys[-1]] = self._from_here(top.file.parent / name)
            return document
        if self.new is None:  # it would extend itself
            raise BadInput(f"{self.file}: the answer belongs in a sheet, which --write does not change.")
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


def _data(scenario: Scenario) -> dict[str, Any]:
    """With the keys that are not set, since an answer may set one, or take it back."""
    return {**scenario.to_data(), **plain(scenario)}


def _claim(file: Path) -> Claim:
    return claim(file, (".toml",), None, read=True)


def _parsed(file: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(read_text(file, MAX_TOML_BYTES))
    except TOMLKitError as error:
        raise BadInput(
            f"{file}: --write cannot keep its layout: {error}. Take out any ``` lines and no-break spaces."
        ) from None


def _apply(now: Any, before: Any, keys: Keys, value: Any) -> bool:
    """Put a value into `now`, unless its place has gone or has been changed since `before`."""
    key: Any = keys[0]
    old_key = key
    if isinstance(key, _Item):
        old_key = int(key.position) - 1
        names = list(map(name_of, now)) if isinstance(now, list) else []
        name = name_of(before[old_key])
        # An item with no name is known only by its place, which any new item may have moved.
        if not (name in names if name else len(names) == len(before)):
            return False
        key = names.index(name) if name else old_key
    elif not isinstance(now, dict):
        return False
    if len(keys) > 1:
        found = isinstance(now, list) or key in now
        return found and _apply(now[key], before[old_key], keys[1:], value)
    if now.get(key) not in (before.get(key), value):
        return False
    now[key] = value
    return True


def _is(file: Path, layer: Layer) -> bool:
    return layer.file is not None and file.exists() and layer.file.samefile(file)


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
    if isinstance(old, dict) and isinstance(new, dict) and (not keys or old.keys() <= new.keys()):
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


def _put(node: Any, keys: Keys, value: Any, inline: bool, cell: str | None) -> None:
    """A new line has a comment that names the `cell` which it overrides."""
    inline = inline or isinstance(node, InlineTable | Array)
    if isinstance(node, Array | AoT):
        _put(node[positions(node.unwrap(), keys[0])[0]], keys[1:], value, inline, cell)
        return
    alias = keys[0].position if isinstance(keys[0], _Item) and "*" not in node else keys[0]
    key = match(keys[0], node) or match(alias, node) or str(keys[0])
    if len(keys) == 1:
        item = tomlkit.item(_written(value))
        if cell and not inline and key not in node:
            item.comment(f"overrides {printable(cell)}")
        node[key] = item if item.trivia.comment else _written(value)
    elif key in node:
        _put(node[key], keys[1:], value, inline, cell)
    else:
        table = tomlkit.inline_table() if inline else tomlkit.table()
        _put(table, keys[1:], value, inline, cell)
        node[key] = table


def _written(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _written(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_written(item) for item in value]
    return "none" if value is None else value
