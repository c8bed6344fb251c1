"""Looks for ways to the marks on which the rules hold values that they have not held before.

What a mark leaves out may matter only after a long run of luck, such as eight sixes in a row. No walk comes
on that by chance, but each step towards it gives some name a new value.
"""

import random
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from oddsmith_sim.engine import BreakOff, Chooser, Follower

from .advice import Seen, seen_by

_BRANCHES = 40
"""All of a position's branches are tried if it has no more than these, and otherwise a sample."""
_MOST_CHOICES = 100
_PLAY_WORK = 30
"""Setting a trial up takes about as long as so many dice."""
_SECONDS = 2


class _Wanderer(Chooser):
    """Plays a script and what is `given` after it, and then chooses by `pick` as far as the next mark."""

    def __init__(self, script: list[int], given: list[int], pick: Callable[[int], int]) -> None:
        self.start, self.choices, self.pick = len(script), script + given, pick
        self.sizes: list[int] = []
        self.seen: dict[str, Seen] | None = None

    def choose(self, count: int, chances: Sequence[float] | None) -> int:
        if (depth := len(self.sizes)) == self.start + _MOST_CHOICES:
            raise BreakOff
        if depth == len(self.choices):
            self.choices.append(self.pick(count))
        self.sizes.append(count)
        return min(self.choices[depth], count - 1)

    def marked(self, values: tuple[Any, ...]) -> None:
        if len(self.sizes) > self.start:
            self.seen = seen_by(self)
            raise BreakOff


def _branches(follower: Follower, script: list[int], luck: random.Random) -> Iterator[_Wanderer]:
    waiting: list[list[int]] = [[]]
    for _ in range(_BRANCHES):
        given = waiting.pop(luck.randrange(len(waiting)))
        follower.play(played := _Wanderer(script, given, luck.randrange))
        yield played
        for depth in range(len(script) + len(given), len(played.sizes)):
            others = luck.sample(range(played.sizes[depth]), min(played.sizes[depth], _BRANCHES + 1))
            before = played.choices[len(script) : depth]
            waiting += [[*before, each] for each in others if each != played.choices[depth]]
        if not waiting:
            return
    for pick in (lambda count: 0, lambda count: count - 1):  # games make much of the lowest and highest rolls
        follower.play(played := _Wanderer(script, [], pick))
        yield played


def novel_scripts(follower: Follower, horizon: int, work: int) -> tuple[list[bytes], list[bytes]]:
    """Those that give a name a new value, and those that only put old values together in a new way.

    None passes more than `horizon` marks. The two kinds share the `work`, which is counted in dice.
    """
    luck, until = random.Random(0), time.thread_time() + _SECONDS
    met: set[Hashable] = set()
    found: tuple[list[bytes], list[bytes]] = [], []
    waiting: list[deque[tuple[list[int], int]]] = [deque([([], 0)]), deque()]
    spent = [0, 0]
    while any(waiting) and sum(spent) < work and time.thread_time() < until:
        turn = min((kind for kind in (0, 1) if waiting[kind]), key=spent.__getitem__)
        script, marks = waiting[turn].popleft()
        for played in _branches(follower, script, luck):
            spent[turn] += _PLAY_WORK + len(played.sizes) + len(played.seen or ())
            if played.seen is None or marks + 1 >= horizon:
                continue
            values = frozenset((name, each.value) for name, each in played.seen.items())
            if values not in met:
                kind = int(values <= met)
                met |= {values, *values}
                waiting[kind].append((played.choices, marks + 1))
                found[kind].append(np.array(played.choices, np.int64).tobytes())
    return found
