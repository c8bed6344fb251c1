"""How a feature is told: its scenes, the two sides' strength, and what is worth counting."""

from ...engine import Breakdown, Story
from ...wording import listed, plural
from .scenario import Zombies
from .sheets import Scene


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
            Breakdown("zombies destroyed", "count(kill)", by="actor", split="weapon", among=pcs),
            Breakdown("hits that wound", "count(wound)", by="actor", split="weapon", among=pcs),
            Breakdown("damage to zombies with HP", "total(damage)", by="actor", split="weapon", among=pcs),
            Breakdown("HP that the PCs lose", "total(hurt, lost)", by="actor", split="target"),
            Breakdown("PCs killed", "count(death)", by="actor", split="target"),
            Breakdown("infections", "count(infection)", by="actor", split="cause"),
        ],
        idle=Breakdown("turns sat out", "count(idle or absent)", split="cause", among=pcs),
        out="count(death or turned)",
        first_out="the first PC dies or turns",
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
