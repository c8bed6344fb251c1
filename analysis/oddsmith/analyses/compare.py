"""`compare`: before and after, on the same dice."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Unpack

import pandas as pd

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.scenario import split_path
from oddsmith_sim.wording import capitalised, listed

from ..errors import located
from ..execution.differences import changes_in_words, idle_changes, values_of
from ..execution.measures import headline, measures_of, noun_of
from ..execution.sampling import Sample
from ..execution.values import setting_in_words
from ..io.loading import set_with_sheets
from ..render.charts import (
    BLUE,
    GREY,
    INK,
    SKY,
    VERMILION,
    as_percent,
    entitle_above,
    errors,
    label,
    panels,
    round_ticks,
    small_print,
)
from ..render.metrics import metric_in_words
from ..render.tables import TextTable
from ..render.wording import in_words
from ..stats.verdicts import FALLS, RISES, TIMED_OUT, TOO_CLOSE, UNSEEN, shown
from .across import SHARE, Retried, SkipReadings, across
from .conclusions import Conclusion
from .definition import Argument, Asked, Playing, Trials, analysis, named
from .estimates import STRICTER, Row, change_cells, is_unmoved, moved, paired, subject_of, track
from .lab import Lab
from .results import Tracked
from .tactics.adapting import ADAPT, NOT_AGAIN, adapted_alike, adapted_paths, how_they_adapt

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CHARTED = 12
LOOKS = {RISES: BLUE, FALLS: VERMILION}


@dataclass(kw_only=True)
class Comparison(Retried):
    columns = ("difference", "verdict")
    small_print = STRICTER

    def tables(self, everything: bool) -> list[TextTable]:
        first, *rest = self.records()
        same = [] if everything else [row["label"] for row in rest if is_unmoved(row)]
        rows = [
            (row["label"], *change_cells(row))
            for row in (first, *rest)
            if row is first or row["label"] not in same
        ]
        header = ["", "before", "after", "change", "likely range", "verdict"]
        note = f"The same in all {self.noun}: {listed(same, 12)}." * bool(same)
        return [TextTable(header, rows, (1, 2, 3), note=note)]

    def json_results(self) -> dict[str, Any]:
        metrics = self.frame.set_index("metric")[["before", "after", "difference", "low", "high", "verdict"]]
        return {
            "trials": self.frame["trials"].iloc[0],
            "metrics": metrics.to_dict("index"),
            "across": self.across,
            "across_in_words": self.across_in_words,
        }

    def tracked(self) -> Iterator[Tracked]:
        for row in self.records():
            yield from track(row, f"the change in {self.key_of(row)}", f"the change in {subject_of(row)}")

    def chart(self, ax: "Axes | None" = None) -> "Axes":
        """Metrics have units of their own, so each that moved has a panel. It returns the first, or `ax`."""
        first, *rest = self.records()
        rows = [first, *(row for row in rest if not is_unmoved(row))]
        shown = sorted(rows[:CHARTED], key=lambda row: row is not first and row["verdict"] not in LOOKS)
        columns = 2 if len(shown) in (2, 4) else 3
        size = (7.0, 1.9) if len(shown) == 1 else (3.6, 1.6)
        axes = panels(ax, len(shown), columns, size, label(self.title, 500) * (ax is None))
        for panel, row in zip(axes, shown, strict=True):
            _before_and_after(panel, row)
        if ax is not None:
            entitle_above(axes[0], label(self.title, 70))
        notes = ["Each thin line, and each range in brackets, is a likely range."]
        if left_out := len(self.frame) - len(shown):
            why = (
                "more results"
                if rows[CHARTED:]
                else f"{'results' if left_out > 1 else 'result'} with no change"
            )
            notes.append(f"Not shown: {left_out} {why}.")
        if ax is None:
            small_print(axes[0], [" ".join(notes)], own_figure=True)
        return ax or axes[0]


def _before_and_after(ax: "Axes", row: Row) -> None:
    *texts, change, likely, verdict = change_cells(row)
    for place, (end, colour) in enumerate((("before", GREY), ("after", LOOKS.get(row["verdict"], SKY)))):
        mean, low, high = row[end], row[f"{end}_low"], row[f"{end}_high"]
        bars = [[each] for each in errors(mean, low, high)]
        ax.barh(place, mean, 0.7, xerr=bars, color=colour, error_kw={"ecolor": INK, "lw": 0.9})
        edge = max(0, high if math.isfinite(high) else mean)
        ax.annotate(texts[place], (edge, place), (4, 0), textcoords="offset points", va="center", size=9)
    ax.set_yticks((0, 1), ("before", "after"), size=9)
    ax.tick_params(axis="y", length=0)
    ax.tick_params(axis="x", labelsize=8)
    ax.margins(x=0.3)
    ax.set_ylim(1.6, -0.6)
    ax.set_title(label(capitalised(row["label"]), 36), size=10, pad=18)
    said = verdict if is_unmoved(row) else f"{verdict}: {change} ({likely})"
    ax.annotate(said, (0, 1), (0, 4), "axes fraction", "offset points", size=8.5, in_layout=False)
    round_ticks(ax.xaxis, whole=False, nbins=5)
    if row["is_chance"]:
        as_percent(ax.xaxis)
        ax.set_xticks([tick for tick in ax.get_xticks() if 0 <= tick <= min(1, ax.get_xlim()[1])])


@analysis(Comparison, "What did my change do? Plays before and after on the same dice, 100,000 trials each.")
def compare(
    scenario: Asked,
    other: Annotated[
        "Asked | None",
        Argument("The scenario after the change. --set holds for both.", "scenario", positional=True),
    ] = None,
    *,
    change: Annotated[
        Mapping[str, Any] | None,
        Argument(
            "PATH=VALUE: a change that holds for after alone.",
            "settings",
            in_suite="must",
            unless=("other",),
            has_paths=True,
        ),
    ] = None,
    metric: Annotated[
        str | Sequence[str] | None,
        Argument(
            "A column or a condition. Default: every column, and --precision holds for the first.",
            "texts",
            check=measures_of,
        ),
    ] = None,
    adapt: Annotated[bool, ADAPT] = False,
    skip_readings: SkipReadings = False,
    trials: Trials = None,
    **playing: Unpack[Playing],
) -> Comparison:
    """What a change does: a row for each metric, with `before`, `after`, their `difference`, its 95%
    interval from `low` to `high`, and a `verdict` that allows for the number of metrics.

    After is `other`, or else the scenario itself, with the `change`. By default every column of both is
    compared over 100,000 trials, and a `precision` holds for the game's headline metric. With `adapt`, the
    players' tactics are first searched, before the change and after it.

    The first metric's verdict is then tried under the other readings, and `attrs["across"]` says whether it
    `holds` under each.
    """
    lab = Lab(scenario, trials, **playing)
    if other is None and change is None:
        raise BadInput("there is nothing to compare with. Give a second scenario, or --change PATH=VALUE.")
    if not isinstance(change, Mapping | None):
        raise BadInput(f"give the change as {{path: value}}, not {change!r:.60}.")
    before, after = lab.scenario, lab.scenario if other is None else named(other).scenario
    with located("--change"):
        after = set_with_sheets(after, change or {}, lab.asked.folder)
    if after.system != before.system:
        raise BadInput(f"a scenario of {before.system} cannot be compared with one of {after.system}.")
    names = list(measures_of(before, metric)) if metric else _shared(before, after)
    first, second = adapted_alike(before, after, lab.seed, lab.workers) if adapt else (before, after)
    sample = lab.sample(second, names, "after the change", against=first, base_case="before the change")
    lab.play([sample], on=names if metric else names[:1])
    rows = [paired(sample, name, len(names)) for name in names]
    findings = _findings(sample, before, after, {row["metric"]: shown(row) for row in rows})
    if adapt:
        old, new = (
            how_they_adapt(given, played, lab.seed, lab.workers)
            for given, played in ((before, first), (after, second))
        )
        both = [f"Before the change and after it, {old}"]
        findings += both if old == new else [f"Before the change, {old}", f"After it, {new}"]
    title = (
        f"Before and after: {_what_changed(before, after, {} if other else change or {})}"
        + ", as the players adapt" * adapt
    )
    result = Comparison(frame=pd.DataFrame(rows), **lab.facts(title, findings))
    if not (skip_readings or before == after or rows[0]["verdict"] == TIMED_OUT):
        found = sample.change(names[0])
        conclusion = Conclusion.of_change(first, second, found, found.lean(len(names)))
        conclusion = conclusion.about(asked=adapted_paths(before) if adapt else ())
        tried = across([conclusion], SHARE * 2 * sample.trials, lab.seed, lab.workers)
        result.tell(tried, len(names) > 1)
        result.across_in_words += NOT_AGAIN * bool(adapt and tried.tried)
    return result


def _what_changed(before: Scenario, after: Scenario, change: Mapping[str, Any]) -> str:
    """What a `*` sets is one change, however many values it reaches."""
    if before != after and len(change) == 1:
        (path,) = change
        if "*" in split_path(path):
            with suppress(BadInput):
                return setting_in_words(found := after.parameter(path), found.value)
    return changes_in_words(before, after)


def _shared(before: Scenario, after: Scenario) -> list[str]:
    """The headline, then the other columns that both have."""
    later = measures_of(after)
    names = [name for name in dict.fromkeys([headline(before).name, *measures_of(before)]) if name in later]
    if not names:
        raise BadInput("the two scenarios have no column in common. Give their sides the same names.")
    return names


def _findings(sample: Sample, before: Scenario, after: Scenario, verdicts: Mapping[str, str]) -> list[str]:
    if sample.plays_alike:
        return [f"No change: {_why_alike(before, after)}, so every difference is exactly 0."]
    first, *rest = verdicts
    subject, verdict, change = metric_in_words(sample.metrics[first]), verdicts[first], sample.change(first)
    by = in_words(change.estimate(), change.after.metric.is_chance, signed=True)
    trials = f"{sample.trials:,} {noun_of(sample.scenario)}"
    if verdict == UNSEEN:
        findings = [f"No change seen in {subject}: it came out the same in each of {trials}."]
    elif verdict == TIMED_OUT:
        findings = [f"No verdict on {subject}: too many {noun_of(sample.scenario)} timed out to tell."]
    elif verdict == TOO_CLOSE:
        findings = [f"Too close to call: {subject} changes by {by}, which luck could explain."]
    elif verdict in (RISES, FALLS):
        findings = [f"{capitalised(subject)} {verdict} {moved(change)}."]
    else:
        findings = [f"{capitalised(subject)} {verdict}: it changes by {by}. More trials may settle it."]
    headings = {RISES: "Rising", FALLS: "Falling", TIMED_OUT: "No verdict, for the time-outs"}
    for kind in dict.fromkeys([RISES, FALLS, *(each for each in verdicts.values() if each != UNSEEN)]):
        if labels := [sample.metrics[name].label for name in rest if verdicts[name] == kind]:
            too = " too" * (kind == verdict and kind in (RISES, FALLS))
            findings.append(f"{headings.get(kind, capitalised(kind))}{too}: {listed(labels, 8)}.")
    idle = idle_changes(before, after)
    return [
        *findings,
        *(f"Changing {before.parameter(path).label} does nothing: {why}." for path, why in idle.items()),
    ]


def _why_alike(before: Scenario, after: Scenario) -> str:
    if reasons := list(dict.fromkeys(idle_changes(before, after).values())):
        return listed(reasons, 4)
    same = list(values_of(before).items()) == list(values_of(after).items())
    return f"the two scenarios {'are the same' if same else 'differ in nothing that is in play'}"
