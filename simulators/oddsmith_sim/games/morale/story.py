"""How a battle is told: the marks of its turns, who stands idle, and what is worth counting."""

from ...engine import Breakdown, Story, is_heard, report, rule
from . import events
from .lines import in_line, is_engaged_front
from .scenario import Morale
from .setup import set_up
from .state import Battle, Side
from .units import is_quarrelsome

_EVENTS = {
    "strikes": "melee attacks", "shoots": "volleys", "idle": "turns sat out", "stands_lost": "losses",
    "charges": "charges", "retreats": "retreats", "rallies": "rallies", "surrenders": "surrenders",
    "passes_check": "checks passed", "fails_check": "checks failed", "destroyed": "destructions",
}  # fmt: skip
_CALLED = {
    "quits": "quitting the field", "retreats": "retreating", "breaks": "breaking", "scatters": "scattering",
    "surrenders": "surrendering", "first_sight": "the first sight of the enemy",
    "advance": "an order to advance", "charge": "an order to charge", "hold": "being charged",
    "run_through": "being run through", "rear": "a charge in the rear", "leader": "the leader's fall",
    "half_strength": "falling to half strength", "rally": "a failed rally", "spent": "being spent",
    "power": "a power", "behind the front": "waiting behind the front", "gone": "being gone for good",
    "retreating": "being in retreat", "broken": "being broken", "off the field": "being off the field",
    "takes no order": "refusing orders",
}  # fmt: skip


@rule
def mark_turn(battle: Battle) -> None:
    is_told = is_heard(battle, events.TURN)
    red, blue = (_stands(battle.red), _stands(battle.blue)) if is_told else (0, 0)
    report(battle, events.TURN, amount=battle.turn, red=red, blue=blue)
    if is_heard(battle, events.IDLE):
        _report_the_idle(battle, battle.red)
        _report_the_idle(battle, battle.blue)


@rule
def mark_end(battle: Battle) -> None:
    if is_heard(battle, events.END):
        report(battle, events.END, red=_stands(battle.red), blue=_stands(battle.blue))


@rule(inline=False)
def _stands(side: Side) -> int:
    """In line."""
    stands = 0
    for unit in side.units:
        stands += unit.stands * in_line(unit)
    return stands


@rule(inline=False)
def _report_the_idle(battle: Battle, side: Side) -> None:
    cause: str
    for unit in side.units:
        if unit.state != "steady":
            cause = "off the field" if unit.state == "off_field" else unit.state
        elif unit.line.front != unit:
            cause = "behind the front"
        elif is_engaged_front(unit) or unit.attacking is not None:
            continue
        elif battle.turn <= unit.barred_through or is_quarrelsome(battle, unit):
            cause = "takes no order"
        else:
            continue
        report(battle, events.IDLE, unit, cause=cause)


def story_of(scenario: Morale) -> Story:
    units = [unit.name for side in set_up(scenario).sides for unit in side.units]
    return Story(
        win="red_wins",
        winning="red wins",
        counts=[
            "turns",
            *(
                f"{side}_{name}"
                for name in ("stands_lost", "gave_way", "rallied")
                for side in ("red", "blue")
            ),
        ],
        costs=["red_stands_lost", "blue_stands_lost"],
        strengths={"red": "red stands in line", "blue": "blue stands in line"},
        margin="red",
        deeds=[
            Breakdown("enemy stands destroyed", "total(stands_lost)", "actor", "", units, {
                "actor": "{} destroys the most enemy stands",
            }),
            Breakdown("hits dealt", "total(strikes or shoots)", "actor", "event", units, {
                "actor": "{} deals the most hits", "event": "the most come from {}",
            }),
            Breakdown("times that units give way", "count(gives_way)", "actor", "how", units, {
                "actor": "{} gives way most often", "how": "the commonest way is {}",
            }),
            Breakdown("why units give way", "count(gives_way)", "cause", "how", most={
                "cause": "what makes units give way most often is {}", "how": "",
            }),
        ],
        idle=Breakdown("turns out of the fighting", "count(idle)", split="cause", among=units),
        out="count(gives_way or destroyed)",
        first_out="the first unit gives way or is destroyed",
        events=_EVENTS,
        called=_CALLED,
    )  # fmt: skip
