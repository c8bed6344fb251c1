"""What the zombies do to the PCs: closing in, biting, ambushing and grabbing."""

from ...engine import (
    effect,
    formula,
    keep,
    moment,
    pick,
    pick_up_dice,
    rekey,
    report,
    roll,
    rule,
)
from . import events
from .characters import (
    begin_roll,
    damage_roll,
    defence_now,
    end_roll,
    harm,
    infect,
    is_able,
    is_present,
    open_die,
    shakes,
    shows_doubles,
    skill_roll,
    to_beat,
)
from .choices import pick_victim
from .horde import FAR, is_directed
from .state import Character, Fight, Zombie


@formula("speed")
def zombie_speed(fight: Fight, zombie: Zombie) -> int:
    """Its Speed, for moving, ambushing and grabbing."""
    return zombie.speed


@formula('if(rulings.zombie_attack = "1d6+speed", 1d6, 2d6) + if(rulings.zombie_attack = "2d6", 0, speed)')
def zombie_attack_roll(fight: Fight, attacker: Zombie, target: Character) -> int:
    """A zombie's attack. Its lost arms come off it."""
    ruling = fight.rules.rulings.zombie_attack
    total = open_die(fight, 6)
    if ruling != "1d6+speed":
        total += open_die(fight, 6)
    return total if ruling == "2d6" else total + attacker.speed


@formula("roll(damage_dice, damage_die)")
def zombie_damage(fight: Fight, attacker: Zombie, target: Character) -> int:
    """The damage of a zombie's hit."""
    return damage_roll(fight, attacker.kind.damage_dice)


@formula("infects and highest >= infects_on")
def bite_infects(fight: Fight, attacker: Zombie, target: Character, highest: int) -> bool:
    """Whether a hit infects a PC that survives it. `highest` is the highest damage die."""
    return attacker.kind.infects and highest >= fight.rules.infects_on


@formula("skill_dice + brains")
def ambush_roll(fight: Fight, target: Character, attacker: Zombie) -> int:
    """A PC's roll to see an ambush coming."""
    return skill_roll(fight, target.brains)


@formula("skill_dice + brawl")
def escape_roll(fight: Fight, target: Character, attacker: Zombie) -> int:
    """A PC's roll to break away. Shaking comes off it."""
    return skill_roll(fight, target.brawl)


@rule
def bite(fight: Fight, zombie: Zombie, victim: Character) -> None:
    if not zombie.blind:
        begin_roll(fight)
        total = zombie_attack_roll(fight, zombie, victim) - zombie.arms_lost * fight.rules.arm_penalty
        end_roll(fight)
        _strike(fight, zombie, victim, total, fight.natural, shows_doubles(fight))


@moment(attacker="attacks", target="is attacked")
def _strike(
    fight: Fight, attacker: Zombie, target: Character, total: int, natural: int, doubles: bool
) -> None:
    """A zombie has rolled its attack, and it hits or misses."""
    needed = to_beat(fight, defence_now(fight, target, attacker))
    if total >= needed:
        report(fight, events.BITE, attacker, target, roll=total, needed=needed)
        _hit(fight, attacker, target, total - needed, natural, doubles)
    else:
        report(fight, events.MISSED_BITE, attacker, target, roll=total, needed=needed)
        _miss(fight, attacker, target, needed - total, natural, doubles)


@moment(attacker="misses", target="is missed")
def _miss(
    fight: Fight, attacker: Zombie, target: Character, margin: int, natural: int, doubles: bool
) -> None:
    """A zombie's attack falls `margin` short."""


@moment(attacker="hits", target="is hit")
def _hit(fight: Fight, attacker: Zombie, target: Character, margin: int, natural: int, doubles: bool) -> None:
    """A zombie hits with `margin` to spare, deals its damage, and may infect."""
    pick_up_dice(fight)
    damage = zombie_damage(fight, attacker, target)
    highest = fight.highest_die
    harm(fight, target, damage, attacker)
    if bite_infects(fight, attacker, target, highest):
        infect(fight, target, attacker, "bite")


@effect()
def hit(fight: Fight, zombie: Zombie, target: Character) -> None:
    """It hits that PC with no roll: it deals its damage, and may infect."""
    if is_present(target):
        _hit(fight, zombie, target, 0, 0, False)


@rule
def _rekey_for(fight: Fight, zombie: Zombie) -> None:
    group = zombie.group
    rekey(fight, "zombie", fight.moment, group.name, -zombie.number if group.joined else zombie.number)


@rule
def _victim(fight: Fight, zombie: Zombie, directed: bool) -> Character:
    """A present PC. For `mindless` it is the weakest if the horde is directed, or else any."""
    if not fight.is_mindless:
        return pick_victim(fight, zombie, directed)
    if directed:
        return min(fight.present, key=lambda pc: pc.hp)
    return fight.present[pick(fight, len(fight.present))]


@effect("attack")
def bite_again(fight: Fight, zombie: Zombie, target: Character | None = None) -> None:
    """It makes its usual attack, from any distance: on its usual victim, if that PC is not present."""
    if fight.present:
        is_there = target is not None and is_present(target)
        bite(
            fight,
            zombie,
            target if target is not None and is_there else _victim(fight, zombie, is_directed(fight)),
        )


@rule
def zombies_act(fight: Fight) -> None:
    """Step 4: hostile threats come nearer, and those that were already in contact attack."""
    fight.directed, fight.horde_moved, fight.horde_upset = is_directed(fight), False, False
    if fight.house is not None and 2 * fight.threats < len(fight.horde):  # each turn would cost more
        keep(fight.horde, lambda zombie: zombie.threat)
    arrived, distance = fight.spare_zombies.taken, FAR
    for zombie in fight.threatening:
        if fight.house is not None and zombie.place >= arrived:  # a power's recruits wait a turn
            break
        if zombie.group.hostile:
            _act(fight, zombie)
        if zombie.distance < distance:
            fight.nearest, distance = zombie, zombie.distance
    if fight.horde_upset:
        fight.nearest = None
    if fight.horde_moved:
        report(fight, events.APPROACH, distance=distance)


@moment(zombie="acts")
def _act(fight: Fight, zombie: Zombie) -> None:
    """A hostile threat's step: it moves, or if it is in contact it attacks."""
    if zombie.distance > 0:
        if zombie.kind.weapon is not None:
            _fire(fight, zombie)
        _come_nearer(fight, zombie)
    elif fight.present and not zombie.blind:
        _rekey_for(fight, zombie)
        bite(fight, zombie, _victim(fight, zombie, fight.directed))


@rule(inline=False)
def _fire(fight: Fight, zombie: Zombie) -> None:
    """Any weapon but one for Brawl is used on the way. An explosive attacks the PCs next in the list too."""
    for weapon in fight.armoury:
        if (
            weapon.name == zombie.kind.weapon
            and weapon.skill != "brawl"
            and fight.present
            and not zombie.blind
        ):
            _rekey_for(fight, zombie)
            report(fight, events.FIRES, zombie, weapon=weapon)
            party, left = fight.party, fight.rules.assumed.blast_targets if weapon.explosive else 1
            first = party.index(_victim(fight, zombie, fight.directed))
            for step in range(len(party)):
                pc = party[(first + step) % len(party)]
                if left > 0 and is_present(pc):
                    left -= 1
                    bite(fight, zombie, pc)


@moment(zombie="moves")
def _come_nearer(fight: Fight, zombie: Zombie) -> None:
    """A zombie comes nearer by its Speed."""
    zombie.distance = max(0, zombie.distance - max(0, zombie_speed(fight, zombie)))
    fight.horde_moved = True


@rule(inline=False)
def ambush(fight: Fight) -> None:
    """Before turn 1 each zombie attacks a random PC, unless that PC sees it coming."""
    for place in range(len(fight.horde)):
        zombie = fight.horde[place]
        if not (fight.present and _can_grab(zombie)):
            continue
        _rekey_for(fight, zombie)
        victim = _victim(fight, zombie, directed=False)
        report(fight, events.AMBUSH, zombie, victim)
        if is_able(victim):
            total = ambush_roll(fight, victim, zombie)
            needed = to_beat(fight, roll(fight, fight.rules.pursuit_dice) + zombie_speed(fight, zombie))
            if total >= needed:
                report(fight, events.SPOTS, victim, zombie, roll=total, needed=needed)
                continue
            report(fight, events.SURPRISE, zombie, victim, roll=total, needed=needed)
        bite(fight, zombie, victim)


@rule
def _can_grab(zombie: Zombie) -> bool:
    return zombie.threat and zombie.distance == 0 and zombie.group.hostile


@rule(inline=False)
def break_away(fight: Fight, pc: Character) -> None:
    """A PC that fails to outdo the fastest zombie in contact is attacked, and gets away all the same."""
    fastest = None
    for zombie in fight.threatening:
        if _can_grab(zombie) and (fastest is None or zombie.speed > fastest.speed):
            fastest = zombie
    if fastest is None:
        return
    total = escape_roll(fight, pc, fastest) - shakes(fight, pc)
    needed = to_beat(fight, roll(fight, fight.rules.grab_dice) + zombie_speed(fight, fastest))
    if total >= needed:
        report(fight, events.BREAKS_AWAY, pc, fastest, roll=total, needed=needed)
        return
    report(fight, events.GRAB, fastest, pc, roll=total, needed=needed)
    for zombie in fight.horde:
        attacks = _can_grab(zombie) if fight.rules.rulings.failed_escape == "all" else zombie is fastest
        if attacks and pc.in_scene:
            bite(fight, zombie, pc)
