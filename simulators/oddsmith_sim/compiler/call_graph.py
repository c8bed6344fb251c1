"""Decides which rules are inlined, from the whole game's call graph.

A game plays fastest as one function, and LLVM by itself inlines far less than that. So every rule is copied
into its callers, except those whose copies would swell the game most. LLVM decides on them, call by call.
"""

from collections import Counter
from dataclasses import dataclass

# What copies may add to a game. More is slower to compile, and hardly faster to play.
_MOST_INSTRUCTIONS = 70_000
_MOST_TIMES_ITS_SIZE = 5
_LOOP_WEIGHT = 8  # beside a loop a call costs little, so such a rule is the first to stay a call


@dataclass(frozen=True)
class Caller:
    size: int
    """In LLVM's instructions, before they are optimised."""
    calls: list[str]
    """The rule that each of its calls is to."""
    has_loop: bool = False
    inline: bool | None = None
    """What its author asked for, which always holds."""


def always_inlined(rules: dict[str, Caller], growth: float | None = None) -> set[str]:
    """`rules` has each rule after those that it calls, but for the calls that close a circle.

    `growth` is the instructions that copies may add, in place of the usual.
    """
    order = {name: place for place, name in enumerate(rules)}
    calls = [(caller, called) for caller, rule in rules.items() for called in rule.calls]
    recurring = {called for caller, called in calls if order[called] >= order[caller]}
    free = {called for _, called in calls if rules[called].inline is None} - recurring
    asked = {name for name, rule in rules.items() if rule.inline}
    size = sum(rule.size for rule in rules.values())
    limit = size + (min(_MOST_INSTRUCTIONS, _MOST_TIMES_ITS_SIZE * size) if growth is None else growth)

    def fits(inlined: set[str]) -> bool:
        copies = _flattened(rules, inlined | asked)[1]
        return sum(rule.size * copies[name] for name, rule in rules.items()) <= limit

    dropped = []
    while not fits(free):
        sizes, copies = _flattened(rules, free | asked)
        savings = {
            name: (copies[name] - 1) * sizes[name] * (_LOOP_WEIGHT if rule.has_loop else 1)
            for name, rule in rules.items()
            if name in free and copies[name] > 1
        }
        if not savings:
            break
        dropped.append(max(savings, key=savings.__getitem__))
        free.remove(dropped[-1])
    for name in dropped:  # one that went early may have few copies now that its callers stay calls
        free |= {name} if fits(free | {name}) else set()
    return free | asked


def _flattened(rules: dict[str, Caller], inlined: set[str]) -> tuple[Counter[str], Counter[str]]:
    """Each rule's size with all that is copied into it, and how many times it is then in the game."""
    sizes: Counter[str] = Counter()
    for name, rule in rules.items():
        sizes[name] = rule.size + sum(sizes[called] for called in rule.calls if called in inlined)
    copies: Counter[str] = Counter()
    for name, rule in reversed(rules.items()):
        copies[name] = copies[name] or 1
        for called in rule.calls:
            copies[called] += copies[name] if called in inlined else 0
    return sizes, copies
