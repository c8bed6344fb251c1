"""Everything that a scenario's tactics can use, in a designer's words."""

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
    return [
        *(
            VocabularyEntry(
                "choice",
                choice.name,
                _about(choice.of_each[0], scenario, choice.about),
                side.name,
                reads=", ".join(fact.name for fact in (*choice.of_each, *choice.sees)),
            )
            for side in sides
            for choice in side.choices
        ),
        *dict.fromkeys(
            VocabularyEntry("fact", fact.name, _about(fact, scenario, fact.about), side.name)
            for side in sides
            for choice in side.choices
            for fact in (*choice.of_each, *choice.sees)
            if fact.name != "option"
        ),
        *(
            VocabularyEntry("tactic", f"{name}.{key}", "", side.name, today=str(text))
            for side in sides
            for name, tactic in side.tactics.items()
            for key, text in tactic.items()
        ),
    ]


def _about(fact: Fact, scenario: Any, about: str) -> str:
    names = names_of(fact.names, scenario)
    return f"{about}: {listed(names, MOST_NAMES, 'or')}" if names else about
