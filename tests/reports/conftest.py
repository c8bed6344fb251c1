from pathlib import Path

import pytest

import oddsmith
from oddsmith_sim.engine import registry
from reports.suites import DICE_GAME


@pytest.fixture
def throw(command):
    """A designer's own game, one d20 against a number, in throw.py."""
    Path("throw.py").write_text(DICE_GAME)
    yield oddsmith.load_plugin("throw.py")[0]
    registry._registered.pop("throw")
