"""`playtests`, on a game whose odds are known: a raid is lost 40 times in 100, or 70 on a stormy night."""

import math
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import oddsmith
from oddsmith import charts
from oddsmith.analyses.playtests.readings import as_meant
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
    assert "The chance of losing is higher at your table: 70%, against the model's 40%" in told(frame)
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
    assert "The gold is lower" in told(frame) and "readings tried explains the games" in told(frame)
    near = oddsmith.playtests(raid, losses(100, 100), **QUICK)
    assert charts.playtests(near)[-1].get_title("left").startswith("No reading fits")


def test_too_few_games_are_told_how_many_would_do(raid):
    frame = oddsmith.playtests(raid, losses(3, 4), vary="rulings.ties=lose", trials=100_000)
    needed, first, *others = frame.attrs["games_needed"], *frame.attrs["readings"]
    assert frame.attrs["agrees"] and "too few games to tell" in told(frame)
    # So many stormy nights give odds of 19 to 1 against dark ones about four times in five.
    soon = math.ceil(max(each["games"] for each in others))
    least = (math.log(19) - soon * math.log(0.3 / 0.5)) / math.log(0.7 / 0.5 / (0.3 / 0.5))
    assert first["set"] == STORMY and 0.75 < binom.sf(least, soon, 0.7) < 0.88
    # But the night may be dark or clear, which are harder to tell apart.
    odds, hits = np.array([0.4, 0.5, 0.7]), np.arange(needed - 3)[:, None]
    joint = binom.pmf(3, 4, odds) * binom.pmf(hits, needed - 4, odds)
    settled = joint[joint.max(axis=1) >= 0.9 * joint.sum(axis=1)].sum() / joint.sum()
    assert needed > soon and 0.74 < settled < 0.88


def test_what_could_hide_is_exact_for_a_rare_result(raid):
    found = told(oddsmith.playtests(raid.set({"disaster": 0.006}), pd.DataFrame({"ruined": [0] * 12})))
    most = int(re.search(r"anything from 0% to (\d+)%", found)[1]) / 100
    assert binom.sf(1, 12, most) == pytest.approx(0.8, abs=0.02)  # it takes two to show


def test_an_average_that_luck_does_not_allow_is_not_said_to_fit(raid):
    games = drawn(raid, 12, ["lost", "coin0_heads", "coin1_heads"]).assign(gold=[5, 6, 8, 3, 7, 4] * 2)
    found = oddsmith.playtests(raid, games, **QUICK).attrs
    gold = next(each for each in found["results"] if each["metric"] == "gold")
    assert gold["yours"] < gold["expected"][0] and gold["verdict"] == "may be lower"


def test_a_reading_that_cannot_give_a_value_has_no_chance():
    games = drawn("vehicles/v1", 40, ["shots", "passengers_lost"])
    games.loc[3, "passengers_lost"] = 5
    found = oddsmith.playtests("vehicles/v1", games, vary="vehicle.passengers=5", **QUICK).attrs
    assert all(each["set"].get("vehicle.passengers") == 5 for each in found["readings"] if each["chance"])


def test_fractions_may_be_rounded_unevenly():
    possible = np.array([0, 10 / 7, 10 / 3, 20 / 3])
    noted = np.array([3.3, 6.67, 1.42857142857143, 0, 3.4, 9, np.nan])
    assert as_meant(noted, possible) == pytest.approx([10 / 3, 20 / 3, 10 / 7, 0, 3.4, 9, np.nan], 0, 0, True)


def test_other_set_ups_and_other_headings_are_pointed_out(raid):
    games = pd.DataFrame({"Players": [3, 4], "gold": [7, 8], "routed": [0, 1]})
    found = told(oddsmith.playtests(raid, games, **QUICK))
    assert "'Players' differs from game to game" in found and "'routed'. If you mean 'lost'" in found


def test_a_reading_that_leaves_the_columns_alone_is_not_weighed(raid):
    found = oddsmith.playtests(raid, drawn(raid, 10, ["gold"]), **QUICK).attrs
    assert [(each["set"], each["chance"]) for each in found["readings"]] == [({}, 1)]
    assert STORMY in found["not_told"] and found["games_needed"] is None


def test_a_column_with_the_right_average_may_still_be_off(raid):
    frame = oddsmith.playtests(raid, pd.DataFrame({"gold": [7] * 20}), **QUICK)
    assert not frame.attrs["agrees"] and "the gold is spread otherwise" in told(frame)


@pytest.mark.parametrize("instead", ["crew_hit", "serious"])
def test_a_column_of_names_may_be_off(instead):
    games = drawn("vehicles", 100, ["first_result"])
    assert oddsmith.playtests("vehicles", games, **QUICK).attrs["agrees"]
    games.loc[:59] = games.loc[:59].astype(str).replace("damage", instead).to_numpy()
    assert "the first shot's result is spread otherwise" in told(
        oddsmith.playtests("vehicles", games, **QUICK)
    )


def test_a_value_that_cannot_be_is_named(raid):
    games = drawn(raid, 200)
    games.loc[5, "cost"] = 7
    frame = oddsmith.playtests(raid, games, **QUICK)
    assert not frame.attrs["agrees"] and list(frame.loc[frame["unusual"] == "impossible", "row"]) == [7]
    assert "Cell B7 has 7 for 'cost', which in this scenario is at most 6" in told(frame)


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ((False, 1, 7), "no for 'lost' and 1 for 'cost', and none of the model's 80,000 raids had both"),
        ((False, 0, 13), "13 for 'gold', and none of the model's 80,000 raids went above 12"),
    ],
)
def test_a_game_that_the_model_never_gives_is_named(raid, row, why):
    games = drawn(raid, 12)
    games.loc[3] = row
    frame = oddsmith.playtests(raid, games)
    assert not frame.attrs["agrees"]
    assert f"Row 5 has {why}" in told(frame)
    assert (frame["unusual"] == "odd pair").sum() == 2 * ("had both" in why)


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
    losses(100, 100).to_csv("all.csv", index=False)
    assert "does not explain the games" in command("playtests", "raid", "all.csv", "--write", "odd.toml").err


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
