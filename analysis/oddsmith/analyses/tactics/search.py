"""Searches for better tactics. docs/tactics.md has the method."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oddsmith_sim.engine import Runner, TacticalScenario

from ...execution.progress import showing_progress
from ...execution.workers import Workers
from .aims import Aim
from .arena import Arena, Entrant, Part, Stock
from .layers import layered
from .switches import Switchboard
from .terms import Scoring, Switch, Vector, start_for
from .watching import Watched, watch

SEARCH_DICE = 0x7AC7_1C5E_A2C4_D1CE
"""Turns the user's seed into the search's. Their own gives the figures, so that `run` can repeat one."""
WORK = 450_000_000
"""The steps of a search, as `watching` counts them."""
LEAST_TRIALS, MOST_TRIALS = 5000, 2_000_000
SWITCHING, CLIMBING, MARKING, SHORTENING, POLISHING, PROVING = 0.12, 0.12, 0.05, 0.08, 0.1, 0.05
"""The share of the trials that each stage plays, each time that it comes."""
PAIRS, RATE = 12, 1.5
POLISH = 0.6
"""The length of the last steps, beside that of the first."""
CHANGED_A_TRIAL, LEAST_CHANGED, MOST_CHANGED = 2.0, 0.12, 0.3
"""How many of a trial's decisions of one kind a first step changes, and the bounds on that as a share."""
CYCLES, MOST_SWITCHES = 2, 2
RESTRIDE = 6
"""Rounds."""
LENGTHS = (0, 1, 2, 3, 5, 7, 10, 14)
"""The counts of terms that a formula is tried at."""
SURE_SWITCH, NO_LOSS, PROVEN = 2.5, 0.7, 2.0
"""Leads, in standard errors."""


class Found(NamedTuple):
    scenario: TacticalScenario
    """The one that was given, if nothing better was found."""
    trials: int


def usual_trials(watched: Watched) -> int:
    """Those of a search: fewer as they are longer, so that it takes a few seconds."""
    return int(min(max(WORK / watched.steps, LEAST_TRIALS), MOST_TRIALS))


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
        """Each side learns against the others as they learn."""
        watched = watched or self.watch(scenario, aims)
        trials = self.effort * usual_trials(watched)
        starts = {
            Part(aim, decisions.choice): start_for(decisions)
            for aim in aims
            for decisions in watched.decisions[aim.side]
        }
        if not (starts := {part: start for part, start in starts.items() if start[0].terms}):
            return Found(scenario, 0)
        with showing_progress(int(trials * len({part.aim for part in starts}))) as progress:
            stock = Stock(self.seed ^ SEARCH_DICE, self.workers, progress)
            return Found(_Search(scenario, starts, stock).run(trials), stock.played)


class _Search:
    def __init__(
        self, scenario: TacticalScenario, starts: Mapping[Part, tuple[Scoring, Vector]], stock: Stock
    ) -> None:
        self.scenario, self.stock = scenario, stock
        self.scorings = {part: scoring for part, (scoring, _) in starts.items()}
        self.weights = {part: weights for part, (_, weights) in starts.items()}
        self.luck = np.random.default_rng(stock.seed)

    @property
    def sides(self) -> dict[Aim, list[Part]]:
        aims = dict.fromkeys(part.aim for part in self.weights)
        return {aim: [part for part in self.weights if part.aim is aim] for aim in aims}

    def run(self, trials: float) -> TacticalScenario:
        """Each side has about so many trials."""
        for _ in range(CYCLES):
            for aim in self.sides:
                for _ in range(MOST_SWITCHES):
                    if not self._switch(aim, SWITCHING * trials):
                        break
            self._climb(CLIMBING * trials, 1.0)
            for part in self.scorings:
                for switch in self.scorings[part].switches:
                    self._move_mark(part, switch, MARKING * trials)
        self._shorten(SHORTENING * trials)
        if not self.weights:
            return self.scenario
        self._climb(POLISHING * trials, POLISH)
        self.weights = {part: self.scorings[part].rounded(own) for part, own in self.weights.items()}
        arena, proven = Arena(self.scenario, self.scorings, self.stock), []
        for aim, parts in self.sides.items():
            entrants: list[Entrant] = [self.weights, self.weights | dict.fromkeys(parts)]
            proven += [aim] * (arena.contest(aim, entrants, PROVING * trials).lead(0, 1) > PROVEN)
        return self._written(proven)

    def _written(self, aims: Iterable[Aim]) -> TacticalScenario:
        scenario = self.scenario
        for aim in aims:
            formulas = {p.choice.name: self.scorings[p].written(self.weights[p]) for p in self.sides[aim]}
            scenario = layered(scenario, aim.side, formulas, "found")
        return scenario

    def _switch(self, aim: Aim, trials: float) -> bool:
        """Add the best switch, if it surely gains. Small steps cannot cross a dip, or soon go far."""
        boards = {part: Switchboard(self.scorings[part], self.weights[part]) for part in self.sides[aim]}
        tried = [(part, switch) for part, board in boards.items() for switch in board.switches()]
        if not tried:
            return False
        arena = Arena(self._written(self.sides), boards, self.stock)
        best, lead = arena.race(aim, [{}, *({part: switch} for part, switch in tried)], trials)
        if lead > SURE_SWITCH:
            part, switch = tried[best - 1]
            self.scorings[part] = replace(
                self.scorings[part], switches=(*self.scorings[part].switches, switch)
            )
        return lead > SURE_SWITCH

    def _move_mark(self, part: Part, switch: Switch, trials: float) -> None:
        """To where it now does best; or take the switch away."""
        rest = tuple(each for each in self.scorings[part].switches if each != switch)
        self.scorings[part] = scoring = replace(self.scorings[part], switches=rest)
        board = Switchboard(scoring, self.weights[part])
        tried = [None, *board.near(switch)]
        arena = Arena(self._written(self.sides), {part: board}, self.stock)
        if best := tried[arena.race(part.aim, [{part: each} for each in tried], trials)[0]]:
            self.scorings[part] = replace(scoring, switches=(*rest, best))

    def _climb(self, trials: float, reach: float) -> None:
        """An evolution strategy: play opposite steps on the same dice, and move towards the better of each
        pair. Steps shrink, and the answer is the mean of the last places."""
        arena = Arena(self.scenario, self.scorings, self.stock)
        rounds = int(min(max(math.sqrt(trials) / 11, 5), 100))
        sides = {
            aim: own
            for aim, parts in self.sides.items()
            if (own := [p for p in parts if self.scorings[p].terms])
        }
        strides = {part: 0.0 for parts in sides.values() for part in parts}
        places = []
        for count, done in enumerate(np.linspace(0, 1, rounds)):
            moves = {}
            for part, stride in strides.items():
                scoring = self.scorings[part]
                # With no `usual` to hold their scale, weights that merely grow would shrink the steps.
                if count == 0 or (count % RESTRIDE == 0 and not scoring.usual):
                    strides[part] = max(
                        stride, scoring.stride(self.weights[part], _share_changed(scoring), self.luck)
                    )
                steps = reach * 0.6**done * strides[part] * scoring.steps
                moves[part] = self.luck.standard_normal((PAIRS, len(steps))) @ steps.T
            heats = [
                (
                    aim,
                    [
                        self.weights | {p: self.weights[p] + way * moves[p][pair] for p in parts}
                        for way in (1, -1)
                    ],
                )
                for aim, parts in sides.items()
                for pair in range(PAIRS)
            ]
            gains = arena.play(heats, max(1, int(trials / rounds / PAIRS / 2))).reshape(-1, 2) @ [1, -1]
            rate = RATE * min(1, 2.1 - 2 * done) / PAIRS**0.5
            for parts, gain in zip(sides.values(), gains.reshape(-1, PAIRS), strict=True):
                pull = rate * gain / (np.linalg.norm(gain) or 1)
                self.weights = self.weights | {
                    part: self.weights[part] + pull @ moves[part] for part in parts
                }
            places.append(self.weights)
        last = places[-(rounds // 5) :]
        self.weights = {part: np.mean([each[part] for each in last], axis=0) for part in self.weights}

    def _shorten(self, trials: float) -> None:
        """Give each choice its shortest formula that plays as well as any, or leave it as it was."""
        arena, kept = Arena(self.scenario, self.scorings, self.stock), {}
        for part, scoring in self.scorings.items():
            short = scoring.shortenings(self.weights[part])
            tried = [None, *(short[size] for size in sorted(short) if size in (*LENGTHS, max(short)))]
            entrants: list[Entrant] = [{**self.weights, part: each} for each in tried]
            standings = arena.contest(part.aim, entrants, trials / len(self.sides[part.aim]))
            best = standings.best(range(len(tried)))
            chosen = next(each for place, each in enumerate(tried) if standings.lead(best, place) < NO_LOSS)
            if chosen is not None:
                kept[part] = scoring.keeping(chosen)
        self.scorings = {part: scoring for part, (scoring, _) in kept.items()}
        self.weights = {part: weights for part, (_, weights) in kept.items()}


def _share_changed(scoring: Scoring) -> float:
    return min(max(CHANGED_A_TRIAL / max(scoring.decisions.per_trial, 1), LEAST_CHANGED), MOST_CHANGED)
