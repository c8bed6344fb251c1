"""A feature and its sequels: the cast, the run of scenes, and the count at the end."""

from ...engine import formula, rekey, renew, report, roll, rule
from . import events
from .characters import party_hp
from .scenes import play_scene, raise_level
from .state import NEVER, Character, Fight

EVERY_PIECE = 4
_STRIDE = 2**20
"""More than a scene has turns, or a feature scenes."""


@rule
def play(fight: Fight) -> None:
    for feature in range(1, fight.rules.features + 1):
        begin_feature(fight, feature)
        for script in fight.scripts:
            if fight.deaths + fight.turned == len(fight.party):
                break
            fight.scene += 1
            fight.script = script
            fight.moment = (feature * _STRIDE + fight.scene) * _STRIDE
            play_scene(fight)
            report(fight, events.END, party=party_hp(fight), horde=fight.threats)
        _count_survivors(fight)


@rule
def begin_feature(fight: Fight, feature: int) -> None:
    """Clean survivors return for a sequel, and new copies replace the rest."""
    if fight.rules.features > 1:
        report(fight, events.SEQUEL, amount=feature)
    fight.feature, fight.script, fight.turn = feature, fight.scripts[0], 0
    renew(fight, fight)
    fight.scene = fight.turns = fight.timeouts = fight.kills = fight.levels = fight.scenes_won = 0
    fight.deaths = fight.turned = fight.infected = fight.hp_lost = fight.freakouts = 0
    for sight in (fight.guts, fight.halves):
        sight.new_to.clear()
        sight.new_to.extend(fight.party)
    for pc in fight.party:
        returns = pc.alive and not pc.infected
        renew(fight, pc)
        if not returns:
            _create(fight, pc)
        pc.alive, pc.infected, pc.hurt, pc.hp = True, False, False, pc.greatest_hp
        pc.kills = pc.shaking_through = pc.collapsed_through = 0
        pc.fever_from = pc.turns_in = NEVER
        pc.ever_infected = False
        _equip(pc, EVERY_PIECE if feature == 1 else pc.level)
        report(fight, events.RETURNS if returns else events.NEW_PC, pc, amount=pc.hp)


@formula("hp_dice + hp_per_point * (cool + brawl)")
def hp(fight: Fight, pc: Character) -> int:
    """A new PC's HP, which are at least 1."""
    return roll(fight, fight.rules.hp_dice) + fight.rules.hp_per_point * (pc.cool + pc.brawl)


@rule
def _create(fight: Fight, pc: Character) -> None:
    sheet = pc.sheet
    rekey(fight, "create", fight.feature, pc.name)
    pc.cool, pc.run, pc.shoot = sheet.cool, sheet.run, sheet.shoot
    pc.brawl, pc.brains = sheet.brawl, sheet.brains
    pc.level, pc.experience, pc.original = 1, 0, fight.feature == 1
    pc.greatest_hp = max(1, hp(fight, pc))
    for _ in range(sheet.level - 1):
        raise_level(fight, pc)


@rule
def _equip(pc: Character, pieces: int) -> None:
    """So many pieces of its starting equipment, in this order, skipping what it never had."""
    kit = pc.kit
    pc.ranged = kit.ranged
    pieces -= kit.ranged is not None
    pc.melee = kit.melee if pieces > 0 else None
    pieces -= kit.melee is not None
    pc.special = kit.special if pieces > 0 else None
    pc.charges = kit.charges if pieces > 0 else 0
    pieces -= kit.special is not None
    pc.bandages = kit.bandages if pieces > 0 else 0


@rule
def _count_survivors(fight: Fight) -> None:
    fight.survivors = fight.clean_survivors = fight.originals = 0
    for pc in fight.party:
        clean = pc.alive and not pc.infected
        fight.survivors += pc.alive
        fight.clean_survivors += clean
        fight.originals += clean and pc.original
    fight.lost = len(fight.party) - fight.clean_survivors
    fight.wipe = fight.survivors == 0
    report(
        fight,
        events.WIPE if fight.wipe else events.ENDING,
        amount=fight.survivors,
        clean=fight.clean_survivors,
        dead=fight.deaths,
        turned=fight.turned,
    )
