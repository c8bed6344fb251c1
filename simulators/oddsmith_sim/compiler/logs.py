"""`report`, in a kernel that keeps a log. Any other kernel has no trace of it.

The runner lends a desk: a few words of state, a flag for each event that is wanted, and the address of each
field's column. The desk's own address lies in the word before the trial, so rules need not hand it on.
"""

from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import infer_global
from numba.extending import intrinsic, lower_builtin
from numpy.typing import NDArray

from ..dice import deal, fresh_luck
from ..rules import (
    MISSING,
    OWN_FIELDS,
    SCENE,
    TEXT_BITS,
    TURN,
    Trial,
    code_of,
    column_field,
    is_heard,
    name_route,
    plain_name,
    report,
    rule,
    slots,
    text_word,
    u64,
)
from .record_types import ADDRESS, TEXT, WORD, Ref, bare, numba_type
from .values.operations import field_tag, get_field
from .values.primitives import AnyKeywords
from .words import call_written, reader_of, tagged, word_at

# A desk's words. `USED` counts on past `CAPACITY`, so that the runner knows how much room to give next time.
USED, CAPACITY, ROW, SEED, FORKS, COUNTDOWN, FRESH, FLAGS = range(8)
FLAG_BYTES = 2**14
"""An event's flag is found by its code, so now and then one is logged that was not wanted."""
FIELDS = FLAGS + FLAG_BYTES // 8
_BY_PLACE = {f"_{place}": name for place, name in enumerate(OWN_FIELDS)}  # as `AnyKeywords` names them
_NOTHING = ir.VoidType()
_words_at = reader_of(types.uint64)


class Desk:
    """For one call of a kernel: room for `capacity` of these events, in the columns `kept` of its `fields`.

    With `forks`, each row is the trial of that number, played on with fresh dice from a turn.
    """

    def __init__(
        self, fields: Sequence[str], events: Iterable[str] = (), kept: Collection[str] = (),
        capacity: int = 0, *, seed: int = 0, forks: NDArray[np.int64] | None = None,
    ) -> None:  # fmt: skip
        self.words = np.zeros(FIELDS + len(fields), np.int64)
        self.words[FLAGS:FIELDS].view(np.uint8)[[code_of(name) % FLAG_BYTES for name in events]] = 1
        # Events past the capacity all go to one last row, and the fields that nobody wants to one column.
        self._columns = {name: np.empty(capacity + 1, np.int64) for name in ("", *kept)}
        for name in self._columns.keys() - {"", "trial", "event", "amount"}:
            self._columns[name].fill(MISSING)
        self.words[FIELDS:] = [self._columns.get(name, self._columns[""]).ctypes.data for name in fields]
        self._forks = None if forks is None else np.ascontiguousarray(forks, np.int64)
        self.words[[CAPACITY, SEED, FORKS]] = (
            capacity,
            seed,
            0 if self._forks is None else self._forks.ctypes.data,
        )

    @property
    def has_forks(self) -> bool:
        return self._forks is not None

    def clear(self) -> int:
        """Make it ready to be played on, and give its address."""
        self.words[[USED, ROW, COUNTDOWN]] = 0, -1, 0
        return self.words.ctypes.data

    @property
    def used(self) -> int:
        return int(self.words[USED])

    def columns(self) -> dict[str, NDArray[np.int64]]:
        return {name: column[: self.used] for name, column in self._columns.items() if name}


def with_a_log(play: Any) -> Any:
    """`play`, for such a kernel. A fork is three words: a trial's number, a turn, and which fresh dice."""

    @rule
    def logged(trial: Trial) -> None:
        desk = _desk(trial)
        desk[ROW] += u64(1)
        if desk[FORKS]:
            fork = _words_at(desk[FORKS] + u64(24) * desk[ROW])
            deal(trial, desk[SEED], fork[0])
            desk[COUNTDOWN], desk[FRESH] = fork[1], fresh_luck(trial, fork[2])
        play(trial)

    return logged


def _desk_of(builder: Any, trial: Any) -> Any:
    return builder.inttoptr(tagged(builder, builder.load(word_at(builder, trial, -1)), "desk"), ADDRESS)


def hand_over_desk(builder: Any, trial: Any, desk: Any) -> None:
    tagged(builder, builder.store(desk, word_at(builder, trial, -1)), "desk")


@intrinsic
def _desk(typing: Any, trial: Any) -> Any:
    return types.CPointer(types.uint64)(trial), lambda _, builder, __, args: _desk_of(builder, args[0])


@intrinsic
def _is_heard(typing: Any, trial: Any, event: Any) -> Any:
    return types.boolean(trial, TEXT), lambda _, builder, __, args: _is_wanted(
        builder, _desk_of(builder, args[0]), args[1]
    )


def _is_wanted(builder: Any, desk: Any, event: Any) -> Any:
    flags = builder.bitcast(word_at(builder, desk, FLAGS), ir.IntType(8).as_pointer())
    flag = builder.load(builder.gep(flags, [builder.and_(event, WORD(FLAG_BYTES - 1))]))
    return builder.icmp_unsigned("!=", tagged(builder, flag, None), flag.type(0))


def stand_ins(fields: Sequence[str]) -> dict[Any, Any]:
    """For one build, whose desk has these fields."""

    def reporting() -> None:
        pass

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        names = [_BY_PLACE.get(name, name) for name in signature.pysig.parameters]
        kinds = dict(zip(names, map(types.unliteral, signature.args), strict=True))
        if isinstance(kinds.get("trial"), Ref) and kinds.get("event") == TEXT:

            def write(inner: Any, *values: Any) -> None:
                _report(context, inner, fields, kinds, dict(zip(names, values, strict=True)))

            # Apart, so that a rule keeps the size by which inlining is decided.
            call_written(builder, builder.module.get_unique_name("log.report"), write, _NOTHING, args)
        return context.get_dummy_value()

    infer_global(reporting, types.Function(type("Template", (AnyKeywords,), {"key": reporting})))
    lower_builtin(reporting, types.VarArg(types.Any))(lower)
    return {report: reporting, is_heard: _is_heard}


def _report(
    context: Any, builder: Any, fields: Sequence[str], kinds: dict[str, Any], values: dict[str, Any]
) -> None:
    """The event is nearly always a constant, and LLVM then drops the tests of what it marks."""
    trial, event, ref = values.pop("trial"), values.pop("event"), kinds["trial"]
    desk = _desk_of(builder, trial)

    def put(builder: Any, desk: Any, row: Any, field: str, word: Any) -> None:
        column = tagged(builder, builder.load(word_at(builder, desk, FIELDS + fields.index(field))), None)
        tagged(builder, builder.store(word, word_at(builder, builder.inttoptr(column, ADDRESS), row)), "log")

    def fork(builder: Any, desk: Any, trial: Any) -> None:
        left = builder.sub(_get(builder, desk, COUNTDOWN), WORD(1))
        _set(builder, desk, COUNTDOWN, left)
        with cgutils.if_unlikely(builder, builder.icmp_signed("==", left, WORD(0))):
            for name in ("luck", "stream"):
                place = word_at(builder, trial, slots(ref.record)[name].index)
                tagged(builder, builder.store(_get(builder, desk, FRESH), place), field_tag(ref, name))

    def put_columns(builder: Any, desk: Any, trial: Any, row: Any) -> None:
        for name, slot in slots(ref.record).items():
            if column_field(name) in fields:
                value = get_field(context, builder, ref, trial, name)
                word = _word(context, builder, numba_type(slot.type), value, name)
                put(builder, desk, row, column_field(name), word)

    with builder.if_then(builder.icmp_signed("==", event, WORD(code_of(TURN)))):
        call_written(builder, "log.fork", fork, _NOTHING, [desk, trial])
    with cgutils.if_unlikely(builder, _is_wanted(builder, desk, event)):
        used, capacity = _get(builder, desk, USED), _get(builder, desk, CAPACITY)
        _set(builder, desk, USED, builder.add(used, WORD(1)))
        row = builder.select(builder.icmp_signed("<", used, capacity), used, capacity)
        words = {"trial": _get(builder, desk, ROW), "event": builder.or_(event, WORD(TEXT_BITS))}
        words["amount"] = WORD(0)
        words |= {
            n: _word(context, builder, kinds[n], value, n) for n, value in values.items() if n in fields
        }
        for name, word in words.items():
            put(builder, desk, row, name, word)
        with builder.if_then(builder.icmp_signed("==", event, WORD(code_of(SCENE)))):
            call_written(builder, "log.columns", put_columns, _NOTHING, [desk, trial, row])


def _get(builder: Any, desk: Any, index: int) -> Any:
    return tagged(builder, builder.load(word_at(builder, desk, index)), f"desk {index}")


def _set(builder: Any, desk: Any, index: int, word: Any) -> None:
    tagged(builder, builder.store(word, word_at(builder, desk, index)), f"desk {index}")


def _word(context: Any, builder: Any, kind: Any, value: Any, field: str) -> Any:
    """As `rules.logged_word`."""
    found = cgutils.alloca_once_value(builder, WORD(MISSING))
    with ExitStack() as where_it_is_there:

        def present(kind: Any, value: Any) -> Any:
            if not isinstance(kind, types.Optional):
                return value
            optional = context.make_helper(builder, kind, value)
            where_it_is_there.enter_context(builder.if_then(optional.valid))
            return optional.data

        kind, value = bare(kind), present(kind, value)
        if isinstance(kind, Ref) and not name_route(kind.record) and field in OWN_FIELDS:
            builder.store(WORD(text_word(plain_name(kind.record))), found)
        for _, name in name_route(kind.record) if isinstance(kind, Ref) else ():
            inner = numba_type(slots(kind.record)[name].type)
            kind, value = bare(inner), present(inner, get_field(context, builder, kind, value, name))
        if kind == TEXT:
            builder.store(builder.or_(value, WORD(TEXT_BITS)), found)
        elif isinstance(kind, types.Integer | types.Float | types.Boolean):
            number = type(context).cast(context, builder, value, kind, types.float64)  # it may be rounded
            builder.store(builder.bitcast(number, WORD), found)
    return builder.load(found)
