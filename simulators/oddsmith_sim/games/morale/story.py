"""How a battle is told: the marks of its turns, who stands idle, and what is worth counting."""

from ...engine import Breakdown, Story, is_heard, report, rule
from . import events
from .lines import in_line, is_engaged_front
from .scenario import Morale
from .setup import set_up
from .state import Battle, Side
from .units import is_quarrelsome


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
            Breakdown("enemy stands destroyed", "total(stands_lost)", by="actor", among=units),
            Breakdown("hits dealt", "total(strikes or shoots)", by="actor", split="event", among=units),
            Breakdown("times that units give way", "count(gives_way)", by="actor", split="how", among=units),
            Breakdown("checks that make units give way", "count(gives_way)", by="cause", split="how"),
        ],
        idle=Breakdown("turns out of the fighting", "count(idle)", split="cause", among=units),
        out="count(gives_way or destroyed)",
        first_out="the first unit gives way or is destroyed",
    )
