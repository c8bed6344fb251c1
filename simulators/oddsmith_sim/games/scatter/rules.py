"""One shot at one formation: where it lands, which models it covers, and what its hits do to them.

A plain blast is played in SIMD lanes, many trials at once. So that the same rules suit that, they roll with
`throw_if` where they could branch, and their loops can be given a fixed length.
"""

import math

from ...engine import (
    Event,
    formula,
    is_heard,
    note,
    pick,
    rekey,
    report,
    rule,
    scratch,
    uniform,
)
from ..fists_of_dice import throw, throw_if, total
from .scenario import MAX_INCHES, TOLERANCE
from .state import (
    SLACK,
    Grid,
    Gun,
    Shot,
)

ON_THE_MARK = Event[Gun, None](
    "direct_hit", "  For a direct hit: {roll}, needing {needed} or less. It stays on its mark."
)
SCATTERS = Event[Gun, None]("scatter", "  It goes {amount} in.")
LANDS = Event[Gun, None]("landing", "It lands at ({x:z.2f}, {y:z.2f}).")
COVERS = Event[Gun, Grid]("hit", "The {target} model at ({x:zg}, {y:zg}) is covered. Hits: {amount}.")
WOUNDS = Event[Gun, Grid]("wound", "  Strength {strength}: {roll}, needing {needed}. Wounds: {amount}.")
POISONS = Event[Gun, Grid]("poison", "  Toxic: {roll}, needing {needed}. It takes {amount} more.")
SNIPES = Event[Gun, Grid]("headshot", "  The sniper's roll: {roll}, needing {needed}. It kills outright.")
KILLS = Event[Gun, Grid]("kill", "  It dies.")


# The rolls that a scenario can rewrite


@formula("roll(1, direct_die)", only_if="wanted")
def direct_hit_roll(shot: Shot, attack: int, wanted: bool) -> int:
    """Above level 0, a shot stays on its mark if this is `direct_on` or less."""
    return throw_if(shot, wanted, shot.rules.direct_die)


@formula("chart_roll", only_if="scatters")
def scatter(shot: Shot, attack: int, scatters: bool) -> int:
    """The inches that it goes, if it is no direct hit. `attack` is 0 for the shot, or one of a strafe's."""
    return total(shot, shot.inches, shot.plain_dice, shot.one_die, scatters)


@formula("roll(1, sniper_die)")
def sniper_roll(shot: Shot, strength: int, toughness: int, wounds: int, friend: bool, gap: float) -> int:
    """A sniper's hit kills outright if this reaches `sniper_kills_on`."""
    return throw(shot, shot.rules.sniper_die)


@formula("roll(1, assumed.wound_die) + strength")
def wound_roll(shot: Shot, strength: int, toughness: int, wounds: int, friend: bool, gap: float) -> int:
    """A hit wounds if this reaches the model's toughness. `gap` is its inches from where the shot lands."""
    return throw(shot, shot.assumed.wound_die) + strength


@formula("if(kind = flame, flame_wounds, if(kind = gas, gas_wounds, 1))")
def damage(shot: Shot, strength: int, toughness: int, wounds: int, friend: bool, gap: float) -> int:
    """The wounds that a wounding hit deals, before toxic ones. `wounds` are those that kill the model."""
    return shot.gun.wounds


# Where it lands


@rule
def play(shot: Shot) -> None:
    note(shot, "A {0} shot of power {0.power} is fired at level {0.level}.", shot.gun)
    note(shot, "It is aimed at ({0.aim_x:zg}, {0.aim_y:zg}).", shot.gun)
    land(shot)
    shifts = scratch()
    if shot.shape == "strafe":
        strafe(shot, shifts)
    if shot.shape == "point":
        point_at(shot)
    else:
        shot.models_hit, shot.models_killed = fall_on(shot, shot.target, shifts)
        if shot.has_friends:
            shot.friends_hit, shot.friends_killed = fall_on(shot, shot.friends, shifts)
    note(shot, "Of the target, {0.models_hit} hit and {0.models_killed} killed.", shot)
    if shot.has_friends:
        note(shot, "Of the friends, {0.friends_hit} hit and {0.friends_killed} killed.", shot)


@rule
def land(shot: Shot) -> None:
    """The shot lands the rolled distance away, where the die points."""
    inches = roll_distance(shot, attack=0)
    shot.distance, shot.direct_hit = float(inches), inches == 0
    if inches > 0:
        rekey(shot, "direction")
        turn = uniform(shot) if shot.gun.any_direction else pick(shot, 3) * (1 / 3)
        note(shot, "  The die points to {:.0f} degrees.", 360 * turn)
        cosine, sine = bearing(turn)
        shot.x, shot.y = inches * cosine, inches * sine
    report(shot, LANDS, shot.gun, x=shot.gun.aim_x + shot.x, y=shot.gun.aim_y + shot.y)


@rule
def roll_distance(shot: Shot, attack: int) -> int:
    """Above level 0 a d4 may put it on its mark; otherwise the chart says how far it goes."""
    rekey(shot, "distance", attack)
    may_hit, needed = shot.gun.may_hit_directly, shot.rules.direct_on
    rolled = direct_hit_roll(shot, attack, may_hit)
    scatters = not may_hit or rolled > needed
    if not scatters:
        report(shot, ON_THE_MARK, shot.gun, roll=rolled, needed=needed)
    elif may_hit:
        note(shot, "  For a direct hit: {}, needing {} or less. It scatters.", rolled, needed)
    inches = min(max(0, scatter(shot, attack, scatters)), MAX_INCHES)
    if inches > 0 or (scatters and shot.gun.level > 0):
        report(shot, SCATTERS, shot.gun, amount=inches)
    return inches


@rule
def strafe(shot: Shot, shifts: list[int]) -> None:
    """Each attack scatters by itself along the row, forward or back. `shifts` gets how far."""
    for attack in range(shot.gun.attacks):
        note(shot, "Attack {}", attack + 1)
        inches = roll_distance(shot, attack + 1)
        rekey(shot, "forward or back", attack + 1)
        back = inches > 0 and pick(shot, 2) == 0
        shifts.append(-inches if back else inches)
        x, y = place_of(shot, attack, shifts), shot.gun.aim_y + shot.y
        if inches:
            way = "back from" if back else "forward of"
            note(shot, "  It falls {} its place in the row, at ({:z.2f}, {:z.2f}).", way, x, y)
        else:
            note(shot, "  It falls at its place in the row, ({:z.2f}, {:z.2f}).", x, y)


_COSINE = tuple((-1) ** n / math.factorial(2 * n) for n in reversed(range(8)))
_SINE = tuple((-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(8)))


@rule
def bearing(turn: float) -> tuple[float, float]:
    """The cosine and sine of a share of a full turn, to within 1e-14. Those of `math` would bar SIMD.

    Their series are summed for a quarter of the angle, which is then doubled twice.
    """
    angle = (turn - 1 if turn > 0.5 else turn) * (math.pi / 2)
    square, cosine, sine = angle * angle, _COSINE[0], _SINE[0]
    for term in range(1, 8):
        cosine, sine = cosine * square + _COSINE[term], sine * square + _SINE[term]
    sine *= angle
    for _ in range(2):
        cosine, sine = (cosine - sine) * (cosine + sine), 2 * sine * cosine
    return cosine, sine


# Which models it covers


@rule
def fall_on(shot: Shot, grid: Grid, shifts: list[int]) -> tuple[int, int]:
    """The pattern falls on a formation. Returns the models hit and killed; each counts once."""
    gun = shot.gun
    left = right = gun.aim_x + shot.x
    if shot.shape == "strafe":
        for attack in range(gun.attacks):
            place = place_of(shot, attack, shifts)
            left, right = min(left, place), max(right, place)
    y = gun.aim_y + shot.y
    reach, behind = gun.reach + SLACK, max(gun.reach, gun.tail) + SLACK
    low, high = left - (grid.x + reach), right - (grid.x - reach)
    first_column, columns = _between(grid, grid.columns, low, high, shot.most_columns)
    low, high = y - (grid.y + behind), y - (grid.y - reach)
    first_row, rows = (
        (0, grid.rows) if shot.all_rows else _between(grid, grid.rows, low, high, shot.most_rows)
    )
    rekey(shot, "wounds", grid.name)
    # In lanes all covered models suffer alike, and it is quicker to count them first. No die changes.
    is_told = is_heard(shot, COVERS) or is_heard(shot, WOUNDS) or is_heard(shot, KILLS)
    counted_first = 0 if is_told else shot.most_rows * shot.most_columns
    hit = killed = 0
    across = first_column * grid.spacing + (grid.x - gun.aim_x - shot.x)
    for up in range(shot.most_rows or rows):
        for along in range(shot.most_columns or columns):
            x, y = grid.x + (first_column + along) * grid.spacing, grid.y + (first_row + up) * grid.spacing
            hits, outer = hits_at(shot, across + along * grid.spacing, y - (gun.aim_y + shot.y), shifts)
            is_hit = (up < rows) & (along < columns) & (hits > 0 or outer)
            hit += is_hit
            if is_hit and not counted_first:
                killed += suffer(shot, grid, x, y, hits, outer)
    for model in range(counted_first):
        killed += suffer(shot, grid, grid.x, grid.y, hits=1, outer=False) & (model < hit)
    return hit, killed


@rule
def _between(grid: Grid, lines: int, low: float, high: float, most: int) -> tuple[int, int]:
    """The first, and the number, of the rows or columns that lie so many inches past the grid's first.

    If they are known to be so many at the `most`, it gives just that many, with those among them.
    """
    first = math.ceil(min(max(low * grid.per_inch, 0.0), float(max(0, lines - most))))
    last = math.floor(min(max(high * grid.per_inch, -1.0), lines - 1.0))
    return first, min(most, lines) if most else max(0, last + 1 - first)


@rule
def hits_at(shot: Shot, across: float, up: float, shifts: list[int]) -> tuple[int, bool]:
    """The hits of full power on a model so far from where the shot lands, and whether a double blast's
    large disc hits it too."""
    gun = shot.gun
    if shot.shape == "strafe":
        hits = 0
        for attack in range(gun.attacks):
            hits += in_disc(gun.aim_x + shot.x + across - place_of(shot, attack, shifts), up, gun.radius)
        return hits, False
    covered = in_disc(across, up, gun.radius) or (shot.shape == "template" and in_tail(gun, across, up))
    return int(covered), shot.shape == "double_blast" and in_disc(across, up, shot.assumed.large_radius)


@rule
def place_of(shot: Shot, attack: int, shifts: list[int]) -> float:
    """The x at which an attack of a strafe falls."""
    return shot.gun.aim_x + shot.x + attack * shot.assumed.strafe_step + shifts[attack]


@rule
def in_disc(across: float, up: float, radius: float) -> bool:
    return across * across <= (radius + TOLERANCE) * (radius + TOLERANCE) - up * up


@rule
def in_tail(gun: Gun, across: float, up: float) -> bool:
    """Whether a place is in the triangle between a template's tip and where its sides touch the disc."""
    if gun.tail == 0:
        return False
    from_tip, side = up + gun.tail, math.sqrt(gun.tail * gun.tail - gun.radius * gun.radius)
    inside = abs(across) * side - from_tip * gun.radius <= TOLERANCE * gun.tail
    return inside and from_tip >= -TOLERANCE and from_tip * gun.tail <= side * side


@rule
def point_at(shot: Shot) -> None:
    """A point hits one model in all: the nearest within a base's radius, the target's on a tie."""
    grid, friendly = shot.target, False
    x, y, gap = nearest(shot, grid)
    if shot.has_friends:
        friend_x, friend_y, friend_gap = nearest(shot, shot.friends)
        if friend_gap < gap - TOLERANCE:
            grid, friendly = shot.friends, True
            x, y, gap = friend_x, friend_y, friend_gap
    if gap > shot.gun.radius + TOLERANCE:
        return
    rekey(shot, "wounds", grid.name)
    killed = int(suffer(shot, grid, x, y, hits=1, outer=False))
    if friendly:
        shot.friends_hit, shot.friends_killed = 1, killed
    else:
        shot.models_hit, shot.models_killed = 1, killed


@rule
def nearest(shot: Shot, grid: Grid) -> tuple[float, float, float]:
    """The x and y of the model nearest to where the shot lands, and how far off it is."""
    x, y = shot.gun.aim_x + shot.x - grid.x, shot.gun.aim_y + shot.y - grid.y
    column = math.ceil(min(max(x * grid.per_inch, 0.0), grid.columns - 1.0) - 0.5)
    row = math.ceil(min(max(y * grid.per_inch, 0.0), grid.rows - 1.0) - 0.5)
    across, up = x - column * grid.spacing, y - row * grid.spacing
    return grid.x + column * grid.spacing, grid.y + row * grid.spacing, math.sqrt(across * across + up * up)


# Wounds


@rule
def suffer(shot: Shot, grid: Grid, x: float, y: float, hits: int, outer: bool) -> bool:
    """A model takes so many hits of full power, then any of a double blast's large disc. True if it dies."""
    report(shot, COVERS, shot.gun, grid, amount=hits + outer, x=x, y=y)
    gap = gap_at(shot, x, y)
    wounds = wound(shot, grid, shot.gun.power, gap) if hits else 0
    if shot.shape == "strafe":
        for _ in range(hits - 1):
            if wounds < grid.wounds:
                wounds += wound(shot, grid, shot.gun.power, gap)
    if outer and wounds < grid.wounds:
        wounds += wound(shot, grid, shot.gun.outer_power, gap)
    if wounds >= grid.wounds:
        report(shot, KILLS, shot.gun, grid, amount=1)
    return wounds >= grid.wounds


@rule
def gap_at(shot: Shot, x: float, y: float) -> float:
    """A model's inches from where the shot lands, or from the line of a strafe."""
    across = 0.0 if shot.shape == "strafe" else x - (shot.gun.aim_x + shot.x)
    up = y - (shot.gun.aim_y + shot.y)
    return math.sqrt(across * across + up * up)


@rule
def wound(shot: Shot, grid: Grid, strength: int, gap: float) -> int:
    """The wounds of one hit."""
    if not shot.plain_hits and shot.gun.snipes and kills_outright(shot, grid, strength, gap):
        return grid.wounds
    needed = grid.toughness
    rolled = wound_roll(shot, strength, needed, grid.wounds, grid.friendly, gap)
    if rolled < needed:
        note(shot, "  Strength {}: {}, needing {}. No wound.", strength, rolled, needed)
        return 0
    wounds = damage(shot, strength, grid.toughness, grid.wounds, grid.friendly, gap)
    if not shot.plain_dice:  # only a house rule can deal less than 0, and in the lanes the test is slow
        wounds = max(0, wounds)
    report(shot, WOUNDS, shot.gun, grid, amount=wounds, strength=strength, roll=rolled, needed=needed)
    return wounds + (0 if shot.plain_hits else poison(shot, grid))


@rule
def kills_outright(shot: Shot, grid: Grid, strength: int, gap: float) -> bool:
    rolled = sniper_roll(shot, strength, grid.toughness, grid.wounds, grid.friendly, gap)
    needed = shot.rules.sniper_kills_on
    if rolled >= needed:
        report(shot, SNIPES, shot.gun, grid, roll=rolled, needed=needed)
    else:
        note(shot, "  The sniper's roll: {}, needing {}. An ordinary hit.", rolled, needed)
    return rolled >= needed


@rule
def poison(shot: Shot, grid: Grid) -> int:
    """The further wounds of a toxic hit that has wounded. They are never doubled."""
    toxic = shot.toxic
    if toxic.wounds == 0:
        return 0
    rolled = throw(shot, shot.rules.toxic_die)
    if rolled < toxic.on:
        note(shot, "  Toxic: {}, needing {}. No more.", rolled, toxic.on)
        return 0
    report(shot, POISONS, shot.gun, grid, amount=toxic.wounds, roll=rolled, needed=toxic.on)
    return toxic.wounds
