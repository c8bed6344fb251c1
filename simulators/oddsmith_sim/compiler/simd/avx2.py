"""Sixteen lanes in AVX2, which can multiply only 32 bits by 32, and shuffles cheaply only within 128 bits.

A `WIDE` value has its trials in order. A `NARROW` one has them as one shuffle packs two wide vectors: see
`_PACKED`. A truth is a mask of either width, whose lanes are all ones or all zeros.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

LANES = 16
LOW, HIGH = 0, 1

WIDE, NARROW, BYTES, TRUTHS = (ir.VectorType(ir.IntType(bits), LANES) for bits in (64, 32, 8, 1))
REALS = ir.VectorType(ir.DoubleType(), LANES)
_PAIRS = ir.VectorType(ir.IntType(32), 2 * LANES)
_PACKED = [first + lane for first in range(0, LANES, 8) for lane in (0, 1, 4, 5, 2, 3, 6, 7)]


def constant(value: int, kind: Any = NARROW) -> Any:
    return kind([value % 2**kind.element.width] * LANES)


class Avx2(ir.IRBuilder):
    def intrinsic(self, name: str, result: Any, *args: Any) -> Any:
        kind = ir.FunctionType(result, [each.type for each in args])
        return self.call(cgutils.get_or_insert_function(self.module, kind, f"llvm.{name}"), args)

    def fenced(self, value: Any) -> Any:
        """It costs nothing, and keeps LLVM from turning masks back into truths, or moving shuffles."""
        reals = REALS if value.type == WIDE else ir.VectorType(ir.FloatType(), LANES)
        name = f"arithmetic.fence.v{LANES}f{value.type.element.width}"
        return self.bitcast(self.intrinsic(name, reals, self.bitcast(value, reals)), value.type)

    # Between the widths

    def shuffled(self, value: Any, places: Any) -> Any:
        """Places past its end are zeros."""
        mask = ir.VectorType(ir.IntType(32), len(places))(list(places))
        return self.shuffle_vector(value, value.type(None), mask)

    def reordered(self, narrow: Any) -> Any:
        """From the order of the trials to the packed one, or back."""
        return self.shuffled(narrow, _PACKED)

    def packed(self, wide: Any, half: int = LOW) -> Any:
        return self.fenced(self.shuffled(self.bitcast(wide, _PAIRS), [2 * lane + half for lane in _PACKED]))

    def widened(self, narrow: Any, *halves: int) -> Any:
        """With it in these halves of each lane."""
        places = [lane + LANES * (half not in halves) for lane in _PACKED for half in (LOW, HIGH)]
        return self.bitcast(self.shuffled(narrow, places), WIDE)

    def as_bytes(self, narrow: Any) -> Any:
        """In the order of the trials. Each number must fit one."""
        for name, bits in (("avx2.packssdw", 16), ("sse2.packsswb.128", 8)):
            halves = (self.shuffled(narrow, range(first, first + 8)) for first in (0, 8))
            narrow = self.intrinsic(f"x86.{name}", ir.VectorType(ir.IntType(bits), LANES), *halves)
        return self.shuffled(narrow, [lane // 8 * 4 + lane % 8 // 4 * 8 + lane % 4 for lane in _PACKED])

    # Truths

    def mask(self, truths: Any, kind: Any = NARROW) -> Any:
        return self.fenced(self.sext(truths, kind))

    def truths(self, mask: Any) -> Any:
        return self.icmp_signed("<", mask, mask.type(None))

    def less(self, left: Any, right: Any) -> Any:
        return self.mask(self.icmp_signed("<", left, right))

    def chosen(self, mask: Any, yes: Any, no: Any) -> Any:
        nothing, everything = constant(0, mask.type), constant(-1, mask.type)
        if no == nothing:
            return self.and_(mask, yes)
        if yes == everything:
            return self.or_(mask, no)
        if yes == nothing or no == everything:
            return self.chosen(self.not_(mask), no, yes)
        return self.select(self.truths(mask), yes, no)

    # Products

    def low_product(self, left: Any, right: Any) -> Any:
        """Of the low halves of two wide values."""
        return self.mul(*(self.and_(each, constant(2**32 - 1, WIDE)) for each in (left, right)))

    def _cross_product(self, wide: Any, times: int) -> Any:
        low, high = self.packed(wide, LOW), self.packed(wide, HIGH)
        return self.add(self.mul(low, constant(times >> 32)), self.mul(high, constant(times)))

    def times(self, wide: Any, times: int) -> Any:
        """In 11 steps for eight lanes, where LLVM takes 14."""
        cross = self.fenced(self.widened(self.fenced(self._cross_product(wide, times)), HIGH))
        return self.add(self.low_product(wide, constant(times, WIDE)), cross)

    def top_of(self, wide: Any, times: int, plus: int) -> Any:
        """The high half of `wide * times + plus`."""
        low = self.add(self.low_product(wide, constant(times, WIDE)), constant(plus, WIDE))
        return self.add(self.packed(low, HIGH), self._cross_product(wide, times))

    def least_draw(self, face: Any, sides: Any) -> Any:
        """The least 32 bits that give a die this face or a higher, counted from 0 and below its `sides`."""
        face = self.chosen(self.less(face, constant(0)), constant(0), face)
        face, sides = self.zext(face, WIDE), self.zext(sides, WIDE)
        rounded_up = self.add(self.shl(face, constant(32, WIDE)), self.sub(sides, constant(1, WIDE)))
        return self.trunc(self.udiv(rounded_up, sides), NARROW)
