"""`report`: a suite's verdicts, findings and charts, as a page, as Markdown and as data."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from ..execution.workers import MAX_SEED, MAX_TRIALS, Workers, whole
from ..suites.reading import DEFAULT_SUITE, SuiteLike, load_suite
from .baseline import Changes, changes, read_baseline
from .folder import check_folder, deliver
from .gathering import gather
from .rendering import render


@dataclass(frozen=True)
class WrittenReport:
    page: Path
    """index.html. The other files lie beside it."""
    verdicts: pd.DataFrame = field(repr=False)
    """As `check` gives them."""
    changes: Changes | None = field(repr=False)
    """Since the baseline, if there is one."""


def report(
    suite: SuiteLike = DEFAULT_SUITE,
    out: str | os.PathLike[str] | None = None,
    *,
    baseline: str | os.PathLike[str] | None = None,
    trials: int | None = None,
    skip_readings: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    client: Any = None,
) -> WrittenReport:
    """Write index.html, report.md with its pictures, summary.md and results.json into the folder `out`,
    by default `report` beside the suite. The same inputs give the same bytes.

    `baseline` is an earlier results.json. `trials` replaces those of every section, for a quick draft.
    `skip_readings` leaves unmarked what rests on a reading, and so saves time.
    """
    suite, workers = load_suite(suite), Workers(threads, client)
    suite = replace(suite, skip_readings=skip_readings or suite.skip_readings)
    if seed is not None:
        suite = replace(suite, seed=whole("seed", seed, 0, MAX_SEED))
    trials = None if trials is None else whole("trials", trials, 1, MAX_TRIALS)
    folder = suite.file.parent / "report" if out is None else Path(out)
    before = (
        None
        if baseline is None
        else read_baseline(Path(baseline), [game.scenario.system for game in suite.games])
    )
    check_folder(folder)
    gathered = gather(suite, trials, before, workers)
    changed = None if before is None else changes(before, gathered.results, suite, gathered.subjects)
    folder = deliver(folder, render(gathered, changed))
    return WrittenReport(folder / "index.html", gathered.checked.for_python(), changed)
