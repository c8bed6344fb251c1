"""Are the marks enough? Trials that were merged must go on alike, and the odds must fit a simulation."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from oddsmith_sim.engine import Branches, Follower
from oddsmith_sim.rules import MARKED

from .novelty import novel_scripts
from .positions import Chances, Positions, Words, choices_of, keys_of

FALSE_ALARM = 1e-9
"""The most often that right odds are taken for wrong ones, for each column."""
_WALKS, _WALKED = 30, 3000
_PASSES = 40
_NOVEL = 200
_WORK = {True: 6_000_000, False: 150_000}
"""The dice that may be spent on a check, compiled and not."""
_PROBE_WORK, _PATH_WORK = 40, 5000
"""A probe, and laying out a path for compiled rules, take about as long as so many dice."""


class Unlike(NamedTuple):
    """Two scripts that lead to one position, and go on differently."""

    one: bytes
    other: bytes
    column: int | None
    """If it is only in what they do to this column."""


def first_unlike(
    follower: Follower, positions: Positions, horizon: int, rolled: list[bytes]
) -> Unlike | None:
    """Each position was followed from the first way to it. This comes to them by others: the scripts that
    were `rolled` with fair dice, then long walks, then every branch of as many as can be afforded, and
    then the ways on which the rules hold new values."""
    if rolled and (unlike := _among(follower, positions, rolled)):
        return unlike
    luck = random.Random(0)
    ways: dict[int, list[tuple[list[int], int]]] = {}
    for walk in _walks(positions, horizon, luck):
        if unlike := _astray(follower, positions, walk):
            return unlike
        for length, position in enumerate(positions.target[walk].tolist(), 1):
            ways.setdefault(position, []).append((walk, length))

    allowed = _WORK[follower.compiled] + _PROBE_WORK * int(positions.branches.sum()) // 10
    dice, spent = float(positions.moves.length.mean()), 0.0
    for probe in range(1, _PASSES + 1):
        paths, limit = [], spent + allowed / 3
        for position in luck.sample(range(len(positions)), min(len(positions), _WALKED)):
            walk, length = luck.choice(ways[position]) if position in ways else ([], 0)
            if positions.branches[position] * dice * length > allowed / 3:
                length = 0
            paths.append(walk[:length] or positions.path_to(position))
            spent += positions.branches[position] * (dice * len(paths[-1]) + _PROBE_WORK)
            spent += _PATH_WORK * follower.compiled
            if spent > limit:
                break
        if unlike := _followed_again(follower, positions, paths, probe):
            return unlike
        if spent > allowed:
            break
    new, mixed = novel_scripts(follower, horizon, _WORK[False] // 2)
    if not new:
        return None
    return _moves_after(follower, positions, new + mixed) or _among(follower, positions, new[:_NOVEL])


def _moves_after(follower: Follower, positions: Positions, scripts: list[bytes]) -> Unlike | None:
    """Each script must have the moves of the position that it leads to. It tries as many as it can."""
    there = follower.follow(scripts, is_walk=True)
    rows = np.argsort(there.job)
    firsts = positions.moves.key[positions.first_move[1:]].tolist()
    numbers = dict(zip(firsts, itertools.count(1)))
    # One that leads to no known position has parted from its moves at an earlier script, or is too rare.
    ends = np.array([numbers.get(key, 0) for key in keys_of(there, positions.apart)[rows].tolist()])
    work = positions.branches[ends] * (np.array([len(each) // 8 for each in scripts]) + _PROBE_WORK)
    kept = np.flatnonzero((ends > 0) & (np.cumsum(work) <= _WORK[follower.compiled] * 2))
    if not len(kept):
        return None
    found = follower.follow([scripts[each] for each in kept])
    changes = found.columns - there.columns[rows[kept]][found.job]
    now = _gists(found.job, keys_of(found, positions.apart), changes, found.chance)
    differences = np.abs(now - _gists_of(positions, ends[kept])) > 1e-12
    for wrong in np.flatnonzero(differences.any(axis=1))[:1]:
        first = positions.script(positions.path_to(ends[kept[wrong]]))
        return Unlike(first, scripts[kept[wrong]], _column(differences[wrong]))
    return None


def _among(follower: Follower, positions: Positions, scripts: list[bytes]) -> Unlike | None:
    """Plays each on with the same dice as the first way to its position, and then again with other dice."""
    scripts = scripts if follower.compiled else scripts[: _WORK[False] // 3000]
    keys = keys_of(follower.follow(scripts, is_walk=True), positions.apart)
    reached = 1 + np.flatnonzero(np.isin(positions.moves.key[positions.first_move[1:]], keys))
    scripts = scripts + [positions.script(positions.path_to(each)) for each in reached.tolist()]
    for probe in range(1, 1 + (_PASSES if follower.compiled else _PASSES // 4)):
        found = follower.follow(scripts, probe=-probe, is_walk=True)
        if unlike := _probed(found, keys_of(found, positions.apart), scripts):
            return unlike
    return None


def _walks(positions: Positions, horizon: int, luck: random.Random) -> Iterator[list[int]]:
    """Series of moves that put off the end. The first keeps as near the start as it can."""
    onward = np.flatnonzero(positions.target >= 0)
    onward = onward[np.argsort(positions.source[onward], kind="stable")]
    firsts = np.searchsorted(positions.source[onward], np.arange(len(positions) + 1))
    walked = 0
    for number in range(_WALKS):
        walk: list[int] = []
        at = 0
        while len(walk) < horizon and len(moves := onward[firsts[at] : firsts[at + 1]]):
            walk.append(int(luck.choice(moves) if number else moves[positions.target[moves].argmin()]))
            at = positions.target[walk[-1]]
        yield walk
        if (walked := walked + len(walk) * bool(number)) > _WALKED:
            return


def _astray(follower: Follower, positions: Positions, path: Sequence[int]) -> Unlike | None:
    """Where the rules part from a series of moves, if they do not end where it does."""

    def differences(length: int) -> NDArray[np.bool_]:
        """In the position, and then in each column."""
        found = follower.follow([positions.script(path[:length])], is_walk=True)
        is_there = keys_of(found, positions.apart)[0] == positions.moves.key[path[length - 1]]
        return np.array(
            [found.length[0] or not is_there, *(found.columns[0] != _after(positions, path[:length]))]
        )

    if not (path and differences(len(path)).any()):
        return None
    right, wrong = 0, len(path)
    while wrong - right > 1:
        middle = (right + wrong) // 2
        right, wrong = (right, middle) if differences(middle).any() else (middle, wrong)
    return _from_the_first_way(positions, path[:right], differences(wrong))


def _after(positions: Positions, path: Sequence[int]) -> Words:
    columns: Words = positions.columns[0] + positions.changes[list(path)].sum(axis=0)
    return columns


def _end_of(positions: Positions, path: Sequence[int]) -> int:
    return int(positions.target[path[-1]]) if path else 0


def _from_the_first_way(positions: Positions, path: Sequence[int], differences: NDArray[np.bool_]) -> Unlike:
    first = positions.script(positions.path_to(_end_of(positions, path)))
    return Unlike(first, positions.script(path), _column(differences))


def _column(differences: NDArray[np.bool_]) -> int | None:
    return None if differences[0] else int(np.flatnonzero(differences)[0]) - 1


def _followed_again(
    follower: Follower, positions: Positions, paths: Sequence[Sequence[int]], probe: int
) -> Unlike | None:
    """Each path's last position must have the same moves as before."""
    scripts = [positions.script(path) for path in paths]
    found = follower.follow(scripts, probe=probe)
    keys, before = keys_of(found, positions.apart), np.array([_after(positions, path) for path in paths])
    now = _gists(found.job, keys, found.columns - before[found.job], found.chance)
    ends = np.array([_end_of(positions, path) for path in paths])
    differences = np.abs(now - _gists_of(positions, ends)) > 1e-12
    for wrong in np.flatnonzero(differences.any(axis=1))[:1]:
        path = paths[wrong]
        return _astray(follower, positions, path) or _from_the_first_way(positions, path, differences[wrong])
    return _probed(found, keys, scripts)


def _probed(found: Branches, keys: Words, scripts: Sequence[bytes]) -> Unlike | None:
    """The branches that come to one position must look alike to the probe, which gives each the same dice."""
    marked = np.flatnonzero(found.how == MARKED)
    marked = marked[np.argsort(keys[marked], kind="stable")]
    for one, other in itertools.compress(
        itertools.pairwise(marked),
        (np.diff(keys[marked]) == 0) & np.diff(found.future[marked], axis=0).any(axis=1),
    ):
        both = (scripts[found.job[row]] + choices_of(found, np.array([row])) for row in (one, other))
        return Unlike(next(both), next(both), _column(found.future[one] != found.future[other]))
    return None


def _gists(job: Words, keys: Words, changes: Words, chances: Chances) -> Chances:
    """For each job, a number for where its moves lead, and one for what they do to each column."""
    hashes = [keys, *(Branches.hashed(keys, each) for each in changes.T)]
    return np.column_stack([np.bincount(job, chances * (each / 2.0**63)) for each in hashes])


def _gists_of(positions: Positions, numbers: Words) -> Chances:
    """Those of these positions, as they were first followed."""
    each, which = np.unique(numbers, return_inverse=True)
    moves, made = np.flatnonzero(np.isin(positions.source, each)), positions.moves
    job = np.searchsorted(each, positions.source[moves])
    return _gists(job, made.key[moves], positions.changes[moves], made.chance[moves])[which]


def misfit(values: Chances, chances: Chances, played: Chances) -> tuple[float, float, float] | None:
    """A value, with the exact and the played chance of at most so much, if no luck explains the gap.

    Chernoff's bound is applied at each value, and just short of it.
    """
    played, exact = np.sort(played), np.concatenate([[0], np.cumsum(chances)])
    marks = np.concatenate([values, np.nextafter(values, -math.inf)])
    exact = np.clip(np.concatenate([exact[1:], exact[:-1]]), 1e-12, 1 - 1e-12)
    seen = np.searchsorted(played, marks, "right") / len(played)
    surprise = len(played) * (rel_entr(seen, exact) + rel_entr(1 - seen, 1 - exact))
    worst = int(np.argmax(surprise))
    if surprise[worst] <= math.log(2 * len(marks) / FALSE_ALARM):
        return None
    return float(marks[worst]), float(exact[worst]), float(seen[worst])
