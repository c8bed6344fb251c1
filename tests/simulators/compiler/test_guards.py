"""Compiled rules stop when they are told to, and before the stack ends."""

import subprocess
import sys
import threading

import numpy as np
import pytest

import oddsmith
from oddsmith_sim.compiler.kernel import kernel_for
from oddsmith_sim.engine import RuleError
from oddsmith_sim.rules.packing import pack
from simulators.compiler import games

ENDLESS = {
    "while": "while game.rules.size: pass",
    "range": "for _ in range(10**18): game.share += uniform(game)",
    "recursion": "game.share = wide(game, 80)",
    "sum": "game.share = sum(range(-(10**9), 10**9), 0.5) + sum(range(10**18), 0.5)",
    "lists": "game.share = nest(game, 0)",
}
HELPERS = """
    @rule
    def wide(game: Game, depth: int) -> float:
        return wide(game, depth - 1) + wide(game, depth - 1) if depth else uniform(game)

    @rule
    def nest(game, total):
        pile = [d6(game) for _ in range(50)]
        return sum([a for a in pile for b in pile for c in pile for d in pile for e in pile
                    for f in pile for g in pile for h in pile if not d6(game)])
"""


def play_one(toy, **keywords):
    trial = toy.simulator.setup(toy)
    columns = [np.empty(1, np.int32), np.empty(1)]
    kernel = kernel_for(toy.system, toy.simulator.play, type(trial))
    return lambda: kernel(pack(trial), 0, 0, 1, columns, [], np.empty((0, 1), np.int64), **keywords)


@pytest.mark.parametrize(
    ("name", "options"),
    [(name, "") for name in ENDLESS] + [(name, "simd=True") for name in ("while", "range", "recursion")],
)
def test_an_endless_rule_is_halted(tmp_path, name, options):
    halt, raised = np.zeros(1, np.int64), []
    before = f"{HELPERS}\n    class Game(Game, {options}): pass"
    play = play_one(games.load(tmp_path, ENDLESS[name], before), halt=halt)

    def wait():
        with pytest.raises(InterruptedError) as error:
            play()
        raised.append(error)

    thread = threading.Thread(target=wait, daemon=True)
    thread.start()
    thread.join(0.05)
    assert thread.is_alive()
    halt[0] = 1
    thread.join(60)
    assert raised


def test_a_failure_is_placed_at_its_line_wherever_the_rule_has_moved(tmp_path):
    body = "game.score = 1\nfor _ in range(7):\n    game.score *= 2**40"
    for before in ("", "\n\n# a remark\n"):
        file, line = games.write(tmp_path, body, before)
        oddsmith.load_plugin(file)
        with pytest.raises(
            RuleError, match=f"toy.py, line {line + 2}, in play: a whole number passes 64 bits"
        ):
            play_one(oddsmith.load("toy"))()


DEEP = """
import sys, threading, oddsmith
oddsmith.load_plugin("toy.py")
def run():
    for size in (9, 100):
        try:
            print(oddsmith.simulate(oddsmith.load("toy").set({"size": size}), 1, threads=1)["score"][0])
        except oddsmith.BadInput as error:
            print(error)
oddsmith.simulate("toy", 1)
threading.stack_size(512 * 1024)
thread = threading.Thread(target=run)
thread.start()
thread.join()
"""


@pytest.mark.parametrize("lists", [2, pytest.param(40, marks=pytest.mark.slow)])
def test_deep_recursion_works_or_is_an_error_on_a_small_stack(tmp_path, lists):
    made = "".join(f"    hand{n} = scratch(); hand{n}.append(1)\n" for n in range(lists))
    used = " * ".join(f"hand{n}[d6(game) // 7]" for n in range(lists))
    dive = f"@rule\ndef dive(game: Game, depth: int) -> int:\n{made}"
    dive += f"    return dive(game, depth - 1) + {used} if depth else 0\n"
    games.write(tmp_path, "game.score = dive(game, 100 * game.rules.size)", dive)
    done = subprocess.run([sys.executable, "-c", DEEP], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("900\n")
    assert "toy.py, line" in done.stdout
