"""What rules tell of a trial. The compiler leaves it out, unless events are asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar, get_args, overload

from .records import Trial

A = TypeVar("A")
B = TypeVar("B")


@dataclass(unsafe_hash=True)  # a frozen one would not be told its types
class Event(Generic[A, B]):
    """Something that can happen, with the types of its actor and its target:

        HIT = Event[Fighter, Fighter]("hit", "{actor} hits {target} for {amount}, with a {roll}.")

    The wording is its line in a replay. Two events of one name are the same event, told in two ways. One
    with no wording has no line, and can still be counted.
    """

    name: str
    wording: str = field(default="", compare=False)
    is_counted: bool = field(default=True, compare=False, kw_only=True)
    """False for the engine's own lines of a replay, which compiled rules never report."""

    def types(self, role: str) -> tuple[Any, ...]:
        """What its "actor" or its "target" may be, as far as that is declared."""
        declared = (get_args(getattr(self, "__orig_class__", None)) or (Any, Any))[role == "target"]
        return get_args(declared) or (declared,)


class Report(NamedTuple):
    """One event, as it happened. Records are as the trial left them; numbers and texts as they were."""

    event: Event[Any, Any]
    actor: Any
    target: Any
    amount: float
    details: Mapping[str, Any]

    def __str__(self) -> str:
        parts = {"actor": self.actor, "target": self.target, "amount": self.amount}
        return self.event.wording.format(**parts, **self.details)


@overload
def report(trial: Trial, event: Event[None, None], *, amount: float = 0, **details: object) -> None: ...
@overload
def report(
    trial: Trial, event: Event[A, None], actor: A, *, amount: float = 0, **details: object
) -> None: ...
@overload
def report(
    trial: Trial, event: Event[A, B], actor: A, target: B, *, amount: float = 0, **details: object
) -> None: ...
def report(
    trial: Trial,
    event: Event[Any, Any],
    actor: Any = None,
    target: Any = None,
    *,
    amount: float = 0,
    **details: object,
) -> None:
    """Say that an event happened: `report(fight, HIT, orc, hero, amount=damage, roll=total)`."""
    if trial.witness is not None:
        made = Report(event, actor, target, amount, details)
        trial.witness.told(made.__str__, made)


def is_heard(trial: Trial, event: Event[Any, Any]) -> bool:
    """False where nobody listens for the event, so that work can be left out which only its report needs."""
    return trial.witness is not None


def note(trial: Trial, wording: str, *details: object) -> None:
    """Add a line to the replay that is no event. Any `details` are put in by `wording.format`."""
    if trial.witness is not None:
        trial.witness.told(partial(wording.format, *details) if details else wording.__str__)
