"""`oddsmith run`."""

from typing import TYPE_CHECKING, Any

import oddsmith

from ..intervals import Estimate
from ..wording import figures
from .options import OUTPUT, SOURCE, TRIALS, Output, ScenarioName, Source, Trials
from .output import print_json, print_table, print_text, say

if TYPE_CHECKING:
    import pandas as pd

CHARTED_TRIALS = 1_000_000


def run(
    scenario: ScenarioName,
    /,
    *,
    metric: list[str] | None = None,
    detail: bool = False,
    source: Source = SOURCE,
    trials: Trials = TRIALS,
    output: Output = OUTPUT,
) -> None:
    """What happens, how often? Plays 100,000 trials unless told otherwise; --out saves a row for each.

    Parameters
    ----------
    metric
        A column or a condition, such as "turns<=12 and infected=0". It comes first, and --precision
        holds for it.
    detail
        Add the columns of single characters or units.
    """
    loaded = source.load(scenario)
    output.check(trials.trials or 0)
    remarks = loaded.simulator.remarks
    for remark in remarks(loaded) if remarks else ():
        say(f"note: {remark}")
    with trials.keywords() as keywords:
        summary = oddsmith.run(loaded, metric=metric, detail=detail, **keywords)
        if output.out or output.chart:
            played = summary.attrs["trials"]
            output.check(played)
            same: dict[str, Any] = {
                **keywords,
                "precision": None,
                "trials": played if output.out else min(played, CHARTED_TRIALS),
            }
            rows = oddsmith.simulate(loaded, detail=detail, **same)
            output.save(rows, lambda: oddsmith.charts.distributions(oddsmith.distributions(rows)))
    if output.json:
        metrics = summary[["mean", "low", "high"]].to_dict("index")
        print_json(
            {key: summary.attrs[key] for key in ("system", "trials", "seed", "timed_out")}
            | {"metrics": metrics}
        )
    else:
        print_summary(scenario, summary)


def print_summary(name: str, summary: "pd.DataFrame") -> None:
    noun, played, timed_out = (summary.attrs[key] for key in ("noun", "trials", "timed_out"))
    rows = []
    for metric, row in summary.iterrows():
        mean, low, high = figures(Estimate(row["mean"], row["low"], row["high"]), row["is_chance"])
        rows.append((row["label"], mean + "%" * row["is_chance"], f"{low} to {high}", metric))
    label, mean, interval, _ = rows[0]
    lead = f"{label} in {mean} of {noun}" if summary["is_chance"].iloc[0] else f"{label}: {mean} on average"
    print_text(f"{name}: {lead}, {interval}", "bold")
    print_text()
    print_table(["", "average", "likely range", "metric"], rows, right={1})
    print_text()
    print_text(f"{played:,} {noun}, seed {summary.attrs['seed']}. A likely range is a 95% interval.", "dim")
    if timed_out:
        print_text(
            f"{timed_out:,} of the {played:,} {noun} timed out: they hit the cap on their length undecided. "
            "A time-out is neither a win nor a loss.",
            "bold",
        )
