"""The tutorial's game, beside the same rules in plain Python"""

import random
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import oddsmith

from .timing import Figure, best_of

PAGE = Path(__file__).parents[1] / "docs" / "own-game.md"


def plain_craps(rounds: int) -> list[tuple[bool, int]]:
    """As a designer would write it with no engine."""
    rows = []
    for _ in range(rounds):
        point, throws = random.randint(1, 6) + random.randint(1, 6), 1
        win = point in (7, 11)
        if not win and point not in (2, 3, 12):
            total = 0
            while total not in (point, 7):
                total, throws = random.randint(1, 6) + random.randint(1, 6), throws + 1
            win = total == point
        rows.append((win, throws))
    return rows


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        plugin = Path(folder) / "craps.py"
        source = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[0]
        printing = source.replace("    return total\n", "    print(total)\n    return total\n")
        for text in (source, printing.replace('"craps"', '"loud craps"')):
            plugin.write_text(text)
            oddsmith.load_plugin(plugin)
    counts = 10_000_000, 100_000, 10_000, 10_000
    seconds = best_of(
        lambda: oddsmith.simulate("craps", counts[0], threads=1),
        lambda: plain_craps(counts[1]),
        lambda: oddsmith.simulate("craps", counts[2], threads=1, compiled=False),
        lambda: oddsmith.simulate("loud craps", counts[3], threads=1),
    )
    compiled, plain, uncompiled, refused = (
        count / taken for count, taken in zip(counts, seconds, strict=True)
    )
    yield Figure("craps on one thread", f"{compiled:,.0f} rounds/s")
    yield Figure(
        "against plain Python with `random`", f"{compiled / plain:.0f} x", "30 x", compiled >= 30 * plain
    )
    yield Figure("against the same file, uncompiled", f"{compiled / uncompiled:,.0f} x")
    yield Figure("against one that cannot be compiled, for a `print`", f"{compiled / refused:,.0f} x")
    (usual,) = best_of(lambda: oddsmith.run("loud craps"), rounds=1)
    yield Figure("`run` of that one, with its usual trials", f"{usual:.1f} s", "5 s", usual <= 5)
