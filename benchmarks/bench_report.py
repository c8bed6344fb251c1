"""The project's whole report: how long it takes once the games are compiled, and its size."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from .timing import Figure

SUITE = Path(__file__).parents[1] / "reports" / "balance.toml"
MOST_SECONDS = 90
MOST_MB = 5


def figures(suite: Path = SUITE) -> Iterator[Figure]:
    oddsmith = [sys.executable, "-m", "oddsmith"]
    # One trial of each target compiles its game.
    subprocess.run([*oddsmith, "check", suite, "--max-trials", "1"], capture_output=True, check=False)
    with tempfile.TemporaryDirectory() as folder:
        began, before = time.perf_counter(), os.times()
        subprocess.run(
            [*oddsmith, "report", suite, "--out", folder, "--threads", "2"], capture_output=True, check=True
        )
        seconds, after = time.perf_counter() - began, os.times()
        busy = after.children_user + after.children_system - before.children_user - before.children_system
        charts = len(list(Path(folder).glob("pictures/*.png")))
        page = Path(folder, "index.html").stat().st_size / 1e6
        whole = sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file()) / 1e6
    yield Figure(
        f"the report, {charts} charts, on two threads",
        f"{seconds:.0f} s",
        f"{MOST_SECONDS} s",
        seconds <= MOST_SECONDS,
    )
    yield Figure("its CPU time", f"{busy:.0f} s")
    yield Figure("its page", f"{page:.1f} MB", f"{MOST_MB} MB", page < MOST_MB)
    yield Figure("its whole folder", f"{whole:.1f} MB")
