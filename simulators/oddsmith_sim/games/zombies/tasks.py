"""A scene's tasks, which the party does in the order listed."""

from ...engine import effect, formula, moment, rekey, report, rule
from . import events
from .characters import (
    begin_roll,
    end_roll,
    is_able,
    open_roll,
    score_in,
    shakes,
    shows_doubles,
    to_beat,
)
from .sheets import Task
from .state import Character, Fight


@rule
def take_up_task(fight: Fight, done: int) -> None:
    """The one after so many, if there is one."""
    tasks = fight.script.tasks
    fight.tasks_done, fight.task = done, tasks[done] if done < len(tasks) else None
    fight.progress = 0
    for pc in fight.party:
        pc.progress = 0


@rule
def progress_of(fight: Fight, pc: Character) -> int:
    return fight.progress + pc.progress


@rule
def set_progress(fight: Fight, pc: Character, successes: int) -> None:
    task = fight.task
    if task is not None and task.who == "each":
        pc.progress = max(0, successes) - fight.progress
    elif task is not None:
        fight.progress = max(0, successes)


@formula("skill_dice + skill")
def task_roll(fight: Fight, pc: Character, task: Task, skill: int) -> int:
    """A PC's roll at a task, where `skill` is its score for that. Shaking comes off it."""
    return open_roll(fight, fight.rules.skill_dice) + skill


@effect()
@rule(inline=False)
def attempt(fight: Fight, pc: Character) -> None:
    """If it is able, it rolls once at the task in hand."""
    task = task_in_hand(fight)
    if task is None or not is_able(pc):
        return
    rekey(fight, "task", fight.moment, pc.name)
    begin_roll(fight)
    total = task_roll(fight, pc, task, score_in(pc, task.score)) - shakes(fight, pc)
    end_roll(fight)
    natural, doubles, needed = fight.natural, shows_doubles(fight), to_beat(fight, task.difficulty)
    if total >= needed:
        report(fight, events.SUCCESS, pc, task, roll=total, needed=needed)
        _succeed(fight, pc, task, total - needed, natural, doubles)
    else:
        report(fight, events.FAILURE, pc, task, roll=total, needed=needed)
        _fail(fight, pc, task, needed - total, natural, doubles)
    task_in_hand(fight)


@moment(pc="succeeds at a task")
def _succeed(fight: Fight, pc: Character, task: Task, margin: int, natural: int, doubles: bool) -> None:
    """A PC's roll has `margin` to spare, and adds 1 to the `progress`."""
    set_progress(fight, pc, progress_of(fight, pc) + 1)
    fight.busy_in = fight.turn


@moment(pc="fails at a task")
def _fail(fight: Fight, pc: Character, task: Task, margin: int, natural: int, doubles: bool) -> None:
    """A PC's roll falls `margin` short."""


@rule(inline=False)
def task_in_hand(fight: Fight) -> Task | None:
    """It first moves on from one that is done, as one for each is when the last straggler dies."""
    task = fight.task
    if task is not None and _is_done(fight, task):
        _finish(fight, task)
    return fight.task


@rule
def _is_done(fight: Fight, task: Task) -> bool:
    """The helpless are excused, and so are those who have left."""
    is_done = fight.progress >= task.successes
    if task.who == "each":
        for pc in fight.party:
            if pc.in_scene and progress_of(fight, pc) >= task.successes:
                is_done = True
            elif pc.in_scene and not pc.helpless:
                return False
    return is_done


@moment("task is done")
def _finish(fight: Fight, task: Task) -> None:
    """A task has all its successes, and the party turns to the next."""
    report(fight, events.TASK_DONE, None, task)
    fight.busy_in = fight.turn
    take_up_task(fight, fight.tasks_done + 1)
