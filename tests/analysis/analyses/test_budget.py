"""A budget's limits, against a game whose odds are known."""

import json
import shlex
import sys
from pathlib import Path

import pytest

import oddsmith
from oddsmith_sim.engine import register
from support.arena import PLANTED, SHAPES, pit
from support.places import ROOT
from support.suites import target, write_suite

FEW = {"forces": 50, "trials": 1000}
USUAL = {"easy": 1 / 16, "fair": 1 / 4, "hard": 5 / 8}


def limit(chance, heroes=4):
    """The points, with the rat at 10, at which so many bouts are lost."""
    return 100 * heroes * (chance / (1 - chance)) ** (1 / 3)


@pytest.fixture
def counted():
    register(SHAPES["Counted"])


@pytest.mark.slow
def test_each_row_has_the_true_limits_and_true_examples(command, counted):
    found = command(
        "budget", "pit", "--vary", "heroes=2,4,20", "--forces", 100, "--json", "--chart", "b.png"
    ).json
    assert found["costs"] == pytest.approx({name: 10 * might for name, might in PLANTED.items()}, rel=0.07)
    assert [row["set"] for row in found["rows"]] == [{"heroes": 2}, {"heroes": 4}, {"heroes": 20}]
    for row in found["rows"]:
        heroes = row["set"]["heroes"]
        assert row["up_to"] == pytest.approx({b: limit(each, heroes) for b, each in USUAL.items()}, rel=0.09)
        ends = [0, *row["up_to"].values(), float("inf")]
        for place, examples in enumerate(row["examples"].values()):
            assert examples
            for each in examples:
                points = sum(found["costs"][name] * count for name, count in each["force"].items())
                assert ends[place] < points == each["points"] <= ends[place + 1]
    assert found["tested"]["own"]["right"] > 0.9 and found["tested"]["others"]["two_out"] == 0


@pytest.mark.slow
def test_the_designers_own_bands_on_a_metric_that_falls():
    bands = {"stroll": "90%", "slog": 0.5, "doom": None}
    frame = oddsmith.budget(pit("Armies"), metric="not lost", band=bands, **FEW)
    assert frame.attrs["bands"] == ["stroll", "slog", "doom"]
    assert list(frame["up_to"]) == pytest.approx([limit(0.1), limit(0.5)], rel=0.09)
    assert ((frame["low"] <= frame["up_to"]) & (frame["up_to"] <= frame["high"])).all()


@pytest.mark.slow
def test_a_band_that_no_force_is_in(command, counted):
    result = command(
        "budget", "pit", "--set", "heroes=1", "--band", "easy=0.01%", "--forces", 50, "--trials", 3000
    )
    limits = result.out.split("\n\n")[2].splitlines()
    assert limits[1].split()[0] == "-" and "Where a band has a dash" in result.out


@pytest.mark.parametrize(
    ("words", "fragments"),
    [
        (["zombies", "--band", "easy=50%"], ["limit of fair must be above that of easy"]),
        (["zombies", "--band", "hard=3"], ["0 and 100%"]),
        (["zombies", "--band", "easy=lots"], ["cannot read 'lots'"]),
        (["zombies", "--band", "easy,fair=1%"], ["each band but the last"]),
        (["zombies", "--metric", "turns", "--band", "easy=5%"], ["no chance"]),
        (["zombies", "--family", "weapons"], ["make no budget"]),
        (["zombies", "--vary", "scenes.1.horde.hulk=1,2"], ["cannot be varied"]),
        (["zombies", "--vary", "party_size=1..200", "--vary", "party.*.level=1,2"], ["limit is 200"]),
    ],
)
def test_bad_input(command, words, fragments):
    command("budget", *words).refused(*fragments)


@pytest.mark.slow
def test_both_are_sections_of_a_report(command, counted):
    Path("mine.csv").write_text("name,cost\nrat,1\nwolf,2.5\norc,4\nogre,3\n")
    sections = [
        {"kind": "costs", "scenario": "pit", "own": "mine.csv", "forces": 100},
        {"kind": "budget", "scenario": "pit", "vary": "heroes=3,4", "band": "easy=10%", "forces": 100},
    ]
    write_suite(target(), sections=sections)
    assert command("report").code == 0
    for section in json.loads(Path("report/results.json").read_text("utf-8"))["sections"]:
        assert section["findings"][1] in command(*shlex.split(section["command"])[1:]).out
    assert "1 bargain: ogre" in Path("report/report.md").read_text("utf-8")


@pytest.mark.slow
def test_the_zombie_budget_puts_unseen_hordes_in_the_right_band(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(ROOT), *sys.path])
    from benchmarks.bench_costs import bands_missed

    facts = oddsmith.budget("zombies").attrs
    missed = bands_missed(facts["costs"], facts["rows"][0]["up_to"], 1000, seed=2)
    assert missed.count(0) >= 850 and max(missed) == 1
