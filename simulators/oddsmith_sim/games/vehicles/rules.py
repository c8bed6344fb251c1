"""One gun fires at one vehicle until it is out.

A single shot is played in SIMD lanes, many trials at once. So that the same rules suit that, they roll with
`throw_if` where they could branch, and their loops can be given a fixed length.
"""

from ...engine import Event, formula, is_heard, note, read, rekey, report, rule
from ..fists_of_dice import throw, throw_if, total
from .scenario import Vehicle
from .state import DAMAGED, DESTROYED, Engagement, Gun, Result

SHOT = Event[None, None]("turn", "Shot {amount}")
END = Event[None, None]("end")
"""It and `SHOT` have the `crew` that is left, and the `parts` that work."""
IDLE = Event[Vehicle, None]("idle")
"""After a shot, the vehicle is still in action but could not fire back, for some `cause`."""
HITS = Event[Gun, Vehicle]("hit", "  To hit: {roll}, needing {needed}. A hit.")
MISSES = Event[Gun, Vehicle]("miss", "  To hit: {roll}, needing {needed}. A miss.")
CORRODES = Event[Gun, Vehicle]("acid", "  Acid brings the armour down to {armor}.")
RESULT = Event[Gun, Vehicle](
    "result", "  Damage {roll} against armour {armor} is a margin of {margin}: {result}."
)
HEADSHOT = Event[Gun, Vehicle](
    "kill", "  Through to the crew: {roll}, needing {needed}. One of them is killed."
)
KILLS = Event[Gun, Vehicle](
    "kill", "    Strength {strength} against {who}: {roll}, needing {needed}. Killed."
)
STUNS = Event[Gun, Vehicle]("stun", "    The crew is stunned: {roll}, over its morale of {target.morale}.")
DAMAGES_DRIVE = Event[Gun, Vehicle]("damage", "    The drive is damaged.")
DESTROYS_DRIVE = Event[Gun, Vehicle]("destruction", "    The drive is destroyed.")
DAMAGES_WEAPON = Event[Gun, Vehicle]("damage", "    Weapon {number} is damaged.")
DESTROYS_WEAPON = Event[Gun, Vehicle]("destruction", "    Weapon {number} is destroyed.")
REPAIRS_DRIVE = Event[Vehicle, None]("repair", "  Repair: {roll}, needing {needed}. The drive works again.")
REPAIRS_WEAPON = Event[Vehicle, None](
    "repair", "  Repair: {roll}, needing {needed}. Weapon {number} works again."
)
KNOCKS_OUT = Event[Gun, Vehicle]("knock_out", "The vehicle {how}, after shot {shots}.")


# The rolls that a scenario can rewrite


@formula("roll(1, assumed.hit_die)")
def hit_roll(fight: Engagement) -> int:
    """A shot hits if this reaches the aim."""
    return throw(fight, fight.assumed.hit_die)


@formula("power + margin_dice", only_if="hit")
def damage(fight: Engagement, armor: int, hit: bool) -> int:
    """What a regular hit takes off the armour that it meets. The table is read with what is left."""
    return fight.gun.power + total(fight, fight.dice, fight.plain_dice, fight.one_die, hit)


@formula("roll(1, damage_die)", only_if="wanted")
def damage_roll(fight: Engagement, wanted: bool) -> int:
    """Which part is damaged: the drive at `drive_on` or more, and otherwise a weapon."""
    return throw_if(fight, wanted, fight.rules.damage_die)


@formula("headshot_dice")
def sniper_roll(fight: Engagement, armor: int) -> int:
    """Sniper, flame and gas kill one of the crew if this reaches the armour that they meet, plus the aim."""
    return total(fight, fight.dice, fight.plain_dice, fight.one_die)


@formula("roll(1, assumed.wound_die) + strength", only_if="struck")
def wound_roll(fight: Engagement, strength: int, passenger: bool, struck: bool) -> int:
    """One of those aboard is killed if this reaches the toughness."""
    return throw_if(fight, struck, fight.assumed.wound_die) + strength


# Shots


@rule
def play(fight: Engagement) -> None:
    note(fight, "A {0} of power {0.power} fires at armour {1}.", fight.gun, fight.armor)
    note(fight, "Crew aboard: {0.crew}; passengers: {0.passengers}.", fight.vehicle)
    for shot in range(fight.max_shots):
        fight.shots, stuns = shot + 1, fight.stuns
        result = shoot(fight)
        if fight.shots == 1:
            fight.first_result = result
        out = is_out(fight)
        repair(fight, able=not out and fight.stuns == stuns)
        if is_heard(fight, IDLE) and not out:
            report_idle(fight, fight.stuns > stuns)
        fight.knocked_out, fight.timeout = out, not out
        if out:
            break
    report(fight, END, crew=crew_left(fight), parts=working_parts(fight))
    if fight.knocked_out:
        how = "has exploded" if fight.exploded else "has no crew left" if fight.crewless else "is wrecked"
        ending = "exploded" if fight.exploded else "crewless" if fight.crewless else "wrecked"
        report(fight, KNOCKS_OUT, fight.gun, fight.vehicle, ending=ending, how=how, shots=fight.shots)
    else:
        note(fight, "The vehicle is still in action after shot {}, the last.", fight.shots)


@rule
def shoot(fight: Engagement) -> Result:
    """One shot, and all that it does. Returns its result."""
    gun = fight.gun
    report(fight, SHOT, amount=fight.shots, crew=crew_left(fight), parts=working_parts(fight))
    rekey(fight, "shot", fight.shots)
    hit = hits(fight) if fight.reads_table or gun.rolls_to_hit else True
    armor = corrode(fight, hit)
    if not fight.reads_table:
        return snipe(fight, sniper_roll(fight, armor), armor + gun.aim) if hit else "miss"
    rolled = damage(fight, armor, hit)
    if not fight.plain_dice:  # so that a house rule leaves the later dice as they were
        for _ in range(fight.dice.absent):
            throw_if(fight, False, 1)
    margin = armor - rolled
    result = look_up(fight, margin)
    result = result if hit else "miss"
    if hit:
        report(fight, RESULT, gun, fight.vehicle, armor=armor, roll=rolled, margin=margin, result=result)
    suffer(fight, result)
    return result


@rule
def crew_left(fight: Engagement) -> int:
    return fight.vehicle.crew - fight.crew_lost


@rule
def working_parts(fight: Engagement) -> int:
    """The drive and the weapons."""
    working = (fight.drive_harm == 0) + fight.vehicle.weapons - (fight.weapon_harm + 1) // 2
    return 0 if fight.exploded else working


@rule
def report_idle(fight: Engagement, is_stunned: bool) -> None:
    if is_stunned or fight.weapon_harm > DESTROYED * (fight.vehicle.weapons - 1):
        report(fight, IDLE, fight.vehicle, cause="stunned" if is_stunned else "no weapon works")


@rule
def hits(fight: Engagement) -> bool:
    rolled, aim = hit_roll(fight), fight.gun.aim
    report(fight, HITS if rolled >= aim else MISSES, fight.gun, fight.vehicle, roll=rolled, needed=aim)
    return rolled >= aim


@rule
def corrode(fight: Engagement, hit: bool) -> int:
    """The armour that a hit meets, once any acid has eaten into it."""
    armor = max(0, fight.armor - fight.gun.acidic)
    if hit and armor < fight.armor:
        report(fight, CORRODES, fight.gun, fight.vehicle, amount=fight.armor - armor, armor=armor)
    if hit and fight.gun.acid_lasts:
        fight.armor = armor
    return armor


@rule
def look_up(fight: Engagement, margin: int) -> Result:
    """The table's result. In SIMD lanes, five comparisons take a fraction of the time of one `read`."""
    if not fight.in_steps:
        return read(fight.table, margin)  # type: ignore[return-value]  # a table's results are its fields
    steps = fight.steps
    result: Result = "critical" if margin >= steps.critical else "explosion"
    result = "serious" if margin >= steps.serious else result
    result = "damage" if margin >= steps.damage else result
    result = "crew_hit" if margin >= steps.crew_hit else result
    return "glance" if margin >= steps.glance else result


@rule
def snipe(fight: Engagement, rolled: int, needed: int) -> Result:
    """Sniper, flame and gas pass the table by, and kill one of the crew or do nothing."""
    if rolled < needed:
        note(fight, "  Through to the crew: {}, needing {}. No effect.", rolled, needed)
        return "no_effect"
    fight.crew_lost += 1
    report(
        fight, HEADSHOT, fight.gun, fight.vehicle, amount=1, who="one of the crew", roll=rolled, needed=needed
    )
    return "headshot"


@rule
def is_out(fight: Engagement) -> bool:
    """Whether it has exploded, is crewless or is wrecked. Only the first that holds counts."""
    no_crew = fight.crew_lost == fight.vehicle.crew
    no_parts = fight.drive_harm == DESTROYED and fight.weapon_harm == DESTROYED * fight.vehicle.weapons
    fight.crewless = no_crew and not fight.exploded
    fight.wrecked = no_parts and not (no_crew or fight.exploded)
    return fight.exploded or no_crew or no_parts


# Damage and repairs


@rule
def suffer(fight: Engagement, result: str) -> None:
    """A glance may stun; damage, serious and critical roll for damage; the rest strike those aboard.

    Each sum picks the number of the one result that is true. In SIMD lanes, that is faster than `if`.
    """
    gun, vehicle, rolls = fight.gun, fight.vehicle, fight.damage_rolls
    crew_hit, damaging, serious = result == "crew_hit", result == "damage", result == "serious"
    critical, explosion = result == "critical", result == "explosion"
    rattle(fight, glance=result == "glance")
    roll_damage(fight, damaging * rolls.damage + serious * rolls.serious + critical * rolls.critical)
    aboard = vehicle.crew - fight.crew_lost + vehicle.passengers - fight.passengers_lost
    strength = critical * gun.critical_strength + explosion * gun.explosion_strength
    strength += crew_hit * gun.crew_hit_strength
    strike(fight, aboard if critical or explosion else int(crew_hit), strength)
    fight.exploded = explosion


@rule
def rattle(fight: Engagement, glance: bool) -> None:
    """After a glance, a roll over the morale stuns the crew."""
    rolled, morale = throw_if(fight, glance, fight.rules.stun_die), fight.vehicle.morale
    if rolled > morale:
        fight.stuns += 1
        report(fight, STUNS, fight.gun, fight.vehicle, roll=rolled)
    elif glance:
        note(fight, "    The crew holds steady: {}, within its morale of {}.", rolled, morale)


@rule
def roll_damage(fight: Engagement, rolls: int) -> None:
    """Each roll strikes the drive if it is high, and otherwise the first weapon left.

    The part is damaged, or destroyed if it was damaged already.
    """
    drive_on, most = fight.rules.drive_on, DESTROYED * fight.vehicle.weapons
    high = 0
    for made in range(fight.most_rolls or rolls):
        rolled = damage_roll(fight, made < rolls)
        high += rolled >= drive_on
        if rolled >= drive_on:
            report_drive(fight, fight.drive_harm + high)
        elif made < rolls:
            report_weapon(fight, fight.weapon_harm + made + 1 - high)
    fight.drive_harm = min(fight.drive_harm + high, DESTROYED)
    fight.weapon_harm = min(fight.weapon_harm + rolls - high, most)


@rule
def report_drive(fight: Engagement, harm: int) -> None:
    if harm > DESTROYED:
        note(fight, "    The drive is struck, but is already destroyed.")
    else:
        event = DAMAGES_DRIVE if harm == DAMAGED else DESTROYS_DRIVE
        report(fight, event, fight.gun, fight.vehicle, part="drive")


@rule
def report_weapon(fight: Engagement, harm: int) -> None:
    if harm > DESTROYED * fight.vehicle.weapons:
        note(fight, "    There is no weapon left to damage.")
    else:
        event = DAMAGES_WEAPON if harm % 2 == DAMAGED else DESTROYS_WEAPON
        report(fight, event, fight.gun, fight.vehicle, part="weapon", number=(harm + 1) // 2)


@rule
def strike(fight: Engagement, people: int, strength: int) -> None:
    """A hit on each of so many of those aboard, the crew first. A wound kills."""
    crew, toughness = fight.vehicle.crew - fight.crew_lost, fight.vehicle.toughness
    rekey(fight, "aboard", fight.shots)
    killed = crew_killed = 0
    for person in range(fight.most_aboard or people):
        rolled = wound_roll(fight, strength, person >= crew, person < people)
        killed += (person < people) & (rolled >= toughness)
        crew_killed = killed if person < crew else crew_killed
        if person < people:
            report_wound(fight, "one of the crew" if person < crew else "a passenger", strength, rolled)
    fight.crew_lost += crew_killed
    fight.passengers_lost += killed - crew_killed


@rule
def report_wound(fight: Engagement, who: str, strength: int, roll: int) -> None:
    gun, vehicle, needed = fight.gun, fight.vehicle, fight.vehicle.toughness
    if roll >= needed:
        report(fight, KILLS, gun, vehicle, amount=1, who=who, strength=strength, roll=roll, needed=needed)
    else:
        note(fight, "    Strength {} against {}: {}, needing {}. Unhurt.", strength, who, roll, needed)


@rule
def repair(fight: Engagement, able: bool) -> None:
    """A crew that is able tries to mend one damaged part, a weapon before the drive.

    `&` spares the branch of an `and`, which no processor could predict here.
    """
    weapon, drive = fight.weapon_harm % 2 == DAMAGED, fight.drive_harm == DAMAGED
    rekey(fight, "repair", fight.shots)
    needed = fight.assumed.repair_on
    rolled = throw_if(fight, able and (weapon or drive), fight.assumed.repair_die)
    mends = rolled >= needed
    fight.repairs += mends
    fight.weapon_harm -= mends & weapon
    fight.drive_harm -= mends & (not weapon)
    if mends and weapon:
        number = fight.weapon_harm // 2 + 1
        report(fight, REPAIRS_WEAPON, fight.vehicle, part="weapon", number=number, roll=rolled, needed=needed)
    elif mends:
        report(fight, REPAIRS_DRIVE, fight.vehicle, part="drive", roll=rolled, needed=needed)
    elif rolled:
        note(fight, "  Repair: {}, needing {}. It fails.", rolled, needed)
