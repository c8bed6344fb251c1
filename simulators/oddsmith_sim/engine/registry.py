"""The games that are known. Built-in ones come by entry point, as an installed game of a user's does."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeVar

from .names import find
from .simulator import Simulator

G = TypeVar("G", bound=Simulator[Any, Any])

_registered: dict[str, Simulator[Any, Any]] = {}


def register(game: G) -> G:
    """Make a game known by its name, in place of any other of that name."""
    _registered[game.name] = game
    return game


def systems() -> list[str]:
    return list(dict.fromkeys([*_installed(), *_registered]))


def simulator(system: str) -> Simulator[Any, Any]:
    name = system if system in _registered else find(system, systems(), "system")
    if name not in _registered:
        _registered[name] = _installed()[name].load()
    return _registered[name]


@cache
def _installed() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="oddsmith.games")}
