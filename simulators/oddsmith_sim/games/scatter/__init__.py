"""Fists of Dice, where a shot lands: one shot at one formation. See docs/games/scatter.md."""

from collections.abc import Mapping
from pathlib import Path

from ...engine import Changes, Option, Simulator
from ..fists_of_dice import KINDS
from ..sides import for_nobody
from .rules import play
from .scenario import MAX_INCHES, PATTERNS, Scatter
from .state import Grid, Shot, most_covered, set_up
from .vocabulary import VOCABULARY


def bounds_of(scenario: Scatter) -> dict[str, tuple[float, float]]:
    shot = set_up(scenario)
    inches = MAX_INCHES if scenario.house_rules_on("scatter") else shot.inches.dice.most
    off = inches * (1 + 1e-12)  # a sine can pass 1 in its last places
    across = (-off, off) if inches else (0, 0)
    bounds: dict[str, tuple[float, float]] = {"x": across, "y": across, "distance": (0, inches)}
    bounds["models_hit"] = bounds["models_killed"] = 0, _most_hit(shot, shot.target)
    friends = _most_hit(shot, shot.friends) if shot.has_friends else 0
    bounds["friends_hit"] = bounds["friends_killed"] = 0, friends
    return bounds


def _most_hit(shot: Shot, grid: Grid) -> int:
    if shot.shape == "point":
        return 1
    columns, rows = most_covered(shot.gun, grid)
    discs = shot.gun.attacks if shot.shape == "strafe" else 1
    return min(grid.columns, discs * columns) * rows


def remarks_on(scenario: Scatter) -> list[str]:
    remarks = []
    if scenario.friends and not any(scenario.friends.offset):
        remarks.append("The friends are centred on the target. friends.offset = [x, y] moves them.")
    if scenario.modifiers:
        remarks.append(f"With its modifiers, the shot is at level {scenario.final_level()}.")
    return remarks


def patterns(scenario: Scatter, who: str | None) -> Mapping[str, Changes]:
    """Each pattern, at the weapon's power."""
    for_nobody(who)
    keeps = f"Each keeps power {scenario.weapon.power}. The patterns' sizes are ours, not the game's."
    return {pattern: Option({"weapon.pattern": pattern}, keeps=keeps) for pattern in PATTERNS}


def weapons(scenario: Scatter, who: str | None) -> Mapping[str, Changes]:
    """Each kind of weapon, in each pattern."""
    for_nobody(who)
    return {
        f"{kind} {pattern}": Option(
            {"weapon.kind": kind, "weapon.pattern": pattern},
            like=f"{pattern.replace('_', ' ')} weapons",
            keeps=f"Each keeps power {scenario.weapon.power}.",
        )
        for pattern in PATTERNS
        for kind in KINDS
    }


def formations(scenario: Scatter, who: str | None) -> Mapping[str, Changes]:
    """Each rectangle that the target's models can stand in, at the widest spacing and at half of it."""
    for_nobody(who)
    models, widest = scenario.target.rows * scenario.target.columns, scenario.widest(scenario.target)
    return {
        f"{rows} x {models // rows}, {spacing:.3g} in apart": {
            "target.rows": rows,
            "target.columns": models // rows,
            "target.spacing": spacing,
        }
        for rows in range(1, models + 1)
        if models % rows == 0
        for spacing in (widest, widest / 2)
    }


def wants_less(scenario: Scatter, family: str, who: str | None) -> list[str]:
    """A formation is chosen by those under fire; the rest by those who fire."""
    if family == "formations":
        return ["models_hit", "models_killed", "direct_hit"]
    return ["friends_hit", "friends_killed", "distance"]


SCATTER = Simulator(
    "scatter",
    Scatter,
    set_up,
    play,
    about="A large blast on ten models at level 0, where nothing scatters.",
    noun="shots",
    headline=lambda scenario: "friends_killed" if scenario.friends else "models_killed",
    highlights=("models_killed", "friends_killed", "direct_hit", "distance"),
    worst="highest distance",
    presets=Path(__file__).parent / "presets",
    bounds=bounds_of,
    remarks=remarks_on,
    families={"patterns": patterns, "weapons": weapons, "formations": formations},
    wants_less=wants_less,
    ranks_by=lambda scenario, family, who: "models_killed",
    vocabulary=VOCABULARY,
)
