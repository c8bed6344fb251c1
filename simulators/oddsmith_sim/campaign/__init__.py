"""A campaign of territories, spies and underdogs. See docs/games/campaign.md."""

from pathlib import Path

from ..engine import Simulator
from . import exact, families
from .rounds import play
from .scenario import Campaign
from .state import kinds_of, set_up
from .views import VIEWS


def _bounds(scenario: Campaign) -> dict[str, tuple[float, float]]:
    players, rounds, room = scenario.players, scenario.rounds, scenario.room
    battles, weakest = rounds * (players // 2), scenario.base_points
    richest = max(exact.most_worth(kind, rounds) for kind in kinds_of(scenario).values())
    strongest = weakest + room.in_one_realm * richest
    bounds: dict[str, tuple[float, float]] = {
        "leader_share": (1 / players, 1),
        "last_share": (0, 1 / players),
        "gini": (0, 1),
        "strength_spread": (1, strongest / weakest),
        "start_leader_wins": (0, 1),
        "early_leader_wins": (0, 1),
        "lead_changes": (0, rounds - 1),
        "raids": (0, battles),
        "raids_won": (0, battles),
        "territories": (players * scenario.starting_territories, room.in_all),
    }
    for number in range(1, players + 1):
        bounds[f"player_{number}_territories"] = scenario.starting_territories, room.in_one_realm
        bounds[f"player_{number}_strength"] = weakest, strongest
        bounds[f"player_{number}_wins"] = 0, 1
    return bounds


CAMPAIGN = Simulator(
    "campaign",
    Campaign,
    set_up,
    play,
    about="Four players fight twelve rounds for territories.",
    noun="campaigns",
    headline="early_leader_wins",
    worst="highest leader_share",
    presets=Path(__file__).parent / "presets",
    bounds=_bounds,
    exact=exact.tables,
    families={"territories": families.territories, "house_rules": families.house_rules},
    wants_less=families.wants_less,
    ranks_by=families.ranks_by,
    views=VIEWS,
)
