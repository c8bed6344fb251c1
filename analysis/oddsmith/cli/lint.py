"""`oddsmith lint`."""

import math
from typing import Annotated

from cyclopts import Parameter

import oddsmith
from oddsmith_sim.engine.phrases import counted

from .dice import percent
from .options import OUTPUT, Output
from .output import print_json, print_table, print_text

AT_FAULT = 1
PRINTED_ROWS = 200


def lint(
    file: str,
    /,
    *,
    die: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    column: list[str] | None = None,
    output: Output = OUTPUT,
) -> int:
    """Is my roll table sound? Finds gaps, overlaps, unreachable and reversed rows.

    Parameters
    ----------
    file
        A .csv, .tsv, .xlsx or .md file with one roll table or several.
    die
        What is rolled, such as d100 or 2d6; "none" for margins. Default: what the header names.
    column
        The heading or letter of a column of rolls. Default: each that looks like one.
    """
    frame = oddsmith.lint(file, die, column=column or ())
    output.check()
    tables, findings = frame.attrs["tables"], frame.attrs["findings"]
    output.save(frame, lambda: oddsmith.charts.lint(frame))
    frame.attrs = {}  # pandas would copy them for each table
    if output.json:
        print_json({"findings": findings, "tables": tables, "rows": frame.to_dict("records")})
        return AT_FAULT if findings else 0
    for place, table in enumerate(tables):
        faults = [finding for finding in findings if finding["table"] == table["table"]]
        verdict = counted(len(faults), "fault") if faults else "sound"
        how = f"for {table['die']}" if table["die"] else "between its outermost rows, as it names no die"
        print_text("\n" * bool(place) + f"{table['table']}: {verdict}, checked {how}", "bold")
        for finding in faults[:PRINTED_ROWS]:
            print_text(f"  {finding['kind']}: {finding['message']}")
        print_text()
        rows = frame[frame["table"] == table["table"]]
        cells = [
            (rolls, "" if math.isnan(chance) else percent(chance), result[:60], fault)
            for rolls, chance, result, fault in rows[["rolls", "chance", "result", "fault"]].to_numpy()[
                :PRINTED_ROWS
            ]
        ]
        print_table(["rolls", "chance" if table["die"] else "", "result", ""], cells, right={1})
        if max(len(rows), len(faults)) > PRINTED_ROWS:
            print_text(f"Only the first {PRINTED_ROWS} are shown. --out and --json give all.", "dim")
    return AT_FAULT if findings else 0
