"""Holds numba and NumPy to a lesser processor than this one, in a process of their own."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from numpy._core._multiarray_umath import __cpu_dispatch__, __cpu_features__

from oddsmith_sim.engine import Runner, Scenario

AVX2, PLAIN = "haswell", "x86-64"
BEYOND_AVX2 = r"zmm|vpmullq|%k\d"
_AVX512 = [name for name in __cpu_dispatch__ if name.startswith(("AVX512", "X86_V4"))]


def has_avx2() -> bool:
    return bool(__cpu_features__.get("AVX2"))


def numpy_uses_avx512() -> bool:
    return any(__cpu_features__[name] for name in _AVX512)


@contextmanager
def held_to(processor: str) -> Iterator[dict[str, str]]:
    """The environment for that process. Its cache is empty, since numba shows only code that it compiles."""
    with tempfile.TemporaryDirectory() as cache:
        yield {
            **os.environ,
            "NUMBA_CPU_NAME": processor,
            "NUMBA_CPU_FEATURES": "",
            "NPY_DISABLE_CPU_FEATURES": " ".join(name for name in _AVX512 if __cpu_features__[name]),
            "ODDSMITH_CACHE": cache,
        }


def machine_code(scenario: Scenario) -> str:
    entry = Runner(scenario)._kernel.entry
    code: str = entry.inspect_asm(entry.signatures[0])
    assert "rule.rows" in code, "it came from the cache"
    return code
