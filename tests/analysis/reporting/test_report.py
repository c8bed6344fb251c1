import json
import re
from html import escape
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import oddsmith
from oddsmith.reporting import gathering
from oddsmith.reporting.baseline import difference
from oddsmith.reporting.rendering import as_markdown, coded, fenced
from oddsmith.reporting.results import Figure
from support.suites import SCRIPT, Page, arguments, contents, target, write_suite

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
ENDS = "mean", "low", "high"


def throws(**keys):
    return target(**{"scenario": "game.toml", "metric": "win", **keys})


@pytest.fixture
def game(throw):
    Path("game.toml").write_text('system = "throw"')
    write_suite(throws(), sections=[{"kind": "sweep", "scenario": "game.toml", "vary": "needs=9..12"}])


def results(folder="report"):
    return json.loads(Path(folder, "results.json").read_text("utf-8"))


def test_the_same_inputs_give_the_same_bytes_from_any_folder_on_any_threads(command, game, monkeypatch):
    assert command("report", "--threads", 1).code == 0
    first = contents("report")
    assert {"index.html", "report.md", "summary.md", "results.json", "pictures/throw-sweep-1.png"} < set(
        first
    )
    assert str(Path.cwd()).encode() not in b"".join(first.values())
    suite = Path("balance.toml").absolute()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert command("report", suite, "--out", "a/b", "--threads", 3, "--plugin", "../throw.py").code == 0
    assert contents("a/b") == first


def test_a_missed_target_opens_the_report_and_the_exit_code_is_still_0(command, throw):
    write_suite(
        throws(scenario="throw", name="Met"), throws(scenario="throw", name="Missed", between=[0.62, 0.7])
    )
    assert command("report").code == 0
    for name in ("index.html", "report.md", "summary.md"):
        text = Path("report", name).read_text("utf-8")
        assert text.index("1 of 2 targets met") < text.index("Missed") < text.index("Met")
        assert "oddsmith tune throw" in text
    assert results()["targets"][1]["mean"] == oddsmith.check()["mean"][1]


def test_one_figure_has_one_value_and_a_targets_range_is_its_commands(command, throw):
    write_suite(throws(scenario="throw", between=[0.2, 0.8]), sections=[{"kind": "run", "scenario": "throw"}])
    command("report")
    (row,), (scenario,), (section,) = (results()[key] for key in ("targets", "scenarios", "sections"))
    page = Page(Path("report/index.html").read_text("utf-8")).text
    line = re.search("oddsmith run throw --metric.*", page)[0]
    for other in (command(*arguments(line), "--json").json, scenario):
        assert [other["metrics"]["win"][key] for key in ENDS] == pytest.approx([row[key] for key in ENDS])
    assert re.search(r"\d+\.\d%", row["message"])[0] in section["findings"][0]


def test_a_table_is_whole_or_else_left_to_its_command(command, game, monkeypatch):
    sweep = {"kind": "sweep", "scenario": "game.toml", "vary": ["needs=1..14", "decoy=0..9"], "trials": 1}
    write_suite(throws(), sections=[sweep])
    monkeypatch.setattr(gathering, "_pictures", lambda _: [])
    command("report")
    assert "| 14 | 9 |" in Path("report/report.md").read_text("utf-8")
    monkeypatch.setattr(gathering, "MOST_CELLS", 500)
    command("report")
    for name in ("report.md", "index.html"):
        text = Path("report", name).read_text("utf-8")
        assert "--out table.csv" in text and "likely range" not in text


def test_an_about_shows_code_and_nothing_else_as_markup(command, game):
    write_suite(throws(), about=f"Type `{SCRIPT} | a_b` or *this*, but not `that.")
    command("report")
    html, markdown = (Path("report", name).read_text("utf-8") for name in ("index.html", "report.md"))
    for text in (html, MARKDOWN.render(markdown)):
        assert f"Type <code>{escape(SCRIPT)} | a_b</code> or *this*, but not `that." in text


def test_the_replays_are_a_typical_trial_and_the_worst(command, throw):
    write_suite(throws(scenario="throw"), games=[{"scenario": "throw", "worst": "lowest face"}])
    command("report")
    text = Page(Path("report/index.html").read_text("utf-8")).text
    typical, worst = text.split("Typical of 300 throws")[1].split("The worst of 300 throws")
    assert any(f"The die shows {face}." in typical for face in (9, 10, 11, 12))
    assert "The die shows 1." in worst
    line = next(line for line in worst.splitlines() if line.startswith("oddsmith replay"))
    assert "The die shows 1." in command(*arguments(line)).out


def test_a_zombie_named_as_a_script_appears_as_that_text(command):
    Path("fight.toml").write_text(
        f'extends = "zombies/duel"\n[bestiary."{SCRIPT}"]\ndefense = 4\nbody = 3\nspeed = 1\nreact = 0\n'
        f'[[scenes]]\nhorde = {{ "{SCRIPT}" = 2 }}'
    )
    sweep = {
        "kind": "sweep",
        "scenario": "fight.toml",
        "vary": f"bestiary.{SCRIPT}.body=2..3",
        "about": SCRIPT,
    }
    write_suite(target(scenario="fight.toml", name=SCRIPT, between=[0, 1]), sections=[sweep], title=SCRIPT)
    assert command("report").code == 0
    html, markdown = (Path("report", name).read_text("utf-8") for name in ("index.html", "report.md"))
    for page in (Page(html), Page(MARKDOWN.render(markdown))):
        assert "script" not in page.tags
        assert f"attacks {SCRIPT} " in page.text
        assert f"bestiary.{SCRIPT}.body" in page.text
        assert "rulings.zombie_attack" in page.text
    assert "table" in Page(MARKDOWN.render(markdown)).tags


@given(st.text("ab1 _*`[]()<>&#|~\\!$:.-+=\n", min_size=1, max_size=14).filter(str.strip))
def test_a_text_stays_text_in_markdown(text):
    plain = " ".join(text.split())
    for form, tags in (("{}", {"p"}), ("- {}", {"ul", "li"}), ("## {}", {"h2"})):
        page = Page(MARKDOWN.render(form.format(as_markdown(text))))
        assert (page.text.strip(), page.tags) == (plain, tags)
    assert Page(MARKDOWN.render(coded(text))).tags <= {"p", "code"}
    assert Page(MARKDOWN.render(fenced(text))).text.strip() == text.strip()


def test_a_baseline_names_the_change_and_what_it_moved(command, game):
    command("report", "--out", "old")
    assert not oddsmith.report(baseline="old").changes.moved
    Path("game.toml").write_text('system = "throw"\nneeds = 16')
    assert (
        "needs: from 11 to 16, in line 2 of game.toml"
        in command("report", "--baseline", "old/results.json").out.lower()
    )
    changes = results()["changes"]
    assert [(edit["path"], edit["before"], edit["after"]) for edit in changes["parameters"]] == [
        ("needs", "11", "16")
    ]
    assert {move["label"] for move in changes["moved"]} == {"it succeeds"}
    assert changes["moved"][0]["low"] < -0.25 < changes["moved"][0]["high"]
    assert changes["notes"] == ["“Close” went from pass to fail."]
    assert "went from pass to fail" in Path("report/summary.md").read_text("utf-8")


def test_other_dice_move_nothing_and_a_targets_own_changes_are_told(command, game):
    write_suite(throws(set={"decoy": 1}), throws(name="Gone"))
    command("report", "--out", "old")
    write_suite(throws(set={"decoy": 2}, between=[0.2, 0.6]), throws(name="New"))
    changes = oddsmith.report(baseline="old/results.json", seed=5).changes
    assert changes.compared and not changes.moved
    assert [(edit.path, edit.before, edit.after) for edit in changes.parameters] == [("decoy", "1", "2")]
    assert changes.notes == [
        "“Close” asked for 'it succeeds' at 30% to 60%, and now asks for 'it succeeds' at 20% to 60%.",
        "“New” is a new target.",
        "“Gone” is no longer a target.",
    ]


def test_a_single_trial_with_its_open_intervals_still_gives_a_report(command, game):
    assert command("report", "--trials", 1).code == 0
    assert results()["scenarios"][0]["metrics"]["face"]["high"] is None
    assert not oddsmith.report(baseline="report/results.json", trials=1).changes.moved


def test_two_errors_add_as_squares():
    before, after = Figure(label="", mean=1, low=-2, high=4), Figure(label="", mean=7, low=3, high=11)
    assert difference(before, after) == pytest.approx((6, 1, 11))


@pytest.mark.parametrize("text", ["", "[]", '{"title": "x"}', "title = 1"])
def test_a_file_that_is_no_baseline_is_refused(command, game, text):
    Path("old.json").write_text(text)
    command("report", "--baseline", "old.json").refused("old.json", "not a baseline")


def test_a_section_that_fails_leaves_the_last_report_whole(command, game):
    command("report")
    before = contents("report")
    write_suite(throws(), sections=[{"kind": "sweep", "scenario": "game.toml", "vary": "needs=20..99"}])
    command("report").refused("section 1", "needs")
    assert contents("report") == before


@pytest.mark.slow
def test_each_kind_of_section_is_reproduced_by_its_command(command):
    Path("boss.toml").write_text('extends = "zombies/boss"')
    sections = [
        {"kind": "run", "metric": "turns<=8 and wipe=0"},
        {"kind": "sweep", "vary": ["bestiary.shambler.body=2..4", "rulings.ties"]},
        {"kind": "compare", "other": "boss.toml", "change": {"party.*.cool": 3}},
        {"kind": "weights", "only": "party.cop", "metric": "hp_lost"},
        {"kind": "rulings", "only": "rulings"},
        {"kind": "rank", "family": "weapons", "who": "cop", "also": "boss.toml", "precision": 0.05},
        {"kind": "price", "add": "scenes.1.horde.hulk", "in": "scenes.1.horde.shambler", "trials": 2000},
        {"kind": "tune", "target": "wipe=10%..25%", "vary": "scenes.1.horde.shambler=10..16"},
    ]
    write_suite(
        target(), sections=[{"scenario": "zombies", "set": {"rest_hp": 2}, **s} for s in sections], seed=7
    )
    assert command("report").code == 0
    for section in results()["sections"]:
        again = command(*arguments(section["command"]))
        assert again.code == 0, again.err
        if section["kind"] == "run":
            assert section["findings"][0].split(" in ")[1].split()[0] in again.out
        else:
            assert section["findings"][0][1:-1] in again.out
