"""The games that are known. Built-in ones come by entry point, as an installed game of a user's does."""

from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from ..names import find, fold


class Registered(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def serial(self) -> int: ...
    @property
    def is_built_in(self) -> bool: ...


G = TypeVar("G", bound=Registered)


class Registry(Generic[G]):
    def __init__(self, entry_point_group: str) -> None:
        self.group = entry_point_group
        self.added: dict[str, G] = {}
        self.plugin_files: dict[G, Path] = {}
        """The file that each plugin's game was loaded from."""
        self._loaded: dict[str, G] = {}

    def add(self, game: G) -> None:
        for name in [name for name in self.added if fold(name) == fold(game.name)]:
            del self.added[name]
        self.added[game.name] = game

    def names(self) -> list[str]:
        return list({fold(name): name for name in (*self._installed, *self.added)}.values())

    def find(self, system: str) -> G:
        name = system if system in self.added else find(system, self.names(), "system")
        return self.added.get(name) or self._load(name)

    def has_installed(self, name: str) -> bool:
        return fold(name) in map(fold, self._installed)

    def is_installed(self, game: G) -> bool:
        return game.name in self._installed and self._load(game.name) is game

    def is_known(self, game: G) -> bool:
        """Whether its name leads to it."""
        return self.added[game.name] is game if game.name in self.added else self.is_installed(game)

    def latest(self, game: G) -> G:
        """The game as it was last defined: a notebook's cell may be run again, or a plugin saved."""
        known = self.added.get(game.name, game)
        is_anew = known.serial > game.serial and self.plugin_files.get(known) == self.plugin_files.get(game)
        return known if is_anew and not game.is_built_in else game

    @cached_property
    def _installed(self) -> dict[str, EntryPoint]:
        return {entry.name: entry for entry in entry_points(group=self.group)}

    def _load(self, name: str) -> G:
        if name not in self._loaded:
            self._loaded[name] = self._installed[name].load()
        return self._loaded[name]
