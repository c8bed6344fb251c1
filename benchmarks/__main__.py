"""Runs the `bench_*` modules, or those named, and prints their figures as Markdown."""

import importlib
import pkgutil
import sys
from pathlib import Path

NAMES = [
    m.name[6:] for m in pkgutil.iter_modules([str(Path(__file__).parent)]) if m.name.startswith("bench_")
]

for name in sys.argv[1:] or NAMES:
    module = importlib.import_module(f"benchmarks.bench_{name}")
    print(f"\n## {module.__doc__}\n\n| what | measured | goal |\n|---|---|---|")
    for figure in module.figures():
        print(
            f"| {figure.what} | {figure.value} | {figure.goal}{' (missed)' * (figure.met is False)} |",
            flush=True,
        )
