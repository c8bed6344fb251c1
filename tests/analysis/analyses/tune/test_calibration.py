"""A planted answer is found, and what is returned is true."""

import math

import numpy as np
import pytest

import oddsmith
from support.editions import FIRST_EDITION
from support.heist import exact

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("trusted")]


def around(chance, log_odds):
    return [1 / (1 + (1 - chance) / chance * math.exp(-step)) for step in (-log_odds, log_odds)]


@pytest.mark.parametrize("seed", range(25))
def test_a_planted_answer_is_found(heist, seed):
    """Loot fixes Bob's skill, and then the odds fix Ace's."""
    random = np.random.default_rng(seed)
    planted = {f"crew.{name}.skill": int(random.integers(0, 12)) for name in ("ace", "bob")}
    truth = exact(heist.set(planted))
    targets = {"win": around(truth["win"], 0.15), "loot": (truth["loot"] - 0.4, truth["loot"] + 0.4)}
    frame = oddsmith.tune(heist, targets, dict.fromkeys(planted, "0..11"), seed=seed, threads=1)
    assert [solution["set"] for solution in frame.attrs["solutions"]] == [planted]


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_answer_among_ten_stats_is_matched_or_bettered(heist, seed):
    random = np.random.default_rng(seed)
    crew = [
        {"name": f"t{i}", "stealth": random.uniform(-0.15, 0.15), "greed": random.uniform(-2, 2)}
        for i in range(10)
    ]
    big = heist.set({"crew": crew})
    planted = {f"crew.t{i}.skill": int(random.integers(0, 21)) for i in range(10)}
    truth = exact(big.set(planted))
    targets = {"win": around(truth["win"], 0.2), "loot": (truth["loot"] - 0.6, truth["loot"] + 0.6)}
    frame = oddsmith.tune(big, targets, dict.fromkeys(planted, "0..20"), seed=seed, threads=1)
    assert frame.attrs["fits"] and frame["change"][0] <= sum(abs(v - 5) for v in planted.values()) / 20
    for solution in frame.attrs["solutions"]:
        found = exact(big.set(solution["changes"]))
        assert all(low <= found[name] <= high for name, (low, high) in targets.items())


def test_answers_at_the_edge_of_a_fine_grid_are_true(heist):
    """The worst case: the smallest change lies at the band's edge, behind many that just miss."""
    wrong = covered = 0
    for seed in range(100):
        frame = oddsmith.tune(
            heist, "win=0.3..0.48", {"lock": "0..0.28:0.01"}, trials=4000, solutions=1, seed=seed, threads=1
        )
        row = frame.iloc[0]
        truth = exact(heist.set({"lock": row["lock"]}))["win"]
        assert row["fits"]
        wrong += truth > 0.48
        covered += row["low"] <= truth <= row["high"]
    assert wrong <= 2 and covered >= 88


def test_zombie_answers_hold_on_other_seeds():
    fight = oddsmith.load("zombies").set(FIRST_EDITION)
    vary = {"bestiary.shambler.defense": "2..6", "scenes.1.horde.shambler": "8..20"}
    frame = oddsmith.tune(fight, {"wipe": (0.15, 0.25)}, vary)
    assert frame.attrs["fits"] and len(frame) > 1
    for solution in frame.attrs["solutions"]:
        for seed in (101, 202):
            assert (
                0.15 < oddsmith.run(fight.set(solution["set"]), 50_000, seed=seed).loc["wipe", "mean"] < 0.25
            )
