"""The two sides, and the game's named tactics."""

from ...engine import Side
from . import choices

SENSIBLE = {
    "target": "(wounds + 0.001) * (danger + 0.05 + directs) / (1 + turns_away) * if(hostile, 1, 0.5)",
    "weapon": "wounds + has_power",
    "charge": "gain > 0 or has_power",
    # It is far quicker than the fight; or there is time for it, but not for both.
    "task": "needed and (3 * tries_left <= attacks_left or "
    "(tries_left <= pcs * (turns_left + 1) and tries_left + attacks_left > pcs * turns_left))",
    "power": "limited or not instead",
}
NEAREST = {"target": "-distance", "charge": "true", "task": "for_each or best_at_it"}
MINDLESS = {"victim": "if(directed, -hp, rand())", "power": "true"}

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
    aim=PARTY.aim,
    best="low",
    tactics={"mindless": MINDLESS, "cunning": {"like": "mindless", "victim": "-hp"}},
    careless="mindless",
    is_player=False,
)
