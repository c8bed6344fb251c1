"""The exact distance of scatter, from the same chart that the rules read."""

from collections import defaultdict
from fractions import Fraction
from itertools import accumulate
from typing import TYPE_CHECKING

from ..engine import odds
from .scenario import Scatter

if TYPE_CHECKING:
    import pandas as pd


def distances(scenario: Scatter, level: int) -> dict[int, Fraction]:
    """The chance of each number of inches."""
    direct = Fraction(min(scenario.direct_on, scenario.direct_die), scenario.direct_die)
    direct *= scenario.may_hit_directly(level)
    found: dict[int, Fraction] = defaultdict(Fraction, {0: direct})
    for inches, chance in odds(scenario.chart.at(level)).items():
        found[max(0, inches)] += (1 - direct) * chance
    return found


def tables(scenario: Scatter) -> dict[str, "pd.DataFrame"]:
    import pandas as pd

    levels = {level: distances(scenario, level) for level in range(scenario.max_level + 1)}
    inches = range(1 + max(n for found in levels.values() for n, chance in found.items() if chance))
    exactly = {
        f"level_{level}": [found.get(n, Fraction(0)) for n in inches] for level, found in levels.items()
    }

    def frame(title: str, columns: dict[str, list[Fraction]]) -> pd.DataFrame:
        made = pd.DataFrame({"inches": inches} | {name: list(map(float, c)) for name, c in columns.items()})
        made.attrs = {"title": title, "chances": list(columns)}
        return made

    summary = pd.DataFrame(
        [
            (
                level,
                str(scenario.chart.at(level)),
                float(found[0]),
                float(sum(n * p for n, p in found.items())),
            )
            for level, found in levels.items()
        ],
        columns=["level", "dice", "direct_hit", "mean_inches"],
    )
    summary.attrs = {
        "title": f"Scatter at each level; this scenario is at level {scenario.final_level()}",
        "chances": ["direct_hit"],
    }
    return {
        "levels": summary,
        "distance": frame("The chance of landing just so many inches off, by level", exactly),
        "within": frame(
            "The chance of landing within so many inches, by level",
            {name: list(accumulate(chances)) for name, chances in exactly.items()},
        ),
    }
