"""Plays what the search found on fresh dice, against other ways to play, and says what that shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from oddsmith_sim.engine import Side, TacticalScenario, join_path
from oddsmith_sim.tactics import RANDOM, Playbook
from oddsmith_sim.wording import capitalised, counted, listed

from ...execution.measures import headline
from ...execution.sampling import Sample
from ...io.shells import quoted as typed
from ...render.metrics import metric_in_words
from ...render.wording import in_words
from ...stats.intervals import Estimate
from ...stats.verdicts import Change
from ..estimates import beside, brief, measured
from ..lab import Lab
from .advice import Advice, advice_on
from .aims import Aim
from .layers import WRITTEN, by_luck, layered, name_of, playing, searched, taken_back
from .phrases import spoken, unqualified
from .result import ADVISED, FOUND, WORTHS
from .watching import Decisions

MOST_NAMED, MOST_OPTIONS = 6, 8
SELDOM = 0.02
"""An option that is taken less often than this is as good as never taken."""
LEAST_OFFERS = 20
NOTABLE = 0.1
"""An action is named if it is worth this share of the best option."""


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
class Appraisal:
    """Of one side. Every other plays as it does in `best`."""

    lab: Lab
    aim: Aim
    given: TacticalScenario
    best: TacticalScenario
    decisions: Sequence[Decisions]
    """As `best` makes them."""
    sides: Sequence[Side]
    """All that were searched."""

    def __post_init__(self) -> None:
        side, best = self.aim.side, self.best
        rivals = {each.aim for each in best.sides if each is not side}  # whose gain only mirrors its own
        self.metrics = list(dict.fromkeys([self.aim.name, *{headline(best).name} - rivals]))
        self.today, self.formulas = name_of(self.given, side), dict[str, str]()
        if self.is_changed:
            self.formulas = best.playbook[name_of(best, side)].entries()
        self.advice = {each.choice: advice_on(each) for each in self.decisions}
        self.habits = [habit for each in self.decisions for habit in _habits(each)]
        self.found = self._sample(best, f"with the {FOUND} play of {side.words}")
        named = dict.fromkeys([RANDOM, side.careless, *Playbook(self.given).named(side)[:MOST_NAMED]])
        self.ways = {
            name: self._sample(playing(best, side, name), f"when {side.words} plays {spoken(name)}")
            for name in named
            if name and name != self.today
        }
        before = taken_back(best, self.given, side)
        self.before = self._sample(before, "as it is") if self.is_changed else self.found
        self.ways[self.today] = self.before
        self.replied: Sample | None = None
        self.advised: Sample | None = None
        self.losses: dict[tuple[str, str], Sample] = {}
        """By their kind, and the name of what is done without."""
        for choice in self.advice:
            self.add_loss("choice", choice.name, by_luck(best, side, choice))
        habits = sorted(
            (each for each in self.habits if each.can_be_missed), key=lambda each: not each.is_plain
        )
        for name in list(dict.fromkeys(each.name for each in habits))[:MOST_OPTIONS]:
            self.add_loss("option", name, layered(best, side, {"never": [name]}))

    def add_advice(self) -> None:
        """Rules that match most choices may still miss those that matter, so they are played as well."""
        formulas = {choice.name: each.formula for choice, each in self.advice.items() if each.formula}
        if formulas and any(each.matched < each.watched for each in self.advice.values()):
            self.advised = self._sample(layered(self.best, self.aim.side, formulas), f"with the {ADVISED}")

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
        more = [*self.ways.values(), *self.losses.values(), self.replied, self.advised]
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
        ways += [(ADVISED, ADVISED, self.advised)] if self.advised else []
        ways.sort(key=lambda way: self.aim.sign * way[2].mean(self.aim.name).tally.mean)
        for name, words, sample in ways + [(FOUND, FOUND, self.found)] * self.is_changed:
            for metric in self.metrics:
                yield row("tactic", name, words, metric, sample.estimate(metric), sample)
        for kind, name, words, change in self._changes():
            marks = {"proven": change.lean(claims) > 0, "capped": change.capped}
            yield row(kind, name, words, self.aim.name, change.estimate(), self.found) | marks

    def facts(self) -> dict[str, Any]:
        return {
            "called": self.aim.side.words,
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
        if before == after:  # on shared dice their gap is known better than either
            means = first.mean(metric), second.mean(metric)
            before, after = beside(
                (means[1] - means[0]).estimate(), is_chance, *(m.tally.mean for m in means)
            )
        is_score = self.aim.is_score and metric == self.aim.name
        subject = "the score" if is_score else metric_in_words(first.metrics[metric])
        return f"{subject} from {before} to {after}" if before != after else ""

    def _spans(self, first: Sample, second: Sample) -> str:
        spans = filter(None, (self._span(first, second, each) for each in self.metrics))
        return listed(spans) or "the figures nowhere"

    def answer(self, claims: int) -> str:
        side, today = self.aim.side.words, _named(self.today)
        if not self.is_changed:
            return f"nothing better than {today} was found for {side}"
        if self.gain.lean(claims) <= 0:
            return f"nothing surely better than {today} was found for {side}"
        if self.sides[1:]:  # its figures are against the others' new play, and would not match `run`
            return f"{side} can do better than {today}"
        # Beside a score, the game's headline says more, so it leads.
        metrics = self.metrics[::-1] if self.aim.is_score else [self.aim.name]
        moved = listed(filter(None, (self._span(self.before, self.found, each) for each in metrics)))
        moved = moved.replace("the score", f"the score ({self._sum})", 1)
        return f"{side} can do better than {today}" + f": the best play found takes {moved}" * bool(moved)

    @property
    def _sum(self) -> str:
        return self.aim.measure.metric.label

    def findings(self, claims: int) -> Iterator[str]:
        side, metric, is_high = self.aim.side, self.aim.measure.metric, self.aim.sign > 0
        wants = f"{capitalised(side.words)} plays to {'raise' if is_high else 'lower'} "
        if self.aim.is_score:
            wants += f"a score, which is {self._sum}."
        else:
            wants += f"{metric_in_words(metric)}."
        if not self.decisions:
            yield f"{wants} It has no choice to make here."
            return
        if self.is_changed:
            doubt = "" if self.gain.lean(claims) > 0 else ", which is not proven"
            wants += f" The best play found beats {_named(self.today)} by {self._by(self.gain)}{doubt}."
        yield wants
        for name, sample in self.ways.items():
            if self._lead(sample, self.found).lean(claims) > 0:
                start = typed(f"{join_path(['tactics', side.name])}={name}")
                yield f"But {_named(name)} does better still. To search on from there, add --set {start}."
        worst = self.ways[RANDOM]
        matters = "matters" if self._lead(self.found, worst).lean(claims) > 0 else "is not seen to matter"
        spans = self._spans(worst, self.found)
        yield f"Skill {matters}: the step from random play to the best found takes {spans}."
        if self.replied is not None:
            yield self._reply(self._lead(self.replied, self.found))
        for choice, advice in self.advice.items():
            yield _told(choice.about, advice)
        if self.advised is not None:
            yield self._kept(self.advised, claims)
        yield from self._options(claims)
        if idle := [unqualified(each.about) for each in searched(side) if each not in self.advice]:
            yield f"Not seen to come up: {listed(idle)}."

    def _kept(self, advised: Sample, claims: int) -> str:
        loss, follows = self._lead(self.found, advised), f"Following just these {ADVISED}"
        if loss.lean(claims) == 0:
            return f"{follows} is not seen to do worse than the best play found."
        if loss.lean(claims) < 0:
            return f"{follows} does better still: it takes {self._spans(self.found, advised)}."
        return f"{follows} falls short of the best play found: it takes {self._spans(self.found, advised)}."

    def _reply(self, gain: Change) -> str:
        others = listed(each.words for each in self.sides if each is not self.aim.side)
        fixed = f"With the play of {others} held fixed,"
        if self.replied is self.found:
            return f"{fixed} a further search found no better reply."
        return f"{fixed} the best reply found still gains {self._by(gain)}."

    def _habits_told(self) -> Iterator[str]:
        """By the kind of decision: a gun that is never best in contact may still be fired at range."""
        for about in dict.fromkeys(each.about for each in self.habits):
            own, when = [e for e in self.habits if e.about == about], f"when choosing {unqualified(about)}"
            if always := [each for each in own if each.is_always]:
                yield f"Always taken {when}, so there is no decision in it: {_counts(always)}."
            is_settled = any(each.is_plain for each in always)  # there, the first option is only to pass
            if never := [each for each in own if each.is_never and not (each.is_first and is_settled)]:
                yield f"Never found worth taking {when}, if there is another: {_counts(never)}."

    def _options(self, claims: int) -> Iterator[str]:
        losses = {key: self._lead(self.found, sample) for key, sample in self.losses.items()}
        yield from self._habits_told()
        sure = {
            name: loss for (kind, name), loss in losses.items() if kind == "option" and loss.lean(claims) > 0
        }
        worth = {name: loss.tally.mean for name, loss in sure.items()}
        least = NOTABLE * max(worth.values(), default=0)
        actions = [each.name for each in self.habits if each.is_plain and worth.get(each.name, 0) > least]
        # With one decision in all, as between rolling and holding, no option stands out.
        if sure and (any(each.is_always for each in self.habits) or len(self.habits) > 2):
            most = max(actions or sure, key=worth.__getitem__)
            spans = self._spans(self.found, self.losses["option", most])
            what = "action" if actions else "option"
            yield f"The {what} that counts most is {spoken(most)}: never taking it moves {spans}."
        for (kind, name), loss in losses.items():
            if kind == "forbidden":
                best = f"Against the best play found without it, {spoken(name)}"
                if loss.lean(claims) > 0:
                    spans = self._spans(self.losses[kind, name], self.found)
                    yield f"{best} is worth {self._by(loss)}: having it takes {spans}."
                else:
                    yield f"{best} is not proven to be worth anything: the gain is {self._by(loss)}."


def _named(tactic: str) -> str:
    return tactic if tactic == WRITTEN else f"'{spoken(tactic)}'"


def _counts(habits: Sequence[_Habit]) -> str:
    return listed((f"{spoken(e.name)} ({e.taken:,} of {counted(e.offered, 'time')})" for e in habits), 12)


def _told(about: str, advice: Advice) -> str:
    count = "all" if advice.matched == advice.watched else f"{advice.matched:,} of the"
    match = f"That matches {count} {counted(advice.watched, 'such choice')} watched."
    return f"{capitalised(about)}: {' '.join(advice.rules)} {match}"
