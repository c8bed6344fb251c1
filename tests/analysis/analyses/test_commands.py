import pandas as pd
import pytest
from matplotlib import pyplot

import oddsmith
from oddsmith.execution import progress

COMMANDS = {
    "sweep": ["--vary", "wall=3..6", "--vary", "rulings.ties"],
    "compare": ["--change", "armour=7"],
    "weights": ["--only", "armour", "--only", "disaster"],
    "rulings": [],
    "rank": ["--family", "kits"],
    "price": ["--add", "band.ogre", "--in", "band.imp"],
}
ODD_NAMES = ["=1+1", "[red]", "$5 $tiff", "Wiedergänger"]


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_prints_its_findings_and_saves_its_table_and_chart(raid, command, tmp_path, name):
    arguments = [name, "raid", *COMMANDS[name], "--metric", "cost", "--precision", "0.2", "--seed", "4"]
    result = command(*arguments, "--out", "t.parquet", "--chart", "c.svg")
    saved = pd.read_parquet(tmp_path / "t.parquet")
    assert result.code == 0, result.err
    assert all(text in result.out for text in [saved.attrs["title"], *saved.attrs["findings"], "seed 4"])
    assert (saved["low"] <= saved["high"]).all()
    assert "likely range" in (tmp_path / "c.svg").read_text()
    assert command(*arguments, "--json").json["findings"] == saved.attrs["findings"]


@pytest.mark.parametrize("name", COMMANDS)
def test_a_file_that_cannot_be_written_is_refused_before_any_work(raid, command, played, name):
    command(name, "raid", *COMMANDS[name], "--chart", "nowhere/c.png").refused("no folder")
    assert played == []


def test_the_json_of_sweep_and_compare(raid, command):
    rows = command("sweep", "raid", "--vary", "cap=0,100", "--set", "armour=0", "--json").json["rows"]
    assert [(row["cap"], row["metric"], round(row["mean"], 1)) for row in rows] == [
        (0, "lost", 0),
        (100, "lost", 0.6),
    ]
    assert rows[0]["low"] == 0 < rows[0]["high"]
    same = command("compare", "raid", "raid", "--set", "cap=0", "--trials", "50", "--json").json["metrics"]
    assert same["lost"] == {
        **dict.fromkeys(["before", "after", "difference", "low", "high"], 0),
        "verdict": "no change",
    }


@pytest.mark.slow
def test_long_tables_are_cut_unless_all_is_asked_for(raid, command):
    sweep = ["sweep", "raid", "--vary", "salt=1..120", "--trials", "10"]
    assert "and 20 more" in command(*sweep).out
    assert " 120 " in command(*sweep, "--all").out
    rank = ["rank", "raid", "--family", "twins", "--trials", "10"]
    assert "... 10 more" in command(*rank).out
    assert command(*rank, "--all").out.count("twin ") == 40


def test_refusals(raid, command, played):
    command("rank", "raid").refused("--family", "kits, twins, foes")
    command("compare", "raid", "--change", "armour=99").refused("--change", "from 0 to 20")
    grid = ["--vary", "armour", "--vary", "power", "--vary", "salt=1..40"]
    command("sweep", "raid", *grid, "--chart", "c.png").refused("40 panels")
    assert played == []


def test_no_price_exits_with_1(raid, command):
    result = command(
        "price",
        "raid",
        "--add",
        "band.dragon",
        "--in",
        "cap",
        "--trials",
        "500",
        "--chart",
        "c.png",
        "--json",
    )
    assert result.code == 1
    assert '"price": null' in result.out


def test_a_big_job_says_how_long_it_will_take(raid, command, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "LONG_SECONDS", 0)
    assert "30,000 trials: about " in command("sweep", "raid", "--vary", "armour=1..3").err


def test_odd_names_stay_text(raid, command, tmp_path):
    foes = "".join(f'"{name}" = {{ might = {9 * place} }}\n' for place, name in enumerate(ODD_NAMES))
    (tmp_path / "odd.toml").write_text(f'system = "raid"\n[foes]\n{foes}', encoding="utf-8")
    result = command("rank", "odd.toml", "raid", "--family", "foes", "--trials", "200", "--chart", "c.svg")
    drawn = (tmp_path / "c.svg").read_text(encoding="utf-8")
    assert all(name in result.out and f"<!-- {name} -->" in drawn for name in ODD_NAMES)


@pytest.fixture
def ax():
    figure, axes = pyplot.subplots()
    yield axes
    pyplot.close(figure)


def test_a_line_has_the_means_a_band_and_its_cliff(raid, ax):
    frame = oddsmith.sweep(raid, {"wall": "6..2"}, trials=500)
    assert oddsmith.charts.sweep(frame, ax=ax) is ax
    assert ax.lines[0].get_xydata().tolist() == frame[["wall", "mean"]].to_numpy()[::-1].tolist()
    assert {"likely range", "cliff"} <= {text.get_text() for text in ax.get_legend().get_texts()}
    assert ax.get_ylabel() == "chance of losing"


def test_a_heat_map_has_each_figure_in_its_cell_and_a_third_path_makes_panels(raid, ax):
    frame = oddsmith.sweep(raid, {"cap": [100, 0], "power": [0, 20], "armour": [0, 20]}, trials=100)
    strong, weak = oddsmith.charts.sweep(frame, ax=ax)
    assert (strong.get_title("left"), weak.get_title("left")) == ("Armour: 0", "Armour: 20")
    figures = {text.get_position(): text.get_text() for text in strong.texts}
    assert figures[0, 0] == figures[0, 1] == "0%"
    assert figures[1, 1] == f"{frame['mean'].max():.0%}"


def test_a_tornado_has_up_and_down_apart(raid, ax):
    frame = oddsmith.weights(raid, only=["armour", "wall"], trials=2000)
    oddsmith.charts.weights(frame, ax=ax)
    bars = [container[0] for container in ax.containers if hasattr(container, "patches")]
    assert [bar.get_width() for bar in bars] == pytest.approx(list(100 * frame["difference"][:2]))
    assert bars[0].get_facecolor() != bars[1].get_facecolor()
    assert [text.get_text() for text in ax.get_yticklabels()] == [
        f"armour at {to} in place of 5" for to in (6, 4)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("trials", [1, 40])
def test_charts_of_next_to_nothing_are_drawn(raid, tmp_path, trials):
    still = raid.set({"cap": 0})
    frames = [
        ("sweep", oddsmith.sweep(still, {"armour": [3]}, "gold", trials=trials)),
        ("sweep", oddsmith.sweep(still, {"armour": "3,4", "loot": "d6,2"}, "gold", trials=trials)),
        ("compare", oddsmith.compare(still, change={"salt": 1}, trials=trials)),
        ("rulings", oddsmith.rulings(still, "gold", only="rulings", trials=trials)),
        ("rank", oddsmith.rank(still, "foes", "gold", trials=trials)),
        ("price", oddsmith.price(still, "salt", "loot", "gold", trials=trials)),
    ]
    for name, frame in frames:
        oddsmith.charts.save(getattr(oddsmith.charts, name)(frame), tmp_path / "c.svg")
        assert frame.attrs["title"][:20] in (tmp_path / "c.svg").read_text()
