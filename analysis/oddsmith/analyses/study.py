"""What is asked of one game only: its exact tables, and its own charts, which are called views."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, dataclass_transform

import pandas as pd

from oddsmith_sim.engine import Game, Scenario, Simulator

from ..execution.exact_figures import installed_study
from .lab import Lab

if TYPE_CHECKING:
    from matplotlib.axes import Axes

S = TypeVar("S", bound=Scenario)


@dataclass_transform(kw_only_default=True, field_specifiers=(field,))
class _Fields:
    """Makes a dataclass of each subclass. A bare `title = "..."` in one is that field's new default."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        inherited = getattr(cls, "__dataclass_fields__", {})
        cls.__annotations__ = {name: inherited[name].type for name in vars(cls) if name in inherited} | (
            inspect.get_annotations(cls)
        )
        for name in cls.__annotations__:
            if isinstance(vars(cls).get(name), list):
                setattr(cls, name, tuple(vars(cls)[name]))
        dataclass(cls, kw_only=True)


class View(_Fields, Generic[S]):
    """A chart of a game's own, with its table and its findings. A subclass has `work_out` and `draw`, and a
    field of plain data for anything else that `draw` needs."""

    frame: pd.DataFrame = field(kw_only=False)
    findings: Sequence[str] = field(default=(), kw_only=False)
    title: str = ""
    """The class's own is also listed by `show`."""
    xlabel: str = ""
    ylabel: str = ""
    note: str = ""
    """Small print under the chart."""
    ours: str = ""
    """What the answer rests on that is made up, and no rule of the game. Findings and chart say it."""
    chances: Sequence[str] = ()
    """The columns to show in per cent, besides the lab's estimates of chances."""
    measure: str = ""
    """The table's heading for the column `mean`."""
    size: ClassVar[tuple[float, float]] = (8.0, 4.8)
    explains_timeouts: ClassVar[bool] = False
    """Whether it goes past the cap on purpose, and says so itself."""

    @classmethod
    def suits(cls, scenario: S) -> bool:
        """Whether it has anything to show there, and so belongs in the report of a new folder."""
        return True

    @classmethod
    def work_out(cls, scenario: S, lab: Lab) -> Self:
        raise NotImplementedError

    def draw(self, ax: "Axes") -> None:
        """Plays no trials. The frame has lost its `evidence`, and may have gained `verdict` and `capped`."""
        raise NotImplementedError

    def tabulate(self) -> pd.DataFrame:
        """What is printed of the frame that `draw` has: its columns' names are the headings."""
        return self.frame


@dataclass(frozen=True)
class Study(Generic[S]):
    game: Simulator[S, Any]
    exact: Callable[[S], Mapping[str, Any]] | None = None
    """As a `Simulator`'s: it gives `ExactTable`s or plain DataFrames, by name."""
    views: Mapping[str, type[View[S]]] = field(default_factory=dict)


def study_of(game: Game) -> Study[Any]:
    """What the game brings itself, beside any study installed for it or for the game that it varies."""
    if study := installed_study(game):
        return Study(game, game.exact or study.exact, {**study.views, **game.views})
    return Study(game, game.exact, game.views)
