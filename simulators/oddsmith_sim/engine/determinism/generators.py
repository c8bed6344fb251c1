"""The generators and iterators that a designer's functions use, and the states that they leave them in."""

import dis
import io
import itertools
import pickle
import random
from collections import deque
from collections.abc import Collection, Iterator
from types import CodeType
from typing import Any

import numpy as np

Uses = dict[CodeType, dict[str, Any]]
"""The functions that have run, each with the values that it found under its names as it began."""

DRAWING = random.Random | np.random.Generator | np.random.RandomState


def generators_in(value: Any, user: CodeType, depth: int = 2) -> Iterator[Any]:
    if type(value) in (int, float, bool, str):
        return
    for each in (value, getattr(value, "__self__", None)):  # a method such as `choice` has one too
        if isinstance(each, DRAWING | Iterator) and not isinstance(each, random.SystemRandom | io.IOBase):
            yield each
    if isinstance(value, list | tuple | deque | dict | set):
        parts = list(itertools.islice(value.values() if isinstance(value, dict) else value, 100))
    else:
        parts = [part for name, part in getattr(value, "__dict__", {}).items() if name in user.co_names]
    yield from (each for part in parts if depth for each in generators_in(part, user, depth - 1))


def state_of(generator: Any) -> object:
    if isinstance(generator, DRAWING):
        return pickle.dumps(generator)
    return repr(generator) if isinstance(generator, itertools.count) else object()  # used, it has moved on


def numpy_state() -> bytes:
    """Of the generator behind `numpy.random.rand` and the like, which the whole program shares."""
    return pickle.dumps(np.random.get_state(legacy=False))


def numpy_draw(uses: Uses) -> tuple[CodeType, int] | None:
    """The first line that looks as if it draws from that."""
    for code, used in uses.items():
        methods = (name for name in used if isinstance(getattr(used[name], "__self__", None), DRAWING))
        if line := first_line(code, {"random", "rvs", "sample", *methods}):
            return code, line
    return None


def first_line(code: CodeType, names: Collection[str]) -> int | None:
    """That uses any of the names."""
    loads = (op for op in dis.get_instructions(code) if "LOAD" in op.opname and op.opname != "LOAD_CONST")
    found = (op.positions for op in loads if isinstance(op.argval, str) and op.argval in names)
    return next((place.lineno for place in found if place and place.lineno), None)
