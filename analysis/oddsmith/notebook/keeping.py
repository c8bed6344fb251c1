"""Saves a setting of `explore` as a new scenario file."""

import os
from itertools import chain, count
from pathlib import Path

from oddsmith_sim.engine import REGISTRY, BadInput, Scenario

from ..analyses.saving import Destination, Encounter
from ..io.shells import quoted


def free_name(stem: str) -> str:
    names = chain([f"{stem}.toml"], (f"{stem}-{number}.toml" for number in count(2)))
    return next(name for name in names if not os.path.lexists(name))


def save_new(scenario: Scenario, source: str | None, name: str | os.PathLike[str]) -> Path:
    """It builds on the file or preset `source`, so that its comments stay, and its sheets go on counting."""
    typed = os.fspath(name).strip()
    if not typed:
        raise BadInput(f"give the file a name, such as {free_name('explored')}.")
    file = Path(os.path.expanduser(typed if typed.lower().endswith(".toml") else f"{typed}.toml"))  # noqa: PTH111
    if os.path.lexists(file):
        spare = free_name(str(file.with_suffix("")))
        raise BadInput(f"{file} is already there, and is left alone. Choose another name, such as {spare}.")
    try:
        return Destination.of(file, Encounter(scenario, source), [], []).save({})
    except BadInput:
        if source is None:
            raise
        return save_new(scenario, None, file)  # the source has gone, or is half edited


def command_for(scenario: Scenario, file: Path) -> str:
    plugin = REGISTRY.plugin_files.get(scenario.simulator)
    return f"oddsmith run {quoted(str(file))}" + (f" --plugin {quoted(str(plugin))}" if plugin else "")
