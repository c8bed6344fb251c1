"""Finds the totals, averages and the like among a sheet's rows.

A row is skipped only if it cannot be an entry. One that could be either is an error.
"""

import math
import re
import statistics
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile

from oddsmith_sim.engine import fold

from .cells import NOTHING, amount
from .grid import Cell, Grid, Spoilt
from .headings import Header
from .rows import vouched_for

_FUNCTIONS: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": math.fsum,
    "average": statistics.fmean,
    "maximum": max,
    "minimum": min,
    "median": statistics.median,
    "count": len,
    "standard deviation": lambda values: statistics.stdev(values) if len(values) > 1 else 0,
}
# Before the bar are words that no character is called; after it, words that one may be.
_VOCABULARY = {
    "sum": """total totals sum sums subtotal subtotals grand_total sub_total summe gesamt gesamtsumme
        insgesamt zwischensumme totale totaux totales totaal totalt sous_total somme razem łącznie celkem
        součet yhteensä összesen toplam итого всего сумма σύνολο 合計 合计 总计 總計 합계 σ ∑
        | suma soma somma summa som all overall combined party ergebnis""",
    "average": """averages avg durchschnitt mittelwert moyenne promedio gemiddelde genomsnitt gennemsnit
        gjennomsnitt keskiarvo średnia průměr átlag ortalama среднее 平均 平均值 평균 ø ⌀
        | average mean means ave av media média medio mittel schnitt medel snitt typical""",
    "maximum": """maximum maximums maksimum höchstwert максимум 最大値 最大值
        | max máx maks макс maxima maximal máximo massimo 最大 best top high highest peak most largest""",
    "minimum": """minimum minimums tiefstwert минимум 最小値 最小值
        | min mín мин minima minimal mínimo minimo 最小 worst low lowest least smallest""",
    "median": "median médiane медиана | mediana",
    "count": "anzahl | count",
    "standard deviation": "stdev std_dev stddev standard_deviation standardabweichung | sd std",
}
_WORDS = {
    word: (function, sure)
    for function, words in _VOCABULARY.items()
    for sure, group in zip((True, False), words.split("|"), strict=True)
    for word in group.split()
}
TOTALS = frozenset(word for word, meaning in _WORDS.items() if meaning == ("sum", True))
MOST_SUMMARIES = 100
NEAR_AN_END, GROUP_SIZES = 50, range(2, 20)
TELLING = 5
"""So many columns make the sum of only two rows more than chance."""
LONG_SUM = 8
"""So many numbers do not add up to a real row by chance."""
LONG_ODDS = 200
"""Against a character's being the others' average, best or worst in every column."""
_HARDLY_NAMES = {"average", "mean", "means", "média", "schnitt", "snitt", "highest", "lowest", "overall"}


@dataclass(frozen=True, eq=False)
class _Row:
    index: int
    label: str
    numbers: dict[int, tuple[float, float]]
    """By column: the number, and how far rounding may have moved it."""
    function: str | None
    """What its label calls it."""
    sure: bool
    """Its label is no name."""
    worked_out: bool
    """Each of its numbers is a formula over the column that it is in."""
    is_entry: bool
    """It has a weapon, a yes or the like, as no summary does, a name that the table knows, or a !."""


def without_summaries(
    grid: Grid, header: Header, rows: list[int], known: Collection[str], all_play: bool
) -> list[int]:
    """`known` has the folded names of the table's entries so far, which are no labels. Unless `all_play`,
    a summary that is taken for an entry does no harm, so numbers alone raise no suspicion."""
    real = vouched_for(grid, rows)
    read = [_read(grid, header, row, known, row in real) for row in rows]
    for row in read:
        if row.worked_out and not all(word in _WORDS for word in _words(row.label)):
            raise _either(grid, row, "is worked out from the others")
    read = [row for row in read if not row.worked_out]
    labelled = [row for row in read if row.sure and len(read) > 1]
    if len(labelled) > MOST_SUMMARIES:
        problem = f"the sheet has more than the limit of {MOST_SUMMARIES} rows of totals and the like."
        raise grid.fault(problem, labelled[MOST_SUMMARIES].index)
    entries = [row for row in read if not row.sure or not labelled]
    entries = _beyond_doubt(grid, entries, labelled, all_play)
    for row in labelled:
        if not any(_fits(row, group) for group in (entries, *_beside(row, read))):
            what = "a total" if row.function == "sum" else "a summary"
            problem = (
                f"this row is named as {what}, but it is not the {row.function} of the others. "
                "Put # and a space before its name to leave it out, or ! and a space to keep it."
            )
            raise grid.fault(problem, row.index, header.key)
    return [row.index for row in entries]


def without_labelled_summaries(grid: Grid, header: Header, rows: list[int]) -> list[int]:
    """For rows of chance results, among which a real one may well be the others' average or their best.
    So a summary must say that it is one, by a formula or by a label, unless it is a long sum at the end."""
    real = vouched_for(grid, rows)
    numeric = {column: stat for column, stat in header.stats.items() if stat.kind in (int, float)}
    header = replace(header, stats=numeric or header.stats)  # a yes may be summed up as a count or a share
    read = [_read(grid, header, row, (), row in real) for row in rows]
    labels = {}
    for row in (row for row in read if row.index not in real):
        (_, first), *others = grid.filled(row.index)
        if row.worked_out or _called(str(first))[1]:
            continue
        texts = (cell for cell in (first, *(cell for _, cell in others)) if isinstance(cell, str))
        labels[row] = next((function for text in texts if (function := _called(text)[0])), None)
    entries = [row for row in read if row in labels or row.index in real]
    # Max or Mean may be a name or a note, so such a word counts only at the end, with the right numbers.
    body = list(dropwhile(labels.get, reversed(entries)))[::-1]
    ending = [
        row for row in entries[len(body) :] if len(body) < 2 or not _equals(row, body, str(labels[row]))
    ]
    entries = [*body, *ending]
    if entries and (last := entries[-1]).index not in real and _equals(last, body := entries[:-1], "sum"):
        added = {tuple(each) for each in _columns(last, body, "sum") if len(each) - each.count(0) > 1}
        if sum(len(each) - each.count(0) for each in added) >= LONG_SUM:
            raise _either(grid, last, f"is the sum of rows {body[0].index + 1} to {body[-1].index + 1}")
    return [row.index for row in entries]


def _read(grid: Grid, header: Header, index: int, known: Collection[str], is_real: bool) -> _Row:
    cells: dict[int, Cell] = {c: grid.at(index, c) for c in header.stats if c != header.key}
    cells = {column: cell for column, cell in cells.items() if str(cell).lower() not in ("", *NOTHING)}
    numbers = {c: found for c, cell in cells.items() if (found := amount(cell, header.stats[c]))}
    texts = [str(cell) for c, cell in cells.items() if c not in numbers and not isinstance(cell, Spoilt)]
    label = "" if header.key is None else str(grid.at(index, header.key))
    if not label and len(texts) == 1 and _called(texts[0])[1]:  # where rows have no names
        label = texts.pop()
    if is_real or fold(label) in known:
        return _Row(index, label, numbers, None, sure=False, worked_out=False, is_entry=True)
    formulas = grid.summing.get(index, set())
    worked_out = bool(formulas & cells.keys()) and formulas >= numbers.keys() and not texts
    return _Row(index, label, numbers, *_called(label), worked_out, bool(texts))


def _words(label: str) -> list[str]:
    """Those of `Total:` or `Sum (4 PCs)` are all in the vocabulary; those of `Mad Max` are not."""
    words = re.findall(r"[^\W_]+|[∑⌀]", re.sub(r"\(.*", "", label[:100]).casefold())
    return ["_".join(words)] if "_".join(words) in _WORDS else words


def _called(label: str) -> tuple[str | None, bool]:
    """The function that a label speaks of, and whether it can be nothing else."""
    words = _words(label)
    found = [_WORDS[word] for word in words if word in _WORDS]
    function = min((function for function, _ in found), key="sum".__eq__, default=None)
    return function, len(found) == len(words) and (function, True) in found


def _beyond_doubt(grid: Grid, rows: list[_Row], labelled: list[_Row], all_play: bool) -> list[_Row]:
    """What a total counts is an entry, and what it leaves out is none. Any other suspect is an error."""
    for body in (rows, [row for row in rows if row.is_entry or not row.function]):
        is_counted = any(total.function == "sum" and _equals(total, body, "sum") for total in labelled)
        if is_counted and all(_function(row, body) for row in {*rows} - {*body}):
            return body
    for row, body, tries in _suspects(rows):
        what = _function(row, body)
        if what and (_is_labelled(row, body, what) or (all_play and _is_telling(row, body, what, tries))):
            raise _either(grid, row, f"is the {what} of rows {body[0].index + 1} to {body[-1].index + 1}")
    for row in takewhile(lambda row: row.function and not row.is_entry, reversed(rows[2:])):
        if _HARDLY_NAMES & (words := set(_words(row.label))) and words <= _WORDS.keys():
            raise _either(grid, row, f"is named as the {row.function}, though its numbers differ")
    return rows


def _suspects(rows: list[_Row]) -> Iterator[tuple[_Row, list[_Row], int]]:
    """A row, those that it may sum up, and how many pairs are as likely. The likeliest is last, under all."""
    for at, row in enumerate(rows):
        if row.numbers and not row.is_entry and min(at, len(rows) - at) < NEAR_AN_END:
            near = [rows[max(0, at - size) : at] for size in GROUP_SIZES]
            near += [rows[at + 1 :][:size] for size in (*GROUP_SIZES, len(rows))]
            groups = [(rows[:at], len(rows) - at), *((body, len(rows) ** 2) for body in near)]
            yield from ((row, body, tries) for body, tries in groups if len(body) > 1)


def _either(grid: Grid, row: _Row, evidence: str) -> Exception:
    who = f"'{row.label[:100]}'" if row.label else "this row"
    return grid.fault(
        f"{who} {evidence}, so it may be a summary and no entry. "
        "Begin it with # and a space to leave it out, or with ! and a space if it is real.",
        row.index,
    )


def _beside(row: _Row, rows: list[_Row]) -> Iterator[list[_Row]]:
    """The groups above and below a subtotal."""
    at = rows.index(row)
    for side in (rows[:at][::-1], rows[at + 1 :]):
        yield list(takewhile(lambda other: not other.sure, dropwhile(lambda other: other.sure, side)))


def _column(rows: list[_Row], column: int) -> list[float]:
    return [row.numbers[column][0] for row in rows if column in row.numbers]


def _agrees(row: _Row, column: int, body: list[_Row], function: str) -> bool:
    number, rounding = row.numbers[column]
    values = _column(body, column)
    if not values:
        return not number
    # Any ordinary character is near the average, so only a label excuses rounding the wrong way.
    share = 0.999 if row.function or rounding < 1 else 0.5
    slack = share * rounding if function in ("average", "median", "standard deviation") else 0
    return abs(number - _FUNCTIONS[function](values)) <= slack + 1e-6


def _equals(row: _Row, body: list[_Row], function: str) -> bool:
    return bool(row.numbers) and all(_agrees(row, column, body, function) for column in row.numbers)


def _fits(row: _Row, body: list[_Row]) -> bool:
    """Whether a row is what its label says. A total may have other figures beside its sums."""
    if row.function != "sum":
        return not row.is_entry and _equals(row, body, str(row.function))
    return any(n and _agrees(row, column, body, "sum") for column, (n, _) in row.numbers.items())


def _function(row: _Row, body: list[_Row]) -> str | None:
    functions = row.function, "sum", "average", "maximum", "minimum"
    return next((each for each in functions if each and _equals(row, body, each)), None)


def _columns(row: _Row, body: list[_Row], function: str) -> list[list[float]]:
    """Those in which equalling `function` of the others says anything."""
    columns = [_column(body, column) for column in row.numbers]
    return [values for values in columns if (any(values) if function == "sum" else len(set(values)) > 1)]


def _is_labelled(row: _Row, body: list[_Row], function: str) -> bool:
    """It is called what it equals, or it alone has no name. A High Priest may well be the best of all."""
    words = _words(row.label)
    is_a_name = function in ("maximum", "minimum") and not (
        set(words) <= _WORDS.keys() or words[0] in ("max", "min", "maximum", "minimum")
    )
    unnamed = not row.label and any(other.label for other in body)
    return (unnamed or (function == row.function and not is_a_name)) and bool(_columns(row, body, function))


def _is_telling(row: _Row, body: list[_Row], function: str, tries: int) -> bool:
    """Whether a row is that function of the others by more than chance."""
    columns = {tuple(each) for each in _columns(row, body, function)}
    if len(body) == 2 and len(row.numbers) < TELLING:
        return False
    if function == "sum":  # columns in proportion count once, as for a boss twice as strong
        shares = {tuple(round(value / max(map(abs, each)), 9) for value in each) for each in columns}
        return len(shares) > 1 if tries == 1 else sum(len(each) - each.count(0) > 1 for each in shares) > 2
    if any(n % 1 and not any(value % 1 for value in _column(body, c)) for c, (n, _) in row.numbers.items()):
        return True  # few characters have a fraction where all others have none
    odds = math.prod(_rarity(round(_FUNCTIONS[function](each)), each) for each in columns)
    is_a_twin = any(other.numbers == row.numbers for other in body)
    return min(len(body), len(columns)) > 2 and not is_a_twin and odds > LONG_ODDS * tries


def _rarity(number: int, values: Sequence[float]) -> float:
    """One character in so many has that number, to judge by the others."""
    steps = (max(values) - min(values)) / (math.gcd(*map(round, values)) or 1)
    return min(steps + 1, len(values) / max(values.count(number) - 1, 0.1))
