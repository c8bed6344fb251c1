"""`init`: a designer's own folder to start from, for any game."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

import jinja2

from oddsmith_sim.engine import BadInput, Scenario, join_path
from oddsmith_sim.wording import capitalised

from ..execution.workers import Workers
from ..io.files import read_bytes
from ..io.loading import ScenarioLike, load
from ..io.plugins import MAX_PLUGIN_BYTES
from ..io.sheets.playtests import empty_sheet
from ..io.shells import quoted
from ..io.writing import check_folder, write_all
from ..suites.commands import as_toml, plugin_of
from . import origin
from .notebook import notebook
from .questions import questions
from .scenarios import write_scenario
from .targets import propose, trials_for

PLAYTESTS = "playtests.csv"
WORKFLOW = ".github/workflows/balance.yml"


def init(
    system: ScenarioLike,
    folder: str | os.PathLike[str],
    *,
    git_url: str | None = None,
    threads: int | None = None,
) -> dict[Path, str]:
    """Write a game's or a preset's scenario, stat sheets, suite, notebook and GitHub workflow.

    The workflow installs Oddsmith from `git_url`, or else from the repository that this copy came from.
    If any of the files is there already, none is written. Returns each file, and what it is.
    """
    scenario, place, workers = load(system), Path(folder), Workers(threads)
    url = origin.installed_from() if git_url is None else origin.given(git_url)
    check_folder(place)
    with tempfile.TemporaryDirectory() as scratch:
        files = write_scenario(scenario, Path(scratch))
        contents = {name: Path(scratch, name).read_bytes() for name in files}
    _add_the_rest(scenario, files, contents, place, url, workers)
    _refuse_to_overwrite(place, files)
    write_all({place / name: contents[name] for name in files}, new=[place / name for name in files])
    return {place / name: about for name, about in files.items()}


def _add_the_rest(
    scenario: Scenario,
    files: dict[str, str],
    contents: dict[str, bytes],
    place: Path,
    url: str | None,
    workers: Workers,
) -> None:
    source = f"installing from {url}" if url else "once you fill in its ODDSMITH_GIT_URL"
    files |= {
        "balance.toml": "your targets, and what the report shows",
        PLAYTESTS: "an empty sheet, with a row to fill in for each game that you play",
        "explore.ipynb": "a notebook with sliders",
        WORKFLOW: f"checks and reports on GitHub, {source}",
    }
    plugin, copied = plugin_of(scenario), None
    if plugin:
        inside = plugin.resolve().is_relative_to(place.resolve())
        copied = plugin.resolve().relative_to(place.resolve()).as_posix() if inside else plugin.name
        if not inside:
            contents[copied] = read_bytes(plugin, MAX_PLUGIN_BYTES)
            files[copied] = "a copy of your game, which the notebook and the workflow load"
    _refuse_to_overwrite(place, files)
    check_folder((place / WORKFLOW).parent)
    proposals, levers = propose(scenario, workers)
    title = " ".join(place.resolve().name.replace("-", " ").replace("_", " ").split()) or scenario.system
    title = capitalised(title)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["toml"] = as_toml
    facts = {
        "title": title,
        "url": url or "",
        "plugin": f" --plugin {quoted(copied)}" if copied else "",
        "proposals": proposals,
        "trials": trials_for(scenario),
        "questions": questions(scenario, levers, [each.metric for each in proposals], workers),
    }
    tactics = [join_path(["tactics", side.name]) for side in scenario.simulator.sides]
    texts = {
        "balance.toml": templates.get_template("balance.toml.jinja").render(facts),
        WORKFLOW: templates.get_template("balance.yml.jinja").render(facts),
        PLAYTESTS: empty_sheet(scenario),
        "explore.ipynb": notebook(title, [*(lever.parameter.path for lever in levers), *tactics], copied),
    }
    contents |= {name: text.encode(errors="replace") for name, text in texts.items()}


def _refuse_to_overwrite(place: Path, files: Mapping[str, str]) -> None:
    if there := [name for name in files if os.path.lexists(place / name)]:
        raise BadInput(f"{place} already has {', '.join(there)}. Nothing was written; choose another folder.")
