"""A kernel that follows every roll. Each of its trials is one branch.

A trial cannot be copied midway, so it is played from its start by a script, and then by choices that count
up like an odometer. It is broken off at the next `position`. Branches that come out alike share a row.
All this is kept on a tape, whose address rules are handed in place of the table of keys.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.core.imputils import for_iter
from numba.extending import intrinsic
from numpy.typing import NDArray

from ..dice import Dice, chance, uniform
from ..rules import (
    CHOICES_A_BRANCH,
    DIE_BY_DIE,
    ENDED,
    LOST,
    MARKED,
    PROBED_CHOICES,
    RAREST,
    RECORDS_DEEP,
    Trial,
    code_of,
    mix,
    position,
    rule,
    slots,
    totalled,
    u64,
    witnessed,
)
from .guards import key_table_address
from .linking import Build
from .record_types import ADDRESS, NEVER, WORD, DictRef, Ref, Text, numba_type
from .refusals import Refusal
from .values.operations import get_field
from .words import reader_of, to_word, word_at

PIECE = 2**15
"""The most branches that one call may play."""

# A tape's first words. `STOP` comes first, since it says that a trial was broken off on purpose.
(
    STOP, JOB, JOBS, SCRIPTS, ENDS, IS_WALK, PROBE, OWN, COUNT, WIDTH, ROW_AT, USED, CALL,
    SCRIPT, GIVEN, DEPTH, KNOWN, WAYS, WEIGHT, PROBED, LUCK, ROLLS, ODDS, YES, NO,
) = range(25)  # fmt: skip
CHOICES = 32
SIZES = CHOICES + CHOICES_A_BRANCH
TABLE = SIZES + CHOICES_A_BRANCH  # an entry is the call that wrote it, and then the place of a row
POOL = TABLE + 4 * PIECE
OTHERS = POOL + 8 * PIECE  # the addresses of the columns of other records; the rows follow them

# A row's words. The columns follow them, and then the columns as the probe left them.
HASH, TIMES, START, LENGTH, OF_JOB, HOW, KEY, CHANCE, TRAIL, COLUMNS = range(10)


class Tape:
    """For a game with so many columns of its `own` trial, and others at these `places` of its image.

    `rolls` has the totals of some dice, with their chances, by their text.
    """

    PIECE = PIECE

    def __init__(self, own: int, places: Sequence[int], rolls: Mapping[str, tuple[Any, Any]]) -> None:
        self._places, self._count = np.array(places, np.int64), own + len(places)
        self._width, self._first = COLUMNS + 2 * self._count, OTHERS + len(places)
        self._words = np.zeros(self._first + (PIECE + 1) * self._width, np.int64)
        self._words[[OWN, COUNT, WIDTH, ROW_AT]] = own, self._count, self._width, self._first
        self._odds = [(np.array(totals, np.int64), np.array(each, float)) for totals, each in rolls.values()]
        entries = [
            (code_of(text), len(totals), totals.ctypes.data, chances.ctypes.data)
            for text, (totals, chances) in zip(rolls, self._odds, strict=True)
        ]
        self._rolls = np.array([*entries, (0, 0, 0, 0)], np.int64)
        self._words[[ROLLS, ODDS]] = self._rolls.ctypes.data, self._words[YES:].ctypes.data

    def begin(self, scripts: Sequence[bytes], probe: int, is_walk: bool) -> None:
        self._scripts = np.frombuffer(b"".join(scripts) + bytes(8), np.int64)
        self._ends = np.cumsum([0, *map(len, scripts)], dtype=np.int64) // 8
        self._words[[JOB, JOBS, KNOWN, PROBE, IS_WALK]] = 0, len(scripts), 0, probe, is_walk
        self._words[[SCRIPTS, ENDS]] = self._scripts.ctypes.data, self._ends.ctypes.data
        self._empty()

    @property
    def is_done(self) -> bool:
        return bool(self._words[JOB] == self._words[JOBS])

    def lent(self, image: NDArray[np.int64]) -> int:
        self._words[OTHERS : self._first] = image.ctypes.data + 8 * self._places
        return self._words.ctypes.data

    def take(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The rows so far from `TIMES` on, and the choices that their `START` and `LENGTH` point into."""
        rows = self._words[self._first : self._words[ROW_AT]].reshape(-1, self._width)[:, TIMES:].copy()
        choices = self._words[POOL : POOL + self._words[USED]].copy()
        self._empty()
        return rows, choices

    def _empty(self) -> None:
        self._words[[ROW_AT, USED, CALL]] = self._first, 0, self._words[CALL] + 1


def _view(kind: Any) -> Any:
    @intrinsic
    def view(typing: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.inttoptr(key_table_address(builder), context.get_value_type(signature.return_type))

        return types.CPointer(kind)(), lower

    return view


_tape, _bits, _reals = _view(types.int64), _view(types.uint64), _view(types.float64)
_words_at, _reals_at = reader_of(types.int64), reader_of(types.float64)


@intrinsic
def _write_own_columns(typing: Any, trial: Any, at: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = word_at(builder, builder.inttoptr(key_table_address(builder), ADDRESS), args[1])
        columns = [(name, slot) for name, slot in slots(trial.record).items() if slot.column]
        for place, (name, slot) in enumerate(columns):
            value = get_field(context, builder, trial, args[0], name)
            word = to_word(context, builder, numba_type(slot.type), value)
            builder.store(word, word_at(builder, first, place))
        return context.get_dummy_value()

    return types.none(trial, types.int64), lower


def with_a_tape(play: Any, build: Build) -> Any:
    """`play`, for such a kernel."""
    build.stand_in(witnessed, _witnessed)
    build.stand_in(totalled, _totalled)
    build.stand_in(chance, _chance)
    build.stand_in(uniform, _uniform)
    build.replace(position, _position(build.callable(_at_a_position)))

    @rule
    def playing(trial: Trial) -> None:
        play(trial)

    attempt = build.attempt(playing)

    @rule
    def branch(trial: Trial) -> None:
        tape = _tape()
        if tape[JOB] == tape[JOBS] or POOL + tape[USED] + CHOICES_A_BRANCH > OTHERS:
            return
        _begin()
        attempt(trial, tape)
        _finish(trial)
        _turn_the_odometer()

    return branch


@rule
def _begin() -> None:
    tape, reals = _tape(), _reals()
    ends, row = _words_at(tape[ENDS]), tape[ROW_AT]
    tape[SCRIPT] = tape[SCRIPTS] + 8 * ends[tape[JOB]]
    tape[GIVEN] = ends[tape[JOB] + 1] - ends[tape[JOB]]
    tape[STOP] = tape[DEPTH] = tape[PROBED] = tape[row + HOW] = tape[row + KEY] = tape[row + TRAIL] = 0
    reals[WAYS] = reals[WEIGHT] = 1.0


@rule
def _choose(count: int, chances: Any) -> int:
    """One of so many choices. With no `chances`, they are equally likely."""
    tape = _tape()
    depth = tape[DEPTH]
    if depth < tape[GIVEN]:
        tape[DEPTH] = depth + 1
        return min(_words_at(tape[SCRIPT])[depth], count - 1)
    if tape[PROBED]:
        return _probe(count)
    reals, at = _reals(), depth - tape[GIVEN]
    if at == tape[KNOWN]:
        if at == CHOICES_A_BRANCH or reals[WEIGHT] < RAREST * reals[WAYS]:
            tape[tape[ROW_AT] + HOW] = LOST
            _break_off()
        tape[CHOICES + at], tape[SIZES + at], tape[KNOWN] = 0, count, at + 1
    tape[DEPTH], choice = depth + 1, min(tape[CHOICES + at], count - 1)
    if chances is None:
        reals[WAYS] *= count
    else:
        reals[WEIGHT] *= chances[choice]
    return choice


@rule(inline=False)
def _probe(count: int) -> int:
    tape, bits = _tape(), _bits()
    tape[PROBED] += 1
    if tape[PROBED] > CHOICES_A_BRANCH:
        _break_off()
    bits[LUCK] = mix(u64(bits[LUCK] + u64(1)))
    return (tape[LUCK] & 0xFFFFFFFF) * count >> 32  # type: ignore[no-any-return]


@rule
def _break_off() -> None:
    _tape()[STOP] = 1
    raise ValueError("the branch is over")


@rule
def _witnessed(trial: Trial, sides: int, face: int) -> int:
    return 1 if sides == 1 else _choose(sides, None) + 1


@rule
def _chance(trial: Trial, probability: float) -> bool:
    if not 0 < probability < 1:
        return probability >= 1
    reals = _reals()
    reals[YES], reals[NO] = probability, 1 - probability
    return _choose(2, _reals_at(_tape()[ODDS])) == 0


@rule
def _totalled(trial: Trial, dice: Dice) -> int:
    rolls, at = _words_at(_tape()[ROLLS]), 0
    while rolls[at + 1]:
        if u64(rolls[at]) == u64(dice.text):
            return _words_at(rolls[at + 2])[_choose(rolls[at + 1], _reals_at(rolls[at + 3]))]  # type: ignore[no-any-return]
        at += 4
    return DIE_BY_DIE


@rule
def _uniform(trial: Trial) -> float:
    if _tape()[JOBS]:  # always, but numba must see a float returned
        raise ValueError("uniform has too many results to follow. Write chance(game, p), or roll a die")
    return 0.0


@rule
def _at_a_position(trial: Trial, key: int) -> None:
    """One that comes with no choice since the script's end is the script's own."""
    tape = _tape()
    if tape[DEPTH] + tape[IS_WALK] > tape[GIVEN]:
        bits, row = _bits(), tape[ROW_AT]
        if tape[PROBED]:
            bits[row + TRAIL] = mix(u64(bits[row + TRAIL] + key))
        else:
            tape[row + HOW], bits[row + KEY], bits[LUCK] = MARKED, key, u64(key + bits[PROBE])
            _write_columns(trial, row + COLUMNS)
            tape[PROBED] = 1
        if tape[PROBE] == 0 or tape[PROBED] > PROBED_CHOICES:
            _break_off()


@rule
def _write_columns(trial: Trial, at: int) -> None:
    tape = _tape()
    _write_own_columns(trial, at)
    for place in range(tape[OWN], tape[COUNT]):
        tape[at + place] = _words_at(tape[OTHERS + place - tape[OWN]])[0]


@rule
def _finish(trial: Trial) -> None:
    """Keep the row that has been written, or count it with one that is the same."""
    tape, bits, reals = _tape(), _bits(), _reals()
    row, count = tape[ROW_AT], tape[COUNT]
    if tape[row + HOW] != MARKED:
        tape[row + HOW] = tape[row + HOW] or ENDED
        _write_columns(trial, row + COLUMNS)
    _write_columns(trial, row + COLUMNS + count)
    tape[row + OF_JOB], reals[row + CHANCE] = tape[JOB], reals[WEIGHT] / reals[WAYS]
    known = u64(0)
    for place in range(row + OF_JOB, row + tape[WIDTH]):
        known = u64((known ^ known >> u64(29)) * u64(0x9E3779B97F4A7C15) + bits[place])
    bits[row + HASH] = mix(known)
    slot = tape[row + HASH]
    while True:
        entry = TABLE + 2 * (slot & 2 * PIECE - 1)
        if tape[entry] != tape[CALL]:
            break
        if tape[tape[entry + 1] + HASH] == tape[row + HASH]:
            tape[tape[entry + 1] + TIMES] += 1
            return
        slot = (slot & 2 * PIECE - 1) + 1
    length = tape[DEPTH] - tape[GIVEN]  # below 0 if the trial ended before its script did
    tape[entry], tape[entry + 1] = tape[CALL], row
    tape[row + TIMES], tape[row + START], tape[row + LENGTH] = 1, tape[USED], length
    for place in range(length):
        tape[POOL + tape[USED] + place] = tape[CHOICES + place]
    tape[USED] += max(length, 0)
    tape[ROW_AT] += tape[WIDTH]


@rule
def _turn_the_odometer() -> None:
    tape = _tape()
    known = 0 if tape[IS_WALK] else tape[KNOWN]
    while known and tape[CHOICES + known - 1] + 1 == tape[SIZES + known - 1]:
        known -= 1
    tape[KNOWN] = known
    if known:
        tape[CHOICES + known - 1] += 1
    else:
        tape[JOB] += 1


def _position(arrive: Any) -> Any:
    """Calls `arrive` with a hash of the values, and of which call in the rules it is."""
    sites = itertools.count(1)

    @intrinsic
    def marking(typing: Any, trial: Any, *values: Any) -> Any:
        called = typing.resolve_value_type(arrive)
        inner = called.get_call_type(typing, (trial, types.uint64), {})

        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            key = cgutils.alloca_once(builder, WORD)
            builder.store(WORD(next(sites)), key)
            _fold(context, builder, key, signature.args[1], args[1], RECORDS_DEEP)
            return context.get_function(called, inner)(builder, [args[0], builder.load(key)])

        return types.none(trial, types.StarArgTuple.from_types(tuple(map(types.unliteral, values)))), lower

    return marking


def _fold(context: Any, builder: Any, key: Any, kind: Any, value: Any, depth: int) -> None:
    """Mix a value into the word at `key`. It tells apart the same values as `engine.frozen`."""

    def add(word: Any) -> None:
        mixed = builder.load(key)
        for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            mixed = builder.mul(builder.xor(mixed, builder.lshr(mixed, WORD(29))), WORD(factor - 2**64))
        builder.store(builder.add(builder.add(mixed, WORD(1)), word), key)

    kind = types.unliteral(kind)
    if isinstance(kind, types.Optional):
        optional = context.make_helper(builder, kind, value)
        add(builder.zext(optional.valid, WORD))
        with builder.if_then(optional.valid):
            _fold(context, builder, key, kind.type, optional.data, depth)
    elif isinstance(kind, DictRef):
        _fold(context, builder, key, kind.entries, value, depth)
    elif isinstance(kind, types.Integer | types.Boolean):
        add(type(context).cast(context, builder, value, kind, types.int64))
    elif isinstance(kind, Text | types.Float):
        add(to_word(context, builder, kind, value))
    elif isinstance(kind, types.BaseTuple):
        for place, each in enumerate(kind):
            _fold(context, builder, key, each, builder.extract_value(value, place), depth)
    elif isinstance(kind, Ref):
        for name, each in _fields(kind, depth):
            _fold(context, builder, key, each, get_field(context, builder, kind, value, name), depth - 1)
    elif isinstance(kind, types.IterableType):
        with for_iter(context, builder, kind, value) as loop:
            add(WORD(1))
            _fold(context, builder, key, kind.iterator_type.yield_type, loop.value, depth)
        add(WORD(0))
    elif kind not in (types.none, NEVER):
        raise Refusal("a position is made of numbers, texts, records, and lists, tuples or dicts of them.")


def _fields(ref: Ref, depth: int) -> Iterator[tuple[str, Any]]:
    if depth and not issubclass(ref.record, Trial):
        yield from ((name, numba_type(slot.type)) for name, slot in slots(ref.record).items())
