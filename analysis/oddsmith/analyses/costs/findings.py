"""How well costs predict forces that they were not fitted to, and what they cannot capture, in words."""

from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np
from scipy.special import ndtri

from oddsmith_sim.wording import counted, definite, listed

from ...render.metrics import metric_in_words
from ...render.powers import spaced
from ...render.wording import figures, in_words
from ...stats.verdicts import sure_level
from .fielding import Fitted, is_kit
from .fit import cross_validated
from .points import BARGAIN, TRAP, Pricing, printed, rounded

WORST = 5
NOTABLE_MISS = 0.03
"""As a share of the range of the outcomes."""
ROUGH = 0.2
"""Costs are a rough guide if, beyond the dice, they miss by this share of what a guess would."""


class Prediction(TypedDict):
    forces: int
    miss: float
    """The mean distance from the prediction, with its 95% interval."""
    low: float
    high: float
    nine_in_ten: float
    by_dice: float
    """The mean distance that the dice alone would give."""
    without_costs: float
    """The same distance from the mean of all."""
    worst: list[dict[str, Any]]
    """Those that are surely missed, and by most."""


def prediction(found: Fitted) -> Prediction | None:
    """None if the forces are so few that each is needed for the fit."""
    arena, everything = found.arena, found.scale.outcomes(found.arena)
    expected = found.scale.back(cross_validated(found.fit, everything, found.kept))
    means, noise = np.array([(each.mean, each.noise) for each in arena.fielded]).T
    tested = np.flatnonzero(~np.isnan(expected))
    if len(tested) < 3:
        return None
    misses, error = abs(expected - means), np.sqrt(noise)
    reach = 1.96 * misses[tested].std(ddof=1) / np.sqrt(len(tested))
    least = np.maximum(error * ndtri(0.5 + sure_level(len(tested)) / 2), NOTABLE_MISS * np.ptp(means))
    worst = [place for place in tested[np.argsort(-misses[tested])] if misses[place] > least[place]][:WORST]
    return Prediction(
        forces=len(tested),
        miss=(miss := float(misses[tested].mean())),
        low=max(0.0, float(miss - reach)),
        high=float(miss + reach),
        nine_in_ten=float(np.quantile(misses[tested], 0.9)),
        by_dice=float(np.sqrt(2 / np.pi) * error[tested].mean()),
        without_costs=float(abs(means - means.mean()).mean()),
        worst=[
            {
                "force": arena.in_words(arena.fielded[place].lineup),
                "predicted": float(expected[place]),
                **arena.fielded[place].estimate()._asdict(),
            }
            for place in worst
        ],
    )


def prediction_in_words(tested: Prediction | None, found: Fitted) -> str:
    metric, noun = found.arena.metric, found.arena.market.noun
    if tested is None:
        return f"There are too few {noun} to test the costs on any that they were not worked out from."
    ends = tested["miss"], tested["low"], tested["high"]
    miss, low, high = figures(ends, metric.is_chance)
    others = tested["nine_in_ten"], tested["by_dice"], tested["without_costs"]
    usual, dice, blind = (figures((each, *ends[1:]), metric.is_chance)[0] for each in others)
    unit = " percentage points" * metric.is_chance
    return (
        f"The costs foretell {metric_in_words(metric)} to within {miss}{unit} on average ({low} to {high}), "
        f"and to within {usual} nine times in ten. That was tested on {tested['forces']:,} {noun} that they "
        f"were not worked out from, where the dice alone would miss by {dice}, and a guess with no costs "
        f"by {blind}."
    )


def is_rough(tested: Prediction | None) -> bool:
    return tested is not None and tested["low"] - tested["by_dice"] > ROUGH * tested["without_costs"]


def order_in_words(found: Fitted) -> list[str]:
    """Whether a game goes by the order of a force, as when the first is attacked first. No cost can."""
    arena = found.arena
    fitted_to = [each for each, kept in zip(arena.fielded, found.kept, strict=True) if kept]
    missed_most = (fitted_to[place] for place in np.argsort(-abs(found.fit.misses)))
    mixes = [each for each in missed_most if max(map(len, each.lineup)) > 1][:WORST]
    turned = arena.glance([tuple(dict(reversed(list(held.items()))) for held in e.lineup) for e in mixes])
    # Those that were missed most had odd luck too, so each is played afresh.
    again = arena.glance([each.lineup for each in mixes])
    least = NOTABLE_MISS * np.ptp([each.mean for each in arena.fielded])
    for one, other in zip(again, turned, strict=True):
        if one and other and abs(one.mean - other.mean) > max(least, 5 * np.sqrt(one.noise + other.noise)):
            first, second = (
                f"{in_words(each.estimate(), arena.metric.is_chance)} with {arena.in_words(each.lineup)}"
                for each in (one, other)
            )
            return [
                f"The order of a force matters: {metric_in_words(arena.metric)} is {first}, but {second}."
            ]
    return []


def pairs_of(found: Fitted, pricing: Pricing) -> list[dict[str, Any]]:
    """Each with what it is worth `beyond` its points: a share of them, or for kit, points."""
    names, rows = found.arena.names, []
    is_points = is_kit(found.arena.market) and not found.fit.form.is_straight
    size = np.ptp([*found.fit.costs, 0]) * pricing.rate if is_points else 1
    for each in found.pairs:
        first, second, (share, low, high) = names[each.pair.first], names[each.pair.second], each.share
        row = {"first": first, "second": second, "opposed": each.pair.is_opposed, "in_points": is_points}
        rows.append(
            row | {"beyond": float(share * size), "low": float(low * size), "high": float(high * size)}
        )
    return rows


def pair_in_words(pair: dict[str, Any], with_range: bool = True) -> str:
    first, second, is_share = definite(pair["first"]), definite(pair["second"]), not pair["in_points"]
    low, high = sorted(abs(pair[end]) for end in ("low", "high"))
    size, low_text, high_text = figures((abs(pair["beyond"]), low, high), is_share)
    if not with_range:
        size = printed(rounded(abs(pair["beyond"]) * (100 if is_share else 1), 1))
    amount = f"{size}{'%' if is_share else ' points'} {'more' if pair['beyond'] > 0 else 'less'}"
    amount = f"{amount} ({low_text} to {high_text})" if with_range else f"about {amount}"
    if pair["opposed"]:
        return f"Against {second}, {first} is worth {amount} than its cost."
    return f"Together, {first} and {second} are worth {amount} than their costs."


def costs_in_words(rows: Sequence[dict[str, Any]]) -> list[str]:
    def told(row: dict[str, Any]) -> str:
        ends = row["points"], row["low"], row["high"]
        points = printed(row["printed"]) if row["low"] == row["high"] else in_words(ends, False)
        return f"{definite(row['option'])}, at {points}"

    most, least = (pick(rows, key=lambda row: row["points"]) for pick in (max, min))
    return [f"The dearest is {told(most)}, and the cheapest is {told(least)}."]


def verdicts_in_words(rows: Sequence[dict[str, Any]]) -> list[str]:
    def told(row: dict[str, Any]) -> str:
        worth = in_words((row["worth"], row["worth_low"], row["worth_high"]), False)
        return f"{spaced(row['option'])}, at {printed(row['own'])}, is worth {worth}"

    findings = []
    for verdict, sign in ((BARGAIN, -1), (TRAP, 1)):
        some = [row for row in rows if row["verdict"] == verdict]
        if some := sorted(some, key=lambda row: sign * row["worth"] / max(row["own"], 1e-9)):
            findings.append(f"{counted(len(some), verdict)}: {listed(map(told, some), 5)}.")
    unpriced = [spaced(row["option"]) for row in rows if not row["verdict"]]
    return (findings or ["None of your costs is shown to be a bargain or a trap."]) + (
        [f"Your sheet has no cost for {listed(unpriced, 4)}."] if unpriced else []
    )
