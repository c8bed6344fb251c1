"""Finds the columns of a data set among the records of a trial."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import RuleError
from .layout import is_plain_enum, records_under, slots, text_of
from .records import Record, Trial

Columns = Mapping[str, NDArray[Any]]

DTYPES: dict[str, type[np.generic]] = {
    "bool": np.bool_,
    "int": np.int32,
    "float": np.float64,
    "text": np.int8,
}
_TIMEOUTS = ("timeout", "time_out", "timed_out")


@dataclass(frozen=True)
class Metric:
    """A column, as the analyses know it."""

    name: str
    label: str
    kind: str
    """"bool" (its mean is a chance), "int", "float", or "text" (one of `choices`, stored as its index)."""
    choices: tuple[str, ...] = ()
    detail: bool = False
    timeout: bool = False
    least: float | None = None
    most: float | None = None
    chance: bool = False
    cut_by: str = ""

    @property
    def is_chance(self) -> bool:
        return self.chance or self.kind == "bool"


@dataclass(frozen=True)
class ColumnField:
    """The field that a column is read from."""

    metric: Metric
    record: Record
    name: str

    def value(self) -> Any:
        value = getattr(self.record, self.name)
        return text_of(value) if isinstance(value, Enum) and is_plain_enum(type(value)) else value


def column_fields(trial: Trial) -> list[ColumnField]:
    """The trial's own columns, then those of its other records."""
    found: dict[str, ColumnField] = {}
    for record in _records(trial):
        for field, slot in slots(type(record)).items():
            if (column := slot.column) is None:
                continue
            name = field if record is trial else f"{record}_{field}"
            if name in found:
                raise RuleError(f"two columns are called '{name}'. Give their records different names.")
            label = column.label.replace("{}", str(record).replace("_", " "))
            is_timeout = slot.type.kind == "bool" and field in _TIMEOUTS
            marks = column.detail, is_timeout if column.timeout is None else column.timeout
            metric = Metric(
                name, label, slot.type.kind, slot.choices, *marks, None, None, column.chance, column.cut_by
            )
            found[name] = ColumnField(metric, record, field)
    for metric in (each.metric for each in found.values()):
        if metric.cut_by and metric.cut_by not in found:
            raise RuleError(f"the column {metric.name} is cut_by '{metric.cut_by}', which is no column.")
    if not found:
        raise RuleError(
            f'{type(trial).__name__} has no column. Add one: win: Annotated[bool, Column("wins")]'
        )
    return list(found.values())


def _records(trial: Trial) -> Iterator[Record]:
    """Nearest first, and with no recursion: records may be linked in long chains."""
    waiting: list[Any] = [trial]
    seen: set[int] = set()
    for value in waiting:  # it grows as more is reached
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, list | tuple):
            waiting.extend(value)
        elif isinstance(value, dict):
            waiting.extend(value.values())
        elif isinstance(value, Record):
            yield value
            record: type = type(value)
            waiting.extend(getattr(value, name) for name in _fields_to_columns(record))


@cache
def _fields_to_columns(record: type) -> list[str]:
    if getattr(record, "__parameters__", ()):  # generic, so its class does not say what it holds
        return list(vars(record)["__dataclass_fields__"])
    fields = slots(record).items()
    return [name for name, slot in fields if any(map(has_columns, slot.type.records()))]


def has_columns(record: type) -> bool:
    return any(slot.column for each in records_under(record) for slot in slots(each).values())
