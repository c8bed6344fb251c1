"""Copies a rule's comprehensions, lambdas, inner functions and whatever takes them as keys into its body.

numba's own pass would compile a lambda apart, without our checks, and drop statements that it takes for dead.
"""

from collections.abc import Callable
from types import CodeType
from typing import Any

from numba.core import ir, postproc
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.inline_closurecall import inline_closure_call
from numba.core.ir_utils import (
    build_definitions,
    fixup_var_define_in_scope,
    rename_labels,
)

from ..constants import Word
from ..places import is_the_engines
from ..refusals import Problem, Refusal
from ..values import sorting
from ..values.making import make_our_own, origins

_MOST_COPIES = 500


@register_pass(mutates_CFG=True, analysis_only=False)
class Inlining(FunctionPass):
    _name = "oddsmith_inlining"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        body = state.func_ir
        waiting, copies = list(body.blocks.items()), 0
        while waiting:
            _, block = waiting.pop()
            for index, statement in enumerate(block.body):
                if _operation(statement) == "call" and _inline(body, block, index, waiting):
                    copies += 1
                    if copies > _MOST_COPIES:
                        problem = "an inner function cannot call itself. Move it to the top of the file."
                        raise _refusal(body, problem, statement.loc)
                    break
        if copies:  # numba works out types in the order of the blocks
            graph = compute_cfg_from_blocks(body.blocks)
            body.blocks = {label: block for label, block in body.blocks.items() if label in graph.nodes()}
            body.blocks = dict(sorted(rename_labels(body.blocks).items()))
        state.typingctx.refresh()  # a sort calls a rule that may be new to it
        postproc.PostProcessor(body).remove_dels()
        body._definitions = build_definitions(body.blocks)
        _drop_functions(body)
        make_our_own(body)
        for block in body.blocks.values():  # from Python 3.15, "" is not among a code's constants
            for statement in block.find_insts(ir.Assign):
                if isinstance(statement.value, ir.Const) and statement.value.value == "":
                    statement.value.value = Word("")
        postproc.PostProcessor(body).run()
        fixup_var_define_in_scope(body.blocks)
        return True


def _operation(statement: Any) -> str | None:
    return getattr(statement.value, "op", None) if isinstance(statement, ir.Assign) else None


def _origin(body: Any, name: Any) -> Any:
    """What a name was copied from, by whatever paths; None if that may be one of several things."""
    found = origins(body, name)
    return found[0] if len(found) == 1 else None


def _refusal(body: Any, problem: str, place: Any) -> Refusal:
    return Refusal(Problem(problem, False, body.func_id.func.__code__, place.line))


def _inline(body: Any, block: Any, index: int, waiting: list[Any]) -> bool:
    rule, call = body.func_id.func, block.body[index].value
    called = _origin(body, call.func)
    if getattr(called, "op", None) == "make_function":
        inline_closure_call(body, rule.__globals__, block, index, called, work_list=waiting)
        return True
    if (helper := _helper(body, call, called)) is None:
        return False
    helper = rule.translate(helper)
    blocks, _ = inline_closure_call(body, helper.__globals__, block, index, helper, work_list=waiting)
    for copied in blocks.values():
        for statement in copied.body:
            statement.loc = call.loc  # a mistake is shown at the sort
            if _operation(statement):
                statement.value.loc = call.loc
    return True


def _helper(body: Any, call: Any, called: Any) -> Any:
    """What to copy in place of a call that takes a key, if it is one. The call is made to fit it."""
    function = called.value if isinstance(called, ir.Global | ir.FreeVar) else None
    keywords = dict(call.kws)
    if function is sorted:
        plain, keyed = sorting.sorted_copy, sorting.sorted_copy_by
    elif getattr(called, "op", None) == "getattr" and called.attr == "sort":
        plain, keyed, call.args = sorting.sort, sorting.sort_by, [called.value, *call.args]
        _forget(body, lambda statement: statement.value is called)
    elif (function is min or function is max) and keywords:
        if len(call.args) != 1 or call.vararg or list(keywords) != ["key"]:
            raise _refusal(
                body, "with a key, min and max take one list. Write: min([a, b], key=...)", call.loc
            )
        return sorting.min_by if function is min else sorting.max_by
    else:
        rule = getattr(function, "rule", None)
        given = (_origin(body, each) for each in (*call.args, *keywords.values()))
        is_keyed = any(getattr(each, "op", None) == "make_function" for each in given)
        return rule if rule and is_the_engines(rule) and is_keyed and call.args else None
    if len(call.args) != 1 or call.vararg or keywords.keys() - {"key", "reverse"}:
        raise _refusal(body, "a sort takes one list, and may take key=... and reverse=...", call.loc)
    key = _origin(body, keywords["key"]) if "key" in keywords else None
    if isinstance(key, ir.Const) and key.value is None:
        del keywords["key"]
    call.kws = list(keywords.items())
    return keyed if "key" in keywords else plain


def _forget(body: Any, is_spent: Callable[[Any], bool]) -> None:
    for block in body.blocks.values():
        for statement in block.find_insts(ir.Assign):
            if is_spent(statement):
                statement.value = ir.Const(None, statement.loc)


def _drop_functions(body: Any) -> None:
    """Each call of an inner function is now a copy of it. Any other use is refused."""
    statements = [statement for block in body.blocks.values() for statement in block.body]
    spent = set()
    for statement in statements:
        if isinstance(statement, ir.Assign):
            made = _origin(body, statement.target)
            if getattr(made, "op", None) == "make_function":
                spent |= {statement.target.name, getattr(made.closure, "name", statement.target.name)}
            elif isinstance(made, ir.Const) and isinstance(made.value, CodeType):
                spent.add(statement.target.name)
    _forget(body, lambda statement: statement.target.name in spent)
    for statement in statements:
        if isinstance(statement, ir.Assign) and statement.target.name in spent:
            continue
        if spent.intersection(each.name for each in statement.list_vars()):
            raise _refusal(
                body,
                "a lambda or an inner function can only be called, or be a key, as of a sort or of min. "
                "To hand it to a function of your own, write it with def at the top of the file.",
                statement.loc,
            )
    body._definitions = build_definitions(body.blocks)
