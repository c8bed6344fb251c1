"""Compiles a game's rules with numba. No other package imports numba."""

from .hooks import NumbaMismatch

try:
    from .branches import Tape
    from .kernel import digest_of, kernel_for, names_only_in, survey
    from .logs import Desk
    from .values import members  # noqa: F401  (importing it teaches numba)
except (ImportError, AttributeError) as error:
    raise NumbaMismatch(str(error).rstrip(".")) from error

__all__ = ["Desk", "Tape", "digest_of", "kernel_for", "names_only_in", "survey"]
