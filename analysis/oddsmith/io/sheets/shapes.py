"""Which parts of a scenario can be sheets, and what columns they have. The game's model says it all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args, get_origin

from pydantic_core import PydanticUndefined

from oddsmith_sim.engine import Model
from oddsmith_sim.house import Formula, Powers
from oddsmith_sim.names import match
from oddsmith_sim.rules import unwrap
from oddsmith_sim.scenario import bounds_of
from oddsmith_sim.tactics import Tactic

REQUIRED = PydanticUndefined


@dataclass(frozen=True)
class Stat:
    """A value of each row, at `keys` below the row's entry."""

    keys: tuple[str, ...]
    annotation: Any
    default: Any = REQUIRED
    marks: Sequence[Any] = ()

    @cached_property
    def kind(self) -> Any:
        return unwrap(self.annotation)[0]

    @cached_property
    def optional(self) -> bool:
        return unwrap(self.annotation)[2]

    @property
    def most(self) -> float | None:
        return bounds_of([*self.marks, *unwrap(self.annotation)[1]])[1]

    @cached_property
    def is_formula(self) -> bool:
        return get_args(Formula)[1] in [*self.marks, *unwrap(self.annotation)[1]]

    @property
    def lists_powers(self) -> bool:
        return bool(self.kind == get_args(Powers)[0])

    def below(self, key: str) -> "Stat | None":
        """The part of this value that `key` names."""
        if is_model(self.kind):
            name = match(key, self.kind.model_fields)
            if name is None:
                return None
            field = self.kind.model_fields[name]
            default = getattr(self.default, name) if isinstance(self.default, Model) else field.default
            if default is REQUIRED and field.default_factory:
                default = field.get_default(call_default_factory=True, validated_data={})
            return Stat((*self.keys, name), field.annotation, default, field.metadata)
        if is_named(self.kind):
            return Stat((*self.keys, key), get_args(self.kind)[1], None)
        return None

    def leaves(self) -> list["Stat"]:
        """A column for each field, and for each field of a table that every entry has."""
        if not is_model(self.kind) or (self.optional and self.keys):
            return [self]
        return [leaf for name in self.kind.model_fields if (s := self.below(name)) for leaf in s.leaves()]


@dataclass(frozen=True)
class SheetShape:
    """A table of named things, or a list of models."""

    entry: Stat
    named: bool

    @classmethod
    def of(cls, annotation: Any) -> "SheetShape | None":
        bare = unwrap(annotation)[0]
        if is_named(bare):
            return cls(Stat((), get_args(bare)[1]), named=True)
        if is_list(bare) and is_model(unwrap(get_args(bare)[0])[0]):
            return cls(Stat((), get_args(bare)[0]), named=False)
        return None

    @cached_property
    def stats(self) -> list[Stat]:
        return self.entry.leaves()

    @property
    def is_open(self) -> bool:
        """Whether any further column is a value that the user names."""
        return is_model(self.entry.kind) and self.entry.kind.model_config.get("extra") == "allow"

    @property
    def has_formulas(self) -> bool:
        """Whether those may be formulas, which are long enough to pass for notes."""
        return self.entry.kind is Tactic

    @cached_property
    def key(self) -> str | None:
        """The heading of the column that names the rows, if they have names."""
        has_name = any(stat.keys == ("name",) for stat in self.stats)
        if self.named:
            return "entry" if has_name else "name"
        return "name" if has_name else None


def named_value(name: str) -> Stat:
    """A further column of an open table."""
    return Stat((name,), Any | None, None)


def is_model(bare: Any) -> bool:
    return isinstance(bare, type) and get_origin(bare) is None and issubclass(bare, Model)


def is_named(bare: Any) -> bool:
    return get_origin(bare) in (dict, Mapping)


def is_list(bare: Any) -> bool:
    return get_origin(bare) in (list, tuple, Sequence) and bool(get_args(bare))


def part(value: Any, *keys: str) -> Any:
    """What lies at `keys` in models and tables; REQUIRED if nothing does."""
    for key in keys:
        table = value.fields() if isinstance(value, Model) else value
        name = match(key, table) if isinstance(table, Mapping) else None
        if name is None:
            return REQUIRED
        value = table[name]
    return value
