"""What is worth pointing out about a zombie scenario that can be played."""

from ...engine import fold, join_path
from .scenario import Zombies
from .sheets import SCORES


def remarks_on(scenario: Zombies) -> list[str]:
    remarks = []
    for pc in scenario.party[: scenario.party_size]:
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
    for position, scene in enumerate(scenario.scenes, 1):
        if scene.tasks and scene.objective == "clear" and not scenario.powers:
            remarks.append(f'the tasks of scene {position} win nothing. Set its objective to "tasks".')
        if scene.objective == "hold_out" and (scene.turns or 0) > scenario.max_turns:
            remarks.append(f"scene {position} times out before it can be won. Raise max_turns.")
    return remarks + _unused_powers(scenario)


def _unused_powers(scenario: Zombies) -> list[str]:
    """Neither of the party's named tactics knows what an optional power is good for."""
    tactic = scenario.outline("party")
    return [
        f"under the tactic {tactic.base}, no PC uses {name}. Say when they should, as in "
        f'{join_path(["tactics", "party", name])} = "hp < 4", or let `oddsmith tactics` find out.'
        for name, kinds in scenario.optional_powers().items()
        if "pc" in kinds and not ({"power", fold(name)} & tactic.written or name in tactic.never)
        if tactic.base == "nearest"
        or (
            tactic.base == "sensible"
            and scenario.powers[name].instead is not None
            and not scenario.powers[name].is_limited()
        )
    ]
