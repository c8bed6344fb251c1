"""`weights` and `rulings`: what one small change to each value is worth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Unpack

import pandas as pd

from oddsmith_sim.engine import BadInput, fingerprint
from oddsmith_sim.rules import Metric
from oddsmith_sim.scenario import Parameter, split_path
from oddsmith_sim.wording import capitalised, counted, listed

from ...execution.differences import unread_entries
from ...execution.measures import headline, measures_of
from ...execution.sampling import Sample, draw
from ...execution.values import NUMBERS, case_in_words, changed_case, spoken, today, written
from ...render.metrics import metric_in_words
from ...render.tables import TextTable
from ...render.wording import in_words
from ...stats.verdicts import FALLS, RISES, TIMED_OUT, TOO_CLOSE, UNCHANGED, UNSEEN, shown
from ..conclusions import Conclusion
from ..definition import Argument, Asked, OneMetric, Playing, Trials, analysis
from ..estimates import STRICTER, Row, change_cells, change_in, is_unmoved, moved, paired, subject_of, track
from ..lab import Lab
from ..results import Result, Tracked
from .chart import tornado
from .nudges import Nudge, alternatives, candidates

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NUDGE_TRIALS = 20_000
LEAST_SCREENING = 2000
NAMED = 3
PRINTED_PATHS = 15
CHARTED_PATHS = 16

Only = Annotated[
    str | Sequence[str] | None,
    Argument("Only the values at or under this path, such as party.*.shoot.", "texts"),
]


@dataclass(kw_only=True)
class Weighing(Result):
    columns = ("path", "step")
    small_print = STRICTER
    chosen: bool = False
    """Whether the user named the paths, and so wants to see them all."""
    cases: dict[str, dict[str, str]] = field(default_factory=dict)
    """By path, and by the value as it is typed: "with 17 shamblers in place of 16"."""

    def case(self, row: Row) -> str:
        return self.cases.get(row["path"], {}).get(
            written(row["to"]), f"with {row['name']} at {spoken(row['to'])}"
        )

    def moving(self) -> list[str]:
        """The paths that changed the metric in some trial, the weightiest first."""
        return list(self.frame.loc[~self.frame["verdict"].isin([UNSEEN, UNCHANGED]), "path"].unique())

    def tables(self, everything: bool) -> list[TextTable]:
        printed, rows = set(self.moving()[:PRINTED_PATHS]), []
        for row in self.records():
            if everything or self.chosen or row["path"] in printed:
                _, after, *change = change_cells(row)
                # A change that did nothing had fewer trials, so its mean would seem to differ from today's.
                typed = f"{row['path']}={written(row['to'])}"
                rows.append((self.case(row), "same" if is_unmoved(row) else after, *change, typed))
        header = ["", self.frame["label"].iloc[0], "change", "likely range", "verdict", "to type"]
        return [TextTable(header, rows, (1, 2), more_rows=len(self.frame) - len(rows))]

    def tracked(self) -> Iterator[Tracked]:
        for row in self.records():
            step = written(row["to"]) if row["step"] == "other" else row["step"]
            key = f"the change in {self.key_of(row)} with {row['path']} {step}"
            yield from track(row, key, f"the change in {subject_of(row)} {self.case(row)}")

    def chart(self, ax: "Axes | None" = None, most: int = CHARTED_PATHS) -> "Axes":
        """The `most` weightiest, up and down apart."""
        paths = (self.moving() or list(self.frame["path"].unique()))[:most]
        return tornado(self.frame, paths, self.case, self.title, ax)


@analysis(Weighing, "What is one point of each stat worth? Plays 20,000 trials for each step up and down.")
def weights(
    scenario: Asked,
    metric: OneMetric = None,
    *,
    only: Only = None,
    trials: Trials = None,
    **playing: Unpack[Playing],
) -> Weighing:
    """What one point is worth: a row for each stat in play and each `step`, "up" or "down", the weightiest
    stat first. `difference`, `low`, `high` and `verdict` are as in `compare`.

    `only` names the paths to look under, such as "party.*.shoot". Each step plays `trials` (20,000).
    """
    lab = Lab(scenario, trials, usual=NUDGE_TRIALS, **playing)
    scenario = lab.scenario
    measure, own = headline(scenario, metric), fingerprint(scenario)
    nudges: list[Nudge] = []
    unread = unread_entries(scenario)

    def is_stat(found: Parameter) -> bool:
        return found.kind in NUMBERS and tuple(split_path(found.path)[:2]) not in unread

    for stat in candidates(scenario, scenario.parameters(), only, is_stat):
        steps = alternatives(scenario, stat)
        if any(fingerprint(step.scenario) != own for step in steps):
            nudges += steps
    if not nudges:
        raise BadInput("no stat there is in play and free to move. `oddsmith params` lists them all.")
    frame, samples = _weigh(lab, nudges, measure.name)
    cases = _cases(nudges)
    findings = _findings(frame, samples, cases, measure, "stat") + _lopsided(frame, samples, measure)
    title = f"What one point of each stat does to {metric_in_words(measure)}"
    result = Weighing(frame=frame, **lab.facts(title, findings), chosen=bool(only), cases=cases)
    result.conclusion = lambda: _weightiest(result, samples)
    return result


@analysis(
    Weighing, "Which unclear rule or assumption matters most? Plays 20,000 trials for each other reading."
)
def rulings(
    scenario: Asked,
    metric: OneMetric = None,
    *,
    only: Only = None,
    trials: Trials = None,
    **playing: Unpack[Playing],
) -> Weighing:
    """As `weights`, for every ruling and assumed value: a row for each other choice (its `step` is
    "other"), and for a number one step up and one down. The one that matters most comes first."""
    lab = Lab(scenario, trials, usual=NUDGE_TRIALS, **playing)
    scenario, measure = lab.scenario, headline(lab.scenario, metric)
    unclear = candidates(
        scenario, scenario.assumptions(), only, lambda found: found.standing in ("ruling", "assumed")
    )
    options = {found.path: alternatives(scenario, found) for found in unclear}
    nudges = [nudge for each in options.values() for nudge in each]
    if not nudges:
        raise BadInput(f"{scenario.system} has no ruling or assumed value {'there ' * bool(only)}to vary.")
    frame, samples = _weigh(lab, nudges, measure.name)
    cases = _cases(nudges)
    findings = _findings(frame, samples, cases, measure, "value")
    if stuck := [found.label for found in unclear if not options[found.path]]:
        findings.append(
            f"Not tried, being unset or having no next value: {listed(stuck, 4)}. `compare` takes any value."
        )
    kinds = "ruling" if set(frame["standing"]) == {"ruling"} else "ruling and assumed value"
    kinds = "tactic" if all(split_path(path)[0] == "tactics" for path in frame["path"]) else kinds
    title = f"What each {kinds} does to {metric_in_words(measure)}"
    result = Weighing(frame=frame, **lab.facts(title, findings), chosen=bool(only), cases=cases)
    result.conclusion = None  # the readings are its subject
    return result


def _cases(nudges: Sequence[Nudge]) -> dict[str, dict[str, str]]:
    cases: dict[str, dict[str, str]] = {}
    for parameter, _, to, _ in nudges:
        cases.setdefault(parameter.path, {})[written(to)] = changed_case(parameter, parameter.value, to)
    return cases


def _weightiest(result: Weighing, samples: Sequence[Sample]) -> Conclusion | None:
    frame = result.frame
    sizes = frame.loc[frame["verdict"].isin([RISES, FALLS]), "difference"].abs()
    if sizes.empty:
        return None
    place = int(sizes.index[int(sizes.argmax())])
    row, sample = frame.iloc[place], samples[place]
    assert sample.base
    lean = 1 if row["verdict"] == RISES else -1
    made = Conclusion.of_change(sample.base.scenario, sample.scenario, sample.change(row["metric"]), lean)
    return made.about(result.case(row.to_dict()))


def _sample(lab: Lab, nudge: Nudge, metrics: Sequence[str]) -> Sample:
    case = case_in_words([(nudge.parameter, nudge.to)])
    return lab.sample(nudge.scenario, metrics, case, against=lab.scenario)


def _weigh(lab: Lab, nudges: Sequence[Nudge], name: str) -> tuple[pd.DataFrame, list[Sample]]:
    """The frame, and the sample of each of its rows."""
    samples = _screen(lab, nudges, name)
    busy = {place: _sample(lab, nudge, [name]) for place, nudge in enumerate(nudges) if place not in samples}
    lab.play(list(busy.values()))
    samples |= busy
    rows = []
    for place, (parameter, step, to, _) in enumerate(nudges):
        change = {"path": parameter.path, "step": step, "value": today(parameter), "to": to}
        about = {"standing": parameter.standing, "about": parameter.about, "name": parameter.label}
        rows.append({**change, **paired(samples[place], name, len(nudges)), **about})
    frame = pd.DataFrame(rows)
    for column in ("value", "to"):  # whole numbers stay whole beside fractions
        frame[column] = pd.Series([row[column] for row in rows], dtype=object)
    sure = frame["verdict"].isin([RISES, FALLS])
    sizes = pd.DataFrame({"sure": sure * frame["difference"].abs(), "any": frame["difference"].abs()})
    order = sizes.groupby(frame["path"]).transform("max").sort_values(["sure", "any"], ascending=False).index
    return frame.loc[order].reset_index(drop=True), [samples[place] for place in order]


def _screen(lab: Lab, nudges: Sequence[Nudge], name: str) -> dict[int, Sample]:
    """The nudges that change no column at all in the first tenth of the trials, and so get no more."""
    lab.expect(len(nudges))
    trials = int(lab.effort.trials or lab.effort.default)
    first = max(LEAST_SCREENING, trials // 10)
    if lab.effort.precision is not None or trials <= 2 * first:
        return {}
    columns = measures_of(lab.scenario)
    samples = []
    for nudge in nudges:
        shared = [column for column in measures_of(nudge.scenario) if column in columns]
        samples.append(_sample(lab, nudge, [name, *shared]))
    draw(dict.fromkeys(samples, first), lab.workers)
    return {
        place: each
        for place, each in enumerate(samples)
        if all(each.change(column).unchanged for column in each.measures)
    }


def _findings(
    frame: pd.DataFrame,
    samples: Sequence[Sample],
    cases: Mapping[str, Mapping[str, str]],
    metric: Metric,
    what: str,
) -> list[str]:
    sure = frame[frame["verdict"].isin([RISES, FALLS])]
    findings: list[str] = []
    for place in sure["difference"].abs().groupby(sure["path"], sort=False).idxmax().head(NAMED):
        row = frame.loc[place]
        told = (
            f"{cases[row['path']][written(row['to'])]}, {metric_in_words(metric)} {row['verdict']} "
            f"{moved(samples[place].change(metric.name))}."
        )
        findings.append(("" if findings else _foremost(frame, samples, place)) + capitalised(told))
    if sure.empty:
        findings.append(f"These trials cannot tell whether any {what} moves {metric_in_words(metric)}.")
    rest = frame[~frame["path"].isin(sure["path"])]
    leaning = [shown(row) != row["verdict"] for row in frame.to_dict("records")]
    for heading, fits in (
        ("Too many time-outs to call", frame["verdict"] == TIMED_OUT),
        ("Perhaps a change, not proven,", pd.Series(leaning)),
        ("Too close to call", frame["verdict"] == TOO_CLOSE),
    ):
        if len(some := rest[fits[rest.index]].drop_duplicates("path")):
            findings.append(f"{heading} for {counted(len(some), what)}: {listed(some['name'], 4)}.")
            rest = rest[~rest["path"].isin(some["path"])]
    if idle := list(rest.drop_duplicates("path")["name"]):
        findings.append(f"No change seen for {counted(len(idle), what)}: {listed(idle, 4)}.")
    return findings


def _foremost(frame: pd.DataFrame, samples: Sequence[Sample], first: int) -> str:
    """What matters most, and any that may matter as much."""
    if frame["path"].nunique() == 1:
        return ""
    ends = [each.change(frame["metric"].iloc[0]).sure(len(frame))[1:] for each in samples]
    least = min(map(abs, ends[first]))
    close = frame[[max(map(abs, each)) >= least for each in ends]].drop_duplicates("path")
    rivals = [_subject(frame, samples, place) for place in close.index]
    if len(rivals) > NAMED:
        return f"No one thing clearly matters most, but the largest change seen is from {rivals[0]}. "
    return f"What matters most is {listed(rivals, last='or')}. "


def _subject(frame: pd.DataFrame, samples: Sequence[Sample], place: int) -> str:
    """A row's parameter, as a singular noun: "the number of ogres"."""
    name = str(frame.loc[place, "name"])
    is_a_count = samples[place].scenario.parameter(str(frame.loc[place, "path"])).one
    return f"the number of {name.removeprefix('the number of ')}" if is_a_count else name


def _lopsided(frame: pd.DataFrame, samples: Sequence[Sample], metric: Metric) -> list[str]:
    """The weightiest stat for which one way is surely worth less than half of the other."""
    for _, rows in frame.groupby("path", sort=False):
        if len(rows) < 2:
            continue
        places = rows["difference"].abs().sort_values(kind="stable").index
        small, large = (samples[place].change(metric.name).sure(len(frame)) for place in places)
        if max(-small.low, small.high) < max(large.low, -large.high) / 2:
            more, less = (
                f"{row['step']} changes it by {in_words(change_in(row), metric.is_chance, signed=True)}"
                for row in rows.loc[places[::-1]].to_dict("records")
            )
            subject = capitalised(_subject(frame, samples, places[0]))
            return [f"{subject} has a lopsided effect on the result: one step {more}, but one step {less}."]
    return []
