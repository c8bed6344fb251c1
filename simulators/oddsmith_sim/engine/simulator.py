"""`Simulator`: all that the rest of the product knows of a game."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from .records import Trial, is_rule
from .scenario import Scenario

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from .account import Account

S = TypeVar("S", bound=Scenario)
T = TypeVar("T", bound=Trial)

Changes = Mapping[str, Any]
"""Values by dotted path, as `Scenario.set` takes them."""


class Lab(Protocol):
    """The analyses, as a game's own views may use them. The user chooses the trials and the seed."""

    def simulate(self, scenario: Scenario, *, detail: bool = False, most: int = 100_000) -> "pd.DataFrame":
        """One row a trial, `most` at the most."""

    def estimate(self, variants: Sequence[Scenario], metrics: Sequence[str]) -> "pd.DataFrame":
        """Columns `variant` (its index), `metric`, `mean`, `low` and `high`."""

    def difference(
        self, base: Scenario, variants: Sequence[Scenario], metrics: Sequence[str]
    ) -> "pd.DataFrame":
        """As `estimate`, for each variant less `base`, on the same dice."""

    def summarize(
        self, trials: "pd.DataFrame", *, bounds: tuple[float, float] | None = None
    ) -> "pd.DataFrame":
        """Columns `mean`, `low` and `high`, with a row for each column. No value can be outside `bounds`."""

    def replay(self, scenario: Scenario, *, where: str | None = None) -> "Account":
        """The trial that the user asked for; else the first that fits `where`, or else the first."""


@dataclass(frozen=True)
class View(Generic[S]):
    """A chart of a game's own: `data` works out a tidy frame, and `draw` only draws it.

    The frame's `attrs` may hold a `title`, `findings` (sentences), and `chances` (columns in per cent).
    """

    title: str
    data: Callable[[S, Lab], "pd.DataFrame"]
    draw: Callable[["pd.DataFrame", "Axes"], None]
    size: tuple[float, float] = (8.0, 4.8)


@dataclass(frozen=True, eq=False)
class Simulator(Generic[S, T]):
    name: str
    scenario: type[S]
    setup: Callable[[S], T]
    """Makes the records that every trial starts from. Plain Python; it rolls no dice."""
    play: Callable[[T], None]
    """The rule that plays one trial, and leaves its results in the `Column` fields."""
    about: str = ""
    version: int = 1
    """Raise it when the same scenario and seed would give other rows."""
    noun: str = "trials"
    """What its trials are, in the plural: "fights"."""
    headline: str | None = None
    """The metric that is meant when none is named. Default: the first column."""
    worst: str | None = None
    """The trials that a report replays as the worst: a condition, or "highest COLUMN" or "lowest COLUMN"."""
    presets: Path | None = None
    """A folder of scenario files. The first comment of each says what it is."""
    bounds: Callable[[S], Mapping[str, tuple[float, float]]] | None = None
    """The least and most that numeric columns can be. They keep intervals honest when trials are few."""
    remarks: Callable[[S], Sequence[str]] | None = None
    """What is worth pointing out about a valid scenario."""
    exact: Callable[[S], Mapping[str, "pd.DataFrame"]] | None = None
    """Exact tables by name. A table's `attrs["title"]` says what it shows."""
    families: Mapping[str, Callable[[S, str | None], Mapping[str, Changes]]] = field(default_factory=dict)
    """Options to rank, by label. The second argument is whom they are for; None means the usual."""
    wants_less: Callable[[S, str, str | None], Collection[str]] | None = None
    """Given a family and whom it is for: the columns that its chooser would keep low, not high."""
    ranks_by: Callable[[S, str, str | None], str | None] | None = None
    """Given the same: the metric to rank that family by when none is named. None is the headline."""
    views: Mapping[str, View[S]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not (
            isinstance(self.scenario, type) and issubclass(self.scenario, Scenario)
        ):
            raise TypeError(
                'a Simulator begins with its name and its Scenario class: Simulator("craps", Craps, ...)'
            )
        for part, takes in (("setup", "the scenario"), ("play", "the trial")):
            try:
                inspect.signature(getattr(self, part)).bind(None)
            except TypeError:
                raise TypeError(f"{part} must be a function that takes only {takes}") from None
        if is_rule(self.setup):
            raise TypeError("setup comes before play, and is plain Python, with no @rule")
        if self.bounds is not None and not callable(self.bounds):
            raise TypeError('bounds must be a function of the scenario: lambda rules: {"throws": (1, 100)}')
        self.scenario.system = self.name

    def preset_files(self) -> dict[str, Path]:
        return {file.stem: file for file in sorted(self.presets.glob("*.toml"))} if self.presets else {}
