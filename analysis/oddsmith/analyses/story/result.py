"""A story, as its readers get it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from oddsmith_sim.engine import framed
from oddsmith_sim.wording import capitalised, plural, singular

from ...render.cells import Part
from ...render.retyping import in_python, in_python_html
from ...render.tables import TextTable
from ...render.wording import LIKELY, figures, percent
from ...stats.intervals import Estimate
from ..results import Result, Tracked
from .chart import all_charts, one_chart, rows_of
from .telling import DEEDS, EXAMPLES, LEFT_OUT, LENGTH, REACHED, SCENES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLUMNS = ("topic", "measure", "scene", "turn", "who", "split", "mean", "low", "high")
SHOWN_ROWS, SHOWN_PARTS = 8, 3
_WHOM = {"actor": "by whom", "target": "to whom"}


@dataclass(kw_only=True)
class Tale(Result):
    columns = COLUMNS
    charts: list[dict[str, Any]]
    """Each has a `topic`, a `title`, a `sentence`, and the `measures` of its rows."""
    parts: list[dict[str, Any]] = field(default_factory=list)
    examples: list[dict[str, Any]] = field(default_factory=list)
    costs: list[str] = field(default_factory=list)
    """The measures that the table of scenes shows."""
    turn: str = "turn"
    winning: str = ""
    trials: int = 0
    followed: dict[str, int] = field(default_factory=dict)
    """How many trials were played on to see a `comeback`, and when they are `decided`."""

    def tables(self, everything: bool) -> list[TextTable]:
        topics = (SCENES, DEEDS, LEFT_OUT, EXAMPLES)
        return [table for topic in topics for table in self.tables_of(topic, everything)]

    def tables_of(self, topic: str, everything: bool) -> list[TextTable]:
        if topic == SCENES:
            return [self._scenes()] if len(self.parts) > 1 else []
        if topic == EXAMPLES:
            rows = [(each["name"], str(each["trial"]), each["about"]) for each in self.examples]
            note = f"What counts as a win: {self.winning}." * bool(self.winning)
            return [TextTable(["", "trial", "how it goes"], rows, [1], "To replay", note=note)]
        charts = (each for each in self.charts if (each["topic"], each["kind"]) == (topic, "bars"))
        # The sentence has said all of a single bar.
        tables = (self._bars(each) for each in charts if rows_of(self.frame, each)["who"].count() > 1)
        return [table if everything else table.cut(SHOWN_ROWS) for table in tables]

    def _scenes(self) -> TextTable:
        found = {(row["scene"], row["measure"]): _estimate(row) for row in self._rows(SCENES)}
        rows = [
            [
                f"{part['part']}. {part['about']}".removesuffix(". "),
                percent(found[part["part"], REACHED].mean),
                *(
                    f"{found[part['part'], measure].mean:.{1 if measure == LENGTH else 2}f}"
                    for measure in (LENGTH, *self.costs)
                ),
            ]
            for part in self.parts
            if (part["part"], REACHED) in found
        ]
        header = ["scene", REACHED, plural(self.turn), *self.costs]
        return TextTable(header, rows, range(1, len(header)), "Scene by scene, for those that get there")

    def _rows(self, topic: str) -> list[dict[Any, Any]]:
        return self.frame[self.frame["topic"] == topic].to_dict("records")

    def _bars(self, chart: dict[str, Any]) -> TextTable:
        rows = rows_of(self.frame, chart).dropna(subset="who")
        parts: dict[Any, dict[str, str]] = {}
        for row in rows.dropna(subset="split").to_dict("records"):
            parts.setdefault(row["who"], {})[row["split"]] = figures(_estimate(row), False)[0]
        cells = []
        for row in rows[rows["split"].isna()].to_dict("records"):
            mean, low, high = figures(_estimate(row), False)
            own = parts.get(row["who"], {})
            told = [f"{part} ({figure})" if len(own) > 1 else part for part, figure in own.items()]
            most = ", ".join(told[:SHOWN_PARTS]) + ", ..." * (len(own) > SHOWN_PARTS)
            cells.append(
                [row["who"], mean if row["mean"] else "0", f"{low} to {high}", *[most] * bool(parts)]
            )
        split = _WHOM.get(chart["split"], "of which")
        header = ["", f"per {singular(self.noun)}", "likely range", *[split] * bool(parts)]
        return TextTable(header, cells, [1], chart["title"])

    def footnote(self) -> str:
        replay = (
            f"To read an example, give `oddsmith replay` the scenario, --seed {self.seed} and its --trial."
        )
        return f"{self._played('--trials')} {replay}"

    def _foot_html(self) -> str:
        replay = f"To read an example: oddsmith.replay(scenario, trial=NUMBER, seed={self.seed})."
        return f"<small>{escape(self._played('trials'))} {replay}</small>"

    def _played(self, option: str) -> str:
        told = f"{self.trials:,} {self.noun}, seed {self.seed}."
        if self.followed:
            told += (
                f" {self.followed['comeback']:,} of them were played on with fresh dice to find comebacks, "
                f"and {self.followed['decided']:,} to see when they are decided; more {option} follow more."
            )
        return f"{told} {LIKELY}"

    def json_results(self) -> dict[str, Any]:
        rows = [{key: value for key, value in row.items() if not pd.isna(value)} for row in self.records()]
        facts = {"trials": self.trials, "followed": self.followed, "parts": self.parts}
        return facts | {"examples": self.examples, "rows": rows}

    def tracked(self) -> Iterable[Tracked]:
        for row in self._rows(SCENES):
            if row["measure"] in (LENGTH, *self.costs[:1]):
                words = f"{row['measure']} of scene {row['scene']}"
                yield Tracked(
                    f"scene {row['scene']}: {row['measure']}", capitalised(words), _estimate(row), False
                )

    def under_a_cell(self) -> Iterator[Part]:
        """Each sentence has its own chart."""
        told = {in_python(each["sentence"]) for each in self.charts}
        notes = (note for note in self.findings if in_python(note) not in told)
        yield framed("".join(f"<p>{in_python_html(note)}</p>" for note in notes))
        for each in self.charts:
            title = f"<b>{escape(each['title'])}.</b> " * (not each["sentence"].startswith(each["title"]))
            yield framed(f"<p>{title}{in_python_html(each['sentence'])}</p>")
            if each["kind"] and len(rows_of(self.frame, each)):
                yield partial(one_chart, self.frame, each, self.noun, self.turn)
        yield self._figures_html()

    def chart(self, ax: "Axes | None" = None) -> Sequence["Axes"]:
        """All its charts, each under its sentence. Give it some of the rows for fewer."""
        return all_charts(self.frame, self.charts, self.title, self.noun, self.turn, ax)


def _estimate(row: dict[Any, Any]) -> Estimate:
    return Estimate(row["mean"], row["low"], row["high"])
