"""Why a target is missed, what to change and where."""

import json
import re
from pathlib import Path

import pytest

import oddsmith
from oddsmith.execution.differences import values_of
from oddsmith.execution.workers import Workers
from oddsmith.reporting.advice import advise
from oddsmith.suites.commands import Commands
from oddsmith.suites.judging import judge
from oddsmith.suites.reading import load_suite
from support.suites import DICE_GAME, Page, arguments, charted, target, write_suite


def throws(**keys):
    return target(**{"scenario": "game.toml", "metric": "win", "between": [0.46, 0.54], **keys})


@pytest.fixture
def harder(throw):
    """The game's own throw needs 11."""
    Path("game.toml").write_text('system = "throw"\n\nneeds = 16')


@pytest.fixture
def with_a_bonus(command):
    game = DICE_GAME.replace("game.face >= game", "game.face + game.rules.decoy - 3 >= game")
    Path("bonus.py").write_text(game)
    oddsmith.load_plugin("bonus.py")
    Path("game.toml").write_text('system = "throw"')


def test_a_changed_value_is_blamed_with_its_line_and_the_terminal_and_the_page_say_the_same(command, harder):
    write_suite(throws(), throws(name="Likewise", between=[0.4, 0.6]), trials=4000)
    row = oddsmith.check().iloc[0]
    assert row["why"].startswith("Unlike the game as it came") and "at 16 in place of 11" in row["why"]
    assert row["change"].startswith("Go back to") and "needs = 11 in line 3 of game.toml" in row["change"]
    said = " ".join(command("check").out.split())
    assert row["why"] in said and row["change"] in said
    assert command("report").code == 0
    page = Page(Path("report/index.html").read_text("utf-8")).text
    assert row["why"] in page and "One change mends both that fail" in page
    assert Path("report/pictures/throw-target-1.png").exists()
    Path("game.toml").write_text('system = "throw"\nneeds = 11')
    assert oddsmith.words(oddsmith.check().iloc[0]) in row["change"]


def test_what_changed_since_the_baseline_is_varied_besides_what_the_target_names(command, harder):
    write_suite(throws(between=[0.2, 0.3], vary="decoy=1..5"), trials=4000)
    command("report")
    Path("report/results.json").rename("baseline.json")
    Path("game.toml").write_text('system = "throw"\nneeds = 19')
    row = oddsmith.check().iloc[0]
    assert row["why"].startswith("Since the baseline") and "needs = 16" in row["change"]
    assert arguments(row["mend"])[4:8] == ["--vary", "needs=15..19", "--vary", "decoy=1..5"]


def test_a_change_that_does_no_harm_is_not_blamed(throw):
    Path("game.toml").write_text('system = "throw"\ndecoy = 7')
    write_suite(throws(between=[0.62, 0.68]), trials=10_000)
    row = oddsmith.check().iloc[0]
    assert "decoy" not in row["why"] + row["mend"]
    assert "add needs = 8 at the top of game.toml" in row["change"]


def test_two_changes_are_offered_where_neither_is_enough(with_a_bonus):
    write_suite(throws(between=[0.67, 0.73], vary=["needs=9..11", "decoy=3..5"]), trials=10_000)
    assert re.search(r"add needs = 9 .*; add decoy = 5 .* gives (69|70)\.", oddsmith.check()["change"][0])


def test_two_changes_are_drawn_alone_and_together_with_the_figure_that_is_quoted(command, with_a_bonus):
    write_suite(throws(between=[0.67, 0.73], vary=["needs=9..11", "decoy=3..5"]), trials=10_000)
    with charted() as drawn:
        change = oddsmith.report(skip_readings=True).verdicts["change"][0]
    texts = [" ".join(text.split()) for text in drawn]
    assert "both changes" in texts and sum(text.startswith("only ") for text in texts) == 2
    assert re.search(r"That gives (.*)\.$", change)[1] in texts


def test_a_change_to_the_game_comes_before_one_to_what_the_target_sets(with_a_bonus):
    write_suite(throws(set={"needs": 13}, vary=["needs=10..13", "decoy=3..6"]), trials=4000)
    assert "add decoy = 5" in oddsmith.check()["change"][0]


def test_a_moved_edge_of_a_roll_table_is_told_as_rows_that_a_file_can_hold(command):
    Path("game.toml").write_text(start := 'extends = "vehicles/one-hit"\ntable = "v1"\n')
    vary = "tables.v1.critical.from=-6..-2"
    write_suite(target("game.toml", metric="exploded", between=[0.1, 0.25], vary=vary), trials=1000)
    rows = re.findall(r'add (\w+ = "[^"]+") under \[tables.v1\]', oddsmith.check()["change"][0])
    Path("game.toml").write_text("\n".join([start, "[tables.v1]", *rows]))
    assert oddsmith.check()["verdict"][0] == "pass"


def test_the_designers_why_is_shown_only_while_the_target_is_missed(command, harder):
    write_suite(throws(why="The die is cursed.", vary="decoy", known_miss=True), trials=4000)
    for needs in (16, 11):
        Path("game.toml").write_text(f'system = "throw"\nneeds = {needs}')
        said = command("check").out + command("report").out
        texts = [said, *(each.read_text("utf-8") for each in Path("report").glob("[a-z]*.*"))]
        assert len(texts) == 5 and {"cursed" in text for text in texts} == {needs == 16}


def test_two_changes_that_share_the_blame_are_both_put_back(with_a_bonus):
    Path("game.toml").write_text('system = "throw"\nneeds = 14\ndecoy = 0')
    write_suite(throws(), trials=4000)
    change = oddsmith.check()["change"][0]
    assert re.match(r"Go back to .*: make it needs = 11 in line 2 .*; make it decoy = 3 in line 3", change)


@pytest.mark.parametrize(
    ("lines", "why", "edit"),
    [
        ("horde = { shambler = 16, hulk = 2 }", "2 hulks in place of 0", "make it hulk = 0 in line 4"),
        ("horde = { hulk = 16 }", "0 shamblers in place of 16", "add shambler = 16"),
        ('horde = { shambler = 16 }\n[formulas]\nzombie_speed = "speed + 1"', "speed + 1", '= "speed" in'),
    ],
)
def test_a_monster_added_or_swapped_and_a_rewritten_formula_are_blamed(command, lines, why, edit):
    Path("game.toml").write_text(f'system = "zombies"\nrest_hp = 7\n[[scenes]]\n{lines}')
    write_suite(target("game.toml", between=[0.05, 0.3], vary="arms=2"))  # which spares a search for others
    suite, before = load_suite("balance.toml"), values_of(oddsmith.load("zombies"))
    (verdict,) = judge(suite.targets, 0, 300, 300, Workers(1))
    advice = advise(verdict, [verdict], suite, before, Commands(Path(), Path(), 0), Workers(1))
    assert advice.why.startswith("Since the baseline") and why in advice.why
    assert advice.change.startswith("Go back to") and edit in advice.change
    assert "rest_hp" not in advice.change


def test_of_two_edited_roll_tables_only_the_one_in_play_is_blamed(command):
    Path("game.toml").write_text(
        'system = "vehicles"\n[tables.v1]\ncritical = "-5..-2"\nexplosion = "..-6"\n'
        '[tables.v2]\nglance = "0+"\ncrew_hit = "-1"\ndamage = "-2"\nserious = "-3"'
    )
    today = oddsmith.simulate("vehicles", 1000)["crew_lost"].mean()
    write_suite(target("game.toml", metric="crew_lost", between=[today - 0.25, today + 0.25]), trials=1000)
    row = oddsmith.check().iloc[0]
    assert row["change"].startswith("Go back to v2's") and "v1" not in row["why"] + row["change"]


def test_edits_to_two_targets_own_settings_are_not_called_one_change(command, throw):
    own = {"scenario": "throw", "set": {"needs": 20}, "vary": "needs=10..12"}
    write_suite(throws(**own), throws(name="Twin", **own), trials=4000)
    assert command("report").code == 0
    page = Page(Path("report/index.html").read_text("utf-8")).text
    assert page.count("needs = 11 to this target's set") >= 2 and "One change mends" not in page


def test_out_of_reach_it_gives_the_nearest(harder):
    write_suite(
        throws(between=[0.9, 1], vary="needs=14..18"),
        throws(name="Told", why="Luck.", vary="decoy"),
        trials=4000,
    )
    (why, told), (change, idle) = oddsmith.check()[["why", "change"]].to_numpy().T
    assert re.fullmatch(r"It hangs on .*: at 14, it would be 3\d\.\d%\.", why) and told == "Luck."
    assert idle.startswith("Nothing that was tried brings it nearer")
    assert (
        change.startswith("Nothing that was tried meets the target. The nearest is 3") and "at 14" in change
    )


def test_a_change_that_breaks_another_target_says_so(harder):
    write_suite(
        throws(), throws(name="Rare", between=[0.2, 0.3]), throws(name="Any", between=[0, 1]), trials=4000
    )
    assert oddsmith.check()["change"][0].endswith("But it takes “Rare” further from balance.")


def test_a_presets_value_and_a_targets_own_are_told_where_they_would_go(throw):
    own = throws(name="Own", scenario="throw", set={"needs": 20}, vary="needs=10..12")
    write_suite(throws(scenario="throw", between=[0.62, 0.68]), own, trials=10_000)
    preset, own = oddsmith.check()["change"]
    assert "add needs = 8 to a scenario that extends throw" in preset
    assert "add needs = 11 to this target's set, in balance.toml" in own


@pytest.mark.parametrize("keys", [{"metric": "face", "between": [1, 2]}, {"between": [0.25, 0.9]}], ids=str)
def test_a_miss_with_nothing_to_vary_and_a_close_call_still_get_a_chart(command, harder, keys):
    write_suite(throws(**keys), max_trials=300)
    assert command("report").code == 0
    (row,) = json.loads(Path("report/results.json").read_text("utf-8"))["targets"]
    assert row["verdict"] != "pass" and not row["mend"]
    assert Path("report/pictures/throw-target-1.png").exists()


@pytest.mark.slow
def test_a_column_that_is_reworded_is_still_compared_in_its_sections(harder):
    write_suite(throws(), sections=[{"kind": "sweep", "scenario": "game.toml", "vary": "needs=5..9"}])
    oddsmith.report("balance.toml", out="old")
    earlier = Path("old/results.json")
    compared = oddsmith.report("balance.toml", baseline=earlier).changes.compared
    assert "it succeeds at needs=5" in earlier.read_text()
    earlier.write_text(earlier.read_text().replace("it succeeds", "success"))
    assert oddsmith.report("balance.toml", baseline=earlier).changes.compared == compared > 5


def test_a_whole_monster_that_came_or_went_is_one_change(command):
    Path("game.toml").write_text('system = "zombies"\nbestiary = "monsters.csv"')
    sheet = "name,defense,body,speed,react\nshambler,4,3,1,0\n{},5,4,2,1\n"
    Path("monsters.csv").write_text(sheet.format("lurker"))
    write_suite(target("game.toml", between=[0, 1]), trials=20)
    oddsmith.report(out="old")
    Path("monsters.csv").write_text(sheet.format("boomer"))
    changes = oddsmith.report(baseline="old").changes
    added, gone = "'boomer' was added to the bestiary", "'lurker' was taken out of the bestiary"
    assert {each.words: each.where for each in changes.parameters} == dict.fromkeys(
        [added, gone], "monsters.csv"
    )
    assert changes.summary.startswith(f"{added}, {gone}, and none of")


def test_a_limit_that_moved_by_itself_says_so_and_what_is_new_is_listed_last(command):
    Path("game.toml").write_text('system = "zombies"')
    write_suite(target("game.toml", between=[0, 1]), trials=20)
    oddsmith.report(out="old")
    Path("game.toml").write_text('system = "zombies"\n[[scenes]]\nhorde = { hulk = 2, shambler = 16 }')
    limit, hulks = oddsmith.report(baseline="old").changes.parameters
    assert limit.words.startswith("The turn limit, which follows from the rest: from")
    assert (hulks.words, hulks.where) == ("Hulks: now 2", "line 3 of game.toml")
