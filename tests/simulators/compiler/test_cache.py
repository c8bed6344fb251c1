"""The compile cache never runs stale rules, and never stops a run."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

import oddsmith
from oddsmith_sim.compiler import kernel
from simulators.compiler import games

COMPILING = ": compiling"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ODDSMITH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def anew(command, monkeypatch):
    """The score of a plugin, and whether it compiled, with only the disk to remember it by."""

    def run(file):
        monkeypatch.setattr(kernel, "_kernels", {})
        result = command("run", "toy", "--plugin", file, "--trials", 10, "--json")
        return result.json["metrics"]["score"]["mean"], "compiling" in result.err

    return run


def in_a_process(folder, *more):
    arguments = [
        sys.executable,
        "-m",
        "oddsmith",
        "run",
        "toy",
        "--plugin",
        "toy.py",
        "--trials",
        "10",
        "--json",
    ]
    environment = {**os.environ, "PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*arguments, *more], cwd=folder, env=environment, **pipes)


def outcome(process):
    out, err = process.communicate(timeout=300)
    assert process.returncode == 0, err
    return json.loads(out)["metrics"]["score"]["mean"], COMPILING in err


@pytest.mark.slow
def test_a_rule_edited_in_another_file_is_compiled_anew(tmp_path):
    games.write(tmp_path, "game.score = other.worth()", "import other")
    other = tmp_path / "other.py"
    other.write_text("from oddsmith_sim.engine import rule\n@rule\ndef worth():\n    return 1\n")
    assert outcome(in_a_process(tmp_path)) == (1, True)
    assert outcome(in_a_process(tmp_path)) == (1, False)
    stamp = other.stat()
    other.write_text(other.read_text().replace("1", "2"))
    os.utime(other, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert outcome(in_a_process(tmp_path)) == (2, True)


@pytest.mark.slow
def test_two_first_runs_at_once(tmp_path):
    games.write(tmp_path, "game.score = 4")
    both = [in_a_process(tmp_path), in_a_process(tmp_path)]
    assert [outcome(process)[0] for process in both] == [4, 4]
    assert outcome(in_a_process(tmp_path)) == (4, False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("WORTH = 1\n@rule\ndef worth(game):\n    return WORTH", ("WORTH = 1", "WORTH = 2")),
        ("@rule\ndef worth(game, extra=1):\n    return extra", ("=1", "=2")),
        ("WORTH = np.array([1])\n@rule\ndef worth(game):\n    return WORTH[0]", ("[1]", "[2]")),
        ("@rule\ndef worth(game):\n    return 2 - (game.rules.mode == 'up')", ("'up'", "'down'")),
        ("def make(n):\n    return rule(lambda game: n)\nworth = make(1)", ("(1)", "(2)")),
        ("@rule\ndef worth(game, *, extra=1):\n    return extra", ("=1", "=2")),
        ("class Limits:\n    MOST = 1\nworth = rule(lambda game: Limits.MOST)", ("= 1", "= 2")),
        ("Suit = enum.IntEnum('Suit', {'A': 1})\nworth = rule(lambda game: Suit.A)", (": 1", ": 2")),
        (
            "class Way(str, enum.Enum):\n    A = 'up'\nworth = rule(lambda game: 2 - (Way.A == 'up'))",
            ("A = 'up'", "A = 'down'"),
        ),
        ("best = min\n@rule\ndef worth(game):\n    return best(1, 2)", ("min", "max")),
    ],
)
def test_whatever_a_rule_can_see_is_in_its_digest(tmp_path, anew, before, after):
    file, _ = games.write(tmp_path, "game.score = worth(game)", before)
    assert [anew(file), anew(file)] == [(1, True), (1, False)]
    games.write(tmp_path, "game.score = worth(game)", before.replace(*after))
    assert anew(file) == (2, True)


def test_a_record_with_its_fields_in_another_order_is_compiled_anew(tmp_path, anew):
    file, _ = games.write(tmp_path, "game.score = game.pieces[0].hp")
    assert anew(file) == (5, True)
    file.write_text(file.read_text().replace("    hp: int = 5", "    luck: int = 9\n    hp: int = 5"))
    assert anew(file) == (5, True)


def test_a_notebook_cell_that_is_run_again_takes_effect(tmp_path):
    toy = games.load(
        tmp_path, "game.score = worth() + EXTRA[0]", "EXTRA = np.array([0])\nworth = rule(lambda: 1)"
    )
    names = toy.simulator.play.__globals__
    scores = [oddsmith.simulate(toy, 1)["score"][0]]
    exec("@rule\ndef worth():\n    return 2", names)
    scores.append(oddsmith.simulate(toy, 1)["score"][0])
    np.put(names["EXTRA"], 0, 10)
    assert [*scores, oddsmith.simulate(toy, 1)["score"][0]] == [1, 2, 12]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: data[:-900] + bytes(600) + data[-300:],
        lambda data: data[:1500] + bytes(200) + data[1700:],
    ],
)
@pytest.mark.parametrize("pattern", ["*.nbc", "*.nbi"])
def test_a_damaged_cache_is_rebuilt(tmp_path, anew, cache, pattern, damage):
    file, _ = games.write(tmp_path, "game.score = 3")
    anew(file)
    (damaged,) = cache.rglob(pattern)
    damaged.write_bytes(damage(damaged.read_bytes()))
    assert [anew(file), anew(file)] == [(3, True), (3, False)]


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, anew, cache):
    cache.write_text("a file, where the folder should be")
    assert anew(games.write(tmp_path, "game.score = 3")[0]) == (3, True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "body",
    [
        "game.score = sorted(game.pile, key=lambda face: -face * game.rules.size)[0]",
        "game.score = list(game.pile)[:2][1]",
    ],
)
def test_a_lambda_or_a_slice_is_kept_in_the_cache(tmp_path, anew, body):
    file, _ = games.write(tmp_path, body)
    assert [anew(file), anew(file)] == [(2, True), (2, False)]
