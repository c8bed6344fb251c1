"""How events are written down as data, the same by compiled and by plain rules.

A log has a column of words for each field that was asked for. A word is a float, or a NaN with a text's code
in its spare bits, so a detail may be a number in one event and a name in the next.
"""

import struct
from functools import cache
from numbers import Real

import numpy as np

from ..errors import RuleError
from .bits import code_of
from .layout import is_record, slots

TURN, SCENE, END, ANEW = "turn", "scene", "end", "anew"
"""Events of these names mark a trial's time: a turn or a scene begins; a scene, or a trial that has none, is
over; all that went before was a prologue, which the columns do not count."""

OWN_FIELDS = ("trial", "event", "actor", "target", "amount")
CODE_BITS = 2**51 - 1
TEXT_BITS = -(2**51)
MISSING = 0x7FF8 << 48


def column_field(name: str) -> str:
    """The field that holds one of the trial's own columns, as it stood when a scene began."""
    return f"column {name}"


def text_word(text: str) -> int:
    return code_of(text) | TEXT_BITS


@cache
def name_route(record: type) -> tuple[tuple[int, str], ...]:
    """The slots and fields that lead to a record's name: `name`, or the path that its class has as
    `known_as`. Empty if it has none."""
    path, route, known = getattr(record, "known_as", None), [], slots(record)
    *steps, last = (path or "name").split(".")
    for step in steps:
        if not (slot := known.get(step)) or slot.type.kind != "record" or slot.type.optional:
            known = {}
            break
        route.append((slot.index, step))
        known = slots(slot.type.of)
    if last in known and known[last].type.kind == "text":
        return (*route, (known[last].index, last))
    if path:
        raise RuleError(f"{record.__name__} is known_as '{path}', which must lead to a text, past no None.")
    return ()


def plain_name(record: type) -> str:
    """Of an actor or a target that has no name."""
    return record.__name__.lower()


def logged_word(value: object, field: str) -> int:
    if isinstance(value, Real | np.bool_):
        return int(struct.unpack("q", struct.pack("d", float(value)))[0])
    record: type = type(value)
    if is_record(record):
        if not (route := name_route(record)):
            return text_word(plain_name(record)) if field in OWN_FIELDS else MISSING
        for _, name in route:
            value = getattr(value, name)
    return text_word(value) if isinstance(value, str) else MISSING
