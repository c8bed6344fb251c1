"""A single vehicle hit and a single blast, beside vectorized NumPy"""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

import oddsmith
from oddsmith_sim.engine import Scenario

from .numpy_one_shot import blast, vehicle_hit
from .processors import AVX2, BEYOND_AVX2, has_avx2, held_to, machine_code, numpy_uses_avx512
from .timing import Figure, best_of

TRIALS = 10_000_000


def figures() -> Iterator[Figure]:
    yield from _races("all of this processor")
    if has_avx2():
        with held_to(AVX2) as environment:
            printed = subprocess.check_output([sys.executable, "-m", __name__], env=environment)
        yield from (Figure(*each) for each in json.loads(printed))


def _races(using: str, barred: str = "") -> Iterator[Figure]:
    """No instruction of our code may match `barred`."""
    for what, scenario, in_numpy in (
        ("a vehicle hit", oddsmith.load("vehicles").set({"max_shots": 1}), vehicle_hit),
        ("a blast", oddsmith.load("scatter/mortar"), blast),
    ):
        assert not (barred and re.search(barred, machine_code(scenario))), f"{what} goes beyond {using}"
        yield from _race(f"{what} with {using}", scenario, in_numpy)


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


if __name__ == "__main__":
    assert not numpy_uses_avx512()
    print(json.dumps(list(_races("AVX2 alone", BEYOND_AVX2))))
