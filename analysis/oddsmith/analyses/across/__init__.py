"""Does an answer hold under the other readings, the assumed values that matter, and the named tactics?"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from oddsmith_sim.engine import RuleError
from oddsmith_sim.wording import capitalised, counted, listed

from ...execution.workers import Workers
from ...render.metrics import metric_in_words
from ...render.wording import exactly, figures, in_words
from ..conclusions import Conclusion
from ..definition import Argument
from ..estimates import brief
from ..results import Result
from .retrials import Retrial, Retrials, precedence

SHARE = 0.75
"""Of an answer's own trials, the most that are spent on this. Setting scenarios up takes time too."""
NAMED = 3

SkipReadings = Annotated[
    bool, Argument("Do not try the answer under the other readings and tactics. It saves time.", "flag")
]


@dataclass
class Across:
    """The verdict of each reading: that of the conclusion which fares worst under it."""

    retrials: Sequence[Retrial] = ()
    untried: int = 0
    fault: str = ""
    tried: list[Retrial] = field(init=False)

    def __post_init__(self) -> None:
        worst: dict[str, Retrial] = {}
        for each in self.in_order():
            worst.setdefault(repr(each.reading.set), each)
        self.tried = list(worst.values())

    def in_order(self) -> list[Retrial]:
        return sorted(self.retrials, key=precedence)

    def where(self, holds: bool | None) -> list[Retrial]:
        return [each for each in self.tried if each.holds is holds]

    def entries(self) -> list[dict[str, Any]]:
        """As plain data, the failures first."""
        return [
            {
                "set": each.reading.set,
                "holds": each.holds,
                "words": each.reading.words,
                "kind": each.reading.kind,
                "metric": each.conclusion.metric.name,
                "difference" if each.conclusion.is_change else "mean": each.estimate.mean,
                "low": each.estimate.low,
                "high": each.estimate.high,
                "trials": each.trials,
            }
            for each in self.tried
        ]

    def in_words(self, names_the_metric: bool = False, subject: str = "") -> str:
        """One line; none for a game that leaves nothing open. `subject` is the part that was tried."""
        if self.fault:
            return (
                f"This could not be tried under the other readings, since one breaks the game: {self.fault}"
            )
        untried = [f"With more trials it would try {counted(self.untried, 'more assumed value')}."]
        if not self.tried:
            return f"No reading is seen to matter. {untried[0]}" if self.untried else ""
        if all(each.conclusion.kind == "no verdict" for each in self.tried):
            told = self._no_verdict()
        else:
            told = [*self._failing(subject), *self._holding(names_the_metric, subject), *self._open()]
        return " ".join(told + untried * bool(self.untried))

    def _no_verdict(self) -> list[str]:
        if not (failed := self.where(False)):
            readings = "The one other reading was not" if len(self.tried) == 1 else "None of the readings was"
            return [f"{readings} seen to change that{f' ({len(self.tried)} tried)' * (len(self.tried) > 1)}."]
        return [
            f"It does make a difference {failed[0].reading.words}: {_then(failed[0])}.",
            *_also("So too", failed),
        ]

    def _failing(self, subject: str) -> list[str]:
        if not (failed := self.where(False)):
            return []
        return [
            f"{capitalised(subject or 'it')} does not hold {failed[0].reading.words}: {_then(failed[0])}.",
            *_also("Nor", failed),
        ]

    def _holding(self, names_the_metric: bool, subject: str) -> list[str]:
        held, count, subject = self.where(True), len(self.tried), subject or "this"
        if not self.where(False) and len(held) < count / 2:
            proven = f"proven under only {len(held)}" if held else "not proven under any"
            others = "No other reading of the rules"
            return [f"{others} is seen to overturn {subject}, but it is {proven} of the {count} tried."]
        if not held:
            return []
        if self.where(False):
            return [f"It holds under {len(held)} of the {count} other readings of the rules."]
        share = f"{len(held)} of the {count}" if len(held) < count else f"all {count}"
        readings = {1: "the one other reading", 2: "both other readings"}.get(count * (len(held) == count))
        readings = readings or f"{share} other readings of the rules"
        return [f"{capitalised(subject)} holds under {readings}{self._range(names_the_metric)}."]

    def _range(self, names_the_metric: bool) -> str:
        if len({(each.conclusion.metric.name, each.conclusion.name) for each in self.retrials}) > 1:
            return ""
        held = sorted(self.where(True), key=lambda each: each.estimate.mean)
        conclusion = held[0].conclusion
        metric, signed = conclusion.metric, conclusion.is_change
        if signed and held[0].estimate.mean < 0:
            held.reverse()
        unit = "%" * (metric.is_chance and not signed)
        least, most = held[0].estimate, held[-1].estimate
        # Both get the digits that the less certain one supports.
        reach = max(least.half_width, most.half_width)
        ends = (
            figures((mean, mean - reach, mean + reach), metric.is_chance, signed)[0] + unit
            for mean in (least.mean, most.mean)
        )
        if conclusion.figure:
            ends = (exactly(each.estimate.mean, metric.is_chance) for each in (held[0], held[-1]))
        span = " to ".join(dict.fromkeys(ends))
        if signed:
            what = metric_in_words(metric) if names_the_metric else "it"
            return f": {what} changes by {span}{' points' * metric.is_chance}"
        return f", with {metric_in_words(metric)} at {span}"

    def _open(self) -> list[str]:
        cases: dict[str, list[Retrial]] = {}
        for each in self.where(None):
            cases.setdefault(each.hidden, []).append(each)
        told = []
        for why, some in cases.items():
            whether = f"whether the answer holds {_conditions(some)}"
            if why == "timed out":
                told.append(f"Too many trials time out to tell {whether}.")
            elif why:
                told.append(
                    f"There is no telling {whether}, since "
                    f"{metric_in_words(some[0].conclusion.metric)} is then {why} either way."
                )
            else:
                told.append(f"It is too close to tell {whether}; more trials may settle that.")
        return told


@dataclass(kw_only=True)
class Retried(Result):
    """An answer that was tried under the other readings."""

    across: list[dict[str, Any]] = field(default_factory=list)
    across_in_words: str = ""

    def tell(self, found: Across, names_the_metric: bool = False, subject: str = "") -> None:
        self.across = found.entries()
        self.across_in_words = found.in_words(names_the_metric, subject)

    def closing(self) -> str:
        return self.across_in_words


def across(
    conclusions: Sequence[Conclusion],
    budget: float,
    seed: int,
    workers: Workers,
    only: Sequence[str] | None = None,
    known: Across | None = None,
) -> Across:
    """Under the readings at or under the paths `only`, or else all that are not `known` already. A rule that
    fails under another reading does not take the answer with it."""
    settled = known.retrials if known else ()
    paths = list(dict.fromkeys(each.reading.parameter.path for each in settled))
    groups: list[list[Conclusion]] = []
    for each in conclusions:
        each = replace(each, asked=(*each.asked, *paths)) if paths else each
        key = each.scenarios, each.asked
        if group := next((group for group in groups if (group[0].scenarios, group[0].asked) == key), None):
            group.append(each)
        else:
            groups.append([each])
    each_group = [Retrials(group, int(budget / len(groups)), seed, workers, len(groups)) for group in groups]
    try:
        retrials = [retrial for group in each_group for retrial in group.run(only)]
    except RuleError as fault:
        return Across(fault=str(fault).splitlines()[0])
    return Across([*settled, *retrials], max((group.untried for group in each_group), default=0))


def _then(retrial: Retrial) -> str:
    conclusion, metric = retrial.conclusion, retrial.conclusion.metric
    subject = " ".join(filter(None, [metric_in_words(metric), conclusion.name]))
    if not conclusion.is_change:
        found, usual, chance = retrial.estimate, conclusion.found.estimate(), metric.is_chance
        if conclusion.figure:
            return f"{subject} is {exactly(found.mean, chance)}, not {exactly(usual.mean, chance)}"
        return f"{subject} is {in_words(found, chance)}, not {brief(usual, chance)}"
    if retrial.estimate == (0, 0, 0):
        return "the change does nothing"
    return f"{subject} changes by {in_words(retrial.estimate, metric.is_chance, signed=True)}"


def _conditions(retrials: Sequence[Retrial]) -> str:
    shown = retrials if len(retrials) <= NAMED else retrials[: NAMED - 1]
    more = [f"under {len(retrials) - len(shown)} more readings"] * (len(shown) < len(retrials))
    return listed([*(each.reading.words for each in shown), *more], last="or")


def _also(start: str, failed: Sequence[Retrial]) -> list[str]:
    return [f"{start} {_conditions(failed[1:])}."] if failed[1:] else []
