"""Every value of a scenario that can be changed, with its bounds and its standing."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from fnmatch import fnmatchcase
from functools import lru_cache
from types import UnionType
from typing import Any, ClassVar, Literal, NamedTuple, Union, cast, get_args, get_origin

from ..dice import Dice, Span
from ..errors import Misfit, join_path
from ..names import find, fold, match
from ..rules import choices_of, unwrap
from .edges import ENDS, FROM, Edges
from .labels import CROWDS, Holds, Label, Naming, Shape
from .lookups import Among, name_of
from .model import SCALARS, Between, Model, positions
from .paths import split_path
from .roll_tables import Table

Kind = Literal["int", "float", "bool", "dice", "choice", "rolls", "text", "list", "table"]
Standing = Literal["setup", "rule", "ruling", "assumed", "tactic"]
_KINDS: dict[Any, Kind] = {int: "int", float: "float", bool: "bool", Dice: "dice", Span: "rolls", str: "text"}
AUTO = "auto"


class Auto(int):
    """A number that the game works out from the rest of the scenario, anew at each change."""


@dataclass(frozen=True)
class Parameter:
    path: str
    value: Any
    """As a scenario file writes it: dice are a whole number or a text. None if it is not set."""
    kind: Kind
    standing: Standing
    label: str
    """Its name in the game's words: "the hulk's Body", "shamblers"."""
    about: str = ""
    low: float | None = None
    high: float | None = None
    choices: tuple[Any, ...] = ()
    optional: bool = False
    instead: tuple[Any, ...] = ()
    """Other values worth trying, where it is not set and so has no next value."""
    one: str = ""
    """What it counts, if it is a count of named things: "shambler"."""
    sensible: tuple[float, float] | None = None
    """Of a number that the user named, and that has no bounds: the least and the most to try unasked."""
    means: tuple[tuple[Any, str], ...] = ()
    """Each choice with what it says, to follow "if", where the game has words for it."""
    called: tuple[tuple[Any, str], ...] = ()
    """Each choice with its name, where the game has one for it."""
    edge: str = ""
    """Of an edge between two rows of a roll table, which has a path in each: the same for both."""


@dataclass(frozen=True)
class Instead:
    """Annotates a value that may be left out, with a function of the scenario that gives others to try."""

    values: Callable[[Any], Iterable[Any]]


class _Place(NamedTuple):
    keys: tuple[str, ...]
    value: Any
    annotation: Any
    marks: Sequence[Any] = ()
    about: str = ""
    label: Label = Label()
    table: Table | None = None
    """The roll table, if it is a row or an edge of one."""


class Parameters(Model):
    """A model whose values can be listed, and read by dotted path."""

    setup_paths: ClassVar[tuple[str, ...]] = ()
    """The paths that say who fights and where, rather than by what rules. A key may be `*`."""
    assumed_paths: ClassVar[tuple[str, ...]] = ()
    """The paths outside `assumed` whose values are ours, not the game's."""
    place_paths: ClassVar[tuple[str, ...]] = ()
    """The numbers that name a place, and so are no stat with a point to weigh."""

    def get(self, path: str) -> Any:
        """The value at a dotted path; with a `*` in it, a list of values."""
        values = [_written(place.value) for place in _places_at(self, path)]
        return values if "*" in split_path(path) else values[0]

    def parameter(self, path: str) -> Parameter:
        """What is known of a dotted path; with a `*` in it, of the first that it picks, labelled as all."""
        return _describe(self, _places_at(self, path, as_one=True)[0])

    def refined(self, parameter: Parameter, keys: Sequence[str]) -> Parameter:
        """With what only the whole scenario knows of it."""
        return parameter

    def unfolded(self, keys: Sequence[str]) -> "Parameters":
        """With the value at `keys` written out, if it only follows from another."""
        return self

    def parameters(self) -> list[Parameter]:
        """All of them, in the order of the game's model."""
        return [_describe(self, leaf) for leaf in _leaves(_Place((), self, type(self)))]

    def assumptions(self) -> list[Parameter]:
        """All that the game's text leaves open: the rulings and the assumed values."""
        return [found for found in self.parameters() if found.standing in ("ruling", "assumed")]


def parameters_at(scenario: Parameters, path: str) -> list[Parameter]:
    """The one at `path`, or several if it has a `*`. A count that its table leaves out is 0."""
    return [_describe(scenario, place) for place in _places_at(scenario, path)]


def edges_at(scenario: Parameters, path: str) -> list[str]:
    """The paths of the edges of a roll table, or of one of its rows; of anything else, none."""
    found = []
    for place in _places_at(scenario, path):
        if isinstance(place.value, Table):
            found += [join_path([*place.keys, *name]) for name in Edges(place.value).names().values()]
        elif place.table and isinstance(place.value, Span):
            for end in ENDS:
                with suppress(Misfit):
                    found.append(scenario.parameter(join_path([*place.keys, end])).edge)
    return found


def with_edges_moved(scenario: Parameters, changes: Mapping[str, Any]) -> Mapping[str, Any]:
    """With the rows that change in place of each edge of a roll table."""
    tables: dict[tuple[str, ...], tuple[Table, dict[tuple[str, str], Any]]] = {}
    rest = {}
    for path, value in changes.items():
        *row, end = split_path(path)
        rows: list[_Place] = []
        if row and match(end, ENDS):
            with suppress(Misfit):
                rows = _places_at(scenario, join_path(row))
        if not (rows and all(place.table and isinstance(place.value, Span) for place in rows)):
            rest[path] = value
            continue
        for place in _places_at(scenario, path):
            assert place.table
            tables.setdefault(place.keys[:-2], (place.table, {}))[1][place.keys[-2], place.keys[-1]] = value
    redrawn: dict[str, Any] = {}
    for keys, (table, moves) in tables.items():
        try:
            redrawn |= {join_path([*keys, row]): rolls for row, rolls in Edges(table).moved(moves).items()}
        except Misfit as fault:
            raise Misfit(fault.problem, *keys, *fault.keys) from None
    return redrawn | rest


def _places_at(scenario: Parameters, path: str, as_one: bool = False) -> list[_Place]:
    """`as_one` labels what a `*` picks together, as "every PC"."""
    places = [_Place((), scenario.unfolded(split_path(path)), type(scenario))]
    for key in split_path(path):
        try:
            places = [child for place in places for child in _step(scenario, place, key, as_one)]
        except Misfit as fault:
            raise with_paths_meant(scenario, path, Misfit(fault.problem, *places[0].keys, key)) from None
        if not places:
            raise Misfit(f"{path} picks nothing.")
    return places


def with_paths_meant(scenario: Parameters, path: str, fault: Misfit) -> Misfit:
    """A path that lacks its first keys, or the quotes around a name, is told the whole ones."""

    def loosely(written: str) -> str:
        return "." + fold(written.replace('"', ""))

    meant = [found.path for found in scenario.parameters() if loosely(found.path).endswith(loosely(path))]
    if not (meant and fault.problem.startswith("unknown")):
        return fault
    return Misfit(f"unknown path. Did you mean {' or '.join(meant[:3])}?", *split_path(path))


def bounds_of(marks: Sequence[Any]) -> tuple[float | None, float | None]:
    low = high = None
    for mark in marks:
        for bound in getattr(mark, "metadata", [mark]):
            low = bound.low if isinstance(bound, Between) else getattr(bound, "ge", low)
            high = bound.high if isinstance(bound, Between) else getattr(bound, "le", high)
    return low, high


def _keys(value: Any) -> Collection[Any]:
    """Of its parts: the names of fields or entries, or the indexes of a list."""
    if isinstance(value, Model):
        return value.fields() if value.model_extra else type(value).model_fields
    if isinstance(value, list | tuple):
        return range(len(value))
    return value if isinstance(value, Mapping) else ()


def _part(place: _Place, key: Any) -> _Place:
    value = place.value
    if isinstance(value, Model) and key not in type(value).model_fields:  # a value that the user named
        named = value.fields()[key]
        return _Place((*place.keys, key), named, type(named), label=place.label.field(key, {}))
    if isinstance(value, Model):
        f = type(value).model_fields[key]
        label = place.label.field(key, cast(Naming, f.json_schema_extra or {}), _shape(value, key))
        about = f.description or ""
        return _Place(
            (*place.keys, key),
            getattr(value, key),
            f.annotation,
            f.metadata,
            about,
            label,
            value if isinstance(value, Table) else None,
        )
    inner = get_args(unwrap(place.annotation)[0]) or (Any,)
    if isinstance(value, Mapping):
        return _entry(place, key, 0, value[key], inner[-1])
    return _entry(place, name_of(value[key]), key + 1, value[key], inner[0])


def _shape(model: Model, key: str) -> Shape:
    fields, value = type(model).model_fields, getattr(model, key)

    def is_crowd(name: str) -> bool:
        return _holds(_Place((name,), getattr(model, name), fields[name].annotation)) == "counts"

    if isinstance(value, Model):
        return "group"
    if isinstance(value, Mapping) and is_crowd(key) and sum(map(is_crowd, fields)) == 1:
        return "only crowd"
    annotation = fields[key].annotation
    return "switch" if annotation is bool else "whole number" if annotation is int else "other"


def _entry(table: _Place, name: str | None, position: int, value: Any, annotation: Any) -> _Place:
    label = table.label.entry(name, position, len(table.value), _holds(table))
    return _Place((*table.keys, name or str(position)), value, annotation, (), table.about, label)


def _holds(table: _Place) -> Holds:
    """Whole numbers or dice are counts, under names from another table or in a table such as `foes`."""
    kinds = get_args(unwrap(table.annotation)[0])
    if not (isinstance(table.value, Mapping) and len(kinds) == 2 and unwrap(kinds[1])[0] in _KINDS):
        return "fields"
    is_among = any(isinstance(mark, Among) for mark in unwrap(kinds[0])[1])
    counts = is_among or table.keys[-1] in CROWDS
    return "counts" if counts and unwrap(kinds[1])[0] in (int, Dice) else "values"


def _leaves(place: _Place) -> Iterator[_Place]:
    keys = place.value.shown_fields() if isinstance(place.value, Model) else _keys(place.value)
    plain_list = isinstance(place.value, list | tuple) and not any(isinstance(v, Model) for v in place.value)
    if plain_list or not keys:
        yield place
    else:
        for key in keys:
            yield from _leaves(_part(place, key))


def _step(scenario: Parameters, place: _Place, key: str, as_one: bool) -> list[_Place]:
    keys = _keys(place.value)
    if place.table and isinstance(place.value, Span) and key != "*":
        end = find(key, ENDS, "edge")
        label = Label(f"the {'start' if end == FROM else 'end'} of {place.label.words}")
        value, about = Edges(place.table).value(place.keys[-1], end), "it moves the next row's edge too"
        return [_Place((*place.keys, end), value, int, (), about, label, place.table)]
    if key == "*":
        parts = [_part(place, each) for each in keys]
        if isinstance(place.value, Model) or not as_one:
            return parts
        label = place.label.entry("*", 0, len(keys), _holds(place))
        return [part._replace(label=label) for part in parts]
    if isinstance(place.value, list | tuple):
        return [_part(place, index) for index in positions(place.value, key)]
    if isinstance(place.value, Mapping) and match(key, keys) is None:
        key_type, item_type = get_args(unwrap(place.annotation)[0])
        known = _choices(scenario, *unwrap(key_type)[:2])
        if known:
            absent = 0 if unwrap(item_type)[0] in (int, Dice) else None
            return [_entry(place, find(key, known, "key"), 0, absent, item_type)]
    return [_part(place, find(key, keys, "key"))]


def _choices(scenario: Parameters, bare: Any, marks: Sequence[Any]) -> tuple[Any, ...]:
    among = next((mark for mark in marks if isinstance(mark, Among)), None)
    if among is not None:
        return tuple(getattr(scenario, among.table))
    return (True, False) if bare is bool else choices_of(bare)


def _describe(scenario: Parameters, place: _Place) -> Parameter:
    bare, marks, optional = unwrap(place.annotation)
    if get_origin(bare) in (Union, UnionType) and not isinstance(place.value, Model | list | tuple):
        bare, marks, _ = unwrap(
            get_args(bare)[0]
        )  # of "a number, or a table or list", the number comes first
    marks = [*place.marks, *marks]
    choices = _choices(scenario, bare, marks)
    other: Kind = "list" if isinstance(place.value, list | tuple) else "table"
    kind = "choice" if choices and bare is not bool else _KINDS.get(bare, other)
    standing = _standing(scenario, place.keys, is_set=place.value is not None or bool(choices))
    instead = next((mark for mark in marks if isinstance(mark, Instead)), None)
    parameter = Parameter(
        join_path(place.keys),
        _written(place.value),
        kind,
        standing,
        place.label.words or place.keys[-1],
        place.about,
        *bounds_of(marks),
        choices,
        optional,
        tuple(instead.values(scenario)) if instead and place.value in (None, ()) else (),
        place.label.one,
        means=place.label.of_values("means"),
        called=place.label.of_values("called"),
        edge=_edge(place),
    )
    return scenario.refined(parameter, place.keys)


def _edge(place: _Place) -> str:
    if not (place.table and len(place.keys) > 2 and place.keys[-1] in ENDS):
        return ""
    edges = Edges(place.table)
    name = edges.names().get(edges.at(*place.keys[-2:]), place.keys[-2:])
    return join_path([*place.keys[:-2], *name])


def _written(value: Any) -> Any:
    return int(value) if isinstance(value, Auto) else plain(value)


def is_under(keys: Sequence[str], patterns: Sequence[str]) -> bool:
    likely = _beginning_with(keys[0], tuple(patterns)) if keys else []
    return any(len(keys) >= len(parts) and all(map(fnmatchcase, keys, parts)) for parts in likely)


@lru_cache(maxsize=1024)
def _beginning_with(key: str, patterns: tuple[str, ...]) -> list[list[str]]:
    return [parts for pattern in patterns if fnmatchcase(key, (parts := pattern.split("."))[0])]


def _standing(scenario: Parameters, keys: tuple[str, ...], is_set: bool) -> Standing:
    if keys[0] == "rulings":
        return "ruling"
    if keys[0] == "assumed" or (is_set and is_under(keys, scenario.assumed_paths)):
        return "assumed"
    return "setup" if is_under(keys, scenario.setup_paths) else "rule"


def plain(value: Any, shown: bool = False) -> Any:
    """Any part of a scenario as plain data: all its fields, or only those that are `shown`."""
    if type(value) in SCALARS:
        return value
    if isinstance(value, Model):
        value = value.shown_fields() if shown else value.fields()
    if isinstance(value, Mapping):
        return {key: plain(item, shown) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, shown) for item in value]
    if isinstance(value, Dice):
        return value.plain()
    if isinstance(value, Auto):
        return AUTO
    if isinstance(value, Enum):
        return value.value
    return str(value) if isinstance(value, Span) else value
