"""Fists of Dice, armour against power: one gun fires at one vehicle. See docs/games/vehicles.md."""

from collections.abc import Mapping
from pathlib import Path

from ...engine import Breakdown, Changes, Force, Market, Option, Simulator, Story, read
from ..fists_of_dice import KINDS, MAX_STAT
from ..sides import for_nobody
from .rules import play
from .scenario import LONGEST_SALVO, RESULTS, TABLES, Vehicles
from .state import set_up
from .vocabulary import VOCABULARY

SOON = 6
"""Shots: about as many as one gun gets in a game."""


def bounds_of(scenario: Vehicles) -> dict[str, tuple[float, float]]:
    on_table = scenario.weapon.kind == "regular"
    shots = 1 if on_table and _always_explodes(scenario) else scenario.max_shots
    return {
        "shots": (1, shots),
        "crew_lost": (0, scenario.vehicle.crew),
        "passengers_lost": (0, scenario.vehicle.passengers if on_table else 0),
        "stuns": (0, shots if on_table else 0),
        "repairs": (0, shots if on_table else 0),
    }


def _always_explodes(scenario: Vehicles) -> bool:
    """Whether the first shot cannot miss, and explodes the vehicle whatever it rolls."""
    if scenario.house_rules_on("hit_roll", "damage"):
        return False
    weapon, table, dice = scenario.weapon, scenario.ruled(scenario.table), scenario.margin_dice
    lead = max(0, scenario.vehicle.armor - weapon.acidic) - weapon.power
    rolls = range(dice.least, dice.most + 1)
    return scenario.aim() == 1 and all(read(table, lead - rolled) == "explosion" for rolled in rolls)


def remarks_on(scenario: Vehicles) -> list[str]:
    unused = [name for name in scenario.tables if name not in TABLES]
    if unused and scenario.table in TABLES:
        return [f'The table in use is {scenario.table}. Set table = "{unused[0]}" to fire on your own.']
    return []


def tables(scenario: Vehicles, who: str | None) -> Mapping[str, Changes]:
    """Each damage table."""
    for_nobody(who)
    kind = scenario.weapon.kind
    keeps = f"A {kind} weapon reads no table, so it is fired as a regular one." * (kind != "regular")
    return {name: Option({"table": name, "weapon.kind": "regular"}, keeps=keeps) for name in scenario.tables}


def weapons(scenario: Vehicles, who: str | None) -> Mapping[str, Changes]:
    """Each kind of weapon, with and without a point more of acid."""
    for_nobody(who)
    weapon = scenario.weapon
    keeps = f"Each weapon keeps power {weapon.power} and aim {weapon.aim}."
    keeps += " Only a regular one uses its power." * (not scenario.has_house_rules)
    options: dict[str, Changes] = {
        kind: Option({"weapon.kind": kind}, like="weapons as they are", keeps=keeps) for kind in KINDS
    }
    if (acid := weapon.acidic + 1) <= MAX_STAT:
        for kind in KINDS:
            changes = {"weapon.kind": kind, "weapon.acidic": acid}
            options[f"{kind}, acidic {acid}"] = Option(changes, like="weapons with more acid", keeps=keeps)
    return options


def upgrades(scenario: Vehicles, who: str | None) -> Mapping[str, Changes]:
    """The vehicle as it is, and with one more of each of its stats."""
    for_nobody(who)
    options: dict[str, Changes] = {"as it is": {}}
    for stat in ("armor", "crew", "weapons", "morale", "toughness"):
        found = scenario.parameter(f"vehicle.{stat}")
        if found.value != found.high:
            options[f"{stat} {found.value + 1}"] = {found.path: found.value + 1}
    return options


def wants_less(scenario: Vehicles, family: str, who: str | None) -> list[str]:
    """Upgrades are chosen by the vehicle's owner; weapons and tables are judged from behind the gun."""
    if family == "upgrades":
        harm = [f"first_result={result}" for result in (*RESULTS[1:], "headshot")]
        return [
            "knocked_out",
            "exploded",
            "crewless",
            "wrecked",
            "crew_lost",
            "passengers_lost",
            "stuns",
            *harm,
        ]
    return ["shots", "timeout", "repairs", *(f"first_result={r}" for r in ("miss", "glance", "no_effect"))]


def gun_market(scenario: Vehicles, who: str | None) -> Market:
    """Guns against armour, each around the scenario's own. So many guns fire one shot each at a vehicle."""
    for_nobody(who)

    def around(value: int) -> list[int]:
        return [value + step for step in range(-3, 4) if 0 <= value + step <= MAX_STAT]

    guns: dict[str, Changes] = {
        f"power {power} gun": {"weapon.kind": "regular", "weapon.power": power}
        for power in around(scenario.weapon.power)
    }
    guns |= {f"{kind} gun": {"weapon.kind": kind} for kind in KINDS if kind != "regular"}
    armours = {f"armour {armor} vehicle": armor for armor in around(scenario.vehicle.armor)}

    def fire(counts: Mapping[str, int]) -> Changes:
        ((gun, shots),) = counts.items()
        return {**guns[gun], "max_shots": shots}

    def plate(counts: Mapping[str, int]) -> Changes:
        return {"vehicle.armor": armours[next(iter(counts))]}

    sides = [
        Force(list(guns), fire, SOON // 2, most=LONGEST_SALVO, kinds=1, like="guns"),
        Force(list(armours), plate, most=1, is_enemy=True, like="armour"),
    ]
    keeps = "Each gun fires once. Guns of as many points as a vehicle knock it out about half the time."
    return Market(sides, "knocked_out", keeps=keeps, first={"max_shots": SOON}, noun="match-ups")


def story_of(scenario: Vehicles) -> Story:
    """A gun that fires until the vehicle is out always wins, so the suspense is whether it does soon."""
    soon = min(SOON, scenario.max_shots)
    return Story(
        turn="shot",
        win="knocked_out" if scenario.is_salvo else f"knocked_out and shots <= {soon}",
        winning="the vehicle is knocked out" + f" within {soon} shots" * (not scenario.is_salvo),
        costs=["crew_lost"],
        strengths={"crew": "crew left", "parts": "working drive and weapons"},
        deeds=[
            Breakdown("hits, by their result", "count(result)", "result", most={
                "result": "the commonest result of a hit is {quoted}",
            }),
            Breakdown("people killed", "count(kill)", "who", most={
                "who": "the one who is killed is most often {}",
            }),
            Breakdown("parts harmed", "count(damage or destruction)", "part", "event", most={
                "part": "the part that is harmed most often is {}", "event": "",
            }),
            Breakdown("parts repaired", "count(repair)", "part", most={
                "part": "the part that is repaired most often is {}",
            }),
            Breakdown("knock-outs", "count(knock_out)", "ending", most={
                "ending": "most often the vehicle ends up {name}",
            }),
        ],
        idle=Breakdown("shots that it cannot answer", "count(idle)", "actor", "cause", ["vehicle"], {
            "actor": "shots that {} cannot answer",
        }),
        out="count(kill)",
        first_out="the first of those aboard is killed",
        events={
            "damage": "parts damaged", "destruction": "parts destroyed", "repair": "parts repaired",
            "knock_out": "knock-outs", "result": "hits rolled for damage",
        },
        called={"no weapon works": "having no weapon that works", "stunned": "a stunned crew"},
    )  # fmt: skip


def _noun(scenario: Vehicles) -> str:
    return "shots" if scenario.max_shots == 1 else "salvos" if scenario.is_salvo else "engagements"


VEHICLES = Simulator(
    "vehicles",
    Vehicles,
    set_up,
    play,
    about="A gun of power 8 fires at armour 10 until the vehicle is out, on the second damage table.",
    version=2,
    noun=_noun,
    headline=lambda scenario: "knocked_out" if scenario.is_salvo else "shots",
    highlights=("shots", "exploded", "crew_lost", "passengers_lost"),
    worst="highest shots",
    presets=Path(__file__).parent / "presets",
    bounds=bounds_of,
    remarks=remarks_on,
    families={"tables": tables, "weapons": weapons, "upgrades": upgrades},
    wants_less=wants_less,
    markets={"guns": gun_market, "armour": gun_market},
    vocabulary=VOCABULARY,
    story=story_of,
)
