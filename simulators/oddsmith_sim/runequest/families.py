"""The options of the RuneQuest wargame that can be ranked. Each is for red, unless blue is named."""

from collections.abc import Mapping

from ..engine import BadInput, Changes
from ..sides import enemy_of, side_of
from .scenario import RuneQuest
from .spells import NOT_SIMULATED, SPELLS

RANKED_POINTS = (1, 2, 4)


def weapons(scenario: RuneQuest, who: str | None) -> Mapping[str, Changes]:
    """Each melee weapon, in place of the unit's own."""
    side = side_of(who)
    return {name: {f"{side}.weapon": name, f"{side}.damage": None} for name in scenario.weapons}


def missiles(scenario: RuneQuest, who: str | None) -> Mapping[str, Changes]:
    """Each missile weapon, at the unit's own range, or else at one that reaches from the start."""
    side = side_of(who)
    if scenario.distance == 0:
        raise BadInput("missiles are shot only while the units are apart. Give the scenario a distance.")
    reach = scenario.units()[side].range or scenario.distance
    return {name: {f"{side}.missile": name, f"{side}.range": reach} for name in scenario.missiles}


def spells(
    scenario: RuneQuest, who: str | None, points: tuple[int, ...] = RANKED_POINTS
) -> Mapping[str, Changes]:
    """Each spell that is simulated as the unit's only one; a variable spell at several strengths."""
    lists: dict[str, Changes] = {"no spell": {}}
    for name in SPELLS:
        if name in NOT_SIMULATED:
            continue
        if scenario.spells.fixed_cost(name) is None:
            lists |= {f"{name} {each}": {name: each} for each in points}
        else:
            lists[name] = {name: 1}
    lists["fanaticism on the enemy"] = {"fanaticism": {"attack": True}}
    return {label: {f"{side_of(who)}.spells": listed} for label, listed in lists.items()}


def wants_less(scenario: RuneQuest, family: str, who: str | None) -> list[str]:
    """A side would keep down its own losses and spending, and the enemy's wins."""
    side = side_of(who)
    costs = ("killed", "wounded", "routed", "weapons_discarded", "magic_spent")
    enemy = enemy_of(side)
    return [*(f"{side}_{cost}" for cost in costs), f"{enemy}_wins", "draw", "timeout", "rounds"]
