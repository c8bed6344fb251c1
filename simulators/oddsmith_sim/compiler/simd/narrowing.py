"""Rewrites the vectorised loop of one of our own SIMD games for AVX2, where LLVM's is half as fast.

LLVM gives every whole number a lane of 64 bits. This goes through its loop, which has no branches, and works
each small number and each truth out a second time, in lanes of 16. Comparisons and columns take that form,
and LLVM drops whatever is left unused, and lifts out what no trial changes. An instruction that is not known
here stays as it is, so another LLVM can cost speed, but never change a row.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core.registry import cpu_target

from ...rules import Trial
from .avx2 import HIGH, LANES, LOW, NARROW, REALS, SHORT, TRUTHS, WIDE, Avx2, constant
from .instructions import SMALL, Instruction, Operand, Ranges, all_of, hashes_first, read

_SIGNED, _UNSIGNED, _MODEST = all_of("i16"), (0, 2**32 - 1), (-(2**13), 2**13)
_METHODS = {"add": "add", "sub": "sub", "mul": "mul", "and": "and_", "or": "or_", "xor": "xor"}
_SIGNS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_OUR_GAMES = f"{__name__.partition('.')[0]}.games."
_PROBE = """define void @probe(<8 x i64>* %place) {
  %value = load <8 x i64>, <8 x i64>* %place
  %square = mul <8 x i64> %value, %value
  store <8 x i64> %square, <8 x i64>* %place
  ret void
}"""


@dataclass(frozen=True)
class _Given:
    """A value of LLVM's own, as llvmlite's builder takes one."""

    name: Operand
    type: Any

    def get_reference(self) -> Operand:
        return self.name


class _Leap(NamedTuple):
    """`first * times + plus`. So is any draw of an action, which thus need not wait for those before it."""

    first: Operand
    times: int = 1
    plus: int = 0


class _Face(NamedTuple):
    """`(draw * sides >> 32) + plus`, where only the draw differs from trial to trial."""

    draw: _Leap
    sides: Operand
    plus: Any = constant(0)


class _Loop:
    def __init__(self, module: Any) -> None:
        self.ranges = Ranges()
        self.types: dict[Operand, str] = {}
        """Of the vectors of whole numbers and of truths."""
        function = ir.Function(module, ir.FunctionType(ir.VoidType(), []), module.get_unique_name("loop"))
        self.code = Avx2(function.append_basic_block())
        self.halves: dict[tuple[Operand, int], Any] = {}
        self.shorts: dict[Operand, Any] = {}
        self.wide_masks: dict[Operand, Any] = {}
        """Of the truths that come from floats alone."""
        self.made: dict[Operand, Instruction] = {}
        """Each value that may differ from trial to trial."""
        self.leaps: dict[Operand, _Leap] = {}

    def note(self, step: Instruction) -> None:
        """Each instruction up to the loop's end, in order."""
        self.ranges.note(step)
        if f"<{LANES} x " in step.line and step.type[1:].isdigit() and step.operation != "extractelement":
            self.types[step.name] = step.type

    def rewritten(self, step: Instruction) -> list[str]:
        self.made[step.name] = step
        line = self._replacement(step) or step.line
        added = [f"  {each}" for each in self.code.block.instructions]
        self.code.block.instructions.clear()
        self.code.position_at_end(self.code.block)
        # What is added never uses the instruction's own result, but for that of a comparison of floats.
        return [line, *added] if step.operation.startswith("fcmp") else [*added, line]

    def _replacement(self, step: Instruction) -> str | None:
        code = self.code
        if step.operation.startswith("fcmp"):
            self.wide_masks[step.name] = code.mask(_Given(step.name, TRUTHS), WIDE)
            return None
        if step.operation == "select" and step.type in ("i64", "double"):
            truth = step.operands[0]
            if truth not in self.types or self._operation(truth).startswith("fcmp"):  # LLVM sees `max` in it
                return None
            truths = code.truths(self._wide_mask(truth))
            return step.line.replace(f"{truth},", f"{truths.get_reference()},", 1)
        if step.operation == "store":
            return self._store(step)
        if not self._knows(*step.operands[step.operation == "select" :]):
            return None
        if step.type == "i1":
            found = self._truth(step)
        elif step.type == "double":
            found = self._real(step)
        else:
            found = self._product(step)
        return found and f"  {step.name} = bitcast {found.type} {found.get_reference()} to {found.type}"

    # What is known of a value

    def _knows(self, *operands: Operand) -> bool:
        return all(isinstance(each, int) or each in self.types for each in operands)

    def _operation(self, value: Operand) -> str:
        return self.made[value].operation if value in self.made else ""

    def _source(self, value: Operand) -> tuple[str, tuple[Operand, ...]]:
        """Its operation and its operands. Of a sum or a product, what no trial changes comes last."""
        operation, operands = self._operation(value), self.made[value].operands if value in self.made else ()
        if operation in ("add", "mul"):
            operands = tuple(sorted(operands, key=lambda each: each not in self.made))
        return operation, operands

    def _options(self, value: Operand) -> set[Operand]:
        match self._source(value):
            case ("select", [_, *parts]) | ("freeze", parts):
                return set().union(*map(self._options, parts))
        return {value}

    def _are_texts(self, left: Operand, right: Operand) -> bool:
        """Whether each is one of several constants, which all differ in their last 16 bits."""
        options = self._options(left) | self._options(right)
        return len({each % 2**16 for each in options if isinstance(each, int)}) == len(options)

    def _is_counter(self, value: Operand) -> bool:
        """Whether each lane is one more than the last."""
        match self._source(value):
            case "phi", operands if str(value).startswith("%vec.ind"):
                return tuple(each for each in operands if isinstance(each, int)) == tuple(range(LANES))
            case "add", [one, other] if other not in self.made:
                return self._is_counter(one)
        return False

    def _face(self, value: Operand) -> _Face | None:
        match self._source(value):
            case "add", [one, other] if other not in self.made and (face := self._face(one)):
                return face._replace(plus=self.code.add(face.plus, self._short(other)))
            case "lshr", [scaled, 32] if self._operation(scaled) == "mul":
                bits, sides = self._source(scaled)[1]
                match self._source(bits):
                    case "lshr", [draw, 32] if draw in self.leaps and sides not in self.made:
                        return (
                            _Face(self.leaps[draw], sides) if self.ranges.within((1, SMALL), sides) else None
                        )
        return None

    # Its forms

    def _wide(self, value: Operand) -> Any:
        return constant(value, WIDE) if isinstance(value, int) else _Given(value, WIDE)

    def _half(self, value: Operand, half: int = LOW) -> Any:
        """Of a hash, or of a die on its way from one."""
        if isinstance(value, int):
            return constant(value >> 32 * half, NARROW)
        if (value, half) not in self.halves:
            code = self.code
            match self._source(value):
                case _ if half == HIGH and value in self.leaps:
                    found = self._top_of(self.leaps[value])
                case "lshr", [whole, 32] if half == LOW:
                    found = self._half(whole, HIGH)
                case "mul", factors if half == HIGH and self.ranges.within(_UNSIGNED, *factors):
                    wide = (code.widened(self._half(each), LOW, HIGH) for each in factors)
                    found = code.packed(code.low_product(*wide), HIGH)
                case "select", [truth, *options]:
                    mask = code.fenced(code.lengthened(self._short(truth), LOW, HIGH))
                    found = code.select(code.truths(mask), *(self._half(each, half) for each in options))
                case _:
                    found = code.packed(self._wide(value), half)
            self.halves[value, half] = found
        return self.halves[value, half]

    def _short(self, value: Operand) -> Any:
        """Its last 16 bits, or its mask."""
        if isinstance(value, int):
            return constant(value)
        if value not in self.shorts:
            code, bits = self.code, int(self.types.get(value, "i0")[1:])
            if not bits:  # the one truth with which a `select` chooses for every lane
                found = code.fenced(code.select(_Given(value, ir.IntType(1)), constant(-1), constant(0)))
            elif value in self.wide_masks:
                found = code.shortened(code.packed(self.wide_masks[value]))
            elif (found := self._number(self.made[value]) if value in self.made else None) is None:
                found = code.from_order(_Given(value, ir.VectorType(ir.IntType(bits), LANES)))
            self.shorts[value] = found
        return self.shorts[value]

    def _top_of(self, leap: _Leap) -> Any:
        return self.code.top_of(self._wide(leap.first), leap.times, leap.plus)

    def _wide_mask(self, value: Operand) -> Any:
        if isinstance(value, int):
            return constant(value, WIDE)
        if value in self.wide_masks:
            return self.wide_masks[value]
        return self.code.widened(self.code.lengthened(self._short(value), LOW, HIGH), LOW, HIGH)

    def _combined(self, operation: str, forms: list[Any]) -> Any:
        if operation == "select":
            return self.code.chosen(*forms)
        return forms[0] if operation == "freeze" else getattr(self.code, _METHODS[operation])(*forms)

    # Instructions, by what they give

    def _product(self, step: Instruction) -> Any:
        """A quicker way to the 64 bits of a hash, or None."""
        code = self.code
        match self._source(step.name):
            case "add", [value, int(plus)] if value in self.leaps:
                self.leaps[step.name] = self.leaps[value]._replace(plus=self.leaps[value].plus + plus)
            case "mul", [value, int(by)] if step.type == "i64" and not self.ranges.within(_UNSIGNED, value):
                if self._is_counter(value):  # the trials' numbers
                    first = code.shuffled(code.mul(self._wide(value), self._wide(by)), [0] * LANES)
                    return code.add(code.fenced(first), WIDE([lane * by % 2**64 for lane in range(LANES)]))
                first, times, plus = self.leaps.get(value, _Leap(value))
                self.leaps[step.name] = _Leap(first, times * by % 2**64, plus * by % 2**64)
                return code.times(self._wide(value), by)
        return None

    def _number(self, step: Instruction) -> Any:
        """Its short form, or None if that is best taken from the instruction as it is."""
        code, name, operation = self.code, step.name, step.operation
        if step.type not in ("i32", "i64") and self.ranges[name] == all_of(step.type):  # it may wrap
            return None
        if not self._knows(*step.operands[operation == "select" :]):
            return None
        match operation, step.operands:
            case _, [_, _] if operation in _METHODS and self.ranges.within(_SIGNED, name):
                return self._combined(operation, list(map(self._short, step.operands)))
            case "lshr", [_, 32] if step.type == "i64" and self.ranges.within(_SIGNED, name):
                return code.shortened(self._half(name))
            case "smin" | "smax", [left, right] if self.ranges.within(_SIGNED, left, right):
                return code.intrinsic(
                    f"{operation}.v{LANES}i16", SHORT, self._short(left), self._short(right)
                )
            case "zext", [truth] if step.types[0] == "i1":
                return code.sub(constant(0), self._short(truth))
            case "sext" | "trunc" | "freeze", [value]:
                return self._short(value)
            case "select", [_, _, _]:
                return code.chosen(*map(self._short, step.operands))
        return None

    def _real(self, step: Instruction) -> Any:
        """AVX2 would turn 64 bits into a float one lane at a time."""
        if step.operation not in ("sitofp", "uitofp") or step.types[0] != "i64":
            return None
        code, (whole,) = self.code, step.operands
        operation, operands = self._source(whole)
        rounded, plus = operands if operation == "add" else (whole, 0)
        if self._operation(rounded) == "fptosi" and isinstance(plus, int):
            (real,) = self.made[rounded].operands
            if self._operation(real) in ("ceil", "floor"):
                return code.fadd(_Given(real, REALS), REALS([float(plus)] * LANES))
        if self.ranges.within(_SIGNED if step.operation == "sitofp" else (0, _SIGNED[1]), whole):
            return code.sitofp(code.sext(code.in_order(self._short(whole)), NARROW), REALS)
        if self.ranges.within(_UNSIGNED, whole):  # as the last bits of 2.0**52
            wide = code.or_(code.widened(self._half(whole), LOW), constant(0x433 << 52, WIDE))
            return code.fsub(code.bitcast(wide, REALS), REALS([2.0**52] * LANES))
        return None

    def _truth(self, step: Instruction) -> Any:
        code, (operation, _, how) = self.code, step.operation.partition(" ")
        match operation, step.operands:
            case "icmp", [left, right]:
                mask = self._comparison(how, left, right)
            case "trunc", [whole]:
                mask = code.sub(constant(0), code.and_(self._short(whole), constant(1)))
            case ("and" | "or" | "xor", [_, _]) | ("select", [_, _, _]) | ("freeze", [_]):
                if all(isinstance(each, int) or each in self.wide_masks for each in step.operands):
                    wide = self._combined(operation, list(map(self._wide_mask, step.operands)))
                    self.wide_masks[step.name] = wide
                    return code.truths(wide)
                mask = self._combined(operation, list(map(self._short, step.operands)))
            case _:
                return None
        if mask is None:
            return None
        self.shorts[step.name] = mask
        return code.truths(code.in_order(mask))

    def _comparison(self, how: str, left: Operand, right: Operand) -> Any:
        code = self.code
        if left not in self.made:
            left, right, how = right, left, how.translate(str.maketrans("lg", "gl"))
        if how[0] == "u" and self.ranges.within((0, _SIGNED[1]), left, right):
            how = f"s{how[1:]}"
        if how[0] == "s" and right not in self.made and self.ranges.within(_MODEST, left, right):
            limit = code.add(self._short(right), constant(how in ("sle", "sgt")))
            return self._beyond(left, limit, is_below="l" in how)
        if self.ranges.within(_SIGNED, left, right) or (how in _SIGNS and self._are_texts(left, right)):
            compare = code.icmp_unsigned if how[0] == "u" else code.icmp_signed
            return code.mask(compare(_SIGNS[how[-2:]], self._short(left), self._short(right)))
        return None

    def _beyond(self, value: Operand, limit: Any, is_below: bool) -> Any:
        """Whether it is below a limit that no trial changes, or else whether it reaches it.

        A die that is only compared need not be scaled to its sides: the limit is scaled instead.
        """
        code = self.code
        match self._source(value):
            case "select", [truth, *options] if all(
                each not in self.made or self._face(each) for each in options
            ):
                return code.chosen(
                    self._short(truth), *(self._beyond(each, limit, is_below) for each in options)
                )
        if face := self._face(value):
            needed, sides = code.sub(limit, face.plus), self._short(face.sides)
            draw = self._top_of(face.draw._replace(plus=face.draw.plus + 2**63))  # AVX2 compares only signed
            least = code.fenced(code.xor(code.least_draw(needed, sides), constant(2**31, NARROW)))
            is_possible, is_less = code.less(needed, sides), code.shortened(code.less(draw, least))
            if is_below:
                return code.or_(is_less, code.not_(is_possible))
            return code.and_(code.not_(is_less), is_possible)
        if is_below:
            return code.less(self._short(value), limit)
        return code.less(code.fenced(code.sub(limit, constant(1))), self._short(value))

    def _store(self, step: Instruction) -> str | None:
        value = step.operands[0]
        if step.type not in ("i8", "i32") or value not in self.made or not self.ranges.within(_SIGNED, value):
            return None
        code, short = self.code, self._short(value)
        stored = code.as_bytes(short) if step.type == "i8" else code.sext(code.in_order(short), NARROW)
        return step.line.replace(f"{value},", f"{stored.get_reference()},", 1)


def _rewritten(function: str, added: Any) -> str:
    named = re.sub(r"(?m)(?<=%)(?=\d)|^(?=\d+:)", "v", function)  # numbered values could not be reordered
    if not (found := re.search(r"(?ms)^vector\.body:.*?\n(.*?)^  br ", named)):
        return function
    if re.search(r"load <|@llvm.masked", found[1]):  # not the loop over trials
        return function
    loop, lines = _Loop(added), list[str]()
    for earlier in filter(None, map(read, named[: found.start(1)].splitlines())):
        loop.note(earlier)
    for line in hashes_first(found[1].splitlines()):
        if step := read(line):
            loop.note(step)
        lines += loop.rewritten(step) if step and f"<{LANES} x " in line else [line]
    lines = [re.sub(r'%"\.(\d+)"', r"%narrow.\1", line) for line in lines]
    return "\n".join([named[: found.start(1)], *lines, named[found.end(1) :]])


def narrowed(text: str) -> str:
    """The text of an optimised module, with the vectorised loop of any function rewritten."""
    added = ir.Module()
    new = re.sub(r"(?ms)^define .*?^}", lambda function: _rewritten(function[0], added), text)
    wanted = [each for each in added.functions if each.is_declaration and f"@{each.name}(" not in text]
    return "\n".join([new, *map(str, wanted)])


def _draft(module: Any, libraries: list[Any]) -> Any:
    draft = cpu_target.target_context.codegen().create_library("draft")
    draft.add_llvm_module(module)
    for library in dict.fromkeys(libraries):
        draft.add_llvm_module(library._get_module_for_linking().clone())
    draft._optimize_final_module()
    return draft


@cache
def _has_only_avx2() -> bool:
    """numba may have been given a processor by its name alone, so this looks at the code that it gets."""
    return bool(re.search(r"vpmuludq.*ymm", _draft(llvm.parse_assembly(_PROBE), []).get_asm_str()))


def is_in_our_lanes(trial_class: type[Trial]) -> bool:
    """Only of our own games is it known that their numbers are `SMALL`, and fit their columns."""
    return trial_class.__simd__ and trial_class.__module__.startswith(_OUR_GAMES)


def for_this_processor(module: Any, libraries: list[Any]) -> Any:
    """The module of one of our own SIMD games, which calls into these `libraries`."""
    if not _has_only_avx2():
        return module
    return llvm.parse_assembly(narrowed(_draft(module, libraries).get_llvm_str()))
