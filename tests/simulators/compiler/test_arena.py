"""A list lasts as long as it can be reached, and no longer than its trial."""

import pytest

import oddsmith
from oddsmith_sim.compiler import kernel
from oddsmith_sim.compiler.values import arena
from oddsmith_sim.engine import RuleError
from simulators.compiler import games

HELPERS = """
    def hand(game, size):
        spare = [0] * size
        return [d6(game) + spare[place] for place in range(size)]
"""
CHURN = """
    last, kept, pair = [0], [], ([1], [2])
    for turn in range(game.rules.size * 10):
        new = hand(game, turn % 40)
        for face in hand(game, 3):  # only the loop has this one
            game.score += face * sum(last + hand(game, 20)[:2]) + pair[0][0]
        if d20(game) == 1 and len(kept) < 5:
            kept.append(new)
            game.pile = hand(game, 30)
        game.pile.append(turn)
        del game.pile[40:]
        last, pair = new, (pair[1], hand(game, 1))
    game.score += sum(map(sum, kept)) + sum(game.pile)
"""


@pytest.mark.slow
def test_lists_that_are_done_with_are_used_again_and_the_others_are_not(tmp_path, monkeypatch):
    toy = games.load(tmp_path, CHURN, HELPERS).set({"size": 20})
    games.same_rows(toy, 10)
    monkeypatch.setattr(kernel, "SIZES", (2**14,))
    monkeypatch.setattr(games.compile_it(toy), "_arena", 2**14)  # each trial makes a hundred times as much
    assert oddsmith.simulate(toy.set({"size": 100}), 200)["score"].nunique() > 190


def test_a_trial_that_fills_its_arena_is_played_again_in_a_larger_one(tmp_path, monkeypatch):
    toy = games.load(
        tmp_path, "game.pile += range(game.rules.size**3)\ngame.score = game.pile[-1] + d6(game)"
    )
    assert games.same_rows(toy.set({"size": 70}), 3)["score"].min() >= 70**3
    assert games.compile_it(toy)._arena == arena.SIZES[1]
    monkeypatch.setattr(kernel, "SIZES", arena.SIZES[:1])
    monkeypatch.setattr(games.compile_it(toy), "_arena", arena.SIZES[0])
    with pytest.raises(RuleError, match="in play: the lists and records of one trial take more than"):
        oddsmith.simulate(toy.set({"size": 70}), 1)


def test_a_compiled_game_never_calls_the_heap(tmp_path, monkeypatch):
    monkeypatch.setenv("ODDSMITH_CACHE", str(tmp_path / "cache"))
    entry = games.compile_it(
        games.load(tmp_path, "game.score = sorted([d6(game), 3] + game.pile)[1:][0]")
    ).entry
    code = entry.inspect_llvm(entry.signatures[0])
    assert "arena._move" in code and "@NRT_MemInfo_new" not in code and "@NRT_MemInfo_alloc" not in code
