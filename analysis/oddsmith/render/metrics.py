"""A metric's label as part of a sentence: "wiped out" is "the chance of being wiped out".

A label can be any phrase, so only the shapes below are reworded. Any other chance is quoted.
"""

import re

from oddsmith_sim.rules import Metric

_VERBS = (
    "is|are|was|has|have|does|can|wins?|won|loses?|lives|dies|survives|escapes|flees|routs|falls|breaks|holds|"
    "runs|causes|starts|ends|gives|gave|gets|goes|makes|takes|reaches|fails|succeeds|explodes|beats"
)
_EVENTS = {
    "win": "winning", "wins": "winning", "won": "winning", "lose": "losing", "loses": "losing",
    "lost": "losing", "timed out": "timing out", "exploded": "exploding", "died": "dying",
    "survived": "surviving", "escaped": "escaping", "fled": "fleeing", "succeeded": "succeeding",
    "failed": "failing",
}  # fmt: skip
_THING = re.compile(r"(an?|any|no|at least|at most|more than|fewer than|less than|exactly) ")
_STATE = re.compile(r"([a-z]{3,}(?<!e)ed|left|still|dead|alive)\b(?! (?!(out|in|by|off|crewless)\b))")
_CLAUSE = re.compile(rf"(?!(the|no) \w+$)\S.*? ({_VERBS})\b")
_PLURAL = re.compile(r"(?<![\w'])[\w-]*[^\Wsu]s(?![\w'])")
_JOINED = re.compile(r" (and|or) ")
_SIGNS = re.compile(r" ([-+*/^]|plus|minus|times|divided by|to the power of) |^-|\w\(")


def is_plural(label: str) -> bool:
    """Whether it names things that are counted, as "PCs killed" does and "the turn of the rout" does not."""
    unquoted = re.sub(r"(?<!\w)'[^']*'", "", label)
    head = re.split(r" (?:of|in|at|for|that|by|on|per|over|to) |,| \(", unquoted)[0]
    return bool(_PLURAL.search(head)) and not _SIGNS.search(label)


def is_share(label: str) -> bool:
    """Whether a column in per cent is a part of a whole in each trial, and not something that happens."""
    return bool(re.fullmatch(r"the \D*\bshare of \D*", label)) and not _CLAUSE.match(label)


def label_in_words(label: str, is_chance: bool) -> str:
    """A singular noun: "the chance that red wins", "the number of survivors", "the HP lost"."""
    if not is_chance or is_share(label):
        if _SIGNS.search(label):
            return f"the value of '{label}'"
        if is_plural(label):
            return f"the number of {label}"
        return label if re.match(r"(the|an?) |\S+'s? ", label) else f"the {label}"
    if _JOINED.search(label):
        return f"the chance of '{label}'"
    if label.startswith("anything but "):
        return f"the chance of {label}"
    if label.startswith("not "):
        return label_in_words(label.removeprefix("not "), True).replace(" of ", " of not ", 1)
    if label in _EVENTS:
        return f"the chance of {_EVENTS[label]}"
    if _CLAUSE.match(label) and not (_THING.match(label) and not label.startswith(("a ", "an "))):
        return f"the chance that {label}"
    if _THING.match(label):
        return f"the chance of {label}"
    return f"the chance of being {label}" if _STATE.match(label) else f"the chance of '{label}'"


def negated(label: str) -> str:
    """The label of its opposite: "not wiped out", "no draw", "anything but 'red wins'"."""
    if not (_JOINED.search(label) or _CLAUSE.match(label)):
        if _STATE.match(label):
            return f"not {label}"
        if found := re.match(r"(an?|any) ", label):
            return f"no {label[found.end() :]}"
    return f"anything but '{label}'"


def metric_in_words(metric: Metric) -> str:
    return label_in_words(metric.label, metric.is_chance)
