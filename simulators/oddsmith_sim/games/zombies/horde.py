"""The zombies of a scene: arriving, reacting, and which of them are threats."""

from typing import Annotated

from ...engine import (
    Among,
    effect,
    exclude,
    formula,
    include,
    member_after,
    moment,
    note,
    read,
    rekey,
    renew,
    report,
    restock,
    roll,
    roll_count,
    rule,
    take,
)
from . import events
from .scenario import MAX_DRAWN
from .sheets import ZombieType
from .state import Character, Fight, Group, Zombie

FAR = 1_000_000

_AS_THE_SCENE = 999_999


@rule
def clear_horde(fight: Fight) -> None:
    script = fight.script
    for zombie in fight.threatening:
        exclude(fight.threatening, zombie)
    fight.horde.clear()
    fight.groups.clear()
    restock(fight.spare_zombies)
    restock(fight.spare_groups)
    fight.threats = fight.drawn = fight.undead.threats = 0
    _form(fight.reinforcements, script.sheet.reinforcement, script.reinforcement, hostile=True)
    for group in fight.summoned:
        _form(group, group.name, group.kind, hostile=True)


@rule
def gather_horde(fight: Fight) -> None:
    """Roll the scene's horde. A type whose count rolls 0 is absent."""
    script = fight.script
    distance = 0 if script.sheet.ambush else script.sheet.distance
    for pack in script.packs:
        rekey(fight, "horde", fight.moment, pack.name)
        count = roll_count(fight, pack.count)
        if count > 0:
            group = take(fight.spare_groups)
            fight.groups.append(group)
            _form(group, pack.name, pack.kind, hostile=script.sheet.ambush)
            report(fight, events.ARRIVAL, group, amount=count, distance=distance)
            _spawn(fight, group, count, distance)
        else:
            note(fight, "Horde: no {}.", pack.name)


@rule
def _form(group: Group, name: str, kind: ZombieType, hostile: bool) -> None:
    group.name, group.kind, group.hostile = name, kind, hostile
    group.has_horrified = False
    group.size = group.threats = 0


@rule
def _spawn(fight: Fight, group: Group, count: int, distance: int) -> None:
    kind = group.kind
    threat = distance == 0 or kind.speed > 0
    before, first = group.size, len(fight.horde)
    for each in range(count):
        zombie = take(fight.spare_zombies)
        zombie.group, zombie.kind, zombie.number = group, kind, before + each + 1
        zombie.distance, zombie.speed, zombie.threat = distance, kind.speed, threat
        zombie.arms_lost = zombie.legs_lost = zombie.hp = 0
        zombie.blind = zombie.destroyed = zombie.gone = False
        if kind.hp is not None:
            zombie.hp = max(1, roll(fight, kind.hp))
            note(fight, "  {0} has {0.hp} HP.", zombie)
        zombie.greatest_hp = zombie.hp
        fight.horde.append(zombie)
        if threat:
            include(fight.threatening, zombie)
    group.first = fight.horde[first]
    if fight.threats == 0:  # later comers are no nearer than those before them
        fight.nearest = group.first
    group.size += count
    group.threats += count * threat
    fight.threats += count * threat
    fight.is_sized_up = False
    if fight.house is not None:
        upset(fight)
        if fight.scene > 1 or fight.feature > 1:  # else the records are new
            for place in range(first, first + count):
                renew(fight, fight.horde[place])
        for place in range(first, first + count):
            _arrive(fight, fight.horde[place])


@moment(zombie="arrives")
def _arrive(fight: Fight, zombie: Zombie) -> None:
    """A zombie has been placed in the scene, with the horde or later."""


@rule(inline=False)
def rise(fight: Fight, pc: Character) -> None:
    """A PC that has turned joins the scene, hostile and in contact."""
    report(fight, events.RISES, pc, type=fight.undead.name)
    for place, each in enumerate(fight.party):
        if each is pc:
            fight.undead.size = MAX_DRAWN + place
    rekey(fight, "rise", fight.moment, pc.name)
    _spawn(fight, fight.undead, 1, 0)


@effect()
def reinforce(fight: Fight, count: int = 1) -> None:
    """So many of the scene's reinforcements come, within `assumed.max_reinforcements`."""
    _draw(fight, fight.reinforcements, count, fight.script.sheet.distance)


@effect()
def summon(
    fight: Fight, type: Annotated[str, Among("bestiary")], count: int = 1, distance: int = _AS_THE_SCENE
) -> None:
    """Reinforcements of this type come, within the same limit; by default, at the scene's distance."""
    for group in fight.summoned:
        if group.name == type:
            joined = fight.reinforcements if fight.reinforcements.name == type else group
            _draw(
                fight,
                joined,
                count,
                fight.script.sheet.distance if distance == _AS_THE_SCENE else min(max(0, distance), 1000),
            )


@rule(inline=False)
def _draw(fight: Fight, group: Group, count: int, distance: int) -> None:
    most = fight.rules.assumed.max_reinforcements
    if count > most - fight.drawn:
        note(fight, "    A scene has at most {} reinforcements.", most)
        count = most - fight.drawn
    if count > 0:
        fight.drawn += count
        report(fight, events.REINFORCEMENTS, group, amount=count, distance=distance)
        _spawn(fight, group, count, distance)
    else:
        note(fight, "    It draws nothing.")


@rule
def upset(fight: Fight) -> None:
    """Any zombie may now be the nearest."""
    fight.nearest, fight.horde_upset = None, True


@rule
def move_to(fight: Fight, zombie: Zombie, distance: int) -> None:
    zombie.distance = min(max(0, distance), 1000)
    upset(fight)
    slow_to(fight, zombie, zombie.speed)


@rule
def slow_to(fight: Fight, zombie: Zombie, speed: int) -> None:
    zombie.speed = min(max(0, speed), 100)
    if zombie.speed == 0 and zombie.distance > 0:
        report(fight, events.STRANDED, None, zombie)
        end_threat(fight, zombie)


@rule
def blind(fight: Fight, zombie: Zombie, is_blind: bool) -> None:
    zombie.blind = is_blind
    if is_blind and fight.rules.rulings.blind == "harmless":
        end_threat(fight, zombie)


@rule
def rouse(fight: Fight, zombie: Zombie, hostile: bool) -> None:
    zombie.group.hostile |= hostile


@effect("leave")
def walk_away(fight: Fight, zombie: Zombie) -> None:
    """It is out of the scene for good, though not destroyed."""
    note(fight, "    {} leaves the scene.", zombie)
    _send_away(fight, zombie)


@rule
def _send_away(fight: Fight, zombie: Zombie) -> None:
    zombie.gone = True
    end_threat(fight, zombie)


@rule(inline=False)
def send_off(fight: Fight, group: Group) -> None:
    """All of it, with those that are no threat, and so no longer in the horde's list."""
    for place in range(fight.spare_zombies.taken):
        if fight.spare_zombies.records[place].group is group:
            _send_away(fight, fight.spare_zombies.records[place])


@rule
def end_threat(fight: Fight, zombie: Zombie) -> None:
    zombie.group.threats -= zombie.threat
    fight.threats -= zombie.threat
    zombie.threat = False
    exclude(fight.threatening, zombie)


@rule
def distance_of(zombie: Zombie) -> int:
    return zombie.distance


@rule
def nearest_threat(fight: Fight) -> Zombie:
    """There must be one. Of those that are equally near, it is the first listed."""
    last = fight.nearest
    return last if last is not None and last.threat else _find_nearest(fight, last)


@rule
def _find_nearest(fight: Fight, last: Zombie | None) -> Zombie:
    """Mostly the next in the list is as near as the last was."""
    threats = fight.threatening
    found = None if last is None else member_after(threats, last.place)
    while found is not None and last is not None and found.distance > last.distance:
        found = member_after(threats, found.place)
    fight.nearest = nearest = min(threats, key=distance_of) if found is None else found
    return nearest


@rule
def is_directed(fight: Fight) -> bool:
    """Whether a hostile threat directs the horde."""
    if not fight.has_director:
        return False
    for group in fight.groups:
        if group.kind.directs and group.hostile and group.threats > 0:
            return True
    for group in fight.summoned:
        if group.kind.directs and group.threats > 0:
            return True
    for group in (fight.reinforcements, fight.undead):
        if group.kind.directs and group.threats > 0:
            return True
    return False


@rule
def react(fight: Fight) -> None:
    """Step 1: each undecided group that still has a threat rolls its reaction."""
    undecided = False
    for group in fight.groups:
        if not group.hostile and group.threats > 0:
            _roll_reaction(fight, group)
            undecided = True
    if undecided and is_directed(fight):
        for group in fight.groups:
            if not group.hostile and group.threats > 0:
                group.hostile = True
                report(fight, events.DIRECTED, None, group)


@formula("reaction_chart.die + react")
def zombie_reaction_roll(fight: Fight, zombie: Zombie) -> int:
    """A group's roll on the reaction chart, which its first zombie makes."""
    return roll(fight, fight.rules.reaction_chart.die) + zombie.kind.react


@rule
def _roll_reaction(fight: Fight, group: Group) -> None:
    rekey(fight, "reaction", fight.moment, group.name)
    assert group.first is not None
    total = zombie_reaction_roll(fight, group.first)
    reaction = read(fight.rules.reaction_chart, total)
    if reaction == "undecided":
        report(fight, events.UNDECIDED, group, roll=total, reaction=reaction)
    elif reaction == "hostile":
        report(fight, events.HOSTILE, group, roll=total, reaction=reaction)
        group.hostile = True
    elif reaction == "howls":
        report(fight, events.HOWLS, group, roll=total, reaction=reaction)
        group.hostile = True
        reinforce(fight, roll_count(fight, fight.rules.assumed.howl_draws))
    else:
        report(fight, events.LEAVES, group, roll=total, reaction=reaction)
        send_off(fight, group)
