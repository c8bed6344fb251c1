"""What to tell a designer whose game is too large, or whose mark leaves something out: the line to write."""

import ast
import dis
import linecache
import math
import random
import re
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import fields
from enum import Enum
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from oddsmith_sim.engine import BreakOff, Chooser, Follower, Record, RuleError, Trial, frozen, shuffle
from oddsmith_sim.errors import at_line
from oddsmith_sim.rules import slots
from oddsmith_sim.wording import listed

_TRIALS, _SECONDS = 100, 0.15
_MOST_CHOICES = 2000
_MANY_WAYS = 1000
_FEW_CARDS, _MANY_CARDS = 6, 10
"""A shuffle of so few is never what makes a game too large, and one of so many always is."""
_SCRIPTS = 200
_HOUSE_RULES = "what the house rules keep count of"
_PLAIN = int, float, str, Enum, list, tuple, dict, set, type(None)
_ENGINES_OWN = {"luck", "stream", "witness", "plans", "whims", "weighed", "house"}


class Seen(NamedTuple):
    """Something that the rules can read, as it was."""

    value: Hashable
    shown: str
    """Empty unless it is short."""
    is_count: bool = False
    is_near: bool = True
    """Whether the rule at hand can name it."""


class _Roller(Chooser):
    """Rolls a trial, and notes how many ways there are for the dice between each two marks."""

    def __init__(self, seed: int, watches: bool) -> None:
        self.luck, self.watches = random.Random(seed), watches
        self.choices: list[int] = []
        self.marks: list[int] = []
        self.ways = [1.0]
        self.loops: list[Counter[tuple[CodeType, ast.For | ast.While]]] = [Counter()]
        self.seen: dict[tuple[CodeType, ast.For | ast.While], list[dict[str, Seen]]] = defaultdict(list)
        self.shuffles: dict[tuple[CodeType, int], int] = {}
        """The most cards that each line has shuffled."""

    def choose(self, count: int, chances: Sequence[float] | None) -> int:
        if len(self.choices) == _MOST_CHOICES:
            raise BreakOff
        (choice,) = self.luck.choices(range(count), chances)
        self.choices.append(choice)
        self.ways[-1] = min(self.ways[-1] * (1 / chances[choice] if chances else count), 1e200)
        frames = self.frames() if self.watches else []
        if frames and any(each.f_code is shuffle.__code__ for each, _ in traceback.walk_stack(None)):
            place = frames[0].f_code, frames[0].f_lineno
            self.shuffles[place] = max(count, self.shuffles.get(place, 0))
        for frame in frames:
            for loop in _unmarked_loops(frame.f_code, frame.f_lineno):
                self.loops[-1][frame.f_code, loop] += 1
                head = min(start for start, _, line in frame.f_code.co_lines() if line and line > loop.lineno)
                self.seen[frame.f_code, loop].append(_seen([frame], self.trial, head))
        return choice

    def marked(self, values: tuple[Any, ...]) -> None:
        if self.ways[-1] > 1:
            self.marks.append(len(self.choices))
            self.ways.append(1.0)
            self.loops.append(Counter())


def _rolled(follower: Follower, watches: bool = False) -> list[_Roller]:
    rollers: list[_Roller] = []
    until = time.thread_time() + _SECONDS
    while len(rollers) < _TRIALS and (len(rollers) < 3 or time.thread_time() < until):
        rollers.append(_Roller(len(rollers), watches))
        follower.play(rollers[-1])
    return rollers


def scout(follower: Follower) -> tuple[float, list[bytes]]:
    """From a few trials: a guess at the fewest branches that the game has, and scripts that lead to marks.

    The guess is Knuth's. It is a hundred times too high less than once in a hundred.
    """
    rollers = _rolled(follower)
    marks = [(each.choices, mark) for each in rollers for mark in each.marks]
    marks = random.Random(0).sample(marks, min(len(marks), _SCRIPTS))
    scripts = [np.array(choices[:mark], np.int64).tobytes() for choices, mark in marks]
    return float(np.mean([sum(each.ways) / len(each.ways) for each in rollers])), scripts


def what_to_write(follower: Follower, otherwise: str) -> str:
    """What would make the game smaller; or `otherwise`, if no line of its rules would."""
    rollers = _rolled(follower, watches=True)
    mark = _where_to_mark(rollers)
    shuffles = [each for roller in rollers for each in roller.shuffles.items()]
    place, cards = max(shuffles, key=lambda each: each[1], default=(None, 0))
    if place is None or cards <= _FEW_CARDS or (mark and cards < _MANY_CARDS):
        return mark or otherwise
    line = linecache.getline(place[0].co_filename, place[1])
    named = re.search(r"shuffle\((\w+), *([\w.]+)\)", line)
    trial, deck = named.groups() if named else ("game", "deck")
    return (
        f"A shuffle of {cards:,} cards is followed in every order, however few are drawn.\n"
        f"In {place[0].co_filename}, take out the shuffle at line {place[1]}, import pick from "
        "oddsmith_sim.engine, and draw each card as it is needed:\n"
        f"    card = {deck}.pop(pick({trial}, len({deck})))\n"
        f"If the whole order matters, that will not do. {otherwise}"
    )


def _where_to_mark(rollers: list[_Roller]) -> str:
    """The line to add, in the loop that rolls the most dice between two marks. Empty if there is none."""
    ways, loops = max(
        (each for roller in rollers for each in zip(roller.ways, roller.loops, strict=True)),
        key=lambda each: each[0],
    )
    if ways < _MANY_WAYS or not loops:
        return ""
    code, loop = max(
        loops, key=lambda each: (loops[each], list(loops).index(each))
    )  # of equals, the outermost
    seen = [each for roller in rollers for each in roller.seen[code, loop]]
    names = [
        name
        for name in dict.fromkeys(name for each in seen for name in each)
        if len({each[name].value for each in seen if name in each}) > 1
        and all(each[name].is_near and not each[name].is_count for each in seen if name in each)
    ]
    head, first = (linecache.getline(code.co_filename, each.lineno) for each in (loop, loop.body[0]))
    head_indent, indent = (len(each) - len(each.lstrip()) for each in (head, first))
    trial = next((name for name, each in seen[0].items() if each.value is Trial), "game")
    return (
        "A mark lets rolls that have come to the same thing be merged.\n"
        f"In {code.co_filename}, import position from oddsmith_sim.engine, "
        f"and add this line under line {loop.lineno}:\n"
        f"    {head.strip()}\n"
        f"    {' ' * (indent - head_indent)}position({', '.join([trial, *names])})"
    )


class _Replayer(Chooser):
    """Plays a script, and looks around at the mark that it leads to."""

    def __init__(self, script: bytes) -> None:
        self.script = np.frombuffer(script, np.int64).tolist()[::-1]
        self.seen: dict[str, Seen] = {}
        self.place: tuple[CodeType, int] | None = None

    def choose(self, count: int, chances: Sequence[float] | None) -> int:
        if not self.script:
            raise BreakOff
        return int(min(self.script.pop(), count - 1))

    def marked(self, values: tuple[Any, ...]) -> None:
        if not self.script and (frames := self.frames()):
            self.seen, self.place = seen_by(self), (frames[0].f_code, frames[0].f_lineno)
            raise BreakOff


def seen_by(chooser: Chooser) -> dict[str, Seen]:
    """All that the rest of its trial can rest on, at a mark."""
    frames = chooser.frames()
    seen = _seen(frames, chooser.trial)
    for frame in frames[1:]:
        called = Seen(frame.f_lineno, "", is_near=False)
        seen[f"which line of {frame.f_code.co_name} it was called from"] = called
    if house := getattr(chooser.trial, "house", None):
        seen[_HOUSE_RULES] = Seen(frozen(house.counters), "", is_count=True, is_near=False)
    return seen


def left_out(follower: Follower, one: bytes, other: bytes, noun: str) -> RuleError:
    """For two scripts that lead to one position, and go on differently."""
    first, second = _Replayer(one), _Replayer(other)
    follower.play(first)
    follower.play(second)
    differ = {n: each for n, each in first.seen.items() if second.seen.get(n, each).value != each.value}
    # A count differs whether it matters or not, and a caller's names are often the rule's own again.
    for is_likely in (lambda each: not each.is_count, lambda each: each.is_near):
        differ = {name: each for name, each in differ.items() if is_likely(each)} or differ
    told = [
        f"{name} is {each.shown} in one and {second.seen[name].shown} in the other"
        for name, each in differ.items()
        if each.shown and second.seen[name].shown
    ]
    names = ("how far the loop has got, which is _" if name == "_" else name for name in differ)
    problem = (
        f"this position leaves out {listed(names, 5) or 'something that matters'}. "
        f"Two {noun} that come to it go on differently{': ' * bool(told)}{'; '.join(told[:3])}."
    )
    if first.place is None:
        return RuleError(f"{follower.scenario.system}: {problem}")
    line = linecache.getline(first.place[0].co_filename, first.place[1]).split("#")[0].strip()
    if not all(each.is_near for each in differ.values()):
        advice = "Move the mark to a rule that can name it, or hand it to this one."
        if _HOUSE_RULES in differ:
            advice = "No mark can name that, so let `oddsmith run` estimate the odds."
    elif differ and line.endswith(")"):
        advice = f"In its place, write:\n    {line[:-1]}, {', '.join(differ)})"
    else:
        advice = "Add all that decides the rest of the trial."
    return RuleError(f"{at_line(*first.place, problem)}\n{advice}")


def _seen(frames: list[FrameType], trial: Trial, offset: int | None = None) -> dict[str, Seen]:
    """The names that these rules will read from here on, or from the `offset`; and the trial's fields."""
    found, own = {}, "game"
    for frame in frames:
        is_near, code = frame is frames[0], frame.f_code
        at = frame.f_lasti if offset is None else offset
        for name, value in frame.f_locals.items():
            if value is trial and is_near:
                own, found[name] = name, Seen(Trial, "")
            elif value is not trial and name in _read_from(code, at):
                seen = Seen(frozen(value), _shown(value), is_near=is_near)
                found[name if is_near else f"{name} (in {code.co_name})"] = seen
    return found | dict(_fields_of(trial, own, {id(trial)}))


def _fields_of(record: Record, path: str, met: set[int]) -> Iterator[tuple[str, Seen]]:
    kind: Any = type(record)
    for name in (each.name for each in fields(kind)):
        value, slot = getattr(record, name), slots(kind).get(name)
        if name in _ENGINES_OWN and isinstance(record, Trial):
            continue
        column = slot.type.kind if slot and slot.column else None
        if isinstance(value, Record) and id(value) not in met and path.count(".") < 2:
            yield from _fields_of(value, f"{path}.{name}", met | {id(value)})
        elif column in (None, "int") and isinstance(value, _PLAIN):
            yield f"{path}.{name}", Seen(frozen(value), _shown(value), is_count=column == "int")


def _shown(value: Any) -> str:
    if isinstance(value, Enum):
        return value.name
    return shown if isinstance(value, int | float | str | list) and len(shown := repr(value)) < 30 else ""


@lru_cache(maxsize=256)
def _read_from(code: CodeType, offset: int) -> set[str]:
    """The names whose values can still matter: those read before they are set, and those of loops in hand."""
    steps = list(dis.get_instructions(code))
    places = {step.offset: place for place, step in enumerate(steps)}
    start = max(place for at, place in places.items() if at <= offset)

    def is_read(name: str) -> bool:
        waiting, met = [start], set()
        while waiting:
            if (place := waiting.pop()) in met or place == len(steps):
                continue
            met.add(place)
            step = steps[place]
            use = next((verb for verb, each in _uses(step) if each == name), None)
            if use == "LOAD":
                return True
            if use is None and not step.opname.startswith(("RETURN", "RAISE", "RERAISE")):
                waiting += [places[step.argval]] if step.opcode in dis.hasjrel else []
                waiting += [place + 1] * (not step.opname.startswith(("JUMP_FORWARD", "JUMP_BACKWARD")))
        return False

    names = {name for name in (*code.co_varnames, *code.co_cellvars) if is_read(name)}
    for place, step in enumerate(steps):
        if step.opname == "FOR_ITER" and step.offset < offset < step.argval:  # it says how far the loop is
            names |= {next(name for later in steps[place:] for verb, name in _uses(later) if verb == "STORE")}
    return names


def _uses(step: dis.Instruction) -> list[tuple[str, str]]:
    """From Python 3.13, one instruction may load or store two names."""
    if step.opcode not in (*dis.haslocal, *dis.hasfree) or step.opname.endswith("AND_CLEAR"):
        return []
    verbs = [word for word in step.opname.split("_") if word in ("LOAD", "STORE")]
    return list(zip(verbs, step.argval if isinstance(step.argval, tuple) else [step.argval], strict=False))


@lru_cache(maxsize=256)
def _unmarked_loops(code: CodeType, line: int) -> list[ast.For | ast.While]:
    """Those around a line, the innermost first."""

    def is_a_mark(step: ast.stmt) -> bool:
        called = getattr(getattr(step, "value", None), "func", None)
        return getattr(called, "id", getattr(called, "attr", "")) == "position"

    loops = [
        loop
        for loop in _loops_in(code)
        if code.co_firstlineno < loop.lineno <= line <= (loop.end_lineno or math.inf)
        and loop.lineno < loop.body[0].lineno
        and not any(map(is_a_mark, loop.body))
    ]
    return sorted(loops, key=lambda loop: -loop.lineno)


@lru_cache(maxsize=64)
def _loops_in(code: CodeType) -> list[ast.For | ast.While]:
    """Of its whole file."""
    linecache.checkcache(code.co_filename)
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:  # a notebook's cell may have more than Python in it
        return []
    loops = [node for node in ast.walk(tree) if isinstance(node, ast.For | ast.While)]
    return [] if code.co_name.startswith("<") else loops
