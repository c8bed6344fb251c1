"""Each territory's exact chance and mean worth."""

from typing import TYPE_CHECKING

from ..engine import Dice, odds
from .scenario import Campaign
from .state import Kind, kinds_of
from .territories import SPY

if TYPE_CHECKING:
    import pandas as pd


def mean_worth(scenario: Campaign, kind: Kind) -> float:
    """When it is new: before a road has grown, and without the mines that mountains find."""
    worth = (
        kind.access_worth + _mean(kind.points) + sum(gift.worth * _mean(gift.count) for gift in kind.gifts)
    )
    if (character := kind.character) is not None:
        worth += character.worth * sum(
            share * (character.high_level if total >= character.high_on else character.level)
            for total, share in odds(scenario.level_die).items()
        )
    return worth


def most_worth(kind: Kind, rounds: int) -> float:
    """The most that it can come to be worth."""
    points = sum(
        times * roll.most for roll, times in ((kind.points, 1), (kind.points_per_win, rounds)) if roll
    )
    worth = kind.access_worth + points + sum(gift.worth * gift.count.most for gift in kind.gifts)
    if (character := kind.character) is not None:
        worth += character.worth * max(character.level, character.high_level)
    return worth


def _mean(count: Dice | None) -> float:
    return float(sum(max(0, total) * share for total, share in odds(count).items())) if count else 0.0


def tables(scenario: Campaign) -> dict[str, "pd.DataFrame"]:
    import pandas as pd

    chances, spans = scenario.roll_chances(), scenario.territory_table.rows
    rows = [
        (
            name,
            str(spans[name]),
            chances[name],
            chances[name] / (1 - chances[SPY]),
            mean_worth(scenario, kind),
        )
        for name, kind in kinds_of(scenario).items()
    ]
    rows.append(("spy", str(spans[SPY]), chances[SPY], 0.0, 0.0))
    frame = pd.DataFrame(rows, columns=["territory", "rolls", "one_roll", "chance", "mean_worth"])
    frame.attrs = {
        "title": f"Each territory's chance on one {scenario.territory_die} and with spies rolled again, "
        "and its mean worth in points",
        "chances": ["one_roll", "chance"],
    }
    return {"territories": frame}
