"""One regiment and its hero, battle after battle. See docs/games/veterans.md."""

from pathlib import Path

from ..engine import Simulator
from . import exact, families
from .regiment import play
from .scenario import ELITE_RESULTS, Veterans
from .state import set_up
from .views import VIEWS


def _bounds(scenario: Veterans) -> dict[str, tuple[float, float]]:
    battles, levels = scenario.battles, (scenario.base_elite, len(ELITE_RESULTS))
    return {
        "hero_battles": (1, battles),
        "injuries": (0, battles),
        "feats": (0, battles * len(scenario.assumed.standards_up_to)),
        "models": (min(scenario.assumed.reinforce_below, scenario.models), scenario.models),
        "elite_level": levels,
        "rerolls": (0, scenario.max_rerolls),
        "reinforcements": (0, battles),
        "best_elite_level": levels,
        "hero_rerolls": (0, scenario.max_hero_rerolls),
    }


def _remarks(scenario: Veterans) -> list[str]:
    below = scenario.assumed.reinforce_below
    if below <= scenario.models:
        return []
    return [
        f"A regiment of {scenario.models} is always under assumed.reinforce_below, {below}, "
        "so it loses its veteran status after every battle."
    ]


VETERANS = Simulator(
    "veterans",
    Veterans,
    set_up,
    play,
    about="A regiment of 20 and its hero go through ten battles.",
    noun="careers",
    headline="hero_alive",
    worst="highest injuries",
    presets=Path(__file__).parent / "presets",
    bounds=_bounds,
    remarks=_remarks,
    exact=exact.tables,
    families={"characteristics": families.characteristics, "regiments": families.regiments},
    wants_less=families.wants_less,
    ranks_by=families.ranks_by,
    views=VIEWS,
)
