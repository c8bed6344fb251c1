"""2d6 mass-battle morale, with Fate. See docs/games/morale.md."""

from pathlib import Path

from ...engine import Simulator
from . import families
from .battle import play
from .scenario import Morale, remarks_on
from .setup import bounds_of, set_up
from .story import story_of
from .vocabulary import VOCABULARY

MORALE = Simulator(
    "morale",
    Morale,
    set_up,
    play,
    about="Regulars with levy behind them meet a mixed army, over four files.",
    version=2,
    noun="battles",
    headline="red_wins",
    highlights=("blue_wins", "turns", "red_stands_lost", "blue_stands_lost"),
    worst="highest red_worst_turn",
    presets=Path(__file__).parent / "presets",
    bounds=bounds_of,
    remarks=remarks_on,
    families={"troops": families.troops, "formations": families.formations, "fate": families.fate},
    wants_less=families.wants_less,
    markets={"troops": families.troop_market},
    vocabulary=VOCABULARY,
    story=story_of,
)
