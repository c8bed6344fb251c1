import logging
from pathlib import Path

import pytest

from oddsmith import cli
from oddsmith.io import watching
from support.books import write

COIN = """
from typing import Annotated
from oddsmith_sim.engine import Column, Scenario, Simulator, Trial, rule

class Coin(Scenario):
    pass

class Toss(Trial):
    rules: Coin
    heads: Annotated[bool, Column("heads")] = False

@rule
def play(toss: Toss) -> None:
    toss.heads = True

COIN = Simulator("coin", Coin, setup=Toss, play=play)
"""


@pytest.fixture
def watch(monkeypatch, capsys, tmp_path):
    """Runs `run --watch`, saves each (file, text) once it is waiting, and gives the output of each run."""
    monkeypatch.chdir(tmp_path)

    def run(arguments, *saves):
        pending, runs, polls = list(saves), [], []

        def sleep(_):
            printed = capsys.readouterr()
            polls.append(printed)
            assert len(polls) < 50, "a save was missed"
            if "watching" in printed.err:
                runs.append(printed.out + printed.err)
                if not pending:
                    raise KeyboardInterrupt
                write(*pending.pop(0))

        monkeypatch.setattr(watching, "sleep", sleep)
        with pytest.raises(KeyboardInterrupt):
            cli.call(["run", *arguments, "--watch", "--trials", "500"])
        return runs

    return run


def test_a_save_while_it_compiles_for_house_rules_is_answered_next(watch, monkeypatch):
    def compile_slowly(scenario):
        if not scenario.has_house_rules:
            logging.getLogger("oddsmith").warning("zombies: compiling for house rules")
            write("s.toml", 'system = "zombies"\nformulas.defence = "2 + run"\n')

    monkeypatch.setenv("ODDSMITH_UNCOMPILED", "1")
    monkeypatch.setattr("oddsmith.cli.watch.ready_for_house_rules", compile_slowly)
    write("s.toml", 'system = "zombies"\n')
    first, second = watch(["s.toml", "--set", "scenes.1.horde.shambler=1"], ("unwatched.txt", ""))
    assert "compiling for house rules. That makes them quick to try; a save meanwhile" in first
    assert "the formula for defence changed from base_defense + run + brawl to 2 + run" in second


def test_of_several_scenarios_the_one_that_changed_is_spoken_of(watch, raid):
    write("b.toml", 'system = "raid"\n')
    first, second = watch(["raid", "b.toml"], ("b.toml", 'system = "raid"\npower = 15\n'))
    assert "What happens in raid and b.toml" in first and "Before and after" not in first
    assert "b.toml: Before and after" in second and second.count("Before and after") == 1


def test_each_save_shows_the_change_from_the_last_good_run(watch):
    write("z.csv", "name,body\nshambler,3\n")
    write("base.toml", 'system = "zombies"\nbestiary = "z.csv"\nmax_turns = 100\n')
    write("s.toml", 'extends = "base.toml"\n')
    first, bad, mended, base, missing, made = watch(
        ["s.toml"],
        ("z.csv", "name,body\nshambler,4*\n"),
        ("z.csv", "name,body\nshambler,5\n"),
        ("base.toml", 'system = "zombies"\nbestiary = "z.csv"\nmax_turns = 99\n'),
        ("s.toml", 'extends = "base.toml"\nweapons = "new.csv"\n'),
        ("new.csv", "name,dice\naxe,9\n"),
    )
    assert "wiped out in" in first and "watching s.toml, base.toml, z.csv" in first
    assert "error: z.csv: cell B2" in bad and "wiped out" not in bad
    assert "the shambler's Body at 5 in place of 3" in mended and "rises" in mended
    assert "the turn limit at 99 in place of 100" in base
    assert "new.csv: cannot read it" in missing
    assert "the axe's damage dice at 9 in place of 4" in made


def test_an_edited_rule_is_never_called_no_change(watch, monkeypatch):
    monkeypatch.setenv("ODDSMITH_UNCOMPILED", "1")
    write("coin.py", COIN)
    first, broken, edited = watch(
        ["coin", "--plugin", "coin.py"], ("coin.py", "def"), ("coin.py", COIN.replace("= True", "= False"))
    )
    assert "heads in 100.0%" in first
    assert "not valid Python" in broken
    assert "coin: heads in 0%" in edited and "The last run had heads in 100.0%" in edited


def test_there_must_be_a_file_to_watch(command):
    command("run", "zombies", "--watch").refused("not a file")
    command("run", "gone.toml", "--watch").refused("no such file")
    assert not list(Path().iterdir())
