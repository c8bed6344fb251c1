"""The two sides, and the game's named tactics."""

from ...engine import Side
from . import choices

SENSIBLE = {
    "target": "wounds * (danger + 0.1 + leader * directs) / (1 + patience * turns_away) "
    "* if(hostile, 1, idle)",
    "leader": 3.0,
    "patience": 0.2,
    "idle": 0.5,
    "weapon": "wounds",
    "charge": "option <> save and gain > 0",
    "work": "for_each or best_at_it",
    "power": "option <> pass and (limited or not instead)",
}
NEAREST = {"target": "-distance", "charge": "option <> save", "work": "for_each or best_at_it"}
MINDLESS = {"victim": "if(directed, -hp, rand())", "power": "option <> pass"}

PARTY = Side(
    "party",
    [
        choices.choose_target,
        choices.choose_weapon,
        choices.choose_charge,
        choices.choose_task,
        choices.choose_power,
        choices.choose_flight,
    ],
    aim="survivors + scenes_won",
    tactics={"sensible": SENSIBLE, "nearest": NEAREST},
    careless="nearest",
)
HORDE = Side(
    "horde",
    [choices.choose_victim, choices.choose_urge],
    aim="0 - survivors - scenes_won",
    tactics={"mindless": MINDLESS, "cunning": {"like": "mindless", "victim": "-hp"}},
    careless="mindless",
    is_player=False,
)
