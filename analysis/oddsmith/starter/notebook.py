"""A first notebook for a designer's folder."""

import json
from collections.abc import Sequence


def notebook(title: str, paths: Sequence[str], plugin: str | None) -> str:
    """`paths` are the stats that most move the game's headline."""

    def written(*texts: str) -> str:
        return ", ".join(json.dumps(text, ensure_ascii=False) for text in texts)

    loading = f"oddsmith.load_plugin({written(plugin)})\n" if plugin else ""
    controls = "".join(f"    {written(path)},\n" for path in paths)
    cells = [
        (
            "markdown",
            f"# {title}\n\nRun the cells in order. After you edit a file, run them again from the top.",
        ),
        (
            "code",
            f'import oddsmith\n\n{loading}scenario = oddsmith.load("scenario.toml")\noddsmith.run(scenario)',
        ),
        (
            "markdown",
            "## What if?\n\nMove a slider. `oddsmith.params(scenario)` lists all that can have one. "
            "*Save as a scenario* keeps a setting that you like.",
        ),
        ("code", f"panel = oddsmith.explore(\n    scenario,\n{controls})\npanel"),
        ("markdown", "## What happens, how often?\n\nThe data set has one row for each trial."),
        (
            "code",
            "trials = oddsmith.simulate(scenario, trials=20_000)\n"
            "oddsmith.charts.distributions(oddsmith.distributions(trials));",
        ),
        ("markdown", "## One trial, roll by roll"),
        ("code", "oddsmith.replay(scenario, trial=0)"),
        ("markdown", "## Does it meet the targets?\n\nThey are in `balance.toml`."),
        ("code", 'oddsmith.charts.check(oddsmith.check("balance.toml"));'),
    ]
    unrun: dict[str, object] = {"execution_count": None, "outputs": []}
    document = {
        "cells": [
            {
                "cell_type": kind,
                "id": f"cell-{place}",
                "metadata": {},
                "source": text.splitlines(keepends=True),
            }
            | (unrun if kind == "code" else {})
            for place, (kind, text) in enumerate(cells, 1)
        ],
        "metadata": {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"
