"""Says what is wrong with a rule in a line or two, at the rule's own line."""

import linecache
import re
from typing import Any

import numba
from numba.core import ir, types

from ..errors import RuleError
from ..layout import slots
from .memory import Ref, numba_type
from .operations import holds


def check_stores(typed: Any) -> None:
    """Refuse the assignments that numba would let through with another result than Python's."""
    for block in typed.blocks.values():
        for statement in block.find_insts(ir.SetAttr):
            target, given = typed.typemap[statement.target.name], typed.typemap[statement.value.name]
            ref = target.type if isinstance(target, types.Optional) else target
            if not isinstance(ref, Ref):
                continue
            field = f"{ref}.{statement.attr}"
            wanted = numba_type(slots(ref.record)[statement.attr].shape)
            if not ref.changes:
                raise numba.TypingError(f"{field} is fixed. Keep what changes in a Record.", statement.loc)
            if not holds(wanted, given):
                raise numba.TypingError(
                    f"{field} holds {wanted}, not {types.unliteral(given)}.", statement.loc
                )


def explain(function: Any, error: Exception) -> RuleError:
    code = function.__code__
    report = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    place = getattr(error, "loc", None)
    line = place.line if place is not None and place.filename == code.co_filename else code.co_firstlineno
    problem = next(
        (text for text in report.splitlines() if text.strip() and not text.startswith("Failed in")), ""
    )
    source = linecache.getline(code.co_filename, line).strip()
    return RuleError(
        f"{code.co_filename}, line {line}, in {function.__name__}: {problem}\n    {source}".rstrip()
    )
