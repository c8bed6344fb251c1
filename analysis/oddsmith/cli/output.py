"""Results go to standard output, and messages to standard error. A user's text is never markup."""

import json
import logging
import math
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..wording import printable


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def _console() -> Console:
    # In a pipe nothing is wrapped, so that each row stays one line for grep.
    return Console(width=None if sys.stdout.isatty() else 10_000)


def print_text(text: str = "", style: str = "") -> None:
    _console().print(Text(printable(text), style))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], right: Collection[int] = ()) -> None:
    """`right` has the positions of the columns that hold numbers."""
    table = Table(box=None, pad_edge=False, header_style="dim", show_header=any(header))
    for place, name in enumerate(header):
        table.add_column(
            Text(printable(name)), justify="right" if place in right else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = _console()
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def print_json(result: Mapping[str, Any]) -> None:
    print(json.dumps(as_json(result), indent=2))


def as_json(value: Any) -> Any:
    """Plain data. JSON has no infinity, so an open end of an interval is null."""
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
