"""`sweep`: a metric over a grid of values."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Unpack

import pandas as pd

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.scenario import Parameter
from oddsmith_sim.wording import capitalised, listed

from ...execution.measures import headline, measures_of
from ...execution.sampling import Sample
from ...execution.values import (
    Varied,
    axes_for,
    case_in_words,
    settings_as_typed,
    values_in_words,
    vary_options,
)
from ...render.metrics import metric_in_words
from ...render.tables import TextTable
from ..definition import Argument, Asked, Forecast, Playing, Trials, analysis
from ..estimates import mean_cells, measured, subject_of, track
from ..lab import Lab
from ..results import Result, Tracked
from .chart import GridChart, SweptPath, check_grid, said
from .findings import Feature, Surface

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_CELLS = 50_000
MAX_PATHS = 16
CELL_TRIALS = 10_000
PRINTED_CELLS = 100
COLUMNS = ("metric", "mean", "low", "high", "label", "is_chance", "trials", "timed_out", "capped")


@dataclass(kw_only=True)
class Sweep(Result):
    columns = ("metric", "mean")
    axes: list[SweptPath] = field(default_factory=list)
    features: list[Feature] = field(default_factory=list)

    def tables(self, everything: bool) -> list[TextTable]:
        labels = list(self.frame.drop_duplicates("metric")["label"])
        cells = len(self.frame) // len(labels)
        records = self.frame.head(len(labels) * (cells if everything else PRINTED_CELLS)).to_dict("records")
        rows = [
            [
                *(said(axis, records[first][axis["path"]]) for axis in self.axes),
                *(text for row in records[first : first + len(labels)] for text in mean_cells(row)),
            ]
            for first in range(0, len(records), len(labels))
        ]
        header = [axis["label"] for axis in self.axes]
        header += [name for label in labels for name in (label, "likely range")]
        worded = {
            place for place, axis in enumerate(self.axes) if self.frame[axis["path"]].dtype.kind not in "iuf"
        }
        numbers = {*range(len(self.axes)), *range(len(self.axes), len(header), 2)} - worded
        return [TextTable(header, rows, numbers, more_rows=cells - len(rows))]

    def tracked(self) -> Iterator[Tracked]:
        for row in self.records():
            typed = settings_as_typed({axis["path"]: row[axis["path"]] for axis in self.axes})
            words = listed(f"{axis['label']} at {said(axis, row[axis['path']])}" for axis in self.axes)
            yield from track(row, f"{self.key_of(row)} at {typed}", f"{subject_of(row)} with {words}")

    def chart(self, ax: "Axes | None" = None) -> "Axes | Sequence[Axes]":
        """With several metrics, or more than two paths, it returns its panels."""
        return GridChart(self.title, self.axes, self.features).draw(self.frame, ax)


def _forecast(scenario: Scenario, arguments: Mapping[str, Any], saved: bool, charted: bool) -> Forecast:
    if charted:
        sizes = [len(values) for values in _grid_of(scenario, arguments["vary"]).values()]
        check_grid(sizes, len(arguments.get("metric", [None])))
    return Forecast()


@analysis(Sweep, "How does it change over a grid? Plays 10,000 trials a cell.", forecast=_forecast)
def sweep(
    scenario: Asked,
    vary: Annotated[
        Varied,
        Argument(
            "PATH=VALUES, such as 2..6, 0.1..0.5:0.1 or a,b,c. A bare PATH tries its choices, or a range "
            "around its value. Give it again for each path.",
            "texts",
            has_paths=True,
        ),
    ],
    metric: Annotated[
        str | Sequence[str] | None,
        Argument("A column or a condition. Default: the game's main one.", "texts", check=measures_of),
    ] = None,
    *,
    trials: Trials = None,
    **playing: Unpack[Playing],
) -> Sweep:
    """A row for each cell of the grid and each metric: a column for each path, then the `mean` and its
    95% interval from `low` to `high`.

    `vary` gives each path its values: a list, a text such as "2..6", or None for the usual ones; or it
    is a list of "PATH=VALUES". Each cell plays `trials` (10,000) on the seed's dice, and so equals a `run`
    of that setting alone.
    """
    lab = Lab(scenario, trials, usual=CELL_TRIALS, **playing)
    scenario = lab.scenario
    measures = measures_of(scenario, metric or headline(scenario).name)
    axes = _grid_of(scenario, vary)
    parameters = [scenario.parameter(path) for path in axes]
    cells = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]
    samples = [_sample(lab, parameters, cell, list(measures)) for cell in cells]
    lab.play(samples)

    rows = [
        (name, *sample.estimate(name), *measured(sample, name).values())
        for sample in samples
        for name in measures
    ]
    frame = pd.DataFrame(rows, columns=list(COLUMNS))
    for place, (path, values) in enumerate(axes.items()):
        # Left to itself, pandas would turn None into NaN, and whole numbers beside it into fractions.
        dtype = object if None in values else None
        frame.insert(place, path, pd.Series([cell[path] for cell in cells for _ in measures], dtype=dtype))

    surfaces = [
        Surface(scenario, axes, samples, measure.metric, frame[frame["metric"] == name])
        for name, measure in measures.items()
    ]
    subjects = listed((metric_in_words(measure.metric) for measure in measures.values()), 4)
    title = f"{capitalised(subjects)}, by {listed((each.label for each in parameters), 4)}"
    return Sweep(
        frame=frame,
        **lab.facts(title, [sentence for each in surfaces for sentence in each.findings()]),
        axes=[_about(scenario, path, values) for path, values in axes.items()],
        features=[feature for each in surfaces for feature in each.features()],
    )


def _grid_of(scenario: Scenario, vary: Varied) -> dict[str, list[Any]]:
    """The values of each path, by the name of its column."""
    vary = vary_options(vary or {})
    if not 0 < len(vary) <= MAX_PATHS:
        raise BadInput(f"a sweep varies from 1 to {MAX_PATHS} paths. Give each as --vary PATH=VALUES.")
    axes = axes_for(scenario, vary, MAX_CELLS)
    # In quotes a path means the same, and cannot be taken for one of our columns.
    return {f'"{path}"' if path in COLUMNS else path: values for path, values in axes.items()}


def _sample(
    lab: Lab, parameters: Sequence[Parameter], cell: Mapping[str, Any], names: Sequence[str]
) -> Sample:
    case = case_in_words(zip(parameters, cell.values(), strict=True))
    try:
        return lab.sample(lab.scenario.set(cell), names, case)
    except BadInput as error:
        raise BadInput(f"at {settings_as_typed(cell)}: {error}") from None


def _about(scenario: Scenario, path: str, values: Sequence[Any]) -> SweptPath:
    """Values that a `*` picks have a value `now` only if they agree."""
    parameter, now = scenario.parameter(path), scenario.get(path)
    about = SweptPath(path=path, label=parameter.label, about=parameter.about)
    if words := values_in_words(parameter, values):
        about["words"] = words
    if now == parameter.value or all(value == parameter.value for value in now):
        about["now"] = parameter.value
    return about
