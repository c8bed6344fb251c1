"""Costs and budgets: the whole command, and how often a budget's printed figures are right."""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from typing import Any

import oddsmith
from oddsmith.execution.sampling import Sample, draw
from oddsmith.execution.workers import Workers

from .timing import Figure

HORDES, TRIALS = 1000, 2000
EDGES = (1 / 16, 1 / 4, 5 / 8)
GRID = ("--vary", "party_size=3..6", "--vary", "party.*.level=1..4")


def bands_missed(costs: Mapping[str, float], up_to: Mapping[str, float], hordes: int, seed: int) -> list[int]:
    """For hordes of one to three types, drawn evenly in points by other code than the budget's own."""
    luck, fight, played = random.Random(seed), oddsmith.load("zombies"), {}
    for place in range(hordes):
        points = luck.uniform(0.5 * up_to["easy"], 1.5 * up_to["hard"])
        shares = {name: luck.random() for name in luck.sample(sorted(costs), luck.randint(1, 3))}
        horde = {n: max(1, round(points * s / sum(shares.values()) / costs[n])) for n, s in shares.items()}
        sample = Sample(fight.set({"scenes.1.horde": horde}), "deaths", seed=seed * hordes + place)
        played[sample] = sum(costs[name] * count for name, count in horde.items())
    draw(dict.fromkeys(played, TRIALS), Workers())
    return [
        abs(
            sum(points > top for top in up_to.values()) - sum(s.tallies["deaths"].mean / 4 > e for e in EDGES)
        )
        for s, points in played.items()
    ]


def timed(what: str, goal: float, *words: str) -> tuple[Figure, Any]:
    began, before = time.perf_counter(), os.times()
    command = [sys.executable, "-m", "oddsmith", *words, "--threads", "2", "--json"]
    found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    seconds, after = time.perf_counter() - began, os.times()
    busy = after.children_user + after.children_system - before.children_user - before.children_system
    return Figure(what, f"{seconds:.1f} s ({busy:.1f} s of CPU)", f"{goal} s", seconds <= goal), found


def figures() -> Iterator[Figure]:
    oddsmith.run("zombies", trials=1)  # compiles it
    yield timed("the zombies' costs, on two threads", 10, "costs", "zombies", "--family", "zombies")[0]
    figure, budget = timed("a budget for 3 to 6 PCs at levels 1 to 4", 60, "budget", "zombies", *GRID)
    yield figure
    (row,) = (row for row in budget["rows"] if list(row["set"].values()) == [4, 1])
    missed = bands_missed(budget["costs"], row["up_to"], HORDES, seed=1)
    right, far = missed.count(0) / HORDES, sum(each > 1 for each in missed)
    yield Figure(f"of {HORDES:,} unseen hordes, in the right band", f"{right:.1%}", "85%", right >= 0.85)
    yield Figure("two bands out", str(far), "0", far == 0)
