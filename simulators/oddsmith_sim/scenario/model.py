"""The base of every part of a scenario: frozen, bounded, and forgiving of how names are typed."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache, wraps
from typing import Annotated, Any, Self, TypeVar, Unpack, cast, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator
from pydantic_core import core_schema

from ..dice import Dice
from ..errors import Misfit
from ..names import find, fold, match, unknown
from ..rules import choices_of, unwrap
from .labels import Naming
from .lookups import check_lookups, name_of

M = TypeVar("M")
T = TypeVar("T")
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


def number(default: Any, low: float, high: float, about: str, **naming: Unpack[Naming]) -> Any:
    """A bounded numeric field. A default of `...` makes it required."""
    return Field(default, ge=low, le=high, description=about, json_schema_extra=cast(Any, naming))


def option(default: Any, about: str, **naming: Unpack[Naming]) -> Any:
    """Any other field, with the line that `oddsmith params` shows for it."""
    return Field(default, description=about, json_schema_extra=cast(Any, naming))


@dataclass(frozen=True)
class Between:
    """Bounds dice: a plain number lies between the two, and no roll can pass `high`."""

    low: int
    high: int

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_after_validator_function(self._check, handler(source))

    def _check(self, value: Dice) -> Dice:
        if not self.low <= value.most <= self.high or value.least < -self.high:
            found = f"'{value}', which rolls {value.least} to {value.most}" if value.terms else value
            raise Misfit(f"must be from {self.low:,} to {self.high:,}, not {found}.")
        return value


SCALARS = {type(None), bool, int, float, str}
"""The types of most values. They are far quicker to tell than a `Model` or a `Mapping`."""


class Model(BaseModel):
    """A table of a scenario file. One whose default is a table changes only what it names."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in type(self).model_fields} | (self.model_extra or {})

    def shown_fields(self) -> dict[str, Any]:
        """Those that are listed and recorded. A model with many that are seldom set leaves those out."""
        return self.fields()

    def __str__(self) -> str:
        return str(getattr(self, "name", None) or super().__str__())

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, data: Any) -> Any:
        return tidy(cls, data) if isinstance(data, Mapping) else data

    @model_validator(mode="after")
    def _names_are_in_their_tables(self) -> Self:
        check_lookups(self)
        return self


class _Itself:
    """A key that is equal only to that of the very same model, which takes no time to tell."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def __hash__(self) -> int:
        return id(self.model)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Itself) and other.model is self.model


def once_for_each(work_out: Callable[[M], T]) -> Callable[[M], T]:
    """Remembers what it gave for the last few models. They are frozen, and nobody may change the answer."""
    recall = lru_cache(maxsize=4)(lambda key: work_out(key.model))
    return wraps(work_out)(lambda model: recall(_Itself(model)))


class Roster(dict[str, Any]):
    """A table that has only these entries, in this order. Each still changes the one that had its name."""


class Whole(Roster):
    """A table that takes nothing from the one that it replaces."""


def opened(node: Model | Mapping[str, Any]) -> dict[str, Any]:
    """A copy to change. What a validated table lacks does not come back from the defaults."""
    if isinstance(node, Model):
        return {name: _as_it_stands(value) for name, value in node.fields().items()}
    return type(node)(node) if isinstance(node, Roster) else dict(node)


def _as_it_stands(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return Roster({key: _as_it_stands(item) for key, item in value.items()})


class _Tidied(dict[str, Any]):
    pass


def tidy(model: type[Model], data: Mapping[str, Any]) -> dict[str, Any]:
    """`data` with its keys and choices as `model` spells them, laid over the default tables."""
    if isinstance(data, _Tidied):
        return data
    fields = model.model_fields
    tidied = _Tidied()
    for key, value in data.items():
        name = match(str(key), fields)
        if name is None and model.model_config.get("extra") == "allow":
            if match(str(key), tidied):
                raise Misfit("is given twice. Keep one.", str(key))
            tidied |= {} if value is None else {str(key): value}
            continue
        if name is None:
            raise Misfit(unknown(str(key), fields, "key"), str(key))
        if name in tidied:
            raise Misfit(f"is given twice, once as '{key}'. Keep one.", name)
        try:
            if isinstance(value, Mapping) and isinstance(
                fields[name].default, Model | Mapping | tuple | list
            ):
                value = merge(fields[name].default, value)
            tidied[name] = _tidy_value(_annotation(model, name), value)
        except Misfit as fault:
            raise Misfit(fault.problem, name, *fault.keys) from None
    return tidied


@cache
def _annotation(model: type[Model], name: str) -> tuple[Any, tuple[str, ...], tuple[Any, ...]]:
    return _bare(model.model_fields[name].annotation)


def _bare(annotation: Any) -> tuple[Any, tuple[str, ...], tuple[Any, ...]]:
    """Its type, the texts that clear it, since TOML has no null, and its choices."""
    bare, marks, optional = unwrap(annotation)
    may_be_empty = any(getattr(mark, "min_length", None) == 0 for mark in marks)
    return bare, (("none",) if may_be_empty else ("none", "")) * optional, choices_of(bare)


def _tidy_value(annotation: tuple[Any, tuple[str, ...], tuple[Any, ...]], value: Any) -> Any:
    bare, nothing, choices = annotation
    if isinstance(value, set | frozenset) and get_origin(bare) in (tuple, list):
        with suppress(TypeError):
            value = sorted(value)  # a set's own order may change from run to run
    if isinstance(value, str):
        if nothing and fold(value) in nothing:
            return None
        if choices and isinstance(choices[0], str):
            return find(value, choices, "choice")
    elif isinstance(value, bool) and bare in (int, float):
        raise Misfit(f"must be a number, not {str(value).lower()}.")
    elif isinstance(value, list) and get_origin(bare) in (tuple, list):
        item = _bare(get_args(bare)[0])
        return [_tidy_value(item, each) for each in value]
    elif isinstance(value, Mapping) and get_origin(bare) is dict:
        item = _bare(get_args(bare)[1])
        return {key: _tidy_value(item, each) for key, each in merge({}, value).items()}  # refuses twins
    return value


def merge(base: Any, changes: Any) -> Any:
    """`changes` laid over `base`. A table changes what it names, in a list too; all else replaces."""
    if not isinstance(changes, Mapping):
        return changes
    if isinstance(base, list | tuple) and base:
        items = list(base)
        for key, change in changes.items():
            for index in positions(items, str(key)):
                items[index] = merge(items[index], change)
        return items
    if not isinstance(base, Model | Mapping):
        return changes
    before = opened(base)
    spellings = {fold(str(key)): key for key in before}
    merged = before
    if isinstance(changes, Roster):
        merged = Whole() if isinstance(before, Whole) or isinstance(changes, Whole) else Roster()
    given: set[str] = set()
    for key, change in changes.items():
        folded = fold(str(key))
        if folded in given:
            raise Misfit("is given twice. Keep one.", key)
        given.add(folded)
        name = spellings.get(folded, str(key))
        try:
            merged[name] = change if isinstance(changes, Whole) else merge(before.get(name), change)
        except Misfit as fault:
            raise Misfit(fault.problem, name, *fault.keys) from None
    return merged


def positions(items: list[Any] | tuple[Any, ...], key: str) -> list[int]:
    """The indexes that a path's key picks from a list: by name, by position from 1, or `*` for all."""
    if key == "*":
        return list(range(len(items)))
    named = {name: index for index, item in enumerate(items) if (name := name_of(item))}
    if (found := match(key, named)) is not None:
        return [named[found]]
    if key.isascii() and key.isdigit() and len(key) < 10 and 1 <= int(key) <= len(items):
        return [int(key) - 1]
    numbers = [f"1 to {len(items)}" if len(items) > 1 else "1", "*"] if items else []
    is_field = items and isinstance(items[0], Model) and match(key, type(items[0]).model_fields)
    hint = " In a file, each item of a new list begins with a [[heading]] in two brackets." * bool(is_field)
    raise Misfit(unknown(key, [*named, *numbers], "item") + hint, key)


def refuse_twins(items: Collection[Any], key: str) -> None:
    """Refuse a list, under `key`, in which two items have one name."""
    seen: set[str] = set()
    for position, item in enumerate(items, 1):
        if (name := name_of(item)) is not None:
            if fold(name) in seen:
                raise Misfit(f"the name '{name}' is given twice. Each needs its own.", key, str(position))
            seen.add(fold(name))
