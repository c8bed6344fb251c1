"""The RuneQuest wargame, beside the C yardstick"""

from collections.abc import Iterator

import oddsmith
from oddsmith_sim.engine import Scenario

from .timing import Figure, best_of, c_seconds_a_trial


def figures() -> Iterator[Figure]:
    charge, spells = oddsmith.load("runequest/charge"), oddsmith.load("runequest/spells")
    oddsmith.simulate(charge, 1000)
    c = c_seconds_a_trial()
    (seconds,) = _seconds_a_trial((charge, 300_000))
    yield Figure("`runequest/charge` on one thread", f"{1 / seconds:,.0f} fights/s")
    yield Figure("its trials a second / C's", f"{c / seconds:.2f}", "at least 0.5", c / seconds >= 0.5)
    (seconds,) = _seconds_a_trial((spells, 100_000))
    yield Figure("`runequest/spells` on one thread", f"{1 / seconds:,.0f} fights/s")
    for name, fight in (("charge", charge), ("spells", spells)):
        # A larger fight lasts another number of rounds, so both are cut off after three.
        short = fight.set({"max_rounds": 3})
        tenfold = short.set({path: 10 * fight.get(path) for path in ("red.figures", "blue.figures")})
        yield _growth(f"time of `{name}` with ten times the figures", short, tenfold, 100_000)
    stalemate = charge.set({"red.armor": 100, "blue.armor": 100, "distance": 0})
    yield _growth(
        "time of a stalemate with ten times the rounds", stalemate, stalemate.set({"max_rounds": 500}), 20_000
    )
    (seconds,) = _seconds_a_trial((charge.set({"red.figures": 1000, "blue.figures": 1000}), 2000))
    yield Figure("`charge` with 1,000 figures a side", f"{1 / seconds:,.0f} fights/s")


def _seconds_a_trial(*runs: tuple[Scenario, int]) -> list[float]:
    jobs = [lambda run=run: oddsmith.simulate(*run, threads=1) for run in runs]
    return [seconds / trials for seconds, (_, trials) in zip(best_of(*jobs), runs, strict=True)]


def _growth(what: str, usual: Scenario, tenfold: Scenario, trials: int) -> Figure:
    small, large = _seconds_a_trial((usual, trials), (tenfold, trials // 10))
    return Figure(what, f"{large / small:.1f} x", "about 10", large / small < 15)
