"""`check`: does the game still meet the designer's targets?"""

import logging
import math
import os
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from xml.etree import ElementTree

import pandas as pd

from ..analyses.results import Framed
from ..errors import BadInput
from ..execution.workers import MAX_SEED, MAX_TRIALS, Workers, whole
from ..io.writing import claim
from ..render.charts import BLUE, GREY, ORANGE, PURPLE, VERMILION, canvas, entitle, label
from ..render.wording import printable, row_in_words
from ..suites.commands import Commands
from ..suites.judging import Verdict, judge
from ..suites.reading import DEFAULT_SUITE, Suite, SuiteLike, load_suite
from .advice import Diagnosis, advise
from .baseline import read_baseline
from .new_defaults import new_defaults
from .results import Results
from .sections import questions_in, subjects_in

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MISSED, UNDECIDED = 1, 3
BASELINE = "baseline.json"
CHARTED_ROWS = 60
MARKS = {
    "fail": (VERMILION, "X"),
    "undecided": (ORANGE, "s"),
    "known miss": (PURPLE, "D"),
    "pass": (BLUE, "o"),
}

_log = logging.getLogger("oddsmith")


class Bullet(NamedTuple):
    """A bullet chart: where a target's band and interval lie along a line, as shares of its length."""

    band_low: float
    band_high: float
    low: float
    mean: float
    high: float


def bullet(row: Mapping[Any, Any]) -> Bullet:
    """For a row of `check`. Each has a scale of its own, with room on both sides."""
    points = [float(row[name]) for name in Bullet._fields]
    finite = [point for point in points if math.isfinite(point)]
    margin = 0.2 * (max(finite) - min(finite)) or 1.0
    start, length = min(finite) - margin, max(finite) - min(finite) + 2 * margin
    return Bullet(*(min(1.0, max(0.0, (point - start) / length)) for point in points))


@dataclass(kw_only=True)
class Checked(Framed):
    columns = ("name", "verdict")
    title: str
    seed: int
    findings: list[str]
    exit_code: int
    new_defaults: list[dict[str, Any]] = field(default_factory=list)
    """Since the baseline, each as a `NewDefaults`."""

    @property
    def heading(self) -> str:
        return f"{self.title}: {self.findings[0]}"

    def misses_first(self) -> list[dict[Any, Any]]:
        return sorted(self.records(), key=lambda row: list(MARKS).index(row["verdict"]))

    def chart(self, ax: "Axes | None" = None) -> "Axes":
        """Each target's estimate against its band."""
        frame, rows = self.frame, self.misses_first()[:CHARTED_ROWS]
        drawn = canvas(ax, (9.0, 1.1 + 0.52 * len(rows)))
        for place, row in enumerate(rows):
            line, (colour, marker) = bullet(row), MARKS[row["verdict"]]
            drawn.barh(place, 1, 0.3, color="#F0F0F0")
            drawn.barh(place, line.band_high - line.band_low, 0.3, line.band_low, color="#BFDDF0")
            drawn.plot([line.low, line.high], [place, place], color=colour, lw=2.5, solid_capstyle="butt")
            drawn.plot(line.mean, place, marker, color=colour, mec="white", mew=0.6, ms=8)
            for end, at, side in (
                (row["band_low"], line.band_low, "right"),
                (row["band_high"], line.band_high, "left"),
            ):
                if math.isfinite(end):
                    text = f"{100 * end:.6g}%" if row["is_chance"] else f"{end:,.6g}"
                    drawn.text(at, place + 0.2, text, ha=side, va="top", size=8, color=GREY)
            found = row_in_words(row)
            verdict = row["verdict"] + ": time-outs" * bool(row.get("capped"))
            drawn.text(1.03, place - 0.02, verdict, va="bottom", size=9, weight="bold", color=colour)
            drawn.text(1.03, place + 0.04, found, va="top", size=9)
        names = [
            label(row["name"] if len(row["name"]) < 90 else row["name"][:87] + "...", 46) for row in rows
        ]
        drawn.set_yticks(range(len(rows)), names, size=9)
        more = f"; {len(frame) - len(rows)} more are not drawn" if len(frame) > len(rows) else ""
        drawn.set(xlim=(0, 1), ylim=(len(rows) - 0.4, -0.5), xticks=[])
        drawn.set_xlabel(f"shaded: the target; mark: the figure, with its likely range{more}", size=9)
        drawn.tick_params(length=0)
        drawn.spines[:].set_visible(False)
        entitle(drawn, self.heading, ax is None)
        return drawn


def check(
    suite: SuiteLike = DEFAULT_SUITE,
    *,
    max_trials: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    client: Any = None,
    junit: str | os.PathLike[str] | None = None,
    baseline: str | os.PathLike[str] | None = None,
) -> pd.DataFrame:
    """A row for each target. Its `verdict` is "pass", "fail", "undecided" or "known miss". A miss has
    `why`, what to `change` and where, and in `mend` a `tune` command that looks for other ways.
    `max_trials` and `seed` are the suite's unless given.

    `attrs["exit_code"]` is 1 if a target failed, else 3 if one is undecided, else 0.
    `attrs["new_defaults"]` has those that a game has changed since the `baseline`, which by default is
    baseline.json beside the suite.
    """
    suite, workers = load_suite(suite), Workers(threads, client)
    questions = questions_in(suite)  # a mistake in one should not wait for the next report
    before = _baseline(suite, baseline)
    seed = whole("seed", suite.seed if seed is None else seed, 0, MAX_SEED)
    limit = whole("max_trials", suite.max_trials if max_trials is None else max_trials, 1, MAX_TRIALS)
    place = None if junit is None else claim(Path(junit), [".xml"], _not_junit)
    suite = replace(suite, seed=seed, max_trials=limit)
    _, _, checked = examine(suite, before, Commands(suite.file.parent, Path(), seed), workers)
    if before:
        checked.new_defaults = list(map(asdict, new_defaults(before, suite, subjects_in(suite, questions))))
    if place:
        _log.info(f"wrote {place.deliver(_as_junit(checked))}")
    return checked.for_python()


def _baseline(suite: Suite, named: str | os.PathLike[str] | None) -> Results | None:
    """A fault in one that nobody named does not stop the check."""
    systems = [game.scenario.system for game in suite.games]
    if named is not None:
        return read_baseline(Path(named), systems)
    with suppress(BadInput):
        return read_baseline(suite.file.with_name(BASELINE), systems)
    return None


def examine(
    suite: Suite, before: Results | None, commands: Commands, workers: Workers
) -> tuple[list[Verdict], list[Diagnosis], Checked]:
    """Each target's verdict, the advice on it, and the table of both."""
    verdicts = judge(suite.targets, suite.seed, suite.trials, suite.max_trials, workers)
    # A target keeps its name when its own settings change.
    used = {each.name: each.scenario for each in before.targets} if before else {}
    old = before.parameters() if before and any(each.outcome == "fail" for each in verdicts) else {}
    advices = [
        advise(
            each,
            verdicts,
            suite,
            old.get(used.get(each.target.name, each.target.label), {}),
            commands,
            workers,
        )
        for each in verdicts
    ]
    frame = pd.DataFrame(
        {
            "name": verdict.target.name,
            "verdict": verdict.status,
            "system": verdict.target.scenario.system,
            "scenario": verdict.target.source,
            "metric": verdict.target.metric,
            "label": verdict.mean.metric.label,
            "is_chance": verdict.mean.metric.is_chance,
            **verdict.estimate._asdict(),
            "band_low": verdict.target.low,
            "band_high": verdict.target.high,
            "missed_by": verdict.estimate.mean - verdict.edge if verdict.outcome == "fail" else 0.0,
            "trials": verdict.trials,
            "timed_out": verdict.mean.timeouts.timed_out,
            "capped": verdict.outcome == "timed out",
            "message": verdict.message,
            "why": advice.why,
            "change": advice.change,
            "mend": advice.command,
        }
        for verdict, advice in zip(verdicts, advices, strict=True)
    )
    counts = Counter(frame["verdict"])
    code = MISSED if counts["fail"] else UNDECIDED if counts["undecided"] else 0
    checked = Checked(
        frame=frame, title=suite.title, seed=suite.seed, findings=[tally(counts)], exit_code=code
    )
    return verdicts, advices, checked


def tally(counts: Counter[str]) -> str:
    total = counts.total()
    if counts["pass"] == total:
        return f"All {total} targets are met." if total > 1 else "The target is met."
    words = {
        "fail": ("fails", "fail"),
        "undecided": ("is undecided", "are undecided"),
        "known miss": ("is a known miss", "are known misses"),
    }
    rest = [f"{counts[kind]} {forms[counts[kind] > 1]}" for kind, forms in words.items() if counts[kind]]
    return f"{counts['pass']} of {total} target{'s' * (total > 1)} met; {', '.join(rest)}."


def _not_junit(path: Path) -> str | None:
    with path.open("rb") as file:
        return None if b"<testsuite" in file.read(1000) else "it holds no test results, so it is left alone"


def _as_junit(checked: Checked) -> bytes:
    frame = checked.frame
    tags = {"fail": "failure", "undecided": "error", "known miss": "skipped"}
    counts = Counter(frame["verdict"])
    totals = {"tests": len(frame), "failures": counts["fail"], "errors": counts["undecided"]}
    root = ElementTree.Element("testsuites", {key: str(count) for key, count in totals.items()})
    title = printable(checked.title)
    cases = ElementTree.SubElement(
        root, "testsuite", root.attrib, name=title, skipped=str(counts["known miss"])
    )
    for row in frame.to_dict("records"):
        case = ElementTree.SubElement(cases, "testcase", classname=row["system"], name=printable(row["name"]))
        text = printable("\n".join(filter(None, (row[key] for key in ("message", "why", "change", "mend")))))
        if row["verdict"] in tags:
            ElementTree.SubElement(case, tags[row["verdict"]], message=printable(row["message"])).text = text
        else:
            ElementTree.SubElement(case, "system-out").text = text
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"
