"""Which tactic a side plays is one of our assumptions. What a written one says is no stat of the game."""

import re
from pathlib import Path

import pytest

import oddsmith
from oddsmith.execution.differences import changes_in_words
from oddsmith.starter.scenarios import write_scenario
from oddsmith.suites import remedies
from support.suites import target, write_suite

MINE = """
extends = "zombies/duel"

[tactics.party]
like = "careful"
caution = 0.5
target = "usual + caution * danger"

[playbook.careful]
like = "nearest"
nerve = 3
retreat = "hp <= nerve and turn > 1"
"""


@pytest.fixture
def mine(command):
    Path("mine.toml").write_text(MINE)
    return oddsmith.load("mine.toml")


def of_tactics(paths):
    return {path for path in paths if path.startswith(("tactics", "playbook"))}


def test_rulings_ranks_careless_play_first():
    frame = oddsmith.rulings("zombies", only=["tactics", "rulings.ties"], trials=300)
    assert frame[["path", "value", "to"]].values.tolist()[0] == ["tactics.party", "sensible", "nearest"]
    assert frame.attrs["findings"][0].startswith(
        "What matters most is the party's tactic. With 'nearest' in place of "
    )


def test_rulings_weighs_a_written_tactic_as_a_whole(mine):
    frame = oddsmith.rulings(mine, "turns", trials=100)
    assert of_tactics(frame["path"]) == {"tactics.party", "tactics.horde"}
    party = frame[frame["path"] == "tactics.party"].set_index("to")
    assert (set(party["value"]), set(party.index)) == ({"your own"}, {"sensible", "nearest", "careful"})
    assert (
        party.loc["nearest", "after"]
        == oddsmith.simulate(mine.set({"tactics.party": "nearest"}), 100)["turns"].mean()
    )


@pytest.mark.slow
def test_named_values_are_moved_only_on_request(mine):
    assert not of_tactics(oddsmith.weights(mine, trials=10)["path"])
    assert not of_tactics(lever.parameter.path for lever in remedies._candidates(mine, ()))
    asked = oddsmith.weights(mine, only=["tactics", "playbook"], trials=10)
    assert set(asked["path"]) == {"tactics.party.caution", "playbook.careful.nerve"}


def test_a_tactic_has_the_named_values_of_its_base_and_room_for_any_formula(mine):
    assert (mine.get("tactics.party.nerve"), mine.get("tactics.party.weapon")) == (3, None)
    swept = oddsmith.sweep(mine.set({"tactics.party": "careful"}), {"tactics.party.nerve": [0, 30]}, "wipe")
    assert swept["mean"][0] > swept["mean"][1]
    with pytest.raises(oddsmith.BadInput, match="Did you mean 'nerve'"):
        mine.get("tactics.party.nerv")


def test_tune_may_keep_a_written_tactic_and_sees_what_each_name_brings_into_play(mine):
    vary = {"playbook.careful.nerve": [0, 3, 30], "tactics.party": None}
    answer = oddsmith.tune(mine, {"turns": (0, 1000)}, vary, skip_readings=True)
    assert answer.attrs["solutions"][0]["changes"] == {}
    vary["tactics.party"] = ["sensible", "careful", "nearest"]
    answer = oddsmith.tune(
        mine.set({"tactics.party": "sensible"}), {"turns": (0, 1000)}, vary, skip_readings=True
    )
    assert "in play" not in " ".join(answer.attrs["findings"])


def test_writing_a_tactic_out_is_one_change():
    named = oddsmith.load("zombies")
    said = changes_in_words(named, named.set({"tactics.party.retreat": "hp < 3"}))
    assert said == "the party's tactic changed from 'sensible' to 'sensible' with retreat = hp < 3"


def test_the_report_lists_the_tactics_that_it_rests_on(mine):
    write_suite(target(scenario="mine.toml", between=[0, 1]), trials=50)
    oddsmith.report()
    rows = re.findall(r"\| the (\w+)'s tactic \| (.*?) \|", Path("report/report.md").read_text("utf-8"))
    assert dict(rows) == {
        "party": r'{ like = "careful", caution = 0.5, target = "usual + caution \* danger" }',
        "horde": "mindless",
    }


def test_explore_has_a_menu_of_tactics(mine):
    panel = oddsmith.explore(mine, "tactics.party", "tactics.party.caution", trials=10)
    menu = panel.controls["tactics.party"]
    assert [name for name, _ in menu.options] == ["your own", "sensible", "nearest", "careful", "random"]
    menu.value = "nearest"
    assert panel.scenario.get("tactics.party") == "nearest"
    menu.index = 0
    assert panel.scenario == mine


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_tactics_come_back_from_sheets_and_data_sets(mine, suffix):
    sheets = {table: f"{table}.{suffix}" for table in ("tactics", "playbook")}
    for table, file in sheets.items():
        oddsmith.export(mine, table, file)
    assert oddsmith.load({"extends": "zombies/duel", **sheets}).to_data() == mine.to_data()
    assert oddsmith.load(oddsmith.simulate(mine, 2)) == mine


def test_a_new_folder_keeps_written_tactics_or_else_offers_one(mine):
    Path("own").mkdir()
    write_scenario(mine, Path("own"))
    assert oddsmith.load("own/scenario.toml").to_data() == mine.to_data()
    write_scenario(oddsmith.load("zombies"), Path())
    text = Path("rules.toml").read_text("utf-8").replace('party = "sensible"', 'party = "mine"')
    Path("rules.toml").write_text(re.sub(r"(?m)^# (\[playbook|like =|target =)", r"\1", text), "utf-8")
    assert not oddsmith.simulate("scenario.toml", 20).equals(oddsmith.simulate("zombies", 20))
