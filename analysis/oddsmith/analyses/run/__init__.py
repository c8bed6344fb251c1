"""`run` and `summarize`: what happens, and how often."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import reduce
from operator import add
from typing import Annotated, Any, Unpack

import pandas as pd

from oddsmith_sim.engine import BadInput, Scenario, metrics_of
from oddsmith_sim.wording import listed

from ...errors import located
from ...execution.measures import headline, measures_of, noun_of
from ...execution.rows import KeptRows, check_rows
from ...execution.sampling import Sample
from ...execution.workers import MAX_TRIALS, batches
from ...io.datasets import Provenance
from ...stats.histograms import Histogram
from ...stats.intervals import Tally
from ...stats.timeouts import Timeouts
from ...stats.verdicts import Mean
from ..definition import Argument, Asked, Forecast, Playing, Trials, analysis, named
from ..lab import Lab
from ..simulate import as_data_set, data_set, metrics_in, simulate
from .one_trial import highlights, shares_of
from .summary import CHARTED_TRIALS, SideBySide, Summary

MAX_SCENARIOS = 20


def _forecast(scenario: Scenario, arguments: Mapping[str, Any], saved: bool, charted: bool) -> Forecast:
    also = arguments.get("also", ())
    if not saved:
        return Forecast(keywords={"_kept": CHARTED_TRIALS} if charted and not also else {})
    metrics, rows = metrics_of(scenario), arguments.get("trials", 0) * (1 + len(also))
    check_rows([each for each in metrics.values() if arguments.get("detail") or not each.detail], rows)
    return Forecast(rows, None if also else list(metrics), {"_kept": MAX_TRIALS})


@analysis(
    Summary,
    "What happens, how often? Plays 100,000 trials unless told otherwise; --out saves a row for each.",
    forecast=_forecast,
)
def run(
    scenario: Asked,
    trials: Trials = None,
    *,
    also: Annotated[
        Sequence[Asked], Argument("More scenarios, to show side by side.", "scenarios", positional=True)
    ] = (),
    metric: Annotated[
        str | Sequence[str] | None,
        Argument(
            'A column or a condition, such as "turns<=12 and infected=0". It comes first, and --precision '
            "holds for it.",
            "texts",
            check=measures_of,
        ),
    ] = None,
    detail: Annotated[bool, Argument("Add the columns of single characters or units.", "flag")] = False,
    _kept: int = 0,
    **playing: Unpack[Playing],
) -> Summary:
    """The `summarize` of `simulate`, with no rows kept. Each `metric` comes first, and may be a condition.

    `attrs["timed_out"]` is the number of trials that hit a cap on their length. With more scenarios in
    `also`, each has its own rows, and its name in the column `scenario`.
    """
    lab = Lab(scenario, trials, **playing)
    scenarios = _by_name(lab, also)
    plans = {}
    for name, each in scenarios.items():
        with located(name) if also else nullcontext():
            first = list(measures_of(each, metric)) if metric else [headline(each).name]
        with located(f"the highlights of {each.system}"):
            declared = list(measures_of(each, each.simulator.highlights_of(each)))
        shown = list(dict.fromkeys([*first, *measures_of(each, detail=detail), *declared]))
        plans[name] = _sample(each, shown, lab.seed, detail, _kept), shown, first, declared
    parts = {}
    for name, (sample, shown, first, declared) in plans.items():
        lab.play([sample], on=first)
        means = {each: sample.mean(each) for each in shown}
        facts = lab.facts(f"What happens in {name}", [])
        facts["noun"] = noun_of(sample.scenario)
        part = _summary(
            means, sample.histograms, sample.timeouts, highlights(first, declared, means), **facts
        )
        parts[name] = replace(part, rows=_rows(lab, sample, detail))
    return _side_by_side(parts) if also else parts.popitem()[1]


def _by_name(lab: Lab, also: Sequence[Asked]) -> dict[str, Scenario]:
    if not isinstance(also, list | tuple):
        raise BadInput('give the other scenarios as a list, as in also=["zombies/boss"].')
    if len(also) >= MAX_SCENARIOS:
        raise BadInput(f"at most {MAX_SCENARIOS} scenarios fit side by side. `sweep` takes many more.")
    found: dict[str, Scenario] = {}
    for place, each in enumerate([lab.asked, *map(named, also)], 1):
        if each.scenario.system != lab.scenario.system:
            raise BadInput(
                f"a scenario of {each.scenario.system} has nothing to set beside one of "
                f"{lab.scenario.system}. Run each game by itself."
            )
        name = each.name or (f"scenario {place}" if also else each.scenario.system)
        if name in found:
            raise BadInput(f"{name} is named twice. To see what a change does to it, use `compare`.")
        found[name] = each.scenario
    return found


def _sample(scenario: Scenario, names: list[str], seed: int, detail: bool, kept: int) -> Sample:
    """Not the lab's, which would take time to pair it. It keeps so many of the rows of `simulate`."""
    if not kept:
        return Sample(scenario, names, seed=seed, counted=True)
    measures = measures_of(scenario, [*names, main := headline(scenario).name])
    columns = [each for each in metrics_of(scenario).values() if detail or not each.detail]
    columns += [each.metric for each in measures[main].counts]
    return Sample(scenario, measures, seed=seed, counted=True, kept=KeptRows(columns, kept))


def _rows(lab: Lab, sample: Sample, detail: bool) -> Callable[[int], pd.DataFrame]:
    def rows(count: int) -> pd.DataFrame:
        if (kept := sample.kept) and count <= kept.most:
            columns = {name: column[:count] for name, column in kept.columns.items()}
            return as_data_set(sample.scenario, lab.seed, kept.metrics, columns)
        threads, client = lab.workers.threads, lab.workers.client
        return simulate(sample.scenario, count, seed=lab.seed, threads=threads, client=client, detail=detail)

    return rows


def _side_by_side(parts: Mapping[str, Summary]) -> SideBySide:
    def data_sets() -> pd.DataFrame:
        rows = pd.concat({name: part.to_save() for name, part in parts.items()}, names=["scenario"])
        rows.attrs = {}  # those of one scenario would be false of the others
        return rows.reset_index("scenario", allow_duplicates=True).reset_index(drop=True)

    first, nouns = next(iter(parts.values())), {part.noun for part in parts.values()}
    return SideBySide(
        frame=pd.concat([part.frame.assign(scenario=name) for name, part in parts.items()]),
        title=f"What happens in {listed(parts, 4)}",
        findings=[f"{name}: {finding}" for name, part in parts.items() for finding in part.findings],
        system=first.system,
        noun=first.noun if len(nouns) == 1 else "trials",
        seed=first.seed,
        trials=min(part.trials for part in parts.values()),
        highlights=list(dict.fromkeys(name for part in parts.values() for name in part.highlights)),
        each={name: part.facts() for name, part in parts.items()},
        data_sets=data_sets,
    )


def summarize(trials: "pd.DataFrame | pd.Series[Any]") -> pd.DataFrame:
    """The `mean` of each numeric or true/false column, with its 95% interval from `low` to `high`. Nine
    trials in ten lie from `usual_low` to `usual_high`."""
    trials = data_set(trials)
    metrics = metrics_in(trials)
    timeouts = Timeouts.among(trials, metrics.values(), len(trials))
    means, histograms = {}, {}
    for name, metric in zip(trials, metrics.values(), strict=True):
        values = trials[name].dropna().to_numpy()
        if metric.kind != "text" and len(values):
            parts = [values[start : start + count] for start, count in batches(0, len(values))]
            late = Timeouts.cutting(trials, metric, len(trials)) or timeouts
            means[metric.name] = Mean(metric, sum(map(Tally.of, parts), Tally()), late)
            histograms[metric.name] = reduce(add, map(Histogram.of, parts))
    about = Provenance.of(trials).handed_on()
    chosen = highlights([], [], means)
    return _summary(means, histograms, timeouts, chosen, title="What happens", **about).for_python()


def _summary(
    means: Mapping[str, Mean],
    histograms: Mapping[str, Histogram],
    late: Timeouts,
    chosen: list[str],
    **facts: Any,
) -> Summary:
    rows = [
        (*mean.estimate(), mean.metric.label, mean.metric.is_chance, *histograms[name].usual())
        for name, mean in means.items()
    ]
    columns = ["mean", "low", "high", "label", "is_chance", "usual_low", "usual_high"]
    shares = {name: shares_of(mean.metric, histograms[name]) for name, mean in means.items()}
    summary = Summary(
        frame=pd.DataFrame(rows, pd.Index(list(means), name="metric"), columns),
        trials=late.trials,
        timed_out=late.timed_out,
        capped=[name for name, mean in means.items() if mean.capped],
        highlights=chosen,
        shares={name: found for name, found in shares.items() if found},
        **facts,
    )
    if late.timed_out:
        summary.findings = [
            f"{late.timed_out:,} of the {late.trials:,} {summary.noun} timed out. {late.meaning}"
        ]
    return summary
