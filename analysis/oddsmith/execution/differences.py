"""How two scenarios differ, and whether the rules can tell."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from oddsmith_sim.engine import Misfit, OpenScenario, RuleError, Scenario, fingerprint, join_path
from oddsmith_sim.scenario import Auto, split_path
from oddsmith_sim.wording import counted, listed

from .values import change_in_words, spoken

ORDER_OF = "the order of "
NAMED_CHANGES = 3
MOST_REASONS = 10
LONG_CHANGE = 70
"""Past so many letters, two texts are not quoted."""


def values_of(scenario: Scenario) -> dict[str, Any]:
    return {found.path: found.value for found in scenario.parameters()}


def aligned(old: Mapping[str, Any], new: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Two `values_of`. What is one value in either, as a tactic's name is, becomes one in the other too."""

    def beside(values: Mapping[str, Any], other: Mapping[str, Any]) -> dict[str, Any]:
        whole: dict[str, Any] = {}
        for path, value in values.items():
            keys = [] if path in other else split_path(path)
            heads = ((join_path(keys[:depth]), depth) for depth in range(1, len(keys)))
            if found := next((head for head in heads if isinstance(other.get(head[0]), str)), None):
                whole.setdefault(found[0], {})[join_path(keys[found[1] :])] = value
            else:
                whole[path] = value
        return whole

    return beside(old, new), beside(new, old)


def orders(values: Mapping[str, Any]) -> dict[str, list[str]]:
    """The names in each table, as listed. Order is part of a scenario, since it says who comes first."""
    tables: dict[str, dict[str, None]] = {}
    for keys in map(split_path, values):
        for depth in range(1, len(keys)):
            tables.setdefault(join_path(keys[:depth]), {})[keys[depth]] = None
    return {path: list(names) for path, names in tables.items() if len(names) > 1}


def reordered(old: Mapping[str, list[str]], new: Mapping[str, list[str]]) -> Iterator[tuple[str, str, str]]:
    """Of two `orders`: each table whose common names come in another order, and those before and after."""
    for path in (path for path in old if path in new):
        common = set(old[path]) & set(new[path])
        was, now = ([name for name in side[path] if name in common] for side in (old, new))
        if was != now:
            first = next(place for place, name in enumerate(was) if name != now[place])
            yield (
                ORDER_OF + path,
                f"{was[first]} before {now[first]}",
                f"{now[first]} before {was[first]}",
            )


def changes_in_words(before: Scenario, after: Scenario) -> str:
    old, new = aligned(values_of(before), values_of(after))
    for key, value in before.fields().items():
        if isinstance(value, Auto) and isinstance(getattr(after, key, None), Auto):
            del old[key], new[key]  # it only follows from the rest
    parameters = {found.path: found for each in (before, after) for found in each.parameters()}
    changes: dict[str, tuple[str, str]] = {}
    known = [{*side, *tables_in(side)} for side in (old, new)]
    for path in (path for path in old | new if old.get(path) != new.get(path)):
        is_new = path in new
        if (path in old) != is_new and (entry := entry_lacking(path, known[not is_new])):
            what = (after if is_new else before).parameter(entry).label or entry
            changes[entry] = what, f"{what} {'added' if is_new else 'taken out'}"
        elif (new if is_new else old)[path] != {} or (path in old) == is_new:  # else its entries tell it
            was, now = (_usual(each, side, path) for each, side in ((before, old), (after, new)))
            label, is_long = parameters[path].label, len(spoken(was) + spoken(now)) > LONG_CHANGE
            changes[path] = (
                label,
                f"{label} rewritten" if is_long else change_in_words(parameters[path], was, now),
            )
    for what, _, now in reordered(orders(old), orders(new)):
        table = what.removeprefix(ORDER_OF)
        what = ORDER_OF + (after.parameter(table).label if "." in table else f"the {table.replace('_', ' ')}")
        changes[table] = what, f"{now.replace('_', ' ')} in {what}"
    if len(changes) > NAMED_CHANGES:
        names = listed((what for what, _ in changes.values()), NAMED_CHANGES)
        return f"{counted(len(changes), 'change')}, to {names}"
    return "; ".join(said for _, said in changes.values()) or "no value differs"


def entry_lacking(path: str, known: Container[str]) -> str | None:
    """The monster, scene or the like that `path` lies in, if the whole of it is not among the `known`."""
    keys = split_path(path)
    heads = (join_path(keys[:depth]) for depth in range(2, len(keys)))
    return next((head for head in heads if head not in known), None)


def _usual(scenario: Scenario, values: Mapping[str, Any], path: str) -> Any:
    """A key that is not listed may still have a value."""
    with suppress(Misfit):
        return values[path] if path in values else scenario.get(path)
    return None


def tables_in(paths: Iterable[str]) -> set[str]:
    """The paths that these lie under."""
    return {join_path(keys[:depth]) for keys in map(split_path, paths) for depth in range(1, len(keys))}


def out_of_play(path: str, values: Sequence[Any], scenarios: Iterable[Scenario]) -> str | None:
    """Why none of a path's values can matter in any of the scenarios, as "no hulk is in play"; else None."""
    seen, played = [], False
    for scenario in scenarios:
        seen.append(scenario)
        own = fingerprint(scenario)
        for value in values:
            with suppress(Misfit):
                if fingerprint(scenario.set({path: value})) != own:
                    return None
                played = True
    if not played:
        return None
    parameter = seen[0].parameter(path)
    entry = split_path(parameter.path)[:2]
    if "*" not in split_path(path)[:2]:
        if entry[0] == "powers" and entry[1:] and all(_is_idle(each, entry[1]) for each in seen):
            power = entry[1].replace("_", " ")
            is_off = parameter.path != join_path([*entry, "on"]) and not seen[0].get(
                join_path([*entry, "on"])
            )
            return f"the power {power} is switched off" if is_off else f"nobody in play has the power {power}"
        if all(tuple(entry) in unread_entries(each) for each in seen):
            return f"no {entry[1].replace('_', ' ')} is in play"
    return f"the rules never read {parameter.label}"


def _is_idle(scenario: Scenario, power: str) -> bool:
    if not (isinstance(scenario, OpenScenario) and power in scenario.powers):
        return False
    switch = join_path(["powers", power, "on"])
    with suppress(Misfit):
        return not scenario.get(switch) or fingerprint(scenario.set({switch: False})) == fingerprint(scenario)
    return False


def idle_changes(before: Scenario, after: Scenario) -> dict[str, str]:
    """The first few paths whose change makes no difference to `after`, each with why."""
    old, new = values_of(before), values_of(after)
    # What a * sets in every entry of a table is one change, and matters if it does in any of them.
    changes: dict[tuple[str, ...], list[str]] = {}
    for path in (path for path in old if path in new and old[path] != new[path]):
        table, *keys = split_path(path)
        changes.setdefault((table, *(keys[1:] or keys), repr(new[path])), []).append(path)
    idle: dict[str, str] = {}
    for paths in list(changes.values())[:MOST_REASONS]:
        reasons = {path: out_of_play(path, [old[path]], [after]) for path in paths[: MOST_REASONS + 1]}
        if len(paths) <= MOST_REASONS and all(reasons.values()):
            idle |= {path: str(why) for path, why in reasons.items()}
    return idle


def unread_entries(scenario: Scenario) -> set[tuple[str, str]]:
    """The table and name of each entry that setting up a trial never looks at, such as an unused monster.
    This spares a large bestiary the trying of each stat."""
    fields = scenario.fields()
    tables = {name: _Watched(value) for name, value in fields.items() if isinstance(value, dict)}
    try:
        fingerprint(type(scenario).model_construct(None, **fields | tables))
    except RuleError:  # this game needs its tables to be real dicts, so any entry may be in play
        return set()
    return {(name, key) for name, table in tables.items() for key in table if key not in table.read}


class _Watched(Mapping[str, Any]):
    def __init__(self, entries: Mapping[str, Any]) -> None:
        self.entries = entries
        self.read: set[str] = set()

    def __getitem__(self, key: str) -> Any:
        self.read.add(key)
        return self.entries[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)
