"""How a game reaches a worker: installed code by name, to be compared there, and a designer's own whole."""

import contextlib
import hashlib
import io
import pickle
import pkgutil
import sys
import threading
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, get_type_hints

import cloudpickle
from pydantic import BaseModel
from pydantic_core import SchemaSerializer, SchemaValidator

from oddsmith_sim.engine import BadInput, Game, Scenario, Simulator

KEPT_GAMES = 16
_TALLYING = (
    "execution.counts",
    "execution.expressions",
    "execution.measures",
    "execution.sampling",
    "stats.histograms",
    "stats.intervals",
    "stats.pairing",
)
_CACHED: type[Any] = type(cache(abs))

_lock = threading.RLock()
_games: dict[bytes, Game] = {}
"""By their parcels' contents. A worker in the client's own process finds the client's own game here."""


@dataclass(frozen=True)
class Parcel:
    """What playing needs of a game."""

    name: str
    contents: bytes
    sources: tuple[tuple[str, str], ...]
    """The installed modules that it rests on, each with a digest of its source."""

    def other_source(self) -> str | None:
        """The first module that is not the same here."""
        return next((name for name, digest in self.sources if _source_digest(name) != digest), None)

    def open(self) -> Game:
        with _lock:
            if self.contents not in _games:
                reader = pickle.Unpickler(io.BytesIO(self.contents))
                name, scenario, setup, play, bounds = reader.load()
                while hints := reader.load():
                    for owner, annotations in hints:
                        owner.__annotations__ = annotations
                _rebuild(reader.load())
                sides = getattr(scenario, "sides", ())  # they come with its class
                _keep(self.contents, Simulator(name, scenario, setup, play, bounds=bounds, sides=sides))
            return _games[self.contents]


def wrap(game: Game) -> Parcel:
    file = io.BytesIO()
    packer = _Packer(file)
    with _lock:
        try:
            packer.dump((game.name, game.scenario, game.setup, game.play, game.bounds))
            while packer.hints:  # they may name further classes
                hints, packer.hints = packer.hints, []
                packer.dump(hints)
            packer.dump(None)
            packer.dump(packer.models)
        except (pickle.PicklingError, TypeError) as error:
            raise BadInput(
                f"{game.name} cannot be sent to a cluster: {error}. Its setup and rules must use no open "
                "file, lock or connection."
            ) from None
        finally:
            for module in packer.travelling:
                cloudpickle.unregister_pickle_by_value(module)
        _keep(file.getvalue(), game)
    names = [*sorted(packer.installed), *(f"oddsmith.{name}" for name in _TALLYING)]
    return Parcel(game.name, file.getvalue(), tuple((name, _source_digest(name)) for name in names))


def _rebuild(models: list[type[BaseModel]]) -> None:
    """Models travel without their validators, since pickle may hand one its schema before that is whole."""
    bare = [model for model in models if vars(model).get("__pydantic_validator__", model) is None]
    for model in bare:
        model.__pydantic_complete__ = False
    for model in bare:
        model.model_rebuild()


def _cached(function: FunctionType, how: dict[str, Any]) -> Any:
    return lru_cache(**how)(function)


def _keep(contents: bytes, game: Game) -> None:
    _games.pop(contents, None)
    _games[contents] = game
    if len(_games) > KEPT_GAMES:
        del _games[next(iter(_games))]


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.installed: set[str] = set()
        self.travelling: list[ModuleType] = []
        self.models: list[type[BaseModel]] = []
        self.hints: list[tuple[Any, dict[str, Any]]] = []
        """Annotations in quotes are looked up in their module, which the worker does not have."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, cached_property):  # it holds a lock in Python 3.11
            return cached_property, (value.func,), {"attrname": value.attrname}
        if isinstance(value, _CACHED) and self._travels(sys.modules.get(value.__module__)):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, Scenario):  # with its class, since the worker has not run the plugin
            return object.__reduce_ex__(value, pickle.HIGHEST_PROTOCOL)
        if isinstance(value, SchemaValidator | SchemaSerializer):  # see `_rebuild`
            return type(None), ()
        if isinstance(value, type) and issubclass(value, BaseModel):
            self.models.append(value)
        if isinstance(value, ModuleType):
            self._travels(value)
        elif isinstance(value, type | FunctionType) and self._travels(sys.modules.get(value.__module__)):
            self._resolve(value)
        elif isinstance(value, FunctionType):
            # pydantic keeps the bare functions of inherited classmethods, which pickle cannot name.
            name = f"{value.__module__}:{value.__qualname__}.__func__"
            with contextlib.suppress(AttributeError, ValueError):
                if pkgutil.resolve_name(name) is value:
                    return pkgutil.resolve_name, (name,)
        return super().reducer_override(value)

    def _travels(self, module: ModuleType | None) -> bool:
        if module is None or module.__name__ == "__main__":
            return True
        package = module.__name__.partition(".")[0]
        if package in _game_packages():
            self.installed.add(module.__name__)
            return False
        folders = Path(getattr(module, "__file__", None) or "").parts
        if package in sys.stdlib_module_names or {"site-packages", "dist-packages"} & set(folders):
            return False
        if not folders and package != module.__name__:  # made by a library's compiled code
            return False
        if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self.travelling.append(module)
        return True

    def _resolve(self, owner: Any) -> None:
        written = owner.__annotations__
        try:
            hints = get_type_hints(owner, include_extras=True)
        except NameError:  # a name only for type checkers; the engine has no use for it either
            return
        resolved = {name: None if hints[name] is type(None) else hints[name] for name in written}
        if resolved != written:
            self.hints.append((owner, resolved))


@cache
def _game_packages() -> frozenset[str]:
    games = (entry.module.partition(".")[0] for entry in entry_points(group="oddsmith.games"))
    return frozenset({"oddsmith", "oddsmith_sim", *games})


@cache
def _source_digest(name: str) -> str:
    """Of a module's file, whatever its line ends; empty if it is not there."""
    try:
        spec = find_spec(name)
        text = Path(spec.origin).read_text("utf-8") if spec and spec.origin else ""
    except (ImportError, OSError):
        text = ""
    return text and hashlib.sha256(text.encode()).hexdigest()
