"""Runs the `bench_*` modules, or those named, and prints their figures as Markdown."""

import importlib
import pkgutil
import sys
from pathlib import Path

from .timing import Figure

FOUND = [
    m.name[6:] for m in pkgutil.iter_modules([str(Path(__file__).parent)]) if m.name.startswith("bench_")
]
NAMES = sorted(FOUND, key=lambda name: (name != "zombies", name != "games"))

for name in sys.argv[1:] or NAMES:
    module = importlib.import_module(f"benchmarks.bench_{name}")
    columns = getattr(module, "COLUMNS", ("what", "measured", "goal"))
    print(f"\n## {str(module.__doc__).rstrip('.')}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for row in module.figures():
        if isinstance(row, Figure):
            row = row.what, row.value, row.goal + " (missed)" * (row.met is not None and not row.met)
        print(f"| {' | '.join(row)} |", flush=True)
