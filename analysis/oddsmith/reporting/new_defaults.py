"""The defaults that a game has changed since a baseline, and the lines that bring the old ones back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from oddsmith_sim.engine import Scenario
from oddsmith_sim.scenario import split_path
from oddsmith_sim.wording import counted, listed

from ..execution.differences import tables_in
from ..execution.values import spoken
from ..io.loading import former_defaults, gives, is_a_file, layers
from ..suites.commands import as_key, as_toml
from ..suites.reading import Subject, Suite, Target
from .results import Results


@dataclass(frozen=True)
class NewDefaults:
    """What some of a suite's scenarios leave to their game, which now answers otherwise."""

    scenarios: list[str]
    """Files or presets, as the suite names them."""
    restore: dict[str, Any]
    """The earlier value at each path."""
    message: str
    lines: str
    """`restore`, to be pasted where the `message` says."""


def as_played(before: Results, values: Mapping[str, Any], scenario: Scenario) -> dict[str, Any]:
    """One of a baseline's scenarios, with the values that its rules version played by and did not record."""
    recorded = {*values, *tables_in(values)}
    return {**values, **{p: was for p, was in _former(before, scenario).items() if p not in recorded}}


def new_defaults(before: Results, suite: Suite, subjects: Iterable[Subject]) -> list[NewDefaults]:
    """One for all the scenarios that need the same lines."""
    old, used = before.parameters(), {target.name: target.scenario for target in before.targets}
    chain_of = cache(lambda source: layers(source, suite.file.parent))
    restores: dict[str, dict[str, Any]] = {}
    scenarios: dict[str, Scenario] = {}
    for subject in subjects:
        # A target keeps its name when its own settings change.
        name = used.get(subject.name, subject.label) if isinstance(subject, Target) else subject.label
        scenario = subject.scenario
        for path, was in _former(before, scenario).items() if name in old else ():
            is_chosen = path in subject.set or any(
                gives(each.data, path) for each in chain_of(subject.source)
            )
            if old[name].get(path, was) == was != scenario.get(path) and not is_chosen:
                restores.setdefault(subject.source, {})[path] = was
                scenarios[subject.source] = scenario
    alike: dict[tuple[str, bool, frozenset[str]], list[str]] = {}
    for source, restore in restores.items():
        key = scenarios[source].system, is_a_file(chain_of(source)[-1]), frozenset(restore)
        alike.setdefault(key, []).append(source)
    return [
        _told(scenarios[sources[0]], sources, restores[sources[0]], None if is_own else suite.file)
        for (_, is_own, _), sources in alike.items()
    ]


def _former(before: Results, scenario: Scenario) -> dict[str, Any]:
    game = before.games.get(scenario.system)
    return former_defaults(scenario, game.rules_version) if game else {}


def _told(scenario: Scenario, sources: list[str], restore: dict[str, Any], suite: Path | None) -> NewDefaults:
    """A preset cannot be edited, so its lines go into the `suite`."""
    changes = "; ".join(
        f"{found.label} from {spoken(was)} to {spoken(found.value)}"
        for found, was in zip(map(scenario.parameter, restore), restore.values(), strict=True)
    )
    names = listed(sources, 4)
    if suite:
        where = f"add this wherever {suite.name} names {'them' if sources[1:] else 'it'}, or add to its set"
        lines = f"set = {as_toml(restore)}"
    else:
        where = (
            f"put {'these lines' if len(restore) > 1 else 'this line'} at the top of "
            f"{'each file' if sources[1:] else 'that file'} (if it has a [table] of the same name, "
            "add the key there)"
        )
        lines = "\n".join(
            f"{'.'.join(map(as_key, split_path(path)))} = {as_toml(value)}" for path, value in restore.items()
        )
    message = (
        f"The baseline is from an earlier version of {scenario.system}. Since then "
        f"{counted(len(restore), 'default')} changed for {names}: {changes}. To keep the new play, look at "
        f"your bands again and build a new baseline. To play as before, {where}:"
    )
    return NewDefaults(sources, restore, message, lines)
