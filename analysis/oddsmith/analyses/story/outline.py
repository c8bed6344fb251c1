"""A game's `Story`, checked against one scenario and ready to be played."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from oddsmith_sim.engine import (
    BadInput,
    Breakdown,
    Listener,
    OpenScenario,
    RuleError,
    Scenario,
    Story,
    checked_start,
    reportable,
)
from oddsmith_sim.names import unknown
from oddsmith_sim.rules import ANEW, END, SCENE, TURN, Metric, column_field, column_fields

from ...execution.counts import EventCount, parse_with_counts
from ...execution.measures import Measure, headline, measures_of


class Counted(NamedTuple):
    """A `Breakdown`, read."""

    label: str
    counted: EventCount
    by: str
    split: str
    among: Sequence[str]
    most: Mapping[str, str]


@dataclass(frozen=True)
class StoryOutline:
    story: Story
    has_scenes: bool
    counts: Sequence[Metric]
    deeds: Sequence[Counted]
    idle: Counted | None
    out: EventCount | None
    win: Measure | None
    winning: str
    likely_win: str
    """What to suggest for --metric, if there is no `win`."""

    @property
    def shares(self) -> list[Counted]:
        return [*self.deeds, *([self.idle] if self.idle else [])]


def refuse_unmarked(scenario: Scenario) -> None:
    if TURN not in reportable(scenario).details:
        mend = (
            "`oddsmith events` counts what happens in it."
            if scenario.simulator.is_built_in
            else 'Write TURN = Event("turn") outside the rules, and report(game, TURN) as each turn begins.'
        )
        raise BadInput(f"{scenario.system} does not mark its turns, so it has no story. {mend}")


def win_of(scenario: Scenario, asked: str) -> Measure:
    (measure,) = measures_of(scenario, asked).values()
    if measure.metric.kind != "bool":
        raise BadInput(f'a win is true or false, and {asked} is a number. Write it as "{asked} > 0".')
    return measure


def outline_of(runner: Listener, win: str | None) -> StoryOutline:
    scenario = runner.scenario
    story, known = scenario.simulator.story_of(scenario), reportable(scenario)

    def fault(problem: object) -> RuleError:
        return RuleError(f"the Story of {scenario.system}: {problem}")

    def counted(text: str) -> EventCount:
        try:
            formula, counts = parse_with_counts(text, {}, scenario)
        except BadInput as error:
            raise fault(error) from None
        if not formula.column or counts[0].most_by:
            raise fault(f"'{text}' must be one count(...) or total(...).")
        return counts[0]

    def among(name: str, names: Sequence[str], what: str) -> str:
        if name not in names:
            raise fault(unknown(name, names, what))
        return name

    def read(each: Breakdown) -> Counted:
        count = counted(each.counted)
        for name in filter(None, (each.by, each.split)):
            among(name, ["event", *known.fields(count.events)], f"detail of {each.counted}")
        return Counted(each.label, count, each.by, each.split, each.among, each.most)

    has_scenes = SCENE in known.details
    numbers = {
        name: metric
        for name, metric in runner.metrics.items()
        if metric.kind != "text" and (not has_scenes or column_field(name) in runner.fields)
    }
    # A stock, such as the torches left, would seem to be gained in the first scene.
    stocks = {each.metric.name for each in column_fields(checked_start(scenario)[0]) if each.value()}
    usual = [n for n, each in numbers.items() if each.kind == "int" and not (each.detail or n in stocks)]
    counts = [
        among(name, list(numbers), "column")
        for name in dict.fromkeys([*(story.counts or usual), *story.costs])
    ]
    for name in story.strengths:
        among(name, sorted(known.details[TURN]), "detail of a turn")
    if story.margin:
        among(story.margin, list(story.strengths), "strength")
    deeds = list(story.deeds)
    if isinstance(scenario, OpenScenario) and (
        powers := [n for n, each in scenario.powers.items() if each.on]
    ):
        acting = [name for name in powers if scenario.powers[name].when or scenario.powers[name].change]
        most = {"power": "the power that acts most is '{name}'", "actor": "{} uses powers the most"}
        deeds.append(Breakdown("times that a power acts", "count(power)", "power", "actor", acting, most))
    shares = [read(each) for each in deeds]
    if not story.deeds and (events := known.details.keys() - {TURN, SCENE, END, ANEW, "power"}):
        every = EventCount(Metric("events", "events", "int"), tuple(sorted(events)))
        most = {"event": "the commonest events are {}", "actor": ""}
        shares.insert(0, Counted("events", every, "event", "actor", (), most))
    asked = win or story.win or (first.name if (first := headline(scenario)).kind == "bool" else "")
    won = win_of(scenario, asked) if asked else None
    flags = [name for name, each in runner.metrics.items() if each.kind == "bool" and not each.timeout]
    return StoryOutline(
        story,
        has_scenes,
        [numbers[name] for name in counts],
        shares,
        read(story.idle) if story.idle else None,
        counted(story.out) if story.out else None,
        won,
        (not win and story.winning) or (won.metric.label if won else ""),
        flags[0] if flags else f'"{next(iter(numbers), "score")} > 0"',
    )
