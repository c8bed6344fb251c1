"""Marks each target and finding that rests on a reading."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from oddsmith_sim.engine import BadInput

from ..analyses.across import Across, Retried, across
from ..analyses.across.readings import kind_of, open_questions, other_readings
from ..analyses.conclusions import Conclusion
from ..analyses.exact import ExactTable
from ..analyses.results import Result
from ..analyses.show import Shown
from ..execution.workers import Workers
from ..suites.judging import Verdict
from .results import Dependence
from .sections import Question

EFFORT = 2.5
"""Times the suite's trials, for each scenario of a target or a finding."""
NAMED = 3


@dataclass(frozen=True)
class RestsOn:
    readings: list[Dependence] = field(default_factory=list)
    lead: str = "It comes out otherwise"

    @classmethod
    def of(cls, entries: Sequence[Mapping[str, Any]]) -> "RestsOn":
        return cls([Dependence.model_validate(each) for each in entries if each["holds"] is False])

    @property
    def words(self) -> str:
        """With no figure: that of a reading is from few trials, and a section may give it from many."""
        cases: dict[tuple[str, ...], str] = {}
        for each in self.readings:
            cases.setdefault(tuple(each.set), each.words)
        named = list(cases.values())
        if len(named) > NAMED:
            named[NAMED - 1 :] = [f"in {len(named) - NAMED + 1} more ways"]
        return f"{self.lead} {', or '.join(named)}." if named else ""


def of_targets(verdicts: Sequence[Verdict], trials: int, seed: int, workers: Workers) -> dict[str, RestsOn]:
    """By name. A pass rests on a reading under which it surely misses, and a miss on one that ends it."""
    marks = {verdict.target.name: RestsOn() for verdict in verdicts}
    alike: dict[str, dict[Conclusion, str]] = {}
    for verdict in (each for each in verdicts if each.outcome in ("pass", "fail")):
        target = verdict.target
        made = Conclusion.of_band(target.scenario, verdict.mean, target.low, target.high)
        alike.setdefault(target.label, {})[made.about("", target.set, target.figure)] = target.name
    for names in alike.values():
        retrials = across(list(names), EFFORT * trials, seed, workers).retrials
        for conclusion, name in names.items():
            own = Across([each for each in retrials if each.conclusion is conclusion])
            marks[name] = RestsOn.of(own.entries())
    for name in (each.target.name for each in verdicts if each.outcome == "pass"):
        marks[name] = replace(marks[name], lead="It would miss")
    return marks


def of_section(
    question: Question, result: Result, trials: int, workers: Workers, machine: Mapping[str, Any]
) -> RestsOn:
    if isinstance(result, Retried):
        return RestsOn.of(result.across)
    if result.conclusion is None:
        return (
            _worked_again(question, result, machine) if isinstance(result, ExactTable | Shown) else RestsOn()
        )
    if (made := result.conclusion()) is None:
        return RestsOn()
    made = replace(made, asked=(*made.asked, *question.section.set))
    found = across([made], EFFORT * trials * len(made.scenarios), machine["seed"], workers)
    return RestsOn.of(found.entries())


def _worked_again(question: Question, result: Result, machine: Mapping[str, Any]) -> RestsOn:
    """What took no trials rests on each ruling under which it says something else."""
    asked, found = question.loaded["scenario"], []
    for parameter in open_questions([asked.scenario], question.section.set):
        for reading in other_readings(asked.scenario, parameter) if kind_of(parameter) == "ruling" else ():
            again = replace(
                question, loaded=question.loaded | {"scenario": replace(asked, scenario=reading.scenario)}
            )
            with suppress(BadInput):
                other = again.answer({}, machine)
                if other.prose() != result.prose() or not (
                    result.prose() or other.frame.equals(result.frame)
                ):
                    found.append(Dependence(set=reading.set, words=reading.words))
    return RestsOn(found)
