"""A fan wargame for RuneQuest: two units of single figures fight it out. See docs/games/runequest.md."""

from pathlib import Path

from ..engine import Simulator, View
from . import charts, families, views
from .exact import tables
from .muster import ranks_of, set_up
from .rounds import play
from .scenario import RuneQuest
from .spells import FOR_MISSILES, NOT_SIMULATED


def _bounds(scenario: RuneQuest) -> dict[str, tuple[float, float]]:
    bounds: dict[str, tuple[float, float]] = {"rounds": (1, scenario.max_rounds)}
    for side, unit in scenario.units().items():
        ranks = ranks_of(scenario, side, unit)
        bounds[f"{side}_killed"] = bounds[f"{side}_wounded"] = 0, unit.figures
        bounds[f"{side}_weapons_discarded"] = 0, sum(profile.discards * n for profile, _, n in ranks)
        bounds[f"{side}_magic_spent"] = (
            0,
            sum(sheet.magic_points * n for _, sheet, n in ranks if sheet.spells),
        )
    return bounds


def _remarks(scenario: RuneQuest) -> list[str]:
    remarks = []
    if scenario.distance > 0 and scenario.red.stance == scenario.blue.stance == "hold":
        remarks.append('Both units hold, so neither advances. Give one the stance "attack".')
    for side, unit in scenario.units().items():
        for profile, sheet, _ in ranks_of(scenario, side, unit):
            idle: dict[str, str] = dict.fromkeys(NOT_SIMULATED, "it is not simulated")
            if sheet.missile is None:
                idle |= dict.fromkeys(FOR_MISSILES, "it needs a missile weapon")
            if not profile.natural:
                idle["ironhand"] = "it needs a natural weapon"
            if not profile.dodges:
                idle["coordination"] = "it needs dodge in place of parry"
            if profile.role != "commander":
                idle["glamour"] = "it helps only a commander"
            remarks += [f"{profile.name} pays for {n} in vain: {idle[n]}." for n in sheet.spells if n in idle]
    return remarks


RUNEQUEST = Simulator(
    "runequest",
    RuneQuest,
    set_up,
    play,
    about="A duel of two equal fighters with broadswords: Attack 10 against Defence 13.",
    noun="fights",
    headline="red_wins",
    worst="highest red_killed",
    presets=Path(__file__).parent / "presets",
    bounds=_bounds,
    remarks=_remarks,
    exact=tables,
    families={"weapons": families.weapons, "missiles": families.missiles, "spells": families.spells},
    wants_less=families.wants_less,
    views={
        "worth": View(
            "What a point of skill, armour or weapon is worth", views.worth, charts.worth, (8, 4.2)
        ),
        "gap": View("The gap at which a fight is hopeless", views.gap, charts.gap),
        "spells": View("What each spell gives for a magic point", views.spells, charts.spells, (8, 6)),
        "champion": View("How many levies equal one champion", views.champion, charts.champion),
    },
)
