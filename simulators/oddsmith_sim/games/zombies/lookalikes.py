"""Sizing up the scene for a choice. Zombies that look alike are one option, however many they are."""

from ...engine import member_after, rule
from .horde import FAR
from .state import Fight, Zombie

_GONE = -1


@rule
def _look_of(zombie: Zombie) -> int:
    """All in which it may differ from the others of its group, each part within its limit."""
    if not zombie.threat:
        return _GONE
    look = (zombie.greatest_hp - zombie.hp) * 1024 + zombie.distance
    return (((look * 128 + zombie.speed) * 32 + zombie.arms_lost) * 32 + zombie.legs_lost) * 2 + zombie.blind


@rule
def _bites(zombie: Zombie) -> bool:
    return zombie.threat & (zombie.distance == 0) & zombie.group.hostile & (not zombie.blind)


@rule
def _is_up_to_date(fight: Fight) -> bool:
    house = fight.house
    return fight.is_sized_up and (house is None or house.changes == fight.house_changes)


@rule
def size_up(fight: Fight) -> None:
    """Once in the PCs' step is enough, unless someone comes or goes, or a power acts."""
    if not _is_up_to_date(fight):
        _look_round(fight)
        house = fight.house
        fight.is_sized_up, fight.house_changes = True, 0 if house is None else house.changes


@rule(inline=False)
def _look_round(fight: Fight) -> None:
    defence, weakest = 0, 0
    for pc in fight.present:
        defence += pc.run + pc.brawl
        weakest = pc.hp if weakest == 0 else min(weakest, pc.hp)
    count = max(1, len(fight.present))
    fight.defence, fight.weakest_hp = fight.rules.base_defense + int(defence / count + 0.5), weakest
    distinct, group, first, last, biters = fight.distinct, fight.undead, 0, _GONE, 0
    distinct.clear()
    for zombie in fight.threatening:
        look = zombie.look = _look_of(zombie)
        biters += _bites(zombie)
        if zombie.group is not group:
            group, first, last = zombie.group, len(distinct), _GONE
        if look != last:
            last, is_known = look, False
            for each in range(first, len(distinct)):
                is_known |= distinct[each].look == look
            if not is_known:
                distinct.append(zombie)
    fight.biters = biters


@rule(inline=False)
def list_the_nearest(fight: Fight) -> None:
    """In place of all the threats, the nearest that a blast has not yet taken in."""
    distinct, nearest, fight.is_sized_up = fight.distinct, FAR, False
    for zombie in fight.threatening:
        if zombie.distance <= nearest and zombie not in fight.blast:
            if zombie.distance < nearest:
                distinct.clear()
            nearest = zombie.distance
            _list(distinct, zombie)


@rule
def look_again(fight: Fight, target: Zombie) -> None:
    """After an attack that can have changed this one alone."""
    if _is_up_to_date(fight) and _look_of(target) != target.look:
        _replace(fight, target)


@rule(inline=False)
def _replace(fight: Fight, target: Zombie) -> None:
    """The next that looks as it did takes its place."""
    was = target.look
    fight.biters += _bites(target) - (target.distance == 0 and target.group.hostile and was % 2 == 0)
    fight.distinct.remove(target)
    target.look = _look_of(target)
    other = member_after(fight.threatening, target.place)
    while other is not None and not (other.look == was and other.group is target.group):
        other = member_after(fight.threatening, other.place)
    if other is not None:
        _list(fight.distinct, other)
    if target.threat:
        _list(fight.distinct, target)


@rule
def _list(distinct: list[Zombie], zombie: Zombie) -> None:
    """In the horde's order, and only the first of those that look alike."""
    before = 0
    for place in range(len(distinct)):
        other = distinct[place]
        if other.look == zombie.look and other.group is zombie.group:
            if other.place <= zombie.place:
                return
            distinct.pop(place)
            break
        before += other.place < zombie.place
    distinct.insert(before, zombie)
