"""Saves a setting of `explore` as a new scenario file."""

import logging
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

from oddsmith_sim.engine import REGISTRY, BadInput, Scenario

from ..analyses.saving import Destination, Encounter
from ..io.shells import quoted


def free_name(stem: str) -> str:
    names = chain([f"{stem}.toml"], (f"{stem}-{number}.toml" for number in count(2)))
    return next(name for name in names if not os.path.lexists(name))


def next_name(file: Path) -> str:
    """After explored.toml comes explored-2.toml, and after that explored-3.toml."""
    stem = str(file.with_suffix(""))
    first = re.sub(r"-\d{1,3}$", "", stem)
    return free_name(first if os.path.lexists(f"{first}.toml") else stem)


@contextmanager
def notes_kept() -> Iterator[list[str]]:
    """What this thread would log. A button has no cell under which that could be shown."""
    notes: list[str] = []
    log, thread = logging.getLogger("oddsmith"), threading.get_ident()

    def passes(record: logging.LogRecord) -> bool:
        if is_kept := record.thread == thread and record.levelno >= logging.WARNING:
            notes.append(record.getMessage())
        return not is_kept

    log.addFilter(passes)
    try:
        yield notes
    finally:
        log.removeFilter(passes)


def save_new(scenario: Scenario, source: str | None, name: str | os.PathLike[str]) -> Path:
    """It builds on the file or preset `source`, so that its comments stay, and its sheets go on counting."""
    typed = os.fspath(name).strip()
    if not typed:
        raise BadInput(f"give the file a name, such as {free_name('explored')}.")
    file = Path(os.path.expanduser(typed if typed.lower().endswith(".toml") else f"{typed}.toml"))  # noqa: PTH111
    if os.path.lexists(file):
        spare = next_name(file)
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
