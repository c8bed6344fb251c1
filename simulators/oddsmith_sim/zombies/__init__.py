"""The Zombie Massacre game: a party goes through a feature of scenes. See docs/games/zombies.md."""

from pathlib import Path

from ..engine import Simulator
from . import families
from .features import play
from .scenario import SCORES, Zombies
from .state import set_up


def _bounds(scenario: Zombies) -> dict[str, tuple[float, float]]:
    pcs, scenes = len(scenario.party), len(scenario.scenes)
    zombies = sum(scene.most_zombies() + scenario.assumed.max_reinforcements for scene in scenario.scenes)
    experience = zombies * scenario.experience_per_kill
    # The experience of a feature's last scene is spent only in a sequel.
    levels = (
        0
        if scenes == scenario.features == 1
        else scenario.features * experience // scenario.experience_per_level
    )
    healing = (scenes - 1) * (scenario.first_aid.most + scenario.rest_hp)
    most: dict[str, float] = {
        "kills": zombies,
        "levels": levels,
        "turns": scenes * scenario.max_turns,
        "timeouts": scenes,
    }
    most |= dict.fromkeys(("survivors", "clean_survivors", "deaths", "infected", "originals"), pcs)
    most["turned"] = pcs if scenes > 1 else 0
    for pc in scenario.party:
        most[f"{pc.name}_kills"] = zombies
        most[f"{pc.name}_hp"] = max(
            1, scenario.hp_dice.most + scenario.hp_per_point * (pc.cool + pc.brawl + levels)
        )
    most["hp_lost"] = sum(most[f"{pc.name}_hp"] + healing for pc in scenario.party)
    horrors = 2 * sum(len(scene.horde) for scene in scenario.scenes)
    most["freakouts"] = pcs * (2 + horrors * (1 if scenario.rulings.horror == "once" else scenario.max_turns))
    return {name: (0, value) for name, value in most.items()}


def _remarks(scenario: Zombies) -> list[str]:
    remarks = []
    for pc in scenario.party:
        scores = [getattr(pc, score) for score in SCORES]
        if sum(scores) != scenario.build_points:
            remarks.append(
                f"{pc.name} spends {sum(scores)} points, where a new PC has {scenario.build_points}."
            )
        if min(scores) < scenario.min_score:
            remarks.append(f"{pc.name} has a score below the least for a new PC, {scenario.min_score}.")
    remarks += [
        f'{name} has hp, so its body is not used. Setting hp to "none" brings it back.'
        for name, kind in scenario.bestiary.items()
        if kind.hp is not None and kind.body is not None
    ]
    return remarks


ZOMBIES = Simulator(
    "zombies",
    Zombies,
    set_up,
    play,
    about="A party of four against 16 shamblers: a close fight.",
    noun="fights",
    worst="highest deaths",
    presets=Path(__file__).parent / "presets",
    bounds=_bounds,
    remarks=_remarks,
    families={"builds": families.builds, "weapons": families.weapons, "zombies": families.zombies},
    wants_less=families.wants_less,
)
