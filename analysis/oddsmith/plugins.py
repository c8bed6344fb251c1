"""Loads a designer's own game from a Python file. Only the user asks for that; no data file can."""

import hashlib
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from oddsmith_sim.engine import BadInput, RuleError, Simulator, register
from oddsmith_sim.engine.account import at_the_rule

from .files import read_bytes

MAX_PLUGIN_BYTES = 4 * 2**20


def load_plugin(file: str | os.PathLike[str]) -> list[Simulator[Any, Any]]:
    """Run a Python file, and register each `Simulator` that it defines."""
    path = Path(file)
    # Not imported: Python's own cache misses an edit of the same size in the same second.
    source = read_bytes(path, MAX_PLUGIN_BYTES)
    try:
        code = compile(source, path, "exec")
    except (SyntaxError, ValueError) as error:
        where = f", line {error.lineno}" if isinstance(error, SyntaxError) and error.lineno else ""
        raise RuleError(f"{path}{where}: it is not valid Python: {getattr(error, 'msg', error)}.") from None
    module = ModuleType(f"oddsmith_plugin_{hashlib.sha256(source).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    with at_the_rule("while loading"):
        exec(code, vars(module))
    games = [value for value in vars(module).values() if isinstance(value, Simulator)]
    if not games:
        raise BadInput(
            f"{path}: it defines no game. End it with GAME = Simulator(name, scenario, setup, play)."
        )
    return [register(game) for game in games]
