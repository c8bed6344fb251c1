"""What the built-in games have in common: bounds that are true and tight, families, and rule pages."""

import re

import pytest

import oddsmith
from oddsmith.analyses.study import study_of
from oddsmith.analyses.weights.nudges import candidates
from oddsmith_sim.engine import BadInput
from support.places import ROOT

PAGES = sorted(ROOT.glob("docs/games/*.md"))
HEADINGS = [
    "A scenario", "Rules", "Rulings", "Assumptions", "Columns", "Exact tables", "Views", "Families", "Limits",
    "Not simulated",
]  # fmt: skip

SLAUGHTER = {
    "party": [{"name": "cop", "shoot": 50, "ranged": "shotgun", "level_up": "cool"}],
    "scenes": [{"horde": {"shambler": 1}, "distance": 1000}, {"plan": "rest"}],
    "hp_dice": 0,
    "assumed.max_reinforcements": 0,
    "experience_per_level": 1,
}
SAVAGE = {"assumed.kill_chance": 0.02, "assumed.score_divisor": 10_000, "rulings.failed_score": "army_flees"}


@pytest.mark.parametrize(
    ("preset", "changes", "column", "most"),
    [
        ("zombies", SLAUGHTER, "cop_hp", 2),  # the 1 HP that any PC has, and a level
        ("zombies", SLAUGHTER, "kills", 1),
        ("zombies", {"scenes.1.plan": "rest"}, "turns", 0),
        ("wills", SAVAGE, "red_fled", 24),
        ("wills", {"rulings.failed_score": "ignored"}, "red_fled", 0),
        ("scatter", {}, "models_hit", 6),
        ("scatter", {"target.columns": 1000, "level": 1}, "models_hit", 6),
        ("vehicles", {"weapon.power": 20}, "shots", 1),
        ("vehicles", {"weapon.power": 20, "weapon.aim": 11, "max_shots": 3}, "shots", 3),
        ("campaign", {"underdogs": False}, "raids", 0),
        ("veterans", {"battles": 2}, "rerolls", 2),
        ("morale", {"fate.force": {"event": "relief", "side": "blue"}}, "red_gave_way", 8),
        ("morale", {"fate.force": {"event": "relief", "side": "blue", "turn": 1}}, "blue_good_fate", 1),
    ],
)
def test_a_bound_is_reached_and_never_passed(preset, changes, column, most):
    scenario = oddsmith.load(preset).set(changes)
    assert scenario.simulator.bounds(scenario)[column][1] == most
    assert oddsmith.simulate(scenario, 2000, detail=True)[column].max() == most


@pytest.mark.parametrize(
    ("system", "family"),
    [("vehicles", "tables"), ("scatter", "patterns"), ("veterans", "regiments"), ("campaign", "house_rules")],
)
def test_a_family_for_everybody_refuses_a_name(system, family):
    scenario = oddsmith.load(system)
    with pytest.raises(BadInput, match="'red' picks nobody"):
        scenario.simulator.families[family](scenario, "red")


def test_shared_wins_are_chances(command):
    assert re.search(r"early leader wins.*\d%", command("run", "campaign", "--trials", 500).out)


def test_a_file_is_a_place_and_has_no_weight():
    scenario = oddsmith.load("morale").set({"red.commands": [{"files": [0, 1]}]})
    paths = {each.path for each in candidates(scenario, scenario.parameters(), None, lambda _: True)}
    assert {"red.commands.1.bonus", "red.units.1.troop"} <= paths
    assert not [path for path in paths if ".file" in path]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_rule_pages_have_the_same_headings(page):
    study = study_of(oddsmith.load(page.stem).simulator)
    lacking = {"Exact tables": study.exact is None, "Views": not study.views}
    headings = re.findall(r"(?m)^## (.*)", page.read_text(encoding="utf-8"))
    assert headings == [heading for heading in HEADINGS if not lacking.get(heading)]
