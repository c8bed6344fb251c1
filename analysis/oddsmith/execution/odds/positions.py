"""Every position of a game, and the moves that its dice can make between them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from oddsmith_sim.engine import Branches, Follower
from oddsmith_sim.rules import ENDED, MARKED

Words = NDArray[np.int64]
Chances = NDArray[np.float64]

END, NOWHERE = -1, -2
"""Where a move leads if it ends the trial, and if it was too rare to follow."""
MAX_MOVES = 5_000_000
"""They take about a gigabyte."""
_BATCH = 20_000


@dataclass(frozen=True)
class Positions:
    """Position 0 is the start. A move is all the branches of one position that come out alike."""

    apart: Sequence[int]
    """The columns by which positions are told apart, besides their marks. The others only count."""
    columns: Words
    """Of each position, as it was first reached."""
    first_move: Words
    """That by which it was."""
    source: Words
    target: Words
    moves: Branches
    """Each `key` takes in the columns that are `apart`."""

    def __len__(self) -> int:
        return len(self.columns)

    @cached_property
    def changes(self) -> Words:
        """What each move adds to each column."""
        return self.moves.columns - self.columns[self.source]

    @cached_property
    def branches(self) -> Words:
        """How many each position has."""
        return np.bincount(self.source, self.moves.count).astype(np.int64)

    @cached_property
    def counters(self) -> list[int]:
        """The columns that are not the same for all who reach a position."""
        onward = self.target >= 0
        differ = self.moves.columns[onward] != self.columns[self.target[onward]]
        return [int(each) for each in np.flatnonzero(differ.any(axis=0))]

    def path_to(self, position: int) -> list[int]:
        """The moves by which it was first reached."""
        path = []
        while position:
            path.append(move := int(self.first_move[position]))
            position = int(self.source[move])
        return path[::-1]

    def script(self, path: Sequence[int]) -> bytes:
        return choices_of(self.moves, np.array(path, np.int64))


def choices_of(branches: Branches, rows: Words) -> bytes:
    """Those of these rows, one after another."""
    lengths = np.maximum(branches.length[rows], 0)
    shifts = branches.start[rows] - (np.cumsum(lengths) - lengths)
    return bytes(branches.choices[np.repeat(shifts, lengths) + np.arange(lengths.sum())].tobytes())


def keys_of(branches: Branches, apart: Collection[int]) -> Words:
    return Branches.hashed(branches.how, branches.key, *(branches.columns[:, each] for each in apart))


def explore(follower: Follower, apart: Sequence[int], rarest: float) -> Positions:
    """Breadth first. A position is left out if the shortest ways to it are rarer than `rarest`."""
    known: dict[int, int] = {}
    columns, first_moves = [follower.first_columns[None]], [np.array([-1])]
    lots: list[tuple[Branches, Words, Words, Words]] = []
    scripts, reach, moves = [b""], np.ones(1), 0
    while scripts:
        batch, scripts = scripts[:_BATCH], scripts[_BATCH:]
        found, first = follower.follow(batch), len(known) + 1 - len(scripts) - len(batch)
        keys, marked = keys_of(found, apart), np.flatnonzero(found.how == MARKED)
        each, row, which = np.unique(keys[marked], True, True)
        numbers = np.array([known.get(key, NOWHERE) for key in each.tolist()], np.int64)
        reached = np.bincount(which, (reach[found.job] * found.chance)[marked])
        is_new = (numbers == NOWHERE) & (reached >= rarest)
        numbers[is_new] = np.arange(is_new.sum()) + len(known) + 1
        known.update(zip(each[is_new].tolist(), numbers[is_new].tolist(), strict=True))

        new, choices = marked[row[is_new]], found.choices.tobytes()
        spans = zip(
            found.job[new].tolist(), found.start[new].tolist(), found.length[new].tolist(), strict=True
        )
        scripts += [batch[job] + choices[8 * start : 8 * (start + length)] for job, start, length in spans]
        reach = np.concatenate([reach[len(batch) :], reached[is_new]])
        columns.append(found.columns[new])
        first_moves.append(moves + new)
        target = np.where(found.how == ENDED, END, NOWHERE)
        target[marked] = numbers[which]
        lots.append((found, keys, first + found.job, target))
        if (moves := moves + len(keys)) > MAX_MOVES:
            raise MemoryError
    branches, *parts = zip(*lots, strict=True)
    keys, source, target = map(np.concatenate, parts)
    joined = Branches.joined(branches, key=keys)
    return Positions(apart, np.concatenate(columns), np.concatenate(first_moves), source, target, joined)
