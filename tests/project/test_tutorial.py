"""The tutorial's game and its tests, run from the page's own text."""

import re
import shlex
import subprocess
import sys
from typing import Literal

import pytest

import oddsmith
from oddsmith.execution.values import case_in_words
from oddsmith.render.metrics import label_in_words
from oddsmith.testing import scripted
from oddsmith_sim import engine
from oddsmith_sim.scenario import read_value, split_setting
from support.places import ROOT

PAGE = (ROOT / "docs" / "own-game.md").read_text("utf-8")
GAME, TESTS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
COMMANDS, SLOWLY, MISTAKE = re.findall(r"```console\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(autouse=True)
def craps(tmp_path):
    (tmp_path / "craps.py").write_text(GAME)
    return tmp_path / "craps.py"


def test_the_pass_line_wins_244_times_in_495(command):
    found = command("run", "craps", "--plugin", "craps.py", "--trials", "1e7", "--json").json["metrics"]
    for name, exact in (("win", 244 / 495), ("throws", 557 / 165)):
        assert abs(found[name]["mean"] - exact) < found[name]["high"] - found[name]["low"] < 0.01


@pytest.mark.parametrize("line", COMMANDS.splitlines())
def test_each_command_on_the_page_works(command, line):
    result = command(*shlex.split(line)[2:])
    assert (result.code, bool(result.out)) == (0, True), result.err


def test_the_mistake_on_the_page_is_reported_as_shown(command, craps):
    craps.write_text(GAME.replace("game.throws += 1", "game.trows += 1"))
    line, shown = MISTAKE.split("\n", 1)
    command(*shlex.split(line)[2:]).refused(shown)


@pytest.mark.slow
def test_a_game_that_prints_plays_as_shown(command, craps):
    printing = '    game.throws += 1\n    print("throw", game.throws)\n'
    craps.write_text(GAME.replace("    game.throws += 1\n", printing))
    line, *told, answer, _ = SLOWLY.splitlines()
    result = command(*shlex.split(line)[2:])
    assert "\n".join(told) in result.err
    assert result.out.startswith(answer.partition(" 49")[0]) and "throw 1" not in result.out


def test_it_runs_uncompiled_with_the_same_rows(craps, monkeypatch):
    oddsmith.load_plugin(craps)
    compiled = oddsmith.simulate("craps", 500)
    monkeypatch.setenv("ODDSMITH_UNCOMPILED", "1")
    assert oddsmith.simulate("craps", 500).equals(compiled)


def example(heading):
    """A section of the page, and the names that its code defines."""
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    names = {name: getattr(engine, name) for name in engine.__all__} | {
        "__name__": __name__,
        "Literal": Literal,
    }
    exec(re.search(r"```py\n(.*?)```", section, re.DOTALL)[1], names)
    return section, names


def test_the_labels_are_as_shown():
    section, names = example("Names in your game's words")
    shown = dict(re.findall(r"^\| `(\S+)` \| ([^|]+) \|$", section, re.MULTILINE))
    settings = {typed: split_setting(typed) for typed in shown if "=" in typed}
    assert len(settings) == 7
    for typed, (path, value) in settings.items():
        assert case_in_words([(names["Delve"]().parameter(path), read_value(value))]) == shown[typed]
    subjects = re.findall(r'^\| "([^"]+)".*\| (the (chance|number) [^|]+) \|$', section, re.MULTILINE)
    assert len(subjects) == 5
    for label, subject, kind in subjects:
        assert label_in_words(label, kind == "chance") == subject


def test_the_event_is_told_as_shown():
    section, names = example("Events")
    game, fighter = engine.Trial(), names["Fighter"]
    with scripted(game, 14, 3) as script:
        names["attack"](game, fighter("Ann", 10), fighter("Bo", 10))
    assert f"```text\n{script.text}\n```" in section


@pytest.mark.slow
def test_the_pages_tests_pass_outside_the_checkout(tmp_path):
    (tmp_path / "test_craps.py").write_text(TESTS)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "2 passed" in done.stdout, done.stdout
