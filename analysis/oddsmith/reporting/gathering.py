"""Works out all that a report says."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from oddsmith_sim.engine import OpenScenario, join_path
from oddsmith_sim.scenario import Parameter, plain
from oddsmith_sim.wording import capitalised, listed

from ..analyses.definition import definition_of
from ..analyses.results import Result, Tracked
from ..analyses.story.chart import draw as draw_story
from ..analyses.story.chart import rows_of
from ..analyses.story.result import Tale
from ..execution.differences import orders, values_of
from ..execution.measures import noun_of
from ..execution.sampling import Sample, draw
from ..execution.values import value_in_words
from ..execution.workers import Workers
from ..render.charts import Unchartable, canvas, label
from ..render.tables import TextTable
from ..render.wording import row_in_words
from ..suites.commands import Commands, as_toml, as_typed
from ..suites.judging import Verdict, band_in_words
from ..suites.reading import Game, Subject, Suite
from ..suites.schema import SectionEntry
from .advice import Diagnosis
from .check import MARKS, Bullet, Checked, bullet, examine, tally
from .marks import RestsOn, of_section, of_targets
from .pictures import Picture, picture
from .replays import MOST_SEARCHED, ShownReplay, shown_replay, typical_and_worst
from .results import (
    FORMAT,
    Figure,
    GameResult,
    MetricResult,
    Results,
    ScenarioResult,
    SectionResult,
    TargetResult,
    groups_of,
)
from .sections import Question, questions_in, subjects_in

MAIN_FINDINGS = 3
MOST_CELLS = 10_000
"""A larger table is left out whole, since a part of it might lack the very figure that a finding quotes."""
STORY_SIZE = 4.6, 3.4


@dataclass(frozen=True)
class Part:
    """A section, answered."""

    anchor: str
    question: Question
    title: str
    findings: list[str]
    tables: list[TextTable]
    is_too_large: bool
    """Whether a table was left out."""
    pictures: list[Picture]
    replays: list[ShownReplay]
    tracked: list[Tracked]
    command: str
    rests_on: RestsOn

    @property
    def entry(self) -> SectionEntry:
        return self.question.section.entry


@dataclass(frozen=True)
class Judged:
    """A target, with all that is shown of it."""

    anchor: str
    verdict: Verdict
    row: dict[Any, Any]
    """Its row of `check`."""
    advice: Diagnosis
    pictures: list[Picture]
    command: str
    """It gives the same figure."""
    rests_on: RestsOn

    @property
    def found(self) -> str:
        return row_in_words(self.row)

    @property
    def band(self) -> str:
        return band_in_words(self.row["band_low"], self.row["band_high"], self.row["is_chance"])

    @property
    def bullet(self) -> Bullet:
        return bullet(self.row)

    @property
    def played(self) -> str:
        target, trials = self.verdict.target, self.verdict.trials
        return (
            f"From {trials:,} {noun_of(target.scenario)}" if trials else "Worked out exactly"
        ) + f" in {target.words}."

    @property
    def order(self) -> int:
        """The misses come first."""
        return list(MARKS).index(self.verdict.status)


@dataclass(frozen=True)
class Chapter:
    """One game's part of the report."""

    anchor: str
    game: Game
    targets: list[Judged]
    parts: list[Part]
    footing: TextTable
    """The rulings and assumptions that its figures rest on."""
    house_rules: TextTable
    replays: list[ShownReplay]

    @property
    def summary(self) -> str:
        return tally(Counter(each.verdict.status for each in self.targets)) if self.targets else ""

    @property
    def main(self) -> list[Part]:
        """The sections whose first findings open the report."""
        with_findings = [part for part in self.parts if part.findings]
        marked = [part for part in with_findings if part.entry.main]
        return marked or [part for part in with_findings if part.entry.main is None][:MAIN_FINDINGS]


@dataclass(frozen=True)
class Gathered:
    suite: Suite
    checked: Checked
    chapters: list[Chapter]
    results: Results
    subjects: list[Subject]
    """Every scenario that the suite names. In `results` each goes by its label."""


def gather(suite: Suite, trials: int | None, before: Results | None, workers: Workers) -> Gathered:
    commands = Commands(suite.file.parent, suite.file.parent, suite.seed)
    machine = {"seed": suite.seed, "threads": workers.threads, "client": workers.client}
    skipping = {"skip_readings": True} if suite.skip_readings else {}
    usual, questions = trials or suite.trials, questions_in(suite)
    verdicts, advices, checked = examine(suite, before, commands, workers)
    marks = {target.name: RestsOn() for target in suite.targets}
    marks |= {} if skipping else of_targets(verdicts, usual, suite.seed, workers)
    chapters: list[Chapter] = []
    for place, game in enumerate(suite.games, 1):
        anchor, system = _slug(game.scenario.system) or f"game-{place}", game.scenario.system
        anchor += f"-{place}" * any(chapter.anchor == anchor for chapter in chapters)
        targets: list[Judged] = []
        for verdict, advice, row in zip(verdicts, advices, checked.records(), strict=True):
            if verdict.target.scenario.system == system:
                pictures = _explaining(verdict, advice, checked, machine)
                command, mark = _measuring(verdict, commands), marks[verdict.target.name]
                targets.append(
                    Judged(
                        f"{anchor}-target-{len(targets) + 1}", verdict, row, advice, pictures, command, mark
                    )
                )
        targets.sort(key=lambda each: each.order)
        own = [each for each in questions if each.section.scenario.system == system]
        parts = []
        for index, each in enumerate(own):
            effort = each.effort(usual, bool(trials))
            result = each.answer(effort, machine | skipping)
            mark = RestsOn() if skipping else of_section(each, result, usual, workers, machine)
            parts.append(_part(_anchor(anchor, own, index), each, result, effort, commands, mark))
        others = [each for each in (*suite.targets, *suite.sections) if each.scenario.system == system]
        replays = typical_and_worst(game, usual, commands, machine)
        footing, house_rules = _footing(game, others), _house_rules([game, *others])
        chapters.append(Chapter(anchor, game, targets, parts, footing, house_rules, replays))
    subjects = subjects_in(suite, questions)
    samples = {each.label: Sample(each.scenario, seed=suite.seed, paired=True) for each in subjects}
    draw(dict.fromkeys(samples.values(), usual), workers)
    results = _results(suite, verdicts, checked, chapters, samples, commands)
    for target in results.targets:
        target.rests_on = marks[target.name].readings
    return Gathered(suite, checked, chapters, results, subjects)


def _explaining(
    verdict: Verdict, advice: Diagnosis, checked: Checked, machine: dict[str, Any]
) -> list[Picture]:
    """How a miss moves with each value that might mend it; or, if none does, how its trials turn out."""
    target = verdict.target
    if verdict.outcome == "pass":
        return []
    charts: list[Any] = [each.chart for each in (advice.together, *advice.curves) if each]
    if not charts and verdict.outcome != "undecided" and not target.figure:
        trials = min(verdict.trials, MOST_SEARCHED)
        charts = [definition_of("run").work(target.scenario, trials, metric=target.metric, **machine).picture]
    if not charts:
        alone = checked.frame[checked.frame["name"] == target.name]
        charts = [replace(checked, frame=alone, findings=[verdict.status]).chart]
    return list(map(picture, charts))


def _measuring(verdict: Verdict, commands: Commands) -> str:
    target = verdict.target
    if target.figure:
        return commands.line("exact", target, target.figure.table, seeded=False)
    return commands.line("run", target, "--metric", target.metric, "--trials", str(verdict.trials))


def _part(
    anchor: str, question: Question, result: Result, effort: dict[str, Any], commands: Commands, mark: RestsOn
) -> Part:
    section = question.section
    drawn = []
    with suppress(Unchartable):  # its table is shown open instead
        drawn = _pictures(result) if question.analysis.has_chart else []
    more = [word for name, value in effort.items() for word in (f"--{name}", str(value))]
    tables = result.tables(everything=True)
    whole = [each for each in tables if len(each.rows) * len(each.header) <= MOST_CELLS]
    return Part(
        anchor,
        question,
        section.entry.title or capitalised(result.heading()),
        [*result.prose(), *filter(None, [result.to_paste(), "" if mark.words else result.closing()])],
        whole,
        len(whole) < len(tables),
        drawn,
        [shown_replay("Roll by roll", section, each, commands) for each in result.replays],
        list(result.tracked()),
        question.command(commands, *more, *["--chart", "chart.png"] * bool(drawn)),
        mark,
    )


def _pictures(result: Result) -> list[Picture]:
    if not isinstance(result, Tale):
        return [picture(result.picture)]

    def one(chart: dict[str, Any]) -> Any:
        draw_story(axes := canvas(None, STORY_SIZE), result.frame, chart, result.noun, result.turn)
        axes.figure.suptitle(label(chart["title"], 46), x=0.01, ha="left", size=10.5)
        return axes

    # On its one sheet they would be too small to read.
    drawn = (each for each in result.charts if each["kind"] and len(rows_of(result.frame, each)))
    return [picture(partial(one, each), each["sentence"]) for each in drawn]


def _slug(text: str) -> str:
    return "-".join("".join(c if c.isascii() and c.isalnum() else " " for c in text.lower()).split())[:40]


def _anchor(chapter: str, questions: Sequence[Question], index: int) -> str:
    """As `zombies-sweep-2`. A picture keeps its name when a section of another kind is added."""
    kind = questions[index].analysis.name
    return f"{chapter}-{kind}-{sum(other.analysis.name == kind for other in questions[: index + 1])}"


def _footing(game: Game, others: Sequence[Subject]) -> TextTable:
    values: dict[str, dict[str, str]] = {}
    unclear: dict[str, Parameter] = {}
    for subject in {each.label: each for each in (game, *others)}.values():
        for found in subject.scenario.assumptions():
            unclear.setdefault(found.path, found)
            values.setdefault(found.path, {}).setdefault(_as_played(found), subject.words)
    rows = []
    for path, found in sorted(unclear.items(), key=lambda item: item[1].standing != "ruling"):
        usual, *rest = values[path]
        value = "; ".join([usual, *(f"{other} in {values[path][other]}" for other in rest)])
        rows.append(
            [found.label, value, found.about, "ruling" if found.standing == "ruling" else "assumed", path]
        )
    return TextTable(["", "as played here", "what it decides", "kind", "to type"], rows)


def _as_played(found: Parameter) -> str:
    """A tactic that is written out is shown as it was written."""
    return as_typed(found.value) if isinstance(found.value, dict) else value_in_words(found, found.value)


def _house_rules(subjects: Sequence[Subject]) -> TextTable:
    """The formulas that are rewritten and the powers that are on, each with the scenarios that have it so."""
    found: dict[tuple[str, str], list[str]] = {}
    for name, scenario in {each.words: each.scenario for each in subjects}.items():
        if isinstance(scenario, OpenScenario):
            for formula, text in scenario.formulas.items():
                if text != scenario.vocabulary.formulas[formula].written:
                    found.setdefault((join_path(["formulas", formula]), text), []).append(name)
            for power, keys in plain(scenario.powers, shown=True).items():
                if keys.pop("on"):
                    text = "; ".join(f"{key} = {as_toml(value)}" for key, value in keys.items())
                    found.setdefault((join_path(["powers", power]), text), []).append(name)
    rows = [[*rule, listed(names, 4)] for rule, names in found.items()]
    return TextTable(["house rule", "as written", "in"], rows)


def _results(
    suite: Suite,
    verdicts: Sequence[Verdict],
    checked: Checked,
    chapters: Sequence[Chapter],
    samples: dict[str, Sample],
    commands: Commands,
) -> Results:
    games = {
        game.scenario.system: GameResult(
            rules_version=game.scenario.simulator.version, parameters=values_of(game.scenario)
        )
        for game in suite.games
    }
    scenarios = [_scenario(name, sample, games[sample.scenario.system]) for name, sample in samples.items()]
    targets = [
        TargetResult.model_validate(
            {**row, "scenario": verdict.target.label, "groups": groups_of(verdict.mean)}
        )
        for verdict, row in zip(verdicts, checked.records(), strict=True)
    ]
    sections = [
        SectionResult(
            title=part.title,
            kind=part.question.analysis.name,
            system=chapter.game.scenario.system,
            question=part.question.command(commands, seeded=False),
            command=part.command,
            findings=part.findings,
            rests_on=part.rests_on.readings,
            figures=[
                Figure(label=key, words=words, is_chance=is_chance, signed=signed, **estimate._asdict())
                for key, words, estimate, is_chance, signed in part.tracked
            ],
        )
        for chapter in chapters
        for part in chapter.parts
    ]
    return Results(
        format=FORMAT,
        title=suite.title,
        seed=suite.seed,
        summary=checked.findings[0],
        targets=targets,
        games=games,
        scenarios=scenarios,
        sections=sections,
    )


def _scenario(name: str, sample: Sample, game: GameResult) -> ScenarioResult:
    values, usual = values_of(sample.scenario), orders(game.parameters)
    return ScenarioResult(
        name=name,
        system=sample.scenario.system,
        trials=sample.trials,
        metrics={
            column: MetricResult(
                label=metric.label,
                is_chance=metric.is_chance,
                **sample.estimate(column)._asdict(),
                groups=groups_of(sample.mean(column)),
            )
            for column, metric in sample.metrics.items()
        },
        parameters={p: v for p, v in values.items() if p not in game.parameters or game.parameters[p] != v},
        without=[path for path in game.parameters if path not in values],
        orders={path: names for path, names in orders(values).items() if names != usual.get(path)},
    )
