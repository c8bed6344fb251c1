"""Compiles a game's rules into one LLVM module.

`numba.njit` would optimise each rule by itself, and again inside every caller. Here numba only types and
lowers them, and LLVM sees the whole game once: it compiles several times sooner, and inlines better.
"""

import inspect
import math
import sys
import uuid
from collections.abc import Mapping
from enum import Enum
from types import CellType, CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, cast

import llvmlite.binding as llvm
import numba
from llvmlite.ir import CallInstr, ConditionalBranch, SelectInstr, StoreInstr
from numba.core import cgutils, compiler, types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from ..errors import RuleError
from ..house import closed
from ..rules import Event, Trial, field_type_of, is_record, is_rule, records_under
from .call_graph import Caller, always_inlined
from .dependencies import globals_in, is_namespace, members, names_in
from .diagnostics import Places, explain, is_the_engines
from .guards import HIDDEN, HIDDEN_TYPES, call_first, handed_on
from .hooks import NumbaMismatch, require
from .lowering import lower_rule
from .operations import Word
from .primitives import BUILTINS, STAND_INS, nothing
from .record_types import Ref, bare, numba_type

_PREFIX = "rule."
# numba gives each check 1 chance in 100 to fail, so LLVM would think that play seldom gets past a thousand.
_UNLIKELY = '"branch_weights", i32 1, i32 99 ', '"branch_weights", i32 1, i32 100000 '


class Build:
    """One compilation of one game. A rule is compiled when numba first types a call of it."""

    def __init__(
        self,
        trial_class: type[Trial],
        places: Places,
        is_open: bool = False,
        primitives: Mapping[Any, Any] | None = None,
    ) -> None:
        self._is_open = is_open
        self._records = records_under(cast(type, trial_class))
        self._trial_class = trial_class
        self._places = places
        self.error: RuleError | None = None
        """The innermost one, which numba would bury in its report on the outermost call."""
        self._callables: dict[Any, Any] = {**STAND_INS, **(primitives or {})}
        self._symbols: dict[tuple[Any, tuple[Any, ...]], SimpleNamespace] = {}
        self._failures: dict[tuple[Any, tuple[Any, ...]], str] = {}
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
        parameters = inspect.signature(function)

        def typer(typing: Any, *args: Any, **keywords: Any) -> Any:
            symbol = self._symbol(function, _argument_types(parameters, args, keywords))

            def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                whole = signature.return_type(*symbol.argtypes)
                if outermost:
                    self._link(context.active_code_library, symbol.mangled_name)
                    return call_first(context, builder, symbol, whole, values)
                hidden = handed_on(context, builder, function.__name__ if symbol.unfinished else None)
                return context.call_internal(builder, symbol, whole, [*values, *hidden])

            return symbol.restype(*symbol.argtypes[: -len(HIDDEN)]), lower

        typer.__name__ = function.__name__
        vars(typer)["rule"] = function
        first = inspect.Parameter("_typing", inspect.Parameter.POSITIONAL_ONLY)
        rest = [  # numba misplaces keyword-only arguments
            p.replace(kind=p.POSITIONAL_OR_KEYWORD, default=_words(p.default))
            for p in parameters.parameters.values()
        ]
        vars(typer)["__signature__"] = inspect.Signature([first, *rest], __validate_parameters__=False)
        self._callables[function] = intrinsic(typer)
        return self._callables[function]

    def _symbol(self, function: Any, args: tuple[Any, ...]) -> SimpleNamespace:
        if (function, args) in self._failures:  # numba may ask four times over, at each level of calls
            raise numba.TypingError(self._failures[function, args])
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
                self.error = self.error or error
            elif not self._graph:  # the first to be compiled deals the luck, and owes nothing to the game
                self.error = self.error or NumbaMismatch(
                    f"it fails on the engine's own rules ({error!r:.200})"
                )
            elif not is_the_engines(function):  # else its caller is at fault
                self.error = self.error or explain(function, error, self._records)
            self._failures[function, args] = str(self.error or error)
            raise numba.TypingError(self._failures[function, args]) from None
        symbol.unfinished = False
        return symbol

    def _declared_result(self, function: Any) -> Any:
        """A rule that is reached from itself is called before numba can know what it returns."""
        annotations = inspect.get_annotations(function, eval_str=True)
        declared = annotations.get("return", ...)
        if declared is None:
            return types.none
        if (field_type := field_type_of(declared)) is None:
            raise numba.TypingError(
                f"{function.__name__} calls itself, so it must say what it returns: -> None"
            )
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
        require(len(modules) == 1, "add_ir_module")
        require(needed, "add_linking_library")  # every rule needs numba's runtime
        self._libraries += needed
        returned = types.unliteral(result.signature.return_type)
        if symbol.restype not in (None, returned):
            raise numba.TypingError(f"it says that it returns {symbol.restype}, but returns {returned}")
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
            function.rule_inline,
        )
        self._bodies[symbol.mangled_name] = body

    def _translated(self, function: Any) -> FunctionType:
        """A copy of a rule that sees compiled rules and texts where the rule sees Python's."""
        code, names = function.__code__, names_in(function.__code__)
        known = BUILTINS | function.__globals__
        seen = {name: self._value(known[name], names) for name in globals_in(code) if name in known}
        cells = tuple(CellType(self._value(cell.cell_contents, names)) for cell in function.__closure__ or ())
        seen["__name__"] = __name__
        return FunctionType(_words(code), seen, function.__name__, _words(function.__defaults__), cells)

    def _value(self, value: Any, names: tuple[str, ...]) -> Any:
        if is_rule(value) or (isinstance(value, FunctionType) and value in self._callables):
            return self.callable(value)
        if hasattr(value, "is_uncompiled"):
            return nothing
        if is_namespace(value):
            namespace = ModuleType(value.__name__)
            for name in members(value, names):
                setattr(
                    namespace, name, self._value(getattr(value, name), tuple(n for n in names if n != name))
                )
            return namespace
        return _words(value)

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


def _argument_types(parameters: inspect.Signature, args: Any, keywords: Any) -> tuple[Any, ...]:
    try:
        bound = parameters.bind(*args, **keywords)
    except TypeError as error:
        raise numba.TypingError(str(error)) from None
    found = []
    for name, parameter in parameters.parameters.items():
        given = bound.arguments[name] if name in bound.arguments else numba.typeof(_words(parameter.default))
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


def _words(value: Any) -> Any:
    if isinstance(value, CodeType):
        return value.replace(co_consts=_words(value.co_consts))
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_words, value))
    if isinstance(value, frozenset):  # as in: x in {"a", "b"}
        return _words(tuple(value))
    if isinstance(value, Enum) and isinstance(value, int | str):
        return _words(value.value)
    if isinstance(value, Event):
        return Word(value.name)
    return Word(value) if isinstance(value, str) else value
