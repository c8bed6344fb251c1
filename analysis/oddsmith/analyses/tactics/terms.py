"""The formula that is searched for one choice: the score so far, plus a weight times each of some terms."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsmith_sim.tactics import Choice, Fact

from .watching import Decisions

Vector = NDArray[np.float64]

MOST_TERMS, MOST_LETTERS = 32, 1600
"""Within the limits of a formula, with room for some switches."""
MOST_NAMES = 8
MOST_PRODUCTS = 12
RIDGE = 2e-3
ALIKE = 0.98
"""A formula that makes this share of a tactic's choices may stand in for it."""
DECISIVE = 5
"""A switch outweighs the widest gap in scores that was seen, so many times over."""
ROUNDING = 0.004
"""The share of choices that rounding may change."""


@dataclass(frozen=True, eq=False)
class Addend:
    text: str
    """Empty for a plain bonus."""
    values: NDArray[Any]
    only_for: str = ""
    """The test of the option's name, if it counts for one alone."""


class Switch(NamedTuple):
    """Settles a choice for or against an `option`, or any, if a `fact` is at the `mark` or past it."""

    sign: int
    option: str = ""
    fact: str = ""
    way: int = 1
    """-1 if past is below."""
    mark: float = 0


@dataclass(frozen=True, eq=False)
class Scoring:
    """Its weights are those of its `terms`. Their effect is foreseen from the `decisions`, with no play."""

    decisions: Decisions
    terms: Sequence[Addend]
    usual: float = 1.0
    """The weight of the score so far: 1, or 0 if the terms take its place."""
    switches: tuple[Switch, ...] = ()
    """Each outweighs all the terms, and the switches before it."""

    @property
    def choice(self) -> Choice:
        return self.decisions.choice

    @cached_property
    def values(self) -> Vector:
        """By decision, option and term."""
        shape = (*self.decisions.scores.shape, len(self.terms))
        return (
            np.stack([each.values for each in self.terms], -1, dtype=float) if self.terms else np.zeros(shape)
        )

    @cached_property
    def spread(self) -> Vector:
        """How the terms differ together between an option and the one taken. Steps that are equal by this
        measure change the choices about equally, whatever the facts' units."""
        apart = self.apart(self.values)
        spread = apart.T @ apart / len(apart)
        return spread + RIDGE * np.diag(np.diag(spread))

    def apart(self, values: Vector) -> Vector:
        """A row for each option not taken: the taken one's values less its own."""
        seen = self.decisions
        is_other = seen.is_real & (np.arange(seen.is_real.shape[1]) != seen.taken[:, None])
        return (seen.of_taken(values)[:, None] - values)[is_other]  # type: ignore[no-any-return]

    def term_of(self, switch: Switch) -> Addend:
        seen, (_, option, fact, way, mark) = self.decisions, switch
        values, text = (seen.names == option) | (not option), ""
        if fact:
            values = values & (way * seen.facts[fact] >= way * mark)
            text = f"({fact} {'>=' if way > 0 else '<='} {number(mark)})"
            if seen.facts[fact].dtype == bool:
                text = fact if way > 0 else f"(not {fact})"
        return Addend(text, values, is_called(self.choice.of_each[0], option) if option else "")

    def force(self, weights: Vector) -> float:
        """The weight of the first switch: a power of ten."""
        widest = float(self._widths @ np.abs([self.usual, *weights])) or 1
        return 10.0 ** math.ceil(math.log10(DECISIVE * widest))

    @cached_property
    def _switched(self) -> list[Addend]:
        return list(map(self.term_of, self.switches))

    def _forces(self, weights: Vector) -> list[float]:
        return [each.sign * self.force(weights) * 2**rank for rank, each in enumerate(self.switches)]

    def scores(self, weights: Vector) -> Vector:
        scores: Vector = self.usual * self.decisions.scores + self.values @ weights
        for term, weight in zip(self._switched, self._forces(weights), strict=True):
            scores += weight * term.values
        return scores

    def alike(self, weights: Vector, picks: NDArray[np.intp]) -> float:
        """The share of decisions in which these weights make those picks."""
        return float((self.scores(weights).argmax(1) == picks).mean())

    @cached_property
    def steps(self) -> Vector:
        """Turns standard normal numbers into a change of the weights."""
        return np.linalg.inv(np.linalg.cholesky(self.spread)).T / len(self.terms) ** 0.5  # type: ignore[no-any-return]

    def stride(self, weights: Vector, share: float, luck: np.random.Generator) -> float:
        """The multiple of `steps` that alters about this share of the choices."""
        scores = self.scores(weights)
        rows, best = np.arange(len(scores)), scores.argmax(1)
        behind = (scores[rows, best][:, None] - scores)[..., None]
        gains = self.values @ (self.steps @ luck.standard_normal((len(self.terms), 12)))
        gains = gains - gains[rows, best][:, None]
        # The least step breaks a tie, and none is meant to undo a switch.
        force = self.force(weights)
        is_closing = (gains > 0) & (behind > 1e-12 * force) & (behind < force / 2)
        needed = np.divide(behind, gains, out=np.full(gains.shape, np.inf), where=is_closing).min(1)
        finite = np.sort(needed[np.isfinite(needed)])
        return float(finite[min(int(share * needed.size), finite.size // 2)]) if finite.size else 1.0

    def shortenings(self, weights: Vector) -> dict[int, Vector]:
        """By the count of terms left, as the least of them is dropped and the rest make up for it."""
        found, kept = {0: np.zeros(len(weights))}, np.flatnonzero(weights).tolist()
        while kept:
            inverse = np.linalg.inv(self.spread[np.ix_(kept, kept)])
            found[len(kept)] = np.zeros(len(weights))
            found[len(kept)][kept] = own = inverse @ self.spread[kept] @ weights
            del kept[int(np.argmin(own**2 / np.diag(inverse)))]
        return found

    def keeping(self, weights: Vector) -> tuple["Scoring", Vector]:
        """Without the terms whose weight is 0."""
        terms = [term for term, weight in zip(self.terms, weights, strict=True) if weight]
        return replace(self, terms=terms), weights[weights != 0]

    def chief(self, weights: Vector) -> int:
        """The place of the term that sways the choices most, a plain bonus aside."""
        sways = np.abs(weights) * self.values[self.decisions.is_real].std(0)
        return int(np.argmax(sways * [bool(each.text) for each in self.terms]))

    def rounded(self, weights: Vector) -> Vector:
        """To as few digits as leave its choices much the same."""
        if not self.usual and self.terms:  # then only their ratios count
            weights = weights / abs(weights[self.chief(weights)])
        picks = self.scores(weights).argmax(1)
        for digits in range(2, 7):
            short = np.array([float(f"{weight:.{digits}g}") for weight in weights])
            if self.alike(short, picks) >= 1 - ROUNDING:
                break
        return short

    def template(self, names: Iterator[str]) -> str:
        usual, terms = f"{next(names)} * usual", [*self.terms, *self._switched]
        return _formula(usual, [(term, next(names)) for term in terms])

    def named_values(self, weights: Vector | None) -> Sequence[float]:
        if weights is None:
            return [1.0, *[0.0] * (len(self.terms) + len(self.switches))]
        return [self.usual, *weights, *self._forces(weights)]

    @cached_property
    def _widths(self) -> Vector:
        return np.ptp(np.dstack([self.decisions.scores, self.values]), axis=1).max(0)  # type: ignore[no-any-return]

    def written(self, weights: Vector) -> str:
        pairs = zip([*self.terms, *self._switched], [*weights, *self._forces(weights)], strict=True)
        terms = [(term, number(weight)) for term, weight in pairs if weight]
        return _formula("usual" if self.usual else "", terms)


def _formula(usual: str, terms: Sequence[tuple[Addend, str]]) -> str:
    """The weights are numbers, or the names of values."""
    parts = [usual] if usual else []
    for test, group in groupby(
        sorted(terms, key=lambda pair: pair[0].only_for), lambda pair: pair[0].only_for
    ):
        products = [f"{weight} * {term.text}" if term.text else weight for term, weight in group]
        parts += [f"if({test}, {_sum(products)}, 0)"] if test else products
    return _sum(parts or ["0"])


def number(value: float) -> str:
    return np.format_float_positional(value, 8, fractional=False, trim="-")


def _sum(parts: Sequence[str]) -> str:
    first, *rest = (re.sub(r"^(-?)1 \* ", r"\1", part) for part in parts)
    return " ".join([first, *(f"- {part[1:]}" if part[0] == "-" else f"+ {part}" for part in rest)])


def start_for(decisions: Decisions) -> tuple[Scoring, Vector]:
    """A formula, and the weights at which it chooses as the side does today."""
    terms = _fitting([term for term in _terms(decisions) if _tells(term)])
    # A score that is only yes or no has no slope, so a step would change the clearest choices as soon as the
    # closest. A sum that draws the same line does not.
    if terms and len(np.unique(decisions.scores)) == 2 and len(np.unique(decisions.taken)) > 1:
        stand_in = Scoring(decisions, terms, 0.0)
        if stand_in.alike(fitted := _imitation(stand_in), decisions.taken) >= ALIKE:
            return stand_in, fitted
    return Scoring(decisions, terms), np.zeros(len(terms))


def _imitation(scoring: Scoring) -> Vector:
    """Logistic regression, by Newton's method."""
    apart, weights = scoring.apart(scoring.values), np.zeros(len(scoring.terms))
    penalty = 1e-6 * len(apart) * scoring.spread
    for _ in range(25):
        wrong = 0.5 - 0.5 * np.tanh(apart @ weights / 2)
        curve = (apart.T * wrong * (1 - wrong)) @ apart + penalty
        weights = weights + np.linalg.solve(curve, wrong @ apart - penalty @ weights)
    return weights


def _tells(term: Addend) -> bool:
    """Whether it ever tells two options apart."""
    return bool((term.values != term.values[:, :1]).any() and np.isfinite(term.values).all())


def _fitting(terms: Sequence[Addend]) -> list[Addend]:
    """Those that differ, for as long as a formula has room."""
    kept: dict[bytes, Addend] = {}
    length = 50
    for term in terms:
        key = np.ascontiguousarray(term.values, float).tobytes()
        length += (len(term.text) + (0 if term.text else len(term.only_for) + 10) + 20) * (key not in kept)
        if len(kept) < MOST_TERMS and length <= MOST_LETTERS:
            kept.setdefault(key, term)
    return list(kept.values())


def _terms(decisions: Decisions) -> list[Addend]:
    """What all the options share can only count for one of them, or in a product with what they do not."""
    choice, tally = decisions.choice, decisions.tally()
    called, *own = choice.of_each
    names = list(tally)[:MOST_NAMES]
    if 0 < len(names) == len(tally):  # a bonus for every name would be none
        names = names[1:]
    bonuses = [
        Addend("", decisions.names == name, test) for name in names if (test := is_called(called, name))
    ]
    each, shared = _plain(decisions, own), _plain(decisions, choice.sees)
    if own:
        products = [Addend(f"{a.text} * {b.text}", a.values * b.values) for a in each for b in shared]
        return [*each, *bonuses, *products * (len(products) <= MOST_PRODUCTS)]
    return [*bonuses, *(Addend(a.text, a.values * b.values, b.only_for) for a in shared for b in bonuses)]


def _plain(decisions: Decisions, facts: Sequence[Fact]) -> list[Addend]:
    """Those that vary: the numbers, and then each name of a text."""
    numbers, texts = [], []
    for fact in facts:
        values = decisions.facts[fact.name]
        if len(kinds := np.unique(values)) == 1:
            continue
        if fact.kind != "text":
            numbers.append(Addend(fact.name, values.astype(float)))
        elif len(kinds) <= MOST_NAMES:
            names = kinds.tolist()[len(kinds) == 2 :]
            texts += [
                Addend(f"({test})", 1.0 * (values == name))
                for name in names
                if (test := is_called(fact, name))
            ]
    return numbers + texts


def is_called(fact: Fact, name: str) -> str:
    """Empty if no quotes can hold the name."""
    quotes = (pair for pair in ("''", '""', "“”") if not set(pair + "\n") & set(name))
    return next((f"{fact.name} = {left}{name}{right}" for left, right in map(tuple, quotes)), "")
