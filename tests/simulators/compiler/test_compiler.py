"""Compiled rules do what plain Python does, or say at which line they cannot."""

import pytest

import oddsmith
from oddsmith_sim.engine.game import systems
from simulators.compiler import games
from support.places import INPUTS

TOUR = """
    pile, pieces = game.pile, game.pieces
    for _ in range(game.rules.size):
        pile.insert(die(game, 9) - 5, d6(game))
    pile.append(pile.pop(0) + pile[-1])
    if 3 in pile:
        pile.remove(3)
    for place, value in enumerate(pile):
        game.score = game.score * 3 + value * place - value // -2 + -value % 4
    pieces[0], pieces[2] = pieces[2], pieces[0]
    target = None
    for piece in pieces:
        piece.foe = pieces[pick(game, 3)] if chance(game, 0.6) else None
        piece.hp -= d6(game)
        if target is None or piece.hp < target.hp:
            target = piece
    game.score += (pieces[0].foe is pieces[1].foe) + 2 * (pieces[1].foe == target)
    game.score += 4 * (target is not pieces[2])
    if target.foe:
        game.score += pieces.index(target.foe) * 8 + (target.foe.name in ("a", "b"))
    mode = game.rules.mode if d6(game) > 3 else "down"
    game.score += depth(game, step=2 if mode == "up" else 1) + (game.rules.bonus is None)
    game.score += int(math.hypot(uniform(game), 3) * 100) + STEPS[d6(game) % 3]
    pile.clear()
    game.score += 1000 * (not pile)
"""
HELPERS = """
    STEPS = (10, 20, 30)

    @rule
    def depth(game: Game, step: int = 1, total: int = 0) -> int:
        return total if d6(game) <= 2 else depth(game, step, total + step)
"""


@pytest.mark.parametrize("changes", [{}, {"size": 6, "mode": "down", "bonus": 0}])
def test_compiled_and_uncompiled_rules_give_the_same_rows(tmp_path, changes):
    toy = games.load(tmp_path, TOUR, HELPERS).set(changes)
    assert games.same_rows(toy, 300)["score"].nunique() > 200


def test_every_trial_starts_from_the_setup(tmp_path):
    toy = games.load(
        tmp_path,
        "game.pieces[0].hp += 1\ngame.pile.append(1)\ngame.score += game.pieces[0].hp + len(game.pile)",
    )
    assert set(oddsmith.simulate(toy, 100)["score"]) == {9}


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("game.scor += 1", "Game has no field 'scor'. Did you mean 'score'?"),
        ("game.scor = 1", "Game has no field 'scor'. Did you mean 'score'?"),
        ("game.score = game.rules.prices['a']", "KeyError: 'a'"),
        ("game.score = d66(game)", "'d66' is not defined. Did you mean 'd6'?"),
        ("game.score = d6()", "missing a required argument: 'trial'"),
        ("game.score = 7 / d6(game)", "Game.score holds int, not float"),
        ("game.rules.size = 1", "Rules.size is fixed"),
        ("game.score = game.pieces[0] + 1", "TypeError"),
        ("game.score = random.randint(1, 6)", "Use the engine's dice"),
        ("game.score = np.random.randint(6)", "Use the engine's dice"),
        ("TABLE.append(1)", "cannot change a tuple, or what belongs to the scenario or to the whole file"),
        ("game.score = TABLE[d6(game)]", "IndexError"),
        ("game.score = game.pile[d6(game)]", "IndexError: list index out of range (in trial"),
        ("game.score = game.pile[-3]", "IndexError"),
        ("game.score = ARRAY[d6(game)]", "IndexError"),
        ("game.score = 6 // (d20(game) - 20)", "ZeroDivisionError"),
        ("game.score = game.pieces[0].foe.hp", "AttributeError"),
        ("game.score = die(game, game.score)", "a die needs from 1"),
        ("assert d20(game) < 20, 'too lucky'", "AssertionError: too lucky"),
    ],
)
def test_a_mistake_is_reported_at_its_line(command, tmp_path, mistake, message):
    before = "TABLE = [1, 2]\nARRAY = np.arange(6)\n"
    file, line = games.write(tmp_path, f"game.score = 0\n{mistake}", before)
    result = command("run", "toy", "--plugin", file, "--trials", 1000)
    result.refused(f"toy.py, line {line + 1}", message)
    assert len(result.err.splitlines()) <= 3


def test_a_mistake_in_an_inner_rule_is_reported_there(command, tmp_path):
    file, line = games.write(tmp_path, "inner(game)", "def inner(game):\n    game.pieces[0].hpp = 1\n")
    command("run", "toy", "--plugin", file).refused(f"line {line - 4}, in inner: Piece has no field 'hpp'")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("game.score = 2**31 * (d20(game) == 20)", "reached 2,147,483,648"),
        ("game.score = (", "not valid Python"),
    ],
)
def test_nothing_overflows_silently(command, tmp_path, body, message):
    command("run", "toy", "--plugin", games.write(tmp_path, body)[0], "--trials", 1000).refused(message)


def test_a_scenario_file_cannot_load_code(command, tmp_path):
    (tmp_path / "trap.py").write_text("open('ran', 'w')")
    for text in (
        'system = "trap.py"',
        'system = "trap"',
        'extends = "trap.py"',
        'system = "zombies"\nplugin = "trap.py"',
    ):
        (tmp_path / "s.toml").write_text(text)
        command("run", "s.toml").refused()
    assert not (tmp_path / "ran").exists()


def test_those_listed_first_win_ties_in_a_sort(command):
    exact = sum(((top / 6) ** 8 - ((top - 1) / 6) ** 8) * (top / 6) ** 8 for top in range(1, 7))
    result = command("run", "ties", "--plugin", INPUTS / "sorted_ties.py", "--trials", 200_000, "--json")
    assert result.json["metrics"]["pc_first"]["mean"] == pytest.approx(exact, abs=0.004)


def test_a_stake_that_passes_64_bits_stops_the_run_at_its_line(command):
    run = ("run", "stake", "--plugin", INPUTS / "overflow.py", "--trials", 10, "--json")
    assert command(*run, "--set", "doublings=62").json["metrics"]["rich"]["mean"] == 1
    command(*run, "--set", "doublings=63").refused("overflow.py, line 19", "64 bits", "stake *= 2")


@pytest.mark.slow
@pytest.mark.parametrize("system", systems())
def test_a_built_in_game_gives_the_same_rows_with_every_check_on(system, monkeypatch):
    scenario = oddsmith.load(system)
    usual = oddsmith.simulate(scenario, 2000)
    trial_class = type(scenario.simulator.setup(scenario))
    monkeypatch.setattr(trial_class, "__simd__", False)
    monkeypatch.setattr(trial_class, "__check_overflow__", True)
    assert oddsmith.simulate(scenario, 2000).equals(usual)
