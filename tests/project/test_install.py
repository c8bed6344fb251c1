"""The wheel, in a stranger's hands: a new environment, outside the checkout, on an awkward path."""

import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
import yaml

from oddsmith.starter import WORKFLOW
from support.places import ROOT

SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"


def commit(folder):
    for words in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=A", "-c", "user.email=a@example.org", "commit", "-mA"],
    ):
        subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)


def run_workflow(repository, runner, environment):
    """Each step in order, as GitHub would in a new folder. Returns the uploads, and the job's summary."""
    work, temp, summary, uploaded = runner / "work", runner / "temp", runner / "summary.md", []
    temp.mkdir(parents=True)
    workflow = yaml.safe_load((repository / WORKFLOW).read_text("utf-8"))
    environment = (
        environment | workflow["env"] | {"RUNNER_TEMP": str(temp), "GITHUB_STEP_SUMMARY": str(summary)}
    )
    for step in workflow["jobs"]["balance"]["steps"]:
        action = step.get("uses", "").partition("@")[0]
        if action == "actions/checkout":
            subprocess.run(["git", "clone", "--quiet", repository, work], check=True)
        elif action == "actions/upload-artifact":
            uploaded = os.listdir(step["with"]["path"].replace("${{ runner.temp }}", str(temp)))  # noqa: PTH208
        elif action != "actions/setup-python":  # the environment has it
            done = subprocess.run(
                ["bash", "-ec", step["run"]], cwd=work, env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0, f"{step['name']}: {done.stdout}{done.stderr}"
    return uploaded, summary.read_text("utf-8")


@pytest.mark.slow
def test_a_designer_can_work_from_the_wheel_and_their_workflow_runs(tmp_path):
    home = tmp_path / "Mes jeux d'été"
    venv.create(home / "env")
    pip = [sys.executable, "-m", "pip"]
    subprocess.run([*pip, "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    python = home / "env" / SCRIPTS / "python"
    subprocess.run([*pip, "--python", python, "install", "--quiet", *tmp_path.glob("*.whl")], check=True)
    installed = {
        file for file in (home / "env").rglob("*") if "__pycache__" not in file.parts or file.suffix != ".pyc"
    }
    environment = {
        **{name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
        "ODDSMITH_CACHE": str(home / "cache"),
        "COLUMNS": "40",
        "PYTHONIOENCODING": "ascii",
    }

    def run(*arguments, folder=home / "mon jeu", code=0, program=home / "env" / SCRIPTS / "oddsmith"):
        done = subprocess.run(
            [program, *arguments], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert (done.returncode, "Traceback" in done.stderr) == (code, False), done.stderr
        return done

    source = tmp_path / "oddsmith"
    first = run("init", "zombies", "mon jeu", "--git-url", source.as_uri(), folder=home)
    assert "compiling, first run only" in first.stderr
    (home / "mon jeu" / "analysis.py").write_text("raise SystemExit('the wrong analysis')")
    assert "wiped out in 16" in run("run", "scenario.toml", "--chart", "é.png", "--out", "é.parquet").stdout
    vary = ["--vary", "scenes.1.horde.shambler=4..20", "--json"]
    tuned = json.loads(run("tune", "scenario.toml", "--target", "wipe=0.1..0.2", *vary).stdout)
    assert 0.1 < tuned["solutions"][0]["metrics"]["wipe"]["mean"] < 0.2
    run("check")
    run("report", "--out", "rapport d'été", "--trials", "200", "--skip-readings")
    assert (home / "mon jeu" / "rapport d'été" / "index.html").stat().st_size > 10_000
    assert "zombies/mall" in run("-m", "oddsmith", "list", program=python).stdout

    assert '".[cluster]"' in run("run", "zombies", "--cluster", "tcp://127.0.0.1:1", code=2).stderr
    explore = (
        "import oddsmith\ntry: oddsmith.explore('zombies')\nexcept oddsmith.BadInput as error: print(error)"
    )
    assert '".[notebooks]"' in run("-c", explore, program=python).stdout
    # It wrote nothing beside its own code, so a read-only install works too.
    assert {
        file for file in (home / "env").rglob("*") if file.suffix != ".pyc" and file.is_file()
    } <= installed

    if sys.platform == "win32" or not shutil.which("git"):
        return
    # The libraries stay, to save time. Oddsmith itself must come from the git URL.
    subprocess.run([*pip, "--python", python, "uninstall", "--quiet", "--yes", "oddsmith"], check=True)
    subprocess.run([python, "-m", "ensurepip"], check=True, capture_output=True)
    for name in ("analysis", "simulators"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for file in (file for file in ROOT.iterdir() if file.is_file() and not file.name.startswith(".")):
        shutil.copy(file, source)
    commit(source)
    shutil.copy(home / "mon jeu" / "rapport d'été" / "results.json", home / "mon jeu" / "baseline.json")
    commit(home / "mon jeu")
    path = os.pathsep.join([str(python.parent), os.defpath, str(Path(shutil.which("git")).parent)])
    uploaded, summary = run_workflow(
        home / "mon jeu", tmp_path / "runner", environment | {"PATH": path, "PYTHONIOENCODING": "utf-8"}
    )
    assert {"index.html", "results.json"} < set(uploaded)
    assert "All 3 targets are met" in summary and "No value changed" in summary
