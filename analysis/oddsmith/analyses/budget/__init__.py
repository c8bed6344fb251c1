"""`budget`: how many points make an easy, fair, hard or deadly scene."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Unpack

import numpy as np
import pandas as pd

from oddsmith_sim.engine import BadInput, Bands, Market, Misfit, Scenario
from oddsmith_sim.rules import Metric
from oddsmith_sim.scenario import is_under, split_path
from oddsmith_sim.wording import capitalised, listed

from ...errors import located
from ...execution.differences import values_of
from ...execution.values import (
    Varied,
    axes_for,
    settings_as_typed,
    settings_in_words,
    value_in_words,
    vary_options,
)
from ...io.printed_pages import claim_page, save_page
from ...render.wording import in_words
from ...stats.intervals import Estimate, Tally
from ...stats.timeouts import Timeouts
from ...stats.verdicts import Mean
from ..costs import Forces, ForceTrials, Page, Unit, Who, forces_wanted, played_in_words
from ..costs.fielding import fitted, is_kit
from ..costs.forces import Battlefield, force_in_words
from ..costs.markets import family_of, market_of
from ..costs.page import filled_paths
from ..costs.points import Pricing, printed, tidied, unit_of
from ..definition import Argument, Asked, OneMetric, Playing, analysis
from ..lab import Lab
from .bands import Changed, Given, bands_for, bands_in_words, changes_in, declared, edges_of
from .limits import Encounters, Placed, rounded_limits, sharpened
from .result import Budget, page_of

MAX_ROWS = 200
ROW_FORCES = 120
"""Played for each row, once its range is known."""
TESTED, TESTED_A_ROW = 400, 25


def _family(scenario: Scenario, family: str | None) -> str:
    return family_of(scenario, family, first=True)


@analysis(Budget, "How many points make an easy, fair, hard or deadly scene?", varies=True)
def budget(
    scenario: Asked,
    vary: Annotated[
        Varied,
        Argument(
            "PATH=VALUES, as in `sweep`, such as party_size=3..6. Give it again for each path.",
            "texts",
            has_paths=True,
        ),
    ] = (),
    *,
    band: Annotated[
        Given,
        Argument(
            "NAME=LIMIT: move a band's limit, as in easy=10%. Or list your own: light=10%,heavy=50%,fatal.",
            "texts",
            check=lambda _, given: changes_in(given),
        ),
    ] = (),
    metric: OneMetric = None,
    family: Annotated[str | None, Argument("What the points are spent on.", check=_family)] = None,
    unit: Unit = None,
    page: Page = None,
    who: Who = None,
    forces: Forces = None,
    trials: ForceTrials = None,
    **playing: Unpack[Playing],
) -> Budget:
    """A row for each `setting` of the varied paths and each `band` but the last, with the rounded points that
    it goes `up_to`, and their 95% interval from `low` to `high`.

    A limit of 0 means that no force is so easy, and a missing one that none is harder. `attrs["costs"]` has
    the rounded costs, and `attrs["rows"]` the examples. `band` gives limits by name; a last band has None.
    `page` saves a page to print.
    """
    lab = Lab(scenario, trials, **playing)
    family, forces, changes = _family(lab.scenario, family), forces_wanted(forces), changes_in(band)
    axes = axes_for(lab.scenario, vary_options(vary), MAX_ROWS)
    cells = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]
    stage = _Stage(lab, family, who, metric, changes)
    arena = stage.arena({})
    arenas = [stage.arena(cell) for cell in cells]
    _check_each_tells(cells, arenas)
    chosen = unit_of(unit, arena.names)
    place = None if page is None else claim_page(Path(page))

    found = fitted(arena, forces, None)
    sign, pricing = found.scale.sign, Pricing(found, chosen)
    bands = stage.bands(arena, sign)
    fit = found.fit.on(found.scale.outcomes(arena)).improved()
    own = Encounters(arena, pricing.points(fit.costs), edges_of(bands), sign)
    own.explore(*own.span([each and each.mean for each in own.limits()]), ROW_FORCES)
    own.costs, limits = sharpened(own, fit, pricing.place, pricing.step)

    rows, names = [], [*bands.limits, bands.last]
    placed: dict[bool, list[tuple[Placed, str]]] = {}
    # By their values: a monster that the scenario's own force lacks leaves its fingerprint as it is.
    is_own = [values_of(each.scenario) == values_of(arena.scenario) for each in arenas]
    for cell, other, is_same in zip(cells, arenas, is_own, strict=True):
        played, up_to = own, limits
        if not is_same:
            played = Encounters(other, own.costs, edges_of(stage.bands(other, sign)), sign)
            played.explore(*own.span(limits), ROW_FORCES)
            up_to = rounded_limits([each and each.mean for each in played.limits()], pricing.step)
        ranges = [
            _range(each, limit, pricing.step) for each, limit in zip(played.limits(), up_to, strict=True)
        ]
        tests = TESTED if is_same else max(TESTED_A_ROW, TESTED // len(cells))
        setting = settings_in_words((lab.scenario.parameter(path), value) for path, value in cell.items())
        placed.setdefault(is_same, []).extend((each, setting) for each in played.tested(up_to, tests))
        rows.append(
            {
                "set": cell,
                "setting": setting or "as it is",
                "values": [value_in_words(lab.scenario.parameter(path), to) for path, to in cell.items()],
                "up_to": dict(zip(bands.limits, up_to, strict=True)),
            }
            | {
                "ranges": dict(zip(bands.limits, ranges, strict=True)),
                "examples": played.examples(up_to, names),
            }
        )
    used = [arena, *(each for each, is_same in zip(arenas, is_own, strict=True) if not is_same)]
    for each in used:
        lab.saw(each.late)

    noun, tested = arena.market.noun, {}
    for is_same in sorted(placed, reverse=True):
        tested["own" if is_same else "others"] = _tested(np.array([e.bands_out for e, _ in placed[is_same]]))
    rule = bands_in_words(bands, arena.metric, sign)
    if any(stage.bands(other, sign).limits != bands.limits for other in arenas):
        rule += " Those are for the scenario as it is. In each row they shift with the most that it can be."
    findings = [
        _answer(rows[is_own.index(True) if any(is_own) else 0], bands.last),
        rule,
        _tested_in_words(tested, noun),
        *_worst(itertools.chain(*placed.values()), names),
    ]
    findings += [*_gaps(rows, noun), *filter(None, [arena.market.keeps])]
    result = Budget(
        frame=_frame(rows),
        **lab.facts(f"How many points make a scene {listed(names, last='or')}", findings),
        costs=dict(zip(arena.names, map(tidied, own.costs), strict=True)),
        bands=names,
        limits=dict(bands.limits),
        metric=arena.name,
        labels={path: lab.scenario.parameter(path).label for path in axes},
        rows=rows,
        shown=is_own.index(True) if any(is_own) else 0,
        tested=tested,
        played=played_in_words(
            lab, sum(len(e.fielded) for e in used), sum(e.late.trials for e in used), noun
        ),
    )
    if place:
        result.page = save_page(page_of(result, arena, family), place)
    return result


@dataclass
class _Stage:
    """Sets the scene for each row, and refuses what is wrong with it before any work."""

    lab: Lab
    family: str
    who: str | None
    metric: str | None
    changes: Changed
    found: Market | None = None

    def arena(self, cell: Mapping[str, Any]) -> Battlefield:
        with located(f"with {settings_as_typed(cell)}") if cell else nullcontext():
            scenario = self.lab.scenario.set(cell)
            if self.found is None or self.family in scenario.simulator.markets:
                own = declared(scenario, self.metric)
                market = market_of(
                    self.lab, scenario, self.family, self.who, own.metric if own else self.metric
                )
                self.found = self._one_sided(market)
            if taken := [path for path in cell if is_under(split_path(path), filled_paths(self.found))]:
                raise BadInput(f"{taken[0]} is what the points are spent on, so it cannot be varied.")
            arena = Battlefield(self.lab, scenario, self.found)
            try:
                self.bands(arena, 1)
            except BadInput as fault:  # which way the metric goes is not known yet
                try:
                    self.bands(arena, -1)
                except BadInput:
                    raise fault from None
            return arena

    def _one_sided(self, market: Market) -> Market:
        """Of two sides the enemy is bought, and the other stays as it is."""
        growing = [force for force in market.forces if force.least < force.most]
        if is_kit(market) or not growing:
            raise BadInput(
                f"the {self.family} come in fixed numbers, so they make no budget. `costs` prices them."
            )
        bought = replace(growing[-1], is_enemy=False)
        if len(market.forces) == 1:
            return market
        keeps = "One side is bought, and the other stays as the scenario has it."
        return replace(market, forces=[bought], keeps=keeps, noun="forces")

    def bands(self, arena: Battlefield, sign: int) -> Bands:
        return bands_for(declared(arena.scenario, self.metric), arena.metric, self.changes, sign)


def _check_each_tells(cells: Sequence[Mapping[str, Any]], arenas: Sequence[Battlefield]) -> None:
    """A path may lie in a part that is not played, such as another scene. Its rows would differ by luck."""
    with suppress(Misfit):
        played = []
        for arena in arenas:
            force = arena.market.forces[0]
            least = arena.scenario.set(force.put({force.names[0]: max(1, force.least)}))
            played.append(repr(values_of(least)))
        for path in cells[0]:
            rests = [repr([value for key, value in cell.items() if key != path]) for cell in cells]
            if len(set(zip(rests, played, strict=True))) == len(set(rests)) < len(cells):
                raise BadInput(
                    f"each value of {path} gives the same scene, so it cannot be varied. {arena.market.keeps}"
                )


def _range(found: Estimate | None, limit: float | None, step: float) -> list[float] | None:
    """Rounded outwards, and never short of the printed limit."""
    if found is None or not limit:
        return None
    low, high = min(found.low, limit) / step, max(found.high, limit) / step
    return [tidied(np.floor(low + 1e-9) * step), tidied(np.ceil(high - 1e-9) * step)]


def _frame(rows: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    records = [
        {**row["set"], "setting": row["setting"], "band": band, "up_to": np.nan if limit is None else limit}
        | dict(zip(("low", "high"), row["ranges"][band] or [0 if limit == 0 else np.nan] * 2, strict=True))
        | {"example": next((force_in_words(each["force"]) for each in row["examples"][band]), "")}
        for row in rows
        for band, limit in row["up_to"].items()
    ]
    return pd.DataFrame(records)


def _answer(row: Mapping[str, Any], hardest: str) -> str:
    parts: list[str] = []
    last = 0
    for band, limit in row["up_to"].items():
        if limit is None:
            hardest = band
            break
        if limit != last:
            parts.append(f"{band} up to {printed(last := limit)}{' points' * (not parts)}")
    parts.append(f"{hardest} {'beyond that' if parts else 'at any cost'}")
    return capitalised(f"with {row['setting']}, " * bool(row["set"]) + f"a scene is {listed(parts)}.")


def _tested(misses: Any) -> dict[str, float]:
    right = Mean(Metric("", "", "bool", least=0, most=1), Tally.of(misses == 0), Timeouts()).estimate()
    return {"forces": len(misses), "right": right.mean, "low": right.low, "high": right.high} | {
        "two_out": int((misses > 1).sum())
    }


def _tested_in_words(tested: Mapping[str, Mapping[str, float]], noun: str) -> str:
    where = {"own": " for the scenario as it is", "others": " for the other rows"} if len(tested) > 1 else {}
    return " ".join(
        f"Of {each['forces']:,} {noun} drawn afresh{where.get(rows, '')}, these figures put "
        f"{in_words((each['right'], each['low'], each['high']), chance=True)} in the right band, "
        f"and {each['two_out'] or 'none'} two or more bands out."
        for rows, each in tested.items()
    )


def _worst(placed: Iterable[tuple[Placed, str]], bands: Sequence[str]) -> list[str]:
    far_out = [(each, setting) for each, setting in placed if each.bands_out > 1]
    if not far_out:
        return []
    each, setting = max(far_out, key=lambda found: found[0].bands_out)
    return [
        f"One of the worst{f', with {setting},' * bool(setting)} is {force_in_words(each.force)}: its "
        f"{printed(each.points)} points say {bands[each.said]}, but it is {bands[each.true]}."
    ]


def _gaps(rows: Sequence[Mapping[str, Any]], noun: str) -> list[str]:
    limits = [limit for row in rows for limit in row["up_to"].values()]
    return [f"Where a band has a dash, none of the {noun} that were tried falls in it."] * (
        0 in limits or None in limits
    )
