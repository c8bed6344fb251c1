"""What house rules can read and set in a battle. Formulas and moments are marked at their rules."""

from ...engine import Kind, Value, Vocabulary, roll_count, rule
from ..sides import COLOURS
from . import battle as _steps  # noqa: F401  (every marked rule must be defined by now)
from .effects import can_rally, set_edge, set_score, set_stands
from .lines import is_engaged_front
from .scenario import Morale
from .setup import unit_key
from .state import Battle, Sheet, Side, Unit
from .units import command_bonus, current_morale, edge


@rule
def _morale(battle: Battle, unit: Unit) -> int:
    return current_morale(battle, unit)


@rule
def _command_bonus(battle: Battle, unit: Unit) -> int:
    return command_bonus(battle, unit.line)


@rule
def _damage(battle: Battle, unit: Unit) -> int:
    return roll_count(battle, unit.sheet.damage)


@rule
def _is_front(battle: Battle, unit: Unit) -> bool:
    return unit.line.front == unit


@rule
def _is_engaged(battle: Battle, unit: Unit) -> bool:
    return is_engaged_front(unit)


def _unit_names(scenario: Morale) -> list[str]:
    armies = scenario.armies().items()
    return [unit_key(colour, n, unit) for colour, army in armies for n, unit in enumerate(army.units, 1)]


def _through(field: str) -> str:
    """In turn 0, a last turn of 0 means never."""
    return f"{field} >= game.turn and {field} > 0"


UNIT = Kind(
    "unit",
    Unit,
    {
        "name": Value("as in its columns: red_1, or red_guard", "key", names=_unit_names),
        "troop": Value("its troop type", "sheet"),
        "side": "red or blue",
        "file": Value("its present or last file", "line.file.number"),
        "gap": Value("that file's gap", "line.file.gap"),
        "opponent": Value("the enemy front in that file, or none", "line.facing.front"),
        "stands": Value("those that it has now; lowering them is a loss", set=set_stands),
        "max_stands": Value("those that it began with", "full_stands"),
        "score": Value("its morale score", set=set_score),
        "listed_score": Value("its score before the battle", "sheet.morale"),
        "penalty": Value("what is added to its morale until it passes", "morale_until_passes", set=(-30, 30)),
        "command_bonus": Value("what its command adds to its morale", _command_bonus),
        "morale": Value("its current morale, by that formula", _morale),
        "edge": Value("added to its rolls to hit and its saves; a change lasts", edge, set=set_edge),
        "hit_dice": Value("the damage that costs it a stand", "sheet.hit_dice"),
        "armor_class": Value("as listed", "sheet.armor_class"),
        "thac0": Value("as listed", "sheet.thac0"),
        "save": Value("as listed", "sheet.save"),
        "range": Value("as listed", "sheet.range"),
        "damage": Value("as listed; if that is dice, one roll of them", _damage),
        "steady": Value("in line, and not broken", 'state = "steady"'),
        "broken": Value("in line, and neither moving nor striking", 'state = "broken"'),
        "retreating": Value("out of the line, and still on the field", 'state = "retreating"'),
        "in_line": Value("steady or broken", 'state = "steady" or state = "broken"'),
        "can_rally": Value("it gave way in an earlier turn, and is neither steady nor gone", can_rally),
        "front": Value("it is the first in its line", _is_front),
        "engaged": Value("a front at a gap of 0", _is_engaged),
        "charging": Value("it has the charge bonus in this turn", _through("charged_in")),
        "weapons_set": Value("it has set weapons in this turn", _through("set_weapons_in")),
        "hesitant": Value("it will not charge", _through("hesitant_through")),
        "quarrelsome": Value("it takes no order", _through("quarrelsome_through")),
        "has_leader": "its leader has not fallen",
        "charismatic": "its leader can restore order",
    },
    members="units",
    in_play='state <> "gone" and state <> "off_field"',
    powers="sheet.listed.powers",
    called="sheet.troop",
    names="troops",
    keys=["key"],
    carries=["sheet"],
)
TROOP = Kind(
    "troop",
    Sheet,
    {"name": Value("what it is called", "troop", names="troops")},
    powers="type.powers",
    called="troop",
    names="troops",
)
SIDE = Kind(
    "side",
    Side,
    {
        "name": Value("red or blue", names=COLOURS),
        "side": Value("itself", "enemy.enemy"),
        "enemy": "the other side",
        "holds": "its stance is to hold",
        "units_in_line": Value("its steady and broken units", "in_line"),
        "stands_lost": "so far",
        "gave_way": "its units that have given way so far",
        "rallied": "its rallies so far",
    },
    members="sides",
    powers="army.powers",
    names=COLOURS,
    keys=["name"],
)
_NEARBY = "abs(it.file - self.file) <= assumed.nearby"
VOCABULARY = Vocabulary(
    Battle,
    UNIT,
    TROOP,
    SIDE,
    Kind("game", Battle, {"turn": "from 1; at first sight, 0"}),
    periods={
        "turn": "turn",
        "battle": "rules.max_turns",
    },  # a trial is one battle, so that clock stands still
    shorthands={
        "friends": ("units where it.side = self.side and it.name <> self.name", "the side's other units"),
        "enemies": ("units where it.side <> self.side", "the other side's units"),
        "nearby friends": (f"friends where {_NEARBY}", "friends within `assumed.nearby` files"),
        "nearby enemies": (f"enemies where {_NEARBY}", "enemies within `assumed.nearby` files"),
    },
    wordings={
        "break": "{0} is broken",
        "check": "{0} checks morale[ on the table for {1}]",
        "hurt": "{0} takes {1} damage",
        "kill_leader": "{0} loses its leader",
        "lose_stands": "{0} loses {1} of its stands",
        "rally": "{0} rallies",
        "regain_stands": "{0} regains {1} of its stands",
        "retreat": "{0} retreats",
        "scatter": "{0} scatters",
        "shoot": "{0} shoots again at {1}",
        "strike": "{0} strikes again at {1}",
    },
)
