"""The errors of the public API. `RuleError` is a `BadInput`, which is a `ValueError`."""

from oddsmith_sim.engine import BadInput, RuleError

__all__ = ["BadInput", "RuleError"]
