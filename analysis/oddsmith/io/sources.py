"""Where a scenario's value comes from, and so which file or cell to edit."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tomlkit

from oddsmith_sim.engine import BadInput, join_path
from oddsmith_sim.scenario import merge, parameters_at, split_path

from .files import read_text, unfenced
from .loading import MAX_TOML_BYTES, Layer, depth_in, is_a_file, layers, load
from .sheets.overrides import cell_under
from .sheets.reading import sheet_at, with_sheets
from .sheets.shapes import Stat
from .toml_lines import line_of


@dataclass(frozen=True)
class Spot:
    """Where one value is written, or else where it would be added."""

    path: str
    file: Path | None
    """None if the scenario is a preset, and so has no file of the user's."""
    words: str
    """"cell C2 of bestiary.csv", "line 7 of rules.toml", or the file's bare name."""
    is_given: bool = False
    """If not, the value is the game's own or a preset's."""
    is_cell: bool = False

    def edit(self, value: Any) -> str:
        """What to do, as "type 4 in cell C2 of bestiary.csv"; nothing if there is no file to edit."""
        if self.file is None:
            return ""
        if self.is_cell:
            return f"type {_in_a_cell(value)} in {self.words}"
        *table, key = split_path(self.path)
        line = f"{tomlkit.key(key).as_string()} = {_toml(value)}"
        if self.is_given:
            return f"make it {line} in {self.words}"
        if not table:
            return f"add {line} at the top of {self.words}"
        if self.words != self.file.name:
            return f"add {line} to the table that begins at {self.words}"
        return f"add {line} under [{join_path(table)}] in {self.words}"


class Sources:
    """The files and sheets of one scenario, read once."""

    def __init__(self, source: str | os.PathLike[str], folder: Path | None = None) -> None:
        self.scenario = load(source, folder)
        model, data = type(self.scenario), dict[str, Any]()
        self._chain: list[Layer] = []
        for layer in layers(source, folder):
            read = with_sheets(layer.data, Stat((), model), data, layer.file.parent if layer.file else Path())
            data = merge(data, model.as_layer(read))
            self._chain.append(replace(layer, data=read))

    def of(self, path: str) -> list[Spot]:
        """One for each value that `path` picks."""
        return [self._spot(found.path) for found in parameters_at(self.scenario, path)]

    def _spot(self, path: str) -> Spot:
        keys = tuple(split_path(path))
        own = [layer for layer in reversed(self._chain) if is_a_file(layer)]
        for layer in own:
            assert layer.file
            if (cell := cell_under([layer.data], keys)) is not None:
                return Spot(path, cell.file, cell.name, is_given=True, is_cell=True)
            if (placed := self._placed(layer, keys)) and depth_in(layer.data, placed) == len(keys):
                return Spot(path, layer.file, _line(layer.file, placed), is_given=True)
            if self._starts_anew(layer, keys):
                break
        # What a file's sheet lacks can only be given by a file that extends it.
        for layer in own:
            if sheet := sheet_at(layer.data, keys):
                if layer is own[0]:
                    file = sheet[0].origin.file
                    return Spot(path, file, f"a new column '{keys[-1]}' of {file.name}", is_cell=True)
                break
            table = self._placed(layer, keys)[:-1]
            if layer.file and table and depth_in(layer.data, table) == len(table):
                return Spot(path, layer.file, _line(layer.file, table))
            if self._starts_anew(layer, keys):
                break
        top = own[0].file if own else None
        return Spot(path, top, top.name if top else "")

    @staticmethod
    def _starts_anew(layer: Layer, keys: Sequence[str]) -> bool:
        """A list takes nothing from the files below it."""
        return isinstance(layer.data.get(keys[0]), list)

    def _placed(self, layer: Layer, keys: tuple[str, ...]) -> tuple[str, ...]:
        """A file may call a list's item by its position, or pick it with a `*`."""
        items = self.scenario.fields().get(keys[0])
        ways = [keys]
        if isinstance(items, tuple | list) and keys[1:]:
            names = [str(getattr(item, "name", "")) for item in items]
            places = [str(names.index(keys[1]) + 1)] if keys[1] in names else []
            ways += [(keys[0], other, *keys[2:]) for other in (*places, "*")]
        return max(ways, key=lambda way: depth_in(layer.data, way))


def _line(file: Path, keys: tuple[str, ...]) -> str:
    line = None
    with suppress(BadInput):
        text = unfenced(read_text(file, MAX_TOML_BYTES)).replace("\xa0", " ")
        line = line_of(text, lambda data: depth_in(data, keys) == len(keys))
    return f"line {line} of {file.name}" if line else file.name


def _in_a_cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else value if isinstance(value, str) else _toml(value)


def _toml(value: Any) -> str:
    holder = tomlkit.array()
    holder.append("none" if value is None else value)
    return holder.as_string()[1:-1]
