"""`run` tells what one trial is like, and sets scenarios side by side."""

import tracemalloc
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import oddsmith
from oddsmith import charts
from oddsmith.cli.options import Output
from oddsmith.execution.measures import measures_of
from oddsmith_sim.engine import Runner, register
from support.raid import RAID


def line(text, start):
    return next(" ".join(each.split()) for each in text.splitlines() if each.startswith(start))


def test_the_usual_range_is_of_trials_and_not_of_their_average(raid, command):
    metrics = command("run", "raid", "--json").json["metrics"]
    assert metrics["gold"]["usual"] == [3, 11]  # 2d6 is 2, or 12, 1 time in 36
    assert metrics["gold"]["high"] - metrics["gold"]["low"] < 0.1
    assert (metrics["lost"]["usual"], metrics["ruined"]["usual"]) == ([0, 1], [0, 0])
    out = command("run", "raid", "--metric", "gold").out
    assert out.startswith("raid: the gold is 3 to 11 in nine raids of ten, and 7.0")
    assert "A likely range holds the true average" in out


def test_a_lumpy_count_is_given_value_by_value(raid, command):
    settings = "--set", "power=15", "--trials", "1e6"  # lost 60 times in 100, and then it costs a d6
    expected = "cost none 40% of the time; one, 10%; two, 10%; three, 10%; four, 10%; five, 10%; six, 10%"
    assert line(command("run", "raid", *settings).out, "cost") == expected
    shares = command("run", "raid", *settings, "--json").json["shares"]
    assert "gold" not in shares and [share["value"] for share in shares["cost"]] == list(range(7))
    assert shares["cost"][0]["low"] < 0.4 < shares["cost"][0]["high"]


def test_values_that_cannot_all_be_spelled_are_all_figures(raid, command):
    out = command("run", "raid", "--set", "power=15", "--metric", "lost - 1", "--trials", "1e6").out
    assert "-1 in 40% of raids; 0 in 60%" in out


def test_side_by_side_a_rare_value_is_not_said_never_to_come(raid, command):
    Path("rare.toml").write_text('system = "raid"\ndisaster = 0.004\n')
    Path("often.toml").write_text('system = "raid"\ndisaster = 1.0\n')
    out = command("run", "raid", "rare.toml", "often.toml", "--metric", "cost").out
    last = [each for each in out.splitlines() if each.startswith("cost: ")][-1]
    assert last.split()[-3:-1] == ["0%", "<1%"]


def test_the_chart_of_several_marks_a_count_that_shows_only_the_cap(curve):
    frame = oddsmith.run(curve, 1000, also=[curve.set({"stall": 0.9})], metric="turns")
    panel = charts.run(frame)[0]
    assert [text.get_text() for text in panel.child_axes[0].get_yticklabels()] == ["", "timed out"]


def test_rare_values_are_gathered_and_a_peak_is_named(raid, command):
    out = command("run", "raid", "--set", "disaster=0.004").out
    assert line(out, "cost").endswith("; anything else, <1%")
    out = command("run", "raid", "--metric", "lost", "--metric", "gold * lost").out
    assert line(out, "gold").endswith("0 to 10 in nine raids of ten; exactly 0 in 60%")


def test_a_game_that_declares_nothing_leads_with_what_varies(raid):
    assert oddsmith.run(raid, 1000).attrs["highlights"] == ["lost", "cost", "gold"]
    mirrored = pd.DataFrame({"won": [True, False, False], "lost": [False, True, True], "turns": [1, 5, 2]})
    assert oddsmith.summarize(mirrored).attrs["highlights"] == ["won", "turns"]


def test_a_game_may_declare_its_highlights():
    register(replace(RAID, name="own", highlights=("gold", "ruined", "gold > 10")))
    assert oddsmith.run("own", 1000).attrs["highlights"] == ["lost", "gold", "gold > 10"]
    register(replace(RAID, name="own", highlights=lambda raid: ["glod"]))
    with pytest.raises(oddsmith.BadInput, match=r"the highlights of own.*gold"):
        oddsmith.run("own", 1000)


@pytest.mark.parametrize("preset", oddsmith.presets()["scenario"])
def test_every_preset_has_its_games_highlights(preset):
    scenario = oddsmith.load(preset)
    assert len(measures_of(scenario, scenario.simulator.highlights_of(scenario))) >= 3


def test_threads_change_nothing_and_the_rows_give_the_same(raid):
    one, three = (oddsmith.run(raid, 100_000, metric="gold / 7", threads=n) for n in (1, 3))
    assert one.equals(three) and one.attrs == three.attrs
    kept = oddsmith.summarize(oddsmith.simulate(raid, 100_000))
    assert kept.equals(pd.DataFrame(one.loc[kept.index])) and kept.attrs["shares"] == one.attrs["shares"]


def test_memory_does_not_grow_with_the_trials(raid):
    def peak(trials):
        tracemalloc.start()
        oddsmith.run(raid, trials, threads=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)
    few = peak(200_000)
    assert any(peak(4_000_000) < 1.5 * few for _ in range(2))  # the first slow run imports the progress bar


@pytest.fixture
def two(raid, command):
    Path("hard.toml").write_text('system = "raid"\npower = 15\nloot = "3d6"\n')
    return "raid", "hard.toml"


def test_side_by_side_each_is_as_it_is_alone(two, command):
    both = command("run", *two, "--set", "salt=1", "--json").json["scenarios"]
    assert both == [
        {"scenario": name, **command("run", name, "--set", "salt=1", "--json").json} for name in two
    ]
    out = command("run", *two, "--trials", "1e6").out
    assert line(out, "cost: none") == "cost: none 60% 40%"
    assert line(out, "gold,") == "gold, nine times in ten 3 to 11 6 to 15"


def test_side_by_side_what_never_came_up_is_one_line(command):
    arguments = "run", "vehicles", "vehicles/sniper", "--trials", 50
    assert "Never came up: exploded" in (out := command(*arguments).out) and "passengers_lost" not in out
    assert "passengers_lost" in command(*arguments, "--all").out


def test_side_by_side_is_a_frame_a_chart_and_a_data_set(two, command):
    frame = oddsmith.run(two[0], 500, also=two[1:])
    assert list(frame.loc["gold", "scenario"]) == list(two) and "hard.toml" in frame._repr_html_()
    assert [axes.get_title("left") for axes in charts.run(frame)] == ["Lost", "Cost", "Gold"]
    assert command("run", *two, "--trials", 500, "--out", "rows.csv").code == 0
    means = pd.read_csv("rows.csv").groupby("scenario", sort=False)["gold"].mean()
    assert list(means) == list(frame.loc["gold", "mean"])


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--trials 70001 --detail --seed 3",
        "--precision 0.004 --metric exploded",
        "--trials 500 --metric count(kill) --chart rows.png",
    ],
)
def test_saving_rows_plays_no_trial_twice_and_changes_no_figure(command, monkeypatch, options):
    played, fill = [], Runner.fill

    def counting(self, columns, *args, **keywords):
        played.append(len(columns["shots"]))
        fill(self, columns, *args, **keywords)

    arguments = ["run", "vehicles", "--json", *options.split()]
    with monkeypatch.context() as patch:
        patch.setattr(Runner, "fill", counting)
        summary = command(*arguments, "--out", "rows.parquet").json
    assert sum(played) == summary["trials"]
    assert summary == command(*[each for each in arguments if each not in ("--chart", "rows.png")]).json
    rows = oddsmith.simulate("vehicles", sum(played), seed=summary["seed"], detail="--detail" in options)
    saved = oddsmith.read_trials("rows.parquet")
    pd.testing.assert_frame_equal(saved, rows, check_exact=True)
    assert saved.attrs == rows.attrs


def test_saved_rows_are_held_once_and_a_chart_keeps_only_the_first(command, monkeypatch):
    held = []

    def save(self, table, draw):
        if self.out:
            table()
        held.append(tracemalloc.get_traced_memory()[1])

    monkeypatch.setattr(Output, "save", save)
    monkeypatch.setattr("oddsmith.analyses.run.CHARTED_TRIALS", 1000)
    for option in (["--out", "rows.csv"], ["--chart", "rows.png"]):
        command("run", "scatter", "--trials", 1, *option)
        tracemalloc.start()
        command("run", "scatter", "--trials", 1_000_000, "--threads", 1, *option)
        tracemalloc.stop()
    rows = oddsmith.simulate("scatter", 1_000_000).memory_usage().sum()
    assert held[1] < 1.3 * rows and held[3] < 0.3 * rows


def test_side_by_side_says_whose_trials_timed_out(raid):
    frame = oddsmith.run(raid, 100, also=[raid.set({"stalls": True})])
    assert frame.attrs["findings"][0].startswith("scenario 2: 100 of the 100 raids timed out")


def test_what_cannot_stand_side_by_side_is_refused(two, command):
    command("run", "raid", "wills").refused("wills", "Run each game by itself")
    command("run", "raid", "raid").refused("named twice")
    command("run", *two, "--metric", "glod").refused("raid: ", "gold")
