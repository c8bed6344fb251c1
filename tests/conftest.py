import ctypes
import gc
import json
import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

import oddsmith
from oddsmith import cli
from oddsmith_sim.compiler import cache
from oddsmith_sim.engine import REGISTRY, Runner, Simulator, fallback, register
from oddsmith_sim.errors import Uncompilable
from support.curve import CURVE
from support.raid import RAID
from support.suites import DICE_GAME

os.environ["MPLBACKEND"] = "agg"
if sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
    # dask reads the clock until it stands still, as Windows' does between ticks. Wine's never does.
    with patch("time.time", lambda: time.time_ns() // 15_625_000 / 64):
        import distributed.metrics  # noqa: F401 (it keeps the clock that it finds)
settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
cache.KEPT_BUILDS = 300  # the tests' many games called "toy" would push each other out
gc.set_threshold(200_000)  # a worker holds every test and every compiled game, and walking them all is slow


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    def refused(self, *fragments):
        """Bad input: exit code 2, no result, and one message that holds each fragment."""
        assert (self.code, self.out) == (2, ""), self
        assert self.err.count("error: ") == 1, self.err
        for fragment in fragments:
            assert fragment in self.err, self.err


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs `oddsmith ...` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        code = cli.call([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def forget_own_games(monkeypatch):
    monkeypatch.setattr(REGISTRY, "added", dict(REGISTRY.added))


@pytest.fixture
def raid():
    return oddsmith.load(register(RAID).name)


@pytest.fixture
def trusted(monkeypatch):
    """Spares a test's own game the guards that a designer's gets, which are most of a short run's time.
    For tests of the statistics over hundreds of seeds: the rows are the same."""
    monkeypatch.setattr(Simulator, "is_built_in", property(lambda game: True))


@pytest.fixture
def curve():
    return oddsmith.load(register(CURVE).name)


@pytest.fixture
def throw(command):
    """A designer's own game, one d20 against a number, in throw.py."""
    Path("throw.py").write_text(DICE_GAME)
    return oddsmith.load_plugin("throw.py")[0]


@pytest.fixture
def uncompilable(monkeypatch):
    """The compiler refuses every game, at once. Each that it was asked for is listed."""
    asked = []

    def refuse(name, *_, **__):
        asked.append(name)
        raise Uncompilable("toy.py, line 1: why not.")

    monkeypatch.setattr("oddsmith_sim.compiler.kernel_for", refuse)
    for name, value in (("_said", set()), ("_refused", {}), ("_unpacked", {}), ("REHEARSED_TRIALS", 3)):
        monkeypatch.setattr(fallback, name, value)
    return asked


@pytest.fixture
def played(monkeypatch):
    """The size of each batch that is played."""
    counts, rows = [], Runner.rows

    def counting(self, seed, start, count, stop=None):
        counts.append(count)
        return rows(self, seed, start, count, stop)

    monkeypatch.setattr(Runner, "rows", counting)
    return counts
