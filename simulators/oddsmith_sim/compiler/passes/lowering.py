"""Turns a typed rule into LLVM's code, with the checks that make it stop or answer where Python would."""

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from llvmlite.ir import Constant, IRBuilder, Ret
from numba.core import cgutils, ir, types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.ir_utils import get_definition, guard
from numba.core.lowering import Lower

from ..calls import BUILD, Method
from ..guards import stop_if_halted
from ..hooks import NumbaMismatch, require, require_our_version
from ..places import Places, is_built_in, is_the_engines
from ..record_types import WORD, Items, Ref, bare
from ..refusals import UNKNOWN, Problem, Refusal
from ..values import arena
from ..values.lists import new_list
from ..values.operations import list_of
from ..words import is_finite, raise_if
from .arithmetic import EXACT, REAL, TOO_LARGE, kind_of, refuse_no_number, refuse_rounding
from .checks import function_of, problems_of
from .containers import check_containers, with_a_safe_step
from .flow import doubtful_reads, reached_at_loops, uses_of

_TYPES = {"i": types.int64, "f": types.float64}
_SYNONYMS: dict[Any, Any] = {pow: operator.pow, operator.abs: abs} | {
    getattr(operator, f"i{name}"): getattr(operator, name)
    for name in ("add", "sub", "mul", "truediv", "floordiv", "pow", "lshift", "rshift")
}
_SEARCHES = ("count", "index", "remove")
_KEEPING = (min, max, bool, operator.is_, operator.is_not, operator.not_, operator.truth)
"""These do no arithmetic: they keep a number whole, or may be given None."""
_TO_WHOLE = (int, round, math.floor, math.ceil, math.trunc)


class CheckedLower(Lower):
    """Each method that numba must call says so in `_taken`, which `lower_rule` reads."""

    def pre_lower(self) -> None:
        super().pre_lower()
        self._taken: set[tuple[str, int]] = set()
        self._casts = 0
        self.metadata.update(taken=self._taken, blocks=self.blocks)
        self._rule = self.func_ir.func_id.func
        self._check_statements()
        self._simd = self._rule.trial_class.__simd__
        self._checks_overflow = self._rule.trial_class.__check_overflow__ and not self._simd
        self._rounds = not self._checks_overflow
        self.context.cast = self._cast  # this rule's own copy of the context
        # The loops of our own games end, since their scenarios are bounded, and so need no halting.
        graph = compute_cfg_from_blocks(self.blocks)
        self._may_halt = not is_built_in(self._rule)
        self._releases = (
            {} if is_the_engines(self._rule) else reached_at_loops(self.blocks, graph, self.fndesc)
        )
        self._jumps_back = [
            edge for edge in graph._find_back_edges() if self._may_halt or edge[1] in self._releases
        ]
        self._oldest = arena.youngest(self.builder) if None in self._releases else None
        self._doubts = doubtful_reads(self.blocks, self._rule.__code__)
        self._assigned = {
            name: cgutils.alloca_once_value(self.builder, cgutils.false_bit)
            for name in sorted(set().union(*self._doubts.values()))
        }

    def _check_statements(self) -> None:
        found = []
        for statement in (each for block in self.blocks.values() for each in block.body):
            call = self.fndesc.calltypes.get(statement.value) if isinstance(statement, ir.Assign) else None
            problems = problems_of(statement, self.fndesc.typemap, is_the_engines(self._rule), call)
            found += [self._placed(problem, statement) for problem in problems]
        if found:
            raise Refusal(*found)

    def _placed(self, problem: Problem, statement: Any) -> Problem:
        return problem if is_the_engines(self._rule) else problem.at(self._rule.__code__, statement.loc.line)

    def _release(self, names: list[str]) -> None:
        values = [self.loadvar(name) for name in names if not isinstance(bare(self.typeof(name)), Ref)]
        arena.release(
            self.builder,
            self._oldest,
            [at for each in values for at in arena.addresses_in(self.builder, each)],
        )

    def lower_block(self, block: Any) -> None:
        """Each jump back to the head of a loop frees the lists that are done with, and looks for a halt."""
        self._taken.add(("lower_block", id(block)))
        heads = {head: self.blkmap[head] for tail, head in self._jumps_back if self.blocks[tail] is block}
        for head, target in heads.items():
            self.blkmap[head] = self.function.append_basic_block()
            with self.builder.goto_block(self.blkmap[head]):
                if head in self._releases:
                    self._release(self._releases[head])
                if self._may_halt:
                    self._look_for_a_halt(next(self.blocks[head].find_exprs("iternext"), None))
                self.builder.branch(target)
        super().lower_block(block)
        for head, target in heads.items():
            require(self.blkmap[head] in self.builder.block.terminator.operands, "blkmap")
            self.blkmap[head] = target

    def _look_for_a_halt(self, step: Any) -> None:
        """A game that is built for speed looks only in a `while` and in a long `range`."""
        if step is None or self._checks_overflow:
            stop_if_halted(self.context, self.builder)
        elif self._rule.places and isinstance(kind := self.typeof(step.value.name), types.RangeIteratorType):
            # A short loop of a fixed length is left with no exit, which would stop SIMD.
            steps = self.context.make_helper(
                self.builder, kind, self.builder.load(self.getvar(step.value.name))
            )
            is_long = self.builder.icmp_signed(">", self.builder.load(steps.count), WORD(64))
            with cgutils.if_unlikely(self.builder, is_long):
                stop_if_halted(self.context, self.builder)

    def lower_inst(self, statement: Any) -> None:
        self._taken.add(("lower_inst", id(statement)))
        begun, known, casts = self.builder.block, len(self.function.blocks), self._casts
        try:
            self._lower_checked(statement)
        except NumbaMismatch:
            raise
        except Exception as error:
            told = error.problems if isinstance(error, Refusal) else [Problem(UNKNOWN)]
            raise Refusal(*(self._placed(each, statement) for each in told)) from error
        if self._casts > casts:
            self._taken.add(("cast", id(statement)))
        if (place := self._rule.places.get(statement.loc.line)) and not isinstance(statement, ir.Return):
            for block in (begun, *self.function.blocks[known:]):
                if isinstance(block.terminator, Ret):
                    self._place_failure(block.terminator, place)

    def _place_failure(self, leave: Any, place: int) -> None:
        """Make the status of a failure its place, unless an inner rule has done so."""
        status = leave.return_value
        if isinstance(status, Constant):
            placed = status.type(place) if status.constant == Places.UNPLACED else status
        else:
            builder = IRBuilder()
            builder.position_before(leave)
            placed = builder.select(
                builder.icmp_signed("==", status, status.type(Places.UNPLACED)), status.type(place), status
            )
        leave.replace_usage(status, placed)

    def _lower_checked(self, statement: Any) -> None:
        for name in sorted(self._doubts.get(id(statement), ())):
            self._raise_if(
                self.builder.not_(self.builder.load(self._assigned[name])),
                f"{name.partition(chr(39))[0]} has no value",
            )
        if isinstance(statement, ir.Return) and self._oldest:
            self._release([statement.value.name])
        super().lower_inst(statement)
        if self._assigned and (written := uses_of(statement)[1]) and written in self._assigned:
            self.builder.store(cgutils.true_bit, self._assigned[written])

    def lower_expr(self, result: Any, expr: Any) -> Any:
        self._taken.add(("lower_expr", id(expr)))
        if expr.op != "unary":
            return super().lower_expr(result, expr)
        if expr.fn is operator.not_ and self._may_be_none(expr.value):
            return self._as(lambda value: not bool(value), result, expr.value)
        return self._apply(expr.fn, [expr.value], result, partial(super().lower_expr, result, expr))

    def lower_binop(self, result: Any, expr: Any, how: Any) -> Any:
        self._taken.add(("lower_binop", id(expr)))
        if how in _WITH_NONE and (self._may_be_none(expr.lhs) or self._may_be_none(expr.rhs)):
            return self._as(_WITH_NONE[how], result, expr.lhs, expr.rhs)
        return self._apply(how, [expr.lhs, expr.rhs], result, partial(super().lower_binop, result, expr, how))

    def lower_call(self, result: Any, expr: Any) -> Any:
        self._taken.add(("lower_call", id(expr)))
        kind = self.typeof(expr.func.name)
        called, args = function_of(kind), [*expr.args, *dict(expr.kws).values()]
        if isinstance(kind, types.BoundFunction):
            method = getattr(guard(get_definition, self.func_ir, expr.func), "attr", None)
            called, args = operator.contains if method in _SEARCHES else None, [expr.func, *args]
        if isinstance(kind, Method):
            return self._apply(called, args, result, partial(self._call_method, kind, result, expr))
        if called is new_list and isinstance(result, Items):  # what is added later may have widened it
            return list_of(
                self.context, self.builder, result, [self._read(each, result.item) for each in args]
            )
        if called is slice:
            return with_a_safe_step(self.context, self.builder, result, super().lower_call(result, expr))
        return self._apply(called, args, result, partial(super().lower_call, result, expr))

    def _call_method(self, method: Method, result: Any, expr: Any) -> Any:
        call = self.fndesc.calltypes[expr]
        this = self.context.cast(self.builder, self.loadvar(expr.func.name), method.this, call.recvr)
        values = [this, *self.fold_call_args(method, call, expr.args, expr.vararg, expr.kws)]
        kinds = call.recvr, *call.args
        value = BUILD.get().call(method.rule_for(expr.args), self.context, self.builder, kinds, values)
        return self.context.cast(self.builder, value, call.return_type, result)

    def _apply(self, function: Any, args: list[Any], result: Any, numbas: Callable[[], Any]) -> Any:
        """Lower an operation as Python does it. `numbas` lowers it as numba does."""
        kinds = "".join(kind_of(self.typeof(each.name)) for each in args)
        if len(args) == 1:
            require_our_version(function, types.unliteral(self.typeof(args[0].name)))
        home = getattr(function, "__module__", None)
        if self._checks_overflow and not is_the_engines(self._rule):
            given = [(self.typeof(each.name), self.loadvar(each.name)) for each in args]
            check_containers(self.context, self.builder, function, given)
        if not kinds or "?" in kinds or home not in ("builtins", "math", "_operator"):
            return numbas()
        function = _SYNONYMS.get(function, function)
        if function in _KEEPING:
            return numbas()
        values = [self._read(each, _TYPES[kind]) for each, kind in zip(args, kinds, strict=True)]
        self._check_arguments(function, kinds, values)
        exact = EXACT.get((function, kinds)) if self._checks_overflow else None
        value = exact(self.context, self.builder, *values) if exact else None
        with self._rounding():
            if value is None:
                value = numbas()
            else:
                given = {WORD: types.int64, REAL: types.float64}.get(value.type, types.boolean)
                value = self.context.cast(self.builder, value, given, result)
            if result == types.float64 and (home == "math" or function is operator.pow) and not self._simd:
                reals = [self._read(each, types.float64) for each in args]
                refuse_no_number(self.context, self.builder, value, reals)
        return value

    def _check_arguments(self, function: Any, kinds: str, values: list[Any]) -> None:
        if function is operator.pow and kinds == "ii":
            negative = self.builder.icmp_signed("<", values[1], WORD(0))
            self._raise_if(negative, "a whole number has a negative power. Make it a float, as in 2.0 ** n")
        elif self._simd:  # a check would be an early exit, and cost the game its SIMD
            return
        elif function in _TO_WHOLE and kinds == "f":
            self._raise_if(self.builder.not_(is_finite(self.builder, values[0], 2.0**63)), TOO_LARGE)
        elif function in (operator.lshift, operator.rshift) and not self._checks_overflow:
            beyond = self.builder.icmp_unsigned(">", values[1], WORD(63))
            self._raise_if(beyond, "a shift must be by 0 to 63 bits")

    @contextmanager
    def _rounding(self) -> Iterator[None]:
        """In arithmetic with floats, Python too rounds a whole number."""
        before, self._rounds = self._rounds, True
        yield
        self._rounds = before

    def _cast(self, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
        self._casts += 1
        if wanted == types.float64 and types.unliteral(given) == types.int64 and not self._rounds:
            refuse_rounding(self.context, builder, value)
        return type(self.context).cast(self.context, builder, value, given, wanted)

    def _may_be_none(self, name: Any) -> bool:
        kind = self.typeof(name.name)
        return isinstance(kind, types.Optional) and isinstance(kind.type, types.Number | types.Boolean)

    def _read(self, name: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, self.loadvar(name.name), self.typeof(name.name), kind)

    def _as(self, function: Any, result: Any, *args: Any) -> Any:
        kinds = [types.unliteral(self.typeof(each.name)) for each in args]
        values = list(map(self._read, args, kinds))
        value = self.context.compile_internal(self.builder, function, types.boolean(*kinds), values)
        return self.context.cast(self.builder, value, types.boolean, result)

    def _raise_if(self, failed: Any, problem: str) -> None:
        raise_if(self.context, self.builder, failed, problem)


def _equal(one: Any, other: Any) -> Any:
    return one is None and other is None if one is None or other is None else one == other


def _unequal(one: Any, other: Any) -> Any:
    return one is not None or other is not None if one is None or other is None else one != other


def _contains(items: Any, item: Any) -> Any:
    for each in items:
        if item is None and each is None if item is None or each is None else item == each:
            return True
    return False


_WITH_NONE = {operator.eq: _equal, operator.ne: _unequal, operator.contains: _contains}
"""numba would insist on a number."""
