"""A game that has changed its defaults since a baseline or a data set was made."""

import json
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

import oddsmith
from oddsmith_sim.engine import register
from support.editions import FIRST_EDITION
from support.suites import Page, target, write_suite


def even(**keys):
    return target(**{"scenario": "mine.toml", "metric": "win", "between": [0.2, 0.3], **keys})


def forget(version, *paths, file="baseline.json"):
    """Makes the report a baseline of that rules version, which had no such paths."""
    results = json.loads(Path("report/results.json").read_text("utf-8"))
    for game in results["games"].values():
        game["rules_version"] = version
    for each in (*results["games"].values(), *results["scenarios"]):
        each["parameters"] = {path: value for path, value in each["parameters"].items() if path not in paths}
    Path(file).write_text(json.dumps(results), "utf-8")
    return results


@pytest.fixture
def eased(throw):
    """A throw needed 16 until version 3, and `needs` was no parameter. The baseline is of version 2."""
    game = register(
        replace(throw, version=3, former_defaults={2: {"needs": 5, "decoy": 1}, 3: {"needs": 16}})
    )
    Path("mine.toml").write_text('system = "throw"\nneeds = 16')
    write_suite(even())
    oddsmith.report()
    forget(2, "needs")
    Path("mine.toml").write_text('system = "throw"')
    return game


def test_each_version_has_the_defaults_that_the_next_change_took_away(eased):
    assert [eased.defaults_of(n) for n in (1, 2, 3)] == [{"needs": 5, "decoy": 1}, {"needs": 16}, {}]


def test_the_report_and_the_check_give_lines_that_restore_the_baseline(command, eased):
    said = command("report", "--baseline", "baseline.json").out
    files = (Path("report", name).read_text("utf-8") for name in ("index.html", "report.md", "summary.md"))
    failed = command("check")
    assert failed.code == 1
    for text in (said, failed.out, *(Page(each).text for each in files)):
        assert "1 default changed for mine.toml: needs from 16 to 11." in " ".join(text.split())
        assert "needs = 16" in text
    assert "needs: from 16 to 11, in mine.toml" in said.lower()
    (told,) = json.loads(command("check", "--json").out)["new_defaults"]
    Path("mine.toml").write_text(told["lines"] + '\nsystem = "throw"')
    changes = oddsmith.report(baseline="baseline.json").changes
    assert (changes.new_defaults, changes.parameters, changes.moved) == ([], [], [])
    assert "default" not in command("check").out


@pytest.mark.parametrize(
    ("text", "keys"), [("needs = 11", {}), ("needs = 9", {}), ("", {"set": {"needs": 11}})], ids=str
)
def test_a_value_that_the_designer_chose_is_not_blamed_on_the_game(eased, text, keys):
    Path("mine.toml").write_text(f'system = "throw"\n{text}')
    write_suite(even(between=[0.4, 0.7], **keys))
    assert oddsmith.check().attrs["new_defaults"] == []


def test_nor_is_one_that_the_baseline_had_otherwise_or_a_baseline_of_today(eased):
    forget(3)
    assert oddsmith.check().attrs["new_defaults"] == []
    Path("baseline.json").write_text(json.dumps(forget(2)).replace('"needs": 16', '"needs": 15'))
    assert oddsmith.check().attrs["new_defaults"] == []


def test_check_stops_only_for_a_faulty_baseline_that_was_named(command, eased):
    Path("baseline.json").rename("old.json")
    Path("baseline.json").write_text("{")
    assert (command("check").code, "default" in command("check").out) == (1, False)
    command("check", "--baseline", "baseline.json").refused("baseline.json: it is not a baseline")
    assert "needs = 16" in command("check", "--baseline", "old.json").out


def test_a_data_set_is_played_by_its_own_versions_defaults_where_it_records_none(eased):
    trials = oddsmith.simulate({"system": "throw", "needs": 16}, 50)
    trials.attrs |= {"rules_version": 2, "scenario": '{"system": "throw", "decoy": 7}'}
    assert oddsmith.simulate(oddsmith.load(trials), 50).equals(trials)
    trials.attrs["rules_version"] = 1
    assert oddsmith.load(trials).to_data() == {"system": "throw", "needs": 5, "decoy": 7}


def test_a_zombie_preset_gets_a_line_for_the_suite(command):
    """Rules version 2 recorded all but the tactics."""
    duel = target(scenario="zombies/duel", metric="turns", between=[0, 100])
    write_suite(duel | {"set": FIRST_EDITION})
    oddsmith.report()
    (before,) = forget(2, "tactics.party", "tactics.horde")["targets"]
    write_suite(duel)
    verdicts = oddsmith.check()
    (told,) = verdicts.attrs["new_defaults"]
    assert verdicts["mean"][0] != pytest.approx(before["mean"])
    assert (told["scenarios"], told["restore"]) == (["zombies/duel"], FIRST_EDITION)
    assert "wherever balance.toml names it" in told["message"]
    write_suite(duel | tomllib.loads(told["lines"]))
    assert oddsmith.check()["mean"][0] == pytest.approx(before["mean"])
