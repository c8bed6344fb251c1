"""Compiles a game's rules into one LLVM module.

`numba.njit` would optimise each rule by itself, and again inside every caller. Here numba only types and
lowers them, and LLVM sees the whole game once: it compiles several times sooner, and inlines better.
"""

import ast
import inspect
import math
import sys
import uuid
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite.ir import CallInstr, ConditionalBranch, SelectInstr, StoreInstr
from numba.core import cgutils, compiler, types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from ..errors import RuleError
from ..house import closed
from ..rules import Trial, field_type_of, is_record
from .call_graph import Caller, always_inlined
from .constants import compiled
from .dependencies import Dependencies
from .guards import HIDDEN, HIDDEN_TYPES, call_first, handed_on
from .hooks import NumbaMismatch, require
from .passes.pipeline import lower_rule
from .places import is_a_designers, is_the_engines
from .record_types import NEVER, Ref, bare, numba_type
from .refusals import UNKNOWN, Problem, Refusal, error_for, in_words
from .simd.narrowing import for_this_processor, is_in_our_lanes
from .source.sources import tree_of
from .source.translating import Translator
from .values.primitives import STAND_INS

_PREFIX = "rule."
# numba gives each check 1 chance in 100 to fail, so LLVM would think that play seldom gets past a thousand.
_UNLIKELY = '"branch_weights", i32 1, i32 99 ', '"branch_weights", i32 1, i32 100000 '


class Build:
    """One compilation of one game. A rule is compiled when numba first types a call of it."""

    def __init__(
        self,
        trial_class: type[Trial],
        dependencies: Dependencies,
        primitives: Mapping[Any, Any] | None = None,
    ) -> None:
        self._is_open, self._places = dependencies.is_open, dependencies.places
        self.classes, self.constant_classes = dependencies.classes, dependencies.constant_classes
        self.made_classes = dependencies.made_classes
        self._trial_class = trial_class
        self.takes_room = False
        """Whether any rule so far makes or grows a list. To empty the arena would cost a game its SIMD."""
        self._mismatch: NumbaMismatch | None = None
        self._problems: list[Problem] = []
        self._wrong_guesses: list[Problem] = []
        """numba remembers what a rule that calls itself was guessed to return, and does not ask again."""
        self._callables: dict[Any, Any] = {**STAND_INS, **(primitives or {})}
        self._translated = Translator(self.callable, self._callables, self.classes)
        self._symbols: dict[tuple[Any, tuple[Any, ...]], SimpleNamespace] = {}
        self._failures: dict[tuple[Any, tuple[Any, ...]], list[Problem]] = {}
        self._bodies: dict[str, Any] = {}
        self._graph: dict[str, Caller] = {}
        self._libraries: list[Any] = []

    def stand_in(self, primitive: Any, rule: Any) -> None:
        self._callables[primitive] = self.callable(rule)

    def replace(self, primitive: Any, compiled: Any) -> None:
        self._callables[primitive] = compiled

    def attempt(self, function: Any) -> Any:
        """Calls a rule of one argument. It comes back from a failure too, if the word at the address
        that is its second argument has been set."""

        def typer(typing: Any, given: Any, flag: Any) -> Any:
            symbol = self._symbol(function, (given,))

            def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                whole, args = (
                    symbol.restype(*symbol.argtypes),
                    [values[0], *handed_on(context, builder, None)],
                )
                status, _ = context.call_internal_no_propagate(builder, symbol, whole, args)
                is_unmeant = cgutils.is_null(builder, builder.load(values[1]))
                with cgutils.if_unlikely(builder, builder.and_(status.is_error, is_unmeant)):
                    context.call_conv.return_status_propagate(builder, status)
                return context.get_dummy_value()

            return types.none(given, flag), lower

        return intrinsic(typer)

    def callable(self, function: Any, outermost: bool = False) -> Any:
        """What compiled code calls in place of a rule. Calling the outermost links the module in."""
        function = function if self._is_open else closed(function)
        if function in self._callables:
            return self._callables[function]

        def typer(typing: Any, *args: Any, **keywords: Any) -> Any:
            def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                if not outermost:
                    return self.call(function, context, builder, signature.args, values)
                symbol = self._symbol(function, signature.args)
                self._link(context.active_code_library, symbol.mangled_name)
                return call_first(context, builder, symbol, symbol.restype(*symbol.argtypes), values)

            return self.signature(function, args, keywords), lower

        typer.__name__ = function.__name__
        vars(typer)["rule"] = function
        first = inspect.Parameter("_typing", inspect.Parameter.POSITIONAL_ONLY)
        rest = _parameters(function).parameters.values()
        vars(typer)["__signature__"] = inspect.Signature([first, *rest], __validate_parameters__=False)
        self._callables[function] = intrinsic(typer)
        return self._callables[function]

    def signature(self, function: Any, args: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        """That of a call of a rule with arguments of these types."""
        symbol = self._symbol(
            function, _argument_types(function, inspect.signature(function), args, keywords)
        )
        return symbol.restype(*symbol.argtypes[: -len(HIDDEN)]).replace(pysig=_parameters(function))

    def call(self, function: Any, context: Any, builder: Any, kinds: Sequence[Any], values: Any) -> Any:
        symbol = self._symbol(function, _argument_types(function, _parameters(function), kinds, {}))
        hidden = handed_on(context, builder, function.__name__ if symbol.unfinished else None)
        values = [context.cast(builder, *each) for each in zip(values, kinds, symbol.argtypes, strict=False)]
        return context.call_internal(builder, symbol, symbol.restype(*symbol.argtypes), [*values, *hidden])

    def error(self) -> RuleError:
        """Why it failed. The rules that were never reached are looked through too."""
        if self._mismatch or not self._problems:
            return self._mismatch or NumbaMismatch("it fails on the engine's own rules")
        seen = self._translated.problems
        while waiting := [each for each in self._callables if each not in seen and _is_plain(each)]:
            for function in waiting:
                self._translated(function)
        found = [problem for problems in seen.values() for problem in problems] + self._wrong_guesses
        # A rule with such a line fails with nothing more to say.
        explained = {each.code and each.code.co_name for each in found}
        placed = [
            each
            for each in self._problems
            if each.code and (each.text != UNKNOWN or each.code.co_name not in explained)
        ]
        return error_for(found + placed or self._problems)

    def _symbol(self, function: Any, args: tuple[Any, ...]) -> SimpleNamespace:
        if (function, args) in self._failures:  # numba may ask four times over, at each level of calls
            raise Refusal(*self._failures[function, args])
        if (function, args) in self._symbols:
            symbol = self._symbols[function, args]
            if symbol.restype is None:
                symbol.restype = self._declared_result(function)
            return symbol
        name = f"{_PREFIX}{function.__name__}.{uuid.uuid4().hex}"  # a process has one symbol table
        symbol = self._symbols[function, args] = SimpleNamespace(
            mangled_name=name, restype=None, argtypes=(*args, *HIDDEN_TYPES), noalias=False, inline=False,
            args=(*function.__code__.co_varnames[: len(args)], *HIDDEN), unfinished=True,
        )  # fmt: skip
        try:
            self._compile(function, symbol)
        except Exception as error:
            del self._symbols[function, args]
            if isinstance(error, NumbaMismatch):
                self._mismatch = self._mismatch or error
            elif not self._graph:  # the first to be compiled deals the luck, and owes nothing to the game
                problem = f"it fails on the engine's own rules ({error.__cause__ or error!r:.200})"
                self._mismatch = self._mismatch or NumbaMismatch(problem)
            problems = error.problems if isinstance(error, Refusal) else [Problem(UNKNOWN)]
            if not is_the_engines(function):  # else its caller is at fault
                line = getattr(getattr(error, "loc", None), "line", None)
                problems = [each.at(function.__code__, line) for each in problems]
            self._problems = self._failures[function, args] = problems  # the outermost is the last
            raise Refusal(*problems) from error
        symbol.unfinished = False
        return symbol

    def _declared_result(self, function: Any) -> Any:
        """A rule that is reached from itself is called before numba can know what it returns."""
        declared = inspect.get_annotations(function, eval_str=True).get("return", ...)
        if declared is ... and (tree := tree_of(function)):  # a guess, which is checked
            declared = (
                int if any(isinstance(each, ast.Return) and each.value for each in ast.walk(tree)) else None
            )
        if declared is None:
            return types.none
        if (field_type := field_type_of(declared, own=is_a_designers(function))) is None:
            raise Refusal(f"{function.__name__} calls itself, so it must say what it returns, as in: -> int")
        return numba_type(field_type)

    def _compile(self, function: Any, symbol: SimpleNamespace) -> None:
        needed: list[Any] = []
        modules: list[Any] = []
        library = cpu_target.target_context.codegen().create_library(function.__name__)
        library.add_ir_module = modules.append
        library.add_linking_library = needed.append
        translated = self._translated(function)
        vars(translated).update(
            trial_class=self._trial_class, places=self._places.of(function), translate=self._translated
        )
        steps = compiler.run_frontend(translated)
        steps.arg_count, steps.arg_names = steps.arg_count + len(HIDDEN), [*steps.arg_names, *HIDDEN]
        result = lower_rule(steps, symbol.argtypes, library)
        if problems := self._translated.problems[function]:
            raise Refusal(*problems)
        require(len(modules) == 1, "add_ir_module")
        require(needed, "add_linking_library")  # every rule needs numba's runtime
        self._libraries += needed
        returned = types.unliteral(result.signature.return_type)
        if symbol.restype not in (None, returned):
            problem = Problem(f"it calls itself, so it must say what it returns: -> {in_words(returned)}")
            self._wrong_guesses.append(problem.at(function.__code__, None))
            raise Refusal(problem)
        symbol.restype = returned
        body = modules[0].get_global(result.fndesc.mangled_name)
        if tune := getattr(function, "rule_tuning", None):
            tune(body)
        instructions = [each for block in body.blocks for each in block.instructions]
        calls = [each for each in instructions if isinstance(each, CallInstr)]
        calls = [each for each in calls if getattr(each.callee, "name", "").startswith(_PREFIX)]
        _leave_results_unset(body, calls)
        _leave_it_to_chance(body, instructions)
        self._graph[symbol.mangled_name] = Caller(
            len(instructions),
            [each.callee.name for each in calls],
            bool(compute_cfg_from_blocks(steps.blocks).loops()),
            getattr(function, "rule_inline", None),
        )
        self._bodies[symbol.mangled_name] = body

    def _link(self, library: Any, entry: str) -> None:
        # One call that is left in a trial would cost it its SIMD.
        inlined = always_inlined(self._graph, math.inf if self._trial_class.__simd__ else None)
        sources = []
        for name, body in self._bodies.items():
            if name in inlined or self._graph[name].inline is False:
                body.attributes.add("alwaysinline" if name in inlined else "noinline")
            sources.append(_source(body, name))
        require(any(_UNLIKELY[1] in source for source in sources), "branch_weights")
        module = llvm.parse_assembly(sources[0])
        for source in sources[1:]:
            module.link_in(llvm.parse_assembly(source))
        for name in self._bodies.keys() - {entry}:
            module.get_function(name).linkage = "internal"
        if is_in_our_lanes(self._trial_class):
            module = for_this_processor(module, self._libraries)
        library.add_llvm_module(module)
        for needed in self._libraries:
            library.add_linking_library(needed)


def _source(body: Any, name: str) -> Any:
    """The text of a rule's module, with the rule under the name that its callers know."""
    body.module.globals.pop(name, None)  # a rule that calls itself has declared itself
    text = str(body.module).replace(f'@"{body.name}"', f'@"{name}"')
    require(f'@"{name}"(' in text, "the name of a function")
    return cgutils.normalize_ir_text(text.replace(*_UNLIKELY))


def _leave_results_unset(body: Any, calls: list[Any]) -> None:
    """numba clears the words for each call's result and error as the caller begins, even if the call is
    rare. They are never read unless they have been written. But from Python 3.12 on, a comprehension
    may be a `try` block, which reads the error's."""
    unread = 1 if sys.version_info >= (3, 12) else 2
    words = {id(word) for call in calls for word in call.args[:unread]}
    for block in body.blocks:
        block.instructions[:] = [
            each
            for each in block.instructions
            if not (isinstance(each, StoreInstr) and id(each.operands[1]) in words)
        ]


def _leave_it_to_chance(body: Any, instructions: list[Any]) -> None:
    """Dice decide a game's choices, so a processor cannot foresee them. Told so, LLVM makes no branch of
    what can do without, and does not split one into two."""
    for each in instructions:
        if isinstance(each, ConditionalBranch | SelectInstr) and "prof" not in each.metadata:
            each.set_metadata("unpredictable", body.module.add_metadata([]))


def _is_plain(function: Any) -> bool:
    """A designer's function, and no primitive."""
    return hasattr(function, "__code__") and is_a_designers(function)


def _parameters(function: Any) -> inspect.Signature:
    """As numba can take them: it misplaces those that are keyword-only."""
    found = inspect.signature(function).parameters.values()
    made = [each.replace(kind=each.POSITIONAL_OR_KEYWORD, default=_default(each)) for each in found]
    return inspect.Signature(made, __validate_parameters__=False)


def _default(parameter: inspect.Parameter) -> Any:
    try:
        return compiled(parameter.default)
    except TypeError:
        return parameter.default


def _argument_types(
    function: Any, parameters: inspect.Signature, args: Any, keywords: Any
) -> tuple[Any, ...]:
    try:
        bound = parameters.bind(*args, **keywords)
    except TypeError as error:
        raise Refusal(Problem(f"{function.__name__}: {error}.", is_mistake=True)) from None
    if NEVER in args and not is_the_engines(function):  # numba asks again when it learns more
        raise numba.TypingError("an item of an empty list")
    found = []
    for name, parameter in parameters.parameters.items():
        given = bound.arguments[name] if name in bound.arguments else numba.typeof(_default(parameter))
        # numba does not narrow `x is not None`, so a rule would be compiled once more for `x`.
        if is_record(parameter.annotation) and isinstance(bare(given), Ref):
            given = bare(given)
        elif (declared := _optional_record(parameter.annotation)) and bare(given) in (
            types.none,
            declared.type,
        ):
            given = declared  # one compiling serves, whether it is given None or not
        elif is_record(parameter.annotation) and given == types.none:  # numba asks again if it learns more
            raise numba.TypingError(f"{name} cannot be None")
        found.append(types.unliteral(given))
    return tuple(found)


def _optional_record(annotation: Any) -> Any:
    declared = field_type_of(annotation)
    return numba_type(declared) if declared and declared.kind == "record" and declared.optional else None
