"""Keeps numba's cache of each build in a folder of its own, named by its rules' digest and its processor."""

import contextlib
import hashlib
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import platformdirs
from numba.core.registry import cpu_target

from ..errors import RuleError

T = TypeVar("T")

KEPT_BUILDS = 24
"""Of each game."""


def through_cache(game: str, digest: str, build: Callable[[Path | None], T]) -> T:
    """Call `build` with a file to pass for its source, since numba caches beside that; or with None."""
    root = Path(os.environ.get("ODDSMITH_CACHE") or platformdirs.user_cache_dir("oddsmith"))
    folder = root / "compiled" / re.sub(r"\W", "_", game) / f"{digest}-{_processor()}"
    seal = folder / "seal"
    for _ in range(2):
        try:
            # Damaged machine code might load, and then crash or miscount.
            if seal.exists() and seal.read_text() != _checksum(folder):
                shutil.rmtree(folder)
            built = build(_anchor(folder))
        except Exception as error:  # a damaged cache can fail in any way; one that is read-only, twice
            shutil.rmtree(folder, ignore_errors=True)
            if isinstance(error, RuleError):
                raise
        else:
            with contextlib.suppress(OSError):
                if not seal.exists() or seal.read_text() != _checksum(folder):
                    seal.write_text(_checksum(folder))
            return built
    return build(None)


def _processor() -> str:
    """Machines may share a cache. numba tells them apart, but two that compile at once could swap files."""
    return hashlib.sha256(repr(cpu_target.target_context.codegen().magic_tuple()).encode()).hexdigest()[:8]


def _checksum(folder: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(folder.glob("*/*.nb?")))).hexdigest()


def _anchor(folder: Path) -> Path:
    anchor = folder / "entry.py"
    if not anchor.exists():
        folder.mkdir(parents=True, exist_ok=True)
        anchor.touch()
        os.utime(anchor, (0, 0))  # numba checks the time, and two first runs may both get here
        with contextlib.suppress(OSError):
            for old in sorted(folder.parent.iterdir(), key=os.path.getmtime)[:-KEPT_BUILDS]:
                shutil.rmtree(old, ignore_errors=True)
    return anchor
