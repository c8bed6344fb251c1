"""House rules"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from numba.core import event

import oddsmith
from oddsmith_sim.engine import Scenario

from .timing import YARDSTICK, Figure, best_of, c_seconds_a_trial

EXAMPLES = Path(__file__).parents[1] / "examples" / "house-rules"
TRIALS = 100_000


def figures() -> Iterator[Figure]:
    fight = oddsmith.load(YARDSTICK / "fight.toml")
    oddsmith.simulate(fight, 1000)
    (seconds,) = best_of(partial(oddsmith.simulate, fight, 3 * TRIALS, threads=1))
    ratio = round(seconds / (3 * TRIALS) / c_seconds_a_trial(), 2)
    yield Figure(
        "the yardstick fight with no house rule, time / C's", f"{ratio:.2f}", "at most 0.5", ratio <= 0.5
    )
    for file in sorted(EXAMPLES.glob("*.toml")):
        ratio = round(_turn_beside(oddsmith.load(file), fight), 2)
        yield Figure(f"a turn of `{file.stem}` / a turn of that", f"{ratio:.2f}", "at most 2", ratio <= 2)
    for what, seconds in _watched():
        yield Figure(f"`--watch`: from saving {what} to the answer", f"{seconds:.2f} s", "2 s", seconds <= 2)
    count = _compilations_in_sweeps()
    yield Figure("compilations in sweeps of a named value and a formula", str(count), "0", count == 0)


def _turn_beside(example: Scenario, fight: Scenario) -> float:
    turns = [int(oddsmith.simulate(each, TRIALS)["turns"].sum()) for each in (example, fight)]
    own, plain = best_of(*(partial(oddsmith.simulate, each, TRIALS, threads=1) for each in (example, fight)))
    return (own / turns[0]) / (plain / turns[1])


def _watched() -> Iterator[tuple[str, float]]:
    """The command as a designer types it. It begins with no house rule."""
    plain, boomer = 'extends = "zombies/fight"\n', (EXAMPLES / "boomer.toml").read_text("utf-8")
    saves = {
        "a first formula": plain + 'formulas.defence = "2 + run"',
        "an edited formula": plain + 'formulas.defence = "3 + max(run, brawl)"',
        "a first power": boomer,
        "an edited power": boomer.replace("distance = 0", "distance <= 1"),
    }
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rules.toml")
        file.write_text(plain, "utf-8")
        line = [sys.executable, "-m", "oddsmith", "run", str(file), "--watch"]
        with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as watcher:

            def answered() -> None:
                for said in watcher.stderr or ():
                    if said.startswith("watching"):
                        return
                    if said.startswith("error"):
                        raise RuntimeError(said)
                raise RuntimeError("--watch has ended")

            try:
                answered()
                for what, text in saves.items():
                    began = time.perf_counter()
                    file.write_text(text, "utf-8")
                    answered()
                    yield what, time.perf_counter() - began
            finally:
                watcher.terminate()


def _compilations_in_sweeps() -> int:
    """Both of the game's builds are there by now."""
    with event.install_recorder("numba:compile") as recorder:
        oddsmith.sweep(EXAMPLES / "boomer.toml", "powers.bursts.damage", trials=2000)
        oddsmith.sweep("zombies", "formulas.defence=usual,2 + run,3 + max(run, brawl)", trials=2000)
    return sum(each.is_start for _, each in recorder.buffer)
