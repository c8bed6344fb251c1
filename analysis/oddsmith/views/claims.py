"""A view's estimates in words, and the claims about them that the trials bear out."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from oddsmith_sim.engine import BadInput
from oddsmith_sim.wording import capitalised, listed

from ..analyses.lab import Evidence
from ..render.wording import in_words

MOST_NAMED = 4


class Row(dict[Any, Any]):
    """A row of a frame, by column. As a text, one of the lab's is its estimate: `43.0% (42.9 to 43.1)`.

    The `mean`, from `low` to `high`, is for quoting; every claim goes by the `evidence`."""

    @property
    def evidence(self) -> Evidence:
        if "evidence" not in self:
            raise BadInput("a claim needs a row that the lab gave, with its column `evidence`.")
        found: Evidence = self["evidence"]
        return found

    @property
    def capped(self) -> bool:
        """Whether most of its trials timed out, so that it is no answer."""
        return self.evidence.capped

    def __str__(self) -> str:
        return self.words() if "mean" in self else repr(self)

    def words(self, *, chance: bool = False) -> str:
        """With `chance`, it is in per cent even if the game does not call its metric a chance."""
        ends = self["mean"], self["low"], self["high"]
        if "evidence" not in self:
            return in_words(ends, chance)
        chance, change = chance or self.evidence.is_chance, self.evidence.is_change
        if self.capped:
            return f"an unknown {'amount' if change else 'share' if chance else 'number'} (most timed out)"
        return in_words(ends, chance, signed=change)

    def lean(self, other: "Row | float" = 0) -> int:
        """1 if it is surely above another row or a number; -1 if surely below; 0 if that is not proven."""
        if isinstance(other, Row):
            return _side(*self.evidence.sure(other.evidence))
        return _side(*(end - other for end in self.evidence.sure()))

    def hedged(self) -> str:
        """A change in words, with a warning if there may be none."""
        if self.capped or self.lean():
            return str(self)
        if self.evidence.unchanged:
            return f"{self}, as every trial came out the same"
        return f"{self}, which {'is not proven' if _hint(self, 0) else 'luck could explain'}"


def _side(low: float, high: float) -> int:
    return int(low > 0) - int(high < 0)


def _hint(row: Row, other: Row | float) -> int:
    """As `lean`, by the 95% interval that a sentence quotes. It proves nothing, but must not be denied."""
    if isinstance(other, Row):
        return _side(*row.evidence.likely(other.evidence))
    return _side(row["low"] - other, row["high"] - other)


def rows_of(frame: pd.DataFrame, **values: Any) -> list[Row]:
    """The rows that have these values."""
    for column, value in values.items():
        frame = frame[frame[column] == value]
    return list(map(Row, frame.to_dict("records")))


def row_of(frame: pd.DataFrame, **values: Any) -> Row:
    """The only row that has these values."""
    if len(rows := rows_of(frame, **values)) != 1:
        raise BadInput(f"row_of needs one row, but {len(rows):,} have {values or 'no condition to meet'}.")
    return rows[0]


def sentence(text: str) -> str:
    return f"{capitalised(text)}."


def whether(row: Row, up: str, down: str, other: Row | float = 0, *, asked: int = 1) -> str:
    """The claim `up` if a row is above the `other`, and `down` if below; or why neither can be made.
    The question is whether `up` holds, or with `asked` at -1, `down`."""
    claims = {1: up, -1: down}
    if row.capped or (isinstance(other, Row) and other.capped):
        return f"Too many trials timed out to tell whether {claims[asked]}"
    if sign := row.lean(other):
        return capitalised(claims[sign])
    if sign := _hint(row, other):
        return f"Perhaps {claims[sign]} (it is not proven)"
    if other == 0 and row.evidence.unchanged:
        return f"No change was seen, so these trials cannot tell whether {claims[asked]}"
    return f"Too close to call whether {claims[asked]}"


def _finished(named: Mapping[str, Row]) -> dict[str, Row]:
    return {name: row for name, row in named.items() if not row.capped}


def foremost(named: Mapping[str, Row], does: str, sign: int = 1, *, of: str = "") -> str:
    """Which one `does` something, such as "hits most": the highest, or with a `sign` of -1 the lowest.
    Shares can say what they are `of`."""
    if not (finished := _finished(named)):
        return f"Too many trials timed out to tell which {does}."
    first, *others = sorted(finished, key=lambda name: -sign * named[name]["mean"])
    best, of = named[first], f" of {of}" if of else ""
    rivals = [name for name in others if best.lean(named[name]) != sign]
    does += ", of those that did not mostly time out" * (len(finished) < len(named))
    if not rivals:
        return sentence(f"{first} {does}: {best}{of}")
    if len(rivals) < len(others) and all(named[name]["mean"] == best["mean"] for name in rivals):
        return sentence(f"{listed([first, *rivals], MOST_NAMED, 'or')} {does}: each came to {best}{of}")
    told = [f"{name} at {named[name]}{of}" for name in (first, *rivals)]
    if all(_hint(best, named[name]) == sign for name in rivals):
        close = listed(told[1:], MOST_NAMED - 1, "or")
        return f"Perhaps {first} {does}, at {best}{of}. That is not proven: it could be {close}."
    return f"It is not proven which {does}: {listed(told, MOST_NAMED, 'or')}."


def greatest_change(named: Mapping[str, Row], kind: str, what: str, sign: int = 1) -> str:
    """Which `kind` of thing raises `what` most; or lowers it most, with a `sign` of -1."""
    move, finished = "raise" if sign > 0 else "lower", _finished(named)
    if not finished or any(row.lean() == sign for row in finished.values()):
        return foremost(named, f"{move}s {what} most", sign)
    nearest = max(finished, key=lambda name: sign * named[name]["mean"])
    return (
        f"No {kind} is proven to {move} {what}: {nearest}, for one, changes it by {named[nearest].hedged()}."
    )
