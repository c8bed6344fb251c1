"""Which families a scenario has to price: those that its game declares, and its other tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from oddsmith_sim.engine import BadInput, Dice, Market, Model, Scenario, find, fold
from oddsmith_sim.names import match
from oddsmith_sim.scenario import split_path
from oddsmith_sim.wording import listed

from ...execution.measures import headline
from ...render.powers import spaced
from ..lab import Lab
from .fit import Floats
from .forces import Battlefield
from .sites import Site, sites_of, tables_of, whole_table

MAX_NAMES = 200
PROBED = 12
"""Names that are tried in a place, to see whose side it is on."""
CLEAR = 5
"""Standard errors."""


def family_of(scenario: Scenario, family: str | None, *, first: bool = False) -> str:
    """As the game spells it. With none named, the only one, or the `first`."""
    declared, tables = scenario.simulator.markets, tables_of(scenario)
    if family and (found := match(family, declared)):
        return found
    owners = {market(scenario, None).table: name for name, market in declared.items()}
    if family and (found := match(family, owners)):
        return owners[found]
    drawn_on = [name for name in tables if name not in owners and sites_of(scenario, name)]
    families = [*declared, *drawn_on, *(name for name in tables if name not in drawn_on and not declared)]
    if not families:
        raise BadInput(
            f"{scenario.system} has no table of named things to put points on. "
            "`price` says what one stat is worth in another."
        )
    if family:
        return find(family, families, "family")
    if not first and len(set(declared.values()) or drawn_on or families) > 1:
        raise BadInput(f"name what to put points on with --family. Allowed: {', '.join(families)}.")
    return families[0]


def market_of(lab: Lab, scenario: Scenario, family: str, who: str | None, metric: str | None) -> Market:
    """With its metric."""
    declared = scenario.simulator.markets.get(family)
    if declared:
        market = declared(scenario, who)
        name = headline(scenario.set(market.first), metric or market.metric).name
        market = replace(market, metric=name, best=market.best if metric is None else None)
    else:
        _check_size(family, len(getattr(scenario, family)))
        market = _found(lab, scenario, family, who, headline(scenario, metric).name)
    _check_size(family, len({name for force in market.forces for name in force.names}))
    return market


def _check_size(family: str, names: int) -> None:
    if not 0 < names <= MAX_NAMES:
        raise BadInput(f"there are {names:,} {family}, and from 1 to {MAX_NAMES} can be priced at once.")


def _found(lab: Lab, scenario: Scenario, table: str, who: str | None, metric: str) -> Market:
    """Each place that draws on the table is tried, to see whether it matters, and for which side."""
    sites = sites_of(scenario, table) or [whole_table(scenario, table)]
    if who is not None:
        chosen = find(who, [site.path for site in sites], "place")
        sites = [site for site in sites if site.path == chosen]

    def tried(site: Site, count: int) -> tuple[Floats, float]:
        arena = Battlefield(lab, scenario, Market([site.force], metric))
        found = arena.glance([({name: count},) for name in site.force.names[:PROBED]], 2000)
        means = np.array([each.mean if each else np.nan for each in found])
        return means, float(np.sqrt(max([0, *(each.noise for each in found if each)])))

    sides: dict[bool, Site] = {}
    for site in (site for site in sites if site.force.least < site.force.most):
        many = min(site.force.most, site.force.most_of_one, 4 * site.force.size)
        (few, error), (more, other) = tried(site, site.force.least), tried(site, many)
        gains = np.nan_to_num(more - few)
        if abs(gains.sum()) > max(CLEAR * (error + other), 0.7 * abs(gains).sum()):
            sides.setdefault(bool(gains.sum() > 0), site)
    if sides:
        forces = [replace(site.force, is_enemy=place > 0) for place, site in enumerate(sides.values())]
        places = listed(map(_place, sides.values()), last="against")
        keeps = f"The forces were played as {places}." * (len(sites) > 1)
        noun = "match-ups" if forces[1:] else "forces"
        return Market(forces, metric, table=table, keeps=keeps, noun=noun)

    sites = [_as_it_is(site) for site in sites if site.is_list or site.force.most == 1] or sites[:1]
    leans = [np.nan_to_num((means := tried(site, site.force.least)[0]) - _middle(means)) for site in sites]
    strongest = max(leans, key=lambda lean: lean @ lean)
    is_with = [bool(lean @ strongest >= 0) for lean in leans]
    forces = [replace(s.force, is_enemy=same != is_with[0]) for s, same in zip(sites, is_with, strict=True)]
    entries = list(getattr(scenario, table).values())[:PROBED]
    best = _best(sites, forces[-1].is_enemy, metric, entries, strongest * (1 if is_with[0] else -1))
    keeps = f"Each was tried as {listed(map(_place, sites), 4)}."
    return Market(
        forces, metric, best, table, keeps, noun="match-ups" if len(set(is_with)) > 1 else "choices"
    )


def _place(site: Site) -> str:
    return f"'{spaced(' '.join(split_path(site.path)))}'"


def _middle(means: Floats) -> float:
    return 0.0 if np.isnan(means).all() else float(np.nanmean(means))


def _as_it_is(site: Site) -> Site:
    size = min(max(site.force.size, site.force.least), site.force.most)
    return site._replace(force=replace(site.force, least=size, most=size, kinds=max(3, min(size, 8))))


def _best(
    sites: Sequence[Site], is_contest: bool, metric: str, entries: Sequence[Any], lean: Floats
) -> Literal["high", "low"]:
    """Which way a better one in the first place moves the metric. No trial can say, so it goes by the side
    that a metric such as `red_wins` names; or else by the stats, of which the better have more."""
    words = set(fold(metric).split("_"))
    named = [bool(words & set(fold(site.path.replace(".", "_")).split("_"))) for site in sites]
    if is_contest and words & {"win", "wins", "won"} and named[0] != named[-1]:
        return "high" if named[0] else "low"
    rows = [each.fields() if isinstance(each, Model) else {"": each} for each in entries]
    return "high" if sum(_agreement(rows, key, lean) for key in rows[0]) >= 0 else "low"


def _agreement(rows: Sequence[Mapping[str, Any]], key: str, lean: Floats) -> float:
    values = [each.least + each.most if isinstance(each := row.get(key), Dice) else each for row in rows]
    if not all(isinstance(each, int | float) for each in values) or len(set(values)) < 2:
        return 0.0
    stats = np.array(values, float)
    return float((stats - stats.mean()) @ lean / stats.std())
