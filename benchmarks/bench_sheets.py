"""Reading a stat sheet of 5,000 rows, and refusing what is too large."""

import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import oddsmith

from .timing import Figure, best_of

ROWS = 5000
GOAL = 2.0


def _load(sheet: Path) -> None:
    oddsmith.load({"system": "zombies", "bestiary": str(sheet)})


def _refused(job: Callable[[], object]) -> None:
    with suppress(oddsmith.BadInput):
        job()
        raise AssertionError("it was not refused")


def _timed(what: str, job: Callable[[], object]) -> Figure:
    (seconds,) = best_of(job, rounds=3)
    return Figure(what, f"{seconds:.3f} s", f"at most {GOAL:g} s", seconds <= GOAL)


def figures() -> Iterator[Figure]:
    bestiary = {
        f"zombie {n}": {"defense": n % 9, "body": 1 + n % 6, "speed": n % 5, "react": n % 7 - 3, "taunt": 6}
        for n in range(ROWS)
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for sheet in (folder / "zombies.csv", folder / "zombies.xlsx"):
            oddsmith.export({"system": "zombies", "bestiary": bestiary}, "bestiary", sheet)
            yield _timed(
                f"load a {sheet.suffix} sheet of {ROWS:,} rows and 12 columns", partial(_load, sheet)
            )
        bomb = folder / "bomb.xlsx"
        with (
            zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            archive.open("xl/worksheets/sheet1.xml", "w", force_zip64=True) as part,
        ):
            for _ in range(2048):
                part.write(b" " * 2**20)
        yield _timed("refuse an xlsx that unpacks to 2 GB", partial(_refused, partial(_load, bomb)))
    yield _timed("dice 100d100kh99, about the most work allowed", partial(oddsmith.dice, "100d100kh99"))
    yield _timed("refuse dice 1000d10000", partial(_refused, partial(oddsmith.dice, "1000d10000")))
