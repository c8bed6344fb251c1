"""Army morale in Fists of Dice: unit tests, the clash of wills and the score. See docs/games/wills.md."""

from collections.abc import Mapping
from pathlib import Path

from ...engine import Breakdown, Changes, Option, Simulator, Story
from ..sides import enemy_of, side_of
from .rules import play, set_up
from .scenario import MAX_MORALE, MAX_UNITS, Wills


def bounds_of(scenario: Wills) -> dict[str, tuple[float, float]]:
    bounds: dict[str, tuple[float, float]] = {"turns": (1, scenario.max_turns)}
    for side, force in scenario.armies().items():
        bounds[f"{side}_destroyed"] = 0, force.units
        # An army tests on its score only once it has lost a unit.
        bounds[f"{side}_fled"] = 0, 0 if scenario.rulings.failed_score == "ignored" else force.units - 1
        bounds[f"{side}_clashes_won"] = 0, scenario.max_turns
    return bounds


def remarks_on(scenario: Wills) -> list[str]:
    return [
        f"{side}'s units have {force.units * force.morale:,} morale in all, "
        f"but a score counts only up to max_score, {scenario.max_score:,}."
        for side, force in scenario.armies().items()
        if force.units * force.morale > scenario.max_score and scenario.rulings.failed_score != "ignored"
    ]


def armies(scenario: Wills, who: str | None) -> Mapping[str, Changes]:
    """About the same total morale, as many timid units or a few steady ones."""
    side = side_of(who)
    force = scenario.armies()[side]
    most = min(scenario.test_die.most, MAX_MORALE)
    options = {}
    for morale in sorted({force.morale, *range(max(1, most // 5), most + 1, max(1, most // 10))}):
        units = round(force.units * force.morale / morale) if morale != force.morale else force.units
        if 1 <= units <= MAX_UNITS:
            options[f"{units} units of morale {morale}"] = Option(
                {f"{side}.units": units, f"{side}.morale": morale},
                keeps=f"Each army keeps a commander of morale {force.commander}.",
            )
    return options


def upgrades(scenario: Wills, who: str | None) -> Mapping[str, Changes]:
    """More units, steadier units or a better commander."""
    side = side_of(who)
    force = scenario.armies()[side]
    options: dict[str, Changes] = {"no upgrade": Option({}, like="upgrades of 1")}
    for step in (1, 2, 4):
        for key, most in (("units", MAX_UNITS), ("morale", MAX_MORALE), ("commander", MAX_MORALE)):
            if (raised := getattr(force, key) + step) <= most:
                options[f"{key} +{step}"] = Option({f"{side}.{key}": raised}, like=f"upgrades of {step}")
    return options


def wants_less(scenario: Wills, family: str, who: str | None) -> list[str]:
    side = side_of(who)
    enemy = enemy_of(side)
    own = [f"{side}_destroyed", f"{side}_fled"]
    return [*own, f"{enemy}_wins", f"{enemy}_clashes_won", "draw", "timeout", "turns"]


STORY = Story(
    deeds=[
        Breakdown("clashes of wills won", "count(clash_won)", most={"actor": "{} wins the most clashes"}),
        Breakdown("units destroyed", "total(kill)", most={"actor": "{} destroys the most units"}),
        Breakdown("units that flee", "total(flee)", most={"actor": "{} has the most units flee"}),
    ],
    events={"clash_won": "clashes won", "clash_lost": "clashes lost", "fire": "volleys", "flee": "flights"},
)

WILLS = Simulator(
    "wills",
    Wills,
    set_up,
    play,
    about="Two average armies of 25 units fight until the nerve of one gives way.",
    version=2,
    noun="battles",
    headline="red_wins",
    highlights=("blue_wins", "turns", "red_fled", "blue_fled"),
    worst="highest red_fled",
    presets=Path(__file__).parent / "presets",
    bounds=bounds_of,
    remarks=remarks_on,
    families={"armies": armies, "upgrades": upgrades},
    story=STORY,
    wants_less=wants_less,
)
