"""`Lab`: how every analysis, and every game's own view, plays its trials."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypedDict

import pandas as pd

from oddsmith_sim.engine import BadInput, Replay, Scenario, find, metrics_of
from oddsmith_sim.rules import Metric

from ..execution.differences import changes_in_words, values_of
from ..execution.measures import headline, noun_of
from ..execution.sampling import DEFAULT_TRIALS, Effort, Sample, affordable, draw
from ..execution.workers import MAX_SEED, Workers, whole
from ..stats import timeouts
from ..stats.intervals import Estimate, Tally
from ..stats.pairing import Groups
from ..stats.timeouts import Timeouts
from ..stats.verdicts import FALLS, RISES, TIMED_OUT, TOO_CLOSE, UNSEEN, Change, Mean, pairs, shown
from .conclusions import Conclusion
from .definition import Asked, named
from .replay import NotFound, replay
from .simulate import metrics_in, simulate

SEARCHED = 10_000
ESTIMATE = ["mean", "low", "high"]

Names = str | Sequence[str]


class Facts(TypedDict):
    """Those of every `Result`."""

    title: str
    findings: list[str]
    system: str
    noun: str
    seed: int
    subject: str
    formulas: dict[str, str]
    conclusion: Callable[[], Conclusion | None] | None


class Lab:
    """Plays a scenario and its variants on the same dice, with the effort that the user chose, or else the
    `usual` trials. It keeps count of time-outs, and of claims, so that they all hold together.

    A game that cannot be compiled gets fewer, the more samples there are.
    """

    def __init__(
        self,
        scenario: Asked,
        trials: int | None = None,
        *,
        usual: int = DEFAULT_TRIALS,
        precision: float | None = None,
        seed: int = 0,
        threads: int | None = None,
        client: Any = None,
    ) -> None:
        self.asked = named(scenario)
        self.scenario = self.asked.scenario
        self.workers, self._effort = Workers(threads, client), Effort(trials, precision, usual)
        self._times: int | None = 1
        self.seed = whole("seed", seed, 0, MAX_SEED)
        self.estimates = 0
        """How many it has handed out with their `Evidence`. A finding may pick any of them, or any two."""
        self.chosen: tuple[int | None, str | None] | None = None
        """The number or the condition of the trial that the user wants replayed, until it has been."""
        self._has_replayed = False
        self._first: Sample | None = None
        self._played: list[tuple[str, Scenario, Sample | Timeouts]] = []

    @property
    def effort(self) -> Effort:
        self._settle([])
        return self._effort

    @effort.setter
    def effort(self, effort: Effort) -> None:
        self._effort, self._times = effort, None

    def expect(self, times: int) -> None:
        """Before any is played: the trials are likely to be played so many times."""
        self._times = self._times and max(times, 1)

    def _settle(self, samples: Sequence[Sample]) -> None:
        """Once, by the first that are played: samples are compared only at one size."""
        effort, times = self._effort, self._times
        if times and effort.trials is None and effort.precision is None:
            times = max(times, len(samples) + any(each.base for each in samples))
            ends = [(each.scenario, each.has_log) for each in (*samples[:1], *samples[1:][-1:])]
            fewest = (
                affordable(each, effort.default, times, log) for each, log in ends or [(self.scenario, False)]
            )
            self.effort = replace(effort, default=min(fewest))

    def sample(
        self,
        scenario: Scenario,
        metrics: str | Sequence[str],
        case: str = "",
        *,
        against: Scenario | None = None,
        base_case: str = "",
    ) -> Sample:
        """One that can be compared with any other. `case` says which it is if it times out: "with a bow"."""
        sample = Sample(scenario, metrics, seed=self.seed, against=against, paired=True)
        if sample.base:
            self._played.append((base_case, sample.base.scenario, sample.base))
        self._played.append((case, scenario, sample))
        return sample

    def play(self, samples: Sequence[Sample], on: Sequence[str] | None = None) -> None:
        """A precision holds for the metrics `on`: by default, for all."""
        self._settle(samples)
        self.effort.spend(samples, self.workers, on)
        self._first = self._first or next(iter(samples), None)

    def facts(self, title: str, findings: Sequence[str]) -> Facts:
        """For the result. Time-outs in anything that was played are added to the findings."""
        late: dict[str, Timeouts] = {}
        for case, scenario, played in self._played:
            if (found := played.timeouts if isinstance(played, Sample) else played).share:
                case = case or self._case(scenario)
                late[case] = max(late.get(case, found), found)
        noun = noun_of(self.scenario)
        return Facts(
            title=title,
            findings=[*findings, *timeouts.findings(late, noun)],
            system=self.scenario.system,
            noun=noun,
            seed=self.seed,
            subject=self.asked.name,
            formulas={
                name: measure.formula.words
                for _, _, played in self._played
                if isinstance(played, Sample)
                for name, measure in played.measures.items()
                if measure.formula
            },
            conclusion=self._middling_figure if self._played or self._first or self._has_replayed else None,
        )

    def _middling_figure(self) -> Conclusion | None:
        """It stands for all that were played. One near 0% or 100% would hide what a reading does."""
        played = [each for each in self._played if isinstance(each[2], Sample) and each[2].trials]
        if self._first and not played:  # one that the analysis made itself
            played = [("", self._first.scenario, self._first)]
        if not played:
            if not self._played:
                return None
            sample = Sample(self.scenario, headline(self.scenario).name, seed=self.seed, paired=True)
            draw({sample: min(SEARCHED, self.effort.trials or SEARCHED)}, self.workers)
            played = [("", self.scenario, sample)]
        samples = {each: case for case, _, each in played if isinstance(each, Sample)}
        name = next(iter(next(iter(samples)).measures))
        means = {each: each.mean(name) for each in samples if name in each.measures}
        if not (means := {each: mean for each, mean in means.items() if not mean.capped}):
            return None
        ranked = sorted(means, key=lambda each: means[each].tally.mean)
        middle = (means[ranked[0]].tally.mean + means[ranked[-1]].tally.mean) / 2
        chosen = min(ranked, key=lambda each: abs(means[each].tally.mean - middle))
        own, *others = (
            values_of(each)
            for each in (chosen.scenario, self.scenario, ranked[0].scenario, ranked[-1].scenario)
        )
        varied = [path for path in own if any(other.get(path) != own[path] for other in others)]
        is_own = chosen.scenario == self.scenario
        case = "" if is_own else samples[chosen] or "in one of its cases"
        return Conclusion.of_figure(chosen.scenario, means[chosen]).about(case, varied)

    def saw(self, late: Timeouts) -> None:
        """Among trials of its scenario that were played in some other way."""
        self._played.append(("", self.scenario, late))

    def _case(self, scenario: Scenario) -> str:
        if scenario == self.scenario:
            return "as it is"
        return f"in one case ({changes_in_words(self.scenario, scenario)})"

    def simulate(self, scenario: Scenario, *, detail: bool = False, most: int = 100_000) -> pd.DataFrame:
        """One row a trial, `most` at the most."""
        trials = most if self.effort.precision else min(most, self.effort.trials or self.effort.default)
        threads, client = self.workers.threads, self.workers.client
        rows = simulate(scenario, trials, seed=self.seed, threads=threads, client=client, detail=detail)
        self._played.append(("", scenario, Timeouts.among(rows, metrics_in(rows).values(), trials)))
        return rows

    def label(self, name: str) -> str:
        """A column, or else a parameter, in the game's words."""
        metrics = metrics_of(self.scenario)
        if "." not in name:
            name = find(name, [*metrics, *self.scenario.fields()], "column or parameter")
        return (metrics.get(name) or self.scenario.parameter(name)).label

    def estimate(
        self,
        variants: Mapping[Any, Scenario],
        metrics: Names,
        by: Names = "variant",
        *,
        most: int | None = None,
    ) -> pd.DataFrame:
        """A row for each variant, with its `mean`, `low`, `high` and `evidence`. Its key is in the column
        `by`; a key that is a tuple fills several. A list of metrics adds the column `metric`.
        `most` caps the trials."""
        return self._measure(None, variants, metrics, by, most)

    def difference(
        self,
        base: Scenario,
        variants: Mapping[Any, Scenario],
        metrics: Names,
        by: Names = "variant",
        *,
        most: int | None = None,
    ) -> pd.DataFrame:
        """As `estimate`, for each variant less `base`."""
        return self._measure(base, variants, metrics, by, most)

    def _measure(
        self,
        base: Scenario | None,
        variants: Mapping[Any, Scenario],
        metrics: Names,
        by: Names,
        most: int | None,
    ) -> pd.DataFrame:
        if not (isinstance(variants, Mapping) and all(isinstance(v, Scenario) for v in variants.values())):
            raise BadInput("give the lab its variants as a dict of scenarios: {2: scenario.set({...}), ...}.")
        keys = _keys(variants, by)
        samples = [self.sample(each, metrics, against=base) for each in variants.values()]
        self._settle(samples)
        effort = self.effort
        if most is not None and effort.precision is None:
            effort = Effort(min(most, effort.trials or effort.default))
        effort.spend(samples, self.workers)
        return self._frame(
            (key if isinstance(metrics, str) else key | {"metric": name}, sample.asked(name))
            for key, sample in zip(keys, samples, strict=True)
            for name in sample.measures
        )

    def summarize(
        self,
        trials: pd.DataFrame,
        values: "Mapping[Any, pd.Series[Any]]",
        by: Names = "variant",
        *,
        bounds: tuple[float, float] | None = None,
    ) -> pd.DataFrame:
        """As `estimate`, for values that were worked out from these rows of `simulate`. One with no trials
        gets no row. None can be outside `bounds`: (0, 1) makes them shares, and (-1, 1) changes of one."""
        late = Timeouts.among(trials, metrics_in(trials).values(), len(trials))
        found = []
        for key, each in zip(_keys(values, by), values.values(), strict=True):
            if len(column := each.dropna()):
                numbers = column.to_numpy()
                kind = {"b": "bool", "f": "float"}.get(numbers.dtype.kind, "int")
                least, most = (0, 1) if kind == "bool" else bounds or (None, None)
                metric = Metric("", "", kind, least=least, most=most, chance=bounds in ((0, 1), (-1, 1)))
                tally = Tally.of(numbers, Groups.at(numbers, column.index.to_numpy()))
                found.append((key, Mean(metric, tally, late)))
        return self._frame(found)

    def _frame(self, found: Iterable[tuple[dict[str, Any], Mean | Change]]) -> pd.DataFrame:
        rows = [key | each.estimate()._asdict() | {"evidence": Evidence(self, each)} for key, each in found]
        self.estimates += len(rows)
        return pd.DataFrame(rows)

    def replay(self, scenario: Scenario, *, where: str | None = None) -> Replay:
        """The trial that the user asked for; else the first that fits `where`, or else the first."""
        threads, self._has_replayed = self.workers.threads, True
        if self.chosen:
            (trial, where), self.chosen = self.chosen, None
            return replay(scenario, trial, where=where, seed=self.seed, threads=threads)
        try:
            searched = SEARCHED if where else None
            return replay(scenario, where=where, seed=self.seed, trials=searched, threads=threads)
        except NotFound:
            return replay(scenario, seed=self.seed)


def _keys(keys: Iterable[Any], by: Names) -> list[dict[str, Any]]:
    if isinstance(by, str):
        return [{by: key} for key in keys]
    if wrong := [key for key in keys if not isinstance(key, tuple) or len(key) != len(by)]:
        raise BadInput(f"each key must be a tuple with a value for each of {list(by)}, unlike {wrong[0]!r}.")
    return [dict(zip(by, key, strict=True)) for key in keys]


@dataclass(frozen=True, eq=False)
class Evidence:
    """The trials behind one estimate. A finding may claim only what these bear out."""

    lab: Lab
    found: Mean | Change

    @property
    def is_chance(self) -> bool:
        """Whether it is of a chance, or of a change in one."""
        return (self.found.after if isinstance(self.found, Change) else self.found).metric.is_chance

    @property
    def is_change(self) -> bool:
        return isinstance(self.found, Change) or (self.is_chance and self.found.metric.least == -1)

    @property
    def capped(self) -> bool:
        """Whether so many timed out that the estimate shows only the cap, and is no answer."""
        return self.found.capped

    @property
    def unchanged(self) -> bool:
        """For a difference: whether every trial came out the same."""
        found = self.found
        return (
            found.unchanged if isinstance(found, Change) else found.tally.smallest == found.tally.largest == 0
        )

    def sure(self, other: "Evidence | None" = None) -> tuple[float, float]:
        """The least and most that it can be; or it less the `other`, on their shared dice. All such claims
        about one lab's estimates hold together 99 times in 100, and allow for time-outs."""
        if other is None:
            return self.found.sure(self._claims)[1:]
        if change := self._less(other):
            return change.sure(2 * pairs(self.lab.estimates))[1:]
        return _apart(self.found.sure(self._claims), other.found.sure(self._claims))[1:]

    @property
    def _claims(self) -> int:
        """The claims of one estimate have half of the allowance, and those of two the other half."""
        return 2 * self.lab.estimates if self.lab.estimates > 1 else 1

    def verdict(self) -> str:
        """Of a change, in the words of `compare`."""
        if isinstance(self.found, Change):
            verdict = self.found.verdict(self._claims)
        elif self.capped or self.unchanged:
            verdict = TIMED_OUT if self.capped else UNSEEN
        else:
            low, high = self.sure()
            verdict = RISES if low > 0 else FALLS if high < 0 else TOO_CLOSE
        return shown({"verdict": verdict, **self.found.estimate()._asdict()})

    def likely(self, other: "Evidence") -> tuple[float, float]:
        """The 95% interval of it less the `other`, on their shared dice."""
        if change := self._less(other):
            return change.estimate()[1:]
        return _apart(self.found.estimate(0.975), other.found.estimate(0.975))[1:]

    def _less(self, other: "Evidence") -> Change | None:
        """None for two changes from different starting points."""
        own, theirs = self.found, other.found
        if isinstance(own, Mean) and isinstance(theirs, Mean):
            return own - theirs
        if isinstance(own, Change) and isinstance(theirs, Change) and (own.before - theirs.before).unchanged:
            return own.after - theirs.after
        return None


def _apart(first: Estimate, second: Estimate) -> Estimate:
    return Estimate(first.mean - second.mean, first.low - second.high, first.high - second.low)
