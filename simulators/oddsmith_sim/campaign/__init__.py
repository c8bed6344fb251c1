"""A campaign of territories, spies and underdogs. See docs/games/campaign.md."""

from pathlib import Path

from ..engine import Simulator
from . import exact, families
from .bounds import bounds_of
from .rounds import play
from .scenario import Campaign
from .setup import set_up
from .views import VIEWS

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
    bounds=bounds_of,
    exact=exact.tables,
    families={"territories": families.territories, "house_rules": families.house_rules},
    wants_less=families.wants_less,
    ranks_by=families.ranks_by,
    views=VIEWS,
)
