"""Reads from the bytecode which details each event has, so that a misspelt one is found with no compiling."""

import dis
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from ..rules import OWN_FIELDS, Event, report
from .places import codes_in

_NAMING = {*dis.hasname, *dis.hasfree}


def events_in(value: Any) -> Iterator[Event[Any, Any]]:
    if isinstance(value, Event):
        yield value
    elif isinstance(value, tuple):
        for each in value:
            yield from events_in(each)


def details_of(rules: Iterable[Any], known_as: Mapping[str, Collection[str]]) -> dict[str, set[str]]:
    """By an event's name, the keywords that it may be reported with, `amount` among them. `known_as` has the
    events that go by each name in the rules.

    An event may be in a variable. So a report may be of any that its rule names outside its reports, and
    of any at all if the rule names none.
    """

    def events(names: Iterable[str]) -> set[str]:
        return {event for name in names for event in known_as.get(name, ())}

    found: dict[str, set[str]] = {event: set() for event in events(known_as)}
    for rule in rules:
        calls = list(_reports(rule))
        elsewhere = {name for code in codes_in(rule.__code__) for name in (*code.co_names, *code.co_freevars)}
        elsewhere -= {name for names, _ in calls for name in names}
        for names, keywords in calls:
            for event in events(names | elsewhere) or found:
                found[event] |= keywords - set(OWN_FIELDS[:-1])
    return found


def _reports(rule: Any) -> Iterator[tuple[set[str], set[str]]]:
    """The names within each call of `report`, and its keywords. The call begins where its function does."""
    for code in codes_in(rule.__code__):
        ops = list(dis.get_instructions(code))
        starts = [op.positions and (op.positions.lineno, op.positions.col_offset) for op in ops]
        for first, op in enumerate(ops):
            is_named = op.opcode in _NAMING
            if not (is_named and (op.argval == "report" or rule.__globals__.get(op.argval) is report)):
                continue
            later = range(first, len(ops))
            last = next(
                (at for at in later if starts[at] == starts[first] and "CALL" in ops[at].opname), first
            )
            # Python has KW_NAMES until 3.13, and then CALL_KW.
            has_keywords = ops[last - 1].opname == "KW_NAMES" or ops[last].opname == "CALL_KW"
            keywords = code.co_consts[ops[last - 1].arg or 0] if has_keywords else ()
            yield {each.argval for each in ops[first:last] if each.opcode in _NAMING}, set(keywords)
