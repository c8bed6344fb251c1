"""The search for tactics, with all its figures, on two threads."""

import time
from collections.abc import Iterator
from pathlib import Path

import oddsmith

from .timing import Figure

CASES = (
    ("the default zombie fight", "zombies", None, 5),
    ("Pig, the first player against hold-at-20", "pig", "first", 30),
    ("Pig, both players, and their best replies", "pig", None, 30),
)


def figures() -> Iterator[Figure]:
    oddsmith.load_plugin(Path(__file__).parents[1] / "examples" / "pig.py")
    for name, scenario, side, goal in CASES:
        oddsmith.run(scenario, 1)  # compiled
        began, busy = time.perf_counter(), time.process_time()
        facts = oddsmith.tactics(scenario, side, threads=2).attrs
        seconds, busy = time.perf_counter() - began, time.process_time() - busy
        yield Figure(
            f"tactics, {name}",
            f"{seconds:.1f} s ({busy:.1f} s of CPU; {facts['searched']:,} trials searched)",
            f"at most {goal} s",
            seconds <= goal,
        )
