"""Follows a rule's names through its branches: which are still in use, and which may have no value yet."""

import dis
from typing import Any

from numba.core import ir, types
from numba.core.analysis import compute_cfg_from_blocks, compute_live_map, compute_use_defs

from ..record_types import lists_in


def reached_at_loops(blocks: Any, graph: Any, typed: Any) -> dict[int | None, list[str]]:
    """The names still in use at the head of each loop that may make a list. None stands for the rule."""
    making = {
        label
        for label, block in blocks.items()
        for each in block.find_insts(ir.Assign)
        if lists_in(typed.typemap[each.target.name]) and _may_make_a_list(each.value, typed.calltypes)
    }
    if not making:
        return {}
    uses = compute_use_defs(blocks)
    live = compute_live_map(graph, blocks, uses.usemap, uses.defmap)
    loops = (loop for loop in graph.loops().values() if loop.body & making)
    return {None: [], **{loop.header: sorted(live[loop.header]) for loop in loops}}


def _may_make_a_list(value: Any, calls: Any) -> bool:
    """An item of a list is made already, but a slice of it is not."""
    if getattr(value, "op", None) in ("getitem", "static_getitem"):
        return value in calls and bool(calls[value]) and isinstance(calls[value].args[1], types.SliceType)
    return getattr(value, "op", None) in ("call", "binop")


def uses_of(statement: Any) -> tuple[set[str], str | None]:
    """The names that a statement reads, and the one that it sets. numba's own copies are neither."""
    if isinstance(statement, ir.Del):
        return set(), None
    if not isinstance(statement, ir.Assign):
        return {each.unversioned_name for each in statement.list_vars()}, None
    name, value = statement.target.unversioned_name, statement.value
    if isinstance(value, ir.Var):
        return (set(), None) if value.unversioned_name == name else ({value.unversioned_name}, name)
    if not isinstance(value, ir.Expr):
        return set(), name
    return {each.unversioned_name for each in value.list_vars()}, None if value.op in (
        "null",
        "undef",
    ) else name


def doubtful_reads(blocks: Any, code: Any) -> dict[int, set[str]]:
    """The local names that may have no value yet where they are read, by the `id` of the statement."""
    saved = {op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_FAST_AND_CLEAR"}
    graph = compute_cfg_from_blocks(blocks)
    unset = {graph.entry_point(): {*code.co_varnames, *code.co_cellvars} - saved}
    uses = {label: [(id(each), *uses_of(each)) for each in block.body] for label, block in blocks.items()}
    doubts: dict[int, set[str]] = {}
    waiting = [graph.entry_point()]
    while waiting:
        label = waiting.pop()
        names = set(unset[label])
        for statement, reads, written in uses[label]:
            if reads & names:
                doubts[statement] = reads & names
            names -= {written}
        for after, _ in graph.successors(label):
            if after not in unset or not names <= unset[after]:
                unset[after] = unset.get(after, set()) | names
                waiting.append(after)
    return doubts
