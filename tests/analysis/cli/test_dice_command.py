import pandas as pd
import pytest
from matplotlib.figure import Figure

import oddsmith


def test_json(command):
    answer = command("dice", "2d6", "--json").json
    assert answer["mean"] == 7
    assert answer["distribution"] == pytest.approx({str(n): (6 - abs(n - 7)) / 36 for n in range(2, 13)})
    assert (answer["at_least"]["2"], answer["at_least"]["10"]) == (1, pytest.approx(1 / 6))


def test_several_side_by_side(command):
    lines = [line.split() for line in command("dice", "2d6", "d12", "-d4").out.splitlines()]
    assert ["7", "16.67%", "58.33%", "8.33%", "50.00%", "-", "-"] in lines
    assert ["1", "-", "100%", "8.33%", "100%", "-", "-"] in lines
    assert [roll["mean"] for roll in command("dice", "2d6", "d12", "--json").json["rolls"]] == [7, 6.5]


def test_a_long_table_is_thinned_and_says_so(command):
    printed = command("dice", "100d100").out
    assert len(printed.splitlines()) < 110
    assert "totals are shown" in printed


def test_it_needs_a_roll(command):
    command("dice").refused("give from 1 to 8 rolls")


def test_saving(command, tmp_path):
    assert command("dice", "d4", "--out", "d.csv", "--chart", "d.svg").code == 0
    assert pd.read_csv("d.csv")["at_least"].tolist() == [1, 0.75, 0.5, 0.25]
    assert "Exact odds of d4 (average 2.5)" in (tmp_path / "d.svg").read_text()


def test_the_chart_draws_the_frame_in_the_given_axes():
    figure = Figure()
    exactly, at_least = oddsmith.charts.dice(oddsmith.dice("d4", "2d2", 3), ax=figure.add_subplot())
    assert exactly.figure is figure
    assert exactly.lines[1].get_xydata().tolist() == [[2, 0.25], [3, 0.5], [4, 0.25]]
    assert [text.get_text() for text in at_least.get_legend().texts][1] == "2d2 (average 3)"
