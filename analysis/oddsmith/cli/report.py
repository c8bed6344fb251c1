"""`oddsmith report`."""

from dataclasses import asdict
from pathlib import Path

import oddsmith

from ..render.terminal import print_json, print_text
from ..reporting.check import Checked
from .check import SuiteName, print_new_defaults
from .options import MACHINE, PLUGINS, Count, Json, Machine, Plugins

PRINTED_CHANGES = 10


def report(
    suite: SuiteName = Path("balance.toml"),
    /,
    *,
    out: Path | None = None,
    baseline: Path | None = None,
    trials: Count = None,
    skip_readings: bool = False,
    plugins: Plugins = PLUGINS,
    machine: Machine = MACHINE,
    json: Json = False,
) -> None:
    """Show me everything: a page, a Markdown version and results.json. Exits with 0 whatever the verdicts.

    Parameters
    ----------
    out
        The report's folder. Default: report, beside the suite.
    baseline
        An earlier report's folder, or its results.json: show what has moved since.
    trials
        For every section, in place of the suite's. Few make a quick draft. The verdicts stay the same.
    skip_readings
        Do not mark what rests on a reading. It saves time.
    """
    plugins.load_plugins()
    with machine.keywords() as keywords:
        built = oddsmith.report(
            suite, out, baseline=baseline, trials=trials, skip_readings=skip_readings, **keywords
        )
    checked, changes = Checked.of(built.verdicts), built.changes
    if json:
        print_json(
            {"page": str(built.page), "targets": checked.records(), "changes": changes and asdict(changes)}
        )
        return
    print_text(checked.heading, "bold")
    if changes:
        print_text(changes.summary)
        for edit in changes.parameters[:PRINTED_CHANGES]:
            print_text(f"  {edit.words}, in {edit.where}")
        for each in changes.new_defaults:
            print_new_defaults(each.message, each.lines)
    print_text(f"Open {built.page}")
