"""A game, as the rest of the product knows it: its `Scenario`, and the `Simulator` that plays that.

The two share a file because each names the other. Three parts follow: scenarios, simulators, and the
registry that finds a game by its name.
"""

import inspect
import itertools
import sys
import tomllib
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, SupportsIndex, TypeVar

import numpy as np
from pydantic import ModelWrapValidatorHandler, ValidationError, model_validator

from ..errors import Misfit, RuleError
from ..house import OpenTrial, Vocabulary, install, unowned
from ..names import fold
from ..rules import Trial, is_rule
from ..scenario import (
    NAMED_TABLES,
    Parameters,
    assign,
    explain,
    plain,
    refuse_twins,
    said_whole,
    split_path,
    tidy,
    with_edges_moved,
    with_paths_meant,
    with_whole_tables,
)
from ..tactics import Side, TacticalTrial, playbook_of
from .control import HEARTBEAT
from .determinism import ChanceDetector
from .families import Bands, Market
from .html import scenario_html
from .registry import Registry
from .stories import Story

GAMES: dict[type, "Simulator[Any, Any]"] = {}
"""The game of each scenario class. It is kept apart from the class, which may be sent to a cluster."""
TWINS: dict[type, tuple[type, str, int]] = {}
"""The subclasses made for games that share a class: that class, the game's name, and which of that name."""


class Scenario(Parameters):
    """The base of each game's scenario model. Every field has a default, so a file names only changes."""

    system: ClassVar[str]
    """The game's name; its `Simulator` sets it."""

    @model_validator(mode="wrap")
    @classmethod
    def _with_named_tables(cls, data: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(data, Mapping):
            return handler(data)
        data = tidy(cls, data)
        values = {name: data.get(name, field.default) for name, field in cls.model_fields.items()}
        token = NAMED_TABLES.set(
            {name: value for name, value in values.items() if isinstance(value, Mapping)}
        )
        try:
            scenario = handler(data)
        finally:
            NAMED_TABLES.reset(token)
        for name, value in scenario.fields().items():
            if isinstance(value, list | tuple):
                refuse_twins(value, name)
        return scenario

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """Validate the tables of a scenario file. A fault raises `Misfit`."""
        HEARTBEAT.get()()
        tidied = tidy(cls, with_whole_tables(data))
        validate = partial(cls.model_validate, tidied)
        try:
            if cls in GAMES and GAMES[cls].is_built_in:
                return validate()
            _refuse_unsteady_defaults(cls)
            return ChanceDetector("while a scenario is read", cls).call(validate)
        except ValidationError as report:
            raise explain(cls, tidied, report) from None

    @classmethod
    def as_layer(cls, data: Mapping[str, Any]) -> Mapping[str, Any]:
        """A file's tables, ready to be laid over those that it extends."""
        return with_whole_tables(data)

    def to_data(self) -> dict[str, Any]:
        """All of it as plain data, which `oddsmith.load` reads back."""
        # Read back, it must not become a scenario of another game that has this one's name.
        is_hidden = not REGISTRY.is_known(self.simulator) and self.system in systems()
        system = f"{self.system} (not registered)" if is_hidden else self.system
        return {"system": system, **said_whole(self), **plain(self, shown=True)}

    def set(self, changes: Mapping[str, Any]) -> Self:
        """A new, validated scenario with a value at each dotted path."""
        data: Any = self
        given = {
            path: each.item() if isinstance(each, np.generic) else each for path, each in changes.items()
        }
        changes = with_edges_moved(self, given)
        for path, value in changes.items():
            try:
                data = assign(data, split_path(path), value)
            except Misfit as fault:
                raise with_paths_meant(self, path, fault) from None
        return self.from_data(data) if changes else self

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        if type(self) in TWINS:  # pickle would look for the class by name, and find the shared one
            return _blank_twin, TWINS[type(self)], self.__getstate__()
        return super().__reduce_ex__(protocol)

    def _repr_html_(self) -> str:
        return scenario_html(self.system, self, self.from_data({}))

    @property
    def simulator(self) -> "Simulator[Any, Any]":
        for model in type(self).__mro__:
            if model in GAMES:
                return REGISTRY.latest(GAMES[model])
        name = type(self).__name__
        raise RuleError(f"{name} belongs to no game. Make one: Simulator(name, {name}, setup, play).")


def _twin(model: type[Scenario], system: str) -> type[Scenario]:
    """A subclass that passes for its parent."""
    names = {name: getattr(model, name) for name in ("__module__", "__qualname__", "__doc__")}
    made = type(model.__name__, (model,), names)
    shared = TWINS[model][0] if model in TWINS else model
    TWINS[made] = shared, system, sum(known[:2] == (shared, system) for known in TWINS.values())
    return made


def _blank_twin(shared: type, system: str, which: int) -> object:
    for model, known in TWINS.items():
        if known == (shared, system, which):
            return object.__new__(model)
    raise RuleError(f"this is a scenario of {system}, which is not defined here. Load that game first.")


@cache
def _refuse_unsteady_defaults(model: type[Scenario]) -> None:
    """pydantic calls a `default_factory` such as `random.random` itself, where no detector can see it."""
    with suppress(ValidationError, Misfit):
        detector = ChanceDetector("while a scenario is read", model)
        first, second = (plain(detector.call(partial(model.model_validate, {}))) for _ in range(2))
        if names := [name for name in first if first[name] != second[name]]:
            raise RuleError(
                f"{model.__name__}.{names[0]} has another default each time. Leave chance to the rules."
            )


S = TypeVar("S", bound=Scenario)
T = TypeVar("T", bound=Trial)

Changes = Mapping[str, Any]
"""Values by dotted path, as `Scenario.set` takes them."""


@dataclass(frozen=True, eq=False)
class Simulator(Generic[S, T]):
    name: str
    scenario: type[S]
    """If another game has this class already, a subclass takes its place: a scenario's class is its game."""
    setup: Callable[[S], T]
    """Makes the records that every trial starts from. Plain Python; it rolls no dice."""
    play: Callable[[T], None]
    """The rule that plays one trial, and leaves its results in the `Column` fields."""
    about: str = ""
    version: int = 1
    """Raise it when the same scenario and seed would give other rows."""
    noun: str | Callable[[S], str] = "trials"
    """What its trials are, in the plural: "fights". A function, if that depends on the scenario."""
    headline: str | Callable[[S], str] | None = None
    """The metric that is meant when none is named, or a function for it. Default: the first column."""
    worst: str | None = None
    """The trials that a report replays as the worst: a condition, or "highest COLUMN" or "lowest COLUMN"."""
    presets: Path | None = None
    """A folder of scenario files. The first comment of each says what it is."""
    bounds: Callable[[S], Mapping[str, tuple[float, float]]] | None = None
    """The least and most that numeric columns can be. They keep intervals honest when trials are few."""
    remarks: Callable[[S], Sequence[str]] | None = None
    """What is worth pointing out about a valid scenario."""
    exact: Callable[[S], Mapping[str, Any]] | None = None
    """Exact tables by name: those of `oddsmith.views.exact_table`, or plain DataFrames."""
    families: Mapping[str, Callable[[S, str | None], Mapping[str, Changes]]] = field(default_factory=dict)
    """Options to rank, by label. The second argument is whom they are for; None means the usual."""
    wants_less: Callable[[S, str, str | None], Collection[str]] | None = None
    """Given a family and whom it is for: the columns that its chooser would keep low, not high."""
    ranks_by: Callable[[S, str, str | None], str | None] | None = None
    """Given the same: the metric to rank that family by when none is named. None is the headline."""
    views: Mapping[str, Any] = field(default_factory=dict)
    """Charts of its own: `oddsmith.View` classes by name. The engine only hands these and `exact` on."""
    vocabulary: Vocabulary | None = None
    """What it opens to house rules. Its scenario is then an `OpenScenario`, and its trial an `OpenTrial`."""
    sides: Sequence[Side] = ()
    """Who makes its choices. Its scenario is then a `TacticalScenario`, and its trial a `TacticalTrial`."""
    highlights: Sequence[str] | Callable[[S], Sequence[str]] = ()
    """The few columns that tell how one trial went, or a function for them. Default: the first that vary."""
    former_defaults: Mapping[int, Changes] = field(default_factory=dict)
    """For each `version` that changed some defaults: the values that play the game as it was before."""
    story: Story | Callable[[S], Story] = field(default_factory=Story)
    """How its trials are told, or a function for that."""
    markets: Mapping[str, Callable[[S, str | None], Market]] = field(default_factory=dict)
    """The families that `costs` fits points to, where its tables do not say enough. The second argument is
    whom they are for. The first family is the one that `budget` spends."""
    bands: Callable[[S], Bands] | None = None
    """What `budget` calls easy, fair and so on."""
    serial: int = field(default_factory=itertools.count().__next__, init=False, repr=False)
    """Which of two games was made later."""

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not (
            isinstance(self.scenario, type) and issubclass(self.scenario, Scenario)
        ):
            raise TypeError(
                'a Simulator begins with its name and its Scenario class: Simulator("craps", Craps, ...)'
            )
        for part, takes in (("setup", "the scenario"), ("play", "the trial")):
            try:
                inspect.signature(getattr(self, part)).bind(None)
            except TypeError:
                raise TypeError(f"{part} must be a function that takes only {takes}") from None
        if is_rule(self.setup):
            raise TypeError("setup comes before play, and is plain Python, with no @rule")
        if self.bounds is not None and not callable(self.bounds):
            raise TypeError('bounds must be a function of the scenario: lambda rules: {"throws": (1, 100)}')
        if self.scenario in GAMES or self.scenario is Scenario:
            object.__setattr__(self, "scenario", _twin(self.scenario, self.name))
        if self.vocabulary:
            if "vocabulary" not in self.scenario.__class_vars__:
                raise TypeError("a game with a vocabulary needs an OpenScenario, in place of a Scenario")
            self.scenario.vocabulary = self.vocabulary  # type: ignore[attr-defined]
        if self.sides:
            if "sides" not in self.scenario.__class_vars__:
                raise TypeError("a game with sides needs a TacticalScenario, in place of a Scenario")
            self.scenario.sides = self.sides  # type: ignore[attr-defined]
        self.scenario.system = self.name
        GAMES[self.scenario] = self
        if self.is_from_a_notebook and not REGISTRY.has_installed(self.name):
            REGISTRY.add(self)

    @property
    def is_from_a_notebook(self) -> bool:
        return any(map(notebook_names, (self.scenario, self.setup, self.play)))

    @cached_property
    def is_built_in(self) -> bool:
        """Whether all that decides its rows comes with the engine, and so is held by the engine's tests."""
        homes = (getattr(part, "__module__", None) or "" for part in (self.scenario, self.setup, self.play))
        return all(home.partition(".")[0] == __name__.partition(".")[0] for home in homes)

    def start(self, scenario: S) -> T:
        """What `setup` makes, with the scenario's house rules and tactics."""
        trial = self.setup(scenario)
        if isinstance(trial, OpenTrial):
            install(trial, scenario)
        if self.sides and isinstance(trial, Trial):
            if not isinstance(trial, TacticalTrial):
                raise RuleError(f"{self.name} has sides, so {type(trial).__name__} must be a TacticalTrial.")
            trial.plans = playbook_of(scenario).plans()
        return trial

    def remarks_on(self, scenario: S) -> list[str]:
        idle = unowned(scenario) if self.vocabulary and getattr(scenario, "powers", None) else []
        hint = 'Name it in the `powers` of whoever has it, or give it an `owner`, such as "game".'
        own = self.remarks(scenario) if self.remarks else ()
        return [*own, *(f"nobody has the power {name}. {hint}" for name in idle)]

    def defaults_of(self, version: int) -> dict[str, Any]:
        """The defaults of an earlier rules version that have changed since, by path."""
        later = sorted((each for each in self.former_defaults if each > version), reverse=True)
        return {path: value for each in later for path, value in self.former_defaults[each].items()}

    def noun_of(self, scenario: S) -> str:
        return self.noun(scenario) if callable(self.noun) else self.noun

    def headline_of(self, scenario: S) -> str | None:
        return self.headline(scenario) if callable(self.headline) else self.headline

    def highlights_of(self, scenario: S) -> Sequence[str]:
        return self.highlights(scenario) if callable(self.highlights) else self.highlights

    def story_of(self, scenario: S) -> Story:
        return self.story(scenario) if callable(self.story) else self.story

    def preset_files(self) -> dict[str, Path]:
        """A variant of a game inherits its folder, whose files would play the original."""
        files = {file.stem: file for file in sorted(self.presets.glob("*.toml"))} if self.presets else {}
        return {name: file for name, file in files.items() if _system_of(file) in (None, fold(self.name))}


def notebook_names(part: object) -> Mapping[str, Any]:
    """All that is defined in the notebook that a class or a function comes from; else nothing."""
    module = sys.modules.get(getattr(part, "__module__", ""))
    return vars(module) if hasattr(module, "get_ipython") else {}


def _system_of(file: Path) -> str | None:
    """The game that a scenario file is for, by itself or by what it extends. Loading reports any fault."""
    for _ in range(32):
        try:
            data = tomllib.loads(file.read_text("utf-8-sig"))
        except (OSError, ValueError):
            break
        source = str(data.get("system") or data.get("extends") or "")
        if not source.lower().endswith(".toml"):
            return fold(source.partition("/")[0]) or None
        file = file.parent / source
    return None


Game = Simulator[Any, Any]
G = TypeVar("G", bound=Game)
REGISTRY: Registry[Game] = Registry("oddsmith.games")


def register(game: G) -> G:
    """Make a game known by its name, in place of any other of that name."""
    REGISTRY.add(game)
    return game


def systems() -> list[str]:
    return REGISTRY.names()


def simulator(system: str) -> Game:
    return REGISTRY.find(system)
