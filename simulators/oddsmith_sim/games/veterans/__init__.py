"""One regiment and its hero, battle after battle. See docs/games/veterans.md."""

from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from ...engine import Breakdown, Changes, Option, Simulator, Story
from ..sides import for_nobody
from .rules import Fate, play, set_up
from .scenario import CHARACTERISTICS, ELITE_RESULTS, MAX_CHARACTERISTIC, MAX_MODELS, Veterans


def bounds_of(scenario: Veterans) -> dict[str, tuple[float, float]]:
    battles, levels = scenario.battles, (scenario.base_elite, len(ELITE_RESULTS))
    return {
        "hero_battles": (1, battles),
        "injuries": (0, battles),
        "feats": (0, battles * len(scenario.assumed.standards_up_to)),
        "models": (min(scenario.assumed.reinforce_below, scenario.models), scenario.models),
        "elite_level": levels,
        "rerolls": (0, min(scenario.max_rerolls, battles)),
        "reinforcements": (0, battles if scenario.assumed.reinforce_below else 0),
        "best_elite_level": levels,
        "hero_rerolls": (0, scenario.max_hero_rerolls),
    }


def remarks_on(scenario: Veterans) -> list[str]:
    below = scenario.assumed.reinforce_below
    if below <= scenario.models:
        return []
    return [
        f"A regiment of {scenario.models} is always under assumed.reinforce_below, {below}, "
        "so it loses its veteran status after every battle."
    ]


def characteristics(scenario: Veterans, who: str | None) -> Mapping[str, Changes]:
    """One more point in each of the hero's characteristics."""
    for_nobody(who)
    options: dict[str, Changes] = {"as it is": {}}
    for key, score in scenario.assumed.profile.fields().items():
        if score < MAX_CHARACTERISTIC:
            options[f"{CHARACTERISTICS[key]} +1"] = {f"assumed.profile.{key}": score + 1}
    return options


def regiments(scenario: Veterans, who: str | None) -> Mapping[str, Changes]:
    """Regiments of half to twice the size, filled up late or early."""
    for_nobody(who)
    options = {}
    for halves in (1, 2, 3, 4):
        models = min(max(1, scenario.models * halves // 2), MAX_MODELS)
        for quarters in (1, 2, 3):
            below = max(1, models * quarters // 4)
            options[f"{models} models, filled up under {below}"] = Option(
                {"models": models, "assumed.reinforce_below": below},
                keeps="At every size, a regiment is as likely to break and takes as many standards.",
            )
    return options


def ranks_by(scenario: Veterans, family: str, who: str | None) -> str | None:
    """A regiment's size does nothing for its hero."""
    return "elite_level" if family == "regiments" else None


def wants_less(scenario: Veterans, family: str, who: str | None) -> list[str]:
    deaths = [f"hero_fate={fate}" for fate in get_args(Fate) if fate != "alive"]
    return ["injuries", "reinforcements", *deaths]


STORY = Story(
    turn="battle",
    deeds=[
        Breakdown("worthy foes killed by the hero", "count(kill)"),
        Breakdown("the hero's injury rolls", "count(injury or recovery)", "injury", most={
            "injury": "the commonest result of an injury roll is {quoted}",
        }),
        Breakdown("models that fall", "total(casualty)", "event"),
        Breakdown("standards captured", "total(capture)", "event"),
    ],
    out="count(death)",
    first_out="the hero dies",
    events={"elite": "promotions", "reroll": "re-rolls gained"},
)  # fmt: skip

VETERANS = Simulator(
    "veterans",
    Veterans,
    set_up,
    play,
    about="A regiment of 20 and its hero go through ten battles.",
    noun="careers",
    headline="hero_alive",
    highlights=("injuries", "feats", "elite_level"),
    worst="highest injuries",
    presets=Path(__file__).parent / "presets",
    bounds=bounds_of,
    remarks=remarks_on,
    families={"characteristics": characteristics, "regiments": regiments},
    wants_less=wants_less,
    ranks_by=ranks_by,
    story=STORY,
)
