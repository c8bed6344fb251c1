"""The analyses: what a sweep adds to its trials, and what the same dice save"""

import tracemalloc
from collections.abc import Iterator

from numba.core import event

import oddsmith
from oddsmith_sim.engine import Scenario

from .timing import YARDSTICK, Figure, best_of

CELL_TRIALS = 10_000
PAIRED_TRIALS = 100_000


def figures() -> Iterator[Figure]:
    fight = oddsmith.load(YARDSTICK / "fight.toml")
    oddsmith.sweep(fight, {"max_turns": [99, 100]}, trials=100)
    yield from _sweep(fight)
    yield _memory(fight)
    yield _pairing(fight)


def _sweep(fight: Scenario) -> Iterator[Figure]:
    # Values that leave the fight as long as it is, so that both sides play the same trials.
    grid = {"max_turns": range(100, 120), "rest_hp": range(20)}
    with event.install_recorder("numba:compile") as compiling:
        swept, whole = best_of(
            lambda: oddsmith.sweep(fight, grid, "wipe", trials=CELL_TRIALS, threads=1),
            lambda: oddsmith.simulate(fight, 400 * CELL_TRIALS, threads=1),
            rounds=3,
        )
    ratio, compiled = swept / whole, len(compiling.buffer) // 2
    yield Figure(
        "a 20 x 20 sweep of 10,000 a cell / one `simulate` of as many",
        f"{ratio:.2f}",
        "at most 1.2",
        ratio <= 1.2,
    )
    yield Figure("functions compiled during it", str(compiled), "none", compiled == 0)


def _memory(fight: Scenario) -> Figure:
    def peak(cells: int) -> int:
        tracemalloc.start()
        oddsmith.sweep(fight, {"scenes.1.horde.shambler": range(1, cells + 1)}, trials=450_000, threads=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    one, eleven = peak(1), peak(11)
    value = f"{eleven / one:.2f} ({eleven / 2**20:.1f} MB)"
    return Figure("memory allocated by 11 cells of 450,000 / by one", value, "about 1", eleven < 1.5 * one)


def _pairing(fight: Scenario) -> Figure:
    """An interval narrows as the root of the trials, so squared widths compare as trials do."""
    after = fight.set({"party.biker.shoot": fight.get("party.biker.shoot") + 1})
    paired = oddsmith.compare(fight, after, metric="hp_lost", trials=PAIRED_TRIALS).iloc[0]
    apart = [
        oddsmith.run(each, PAIRED_TRIALS, seed=seed).loc["hp_lost"]
        for seed, each in enumerate((fight, after))
    ]
    gain = sum((run["high"] - run["low"]) ** 2 for run in apart) / (paired["high"] - paired["low"]) ** 2
    what = "trials that independent runs need / `compare`'s, for the biker's Shoot +1 on `hp_lost`"
    return Figure(what, f"{gain:.0f} x", "at least 20", bool(gain >= 20))
