"""One scene: how it starts, the party's plan, and the turns of a fight."""

from ...engine import formula, moment, rekey, report, roll, rule
from . import events
from .attacks import attack
from .bites import ambush, break_away, zombies_act
from .characters import heal, is_able, leave_scene, party_hp, shakes, skill_roll, take_roll_call, to_beat
from .choices import retreats, works_at_task
from .freakouts import horror
from .horde import clear_horde, gather_horde, react, rise, send_off
from .objectives import is_decided, is_out_of_time, judge, set_objective
from .sheets import Score
from .state import Character, Fight
from .supplies import collect, first_aid, tend_the_hurt
from .tasks import attempt, task_in_hand


@rule
def play_scene(fight: Fight) -> None:
    sheet = fight.script.sheet
    report(fight, events.SCENE, amount=fight.scene)
    fight.turn = 0
    clear_horde(fight)
    set_objective(fight)
    if fight.house is not None:  # a power may count them before each has entered
        for pc in fight.party:
            pc.in_scene = pc.alive
    for pc in fight.party:
        if pc.alive:
            _enter(fight, pc)
    take_roll_call(fight)
    if fight.in_scene == 0:
        return
    if fight.rules.assumed.first_aid_for_others:
        tend_the_hurt(fight)
    gather_horde(fight)
    _begin_scene(fight)
    if sheet.plan != "rest" or not _rest(fight):
        if sheet.plan == "flee" and not fight.is_called:
            _flee(fight)
        elif sheet.ambush and not fight.is_called:
            ambush(fight)
        _fight_it_out(fight)
    _end_scene(fight)
    if fight.won:
        report(fight, events.SCENE_WON)
        fight.scenes_won += 1


@moment("start of scene")
def _begin_scene(fight: Fight) -> None:
    """The PCs and the horde are there, and nobody has yet rested, fled or been ambushed."""


@moment("end of scene")
def _end_scene(fight: Fight) -> None:
    """The scene is over, and the PCs take what they find."""
    collect(fight)


@rule
def _enter(fight: Fight, pc: Character) -> None:
    """The start of a scene, for a living PC: fever, levels, then first aid."""
    if fight.scene >= pc.turns_in:
        _turn(fight, pc)
    if not pc.alive:
        return
    if fight.scene >= pc.fever_from:
        report(fight, events.FEVER, None, pc)
    pc.helpless = fight.scene >= pc.fever_from or fight.scene <= pc.collapsed_through
    pc.in_scene, pc.away, pc.lost_action, pc.staggered = True, 0, False, False
    if not pc.helpless:
        for _ in range(pc.experience // fight.rules.experience_per_level):
            pc.experience -= fight.rules.experience_per_level
            _take_level(fight, pc)
    if not fight.rules.assumed.first_aid_for_others:
        if pc.hurt and pc.bandages > 0 and not pc.helpless:
            first_aid(fight, pc, pc, pc)
        pc.hurt = False


@moment(pc="turns")
def _turn(fight: Fight, pc: Character) -> None:
    """An infected PC turns into a zombie, as a scene starts."""
    report(fight, events.TURNED, None, pc)
    fight.turned += pc.alive
    pc.alive = pc.in_scene = False
    if fight.rules.assumed.turned_attack:
        take_roll_call(fight)
        rise(fight, pc)


@formula('if(score in ("cool", "brawl"), hp_per_point, 0)')
def level_hp(fight: Fight, pc: Character, score: Score) -> int:
    """The HP that a level adds, when it raises this `score`."""
    return fight.rules.hp_per_point if score == "cool" or score == "brawl" else 0


@moment(pc="takes a level")
def _take_level(fight: Fight, pc: Character) -> None:
    """As a scene starts. The levels that a PC starts with are no such moment."""
    fight.levels += 1
    raise_level(fight, pc)
    report(fight, events.LEVEL, pc, amount=pc.level, score=pc.level_up)


@rule
def raise_level(fight: Fight, pc: Character) -> None:
    score = pc.level_up
    pc.level += 1
    pc.cool += score == "cool"
    pc.run += score == "run"
    pc.shoot += score == "shoot"
    pc.brawl += score == "brawl"
    pc.brains += score == "brains"
    more = max(0, level_hp(fight, pc, score))
    pc.hp += more
    pc.greatest_hp += more


@rule(inline=False)
def _rest(fight: Fight) -> bool:
    """The living regain HP, unless something nearby groans or taunts. Returns False if there is a fight
    instead, with a PC that has turned; the horde stays out of that."""
    if fight.undead.threats > 0:
        report(fight, events.REST_BROKEN, fight.undead)
        for group in fight.groups:
            send_off(fight, group)
        return False
    for group in fight.groups:
        if group.kind.groans or group.kind.taunt is not None:
            report(fight, events.NO_REST, group)
            return True
    report(fight, events.REST, amount=fight.rules.rest_hp)
    for pc in fight.present:
        heal(fight, pc, fight.rules.rest_hp)
    return True


@formula("skill_dice + run")
def flee_roll(fight: Fight, pc: Character) -> int:
    """A PC's roll to outrun the horde. Shaking comes off it."""
    return skill_roll(fight, pc.run)


@rule(inline=False)
def _flee(fight: Fight) -> None:
    """Each able PC tries to outrun the fastest zombie. If all do, they drag the helpless along."""
    speed, ran, escaped = fight.undead.kind.speed if fight.undead.threats else 0, 0, 0
    for group in fight.groups:
        speed = max(speed, group.kind.speed)
    for pc in fight.party:
        if is_able(pc):
            rekey(fight, "flee", fight.moment, pc.name)
            total = flee_roll(fight, pc) - shakes(fight, pc)
            needed = to_beat(fight, roll(fight, fight.rules.pursuit_dice) + speed)
            report(
                fight, events.GETS_AWAY if total >= needed else events.CAUGHT, pc, roll=total, needed=needed
            )
            ran += 1
            if total >= needed:
                escaped += 1
                leave_scene(fight, pc)
    if 0 < ran == escaped:
        for pc in fight.party:
            if pc.in_scene:
                report(fight, events.DRAGGED, None, pc)
                leave_scene(fight, pc)


@rule
def _fight_it_out(fight: Fight) -> None:
    while not (is_decided(fight) or is_out_of_time(fight)):
        if fight.turn == fight.rules.max_turns:
            report(fight, events.TIMEOUT, amount=fight.turn)
            fight.timeouts += 1
            return
        fight.turn += 1
        fight.turns += 1
        fight.moment += 1
        report(fight, events.TURN, amount=fight.turn, party=party_hp(fight), horde=fight.threats)
        play_turn(fight)
    judge(fight)


@rule
def play_turn(fight: Fight) -> None:
    _begin_turn(fight)
    react(fight)
    horror(fight)
    fight.is_sized_up = False
    for pc in fight.party:
        if pc.in_scene:
            _act(fight, pc)
        else:
            report(
                fight,
                events.ABSENT,
                pc,
                cause="left the scene" if pc.alive else "turned" if pc.hp else "dead",
            )
    if not is_decided(fight):
        if fight.threats > 0:
            zombies_act(fight)
        _end_turn(fight)
    for pc in fight.party:
        pc.staggered = False


@moment("start of turn")
def _begin_turn(fight: Fight) -> None:
    """Before the horde's reactions."""


@moment("end of turn")
def _end_turn(fight: Fight) -> None:
    """After the zombies' step. A turn that ends the scene before that step has none."""


@rule
def _act(fight: Fight, pc: Character) -> None:
    """Step 3: a PC does the first of these that applies."""
    if pc.helpless:
        report(fight, events.HELPLESS, pc, cause="fever" if fight.scene >= pc.fever_from else "collapse")
    elif pc.away > 0:
        pc.away -= 1
        report(fight, events.AWAY if pc.away else events.BACK, pc, cause="panic")
        if pc.away == 0:
            take_roll_call(fight)
    elif pc.lost_action:
        report(fight, events.LOSES_ACTION, pc, cause="lost action")
        pc.lost_action = False
    elif pc.hp <= pc.sheet.flee_at_hp or (fight.may_retreat and retreats(fight, pc)):
        _run_for_it(fight, pc)
    elif fight.threats > 0 or fight.task is not None:
        _take_action(fight, pc)


@moment(pc="flees")
def _run_for_it(fight: Fight, pc: Character) -> None:
    """A PC retreats, or is at its `flee_at_hp`. It breaks away and leaves the scene, in place of acting."""
    report(fight, events.FLEES, pc)
    rekey(fight, "escape", fight.moment, pc.name)
    break_away(fight, pc)
    if pc.alive:
        leave_scene(fight, pc)


@moment(pc="acts")
def _take_action(fight: Fight, pc: Character) -> None:
    """A PC is free to act while there is a threat or a task. It works at that, or attacks."""
    if fight.task is not None and _turns_to_task(fight, pc):
        attempt(fight, pc)
    elif fight.threats > 0:
        attack(fight, pc)


@rule(inline=False)
def _turns_to_task(fight: Fight, pc: Character) -> bool:
    task = task_in_hand(fight)
    return task is not None and works_at_task(fight, pc, task)
