"""Over many seeds, intervals hold the exact value 95 times in 100, and verdicts are seldom false."""

import pytest
from scipy.stats import binom

import oddsmith
from support.raid import COINS, means

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("trusted")]

SEEDS = 300


def fewest(seeds, share):
    """A count that a true `share` falls short of once in 1,000."""
    return binom.ppf(0.001, seeds, share)


@pytest.mark.parametrize(
    ("base", "change", "metric", "effort", "at_most"),
    [
        ({}, {"armour": 6}, "lost", {"trials": 2000}, 0.985),
        ({}, {"armour": 6}, "cost", {"trials": 2000}, 0.985),
        ({}, {"armour": 6, "salt": 1}, "cost", {"trials": 2000}, 0.985),
        ({}, {"armour": 6}, "cost", {"trials": 20}, 1),
        ({}, {"armour": 6}, "lost", {"precision": 0.004}, 0.985),
        ({"disaster": 0.001}, {"disaster": 0.0015}, "ruined", {"trials": 1000}, 1),
        ({"disaster": 0.001}, {"disaster": 0.004}, "ruined", {"trials": 1000}, 1),
        ({"disaster": 0.001}, {"disaster": 0.002, "salt": 1}, "ruined", {"trials": 2000}, 1),
        ({"disaster": 0.001}, {"disaster": 0.002}, "ruined", {"precision": 0.001}, 1),
        ({"disaster": 0.001}, {"disaster": 0.002}, "cost", {"trials": 1000}, 1),
        ({"disaster": 0.001}, {"disaster": 0.005}, "cost", {"trials": 1000}, 1),
        ({"disaster": 0.001}, {"disaster": 0.002, "armour": 6}, "cost", {"trials": 1000}, 1),
    ],
)
def test_paired_intervals_cover(raid, base, change, metric, effort, at_most):
    before = raid.set(base)
    after = before.set(change)
    exact = means(after)[metric] - means(before)[metric]
    covered = 0
    for seed in range(SEEDS):
        frame = oddsmith.compare(
            before, after, metric=metric, seed=seed, threads=1, skip_readings=True, **effort
        )
        covered += frame["low"][0] <= exact <= frame["high"][0]
    assert fewest(SEEDS, 0.95) <= covered <= at_most * SEEDS


def test_a_dozen_metrics_make_no_false_verdicts(raid):
    false = tempting = 0
    for seed in range(SEEDS):
        frame = oddsmith.compare(
            raid, change={"salt": 1}, metric=COINS, trials=2000, seed=seed, threads=1, skip_readings=True
        )
        false += frame["verdict"].isin(["rises", "falls"]).any()
        tempting += ((frame["low"] > 0) | (frame["high"] < 0)).any()
    assert SEEDS - false >= fewest(SEEDS, 0.99)
    assert tempting > SEEDS / 3  # reading each 95% interval by itself would have misled this often


def test_prices_cover(raid):
    found = [oddsmith.price(raid, "band.ogre", "band.imp", trials=2000, seed=seed) for seed in range(200)]
    assert sum(each["low"][0] <= 3.5 <= each["high"][0] for each in found) >= fewest(200, 0.95)


def test_forty_equals_are_never_ranked(raid):
    assert all(oddsmith.rank(raid, "twins", trials=300, seed=seed)["place"].max() == 1 for seed in range(40))
