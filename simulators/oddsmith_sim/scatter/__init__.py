"""Fists of Dice, where a shot lands: one shot at one formation. See docs/games/scatter.md."""

from pathlib import Path

from ..engine import Simulator
from . import exact, families
from .landing import play
from .scenario import Scatter
from .state import set_up
from .views import VIEWS


def _bounds(scenario: Scatter) -> dict[str, tuple[float, float]]:
    inches = scenario.chart.at(scenario.final_level()).most
    off = inches * (1 + 1e-12)  # a sine can pass 1 in its last places
    bounds: dict[str, tuple[float, float]] = {"x": (-off, off), "y": (-off, off), "distance": (0, inches)}
    for name, formation in (("models", scenario.target), ("friends", scenario.friends)):
        models = formation.rows * formation.columns if formation else 0
        most = min(models, 1) if scenario.weapon.pattern == "point" else models
        bounds[f"{name}_hit"] = bounds[f"{name}_killed"] = (0, most)
    return bounds


def _remarks(scenario: Scatter) -> list[str]:
    remarks = []
    if scenario.friends and not any(scenario.friends.offset):
        remarks.append("The friends are centred on the target. friends.offset = [x, y] moves them.")
    if scenario.modifiers:
        remarks.append(f"With its modifiers, the shot is at level {scenario.final_level()}.")
    return remarks


SCATTER = Simulator(
    "scatter",
    Scatter,
    set_up,
    play,
    about="A large blast on ten models at level 0, where nothing scatters.",
    noun="shots",
    headline="models_killed",
    worst="highest distance",
    presets=Path(__file__).parent / "presets",
    bounds=_bounds,
    remarks=_remarks,
    exact=exact.tables,
    families={"patterns": families.patterns, "weapons": families.weapons, "formations": families.formations},
    wants_less=families.wants_less,
    views=VIEWS,
)
