"""Army morale in Fists of Dice: unit tests, the clash of wills and the score. See docs/games/wills.md."""

from pathlib import Path

from ..engine import Simulator
from . import exact, families
from .rules import play, set_up
from .scenario import Wills
from .views import VIEWS


def _bounds(scenario: Wills) -> dict[str, tuple[float, float]]:
    bounds: dict[str, tuple[float, float]] = {"turns": (1, scenario.max_turns)}
    for side, force in (("red", scenario.red), ("blue", scenario.blue)):
        bounds[f"{side}_destroyed"] = bounds[f"{side}_fled"] = 0, force.units
        bounds[f"{side}_clashes_won"] = 0, scenario.max_turns
    return bounds


def _remarks(scenario: Wills) -> list[str]:
    return [
        f"{side}'s units have {force.units * force.morale:,} morale in all, "
        f"but a score counts only up to max_score, {scenario.max_score:,}."
        for side, force in (("red", scenario.red), ("blue", scenario.blue))
        if force.units * force.morale > scenario.max_score and scenario.rulings.failed_score != "ignored"
    ]


WILLS = Simulator(
    "wills",
    Wills,
    set_up,
    play,
    about="Two average armies of 25 units fight until the nerve of one gives way.",
    noun="battles",
    headline="red_wins",
    worst="highest red_fled",
    presets=Path(__file__).parent / "presets",
    bounds=_bounds,
    remarks=_remarks,
    exact=exact.tables,
    families={"armies": families.armies, "upgrades": families.upgrades},
    wants_less=families.wants_less,
    views=VIEWS,
)
