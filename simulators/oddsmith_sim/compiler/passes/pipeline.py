"""numba's passes over a rule, with ours in place of three of them."""

from collections.abc import Iterator
from typing import Any

from numba.core import callconv, compiler, ir
from numba.core.compiler_machinery import register_pass
from numba.core.registry import cpu_target
from numba.core.typed_passes import NativeLowering, NopythonTypeInference
from numba.core.untyped_passes import InlineClosureLikes

from ..hooks import require
from ..places import Places
from .explaining import Typing
from .inlining import Inlining
from .lowering import CheckedLower

_FLAGS = {
    "no_compile": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "nrt": True,
    "boundscheck": True,
    "error_model": "python",
}


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):
    _name = "oddsmith_lowering"
    lowering_class = CheckedLower


def _hooked(blocks: Any) -> Iterator[tuple[str, Any]]:
    """Each part of a rule, with each hook that it must go through."""
    for block in blocks.values():
        yield "lower_block", block
        for statement in block.body:
            yield "lower_inst", statement
            value = statement.value if isinstance(statement, ir.Assign) else None
            operation = value.op if isinstance(value, ir.Expr) else None
            if isinstance(value, ir.Var) or operation == "cast":
                yield "cast", statement
            if operation:
                yield "lower_expr", value
            if operation in ("binop", "inplace_binop", "call"):
                yield f"lower_{operation.removeprefix('inplace_')}", value


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        ours = {NativeLowering: _Lowering, InlineClosureLikes: Inlining, NopythonTypeInference: Typing}
        for step in ours:
            require(step in dict(manager.passes), step.__name__)
        manager.passes = [(ours.get(step, step), about) for step, about in manager.passes]
        manager.finalize()
        return [manager]


def lower_rule(steps: Any, args: tuple[Any, ...], library: Any) -> Any:
    """Type and lower a rule into `library`, and see that no part of it went round our checks."""
    flags = compiler.Flags()
    for name, value in _FLAGS.items():
        require(name in flags.options, f"the flag {name}")
        setattr(flags, name, value)
    require(callconv.RETCODE_USEREXC.constant == Places.UNPLACED, "the status of a failure")
    contexts = cpu_target.typing_context, cpu_target.target_context
    result = compiler.compile_ir(
        *contexts, steps, args, None, flags, {}, library=library, pipeline_class=Pipeline
    )
    require("taken" in result.metadata, "pre_lower")
    for hook, part in _hooked(result.metadata["blocks"]):
        require((hook, id(part)) in result.metadata["taken"], hook)
    return result
