"""Exact odds, worked out by the same rules that play the fights."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from oddsmith_sim.engine import outcomes
from oddsmith_sim.games.runequest.blows import to_hit, to_kill
from oddsmith_sim.games.runequest.factors import (
    bare_defense,
    melee_attack,
    melee_defense,
    missile_attack,
    morale,
    resistance,
)
from oddsmith_sim.games.runequest.magic import suffer_harm
from oddsmith_sim.games.runequest.scenario import RuneQuest
from oddsmith_sim.games.runequest.setup import set_up
from oddsmith_sim.games.runequest.state import Fight, Figure

from ...views import ExactTable, exact_table

OUTCOMES = ("miss", "wound", "kill")
NEGLIGIBLE = 1e-18
"""States of a duel that are less likely than this are dropped."""
MOST_CASTINGS = 10
HEADINGS = {
    "attack_less_defense": "Attack minus Defence",
    "target": "target number",
    "kill_if_wounded": "kill, if already wounded",
    "attack": "Attack",
    "defense": "Defence",
    "enemy_defense": "the enemy's Defence",
    "timeout": "time runs out",
    "rounds": "average rounds",
}


def tables(scenario: RuneQuest) -> dict[str, ExactTable]:
    fight = set_up(scenario)
    found = {"blows": _blows(fight), "harm": _harm(fight), "factors": _factors(fight)}
    if fight.red.reach or fight.blue.reach:
        found["shots"] = _shots(fight)
    if scenario.red.figures == scenario.blue.figures == 1 and scenario.distance == 0 and not fight.magic:
        found["duel"] = _duel(fight)
    return found


def _faces(fight: Fight, at_most: int) -> int:
    return min(max(at_most, 0), fight.rules.die)


def blow_odds(fight: Fight, lead: int, wounded: bool = False) -> tuple[float, float, float]:
    """The chances of a miss, a wound and a kill, when Attack less Defence is `lead`.

    `outcomes` of `strike` gives the same, but on a d100 it takes 20 s to fill the table of blows.
    """
    sides, target = fight.rules.die, resistance(fight, lead, 0)
    hits = _faces(fight, to_hit(fight, target))
    kills = sum(_faces(fight, to_kill(fight, target - roll, wounded)) for roll in range(1, hits + 1))
    return (sides - hits) / sides, (hits * sides - kills) / sides**2, kills / sides**2


def _blows(fight: Fight) -> ExactTable:
    rows = []
    for target in range(2 * fight.rules.die + 1):
        lead = target - fight.rules.resistance
        odds, wounded = _odds(fight, lead), blow_odds(fight, lead, wounded=True)[2]
        rows.append({"attack_less_defense": lead, "target": target, **odds, "kill_if_wounded": wounded})
    title = "One blow or shot, by Attack minus Defence"
    return exact_table(title, rows, chances=[*OUTCOMES, "kill_if_wounded"], headings=HEADINGS)


def _matchups(fight: Fight) -> Iterator[tuple[Figure, Figure]]:
    """One figure of each kind, with the enemy's last."""
    for side, enemy in ((fight.red, fight.blue), (fight.blue, fight.red)):
        for figure in {id(figure.profile): figure for figure in side.living}.values():
            yield figure, enemy.living[-1]


def _odds(fight: Fight, lead: int) -> dict[str, float]:
    return dict(zip(OUTCOMES, blow_odds(fight, lead), strict=True))


def _factors(fight: Fight) -> ExactTable:
    rows = [
        {
            "figure": figure.profile.name,
            "attack": melee_attack(fight, figure),
            "defense": melee_defense(fight, figure),
            "morale": morale(fight, figure),
            "move": max(0, figure.profile.move),
            **_odds(fight, melee_attack(fight, figure) - melee_defense(fight, foe)),
        }
        for figure, foe in _matchups(fight)
    ]
    title = "Factors before wounds and magic, and one blow at an enemy trooper"
    return exact_table(title, rows, chances=OUTCOMES, headings=HEADINGS)


def _shots(fight: Fight) -> ExactTable:
    rows = [
        {
            "figure": figure.profile.name,
            "range": figure.profile.range,
            "attack": missile_attack(fight, figure),
            "enemy_defense": bare_defense(fight, foe),
            **_odds(fight, missile_attack(fight, figure) - bare_defense(fight, foe)),
        }
        for figure, foe in _matchups(fight)
        if figure.profile.range
    ]
    title = "One shot at an enemy trooper, before wounds and magic"
    return exact_table(title, rows, chances=OUTCOMES, headings=HEADINGS)


def _harm(fight: Fight) -> ExactTable:
    victim, rows = replace(fight.red.living[0]), []

    def harmed(name: str, castings: int) -> str:
        victim.dead, victim.fresh_wounds = False, 0
        suffer_harm(fight, victim, name, castings, None)
        return "kills" if victim.dead else "wounds" if victim.fresh_wounds else "unharmed"

    for castings in range(1, MOST_CASTINGS + 1):
        row: dict[str, float] = {"castings": castings}
        for name in ("disruption", "ignite"):
            found = outcomes(fight, partial(harmed, name, castings))
            row |= {f"{name}_{result}": float(found.get(result, 0)) for result in ("wounds", "kills")}
        rows.append(row)
    title = "Disruption and ignite, by the castings that get through"
    return exact_table(title, rows, chances=list(rows[0])[1:])


def _duel(fight: Fight) -> ExactTable:
    """Follows the chance of each pair of wound counts from round to round.

    With a `position` in the rules, `exact` gives the same, but takes 3 s for 6 rounds, and over 30 s for 50.
    """
    red, blue = fight.red.living[0], fight.blue.living[0]

    def blow(attacker: Figure, its_wounds: int, defender: Figure, wounds: int) -> tuple[float, float, float]:
        attack = melee_attack(fight, replace(attacker, wounds=its_wounds))
        return blow_odds(fight, attack - melee_defense(fight, replace(defender, wounds=wounds)), wounds > 0)

    def counted(wounds: int) -> int:
        """Wounds that can change nothing more count as one state, which keeps long duels quick."""
        rules = fight.rules
        if rules.wounds.penalty == 0:
            return min(wounds, 1)
        percents = [skill.percent for f in (red, blue) for skill in (f.profile.skill, f.profile.guard)]
        return wounds if rules.rulings.wound_penalty == "factor" else min(wounds, max(percents) + 1)

    blows: dict[tuple[int, int], Any] = {}
    states = {(0, 0): 1.0}
    red_wins = blue_wins = draw = rounds = 0.0
    for _ in range(fight.rules.max_rounds):
        after: dict[tuple[int, int], float] = defaultdict(float)
        for (r, b), chance in states.items():
            if (r, b) not in blows:
                blows[r, b] = blow(blue, b, red, r), blow(red, r, blue, b)
            (*red_lives, red_dies), (*blue_lives, blue_dies) = blows[r, b]
            rounds += chance
            red_wins += chance * blue_dies * (1 - red_dies)
            blue_wins += chance * red_dies * (1 - blue_dies)
            draw += chance * red_dies * blue_dies
            for red_takes, one in enumerate(red_lives):
                for blue_takes, other in enumerate(blue_lives):
                    after[counted(r + red_takes), counted(b + blue_takes)] += chance * one * other
        states = {wounds: chance for wounds, chance in after.items() if chance > NEGLIGIBLE}
    ends = {
        "red_wins": red_wins,
        "blue_wins": blue_wins,
        "draw": draw,
        "timeout": float(sum(states.values())),
    }
    return exact_table("This duel", [ends | {"rounds": rounds}], chances=ends, headings=HEADINGS)
