"""`exact` and `show`: the tables and charts that a game brings with it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, overload

import pandas as pd

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.engine.account import Account
from oddsmith_sim.engine.names import find

from ..loading import ScenarioLike, load
from ..sampling import Effort, Sample
from ..workers import Workers
from .replay import NotFound, replay
from .run import summarize
from .simulate import simulate

VIEW_TRIALS = 10_000


@overload
def exact(scenario: ScenarioLike) -> dict[str, pd.DataFrame]: ...
@overload
def exact(scenario: ScenarioLike, table: str) -> pd.DataFrame: ...
def exact(scenario: ScenarioLike, table: str | None = None) -> pd.DataFrame | dict[str, pd.DataFrame]:
    """One of the game's exact tables, worked out from the scenario's own data; or else all, by name."""
    scenario = load(scenario)
    tables = dict(scenario.simulator.exact(scenario)) if scenario.simulator.exact else {}
    return tables if table is None else tables[find(table, tables, "table")]


def show(
    scenario: ScenarioLike,
    view: str,
    trials: int | None = None,
    *,
    seed: int = 0,
    threads: int | None = None,
    client: Any = None,
    precision: float | None = None,
    trial: int | None = None,
    where: str | None = None,
) -> pd.DataFrame:
    """The data of one of the game's own charts, for `charts.show`. A view of a single trial takes
    `trial` or `where`; in the others each point has `trials` (10,000) or the `precision`."""
    scenario = load(scenario)
    views = scenario.simulator.views
    if not views:
        raise BadInput(f"{scenario.system} has no charts of its own. Try `run` or `sweep` with a chart.")
    name = find(view, views, "view")
    lab = _Lab(Effort(trials, precision, VIEW_TRIALS), Workers(threads, client), seed, trial, where)
    frame = views[name].data(scenario, lab)
    if (trial is not None or where is not None) and not lab.replayed:
        raise BadInput(f"{name} is not a chart of one trial, so it takes no trial's number or condition.")
    frame.attrs = {
        "title": views[name].title,
        **frame.attrs,
        "system": scenario.system,
        "view": name,
        "seed": seed,
    }
    return frame


@dataclass
class _Lab:
    effort: Effort
    workers: Workers
    seed: int
    trial: int | None
    where: str | None
    replayed: bool = False

    def simulate(self, scenario: Scenario, *, detail: bool = False, most: int = 100_000) -> pd.DataFrame:
        trials = most if self.effort.precision else min(most, self.effort.trials or self.effort.default)
        threads, client = self.workers.threads, self.workers.client
        return simulate(scenario, trials, seed=self.seed, threads=threads, client=client, detail=detail)

    def estimate(self, variants: Sequence[Scenario], metrics: Sequence[str]) -> pd.DataFrame:
        return self._measure(None, variants, metrics)

    def difference(
        self, base: Scenario, variants: Sequence[Scenario], metrics: Sequence[str]
    ) -> pd.DataFrame:
        return self._measure(base, variants, metrics)

    def _measure(
        self, base: Scenario | None, variants: Sequence[Scenario], metrics: Sequence[str]
    ) -> pd.DataFrame:
        samples = [Sample(variant, metrics, seed=self.seed, against=base) for variant in variants]
        self.effort.spend(samples, self.workers)
        rows = [
            (variant, name, *(sample.estimate(name) if base is None else sample.difference(name)))
            for variant, sample in enumerate(samples)
            for name in sample.measures
        ]
        return pd.DataFrame(rows, columns=["variant", "metric", "mean", "low", "high"])

    def summarize(self, trials: pd.DataFrame, *, bounds: tuple[float, float] | None = None) -> pd.DataFrame:
        if bounds:
            trials = trials.copy(deep=False)
            stated = [{"name": name, "least": bounds[0], "most": bounds[1]} for name in trials]
            trials.attrs = {"metrics": json.dumps(stated)}
        return summarize(trials)

    def replay(self, scenario: Scenario, *, where: str | None = None) -> Account:
        self.replayed = True
        if self.trial is not None or self.where is not None:
            return replay(
                scenario, self.trial, where=self.where, seed=self.seed, threads=self.workers.threads
            )
        try:
            return replay(
                scenario, where=where, seed=self.seed, trials=VIEW_TRIALS, threads=self.workers.threads
            )
        except NotFound:
            return replay(scenario, seed=self.seed)
