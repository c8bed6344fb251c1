"""What users stored with release 0.1.0 opens whole, and the Python examples of its docs run."""

import csv
import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pyarrow.parquet
import pytest
from matplotlib import pyplot

import oddsmith
from oddsmith.reporting.baseline import read_baseline
from oddsmith.reporting.new_defaults import new_defaults
from oddsmith.suites.reading import load_suite
from oddsmith_sim.engine import dice, odds
from support.editions import FIRST_EDITION, FIRST_EDITION_LINES

HERE = Path(__file__).parent
each_folder = pytest.mark.parametrize("game", ["zombies", "morale"])


@pytest.fixture(autouse=True)
def folder(command, tmp_path, monkeypatch):
    for part in ("files", "examples"):
        shutil.copytree(HERE / part, tmp_path, copy_function=shutil.copyfile, dirs_exist_ok=True)
    yield
    pyplot.close("all")


def stored(file):
    return json.loads(Path(file).read_text("utf-8"))


def lost(old, new, path=""):
    """The paths of `old` that `new` lacks or has otherwise. It may have more."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [
            place
            for key in old
            for place in (lost(old[key], new[key], f"{path}.{key}") if key in new else [f"{path}.{key}"])
        ]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [place for at, item in enumerate(old) for place in lost(item, new[at], f"{path}.{at + 1}")]
    return [] if old == new else [path]


def play_as_before(folder):
    """Pastes the lines that `check` and `report` give. Returns the values that they restore."""
    suite = load_suite(folder)
    before = read_baseline(Path(folder, "baseline.json"), [suite.games[0].scenario.system])
    told = new_defaults(before, suite, suite.targets)
    for each in told:
        for file in (Path(folder, name) for name in each.scenarios):
            file.write_text(f"{each.lines}\n{file.read_text('utf-8')}", "utf-8")
    return {path: value for each in told for path, value in each.restore.items()}


def run_pages(*files):
    names = {"oddsmith": oddsmith}
    for file in files:
        exec(compile(Path(file).read_text("utf-8"), file, "exec"), names)
    return names


@each_folder
def test_a_scenario_has_all_its_values(command, game):
    recorded = stored(f"{game}/baseline.json")["games"][game]["parameters"]
    found = command("params", f"{game}/scenario.toml", "--json").json["parameters"]
    assert len(recorded) > 200
    assert lost(recorded, {each["path"]: each["value"] for each in found}) == []


@each_folder
def test_a_suite_still_meets_its_targets_once_the_old_play_is_restored(command, game):
    # The folder spells out its ruling on blind zombies.
    lacking = {path: value for path, value in FIRST_EDITION.items() if path != "rulings.blind"}
    assert play_as_before(game) == (lacking if game == "zombies" else {})
    written = tomllib.loads(Path(game, "balance.toml").read_text("utf-8"))["target"]
    found = command("check", game, "--json").json["targets"]
    assert [(row["name"], [row["band_low"], row["band_high"]], row["verdict"]) for row in found] == [
        (target["name"], target["between"], "pass") for target in written
    ]
    before = stored(f"{game}/baseline.json")["targets"]
    assert [row["mean"] for row in found] == pytest.approx([row["mean"] for row in before], rel=1e-8)


@pytest.mark.slow
def test_the_lines_of_the_report_restore_every_figure_of_the_baseline(command):
    said = command("report", "zombies", "--baseline", "zombies/baseline.json", "--trials", 300).out
    assert "The party's tactic: from nearest to sensible" in said
    assert 'tactics.party = "nearest"' in said
    play_as_before("zombies")
    changes = oddsmith.report("zombies", baseline="zombies/baseline.json").changes
    assert (changes.new_defaults, changes.parameters, changes.moved) == ([], [], [])
    before, after = (
        stored(f"zombies/{file}.json")["scenarios"][0] for file in ("baseline", "report/results")
    )
    means = {name: each["mean"] for name, each in before["metrics"].items()}
    assert {name: after["metrics"][name]["mean"] for name in means} == means


@each_folder
def test_a_baseline_is_read_whole(game):
    file = Path(game, "baseline.json")
    assert lost(stored(file), read_baseline(file, [game]).model_dump(mode="json")) == []


@pytest.mark.slow
@pytest.mark.parametrize("game", ["zombies", "morale"])
def test_a_report_compares_with_a_baseline(command, game):
    baseline = f"{game}/baseline.json"
    play_as_before(game)
    changes = command("report", game, "--baseline", baseline, "--trials", 30, "--json").json["changes"]
    assert changes["parameters"] == []
    assert changes["compared"] > 10
    assert len(stored(f"{game}/report/results.json")["sections"]) == len(stored(baseline)["sections"])


@pytest.mark.parametrize("file", ["mall.parquet", "mall.xlsx", "mall.csv", "vehicles.parquet"])
def test_a_data_set_has_all_its_rows_and_columns(file):
    expected = pyarrow.parquet.read_table(Path(file).with_suffix(".parquet")).to_pydict()
    trials = oddsmith.read_trials(file)
    assert len(trials) == 200
    assert list(trials.to_dict("list").items()) == list(expected.items())
    assert (trials.dtypes == "bool").tolist() == [isinstance(rows[0], bool) for rows in expected.values()]
    assert "mean" in oddsmith.summarize(trials)


@pytest.mark.parametrize("file", ["mall.parquet", "mall.xlsx", "vehicles.parquet"])
def test_a_data_set_gives_its_scenario_and_that_gives_its_rows(file):
    trials = oddsmith.read_trials(file)
    assert trials.attrs == pd.read_parquet(Path(file).with_suffix(".parquet")).attrs
    assert {"format", "system", "rules_version", "noun", "seed", "scenario", "metrics"} <= set(trials.attrs)
    scenario = oddsmith.load(trials)
    assert lost(json.loads(trials.attrs["scenario"]), scenario.to_data()) == []
    again = oddsmith.simulate(scenario, 200, seed=trials.attrs["seed"], detail=file.startswith("mall"))
    assert again[list(trials)].to_dict("list") == trials.to_dict("list")
    assert str(oddsmith.replay(trials, 7)) == str(oddsmith.replay(again, 7))


def test_a_data_set_keeps_dice_whose_spelling_has_two_meanings():
    trials = oddsmith.read_trials("dice.parquet")
    assert '"hp_dice": "1d4+1 x 10"' in trials.attrs["scenario"]
    scenario = oddsmith.load(trials)
    spelled = [scenario.get(f"{name}_dice") for name in ("hp", "skill", "grab", "pursuit")]
    assert list(map(str, spelled)) == ["1d4+10", "2d6 x 1", "d44", "7 + d6*-1"]
    again = oddsmith.simulate(scenario.to_data(), 20)
    assert again[list(trials)].to_dict("list") == trials.to_dict("list")
    assert str(oddsmith.replay(trials, 7)) == str(oddsmith.replay(again, 7))


def with_dice(file, written):
    suite = 'title = "T"\n[[target]]\nname = "w"\nscenario = "zombies"\nmetric = "wipe"\nbetween = [0, 1]\n'
    Path("balance.toml").write_text(f'{suite}set = {{ grab_dice = "{written}" }}', "utf-8")
    Path("scenario.toml").write_text(f'system = "zombies"\ngrab_dice = "{written}"', "utf-8")
    return ("check", "--trials", 30) if file == "balance.toml" else ("params", file, "grab_dice")


each_file = pytest.mark.parametrize("file", ["scenario.toml", "balance.toml"])


@pytest.mark.parametrize(
    ("written", "meant", "other"),
    [
        ("1d4+2 x 3", "1d4+6", "(1d4+2) x 3"),
        ("9 + d8x-1", "9 - d8", "9 + d8!-1"),
        ("2-3 x 2 + 9", "5", "1d4+1 for 2 to 5"),
        ("7 − 3", "4", "1d4+1 for 2 to 5"),
    ],
)
def test_sums_and_products_keep_their_meaning_and_the_other_is_offered(command, written, meant, other):
    done = command(*with_dice("scenario.toml", written))
    assert (done.code, done.err.count("note: "), other in done.err) == (0, 1, True)
    assert odds(oddsmith.load("scenario.toml").grab_dice) == odds(dice(meant))
    assert command(*with_dice("balance.toml", written)).code == 0


@each_file
def test_a_die_of_many_sides_keeps_them(command, file):
    assert command(*with_dice(file, "d44")).code == 0
    assert oddsmith.load("scenario.toml").grab_dice.single == 44


@each_file
@pytest.mark.parametrize(
    ("written", "offered"), [("1d10x+2", ["1d10!+2", "1d10*2"]), ("4d6 x 1.000", ["4d6 x 1000", "4d6 x 1."])]
)
def test_a_spelling_that_was_never_defined_is_told_both_of_ours(command, file, written, offered):
    command(*with_dice(file, written)).refused(file, *offered)


def test_a_baseline_keeps_dice_whose_spelling_has_two_meanings(command):
    scenario, baseline = Path("dice/scenario.toml"), Path("dice/baseline.json")
    assert lost(stored(baseline), read_baseline(baseline, ["zombies"]).model_dump(mode="json")) == []
    scenario.write_text(scenario.read_text().replace("x 1.000", "x 1"))
    play_as_before("dice")
    changes = command("report", "dice", "--baseline", baseline, "--trials", 200, "--json").json["changes"]
    assert [(each["path"], each["before"]) for each in changes["parameters"]] == [
        ("skill_dice", "2d6 x 1.000")
    ]
    assert (changes["compared"], changes["moved"]) == (14, [])


def test_an_exported_sheet_has_every_stat():
    header, *rows = csv.reader(Path("zombies/bestiary.csv").read_text("utf-8").splitlines())
    others = "".join(f"{name} = {{ speed = 9, defense = 1, react = 9 }}\n" for name, *_ in rows)
    Path("base.toml").write_text(f'system = "zombies"\n[bestiary]\n{others}')
    scenario = oddsmith.load({"extends": "base.toml", "bestiary": "bestiary.xlsx"})
    table = oddsmith.export(scenario, "bestiary")[header]
    assert [["" if cell is None else str(cell) for cell in row] for row in table.to_numpy()] == rows


def test_the_tutorials_game_plays(command):
    win = command("run", "craps", "--plugin", "craps.py", "--json").json["metrics"]["win"]
    assert win["low"] < 244 / 495 < win["high"] < win["low"] + 0.01


@pytest.mark.slow
@each_folder
def test_a_notebooks_code_runs(game, monkeypatch):
    monkeypatch.chdir(game)
    cells = [cell for cell in stored("explore.ipynb")["cells"] if cell["cell_type"] == "code"]
    names = {}
    for cell in cells:
        exec("".join(cell["source"]), names)
    assert len(names["trials"]) == 20_000


def test_every_example_is_run_below():
    source = Path(__file__).read_text("utf-8")
    assert [file.name for file in (HERE / "examples").glob("*.py") if f'"{file.name}"' not in source] == []


@pytest.mark.slow
def test_the_example_of_the_commands_page():
    names = run_pages("commands-1.py")
    assert names["wipe"]["mean"] == names["trials"]["wipe"].mean()
    then = oddsmith.simulate(names["fight"].set(FIRST_EDITION), 300_000)
    assert then["wipe"].mean() == pytest.approx(0.609, abs=0.003)
    assert Path("fights.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_the_example_of_the_commands_page_runs_twice():
    run_pages("commands-1.py", "commands-1.py")
    assert sorted(Path().glob("fights*")) == [Path("fights.png")]


@pytest.mark.slow
def test_the_example_of_the_analyses_page():
    assert len(run_pages("analyses-1.py")["grid"]) == 20


@pytest.mark.slow
def test_the_examples_of_the_notebooks_page():
    names = run_pages("notebooks-1.py", "notebooks-2.py")
    assert names["tougher"]["verdict"][0] == "rises"
    change = {"bestiary.shambler.body": 4}
    then = oddsmith.compare(names["fight"].set(FIRST_EDITION), change=change, trials=20_000)
    assert oddsmith.words(then.iloc[0]).startswith("+17.8 points")


@pytest.mark.slow
def test_the_example_of_the_tuning_page():
    """Its bands are out of reach against a sensible party, so its hulk takes the changelog's lines."""
    Path("hulk.toml").write_text(FIRST_EDITION_LINES + Path("hulk.toml").read_text("utf-8"), "utf-8")
    names = run_pages("tuning-1.py")
    assert names["answer"].attrs["fits"]
    assert names["tuned"] != oddsmith.load("hulk.toml")


@pytest.mark.slow
def test_the_example_of_the_reports_page():
    names = run_pages("reports-1.py")
    assert names["verdicts"].attrs["exit_code"] == 0
    assert names["built"].page.is_file()


@pytest.mark.slow
def test_the_examples_of_the_tutorial():
    assert Path("own-game-1.py").read_bytes() == Path("craps.py").read_bytes()
    shutil.copyfile("own-game-2.py", "test_craps.py")
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stdout


@pytest.mark.slow
def test_the_example_of_the_cluster_page():
    from analysis.execution.cluster.test_cluster import local_cluster

    page = Path("cluster-1.py")
    with local_cluster(1) as cluster:
        page.write_text(page.read_text().replace("tcp://127.0.0.1:8786", cluster.scheduler_address))
        assert len(run_pages(page)["table"]) == 17
