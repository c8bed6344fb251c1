"""The result of `playtests`."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypedDict

from oddsmith_sim.rules import Metric
from oddsmith_sim.wording import counted

from ...execution.values import settings_as_typed
from ...render.tables import TextTable
from ...render.wording import percent
from ...stats.agreement import ALARM, SHEETS
from ..results import Result
from ..run.one_trial import number_in_words, range_in
from .chart import games_chart

if TYPE_CHECKING:
    from collections.abc import Sequence

    from matplotlib.axes import Axes

PRINTED_GAMES, PRINTED_READINGS, PRINTED_COLUMNS = 20, 6, 10


class NotedColumn(TypedDict):
    metric: str
    label: str
    kind: str
    choices: list[str]
    noted: int
    yours: float
    """The average of the games; of a column of names, NaN."""
    mean: float
    low: float
    high: float
    """The model's average, and its interval."""
    expected: list[float]
    """The range in which the average of so many games lies, 19 times in 20."""
    usual: list[float]
    verdict: str
    bars: list[list[float]]
    """The model's distribution: each bar's value, width and chance."""
    best_bars: list[list[float]]
    """That of the likeliest reading, if it clearly fits better."""


class Likely(TypedDict):
    set: dict[str, Any]
    chance: float
    words: str
    games: float
    """So many would usually tell it from the likeliest."""


def most_games(count: int) -> int:
    """A need for more is beyond any table, and beyond what the trials can measure."""
    return max(1000, 2 * count)


def about(number: float) -> str:
    return f"{float(f'{math.ceil(number - 1e-9):.2g}'):,.0f}"


def cell_in_words(value: float, metric: Metric) -> str:
    if metric.kind == "text":
        return metric.choices[int(value)].replace("_", " ")
    return ("no", "yes")[int(value)] if metric.kind == "bool" else number_in_words(value)


def average_in_words(column: NotedColumn, value: float) -> str:
    """With the digits that so many games support."""
    if column["kind"] == "bool":
        return percent(value, 0)
    low, high = column["expected"]
    return f"{value:z,.{min(6, max(0, math.ceil(1 - math.log10(high - low or 1))))}f}"


@dataclass(kw_only=True)
class Playtested(Result):
    columns = ("row", "metric", "value", "unusual")
    agrees: bool
    games: int
    fit: float
    """The chance that so many of the model's own games would fit it as badly."""
    results: list[NotedColumn]
    readings: list[Likely]
    best_agrees: bool
    """Whether the games agree with the likeliest reading."""
    games_needed: int | None = None
    not_told: list[dict[str, Any]] = field(default_factory=list)
    """The readings that would hardly change these results."""
    trials: int = 0
    written: str | None = None

    def lead(self) -> str:
        verb = ("do not agree", "does not agree", "agree", "agrees")[2 * self.agrees + (self.games == 1)]
        return f"your {counted(self.games, 'game').removeprefix('1 ')} {verb} with the model"

    def tables(self, everything: bool) -> list[TextTable]:
        games = self._games() if everything else self._games().cut(PRINTED_GAMES, 1 + PRINTED_COLUMNS)
        return [games, self._averages(), *[self._readings(everything)] * (len(self.readings) > 1)]

    def _games(self) -> TextTable:
        shown = [column for column in self.results if column["metric"] in set(self.frame["metric"])]
        cells: dict[int, dict[str, str]] = {}
        for row in self.records():
            cells.setdefault(row["row"], {})[row["metric"]] = row["noted"] + f" ({row['unusual']})" * bool(
                row["unusual"]
            )
        rows = [
            [str(row), *(noted.get(each["metric"], "") for each in shown)] for row, noted in cells.items()
        ]
        usual = [
            ""
            if each["kind"] in ("bool", "text")
            else range_in({"usual_low": each["usual"][0], "usual_high": each["usual"][1], "is_chance": False})
            for each in shown
        ]
        first = [[f"9 {self.noun} in 10", *usual]] * any(usual)
        return TextTable(["row", *(each["label"] for each in shown)], [*first, *rows])

    def _averages(self) -> TextTable:
        rows = []
        for column in self.results:
            numbers = column["yours"], column["mean"], *column["expected"]
            yours, model, *ends = (average_in_words(column, each) for each in numbers)
            averages = [yours, model, " to ".join(dict.fromkeys(ends))]
            rows.append(
                [
                    column["label"],
                    str(column["noted"]),
                    *([""] * 3 if column["kind"] == "text" else averages),
                    column["verdict"],
                ]
            )
        header = ["", "games", "your average", "the model's", "luck allows", "verdict"]
        return TextTable(header, rows, (1, 2, 3))

    def _readings(self, everything: bool) -> TextTable:
        def games(count: float) -> str:
            most = most_games(self.games)
            return f"over {most:,}" if count > most else about(count)

        rows = [
            [
                each["words"],
                percent(max(each["chance"], 1e-9), 0),
                games(each["games"]) * bool(place),
                settings_as_typed(each["set"]),
            ]
            for place, each in enumerate(self.readings)
        ]
        rows[0][1] = percent(min(self.readings[0]["chance"], 1 - 1e-9), 0)  # luck is never ruled out
        shown = [
            row
            for place, (row, each) in enumerate(zip(rows, self.readings, strict=True))
            if everything
            or not each["set"]
            or place < 2
            or (place < PRINTED_READINGS and each["chance"] >= 0.01)
        ]
        if others := len(rows) - len(shown):
            shown.append([f"{counted(others, 'other')}, which --all lists", "", "", ""])
        first = "reading" if self.agrees or self.best_agrees else "nearest reading, though none fits"
        return TextTable([first, "chance", "games to tell from the first", "to type"], shown, (1, 2))

    def footnote(self) -> str:
        share = (
            f"under 1 in {SHEETS // 4:,}" if self.fit < 4 / SHEETS else percent(self.fit, int(self.fit < 0.1))
        )
        return (
            f"Of sheets of the model's own {self.noun}, {share} fit it this badly; at {ALARM:.1%} or less, "
            "the games do not agree. 'Luck allows' is where the average of so many games lies, 19 times "
            "in 20. "
            f"{self.trials:,} {self.noun} for each reading, seed {self.seed}."
        )

    def json_results(self) -> dict[str, Any]:
        keys = (
            "agrees",
            "games",
            "fit",
            "readings",
            "best_agrees",
            "games_needed",
            "not_told",
            "trials",
            "written",
        )
        hidden = "metric", "choices", "bars", "best_bars"
        metrics = {
            each["metric"]: {k: v for k, v in each.items() if k not in hidden} for each in self.results
        }
        return {key: getattr(self, key) for key in keys} | {"metrics": metrics, "rows": self.records()}

    def chart(self, ax: "Axes | None" = None) -> "Sequence[Axes]":
        """Each game on the model's distribution of each result, and the likeliest readings."""
        title = f"{self.system.capitalize()}: {self.lead()}"
        explained = self.agrees or self.best_agrees
        return games_chart(self.frame, self.results, self.readings, explained, title, self.noun, ax)
