"""What has changed since an earlier report: its parameters, its targets, and figures beyond noise."""

import json
import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from scipy.special import ndtri

from oddsmith_sim.engine.phrases import counted

from ..errors import BadInput
from ..files import read_text
from ..intervals import LEVEL, Estimate
from ..suites.commands import as_typed
from ..suites.verdicts import band_in_words
from ..wording import in_words
from .results import FORMAT, Figure, Results

MAX_BYTES = 64 * 2**20
ABSENT = "(not there)"


@dataclass(frozen=True)
class Edit:
    """A parameter that differs, and the scenarios in which it does."""

    system: str
    path: str
    before: str
    after: str
    scenarios: list[str]


@dataclass(frozen=True)
class Move:
    system: str
    place: str
    """The target, the scenario or the section that the figure belongs to."""
    label: str
    before: str
    after: str
    change: str
    difference: float
    low: float | None
    high: float | None
    """None where the interval has no end."""


@dataclass(frozen=True)
class Changes:
    parameters: list[Edit]
    notes: list[str]
    """What else differs: verdicts, bands, the targets themselves, a game's code."""
    moved: list[Move]
    """Targets, then the scenarios' outcomes, then the largest move in each section."""
    compared: int
    count: int
    """How many of the figures `compared` moved."""

    @property
    def summary(self) -> str:
        count = len(self.parameters)
        edits = f"{counted(count, 'parameter')} changed" if count else "No parameter changed"
        if not self.compared:
            return f"{edits}, and no figure of this report is in the baseline."
        moved = f"{self.count:,}" if self.count else "none"
        return f"{edits}, and {moved} of {self.compared:,} figures moved by more than noise."


def read_baseline(path: Path) -> Results:
    path = path / "results.json" if os.path.isdir(path) else path  # noqa: PTH112
    try:
        data = json.loads(read_text(path, MAX_BYTES))
        if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
            raise BadInput(f"{path}: another version of Oddsmith wrote it. Build a new baseline.")
        return Results.model_validate(data)
    except (json.JSONDecodeError, RecursionError, ValidationError):
        raise BadInput(f"{path}: it is not a baseline. Give the results.json of an earlier report.") from None


def changes(before: Results, after: Results) -> Changes:
    old, new = dict(_figures(before)), dict(_figures(after))
    shared = [key for key in new if key in old]
    # All the figures share one 5% chance of a false alarm.
    level = 1 - (1 - LEVEL) / max(1, len(shared))
    moved = [key for key in shared if _clear_of_zero(difference(old[key], new[key], level))]
    listed: dict[tuple[str, ...], Move] = {}
    for key in moved:
        kind, system, place = key[:3]
        move = _move(system, place, old[key], new[key])
        slot = key[:3] if kind == "section" else key
        if slot not in listed or abs(move.difference) > abs(listed[slot].difference):
            listed[slot] = move
    notes = list(_notes(before, after))
    return Changes(_edits(before, after), notes, list(listed.values()), len(shared), len(moved))


def difference(before: Figure, after: Figure, level: float = LEVEL) -> Estimate:
    """From the two intervals, each side by itself, taking the runs as independent.

    Runs on the same seed move together, which makes this interval wider than it need be.
    """

    def errors(figure: Figure) -> tuple[float, float]:
        mean, low, high = figure.estimate
        scale = float(ndtri((1 + level) / 2) / ndtri((1 + figure.level) / 2))
        return (mean - low) * scale, (high - mean) * scale

    (old_down, old_up), (new_down, new_up), change = errors(before), errors(after), after.mean - before.mean
    return Estimate(change, change - math.hypot(new_down, old_up), change + math.hypot(new_up, old_down))


def _clear_of_zero(change: Estimate) -> bool:
    return change.low > 1e-12 or change.high < -1e-12


def _figures(results: Results) -> Iterator[tuple[tuple[str, ...], Figure]]:
    for target in results.targets:
        yield ("target", target.system, target.name, target.metric), target
    for scenario in results.scenarios:
        for metric, figure in scenario.metrics.items():
            yield ("scenario", scenario.system, scenario.name, metric), figure
    for section in results.sections:
        for figure in section.figures:
            yield ("section", section.system, section.title, section.question, figure.label), figure


def _move(system: str, place: str, before: Figure, after: Figure) -> Move:
    change = difference(before, after)
    old, new = (in_words(each.estimate, each.is_chance, each.signed) for each in (before, after))
    low, high = (end if math.isfinite(end) else None for end in change[1:])
    words = in_words(change, after.is_chance, signed=True)
    return Move(system, place, after.label, old, new, words, change.mean, low, high)


def _edits(before: Results, after: Results) -> list[Edit]:
    old, new = before.parameters(), after.parameters()
    used = {target.name: target.scenario for target in before.targets}
    # A target keeps its name when its own settings change.
    pairs = [(name, name) for name in new] + [(used.get(t.name, ""), t.scenario) for t in after.targets]
    systems = {scenario.name: scenario.system for scenario in after.scenarios}
    found: dict[tuple[str, str, str, str], list[str]] = {}
    for was, name in dict.fromkeys(pairs):
        for path, *values in _differences(old[was], new[name]) if was in old else ():
            scenarios = found.setdefault((systems[name], path, values[0], values[1]), [])
            scenarios += [name] * (name not in scenarios)
    return [Edit(*edit, scenarios) for edit, scenarios in found.items()]


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    for path in {**new, **old}:
        if (path in old) != (path in new) or old[path] != new[path]:
            was, now = (as_typed(side[path]) if path in side else ABSENT for side in (old, new))
            yield path, was, now


def _notes(before: Results, after: Results) -> Iterator[str]:
    for system, game in after.games.items():
        if system in before.games and (was := before.games[system].rules_version) != game.rules_version:
            yield f"The code of {system} went from rules version {was} to {game.rules_version}."
    old = {target.name: target for target in before.targets}
    for target in after.targets:
        earlier = old.pop(target.name, None)
        if earlier is None:
            yield f"“{target.name}” is a new target."
            continue
        if earlier.verdict != target.verdict:
            yield f"“{target.name}” went from {earlier.verdict} to {target.verdict}."
        if (earlier.metric, earlier.band) != (target.metric, target.band):
            first, second = (f"{t.metric} {band_in_words(*t.band, t.is_chance)}" for t in (earlier, target))
            yield f"“{target.name}” asked for {first}, and now asks for {second}."
    for name in old:
        yield f"“{name}” is no longer a target."
