"""Plays what the search found on fresh dice, against other ways to play, and says what that shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from oddsmith_sim.engine import TacticalScenario, join_path
from oddsmith_sim.tactics import RANDOM, Playbook
from oddsmith_sim.wording import capitalised, counted, listed

from ...execution.measures import headline
from ...execution.sampling import Sample
from ...io.shells import quoted as typed
from ...render.wording import in_words
from ...stats.intervals import Estimate
from ...stats.verdicts import Change
from ..estimates import brief, measured, quoted
from ..lab import Lab
from .advice import Advice, advice_on, spoken, unqualified
from .aims import Aim
from .layers import by_luck, layered, name_of, playing, searched, taken_back
from .result import FOUND, WORTHS
from .watching import Decisions

MOST_NAMED, MOST_OPTIONS = 6, 8
SELDOM = 0.02
"""An option that is taken less often than this is as good as never taken."""
LEAST_OFFERS = 20


class _Habit(NamedTuple):
    """How often an option was offered beside another, and taken."""

    about: str
    name: str
    offered: int
    taken: int
    is_plain: bool
    """Whether it is a mere name, and no kind of thing that has facts of its own."""
    is_first: bool
    """Whether it is always offered first, as doing nothing is."""

    @property
    def is_always(self) -> bool:
        return self.offered >= LEAST_OFFERS and self.taken >= (1 - SELDOM) * self.offered

    @property
    def is_never(self) -> bool:
        return self.offered >= LEAST_OFFERS and self.taken <= SELDOM * self.offered

    @property
    def can_be_missed(self) -> bool:
        """To do without the first, as "pass" is, is only to take the other every time."""
        return not (self.is_first or self.is_never) if self.is_plain else self.is_always


def _habits(decisions: Decisions) -> Iterator[_Habit]:
    choice = decisions.choice
    for name, counts in decisions.tally().items():
        is_first = bool((decisions.names[:, 0] == name).all())
        yield _Habit(choice.about, name, *counts, not choice.of_each[1:], is_first)


@dataclass
class Weighing:
    """Of one side. Every other plays as it does in `best`."""

    lab: Lab
    aim: Aim
    given: TacticalScenario
    best: TacticalScenario
    decisions: Sequence[Decisions]
    """As `best` makes them."""

    def __post_init__(self) -> None:
        side, best = self.aim.side, self.best
        rivals = {each.aim for each in best.sides if each is not side}  # whose gain only mirrors its own
        self.metrics = list(dict.fromkeys([self.aim.name, *{headline(best).name} - rivals]))
        self.today, self.formulas = name_of(self.given, side), dict[str, str]()
        if self.is_changed:
            self.formulas = best.playbook[name_of(best, side)].entries()
        self.advice = {each.choice: advice_on(each) for each in self.decisions}
        self.habits = [habit for each in self.decisions for habit in _habits(each)]
        self.found = self._sample(best, f"with the {FOUND} play of {side.name}")
        named = dict.fromkeys([RANDOM, side.careless, *Playbook(self.given).named(side)[:MOST_NAMED]])
        self.ways = {
            name: self._sample(playing(best, side, name), f"when {side.name} plays {name}")
            for name in named
            if name and name != self.today
        }
        before = taken_back(best, self.given, side)
        self.before = self._sample(before, "as it is") if self.is_changed else self.found
        self.ways[self.today] = self.before
        self.replied: Sample | None = None
        self.losses: dict[tuple[str, str], Sample] = {}
        """By their kind, and the name of what is done without."""
        for choice in self.advice:
            self.add_loss("choice", choice.name, by_luck(best, side, choice))
        habits = sorted(
            (each for each in self.habits if each.can_be_missed), key=lambda each: not each.is_plain
        )
        for name in list(dict.fromkeys(each.name for each in habits))[:MOST_OPTIONS]:
            self.add_loss("option", name, layered(best, side, {"never": [name]}))

    def add_reply(self, reply: TacticalScenario) -> None:
        """The best that was found to the others' play."""
        self.replied = self.found if reply is self.best else self._sample(reply, "with a best reply")

    def add_loss(self, kind: str, name: str, without: TacticalScenario) -> None:
        self.losses[kind, name] = self._sample(without, f"with {self._words(kind, name)} {WORTHS[kind]}")

    def _words(self, kind: str, name: str) -> str:
        return (
            next(unqualified(each.about) for each in self.advice if each.name == name)
            if kind == "choice"
            else spoken(name)
        )

    @property
    def is_changed(self) -> bool:
        return self.best.tactics[self.aim.side.name] != self.given.tactics[self.aim.side.name]

    def _sample(self, scenario: TacticalScenario, case: str) -> Sample:
        return self.lab.sample(scenario, self.metrics, case)

    def samples(self) -> list[Sample]:
        more = [*self.ways.values(), *self.losses.values(), self.replied]
        return list(dict.fromkeys([self.found, *filter(None, more)]))

    def _lead(self, first: Sample, second: Sample) -> Change:
        """How much better the first is for this side."""
        means = first.mean(self.aim.name), second.mean(self.aim.name)
        return Change(*means[:: self.aim.sign])

    @property
    def gain(self) -> Change:
        return self._lead(self.found, self.before)

    def _label(self, name: str) -> str:
        roles = {
            "careless": name == self.aim.side.careless,
            "today": name == self.today,
            FOUND: name == self.today and not self.is_changed,
        }
        own = ", ".join(role for role, has in roles.items() if has)
        return f"{spoken(name)} ({own})" if own else spoken(name)

    def _changes(self) -> Iterator[tuple[str, str, str, Change]]:
        if self.is_changed:
            yield "gain", FOUND, f"over {spoken(self.today)}", self.gain
        if self.replied:
            yield "reply", "best reply", "a best reply", self._lead(self.replied, self.found)
        for (kind, name), sample in self.losses.items():
            yield kind, name, self._words(kind, name), self._lead(self.found, sample)

    def rows(self, claims: int) -> Iterator[dict[str, Any]]:
        def row(
            kind: str, name: str, words: str, metric: str, found: Estimate, sample: Sample
        ) -> dict[str, Any]:
            about = {"side": self.aim.side.name, "kind": kind, "name": name, "words": words, "metric": metric}
            return {**about, **found._asdict(), "proven": False, **measured(sample, metric)}

        ways = [(name, self._label(name), sample) for name, sample in self.ways.items()]
        ways.sort(key=lambda way: self.aim.sign * way[2].mean(self.aim.name).tally.mean)
        for name, words, sample in ways + [(FOUND, FOUND, self.found)] * self.is_changed:
            for metric in self.metrics:
                yield row("tactic", name, words, metric, sample.estimate(metric), sample)
        for kind, name, words, change in self._changes():
            marks = {"proven": change.lean(claims) > 0, "capped": change.capped}
            yield row(kind, name, words, self.aim.name, change.estimate(), self.found) | marks

    def facts(self) -> dict[str, Any]:
        return {
            "aim": self.aim.name,
            "best": "high" if self.aim.sign > 0 else "low",
            "today": self.today,
            "changed": self.is_changed,
            "formulas": dict(self.formulas),
            "advice": {choice.name: each._asdict() for choice, each in self.advice.items()},
            "always": list(dict.fromkeys(each.name for each in self.habits if each.is_always)),
            "never": list(dict.fromkeys(each.name for each in self.habits if each.is_never)),
        }

    # In words

    def _by(self, change: Change) -> str:
        mean, _, ends = in_words(change.estimate(), self.aim.measure.metric.is_chance).partition(" ")
        return f"{mean.replace('%', ' points')} {ends}"

    def _span(self, first: Sample, second: Sample, metric: str) -> str:
        is_chance = first.metrics[metric].is_chance
        before, after = (brief(each.estimate(metric), is_chance) for each in (first, second))
        return f"{quoted(first.metrics[metric])} from {before} to {after}"

    def answer(self, claims: int) -> str:
        side, today = self.aim.side.name, spoken(self.today)
        if not self.is_changed:
            return f"nothing better than {today} was found for {side}"
        span = self._span(self.before, self.found, self.aim.name)
        can, moving = (
            "can" if self.gain.lean(claims) > 0 else "may",
            "raising" if self.aim.sign > 0 else "lowering",
        )
        return f"{side} {can} do better than {today}, {moving} {span}"

    def findings(self, claims: int) -> Iterator[str]:
        side, metric = self.aim.side, quoted(self.aim.measure.metric)
        wants = f"{capitalised(side.name)} plays for {'more' if self.aim.sign > 0 else 'less'} of {metric}."
        if not self.decisions:
            yield f"{wants} It has no choice to make here."
            return
        if self.is_changed:
            doubt = "" if self.gain.lean(claims) > 0 else ", which is not proven"
            wants += f" The best play found gains {self._by(self.gain)} on {spoken(self.today)}{doubt}."
        yield wants
        for name, sample in self.ways.items():
            if self._lead(sample, self.found).lean(claims) > 0:
                start = typed(f"{join_path(['tactics', side.name])}={name}")
                yield f"But {spoken(name)} does better still. To search on from there, add --set {start}."
        worst = self.ways[RANDOM]
        spans = listed(self._span(worst, self.found, each) for each in self.metrics)
        matters = "matters" if self._lead(self.found, worst).lean(claims) > 0 else "is not seen to matter"
        yield f"Skill {matters}: the step from random play to the best found takes {spans}."
        if self.replied is not None:
            yield self._reply(self._lead(self.replied, self.found))
        for choice, advice in self.advice.items():
            yield _told(choice.about, advice)
        yield from self._options(claims)
        if idle := [unqualified(each.about) for each in searched(side) if each not in self.advice]:
            yield f"Not seen to come up: {listed(idle)}."

    def _reply(self, gain: Change) -> str:
        if self.replied is self.found:
            return "A further search, with the others' play held fixed, found no better reply."
        return f"With the others' play held fixed, the best reply found still gains {self._by(gain)}."

    def _options(self, claims: int) -> Iterator[str]:
        losses = {key: self._lead(self.found, sample) for key, sample in self.losses.items()}
        if always := [each for each in self.habits if each.is_always]:
            yield f"Always taken, so there is no decision in it: {_counts(always)}."
        settled = {each.about for each in always if each.is_plain}  # there, the first option is only to pass
        never = [each for each in self.habits if each.is_never]
        if never := [each for each in never if not (each.is_first and each.about in settled)]:
            yield f"Never found worth taking, when there is another: {_counts(never)}."
        sure = {
            name: loss for (kind, name), loss in losses.items() if kind == "option" and loss.lean(claims) > 0
        }
        actions = [each.name for each in self.habits if each.is_plain and each.name in sure]
        # With one decision in all, as between rolling and holding, no option stands out.
        if sure and (always or len(self.habits) > 2):
            most = max(actions or sure, key=lambda name: sure[name].tally.mean)
            spans = listed(self._span(self.found, self.losses["option", most], each) for each in self.metrics)
            what = "action" if actions else "option"
            yield f"The {what} that counts most is {spoken(most)}: never taking it moves {spans}."
        for (kind, name), loss in losses.items():
            if kind == "forbidden":
                worth = "is worth" if loss.lean(claims) > 0 else "is not proven to be worth anything, at"
                yield f"Against the best play found without it, {spoken(name)} {worth} {self._by(loss)}."


def _counts(habits: Sequence[_Habit]) -> str:
    return listed((f"{spoken(e.name)} ({e.taken:,} of {counted(e.offered, 'time')})" for e in habits), 12)


def _told(about: str, advice: Advice) -> str:
    count = "all" if advice.matched == advice.watched else f"{advice.matched:,} of the"
    match = f"That matches {count} {counted(advice.watched, 'such choice')} watched."
    glossary = f" Here {listed(advice.glossary)}." * bool(advice.glossary)
    return f"{capitalised(about)}: {' '.join(advice.rules)} {match}{glossary}"
