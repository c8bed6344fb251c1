"""How a feature is told: its scenes, the two sides' strength, and what is worth counting."""

from ...engine import Breakdown, Story
from ...wording import listed, plural
from .scenario import Zombies
from .sheets import Scene

_CALLED = {
    "finishing off": "mopping up afterwards", "bile": "bile", "dead": "being dead", "turned": "having turned",
    "left the scene": "having left the scene", "lost action": "a lost action", "panic": "panic",
    "fever": "fever", "collapse": "a collapse", "no ranged weapon": "having no ranged weapon",
}  # fmt: skip
_EVENTS = {
    "idle": "actions lost", "absent": "turns missed", "hurt": "injuries", "damage": "damaging hits",
    "freakout": "freak-outs", "blind": "blindings", "arm_off": "arms cut off", "leg_off": "legs cut off",
    "missed_bite": "missed bites", "first_aid": "uses of first aid", "power": "uses of a power",
}  # fmt: skip


def story_of(scenario: Zombies) -> Story:
    pcs = [pc.name for pc in scenario.cast()]
    aims = sum(scene.plan != "rest" and scene.plan != "flee" for scene in scenario.scenes)
    is_to_survive = all(scene.objective == "clear" for scene in scenario.scenes)
    wins = "the party wins every scene" if aims > 1 else "the party wins the scene"
    return Story(
        win="not wipe" if is_to_survive else f"scenes_won >= {max(1, aims)}",
        winning="the party survives" if is_to_survive else wins,
        scenes=[_about(scene) for scene in scenario.scenes],
        counts=[
            "turns", "hp_lost", "deaths", "infected", "turned", "kills", "freakouts", "levels", "scenes_won",
            "timeouts",
        ],
        costs=["hp_lost", "deaths", "infected"],
        strengths={"party": "the party's HP", "horde": "zombies that are a threat"},
        margin="party",
        deeds=[
            Breakdown("zombies destroyed", "count(kill)", "actor", "weapon", pcs, {
                "actor": "{} destroys the most zombies", "weapon": "the most are destroyed by {}",
            }),
            Breakdown("hits that wound", "count(wound)", "actor", "weapon", pcs, {
                "actor": "{} lands the most hits that wound", "weapon": "the weapon that wounds most is {}",
            }),
            Breakdown("damage to zombies with HP", "total(damage)", "actor", "weapon", pcs, {
                "actor": "{} does the most damage to zombies with HP",
                "weapon": "the weapon that does the most is {}",
            }),
            Breakdown("HP that the PCs lose", "total(hurt, lost)", "actor", "target", most={
                "actor": "{} costs the party the most HP", "target": "{} loses the most",
            }),
            Breakdown("PCs killed", "count(death)", "actor", "target", most={
                "actor": "{} kills the most PCs", "target": "{} dies most often",
            }),
            Breakdown("infections", "count(infection)", "actor", "cause", most={
                "actor": "{} infects the most PCs", "cause": "the main cause is {}",
            }),
        ],
        idle=Breakdown("turns sat out", "count(idle or absent)", split="cause", among=pcs),
        out="count(death or turned)",
        first_out="the first PC dies or turns",
        events=_EVENTS,
        called=_CALLED,
    )  # fmt: skip


def _about(scene: Scene) -> str:
    horde = listed(
        (
            name.replace("_", " ") if count.most == 1 else plural(name.replace("_", " "))
            for name, count in scene.horde.items()
        ),
        3,
    )
    if scene.plan in ("rest", "flee"):
        return "a rest" if scene.plan == "rest" else f"fleeing {horde}".strip()
    return horde or "no horde"
