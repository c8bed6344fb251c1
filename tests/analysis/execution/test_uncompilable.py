"""Every question can be asked of a game that cannot be compiled, and gets the same answer."""

from pathlib import Path

import pytest

import oddsmith
from oddsmith.execution import sampling
from oddsmith_sim.engine import Runner, register
from support import toys
from support.brawl import BRAWL
from support.cards import STALL
from support.tug import TUG

THORNS = {"owner": "every fighter", "when": "is struck", "do": "hurt(attacker, d4); hp += 1"}
ASKED = {
    "house rules": (BRAWL, {"powers.thorns": THORNS}, lambda each: oddsmith.simulate(each, 100, detail=True)),
    "events": (TUG, {}, lambda each: oddsmith.events(each, 30)),
    "story": (TUG, {"length": 4, "rehearsals": 1}, lambda each: oddsmith.story(each, trials=10)),
    "tactics": (STALL, {}, lambda each: oddsmith.tactics(each, effort=0.02, trials=100)),
}


@pytest.mark.slow
@pytest.mark.parametrize(("game", "changes", "ask"), ASKED.values(), ids=ASKED)
def test_it_answers_as_it_does_compiled(request, monkeypatch, game, changes, ask):
    monkeypatch.setattr("oddsmith.analyses.tactics.search.MOST_TRIALS", 5000)
    scenario = oddsmith.load(register(game).name).set(changes)
    compiled = ask(scenario)
    request.getfixturevalue("uncompilable")
    assert Runner(scenario).fallback
    assert ask(scenario).equals(compiled)


def test_the_usual_trials_go_by_the_work_and_stated_ones_are_obeyed(uncompilable, tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "PLAIN_LINES", 2_000_000)
    toy, _ = toys.load(tmp_path, play="for _ in range(game.rules.size):\n    game.score += d6(game)")

    def trials(scenario, **more):
        return oddsmith.run(scenario, **more).attrs["trials"]

    light, heavy = (toy.set({"size": size}) for size in (20, 200))
    assert 50 <= trials(heavy) <= trials(light) / 5 and trials(light) <= 5000
    assert len(oddsmith.simulate(heavy)) == trials(heavy)
    assert oddsmith.sweep(light, {"size": range(16, 24)})["trials"].max() <= trials(light) / 4
    assert trials(heavy, trials=333) == 333


def test_what_rules_print_is_only_in_a_replay(uncompilable, command):
    play = "game.score = d6(game)\nprint('rolled', game.score)\nprint('oh', file=sys.stderr)"
    file, _ = toys.write(Path(), top="import sys", play=play)
    run = command("run", "toy", "--plugin", file, "--trials", 50, "--json")
    assert run.json["trials"] == 50 and "oh\n" not in run.err
    told = oddsmith.replay("toy")
    assert [line.text for line in told.lines] == [f"rolled {told.row['score']}", "oh"]


@pytest.mark.slow
def test_the_compiler_itself_hands_a_game_over(command):
    play = """
    try:  # here
        game.share = 1 / (d6(game) - 1)
    except ZeroDivisionError:
        game.score = len({d6(game), d6(game)})
    """
    file, line = toys.write(Path(), play=play)
    result = command("run", "toy", "--plugin", file, "--trials", 6000, "--json")
    assert result.err.count("plain Python") == 1 and line in result.err
    assert result.json["metrics"]["score"]["mean"] == pytest.approx(11 / 36, abs=0.03)
    exact = command("exact", "toy", "--plugin", file, "--json")
    assert (
        exact.json["metrics"]["score"]["mean"] == pytest.approx(11 / 36) and "plain Python" not in exact.err
    )
