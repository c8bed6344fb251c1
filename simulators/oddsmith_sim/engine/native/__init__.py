"""Compiles a game's rules with numba. No other package imports numba."""

from . import methods  # noqa: F401  (importing it teaches numba)
