"""What the PCs do to the zombies: choosing a weapon, hitting, and the hit chart."""

from ...engine import (
    die,
    effect,
    formula,
    moment,
    note,
    read,
    rekey,
    report,
    roll,
    rule,
    shortlist,
)
from . import events
from .characters import (
    MAX_DICE,
    begin_roll,
    damage_roll,
    end_roll,
    infect,
    is_able,
    is_present,
    open_roll,
    score_in,
    shakes,
    shows_doubles,
    skill_roll,
    to_beat,
)
from .choices import pick_target, pick_weapon, spends_a_charge, take_stock
from .freakouts import show_gore
from .horde import blind, distance_of, end_threat, nearest_threat, slow_to, upset
from .lookalikes import list_the_nearest, look_again
from .sheets import Wound
from .state import Character, Fight, Weapon, Zombie


@formula("true")
def can_use(fight: Fight, pc: Character, weapon: Weapon) -> bool:
    """Whether a PC can use a weapon that it holds. If not, it fights as if it had none."""
    return True


@rule
def _usable(fight: Fight, pc: Character, weapon: Weapon | None) -> Weapon | None:
    return weapon if weapon is not None and can_use(fight, pc, weapon) else None


@rule
def _charged(fight: Fight, pc: Character) -> Weapon | None:
    return _usable(fight, pc, pc.special) if pc.charges > 0 and not fight.blast else None


@rule
def _first_to_hand(fight: Fight, pc: Character, target: Zombie) -> Weapon | None:
    """The weapon that `nearest` takes."""
    if target.distance > 0:
        special = _charged(fight, pc)
        pc.charges -= special is not None
        return _usable(fight, pc, pc.ranged) if special is None else special
    weapon = _usable(fight, pc, pc.melee)
    if weapon is None and fight.rules.rulings.guns_in_melee:
        weapon = _usable(fight, pc, pc.ranged)
    return fight.punch if weapon is None else weapon


@rule
def _wanted(fight: Fight, weapon: Weapon | None) -> Weapon | None:
    return None if weapon is None or weapon.name in fight.shunned else weapon


@rule(inline=False)
def _take_aim(fight: Fight, pc: Character, given: Zombie | None) -> Weapon | None:
    """By the party's tactic. The target is left in the fight's `target`."""
    melee, gun = _usable(fight, pc, pc.melee), _usable(fight, pc, pc.ranged)
    special = _wanted(fight, _charged(fight, pc))
    take_stock(fight, pc, _wanted(fight, melee), _wanted(fight, gun), special)
    target = fight.target = pick_target(fight, pc) if given is None else given
    if target.distance == 0:
        return pick_weapon(fight, pc)
    if special is not None and spends_a_charge(fight, pc, special, target):
        pc.charges -= 1
        return special
    return fight.gun


@formula("skill_dice + skill")
def attack_roll(fight: Fight, attacker: Character, target: Zombie, weapon: Weapon, skill: int) -> int:
    """A PC's attack, where `skill` is its score for the weapon. Shaking comes off it."""
    return open_roll(fight, fight.rules.skill_dice) + skill


@formula("defense")
def zombie_defense(fight: Fight, target: Zombie, attacker: Character, weapon: Weapon) -> int:
    """The number that an attack must beat."""
    return target.kind.defense


@formula("weapon.dice")
def damage_dice(fight: Fight, attacker: Character, target: Zombie, weapon: Weapon) -> int:
    """How many damage dice a PC's hit rolls."""
    return weapon.dice


@formula("body")
def zombie_body(fight: Fight, target: Zombie, attacker: Character | None, weapon: Weapon | None) -> int:
    """What a damage die must reach."""
    body = target.kind.body
    return 0 if body is None else max(0, body)


@formula("roll(dice, roll(1, damage_die) >= needed)")
def wounds(fight: Fight, attacker: Character, target: Zombie, weapon: Weapon, dice: int, needed: int) -> int:
    """The damage dice that reach Body. One is enough, unless the weapon is explosive."""
    found = 0
    for _ in range(dice):
        found += die(fight, fight.rules.damage_die) >= needed
    return found


@formula("roll(dice, damage_die)")
def damage(fight: Fight, attacker: Character, target: Zombie, weapon: Weapon, dice: int) -> int:
    """A PC's damage to a zombie that has HP in place of Body."""
    return damage_roll(fight, dice)


@formula("hit_chart.die")
def hit_chart_roll(fight: Fight, attacker: Character | None, target: Zombie, weapon: Weapon | None) -> int:
    """The roll on the hit chart. Past either end it reads as that end."""
    return roll(fight, fight.rules.hit_chart.die)


@formula("experience_per_kill")
def experience_gained(fight: Fight, attacker: Character, target: Zombie) -> int:
    """For a destroyed zombie. One attack gives `experience_per_attack` at most."""
    return fight.rules.experience_per_kill


@formula("skill_dice + brains")
def bile_roll(fight: Fight, target: Character, attacker: Zombie) -> int:
    """A PC's roll to dodge bile."""
    return skill_roll(fight, target.brains)


@rule
def attack(fight: Fight, pc: Character, given: Zombie | None = None) -> None:
    """There must be a threat."""
    if fight.is_careless:
        target = nearest_threat(fight) if given is None else given
        weapon = _first_to_hand(fight, pc, target)
    else:
        weapon = _take_aim(fight, pc, given)
        target = fight.target
    if weapon is None:
        report(fight, events.WAITS, pc, cause="no ranged weapon")
        return
    rekey(fight, "attack", fight.moment, pc.name)
    begin_roll(fight)
    total = attack_roll(fight, pc, target, weapon, score_in(pc, weapon.skill)) - shakes(fight, pc)
    end_roll(fight)
    natural, doubles, earned, pc.earned = fight.natural, shows_doubles(fight), pc.earned, 0
    if weapon.explosive and not fight.blast:
        _blow_up(fight, pc, weapon, total, natural, doubles)
    elif not target.destroyed:
        _strike(fight, pc, target, weapon, total, natural, doubles)
    pc.earned = earned
    if given is not None or fight.is_careless:
        fight.is_sized_up = False
    else:
        look_again(fight, target)


@effect("attack")
def attack_again(fight: Fight, pc: Character, target: Zombie | None = None) -> None:
    """If it is able, it makes its usual attack: on a threat of its choice, if that zombie is none. An
    explosive always falls on the nearest few."""
    if is_able(pc) and fight.threats > 0:
        upset(fight)  # this may be in the middle of the zombies' step
        attack(fight, pc, target if target is not None and target.threat else None)


@rule(inline=False)
def _blow_up(fight: Fight, pc: Character, weapon: Weapon, total: int, natural: int, doubles: bool) -> None:
    """An explosive's one roll is against the nearest few threats, which are fixed first. Among those that
    are equally near, the thrower chooses."""
    count = min(fight.rules.assumed.blast_targets, fight.threats)
    if fight.is_careless:
        shortlist(fight.threatening, distance_of, count, into=fight.blast)
    while len(fight.blast) < count:
        list_the_nearest(fight)
        fight.blast.append(pick_target(fight, pc))
    for zombie in fight.blast:
        if not zombie.destroyed:
            _strike(fight, pc, zombie, weapon, total, natural, doubles)
    fight.blast.clear()
    fight.is_sized_up = False


@moment(attacker="attacks", target="is attacked")
def _strike(
    fight: Fight, attacker: Character, target: Zombie, weapon: Weapon, total: int, natural: int, doubles: bool
) -> None:
    """A PC has rolled its attack, and it hits or misses. An explosive attacks each of its targets."""
    needed = to_beat(fight, zombie_defense(fight, target, attacker, weapon))
    if total >= needed:
        report(fight, events.HIT, attacker, target, weapon=weapon, roll=total, needed=needed)
        _hit(fight, attacker, target, weapon, total - needed, natural, doubles)
    else:
        report(fight, events.MISS, attacker, target, weapon=weapon, roll=total, needed=needed)
        _miss(fight, attacker, target, weapon, needed - total, natural, doubles)


@moment(attacker="misses", target="is missed")
def _miss(
    fight: Fight,
    attacker: Character,
    target: Zombie,
    weapon: Weapon,
    margin: int,
    natural: int,
    doubles: bool,
) -> None:
    """A PC's attack falls `margin` short."""


@moment(attacker="hits", target="is hit")
def _hit(
    fight: Fight,
    attacker: Character,
    target: Zombie,
    weapon: Weapon,
    margin: int,
    natural: int,
    doubles: bool,
) -> None:
    """A PC hits with `margin` to spare, and rolls its damage."""
    dice = min(damage_dice(fight, attacker, target, weapon), MAX_DICE)
    if target.kind.hp is not None:
        _wear_down(fight, target, damage(fight, attacker, target, weapon, dice), attacker, weapon)
        return
    body = zombie_body(fight, target, attacker, weapon)
    count = wounds(fight, attacker, target, weapon, dice, body)
    told = events.WOUND if count > 0 else events.NO_WOUND
    report(fight, told, attacker, target, amount=count, weapon=weapon, body=body)
    if count > 0:
        wound(fight, target, attacker, weapon)
        if weapon.explosive:
            _wound_again(fight, attacker, target, weapon, min(count, MAX_DICE) - 1)


@rule(inline=False)
def _wound_again(fight: Fight, attacker: Character, target: Zombie, weapon: Weapon, times: int) -> None:
    for _ in range(times):
        wound(fight, target, attacker, weapon)


@effect("hurt")
def hurt_zombie(fight: Fight, zombie: Zombie, amount: int, attacker: Character | None = None) -> None:
    """One with HP loses so many. Any other is wounded if the amount reaches its Body."""
    if zombie.kind.hp is not None:
        _wear_down(fight, zombie, amount, attacker, None)
    elif amount >= zombie_body(fight, zombie, attacker, None):
        wound(fight, zombie, attacker, None)
    else:
        note(fight, "    {} damage does not reach the Body of {}.", amount, zombie)


@rule(inline=False)
def _wear_down(
    fight: Fight, zombie: Zombie, amount: int, pc: Character | None, weapon: Weapon | None
) -> None:
    if amount > 0 and not zombie.destroyed:
        _lose_hp(fight, pc, zombie, weapon, amount)


@moment(attacker="hurts", target="is hurt")
def _lose_hp(
    fight: Fight, attacker: Character | None, target: Zombie, weapon: Weapon | None, amount: int
) -> None:
    """A zombie that has HP in place of Body loses some. By the time of a `do`, it may be destroyed."""
    target.hp = max(0, target.hp - amount)
    report(fight, events.DAMAGE, attacker, target, amount=amount, weapon=weapon)
    if target.hp == 0:
        destroy(fight, target, attacker, weapon)


@effect()
def wound(
    fight: Fight, zombie: Zombie, attacker: Character | None = None, weapon: Weapon | None = None
) -> None:
    """One roll on the hit chart."""
    if not zombie.destroyed:
        result = read(fight.rules.hit_chart, hit_chart_roll(fight, attacker, zombie, weapon))
        _maim(fight, attacker, zombie, weapon, result)  # type: ignore[arg-type]


@moment(attacker="wounds", target="is wounded")
def _maim(
    fight: Fight, attacker: Character | None, target: Zombie, weapon: Weapon | None, result: Wound
) -> None:
    """A zombie with Body suffers a `result` of the hit chart. One with HP is hurt instead."""
    rules = fight.rules
    if result == "blind":
        harmless = rules.rulings.blind == "harmless"
        report(fight, events.BLIND_AND_OUT if harmless else events.BLIND, attacker, target, weapon=weapon)
        blind(fight, target, True)
    elif result == "leg_off":
        if target.legs_lost < rules.legs:
            target.legs_lost += 1
            speed = max(0, target.speed - rules.leg_penalty)
            report(fight, events.LEG_OFF, attacker, target, weapon=weapon, speed=speed)
            slow_to(fight, target, speed)
        else:
            note(fight, "    {} has no leg left to lose.", target)
    elif result == "head_hit":
        report(fight, events.HEAD_HIT, attacker, target, weapon=weapon)
        destroy(fight, target, attacker, weapon)
    else:
        _tear(fight, attacker, target, weapon, result)


@rule
def _tear(fight: Fight, pc: Character | None, zombie: Zombie, weapon: Weapon | None, result: Wound) -> None:
    """An arm off, or gore. Mostly nothing more comes of it, so `&` and `|` spare a branch on which it was."""
    loses_arm = (result == "arm_off") & (zombie.arms_lost < fight.rules.arms)
    zombie.arms_lost += loses_arm
    _tell_of_tear(fight, pc, zombie, weapon, result, loses_arm)
    if fight.rules.rulings.cut_in_half != "fights_on":
        _rule_on_halves(fight, pc, zombie, weapon, result)
    is_gore = (result == "disembowelled") | (result == "cut_in_half")
    sight = fight.guts if result == "disembowelled" else fight.halves
    if is_gore & (len(sight.new_to) > 0):
        show_gore(fight, sight, pc)


@rule
def _tell_of_tear(
    fight: Fight, pc: Character | None, zombie: Zombie, weapon: Weapon | None, result: Wound, loses_arm: bool
) -> None:
    if loses_arm:
        report(
            fight,
            events.ARM_OFF,
            pc,
            zombie,
            weapon=weapon,
            penalty=zombie.arms_lost * fight.rules.arm_penalty,
        )
    elif result == "arm_off":
        note(fight, "    {} has no arm left to lose.", zombie)
    elif result == "disembowelled":
        report(fight, events.DISEMBOWELLED, pc, zombie, weapon=weapon)
    elif result == "cut_in_half":
        report(fight, events.CUT_IN_HALF, pc, zombie, weapon=weapon)


@rule(inline=False)
def _rule_on_halves(
    fight: Fight, pc: Character | None, zombie: Zombie, weapon: Weapon | None, result: Wound
) -> None:
    if result == "cut_in_half" and fight.rules.rulings.cut_in_half == "crawls":
        slow_to(fight, zombie, 0)
    elif result == "cut_in_half":
        destroy(fight, zombie, pc, weapon)


@effect()
def destroy(
    fight: Fight, zombie: Zombie, attacker: Character | None = None, weapon: Weapon | None = None
) -> None:
    """It is destroyed, which counts as the PC's kill."""
    if not zombie.destroyed:
        _fall(fight, attacker, zombie, weapon)


@moment(attacker="destroys", target="is destroyed")
def _fall(fight: Fight, attacker: Character | None, target: Zombie, weapon: Weapon | None) -> None:
    """A zombie is destroyed."""
    report(fight, events.KILL, attacker, target, weapon=weapon)
    count_kill(fight, attacker, target)
    if target.kind.bile is not None and target.distance == 0:
        _burst(fight, target, target.kind.bile)


@rule
def count_kill(fight: Fight, attacker: Character | None, target: Zombie) -> None:
    end_threat(fight, target)
    fight.kills += not target.destroyed
    target.destroyed = True
    if attacker is not None:
        most = fight.rules.experience_per_attack - max(0, attacker.earned)
        gained = min(experience_gained(fight, attacker, target), most)
        attacker.kills += 1
        if attacker.earned >= 0:
            attacker.earned = max(0, attacker.earned + gained)
        attacker.experience += gained


@rule(inline=False)
def _burst(fight: Fight, zombie: Zombie, bile: int) -> None:
    """Bile infects every present PC whose Brains roll does not beat it."""
    for pc in fight.party:
        if is_present(pc):
            total, needed = bile_roll(fight, pc, zombie), to_beat(fight, bile)
            if total >= needed:
                report(fight, events.DODGES_BILE, pc, zombie, roll=total, needed=needed)
            else:
                report(fight, events.SPLASH, zombie, pc, roll=total, needed=needed)
                infect(fight, pc, zombie, "bile")
