"""A single vehicle hit and a single blast, beside vectorized NumPy"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

import oddsmith
from oddsmith_sim.engine import Scenario

from .numpy_one_shot import blast, vehicle_hit
from .timing import Figure, best_of

TRIALS = 10_000_000


def figures() -> Iterator[Figure]:
    yield from _race("a vehicle hit", oddsmith.load("vehicles").set({"max_shots": 1}), vehicle_hit)
    yield from _race("a blast", oddsmith.load("scatter/mortar"), blast)


def _race(what: str, scenario: Scenario, in_numpy: Callable[[Any, int], pd.DataFrame]) -> Iterator[Figure]:
    check_agreement(oddsmith.simulate(scenario, TRIALS // 10), in_numpy(scenario, TRIALS // 10))
    ours, theirs = best_of(
        lambda: oddsmith.simulate(scenario, TRIALS, threads=1), lambda: in_numpy(scenario, TRIALS), rounds=9
    )
    yield Figure(f"{what}, in NumPy", f"{TRIALS / theirs:,.0f} trials/s")
    yield Figure(f"{what}, by `simulate` on one thread", f"{TRIALS / ours:,.0f} trials/s")
    yield Figure(f"{what}, its speed / NumPy's", f"{theirs / ours:.1f} x", "at least 3", theirs / ours >= 3)


def check_agreement(ours: pd.DataFrame, theirs: pd.DataFrame) -> None:
    """The same columns, of the same types, with means within five standard errors."""
    assert list(ours.dtypes.items()) == list(theirs.dtypes.items()), (ours.dtypes, theirs.dtypes)
    ours, theirs = pd.get_dummies(ours), pd.get_dummies(theirs)
    error = np.sqrt(ours.var() / len(ours) + theirs.var() / len(theirs))
    apart = (ours.mean() - theirs.mean()).abs() > 5 * error
    assert not apart.any(), f"the two versions disagree on {list(ours.columns[apart])}"
