"""Striking and shooting, and what they cost in stands and leaders."""

from ...engine import die, formula, include, moment, note, rekey, report, roll_count, rule
from . import events
from .forces import MAX_STANDS
from .lines import in_line, is_on_field, leave_line
from .state import Battle, Blow, Unit
from .units import edge, is_fated, lose_stands, melee_edge, share_of


@formula("min(stands, assumed.frontage)")
def blows(battle: Battle, attacker: Unit, target: Unit, blow: Blow) -> int:
    """How many dice it rolls to hit, up to 1,000."""
    return min(attacker.stands, battle.rules.assumed.frontage)


@formula("roll(1, assumed.attack_die)")
def attack_die(battle: Battle, attacker: Unit, target: Unit, blow: Blow) -> int:
    """One of those dice, with nothing added: its top always hits, and 1 never does."""
    return die(battle, battle.rules.assumed.attack_die)


@formula("bonus")
def hit_bonus(battle: Battle, attacker: Unit, target: Unit, blow: Blow, bonus: int) -> int:
    """Added to each of those dice. `bonus` is its edge, and all else that the game adds."""
    return bonus


@formula("armor_class")
def armor_class(battle: Battle, target: Unit, attacker: Unit, blow: Blow) -> int:
    """Its armour class against these blows; lower is harder to hit."""
    return target.sheet.armor_class


@formula("damage")
def damage(battle: Battle, attacker: Unit, target: Unit, blow: Blow) -> int:
    """What one hit does. Every `hit_dice` of it cost the target a stand."""
    return roll_count(battle, attacker.sheet.damage)


@formula("roll(1, assumed.attack_die)")
def save_roll(battle: Battle, target: Unit, attacker: Unit) -> int:
    """A leader's roll to save, before its edge."""
    return die(battle, battle.rules.assumed.attack_die)


@rule
def _dice(battle: Battle, unit: Unit, target: Unit, blow: Blow) -> int:
    return min(max(blows(battle, unit, target, blow), 0), MAX_STANDS)


@rule
def _roll_to_hit(battle: Battle, unit: Unit, target: Unit, blow: Blow, bonus: int) -> tuple[int, int, int]:
    """Returns the roll that was needed, the hits, and how many rolls were high enough to reach a leader."""
    assumed = battle.rules.assumed
    bonus += unit.to_hit + battle.rules.broken.hit_at * (target.state == "broken")
    bonus = hit_bonus(battle, unit, target, blow, bonus) + armor_class(battle, target, unit, blow)
    needed = min(max(unit.sheet.thac0 - bonus, 2), assumed.attack_die)
    hits = at_leader = 0
    for _ in range(_dice(battle, unit, target, blow)):
        face = attack_die(battle, unit, target, blow)
        hits += face >= needed
        at_leader += face >= assumed.leader_risk_on
    return needed, hits, at_leader


@rule
def _deal(battle: Battle, unit: Unit, target: Unit, blow: Blow, hits: int) -> None:
    """The damage waits on the target, since all blows fall at the same time."""
    if unit.sheet.is_plain:  # the usual case, spared a branch on each hit
        target.hits += hits
    elif hits > 0:
        _hit(battle, unit, target, blow, hits)


@moment(attacker="hits", target="is hit")
def _hit(battle: Battle, attacker: Unit, target: Unit, blow: Blow, hits: int) -> None:
    """One round's blows or shots make so many `hits`, at least 1, and their damage is rolled."""
    total = 0
    for _ in range(hits):
        total += max(0, damage(battle, attacker, target, blow))
    if total != hits:
        note(battle, "    That does {} damage.", total)
    target.hits += total


@rule
def _leader_saves(battle: Battle, unit: Unit, enemy: Unit, times: int) -> None:
    needed = unit.sheet.save - melee_edge(battle, unit) - battle.rules.broken.saves * (unit.state == "broken")
    for _ in range(times):
        face = save_roll(battle, unit, enemy)
        if face < needed:
            report(battle, events.LEADER_FALLS, enemy, unit, roll=face, needed=needed)
            lose_leader(battle, unit, enemy)
            return
        report(battle, events.LEADER_SAVES, unit, enemy, roll=face, needed=needed)


@moment(target="loses its leader", attacker="kills a leader")
def lose_leader(battle: Battle, target: Unit, attacker: Unit | None) -> None:
    """Its leader falls, and it checks in the next losses step to begin."""
    target.has_leader, target.leader_fell_in = False, battle.next_losses
    include(target.side.with_losses, target)


@rule
def strike(battle: Battle, unit: Unit, target: Unit, blow: Blow) -> None:
    is_able = unit.state == "steady" or (blow == "parting" and unit.state == "retreating")
    if is_able and is_on_field(target):
        _strike(battle, unit, target, blow)


@moment(attacker="strikes", target="is struck")
def _strike(battle: Battle, attacker: Unit, target: Unit, blow: Blow) -> None:
    """One round of melee blows. Stands are lost only when the enemy has struck too."""
    rules, bonus, is_parting = battle.rules, melee_edge(battle, attacker), blow == "parting"
    if is_parting:  # no charge or set bonus, and no risk to leaders
        rekey(battle, "parting blow", battle.turn, attacker.key, target.key)
        bonus += rules.retreat.to_hit * (attacker.state == "retreating")
    else:
        rekey(battle, "strike", battle.turn, attacker.key)
        bonus += rules.assumed.charge_bonus * (attacker.charged_in == battle.turn)
        bonus += rules.assumed.rear_bonus * (blow == "rear")
    needed, hits, at_leader = _roll_to_hit(battle, attacker, target, blow, bonus)
    report(battle, events.STRIKES, attacker, target, amount=hits, needed=needed)
    if attacker.set_weapons_in == battle.turn and hits > 0 and not is_parting:
        hits *= rules.assumed.set_weapons
        note(battle, "    Its weapons are set, so that counts as {} hits.", hits)
    _deal(battle, attacker, target, blow, hits)
    if at_leader > 0 and target.has_leader and not is_parting and in_line(target):
        _leader_saves(battle, target, attacker, at_leader)


@rule
def _shoot_if_able(battle: Battle, unit: Unit, target: Unit) -> None:
    if unit.state != "steady" or battle.turn <= battle.dark_through or is_fated(battle, unit, "fatigue"):
        return
    light = battle.rules.fate.dark_skies_range if battle.turn <= battle.dim_through else 1.0
    if unit.line.file.gap <= share_of(unit.sheet.range, light) and in_line(target):
        shoot(battle, unit, target)


@moment(attacker="shoots", target="is shot at")
def shoot(battle: Battle, attacker: Unit, target: Unit) -> None:
    """One round of shots."""
    rekey(battle, "shoot", battle.turn, attacker.key)
    if battle.turn == battle.hush_in:
        volleys = battle.rules.fate.hush_volleys if is_fated(battle, attacker, "hush") else 1
        hits = _dice(battle, attacker, target, "shot") * volleys
        report(battle, events.SHOOTS_IN_HUSH, attacker, target, amount=hits)
    else:
        needed, hits, _ = _roll_to_hit(battle, attacker, target, "shot", edge(battle, attacker))
        report(battle, events.SHOOTS, attacker, target, amount=hits, needed=needed)
    _deal(battle, attacker, target, "shot", hits)


@rule
def take_hits(battle: Battle, unit: Unit, enemy: Unit | None) -> None:
    """A unit loses a stand for every `hit_dice` of damage. The `enemy` in front has the credit, whoever else
    struck."""
    count, unit.hits = unit.hits // unit.sheet.hit_dice, unit.hits % unit.sheet.hit_dice
    take_losses(battle, unit, count, enemy)


@rule
def take_losses(battle: Battle, unit: Unit, count: int, enemy: Unit | None) -> None:
    if count > 0 and unit.state != "gone":
        if unit.stands > 0:  # it has none only if a power has stood in for its destruction
            _lose(battle, unit, enemy, min(count, unit.stands))
        if unit.stands == 0 and unit.state != "gone":  # type: ignore[comparison-overlap]
            _fall(battle, unit, enemy)


@moment(target="loses stands", attacker="inflicts losses")
def _lose(battle: Battle, target: Unit, attacker: Unit | None, lost: int) -> None:
    """It loses so many, at least 1, to blows or to a power. If none is left, it is destroyed next."""
    target.side.stands_lost += lose_stands(battle, target, lost)
    report(battle, events.STANDS_LOST, attacker, target, amount=lost)


@moment(target="is destroyed", attacker="destroys")
def _fall(battle: Battle, target: Unit, attacker: Unit | None) -> None:
    """It has no stand left."""
    report(battle, events.DESTROYED, attacker, target)
    leave_line(battle, target, "gone")


@rule
def _end_blows(battle: Battle, was_striking: bool) -> None:
    """Powers may have hurt anyone meanwhile, or have parted a unit from the enemy that hit it."""
    battle.is_striking = was_striking
    if battle.house is not None and not was_striking:
        for unit in battle.units:
            if unit.hits >= unit.sheet.hit_dice:
                take_hits(battle, unit, None)


@rule
def parting_blows(battle: Battle, unit: Unit, enemy: Unit) -> None:
    """A retreating unit trades one round."""
    was_striking, battle.is_striking = battle.is_striking, True
    strike(battle, unit, enemy, "parting")
    strike(battle, enemy, unit, "parting")
    take_hits(battle, unit, enemy)
    take_hits(battle, enemy, unit)
    _end_blows(battle, was_striking)


@rule
def exchange_blows(battle: Battle) -> None:
    """Step 3. Rear attackers come first, and cannot be hit; so each file can then be settled by itself."""
    battle.is_striking = True
    battle.candidates.clear()
    for unit in battle.rear_attackers:  # a power may shorten that list
        battle.candidates.append(unit)
    for unit in battle.candidates:
        if unit.attacking is not None:
            strike(battle, unit, unit.attacking, "rear")
    for line in battle.red.manned:
        red, blue, gap = line.front, line.facing.front, line.file.gap
        if red is None or blue is None:
            continue
        if gap == 0:
            strike(battle, red, blue, "melee")
            strike(battle, blue, red, "melee")
        elif gap <= max(red.sheet.range, blue.sheet.range):
            _shoot_if_able(battle, red, blue)
            _shoot_if_able(battle, blue, red)
        else:
            continue
        take_hits(battle, red, blue)
        take_hits(battle, blue, red)
    _end_blows(battle, False)
