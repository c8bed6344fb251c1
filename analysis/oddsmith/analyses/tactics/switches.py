"""Large moves: an option that is always or never taken, outright or once some fact passes a mark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from oddsmith_sim.tactics import Choice

from .terms import MOST_NAMES, Scoring, Switch, Vector, is_called

MARKS = (0.05, 0.15, 0.3, 0.5, 0.7, 0.8, 0.88, 0.95)
"""The quantiles of a fact that are tried first."""
NEAR, NEAR_MARKS = 0.12, 13
"""The quantiles within this of a mark are tried next."""


@dataclass(frozen=True, eq=False)
class Switchboard:
    """One formula whose named values can make it any switch, on top of a `scoring` with its `weights`."""

    scoring: Scoring
    weights: Vector

    @property
    def choice(self) -> Choice:
        return self.scoring.choice

    @cached_property
    def options(self) -> list[str]:
        names = list(self.scoring.decisions.tally())[:MOST_NAMES]
        return [name for name in names if is_called(self.choice.of_each[0], name)]

    @cached_property
    def facts(self) -> list[str]:
        """Those of each option; or if it has none, those that the options share."""
        seen = self.scoring.decisions.facts
        numbers = (fact.name for fact in self.choice.of_each[1:] or self.choice.sees if fact.kind != "text")
        return [name for name in numbers if 0 < np.ptp(seen[name] * 1.0) < np.inf]

    @cached_property
    def weight(self) -> float:
        return self.scoring.force(self.weights) * 2.0 ** len(self.scoring.switches)

    def template(self, names: Iterator[str]) -> str:
        tests = (is_called(self.choice.of_each[0], name) for name in self.options)
        weight = " + ".join([next(names), *(f"if({test}, {next(names)}, 0)" for test in tests)])
        passed = " + ".join([next(names), *(f"{next(names)} * {fact}" for fact in self.facts)])
        return f"usual + if({passed} >= 0, {weight}, 0)"

    def named_values(self, switch: Switch | None) -> Sequence[float]:
        sign, option, fact, way, mark = switch or Switch(0)
        return [
            *(sign * self.weight * (option == name) for name in ["", *self.options]),
            -way * mark,
            *(way * (fact == name) for name in self.facts),
        ]

    def switches(self) -> list[Switch]:
        """Those that change some choice, each in a way of its own."""
        has_own = bool(self.choice.of_each[1:])
        plain = [Switch(sign, name) for name, sign in product(self.options, (-1, 1))]
        marked = [
            each._replace(fact=fact, way=way, mark=mark)
            for each in ([Switch(1)] if has_own else plain)
            for fact, way in product(self.facts, (1, -1))
            for mark in self._marks(fact, MARKS)
        ]
        return self._distinct(plain + [each for each in marked if not self._only_shifts(each)])

    def near(self, switch: Switch) -> list[Switch]:
        """The same at other marks, and first itself."""
        if not switch.fact:
            return [switch]
        at = float(np.mean(self._seen(switch.fact) < switch.mark))
        marks = self._marks(switch.fact, np.linspace(at - NEAR, at + NEAR, NEAR_MARKS).clip(0, 1).tolist())
        return [switch._replace(mark=mark) for mark in dict.fromkeys([switch.mark, *marks])]

    def _only_shifts(self, switch: Switch) -> bool:
        """Whether it would pin down the very line that the terms draw, which they can move by themselves."""
        if self.scoring.usual or not self.weights.any():
            return False
        place = self.scoring.chief(self.weights)
        term, own = self.scoring.terms[place], self.scoring.term_of(switch)
        way = switch.sign * switch.way * (1 if term.only_for == own.only_for else -1)
        return term.text == switch.fact and bool(way * self.weights[place] > 0)

    def _seen(self, fact: str) -> Vector:
        seen = self.scoring.decisions
        return seen.facts[fact][seen.is_real].astype(float)

    def _marks(self, fact: str, quantiles: Sequence[float]) -> list[float]:
        values = self._seen(fact)
        marks = np.quantile(values, quantiles, method="lower").tolist()
        marks += [values.min(), values.max()] * (len(np.unique(values)) <= len(MARKS))
        return sorted({float(mark if mark % 1 == 0 else f"{mark:.2g}") for mark in marks})

    def _distinct(self, switches: Sequence[Switch]) -> list[Switch]:
        scores = self.scoring.scores(self.weights)
        found: dict[bytes, Switch | None] = {scores.argmax(1).tobytes(): None}
        for each in switches:
            found.setdefault(
                (scores + each.sign * self.weight * self.scoring.term_of(each).values).argmax(1).tobytes(),
                each,
            )
        return list(filter(None, found.values()))
