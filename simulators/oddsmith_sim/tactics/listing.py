"""Everything that a scenario's tactics can use, in a designer's words."""

from collections.abc import Iterator
from typing import Any

from ..house import SCORE_FUNCTIONS, VocabularyEntry
from ..wording import listed
from .choices import Fact, Side, names_of

MOST_NAMES = 8
TACTIC_SECTIONS = {
    "choice": "Under [tactics.SIDE], write a choice's name, and a formula that scores each option. Or write "
    "an option's name, and its own score. The highest is taken, and a tie goes to the first. `usual` is the "
    "score so far, and `option` the option's name.",
    "fact": "All that a tactic's formula can read, besides its named values and the paths of `oddsmith "
    "params`. It has + - * / ^, comparisons, and, or, not, and the functions "
    f"{listed(dict.fromkeys(each.written.partition('(')[0] for each in SCORE_FUNCTIONS.values()), 20)}.",
    "tactic": 'The game\'s own, for tactics.SIDE = "NAME", or to build on with like = "NAME". '
    "Every side also has `random`.",
}


def tactic_terms(scenario: Any) -> list[VocabularyEntry]:
    """By section, in the order of `TACTIC_SECTIONS`."""
    sides: list[Side] = scenario.sides
    choices = dict.fromkeys(choice for side in sides for choice in side.choices)
    return [
        *(
            VocabularyEntry(
                "choice", choice.name, _about(choice.of_each[0], scenario, choice.about), side.name
            )
            for side in sides
            for choice in side.choices
        ),
        *_facts(scenario, choices),
        *(
            VocabularyEntry("tactic", f"{name}.{key}", "", side.name, today=str(text))
            for side in sides
            for name, tactic in side.tactics.items()
            for key, text in tactic.items()
        ),
    ]


def _facts(scenario: Any, choices: Any) -> Iterator[VocabularyEntry]:
    """Each once, under the choices that know it."""
    known: dict[Fact, dict[str, None]] = {}
    for choice in choices:
        for fact in (*choice.of_each, *choice.sees):
            known.setdefault(fact, {})[choice.name] = None
    groups = dict.fromkeys(tuple(names) for names in known.values())
    for group in groups:
        for fact in (
            fact for fact, names in known.items() if tuple(names) == group and fact.name != "option"
        ):
            yield VocabularyEntry("fact", fact.name, _about(fact, scenario, fact.about), listed(group, 20))


def _about(fact: Fact, scenario: Any, about: str) -> str:
    names = names_of(fact.names, scenario)
    return f"{about}: {listed(names, MOST_NAMES, 'or')}" if names else about
