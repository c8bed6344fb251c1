"""What has changed since an earlier report: its parameters, its targets, and figures beyond noise."""

import json
import math
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from scipy.special import ndtri

from oddsmith_sim.engine import Model, Scenario, join_path
from oddsmith_sim.scenario import Auto, plain, positions, read_value, split_path
from oddsmith_sim.wording import capitalised, counted, listed, singular

from ..analyses.across.readings import overlap
from ..errors import BadInput
from ..execution.differences import aligned, entry_lacking, reordered, tables_in, values_of
from ..execution.values import value_in_words
from ..io.files import read_text
from ..io.sheets.shapes import part
from ..io.sheets.whole_tables import is_played_whole
from ..io.shells import meaning
from ..io.sources import Sources
from ..render.wording import in_words
from ..stats.intervals import LEVEL, Estimate
from ..stats.verdicts import Change, sure_level
from ..suites.commands import as_typed
from ..suites.judging import band_in_words
from ..suites.reading import Subject, Suite
from .new_defaults import NewDefaults, as_played, new_defaults
from .results import FORMAT, Figure, MetricResult, Results

MAX_BYTES = 64 * 2**20
MOST_NAMED = 2
MOST_TOLD = 200
"""Edits. To find each in its file takes time."""
ABSENT, PRESENT = "(not there)", "(there)"
"""In place of a value. The second is for a whole entry, such as a monster."""


@dataclass(frozen=True)
class Edit:
    """A parameter that differs, or a whole entry that came or went, and the scenarios in which it does."""

    system: str
    path: str
    before: str
    after: str
    scenarios: list[str]
    words: str = ""
    """As "The shambler's Body: from 3 to 4"."""
    where: str = ""
    """As "cell C2 of bestiary.csv"; or, of a value that is in no file of the user's, its scenarios."""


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
    new_defaults: list[NewDefaults]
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
        entries = [edit for edit in self.parameters if PRESENT in (edit.before, edit.after)]
        count = len(self.parameters) - len(entries)
        told = [f"{counted(count, 'value')} changed"] * bool(count)
        if len(entries) > MOST_NAMED:
            told.append(f"{len(entries):,} entries were added or taken out")
        else:
            told += [_came_or_went(edit) for edit in entries]
        edits = capitalised(", ".join(told)) or "No value changed"
        if not self.compared:
            return f"{edits}, and no figure of this report is in the baseline."
        moved = f"{self.count:,}" if self.count else "none"
        return f"{edits}, and {moved} of {self.compared:,} figures surely moved."


def _came_or_went(entry: Edit) -> str:
    """As "'boomer' was added to the bestiary". One that has gone has no label left."""
    *_, table, name = (key.replace("_", " ") for key in split_path(entry.path))
    how = "added to" if entry.before == ABSENT else "taken out of"
    if name.isdigit():
        return f"{singular(table)} {name} was {how.rpartition(' ')[0]}"
    return f"'{name}' was {how} the {table}"


def read_baseline(path: Path, systems: Collection[str]) -> Results:
    """Of a suite that has these games."""
    path = path / "results.json" if os.path.isdir(path) else path  # noqa: PTH112
    fault, advice = (
        f"{path}: it is not a baseline",
        "Give the results.json of an earlier report, as it was written.",
    )
    try:
        data = json.loads(read_text(path, MAX_BYTES))
        if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
            raise BadInput(f"{path}: another version of Oddsmith wrote it. Build a new baseline.")
        results = Results.model_validate(data)
    except json.JSONDecodeError as error:
        raise BadInput(f"{fault}: {_syntax(error)}. {advice}") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the file"
        raise BadInput(f"{fault}: {place}: {first['msg'].lower()}. {advice}") from None
    except RecursionError:
        raise BadInput(f"{fault}. {advice}") from None
    if results.games.keys().isdisjoint(systems):
        raise BadInput(
            f"{path}: it is a baseline of another game, {listed(results.games, 4)}, and this suite plays "
            f"{listed(systems, 4)}. Give the results.json of an earlier report of this suite."
        )
    return results


def _syntax(error: json.JSONDecodeError) -> str:
    # Python blames the bracket after a trailing comma, or from 3.13 the comma.
    comma = len(error.doc[: error.pos + 1].rstrip("]}").rstrip()) - 1
    if error.doc[comma : comma + 1] == "," and error.doc[comma + 1 :].lstrip()[:1] in ("]", "}"):
        line = error.doc.count("\n", 0, comma) + 1
        return f"line {line} has a comma before a closing bracket"
    return f"line {error.lineno}, column {error.colno} is not valid JSON: {error.msg.lower()}"


def changes(before: Results, after: Results, suite: Suite, subjects: Sequence[Subject]) -> Changes:
    new = dict(_figures(after))
    old = _as_now_labelled(dict(_figures(before)), new)
    shared = [key for key in new if key in old]
    moved = [key for key in shared if _surely_moved(old[key], new[key], len(shared))]
    titles = {_asked(section.question): section.title for section in after.sections}
    named = {each.label: each for each in subjects}
    told: dict[tuple[str, ...], Move] = {}
    for key in moved:
        kind, system, place = key[:3]
        place = titles[place] if kind == "section" else named[place].words if kind == "scenario" else place
        move = _move(system, place, old[key], new[key])
        slot = key[:3] if kind == "section" else key
        if slot not in told or abs(move.difference) > abs(told[slot].difference):
            told[slot] = move
    sources = cache(lambda source: Sources(source, suite.file.parent))
    edits = _edits(before, after, {name: each.scenario for name, each in named.items()})
    edits[:MOST_TOLD] = [_told(edit, named, sources, suite) for edit in edits[:MOST_TOLD]]
    defaults, notes = new_defaults(before, suite, subjects), list(_notes(before, after))
    return Changes(defaults, edits, notes, list(told.values()), len(shared), len(moved))


def _paired(before: Figure, after: Figure) -> Change | None:
    if (
        isinstance(before, MetricResult)
        and isinstance(after, MetricResult)
        and before.groups
        and after.groups
    ):
        return after.paired - before.paired
    return None


def _surely_moved(before: Figure, after: Figure, claims: int) -> bool:
    if change := _paired(before, after):
        return change.lean(claims) != 0
    _, low, high = difference(before, after, sure_level(claims))
    is_capped = isinstance(after, MetricResult) and after.groups and after.paired.capped
    return (low > 1e-12 or high < -1e-12) and not is_capped


def difference(before: Figure, after: Figure, level: float = LEVEL) -> Estimate:
    """On the shared dice where both figures kept their groups. Otherwise from the two intervals, each side
    by itself, which makes this one wider than it need be."""
    if paired := _paired(before, after):
        return paired.estimate(level)

    def errors(figure: Figure) -> tuple[float, float]:
        mean, low, high = figure.estimate
        scale = float(ndtri((1 + level) / 2) / ndtri((1 + figure.level) / 2))
        return (mean - low) * scale, (high - mean) * scale

    (old_down, old_up), (new_down, new_up), change = errors(before), errors(after), after.mean - before.mean
    return Estimate(change, change - math.hypot(new_down, old_up), change + math.hypot(new_up, old_down))


def _figures(results: Results) -> Iterator[tuple[tuple[str, ...], Figure]]:
    for target in results.targets:
        yield ("target", target.system, target.name, target.metric), target
    for scenario in results.scenarios:
        for metric, outcome in scenario.metrics.items():
            yield ("scenario", scenario.system, scenario.name, metric), outcome
    for section in results.sections:
        for figure in section.figures:
            yield ("section", section.system, _asked(section.question), figure.label), figure


def _as_now_labelled(
    old: dict[tuple[str, ...], Figure], new: Mapping[tuple[str, ...], Figure]
) -> dict[tuple[str, ...], Figure]:
    """A section's figures are known by their column's label, and a game may reword that."""
    reworded = {
        (key[1], figure.label, new[key].label)
        for key, figure in old.items()
        if key in new and figure.label != new[key].label
    }
    found = dict(old)
    for key in old.keys() - new.keys():
        for system, was, now in reworded:
            if key[:2] == ("section", system) and was in key[3]:
                found.setdefault((*key[:3], key[3].replace(was, now, 1)), old[key])
    return found


def _asked(command: str) -> str:
    """The same for any two spellings of a command, and any order of its options."""
    first, *options = meaning(command).split(" --")
    return " --".join([first, *sorted(options)])


def _move(system: str, place: str, before: Figure, after: Figure) -> Move:
    change = difference(before, after)
    old, new = (in_words(each.estimate, each.is_chance, each.signed) for each in (before, after))
    low, high = (end if math.isfinite(end) else None for end in change[1:])
    words = in_words(change, after.is_chance, signed=True)
    return Move(system, place, after.words or after.label, old, new, words, change.mean, low, high)


def _edits(before: Results, after: Results, scenarios: Mapping[str, Scenario]) -> list[Edit]:
    old, new = before.parameters(), after.parameters()
    used = {target.name: target.scenario for target in before.targets}
    # A target keeps its name when its own settings change.
    pairs = [(name, name) for name in new] + [(used.get(t.name, ""), t.scenario) for t in after.targets]
    systems = {scenario.name: scenario.system for scenario in after.scenarios}
    earlier = {scenario.name: scenario.system for scenario in before.scenarios}
    old_orders, new_orders = before.orders(), after.orders()
    found: dict[tuple[str, str, str, str], list[str]] = {}
    for was, name in dict.fromkeys(pairs):
        if earlier.get(was) != systems[name]:
            continue
        for path, *values in [
            *_differences(*aligned(as_played(before, old[was], scenarios[name]), new[name]), scenarios[name]),
            *reordered(old_orders[was], new_orders[name]),
        ]:
            names = found.setdefault((systems[name], path, values[0], values[1]), [])
            names += [name] * (name not in names)
    # Many new entries must not push an edited stat out of sight.
    return [Edit(*edit, found[edit]) for edit in sorted(found, key=lambda edit: ABSENT in edit[2:])]


def _told(edit: Edit, named: Mapping[str, Subject], sources: Callable[[str], Sources], suite: Suite) -> Edit:
    """With its words, and the place where it was made."""
    subjects = [named[name] for name in edit.scenarios]
    label, was, now = " ".join(edit.path.split(".")).replace("_", " "), edit.before, edit.after
    with suppress(BadInput):  # it has gone, or is the order of a table
        parameter = subjects[0].scenario.parameter(edit.path)
        is_auto = isinstance(subjects[0].scenario.fields().get(edit.path), Auto)
        label = parameter.label + ", which follows from the rest" * is_auto
        if parameter.choices:
            was, now = (
                each if each == ABSENT else value_in_words(parameter, read_value(each)) for each in (was, now)
            )
    places = []
    for subject in subjects:
        found = []
        if any(overlap(edit.path, path) for path in subject.set):
            found = [suite.file.name]
        else:
            with suppress(BadInput):
                found = _places(edit, subject.scenario, sources(subject.source))
        places += found or [subject.source]
    change = (
        f"now {now}" if was == ABSENT else f"gone; it was {was}" if now == ABSENT else f"from {was} to {now}"
    )
    words = _came_or_went(edit) if PRESENT in (was, now) else f"{label}: {change}"
    return replace(edit, words=capitalised(words), where=listed(dict.fromkeys(places), 3))


def _places(edit: Edit, scenario: Scenario, sources: Sources) -> list[str]:
    """Of a whole entry, the file that has its values; or, if it has gone, those of its fellows."""
    if PRESENT not in (edit.before, edit.after):
        return [spot.words for spot in sources.of(edit.path) if spot.is_given]
    under = (join_path(split_path(edit.path)[:-1]) if edit.after == ABSENT else edit.path) + "."
    paths = islice((path for path in values_of(scenario) if path.startswith(under)), MOST_TOLD)
    given = (spot.file.name for path in paths for spot in sources.of(path) if spot.file and spot.is_given)
    return list(islice(given, 1))


def _differences(
    old: Mapping[str, Any], new: Mapping[str, Any], scenario: Scenario
) -> Iterator[tuple[str, str, str]]:
    tables, later = (tables_in(side) if old.keys() != new.keys() else set() for side in (old, new))
    known = {*old, *tables}, {*new, *later}
    for path in {**new, **old}:
        if path not in old and _came_with_the_game(scenario, split_path(path), old, tables):
            continue
        if (path in old) != (path in new) and (entry := entry_lacking(path, known[path in old])):
            yield (entry, PRESENT, ABSENT) if path in old else (entry, ABSENT, PRESENT)
        elif (path in old) != (path in new) or old[path] != new[path]:
            was, now = (as_typed(side[path]) if path in side else ABSENT for side in (old, new))
            if {was, now} != {ABSENT, as_typed({})}:  # a table's entries tell that it is no longer empty
                yield path, was, now


def _came_with_the_game(scenario: Scenario, keys: list[str], old: Collection[str], tables: set[str]) -> bool:
    """Whether a path that the baseline lacks is one that the game has gained since, and is at its default.

    That is so of any field of a table that was there, and of an entry that is only looked up.
    """
    node: Any = scenario
    for depth, key in enumerate(keys, 1):
        path = join_path(keys[:depth])
        if path in old or path not in tables:
            break
        node = node[positions(node, key)[0]] if isinstance(node, list | tuple) else part(node, key)
    field = type(node).model_fields.get(key) if isinstance(node, Model) else None
    if path in old or not (field or (depth == 2 and not is_played_whole(type(scenario), keys[0]))):
        return False
    if field and plain(getattr(node, key)) == plain(field.default):
        return True
    with suppress(BadInput):
        return bool(_games_own(type(scenario)).get(join_path(keys)) == scenario.get(join_path(keys)))
    return False


@lru_cache(maxsize=16)
def _games_own(model: type[Scenario]) -> Scenario:
    return model.from_data({})


def _notes(before: Results, after: Results) -> Iterator[str]:
    for system, game in after.games.items():
        if system in before.games and (was := before.games[system].rules_version) != game.rules_version:
            yield f"The code of {system} went from rules version {was} to {game.rules_version}."
    for system in sorted(before.games.keys() ^ after.games.keys()):
        yield f"The game {system} is only in {'the baseline' if system in before.games else 'this report'}."
    if not all(target.groups or not target.trials for target in before.targets):
        yield "This baseline cannot be matched dice for dice, so small moves cannot be told. A new one can."
    old = {target.name: target for target in before.targets}
    for target in after.targets:
        earlier = old.pop(target.name, None)
        if earlier is None:
            yield f"“{target.name}” is a new target."
            continue
        if earlier.verdict != target.verdict:
            yield f"“{target.name}” went from {earlier.verdict} to {target.verdict}."
        if (earlier.metric, earlier.band) != (target.metric, target.band):
            first, second = (
                f"'{t.label}' at {band_in_words(*t.band, t.is_chance)}" for t in (earlier, target)
            )
            yield f"“{target.name}” asked for {first}, and now asks for {second}."
    for name in old:
        yield f"“{name}” is no longer a target."
