"""`oddsmith weights` and `oddsmith rulings`."""

from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import oddsmith

from ..values import written
from .answers import VERDICTS, change_cells, print_answer, print_answer_json
from .options import OUTPUT, SOURCE, TRIALS, Output, ScenarioName, Source, Trials

if TYPE_CHECKING:
    import pandas as pd

PRINTED_PATHS = 15

Metric = Annotated[str | None, Parameter(help="A column or a condition. Default: the game's main one.")]
Only = Annotated[
    list[str] | None, Parameter(help="Only the values at or under this path, such as party.*.shoot.")
]
Everything = Annotated[bool, Parameter(name="--all", help="Print the values that matter least as well.")]


def weights(
    scenario: ScenarioName,
    /,
    *,
    metric: Metric = None,
    only: Only = None,
    everything: Everything = False,
    source: Source = SOURCE,
    trials: Trials = TRIALS,
    output: Output = OUTPUT,
) -> None:
    """What is one point of each stat worth? Plays 20,000 trials for each step up and down."""
    loaded = source.load(scenario)
    output.check()
    with trials.keywords() as keywords:
        frame = oddsmith.weights(loaded, metric, only=only, **keywords)
    output.save(frame, lambda: oddsmith.charts.weights(frame))
    _print(frame, output.json, everything or bool(only))


def rulings(
    scenario: ScenarioName,
    /,
    *,
    metric: Metric = None,
    only: Only = None,
    everything: Everything = False,
    source: Source = SOURCE,
    trials: Trials = TRIALS,
    output: Output = OUTPUT,
) -> None:
    """Which unclear rule or assumption matters most? Plays 20,000 trials for each other reading."""
    loaded = source.load(scenario)
    output.check()
    with trials.keywords() as keywords:
        frame = oddsmith.rulings(loaded, metric, only=only, **keywords)
    output.save(frame, lambda: oddsmith.charts.rulings(frame))
    _print(frame, output.json, everything or bool(only))


def _print(frame: "pd.DataFrame", json: bool, everything: bool) -> None:
    from ..questions.answers import UNCHANGED, UNSEEN, moving

    if json:
        print_answer_json(frame, rows=frame.to_dict("records"))
        return
    paths = list(frame["path"].unique())
    shown = paths if everything else moving(frame)[:PRINTED_PATHS]
    rows = []
    for row in frame[frame["path"].isin(shown)].to_dict("records"):
        _, after, *change = change_cells(row)
        # A change that did nothing had fewer trials, so its mean would seem to differ from today's.
        after = "same" if row["verdict"] in (UNSEEN, UNCHANGED) else after
        rows.append((row["path"], written(row["value"]), written(row["to"]), after, *change, row["verdict"]))
    header = ["path", "from", "to", frame["label"].iloc[0], "change", "likely range", "verdict"]
    print_answer(frame, header, rows, right={3, 4}, left_out=len(paths) - len(shown), footnote=VERDICTS)
