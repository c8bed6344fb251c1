"""Counts of events, as columns: `count(kill where actor = cop)`, `total(hurt)` and `most(count(idle))`."""

import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from types import NoneType
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oddsmith_sim.engine import Listener, Log, Reportable, Runner, Scenario, fold, reportable
from oddsmith_sim.house import Context, Node, Unreadable, parse_with_names
from oddsmith_sim.names import match, nearest, unknown
from oddsmith_sim.rules import CODE_BITS, DTYPES, MISSING, Columns, Metric, name_route, text_word
from oddsmith_sim.wording import definite, listed, singular

from .conditions import ConditionReader, as_number, constant, is_a_name
from .expressions import Expression
from .phrases import events_in_words, phrase_of

_CALL = re.compile(r"(count|total|most)\s*\(", re.IGNORECASE)
_BRACKET = re.compile(r'"[^"]*"|[()]')
_FORMS = {
    "count": "count(EVENT), or count(EVENT where actor = NAME)",
    "total": "total(EVENT) for its amounts, or total(EVENT, DETAIL)",
    "most": "most(count(EVENT)) for the most of any actor, or most(count(EVENT), target)",
}
_WHO = ("actor", "target")
_BEFALLS = re.compile(r"(kills|deaths|losses|injuries|captures|repairs|\w+ions)$")
"""These are "of" their target, where hits are "on" it."""
_SPARE_CELLS = 16
"""A table of every key in every trial is quickest, until it has so many cells for each event."""
_CODE = "code of "
"""Before a field's name: the column by which it is compared with a text."""


@dataclass(frozen=True)
class EventCount:
    metric: Metric
    events: tuple[str, ...]
    where: Expression | None = None
    worth: Expression | None = None
    """What each adds, if not 1."""
    most_by: str = ""
    """It is worked out for each actor, or each value of another field, and the most is taken."""

    @property
    def fields(self) -> set[str]:
        read = (name for each in (self.where, self.worth) if each for name in each.columns)
        return {name.removeprefix(_CODE) for name in (*read, self.most_by) if name}

    def fits(self, log: Log) -> NDArray[np.bool_]:
        found = log.are(*self.events)
        return found & self.where.holds(_Fields(log), (found,)) if self.where else found

    def among(self, log: Log) -> tuple[Log, NDArray[np.float64] | None]:
        """Its events, and what each adds."""
        log = log.only(self.fits(log))
        return log, None if self.worth is None else np.nan_to_num(self.worth.values(_Fields(log)))

    def values(self, log: Log) -> NDArray[Any]:
        """One for each trial."""
        log, worth = self.among(log)
        if not self.most_by:
            return np.bincount(log.words["trial"], worth, log.trials)
        _, trials, sums = shared_out(log, worth, log.words[self.most_by], MISSING)
        found: NDArray[Any] = np.zeros(log.trials, sums.dtype)
        found[trials] = sums.min(initial=0)
        np.maximum.at(found, trials, sums)
        return found


def shared_out(
    log: Log, worth: NDArray[np.float64] | None, keys: NDArray[np.int64], but: int = -1
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[Any]]:
    """Each key `but` one, with each trial that has it, and its sum there. Those of a key are together."""
    places, found = pd.factorize(keys, size_hint=64)
    places *= log.trials
    places += log.words["trial"]
    if len(found) * log.trials <= _SPARE_CELLS * len(places):
        counts = np.bincount(places)
        cells = np.flatnonzero(counts)
        sums = (counts if worth is None else np.bincount(places, worth))[cells]
    else:
        cells, places = np.unique(places, return_inverse=True)
        sums = np.bincount(places, worth)
    own, trials = np.divmod(cells, log.trials)
    kept = found[own] != but
    return found[own][kept], trials[kept], sums[kept]


class _Fields(Mapping[str, NDArray[Any]]):
    """A log, as a formula reads it."""

    def __init__(self, log: Log) -> None:
        self.log = log

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name.startswith(_CODE):
            return self.log.words[name.removeprefix(_CODE)] & CODE_BITS
        return self.log.numbers(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.log.words)

    def __len__(self) -> int:
        return len(self.log.words)


def runner_for(scenario: Scenario, counts: Sequence[EventCount], detail: bool = False) -> Runner:
    return (Listener if counts else Runner)(scenario, detail=detail)


def rows_with(
    runner: Runner, counts: Sequence[EventCount], seed: int, start: int, count: int,
    stop: threading.Event | None = None, forks: NDArray[np.int64] | None = None,
) -> Columns:  # fmt: skip
    """The rows of some trials, with a column for each count. `Listener.listen` says what `forks` are."""
    if not counts and forks is None:
        return runner.rows(seed, start, count, stop)
    assert isinstance(runner, Listener)
    found = {each.metric.name: np.empty(count, DTYPES[each.metric.kind]) for each in counts}

    def heard(first: int, log: Log) -> None:
        for each in counts:
            found[each.metric.name][first : first + log.trials] = each.values(log)

    events = {name for each in counts for name in each.events}
    fields = {name for each in counts for name in each.fields}
    return {**runner.listen(seed, start, count, events, fields, heard, stop, forks), **found}


def parse_with_counts(
    text: str, metrics: Mapping[str, Metric], scenario: Scenario
) -> tuple[Expression, tuple[EventCount, ...]]:
    """A formula on a row, and the counts that it takes for columns."""
    reader = _CountingReader(text, metrics, scenario)
    return reader.read(), tuple(reader.counts.values())


def parse_events(text: str, scenario: Scenario) -> EventCount:
    """What may stand within `count(...)`."""
    reader = _EventReader(text, reportable(scenario), scenario)
    try:
        return reader.count(Node("call", "count", (parse_with_names(reader.text, reader.name_end),)))
    except Unreadable as fault:
        raise fault.within(reader.text) from None


class _CountingReader(ConditionReader):
    """To it, a whole count is one name."""

    def __init__(self, text: str, metrics: Mapping[str, Metric], scenario: Scenario) -> None:
        super().__init__(text, metrics)
        self.scenario, self.reportable = scenario, cache(partial(reportable, scenario))
        self.counts: dict[str, EventCount] = {}

    def name_end(self, before: str, at: int) -> int:
        if not _CALL.match(self.text, at):
            return super().name_end(before, at)
        end = _closing(self.text, at)
        found = _EventReader(self.text, self.reportable(), self.scenario).count_at(at, end)
        self.counts[self.text[at:end]], self.last = found, found.metric
        return end

    def column(self, name: str) -> Metric | None:
        return self.counts[name].metric if name in self.counts else super().column(name)


def _qualified(where: Expression) -> str:
    """To follow "kills": "by the cop where the weapon is axe and amount is at least 3"."""
    said = phrase_of(where, lambda part: part if re.match("(not )?(by|on|of) ", part) else f"where {part}")
    before, word, rest = said.partition("where ")
    return before.replace(" and ", " ") + word + rest.replace("where ", "") if " or " not in said else said


def _closing(text: str, at: int) -> int:
    depth = 0
    for found in _BRACKET.finditer(text, at):
        depth += (found[0] == "(") - (found[0] == ")")
        if depth == 0:
            return found.end()
    raise Unreadable("it ends where a closing bracket should come.", len(text.rstrip()))


class _EventReader(ConditionReader):
    """Reads one count. Its columns are the fields of an event, and any of them may hold a name."""

    def __init__(self, text: str, known: Reportable, scenario: Scenario) -> None:
        self.known, self.scenario, self.events = known, scenario, list[str]()
        self.called = scenario.simulator.story_of(scenario).events
        names = tuple(known.texts)
        fields = ["event", *known.fields(known.details)]
        super().__init__(text, {name: Metric(name, name, "float", names) for name in fields})

    def count_at(self, start: int, end: int) -> EventCount:
        whole, self.text = self.text, " " * start + self.text[start:end]  # so that places stay as they are
        node = parse_with_names(self.text, self.name_end)
        self.text = whole
        found = self.count(node)
        return replace(found, metric=replace(found.metric, name=whole[start:end]))

    def count(self, node: Node) -> EventCount:
        if not 1 <= len(node.parts) <= (1 if node.text == "count" else 2):
            raise Unreadable(f"write it as {_FORMS[node.text]}.", node.at)
        first, *others = node.parts
        if node.text == "most":
            found = self.count(
                first if first.is_call("count", "total") else replace(node, text="count", parts=(first,))
            )
            by = self.field(others[0]) if others else "actor"
            whose = f"{self.tie(by)} anyone" if by in _WHO else f"for any one {by.replace('_', ' ')}"
            size = "number of " * (found.worth is None)
            label = f"the highest {size}{found.metric.label.removeprefix('the ')} {whose}"
            return replace(found, metric=replace(found.metric, label=label), most_by=by)
        named, condition = first.parts if first.is_call("where") else (first, None)
        self.events = [self.event(each) for each in (named.parts if named.is_call("or") else [named])]
        where = self.number(condition) if condition else None
        if where and not where.columns:
            raise Unreadable("this names nothing of the event, such as its actor.", first.at)
        label = self.events_in_words() + (f" {_qualified(where)}" if where else "")
        if node.text == "count":
            return EventCount(Metric("", label, "int", least=0), tuple(self.events), where)
        if not (others or any("amount" in self.known.details[name] for name in self.events)):
            raise Unreadable(
                f"'{self.events[0]}' has no amount. Write count(...) for how many there are.", node.at
            )
        worth = self.number(others[0] if others else Node("name", "amount"))
        if not worth.columns:
            raise Unreadable(f"write it as {_FORMS['total']}.", others[0].at)
        label = f"the total {phrase_of(worth)} {'of' if worth.column == 'amount' else 'in'} {label}"
        return EventCount(Metric("", label, "float"), tuple(self.events), where, worth)

    def events_in_words(self) -> str:
        return listed((events_in_words(name, self.called) for name in self.events), last="or")

    def tie(self, role: str) -> str:
        return "by" if role == "actor" else "of" if _BEFALLS.search(self.events_in_words()) else "on"

    def event(self, node: Node) -> str:
        events = self.known.details
        if not events:
            raise Unreadable(
                f"{self.scenario.system} reports no events, so there are none to count.", node.at
            )
        if not is_a_name(node):
            raise Unreadable(f"an event's name should come here, as in {_FORMS['count']}.", node.at)
        if found := match(node.text, events) or match(singular(node.text), events):
            return found
        first, _, rest = node.text.partition(" ")
        if rest and (found := match(first, events) or match(singular(first), events)):
            raise Unreadable(f"write it as count({found}), or count({found} where actor = NAME).", node.at)
        hint = f" Did you mean '{close}'?" if (close := nearest(node.text, events)) else ""
        raise Unreadable(f"unknown event '{node.text[:100]}'.{hint} `oddsmith events` lists them.", node.at)

    @property
    def own_fields(self) -> list[str]:
        return ["event", *self.known.fields(self.events)]

    def field(self, node: Node) -> str:
        if not (found := is_a_name(node) and match(node.text, self.own_fields)):
            problem = unknown(node.text, self.own_fields, "detail")
            raise Unreadable(f"of '{self.events[0]}': {problem}", node.at)
        return found

    def meaning(self, node: Node) -> Expression:
        if node.is_call(*_FORMS):
            raise Unreadable("one count cannot be within another.", node.at)
        if not is_a_name(node) or as_number(node.text) is not None:
            return super().meaning(node)
        if (name := self.field(node)) in ("event", *_WHO):
            raise Unreadable(f"the {name} is a name. Compare it, as in {name} = NAME.", node.at)
        return Expression("column", "float", name.replace("_", " "), column=name)

    def comparison(self, node: Node) -> Expression:
        left, right = node.parts
        if not (is_a_name(left) and is_a_name(right) and node.is_call("=", "<>")):
            return super().comparison(node)
        # Only these events' own: `dead` is a cause of absence, though it is a detail of a wipe-out.
        if match(right.text, self.own_fields) and not match(left.text, self.own_fields):
            left, right = right, left
        name, other = self.field(left), right.form != "text" and match(right.text, self.own_fields)
        is_a_number = right.form != "text" and (as_number(right.text) is not None or bool(other))
        if is_a_number and name not in ("event", *_WHO):
            return super().comparison(node)

        def code(field: str) -> Expression:
            return Expression("column", "int", field, column=_CODE + field)

        no, called = "not " * (node.text != "="), right.text.replace("_", " ")
        if other and other in _WHO:
            found = self.made(node.text, node, code(name), code(other))
            return replace(found, phrase=f"the {name} is {no}the {other}")
        if name in _WHO:
            self.refuse_a_kind(name, right)
            self.refuse_a_wrong_role(name, right)
        codes = (constant(text_word(text) & CODE_BITS) for text in self.spellings(right))
        ways = [self.made(node.text, node, code(name), each) for each in codes]
        phrase = f"{no}{self.tie(name)} {definite(called)}" if name in _WHO else f"the {name} is {no}{called}"
        found = self.made("or" if node.text == "=" else "and", node, *ways, words=phrase)
        return replace(found, phrase=phrase)

    def refuse_a_kind(self, field: str, node: Node) -> None:
        """House rules say `pc`, but no event does, so the count would always be 0."""
        vocabulary = self.scenario.simulator.vocabulary
        kinds = {name: kind.record for name, kind in vocabulary.kinds.items()} if vocabulary else {}
        if not ((kind := match(node.text, kinds)) and name_route(kinds[kind])):
            return
        if fold(kind) not in map(fold, _texts_in(self.scenario.to_data())):
            raise Unreadable(
                f"events call each {kind} by its name. Write {field} in (NAME, NAME), or leave the {field} "
                "out to count them all. `oddsmith events` shows the names.",
                node.at,
            )

    def refuse_a_wrong_role(self, field: str, node: Node) -> None:
        """A PC is the target of its death, so `death where actor = cop` would always be 0."""
        vocabulary, names = self.scenario.simulator.vocabulary, {}
        if vocabulary:
            context = Context(self.scenario, ())
            names = {kind.record: context.names(kind.names) for kind in vocabulary.kinds.values()}
        called = {record for record, own in names.items() if match(node.text, own)}

        def may_be(role: str) -> bool:
            types = {t for each in self.known.events if each.name in self.events for t in each.types(role)}
            return bool(types - {NoneType} - (names.keys() - called if called else set()))

        if not may_be(field):
            other = _WHO[field == "actor"]
            hint = f"Write {other} = {node.text}." if may_be(other) else "`oddsmith events` shows who is."
            raise Unreadable(f"{node.text[:100]} is never the {field} of '{self.events[0]}'. {hint}", node.at)

    def spellings(self, node: Node) -> list[str]:
        """A name that the scenario has is allowed though it is not in play, as in one step of a sweep."""
        sources: list[Callable[[], list[str]]] = [
            lambda: list(self.known.texts), lambda: list(_texts_in(self.scenario.to_data())),
        ]  # fmt: skip
        for source in sources:
            if found := sorted({text for text in source() if fold(text) == fold(node.text)}):
                return found
        close = nearest(node.text, [text for source in sources for text in source()])
        hint = f" Did you mean '{close}'?" if close else ""
        raise Unreadable(
            f"nothing here is called '{node.text[:100]}'.{hint} `oddsmith events` shows the names.", node.at
        )


def _texts_in(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, Mapping | list | tuple):
        for each in [*data, *data.values()] if isinstance(data, Mapping) else data:
            yield from _texts_in(each)
