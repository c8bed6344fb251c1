"""What hits do to a model."""

from ..engine import note, rekey, rule
from ..fists_of_dice import throw
from . import events
from .state import Grid, Shot


@rule(inline=True)
def suffer(shot: Shot, grid: Grid, column: int, row: int, hits: int, outer: bool) -> bool:
    """A model takes so many hits of full power, then any of a double blast's large disc. True if it dies."""
    x, y = grid.x + column * grid.spacing, grid.y + row * grid.spacing
    note(shot, events.COVERED, grid.name, x, y, hits + outer)
    rekey(shot, "wounds", grid.name, column, row)
    wounds = 0
    for hit in range(hits + outer):
        wounds += wound(shot, grid, shot.gun.power if hit < hits else shot.gun.outer_power)
        if wounds >= grid.wounds:
            note(shot, events.DIES)
            return True
    return False


@rule(inline=True)
def wound(shot: Shot, grid: Grid, strength: int) -> int:
    """The wounds of one hit."""
    if not shot.plain_hits and shot.gun.snipes and kills_outright(shot):
        return grid.wounds
    rolled = throw(shot, shot.assumed.wound_die) + strength
    if rolled < grid.toughness:
        note(shot, events.NO_WOUND, strength, rolled, grid.toughness)
        return 0
    note(shot, events.WOUNDS, strength, rolled, grid.toughness, shot.gun.wounds)
    return shot.gun.wounds + (0 if shot.plain_hits else poison(shot))


@rule(inline=True)
def kills_outright(shot: Shot) -> bool:
    rolled, needed = throw(shot, shot.rules.sniper_die), shot.rules.sniper_kills_on
    note(shot, events.OUTRIGHT if rolled >= needed else events.NOT_OUTRIGHT, rolled, needed)
    return rolled >= needed


@rule(inline=True)
def poison(shot: Shot) -> int:
    """The further wounds of a toxic hit that has wounded. They are never doubled."""
    toxic = shot.toxic
    if toxic.wounds == 0:
        return 0
    rolled = throw(shot, shot.rules.toxic_die)
    note(shot, events.POISONED if rolled >= toxic.on else events.NOT_POISONED, rolled, toxic.on, toxic.wounds)
    return toxic.wounds if rolled >= toxic.on else 0
