"""Finds the places in a scenario that draw on one of its tables, so that a game need declare nothing."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, get_args, get_origin

from oddsmith_sim.engine import Among, Dice, Force, Model, Scenario, Table, fold, join_path
from oddsmith_sim.rules import unwrap
from oddsmith_sim.scenario import Roster, bounds_of, looked_up, name_of
from oddsmith_sim.wording import singular

ENGINE_TABLES = ("powers", "formulas", "tactics", "playbook")
COUNT_WORDS = frozenset(
    {"count", "number", "num", "n", "of", "size", "figure", "model", "copy", "amount", "quantity", "qty"}
)
LEAST_SIZE, MOST_SIZE = 4, 1000


class Site(NamedTuple):
    path: str
    force: Force
    is_list: bool = False
    """It may be a deck, in which more cards are no stronger."""


class _Value(NamedTuple):
    keys: tuple[str, ...]
    value: Any
    annotation: Any

    @property
    def path(self) -> str:
        return join_path(self.keys)

    def parts(self) -> list["_Value"]:
        keys, value = self.keys, self.value
        if isinstance(value, Model):
            fields = type(value).model_fields.items()
            return [_Value((*keys, n), getattr(value, n), field.rebuild_annotation()) for n, field in fields]
        if isinstance(value, Mapping):
            return [_Value((*keys, str(key)), each, self.inner[-1]) for key, each in value.items()]
        items = enumerate(value, 1) if isinstance(value, list | tuple) else ()
        return [_Value((*keys, str(place)), each, self.inner[0]) for place, each in items]

    @property
    def inner(self) -> tuple[Any, ...]:
        return get_args(unwrap(self.annotation)[0]) or (Any,)


def tables_of(scenario: Scenario) -> dict[str, Mapping[str, Any]]:
    """Its tables of named things."""
    found = {}
    for name, table in scenario.fields().items():
        if isinstance(table, Mapping) and table and name not in ENGINE_TABLES:
            first = next(iter(table.values()))
            is_named = all(isinstance(key, str) for key in table) and not isinstance(first, Table)
            if is_named and (isinstance(first, Model) or sites_of(scenario, name, marked_only=True)):
                found[name] = table
    return found


def sites_of(scenario: Scenario, table: str, marked_only: bool = False) -> list[Site]:
    """A text draws on the table if it is marked `Among`, or else if it is one of the table's names."""
    names = list(getattr(scenario, table))
    passed_over = {table, *ENGINE_TABLES, *looked_up(type(scenario))}  # their entries may not be in play

    def draws(annotation: Any, texts: Sequence[Any]) -> bool:
        if marks := [mark for mark in unwrap(annotation)[1] if isinstance(mark, Among)]:
            return marks[0].table == table
        return not marked_only and bool(texts) and all(isinstance(t, str) and t in names for t in texts)

    def walk(node: _Value) -> Iterator[Site]:
        parts, value = node.parts(), node.value
        if isinstance(value, Mapping) and unwrap(node.inner[-1])[0] in (int, Dice):
            yield from [_counted(node, names)] * draws(node.inner[0], list(value))
        elif isinstance(value, list | tuple) and draws(node.inner[0], value):
            yield _listed(node, names)
        elif isinstance(value, list | tuple) and parts and (slot := unit_slot(parts[0])):
            yield _listed(node, names, parts[0], slot)
        else:
            slots = slots_in(node)
            yield from (_slot(each, names, _count_beside(each, parts, len(slots) == 1)) for each in slots)
            for part in parts:
                if part.keys[0] not in passed_over:
                    yield from walk(part)

    def slots_in(node: _Value) -> list[_Value]:
        texts = (part for part in node.parts() if isinstance(part.value, str | None))
        return [part for part in texts if part.keys[-1] != "name" and draws(part.annotation, [part.value])]

    def unit_slot(item: _Value) -> _Value | None:
        """Where a listed unit has its type. One with its own name is a character, who only carries it."""
        slots = slots_in(item) if isinstance(item.value, Model) and not name_of(item.value) else []
        has_more = any(site for part in item.parts() for site in walk(part))
        return slots[0] if len(slots) == 1 and not has_more else None

    return list(walk(_Value((), scenario, type(scenario))))


def _most(count: Any) -> int:
    return int(count.most if isinstance(count, Dice) else count)


def _limits(annotation: Any) -> tuple[int, int]:
    least, most = bounds_of(unwrap(annotation)[1])
    return max(1, int(least or 1)), min(MOST_SIZE, int(MOST_SIZE if most is None else most))


def _lengths(annotation: Any) -> tuple[int, int]:
    bare, marks, _ = unwrap(annotation)
    if get_origin(bare) is tuple and ... not in get_args(bare):
        return len(get_args(bare)), len(get_args(bare))
    marks = [each for mark in marks for each in getattr(mark, "metadata", [mark])]
    least = max([1, *(getattr(mark, "min_length", None) or 1 for mark in marks)])
    return least, min([MOST_SIZE, *(getattr(mark, "max_length", None) or MOST_SIZE for mark in marks)])


def _counted(node: _Value, names: list[str]) -> Site:
    size, of_one = max(LEAST_SIZE, sum(map(_most, node.value.values()))), _limits(node.inner[-1])[1]
    return Site(node.path, Force(names, lambda counts: {node.path: Roster(counts)}, size, most_of_one=of_one))


def _listed(node: _Value, names: list[str], item: _Value | None = None, slot: _Value | None = None) -> Site:
    """Of names; or of units like the first `item`, each with a name in its `slot`, and perhaps a count."""
    count = _count_beside(slot, item.parts(), True) if item and slot else None

    def put(counts: Mapping[str, int]) -> dict[str, Any]:
        line = [name for name, each in counts.items() for _ in range(each)]
        if not (item and slot):
            return {node.path: line}
        like, key = item.value.fields(), slot.keys[-1]
        if count:
            return {node.path: [like | {key: name, count.keys[-1]: each} for name, each in counts.items()]}
        return {node.path: [like | {key: name} for name in line]}

    least, most = _lengths(node.annotation)
    if count:
        size = max(LEAST_SIZE, sum(_most(getattr(each, count.keys[-1])) for each in node.value))
        of_one = _limits(count.annotation)[1]
        return Site(node.path, Force(names, put, size, kinds=min(3, most), most_of_one=of_one))
    return Site(node.path, Force(names, put, min(most, max(least, len(node.value))), least, most), True)


def _slot(slot: _Value, names: list[str], count: _Value | None) -> Site:
    def put(counts: Mapping[str, int]) -> dict[str, Any]:
        ((name, each),) = counts.items()
        return {slot.path: name} | ({count.path: each} if count else {})

    if count is None:
        return Site(slot.path, Force(names, put, most=1, kinds=1))
    least, most = _limits(count.annotation)
    return Site(slot.path, Force(names, put, max(LEAST_SIZE, _most(count.value)), least, most, kinds=1))


def _words(name: str) -> set[str]:
    return set(map(singular, fold(name).split("_")))


def _count_beside(slot: _Value, siblings: Sequence[_Value], is_alone: bool) -> _Value | None:
    """As `foes`, `foe_count` or plain `count`, beside `foe`."""
    for each in siblings:
        if isinstance(each.value, int | Dice) and not isinstance(each.value, bool):
            rest = _words(each.keys[-1]) - COUNT_WORDS
            if rest <= _words(slot.keys[-1]) and (rest or is_alone):
                return each
    return None


def whole_table(scenario: Scenario, table: str) -> Site:
    """For a table that nothing draws on, so that each entry plays: by its count, or else in copies."""
    entries = getattr(scenario, table)
    first = _Value((table, "*"), next(iter(entries.values())), Any)
    if count := _count_beside(_Value(("",), None, Any), first.parts(), True):
        key, of_one = count.keys[-1], _limits(count.annotation)[1]
        size = max(LEAST_SIZE, sum(_most(getattr(each, key)) for each in entries.values()))

        def put(counts: Mapping[str, int]) -> dict[str, Any]:
            return {join_path([table, name, key]): counts.get(name, 0) for name in entries}

        return Site(table, Force(list(entries), put, size, most_of_one=of_one), True)

    def copy(counts: Mapping[str, int]) -> dict[str, Any]:
        copies = {f"{n} {c + 1}" if c else n: entries[n] for n, each in counts.items() for c in range(each)}
        return {table: Roster(copies)}

    least, most = _lengths(type(scenario).model_fields[table].rebuild_annotation())
    return Site(table, Force(list(entries), copy, len(entries), least, min(most, 16 * len(entries))), True)
