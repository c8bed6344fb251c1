"""The Zombie Massacre game: a party goes through a feature of scenes. See docs/games/zombies.md."""

from pathlib import Path

from ...engine import Simulator
from . import families
from .features import play
from .remarks import remarks_on
from .scenario import Zombies
from .setup import bounds_of, set_up
from .story import story_of
from .tactics import HORDE, PARTY
from .vocabulary import VOCABULARY

ZOMBIES = Simulator(
    "zombies",
    Zombies,
    set_up,
    play,
    about="A party of four against 16 shamblers: a close fight.",
    version=3,
    noun=lambda scenario: "fights" if len(scenario.scenes) == scenario.features == 1 else "features",
    headline=lambda scenario: (
        "wipe" if all(scene.objective == "clear" for scene in scenario.scenes) else "scenes_won"
    ),
    highlights=("deaths", "turned", "infected", "hp_lost", "turns", "kills"),
    worst="highest deaths",
    presets=Path(__file__).parent / "presets",
    bounds=bounds_of,
    remarks=remarks_on,
    families={"builds": families.builds, "weapons": families.weapons, "zombies": families.zombies},
    wants_less=families.wants_less,
    markets={
        "zombies": families.horde_market,
        "weapons": families.weapon_market,
        "scores": families.score_market,
    },
    bands=families.bands_of,
    vocabulary=VOCABULARY,
    story=story_of,
    sides=(PARTY, HORDE),
    former_defaults={
        3: {
            "tactics.party": "nearest",
            "rulings.blind": "harmless",
            "assumed.finish_off": False,
            "assumed.turned_attack": False,
        }
    },
)
