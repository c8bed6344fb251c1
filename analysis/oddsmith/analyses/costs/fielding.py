"""Decides which forces to play: first each name alone, then mixes wherever the outcome is in doubt."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from oddsmith_sim.engine import BadInput, Market

from .fit import CostFit, Floats, Form, Mask, best_fit
from .forces import Battlefield, Fielded, Lineup, Scale
from .pairs import Pair, PairEffect, suspects, without_pairs

FORCE_TRIALS, MOST_TRIALS = 500, 20_000
USUAL_FORCES, FORCES_A_NAME = 600, 40
STAGES = (0.15, 0.25, 0.6)
"""The shares of the forces that are played between one fit and the next."""
FOLLOW_UP = 20
"""More forces for a pair that looks odd."""
CANDIDATES = 6
"""Drawn for each force that is wanted, since many will be lopsided, or have been tried."""
LOPSIDED = 0.04
"""A force whose outcome is expected this near an end tells little, and is seldom played."""
LARGEST_LADDER = 1024


@dataclass(frozen=True)
class Fitted:
    arena: Battlefield
    scale: Scale
    fit: CostFit
    """To the forces that are `kept`."""
    kept: Mask
    pairs: list[PairEffect]


def is_kit(market: Market) -> bool:
    sides = [force.is_enemy for force in market.forces]
    return len(set(sides)) < len(sides) or all(force.least == force.most for force in market.forces)


def form_of(market: Market) -> Form:
    sides = [force.is_enemy for force in market.forces]
    is_single = len(set(sides)) == len(sides) and all(force.most == 1 for force in market.forces)
    return Form(is_contest=len(sides) > 1 and not is_kit(market), is_straight=is_single)


def fitted(arena: Battlefield, forces: int | None, best: str | None) -> Fitted:
    market, form = arena.market, form_of(arena.market)
    kit, wanted = is_kit(market), forces or max(USUAL_FORCES, FORCES_A_NAME * len(arena.names))
    costs, sign = (np.zeros(len(arena.names)), -1 if best == "low" else 1) if kit else _first_costs(arena)
    fit = None
    for share in (1,) if kit else STAGES:
        count = round(wanted * share)
        lineups = arena.fresh(islice(_lineups(arena, costs, fit), CANDIDATES * count), count)
        # Where there are few forces to be had, each gets the trials of those that are missing.
        arena.play(lineups, min(MOST_TRIALS, FORCE_TRIALS * count // max(1, len(lineups))))
        if not arena.fielded:
            arena.check_all_played()
        scale = Scale.of(arena.fielded, sign, form.is_straight)
        fit = _fit(arena, scale, form, costs)
        costs = fit.costs
    assert fit
    arena.check_all_played()
    _check_it_moves(arena, arena.fielded)
    if kit and best is None and costs.sum() < 0 and any(force.least == 0 for force in market.forces):
        scale = Scale.of(arena.fielded, -sign)  # kit is better than none
        fit = _fit(arena, scale, form, -costs)
    if not kit and (odd := suspects(fit, kit)):
        for pair in odd:
            drawn = islice(_lineups(arena, costs, fit, pair), CANDIDATES * FOLLOW_UP)
            arena.play(arena.fresh(drawn, FOLLOW_UP), FORCE_TRIALS)
        fit = _fit(arena, scale, form, costs)
    return Fitted(arena, scale, *without_pairs(fit, kit))


def _fit(arena: Battlefield, scale: Scale, form: Form, start: Floats) -> CostFit:
    outcomes, forces = scale.outcomes(arena), arena.market.forces
    if form.is_contest and not set(forces[0].names) & set(forces[1].names):
        middle = np.median(outcomes.values) if scale.most is None else scale.sign * np.pi / 4
        form = form._replace(even=float(middle))
    return best_fit(outcomes, form, start)


def _check_it_moves(arena: Battlefield, fielded: list[Fielded]) -> None:
    means, noise = np.array([(each.mean, each.noise) for each in fielded]).T
    if len(means) < 2 or means.var(ddof=1) <= noise.mean() * (1 + 4 * np.sqrt(2 / (len(means) - 1))):
        raise BadInput(
            f"'{arena.metric.label}' is about {means.mean():.3g} whatever is fielded, so it sets no costs. "
            "Name another with --metric, make the scenario a closer one, or play more --trials."
        )


def _first_costs(arena: Battlefield) -> tuple[Floats, int]:
    """Each as its share of as many as give a middling outcome; and which way that outcome goes."""
    force, *enemies = arena.market.forces
    against = [{each.names[0]: min(each.size, each.most_of_one)} for each in enemies if each.most > 1]
    top = min(force.most, force.most_of_one, LARGEST_LADDER)
    rungs: list[int] = []
    ladders: dict[str, dict[int, Fielded]] = {name: {} for name in force.names}
    while not rungs or (rungs[-1] < top and _climbs_on(rungs, ladders, force.size)):
        rungs.append(min(top, 2 * rungs[-1]) if rungs else max(1, force.least))
        for name, found in zip(
            ladders, arena.glance([({name: rungs[-1]}, *against) for name in ladders]), strict=True
        ):
            ladders[name] |= {rungs[-1]: found} if found else {}
    means = {
        name: np.array([each.mean for each in found.values()]) for name, found in ladders.items() if found
    }
    if not means:
        arena.check_all_played()
    sign = 1 if sum(each[-1] - each[0] for each in means.values()) >= 0 else -1
    weakest = min(sign * each[0] for each in means.values())
    tops = [sign * each[-1] for each in means.values()]
    middle = (weakest + max(float(np.median(tops)), (weakest + max(tops)) / 2)) / 2
    costs = np.ones(len(arena.names))
    for name, ladder in means.items():
        reached = np.maximum.accumulate([weakest, *sign * ladder])
        count = np.interp(middle, reached, [0.5, *ladders[name]], right=2 * rungs[-1])
        costs[arena.names.index(name)] = 1 / count
    return costs, sign


def _climbs_on(rungs: list[int], ladders: dict[str, dict[int, Fielded]], size: int) -> bool:
    """Past the usual size, only while a bounded outcome has yet to go far for most of the names."""
    if rungs[-1] < 3 * size:
        return True
    gone = []
    for first, *_, last in (found.values() for found in ladders.values() if len(found) > 1):
        least, most = last.bounds
        if least is None or most is None or first.bounds != last.bounds or least == most:
            return False
        gone.append(abs(last.mean - first.mean) / (most - least))
    return bool(gone) and (max(gone) < 0.5 and rungs[-1] < 32 * size)


def _lineups(
    arena: Battlefield, costs: Floats, fit: CostFit | None, pair: Pair | None = None
) -> Iterator[Lineup]:
    """Without end. The first costs make a middling force one point, and later ones keep near that."""
    forces, random = arena.market.forces, arena.random
    while is_kit(arena.market):
        yield tuple(map(arena.at_random, forces))
    middling = 1.0
    if fit:
        expected, points = fit.predicted(fit.outcomes.counts), fit.outcomes.counts @ abs(costs)
        low, high = np.quantile(expected, [0.02, 0.98])
        nearest = np.argsort(abs(expected - (low + high) / 2))[: 1 + len(expected) // 8]
        middling = float(np.median(points[:, 1] if forces[1:] else points[nearest, 0]))
    if len(forces) > 1 and forces[1].most > 1 and not fit:  # a duel would show too little
        middling = max(middling, 0.7 * forces[1].size * float(np.median(costs)))
    two = [arena.names[place] for place in pair[:2]] if pair else []
    holding = [two[:1], two[1:]] if pair and pair.is_opposed else [two, []]
    if any(name not in force.names for force, held in zip(forces, holding, strict=False) for name in held):
        holding.reverse()
    while True:
        if len(forces) == 1:
            points = random.uniform(0.1, 1.9, 50) * middling
            drawn: list[Lineup] = [(arena.spend(forces[0], costs, each, holding[0]),) for each in points]
        else:
            drawn = [_match(arena, costs, middling, holding) for _ in range(50)]
        if fit is None:
            yield from drawn
            continue
        share = (fit.predicted(arena.counts(drawn)) - low) / max(high - low, 1e-12)
        is_open = (abs(share - 0.5) < 0.5 - LOPSIDED) | (random.random(len(drawn)) < 0.15)
        yield from (lineup for lineup, taken in zip(drawn, is_open, strict=True) if taken)


def _match(arena: Battlefield, costs: Floats, middling: float, holding: list[list[str]]) -> Lineup:
    (ours, theirs), random = arena.market.forces, arena.random
    enemy = arena.spend(theirs, costs, middling * random.uniform(0.6, 1.4), holding[1])
    points = sum(costs[arena.names.index(name)] * count for name, count in enemy.items())
    return arena.spend(ours, costs, points * np.exp(random.normal(0, 0.45)), holding[0]), enemy
