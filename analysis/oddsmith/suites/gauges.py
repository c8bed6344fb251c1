"""Where a target's band and interval lie along a line, for the chart and the page alike."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple


class Gauge(NamedTuple):
    """Each is a share of the line's length."""

    band_low: float
    band_high: float
    low: float
    mean: float
    high: float


def gauge(row: Mapping[Any, Any]) -> Gauge:
    """For a row of `check`. Each has a scale of its own, with room on both sides."""
    points = [float(row[name]) for name in Gauge._fields]
    finite = [point for point in points if math.isfinite(point)]
    margin = 0.2 * (max(finite) - min(finite)) or 1.0
    start, length = min(finite) - margin, max(finite) - min(finite) + 2 * margin
    return Gauge(*(min(1.0, max(0.0, (point - start) / length)) for point in points))
