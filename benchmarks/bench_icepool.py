"""A duel, beside the exact solver icepool"""

import time
from collections.abc import Iterator

import icepool

import oddsmith

from .timing import Figure


def exact_duel() -> float:
    """The chance that red wins `runequest/duel`. A side's state is its wounds, or -1 once it is dead."""

    def blow(own: int, other: int) -> icepool.Die:
        target = 7 - 5 * own + 5 * other

        def result(first: int, second: int) -> int:
            killed = second - 5 * (other > 0) <= target - first
            return other if first > target else -1 if killed else other + 1

        return icepool.map(result, icepool.d20, icepool.d20)

    def fewest(red: int, blue: int) -> tuple[int, int]:
        """Only the difference in wounds matters, and who has any. That leaves few enough states to solve."""
        spare = max(0, min(red, blue) - 1)
        return red - spare, blue - spare

    def one_round(red: int, blue: int) -> object:
        if min(red, blue) < 0:
            return red, blue
        return icepool.map(fewest, blow(blue, red), blow(red, blue))

    ends = icepool.Die([(0, 0)]).map(one_round, star=True, repeat="inf")
    return float(ends.map(lambda red, blue: red >= 0 > blue, star=True).probability(True))


def figures() -> Iterator[Figure]:
    began = time.perf_counter()
    exact = exact_duel()
    middle = time.perf_counter()
    mean, low, high = oddsmith.run("runequest/duel", 10_000_000, metric="red_wins").iloc[0, :3]
    yield Figure("icepool: red wins `runequest/duel`", f"{exact:.3%}, in {middle - began:.1f} s")
    found = f"{mean:.3%} ({low:.3%} to {high:.3%}), in {time.perf_counter() - middle:.1f} s"
    yield Figure("Oddsmith, 10 million duels", found, "the two agree", abs(mean - exact) < high - low)
