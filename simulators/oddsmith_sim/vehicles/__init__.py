"""Fists of Dice, armour against power: one gun fires at one vehicle. See docs/games/vehicles.md."""

from pathlib import Path

from ..engine import Simulator
from . import exact, families
from .scenario import TABLES, Vehicles
from .shots import play
from .state import set_up
from .views import VIEWS


def _bounds(scenario: Vehicles) -> dict[str, tuple[float, float]]:
    on_table = scenario.weapon.kind == "regular"
    return {
        "shots": (1, scenario.max_shots),
        "crew_lost": (0, scenario.vehicle.crew),
        "passengers_lost": (0, scenario.vehicle.passengers * on_table),
        "stuns": (0, scenario.max_shots * on_table),
        "repairs": (0, scenario.max_shots * on_table),
    }


def _remarks(scenario: Vehicles) -> list[str]:
    unused = [name for name in scenario.tables if name not in TABLES]
    if unused and scenario.table in TABLES:
        return [f'The table in use is {scenario.table}. Set table = "{unused[0]}" to fire on your own.']
    return []


VEHICLES = Simulator(
    "vehicles",
    Vehicles,
    set_up,
    play,
    about="A gun of power 8 fires at armour 10 until the vehicle is out, on the second damage table.",
    noun="engagements",
    headline="shots",
    worst="highest shots",
    presets=Path(__file__).parent / "presets",
    bounds=_bounds,
    remarks=_remarks,
    exact=exact.tables,
    families={"tables": families.tables, "weapons": families.weapons, "upgrades": families.upgrades},
    wants_less=families.wants_less,
    views=VIEWS,
)
