"""A run of a designer's game plays a few trials uncompiled too, for other rows and for repeated keys."""

import itertools

import pytest

import oddsmith
from oddsmith.testing import check_conformance, scripted
from oddsmith_sim.compiler import keys
from oddsmith_sim.compiler.values import primitives
from oddsmith_sim.engine import RuleError, Runner, Trial, control, d6, rekey, spot_checks
from oddsmith_sim.engine.replay import play_uncompiled
from support import toys
from support.places import INPUTS

SAME_KEYS = INPUTS / "same_keys.py"


@pytest.fixture(autouse=True)
def as_in_a_new_process():
    control._passed.clear()


@pytest.fixture
def checked(monkeypatch):
    """The size of the scenario, for each trial that is played uncompiled."""
    sizes = []

    def counted(scenario, *more):
        sizes.append(getattr(scenario, "size", None))
        return play_uncompiled(scenario, *more)

    monkeypatch.setattr(spot_checks, "play_uncompiled", counted)
    return sizes


@pytest.mark.parametrize(
    "arguments",
    [
        "run",
        "run --trials 1",
        "run --trials 10 --out rows.csv",
        "replay",
        "replay --where hit=1",
        "sweep --vary need=1..20",
        "compare --change need=12",
        "weights",
        "tune --target hit=0.1..0.2 --vary need=1..20",
    ],
)
def test_keys_that_come_twice_stop_every_command(command, arguments):
    name, *more = arguments.split()
    result = command(name, "adv", *more, "--plugin", SAME_KEYS)
    result.refused("in to_hit: the keys 'attack', 1 come twice in trial", 'rekey(game, "attack", 1)')


def test_they_fail_the_conformance_check_and_an_uncompiled_run():
    oddsmith.load_plugin(SAME_KEYS)
    for play in (check_conformance, lambda game: oddsmith.simulate(game, 1, compiled=False)):
        with pytest.raises(RuleError, match="come twice"):
            play("adv")


@pytest.mark.parametrize(
    ("first", "second"),
    [("'a', 1", "'a', True"), ("'a'", "'a', 0, 0"), ("'a', -1", "'a', 2**64 - 1"), ("0, 2**63", "2**63, 0")],
)
def test_other_keys_that_give_the_same_dice(tmp_path, first, second):
    play = (
        f"rekey(game, {first})\nd6(game)\nrekey(game, 'b')\nd6(game)\nrekey(game, {second})  # here\nd6(game)"
    )
    toy, line = toys.load(tmp_path, play=play)
    with pytest.raises(RuleError, match=f"{line}, in play: .* twice in trial 0 of seed 0, first at line"):
        oddsmith.replay(toy)


@pytest.mark.parametrize("key", ["0.5", "game.rules"])
@pytest.mark.parametrize("compiled", [True, False])
def test_a_key_is_a_whole_number_or_a_text(tmp_path, key, compiled):
    toy, line = toys.load(tmp_path, play=f"rekey(game, 'a', {key})  # here\ngame.score = d6(game)")
    with pytest.raises(RuleError, match=line):
        oddsmith.simulate(toy, 1, compiled=compiled)


def test_keys_may_come_twice_with_no_dice_under_one_of_them(tmp_path):
    toy, _ = toys.load(tmp_path, play="rekey(game, 'a')\nrekey(game, 'a')\ngame.score = d6(game)")
    assert len(oddsmith.replay(toy).lines) == 1


def test_scripted_dice_hear_nothing_of_keys():
    trial = Trial()
    with scripted(trial, 3) as script:
        rekey(trial, "a")
        assert d6(trial) == 3
    assert script.lines == []


@pytest.mark.parametrize("between", [0, 5000])
def test_keys_that_come_twice_in_a_rare_trial_whose_row_is_like_any_other(tmp_path, between):
    play = f"""
        rekey(game, "omen")
        if die(game, 5000) == 1:
            rekey(game, "blow")
            first = d6(game)
            for step in range({between}):
                rekey(game, "march", step)
                d6(game)
            rekey(game, "blow")  # here
            game.score = int(d6(game) > first)
    """
    toy, line = toys.load(tmp_path, play=play)
    with pytest.raises(RuleError, match=f"{line}, in play: the keys 'blow' come twice in trial"):
        Runner(toy).rows(0, 0, 100_000)  # with no spot checks


def test_keys_that_are_not_rolled_with_twice_in_one_trial_raise_no_alarm(tmp_path):
    play = """
        rekey(game, "blow")
        die_if(game, False, 6)
        for step in range(game.rules.size**2):
            rekey(game, "blow")
            rekey(game, "march", step)
            game.share = uniform(game)
        rekey(game, "blow")
        game.score = d6(game) + d6(game)
        rekey(game, "blow")
    """
    toy, _ = toys.load(tmp_path, play=play)
    for _ in range(2):
        assert len(oddsmith.simulate(toy, 100_000, threads=3)) == 100_000
        assert Runner(toy).rows(0, 7, 1)["score"] >= 2
    assert keys.ENTRIES / 2 < 1000**2
    assert Runner(toy.set({"size": 1000})).rows(0, 0, 2)["score"].min() >= 2


def test_the_conformance_check_looks_further_than_a_run(tmp_path, monkeypatch):
    monkeypatch.setattr(control, "FIRST_SECONDS", 1e-9)
    monkeypatch.setattr(control, "RUN_SECONDS", 1e-9)
    play = "rekey(game, 1)\nif die(game, 300) == 1:\n    rekey(game, 1)  # here\n    d6(game)"
    toy, line = toys.load(tmp_path, top="class Trial(Trial, simd=True):\n    pass", play=play)
    oddsmith.run(toy)
    with pytest.raises(RuleError, match=line):
        check_conformance(toy)


@pytest.fixture
def planted(tmp_path, monkeypatch):
    """A game in which the compiler gets `abs` wrong by so much."""

    def load(wrong_by, play):
        scope = {}
        exec(f"def faulty(number):\n    return max(number, -number) + {wrong_by}", scope)
        scope["faulty"].rule_inline = None
        monkeypatch.setitem(primitives.BUILTINS, abs, scope["faulty"])
        monkeypatch.setenv("ODDSMITH_CACHE", str(tmp_path / "cache"))
        return toys.load(tmp_path, play=play)

    return load


@pytest.mark.slow
def test_a_row_that_differs_names_the_line_that_wrote_it(planted, monkeypatch):
    monkeypatch.setattr("oddsmith_sim.engine.control.FIRST_SECONDS", 1)  # one pause must not use it all up
    play = """
        game.score = d6(game)
        if game.rules.size > 300 and die(game, 1000) == 1:
            game.score = abs(-70)  # here
        if game.score < 0:
            game.score = 0
    """
    toy, line = planted(1, play)
    assert oddsmith.simulate(toy, 1000)["score"].max() == 6
    message = rf"{line}, in play: score is 70 in trial \d+ of seed 0, but 71 when"
    with pytest.raises(RuleError, match=message):
        oddsmith.sweep(toy, {"size": list(range(0, 400, 10))}, trials=5000)
    with pytest.raises(RuleError, match=message):
        oddsmith.replay(toy.set({"size": 301}), where="score>6")


def test_the_last_digit_may_differ(planted):
    toy, _ = planted(2e-16, "game.share = abs(uniform(game))")
    compiled, plain = (oddsmith.simulate(toy, 50, compiled=how)["share"] for how in (True, False))
    assert not compiled.equals(plain)


def test_the_checks_of_a_sweep_are_few_and_spread_out(tmp_path, checked, monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(spot_checks.time, "thread_time", lambda: next(ticks) * 0.005)  # a trial's time
    toy, _ = toys.load(tmp_path)
    oddsmith.sweep(toy, {"size": list(range(400))}, trials=100, threads=1)
    assert len(checked) * 0.005 < 1
    assert len(set(checked)) > 20 and max(checked) > 350


def test_a_trial_that_is_too_slow_uncompiled_is_given_up(tmp_path, checked):
    toy, _ = toys.load(tmp_path, play="for step in range(10**9):\n    game.score = step & 1")
    assert oddsmith.simulate(toy, 1)["score"][0] == 1
    assert len(checked) == 1


def test_a_built_in_game_is_left_to_its_tests(checked):
    oddsmith.run("vehicles", 100)
    assert checked == []


def test_a_rule_that_fails_only_compiled_is_named_with_its_trial(tmp_path):
    play = "stake = 1\nfor _ in range(die(game, 65)):\n    stake *= 2  # here"
    toy, line = toys.load(tmp_path, play=play)
    with pytest.raises(RuleError, match=rf"{line}.*\(in trial \d+ of seed 0\)\n +stake"):
        oddsmith.simulate(toy, 1000)
