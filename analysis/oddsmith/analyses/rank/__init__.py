"""`rank`: a tier list of one of a game's families of options."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, Annotated, Any, Literal, Unpack

import numpy as np
import pandas as pd

from oddsmith_sim.engine import BadInput, Option, Scenario, find, metrics_of
from oddsmith_sim.rules import Metric
from oddsmith_sim.wording import counted, listed

from ...execution.expressions import Expression
from ...execution.measures import Measure, headline, measures_of
from ...execution.sampling import Sample
from ...render.metrics import metric_in_words
from ...render.tables import TextTable
from ...stats.verdicts import pairs
from ..conclusions import Conclusion
from ..definition import Argument, Asked, OneMetric, Playing, Trials, analysis, named
from ..estimates import mean_cells, measured, subject_of, track
from ..lab import Lab
from ..results import Result, Tracked
from .chart import GRADES, draw
from .findings import chooser, dominance, leaders
from .tiers import (
    Ranking,
    Rivals,
    beats,
    dominators,
    excerpt,
    grade,
    left_out,
    places,
    reaches,
    spoken_option,
    tiers,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SHOWN_OPTIONS = 30
OPTION_TRIALS = 10_000
MAX_OPTIONS = 10_000
MAX_ENTRIES = 50_000
"""Options times scenarios."""
STANDING = ("tier", "last_tier", "place", "last_place")


@dataclass(kw_only=True)
class TierList(Result):
    columns = ("option", "tier")
    small_print = GRADES
    family: str = ""
    best: str = "high"

    def tables(self, everything: bool) -> list[TextTable]:
        frame, rows, hidden = self.frame, [], 0
        header = [
            "scenario",
            "kind",
            "grade",
            "option",
            frame["label"].iloc[0],
            "likely range",
            "surely beaten by",
            "never better than",
        ]
        for _, options in frame.groupby(["scenario", "like"], sort=False):
            shown = options if everything else excerpt(options, SHOWN_OPTIONS)
            hidden += len(options) - len(shown)
            for row, skipped in zip(shown.to_dict("records"), left_out(options, shown), strict=True):
                rows += [["", "", "", f"... {skipped:,} more", "", "", "", ""]] * (skipped > 0)
                above = (
                    counted(row["place"] - 1, "other")
                    if (row["place"] or 0) > 1
                    else "none" * (not row["capped"])
                )
                about = row["scenario"], row["like"], grade(row["tier"], row["last_tier"])
                better = spoken_option(row["dominated_by"] or "")
                rows.append([*about, spoken_option(row["option"]), *mean_cells(row), above, better])
        several = frame["scenario"].nunique() > 1
        used = [several, bool(frame["like"].any()), *[True] * 5, several]
        header, *rows = (list(compress(row, used)) for row in (header, *rows))
        return [TextTable(header, rows, [sum(used[:4])], more_rows=hidden)]

    def json_results(self) -> dict[str, Any]:
        return {"best": self.best, "rows": self.records()}

    def tracked(self) -> Iterator[Tracked]:
        several = self.frame["scenario"].nunique() > 1
        for row in self.records():
            case = f"with {row['option']}" + f" in {row['scenario']}" * several
            yield from track(row, f"{self.key_of(row)} {case}", f"{subject_of(row)} {spoken_option(case)}")

    def chart(self, ax: "Axes | None" = None, most: int = SHOWN_OPTIONS) -> "Axes":
        """Of more than `most` options it shows the best, the worst and some between."""
        return draw(self.frame, self.title, self.best == "low", most, ax)


def _family(scenario: Scenario, family: str | None) -> str:
    families = scenario.simulator.families
    if not families:
        raise BadInput(f"{scenario.system} has no families to rank. `sweep` tries any values that you name.")
    if family is None and len(families) > 1:
        raise BadInput(f"name the options to rank with --family. Allowed: {', '.join(families)}.")
    return find(family or next(iter(families)), families, "family")


def _best(scenario: Scenario, best: str) -> str:
    return find(str(best), ["high", "low"], "best end")


@analysis(
    TierList,
    "Which options dominate, and which are never worth taking? Plays 10,000 trials for each.",
    varies=True,
)
def rank(
    scenario: "Asked | Sequence[Asked]",
    family: Annotated[
        str | None,
        Argument(
            "The options to rank, such as builds. Leave it out to learn which the game has.",
            in_suite="must",
            check=_family,
        ),
    ] = None,
    metric: OneMetric = None,
    *,
    also: Annotated[
        Sequence[Asked],
        Argument(
            "More scenarios, to find the options that are beaten in all of them.",
            "scenarios",
            positional=True,
        ),
    ] = (),
    who: Annotated[str | None, Argument("The character, unit or side that takes the option.")] = None,
    best: Annotated[
        Literal["high", "low"] | None,
        Argument(
            "high or low: the good end of the metric. Default: the one that the chooser would want.",
            check=_best,
        ),
    ] = None,
    names: Sequence[str] | None = None,
    trials: Trials = None,
    **playing: Unpack[Playing],
) -> TierList:
    """A row for each `scenario` and `option`, the best first, with the `mean` and its 95% interval.

    An option lies in the tiers from `tier` to `last_tier`, and in the places from `place` to `last_place`;
    two that share a tier are not claimed to differ. Only options of one `like` are ranked against each other,
    and one that mostly timed out is not ranked. `dominated_by` names an option that is never worse in
    these scenarios, and somewhere better. The `best` end of the metric is by default the one that the game
    says the chooser wants. `names` label the scenarios. Each option plays `trials` (10,000).
    """
    scenarios = _scenarios([*(scenario if isinstance(scenario, list | tuple) else [scenario]), *also], names)
    lab = Lab(next(iter(scenarios.values())), trials, usual=OPTION_TRIALS, **playing)
    first, family = lab.scenario, _family(lab.scenario, family)
    if metric is None and first.simulator.ranks_by:
        metric = first.simulator.ranks_by(first, family, who)
    ((name, measure),) = measures_of(first, headline(first, metric).name).items()
    end = _best(first, best or _wanted(first, family, who, measure))
    sign = 1 if end == "high" else -1
    fields, kept = _fields(lab, scenarios, family, who, name)
    lab.play([sample for field in fields for sample in field.samples.values()])

    claims = sum(pairs(len(field.samples)) for field in fields)
    rankings = [_ranking(field, name, sign, claims) for field in fields]
    beaten: dict[str, str] = {}
    suspects: list[str] = []
    for like in dict.fromkeys(field.like for field in fields):
        surely, perhaps = _dominated([each for each in rankings if each.field.like == like], name)
        beaten, suspects = beaten | surely, suspects + perhaps
    rows = [row for ranking in rankings for row in _rows(ranking, name, beaten)]
    frame = pd.DataFrame(rows)
    for column in ("dominated_by", *STANDING):  # left to itself, pandas would turn None into NaN
        if column == "dominated_by" or frame["capped"].any():
            frame[column] = pd.Series([row[column] for row in rows], dtype=object)
    whose = f" for {chooser(first, who, next(iter(fields[0].changes.values())))}" if who else ""
    title = (
        f"{spoken_option(family).capitalize()}{whose}, by {metric_in_words(measure.metric)}: "
        f"the {'highest' if sign > 0 else 'lowest'} first"
    )
    findings = dominance(frame, beaten, suspects)
    findings += [*(text for each in rankings for text in leaders(each, frame, len(scenarios) > 1)), *kept]
    result = TierList(frame=frame, **lab.facts(title, findings), family=family, best=end)
    result.conclusion = lambda: _lead(rankings[0], name, sign)
    return result


def _lead(ranking: Ranking, name: str, sign: int) -> Conclusion | None:
    """That the best option beats the first that is surely behind it."""
    if not (ranking.options and ranking.beats[0].any()):
        return None
    leader, follower = ranking.options[0], ranking.options[int(ranking.beats[0].argmax())]
    after, before = (ranking.field.samples[option] for option in (leader, follower))
    made = Conclusion.of_change(before.scenario, after.scenario, after.mean(name) - before.mean(name), sign)
    return made.about(spoken_option(f"with {leader} in place of {follower}"))


def _scenarios(sources: Sequence[Any], names: Sequence[str] | None) -> dict[str, Scenario]:
    given = [named(source, f"scenario {place}") for place, source in enumerate(sources, 1)]
    labels = names or [each.name for each in given]
    if not 0 < len(given) == len(labels) == len(set(labels)):
        raise BadInput("give one or more scenarios, each once, and each with a name of its own.")
    scenarios = {label: each.scenario for label, each in zip(labels, given, strict=True)}
    systems = list(dict.fromkeys(each.system for each in scenarios.values()))
    if len(systems) > 1:
        raise BadInput(f"the scenarios must be of one game, not of {listed(systems, 4)}.")
    return scenarios


def _wanted(scenario: Scenario, family: str, who: str | None, measure: Measure) -> Literal["high", "low"]:
    wants_less = scenario.simulator.wants_less
    less = wants_less(scenario, family, who) if wants_less else ()
    if measure.formula is None:
        return "low" if measure.metric.name in less else "high"
    return "low" if _lean(measure.formula, less, metrics_of(scenario)) < 0 else "high"


def _lean(formula: Expression, less: Collection[str], columns: Mapping[str, Metric]) -> int:
    """1 if more of it is wanted, -1 if less, and 0 if that is not known: `wipe=0` is wanted if wipes are not.

    Parts joined by `and` are wanted unless each is unwanted. Elsewhere the first column decides.
    """
    operation, parts = formula.operation, formula.parts
    if not parts:
        return 0 if operation == "number" else -1 if formula.column in less else 1
    first, last = parts[0], parts[-1]
    if first.kind == "text":
        choice = f"{first.column}={columns[first.column].choices[int(last.number)]}"
        return -1 if choice in less and operation == "=" else 1
    leans = [_lean(part, less, columns) for part in parts]
    if operation == "and":
        return 1 if max(leans) >= 0 else -1
    if operation == "if":
        return leans[1] or leans[2] or leans[0] * (1 if parts[1].number > last.number else -1)
    if operation in ("-", "/", ">", ">=", "<", "<=", "=", "<>"):
        leans[1] *= 1 if operation in ("=", "<>") else -1
    is_turned = operation in ("not", "<", "<=") or (
        operation in ("*", "/") and min(first.number, last.number) < 0
    )
    if operation in ("=", "<>"):  # to equal 0 is to be few
        is_turned = (max(first.number, last.number) <= 0) == (operation == "=")
    return next(filter(None, leans), 0) * (-1 if is_turned else 1)


def _fields(
    lab: Lab, scenarios: Mapping[str, Scenario], family: str, who: str | None, name: str
) -> tuple[list[Rivals], list[str]]:
    """The fields, and the game's sentences on what is kept beside their options."""
    offers = {label: each.simulator.families[family](each, who) for label, each in scenarios.items()}
    if (entries := sum(map(len, offers.values()))) > MAX_ENTRIES:
        raise BadInput(
            f"that is {entries:,} options in all; the limit is {MAX_ENTRIES:,}. Rank fewer at once."
        )
    fields: dict[tuple[str, str], Rivals] = {}
    kept: dict[str, None] = {}
    for label, options in offers.items():
        if not options:
            raise BadInput(f"{label} has no {family} to rank.")
        if len(options) > MAX_OPTIONS:
            raise BadInput(f"{label} has {len(options):,} {family}; the limit is {MAX_OPTIONS:,}.")
        for option, changes in options.items():
            like, keeps = (changes.like, changes.keeps) if isinstance(changes, Option) else ("", "")
            kept[keeps] = None
            try:
                case = f"with {spoken_option(option)}" + f" in {label}" * (len(scenarios) > 1)
                sample = lab.sample(scenarios[label].set(changes), name, case)
            except BadInput as error:
                raise BadInput(f"{label}, with {option}: {error}") from None
            field = fields.setdefault((label, like), Rivals(label, like, {}, {}))
            field.samples[option], field.changes[option] = sample, changes
    return list(fields.values()), list(filter(None, kept))


def _ranking(field: Rivals, name: str, sign: int, claims: int) -> Ranking:
    means = {
        option: mean for option, sample in field.samples.items() if not (mean := sample.mean(name)).capped
    }
    options = sorted(means, key=lambda option: -sign * means[option].tally.mean)
    scores = sign * np.array([means[option].tally.mean for option in options])
    return Ranking(field, options, scores, beats([means[option] for option in options], sign, claims), claims)


def _rows(ranking: Ranking, name: str, beaten: Mapping[str, str]) -> list[dict[str, Any]]:
    field, standings = ranking.field, {}
    if ranking.options:
        columns = *tiers(ranking.scores, *reaches(ranking.scores, ranking.beats)), *places(ranking.beats)
        standings = dict(zip(ranking.options, np.transpose(columns).tolist(), strict=True))
    return [
        {
            "scenario": field.scenario,
            "option": option,
            "metric": name,
            **field.samples[option].estimate(name)._asdict(),
            **dict(zip(STANDING, standings.get(option, [None] * len(STANDING)), strict=True)),
            "dominated_by": beaten.get(option),
            **measured(field.samples[option], name),
            "like": field.like,
        }
        for option in dict.fromkeys([*ranking.options, *field.samples])
    ]


def _dominated(rankings: Sequence[Ranking], name: str) -> tuple[dict[str, str], list[str]]:
    """Each dominated option, the weakest first, with the strongest that dominates it; and the suspects,
    which would be dominated if every close call went the way that it leans."""
    ranks = [pd.Series(each.scores, each.options, float).rank() for each in rankings]
    standing = pd.concat(ranks, axis=1, join="inner").sum(axis=1)
    options = list(standing.sort_values(ascending=False, kind="stable").index)
    beaten, equal, ahead = [], [], []
    for each in rankings:
        order = pd.Index(each.options).get_indexer(pd.Index(options))
        kinds: dict[Hashable, int] = {}
        samples = (each.field.samples[option] for option in options)
        likeness = np.array(
            [kinds.setdefault(len(rankings) > 1 and _kind(s, name), len(kinds)) for s in samples]
        )
        beaten.append(each.beats[np.ix_(order, order)])
        equal.append(likeness[:, None] == likeness)
        ahead.append(each.scores[order, None] >= each.scores[order])
    surely, likely = dominators(beaten, equal), dominators(beaten, ahead)
    dominated = {options[option]: options[better] for option, better in reversed(surely.items())}
    return dominated, [options[option] for option in reversed(likely) if option not in surely]


def _kind(sample: Sample, name: str) -> Hashable:
    """Options are equal if the rules cannot tell them apart, or if all their trials had one result."""
    tally = sample.tallies[name]
    return tally.smallest if tally.smallest == tally.largest else sample.fingerprint()
