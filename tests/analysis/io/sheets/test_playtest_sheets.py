"""A sheet of playtests, as people keep one, gives the same games as a clean one."""

import datetime
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsmith
from oddsmith.io.sheets.playtests import MAX_GAMES, empty_sheet, read_games
from oddsmith_sim.engine import metrics_of, systems

ZOMBIES = metrics_of(oddsmith.load("zombies"))
CLEAN = {"wipe": [0, 1, 0], "deaths": [0, 4, 1], "turns": [9, np.nan, 14], "cop_kills": [5, 2, 3]}


def games_in(sheet, metrics=ZOMBIES):
    games = read_games(sheet, metrics)
    return pd.DataFrame(games.values, columns=[metric.name for metric in games.metrics])


@pytest.fixture
def read(tmp_path):
    def read(text, metrics=ZOMBIES):
        (tmp_path / "games.csv").write_text(text, "utf-8")
        return games_in(tmp_path / "games.csv", metrics)

    return read


def is_clean(found):
    return found.equals(pd.DataFrame(CLEAN, dtype=float))


HEAD, BODY = "wipe,deaths,turns,cop_kills\n", "no,0,9,5\nyes,4,,2\nno,1,14,3\n"
LED = "game," + HEAD + "".join(f"{n},{row}\n" for n, row in enumerate(BODY.split(), 1))


@pytest.mark.parametrize(
    "text",
    [
        HEAD + BODY,
        (HEAD + BODY).replace(",", ";"),
        (HEAD + BODY).replace(",", "\t"),
        "Our playtests, spring\n\nTurns\n" + HEAD + "\n" + BODY.replace("\n", "\n,,,\n"),
        "Wiped out?,PCS KILLED,Turns (rounds),Cop’s kills\nN,none,9.0,5\nTRUE,4,n/a,2\n0,1,14,3\n",
        "cop kills,turns,deaths,wipe\n5,9,0,no\n2,?,4,yes\n3,14,1,no\n",
        "Date,GM,wipe,deaths,turns,cop_kills,Notes\n3 May,Max,no,0,9,5,average\n"
        "4 May,Al,yes,4,-,2,a total rout, sadly\n5 May,Max,no,1,14,3,best\n6 May,Al,,,,,cancelled\n",
        "wipe,deaths,PCs killed,turns,cop_kills\nno,0,0,9,5\nyes,,4,,2\nno,1,,14,3\n",
        HEAD + BODY + "# no,3,3,3\nAll were played with new dice\n" + HEAD,
        HEAD + BODY + "Total,5,23,10\n",
        LED + "Total (3 games),1,5,23,10\nAverage,33%,1.67,11.5,3.33\nMax,,4,14,5\n",
        "wipe,deaths,turns,cop_kills,\n" + BODY + "1,5,23,10,total\n",
        "wipe,deaths,turns,cop_kills,hp_lost,# kills\n" + BODY.replace("\n", ",,7\n"),
    ],
)
def test_a_sheet_is_read_as_it_is_meant(read, text):
    assert is_clean(read(text))


def test_a_workbook_has_dates_formulas_and_other_tabs(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["name", "body"])
    tab = book.create_sheet("Spring")
    for row in (["Our games"], ["date", *CLEAN]):
        tab.append(row)
    for row in ([False, 0, 9, 5], [True, 4, None, 2], ["no", 1, 14, 3]):
        tab.append([datetime.date(2026, 5, 3), *row])
    tab.append([None, None, "=SUM(C3:C5)", "=AVERAGE(D3:D5)"])
    book.save(tmp_path / "games.xlsx")
    assert is_clean(games_in(tmp_path / "games.xlsx")) and is_clean(games_in(f"{tmp_path}/games.xlsx#spring"))
    tab.row_dimensions[4].hidden = True
    book.save(tmp_path / "games.xlsx")
    with pytest.raises(oddsmith.BadInput, match="row 4: is hidden"):
        games_in(tmp_path / "games.xlsx")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (HEAD, "row 1: there are no games"),
        ("a,b\n1,2\n", "Head a column with wipe, survivors"),
        ("deaths,0,4\nturns,9,12\n", "the results run down the side"),
        ("turns,daeths\n9,0\n", "cell B1: no result is called 'daeths'. Did you mean 'deaths'?"),
        (HEAD + "no,two or three,9,5\n", "cell B2: PCs killed: must be a number"),
        (HEAD + "no,1.5,9,5\n", "cell B2: PCs killed: must be a whole number"),
        (HEAD + "no,-1,9,5\n", "cell B2: PCs killed: cannot be below 0"),
        (HEAD + "maybe,1,9,5\n", "cell A2: wiped out: must be yes or no"),
        (HEAD + "no,1,3-May,5\n", "cell C2: turns: holds the date"),
        (HEAD + "x,4,9,5\n,0,9,5\n", "cell A1: this column has only ticks and blanks"),
        (HEAD + "no,1,9,5,5\n", "cell E2: lies beyond the last heading"),
        ("deaths,PCs killed\n1,2\n", "cell B2: 'PCs killed' is in cell A2 too"),
        ("turns,kills\n9,16\n12,3\n8,16\n20,15\n49,50\n", "row 6: this row is the sum of rows 2 to 5"),
        ("deaths\n" + "1\n" * (MAX_GAMES + 1), "the limit is 5,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_by_its_cell(read, text, said):
    with pytest.raises(oddsmith.BadInput) as refusal:
        read(text)
    assert said in str(refusal.value)


def test_a_row_that_looks_like_a_sum_can_be_vouched_for(read):
    assert len(read("turns,kills\n9,16\n12,3\n8,16\n20,15\n! 49,50\n")) == 5


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 2)), min_size=1, max_size=4))
def test_a_game_is_never_taken_for_a_summary_of_a_few_others(rows):
    sheet = pd.DataFrame(rows, columns=["deaths", "infected"])
    assert games_in(sheet).equals(sheet.astype(float))


def test_a_column_that_is_no_result_is_pointed_out():
    sheet = pd.DataFrame({"Game no.": [1], "deaths": [0], "players down": [2], "notes": ["fun"]})
    assert read_games(sheet, ZOMBIES).left_out == ["players down"]


def test_brackets_may_tell_two_results_apart(read):
    assert read("Kills (cop),Kills (all)\n5,16\n").iloc[0].to_dict() == {"kills": 16, "cop_kills": 5}
    sides = {name: replace(ZOMBIES["kills"], name=name, label=f"hits ({name})") for name in ("red", "blue")}
    assert list(read("Hits (blue)\n3\n", sides)) == ["blue"]


def test_games_that_were_set_up_differently_are_noticed():
    sheet = pd.DataFrame({"Scenario": ["mall", "farm"], "Players": ["Al, Bo", "Al"], "deaths": [0, 1]})
    assert read_games(sheet, ZOMBIES).mixed == ["Scenario"]
    assert read_games(sheet.assign(Scenario=["Mall", "mall"], Players=[4, 3]), ZOMBIES).mixed == ["Players"]


def test_names_and_fractions(read):
    vehicles, scatter = (metrics_of(oddsmith.load(name)) for name in ("vehicles", "scatter/mortar"))
    assert list(read("first_result\nMiss\ncrew hit\n", vehicles)["first_result"]) == [0, 2]
    with pytest.raises(oddsmith.BadInput, match="Did you mean 'glance'"):
        read("first_result\nglanse\n", vehicles)
    assert read("x;distance\n−1,5;2,25\n", scatter).to_numpy().tolist() == [[-1.5, 2.25]]


@pytest.mark.parametrize("system", systems())
def test_the_empty_sheet_can_be_filled_in(read, system):
    scenario = oddsmith.load(system)
    first, *results, last = empty_sheet(scenario).strip().split(",")
    metrics = metrics_of(scenario)
    found = read(f"{empty_sheet(scenario)}3 May,{'1,' * len(results)}fun\n", metrics)
    assert (first, last) == ("date", "notes") and len(results) > 1 and set(found) == set(results)


def test_init_writes_the_empty_sheet(raid, command):
    assert command("init", "raid", ".").code == 0
    assert Path("playtests.csv").read_text() == "date,lost,ruined,cost,gold,notes\n"
    command("playtests", "scenario.toml", "playtests.csv").refused("Fill in a row for each game")
