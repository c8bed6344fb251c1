"""Compiles a game's rules with numba. No other package imports numba."""
