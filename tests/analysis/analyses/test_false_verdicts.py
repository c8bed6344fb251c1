"""Where there is truly nothing to find, no command finds anything in more than 1 seed of 100.

Run with `-s` to see the counts.
"""

import numpy as np
import pytest
from scipy.stats import binom

import oddsmith
from oddsmith.reporting.results import MetricResult, groups_of
from oddsmith.stats.intervals import Tally
from oddsmith.stats.pairing import Groups
from oddsmith.stats.verdicts import Mean
from oddsmith_sim.rules.columns import Metric
from support.raid import COINS, means
from support.suites import target, write_suite

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("trusted")]


def assert_seldom(what, false):
    """At a true rate of 1%, this fails once in 1,000."""
    false = list(false)
    print(f"\n{what}: {sum(false)} false in {len(false):,}")
    assert sum(false) <= binom.ppf(0.999, len(false), 0.01)


DICE = {
    "a coin": (lambda dice, size: dice.random(size) < 0.4, Metric("", "", "bool", least=0, most=1)),
    "a rare event": (lambda dice, size: dice.random(size) < 0.003, Metric("", "", "bool", least=0, most=1)),
    "a long tail": (lambda dice, size: dice.geometric(0.1, size), Metric("", "", "int")),
}


def equals(kind, seed, other, sizes):
    """Two means that are truly equal, with other luck in a share of their trials."""
    (throw, metric), dice, most = DICE[kind], np.random.default_rng(seed), max(sizes)
    first = throw(dice, most)
    second = np.where(dice.random(most) < other, throw(dice, most), first)
    runs = (values[:size] for values, size in zip((first, second), sizes, strict=True))
    return [Mean(metric, Tally.of(values, Groups.of(values, 0))) for values in runs]


@pytest.mark.parametrize("sizes", [(100, 100), (1500, 1500), (10_000, 10_000), (4000, 6500)])
@pytest.mark.parametrize("other", [0.02, 1])
@pytest.mark.parametrize("kind", DICE)
def test_one_verdict(kind, other, sizes):
    pairs = (equals(kind, seed, other, sizes) for seed in range(2000))
    assert_seldom(f"{kind}, {other}, {sizes}", ((after - before).lean(1) != 0 for before, after in pairs))


@pytest.mark.parametrize("kind", DICE)
def test_a_baselines_verdict(kind):
    def kept(mean):
        found = mean.estimate()._asdict()
        return MetricResult(label="", is_chance=mean.metric.is_chance, groups=groups_of(mean), **found).paired

    pairs = (map(kept, equals(kind, seed, 0.3, (10_000, 10_000))) for seed in range(2000))
    assert_seldom(f"baseline, {kind}", ((after - before).lean(1) != 0 for before, after in pairs))


def test_compare(raid):
    frames = (
        oddsmith.compare(raid, change={"salt": 1}, metric=COINS, trials=2000, seed=s, skip_readings=True)
        for s in range(500)
    )
    assert_seldom("compare", (frame["verdict"].isin(["rises", "falls"]).any() for frame in frames))


def test_weights(raid):
    salted = raid.set({"salt": 1})
    frames = (oddsmith.weights(salted, only="salt", trials=2000, seed=seed) for seed in range(500))
    assert_seldom("weights", (frame["verdict"].isin(["rises", "falls"]).any() for frame in frames))


def test_sweep(raid):
    found = (oddsmith.sweep(raid, {"salt": "1..6"}, trials=2000, seed=seed).attrs for seed in range(500))
    assert_seldom(
        "sweep", (bool(each["features"]) or "cannot tell" not in each["findings"][0] for each in found)
    )


def test_rank(raid):
    frames = (oddsmith.rank(raid, "twins", trials=2000, seed=seed) for seed in range(200))
    assert_seldom("rank", (frame["place"].max() > 1 for frame in frames))


def test_check(command, raid):
    edge = means(raid)["lost"]
    bands = {"scenario": "raid", "metric": "lost", "between": [0, edge]}
    write_suite(
        *(target(name=f"n{n}", set={"salt": n}, vary="armour", **bands) for n in range(3)), max_trials=40_000
    )
    frames = (oddsmith.check(seed=seed) for seed in range(500))
    assert_seldom("check", ((frame["verdict"] != "undecided").any() for frame in frames))


def test_tune(raid):
    just_missed = {"lost": (0, means(raid)["lost"] - 1e-9)}
    frames = (
        oddsmith.tune(raid, just_missed, {"salt": "0..4"}, trials=2000, seed=seed, skip_readings=True)
        for seed in range(300)
    )
    assert_seldom("tune", (frame.attrs["fits"] for frame in frames))
