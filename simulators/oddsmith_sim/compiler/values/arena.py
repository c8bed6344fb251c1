"""The memory of the lists and records that rules make. Each thread has one arena, and no list costs the heap.

A new list is a cell, with room for a few items. A list that outgrows its room moves its items to a block,
and keeps the block's address, inverted, in place of its room. A block begins as a list does, so both are
read alike.

New lists are linked, the youngest first. At the end of each turn of a loop, and as it returns, a rule frees
those that it has made and can no longer reach. One that is stored in a record or in another list is kept to
the trial's end, when all is freed at once. So is every record.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

from ...rules import LIST_HEADER
from ..calls import BUILD
from ..guards import arena_address
from ..record_types import ADDRESS, WORD, Items, lists_in
from ..words import call_written, raise_if, tagged, word_at

SIZES = (2**20, 2**25, 2**30)
"""In bytes. Trials that fill an arena are played again in the next."""
FULL = "the lists and records of one trial take more than 1 GB. Does one grow for ever"

# An arena's words. Those from FREE on hold the first spare block of each size, by its power of two.
START, END, TOP, YOUNGEST, FREE = range(5)
_OWN_WORDS = 48
_CELL_POWER = 4
_OLDER, _KEPT = 2**_CELL_POWER - 2, 2**_CELL_POWER - 1  # a cell's last words
_CELL_ROOM = _OLDER - LIST_HEADER
_MOST_WORDS = SIZES[-1] // 8
_NOWHERE = ADDRESS(None)

_idle: list[Any] = []


@contextmanager
def arena_of(size: int) -> Iterator[int]:
    """Lends the address of an empty arena that no other thread is using."""
    idle = _idle if size == SIZES[0] else []
    try:
        words = idle.pop()
    except IndexError:
        words = np.empty(size // 8, np.int64)
    address = words.ctypes.data
    words[:_OWN_WORDS] = 0
    words[[START, TOP, END]] = address + 8 * _OWN_WORDS, address + 8 * _OWN_WORDS, address + size
    try:
        yield address
    finally:
        idle.append(words)


def _get(builder: Any, address: Any, index: Any, tag: str = "arena") -> Any:
    return builder.inttoptr(tagged(builder, builder.load(word_at(builder, address, index)), tag), ADDRESS)


def _set(builder: Any, address: Any, index: Any, value: Any, tag: str = "arena") -> None:
    word = value if value.type == WORD else builder.ptrtoint(value, WORD)
    tagged(builder, builder.store(word, word_at(builder, address, index)), tag)


def _room(builder: Any, address: Any) -> Any:
    return tagged(builder, builder.load(word_at(builder, address, 1)), "room")


def _call(
    builder: Any, write: Callable[..., Any], result: Any, args: Sequence[Any], inline: bool = False
) -> Any:
    name = f"arena.{write.__name__}.{len(args)}"
    return call_written(builder, name, write, result, args, inline=inline, is_shared=True)


def home_of(builder: Any, address: Any) -> Any:
    """The list itself, or the block that has its items."""
    room = _room(builder, address)
    block = builder.inttoptr(builder.not_(room), ADDRESS)
    return builder.select(builder.icmp_signed("<", room, WORD(0)), block, address)


def _spare(builder: Any, arena: Any, power: Any) -> Any:
    """2 ** `power` words, or null. A spare one's first word is the address of the next."""
    slot = builder.add(power, WORD(FREE))
    found = _get(builder, arena, slot)
    with cgutils.if_likely(builder, builder.icmp_unsigned("!=", found, _NOWHERE)):
        _set(builder, arena, slot, _get(builder, found, 0, "length"))
        builder.ret(found)
    return _unused(builder, arena, builder.shl(WORD(1), power))


def _unused(builder: Any, arena: Any, size: Any) -> Any:
    """So many words that nothing in this trial has had, or null."""
    found = _get(builder, arena, TOP)
    top = builder.gep(found, [size])
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", top, _get(builder, arena, END))):
        builder.ret(_NOWHERE)
    _set(builder, arena, TOP, top)
    return found


def _free(builder: Any, arena: Any, block: Any, power: Any) -> None:
    slot = builder.add(power, WORD(FREE))
    _set(builder, block, 0, _get(builder, arena, slot), "length")
    _set(builder, arena, slot, block)


def _free_block(builder: Any, arena: Any, address: Any) -> None:
    """That of a list whose items have moved."""
    block = home_of(builder, address)
    size = builder.add(_room(builder, block), WORD(LIST_HEADER))
    _free(builder, arena, block, builder.cttz(size, cgutils.true_bit))


def new_list(context: Any, builder: Any) -> Any:
    arena, BUILD.get().takes_room = arena_address(builder), True
    cell = _call(builder, _spare, ADDRESS, [arena, WORD(_CELL_POWER)], inline=True)
    raise_if(context, builder, builder.icmp_unsigned("==", cell, _NOWHERE), FULL, MemoryError)
    _set(builder, cell, 0, WORD(0), "length")
    _set(builder, cell, 1, WORD(_CELL_ROOM), "room")
    _set(builder, cell, _OLDER, _get(builder, arena, YOUNGEST))
    _set(builder, cell, _KEPT, WORD(0))
    _set(builder, arena, YOUNGEST, cell)
    return cell


def new_record(context: Any, builder: Any, size: int) -> Any:
    """Not from spare words: LLVM is told that a record's fields overlap no list."""
    arena, BUILD.get().takes_room = arena_address(builder), True
    made = _call(builder, _unused, ADDRESS, [arena, WORD(max(size, 1))], inline=True)
    raise_if(context, builder, builder.icmp_unsigned("==", made, _NOWHERE), FULL, MemoryError)
    return made


def make_room(context: Any, builder: Any, items: Items, address: Any, count: Any) -> None:
    """For so many items, which may not be negative."""
    BUILD.get().takes_room = True
    room = builder.udiv(_room(builder, home_of(builder, address)), WORD(max(items.width, 1)))
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", count, room)):
        raise_if(context, builder, builder.icmp_unsigned(">", count, WORD(_MOST_WORDS)), FULL, MemoryError)
        wanted = builder.mul(count, WORD(items.width))
        block = _call(builder, _move, ADDRESS, [arena_address(builder), address, wanted])
        raise_if(context, builder, builder.icmp_unsigned("==", block, _NOWHERE), FULL, MemoryError)


def _move(builder: Any, arena: Any, address: Any, wanted: Any) -> Any:
    last = builder.or_(builder.add(wanted, WORD(LIST_HEADER - 1)), WORD(2**_CELL_POWER))  # never a cell
    power = builder.sub(WORD(64), builder.ctlz(last, cgutils.true_bit))
    block = _call(builder, _spare, ADDRESS, [arena, power], inline=True)
    with builder.if_then(builder.icmp_unsigned("!=", block, _NOWHERE)):
        home = home_of(builder, address)
        target, source = (word_at(builder, each, LIST_HEADER) for each in (block, home))
        cgutils.raw_memcpy(builder, target, source, _room(builder, home), 8, align=8)
        _set(builder, block, 1, builder.sub(builder.shl(WORD(1), power), WORD(LIST_HEADER)), "room")
        with builder.if_then(builder.icmp_unsigned("!=", home, address)):
            _call(builder, _free_block, ir.VoidType(), [arena, address])
        _set(builder, address, 1, builder.not_(builder.ptrtoint(block, WORD)), "room")
    return block


def addresses_in(builder: Any, value: Any) -> list[Any]:
    """All in a value that may be a list's: in a tuple, an iterator or a method too."""
    if isinstance(value.type, ir.Aggregate):
        parts = (builder.extract_value(value, place) for place in range(len(value.type)))
        return [address for part in parts for address in addresses_in(builder, part)]
    return [value] if value.type == ADDRESS else []


def keep(builder: Any, kind: Any, value: Any) -> None:
    """For a value that is being stored."""
    if isinstance(value.type, ir.Aggregate) and hasattr(kind, "types"):
        for place, member in enumerate(kind):
            keep(builder, member, builder.extract_value(value, place))
    elif lists_in(kind):
        arena = arena_address(builder)
        for address in addresses_in(builder, value):
            is_made = builder.and_(
                builder.icmp_unsigned(">=", address, _get(builder, arena, START)),
                builder.icmp_unsigned("<", address, _get(builder, arena, TOP)),
            )
            with builder.if_then(is_made):
                _set(builder, address, _KEPT, WORD(1))


def youngest(builder: Any) -> Any:
    return _get(builder, arena_address(builder), YOUNGEST)


def release(builder: Any, oldest: Any, reached: Sequence[Any]) -> None:
    """Free the lists that are younger than `oldest`, but for those that are kept or `reached`."""
    _call(builder, _release, ir.VoidType(), [arena_address(builder), oldest, *reached], inline=True)


def _release(builder: Any, arena: Any, oldest: Any, *reached: Any) -> None:
    link = cgutils.alloca_once_value(builder, word_at(builder, arena, YOUNGEST))
    head = builder.append_basic_block()
    builder.branch(head)
    builder.position_at_end(head)
    cell = _get(builder, builder.load(link), 0)
    with builder.if_then(builder.icmp_unsigned("!=", cell, oldest)):
        for address in reached:
            with builder.if_then(builder.icmp_unsigned("==", cell, address)):
                builder.store(word_at(builder, cell, _OLDER), link)
                builder.branch(head)
        _set(builder, builder.load(link), 0, _get(builder, cell, _OLDER))
        with builder.if_then(builder.icmp_unsigned("==", _get(builder, cell, _KEPT), _NOWHERE)):
            with cgutils.if_unlikely(builder, builder.icmp_signed("<", _room(builder, cell), WORD(0))):
                _call(builder, _free_block, ir.VoidType(), [arena, cell])
            _free(builder, arena, cell, WORD(_CELL_POWER))
        builder.branch(head)


def free_all(builder: Any) -> None:
    arena = arena_address(builder)
    # With no tag, so that no word's old use is moved past its new one.
    cgutils.memset(builder, word_at(builder, arena, YOUNGEST), WORD(8 * (FREE + 28 - YOUNGEST)), 0)
    _set(builder, arena, TOP, _get(builder, arena, START))
