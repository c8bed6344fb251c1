import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
import yaml

import oddsmith
from oddsmith.execution.workers import Workers
from oddsmith.starter import WORKFLOW, origin
from oddsmith.starter.questions import questions
from oddsmith.starter.scenarios import write_scenario
from oddsmith_sim.engine.game import systems
from oddsmith_sim.scenario import is_under, split_path
from support.places import ROOT
from support.plain_words import codes_in
from support.suites import Page, arguments, charted, contents

URL = "https://example.org/me/oddsmith.git"


def assert_plain(command, *options):
    """The folder's report has no path and no column's name in any sentence, heading or chart."""
    with charted() as drawn:
        assert command("report", *options).code == 0
    prose = Page(Path("report/index.html").read_text("utf-8")).prose
    assert "What happens" in prose and drawn
    assert codes_in("\n".join([prose, *drawn]), oddsmith.load("scenario.toml")) == []


@pytest.mark.parametrize("preset", oddsmith.presets()["scenario"])
def test_the_written_scenario_is_the_one_that_was_asked_for(tmp_path, preset):
    write_scenario(oddsmith.load(preset), tmp_path)
    assert oddsmith.load(tmp_path / "scenario.toml").to_data() == oddsmith.load(preset).to_data()


@pytest.mark.slow
def test_raising_the_shamblers_body_fails_the_check_and_the_report_names_it(command, monkeypatch):
    assert command("init", "zombies", "my-game").code == 0
    monkeypatch.chdir("my-game")
    assert command("check").code == 0
    assert_plain(command, "--trials", 200)
    Path("report/results.json").rename("baseline.json")
    sheet = Path("bestiary.csv")
    sheet.write_text(sheet.read_text().replace("shambler,4,3,", "shambler,4,4,"))

    result = command("check", "--json")
    assert result.code == 1
    mend = arguments(json.loads(result.out)["targets"][0]["mend"])
    assert mend[mend.index("--vary") + 1].startswith("bestiary.shambler.body=")
    assert command(*mend).code == 0
    assert command("report", "--trials", 200, "--baseline", "baseline.json").code == 0
    page = Page(Path("report/index.html").read_text("utf-8")).text
    assert "The shambler's Body: from 3 to 4, in cell C2 of bestiary.csv" in page
    assert "One change mends all 3 that fail" in page and "type 3 in cell C2 of bestiary.csv" in page
    assert "from 3 to 4 | cell C2 of bestiary.csv |" in Path("report/report.md").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("system", [system for system in systems() if system != "zombies"])
def test_every_games_folder_passes_and_reports_at_once(command, system):
    assert command("init", system, ".").code == 0
    assert command("check").code == 0
    assert_plain(command, "--trials", 100)
    scenario = oddsmith.load("scenario.toml")
    sections = tomllib.loads(Path("balance.toml").read_text())["section"]
    (swept,) = (each["vary"] for each in sections if each["kind"] == "sweep")
    assert not is_under(split_path(swept), scenario.place_paths)
    for unclear in (each for each in sections if "unclear" in each.get("title", "")):
        assert set(oddsmith.rulings(scenario, only=unclear["only"], trials=1)["standing"]) == {"ruling"}


@pytest.mark.slow
def test_every_mend_of_a_vehicle_with_more_armour_has_its_armour(command):
    oddsmith.init("vehicles", ".")
    text = Path("scenario.toml").read_text()
    Path("scenario.toml").write_text(text.replace("armor = 10", "armor = 12"))
    verdicts = oddsmith.check()
    assert list(verdicts["verdict"]) == ["fail"] * 3
    assert all("--vary vehicle.armor=" in mend for mend in verdicts["mend"])
    assert all("make it armor = 10 in line" in change for change in verdicts["change"])


@pytest.mark.parametrize(("preset", "is_mapped"), [("scatter", False), ("scatter/mortar", True)])
def test_only_shots_that_scatter_get_a_map_and_a_question_on_rulings(preset, is_mapped):
    sections = list(questions(oddsmith.load(preset), [], ["models_killed"], Workers(1)))
    assert ({"kind": "show", "view": "map"} in sections) == is_mapped
    assert any(each["kind"] == "rulings" for each in sections) == is_mapped


def test_a_designers_own_game_gets_a_folder_that_works(command, throw, monkeypatch):
    assert "oddsmith check --plugin throw.py" in command("init", "throw", "mine", "--plugin", "throw.py").out
    monkeypatch.chdir("mine")
    assert "needs = 11" in Path("scenario.toml").read_text()
    assert "# the least that succeeds (1 to 21)" in Path("scenario.toml").read_text()
    assert "oddsmith check --plugin throw.py" in Path(WORKFLOW).read_text()
    assert command("check", "--plugin", "throw.py").code == 0
    assert_plain(command, "--plugin", "throw.py")
    notebook = nbformat.read("explore.ipynb", 4)
    nbformat.validate(notebook)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    assert 'oddsmith.explore(\n    scenario,\n    "needs",\n)' in code


@pytest.mark.slow
def test_a_game_whose_sides_have_one_tactic_is_not_asked_about_others(command):
    oddsmith.load_plugin(ROOT / "examples" / "pig.py")
    oddsmith.init("pig", ".")
    assert_plain(command, "--trials", 100)


@pytest.mark.slow
def test_the_notebook_runs(throw, monkeypatch):
    from nbclient import NotebookClient

    monkeypatch.delenv("MPLBACKEND")
    oddsmith.init("throw", "mine")
    notebook = nbformat.read("mine/explore.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": "mine"}}).execute()
    assert all(cell.outputs for cell in notebook.cells if cell.cell_type == "code")


def test_it_overwrites_nothing_and_leaves_nothing_half_written(command, throw):
    Path("mine").mkdir()
    Path("mine/balance.toml").write_text("mine")
    command("init", "throw", "mine").refused("already has balance.toml")
    Path("mine/balance.toml").rename("mine/.github")
    command("init", "throw", "mine").refused(".github", "Nothing was written")
    assert contents("mine") == {".github": b"mine"}
    command("init", "zombis", "other").refused("Did you mean 'zombies'")
    assert not Path("other").exists()


@pytest.mark.parametrize(
    ("given", "used"),
    [
        (URL, f"git+{URL}"),
        (f"git+{URL}@v1.0", f"git+{URL}@v1.0"),
        ("git@example.org:me/oddsmith.git", f"git+{URL}"),
        ("git+ssh://git@example.org:2222/me/oddsmith.git@v1.0", f"git+{URL}@v1.0"),
    ],
)
def test_the_workflow_installs_from_the_url_that_is_given(command, throw, given, used):
    command("init", "throw", "mine", "--git-url", given)
    assert yaml.safe_load(Path("mine", WORKFLOW).read_text())["env"] == {"ODDSMITH_GIT_URL": used}


@pytest.mark.parametrize(
    "url",
    ["oddsmith", f"{URL} --pre", URL + "${{x}}", "https://me:hunter2@example.org/o.git", "git@work:o.git"],
)
def test_a_url_that_is_unsound_or_holds_a_secret_is_refused(command, url):
    result = command("init", "zombies", "mine", "--git-url", url)
    result.refused("git URL")
    assert "hunter2" not in result.err


def installed(monkeypatch, record):
    found = SimpleNamespace(read_text=lambda _: record and json.dumps(record))
    monkeypatch.setattr(origin, "distribution", lambda _: found)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not on PATH")
def test_the_url_is_by_default_the_one_that_this_copy_came_from(monkeypatch, tmp_path):
    installed(monkeypatch, {"url": URL, "vcs_info": {"vcs": "git", "commit_id": "abc123"}})
    assert origin.installed_from() == f"git+{URL}@abc123"
    installed(monkeypatch, {"url": tmp_path.as_uri(), "dir_info": {"editable": True}})
    assert origin.installed_from() is None
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    subprocess.run(
        ["git", "-C", tmp_path, "remote", "add", "origin", URL.replace("//", "//me:hunter2@")], check=True
    )
    assert origin.installed_from() == f"git+{URL}"


@pytest.mark.parametrize(
    ("remote", "used"),
    [
        ("git@example.org:me/oddsmith.git", f"git+{URL}"),
        ("example.org:me/oddsmith.git", f"git+{URL}"),
        ("ssh://git@ssh.example.org:443/me/oddsmith.git", f"git+{URL}"),
        ("ssh://me:hunter2@example.org/me/oddsmith.git", f"git+{URL}"),
        ("https://hunter2@example.org/me/oddsmith.git", f"git+{URL}"),
        ("https://example.org:8443/me/oddsmith.git", "git+https://example.org:8443/me/oddsmith.git"),
        ("https://me:hun/ter2@example.org/me/oddsmith.git", None),
        (f"{URL}?token=hunter2", None),
        ("git@work:me/oddsmith.git", None),
        ("git@example.org-work:me/oddsmith.git", None),
        ("C:/games/oddsmith", None),
    ],
)
def test_the_default_url_needs_no_key_and_holds_no_secret(monkeypatch, tmp_path, remote, used):
    installed(monkeypatch, {"url": tmp_path.as_uri(), "dir_info": {}})
    monkeypatch.setattr(origin, "_remote", lambda _: remote)
    assert origin.installed_from() == used


def test_with_no_url_the_workflow_has_a_marked_blank_that_fails_clearly(command, throw, monkeypatch):
    installed(monkeypatch, None)
    assert "fill in its ODDSMITH_GIT_URL" in command("init", "throw", "mine").out
    text = Path("mine", WORKFLOW).read_text()
    assert "FILL THIS IN" in text
    workflow = yaml.safe_load(text)
    if not shutil.which("sh"):
        pytest.skip("the workflow's own shell is not on PATH")
    install = next(step["run"] for step in workflow["jobs"]["balance"]["steps"] if "run" in step)
    ran = subprocess.run(
        ["sh", "-ec", install], env=os.environ | workflow["env"], capture_output=True, text=True
    )
    assert ran.returncode == 1
    assert ran.stdout.startswith("::error::Fill in ODDSMITH_GIT_URL")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_both_workflows_pass_actionlint(throw, monkeypatch):
    oddsmith.init("throw", "given", git_url=URL)
    installed(monkeypatch, None)
    oddsmith.init("throw", "blank")
    files = [Path(folder, WORKFLOW) for folder in (ROOT, "given", "blank")]
    linted = subprocess.run(["actionlint", *files], capture_output=True, text=True)
    assert linted.returncode == 0, linted.stdout + linted.stderr
