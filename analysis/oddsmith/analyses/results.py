"""The typed result of an analysis. A user gets its DataFrame, with the other fields as `attrs`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from html import escape
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import pandas as pd

from oddsmith_sim.engine import Replay, framed, html_table
from oddsmith_sim.wording import capitalised, singular

from ..render.cells import Part, folded, show
from ..render.retyping import in_python, in_python_html
from ..render.tables import TextTable
from ..render.wording import LIKELY
from ..stats.intervals import Estimate
from .conclusions import Conclusion

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NOTEBOOK_ROWS, FOLDED_ROWS = 15, 60


@dataclass(kw_only=True)
class Framed:
    """A frame, and facts about it. These are plain data, to be saved with it, unless they have no `repr`."""

    frame: pd.DataFrame = field(repr=False)
    columns: ClassVar[tuple[str, ...]] = ()
    """Those by which such a frame is known."""

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        """From a frame that a user was given, or from some of its rows."""
        known = {each.name for each in fields(cls) if each.repr}
        return cls(frame=frame, **{str(key): fact for key, fact in frame.attrs.items() if key in known})

    @classmethod
    def fits_frame(cls, frame: object) -> bool:
        needed = (each.name for each in fields(cls) if each.repr and each.default is each.default_factory)
        return (
            isinstance(frame, pd.DataFrame)
            and not frame.empty
            and set(cls.columns) <= set(frame)
            and set(needed) <= set(frame.attrs)
        )

    def facts(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.repr}

    def for_python(self) -> pd.DataFrame:
        frame = self.frame.copy(deep=False)
        frame.attrs = self.frame.attrs | self.facts()
        return frame

    def records(self) -> list[dict[Any, Any]]:
        return self.frame.to_dict("records")

    def chart(self, ax: "Axes | None" = None) -> "Axes | Sequence[Axes]":
        raise NotImplementedError


class Tracked(NamedTuple):
    """A figure that a later report is held against."""

    key: str
    """By which a stored baseline knows it, so it never changes."""
    words: str
    estimate: Estimate
    is_chance: bool
    signed: bool = False


@dataclass(kw_only=True)
class Result(Framed):
    """All that the command line, a report and a notebook show of an analysis. A subclass adds its own facts,
    its `chart`, and `tables` that read better than the bare frame."""

    title: str = ""
    findings: list[str] = field(default_factory=list)
    system: str = ""
    noun: str = "trials"
    seed: int | None = None
    subject: str = field(default="", repr=False)
    """The scenario, as the user named it."""
    replays: Sequence[Replay] = field(default=(), repr=False)
    conclusion: Callable[[], Conclusion | None] | None = field(default=None, repr=False)
    """Gives what it asserts, for a report to try under the other readings. None if it played no trials."""
    formulas: dict[str, str] = field(default_factory=dict, repr=False)
    """Each metric that is a formula, written with signs and labels."""
    small_print: ClassVar[str] = ""
    is_mainly_tables: ClassVar[bool] = False
    """If so, a notebook shows those in place of its chart."""

    def lead(self) -> str:
        """The whole answer in a few words, if it has one."""
        return ""

    def heading(self) -> str:
        return self.title

    def sentences(self) -> list[str]:
        """Those that follow the lead."""
        return self.findings

    def tables(self, everything: bool) -> list[TextTable]:
        """A long one is cut short, unless `everything` is asked for."""
        return [TextTable.of(self.frame)]

    def to_paste(self) -> str:
        """A line that a terminal must not wrap."""
        return ""

    def footnote(self) -> str:
        if "trials" not in self.frame:
            return ""
        least, most = self.frame["trials"].min(), self.frame["trials"].max()
        played = f"{most:,}" if least == most else f"{least:,} to {most:,}"
        told = f"{played} {singular(self.noun) if most == 1 else self.noun} each, seed {self.seed}. {LIKELY}"
        return f"{told} {self.small_print}".strip()

    def closing(self) -> str:
        """The last line."""
        return ""

    def json(self) -> dict[str, Any]:
        about = {"system": self.system, "seed": self.seed, "title": self.title, "findings": self.findings}
        return about | self.json_results()

    def json_results(self) -> dict[str, Any]:
        return {"rows": self.records()}

    def tracked(self) -> Iterable[Tracked]:
        return ()

    def key_of(self, row: Mapping[Any, Any]) -> str:
        """A row's metric, as the keys of `tracked` have it."""
        return self.formulas.get(row["metric"], str(row["label"]))

    def exit_code(self) -> int:
        return 0

    def to_save(self) -> pd.DataFrame:
        """For `--out`."""
        return super().for_python()

    def picture(self) -> "Axes | Sequence[Axes]":
        """For `--chart`, and a report."""
        return self.chart()

    def prose(self) -> list[str]:
        """The lead and the sentences."""
        return [*([f"{capitalised(lead)}."] if (lead := self.lead()) else []), *self.sentences()]

    def for_python(self) -> pd.DataFrame:
        frame = ResultFrame(self.frame)
        frame.attrs, frame._made_as = self.frame.attrs | self.facts(), (type(self), list(frame))
        return frame

    def html(self) -> str:
        return framed(self._answer_html() + self._tables_html(NOTEBOOK_ROWS) + self._foot_html())

    def under_a_cell(self) -> Iterable[Part]:
        """The answer and its chart, with the tables a click away."""
        if self.is_mainly_tables or type(self).chart is Framed.chart:
            return [self.html()]
        return [framed(self._answer_html()), self.chart, self._figures_html()]

    def _answer_html(self) -> str:
        items = "".join(f"<li>{in_python_html(sentence)}</li>" for sentence in self.prose())
        return f"<p><b>{escape(self.heading())}</b></p><ul>{items}</ul>"

    def _tables_html(self, rows: int) -> str:
        parts = []
        for table in (each.cut(rows) for each in self.tables(everything=False) if each.rows):
            parts += [f"<p><b>{escape(table.title)}</b></p>"] * bool(table.title)
            parts.append(html_table(table.header, [list(map(in_python, row)) for row in table.rows]))
            parts += [f"<p>... and {table.left_out}</p>"] * bool(table.left_out)
            parts += [f"<p>{in_python_html(table.note)}</p>"] * bool(table.note)
        return "".join(parts)

    def _foot_html(self) -> str:
        closing = f"<p>{in_python_html(self.closing())}</p>" * bool(self.closing())
        return f"<small>{in_python_html(self.footnote())}</small>{closing}"

    def _figures_html(self) -> str:
        tables = self._tables_html(FOLDED_ROWS)
        return framed(folded("The figures", tables) * bool(tables) + self._foot_html())


class ResultFrame(pd.DataFrame):
    """Reads well in a notebook. Anything made from one is a plain DataFrame."""

    _metadata = ["_made_as"]
    _made_as: tuple[type[Result], list[Any]]

    def _as_made(self) -> Result | None:
        """None if the user has changed it."""
        kind, columns = self._made_as
        return None if list(self) != columns or (self.empty and not kind.fits_frame(self)) else kind.of(self)

    def _repr_html_(self) -> str | None:
        made = self._as_made()
        return made.html() if made else pd.DataFrame(self).to_html(max_rows=NOTEBOOK_ROWS)

    def _ipython_display_(self) -> None:
        made = self._as_made()
        show(made.under_a_cell() if made else [self._repr_html_() or ""])
