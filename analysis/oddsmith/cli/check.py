"""`oddsmith check`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import oddsmith
from oddsmith_sim.wording import capitalised

from ..render.terminal import print_json, print_text
from ..render.wording import printable
from ..reporting.check import Checked
from ..suites.reading import load_suite
from .options import MACHINE, OUTPUT, PLUGINS, Count, Machine, Output, Plugins

SuiteName = Annotated[Path, Parameter(help="The suite's file, or its folder. Default: balance.toml.")]
STYLES = {"pass": "bold blue", "fail": "bold red", "undecided": "bold yellow", "known miss": "bold magenta"}


def check(
    suite: SuiteName = Path("balance.toml"),
    /,
    *,
    max_trials: Annotated[Count, Parameter(alias="--trials")] = None,
    junit: Path | None = None,
    baseline: Path | None = None,
    plugins: Plugins = PLUGINS,
    machine: Machine = MACHINE,
    output: Output = OUTPUT,
) -> int:
    """Does the game still meet my targets? Exits with 1 if one fails, or 3 if one is undecided.

    Parameters
    ----------
    max_trials
        The trials at which a target is undecided. Default: the suite's, or 1,000,000.
    junit
        Save the verdicts as JUnit XML, for a CI service.
    baseline
        An earlier report's results.json: say which defaults the game has changed since. Default:
        baseline.json, beside the suite.
    """
    plugins.load_plugins()
    targets = load_suite(suite)
    output.check()
    with machine.keywords() as keywords:
        verdicts = oddsmith.check(targets, max_trials=max_trials, junit=junit, baseline=baseline, **keywords)
    checked = Checked.of(verdicts)
    output.save(checked.for_python, checked.chart)
    if output.json:
        print_json(checked.facts() | {"targets": checked.records()})
        return checked.exit_code
    print_text(checked.heading, "bold")
    for each in checked.new_defaults:
        print_new_defaults(each["message"], each["lines"])
    for row in checked.records():
        print_text()
        print_text(f"{row['verdict'].upper():<11} {row['name']}", STYLES[row["verdict"]])
        lines = {"": capitalised(row["message"]), "Why: ": row["why"], "What to change: ": row["change"]}
        for lead, text in lines.items():
            if text:
                print_text(f"{'':<11} {lead}{text}")
        if row["mend"]:  # not wrapped, so that it can be pasted
            print(printable(f"{'':<11} To look for other ways: {row['mend']}"))
    return checked.exit_code


def print_new_defaults(message: str, lines: str) -> None:
    print_text()
    print_text(message)
    for line in lines.splitlines():
        print(printable(f"  {line}"))
