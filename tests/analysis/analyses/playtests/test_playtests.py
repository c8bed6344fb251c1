"""`playtests`, on a game whose odds are known: a raid is lost 40 times in 100, or 70 on a stormy night."""

import math
from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import binom

import oddsmith
from oddsmith import charts
from support.places import ROOT

QUICK = {"trials": 3000}
STORMY = {"rulings.night": "stormy"}


def losses(lost, games):
    return pd.DataFrame({"lost": [True] * lost + [False] * (games - lost)})


def drawn(scenario, games, columns=("lost", "cost", "gold")):
    return oddsmith.simulate(scenario, games, detail=True)[list(columns)]


def told(frame):
    return " ".join(frame.attrs["findings"])


def test_the_models_own_games_agree_and_each_is_placed(raid):
    frame = oddsmith.playtests(raid, pd.DataFrame({"gold": [2, 7, 12, None], "lost": [0, 1, None, 0]}))
    assert frame.attrs["agrees"] is True and frame.attrs["games"] == 4
    gold = frame[frame["metric"] == "gold"]
    assert list(gold["row"]) == [2, 3, 4] and list(gold["unusual"]) == ["low", "", "high"]
    assert list(gold["below"]) == pytest.approx([0, 15 / 36, 35 / 36], abs=0.01)
    assert list(gold["above"]) == pytest.approx([35 / 36, 15 / 36, 0], abs=0.01)


def test_the_chances_of_the_readings_are_those_of_bayes_rule(raid):
    found = oddsmith.playtests(raid, losses(11, 20), trials=100_000).attrs["readings"]
    odds = {(): 0.4, ("win",): 0.39, ("dark",): 0.5, ("stormy",): 0.7}
    exact = {key: binom.pmf(11, 20, chance) for key, chance in odds.items()}
    assert {tuple(each["set"].values()): each["chance"] for each in found} == pytest.approx(
        {key: each / sum(exact.values()) for key, each in exact.items()}, abs=0.015
    )
    assert found[0]["set"] == {"rulings.night": "dark"}


def test_another_reading_is_found_and_named(raid):
    frame = oddsmith.playtests(raid, losses(70, 100))
    first = frame.attrs["readings"][0]
    assert not frame.attrs["agrees"] and frame.attrs["best_agrees"]
    assert first["set"] == STORMY and first["chance"] > 0.95
    assert "'lost' is higher at your table: 70%, against the model's 40%" in told(frame)
    assert "'stormy'" in told(frame) and "rulings." not in told(frame)


def test_two_changes_are_found_together(raid):
    games = drawn(raid.set(STORMY | {"loot": "3d6"}), 80)
    found = oddsmith.playtests(raid, games, vary="loot=1d6,3d6", **QUICK).attrs
    assert found["readings"][0]["set"] == STORMY | {"loot": "3d6"}


def test_two_changes_that_explain_nothing_alone_are_found(raid):
    few = raid.set({"cap": 40})  # only a higher cap lets the night matter, and alone it changes nothing
    assert oddsmith.playtests(few, losses(70, 100), vary="cap=100", **QUICK).attrs["best_agrees"] is False
    games = drawn(raid.set({"loot": "3d6", "disaster": 0.5}), 40)
    found = oddsmith.playtests(raid, games, vary=["loot=3d6", "disaster=0.5"], **QUICK).attrs
    assert found["readings"][0]["set"] == {"loot": "3d6", "disaster": 0.5} and found["best_agrees"]


def test_it_says_when_no_reading_explains_them(raid):
    frame = oddsmith.playtests(raid, drawn(raid.set({"loot": "1d6"}), 20), **QUICK)
    assert not frame.attrs["agrees"] and not frame.attrs["best_agrees"]
    assert "'gold' is lower" in told(frame) and "readings tried explains them" in told(frame)


def test_too_few_games_are_told_how_many_would_do(raid):
    frame = oddsmith.playtests(raid, losses(3, 4), vary="rulings.ties=lose", trials=100_000)
    needed = frame.attrs["games_needed"]
    assert frame.attrs["agrees"] and "too few games to tell" in told(frame)
    # So many stormy nights give odds of 19 to 1 against dark ones about four times in five.
    least = (math.log(19) - needed * math.log(0.3 / 0.5)) / math.log(0.7 / 0.5 / (0.3 / 0.5))
    assert 0.75 < binom.sf(least, needed, 0.7) < 0.88
    assert "About 200 games would show an error of 10 points" in told(frame)


def test_a_reading_that_leaves_the_columns_alone_is_not_weighed(raid):
    found = oddsmith.playtests(raid, drawn(raid, 10, ["gold"]), **QUICK).attrs
    assert [(each["set"], each["chance"]) for each in found["readings"]] == [({}, 1)]
    assert STORMY in found["not_told"] and found["games_needed"] is None


def test_a_column_with_the_right_average_may_still_be_off(raid):
    frame = oddsmith.playtests(raid, pd.DataFrame({"gold": [7] * 20}), **QUICK)
    assert not frame.attrs["agrees"] and "'gold' is spread otherwise" in told(frame)


@pytest.mark.parametrize("instead", ["crew_hit", "serious"])
def test_a_column_of_names_may_be_off(instead):
    games = drawn("vehicles", 100, ["first_result"])
    assert oddsmith.playtests("vehicles", games, **QUICK).attrs["agrees"]
    games.loc[:59] = games.loc[:59].astype(str).replace("damage", instead).to_numpy()
    assert "'the first shot's result' is spread otherwise" in told(
        oddsmith.playtests("vehicles", games, **QUICK)
    )


def test_a_value_that_cannot_be_is_named(raid):
    games = drawn(raid, 200)
    games.loc[5, "cost"] = 7
    frame = oddsmith.playtests(raid, games, **QUICK)
    assert not frame.attrs["agrees"] and list(frame.loc[frame["unusual"] == "impossible", "row"]) == [7]
    assert "Cell B7 has 7 for 'cost', which in this scenario is at most 6" in told(frame)


@pytest.mark.parametrize(
    ("row", "why"), [((False, 4, 7), "its results seldom go together"), ((False, 0, 13), "'gold' is 13")]
)
def test_a_game_that_the_model_never_gives_is_named(raid, row, why):
    games = drawn(raid, 12)
    games.loc[3] = row
    frame = oddsmith.playtests(raid, games)
    assert not frame.attrs["agrees"]
    assert f"Row 5 is as odd as hardly any of the model's raids: {why}" in told(frame)


def test_a_column_that_repeats_another_is_no_more_evidence(raid):
    once = losses(14, 20)
    twice = once.assign(cost=[1, 2, 3, 4, 5, 6, 3] * 2 + [0] * 6)
    first, second = (oddsmith.playtests(raid, each).attrs["readings"][0] for each in (once, twice))
    assert first["set"] == second["set"] and first["chance"] == pytest.approx(second["chance"], abs=0.04)


def test_the_columns_of_single_characters_count(raid):
    games = drawn(raid, 20, ["coin0_heads", "coin1_heads"])
    assert oddsmith.playtests(raid, games, **QUICK).attrs["agrees"]
    assert "'coin1 heads' is higher" in told(oddsmith.playtests(raid, games.assign(coin1_heads=1), **QUICK))


def test_blanks_that_stand_for_none_are_pointed_out(raid):
    games = drawn(raid, 30)
    frame = oddsmith.playtests(raid, games.assign(cost=games["cost"].replace(0, None)), **QUICK)
    assert "Where 'cost' was 0 or no, write that" in told(frame)


def test_a_game_that_goes_on_past_the_cap_counts_as_a_time_out(curve):
    games = pd.DataFrame({"turns": [1] * 8 + [130, 250]})
    frame = oddsmith.playtests(curve.set({"stall": 0.2}), games, **QUICK)
    assert frame.attrs["agrees"] and "timed out in the model" in told(frame)
    assert not oddsmith.playtests(curve, games, **QUICK).attrs["agrees"]
    with pytest.raises(oddsmith.BadInput, match="Raise the cap"):
        oddsmith.playtests(curve.set({"stall": 0.9}), games, **QUICK)


def test_measures_to_the_inch_agree_with_exact_ones():
    games = drawn("scatter/mortar", 100, ["x", "y", "distance"]).round()
    assert oddsmith.playtests("scatter/mortar", games, **QUICK).attrs["agrees"]


def test_neither_threads_nor_the_order_of_the_games_change_it(raid):
    games = drawn(raid, 30).astype(float)
    games.loc[::3, "gold"] = games.loc[::4, "cost"] = None
    first = oddsmith.playtests(raid, games, threads=1, **QUICK).attrs
    second = oddsmith.playtests(raid, games.iloc[::-1, ::-1], threads=3, **QUICK).attrs
    assert [first[key] for key in ("fit", "readings")] == [second[key] for key in ("fit", "readings")]


def test_the_chart_has_a_mark_for_each_value(raid):
    frame = oddsmith.playtests(raid, drawn(raid, 9), **QUICK)
    *panels, readings = charts.playtests(frame)
    assert [sum(len(line.get_xdata()) for line in panel.lines) for panel in panels] == [9, 9, 9]
    assert "the scenario as it is" in " ".join(text.get_text() for text in readings.texts)
    assert "games agree with the model" in frame._repr_html_()


@pytest.fixture
def folder(raid, command):
    Path("raid.toml").write_text('system = "raid"\n# ours\npower = 5\n')
    losses(70, 100).to_csv("stormy.csv", index=False)
    losses(5, 10).to_csv("few.csv", index=False)


def test_the_command_gives_its_json(folder, command):
    found = command("playtests", "raid.toml", "stormy.csv", "--json").json
    assert found["agrees"] is False and found["readings"][0]["set"] == STORMY
    chances = [each["chance"] for each in found["readings"]]
    assert chances == sorted(chances, reverse=True) and sum(chances) == pytest.approx(1)
    assert command("playtests", "raid.toml", "few.csv").out.startswith("raid.toml: your 10 games agree")


def test_write_saves_a_reading_only_if_it_is_clearly_better(folder, command):
    assert command("playtests", "raid.toml", "stormy.csv", "--write", "raid.toml").code == 0
    assert oddsmith.load("raid.toml").rulings.night == "stormy" and "# ours" in Path("raid.toml").read_text()
    said = command("playtests", "raid", "few.csv", "--write", "same.toml").err
    assert oddsmith.load("same.toml") == oddsmith.load("raid") and "no other reading fits clearly" in said


def test_nothing_of_the_designers_is_written_over(folder, command, played):
    Path("notes.toml").write_text("# mine\n")
    sheet = Path("few.csv").read_text()
    command("playtests", "raid", "few.csv", "--write", "notes.toml").refused("already there")
    command("playtests", "raid", "few.csv", "--out", "few.csv").refused("few.csv")
    command("playtests", "raid", "few.csv", "--vary", "salt=1..500").refused("the limit is 100")
    assert Path("few.csv").read_text() == sheet and not played


def test_a_written_tactic_is_not_written_over(command):
    plugin, mine = (
        ("--plugin", ROOT / "examples/pig.py"),
        'system = "pig"\n[tactics.first]\nhold = "total > 80"\n',
    )
    Path("pig.toml").write_text(mine)
    pd.DataFrame({"first_wins": [1, 0] * 30}).to_csv("games.csv", index=False)
    refused = command("playtests", "pig.toml", "games.csv", *plugin, "--trials", 3000, "--write", "pig.toml")
    assert refused.code == 2 and "left alone" in refused.err and Path("pig.toml").read_text() == mine
    command("playtests", "pig.toml", "games.csv", *plugin, "--trials", 3000, "--write", "new.toml")
    assert 'first = "hold_at_20"' in Path("new.toml").read_text()


def test_it_is_a_section_of_a_report(folder, command, played):
    suite = """
[[target]]
name = "fair"
scenario = "../raid.toml"
metric = "lost"
between = [0.1, 0.9]
[[section]]
kind = "playtests"
scenario = "../raid.toml"
"""
    Path("suite").mkdir()
    Path("suite/balance.toml").write_text(f'{suite}sheet = "lost.csv"\n')
    command("report", "suite/balance.toml", "--out", "report").refused("section 1", "lost.csv")
    assert not played
    Path("suite/balance.toml").write_text(f'{suite}sheet = "../stormy.csv"\n')
    assert command("report", "suite/balance.toml", "--out", "report").code == 0
    page = Path("report/index.html").read_text("utf-8")
    assert "100 games do not agree" in page and "oddsmith playtests ../raid.toml ../stormy.csv" in page
