"""When a scene is over, whether it is won, and finishing off what is left of the horde."""

from ...engine import effect, moment, rekey, report, rule
from . import events
from .attacks import count_kill
from .characters import is_able
from .state import Character, Fight, Zombie
from .tasks import take_up_task, task_in_hand


@rule
def set_objective(fight: Fight) -> None:
    fight.is_plain, fight.is_called, fight.won, fight.busy_in = fight.script.is_plain, False, False, 0
    take_up_task(fight, 0)


@effect()
def win(fight: Fight) -> None:
    """The scene is won, whatever its objective. It ends after the PCs' step, or before the next turn."""
    fight.is_plain, fight.is_called, fight.won = False, True, True


@effect()
def lose(fight: Fight) -> None:
    """The scene is lost, and ends likewise. Nobody is harmed by that."""
    fight.is_plain, fight.is_called, fight.won = False, True, False


@rule
def is_decided(fight: Fight) -> bool:
    """Asked before each turn, and after the PCs' step."""
    if fight.is_plain:
        return fight.threats == 0 or fight.in_scene == 0
    task_in_hand(fight)
    return fight.is_called or fight.in_scene == 0 or _is_achieved(fight)


@rule(inline=False)
def _is_achieved(fight: Fight) -> bool:
    objective = fight.script.sheet.objective
    if objective != "clear":
        return objective == "tasks" and fight.task is None
    if fight.threats > 0 and fight.rules.assumed.finish_off:
        for zombie in fight.threatening:
            if not zombie.blind:
                return False
        return True
    return fight.threats == 0


@rule
def is_out_of_time(fight: Fight) -> bool:
    """Asked before each turn: the scene's own turns are up, or the party gives up on a task."""
    if fight.is_plain:
        return False
    if fight.threats > 0:
        fight.busy_in = fight.turn + 1
    return _turns_are_up(fight) or (
        fight.script.sheet.objective == "tasks" and fight.turn - fight.busy_in >= fight.rules.assumed.patience
    )


@rule
def _turns_are_up(fight: Fight) -> bool:
    turns = fight.script.sheet.turns
    return turns is not None and fight.turn >= turns


@rule(inline=False)
def judge(fight: Fight) -> None:
    """A fight has ended, and not as a time-out. Only a party that is still there can have won."""
    objective, is_achieved = fight.script.sheet.objective, _is_achieved(fight)
    if fight.is_called:
        report(fight, events.SCENE_CALLED)
    elif fight.in_scene == 0 and not (is_achieved and fight.threats == 0 and objective == "clear"):
        report(fight, events.SCENE_LOST, amount=fight.threats)
    elif is_achieved:
        told = events.ONLY_BLIND if fight.threats else events.SCENE_CLEARED
        report(fight, told if objective == "clear" else events.TASKS_DONE, amount=fight.threats)
    else:
        report(fight, events.TIME_IS_UP if _turns_are_up(fight) else events.GIVES_UP, amount=fight.turn)
    if not fight.is_called and fight.in_scene > 0 and fight.script.sheet.plan != "rest":
        fight.won = is_achieved or objective == "hold_out"
    if fight.rules.assumed.finish_off and is_achieved and objective == "clear":
        _finish_them_off(fight)


@rule(inline=False)
def _finish_them_off(fight: Fight) -> None:
    """The able PCs take turns. Those that are no threat are still in the horde's pool."""
    party, next_up = fight.party, 0
    for place in range(fight.spare_zombies.taken):
        zombie = fight.spare_zombies.records[place]
        if zombie.destroyed or zombie.gone or (zombie.threat and not zombie.blind):
            continue
        for _ in range(len(party)):
            pc, next_up = party[next_up], (next_up + 1) % len(party)
            if is_able(pc):
                rekey(fight, "finish off", fight.moment, place)  # a formula for experience may roll
                _finish_off(fight, pc, zombie)
                break
        else:
            return


@moment(attacker="finishes off", target="is finished off")
def _finish_off(fight: Fight, attacker: Character, target: Zombie) -> None:
    """After the fight, a PC destroys a blind or stranded zombie. That is safe, so it is no `is destroyed`."""
    report(fight, events.FINISHED_OFF, attacker, target, weapon="finishing off")
    count_kill(fight, attacker, target)
