"""Writes data sets and result tables as CSV, TSV, Parquet or xlsx, and reads data sets back."""

import json
import os
from pathlib import Path
from typing import Any

import pandas as pd

from .errors import BadInput
from .files import check_output, guard, replacing, unguard
from .wording import printable

SUFFIXES = (".csv", ".tsv", ".parquet", ".xlsx")
FORMAT = 1
MAX_XLSX_ROWS = 1_048_575
MAX_XLSX_COLUMNS = 16_384
_CELL_LENGTH = 32_000
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_ABOUT = "about"


def check_table(path: Path, rows: int = 0, columns: int = 0) -> None:
    check_output(path, SUFFIXES)
    if path.suffix.lower() == ".xlsx" and (rows > MAX_XLSX_ROWS or columns > MAX_XLSX_COLUMNS):
        limit = f"{MAX_XLSX_ROWS:,} rows and {MAX_XLSX_COLUMNS:,} columns"
        raise BadInput(f"{path}: a sheet holds at most {limit}. Write .parquet or .csv instead.")


def write_table(table: pd.DataFrame, file: str | os.PathLike[str]) -> None:
    """Save any of our frames. Parquet and xlsx also keep its `attrs`: a data set's scenario, seed and
    rules version. Text stays text in a spreadsheet."""
    path = Path(file)
    check_table(path, *table.shape)
    if table.index.name is not None:
        table = table.reset_index()
    with replacing(path) as draft:
        {".parquet": _write_parquet, ".xlsx": _write_xlsx}.get(draft.suffix, _write_csv)(table, draft)


def _texts(table: pd.DataFrame) -> list[Any]:
    return [name for name in table if not pd.api.types.is_numeric_dtype(table[name])]


def _write_csv(table: pd.DataFrame, path: Path) -> None:
    table = table.copy(deep=False)
    texts = _texts(table)
    for name in texts:
        table[name] = pd.Series(
            list(map(guard, table[name])), table.index, dtype=object
        )  # 6 stays 6, not 6.0
    # Without the mark, Excel misreads accents.
    plain = all(
        str(text).isascii()
        for text in [*table, *(t for name in texts for t in table[name].astype(str).unique())]
    )
    table.rename(columns=guard).to_csv(
        path, sep=_SEPARATORS[path.suffix], index=False, encoding="utf-8" if plain else "utf-8-sig"
    )


def _write_parquet(table: pd.DataFrame, path: Path) -> None:
    mixed = [
        name for name in table if table[name].dtype == object and table[name].dropna().map(type).nunique() > 1
    ]
    table.astype(dict.fromkeys(mixed, "string")).rename(columns=str).to_parquet(path, index=False)


def _write_xlsx(table: pd.DataFrame, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(value: Any) -> Any:
        if pd.api.types.is_scalar(value) and not isinstance(value, str):
            return None if pd.isna(value) else value
        text = WriteOnlyCell(sheet, printable(str(value)))
        text.data_type = "s"  # never a formula
        return text

    book = Workbook(write_only=True)
    sheet = book.create_sheet("data")
    sheet.freeze_panes = "A2"
    sheet.append([cell(str(name)) for name in table])
    for row in table.itertuples(index=False, name=None):
        sheet.append([cell(value) for value in row])
    if table.attrs:
        sheet = book.create_sheet(_ABOUT)
    for key, value in table.attrs.items():
        text = json.dumps(value)
        sheet.append(
            [cell(key), *(cell(text[at : at + _CELL_LENGTH]) for at in range(0, len(text), _CELL_LENGTH))]
        )
    book.save(path)


def read_trials(file: str | os.PathLike[str]) -> pd.DataFrame:
    """A saved data set. From Parquet or xlsx, `oddsmith.load` of it gives the scenario that made it."""
    path = Path(file)
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise BadInput(f"{path}: the name must end in {', '.join(SUFFIXES)}.")
    try:
        if suffix in _SEPARATORS:
            return pd.read_csv(
                path,
                sep=_SEPARATORS[suffix],
                engine="pyarrow",  # it reads floats back to the last digit
                keep_default_na=False,
                na_values=[""],
            ).rename(columns=unguard)
        trials = pd.read_parquet(path) if suffix == ".parquet" else _read_xlsx(path)
    except Exception as error:  # each reader has errors of its own
        raise BadInput(f"{path}: cannot read it as a data set: {error}") from None
    if trials.attrs.get("format", FORMAT) > FORMAT:
        raise BadInput(f"{path}: a later Oddsmith wrote it. Upgrade to read it.")
    return trials


def _read_xlsx(path: Path) -> pd.DataFrame:
    with pd.ExcelFile(path, engine="openpyxl") as book:
        trials = pd.read_excel(book, 0)
        if _ABOUT in book.sheet_names:
            about = pd.read_excel(book, _ABOUT, header=None, dtype=str, keep_default_na=False)
            trials.attrs = {key: json.loads("".join(parts)) for key, *parts in about.itertuples(index=False)}
    return trials
