"""One cell's value, read as the kind of thing that its column holds."""

import re
from typing import Any, get_args

from oddsmith_sim.engine import Dice, Misfit, Span
from oddsmith_sim.engine.model import choices_of
from oddsmith_sim.engine.paths import read_value

from .grid import Cell, Spoilt, undated
from .shapes import Stat, is_list, is_model, is_named

NOTHING = frozenset({"-", "–", "—", "−", "--", "n/a", "none"})
_TRUTHS = {
    **dict.fromkeys("true yes y 1 1.0 1,0 x on ✓ ✔ ja wahr oui vrai sí si verdadero vero waar".split(), True),  # noqa: SIM905
    **dict.fromkeys("false no n 0 0.0 0,0 off ✗ nein falsch non faux falso nee onwaar".split(), False),  # noqa: SIM905
}
_MINUS = str.maketrans("−–", "--")
_DECIMAL = re.compile(r"[-+]?(?:\d{1,18}(?:[.,]\d{0,30})?|[.,]\d{1,30})(?:e[-+]?\d{1,2})?", re.IGNORECASE)
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.'’\s])\d{3}(?:\1\d{3}){0,4}(?:(?!\1)[.,]\d{1,30})?")


def value_of(cell: Cell, stat: Stat, separator: str) -> Any:
    """`cell` as a scenario file would write it. The scenario's own validation judges the result."""
    kind = stat.kind
    if kind in (int, float, Dice, Span):
        cell = undated(cell)
    if isinstance(cell, Spoilt):
        raise Misfit(cell.problem)
    if isinstance(cell, str) and stat.optional and cell.lower() in NOTHING:
        return None
    if kind is bool:
        text = str(cell).lower()
        if text not in _TRUTHS and text not in NOTHING:
            raise Misfit(f"must be yes or no, not '{text[:100]}'.")
        return _TRUTHS.get(text, False)
    if is_list(kind) or is_named(kind) or is_model(kind):
        return _several(str(cell), stat, separator)
    if kind in (str, Span) or any(isinstance(choice, str) for choice in choices_of(kind)):
        return str(cell)
    if not isinstance(cell, str):
        return cell
    if cell.startswith(("[", "{")):  # a value of the game's own kind may be a number or a table
        return read_value(cell)
    if kind is Dice and re.fullmatch(r"\d+ ?[-–] ?\d+", cell):
        raise Misfit(f"'{cell}' is a range. Write one number, or dice such as 1d4+1.")
    if cell.endswith("%") and (kind is int or (kind is float and stat.most in (1, 100))):
        share = _number(cell[:-1].strip(), kind, separator)
        return cell if isinstance(share, str) else share / 100 if kind is float and stat.most == 1 else share
    return _number(cell, kind, separator)


def is_number(cell: Cell) -> bool:
    return isinstance(cell, int | float) or bool(_DECIMAL.fullmatch(str(cell).translate(_MINUS)))


def _number(cell: str, kind: Any, separator: str) -> int | float | str:
    text = cell.translate(_MINUS)
    if either := _EITHER.fullmatch(text):
        if either[1] == "," or separator == ";" or kind is not float:
            small, large = float(text.replace(",", ".")), text.replace(either[1], "")
            raise Misfit(f"'{cell}' could be {small:g} or {large}. Write it with no thousands separator.")
    elif grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    if not _DECIMAL.fullmatch(text):
        return cell
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else number


def _several(text: str, stat: Stat, separator: str) -> Any:
    """A list or a table in one cell: as in TOML, or a list as `a, b, c`."""
    if text.lower() in NOTHING:
        return [] if is_list(stat.kind) else {}
    if text.startswith(("[", "{")) or not is_list(stat.kind):
        return read_value(text)
    item = Stat((), get_args(stat.kind)[0])
    return [value_of(each.strip(), item, separator) for each in re.split("[,;]", text) if each.strip()]
