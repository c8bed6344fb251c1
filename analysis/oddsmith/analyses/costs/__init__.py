"""`costs`: what each of a family is worth in points, fitted from mixed forces."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Unpack

import pandas as pd

from oddsmith_sim.engine import BadInput, Model, Scenario, find
from oddsmith_sim.wording import capitalised

from ...execution.measures import noun_of
from ...execution.workers import whole
from ...io.printed_pages import claim_page, save_page
from ...io.sheets.costs import read_costs
from ...render.metrics import label_in_words, metric_in_words
from ...render.pages import PagePart, Paragraph, RulesPage
from ...render.powers import spaced
from ...render.tables import TextTable
from ...render.wording import LIKELY, figures
from ...stats.intervals import Estimate
from ..definition import Argument, Asked, OneMetric, Playing, analysis
from ..lab import Lab
from ..results import Result, Tracked
from .chart import draw
from .fielding import FORCE_TRIALS, Fitted, fitted, is_kit
from .findings import (
    Prediction,
    costs_in_words,
    is_rough,
    order_in_words,
    pair_in_words,
    pairs_of,
    prediction,
    prediction_in_words,
    verdicts_in_words,
)
from .forces import Battlefield
from .markets import family_of, market_of
from .page import assumptions, cost_tables, stat_blocks
from .points import Pricing, printed, rounded, unit_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LEAST_FORCES, MAX_FORCES = 50, 10_000
ROUGH_GUIDE = "These costs are only a rough guide: equal totals can play very differently."

Family = Annotated[
    str | None, Argument("What to put points on. Leave it out to learn which the game has.", check=family_of)
]
Who = Annotated[str | None, Argument("The scene, character or place that they are for.")]
Unit = Annotated[str | None, Argument("NAME=POINTS: the cost that the others are measured by.")]
Page = Annotated[str | os.PathLike[str] | None, Argument("Save a page to print: .html or .md.", "file")]
Forces = Annotated[
    int | None, Argument("How many forces to fit the costs to. Default: 600, or 40 for each name.", "whole")
]
ForceTrials = Annotated[int | None, Argument(f"The trials of each force. Default: {FORCE_TRIALS}.", "whole")]


@dataclass(kw_only=True)
class CostList(Result):
    columns = ("option", "points")
    family: str = ""
    unit: str = ""
    metric: str = ""
    label: str = ""
    is_chance: bool = False
    pairs: list[dict[str, Any]] = field(default_factory=list)
    prediction: Prediction | None = None
    played: str = ""
    page: str | None = None

    def tables(self, everything: bool) -> list[TextTable]:
        has_likes, has_own, rows = bool(self.frame["like"].any()), "own" in self.frame, []
        for row in self.records():
            points, low, high = figures((row["points"], row["low"], row["high"]), False)
            cells = [
                spaced(row["option"]),
                points,
                f"{low} to {high}" * (low != high),
                printed(row["printed"]),
            ]
            if has_own:
                worth, low, high = figures((row["worth"], row["worth_low"], row["worth_high"]), False)
                own = printed(row["own"]) * bool(row["verdict"])
                cells += [own, worth, f"{low} to {high}" * (low != high), row["verdict"]]
            rows.append([row["like"]] * has_likes + cells)
        header = ["kind"] * has_likes + ["name", "points", "likely range", "to print"]
        header += ["your cost", "worth", "likely range", "verdict"] * has_own
        missed = []
        for row in self.prediction["worst"] if self.prediction else ():
            mean, low, high = figures((row["mean"], row["low"], row["high"]), self.is_chance)
            expected = figures((row["predicted"], row["low"], row["high"]), self.is_chance)[0]
            missed.append([row["force"], *(each + "%" * self.is_chance for each in (expected, mean))])
            missed[-1].append(f"{low} to {high}")
        return [
            TextTable(header, rows, [place + has_likes for place in (1, 3, 4, 5)]),
            TextTable(
                ["force", "the points say", self.label, "likely range"],
                missed,
                [1, 2],
                "Where the points miss by most",
            ),
        ]

    def footnote(self) -> str:
        doubts = "It allows for the dice, and for which forces were drawn"
        return f"{self.played}, seed {self.seed}. {LIKELY} {doubts}."

    def json_results(self) -> dict[str, Any]:
        costs = {row.pop("option"): row for row in self.records()}
        about = {
            name: getattr(self, name) for name in ("family", "metric", "unit", "pairs", "prediction", "page")
        }
        return {"costs": costs, **about}

    def tracked(self) -> Iterator[Tracked]:
        for row in self.records():
            words = f"the cost of {row['option']}, with {self.unit}"
            yield Tracked(words, words, Estimate(row["points"], row["low"], row["high"]), False)

    def chart(self, ax: "Axes | None" = None) -> "Axes":
        title = self.title.replace(f"points ({self.unit})", "your points") if "own" in self.frame else None
        return draw(self.frame, title or self.title, ax)


def _best(scenario: Scenario, best: str) -> str:
    return find(str(best), ["high", "low"], "best end")


def forces_wanted(forces: int | None) -> int | None:
    return None if forces is None else whole("forces", forces, LEAST_FORCES, MAX_FORCES)


def played_in_words(lab: Lab, forces: int, trials: int, noun: str) -> str:
    return f"{forces:,} {noun} and {trials:,} {noun_of(lab.scenario)} in all"


@analysis(CostList, "What is each option worth in points? Plays some 600 mixed forces.", varies=True)
def costs(
    scenario: Asked,
    family: Family = None,
    metric: OneMetric = None,
    *,
    own: Annotated[
        str | os.PathLike[str] | None,
        Argument("A sheet with your own costs, to find the bargains and the traps.", "sheet"),
    ] = None,
    unit: Unit = None,
    page: Page = None,
    who: Who = None,
    best: Annotated[
        Literal["high", "low"] | None,
        Argument(
            "high or low: the end of the metric that a dearer one brings about, if numbers cannot show it.",
            check=_best,
        ),
    ] = None,
    forces: Forces = None,
    trials: ForceTrials = None,
    **playing: Unpack[Playing],
) -> CostList:
    """A row for each `option`, the dearest first, with its `points`, their 95% interval from `low` to `high`,
    and the rounded figure that is `printed`.

    With `own`, a sheet of names and costs, a row also has that cost, its `worth` in the same points, and a
    `verdict`. `attrs["pairs"]` has the pairs that are surely worth more or less than their costs, and
    `attrs["prediction"]` how well forces outside the fit were predicted. `page` saves a page to print.
    """
    lab = Lab(scenario, trials, **playing)
    family, forces = family_of(lab.scenario, family), forces_wanted(forces)
    end = best and _best(lab.scenario, best)
    market = market_of(lab, lab.scenario, family, who, metric)
    arena = Battlefield(lab, lab.scenario, market)
    if len(arena.names) < 2:
        raise BadInput(
            f"{arena.names[0]} is the only one of the {family}, so it has none to be priced against."
        )
    chosen = unit_of(unit, arena.names)
    entry = next(iter(getattr(arena.scenario, market.table, {}).values()), None)
    stats = entry.fields() if isinstance(entry, Model) else ()
    theirs = None if own is None else read_costs(os.fspath(own), arena.names, stats)
    place = None if page is None else claim_page(Path(page))

    found = fitted(arena, forces, end or market.best)
    lab.saw(arena.late)
    pricing = Pricing(found, chosen)
    rows, pairs, tested = _rows(found, pricing, theirs), pairs_of(found, pricing), prediction(found)
    in_units = f"{spaced(pricing.unit.name)} at {printed(pricing.unit.points)}"
    findings = [*costs_in_words(rows), *(verdicts_in_words(rows) if theirs else ())]
    findings += [*map(pair_in_words, pairs), *[ROUGH_GUIDE] * is_rough(tested)]
    findings += [prediction_in_words(tested, found), *order_in_words(found), *_basis(found, pricing)]
    sorts = list(dict.fromkeys(force.like for force in market.forces))
    what = " and ".join(sorts) if len(sorts) == 2 and all(sorts) else spaced(family)
    result = CostList(
        frame=pd.DataFrame(rows),
        **lab.facts(
            f"{capitalised(what)} in points ({in_units}), by {metric_in_words(arena.metric)}", findings
        ),
        family=family,
        unit=in_units,
        metric=arena.name,
        label=arena.metric.label,
        is_chance=arena.metric.is_chance,
        pairs=pairs,
        prediction=tested,
        played=played_in_words(lab, len(arena.fielded), arena.late.trials, market.noun),
    )
    if place:
        result.page = save_page(_page(result, found, what), place)
    return result


def _rows(found: Fitted, pricing: Pricing, own: Mapping[str, float] | None) -> list[dict[str, Any]]:
    names = found.arena.names
    likes = {name: force.like for force in found.arena.market.forces for name in force.names}
    rows = [
        {"option": name, "like": likes[name], "points": points, "low": low, "high": high}
        | {"printed": rounded(points, pricing.step)}
        for name, points, low, high in zip(names, *pricing.ranges(pricing.points), strict=True)
    ]
    if own:
        rows = [row | verdict for row, verdict in zip(rows, pricing.judged(names, own), strict=True)]
    order = list(likes.values())
    return sorted(rows, key=lambda row: (order.index(row["like"]), -row["points"]))


def _basis(found: Fitted, pricing: Pricing) -> list[str]:
    """What the points mean."""
    market, label = found.arena.market, metric_in_words(found.arena.metric)
    notes = [market.keeps] * bool(market.keeps)
    if not found.kept.all():
        notes.append("The costs leave out forces with a pair that is worth more or less together.")
    if found.fit.form.is_straight:
        notes.append(f"Twice the points mean twice the {'odds' if found.scale.most else 'effect'}.")
    if pricing.zeros:
        notes.append("No place can be empty, so the weakest is free, and the rest cost what they add to it.")
    if is_kit(market) and all(force.least for force in market.forces):
        way, other = ("raise", "low") if found.scale.sign > 0 else ("lower", "high")
        notes.append(f"A dearer one is taken to {way} {label}. If that is backwards, add --best {other}.")
    return notes


def _brief(mean: float, is_chance: bool) -> str:
    return f"{mean:.0%}" if is_chance else printed(rounded(mean, 0.01))


def _page(result: CostList, found: Fitted, what: str) -> RulesPage:
    arena = found.arena
    points = {row["option"]: row["printed"] for row in result.records()}
    promise = ROUGH_GUIDE if is_rough(result.prediction) else "Equal totals are about as strong."
    opening = f"Add up the points of all that is taken. {promise}"
    keeps = [arena.market.keeps] * bool(arena.market.keeps)
    if result.family in arena.scenario.simulator.markets:  # or else it speaks of paths
        opening, keeps = " ".join([opening, *keeps]), []
    odd = [Paragraph("", pair_in_words(pair, with_range=False)) for pair in result.pairs]
    for row in result.prediction["worst"][:3] if result.prediction else ():
        found_at, expected = (_brief(row[key], result.is_chance) for key in ("mean", "predicted"))
        subject = label_in_words(result.label, result.is_chance)
        told = f"{capitalised(row['force'])}: {subject} is {found_at}, where the points say {expected}."
        odd.append(Paragraph("", told))
    notes = [prediction_in_words(result.prediction, found), *keeps, f"{result.played}, seed {result.seed}."]
    return RulesPage(
        f"Points costs: {what}",
        [
            PagePart(above=[Paragraph("", opening)], tables=cost_tables(arena.market, points)),
            *[PagePart("Where the points mislead", odd)] * bool(odd),
            *stat_blocks(arena.scenario, arena.market, points),
            assumptions(arena.scenario, arena.market, (), notes),
        ],
    )
