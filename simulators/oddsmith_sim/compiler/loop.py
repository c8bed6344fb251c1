"""The compiled loop over trials: restore the records, deal the luck, play, and write the row."""

from functools import partial
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from ..dice import deal
from ..house import OpenTrial
from ..rules import LINE, FieldType, Record, Slot, Trial, code_of, has_columns, records_under, rule, slots
from .calls import BUILD
from .guards import STATUS
from .logs import hand_over_desk
from .record_types import ADDRESS, WORD, Ref, numba_type
from .simd.avx2 import LANES
from .simd.narrowing import is_in_our_lanes
from .values.arena import free_all
from .values.operations import field_tag, get_field
from .words import is_finite, load, store, tagged, word_at

# The rest of an order. The addresses of the trial's own columns come last.
IMAGE, CHANGING, PRISTINE, LINES, OTHERS, OTHER_COUNT, OTHER_ROWS, DESK, COLUMNS = range(
    STATUS + 1, STATUS + 10
)


def loop_over(play: Any, trial_class: type[Trial], is_open: bool, has_log: bool) -> Any:
    """The rule that plays `count` trials. It returns whether every value fitted its column."""
    ref = Ref(trial_class, "house" if issubclass(trial_class, OpenTrial) and not is_open else None)
    fields = slots(trial_class)
    columns = [(name, slot) for name, slot in fields.items() if slot.column]
    inner = [record for slot in fields.values() for record in slot.type.records()]

    @intrinsic
    def begin(typing: Any, order: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            if _anything_changes_under(ref):
                _restore(builder, args[0])
            if BUILD.get().takes_room:
                free_all(builder)
            # On the stack, LLVM can keep the trial's own fields in registers.
            trial = cgutils.alloca_once(builder, WORD, len(fields) + has_log)
            image = _address(builder, args[0], IMAGE)
            if has_log:
                trial = word_at(builder, trial, 1)
                hand_over_desk(builder, trial, _word(builder, args[0], DESK))
            if _anything_changes_under(ref):  # no SIMD, then. LLVM would copy each word twice, by the stack
                cgutils.raw_memcpy(builder, trial, image, WORD(len(fields)), 8, align=8)
                return trial
            for name, slot in fields.items():
                kind = numba_type(slot.type)
                value = load(context, builder, word_at(builder, image, slot.index), kind, None)
                store(
                    context, builder, word_at(builder, trial, slot.index), kind, value, field_tag(ref, name)
                )
            return trial

        return ref(order), lower

    @intrinsic
    def own_columns(typing: Any, order: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            addresses = [_address(builder, args[0], COLUMNS + place) for place in range(len(columns))]
            return context.make_tuple(builder, signature.return_type, addresses)

        return types.Tuple([types.CPointer(types.int64)] * len(columns))(order), lower

    @intrinsic
    def write_row(typing: Any, trial: Any, order: Any, own: Any, row: Any, count: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            trial, order, own, row, count = args
            fits = cgutils.true_bit
            for place, (name, slot) in enumerate(columns):
                value, fit = _as_stored(builder, slot, get_field(context, builder, ref, trial, name))
                column = builder.bitcast(builder.extract_value(own, place), value.type.as_pointer())
                builder.store(value, builder.gep(column, [row], inbounds=True))
                fits = builder.and_(fits, fit)
            if any(map(has_columns, inner)):
                _copy_other_columns(builder, order, row, count)
            return cgutils.true_bit if is_in_our_lanes(trial_class) else fits

        return types.boolean(trial, order, own, row, count), lower

    @rule(inline=False)
    def rows(order: int, own: Any, seed: int, start: int, count: int) -> bool:
        fits = True
        for row in range(count):
            trial = begin(order)
            deal(trial, seed, start + row)
            play(trial)
            fits &= write_row(trial, order, own, row, count)
        return fits

    @rule
    def loop(order: int, seed: int, start: int, count: int) -> bool:
        return rows(order, own_columns(order), seed, start, count)

    vars(rows)["rule_tuning"] = partial(_tune, lanes=trial_class.__simd__ and not has_log)
    return loop


def _restore(builder: Any, order: Any) -> None:
    """A line of the cache at a time. For a few thousand bytes, the system's copy is slow to get going."""
    line = ir.VectorType(WORD, LINE).as_pointer()
    target, source = (builder.bitcast(_address(builder, order, each), line) for each in (CHANGING, PRISTINE))
    with cgutils.for_range(builder, _word(builder, order, LINES)) as each:
        words = builder.load(builder.gep(source, [each.index]), align=8)
        builder.store(words, builder.gep(target, [each.index]), align=8)


def _tune(function: Any, lanes: bool) -> None:
    """Say that the columns overlap nothing. With `lanes`, ask for 32 trials at a time.

    A trial is one long chain of dependent steps, so one vector would leave the processor half idle.
    If the rules keep an inner loop or an early exit, LLVM ignores the request.
    """
    for argument in function.args:
        if argument.type == ADDRESS:
            argument.add_attribute("noalias")
    if not lanes or BUILD.get().takes_room:  # LLVM would complain on the terminal
        return
    function.attributes.alignstack = 64  # or half of what is spilt would lie across two cache lines
    wishes = [
        function.module.add_metadata([f"llvm.loop.{name}", ir.IntType(32)(value)])
        for name, value in (("vectorize.width", LANES), ("interleave.count", 2))
    ]
    hints = function.module.add_metadata(wishes)
    hints.operands = (hints, *wishes)  # a loop's hints begin with themselves
    for block in function.blocks:  # LLVM reads them only on the jump that closes a loop
        if isinstance(block.terminator, ir.Branch):
            block.terminator.set_metadata("llvm.loop", hints)


def _word(builder: Any, order: Any, index: int) -> Any:
    return tagged(builder, builder.load(word_at(builder, builder.inttoptr(order, ADDRESS), index)), None)


def _address(builder: Any, order: Any, index: int) -> Any:
    return builder.inttoptr(_word(builder, order, index), ADDRESS)


def _anything_changes_under(trial: Ref) -> bool:
    """With no house rule there is no `house` to restore, and the copy would bar SIMD."""

    def has_list(field_type: FieldType) -> bool:
        return field_type.kind in ("list", "dict", "set") or (
            field_type.kind in ("tuple", "table") and has_list(field_type.of)
        )

    own = [slot.type for name, slot in slots(trial.record).items() if name != trial.unused]
    under = {record for each in own for first in each.records() for record in records_under(first)}
    field_types = own + [slot.type for record in under for slot in slots(record).values()]
    return any(issubclass(record, Record) for record in under - {trial.record}) or any(
        map(has_list, field_types)
    )


def _as_stored(builder: Any, slot: Slot, value: Any) -> tuple[Any, Any]:
    """A field's value in its column's type, and whether it fits there."""
    byte = ir.IntType(8)
    if slot.type.kind == "int":
        narrow = builder.trunc(value, ir.IntType(32))
        return narrow, builder.icmp_signed("==", builder.sext(narrow, WORD), value)
    if slot.type.kind == "text":
        index = byte(-1)
        for place, choice in enumerate(slot.choices):
            index = builder.select(
                builder.icmp_signed("==", value, WORD(code_of(choice))), byte(place), index
            )
        return index, builder.icmp_signed(">=", index, byte(0))
    if slot.type.kind == "float":
        return value, is_finite(builder, value)
    return builder.zext(value, byte), cgutils.true_bit


def _copy_other_columns(builder: Any, order: Any, row: Any, count: Any) -> None:
    image, places, rows = (_address(builder, order, word) for word in (IMAGE, OTHERS, OTHER_ROWS))
    with cgutils.for_range(builder, _word(builder, order, OTHER_COUNT)) as each:
        word = builder.load(word_at(builder, image, builder.load(word_at(builder, places, each.index))))
        builder.store(word, word_at(builder, rows, builder.add(builder.mul(each.index, count), row)))
