"""Reads a suite and loads its scenarios, so that a mistake is found before any work."""

import math
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from pydantic import ValidationError

from oddsmith_sim.engine import BadInput, Misfit, Scenario, explain, refuse_twins
from oddsmith_sim.names import match
from oddsmith_sim.scenario import Model, split_setting, tidy

from ..errors import located
from ..execution.exact_figures import ExactFigure, target_on
from ..execution.sampling import affordable
from ..execution.values import case_in_words, settings_as_typed
from ..io.loading import load, read_toml, set_with_sheets
from .schema import GameEntry, SectionEntry, SuiteFile, TargetEntry
from .worst import read_worst

M = TypeVar("M", bound=Model)

DEFAULT_SUITE = "balance.toml"
SECTION_CASES = 10
"""About so many scenarios are played for a section."""


@dataclass(frozen=True)
class Subject:
    """A scenario as the suite names it, and as it was loaded."""

    source: str
    """A file, from the suite's folder, or a preset."""
    set: dict[str, Any]
    scenario: Scenario
    """With `set` applied."""

    @property
    def label(self) -> str:
        return f"{self.source} with {settings_as_typed(self.set)}" if self.set else self.source

    @property
    def words(self) -> str:
        """Its label, in the game's words."""
        with suppress(BadInput):  # a setting may have renamed what it set
            if settings := [(self.scenario.parameter(path), value) for path, value in self.set.items()]:
                return f"{self.source} {case_in_words(settings)}"
        return self.label


@dataclass(frozen=True)
class Target(Subject):
    name: str
    metric: str
    low: float
    high: float
    known_miss: bool = False
    about: str = ""
    why: str = ""
    """The designer's own account of a miss."""
    vary: tuple[str, ...] = ()
    """What may be changed to mend a miss, each as `PATH` or `PATH=VALUES`."""
    figure: ExactFigure | None = None
    """Where its metric is worked out, and not played."""


@dataclass(frozen=True)
class Section(Subject):
    entry: SectionEntry
    arguments: dict[str, Any]
    """Those of its analysis, as they were written."""
    where: str
    """Its place in the file, for messages."""


@dataclass(frozen=True)
class Game(Subject):
    """The heading of a game's part of the report, and the scenario that is replayed there."""

    title: str
    about: str = ""
    worst: str | None = None


@dataclass(frozen=True)
class Suite:
    file: Path
    title: str
    about: str
    seed: int
    trials: int
    max_trials: int
    targets: tuple[Target, ...]
    sections: tuple[Section, ...]
    games: tuple[Game, ...]
    skip_readings: bool = False


SuiteLike: TypeAlias = Suite | str | os.PathLike[str]


def load_suite(path: SuiteLike = DEFAULT_SUITE) -> Suite:
    """A validated suite, from its file or from the folder that holds a balance.toml."""
    if isinstance(path, Suite):
        return path
    file = Path(path) / DEFAULT_SUITE if os.path.isdir(path) else Path(path)  # noqa: PTH112
    if not os.path.exists(file):  # noqa: PTH110 (Path's own tests raise on a name that is too long)
        raise BadInput(
            f"{file}: there is no such suite. `oddsmith init SYSTEM DIR` writes a folder with one."
        )
    data = read_toml(file)
    with located(str(file)):
        arguments = _take_arguments(data)
        written = validated(SuiteFile, data)
        _check_whole(written)
    folder = file.parent
    targets = [_target(entry, folder, f"{file}: target '{entry.name}'") for entry in written.target or ()]
    sections = [
        _section(entry, arguments[place - 1], folder, f"{file}: section {place}")
        for place, entry in enumerate(written.section or (), 1)
    ]
    games: dict[str, Game] = {}
    for place, entry in enumerate(written.game or (), 1):
        with located(f"{file}: game {place}"):
            game = _game(entry, folder)
            if games.setdefault(game.scenario.system, game) is not game:
                raise BadInput(f"{game.scenario.system} already has a [[game]]. Keep one.")
    for subject in (*targets, *sections):
        system = subject.scenario.system
        game = Game(subject.source, subject.set, subject.scenario, system.capitalize())
        games.setdefault(system, game)
    trials, max_trials = written.trials, written.max_trials
    for scenario in (game.scenario for game in games.values()):  # fewer, if one cannot be compiled
        if "trials" not in written.model_fields_set:
            trials = affordable(scenario, trials, SECTION_CASES)
        if "max_trials" not in written.model_fields_set:
            max_trials = affordable(scenario, max_trials)
    return Suite(
        file,
        written.title,
        written.about,
        written.seed,
        trials,
        max_trials,
        tuple(targets),
        tuple(sections),
        tuple(games.values()),
        written.skip_readings,
    )


def _take_arguments(data: dict[str, Any]) -> list[dict[str, Any]]:
    """Takes out of each section the keys that its analysis must judge."""
    if "system" in data or "extends" in data:
        raise BadInput("it is a scenario, not a suite. A suite lists [[target]] tables.")
    for key in ("target", "section", "game"):
        if isinstance(data.get(key), dict):
            raise BadInput(f"write [[{key}]], with two brackets each side.")
    sections = data.get(match("section", data) or "")
    return [
        {key: section.pop(key) for key in list(section) if not match(key, SectionEntry.model_fields)}
        for section in (sections if isinstance(sections, list) else ())
        if isinstance(section, dict)
    ]


def validated(model: type[M], data: dict[str, Any]) -> M:
    tidied = tidy(model, data)
    try:
        return model.model_validate(tidied)
    except ValidationError as report:
        raise explain(model, tidied, report) from None


def _check_whole(written: SuiteFile) -> None:
    if not written.target:
        raise Misfit("it has no targets. Add a [[target]] with a name, scenario, metric and between.")
    refuse_twins(written.target, "target")


def subject_of(
    source: str, changes: dict[str, Any] | None, folder: Path
) -> tuple[str, dict[str, Any], Scenario]:
    scenario = load(source, folder)
    with located("set"):
        return source, changes or {}, set_with_sheets(scenario, changes or {}, folder)


def _target(entry: TargetEntry, folder: Path, where: str) -> Target:
    with located(where):
        source, changes, scenario = subject_of(entry.scenario, entry.set, folder)
        metric, figure = target_on(scenario, entry.metric)
        low, high = entry.between
        if low == high and not figure:
            raise BadInput(
                "between: has no width, so no interval can lie inside it. For never, write [0, 0.001]."
            )
        if metric.is_chance and any(math.isfinite(end) and not 0 <= end <= 1 for end in (low, high)):
            raise BadInput(f'between: {metric.name} is a chance, from 0 to 1. Write 15% as 0.15 or "15%".')
        if math.isinf(low) and math.isinf(high):
            raise BadInput("between: both ends are open. Give a number for at least one.")
        with located("vary"):
            for text in entry.vary or ():
                scenario.parameter(split_setting(text)[0])
    details = entry.known_miss, entry.about, entry.why, entry.vary or (), figure
    return Target(source, changes, scenario, entry.name, metric.name, low, high, *details)


def _section(entry: SectionEntry, arguments: dict[str, Any], folder: Path, where: str) -> Section:
    with located(where):
        return Section(*subject_of(entry.scenario, entry.set, folder), entry, arguments, where)


def _game(entry: GameEntry, folder: Path) -> Game:
    source, changes, scenario = subject_of(entry.scenario, entry.set, folder)
    if entry.worst:
        with located("worst"):
            read_worst(scenario, entry.worst)
    title = entry.title or scenario.system.capitalize()
    return Game(source, changes, scenario, title, entry.about, entry.worst)
