"""A histogram stays small, and does not depend on how its values were split up."""

from functools import reduce
from operator import add

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsmith.stats.histograms import MAX_BINS, Histogram

LUCK = np.random.default_rng(0)
MANY = {
    "normal": LUCK.normal(size=50_000),
    "far from 0": 1e9 + LUCK.normal(size=50_000),
    "a long tail": LUCK.pareto(0.5, 50_000),
    "whole": LUCK.integers(-(2**31), 2**31, 50_000).astype(np.int32),
    "a lump": np.where(LUCK.random(50_000) < 0.4, 0.0, LUCK.exponential(size=50_000)),
}


@given(st.lists(st.integers(-40, 40), min_size=1, max_size=300), st.sampled_from([1, 0.25]))
def test_the_usual_range_is_the_narrowest_that_leaves_out_a_twentieth_each_side(numbers, unit):
    values = np.array(numbers) * unit
    low, high = Histogram.of(values).usual()
    assert 20 * (values < low).sum() <= len(values) < 20 * (values <= low).sum()
    assert 20 * (values > high).sum() <= len(values) < 20 * (values >= high).sum()


@pytest.mark.parametrize("name", MANY)
def test_many_values_take_few_bins_and_lose_little(name):
    values = MANY[name]
    whole = Histogram.of(values)
    low, high = whole.usual()
    assert len(whole.counts) <= MAX_BINS and low in values and high in values
    assert 0.9 <= ((low <= values) & (values <= high)).mean() < (0.951 if name == "a lump" else 0.903)
    for pieces in (np.array_split(values, 7), np.array_split(np.sort(values), 40)[::-1]):
        merged = reduce(add, map(Histogram.of, pieces))
        assert all(np.array_equal(vars(merged)[part], vars(whole)[part]) for part in vars(whole))


def test_a_lump_among_fractions_is_counted_exactly():
    assert Histogram.of(MANY["a lump"]).at_least(0.25) == {0.0: (MANY["a lump"] == 0).sum()}


def test_yes_and_no_are_one_and_none():
    assert Histogram.of(np.arange(100) < 3).usual() == (0, 0)
    assert Histogram.of(np.arange(100) < 30).usual() == (0, 1)
