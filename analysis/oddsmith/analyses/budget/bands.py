"""The bands of a budget: the game's own, or the usual ones, with the designer's changes."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from oddsmith_sim.engine import BadInput, Bands, Scenario, fold
from oddsmith_sim.names import match
from oddsmith_sim.rules import Metric

from ...render.metrics import metric_in_words

USUAL = {"easy": 1 / 16, "fair": 1 / 4, "hard": 5 / 8}
"""As shares of the way from the harmless end of a metric to the other."""
MAX_BANDS = 12
FORM = "Write --band easy=10%,fair=30%,hard=60%,deadly"

Given = Mapping[str, float | str | None] | str | Sequence[str]
Changed = dict[str, tuple[float, bool] | None]
"""Each limit, and whether it was written in per cent. The last band has none."""


def changes_in(given: Given) -> Changed:
    if isinstance(given, Mapping):
        pairs = [(name, "" if limit is None else str(limit)) for name, limit in given.items()]
    else:
        texts = [given] if isinstance(given, str) else given
        parts = (
            part.partition("=") for text in texts for part in re.split(r",(?!\d)|;", text) if part.strip()
        )
        pairs = [(name, limit.strip() or sign) for name, sign, limit in parts]
    changes: Changed = {}
    for name, limit in ((str(name).strip(), limit) for name, limit in pairs):
        if not 0 < len(name) <= 40 or match(name, changes) or len(changes) == MAX_BANDS:
            raise BadInput(f"--band: give up to {MAX_BANDS} bands, each once, with a short name. {FORM}.")
        changes[name] = (_number(name, limit), limit.endswith("%")) if limit else None
    if any(limit is None for limit in list(changes.values())[:-1]) or list(changes.values()) == [None]:
        raise BadInput(f"--band: each band but the last needs its limit. {FORM}.")
    return changes


def _number(name: str, text: str) -> float:
    top, sign, bottom = text.removesuffix("%").replace(",", ".").partition("/")
    try:
        number = float(top) / (float(bottom) if sign else 1) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        number = math.nan
    if not math.isfinite(number):
        raise BadInput(f"--band {name}: cannot read '{text[:40]}'. Write a number such as 0.25, 25% or 1/4.")
    return number


def declared(scenario: Scenario, metric: str | None) -> Bands | None:
    """The game's own, unless another metric is asked for."""
    return scenario.simulator.bands(scenario) if scenario.simulator.bands and metric is None else None


def bands_for(own: Bands | None, metric: Metric, changes: Changed, sign: int) -> Bands:
    """`sign` is the way that more points move the metric. Names that are all known change those limits, and
    any other list takes the place of the bands."""
    least, most = metric.least, metric.most
    if own is None and least is not None and most is not None:
        start, end = (least, most)[::sign]
        own = Bands(metric.name, {name: start + share * (end - start) for name, share in USUAL.items()})
    if own is None and not changes:
        raise BadInput(
            f"'{metric.label}' has no usual bands, since it has no bounds. Give its limits, as in "
            "--band easy=2,fair=5,hard=9, or name a chance with --metric."
        )
    bands = own or Bands(metric.name, {})
    limits = {name: given[0] for name, given in changes.items() if given}
    if any(given and given[1] for given in changes.values()) and not (metric.is_chance or bands.out_of):
        raise BadInput(f"--band: '{metric.label}' is no chance, so give its limits as numbers, with no %.")
    last = next((name for name, given in changes.items() if given is None), None)
    if last is None and all(match(name, bands.limits) for name in limits):
        limits = dict(bands.limits) | {str(match(name, bands.limits)): each for name, each in limits.items()}
    last = last or ("beyond" if fold(bands.last) in map(fold, limits) else bands.last)
    bands = replace(bands, limits=limits, last=last)
    _check(bands, metric, sign)
    return bands


def edges_of(bands: Bands) -> list[float]:
    """As means of the metric."""
    return [limit * (bands.out_of or 1) for limit in bands.limits.values()]


def _check(bands: Bands, metric: Metric, sign: int) -> None:
    edges, names = edges_of(bands), list(bands.limits)
    for name, edge in zip(names, edges, strict=True):
        if (metric.least is not None and edge <= metric.least) or (
            metric.most is not None and edge >= metric.most
        ):
            is_share = metric.is_chance or bands.out_of
            ends = (
                "0 and 100%"
                if is_share
                else " and ".join(f"{e:g}" for e in (metric.least, metric.most) if e is not None)
            )
            limit = bands.limits[name]
            hint = f" Did you mean {limit:g}%?" if is_share and 1 <= limit < 100 else ""
            raise BadInput(
                f"--band {name}: its limit must lie inside the ends of {measured(bands, metric)}: {ends}."
                + hint
            )
    for place in range(1, len(edges)):
        if sign * (edges[place] - edges[place - 1]) <= 0:
            raise BadInput(
                f"--band: more points {'raise' if sign > 0 else 'lower'} {measured(bands, metric)}, so the "
                f"limit of {names[place]} must be {'above' if sign > 0 else 'below'} that of "
                f"{names[place - 1]}, {limit_in_words(bands, metric, bands.limits[names[place - 1]])}."
            )


def measured(bands: Bands, metric: Metric) -> str:
    return bands.words or metric_in_words(metric)


def limit_in_words(bands: Bands, metric: Metric, limit: float) -> str:
    return f"{100 * limit:.4g}%" if metric.is_chance or bands.out_of else f"{limit:.4g}"


def bands_in_words(bands: Bands, metric: Metric, sign: int) -> str:
    way = "up to" if sign > 0 else "down to"
    limits = [f"{name} {way} {limit_in_words(bands, metric, each)}" for name, each in bands.limits.items()]
    told = ", ".join([*limits, f"and {bands.last} beyond"])
    return f"The bands go by {measured(bands, metric)}, on average: {told}."
