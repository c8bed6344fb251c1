"""Plays the steps of house rules. It is a rule like any other, so a replay runs the same code."""

import math
from collections.abc import Callable
from typing import Any

from ..dice import chance, die, die_openly, rekey, roll, roll_openly
from ..errors import BadInput
from ..rules import (
    REAL,
    WHOLE,
    Event,
    FieldType,
    box,
    is_heard,
    is_none,
    item_of,
    mix,
    new_cells,
    note,
    peek,
    report,
    rule,
    size_of,
    u64,
    unbox,
    uncompiled,
)
from ..wording import listed
from . import steps as op
from .arithmetic import blame, whole, worked_out
from .steps import GAME, MAX_NESTING, USUAL, Filter, Holder, House, OpenTrial, Route, Step

POWER = Event[Any, None]("power", "    {words}", is_counted=False)
"""A power's line in a replay. The next is what is counted, since a power may act with no line."""
_ACTS = Event[str | None, None]("power")
_TEXT = FieldType("text", optional=True)


def perform(game: Any, index: int, cells: list[Any], first: int) -> float:
    """Call one of the game's own rules. A primitive: each game's `Vocabulary` writes its stand-in."""
    return float(type(game).__perform__(game, index, cells, first))


@rule
def pick_up_dice(game: OpenTrial) -> None:
    """Before a formula whose faces matter."""
    game.natural = game.highest_die = game.lowest_die = 0


@rule
def renew(game: OpenTrial, holder: Holder) -> None:
    """Clear the counters and conditions of a record that is used again for someone new."""
    house = game.house
    if house is not None:
        for place in range(holder.counters_at, holder.counters_at + house.width):
            house.counters[place] = 0.0


@rule(inline=False)
def consult(game: OpenTrial, program: int, usual: float, given: Any, is_whole: bool) -> int:
    """Play a program, with the boxed arguments of its moment. The result is boxed too."""
    cells, house = new_cells(), game.house
    assert house is not None
    cells[0], cells[1], cells[2], cells[3], cells[4], cells[5] = given
    cells[USUAL], cells[GAME] = box(usual), box(game)
    if not house.active:
        house.work = 0
    run(game, house, house.programs[program], cells)
    value = unbox(cells[USUAL], REAL)
    return box(whole(value)) if is_whole else box(value)  # type: ignore[no-any-return]


def with_house_rules_first(play: Callable[[Any], None]) -> Callable[[Any], None]:
    """`play`, for the compiler. Effects lead back to `consult`, and the first rule that it meets of such a
    circle stays a call. That must not be one of the game's own, which would slow it with no house rule."""

    @rule
    def opened(game: Any) -> None:
        if game.ruled_first & 1:  # never so
            consult(game, 0, 0.0, (0, 0, 0, 0, 0, 0), True)
        play(game)

    return opened


@rule
def run(game: OpenTrial, house: House, steps: tuple[Step, ...], cells: list[Any]) -> float:
    value, place = 0.0, 0
    while place < len(steps):
        step = steps[place]
        place += 1
        what, cell = step.op, step.cell
        if what == op.TEST:
            if passes(cells[cell], step.filters[0]):
                place = step.jump
        elif what == op.NEXT:
            if not _advance(house, step, cells):
                place = step.jump
        elif what == op.NUMBER:
            value = step.number
        elif what == op.LOAD:
            value = unbox(cells[cell], REAL)
        elif what == op.STORE:
            cells[cell] = box(value)
        elif what == op.READ:
            value = float(_whole_at(cells[cell], step.route))
        elif what == op.READ_REAL:
            found = _follow(cells[cell], step.route)
            value = 0.0 if is_none(found) else float(unbox(found, REAL))
        elif what == op.FOLLOW:
            cells[step.other] = _follow(cells[cell], step.route)
        elif what == op.NAME:
            cells[cell] = box(step.text) if step.other else box(None)
        elif what == op.SAME:
            test = step.filters[0]
            if (_follow(cells[cell], step.route) == _follow(cells[step.other], test.route)) == test.wanted:
                place = step.jump
        elif what == op.COUNTER:
            value = 0.0 if is_none(cells[cell]) else house.counters[_counter(step, cells)]
        elif what == op.SET_COUNTER:
            if not is_none(cells[cell]):
                house.counters[_counter(step, cells)] = value
        elif what == op.USES:
            at = _first_counter(step, cells) - step.author.counter + step.other
            value = _tally(house, at, _whole_at(cells[GAME], step.route), step.number)
        elif what == op.IS_ACTIVE:
            value = float(_first_counter(step, cells) in house.active)
        elif what == op.JUMP:
            place = step.jump
        elif what == op.JUMP_IF:
            if value != 0:
                place = step.jump
        elif what == op.JUMP_UNLESS:
            if value == 0:
                place = step.jump
        elif what == op.FIRST:
            cells[cell + 1], cells[cell + 2] = box(0), box(size_of(_follow(cells[GAME], step.route)))
        elif what == op.AGAIN:
            _toil(house, step)
            place = step.jump
        elif what == op.CHANGE:
            value += unbox(cells[USUAL], REAL) * step.other
            _tell(game, step, cells, value)
            if is_heard(game, _ACTS) and (step.number != 0 or value != unbox(cells[USUAL], REAL)):
                _count_act(game, step, cells)
            cells[USUAL] = box(value)
        elif what == op.REPLACE:
            cells[USUAL] = box(1.0)
            break
        elif what == op.TELL:
            _tell(game, step, cells, value)
            if is_heard(game, _ACTS) and step.text:
                _count_act(game, step, cells)
        elif what == op.PICK_UP:
            pick_up_dice(game)
        elif what >= op.PERFORM:
            value = _act(game, house, step, cells, value)
        elif cell < 0:
            value = worked_out(step, value, step.number)
        else:
            value = worked_out(step, unbox(cells[cell], REAL), value)
    return value


@rule(inline=True)
def _follow(found: Any, route: Route | None) -> Any:
    """The field of what is not there is not there either."""
    while route is not None and not is_none(found):
        found, route = peek(found, route.slot, route.name), route.then
    return found


@rule
def _whole_at(record: Any, route: Route | None) -> int:
    """Nothing counts as 0, like an empty cell of a spreadsheet."""
    found = _follow(record, route)
    return 0 if is_none(found) else unbox(found, WHOLE)


@rule
def passes(record: Any, test: Filter) -> bool:
    return _fits(_follow(record, test.route), test)


@rule
def _fits(found: Any, test: Filter) -> bool:
    holds = False
    if test.how == op.IN_RANGE:
        holds = test.low <= (0 if is_none(found) else unbox(found, WHOLE)) <= test.high
    elif test.how == op.IS_TEXT:
        holds = found == box(test.text)
    elif test.how == op.IS_THERE:
        holds = not is_none(found)
    elif not is_none(found):
        for index in range(size_of(found)):
            if item_of(found, index) == box(test.text):
                return test.wanted
    return holds == test.wanted


@rule
def _advance(house: House, step: Step, cells: list[Any]) -> bool:
    """To the next member of a group that passes the filters. Those who joined meanwhile are left out."""
    members, cell, shared = _follow(cells[GAME], step.route), step.cell, step.shared
    index, end = unbox(cells[cell + 1], WHOLE), min(unbox(cells[cell + 2], WHOLE), size_of(members))
    tests, settled = step.filters, members  # the last shared field that passed; so far, none
    while index < end:
        member = item_of(members, index)
        index += 1
        place = 0
        if shared is not None:
            alike, place = peek(member, shared.slot, shared.name), 1
            if alike != settled and not _fits(_follow(alike, shared.then), tests[0]):
                index = _past_those_like(alike, members, index, end, shared)
                continue
            settled = alike
        while place < len(tests) and passes(member, tests[place]):
            place += 1
        if place == len(tests):
            cells[cell], cells[cell + 1] = member, box(index)
            _toil(house, step)
            return True
    return False


@rule(inline=True)
def _past_those_like(alike: Any, members: Any, index: int, end: int, field: Route) -> int:
    slot, name = field.slot, field.name
    for later in range(index, end):
        if peek(item_of(members, later), slot, name) != alike:
            return later
    return end


@rule
def _counter(step: Step, cells: list[Any]) -> int:
    return _whole_at(cells[step.cell], step.route) + step.other


@rule
def _first_counter(step: Step, cells: list[Any]) -> int:
    return _whole_at(cells[step.holder], step.author.counters_at) + step.author.counter


@rule
def _tally(house: House, at: int, clock: int, more: float) -> float:
    """A count that starts again whenever the clock moves on. It takes two counters."""
    if house.counters[at] != clock:
        house.counters[at], house.counters[at + 1] = float(clock), 0.0
    house.counters[at + 1] += more
    return house.counters[at + 1]


@rule(inline=False)
def _act(game: OpenTrial, house: House, step: Step, cells: list[Any], value: float) -> float:
    """Roll, or perform an effect. A power has dice of its own, and leaves the game's as they were."""
    author, luck, stream, at = step.author, game.luck, game.stream, _first_counter(step, cells)
    if author.has_own_dice:
        clock, who = 0 if house.clock is None else _whole_at(cells[GAME], house.clock), u64(0)
        for route in author.who:
            who = mix(u64(who + u64(_whole_at(cells[step.holder], route))))
        rekey(game, author.name, clock, who, int(_tally(house, at, clock, 1.0)))
    dice = step.dice
    if dice is not None:
        value = float(roll_openly(game, dice) if author.rolls_openly else roll(game, dice))
    elif step.op == op.DIE:
        sides = max(1, whole(value))
        value = float(die_openly(game, sides) if author.rolls_openly else die(game, sides))
    elif step.op == op.DRAW:
        # The next step compares the share with this. As a `chance`, it can be followed both ways.
        value = -math.inf if chance(game, unbox(cells[step.cell], REAL)) else math.inf
    else:
        _toil(house, step)
        if len(house.active) == MAX_NESTING:
            _blame_the_circle(house, step)
            raise ValueError("house rules set each other off without end")
        house.active.append(at)
        game.luck = game.stream  # so that a second attack in a turn does not get the dice of the first
        house.changes += 1
        value = perform(game, step.other, cells, step.cell)
        house.changes += 1
        house.active.pop()
    game.luck = luck
    if author.has_own_dice:
        game.stream = stream
    return value


@rule
def _toil(house: House, step: Step) -> None:
    house.work += 1
    if house.work > house.most_work:
        blame(step, "it goes round more than {:,} times at one moment.", house.most_work)
        raise ValueError("a house rule goes round too many times at one moment")


@rule(inline=False)
def _count_act(game: OpenTrial, step: Step, cells: list[Any]) -> None:
    author, name = step.author, cells[step.holder]
    for field in author.called:
        name = peek(name, field.slot, field.name)
    if not author.called:
        name = box(author.kind) if author.kind else box(None)
    report(game, _ACTS, unbox(name, _TEXT), power=step.text)


@uncompiled
def _tell(game: OpenTrial, step: Step, cells: list[Any], value: float) -> None:
    words: Callable[[OpenTrial, list[Any], float], str] = step.words  # type: ignore[assignment]
    if game.witness is not None and (told := words(game, cells, value)):
        holder = cells[step.holder]
        if step.text:
            report(game, POWER, None if holder is game else holder, words=told, power=step.author.name)
        else:  # it has failed to act
            note(game, "    {}", told)


@uncompiled
def _blame_the_circle(house: House, step: Step) -> None:
    known: dict[int, str] = house.names  # type: ignore[assignment]
    names = list(dict.fromkeys(known[at % house.width] for at in house.active[-MAX_NESTING // 2 :]))
    raise BadInput(
        f"{listed(sorted(names))} {'set each other' if names[1:] else 'sets itself'} off without end, "
        f"or more than {MAX_NESTING} deep. End it with an `if`, or with `uses` and `per`."
    )
