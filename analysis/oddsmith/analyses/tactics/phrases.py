"""Puts rules of thumb into sentences, from the words that a game has for its facts."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from oddsmith_sim.tactics import Choice, Fact
from oddsmith_sim.wording import capitalised, listed

from .terms import number

_AFTER_NOUN = r" (?:that|which|who|in|on|at|of|to|for|from|with|per|an?|after|before|among|left)\b"


class Condition(NamedTuple):
    """A text is its `mark`, a bool is true or false as the mark is, and a number is at it or past it."""

    fact: Fact
    way: Literal["=", ">=", "<="]
    mark: str | float
    is_own: bool
    """Whether it tells one option from another."""


class Preference(NamedTuple):
    """For the option with that `name`; or else with the most of a fact, or if the `sign` is -1 the least."""

    fact: Fact
    sign: int = 1
    name: str = ""


def spoken(name: str) -> str:
    return name.replace("_", " ")


def unqualified(about: str) -> str:
    return re.split(r"[,;] ", about)[0]


def sentences(
    choice: Choice, rules: Sequence[Sequence[Condition]], preferences: Sequence[Preference]
) -> list[str]:
    """One for each rule, and one for the preferences, which pick among what the rules leave."""
    called, *own = choice.of_each
    noun = next((found[1] for each in choice.of_each if (found := re.match(r"the (\w+)'s ", each.about))), "")
    texts = []
    for place, rule in enumerate(rules):
        name = next((spoken(str(each.mark)) for each in rule if each.fact == called), noun or "option")
        rest = [each for each in rule if each.fact != called]
        when = listed(_statements([each for each in rest if not each.is_own], ""))
        if own:
            which = listed(_statements([each for each in rest if each.is_own], noun or "option"))
            look = f"look {'next' if place else 'first'} for any {name} {which}".strip()
            texts.append("failing that, " * bool(place) + f"if {when}, " * bool(when) + look)
        else:
            texts.append(f"{'otherwise ' * bool(place)}choose {name}" + f" if {when}" * bool(when))
    lead = "" if not rules else "of those, or else of them all, " if own else "otherwise "
    texts.append(lead + _preferred(preferences, noun or "option", bool(own)))
    return [capitalised(f"{text}.") for text in texts]


def _preferred(preferences: Sequence[Preference], noun: str, has_facts: bool) -> str:
    if not preferences:
        return "choose the first on offer"
    first, *rest = preferences
    if not has_facts:
        return "choose " + ", or failing that ".join(spoken(each.name) for each in preferences)
    later = "".join(f"; of equals, {_option(each, noun, 'one')}" for each in rest)
    verb = "prefer" if first.name or first.fact.kind == "bool" else "choose"
    return f"{verb} {_option(first, noun, noun)}{later}"


def _option(preference: Preference, noun: str, called: str) -> str:
    fact, sign, name = preference
    if name:
        return f"any {spoken(name)}"
    if fact.kind == "bool":
        return f"any {noun} {_of_option(_truth(fact, sign > 0), noun)}"
    thing = re.sub(rf"^(?:the {re.escape(noun)}'s|the|its) ", "", _about(fact))
    if thing == _about(fact) and fact.about:
        return f"the {called} for which {thing} is {'highest' if sign > 0 else 'lowest'}"
    ends = ("fewest", "most") if _is_plural(thing) else ("lowest", "highest")
    return f"the {called} with the {ends[sign > 0]} {thing}"


def _statements(conditions: Sequence[Condition], noun: str) -> list[str]:
    """One for each fact. With a `noun`, each is a clause to follow it."""
    found = []
    for fact in dict.fromkeys(each.fact for each in conditions):
        marks = [(way, mark) for own, way, mark, _ in conditions if own == fact]
        if fact.kind == "bool":
            found.append(_truth(fact, bool(marks[0][1])))
        elif fact.kind == "text":
            found.append(f"{_about(fact)} is {spoken(str(marks[0][1]))}")
        else:
            low = max((float(mark) for way, mark in marks if way != "<="), default=None)
            high = min((float(mark) for way, mark in marks if way != ">="), default=None)
            found.append(_amount(_about(fact), low, high, bool(noun)))
    return [_of_option(each, noun) for each in found] if noun else found


def _amount(about: str, low: float | None, high: float | None, is_own: bool) -> str:
    is_plural = _is_plural(about)
    ends = [number(each) for each in dict.fromkeys([low, high]) if each is not None]
    amount = " to ".join(ends)
    if low is None or high is None:
        amount += " or more" if high is None else " or fewer" if is_plural else " or less"
    if is_plural and not is_own and about.startswith("the ") and "'s " not in _head(about):
        return f"there are {'no' if amount == '0' else amount} {about.removeprefix('the ')}"
    return f"{about} {'are' if is_plural else 'is'} {amount}"


def _truth(fact: Fact, is_true: bool) -> str:
    about = _about(fact)
    if not fact.about:
        return f"{about} is {'true' if is_true else 'false'}"
    if is_true:
        return about
    if found := re.fullmatch(r"((?:(?!that |which |who )\S+ ){1,3}?)(is|are|has) (.+)", about):
        return f"{found[1]}{'does not have' if found[2] == 'has' else found[2] + ' not'} {found[3]}"
    return f"it is not so that {about}"


def _of_option(statement: str, noun: str) -> str:
    """As "that is blind", or "whose Speed is 2"."""
    for subject, link in ((f"the {noun}'s ", "whose "), ("its ", "whose "), (f"the {noun} ", "that ")):
        if statement.startswith(subject):
            return link + statement.removeprefix(subject)
    return f"for which {statement}"


def _about(fact: Fact) -> str:
    return unqualified(fact.about) or f"'{spoken(fact.name)}'"


def _head(phrase: str) -> str:
    return re.split(_AFTER_NOUN, phrase)[0]


def _is_plural(phrase: str) -> bool:
    return bool(re.search(r"(?:[^su']s|\bdice)$", _head(phrase)))
