import json
import shlex
from pathlib import Path

import pandas as pd
import pytest
from matplotlib import pyplot

import oddsmith

ACE = "crew.ace.skill"
TUNE = "tune", "heist", "--target", "win=0.675..0.705", "--vary", f"{ACE}=0..20"


def target(name, scenario, metric, between, more=""):
    head = f'[[target]]\nname = "{name}"\nscenario = "{scenario}"\n'
    return f'{head}metric = "{metric}"\nbetween = {between}\n{more}\n'


@pytest.fixture
def suite(command):
    Path("crew.toml").write_text('system = "heist"\n\n[crew.ace]\nskill = 5  # our best\n')
    Path("vault.toml").write_text('extends = "crew.toml"\nlock = 2\n')
    text = target("Shops are easy", "crew.toml", "win", [0.8, 1]) + target(
        "Vaults", "vault.toml", "win", [0.45, 0.55]
    )

    def write(more=""):
        Path("balance.toml").write_text(text + more)

    write()
    return write


def test_json_has_the_fixed_shape(command):
    first = command(*TUNE, "--vary", "lock=0..1", "--json").json["solutions"][0]
    assert first["set"] == {ACE: 7, "lock": 0}
    assert (
        0.675
        <= first["metrics"]["win"]["low"]
        < first["metrics"]["win"]["mean"]
        < first["metrics"]["win"]["high"]
    )


def test_the_answer_is_told_and_can_be_pasted(command):
    out = command(*TUNE).out
    assert out.startswith(
        "heist: the smallest change that meets the target is the ace's skill at 7 in place of 5\n"
    )
    assert "67.5% to 70.5%" in out and " miss" in out
    options = shlex.split(next(line for line in out.splitlines() if line.startswith("To try it:")))[3:]
    assert command("run", "heist", *options, "--json").json["metrics"]["win"]["mean"] == pytest.approx(
        0.69, abs=0.01
    )


def test_nothing_fits_exits_with_1_and_writes_nothing(command):
    arguments = "tune", "heist", "--target", "win=0.9..0.95", "--vary", f"{ACE}=3..7", "--write", "t.toml"
    told, data = command(*arguments), command(*arguments, "--json")
    assert (told.code, data.code) == (1, 1) and not Path("t.toml").exists()
    assert "no setting meets the target" in told.out and "nearest" in told.out
    assert json.loads(data.out)["solutions"] == [] and json.loads(data.out)["nearest"][0]["set"] == {ACE: 7}


def test_a_path_with_no_values_and_a_weight(command):
    arguments = (
        "tune",
        "heist",
        "--target",
        "win=0.58..0.61",
        "--vary",
        ACE,
        "--vary",
        "crew.bob.skill",
        "--json",
    )
    assert command(*arguments).json["solutions"][0]["changes"] == {ACE: 6}
    assert command(*arguments, "--weight", f"{ACE}=9").json["solutions"][0]["changes"] == {
        "crew.bob.skill": 9
    }


def test_a_target_on_another_scenario(command, suite):
    arguments = "--target", "win=80%..", "--target", "vault.toml: win=45..55%", "--vary", f"{ACE}=0..20"
    (solution,) = command("tune", "crew.toml", *arguments, "--json").json["solutions"]
    assert solution["set"] == {ACE: 10} and list(solution["metrics"]) == ["win", "vault.toml: win"]


@pytest.mark.parametrize(
    ("text", "fragment"),
    [
        ("win", "METRIC=LOW..HIGH"),
        ("win<=0.2", "METRIC=LOW..HIGH"),
        ("win=0.2", "cannot read the band"),
        ("win=0.1...2", "cannot read the band"),
        ("win=0.1..20%", "cannot read the band"),
        ("win=nan..1", "cannot read the band"),
        ("win=0,1..0,2", "cannot read the band"),
        ("win=..", "both ends are open"),
        ("win=0.3..0.2", "reversed"),
        ("win=0.3..0.3", "no width"),
        ("win=10..20", "is a chance"),
        ("wins=0.1..0.2", "Did you mean 'win'"),
        ("lost.toml: win=0.1..0.2", "no such file"),
    ],
)
def test_a_bad_target(command, text, fragment):
    command("tune", "heist", "--target", text, "--vary", ACE).refused(fragment)


@pytest.mark.parametrize(
    ("more", "fragment"),
    [
        ("--target win=0.1..0.2", "given twice"),
        ("--vary crew.ace.skil", "Did you mean 'skill'"),
        ("--vary crew.*.skill", "both vary"),
        ("--vary lock=0..99", "lock"),
        ("--weight lock=2", "is not varied"),
        (f"--weight {ACE}=0", "above 0"),
        (f"--weight {ACE}=heavy", "above 0"),
        ("--solutions 0", "solutions must be"),
        ("--trials 5 --precision 0.1", "not both"),
        ("--precision 1e-9", "more than the limit"),
        ("--precision 0.01 --metric loot", "no target is on"),
        ("--write tuned.csv", ".toml"),
        ("--write nowhere/tuned.toml", "no folder"),
        ("--suite", "or else a suite"),
    ],
)
def test_bad_options(command, more, fragment):
    command(*TUNE, *more.split()).refused(fragment)


def test_missing_parts(command):
    command("tune").refused("name a scenario")
    command("tune", "heist", "--vary", ACE).refused("at least one --target")
    command("tune", "heist", "--target", "win=0..0.1").refused("--vary PATH")


def test_a_suite_is_met_at_once_and_then_passes_its_check(command, suite):
    assert command("check").code == 1
    result = command("tune", "--suite", "--vary", f"{ACE}=0..20", "--write", "crew.toml", "--json")
    assert [list(each["metrics"]) for each in result.json["solutions"]] == [["Shops are easy", "Vaults"]]
    assert "note:" not in result.err and "skill = 10  # our best" in Path("crew.toml").read_text()
    assert command("check").code == 0


def test_a_suite_s_own_paths_and_known_misses(command, suite):
    suite(target("Rich", "crew.toml", "loot", [50, 60], f'known_miss = true\nvary = "{ACE}=0..20"'))
    result = command("tune", "--suite", "balance.toml")
    assert (
        result.code == 0
        and "at 10 in place of 5" in result.out
        and "left out unless you add --known-misses: Rich" in result.out
    )
    assert command("tune", "--suite", "--known-misses").code == 1


def test_what_a_target_sets_stays(command, suite):
    suite(target("A novice", "crew.toml", "win", [0.1, 0.15], f'set = {{ "{ACE}" = 0 }}'))
    assert command("tune", "--suite", "--vary", f"{ACE}=0..20", "--json").json["solutions"][0]["set"] == {
        ACE: 10
    }


def test_a_miss_that_no_path_reaches_is_named(command, suite):
    suite(target("Duels are deadly", "zombies/duel", "wipe", [0.9, 1]))
    result = command("tune", "--suite", "--vary", f"{ACE}=0..20")
    assert result.code == 1 and "No varied stat is in the scenario of 'Duels are deadly'" in result.out


def test_a_scenario_that_the_written_file_does_not_reach_is_named(command, suite):
    Path("vault.toml").write_text('system = "heist"\nlock = 2\n')
    result = command("tune", "--suite", "--vary", f"{ACE}=0..20", "--write", "crew.toml")
    assert result.code == 0 and "note: vault.toml" in result.err and "note: crew.toml" not in result.err
    command("tune", "--suite", "--vary", ACE, "--write", "new.toml").refused("are or extend")


def test_the_command_that_check_prints_mends_the_miss(command):
    Path("balance.toml").write_text(target("Likely", "heist", "win", [0.65, 0.8], "set = { lock = 0.1 }"))
    line = next(line for line in command("check").out.splitlines() if "oddsmith tune" in line)
    assert command(*shlex.split(line.partition("oddsmith ")[2]), "--json").json["solutions"]


def test_table_and_chart(command):
    assert command(*TUNE, "--out", "t.csv", "--chart", "t.svg").code == 0
    assert pd.read_csv("t.csv")[ACE].tolist() == [7] and Path("t.svg").stat().st_size > 1000


def test_the_chart_has_a_panel_a_target_in_the_axes_given(heist):
    odd = heist.set({"crew.ace.name": "$5 $tiff"})
    frame = oddsmith.tune(odd, ["loot=..20", "win=0.65..0.7"], {"crew.$5 $tiff.skill": "0..20"})
    figure, ax = pyplot.subplots()
    missed, met = oddsmith.charts.tune(frame, ax=ax)
    assert missed.figure is figure and (missed.get_title("left"), met.get_title("left")) == (
        "gets away",
        "loot",
    )
    assert [text.get_text() for text in missed.get_yticklabels()] == [
        "today",
        "$5 $tiff's skill at 7 in place of 5",
    ]
    pyplot.close(figure)
