"""Turns the formulas that a tactic has for one choice into its plan."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import Misfit, join_path
from ..house import (
    COMPARISONS,
    FIRST_FACT,
    Node,
    Scorer,
    Step,
    Unreadable,
    facts_read,
    is_left_to_luck,
    parse_formula,
)
from ..names import fold
from ..rules import code_of
from .choices import Choice, Side, names_of
from .plans import Plan

_MOST_KEPT = 256
_translations: dict[Any, tuple[Step, ...]] = {}


class Clause(NamedTuple):
    """One formula of a score: for one option, or with no `option` for the whole choice."""

    keys: tuple[str, ...]
    option: str
    text: str


def plan_of(
    scenario: Any, side: Side, choice: Choice, clauses: Sequence[Clause], places: Mapping[str, int]
) -> Plan:
    """`places` are those of the named values."""
    steps = _steps(scenario, choice, clauses, places) if clauses else ()
    shared, is_steady = _cells(choice)[1], not is_left_to_luck(steps)
    return Plan(
        side.name,
        choice.name,
        steps,
        sees_from=shared.start,
        reads=facts_read(steps, shared),
        is_steady=is_steady,
        is_remembered=is_steady and choice.is_remembered,
        salt=code_of(f"{side.name} {choice.name}"),
    )


def _cells(choice: Choice) -> tuple[range, range]:
    """Of an option's own facts, and of those that all share."""
    middle = FIRST_FACT + len(choice.of_each)
    return range(FIRST_FACT, middle), range(middle, middle + len(choice.sees))


def _steps(
    scenario: Any, choice: Choice, clauses: Sequence[Clause], places: Mapping[str, int]
) -> tuple[Step, ...]:
    """Kept for the next scenario, such as a sweep's, unless they read one of this one's numbers."""
    facts = {
        fact.name: tuple(names_of(fact.names, scenario)) if fact.kind == "text" else None
        for fact in (*choice.of_each, *choice.sees)
    }
    key = tuple(clauses), len(choice.of_each), tuple(facts.items()), tuple(places.items())
    if (known := _translations.get(key)) is not None:
        return known
    has_looked = False

    def tables() -> dict[str, Any]:
        nonlocal has_looked
        has_looked = True
        return {name: each for name, each in scenario.fields().items() if name not in ("tactics", "playbook")}

    scorer = Scorer(scenario.system, choice.name, facts, places, tables)
    first = next(iter(facts["option"] or ()), "") if "option" in facts else ""
    for clause in clauses:
        try:
            _refuse_a_share(choice, clause.text)
            _add(scorer, clause, first)
        except Unreadable as fault:
            raise fault.within(clause.text, *clause.keys) from None
    steps = scorer.code.steps()
    own, shared = (facts_read(steps, cells) for cells in _cells(choice))
    if (shared or has_looked) and not (own or is_left_to_luck(steps)):
        problem = "every option would get the same score, since this reads nothing about the option."
        raise Misfit(f"{problem} Use any of {', '.join(f.name for f in choice.of_each)}.", *clauses[-1].keys)
    if not has_looked:
        if len(_translations) >= _MOST_KEPT:
            _translations.clear()
        _translations[key] = steps
    return steps


def _refuse_a_share(choice: Choice, text: str) -> None:
    """`hp <= 50%` would mean half a point."""
    counts = {fold(fact.name) for fact in (*choice.of_each, *choice.sees) if fact.kind == "int"}
    for found in re.finditer(r"(\w+)\s*[<>=]+\s*[\d.]+%(?!\s*[*x×])", text):
        if fold(found[1]) in counts:
            raise Unreadable(f"{found[1]} is a count, and no share. Compare it with a number.", found.start())


def _add(scorer: Scorer, clause: Clause, first: str) -> None:
    """Where options are mere names, the `first` is to do nothing, and a condition must mean what it says:
    `charge = "threats > 5"` is when to spend one, and `stay = "hp > 3"` is when not to retreat."""
    node, author = parse_formula(clause.text), join_path(clause.keys)
    is_condition = node.is_call("and", "or", "not", "in", *COMPARISONS)
    names = {fold(each.text) for each in node.walk() if each.form in ("name", "text")}
    scores_all = node.is_call("rand") or ("option" in names and (fold(first) in names or not is_condition))
    if first and not clause.option and not scores_all:
        scorer.add(author, node, first, is_for_it=False)
    elif first and clause.option == first and is_condition:
        scorer.add(author, Node("call", "if", (node, Node("number", "1"), Node("number", "-1"))), first)
    else:
        scorer.add(author, node, clause.option)
