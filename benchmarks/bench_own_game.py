"""The tutorial's game and a first draft of Risk, beside the same rules in plain Python"""

import random
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import oddsmith

from .timing import Figure, best_of

PAGE = Path(__file__).parents[1] / "docs" / "own-game.md"
RISK = Path(__file__).parents[1] / "tests" / "simulators" / "compiler" / "first_drafts" / "risk.py"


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


def plain_risk(battles: int, attackers: int, defenders: int) -> list[tuple[bool, int]]:
    """The first draft, without its note."""
    rows = []
    for _ in range(battles):
        a, d = attackers, defenders
        while a and d:
            attack = sorted((random.randint(1, 6) for _ in range(min(3, a))), reverse=True)
            defend = sorted((random.randint(1, 6) for _ in range(min(2, d))), reverse=True)
            for x, y in zip(attack, defend):  # noqa: B905 (the keyword would slow it)
                if x > y:
                    d -= 1
                else:
                    a -= 1
        rows.append((d == 0, a))
    return rows


def _risk(attackers: int, defenders: int) -> Figure:
    battle = oddsmith.load("risk").set({"attackers": attackers, "defenders": defenders})
    compiled, plain = best_of(
        lambda: oddsmith.simulate(battle, 2_000_000, threads=1),
        lambda: plain_risk(20_000, attackers, defenders),
    )
    ratio = 100 * plain / compiled
    what = f"Risk, {attackers} against {defenders}, against plain Python with `random`"
    return Figure(what, f"{ratio:.0f} x", "30 x", ratio >= 30)


def figures() -> Iterator[Figure]:
    oddsmith.load_plugin(RISK)
    yield from (_risk(3, 2), _risk(10, 10))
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
