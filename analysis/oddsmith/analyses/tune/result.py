"""A tuning's answer: the settings that fit, or the nearest, beside today's."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypedDict

from oddsmith_sim.wording import capitalised, listed

from ...execution.values import spoken, written
from ...io.shells import quoted
from ...render.tables import TextTable
from ...render.wording import LIKELY, row_in_words
from ...suites.commands import as_typed, assignments
from ..across import Retried
from ..estimates import Row, subject_of
from .chart import band_of, draw, is_sought, target_in_words

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_UNMOVED = 6
"""With more stats than this, the table lists only those that move."""
MARKS = {"pass": "", "fail": " miss", "undecided": " on the edge", "timed out": " timed out"}


class Solution(TypedDict):
    set: dict[str, Any]
    changes: dict[str, Any]
    change: float


class Today(TypedDict):
    set: dict[str, Any]
    targets: list[dict[str, Any]]


@dataclass(kw_only=True)
class Tuning(Retried):
    columns = ("solution", "target")
    fits: bool
    solutions: list[Solution]
    nearest: list[Solution]
    today: Today
    names: dict[str, str] = field(default_factory=dict)
    """Of the paths, in the game's words."""
    words: dict[str, dict[str, str]] = field(default_factory=dict)
    """By path, and by the value as it is typed: "the hulk's Body at 4 in place of 6"."""
    values: dict[str, dict[str, str]] = field(default_factory=dict)
    """Likewise, for a table, each value that is not said as it is typed."""
    edits: list[str] = field(default_factory=list)
    """What to do to which file or cell, to have the first answer."""
    too_close: list[dict[str, Any]]
    out_of_reach: list[str]
    out_of_play: list[str]
    left_out: list[str]
    """The known misses of a suite."""
    settings: int
    tried: int
    refused: int
    thorough: bool
    trials: int
    targets_given: int | None = None
    """With `--across`, each has a row for each of its cases."""
    written: str | None = None
    sought: dict[str, str] | None = None
    """The `end`, "most" or "least", and the `label` of a metric that was taken as far as it goes."""
    redrawn: dict[str, list[str]] = field(default_factory=dict)
    """Each row of a roll table whose edges were varied: its rolls today, and with each setting."""

    def _shown(self) -> list[tuple[Solution, list[Row]]]:
        """Each setting in the frame, with its rows."""
        every, groups = [*self.solutions, *self.nearest], self.frame.groupby("solution")
        return [(every[rows["solution"].iloc[0] - 1], list(rows.to_dict("records"))) for _, rows in groups]

    def _moves(self, changes: dict[str, Any]) -> list[str]:
        return [
            self.words.get(path, {}).get(written(to)) or f"{self.names.get(path, path)} at {spoken(to)}"
            for path, to in changes.items()
        ]

    def _value(self, path: str, value: Any) -> str:
        return self.values.get(path, {}).get(written(value)) or as_typed(value)

    def heading(self) -> str:
        return f"Tuning {self.title}"

    def lead(self) -> str:
        count = sum(not is_sought(row) for row in self.today["targets"])
        given = self.targets_given or count
        targets = "the target" if given == 1 else "both targets" if given == 2 else f"all {given} targets"
        targets += " in every case" * (given < count)
        if not self.fits:
            wanted = f"meets {targets}" if count else "gives an answer"
            return f"no setting {'' if self.thorough else 'that was tried '}{wanted}"
        if self.sought:
            moves = self._moves(self.solutions[0]["changes"])
            end = "highest" if self.sought["end"] == "most" else "lowest"
            among = " and ".join(
                ["were followed up"] * (not self.thorough) + [f"meet {targets}"] * bool(count)
            )
            subject = subject_of(next(filter(is_sought, self.today["targets"])))
            is_worst = len(self.today["targets"]) - count > 1
            return (
                f"of the settings that {among}, " * bool(among)
                + f"{subject}{' in its worst case' * is_worst} is {end} "
                + (f"with {listed(moves)}" if moves else "as it is")
            )
        if not (moves := self._moves(self.solutions[0]["changes"])):
            return f"it meets {targets} as it is"
        return (
            f"the smallest change {'' if self.thorough else 'found '}that meets {targets} is {listed(moves)}"
        )

    def tables(self, everything: bool) -> list[TextTable]:
        solutions, found = zip(*self._shown(), strict=True)
        rows = [
            [
                self.names[path],
                "",
                self._value(path, now),
                *(self._value(path, each["changes"].get(path, "same")) for each in solutions),
            ]
            for path, now in self.today["set"].items()
            if everything
            or len(self.names) <= MOST_UNMOVED
            or any(path in each["changes"] for each in solutions)
        ]
        for today, *others in zip(self.today["targets"], *found, strict=True):
            cells = (row_in_words(row) + MARKS[row["verdict"]] for row in (today, *others))
            rows.append([target_in_words(today), band_of(today), *cells])
        first, then = ("answer", "next" if self.sought else "or") if self.fits else ("nearest", "next")
        columns = ["today", first, *[then] * (len(solutions) - 1)]
        numbers = [0, *self.frame["solution"].unique()]
        rolls = [[row, *(each[number] for number in numbers)] for row, each in self.redrawn.items()]
        return [TextTable(["", "target", *columns], rows), *[TextTable(["", *columns], rolls)] * bool(rolls)]

    def to_paste(self) -> str:
        changes = self.solutions[0]["changes"] if self.fits else {}
        return "To try it: " + " ".join(map(quoted, assignments("--set", changes))) if changes else ""

    def sentences(self) -> list[str]:
        told = [f"To keep it, {'; '.join(self.edits)}."] * bool(self.edits and not self.written)
        told += self.findings
        if self.too_close:
            close = "; ".join(listed(self._moves(changes)) or "no change" for changes in self.too_close)
            told.append(
                f"Too near the edge of a band to call, though a finer --precision may settle it: {close}."
            )
        missed = (row for row in self.today["targets"] if row["verdict"] != "pass")
        stuck = [target_in_words(row) for row in missed if row["target"] in self.out_of_reach]
        told += [
            f"No varied stat is in the scenario of '{name}', so no setting can mend it." for name in stuck
        ]
        if not self.fits and set(self.out_of_play) == set(self.today["set"]):
            told.append("Let another stat move: `oddsmith weights` shows which matter.")
        elif not (self.fits or stuck):
            told.append(
                "Widen a range or a band, or let another stat move: `oddsmith weights` shows which matter."
            )
        if self.left_out:
            told.append(f"Known misses, left out unless you add --known-misses: {'; '.join(self.left_out)}.")
        return told

    def footnote(self) -> str:
        refused = f" ({self.refused:,} not allowed by the game)" if self.refused else ""
        tried = f"Tried {self.tried:,} of {self.settings:,} settings{refused}"
        if not self.trials:
            return f"{tried}. The figures are exact."
        return (
            f"{tried} in {self.trials:,} trials. The figures are from fresh dice, seed {self.seed}. {LIKELY}"
        )

    def json(self) -> dict[str, Any]:
        def metrics(rows: Sequence[Row]) -> dict[str, Any]:
            keys = "mean", "low", "high", "verdict", "trials"
            return {row["target"]: {key: row[key] for key in keys} for row in rows}

        found = [{**solution, "metrics": metrics(rows)} for solution, rows in self._shown()]
        today = {"set": self.today["set"], "metrics": metrics(self.today["targets"])}
        return self.facts() | {"solutions" if self.fits else "nearest": found, "today": today}

    def exit_code(self) -> int:
        return int(not self.fits)

    def chart(self, ax: "Axes | None" = None) -> Sequence["Axes"]:
        """A panel for each target: those missed today come first."""
        title = capitalised(self.lead()) + "; these are the nearest" * (not self.fits)
        moves = [self._moves(solution["changes"]) for solution, _ in self._shown()]
        return draw(self.frame, self.today["targets"], moves, title, ax)
