"""`compare`: before and after, on the same dice."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Unpack

import numpy as np
import pandas as pd

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.wording import capitalised, counted, listed

from ..errors import located
from ..execution.differences import changes_in_words, idle_changes, values_of
from ..execution.measures import headline, measures_of, noun_of
from ..execution.sampling import Sample
from ..io.loading import set_with_sheets
from ..render.charts import (
    BLUE,
    GREY,
    INK,
    VERMILION,
    annotate_rows,
    as_percent,
    canvas,
    entitle,
    errors,
    label,
)
from ..render.tables import TextTable
from ..render.wording import in_words
from ..stats.verdicts import FALLS, RISES, TIMED_OUT, TOO_CLOSE, UNCHANGED, UNSEEN, shown
from .across import SHARE, Retried, SkipReadings, across
from .conclusions import Conclusion
from .definition import Argument, Asked, Playing, Trials, analysis, named
from .estimates import STRICTER, change_cells, moved, paired, quoted, track
from .lab import Lab
from .results import Tracked
from .tactics.adapting import ADAPT, adapted_alike, how_they_adapt

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CHARTED_ROWS = 30
LOOKS = {RISES: (BLUE, "^"), FALLS: (VERMILION, "v")}


@dataclass(kw_only=True)
class Comparison(Retried):
    columns = ("difference", "verdict")
    small_print = STRICTER

    def tables(self, everything: bool) -> list[TextTable]:
        rows = [(row["label"], *change_cells(row), row["metric"]) for row in self.records()]
        return [
            TextTable(["", "before", "after", "change", "likely range", "verdict", "metric"], rows, (1, 2, 3))
        ]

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
            yield from track(row, f"the change in {row['label']}")

    def chart(self, ax: "Axes | None" = None) -> "Axes":
        """Metrics have units of their own, so each change is drawn as a share."""
        frame = self.frame
        is_moved = ~frame["verdict"].isin([UNSEEN, UNCHANGED])
        rows = (frame[is_moved] if is_moved.any() else frame).head(CHARTED_ROWS)
        axes = canvas(ax, (9.0, 1.7 + 0.34 * max(len(rows), 2)))
        size = rows[["before", "after"]].abs().max(axis=1).replace(0, 1)
        middle, low, high = ((rows[end] / size).to_numpy() for end in ("difference", "low", "high"))
        texts = []
        for place, row in enumerate(rows.to_dict("records")):
            colour, marker = LOOKS.get(row["verdict"], (GREY, "o"))
            bars = errors(middle[[place]], low[[place]], high[[place]])
            axes.errorbar(middle[place], place, xerr=bars, fmt=marker, color=colour, ms=7, capsize=3)
            before, after, *_, verdict = change_cells(row)
            texts.append(f"{before} → {after}: {verdict}")
        # One rare event's wide interval must not squash the rest.
        reach = 1.1 * min(max(-low.min(), high.max()), 2 * np.abs(middle).max() or 1) or 0.01
        axes.axvline(0, color=INK, lw=0.8)
        axes.set_yticks(range(len(rows)), [label(name, 36) for name in rows["label"]])
        annotate_rows(axes, texts)
        why = "with no change" if is_moved.sum() <= CHARTED_ROWS else "more"
        rest = f"\nNot shown: {counted(len(frame) - len(rows), 'metric')} {why}" * (len(rows) < len(frame))
        axes.set(xlim=(-reach, reach), ylim=(len(rows) - 0.4, -0.6))
        axes.set_xlabel(f"change as a share of the larger value, with its 95% interval{rest}")
        axes.grid(axis="both")
        as_percent(axes.xaxis)
        entitle(axes, self.title, ax is None)
        return axes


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
        findings += [
            how_they_adapt(before, first, "Before the change"),
            how_they_adapt(after, second, "After it"),
        ]
    title = f"Before and after: {changes_in_words(before, after)}" + ", as the players adapt" * adapt
    result = Comparison(frame=pd.DataFrame(rows), **lab.facts(title, findings))
    if not (skip_readings or before == after or rows[0]["verdict"] == TIMED_OUT):
        found = sample.change(names[0])
        conclusion = Conclusion.of_change(first, second, found, found.lean(len(names)))
        result.tell(across([conclusion], SHARE * 2 * sample.trials, lab.seed, lab.workers), len(names) > 1)
    return result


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
    subject, verdict, change = quoted(sample.metrics[first]), verdicts[first], sample.change(first)
    by = in_words(change.estimate(), change.after.metric.is_chance, signed=True)
    trials = f"{sample.trials:,} {noun_of(sample.scenario)}"
    if verdict == UNSEEN:
        findings = [f"No change seen in {subject}: it came out the same in each of {trials}."]
    elif verdict == TIMED_OUT:
        findings = [f"No verdict on {subject}: too many {noun_of(sample.scenario)} timed out to tell."]
    elif verdict == TOO_CLOSE:
        findings = [f"Too close to call: {subject} changes by {by}, which luck could explain."]
    elif verdict in (RISES, FALLS):
        findings = [f"{subject} {verdict} {moved(change)}."]
    else:
        findings = [f"{subject} {verdict}: it changes by {by}. More trials may settle it."]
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
