"""Searches for better tactics. docs/tactics.md has the method."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oddsmith_sim.engine import Runner, TacticalScenario
from oddsmith_sim.tactics import Choice

from ...execution.progress import showing_progress
from ...execution.sampling import affordable
from ...execution.workers import Workers
from .aims import Aim
from .arena import Arena, Entrant, Stock
from .layers import layered
from .switches import Switchboard
from .terms import Scoring, Switch, Vector, start_for
from .watching import Decisions, Watched, watch

SEARCH_DICE = 0x7AC7_1C5E_A2C4_D1CE
"""Turns the user's seed into the search's. Their own gives the figures, so that `run` can repeat one."""
WORK = 450_000_000
"""The steps of a search, as `watching` counts them."""
LEAST_TRIALS, MOST_TRIALS = 5000, 2_000_000
SWITCHING, CLIMBING, MARKING, SHORTENING, POLISHING, PROVING = 0.08, 0.1, 0.05, 0.08, 0.1, 0.05
"""The share of the trials that each stage plays, each time that it comes."""
PAIRS, RATE, SHRINKING = 12, 1.6, 0.6
POLISH = 0.6
"""The length of the last steps, beside that of the first."""
CHANGED_A_TRIAL, LEAST_CHANGED, MOST_CHANGED = 2.0, 0.08, 0.3
"""How many of a trial's decisions of one kind a first step changes, and the bounds on that as a share."""
CYCLES, MOST_SWITCHES = 3, 2
RESTRIDE = 6
"""Rounds."""
LENGTHS = (0, 1, 2, 3, 5, 7, 10, 14)
"""The counts of terms that a formula is tried at."""
SURE_SWITCH, NO_LOSS, SOME_GAIN, PROVEN = 2.5, 0.7, 1.3, 2.0
"""Leads, in standard errors."""


class Found(NamedTuple):
    scenario: TacticalScenario
    """The one that was given, if nothing better was found."""
    trials: int


def usual_trials(scenario: TacticalScenario, watched: Watched) -> int:
    """Those of a search: fewer as they are longer, so that it takes a few seconds."""
    return max(affordable(scenario, int(min(WORK / watched.steps, MOST_TRIALS))), LEAST_TRIALS)


class Searcher(NamedTuple):
    seed: int
    workers: Workers
    effort: float = 1.0

    def watch(self, scenario: TacticalScenario, aims: Sequence[Aim]) -> Watched:
        Runner(scenario)  # a fault in the rules is best told by the compiler
        return watch(scenario, [aim.side for aim in aims], self.seed ^ SEARCH_DICE, self.workers)

    def improve(
        self, scenario: TacticalScenario, aims: Sequence[Aim], watched: Watched | None = None
    ) -> Found:
        """In each stage, every side learns against the others as the last stage left them."""
        watched = watched or self.watch(scenario, aims)
        trials = self.effort * usual_trials(scenario, watched)
        with showing_progress(int(trials * len(aims))) as progress:
            stock = Stock(self.seed ^ SEARCH_DICE, self.workers, progress)
            learners = [_Learner(aim, watched.decisions[aim.side], stock, trials) for aim in aims]
            for stage in (*[_Learner.learn] * CYCLES, _Learner.finish):
                rivals = [
                    _played_by(scenario, (other for other in learners if other is not each))
                    for each in learners
                ]
                for each, setting in zip(learners, rivals, strict=True):
                    if each.scorings:
                        stage(each, setting)
            return Found(_played_by(scenario, learners), stock.played)


def _played_by(scenario: TacticalScenario, learners: Iterable["_Learner"]) -> TacticalScenario:
    for each in learners:
        if each.scorings:
            formulas = {
                choice.name: own.written(each.weights[choice]) for choice, own in each.scorings.items()
            }
            scenario = layered(scenario, each.aim.side, formulas, "found")
    return scenario


class _Learner:
    """The tactic of one side, as it is searched. Each `scenario` has the others' play, and not its own."""

    def __init__(self, aim: Aim, decisions: Sequence[Decisions], stock: Stock, trials: float) -> None:
        self.aim, self.stock, self.trials = aim, stock, trials
        self._keep(start for start in map(start_for, decisions) if start[0].terms)
        self.luck = np.random.default_rng(stock.seed)

    def _keep(self, formulas: Iterable[tuple[Scoring, Vector]]) -> None:
        kept = list(formulas)
        self.scorings = {scoring.choice: scoring for scoring, _ in kept}
        self.weights = {scoring.choice: weights for scoring, weights in kept}

    def learn(self, scenario: TacticalScenario) -> None:
        for _ in range(MOST_SWITCHES):
            if not self._switch(scenario):
                break
        self._climb(scenario, CLIMBING * self.trials, 1.0)
        for choice, scoring in list(self.scorings.items()):
            for switch in scoring.switches:
                self._move_mark(scenario, choice, switch)

    def finish(self, scenario: TacticalScenario) -> None:
        """It is left with a short tactic that has proved better than the one it had, or with none."""
        self._shorten(scenario)
        if self.scorings:
            self._climb(scenario, POLISHING * self.trials, POLISH)
            self.weights = {
                choice: self.scorings[choice].rounded(own) for choice, own in self.weights.items()
            }
            arena = Arena(scenario, self.aim, self.scorings, self.stock)
            if arena.contest([self.weights, {}], PROVING * self.trials).lead(0, 1) <= PROVEN:
                self._keep(())

    def _switch(self, scenario: TacticalScenario) -> bool:
        """Add the best switch, if it surely gains. Small steps cannot cross a dip, or soon go far."""
        boards = {choice: Switchboard(each, self.weights[choice]) for choice, each in self.scorings.items()}
        tried = [(choice, switch) for choice, board in boards.items() for switch in board.switches()]
        if not tried:
            return False
        arena = Arena(_played_by(scenario, [self]), self.aim, boards, self.stock)
        best, lead = arena.race([{}, *(dict([each]) for each in tried)], SWITCHING * self.trials)
        if lead > SURE_SWITCH:
            choice, switch = tried[best - 1]
            scoring = self.scorings[choice]
            self.scorings[choice] = replace(scoring, switches=(*scoring.switches, switch))
        return lead > SURE_SWITCH

    def _move_mark(self, scenario: TacticalScenario, choice: Choice, switch: Switch) -> None:
        """To where it now does best; or take the switch away."""
        rest = tuple(each for each in self.scorings[choice].switches if each != switch)
        self.scorings[choice] = scoring = replace(self.scorings[choice], switches=rest)
        board = Switchboard(scoring, self.weights[choice])
        tried = [None, *board.near(switch)]
        arena = Arena(_played_by(scenario, [self]), self.aim, {choice: board}, self.stock)
        if best := tried[arena.race([{choice: each} for each in tried], MARKING * self.trials)[0]]:
            self.scorings[choice] = replace(scoring, switches=(*rest, best))

    def _climb(self, scenario: TacticalScenario, trials: float, reach: float) -> None:
        """An evolution strategy: play opposite steps on the same dice, and move towards the better of each
        pair. Steps shrink, and the answer is the mean of the last places."""
        strides = {choice: 0.0 for choice, each in self.scorings.items() if each.terms}
        if not strides:
            return
        arena, weights, places = Arena(scenario, self.aim, self.scorings, self.stock), self.weights, []
        rounds = int(min(max(math.sqrt(trials) / 11, 5), 100))
        for count, done in enumerate(np.linspace(0, 1, rounds)):
            moves = {}
            for choice, stride in strides.items():
                scoring = self.scorings[choice]
                # With no `usual` to hold their scale, weights that merely grow would shrink the steps.
                if count == 0 or (count % RESTRIDE == 0 and not scoring.usual):
                    strides[choice] = max(
                        stride, scoring.stride(weights[choice], _share_changed(scoring), self.luck)
                    )
                steps = reach * SHRINKING**done * strides[choice] * scoring.steps
                moves[choice] = self.luck.standard_normal((PAIRS, len(steps))) @ steps.T
            heats = [
                [
                    weights | {each: weights[each] + way * moves[each][pair] for each in moves}
                    for way in (1, -1)
                ]
                for pair in range(PAIRS)
            ]
            gains = arena.play(heats, trials / rounds) @ [1, -1]
            pull = RATE * min(1, 2.1 - 2 * done) / PAIRS**0.5 * gains / (np.linalg.norm(gains) or 1)
            weights = weights | {each: weights[each] + pull @ moves[each] for each in moves}
            places.append(weights)
        last = places[-(rounds // 5) :]
        self.weights = {choice: np.mean([each[choice] for each in last], axis=0) for choice in weights}

    def _shorten(self, scenario: TacticalScenario) -> None:
        """Give each choice its shortest formula that plays as well as any, or leave it as it was."""
        arena, kept = Arena(scenario, self.aim, self.scorings, self.stock), []
        for choice, scoring in self.scorings.items():
            short = scoring.shortenings(self.weights[choice])
            tried = [None, *(short[size] for size in sorted(short) if size in (*LENGTHS, max(short)))]
            entrants: list[Entrant] = [{**self.weights, choice: each} for each in tried]
            standings = arena.contest(entrants, SHORTENING * self.trials / len(self.scorings))
            as_good = (each for at, each in enumerate(tried) if standings.lead(standings.best, at) < NO_LOSS)
            if (chosen := next(as_good)) is not None and standings.lead(standings.best, 0) > SOME_GAIN:
                kept.append(scoring.keeping(chosen))
        self._keep(kept)


def _share_changed(scoring: Scoring) -> float:
    """Where options have facts of their own, the next best is often nearly as good: steps can be bolder."""
    least = LEAST_CHANGED * (2 if scoring.choice.of_each[1:] else 1)
    return min(max(CHANGED_A_TRIAL / max(scoring.decisions.per_trial, 1), least), MOST_CHANGED)
