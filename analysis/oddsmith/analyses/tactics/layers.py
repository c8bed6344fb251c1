"""Lays one tactic over another, as a scenario's playbook has them."""

from collections.abc import Mapping
from itertools import count
from typing import Any

from oddsmith_sim.engine import Scenario, Side, TacticalScenario, join_path
from oddsmith_sim.names import match
from oddsmith_sim.scenario import plain
from oddsmith_sim.tactics import Choice

WRITTEN = "the written tactic"
"""What a tactic with no name is called."""


def name_of(scenario: TacticalScenario, side: Side) -> str:
    tactic = scenario.tactics[side.name]
    return tactic if isinstance(tactic, str) else WRITTEN


def searched(side: Side) -> list[Choice]:
    return [each for each in side.choices if each.searched]


def playing(scenario: TacticalScenario, side: Side, name: str) -> TacticalScenario:
    return scenario.set({join_path(["tactics", side.name]): name})


def layered(
    scenario: TacticalScenario, side: Side, entries: Mapping[str, Any], name: str = "tried"
) -> TacticalScenario:
    """With a new tactic in its playbook, which the side plays: the one that it had, and these entries."""
    base, changes = scenario.tactics[side.name], {}
    if not isinstance(base, str):  # only a named one can be built on
        written, base = plain(base, shown=True), _free(scenario, f"earlier_{side.name}")
        changes[join_path(["playbook", base])] = written
    name = _free(scenario, f"{name}_{side.name}")
    changes[join_path(["playbook", name])] = {"like": base, **entries}
    return scenario.set(changes | {join_path(["tactics", side.name]): name})


def taken_back(scenario: TacticalScenario, given: TacticalScenario, side: Side) -> TacticalScenario:
    """With the side playing as it does in `given`, and nothing left of what was laid over that."""
    name, own = scenario.tactics[side.name], given.tactics[side.name]
    if name == own:
        return scenario
    data = scenario.to_data()
    while name not in given.playbook and name in data["playbook"]:
        name = data["playbook"].pop(name).get("like")
    data["tactics"][side.name] = plain(own, shown=True)
    return scenario.from_data({key: value for key, value in data.items() if key != "system"})


def by_luck(scenario: TacticalScenario, side: Side, *choices: Choice) -> TacticalScenario:
    return layered(scenario, side, {each.name: "rand()" for each in choices})


def changes_between(before: Scenario, after: Scenario) -> dict[str, Any]:
    """Those that give the first the tactics of the second."""
    old, new = before.to_data(), after.to_data()
    return {
        join_path([table, key]): value
        for table in ("playbook", "tactics")
        for key, value in new.get(table, {}).items()
        if old.get(table, {}).get(key) != value
    }


def _free(scenario: TacticalScenario, name: str) -> str:
    taken = [*scenario.playbook, *(each for side in scenario.sides for each in side.tactics)]
    names = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(each for each in names if not match(each, taken))
