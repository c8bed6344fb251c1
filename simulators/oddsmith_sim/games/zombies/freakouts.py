"""Freaking out, and what causes it: taunts, groans and gore."""

from ...engine import effect, formula, keep, moment, note, read, rekey, report, roll, roll_count, rule
from . import events
from .bites import break_away
from .characters import is_able, skill_roll, take_roll_call
from .horde import reinforce
from .sheets import Freakout
from .state import Character, Fight, Group, Sight


@formula("skill_dice + cool")
def nerve_roll(fight: Fight, pc: Character, cause: str) -> int:
    """A freak-out check. Its `cause` is "taunt", "groan", "guts", "half a zombie" or "power"."""
    return skill_roll(fight, pc.cool)


@formula("freakout_chart.die")
def freakout_chart_roll(fight: Fight, pc: Character) -> int:
    """The roll on the freak-out chart. Past either end it reads as that end."""
    return roll(fight, fight.rules.freakout_chart.die)


@effect()
def scare(fight: Fight, pc: Character, number: int = 7) -> None:
    """If it is able, it makes a freak-out check against this number."""
    if is_able(pc):
        check_nerve(fight, pc, number, "power")


@rule
def check_nerve(fight: Fight, pc: Character, number: int, cause: str) -> None:
    """An equal roll passes, whatever the ruling on ties."""
    total = nerve_roll(fight, pc, cause)
    if total >= number:
        report(fight, events.KEEPS_COOL, pc, cause=cause, roll=total, needed=number)
    else:
        report(fight, events.FREAKOUT, pc, cause=cause, roll=total, needed=number)
        freak_out(fight, pc)


@rule(inline=False)
def freak_out(fight: Fight, pc: Character) -> None:
    fight.freakouts += 1
    _lose_nerve(fight, pc, read(fight.rules.freakout_chart, freakout_chart_roll(fight, pc)))  # type: ignore[arg-type]


@moment(pc="freaks out")
def _lose_nerve(fight: Fight, pc: Character, result: Freakout) -> None:
    """A PC has failed a check, and suffers a `result` of the freak-out chart."""
    rules = fight.rules
    if result == "screams":
        report(fight, events.SCREAMS, pc)
        reinforce(fight, roll_count(fight, rules.assumed.scream_draws))
    elif result == "staggers":
        report(fight, events.STAGGERS, pc)
        pc.staggered = True
    elif result == "drops_things":
        holds_things = pc.ranged is not None or pc.melee is not None or pc.charges > 0
        report(fight, events.DROPS_THINGS if holds_things else events.NOTHING_TO_DROP, pc)
        pc.lost_action |= holds_things
    elif result == "hesitates":
        report(fight, events.HESITATES, pc)
        pc.lost_action = True
    elif result == "shakes":
        pc.shaking_through = max(pc.shaking_through, fight.scene + roll_count(fight, rules.shakes_for) - 1)
        report(fight, events.SHAKES, pc)
    elif result == "panics":
        _panic(fight, pc)
    elif result == "collapses":
        pc.helpless = True
        further = roll_count(fight, rules.collapses_for) - (rules.rulings.collapse == "this_scene_counts")
        pc.collapsed_through = fight.scene + max(0, further)
        report(fight, events.COLLAPSES, pc)


@rule
def _panic(fight: Fight, pc: Character) -> None:
    report(fight, events.PANICS, pc)
    break_away(fight, pc)
    if pc.alive:
        pc.away = roll_count(fight, fight.rules.panics_for)
        note(fight, "    {0} is away. Actions to miss: {0.away}.", pc)
        take_roll_call(fight)


@rule
def horror(fight: Fight) -> None:
    """Step 2: the party checks against each hostile group's taunt, and then against its groan."""
    rules = fight.rules
    for group in fight.groups:
        if not group.hostile or (group.has_horrified and rules.rulings.horror == "once"):
            continue
        group.has_horrified = True
        if group.kind.taunt is not None and group.threats > 0:
            report(fight, events.TAUNT, group)
            _all_check(fight, "taunt", group, group.kind.taunt)
        if group.kind.groans and group.threats >= rules.assumed.bunch:
            report(fight, events.GROAN, group)
            _all_check(fight, "groan", group, rules.groan_number)


@rule(inline=False)
def _all_check(fight: Fight, cause: str, group: Group, number: int) -> None:
    for pc in fight.party:
        if is_able(pc):
            rekey(fight, cause, fight.moment, pc.name, group.name)
            check_nerve(fight, pc, number, cause)


@rule(inline=False)
def show_gore(fight: Fight, sight: Sight, attacker: Character | None) -> None:
    """Each able PC checks, the first time in a feature that it sees this."""
    if not sight.is_being_seen:  # a power may make more of the same meanwhile
        sight.is_being_seen = True
        keep(sight.new_to, lambda pc: pc.alive and not _sees(fight, pc, sight, attacker))
        sight.is_being_seen = False


@rule
def _sees(fight: Fight, pc: Character, sight: Sight, attacker: Character | None) -> bool:
    """Returns whether the PC was able to see it, and so has checked."""
    if not is_able(pc):
        return False
    if not (sight.spares_attacker and pc is attacker):
        # A sight comes once a feature: whenever it does, the PC meets it with the same dice.
        rekey(fight, "gore", fight.feature, pc.name, sight.number)
        check_nerve(fight, pc, fight.rules.freakout_number, sight.name)
    return True
