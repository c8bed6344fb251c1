import pytest

import oddsmith
from oddsmith.analyses.tactics import search, watching
from oddsmith_sim.engine import register
from support.cards import STALL
from support.places import ROOT


@pytest.fixture
def stall(monkeypatch):
    """So small a game needs only a small search."""
    monkeypatch.setattr(search, "MOST_TRIALS", 60_000)
    monkeypatch.setattr(watching, "MOST_TRIALS", 150)
    return oddsmith.load(register(STALL).name)


@pytest.fixture
def pig():
    return oddsmith.load(oddsmith.load_plugin(ROOT / "examples" / "pig.py")[0].name)
