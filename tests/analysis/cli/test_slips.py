"""The slips that a designer makes at the command line and in a notebook."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib import pyplot

import oddsmith
from oddsmith import BadInput, charts, cli
from oddsmith.render import terminal as output
from support.editions import FIRST_EDITION, SET_FIRST_EDITION
from support.places import ROOT

BODY, HORDE = "bestiary.shambler.body", "scenes.1.horde.shambler"
EXAMPLES = ROOT / "examples"
SUITE = """title = "Mine"
[[target]]
name = "wipes"
scenario = "fight.toml"
metric = "wipe"
between = [0.1, 0.9]
"""


@pytest.fixture
def folder(command):
    """A scenario with its sheet, a suite and a roll table."""
    oddsmith.export("zombies", "bestiary", "zombies.csv")
    Path("fight.toml").write_text('system = "zombies"\nbestiary = "zombies.csv"\n')
    Path("balance.toml").write_text(SUITE)
    shutil.copy(EXAMPLES / "margins.csv", ".")


@pytest.mark.parametrize(
    "line",
    [
        "run fight.toml --out zombies.csv",
        f"sweep fight.toml --vary {BODY} --out zombies.csv",
        "compare zombies fight.toml --out ./zombies.csv",
        "compare zombies --change bestiary=zombies.csv --out zombies.csv",
        "weights fight.toml --out zombies.csv",
        "rank fight.toml --family weapons --out zombies.csv",
        f"price fight.toml --add {BODY} --in {HORDE} --out zombies.csv",
        f"tune zombies --target fight.toml:wipe=0.1..0.9 --vary {BODY} --trials 200 --out zombies.csv",
        f"tune --suite --vary {BODY} --out zombies.csv",
        "check --out zombies.csv",
        "lint margins.csv --out margins.csv",
    ],
)
def test_a_result_never_replaces_an_input(command, folder, line):
    sheet = Path(line.split()[-1])
    before = sheet.read_bytes()
    # Another target's scenario is read only by the search, so this one is refused as no result of ours.
    command(*line.split()).refused("left alone" if "--target" in line else "reads that file")
    assert sheet.read_bytes() == before


def test_a_result_replaces_an_earlier_result(command, folder):
    for trials in (3, 5):
        assert command("run", "fight.toml", "--trials", trials, "--out", "rows.csv").code == 0
    assert len(oddsmith.read_trials("rows.csv")) == 5


def test_set_and_change_take_a_sheet(command, folder):
    Path("new.csv").write_text("name,body\nshambler,5\n")
    assert (
        command("params", "zombies", BODY, "--set", "bestiary=new.csv", "--json").json["parameters"][0][
            "value"
        ]
        == 5
    )
    assert (
        "the shambler's Body at 5 in place of 3"
        in command("compare", "zombies", "--change", "bestiary=new.csv", "--trials", 9).out
    )
    assert (
        "at 5 in place of 3"
        in oddsmith.compare("zombies", change={"bestiary": "new.csv"}, trials=9).attrs["title"]
    )


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("run", "SCENARIO is missing"),
        ("run zombies --trials", "--trials needs a value"),
        ("run zombies --metric wipe turns", "'turns' belongs to no option"),
        ("weights zombies --metric wipe --metric turns", "--metric is given twice"),
        ("run zombies --trials 1.5", "--trials takes a whole number, not '1.5'"),
        ("run zombies --trials inf", "--trials takes a number, not 'inf'"),
        ("run zombies --seed 1.5", "--seed takes a whole number"),
        ("run zombies --threads 1.5", "--threads takes a whole number"),
        ("check --seed 1.5", "--seed takes a whole number"),
        ("run zombies --precision 0,05", "--precision takes a number"),
        ("run zombies --precision 2", "Write 0.02 or 2%"),
        ("replay zombies --trials 5", "write --trial N"),
        (f"sweep zombies --vary {HORDE}=8-5", "as 8..5"),
        (f"sweep zombies --vary {HORDE}=4–30", "as 4..30"),
        ("show wills outnumbered --trials 1 --trial 3", "not a chart of one trial"),
        ("lint margins.csv --die 100", "Write d100"),
        ("dice 2d6 --jsn", "--jsn is no option"),
        ("run balance.toml", "it is a suite"),
        ("run zombies.csv", "a scenario is a TOML file"),
        ("tune --suite=balance.toml", "--suite takes no value"),
        (f"tune zombies --target wipe=0.1..0.2 --vary {BODY} --known-misses", "goes with --suite"),
        ("exact vehicles --chart odds.png", "results, width, sniper"),
        ("exact zombies --out odds.csv", "no exact tables"),
    ],
)
def test_a_slip_gets_a_plain_message(command, folder, line, said):
    command(*line.split()).refused(said)


def test_a_folder_points_to_its_scenario(command):
    Path("game").mkdir()
    Path("game/scenario.toml").touch()
    command("run", "game").refused("it is a folder", "scenario.toml")


def test_a_large_seed_keeps_every_digit(command):
    assert (
        command("run", "zombies", "--trials", "1e1", "--seed", 2**63 - 1, "--json").json["seed"] == 2**63 - 1
    )


@pytest.mark.parametrize("arguments", [[], ["--help"]])
def test_help_says_what_each_command_answers(command, arguments):
    lines = [line.strip("│ ").split() for line in command(*arguments).out.splitlines()]
    assert set(cli.COMMANDS) <= {words[0] for words in lines if len(words) > 3}


def test_tune_tries_every_count_near_today(command):
    found = command(
        "tune", "zombies", *SET_FIRST_EDITION, "--target", "wipe=0.1..0.2", "--vary", HORDE, "--json"
    ).json
    assert found["solutions"][0]["set"] == {HORDE: 13}


@pytest.mark.parametrize("columns", [20, 40, 60, 80])
def test_a_narrow_terminal_cuts_no_word_or_number(command, monkeypatch, columns):
    line = "compare", "zombies", "--change", "max_turns=5", "--trials", 50
    words = set(command(*line).out.split())
    monkeypatch.setattr(output, "width", lambda: columns)
    narrow = command(*line).out
    assert max(map(len, narrow.splitlines())) <= columns
    assert {word.rstrip(":;") for word in words} == {word.rstrip(":;") for word in narrow.split()}


@pytest.mark.slow
def test_a_closed_pipe_keeps_the_exit_code():
    reading, writing = os.pipe()
    os.close(reading)
    for arguments, code in ((["dice", "d6"], 0), (["lint", EXAMPLES / "margins.csv"], 1)):
        done = subprocess.run(
            [sys.executable, "-m", "oddsmith", *arguments],
            stdout=writing,
            stderr=subprocess.PIPE,
            check=False,
        )
        assert (done.returncode, done.stderr) == (code, b"")
    os.close(writing)


def test_ctrl_c_is_caught_before_libraries_load():
    script = "import sys, oddsmith.cli; sys.exit(bool({'cyclopts', 'rich', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("system", ["vehicles", "runequest", "wills", "veterans", "scatter", "campaign"])
def test_each_exact_table_has_a_chart(system):
    for table in oddsmith.exact(system).values():
        axes = charts.exact(table, ax=pyplot.figure().add_subplot())
        assert all(ax.lines or ax.patches for ax in axes)
        pyplot.close()


def test_exact_saves_and_draws_one_table(command):
    assert command("exact", "wills", "clash", "--out", "odds.csv", "--chart", "odds.svg").code == 0
    table = oddsmith.exact("wills", "clash")
    assert oddsmith.read_trials("odds.csv")["wins"].tolist() == table["wins"].tolist()
    assert Path("odds.svg").stat().st_size
    assert charts.exact(table)[0].lines[0].get_ydata().tolist() == table["wins"].tolist()
    pyplot.close()


def test_luck_does_not_fill_a_heat_map_with_colour():
    fight = oddsmith.load("zombies").set(FIRST_EDITION)
    grid = oddsmith.sweep(fight, ["party.cop.brains=0,1", "party.biker.shoot=1,2"], trials=100)
    shades = charts.sweep(grid).images[0].norm(grid["mean"].to_numpy())
    pyplot.close()
    assert 0 < shades.max() - shades.min() < 0.5


def test_the_api_names_a_wrong_argument():
    trials = oddsmith.simulate("zombies", 20)
    for slip, said in [
        (lambda: charts.sweep(trials), "that oddsmith.sweep returns"),
        (lambda: charts.run(oddsmith.summarize(trials).iloc[:0]), "that oddsmith.run returns"),
        (lambda: charts.show(trials), "that oddsmith.show returns"),
        (lambda: oddsmith.summarize(oddsmith.load("zombies")), "that `simulate` returns"),
        (lambda: oddsmith.simulate("zombies", 5, metric="wipes"), "Did you mean 'wipe'"),
        (lambda: oddsmith.simulate("zombies", precision="1%"), "such as 0.005"),
        (lambda: oddsmith.compare("zombies", change=f"{BODY}=4"), "path: value"),
        (lambda: oddsmith.replay(trials, where=trials.wipe), "as a text"),
        (lambda: oddsmith.words(trials.iloc[0]), "one row of a result"),
    ]:
        with pytest.raises(BadInput, match=said):
            slip()


def test_one_column_needs_no_list():
    trials = oddsmith.simulate("zombies", 20)
    assert oddsmith.summarize(trials.turns).equals(oddsmith.summarize(trials[["turns"]]))
    assert set(oddsmith.distributions(trials, "turns")["metric"]) == {"turns"}


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("[bestiary.Wiedergänger]", "A name with an accent needs straight quotes"),
        ("infects = True", "in small letters"),
        ("horde = { shambler = 1d4 }", 'dice need straight "quotes"'),
        ("[bestiary.hulk]", "each [table] once"),
    ],
)
def test_broken_toml_shows_its_line_and_cause(command, line, said):
    Path("fight.toml").write_text(f'system = "zombies"\n[bestiary.hulk]\n{line}\n# the end\n', "utf-8")
    command("run", "fight.toml").refused(f"That line is: {line}", said)


def test_a_preset_is_no_system(command):
    Path("fight.toml").write_text('system = "zombies/mall"')
    command("run", "fight.toml").refused('extends = "zombies/mall"')


def test_a_tiny_exact_chance_does_not_read_as_none(command):
    assert command("exact", "runequest", "duel").out.split()[-2] == "<0.01%"
