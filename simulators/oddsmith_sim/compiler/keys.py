"""Stops a trial of a designer's game in which two actions roll under the same keys.

The keys that have been rolled with are kept in a hash table. Each entry is stamped with its trial, so the
table never needs clearing. The runner plays the trial again uncompiled, to say which keys they are.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import intrinsic

from ..dice import joined_keys
from ..rules import Trial, mix, rekeyed, rule, u64, witnessed
from .guards import key_table_address
from .places import is_built_in
from .record_types import ADDRESS

ENTRIES = 2**20
"""A trial that fills half of them goes on with an empty table."""

# The table's words. An entry is a stamp and then the keys.
STAMP, FILLED, LUCK, KEYS, ARE_UNROLLED, FIRST_ENTRY = range(6)

_idle_tables: list[Any] = []


def checks_keys(play: Any, trial_class: type[Trial]) -> bool:
    """Our own games are held by their tests, and a check would cost a game its SIMD."""
    return not (is_built_in(play) or trial_class.__simd__)


@contextmanager
def key_table(is_wanted: bool) -> Iterator[int]:
    """Lends the address of a table that no other thread is using."""
    if not is_wanted:
        yield 0
        return
    try:
        table = _idle_tables.pop()
    except IndexError:
        table = np.zeros(FIRST_ENTRY + 2 * ENTRIES, np.uint64)
    try:
        yield table.ctypes.data
    finally:
        _idle_tables.append(table)


def with_keys_checked(play: Any) -> Any:
    """`play`, for a build that has the `KEY_CHECKS`."""

    @rule
    def checked(trial: Trial) -> None:
        _empty()
        _table()[LUCK] = u64(trial.luck)
        play(trial)

    return checked


@intrinsic
def _table(typing: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(key_table_address(builder), ADDRESS)

    return types.CPointer(types.uint64)(), lower


@rule
def _empty() -> None:
    table = _table()
    table[STAMP] += u64(1)
    table[FILLED] = table[ARE_UNROLLED] = 0


@rule
def _rekeyed(trial: Trial, action: Any, when: Any, who: Any, which: Any) -> None:
    table = _table()
    own = u64(trial.luck) - table[LUCK]  # within a power's effect, the same keys give other dice
    table[KEYS], table[ARE_UNROLLED] = joined_keys(action, when, who, which) + own, 1


@rule
def _witnessed(trial: Trial, sides: int, face: Any) -> Any:
    if _table()[ARE_UNROLLED]:  # keys with which nothing is rolled may come again
        _enter_keys()
    return face


@rule(inline=False)
def _enter_keys() -> None:
    """Their place does not depend on the trial, so a game keeps to a few lines of the processor's cache."""
    table = _table()
    if table[FILLED] == u64(ENTRIES // 2):
        _empty()
    keys, stamp = table[KEYS], table[STAMP]
    place = mix(keys)
    while True:
        entry = u64(FIRST_ENTRY) + u64(2) * (place & u64(ENTRIES - 1))
        if table[entry] != stamp:
            break
        if table[entry + u64(1)] == keys:
            raise ValueError("this is rolled under keys that an earlier action had. Tell them apart in rekey")
        place += u64(1)
    table[entry], table[entry + u64(1)] = stamp, keys
    table[FILLED] += u64(1)
    table[ARE_UNROLLED] = 0


KEY_CHECKS = {rekeyed: _rekeyed, witnessed: _witnessed}
"""The rules that take the place of two primitives."""
