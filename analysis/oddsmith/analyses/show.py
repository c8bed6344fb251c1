"""`show`: the charts that a game brings with it."""

import inspect
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, Unpack

import numpy as np
import pandas as pd

from oddsmith_sim.engine import BadInput, Scenario, find, simulator

from ..execution.exact_figures import called
from ..render.charts import canvas, entitle_above, label, small_print
from ..render.tables import TextTable
from .definition import Argument, Asked, Playing, Trials, analysis
from .game_tables import readable
from .lab import ESTIMATE, Lab
from .results import Result
from .study import View, study_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

VIEW_TRIALS = 10_000
PRINTED_ROWS = 25


@dataclass(kw_only=True)
class Shown(Result):
    view: str
    chances: Sequence[str] = ()
    """The columns to show in per cent."""
    drawn_with: dict[str, Any] = field(default_factory=dict)
    """The other fields of its `View`."""
    is_empty: bool = False
    """Whether it had no rows as it was made. A chart can show that."""

    @classmethod
    def fits_frame(cls, frame: object) -> bool:
        if isinstance(frame, pd.DataFrame) and frame.empty and "view" in frame.attrs:
            return cls.of(frame).is_empty
        return super().fits_frame(frame)

    def tables(self, everything: bool) -> list[TextTable]:
        view = self._rebuilt()
        if not isinstance(table := called(view.tabulate), pd.DataFrame):
            raise BadInput(f"{type(view).__name__}.tabulate must return a DataFrame.")
        headings = {"mean": view.measure} if view.measure else {}
        return [readable(table, self.chances, headings, None if everything else PRINTED_ROWS)]

    def _rebuilt(self) -> View[Any]:
        kind = study_of(simulator(self.system)).views[self.view]
        return kind(self.frame, self.findings, title=self.title, chances=self.chances, **self.drawn_with)

    def footnote(self) -> str:
        return ""

    def json_results(self) -> dict[str, Any]:
        return {"view": self.view, "rows": self.records()}

    def chart(self, ax: "Axes | None" = None) -> "Axes":
        view = self._rebuilt()
        drawn = canvas(ax, view.size)
        title, others = label(self.title, int(9 * view.size[0])), set(drawn.figure.axes) - {drawn}
        drawn.set(xlabel=view.xlabel, ylabel=view.ylabel)
        called(view.draw, drawn)
        made: list[Any] = [*drawn.figure.axes, *drawn.child_axes]
        own = [each for each in made if each.axison and each not in others] or [drawn]
        if ax is None:
            drawn.figure.suptitle(title, x=0.01, ha="left")
        elif drawn.axison and not drawn.get_title("left"):
            drawn.set_title(title)
        else:
            entitle_above(own[0], title)
        if notes := [text for text in (view.note, *_ours(view)) if text]:
            small_print(
                next((each for each in own if each.get_xlabel()), own[0]), notes, own_figure=ax is None
            )
        _fix_colours(drawn)
        return drawn


class Views(Result):
    """What there is to show."""

    def json(self) -> dict[str, Any]:
        return {"system": self.system, "views": dict(self.frame.to_numpy())}

    def to_save(self) -> NoReturn:
        names = ", ".join(self.frame["view"]) or "there are none"
        raise BadInput(f"name the chart to save, after the scenario: {names}.")

    picture = to_save


def _none_in(scenario: Scenario) -> str:
    return f"{scenario.system} has no charts of its own. Try `run` or `sweep` with --chart."


def views_of(scenario: Scenario) -> Mapping[str, type[View[Any]]]:
    views = study_of(scenario.simulator).views
    for name, kind in views.items():
        if not (isinstance(kind, type) and issubclass(kind, View)):
            raise BadInput(f"{scenario.system}'s view '{name}' must be a subclass of oddsmith.View.")
        if missing := [part for part in ("work_out", "draw") if _is_inherited(kind, part)]:
            raise BadInput(f"{scenario.system}'s view '{name}' needs a method `{missing[0]}`.")
        if not inspect.ismethod(kind.work_out):
            raise BadInput(f"{kind.__name__}.work_out needs @classmethod on the line above it.")
    return views


def _is_inherited(kind: type, method: str) -> bool:
    return inspect.getattr_static(kind, method) is vars(View)[method]


def _view(scenario: Scenario, name: str) -> str:
    if not (views := views_of(scenario)):
        raise BadInput(_none_in(scenario))
    return find(name, views, "view")


@analysis(Shown, "Show me one of this game's own charts. With none named, it lists them.", varies=True)
def show(
    scenario: Asked,
    view: Annotated[
        str | None, Argument("The chart's name.", positional=True, in_suite="must", check=_view)
    ] = None,
    trials: Trials = None,
    *,
    trial: Annotated[int | None, Argument("For a chart of one trial: its index, from 0.", "whole")] = None,
    where: Annotated[
        str | None, Argument("For a chart of one trial: the first that fits this condition.")
    ] = None,
    **playing: Unpack[Playing],
) -> Result:
    """The data of one of the game's own charts, for `charts.show`. A view of a single trial takes
    `trial` or `where`; in the others each point has `trials` (10,000) or the `precision`."""
    lab = Lab(scenario, trials, usual=VIEW_TRIALS, **playing)
    views = views_of(lab.scenario)
    if view is None:
        listing = pd.DataFrame(
            [(name, each.title) for name, each in views.items()], columns=["view", "what it shows"]
        )
        return Views(frame=listing, **lab.facts("", [] if views else [_none_in(lab.scenario)]))
    name = _view(lab.scenario, view)
    lab.chosen = None if trial is None and where is None else (trial, where)
    found = called(views[name].work_out, lab.scenario, lab)
    if not (isinstance(found, views[name]) and isinstance(found.frame, pd.DataFrame)):
        raise BadInput(f"{views[name].__name__}.work_out must end with `return cls(frame, findings)`.")
    if lab.chosen:
        raise BadInput(f"{name} is not a chart of one trial, so it takes no trial's number or condition.")
    frame, chances = _judged(found.frame)
    findings = [*([found.findings] if isinstance(found.findings, str) else found.findings), *_ours(found)]
    facts = lab.facts(found.title or name, findings)
    if found.explains_timeouts:
        facts["findings"] = findings
    return Shown(
        frame=frame,
        **facts,
        view=name,
        chances=list(dict.fromkeys([*found.chances, *chances])),
        is_empty=frame.empty,
        drawn_with=_plain_fields(found),
    )


def _ours(view: View[Any]) -> list[str]:
    return [f"Assumed, since the rules do not say: {view.ours}."] if view.ours else []


def _judged(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """With what its `evidence` shows in place of that; and the columns that it shows to be chances."""
    if "evidence" not in frame:
        return frame, []
    evidence, frame = list(frame["evidence"]), frame.drop(columns="evidence")
    if "verdict" not in frame and all(each.is_change for each in evidence):
        frame["verdict"] = [each.verdict() for each in evidence]
    if any(each.capped for each in evidence):
        frame["capped"] = [each.capped for each in evidence]
    return frame, ESTIMATE if all(each.is_chance for each in evidence) else []


def _plain_fields(view: View[Any]) -> dict[str, Any]:
    """They are saved with the frame, so that it can be drawn later."""
    plain = {}
    for name, value in vars(view).items():
        if name not in ("frame", "findings", "title", "chances"):
            plain[name] = value.item() if isinstance(value, np.generic) else value
            try:
                json.dumps(plain[name])
            except TypeError:
                raise BadInput(
                    f"{type(view).__name__}.{name} must hold only numbers, texts, lists and dicts."
                ) from None
    return plain


def _fix_colours(drawn: "Axes") -> None:
    """A line, band or text keeps "C1" as a name until it is rendered, by when our palette is gone."""
    from matplotlib.collections import Collection
    from matplotlib.colors import to_hex
    from matplotlib.lines import Line2D
    from matplotlib.text import Text

    for artist in drawn.figure.findobj(lambda artist: isinstance(artist, Line2D | Text)):
        for part in ("color", "markerfacecolor", "markeredgecolor"):
            if re.fullmatch(r"C\d", name := str(getattr(artist, f"get_{part}", str)())):
                artist.set(**{part: to_hex(name)})
    for marks in drawn.figure.findobj(Collection):
        if marks.get_array() is None:
            marks.set(facecolor=marks.get_facecolor(), edgecolor=marks.get_edgecolor())
