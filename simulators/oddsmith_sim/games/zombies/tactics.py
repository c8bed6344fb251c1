"""The two sides, and the game's named tactics."""

from ...engine import Side
from . import choices

SENSIBLE = {
    "target": "wounds * (danger + 0.05 + directs) / (1 + turns_away) * if(hostile, 1, 0.5)",
    "weapon": "wounds",
    "charge": "gain > 0",
    "task": "needed and (successes_left * if(for_each, pcs, 1) <= 2 * success * threats or not can_fight)",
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
    aim="0 - survivors - scenes_won",
    tactics={"mindless": MINDLESS, "cunning": {"like": "mindless", "victim": "-hp"}},
    careless="mindless",
    is_player=False,
)
