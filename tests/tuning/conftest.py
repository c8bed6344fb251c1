import pytest

import oddsmith
from oddsmith_sim.engine import register, registry
from tuning.heist import HEIST


@pytest.fixture(autouse=True)
def heist(monkeypatch):
    monkeypatch.setattr(registry, "_registered", dict(registry._registered))
    register(HEIST)
    return oddsmith.load("heist")
