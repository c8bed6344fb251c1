"""What a game says about itself, so that its trials can be told as a story."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Breakdown:
    """A count or a total of events, shared out: `Breakdown("orcs slain", "count(kill)", by="actor")`."""

    label: str
    counted: str
    """As in a metric: "count(kill)", "total(hurt where actor = orc)"."""
    by: str = "actor"
    """The field that gives each bar."""
    split: str = ""
    """A field that gives the parts of a bar."""
    among: Sequence[str] = ()
    """The bars that are shown even if they are empty."""
    most: Mapping[str, str] = field(default_factory=dict)
    """By field, how to say which of its bars or parts leads: {"actor": "{} slays the most orcs"}. There `{}`
    is a name as a sentence has it, such as "the elf", `{name}` is the bare name, and `{quoted}` is in
    quotes. With "" for the `split`, nothing is said of the parts."""


@dataclass(frozen=True, kw_only=True)
class Story:
    """Any game that reports an event named "turn" has one. Each field here adds to it."""

    turn: str = "turn"
    """What a turn is called."""
    win: str = ""
    """The condition that suspense is about. Default: the headline, if that is true or false."""
    winning: str = ""
    """The same in words: "the party survives"."""
    scenes: Sequence[str] = ()
    """What each scene is, if the game reports an event named "scene" as each begins."""
    counts: Sequence[str] = ()
    """The columns that only grow in play. Default: the trial's whole numbers that start at 0."""
    costs: Sequence[str] = ()
    """Those of them by which a scene is tense, the main one first."""
    strengths: Mapping[str, str] = field(default_factory=dict)
    """Labels, by the detail of "turn" and "end" that has each."""
    margin: str = ""
    """That of them which is least at the end of a narrow win. With none, a narrow win is a long one."""
    deeds: Sequence[Breakdown] = ()
    """Who does what. Default: every event, by its actors."""
    idle: Breakdown | None = None
    """The turns that each player sits out, split by their cause."""
    out: str = ""
    """The events that put a player out for good, as "count(death)"."""
    first_out: str = "the first player is out"
    events: Mapping[str, str] = field(default_factory=dict)
    """Events in the plural, where their own names would puzzle: {"idle": "turns sat out"}. For counts too."""
    called: Mapping[str, str] = field(default_factory=dict)
    """Likewise the values of their details: {"dead": "being dead"}."""
