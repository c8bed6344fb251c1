"""The wheel, in a stranger's hands: a new environment, outside the checkout, on an awkward path."""

import json
import os
import subprocess
import sys
import venv

import pytest

from support.places import ROOT

SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"


@pytest.mark.slow
def test_a_designer_can_work_from_the_wheel(tmp_path):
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
        **os.environ,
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

    assert "compiling, first run only" in run("init", "zombies", "mon jeu", folder=home).stderr
    (home / "mon jeu" / "analysis.py").write_text("raise SystemExit('the wrong analysis')")
    assert "wiped out in 16" in run("run", "scenario.toml", "--chart", "é.png", "--out", "é.parquet").stdout
    vary = ["--vary", "scenes.1.horde.shambler=4..20", "--json"]
    tuned = json.loads(run("tune", "scenario.toml", "--target", "wipe=0.1..0.2", *vary).stdout)
    assert 0.1 < tuned["solutions"][0]["metrics"]["wipe"]["mean"] < 0.2
    run("check")
    run("report", "--out", "rapport d'été")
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
