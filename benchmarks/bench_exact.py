"""Exact odds from a game's own rules"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import oddsmith

from .timing import Figure, best_of, command

EXAMPLES = Path(__file__).parents[1] / "examples"


def figures() -> Iterator[Figure]:
    line = (
        "exact",
        "risk",
        "--plugin",
        str(EXAMPLES / "risk.py"),
        "--set",
        "attackers=10",
        "--set",
        "defenders=10",
    )
    with tempfile.TemporaryDirectory() as cache:
        cold = command(cache, *line)[0]
        warm = min(command(cache, *line)[0] for _ in range(5))
    yield Figure("Risk, 10 against 10: the whole command", f"{warm:.2f} s", "2 s", warm <= 2)
    yield Figure("the same, the first time", f"{cold:.1f} s")

    for name in ("risk", "pig"):
        oddsmith.load_plugin(EXAMPLES / f"{name}.py")
    games = {
        "Risk, 10 against 10": oddsmith.load("risk").set({"attackers": 10, "defenders": 10}),
        "Risk, 30 against 30": oddsmith.load("risk").set({"attackers": 30, "defenders": 30}),
        "Pig to 100": oddsmith.load("pig"),
    }
    for name, scenario in games.items():
        found = oddsmith.exact(scenario, seconds=60).attrs
        (seconds,) = best_of(lambda scenario=scenario: oddsmith.exact(scenario, seconds=60), rounds=2)  # type: ignore[misc]
        size = f"{found['positions']:,} positions and {found['branches']:,} branches"
        yield Figure(f"{name}, with its checks: {size}", f"{seconds:.2f} s")
