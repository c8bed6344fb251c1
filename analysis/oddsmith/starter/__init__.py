"""`init`: a designer's own folder to start from, for any game."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

import jinja2

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.engine.phrases import capitalised

from ..loading import ScenarioLike, load
from ..suites.commands import as_toml, plugin_of, quoted
from ..workers import Workers
from . import origin
from .notebook import notebook
from .scenarios import write_scenario
from .targets import propose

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
    with tempfile.TemporaryDirectory() as scratch:
        files = _draft(scenario, Path(scratch), place, url, workers)
        _move(Path(scratch), place, files)
    return {place / name: about for name, about in files.items()}


def _draft(scenario: Scenario, draft: Path, place: Path, url: str | None, workers: Workers) -> dict[str, str]:
    source = f"installing from {url}" if url else "once you fill in its ODDSMITH_GIT_URL"
    files = write_scenario(scenario, draft) | {
        "balance.toml": "your targets, and what the report shows",
        "explore.ipynb": "a notebook with sliders",
        WORKFLOW: f"checks and reports on GitHub, {source}",
    }
    plugin, copied = plugin_of(scenario), None
    if plugin:
        inside = plugin.resolve().is_relative_to(place.resolve())
        copied = plugin.resolve().relative_to(place.resolve()).as_posix() if inside else plugin.name
        if not inside:
            shutil.copyfile(plugin, draft / copied)
            files[copied] = "a copy of your game, which the notebook and the workflow load"
    _refuse_to_overwrite(place, files)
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
    parameters = scenario.parameters()
    facts = {
        "title": title,
        "url": url or "",
        "plugin": f" --plugin {quoted(copied)}" if copied else "",
        "proposals": proposals,
        "levers": levers,
        "has_rulings": any(found.standing in ("ruling", "assumed") for found in parameters),
        "views": list(scenario.simulator.views),
    }
    texts = {
        "balance.toml": templates.get_template("balance.toml.jinja").render(facts),
        WORKFLOW: templates.get_template("balance.yml.jinja").render(facts),
        "explore.ipynb": notebook(title, [lever.parameter.path for lever in levers], copied),
    }
    for name, text in texts.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_bytes(text.encode(errors="replace"))
    return files


def _refuse_to_overwrite(place: Path, files: Mapping[str, str]) -> None:
    if there := [name for name in files if os.path.lexists(place / name)]:
        raise BadInput(f"{place} already has {', '.join(there)}. Nothing was written; choose another folder.")


def _move(draft: Path, place: Path, files: Mapping[str, str]) -> None:
    try:
        with ExitStack() as undo:
            for name in files:
                for folder in reversed((place / name).parents):
                    if not folder.is_dir():
                        folder.mkdir()
                        undo.callback(folder.rmdir)
                with (place / name).open("xb") as file:
                    undo.callback((place / name).unlink)
                    file.write((draft / name).read_bytes())
            undo.pop_all()
    except OSError as error:
        raise BadInput(
            f"{error.filename or place}: cannot make it: {error.strerror}. Nothing was written."
        ) from None
