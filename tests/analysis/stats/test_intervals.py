"""Intervals against known values, and their coverage by simulation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import oddsmith
from oddsmith.analyses.simulate import metrics_in
from oddsmith.render.wording import in_words
from oddsmith.stats.intervals import Estimate, Tally
from oddsmith.stats.verdicts import Mean
from support.places import INPUTS


def test_no_wins_in_ten_trials():
    assert Tally.of(np.zeros(10, bool)).estimate(0, 1) == pytest.approx((0, 0, 0.3085), abs=1e-4)
    assert Tally.of(np.ones(10, bool)).estimate(0, 1) == pytest.approx((1, 0.6915, 1), abs=1e-4)


@given(st.integers(1, 10**7), st.floats(0, 1))
def test_a_chance_gets_the_clopper_pearson_interval(trials, share):
    hits = round(trials * share)
    exact = stats.binomtest(hits, trials).proportion_ci(method="exact")
    assert Tally.of_hits(hits, trials).estimate(0, 1)[1:] == pytest.approx(tuple(exact), rel=1e-4, abs=1e-11)


@given(st.lists(st.integers(-1000, 1000), min_size=2), st.integers(0, 50))
def test_tallies_merge(values, cut):
    values = np.array(values)
    merged = Tally.of(values[:cut]) + Tally.of(values[cut:])
    assert (merged.mean, merged.variance) == pytest.approx((values.mean(), values.var(ddof=1)))
    assert merged.estimate().low < merged.mean < merged.estimate().high


def test_many_trials_give_the_usual_interval():
    values = np.random.default_rng(0).normal(5, 2, 100_000)
    assert Tally.of(values).estimate().half_width == pytest.approx(1.96 * 2 / 100_000**0.5, rel=0.02)


def test_one_trial_of_an_unbounded_number_says_nothing():
    assert Tally.of(np.array([3.5])).estimate() == (3.5, -np.inf, np.inf)


SHAPES = {
    "a d6": (lambda random, size: random.integers(1, 7, size), 3.5, (1, 6)),
    "a rare count": (lambda random, size: random.binomial(4, 0.002, size), 0.008, (0, 4)),
    "a rare jackpot": (lambda random, size: 30 * (random.random(size) < 0.01), 0.3, (0, 30)),
    "a hidden jackpot": (
        lambda random, size: random.integers(1, 7, size) + 100 * (random.random(size) < 0.003),
        3.8,
        (1, 106),
    ),
    "a long tail": (lambda random, size: random.geometric(0.2, size), 5, (0, None)),
    "a bell": (lambda random, size: random.normal(0, 3, size), 0, (None, None)),
}


@pytest.mark.parametrize("trials", [2, 5, 30, 300])
@pytest.mark.parametrize("shape", SHAPES)
def test_intervals_cover(shape, trials):
    throw, truth, bounds = SHAPES[shape]
    estimates = [
        Tally.of(values).estimate(*bounds) for values in throw(np.random.default_rng(1), (600, trials))
    ]
    assert_covers(estimates, truth)


def assert_covers(estimates, truth):
    covered = sum(low <= truth <= high for _, low, high in estimates)
    assert stats.binomtest(covered, len(estimates), 0.95, "less").pvalue > 0.001, covered / len(estimates)


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["zombies/duel", "zombies/mall"])
def test_every_column_of_a_real_game_is_covered(preset):
    truth = oddsmith.run(preset, 500_000, seed=1)["mean"]
    rows = oddsmith.simulate(preset, 400 * 2000)
    for name, metric in metrics_in(rows).items():
        for trials in (3, 10, 100, 2000):
            runs = rows[name].to_numpy()[: 400 * trials].reshape(400, trials)
            assert_covers([Mean(metric, Tally.of(values)).estimate() for values in runs], truth[name])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("metric", "precision", "truth"),
    [("cop_hp>=10", 0.01, 21 / 36), ("cop_hp=15", 0.004, 1 / 36), ("cop_hp", 0.05, 10)],
)
def test_running_to_a_precision_covers(metric, precision, truth):
    """With no zombies the cop ends with its starting HP, 2d6+3."""
    calm = oddsmith.load("zombies/duel").set({"scenes.1.horde": {}})
    runs = [oddsmith.run(calm, metric=metric, precision=precision, seed=seed) for seed in range(1000)]
    estimates = [Estimate(*summary.iloc[0, :3]) for summary in runs]
    assert (
        precision / 2
        < min(e.half_width for e in estimates)
        <= max(e.half_width for e in estimates)
        <= precision
    )
    assert_covers(estimates, truth)


@pytest.mark.parametrize(
    ("found", "chance", "words"),
    [
        ((0.43, 0.429, 0.431), True, "43.0% (42.9 to 43.1)"),
        ((0, 0, 0.3085), True, "0.0% (0.0 to 30.9)"),
        ((1, 0.999963, 1), True, "100.000% (99.996 to 100.000)"),
        ((23.06, 22.96, 23.16), False, "23.1 (22.9 to 23.2)"),
    ],
)
def test_wording(found, chance, words):
    assert in_words(Estimate(*found), chance) == words


@pytest.mark.parametrize("trials", [10_100, 20_000, 10**6, 10**9])
def test_a_thousand_hits_have_an_interval_like_their_neighbours(trials):
    for counts in (range(997, 1004), range(trials - 1003, trials - 996)):
        widths = [Tally.of_hits(hits, trials).estimate(0, 1).half_width for hits in counts]
        assert max(widths) < 1.01 * min(widths)


def test_a_d10_rolled_10100_times(command):
    plugin = INPUTS / "d10.py"
    found = command("run", "d10", "--plugin", plugin, "--trials", 10_100, "--json").json["metrics"]["crit"]
    assert (found["low"], found["high"]) == pytest.approx((0.093, 0.105), abs=0.001)
