"""The options of the RuneQuest wargame to rank, or to buy. Each is for red, unless blue is named."""

from collections.abc import Mapping
from functools import partial

from ...engine import BadInput, Changes, Force, Market, Option
from ...wording import counted
from ..sides import COLOURS, enemy_of, for_nobody, side_of
from .scenario import RuneQuest
from .setup import idle_spells, ranks_of
from .spells import NOT_SIMULATED, SPELLS
from .units import Sheet, Unit

RANKED_POINTS = (1, 2, 4)
USUAL_FIGURES, MOST_FIGURES = 12, 200
STOCK_FIGHTERS = {
    "levy": {"skill": 40, "parry": 30, "weapon": "short_spear", "armor": 4, "culture": 6},
    "warrior": {"skill": 60, "parry": 60, "weapon": "broadsword", "armor": 7},
    "raider": {"skill": 70, "dodge": 60, "weapon": "broadsword", "strength_bonus": "1d4", "armor": 5},
    "pikeman": {"skill": 60, "parry": 60, "weapon": "pike", "armor": 7, "culture": 9},
    "champion": {"skill": 90, "parry": 80, "weapon": "bastard_sword", "armor": 7, "other_morale": 5},
}
"""Those of the presets, for a scenario that lists none."""


def _every_figure(scenario: RuneQuest, side: str, **values: object) -> Changes:
    """The unit's values, which its commander and specialists then take in place of their own."""
    leaders = [".".join((side, *keys)) for keys in scenario.units()[side].leaders()]
    inherited = {f"{leader}.{key}": None for leader in leaders for key in values}
    return {f"{side}.{key}": value for key, value in values.items()} | inherited


def _keeps(scenario: RuneQuest, side: str, kept: str, fire: str) -> str:
    """`fire` is the spell that gives any such weapon one value."""
    keeps = f"Every {side} figure takes it, and keeps its {kept}."
    if any(fire in sheet.spells for _, sheet, _ in ranks_of(scenario, side, scenario.units()[side])):
        keeps += f" While {fire} lasts, every weapon has the same value."
    return keeps


def weapons(scenario: RuneQuest, who: str | None) -> Mapping[str, Changes]:
    """Each melee weapon, in place of the unit's own."""
    side = side_of(who)
    keeps = _keeps(scenario, side, "armour, any missile weapon and its spells", "fireblade")
    return {
        name: Option(_every_figure(scenario, side, weapon=name, damage=None), keeps=keeps)
        for name in scenario.weapons
    }


def missiles(scenario: RuneQuest, who: str | None) -> Mapping[str, Changes]:
    """Each missile weapon, at the unit's own range, or else at one that reaches from the start."""
    side = side_of(who)
    if scenario.distance == 0:
        raise BadInput("missiles are shot only while the units are apart. Give the scenario a distance.")
    reach = scenario.units()[side].range or scenario.distance
    keeps = _keeps(scenario, side, "melee weapon and its spells", "firearrow")
    keeps += f" The game gives no ranges, so each reaches {counted(reach, 'pace')}."
    return {
        name: Option(_every_figure(scenario, side, missile=name, range=reach), keeps=keeps)
        for name in scenario.missiles
    }


def spells(
    scenario: RuneQuest, who: str | None, points: tuple[int, ...] = RANKED_POINTS
) -> Mapping[str, Changes]:
    """Each spell that is simulated as the unit's only one; a variable spell at several strengths."""
    side = side_of(who)
    ranks = ranks_of(scenario, side, scenario.units()[side])
    idle = set.intersection(*(set(idle_spells(profile, sheet)) for profile, sheet, _ in ranks))
    keeps = f"Every {side} figure casts it in each round, in place of its own spells, while its points last."

    def only(name: str, entry: object, cost: int) -> Option:
        like = f"spells of no use to {side}" if name in idle else f"spells that cost {cost}"
        return Option(_every_figure(scenario, side, spells={name: entry}), like=like, keeps=keeps)

    options: dict[str, Changes] = {}
    for name in SPELLS:
        if name in NOT_SIMULATED:
            continue
        if (cost := scenario.spells.fixed_cost(name)) is None:
            options |= {f"{name} {each}": only(name, each, each) for each in points}
        else:
            options[name] = only(name, 1, cost)
    options["fanaticism on the enemy"] = only("fanaticism", {"attack": True}, scenario.spells.fanaticism.cost)
    options["no spell"] = Option(_every_figure(scenario, side, spells={}), like=f"spells of no use to {side}")
    return options


def wants_less(scenario: RuneQuest, family: str, who: str | None) -> list[str]:
    """A side would keep down its own losses and spending, and the enemy's wins."""
    side = side_of(who)
    costs = ("killed", "wounded", "routed", "weapons_discarded", "magic_spent")
    enemy = enemy_of(side)
    return [*(f"{side}_{cost}" for cost in costs), f"{enemy}_wins", "draw", "timeout", "rounds"]


def fighter_market(scenario: RuneQuest, who: str | None) -> Market:
    """One figure of each of the scenario's `fighters`; or else of some stock ones, and of red and blue."""
    for_nobody(who)
    sheets = {name: _own_fields(sheet) for name, sheet in scenario.fighters.items()}
    keeps = "Each cost is for one figure, in a unit of its own kind with no leaders."
    if not sheets:
        sheets = dict(STOCK_FIGHTERS)
        for side, unit in scenario.units().items():
            if (own := _own_fields(unit)) not in [
                _own_fields(Sheet.model_validate(each)) for each in sheets.values()
            ]:
                sheets[side] = own
        keeps += " List your own under [fighters]."

    def put(side: str, counts: Mapping[str, int]) -> Changes:
        ((name, figures),) = counts.items()
        return {side: {**sheets[name], "figures": figures, "stance": scenario.units()[side].stance}}

    size = max(USUAL_FIGURES, *(unit.figures for unit in scenario.units().values()))
    sides = [
        Force(list(sheets), partial(put, side), size, 1, max(MOST_FIGURES, 4 * size), 1, side == "blue")
        for side in COLOURS
    ]
    return Market(sides, table="fighters", keeps=keeps, first={"fighters": sheets}, noun="match-ups")


def _own_fields(sheet: Sheet) -> dict[str, object]:
    """With what a unit takes when it is given no weapon or guard."""
    own = {name: getattr(sheet, name) for name in Sheet.model_fields}
    filled = Unit(**own)
    return {name: getattr(filled, name) for name in own}
