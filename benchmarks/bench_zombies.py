"""The zombie fight, beside C and plain Python"""

import tempfile
import time
from collections.abc import Iterator

import oddsmith
from oddsmith_sim.engine import Scenario

from .timing import YARDSTICK, Figure, best_of, command, play_in_c

TRIALS = 500_000


def figures() -> Iterator[Figure]:
    fight = oddsmith.load(YARDSTICK / "fight.toml")
    oddsmith.simulate(fight, 1000)
    c, one, two = (
        seconds / TRIALS
        for seconds in best_of(
            lambda: play_in_c(TRIALS),
            lambda: oddsmith.simulate(fight, TRIALS, threads=1),
            lambda: oddsmith.simulate(fight, TRIALS, threads=2),
            clock=time.perf_counter,
        )
    )
    yield Figure("the C yardstick", f"{1 / c:,.0f} fights/s")
    yield Figure("`simulate` on one thread", f"{1 / one:,.0f} fights/s")
    yield Figure("its time / C's", f"{one / c:.2f}", "at most 0.5", round(one / c, 2) <= 0.5)
    yield Figure("two threads / one", f"{one / two:.2f} x", "at least 1.7", one / two >= 1.7)
    (plain,) = best_of(lambda: oddsmith.simulate(fight, 300, threads=1, compiled=False), rounds=3)
    yield Figure("the same rules uncompiled, time / C's", f"{plain / 300 / c:,.0f}")
    ratio = _seconds_a_turn(_tenfold(fight), 30_000) / _seconds_a_turn(fight, 300_000)
    yield Figure(
        "cost of a turn with ten times the PCs and zombies", f"{ratio:.1f} x", "about 10", ratio < 15
    )
    yield from _thinking()
    yield from _start_and_memory()


def _thinking() -> Iterator[Figure]:
    """Under today's defaults."""
    fight = oddsmith.load("zombies")
    careless = _seconds_a_turn(fight.set({"tactics.party": "nearest"}), 200_000)
    sensible = _seconds_a_turn(fight, 200_000)
    ratio = sensible / careless
    yield Figure("a turn under `sensible` / under `nearest`", f"{ratio:.2f} x", "at most 2.5", ratio <= 2.5)
    ratio = _seconds_a_turn(_tenfold(fight), 20_000) / sensible
    yield Figure("`sensible` with ten times the PCs and zombies", f"{ratio:.1f} x", "at most 20", ratio <= 20)


def _tenfold(fight: Scenario) -> Scenario:
    party = [{**pc, "name": f"{pc['name']} {copy}"} for copy in range(10) for pc in fight.get("party")]
    return fight.set({"party": party, "scenes.1.horde.shambler": 160, "assumed.max_reinforcements": 120})


def _seconds_a_turn(fight: Scenario, trials: int) -> float:
    (seconds,) = best_of(lambda: oddsmith.simulate(fight, trials, threads=1), rounds=3)
    return seconds / int(oddsmith.simulate(fight, trials)["turns"].sum())


def _start_and_memory() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as cache:

        def run(trials: int) -> tuple[float, float]:
            return command(cache, "run", "zombies", "--trials", str(trials))

        first, warm = run(10_000)[0], min(run(10_000)[0] for _ in range(3))
        yield Figure("`oddsmith run zombies --trials 10000`, first", f"{first:.1f} s", "20 s", first <= 20)
        yield Figure("the same, warm", f"{warm:.2f} s", "2 s", warm <= 2)
        megabytes = run(50_000_000)[1]
        yield Figure("peak memory of 50 million trials", f"{megabytes:.0f} MB", "under 400", megabytes < 400)
