"""`events`: the data set of what happens in trials, one row an event."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
import pandas as pd

from oddsmith_sim.engine import BadInput, Listener, Log, Scenario, reportable
from oddsmith_sim.rules import MISSING
from oddsmith_sim.wording import listed, singular

from ..execution.counts import EventCount, parse_events
from ..execution.measures import noun_of
from ..execution.progress import showing_progress
from ..execution.sampling import affordable
from ..execution.workers import BATCH, MAX_SEED, MAX_TRIALS, Workers, batches, whole
from ..io.datasets import Provenance
from ..render.charts import canvas, entitle, errors, label
from ..render.tables import TextTable
from ..render.wording import figures
from ..stats.intervals import Estimate, Tally
from .definition import SEED, Argument, Asked, Forecast, Threads, analysis, named
from .results import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_EVENTS = 10_000_000
USUAL_TRIALS = 1000
CHARTED = 25
_PILOT, _PILOT_EVENTS, _JOB_EVENTS = 1024, 100_000, 200_000
_PLACE = ("trial", "scene", "turn", "event")


@dataclass(kw_only=True)
class Happenings(Result):
    """Its frame is the data set itself."""

    columns = ("trial", "event")
    trials: int

    def _means(self) -> dict[str, Estimate]:
        """The commonest first."""
        found = {}
        for name, trials in self.frame.groupby("event", observed=True)["trial"]:
            seen = Tally.of(trials.value_counts(sort=False).to_numpy())
            found[str(name)] = (seen + Tally(self.trials - seen.count, 0.0, 0.0, 0.0, 0.0)).estimate(0)
        return dict(sorted(found.items(), key=lambda each: -each[1].mean))

    def _details(self) -> dict[str, dict[str, Any]]:
        """Of each event: the names that each of its fields has, or else its least and most."""
        found: dict[str, dict[str, Any]] = {}
        for event, rows in self.frame.groupby("event", observed=True):
            known = found.setdefault(str(event), {})
            for name in (str(name) for name in rows if name not in _PLACE):
                values = rows[name].dropna()
                if len(values) and values.dtype == "category":
                    known[name] = [str(text) for text, count in values.value_counts().items() if count]
                elif values.dtype != "category" and values.any():
                    known[name] = {"least": values.min(), "most": values.max()}
        return found

    def tables(self, everything: bool) -> list[TextTable]:
        def told(name: str, values: Any) -> str:
            if isinstance(values, list):
                return f"{name}: {listed(values, None if everything else 4, 'or')}"
            return f"{name}: {' to '.join(dict.fromkeys(f'{end:g}' for end in values.values()))}"

        details, rows = self._details(), []
        for event, found in self._means().items():
            mean, low, high = figures(found, False)
            rows.append(
                (
                    event,
                    mean,
                    f"{low} to {high}",
                    "; ".join(map(told, details[event], details[event].values())),
                )
            )
        return [TextTable(["event", f"per {singular(self.noun)}", "likely range", "what it has"], rows, [1])]

    def footnote(self) -> str:
        return (
            f"{len(self.frame):,} events in {self.trials:,} {self.noun}, seed {self.seed}. --out saves a row "
            'for each. To count some as a metric, write "count(EVENT where actor = NAME)".'
        )

    def json_results(self) -> dict[str, Any]:
        details = self._details()
        found = {name: each._asdict() | {"details": details[name]} for name, each in self._means().items()}
        return {"trials": self.trials, "events": found}

    def for_python(self) -> pd.DataFrame:
        return self.to_save()

    def chart(self, ax: "Axes | None" = None) -> "Axes":
        """How often the commonest happen."""
        found = dict(list(self._means().items())[:CHARTED])
        mean, low, high = np.reshape(list(found.values()), (-1, 3)).T
        axes = canvas(ax, (7.0, 1.6 + 0.25 * len(found)))
        axes.barh(range(len(found)), mean, xerr=errors(mean, low, high))
        axes.set_yticks(range(len(found)), [label(name.replace("_", " "), 30) for name in found])
        axes.set(xlabel=f"per {singular(self.noun)}", ylim=(len(found) - 0.4, -0.6 - (not found)))
        entitle(axes, self.title, ax is None)
        return axes


def _chosen(scenario: Scenario, asked: str | Sequence[str] | None) -> list[EventCount]:
    return [parse_events(text, scenario) for text in ([asked] if isinstance(asked, str) else asked or ())]


@dataclass(frozen=True)
class _Reading:
    """Some events of a scenario, ready to be played."""

    runner: Listener
    chosen: Sequence[EventCount]
    events: Sequence[str]
    fields: Sequence[str]
    seed: int
    trials: int

    @classmethod
    def of(cls, scenario: Scenario, trials: int | None, event: str | Sequence[str] | None, seed: int) -> Self:
        seed = whole("seed", seed, 0, MAX_SEED)
        trials = whole(
            "trials",
            affordable(scenario, USUAL_TRIALS, has_log=True) if trials is None else trials,
            1,
            MAX_TRIALS,
        )
        known, chosen = reportable(scenario), _chosen(scenario, event)
        if not known.details:
            hint = "In a game of your own, `report` says that one happened."
            raise BadInput(f"{scenario.system} reports no events. {hint}")
        names = [name for each in chosen for name in each.events] or list(known.details)
        fields = dict.fromkeys(["trial", *known.times, "event", *known.fields(names)])
        return cls(Listener(scenario), chosen, names, list(fields), seed, trials)

    def log(self, start: int, count: int, stop: threading.Event | None) -> Log:
        log = self.runner.log(self.seed, start, count, self.events, self.fields, stop)[1]
        return log.only(np.any([each.fits(log) for each in self.chosen], axis=0)) if self.chosen else log

    def pilot(self, workers: Workers) -> Log:
        """The first few trials, which show whether all will fit."""
        logs: list[Log] = []
        done = 0
        while done < min(self.trials, _PILOT) and sum(map(len, logs)) < _PILOT_EVENTS:
            logs += workers.map([partial(self.log, done, min(self.trials - done, max(1, 3 * done)))])
            done += logs[-1].trials
        self._check(sum(map(len, logs)), done)
        return Log.joined(logs)

    def play(self, workers: Workers) -> Log:
        logs = [self.pilot(workers)]
        done, found = logs[0].trials, len(logs[0])
        spans = batches(done, self.trials, min(BATCH, 1 + _JOB_EVENTS * done // (1 + found)))
        jobs = (partial(self.log, *span) for span in spans)
        with showing_progress(self.trials - done) as progress, closing(workers.map(jobs)) as results:
            for log in results:
                logs.append(log)
                done, found = done + log.trials, found + len(log)
                progress.advance(log.trials)
                self._check(found, done)  # the first trials may have had none of a rare event
        return Log.joined(logs)

    def _check(self, found: int, done: int) -> None:
        def rounded(number: float) -> str:
            return f"{float(f'{number:.2g}'):,.0f}"

        if found * self.trials > MAX_EVENTS * done:
            raise BadInput(
                f"{self.trials:,} {noun_of(self.runner.scenario)} would have about "
                f"{rounded(found * self.trials / done)} such events, past the limit of {MAX_EVENTS:,}. Ask "
                f"for fewer kinds with --event, or for about {rounded(0.9 * MAX_EVENTS * done / found)} "
                "trials. A count of events as a metric has no limit."
            )


def _forecast(scenario: Scenario, arguments: Mapping[str, Any], saved: bool, charted: bool) -> Forecast:
    """A workbook has room for fewer."""
    if not saved:
        return Forecast()
    reading = _Reading.of(scenario, arguments.get("trials"), arguments.get("event"), arguments.get("seed", 0))
    first = reading.pilot(Workers(1))
    return Forecast(len(first) * reading.trials // first.trials)


@analysis(
    Happenings,
    "Which events happen, and how often? --out saves a row for each, in 1,000 trials.",
    forecast=_forecast,
)
def events(
    scenario: Asked,
    trials: Annotated[int | None, Argument("How many trials to play. Default: 1,000.", "whole")] = None,
    *,
    event: Annotated[
        str | Sequence[str] | None,
        Argument(
            'Only these, such as kill or "hit where actor = cop". Default: all.', "texts", check=_chosen
        ),
    ] = None,
    seed: Annotated[int, SEED] = 0,
    threads: Threads = None,
    client: Any = None,
) -> Happenings:
    """A row for each event, in order: its `trial`, `scene` and `turn`, its name, `actor`, `target` and
    `amount`, and its details. `trial` is the row that `simulate` gives for the same seed."""
    asked, workers = named(scenario), Workers(threads, client)
    played = asked.scenario
    reading = _Reading.of(played, trials, event, seed)
    log, seed = reading.play(workers), reading.seed
    columns = {name: _column(reading.runner, name, log) for name in reading.fields}
    frame = pd.DataFrame({name: each for name, each in columns.items() if each is not None}, copy=False)
    noun = noun_of(played)
    frame.attrs = Provenance(
        system=played.system,
        rules_version=played.simulator.version,
        noun=noun,
        seed=seed,
        scenario=played.to_data(),
    ).as_attrs()
    title = f"The events of {asked.name or played.system}"
    return Happenings(
        frame=frame,
        trials=reading.trials,
        title=title,
        system=played.system,
        noun=noun,
        seed=seed,
        subject=asked.name,
    )


def _column(runner: Listener, name: str, log: Log) -> Any:
    """Names, if it has any; or else numbers. None for a detail that no event has."""
    words = log.words[name]
    if name == "trial":
        return words
    if name in ("scene", "turn"):
        return log.numbers(name).astype(np.int32)
    if name == "amount":
        return log.numbers(name)
    is_always = name in ("event", "actor", "target")
    there = np.flatnonzero(words != MISSING)
    if not (is_always or len(there)):
        return None
    if not (is_always or np.isnan(log.numbers(name)[there]).any()):
        return log.numbers(name)
    codes, found = pd.factorize(words[there])
    places, texts = pd.factorize(
        np.array([log.texts.get(word) or runner.name_of(word) for word in found.tolist()], object), sort=True
    )
    every = np.full(len(words), -1, np.int32)
    every[there] = places[codes]
    return pd.Categorical.from_codes(every, pd.Index(texts, dtype=str))
