"""A suite (`balance.toml`): the designer's targets, and the sections of a report."""

from .reading import Suite, Target, load_suite

__all__ = ["Suite", "Target", "load_suite"]
