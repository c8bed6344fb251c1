"""`whole_tables`: the tables of a file that stand alone, in place of changing those that were there."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..errors import BadInput, Misfit, join_path
from ..names import match, nearest
from .lookups import name_of
from .model import SCALARS, Model, Whole, positions
from .paths import split_path

WHOLE_TABLES = "whole_tables"


def whole_paths(data: Mapping[str, Any]) -> list[list[str]]:
    """The keys of each table that `data` says is whole."""
    paths = data.get(_key_in(data), [])
    paths = [paths] if isinstance(paths, str) else paths
    if not (isinstance(paths, list | tuple) and all(isinstance(path, str) for path in paths)):
        raise Misfit('must be a list of tables, such as ["bestiary"].', WHOLE_TABLES)
    try:
        return [split_path(path) for path in paths]
    except BadInput as fault:
        raise Misfit(str(fault), WHOLE_TABLES) from None


def with_whole_tables(data: Mapping[str, Any]) -> dict[str, Any]:
    """`data` without its list of whole tables, and with each of them marked."""
    own = _key_in(data)
    marked = {key: value for key, value in data.items() if key != own}
    for keys in whole_paths(data):
        marked = _mark(marked, keys, join_path(keys))
    return marked


def said_whole(scenario: Model) -> dict[str, list[str]]:
    """What a scenario's data must say, for the game's own entries not to come back when it is read."""
    paths = [join_path(keys) for keys in dict.fromkeys(_unlike(scenario, None, ()))]
    return {WHOLE_TABLES: paths} if paths else {}


def _key_in(data: Mapping[str, Any]) -> str:
    return match(WHOLE_TABLES, [key for key in data if isinstance(key, str)]) or WHOLE_TABLES


def _mark(node: Any, keys: list[str], path: str) -> Any:
    if not keys:
        return Whole(node) if isinstance(node, Mapping) else node
    if isinstance(node, list | tuple):
        try:
            picked = positions(node, keys[0])
        except Misfit as fault:
            raise Misfit(fault.problem, WHOLE_TABLES) from None
        return [_mark(item, keys[1:], path) if at in picked else item for at, item in enumerate(node)]
    given = node if isinstance(node, dict) else {}
    if (key := match(keys[0], given)) is None:
        close = nearest(keys[0], given)
        hint = f"Did you mean '{close}'?" if close else "Give the table here, or take it off this list."
        raise Misfit(f"names {path}, which this file does not give. {hint}", WHOLE_TABLES)
    return type(given)({**given, key: _mark(given[key], keys[1:], path)})


def _unlike(value: Any, usual: Any, keys: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The tables that, laid over the game's own, would gain entries or change their order."""
    if isinstance(value, Model):
        for name, field in type(value).model_fields.items():
            if type(part := getattr(value, name)) not in SCALARS:
                yield from _unlike(part, field.default, (*keys, name))
                if isinstance(usual, Model):
                    yield from _unlike(part, getattr(usual, name, None), (*keys, name))
    elif isinstance(value, Mapping):
        usual = usual if isinstance(usual, Mapping) else {}
        if list(value)[: len(usual)] != list(usual):
            yield keys
        for key, item in value.items():
            yield from _unlike(item, usual.get(key), (*keys, str(key)))
    elif isinstance(value, list | tuple):
        for position, item in enumerate(value, 1):
            yield from _unlike(item, None, (*keys, name_of(item) or str(position)))
