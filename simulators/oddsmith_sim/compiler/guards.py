"""What lets running rules be stopped: a word that halts them, and limits on their recursion.

Every compiled rule takes these as hidden last arguments. LLVM drops those that a rule has no use for.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types

from .hooks import require
from .record_types import ADDRESS, WORD
from .words import raise_if, tagged, word_at

MAX_DEPTH = 2000
"""Rules that call themselves more deeply are stopped. Python stops at 1,000."""

HIDDEN = ("guard.halt", "guard.keys", "guard.arena", "guard.floor", "guard.depth")
"""The addresses of the word that halts, the table of keys, the arena and the stack's end; and the depth."""
HIDDEN_TYPES = (types.int64,) * len(HIDDEN)

# The first words of an order, which `kernel` writes.
HALT, KEY_TABLE, ARENA, STACK_BYTES, STATUS = range(5)


def call_first(context: Any, builder: Any, rule: Any, signature: Any, values: Any) -> Any:
    """Call the outermost rule, whose first argument is the order. If it fails, leave its status there."""
    order = builder.inttoptr(values[0], ADDRESS)
    *addresses, room = (builder.load(word_at(builder, order, at)) for at in range(STATUS))
    hidden = *addresses, builder.sub(_stack_top(builder), room), WORD(0)
    status, result = context.call_internal_no_propagate(builder, rule, signature, [*values, *hidden])
    with cgutils.if_unlikely(builder, status.is_error):
        builder.store(builder.sext(status.code, WORD), word_at(builder, order, STATUS))
        context.call_conv.return_status_propagate(builder, status)
    return result


def handed_on(context: Any, builder: Any, recurring: str | None) -> list[Any]:
    """The hidden arguments of a call. `recurring` names the rule that is called, if that closes a circle."""
    *addresses, floor, depth = _hidden(builder)
    if recurring:
        depth = builder.add(depth, WORD(1))
        too_deep = builder.or_(
            builder.icmp_signed(">", depth, WORD(MAX_DEPTH)),
            builder.icmp_unsigned("<", _stack_top(builder), floor),
        )
        raise_if(context, builder, too_deep, f"{recurring} calls itself too deeply", RecursionError)
        stop_if_halted(context, builder)
    return [*addresses, floor, depth]


def _hidden(builder: Any) -> list[Any]:
    found = builder.function.args[-len(HIDDEN) :]
    if not (found and found[-1].name.endswith(HIDDEN[-1])):
        raise numba.TypingError("numba's own functions cannot call a rule, or make a list.")
    return list(found)


def key_table_address(builder: Any) -> Any:
    return _hidden(builder)[KEY_TABLE]


def arena_address(builder: Any) -> Any:
    return builder.inttoptr(_hidden(builder)[ARENA], ADDRESS)


class _VolatileLoad(ir.LoadInstr):
    """Reads its word anew each time. An atomic load would make LLVM read every other word anew too."""

    def descr(self, text: list[str]) -> None:
        super().descr(text)
        text[-1] = text[-1].replace("load ", "load volatile ", 1)


def stop_if_halted(context: Any, builder: Any) -> None:
    address = builder.inttoptr(builder.function.args[-len(HIDDEN)], ADDRESS)
    word = tagged(builder, builder.load(address), "halt")
    word.__class__ = _VolatileLoad
    require("load volatile" in str(word), "a volatile load")
    raise_if(context, builder, builder.icmp_signed("!=", word, WORD(0)), "halted", InterruptedError)


def _stack_top(builder: Any) -> Any:
    return builder.ptrtoint(cgutils.alloca_once(builder, WORD), WORD)
