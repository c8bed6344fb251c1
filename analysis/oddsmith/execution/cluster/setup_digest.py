"""A digest of what `setup` built. Files cannot tell that a worker still runs the code from before an edit."""

import hashlib
from typing import Any

from oddsmith_sim.engine import Digest, Record, Trial
from oddsmith_sim.rules import FieldType, slots

_PLAIN = {"int": int, "bool": bool, "float": float, "text": str}


def start_digest(trial: Trial, is_compiled: bool = True) -> str:
    """Of all that rules can read. The packed image will not do: it stores a fixed part once if that
    happens to be one object, as two sides' defaults are until the scenario is read back from data."""
    if not is_compiled:
        return Digest([trial]).text
    changing: list[tuple[Any, FieldType]] = []
    known: dict[tuple[int, FieldType], Any] = {}

    def name(value: Any, field_type: FieldType) -> Any:
        if value is None or field_type.kind in _PLAIN:
            return None if value is None else _PLAIN[field_type.kind](value)
        key = id(value), FieldType(field_type.kind, field_type.of)
        if key not in known:
            if field_type.kind in ("list", "dict", "set") or isinstance(
                value, Record
            ):  # which one it is matters
                known[key] = len(changing)
                changing.append((value, field_type))
            else:
                known[key] = contents(value, field_type)
        return known[key]

    def contents(value: Any, field_type: FieldType) -> str:
        if field_type.kind == "record":
            parts = [name(getattr(value, field), slot.type) for field, slot in slots(field_type.of).items()]
        elif field_type.key:
            parts = [(name(key, field_type.key), name(item, field_type.of)) for key, item in value.items()]
        elif field_type.kind == "set":
            parts = sorted((name(item, field_type.of) for item in value), key=repr)
        else:
            parts = [getattr(value, "capacity", 0), *(name(item, field_type.of) for item in value)]
        return _digest(parts)

    name(trial, FieldType("record", type(trial)))
    return _digest([contents(*each) for each in changing])  # it grows as more is reached


def _digest(parts: list[Any]) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
