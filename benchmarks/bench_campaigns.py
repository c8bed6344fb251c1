"""Campaigns, veterans and army morale, beside C and at ten times the size"""

from collections.abc import Iterator
from functools import partial

import oddsmith
from oddsmith_sim.engine import Changes, Scenario

from .timing import Figure, best_of, c_seconds_a_trial

TRIALS = 100_000
MOST_GROWTH = 1.5
"""The most that the time for each battle or unit may grow, to count as in proportion."""

# Large armies always pass on their score and so fight for longer; these battles all last 10 turns.
STANDOFF = {"max_turns": 10, "assumed.kill_chance": 0}
ATTRITION = {"max_turns": 10, "rulings.failed_score": "ignored"}
SIZES: list[tuple[str, str, Changes, Changes]] = [
    ("campaign", "40 players against 4", {}, {"players": 40}),
    ("campaign", "120 rounds against 12", {}, {"rounds": 120}),
    ("campaign", "120 rounds against 12, random stakes", {"assumed.stake": "random"}, {"rounds": 120}),
    ("veterans", "100 battles against 10", {}, {"battles": 100}),
    ("veterans", "200 models against 20", {}, {"models": 200, "assumed.reinforce_below": 100}),
    ("wills", "250 units against 25, for 10 turns", ATTRITION, {"red.units": 250, "blue.units": 250}),
    ("wills", "100 turns against 10", STANDOFF, {"max_turns": 100}),
]


def _seconds_a_trial(*runs: tuple[Scenario, int]) -> list[float]:
    for scenario, _ in runs:
        oddsmith.simulate(scenario, 10)
    jobs = [partial(oddsmith.simulate, scenario, trials, threads=1) for scenario, trials in runs]
    return [seconds / trials for seconds, (_, trials) in zip(best_of(*jobs, rounds=3), runs, strict=True)]


def figures() -> Iterator[Figure]:
    c = c_seconds_a_trial()
    yield Figure("the C yardstick", f"{1 / c:,.0f} fights/s")
    for name in ("campaign-default", "veterans-default", "wills-even"):
        (one,) = _seconds_a_trial((oddsmith.load(name.split("-")[0]), 2 * TRIALS))
        speed = f"{1 / one:,.0f} trials/s, {c / one:.2f} x C"
        yield Figure(f"{name}, one thread", speed, "0.5 x C or more", c / one >= 0.5)
    for system, what, usual, larger in SIZES:
        small = oddsmith.load(system).set(usual)
        one, ten = _seconds_a_trial((small, TRIALS), (small.set(larger), TRIALS // 10))
        goal = f"about 10 x, at most {10 * MOST_GROWTH:g} x"
        yield Figure(f"{system}: {what}", f"{ten / one:.1f} x the time", goal, ten / one <= 10 * MOST_GROWTH)
    # Mines multiply, so a long campaign's work is counted in territories.
    for stake in ("worst", "random"):
        short, long = (
            oddsmith.load("campaign").set({"rounds": n, "assumed.stake": stake}) for n in (50, 500)
        )
        one, ten = _seconds_a_trial((short, TRIALS // 5), (long, TRIALS // 50))
        few, many = (oddsmith.simulate(each, 500)["territories"].mean() for each in (short, long))
        what, goal = (
            f"campaign: 500 rounds against 50, {stake} stakes",
            f"at most {many / few:.0f} x, as the territories",
        )
        yield Figure(what, f"{ten / one:.1f} x the time", goal, ten / one <= many / few)
