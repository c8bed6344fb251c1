"""`exact` on a designer's own game, as the command and in Python. Examples are run from the docs."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

import oddsmith
from oddsmith import BadInput, charts
from oddsmith_sim.engine import register
from support.places import ROOT
from support.small_games import PARLOUR
from support.suites import write_suite

PAGE = (ROOT / "docs" / "exact.md").read_text("utf-8")
RISK, UNMARKED, FORGETFUL = (
    each.split("\n", 1) for each in re.findall(r"```console\n\$ (.*?)```", PAGE, re.DOTALL)
)
CRAPS = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "own-game.md").read_text("utf-8"), re.DOTALL)[0]
PIG = ROOT / "examples" / "pig.py"


def marked(line):
    """The tutorial's craps, with this as the first line of its loop."""
    game = re.sub(
        r"(?m)^        while .*\n", rf"\g<0>            {line}\n", re.sub(r"(?m)^ +position\(.*\n", "", CRAPS)
    )
    return game.replace(" rekey,", " rekey, position,", 1)


@pytest.fixture
def plain(monkeypatch):
    monkeypatch.setenv("ODDSMITH_UNCOMPILED", "1")
    monkeypatch.setattr("oddsmith.execution.odds._TRIALS", {False: 200})
    monkeypatch.setattr("oddsmith.execution.odds.checks._WORK", {False: 15_000})


@pytest.fixture
def craps(command, plain):
    Path("craps.py").write_text(marked("position(game, point)"))
    return lambda *more: command("exact", "craps", "--plugin", "craps.py", *more)


def test_the_line_that_craps_is_told_to_add_gives_244_in_495(command, plain):
    Path("craps.py").write_text(CRAPS)
    refusal = command(*shlex.split(UNMARKED[0])[1:])
    refusal.refused(*re.split(r"line \d+", UNMARKED[1]))
    Path("craps.py").write_text(marked(refusal.err.splitlines()[-1].strip()))
    out = command(*shlex.split(UNMARKED[0])[1:]).out
    assert "244 in 495" in out and "557/165" in out and "25 or more" in out
    assert re.search(r"throws is followed up to \d+\. It goes further less than once", out)


def test_a_mark_without_the_point_is_an_error(command, plain):
    Path("forgetful.py").write_text(marked("position(game)"))
    command(*shlex.split(FORGETFUL[0])[1:]).refused(*re.split(r"\d+", FORGETFUL[1]))


def test_risk_with_no_mark_is_solved_when_small_and_told_the_line_when_large(command, plain):
    Path("risk.py").write_text(
        re.sub(r"(?m)^ +position\(.*\n", "", (ROOT / "examples/risk.py").read_text("utf-8"))
    )

    def battle(attackers, defenders):
        sizes = f"attackers={attackers}", "--set", f"defenders={defenders}"
        return command("exact", "risk", "--plugin", "risk.py", "--set", *sizes)

    assert "5 in 12" in battle(1, 1).out
    battle(10, 10).refused("too large", "\n        position(game, attackers, defenders)\n")


def test_json_a_table_and_a_chart(craps):
    asked = "--metric", "win", "--metric", "win and throws = 1", "--metric", "throws"
    found = craps(*asked, "--json", "--out", "odds.csv", "--chart", "odds.svg").json["metrics"]
    assert [each["mean"] for each in found.values()] == pytest.approx(
        [244 / 495, 8 / 36, 557 / 165], rel=1e-14
    )
    assert found["throws"]["distribution"][0] == {"value": 1, "chance": pytest.approx(1 / 3)}
    saved = pd.read_csv("odds.csv", comment="#")
    assert saved.groupby("metric")["chance"].sum().tolist() == pytest.approx([1, 1, 1])
    assert Path("odds.svg").stat().st_size > 5000


def test_slips(craps):
    craps("--metric", "wn").refused("win")
    craps("points").refused("columns")
    craps("--seconds", "0").refused("above 0")
    craps("--trials", "0").refused("trials must be")


def test_in_python_it_is_a_frame_that_can_be_charted(throw, plain):
    odds = oddsmith.exact(oddsmith.load("throw").set({"needs": 16}), trials=70, seed=1, threads=1)
    assert odds.attrs["simulated"] == 70
    assert odds.query("metric == 'win' and value == 1")["chance"].item() == pytest.approx(0.25)
    chances, faces = charts.exact(odds)
    assert [bar.get_width() for bar in chances.patches] == pytest.approx([0.25])
    assert [bar.get_height() for bar in faces.patches] == pytest.approx([0.05] * 20)
    assert "1 in 4" in odds._repr_html_()


@pytest.mark.slow
def test_a_suite_has_exact_targets_and_a_section(throw, plain, command):
    target = {"name": "Fair", "scenario": "throw", "metric": "exact.win", "between": [0.4999, 0.5001]}
    write_suite(target, sections=[{"kind": "exact", "scenario": "throw", "title": "What are the odds?"}])
    assert command("check", "balance.toml", "--plugin", "throw.py").code == 0
    assert command("report", "balance.toml", "--plugin", "throw.py", "--out", "site").code == 0
    assert "1 in 2" in Path("site/report.md").read_text("utf-8")


def test_tactics_are_followed_unless_they_choose_at_random(plain):
    pig = oddsmith.load(oddsmith.load_plugin(PIG)[0].name).set({"goal": 3})
    # A player wins at once on a 3 or more, or on a 2 and then anything but a 1.
    turn = 4 / 6 + 1 / 6 * 5 / 6
    assert oddsmith.exact(pig).attrs["metrics"]["first_wins"]["mean"] == pytest.approx(1 / (2 - turn))
    with pytest.raises(BadInput, match=r"tactics\.second chooses its move at random"):
        oddsmith.exact(pig.set({"tactics.second": "random"}))


def test_a_house_rules_chance_is_followed(plain):
    changes = {"max_shots": 1, "weapon.kind": "sniper", "formulas.sniper_roll": "if(chance(30%), 99, 0)"}
    found = oddsmith.exact(oddsmith.load("vehicles").set(changes), metric="first_result=headshot")
    assert found["chance"].tolist() == pytest.approx([0.7, 0.3])


@pytest.mark.slow
def test_a_house_rule_that_keeps_a_count_past_a_mark_is_refused(command, plain):
    page = (ROOT / "docs" / "own-game.md").read_text("utf-8")
    duel = re.search(r"`duel.py`:\s+```py\n(.*?)```", page, re.DOTALL)[1].replace(
        " rekey,", " rekey, position,", 1
    )
    mark = "        position(duel, red.hp, blue.hp)\n"
    Path("duel.py").write_text(re.sub(r"(?m)^ +duel.rounds \+= 1\n", rf"{mark}\g<0>", duel))
    Path("rage.toml").write_text(
        'system = "duel"\nred = { hp = 4, powers = ["rage"] }\nblue.hp = 4\n'
        '[powers.rage]\nwhen = "is struck"\nif = "chance(50%)"\ndo = "hurt(attacker, 1)"\nuses = 1\n'
    )
    command("exact", "rage.toml", "--plugin", "duel.py").refused("house rules keep count", "No mark can name")


def test_a_count_that_is_cut_off_shows_only_what_is_known(plain, monkeypatch):
    duel = oddsmith.load(register(PARLOUR).name).set({"game": "duel", "size": 1})
    # Each blow misses two times in three, and each miss costs a point.
    assert ">6e-14<" in oddsmith.exact(duel, metric="score <= -75")._repr_html_()
    monkeypatch.setattr("oddsmith.execution.odds.chains.MOST_VALUES", 3)
    shown = oddsmith.exact(duel, metric="score")._repr_html_()
    assert re.findall(r"[\d.]+%", shown)[-4:] == ["22.22%", "55.56%", "33.33%", "33.33%"]


def test_a_built_in_game_that_is_too_large_says_so(command):
    result = command("exact", "zombies")
    assert result.code == 0 and "too large" in result.out and "position(" not in result.out


@pytest.mark.slow
def test_risk_ten_against_ten_is_as_on_the_page(command):
    shutil.copy(ROOT / "examples" / "risk.py", ".")
    assert command(*shlex.split(RISK[0])[1:]).out == RISK[1]
    mean = command(*shlex.split(RISK[0])[1:], "--json").json["metrics"]["win"]["mean"]
    assert f"{mean:.12f}" == "0.567592872135"


@pytest.mark.slow
def test_the_first_player_wins_pig_as_often_as_the_page_says(command):
    out = command("exact", "pig", "--plugin", PIG, "--seconds", 100).out
    assert "53.47%" in PAGE and "the first player wins is 53.47%" in out
