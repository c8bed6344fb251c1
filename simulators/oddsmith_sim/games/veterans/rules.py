"""A regiment's casualties and veteran status, and its hero's feats and injuries, battle after battle."""

from typing import Annotated, Literal

from ...engine import (
    Column,
    Event,
    Record,
    Trial,
    chance,
    note,
    read,
    rekey,
    report,
    roll,
    roll_on,
    rule,
    uniform,
)
from .scenario import CHARACTERISTICS, ELITE_RESULTS, Effect, Veterans

Fate = Literal["alive", "killed", "blinded", "crippled", "broken"]


class Hero(Record):
    profile: list[int]
    legs: int
    eyes_lost: int = 0
    ears_lost: int = 0

    @property
    def written(self) -> str:
        """The profile, for a replay."""
        return ", ".join(
            f"{name} {n}" for name, n in zip(CHARACTERISTICS.values(), self.profile, strict=True)
        )


class Career(Trial, check_overflow=False):
    """The regiment and its hero. In events, it stands for the regiment."""

    rules: Veterans
    hero: Hero
    battle: int = 0
    hero_alive: Annotated[bool, Column("the hero lives")] = True
    hero_battles: Annotated[int, Column("battles that the hero fought")] = 0
    injuries: Annotated[int, Column("injuries to the hero")] = 0
    feats: Annotated[int, Column("feats held at the end")] = 0
    causes_fear: Annotated[bool, Column("the hero causes fear")] = False
    models: Annotated[int, Column("models at the end")] = 0
    elite_level: Annotated[int, Column("elite level at the end")] = 0
    rerolls: Annotated[int, Column("regimental re-rolls at the end")] = 0
    reinforcements: Annotated[int, Column("times the regiment is filled up")] = 0
    best_elite_level: Annotated[int, Column("best elite level reached")] = 0
    hero_rerolls: Annotated[int, Column("re-rolls for the hero at the end", detail=True)] = 0
    hero_fate: Annotated[Fate, Column("the hero's fate", detail=True)] = "alive"

    def __str__(self) -> str:
        return "regiment"


def set_up(scenario: Veterans) -> Career:
    hero = Hero([getattr(scenario.assumed.profile, key) for key in CHARACTERISTICS], scenario.legs)
    level = scenario.base_elite
    return Career(scenario, hero, models=scenario.models, elite_level=level, best_elite_level=level)


BATTLE = Event[None, None]("turn", "Battle {amount}")
BREAKS = Event[Career, None]("break", "  The regiment breaks, on a draw under {chance:g}.")
CAPTURES = Event[Career, None](
    "capture", "  Standards captured: {amount}; the first takes a draw of {needed:.3f} or more."
)
CASUALTIES = Event[Career, None](
    "casualty", "  Models that fall: {amount} of {actor.models}, each on a draw under {chance:g}."
)
WIPED_OUT = Event[Career, None]("wipe_out", "  It lost every model.")
RETURN = Event[Career, None](
    "return", "  {amount} of the fallen return, each needing {needed}: a regiment of {actor.models} now."
)
_VETERANS = "  Veteran roll + standards = {roll}: "
_REROLLS = "its re-rolls a battle stand at {actor.rerolls}, of {actor.rules.max_rerolls} at most."
ELITE = Event[Career, None]("elite", _VETERANS + "it becomes a +{level} elite.")
REROLL = Event[Career, None]("reroll", _VETERANS + _REROLLS)
NO_HIGHER = Event[Career, None]("reroll", _VETERANS + "+{level} elite is no gain, so " + _REROLLS)
LOSES_STATUS = Event[Career, None]("status_lost", "  It loses all veteran status.")
REINFORCED = Event[Career, None](
    "reinforcement", "  Under {below} models, it is filled up to {actor.models}."
)

KILLS = Event[Hero, None]("kill", "  The hero kills a worthy foe, on a draw under {chance:g}.")
FEATS = Event[Hero, None]("feat", "    The hero's feats: {held}; re-rolls a battle: {rerolls}.")
LOSES_FEATS = Event[Hero, None](
    "feat_lost", "  The hero is broken, and loses feats with their gains: {amount}."
)
FALLS = Event[Hero, None]("fall", "  The hero falls, on a draw under {chance:g}.")
RECOVERS = Event[Hero, None]("recovery", "    Injury roll: recovery.")
INJURED = Event[Hero, None]("injury", "    Injury roll: {injury}.")
DIES = Event[Hero, None]("death", "    The hero dies.")


# The regiment


@rule
def play(career: Career) -> None:
    note(
        career, "A regiment of {0.models} at elite level {0.elite_level}. Its hero: {0.hero.written}.", career
    )
    for battle in range(1, career.rules.battles + 1):
        career.battle = battle
        report(career, BATTLE, amount=battle)
        fight(career)
    note(
        career,
        "The end: a regiment of {0.models} at elite level {0.elite_level}. Re-rolls: {0.rerolls}.",
        career,
    )
    if career.hero_alive:
        note(career, "The hero lives: {.written}. Feats: {}.", career.hero, career.feats)
    else:
        note(career, "The hero died in battle {}.", career.hero_battles)


@rule
def fight(career: Career) -> None:
    """One battle, and all that follows it."""
    assumed = career.rules.assumed
    rekey(career, "battle", career.battle)
    broke = chance(career, assumed.break_chance)
    if broke:
        report(career, BREAKS, career, chance=assumed.break_chance)
    else:
        note(career, "  The regiment stands; it would break on a draw under {:g}.", assumed.break_chance)
    standards = capture_standards(career)
    wiped_out = take_casualties(career)
    if broke or wiped_out:
        lose_status(career)
    else:
        gain_status(career, standards)
    reinforce(career)
    if career.hero_alive:
        hero_fights(career, standards, broke)


@rule
def capture_standards(career: Career) -> int:
    """A Poisson number, from one draw so that a higher mean never captures fewer on the same dice."""
    up_to = career.rules.assumed.standards_up_to
    drawn = uniform(career)
    standards = 0
    while drawn >= up_to[standards]:
        standards += 1
    report(career, CAPTURES, career, amount=standards, needed=up_to[0])
    return standards


@rule
def take_casualties(career: Career) -> bool:
    """Models fall, and some return. Whether every model was lost is judged before any does."""
    rules = career.rules
    rekey(career, "casualties", career.battle)
    fallen = 0
    for _ in range(career.models):
        fallen += chance(career, rules.assumed.casualty_chance)
    report(career, CASUALTIES, career, amount=fallen, chance=rules.assumed.casualty_chance)
    wiped_out = fallen == career.models
    if wiped_out:
        report(career, WIPED_OUT, career)
    if fallen > 0:
        rekey(career, "return", career.battle)
        returned = 0
        for _ in range(fallen):
            returned += roll(career, rules.return_die) >= rules.returns_on
        career.models -= fallen - returned
        report(career, RETURN, career, amount=returned, needed=rules.returns_on)
    return wiped_out


@rule
def gain_status(career: Career, standards: int) -> None:
    """A result no higher than the regiment's present level gives a re-roll instead."""
    rules = career.rules
    rekey(career, "veterans", career.battle)
    total = roll(career, rules.veteran_table.die) + standards
    result = read(rules.veteran_table, total)
    level = 0
    for place in range(len(ELITE_RESULTS)):
        if result == ELITE_RESULTS[place]:
            level = place + 1
    if level > career.elite_level:
        career.elite_level = level
        career.best_elite_level = max(career.best_elite_level, level)
        report(career, ELITE, career, roll=total, level=level)
    else:
        career.rerolls = min(career.rerolls + 1, rules.max_rerolls)
        report(career, NO_HIGHER if level > 0 else REROLL, career, roll=total, level=level)


@rule
def lose_status(career: Career) -> None:
    if career.rerolls > 0 or career.elite_level > career.rules.base_elite:
        report(career, LOSES_STATUS, career)
    career.elite_level = career.rules.base_elite
    career.rerolls = 0


@rule
def reinforce(career: Career) -> None:
    """A regiment under strength is filled up with recruits, who are no veterans."""
    rules = career.rules
    if career.models < rules.assumed.reinforce_below:
        recruits = rules.models - career.models
        career.models = rules.models
        career.reinforcements += 1
        report(career, REINFORCED, career, amount=recruits, below=rules.assumed.reinforce_below)
        lose_status(career)


# The hero


@rule
def hero_fights(career: Career, standards: int, broke: bool) -> None:
    """The hero gains feats, rolls any injury, and then loses the feats if the regiment broke."""
    assumed = career.rules.assumed
    career.hero_battles += 1
    rekey(career, "hero", career.battle)
    kills = chance(career, assumed.feat_chance)
    if kills:
        report(career, KILLS, career.hero, amount=1, chance=assumed.feat_chance)
    else:
        note(career, "  The hero kills nobody of note; that takes a draw under {:g}.", assumed.feat_chance)
    if standards + kills > 0:
        gain_feats(career, standards + kills)
    if career.hero_alive:
        if chance(career, assumed.hero_falls):
            report(career, FALLS, career.hero, chance=assumed.hero_falls)
            suffer(career, roll_injury(career))
        else:
            note(career, "  The hero is unhurt; it would fall on a draw under {:g}.", assumed.hero_falls)
    if broke and career.feats > 0:
        lose_feats(career)


@rule
def gain_feats(career: Career, feats: int) -> None:
    gains = career.rules.feat_gains
    for held in range(career.feats, min(career.feats + feats, len(gains))):
        note(career, "    Feat {} brings {} to the profile.", held + 1, gains[held])
        change_profile(career, gains[held], 1)
    career.feats += feats
    career.hero_rerolls = min(career.feats, career.rules.max_hero_rerolls)
    report(career, FEATS, career.hero, amount=feats, held=career.feats, rerolls=career.hero_rerolls)
    die_at_zero(career, "crippled")


@rule
def lose_feats(career: Career) -> None:
    """Their gains go too, which kills a hero whose injuries they made up for."""
    gains = career.rules.feat_gains
    report(career, LOSES_FEATS, career.hero, amount=career.feats)
    for held in range(min(career.feats, len(gains))):
        change_profile(career, gains[held], -1)
    career.feats = career.hero_rerolls = 0
    die_at_zero(career, "broken")


@rule
def roll_injury(career: Career) -> str:
    rules = career.rules
    injury = roll_on(career, rules.injuries)
    while injury == "roll_72" and rules.rulings.roll_72 == "reroll":
        note(career, "    The injury table has no row for this roll: roll again.")
        injury = roll_on(career, rules.injuries)
    return rules.rulings.roll_72 if injury == "roll_72" else injury


@rule
def suffer(career: Career, injury: str) -> None:
    rules, hero, effects = career.rules, career.hero, career.rules.injury_effects
    report(career, RECOVERS if injury == "recovery" else INJURED, hero, injury=injury)
    career.injuries += injury != "recovery"
    if injury == "dead":
        hero_dies(career, "killed")
    elif injury == "eye":
        hero.eyes_lost += 1
        if hero.eyes_lost < rules.eyes:
            wound(career, effects.eye)
        else:
            note(career, "    That was the last eye.")
            hero_dies(career, "blinded")
    elif injury == "ear":
        hero.ears_lost += 1
        if hero.ears_lost == rules.ears:
            wound(career, effects.ear)
        else:
            note(career, "    It has no effect.")
    elif injury == "face":
        note(career, "    It has no effect." if career.causes_fear else "    The hero now causes fear.")
        career.causes_fear = True
    elif injury == "light_head":
        wound(career, effects.light_head)
    elif injury == "serious_head":
        wound(career, effects.serious_head)
    elif injury == "light_leg":
        wound(career, effects.light_leg)
    elif injury == "serious_leg":
        had_a_spare = hero.legs > rules.legs_needed
        hero.legs = max(0, hero.legs - 1)
        if had_a_spare:
            note(career, "    With {} legs left, it counts as a light wound.", hero.legs)
        wound(career, effects.light_leg if had_a_spare else effects.serious_leg)
    elif injury == "light_arm":
        wound(career, effects.light_arm)
    elif injury == "serious_arm":
        wound(career, effects.serious_arm)
    elif injury == "light_body":
        wound(career, effects.light_body)
    elif injury == "severe_body":
        wound(career, effects.severe_body)


@rule
def wound(career: Career, effect: Effect) -> None:
    note(career, "    Effect: {}.", effect)
    change_profile(career, effect, 1)
    die_at_zero(career, "crippled")


@rule
def change_profile(career: Career, effect: Effect, sign: int) -> None:
    profile = career.hero.profile
    for place in range(len(profile)):
        profile[place] += sign * effect.steps[place]


@rule
def die_at_zero(career: Career, fate: Fate) -> None:
    """A characteristic that reaches 0 kills the hero, whichever it is."""
    for characteristic in career.hero.profile:
        if characteristic <= 0:
            note(career, "    A characteristic has reached 0: {.written}.", career.hero)
            hero_dies(career, fate)
            return


@rule
def hero_dies(career: Career, fate: Fate) -> None:
    report(career, DIES, career.hero, fate=fate)
    career.hero_fate = fate
    career.hero_alive = career.causes_fear = False
    career.feats = career.hero_rerolls = 0
