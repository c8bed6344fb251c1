"""Step 1: casting, countermagic and dispelling, and what attack spells do when they land."""

from ...engine import die, keep, note, rekey, report, roll_on, rule
from . import events
from .blows import count_losses
from .factors import move, reckon, resistance
from .morale import check, passes
from .state import Casting, Curse, Fight, Figure, Side, Spell


@rule
def cast_spells(fight: Fight) -> None:
    """Both sides boost and heal before attack spells land. Out of melee, a unit that was aimed at checks."""
    red, blue = fight.red, fight.blue
    for side in (red, blue):
        for figure in side.living:
            figure.aura.concentrating = False
            reckon(fight, figure)
    far = fight.distance > 0 and fight.distance > move(red) + move(blue)
    for side, enemy in ((red, blue), (blue, red)):
        for slot in range(len(side.paid)):
            side.paid[slot] = 0
        for figure in side.living:
            _cast_list(fight, side, enemy, figure, far)
    red_attacked, blue_attacked = _land_all(fight, red), _land_all(fight, blue)
    for side in (red, blue):
        _take_effect(fight, side)
    for side, aimed_at in ((red, blue_attacked), (blue, red_attacked)):
        if aimed_at and fight.distance > 0 and red.living and blue.living:
            check(fight, side, "under spells", side.checks.shot_at)


@rule
def _cast_list(fight: Fight, side: Side, enemy: Side, figure: Figure, far: bool) -> None:
    """A figure casts in listed order, skipping what it cannot pay for and what would be wasted."""
    aura = figure.aura
    if aura.befuddled != "no_effect":
        return
    for casting in aura.castings:
        spell = casting.spell
        wasted = (spell.kind == "heal" and figure.wounds == 0) or (spell.for_melee and far)
        if spell.points > aura.points or wasted or _still_lasts(fight, casting):
            continue
        if not _concentrates(fight, figure, spell):
            continue
        aura.points -= spell.points
        side.magic_spent += spell.points
        casting.cast_in = fight.rounds
        target = figure if spell.kind in ("boost", "heal") else _aim(side, enemy, figure, spell)
        report(fight, events.CASTS, figure, target, amount=spell.points, spell=spell, left=aura.points)
        if spell.kind == "boost":
            casting.lasts_through = fight.rounds + spell.rounds - 1
        elif spell.kind == "heal":
            _heal(fight, figure, spell)
        else:
            casting.victim, casting.lasts_through = target, 0


@rule
def _aim(side: Side, enemy: Side, caster: Figure, spell: Spell) -> Figure:
    """Those who pay for a spell are dealt out among the enemy, `focus` to a figure."""
    earlier = side.paid[spell.slot]
    side.paid[spell.slot] += 1
    return enemy.living[earlier // caster.profile.focus % len(enemy.living)]


@rule
def _still_lasts(fight: Fight, casting: Casting) -> bool:
    if casting.lasts_through < fight.rounds:
        return False
    victim = casting.victim
    if victim is None:
        return True
    return not victim.dead and victim.aura.curses[casting.spell.slot].lasts_through >= fight.rounds


@rule
def _concentrates(fight: Fight, figure: Figure, spell: Spell) -> bool:
    """The house rule: in melee each spell takes a roll against INT, and trying drops the figure's guard."""
    if fight.distance > 0 or fight.rules.rulings.casting_in_melee == "free":
        return True
    rules = fight.rules.concentration
    figure.aura.concentrating = True
    rekey(fight, "concentrate", fight.rounds, figure.key, spell.name)
    rolled, needed = die(fight, rules.die), rules.to_cast * figure.profile.intelligence
    result = events.CONCENTRATES if rolled <= needed else events.DISTRACTED
    report(fight, result, figure, spell=spell, roll=rolled, needed=needed)
    return rolled <= needed


@rule
def _heal(fight: Fight, figure: Figure, spell: Spell) -> None:
    rekey(fight, "heal", fight.rounds, figure.key)
    needed = fight.rules.spells.heal.heals_on
    for _ in range(spell.points):
        rolled = die(fight, fight.rules.die)
        if rolled <= needed:
            report(fight, events.HEALS, figure, figure, amount=figure.wounds, roll=rolled, needed=needed)
            figure.wounds = 0
            return
        report(fight, events.NOT_HEALED, figure, figure, roll=rolled, needed=needed)


@rule
def _land_all(fight: Fight, side: Side) -> bool:
    """A unit's aimed spells arrive, caster by caster. Says whether any of them was an attack."""
    attacked = False
    for caster in side.living:
        for casting in caster.aura.castings:
            victim = casting.victim
            if casting.cast_in == fight.rounds and victim is not None:
                if casting.spell.kind == "attack":
                    attacked = True
                    _land(fight, caster, casting, victim)
                elif _dispel(fight, caster, casting.spell, victim):
                    casting.victim = None  # spent
    return attacked


@rule
def _land(fight: Fight, caster: Figure, casting: Casting, victim: Figure) -> None:
    """An attack spell must overcome the victim's POW, and then any countermagic."""
    spell = casting.spell
    rekey(fight, "overcome", fight.rounds, caster.key, spell.name)
    rolled, needed = die(fight, fight.rules.die), resistance(fight, caster.profile.pow, victim.profile.pow)
    result = events.OVERCOMES if rolled <= needed else events.RESISTED
    report(fight, result, caster, victim, spell=spell, roll=rolled, needed=needed)
    if rolled > needed or not _gets_past_countermagic(fight, caster, spell, victim):
        return
    curse = victim.aura.curses[spell.slot]
    curse.landed += 1
    curse.caster = caster
    if spell.name == "befuddle":
        effect = roll_on(fight, fight.rules.spells.befuddle.chart)
        if effect == "no_effect":
            report(fight, events.CLEAR_HEADED, caster, victim, spell=spell)
            return
        befuddles = events.BEFUDDLES if effect == "strikes_back" else events.TURNS_ON_FRIEND
        report(fight, befuddles, caster, victim, spell=spell)
        curse.result = effect
    casting.lasts_through = fight.rounds + spell.rounds - 1
    # Two of one spell do not add up: the stronger holds, or else the longer.
    held = curse.spell.points, curse.lasts_through
    if curse.lasts_through < fight.rounds or (spell.points, casting.lasts_through) > held:
        curse.spell, curse.lasts_through = spell, casting.lasts_through


@rule
def _gets_past_countermagic(fight: Fight, caster: Figure, spell: Spell, victim: Figure) -> bool:
    """A much weaker spell is stopped; any other ends the countermagic, and a much stronger gets through."""
    ward, within = victim.aura.countermagic, fight.rules.spells.countermagic.within
    if ward is None or ward.lasts_through < fight.rounds:
        return True
    lead = spell.points - ward.spell.points
    if lead < -within:
        report(fight, events.STOPPED, caster, victim, spell=spell)
        return False
    ward.lasts_through = 0
    report(fight, events.BREAKS_THROUGH if lead > within else events.BOTH_END, caster, victim, spell=spell)
    return lead > within


@rule
def _can_end(fight: Fight, dispel: Spell, spell: Spell) -> bool:
    return spell.points * (fight.rules.spells.dispel_magic.rune_times if spell.rune else 1) <= dispel.points


@rule
def _dispel(fight: Fight, caster: Figure, dispel: Spell, victim: Figure) -> bool:
    """Ends one spell that the victim has on itself: the one named, or else a defensive one first."""
    for defensive in (True, False):
        for casting in victim.aura.castings:
            spell = casting.spell
            wanted = spell.defensive == defensive and (dispel.dispels is None or dispel.dispels == spell.name)
            lasts = spell.kind == "boost" and casting.lasts_through >= fight.rounds
            if wanted and lasts and _can_end(fight, dispel, spell):
                casting.lasts_through = 0
                report(fight, events.DISPELS, caster, victim, spell=dispel, ended=spell)
                return True
    return False


@rule
def _dispel_curse(fight: Fight, figure: Figure, curse: Curse) -> None:
    """A dispel that names an attack spell, and is not yet spent, ends it on the caster."""
    for casting in figure.aura.castings:
        named = casting.spell.dispels == curse.spell.name and casting.cast_in == fight.rounds
        if named and casting.victim is not None and _can_end(fight, casting.spell, curse.spell):
            curse.lasts_through = 0
            report(fight, events.DISPELS, figure, figure, spell=casting.spell, ended=curse.spell)


@rule
def _take_effect(fight: Fight, side: Side) -> None:
    """The step's results, all at once. A figure that demoralize sends back sits out the round."""
    for figure in side.present:
        for curse in figure.aura.curses:
            if curse.lasts_through >= fight.rounds:
                _dispel_curse(fight, figure, curse)
        reckon(fight, figure)
    keep(side.present, lambda figure: _endures(fight, figure))
    count_losses(side)


@rule
def _endures(fight: Fight, figure: Figure) -> bool:
    """One roll for each spell that never lasts, however many got through. Says whether the figure stays."""
    spells, stays = fight.rules.spells, True
    for curse in figure.aura.curses:
        name = curse.spell.name
        if curse.landed and name == "demoralize":
            note(fight, "  {} checks morale against demoralize.", figure)
            stays = passes(fight, figure, name, spells.demoralize.modifier)
        elif curse.landed and name in ("disruption", "ignite"):
            suffer_harm(fight, figure, name, curse.landed, curse.caster)
        curse.landed = 0
    return stays


@rule
def suffer_harm(fight: Fight, figure: Figure, name: str, castings: int, caster: Figure | None) -> None:
    """The one roll for all the castings of disruption, or of ignite, that got through."""
    harm = fight.rules.spells.ignite if name == "ignite" else fight.rules.spells.disruption
    wounds = harm.step * castings - figure.aura.vigor
    kills = wounds - harm.step * harm.kills_past
    rekey(fight, "harm", fight.rounds, figure.key, name)
    rolled = die(fight, fight.rules.die)
    result = (
        events.SPELL_KILLS
        if rolled <= kills
        else events.SPELL_WOUNDS
        if rolled <= wounds
        else events.UNHARMED
    )
    report(
        fight, events.SPELL_OVERKILL if figure.dead else result, caster, figure, weapon=name,
        castings=castings, roll=rolled, kills=max(0, kills), wounds=max(0, wounds),
    )  # fmt: skip
    figure.dead |= rolled <= kills
    figure.fresh_wounds += rolled <= wounds
