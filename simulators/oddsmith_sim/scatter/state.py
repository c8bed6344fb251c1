"""The record of one shot, and how a scenario sets it up."""

import math
from typing import Annotated, Literal

from ..engine import Column, Fixed, Trial
from ..fists_of_dice import Handful, handful
from .scenario import TOLERANCE, Assumed, Formation, Friends, Scatter, Toxic

Shape = Literal["point", "blast", "double_blast", "strafe", "template"]

SLACK = 1e-6
"""Inches added to the box in which covered models are looked for, so that rounding never loses one."""


class Grid(Fixed):
    """A formation on the table. Its first model has the lowest x and y."""

    name: str
    rows: int
    columns: int
    x: float
    y: float
    spacing: float
    per_inch: float
    toughness: int
    wounds: int


class Gun(Fixed):
    """The weapon and its pattern, with the rulings worked in. Sizes are inches."""

    level: int
    may_hit_directly: bool
    any_direction: bool
    aim_x: float
    aim_y: float
    attacks: int
    power: int
    outer_power: int
    snipes: bool
    wounds: int
    radius: float
    """Of the pattern's disc; of a double blast's small one."""
    reach: float
    """Of the widest disc."""
    tail: float
    """From a template's tip to the centre of its disc; 0 if the tip lies inside the disc."""


class Shot(Trial):
    rules: Scatter
    assumed: Assumed
    gun: Gun
    toxic: Toxic
    inches: Handful
    target: Grid
    friends: Grid
    has_friends: bool
    shape: Shape
    plain_dice: bool
    plain_hits: bool
    """Neither a sniper's nor toxic."""
    most_columns: int
    most_rows: int
    """So many are searched for covered models; with 0, just those near the pattern."""

    x: Annotated[float, Column("inches off along x")] = 0.0
    y: Annotated[float, Column("inches off along y")] = 0.0
    distance: Annotated[float, Column("inches of scatter")] = 0.0
    direct_hit: Annotated[bool, Column("a direct hit")] = False
    models_hit: Annotated[int, Column("target models hit")] = 0
    models_killed: Annotated[int, Column("target models killed")] = 0
    friends_hit: Annotated[int, Column("friends hit")] = 0
    friends_killed: Annotated[int, Column("friends killed")] = 0


class OneBlast(Shot):
    """The same rules with every loop of a fixed length, so that the compiler plays trials in SIMD lanes."""

    has_friends: Literal[False]
    shape: Literal["blast"]
    plain_dice: Literal[True]
    plain_hits: Literal[True]
    most_columns: Literal[3]


class BlastOnTwoRows(OneBlast):
    most_rows: Literal[2]


class BlastOnThreeRows(OneBlast):
    most_rows: Literal[3]


def grid_of(scenario: Scatter, name: str, formation: Formation) -> Grid:
    x, y = formation.offset if isinstance(formation, Friends) else (0.0, 0.0)
    spacing = scenario.spacing(formation)
    return Grid(
        name=name,
        rows=formation.rows,
        columns=formation.columns,
        x=x - (formation.columns - 1) / 2 * spacing,
        y=y - (formation.rows - 1) / 2 * spacing,
        spacing=spacing,
        per_inch=1 / max(spacing, TOLERANCE**2),
        toughness=formation.toughness,
        wounds=formation.wounds,
    )


def aim_point(scenario: Scatter, target: Grid) -> tuple[float, float]:
    if scenario.weapon.pattern == "point":  # the model nearest the centre, of lowest y and then x
        column, row = (target.columns - 1) // 2, (target.rows - 1) // 2
        return target.x + column * target.spacing, target.y + row * target.spacing
    if scenario.weapon.pattern == "strafe":
        return (1 - scenario.weapon.attacks) / 2 * scenario.assumed.strafe_step, 0.0
    return 0.0, 0.0


def gun_of(scenario: Scatter, target: Grid) -> Gun:
    weapon, sizes, level = scenario.weapon, scenario.assumed, scenario.final_level()
    radii = {"point": sizes.base_radius, "large_blast": sizes.large_radius, "template": sizes.template_radius}
    radius = radii.get(weapon.pattern, sizes.small_radius)
    tail = sizes.template_length - radius
    aim_x, aim_y = aim_point(scenario, target)
    return Gun(
        level=level,
        may_hit_directly=scenario.may_hit_directly(level),
        any_direction=scenario.rulings.direction == "any",
        aim_x=aim_x,
        aim_y=aim_y,
        attacks=weapon.attacks,
        power=weapon.power,
        outer_power=weapon.power // scenario.outer_divisor
        if weapon.outer_power is None
        else weapon.outer_power,
        snipes=weapon.kind == "sniper",
        wounds={"flame": scenario.flame_wounds, "gas": scenario.gas_wounds}.get(weapon.kind, 1),
        radius=radius,
        reach=max(radius, sizes.large_radius) if weapon.pattern == "double_blast" else radius,
        tail=tail if weapon.pattern == "template" and tail > radius else 0.0,
    )


def set_up(scenario: Scatter) -> Shot:
    weapon, friends = scenario.weapon, scenario.friends
    target = grid_of(scenario, "target", scenario.target)
    others = grid_of(scenario, "friend", friends) if friends else target
    gun = gun_of(scenario, target)
    inches = handful(scenario.chart.at(gun.level))
    parts = scenario, scenario.assumed, gun, weapon.toxic, inches, target, others
    shape: Shape = "blast" if weapon.pattern in ("small_blast", "large_blast") else weapon.pattern
    plain_hits = not (gun.snipes or weapon.toxic.wounds)
    under_disc = math.floor(2 * (gun.reach + 2 * SLACK) * target.per_inch) + 1
    columns, rows = min(target.columns, under_disc), min(target.rows, under_disc)
    if not friends and shape == "blast" and inches.plain and plain_hits and columns <= 3:
        if rows <= 2:
            return BlastOnTwoRows(*parts, False, "blast", True, True, 3, 2)
        if rows <= 3:
            return BlastOnThreeRows(*parts, False, "blast", True, True, 3, 3)
    return Shot(*parts, friends is not None, shape, inches.plain, plain_hits, 0, 0)
