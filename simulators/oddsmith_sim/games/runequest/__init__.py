"""A fan wargame for RuneQuest: two units of single figures fight it out. See docs/games/runequest.md."""

from pathlib import Path

from ...engine import Breakdown, Simulator, Story
from . import families
from .rounds import play
from .scenario import RuneQuest
from .setup import idle_spells, ranks_of, set_up


def _bounds(scenario: RuneQuest) -> dict[str, tuple[float, float]]:
    bounds: dict[str, tuple[float, float]] = {"rounds": (1, scenario.max_rounds)}
    for side, unit in scenario.units().items():
        ranks = ranks_of(scenario, side, unit)
        bounds[f"{side}_killed"] = bounds[f"{side}_wounded"] = 0, unit.figures
        bounds[f"{side}_weapons_discarded"] = 0, sum(profile.discards * n for profile, _, n in ranks)
        magic_points = sum(sheet.magic_points * n for _, sheet, n in ranks if sheet.spells)
        bounds[f"{side}_magic_spent"] = 0, magic_points
    return bounds


def _remarks(scenario: RuneQuest) -> list[str]:
    remarks = []
    if scenario.distance > 0 and scenario.red.stance == scenario.blue.stance == "hold":
        remarks.append('Both units hold, so neither advances. Give one the stance "attack".')
    for side, unit in scenario.units().items():
        for profile, sheet, _ in ranks_of(scenario, side, unit):
            idle = idle_spells(profile, sheet)
            remarks += [f"{profile.name} pays for {n} in vain: {idle[n]}." for n in sheet.spells if n in idle]
    return remarks


STORY = Story(
    turn="round",
    costs=["red_killed", "blue_killed"],
    deeds=[
        Breakdown("blows and shots", "count(hit or miss)", "event", "weapon", most={
            "event": "most blows and shots are {}", "weapon": "the weapon that is used most is {}",
        }),
        Breakdown("wounds and kills", "count(wound or kill)", "weapon", "event", most={
            "weapon": "the weapon or spell that wounds and kills most is {quoted}", "event": "most are {}",
        }),
        Breakdown("spells cast", "count(cast)", "spell", most={"spell": "the spell cast most is {name}"}),
    ],
    out="count(kill)",
    first_out="the first figure is killed",
    events={"cast": "spells cast", "pass": "checks passed", "fail": "checks failed"},
)  # fmt: skip

RUNEQUEST = Simulator(
    "runequest",
    RuneQuest,
    set_up,
    play,
    about="A duel of two equal fighters with broadswords: Attack 10 against Defence 13.",
    version=2,
    noun="fights",
    headline="red_wins",
    highlights=("blue_wins", "rounds", "red_killed", "blue_killed"),
    worst="highest red_killed",
    presets=Path(__file__).parent / "presets",
    bounds=_bounds,
    remarks=_remarks,
    families={"weapons": families.weapons, "missiles": families.missiles, "spells": families.spells},
    wants_less=families.wants_less,
    markets={"fighters": families.fighter_market},
    story=STORY,
)
