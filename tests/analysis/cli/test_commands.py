"""`list`, `params`, `run` and `replay`, as a designer uses them."""

import signal
import subprocess
import sys
import time
from contextlib import suppress

import pandas as pd
import pytest

import oddsmith
from support.editions import FIRST_EDITION, SET_FIRST_EDITION

HARMLESS = ["--set", "weapons.*.dice=0", "--set", "bestiary.*.damage_dice=0", "--set", "bestiary.*.react=5"]


def test_list(command):
    assert "zombies/mall" in command("list").out


def test_params_shows_value_bounds_and_standing(command):
    assert command("params", "zombies", "hulk.body").out.splitlines()[1].split()[:4] == [
        "bestiary.hulk.body",
        "6",
        "1..100",
        "rule",
    ]
    assert len(command("params", "zombies", "ruling", "--json").json["parameters"]) == 8


def test_params_does_not_say_a_name_twice(command):
    told = command("params", "veterans", "assumed.hero_falls").out
    assert told.count("the hero's chance to fall") == 1 and "in a battle" in told


def test_params_as_a_frame():
    body = oddsmith.params("zombies").set_index("path").loc["bestiary.hulk.body"]
    assert list(body[["value", "low", "high", "standing"]]) == [6, 1, 100, "rule"]


def test_run_says_it_in_words(command):
    said = command("run", "zombies", *SET_FIRST_EDITION).out
    assert said.startswith("zombies: wiped out in 43.0% of fights (42.7 to 43.4)\n")


def test_json_has_every_column_and_agrees_with_the_data_set(command):
    result = command("run", "zombies", "--trials", "70,001", "--seed", 3, "--json").json
    rows = oddsmith.simulate("zombies", 70_001, seed=3)
    assert (result["system"], result["trials"], result["seed"]) == ("zombies", 70_001, 3)
    assert result["metrics"] == {
        name: {
            "mean": row["mean"],
            "low": row.low,
            "high": row.high,
            "usual": [row.usual_low, row.usual_high],
        }
        for name, row in oddsmith.summarize(rows).iterrows()
    }
    assert result["metrics"]["survivors"]["mean"] == rows["survivors"].mean()  # lost fights count too


def test_precision(command):
    result = command("run", "zombies", "--precision", "0.5%", "--out", "rows.csv", "--json").json
    wipe = result["metrics"]["wipe"]
    assert 0.004 < (wipe["high"] - wipe["low"]) / 2 <= 0.005
    assert len(pd.read_csv("rows.csv")) == result["trials"]


def test_a_fight_in_which_nobody_can_be_hurt_is_a_time_out(command):
    out = command("run", "zombies/duel", *HARMLESS, "--trials", 200).out
    assert "200 of the 200 fights timed out" in out
    assert "there is no answer for the chance of being wiped out" in out


def test_an_unusual_build_is_pointed_out(command):
    assert (
        "cop spends 9 points" in command("run", "zombies", "--set", "party.cop.shoot=5", "--trials", 10).err
    )


@pytest.mark.parametrize("suffix", [".parquet", ".xlsx"])
def test_a_data_set_records_what_made_it(command, suffix):
    command(
        "run",
        "zombies/boss",
        "--set",
        "party.cop.run=2",
        "--trials",
        50,
        "--seed",
        7,
        "--detail",
        "--out",
        f"rows{suffix}",
    )
    rows = oddsmith.read_trials(f"rows{suffix}")
    assert (rows.attrs["seed"], rows.attrs["rules_version"]) == (7, 3)
    assert oddsmith.load(rows) == oddsmith.load("zombies/boss").set({"party.cop.run": 2})
    assert oddsmith.replay(rows, 49).row == rows.iloc[49].to_dict()


@pytest.mark.parametrize(("suffix", "mark"), [(".png", b"\x89PNG"), (".svg", b"<?xml"), (".pdf", b"%PDF")])
def test_a_chart(command, tmp_path, suffix, mark):
    command("run", "zombies/duel", "--trials", 100, "--chart", f"chart{suffix}")
    assert (tmp_path / f"chart{suffix}").read_bytes().startswith(mark)


def test_distributions_add_up():
    rows = oddsmith.simulate("zombies", 5000)
    found = oddsmith.distributions(rows)
    assert found[found["kind"] != "bool"].groupby("metric")["chance"].sum().to_numpy() == pytest.approx(1)
    assert (
        found.query("metric == 'survivors' and value == 4")["chance"].item()
        == (rows["survivors"] == 4).mean()
    )


def test_replay_finds_the_first_trial_that_fits(command):
    rows = oddsmith.simulate(oddsmith.load("zombies").set(FIRST_EDITION), 100_000)
    first = rows.query("kills >= 14").index[0]
    replay = "replay", "zombies", *SET_FIRST_EDITION
    found = command(*replay, "--where", "kills>=14", "--json").json
    assert (found["trial"], found["row"]["turns"]) == (first, rows["turns"][first])
    assert command(*replay, "--trial", first).out.count("is destroyed") == rows["kills"][first]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run zombie", "Did you mean 'zombies'?"),
        ("run nothing.toml", "no such file"),
        ("run zombies --trials 1e8 --out nowhere/rows.csv", "there is no folder nowhere"),
        ("run zombies --trials 1e10 --chart nowhere/chart.png", "there is no folder nowhere"),
        ("run zombies --trials 1e10 --out rows.csv", "at most"),
        ("run zombies --out rows.txt", "must end in .csv"),
        ("run zombies --trials 2e6 --out rows.xlsx", "a sheet holds at most"),
        ("run zombies --trials 0", "trials must be a whole number from 1"),
        ("run zombies --trials 1e30", "trials must be a whole number from 1"),
        ("run zombies --trials lots", "takes a number"),
        ("run zombies --trials 5 --precision 0.1", "not both"),
        ("run zombies --precision 0", "above 0"),
        ("run zombies --precision 1e-9", "more than the limit"),
        ("run zombies --seed -1", "seed must be"),
        ("run zombies --threads 0", "threads must be"),
        ("run zombies --metric wipes", "Did you mean 'wipe'?"),
        ("run zombies --set party.cob.run=1", "Did you mean 'cop'?"),
        ("run zombies --set party.cop.run", "a value is missing"),
        ("run zombies --set scenes.2.distance=1", "Allowed: 1, *"),
        ("run zombies --trails 5", "--trails"),
        ("replay zombies --trial -1", "trial must be"),
        ("replay zombies --where kills>99 --trials 5000", "none of the first 5,000"),
    ],
)
def test_bad_input(command, tmp_path, arguments, message):
    command(*arguments.split()).refused(message)
    assert not list(tmp_path.iterdir())


def test_names_cannot_control_the_terminal(command):
    out = command("replay", "zombies/duel", "--set", 'party.cop.name="\\u001b[2J[red]{0}"').out
    assert "\\x1b[2J[red]{0} starts" in out


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("trials", ["1e8", "2e6"], ids=["while playing", "while writing"])
def test_ctrl_c_stops_a_run_and_leaves_the_old_file(tmp_path, trials):
    oddsmith.write_table(oddsmith.simulate("zombies", 1), tmp_path / "rows.csv")
    old = (tmp_path / "rows.csv").read_text()

    def is_writing():
        with suppress(FileNotFoundError):  # the folder is first tried with a tiny file
            return any(file.stat().st_size > len(old) for file in tmp_path.iterdir())

    arguments = [sys.executable, "-m", "oddsmith", "run", "zombies", "--trials", trials, "--out", "rows.csv"]
    process = subprocess.Popen(
        arguments, cwd=tmp_path, stderr=subprocess.PIPE, text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )  # fmt: skip
    if trials == "1e8":
        assert any("to go" in line for line in iter(process.stderr.readline, ""))
    else:
        while not is_writing() and process.poll() is None:
            time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    said = process.communicate(timeout=30)[1].splitlines()
    said = [line for line in said if not line.endswith((" to go", " ready"))]  # as a busy machine says too
    assert (said, process.returncode) == (["interrupted"], 130)
    assert [file.read_text() for file in tmp_path.iterdir()] == [old]


@pytest.mark.slow
def test_a_view_prints_a_fall_as_a_fall(command):
    out = command("show", "morale/fate", "fate", "--trials", 300).out
    means = [
        row["mean"] for row in command("show", "morale/fate", "fate", "--trials", 300, "--json").json["rows"]
    ]
    assert min(means) < 0
    assert f" {100 * min(means):.1f} (-" in out
