"""Says what a tactic does: a few rules that a player could follow, fitted to the choices that it makes."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .phrases import Condition, Preference, sentences
from .terms import MOST_NAMES, is_called, number
from .watching import Decisions

Mask = NDArray[np.bool_]

MOST_RULES, MOST_TESTS, MOST_KEYS = 3, 3, 2
MOST_MARKS = 40
BEAM, HOPE = 3, 0.25
WORTH_A_RULE, WORTH_A_TEST = 0.012, 0.003
"""The share of the choices that each must explain."""
BLUNTER = 4
"""So many times more, where options have facts of their own: there the next best is often nearly as good."""
MOST_FITTED = 1500


class _Test(NamedTuple):
    condition: Condition
    holds: Mask


class _Key(NamedTuple):
    preference: Preference
    values: NDArray[np.float64]
    """The least is taken."""


class Advice(NamedTuple):
    rules: list[str]
    """To be tried in order. The last always applies."""
    matched: int
    watched: int
    formula: str
    """A score that follows the rules to the letter."""


def advice_on(decisions: Decisions) -> Advice:
    """The first rule that some option meets picks it. Among such options, or with no rule, the keys pick."""
    choice, keys = decisions.choice, _best_keys(decisions)
    order, cost = _order(decisions, keys), BLUNTER if choice.of_each[1:] else 1

    def in_order(values: Mask) -> Mask:
        return np.take_along_axis(values, order, 1)

    is_right = order == decisions.taken[:, None]
    tests = list(_tests(decisions))
    is_name = [each.condition.fact == choice.of_each[0] for each in tests]
    holds = np.array([in_order(each.holds & decisions.is_real) for each in tests]).reshape(-1, *order.shape)
    is_open, matched, rules = np.ones(len(decisions), bool), 0, list[list[Condition]]()
    while len(rules) < MOST_RULES and tests and is_open.any():
        some = np.flatnonzero(is_open)[:: -(-len(decisions) // MOST_FITTED)]
        chosen, gain = _best_rule(holds[:, some], is_right[some], is_name, cost * WORTH_A_TEST)
        if gain * is_open.sum() <= max(cost * WORTH_A_RULE * len(decisions), 2) * len(some):
            break
        meets = holds[chosen].all(0) & is_open[:, None]
        matched += int((_first(meets) & is_right).sum())
        is_open &= ~meets.any(1)
        rules.append([tests[each].condition for each in chosen])
    return Advice(
        sentences(choice, rules, [key.preference for key in keys]),
        matched + int(is_right[is_open, 0].sum()),
        len(decisions),
        _formula(rules, keys),
    )


def _formula(rules: Sequence[Sequence[Condition]], keys: Sequence[_Key]) -> str:
    """Each part outweighs all that come after it."""
    parts, reach = list[str](), 1.0
    for (fact, sign, name), values in reversed(keys):
        gaps = np.diff(np.unique(values))
        weight = 10.0 ** math.ceil(math.log10(reach / max(gaps.min(initial=1), 1e-3)))
        parts.insert(0, f"{number(sign * weight)} * ({is_called(fact, name) if name else fact.name})")
        reach = 10 * weight * max(np.ptp(values), 1)
    ranks = "0"
    for rank, rule in enumerate(reversed(rules), 1):
        ranks = f"if({' and '.join(map(_written, rule))}, {rank}, {ranks})"
    return " + ".join([f"{number(reach)} * {ranks}"] * bool(rules) + parts)


def _written(condition: Condition) -> str:
    fact, way, mark, _ = condition
    if isinstance(mark, str):
        return is_called(fact, mark)
    return (
        f"({'not ' * (not mark)}{fact.name})" if fact.kind == "bool" else f"{fact.name} {way} {number(mark)}"
    )


def _first(meets: Mask) -> Mask:
    """In each decision, the first option that meets it."""
    first, is_met = meets.copy(), meets[..., 0].copy()
    for place in range(1, meets.shape[-1]):
        first[..., place] &= ~is_met
        is_met |= meets[..., place]
    return first


def _best_rule(holds: Mask, is_right: Mask, is_name: Sequence[bool], cost: float) -> tuple[list[int], float]:
    """Its tests, and how many more choices it gets right than the keys alone. A beam search."""
    worth = (1.0 * is_right - is_right[:, :1]).ravel()
    # A rule that is too wide may yet be narrowed, so the beam also keeps those that mend most.
    worths = np.stack([worth, np.where(worth < 0, HOPE * worth, worth)], 1, dtype=np.float32)
    beam: list[list[int]] = [[], *([place] for place in np.flatnonzero(is_name).tolist())]
    best: tuple[list[int], float] = [], 0.0
    for length in range(1, MOST_TESTS + 1):
        gains = np.array(
            [_first(holds & holds[each].all(0)).reshape(len(holds), -1) @ worths for each in beam]
        )
        grown = []
        for scores in (gains[..., 0], gains[..., 1]):
            rows, tests = np.unravel_index(np.argsort(-scores, None, "stable")[:BEAM], scores.shape)
            grown += [
                list(dict.fromkeys([*beam[row], int(test)])) for row, test in zip(rows, tests, strict=True)
            ]
        if (gain := float(gains[..., 0].max()) - cost * len(is_right) * length) > best[1]:
            best = grown[0], gain
        beam = list({frozenset(each): each for each in grown}.values())
    return best


def _order(decisions: Decisions, keys: Sequence[_Key]) -> NDArray[np.intp]:
    return np.lexsort([*(key.values for key in reversed(keys)), ~decisions.is_real])


def _best_keys(decisions: Decisions) -> list[_Key]:
    def matches(keys: Sequence[_Key]) -> float:
        return float((_order(decisions, keys)[:, 0] == decisions.taken).mean())

    known, keys = list(_keys(decisions)), list[_Key]()
    while known and len(keys) < MOST_KEYS:
        best = max(known, key=lambda key: matches([*keys, key]))
        if matches([*keys, best]) < matches(keys) + WORTH_A_RULE * bool(keys):
            break
        keys.append(best)
    return keys


def _keys(decisions: Decisions) -> Iterator[_Key]:
    called, *own = decisions.choice.of_each
    for fact in own:
        values = decisions.facts[fact.name]
        if fact.kind != "text" and _differs(values) and np.isfinite(values).all():
            yield from (_Key(Preference(fact, sign), -1.0 * sign * values) for sign in (1, -1))
    for name in _names(decisions):
        yield _Key(Preference(called, name=name), 1.0 * (decisions.names != name))


def _differs(values: NDArray[np.generic]) -> bool:
    return bool((values != values[:, :1]).any())


def _names(decisions: Decisions) -> list[str]:
    return [
        name for name in list(decisions.tally())[:MOST_NAMES] if is_called(decisions.choice.of_each[0], name)
    ]


def _tests(decisions: Decisions) -> Iterator[_Test]:
    called, *facts = *decisions.choice.of_each, *decisions.choice.sees
    for name in _names(decisions):
        yield _Test(Condition(called, "=", name, True), decisions.names == name)
    for fact in facts:
        values = decisions.facts[fact.name]
        if len(kinds := np.unique(values)) == 1:
            continue
        is_own = _differs(values)
        if fact.kind in ("bool", "text"):
            for mark in kinds.tolist() * (len(kinds) <= MOST_NAMES):
                if fact.kind == "bool" or is_called(fact, mark):
                    yield _Test(Condition(fact, "=", mark, is_own), values == mark)
        elif np.isfinite(values).all():
            count = MOST_MARKS if len(facts) < 6 else MOST_MARKS // 5
            marks = np.quantile(values[decisions.is_real], np.linspace(0, 1, count), method="lower")
            for mark in sorted({float(f"{mark:.2g}") if mark % 1 else float(mark) for mark in marks}):
                below = Condition(fact, "=" if mark == kinds[0] == 0 else "<=", mark, is_own)
                for test in _Test(below._replace(way=">="), values >= mark), _Test(below, values <= mark):
                    if test.holds.any() and not test.holds.all():
                        yield test
