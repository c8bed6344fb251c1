"""A budget as it is shown: in tables, and as a page for a rulebook."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from oddsmith_sim.wording import capitalised

from ...execution.values import (
    settings_as_typed,
)
from ...render.pages import PagePart, Paragraph, RulesPage
from ...render.powers import spaced
from ...render.tables import TextTable
from ...render.wording import LIKELY
from ...stats.intervals import Estimate
from ..costs.forces import Battlefield, force_in_words
from ..costs.page import assumptions, cost_tables, stat_blocks
from ..costs.points import printed
from ..results import Result, Tracked
from .chart import draw

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(kw_only=True)
class Budget(Result):
    columns = ("setting", "band", "up_to")
    costs: dict[str, float] = field(default_factory=dict)
    bands: list[str] = field(default_factory=list)
    limits: dict[str, float] = field(default_factory=dict)
    metric: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    """Of each varied path."""
    rows: list[dict[str, Any]] = field(default_factory=list)
    shown: int = 0
    """The row that is nearest to the scenario as it is."""
    tested: dict[str, dict[str, float]] = field(default_factory=dict)
    """For the scenario's `own` row, and for the `others` together."""
    played: str = ""
    page: str | None = None

    def limit_table(self, with_ranges: bool) -> TextTable:
        cells = []
        for row in self.rows:
            texts, last = list(row["values"]), 0
            for band, limit in row["up_to"].items():
                is_empty = last is None or limit == last
                texts.append("-" if is_empty else "any" if limit is None else printed(limit))
                if with_ranges:
                    ends = row["ranges"][band]
                    texts.append("" if is_empty or not ends else " to ".join(map(printed, ends)))
                last = limit
            cells.append([*texts, "-" if last is None else f"over {printed(last)}"])
        header = list(self.labels.values())
        header += [
            text for band in self.limits for text in (f"{band} up to", "likely range")[: 1 + with_ranges]
        ]
        numbers = [*range(len(self.labels)), *range(len(self.labels), len(header) + 1, 1 + with_ranges)]
        return TextTable([*header, self.bands[-1]], cells, numbers)

    def examples(self, row: Mapping[str, Any]) -> list[list[str]]:
        examples = row["examples"].items()
        return [
            [band, force_in_words(e["force"]), printed(e["points"])] for band, some in examples for e in some
        ]

    def tables(self, everything: bool) -> list[TextTable]:
        costs = [
            (spaced(name), printed(points)) for name, points in sorted(self.costs.items(), key=lambda e: e[1])
        ]
        tables = [self.limit_table(with_ranges=True), TextTable(["name", "points"], costs, [1], "Costs")]
        for row in self.rows if everything else [self.rows[self.shown]]:
            title = "Examples" + f", with {row['setting']}" * bool(row["set"])
            tables.append(TextTable(["band", "force", "points"], self.examples(row), [2], title))
        return tables

    def footnote(self) -> str:
        return f"{self.played}, seed {self.seed}. {LIKELY}"

    def json_results(self) -> dict[str, Any]:
        return {
            name: getattr(self, name)
            for name in ("costs", "rows", "bands", "limits", "metric", "tested", "page")
        }

    def tracked(self) -> Iterator[Tracked]:
        for row in self.rows:
            for band, ends in row["ranges"].items():
                if ends:
                    key = f"{band} up to" + f" at {settings_as_typed(row['set'])}" * bool(row["set"])
                    words = f"the most points that are {band}" + f" with {row['setting']}" * bool(row["set"])
                    yield Tracked(key, words, Estimate(row["up_to"][band], *ends), False)

    def chart(self, ax: "Axes | None" = None) -> "Axes":
        return draw(self.frame, self.title, self.bands, self.labels, self.costs, ax)


def page_of(result: Budget, arena: Battlefield, family: str) -> RulesPage:
    table = result.limit_table(with_ranges=False)
    table = replace(table, header=[capitalised(each.removeprefix("the ")) for each in table.header])
    rule, tested, *notes = result.findings
    opening = f"Add up the points of the {spaced(family)} in a scene, and find the total in the table. {rule}"
    header = [*table.header[: len(result.labels)], *map(capitalised, result.bands)]
    examples = [
        [
            *row["values"],
            *(
                "; or ".join(
                    f"{force_in_words(each['force'])} ({printed(each['points'])})"
                    for each in some[: 1 if result.labels else 2]
                )
                or "-"
                for some in row["examples"].values()
            ),
        ]
        for row in result.rows
    ]
    notes = [tested, *notes, f"{result.played}, seed {result.seed}."]
    return RulesPage(
        f"Encounter budget: {spaced(family)}",
        [
            PagePart(
                above=[Paragraph("", opening)], tables=[table, *cost_tables(arena.market, result.costs)]
            ),
            PagePart("Examples, with their points", tables=[TextTable(header, examples)], is_small=True),
            *stat_blocks(arena.scenario, arena.market, result.costs),
            assumptions(arena.scenario, arena.market, list(result.labels), notes),
        ],
    )
