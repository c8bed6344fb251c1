"""How often each value comes up, in a summary that can be merged and that stays small."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

MAX_BINS = 4096
USUAL = 0.9


@dataclass(frozen=True, eq=False)
class Histogram:
    """A bin for each value, in order. Past `MAX_BINS`, values that differ only in their last binary digits
    share one, so the bins are the same however the values were split up and merged."""

    lows: NDArray[np.float64]
    highs: NDArray[np.float64]
    """The least and the most that fell in each bin."""
    counts: NDArray[np.int64]
    dropped: int = 0
    """The binary digits that are not told apart."""

    @classmethod
    def of(cls, values: NDArray[Any]) -> Self:
        if values.dtype == np.bool_:
            hits = np.count_nonzero(values)
            least, counts = 0, np.array([len(values) - hits, hits])
        elif values.dtype.kind == "i" and int(values.max()) - (least := int(values.min())) < MAX_BINS:
            counts = np.bincount(values.astype(np.intp) - least)
        else:
            numbers, counts = np.unique(values.astype(np.float64) + 0.0, return_counts=True)  # never -0.0
            return cls._binned(numbers, numbers, counts, 0)
        seen = np.flatnonzero(counts)
        numbers = seen.astype(np.float64) + least
        return cls(numbers, numbers, counts[seen])

    @classmethod
    def _binned(cls, lows: NDArray[Any], highs: NDArray[Any], counts: NDArray[Any], dropped: int) -> Self:
        """Of bins in order, which may overlap."""
        bits = lows.view(np.uint64)
        steps = bits[1:] ^ bits[:-1]  # its highest digit is the one that parts two neighbours
        if len(steps) >= MAX_BINS:
            dropped = max(dropped, int(np.partition(steps, -MAX_BINS)[-MAX_BINS]).bit_length())
        starts = np.flatnonzero(np.append(True, steps >> np.uint64(dropped)))
        return cls(lows[starts], np.maximum.reduceat(highs, starts), np.add.reduceat(counts, starts), dropped)

    def __add__(self, other: Self) -> Self:
        if not (self.dropped or other.dropped) and np.array_equal(self.lows, other.lows):
            return type(self)(self.lows, self.highs, self.counts + other.counts)
        lows, highs = np.append(self.lows, other.lows), np.append(self.highs, other.highs)
        order, counts = np.argsort(lows, kind="stable"), np.append(self.counts, other.counts)
        return self._binned(lows[order], highs[order], counts[order], max(self.dropped, other.dropped))

    @property
    def count(self) -> int:
        return int(self.counts.sum())

    def usual(self, share: float = USUAL) -> tuple[float, float]:
        """The narrowest range that leaves at most half of the rest on each side. Both ends were seen."""
        outside, so_far = int(round((1 - share) / 2, 9) * self.count), self.counts.cumsum()
        first, last = np.searchsorted(so_far, [outside + 1, self.count - outside])
        return float(self.lows[first]), float(self.highs[last])

    def at_least(self, share: float) -> dict[float, int]:
        """The count of each single value that has that share."""
        chosen = (self.lows == self.highs) & (self.counts >= share * self.count)
        return dict(zip(self.lows[chosen].tolist(), self.counts[chosen].tolist(), strict=True))
