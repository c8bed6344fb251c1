"""A campaign of territories, spies and underdogs. See docs/games/campaign.md."""

from pathlib import Path

from ...engine import Breakdown, Simulator, Story
from . import families
from .rounds import play
from .scenario import Campaign
from .setup import kinds_of, set_up
from .state import Kind


def _headline(scenario: Campaign) -> str:
    """How the player that is set apart fares: by a head start, by skill or by joining last."""
    start, players = scenario.head_start, range(1, scenario.players + 1)
    if start.territories or start.spies:
        return f"player_{start.player}_wins"
    for marks in (scenario.assumed.skill, scenario.joins):
        if len(set(marks)) > 1:
            return f"player_{max(zip(marks, players, strict=True))[1]}_wins"
    return "early_leader_wins"


def _bounds(scenario: Campaign) -> dict[str, tuple[float, float]]:
    players, rounds, room = scenario.players, scenario.rounds, scenario.room
    battles = rounds * (players // 2)
    weakest, strongest = scenario.base_points, _strongest(scenario, battles)
    raids = battles if scenario.underdogs else 0
    # Each battle brings a new territory into play, but a late player misses some.
    fewest = players * scenario.starting_territories + (0 if scenario.joins else battles)
    bounds: dict[str, tuple[float, float]] = {
        "leader_share": (1 / players, 1),
        "last_share": (0, 1 / players),
        "gini": (0, 1 - 1 / players),
        "strength_spread": (1, strongest / weakest),
        "start_leader_wins": (0, 1),
        "early_leader_wins": (0, 1),
        "lead_changes": (0, rounds - 1),
        "raids": (0, raids),
        "raids_won": (0, raids),
        "territories": (fewest, room.in_all),
    }
    for number in range(1, players + 1):
        bounds[f"player_{number}_territories"] = scenario.starting_territories, room.in_one_realm
        bounds[f"player_{number}_strength"] = weakest, strongest
        bounds[f"player_{number}_wins"] = 0, 1
    return bounds


def _strongest(scenario: Campaign, battles: int) -> float:
    """A realm gets one territory a round, and the rest of its room is mines. One road grows in a battle."""
    kinds = kinds_of(scenario)
    rolled = max(scenario.starting_territories, len(scenario.head_start.territories)) + scenario.rounds
    mines = max(0, scenario.room.in_one_realm - rolled)
    richest = max(map(_most_worth, kinds.values()))
    growth = max((kind.points_per_win.most for kind in kinds.values() if kind.points_per_win), default=0)
    return scenario.base_points + rolled * richest + mines * _most_worth(kinds["mine"]) + battles * growth


def _most_worth(kind: Kind) -> float:
    """When it is new."""
    worth = kind.access_worth + sum(gift.worth * gift.count.most for gift in kind.gifts)
    if kind.points is not None:
        worth += kind.points.most
    if (character := kind.character) is not None:
        worth += character.worth * max(character.level, character.high_level)
    return worth


def _story(scenario: Campaign) -> Story:
    first = _headline(scenario)
    who = first.removesuffix("_wins").replace("early_leader", "the early leader").replace("_", " ")
    return Story(
        turn="round",
        win=f"{first} > 0",
        winning=f"{who} wins or shares the win",
        deeds=[
            Breakdown("battles won", "count(victory)", most={"actor": "{} wins the most battles"}),
            Breakdown("territories gained", "count(gain or conquest)", split="event", most={
                "actor": "{} gains the most territories", "event": "most of them are {}",
            }),
            Breakdown("raids", "count(raid)", most={"actor": "{} raids most often, as the underdog"}),
            Breakdown("strength lost to spies", "total(assassin or sabotage or bribery or poison)", "event",
                most={"event": "spies cost their enemies the most strength through {}"}),
        ],
        events={
            "gain": "new territories", "assassin": "assassinations", "sabotage": "acts of sabotage",
            "bribery": "bribes", "poison": "poisonings", "lead": "changes of the lead",
        },
    )  # fmt: skip


CAMPAIGN = Simulator(
    "campaign",
    Campaign,
    set_up,
    play,
    about="Four players fight twelve rounds for territories.",
    noun="campaigns",
    headline=_headline,
    highlights=("leader_share", "lead_changes", "raids"),
    worst="highest leader_share",
    presets=Path(__file__).parent / "presets",
    bounds=_bounds,
    families={"territories": families.territories, "house_rules": families.house_rules},
    wants_less=families.wants_less,
    ranks_by=families.ranks_by,
    story=_story,
)
