"""Says what a tactic does: a few rules that a player could follow, fitted to the choices that it makes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsmith_sim.tactics import Fact
from oddsmith_sim.wording import capitalised, listed

from .terms import MOST_NAMES, number
from .watching import Decisions

Mask = NDArray[np.bool_]

MOST_RULES, MOST_TESTS, MOST_KEYS = 3, 3, 2
MOST_MARKS = 40
BEAM, HOPE = 3, 0.25
WORTH_A_RULE, WORTH_A_TEST = 0.012, 0.003
"""The share of the choices that each must explain."""
MOST_FITTED = 1500
MOST_LETTERS = 32


@dataclass(frozen=True, eq=False)
class _Test:
    words: str
    """After "if", "unless" or "with", which it begins with; or else the name of an option."""
    holds: Mask
    is_name: bool = False


class _Key(NamedTuple):
    words: str
    values: NDArray[np.float64]
    """The least is taken."""


class Advice(NamedTuple):
    rules: list[str]
    """To be tried in order. The last always applies."""
    matched: int
    watched: int
    glossary: list[str]


def spoken(name: str) -> str:
    return name.replace("_", " ")


def advice_on(decisions: Decisions) -> Advice:
    """The first rule that some option meets picks it. Among such options, or with no rule, the keys pick."""
    keys = _best_keys(decisions)
    order = _order(decisions, keys)

    def in_order(values: Mask) -> Mask:
        return np.take_along_axis(values, order, 1)

    is_right = order == decisions.taken[:, None]
    tests = list(_tests(decisions))
    holds = np.array([in_order(each.holds & decisions.is_real) for each in tests]).reshape(-1, *order.shape)
    is_open, matched, rules = np.ones(len(decisions), bool), 0, list[str]()
    while len(rules) < MOST_RULES and tests:
        some = np.flatnonzero(is_open)[:: -(-len(decisions) // MOST_FITTED)]
        chosen, gain = _best_rule(holds[:, some], is_right[some], [each.is_name for each in tests])
        if gain * is_open.sum() <= max(WORTH_A_RULE * len(decisions), 2) * len(some):
            break
        meets = holds[chosen].all(0) & is_open[:, None]
        matched += int((_first(meets) & is_right).sum())
        is_open &= ~meets.any(1)
        rules.append(_in_words([tests[each] for each in chosen]))
    last = ", then ".join(key.words for key in keys) or "take the first on offer"
    texts = [*rules, last]
    texts = [capitalised(f"{'otherwise ' * bool(place)}{text}.") for place, text in enumerate(texts)]
    glossary = [
        f"'{spoken(fact.name)}' is {fact.about}"
        for fact in (*decisions.choice.of_each, *decisions.choice.sees)
        if fact.about and any(f"'{spoken(fact.name)}'" in text for text in texts)
    ]
    return Advice(texts, matched + int(is_right[is_open, 0].sum()), len(decisions), glossary)


def _first(meets: Mask) -> Mask:
    """In each decision, the first option that meets it."""
    first, is_met = meets.copy(), meets[..., 0].copy()
    for place in range(1, meets.shape[-1]):
        first[..., place] &= ~is_met
        is_met |= meets[..., place]
    return first


def _best_rule(holds: Mask, is_right: Mask, is_name: Sequence[bool]) -> tuple[list[int], float]:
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
        if (gain := float(gains[..., 0].max()) - WORTH_A_TEST * len(is_right) * length) > best[1]:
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
    for fact in decisions.choice.of_each[1:]:
        values = decisions.facts[fact.name]
        if fact.kind == "text" or (values == values[:, :1]).all():
            continue
        if fact.kind == "bool":
            yield _Key(f"take one if {_about(fact)}", -1.0 * values)
            yield _Key(f"take one unless {_about(fact)}", 1.0 * values)
        else:
            yield _Key(f"go by {_about(fact)}, the highest first", -1.0 * values)
            yield _Key(f"go by {_about(fact)}, the lowest first", 1.0 * values)
    for name in list(decisions.tally())[:MOST_NAMES]:
        yield _Key(f"choose {spoken(name)}", 1.0 * (decisions.names != name))


def _tests(decisions: Decisions) -> Iterator[_Test]:
    own = decisions.choice.of_each[1:]
    for name in list(decisions.tally())[:MOST_NAMES]:
        yield _Test(spoken(name), decisions.names == name, True)
    facts = [*own, *decisions.choice.sees]
    for fact in facts:
        values, about = decisions.facts[fact.name], _about(fact)
        if len(kinds := np.unique(values)) == 1:
            continue
        if fact.kind == "bool":
            yield from (_Test(f"if {about}", values), _Test(f"unless {about}", ~values))
        elif fact.kind == "text":
            for name in kinds.tolist() * (len(kinds) <= MOST_NAMES):
                yield _Test(f"if {about} is {spoken(name)}", values == name)
        else:
            count = MOST_MARKS if len(facts) < 6 else MOST_MARKS // 5
            marks = np.quantile(values[decisions.is_real], np.linspace(0, 1, count), method="lower")
            for mark in sorted({float(f"{mark:.2g}") if mark % 1 else float(mark) for mark in marks}):
                for way, holds in (("more", values >= mark), ("less", values <= mark)):
                    end = f" or {way}" * (mark not in (kinds[0], kinds[-1]))
                    if holds.any() and not holds.all():
                        yield _Test(f"with {about} at {number(mark)}{end}", holds)


def unqualified(about: str) -> str:
    return re.split(r"[,;] ", about)[0]


def _about(fact: Fact) -> str:
    """One that takes long to describe goes by its name, and is explained after the rules."""
    about = unqualified(fact.about)
    return (
        about if about and (len(about) <= MOST_LETTERS or fact.kind == "bool") else f"'{spoken(fact.name)}'"
    )


def _in_words(tests: Sequence[_Test]) -> str:
    name = next((each.words for each in tests if each.is_name), "one")
    parts = []
    for lead in ("with ", "if ", "unless "):
        if own := [e.words.removeprefix(lead) for e in tests if not e.is_name and e.words.startswith(lead)]:
            parts.append(lead + listed(own, last="or" if lead == "unless " else "and"))
    return f"choose {name} {', '.join(parts)}".strip()
