"""Rewrites a designer's functions into the Python that numba knows."""
