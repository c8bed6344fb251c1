"""What a game may say of the options that it offers for ranking, and of those that it offers for points."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal


class Option(dict[str, Any]):
    """Changes by dotted path, for a family whose options are not all alike.

    Only options of one `like`, such as "melee weapons", are ranked against each other. `keeps` is a sentence
    on what stays as it is beside them: "cop keeps the shotgun."
    """

    def __init__(self, changes: Mapping[str, Any], *, like: str = "", keeps: str = "") -> None:
        super().__init__(changes)
        self.like = like
        self.keeps = keeps


@dataclass(frozen=True)
class Force:
    """A place in a scenario that holds some of a family: a horde, an army, or one PC's hand."""

    names: Sequence[str]
    put: Callable[[Mapping[str, int]], Mapping[str, Any]]
    """Given how many there are of each, the changes by dotted path that put them there."""
    size: int = 1
    """How many it usually holds."""
    least: int = 1
    most: int = 1000
    kinds: int = 3
    """The most names that it holds at once."""
    is_enemy: bool = False
    """Whether it plays against the forces that are not."""
    like: str = ""
    """What its names are, if the family has several sorts: "melee weapons"."""
    most_of_one: int = 10_000


@dataclass(frozen=True)
class Market:
    """A family whose members are bought with points. With one `Force` a side, they are worth what they do in
    numbers. With more, or with forces of one size, they are kit, and worth what they add."""

    forces: Sequence[Force]
    metric: str | None = None
    """What they are judged by when none is named. None is the headline."""
    best: Literal["high", "low"] | None = None
    """The end of that metric that better ones bring about. It is needed only if no force can grow."""
    table: str = ""
    """The scenario's table that has their stats."""
    keeps: str = ""
    """A sentence on what stays as it is."""
    first: Mapping[str, Any] = field(default_factory=dict)
    """Changes that every force is played with."""
    noun: str = "forces"


@dataclass(frozen=True)
class Bands:
    """How hard a scene is, by the mean of a metric."""

    metric: str
    limits: Mapping[str, float]
    """Each band but the last, the easiest first, with the mean at which it ends."""
    last: str = "deadly"
    out_of: float | None = None
    """The limits are shares of this, such as the size of the party."""
    words: str = ""
    """What they measure, if the metric's own label will not do: "the share of the party killed"."""
