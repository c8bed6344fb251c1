"""Every rule is inlined, until the game would grow too large."""

import re

import pytest

import oddsmith
from oddsmith_sim.compiler import kernel_for
from oddsmith_sim.compiler.call_graph import Caller, always_inlined
from simulators.compiler import games

ROLLS = {
    "terms": Caller(100, [], has_loop=True),
    "roll": Caller(10, ["terms"]),
    "attack": Caller(50, ["roll"] * 3),
    "play": Caller(20, ["attack"] * 2),
}


@pytest.mark.parametrize(
    ("growth", "inlined"),
    [(600, {"terms", "roll", "attack"}), (599, {"roll", "attack"}), (99, {"roll"}), (0, {"terms"})],
)
def test_the_rules_whose_copies_cost_most_stay_calls(growth, inlined):
    assert always_inlined(ROLLS, growth) == inlined


def test_a_game_grows_neither_to_many_times_its_size_nor_by_much():
    def grows(size, calls):
        return always_inlined({"roll": Caller(size, []), "play": Caller(0, ["roll"] * calls)}) == {"roll"}

    assert grows(100, 6) and not grows(100, 7)
    assert grows(70_000, 2) and not grows(70_001, 2)


def test_what_the_author_asks_for_holds():
    assert always_inlined(ROLLS | {"roll": Caller(10, ["terms"], inline=False)}) == {"terms", "attack"}
    assert always_inlined(ROLLS | {"terms": Caller(100, [], True, inline=True)}, 0) == {"terms"}


def test_a_circle_keeps_one_call():
    rules = {"pong": Caller(1, ["ping"]), "ping": Caller(1, ["pong"]), "play": Caller(1, ["ping"])}
    assert always_inlined(rules) == {"pong"}


def test_rules_that_double_at_every_level_still_compile(tmp_path):
    levels = [
        f"@rule\ndef level{n}(game): return level{n - 1}(game) + level{n - 1}(game)\n" for n in range(1, 19)
    ]
    toy = games.load(tmp_path, "game.score = level18(game)", "level0 = d6\n" + "".join(levels))
    assert oddsmith.simulate(toy, 1)["score"][0] == pytest.approx(3.5 * 2**18, rel=0.01)


@pytest.mark.parametrize(("mark", "is_called"), [("@rule", False), ("@rule(inline=False)", True)])
def test_the_decision_reaches_the_machine_code(tmp_path, monkeypatch, mark, is_called):
    monkeypatch.setenv("ODDSMITH_CACHE", str(tmp_path / "cache"))
    helper = f"{mark}\ndef volley(game):\n" + "    game.score += die(game, game.rules.size + 6)\n" * 12
    toy = games.load(tmp_path, "volley(game); volley(game)", helper)
    entry = kernel_for("toy", toy.simulator.play, type(toy.simulator.setup(toy))).entry
    (code,) = entry.inspect_llvm().values()
    assert bool(re.search(r"call .*@rule\.volley\.", code)) == is_called
