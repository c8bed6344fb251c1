"""The records of a shot, and how a scenario sets them up."""

import math
from typing import Annotated, Literal

from ...engine import (
    Column,
    Fixed,
    OpenTrial,
)
from ..fists_of_dice import MAX_STAT, Handful, handful, with_constants
from .scenario import MODIFIERS, TOLERANCE, Assumed, Formation, Friends, Scatter, Toxic

Shape = Literal["point", "blast", "double_blast", "strafe", "template"]

SLACK = 1e-6
"""Inches added to the box in which covered models are looked for, so that rounding never loses one."""


class Grid(Fixed):
    """A formation on the table. Its first model has the lowest x and y."""

    name: str
    friendly: bool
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

    name: str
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


class Modifiers(Fixed):
    """Which of them the shot has, for house rules to read."""

    indirect: bool
    over_half_range: bool
    fog: bool
    off_board: bool
    out_of_sight: bool
    multiple_shots: bool


class Shot(OpenTrial, check_overflow=False):
    rules: Scatter
    assumed: Assumed
    gun: Gun
    modifiers: Modifiers
    toxic: Toxic
    inches: Handful
    target: Grid
    friends: Grid
    has_friends: bool
    shape: Shape
    plain_dice: bool
    """One or two plain dice of scatter, and no house rule."""
    plain_hits: bool
    """Neither a sniper's nor toxic."""
    most_columns: int = 0
    most_rows: int = 0
    """So many are searched for covered models; with 0, just those near the pattern."""
    all_rows: bool = False
    """It is known that those are all the target's rows."""
    one_die: bool = False
    """It is known that `inches` has no second."""

    x: Annotated[float, Column("inches off to the right")] = 0.0
    y: Annotated[float, Column("inches beyond the mark")] = 0.0
    distance: Annotated[float, Column("inches of scatter")] = 0.0
    direct_hit: Annotated[bool, Column("a direct hit")] = False
    models_hit: Annotated[int, Column("target models hit")] = 0
    models_killed: Annotated[int, Column("target models killed")] = 0
    friends_hit: Annotated[int, Column("friends hit")] = 0
    friends_killed: Annotated[int, Column("friends killed")] = 0


class OneBlast(Shot, simd=True):
    """The same rules with every loop of a fixed length, so that the compiler plays trials in SIMD lanes."""

    has_friends: Literal[False]
    shape: Literal["blast"]
    plain_dice: Literal[True]
    plain_hits: Literal[True]
    most_columns: Literal[3] = 3


def set_up(scenario: Scatter) -> Shot:
    """A plain blast on few models, with no house rule, gets a record that is played in SIMD lanes."""
    weapon, friends = scenario.weapon, scenario.friends
    target = _grid(scenario, "target", scenario.target)
    gun = _gun(scenario, target)
    inches = handful(scenario.chart.at(gun.level))
    shape: Shape = "blast" if weapon.pattern in ("small_blast", "large_blast") else weapon.pattern
    plain_dice = inches.plain and not scenario.has_house_rules
    plain_hits = not (gun.snipes or weapon.toxic.wounds)
    columns, rows = most_covered(gun, target)
    record: type[Shot] = Shot
    is_small = max(columns, rows) <= 3 and max(target.columns, target.rows) <= MAX_STAT
    if not friends and shape == "blast" and plain_dice and plain_hits and is_small:
        most_rows = max(rows, 2)
        record = with_constants(
            OneBlast, most_rows=most_rows, all_rows=target.rows <= most_rows, one_die=not inches.second
        )
    return record(
        rules=scenario,
        assumed=scenario.assumed,
        gun=gun,
        modifiers=Modifiers(**{name: name in scenario.modifiers for name in MODIFIERS}),
        toxic=weapon.toxic,
        inches=inches,
        target=target,
        friends=_grid(scenario, "friend", friends) if friends else target,
        has_friends=friends is not None,
        shape=shape,
        plain_dice=plain_dice,
        plain_hits=plain_hits,
    )


def most_covered(gun: Gun, grid: Grid) -> tuple[int, int]:
    """The most columns and rows that one disc or template can reach."""
    width, length = 2 * gun.reach, gun.reach + max(gun.reach, gun.tail)
    columns, rows = (math.floor((inches + 4 * SLACK) * grid.per_inch) + 1 for inches in (width, length))
    return min(grid.columns, columns), min(grid.rows, rows)


def _grid(scenario: Scatter, name: str, formation: Formation) -> Grid:
    x, y = formation.offset if isinstance(formation, Friends) else (0.0, 0.0)
    spacing = scenario.spacing(formation)
    return Grid(
        name=name,
        friendly=isinstance(formation, Friends),
        rows=formation.rows,
        columns=formation.columns,
        x=x - (formation.columns - 1) / 2 * spacing,
        y=y - (formation.rows - 1) / 2 * spacing,
        spacing=spacing,
        per_inch=1 / max(spacing, TOLERANCE**2),
        toughness=formation.toughness,
        wounds=formation.wounds,
    )


def _gun(scenario: Scatter, target: Grid) -> Gun:
    weapon, sizes, level = scenario.weapon, scenario.assumed, scenario.final_level()
    radii = {"point": sizes.base_radius, "large_blast": sizes.large_radius, "template": sizes.template_radius}
    radius = radii.get(weapon.pattern, sizes.small_radius)
    tail = sizes.template_length - radius
    halved = weapon.power // scenario.outer_divisor
    aim_x, aim_y = _aim_point(scenario, target)
    return Gun(
        name=f"{weapon.kind} {weapon.pattern}",
        level=level,
        may_hit_directly=scenario.may_hit_directly(level),
        any_direction=scenario.rulings.direction == "any",
        aim_x=aim_x,
        aim_y=aim_y,
        attacks=weapon.attacks,
        power=weapon.power,
        outer_power=halved if weapon.outer_power is None else weapon.outer_power,
        snipes=weapon.kind == "sniper",
        wounds={"flame": scenario.flame_wounds, "gas": scenario.gas_wounds}.get(weapon.kind, 1),
        radius=radius,
        reach=max(radius, sizes.large_radius) if weapon.pattern == "double_blast" else radius,
        tail=tail if weapon.pattern == "template" and tail > radius else 0.0,
    )


def _aim_point(scenario: Scatter, target: Grid) -> tuple[float, float]:
    if scenario.weapon.pattern == "point":  # the model nearest the centre, of lowest y and then x
        column, row = (target.columns - 1) // 2, (target.rows - 1) // 2
        return target.x + column * target.spacing, target.y + row * target.spacing
    if scenario.weapon.pattern == "strafe":
        return (1 - scenario.weapon.attacks) / 2 * scenario.assumed.strafe_step, 0.0
    return 0.0, 0.0
