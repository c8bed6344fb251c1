"""First targets for any game: bands around what it does today."""

import logging
import math
from dataclasses import dataclass

import numpy as np

from oddsmith_sim.engine import Runner, Scenario
from oddsmith_sim.rules import Metric
from oddsmith_sim.wording import capitalised

from ..execution.measures import headline, measures_of, noun_of
from ..execution.sampling import Sample, affordable, draw
from ..execution.workers import Workers
from ..render.metrics import metric_in_words
from ..render.wording import in_words
from ..stats.intervals import Estimate
from ..suites.reading import SECTION_CASES
from ..suites.remedies import Lever, levers

TRIALS = 4000
"""For every figure of a new folder's report, so that each has one value there."""
MOST_TARGETS = 3
COMPARED = 2000
RARE = 0.03
ALIKE = 0.8
"""A metric that correlates so with another, as "blue wins" does with "red wins", says nothing new."""
CLAIMS = 10_000
"""A band holds the interval of one in so many claims, so that `check` passes at its first look."""

_log = logging.getLogger("oddsmith")


@dataclass(frozen=True)
class Proposal:
    name: str
    metric: str
    between: tuple[float, float]
    today: str


def trials_for(scenario: Scenario) -> int:
    return affordable(scenario, TRIALS, SECTION_CASES)


def propose(scenario: Scenario, workers: Workers) -> tuple[list[Proposal], list[Lever]]:
    """Targets for the headline and the next metrics that say more, and the stats that move the headline."""
    sample, first = Sample(scenario), headline(scenario)
    if first.name not in sample.measures:
        sample = Sample(scenario, [first.name, *sample.measures])
    draw({sample: trials_for(scenario)}, workers)
    if sample.mean(first.name).capped:  # then all that can be said of it is that it does not end
        first = next((metric for metric in sample.metrics.values() if metric.timeout), first)
        late = sample.timeouts.in_words(noun_of(scenario))
        _log.warning(f"note: {late}, so the only target is on that. Raise the cap, and set your own targets.")
    rows = Runner(scenario, detail=first.detail).rows(0, 0, min(COMPARED, sample.trials))
    values = {name: measure.values(rows).astype(float) for name, measure in sample.measures.items()}
    chosen = [first]
    highlights = measures_of(scenario, scenario.simulator.highlights_of(scenario))
    for name, metric in sorted(sample.metrics.items(), key=lambda each: each[0] not in highlights):
        is_rare = metric.is_chance and not RARE < values[name].mean() < 1 - RARE
        is_telling = values[name].std() and not (is_rare or metric.timeout or sample.timeouts.most)
        if len(chosen) < MOST_TARGETS and is_telling:
            varying = (values[other.name] for other in chosen if values[other.name].std())
            if all(abs(np.corrcoef(values[name], other)[0, 1]) < ALIKE for other in varying):
                chosen.append(metric)
    proposals = [_proposal(sample, metric) for metric in chosen]
    now, (low, high) = sample.estimate(first.name).mean, proposals[0].between
    bands = [band for band in ((-math.inf, low), (high, math.inf)) if not band[0] <= now <= band[1]]
    found = (levers(scenario, first, now, band, (), 0, workers) for band in bands)
    return proposals, next(filter(None, found), [])


def _proposal(sample: Sample, metric: Metric) -> Proposal:
    chance, mean = metric.is_chance, sample.estimate(metric.name).mean
    near = f"{float(f'{100 * mean:.2g}'):g}%" if chance else f"{float(f'{mean:.2g}'):,g}"
    name = f"{capitalised(metric_in_words(metric))} stays near {near}"
    today = in_words(sample.estimate(metric.name), chance)
    band = _band(
        sample.mean(metric.name).sure(CLAIMS), metric, math.sqrt(sample.tallies[metric.name].variance)
    )
    twins = sum(other.label.casefold() == metric.label.casefold() for other in sample.metrics.values()) > 1
    return Proposal(f"{name} ({metric.name})" if twins else name, metric.name, band, today)


def _band(sure: Estimate, metric: Metric, deviation: float) -> tuple[float, float]:
    """Round numbers, a tenth of the trials' own spread to each side: five points of an even chance."""
    reach = max(deviation / 10, sure.half_width) or max(abs(sure.mean) / 10, 0.1)
    places = 1 - math.floor(math.log10(5 * reach))
    low = math.floor(min(sure.low, sure.mean - reach) * 10**places) / 10**places
    high = math.ceil(max(sure.high, sure.mean + reach) * 10**places) / 10**places
    least, most = (
        -math.inf if metric.least is None else metric.least,
        math.inf if metric.most is None else metric.most,
    )
    if least == most:
        return low, high
    return round(max(low, min(least, sure.low)), 12), round(min(high, max(most, sure.high)), 12)
