"""`rank`: a tier list of one of a game's families of options."""

import os
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.engine.names import find
from oddsmith_sim.engine.runner import metrics_of

from ..loading import ScenarioLike, load
from ..measures import Measure, headline, measures_of
from ..sampling import Effort, Sample, fingerprint
from ..wording import words
from ..workers import MAX_SEED, Workers, whole
from .answers import answer, listed, measured, named, sure_level, timeouts
from .tiers import dominators, places, tiers

OPTION_TRIALS = 10_000
MAX_ENTRIES = 50_000
"""Options times scenarios."""

Field = dict[str, Sample]
"""The options of one scenario, by label."""


def rank(
    scenario: "ScenarioLike | Sequence[ScenarioLike]",
    family: str,
    metric: str | None = None,
    *,
    who: str | None = None,
    best: Literal["high", "low"] | None = None,
    names: Sequence[str] | None = None,
    trials: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    client: Any = None,
) -> pd.DataFrame:
    """A row for each `scenario` and `option`, the best first, with the `mean` and its 95% interval.

    An option lies in the tiers from `tier` to `last_tier`, and in the places from `place` to `last_place`;
    two that share a tier are not claimed to differ. `dominated_by` names an option that is never worse in
    these scenarios, and somewhere better. The `best` end of the metric is by default the one that the game
    says the chooser wants. `names` label the scenarios. Each option plays `trials` (10,000).
    """
    scenarios = _scenarios(scenario, names)
    workers, effort = Workers(threads, client), Effort(trials, precision, OPTION_TRIALS)
    seed, first = whole("seed", seed, 0, MAX_SEED), next(iter(scenarios.values()))
    if not first.simulator.families:
        raise BadInput(f"{first.system} has no families to rank. `sweep` tries any values that you name.")
    family = find(family, first.simulator.families, "family")
    if metric is None and first.simulator.ranks_by:
        metric = first.simulator.ranks_by(first, family, who)
    ((name, measure),) = measures_of(first, headline(first, metric).name).items()
    best = best or _wanted(first, family, who, measure)
    sign = {"high": 1, "low": -1}[find(str(best), ["high", "low"], "best end")]
    fields = _fields(scenarios, family, who, name, seed)
    effort.spend([sample for field in fields.values() for sample in field.values()], workers)

    level = sure_level(sum(map(len, fields.values())))
    scores = {label: _scores(field, name, sign, level) for label, field in fields.items()}
    frame = pd.concat(
        [_table(label, fields[label], name, scores[label]) for label in fields], ignore_index=True
    )
    beaten, suspects = _dominated(fields, scores, name)
    frame.insert(
        10, "dominated_by", pd.Series([beaten.get(option) for option in frame["option"]], dtype=object)
    )
    late = {
        f"with {option}" + f" in {label}" * (len(fields) > 1): sample
        for label, field in fields.items()
        for option, sample in field.items()
    }
    title = (
        f"{family.replace('_', ' ').capitalize()}{f' for {who}' if who else ''} by {named(measure.metric)}, "
        f"the {'highest' if sign > 0 else 'lowest'} first"
    )
    findings = [*_findings(frame, beaten, suspects), *timeouts(late)]
    return answer(frame, first, seed, title, findings, family=family, best="high" if sign > 0 else "low")


def _scenarios(given: Any, names: Sequence[str] | None) -> dict[str, Scenario]:
    sources = list(given) if isinstance(given, list | tuple) else [given]
    labels = names or [
        os.fspath(source) if isinstance(source, str | os.PathLike) else f"scenario {place}"
        for place, source in enumerate(sources, 1)
    ]
    if not 0 < len(sources) == len(labels) == len(set(labels)):
        raise BadInput("give one or more scenarios, each once, and each with a name of its own.")
    scenarios = {label: load(source) for label, source in zip(labels, sources, strict=True)}
    systems = list(dict.fromkeys(each.system for each in scenarios.values()))
    if len(systems) > 1:
        raise BadInput(f"the scenarios must be of one game, not of {listed(systems)}.")
    return scenarios


def _wanted(scenario: Scenario, family: str, who: str | None, measure: Measure) -> Literal["high", "low"]:
    """A condition is wanted unless each of its terms is unwanted: `wipe=0` is wanted if wipes are not."""
    wants_less = scenario.simulator.wants_less
    less = wants_less(scenario, family, who) if wants_less else ()
    if measure.condition is None:
        return "low" if measure.metric.name in less else "high"

    def unwanted(column: str, sign: str, value: float) -> bool:
        if columns[column].kind == "text":
            return f"{column}={columns[column].choices[int(value)]}" in less and sign in ("=", "==")
        equal, unequal = sign in ("=", "=="), sign in ("!=", "≠")
        few = sign[0] in "<≤" or (equal and value <= 0) or (unequal and value > 0)
        return few != (column in less)

    columns = metrics_of(scenario)
    return "low" if all(unwanted(*term) for term in measure.condition.terms) else "high"


def _fields(
    scenarios: Mapping[str, Scenario], family: str, who: str | None, name: str, seed: int
) -> dict[str, Field]:
    offers = {label: each.simulator.families[family](each, who) for label, each in scenarios.items()}
    if (entries := sum(map(len, offers.values()))) > MAX_ENTRIES:
        raise BadInput(
            f"that is {entries:,} options in all; the limit is {MAX_ENTRIES:,}. Rank fewer at once."
        )
    fields: dict[str, Field] = {label: {} for label in scenarios}
    for label, options in offers.items():
        if not options:
            raise BadInput(f"{label} has no {family} to rank.")
        for option, changes in options.items():
            try:
                fields[label][option] = Sample(scenarios[label].set(changes), name, seed=seed)
            except BadInput as error:
                raise BadInput(f"{label}, with {option}: {error}") from None
    return fields


def _scores(field: Field, name: str, sign: int, level: float) -> pd.DataFrame:
    """Intervals that all hold at once, turned so that high is good; the best option first."""
    turned = sign * np.array([sample.estimate(name, level) for sample in field.values()])
    columns = {"mean": turned[:, 0], "low": turned.min(axis=1), "high": turned.max(axis=1)}
    return pd.DataFrame(columns, list(field)).sort_values("mean", ascending=False, kind="stable")


def _table(label: str, field: Field, name: str, scores: pd.DataFrame) -> pd.DataFrame:
    mean, low, high = (scores[column].to_numpy() for column in scores)
    standings = zip(*tiers(mean, low, high), *places(low, high), strict=True)
    rows = [
        {
            "scenario": label,
            "option": option,
            "metric": name,
            **field[option].estimate(name)._asdict(),
            **dict(zip(("tier", "last_tier", "place", "last_place"), standing, strict=True)),
            **measured(field[option], name),
        }
        for option, standing in zip(scores.index, standings, strict=True)
    ]
    return pd.DataFrame(rows)


def _dominated(
    fields: Mapping[str, Field], scores: Mapping[str, pd.DataFrame], name: str
) -> tuple[dict[str, str], list[str]]:
    """Each dominated option, the weakest first, with the strongest that dominates it; and the suspects,
    which would be dominated if every close call went the way that it leans."""
    standing = pd.concat([each["mean"].rank() for each in scores.values()], axis=1, join="inner").sum(axis=1)
    options = list(standing.sort_values(ascending=False, kind="stable").index)
    mean, low, high = np.stack([each.loc[options].to_numpy().T for each in scores.values()], axis=2)
    likeness = np.zeros(low.shape, np.intp)
    for column, field in enumerate(fields.values() if len(fields) > 1 else ()):
        kinds: dict[Hashable, int] = {}
        likeness[:, column] = [kinds.setdefault(_kind(field[option], name), len(kinds)) for option in options]
    surely = dominators(low, high, lambda option: likeness == likeness[option])
    likely = dominators(low, high, lambda option: mean >= mean[option])
    beaten = {options[option]: options[better] for option, better in reversed(surely.items())}
    return beaten, [options[option] for option in reversed(likely) if option not in surely]


def _kind(sample: Sample, name: str) -> Hashable:
    """Options are equal if the rules cannot tell them apart, or if all their trials had one result."""
    tally = sample.tallies[name]
    return tally.smallest if tally.smallest == tally.largest else fingerprint(sample.scenario)


def _findings(frame: pd.DataFrame, beaten: Mapping[str, str], suspects: Sequence[str]) -> list[str]:
    count, findings = frame["scenario"].nunique(), []
    for label, rows in frame.groupby("scenario", sort=False):
        where = f" in {label}" if count > 1 else ""
        leaders = rows[rows["place"] == 1]
        if len(leaders) == len(rows) > 1:
            findings.append(f"No order{where}: luck could explain every gap among the {len(rows):,} options.")
            continue
        findings.append(_holders(f"best{where}", leaders))
        if count == 1 and len(rows) > 1:
            findings.append(_holders("worst", rows[rows["last_place"] == len(rows)][::-1]))
    if count > 1 and beaten:
        weakest, share = next(iter(beaten)), f"{len(beaten):,} of {frame['option'].nunique():,}"
        findings.append(
            f"Dominated across the {count} scenarios ({share}): {listed(list(beaten), 6)}. "
            f"For one, {beaten[weakest]} is never worse than {weakest}."
        )
    elif count > 1:
        findings.append(f"No option is shown to be dominated across the {count} scenarios.")
    if suspects:
        findings.append(f"Perhaps dominated, but somewhere too close to call: {listed(suspects, 6)}.")
    return findings


def _holders(title: str, rows: pd.DataFrame) -> str:
    first = rows.iloc[0]
    if len(rows) == 1:
        return f"The {title}: {first['option']}, with '{first['label']}' at {words(first)}."
    return f"Too close to call for the {title}: {listed(list(rows['option']))}."
