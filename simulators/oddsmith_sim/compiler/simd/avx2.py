"""Sixteen lanes in AVX2, which can multiply only 32 bits by 32, and shuffles cheaply only within 128 bits.

A `WIDE` value has its trials in order. A `NARROW` one has them as one shuffle packs two wide vectors, and a
`SHORT` one as one more packs two narrow ones. A truth is a mask, whose lanes are all ones or all zeros.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

LANES = 16
LOW, HIGH = 0, 1

WIDE, NARROW, SHORT, BYTES, TRUTHS = (ir.VectorType(ir.IntType(bits), LANES) for bits in (64, 32, 16, 8, 1))
REALS = ir.VectorType(ir.DoubleType(), LANES)
_PAIRS = ir.VectorType(ir.IntType(32), 2 * LANES)
_PACKED = [first + lane for first in range(0, LANES, 8) for lane in (0, 1, 4, 5, 2, 3, 6, 7)]
_PACKED_AGAIN = [first + lane for first in (0, 8, 4, 12) for lane in range(4)]
_SHORT_ORDER = [_PACKED[lane] for lane in _PACKED_AGAIN]


def constant(value: int, kind: Any = SHORT) -> Any:
    return kind([value % 2**kind.element.width] * LANES)


class Avx2(ir.IRBuilder):
    def intrinsic(self, name: str, result: Any, *args: Any) -> Any:
        kind = ir.FunctionType(result, [each.type for each in args])
        return self.call(cgutils.get_or_insert_function(self.module, kind, f"llvm.{name}"), args)

    def fenced(self, value: Any) -> Any:
        """It costs nothing, and keeps LLVM from turning masks back into truths, or moving shuffles."""
        count = LANES * value.type.element.width // 64
        reals, name = ir.VectorType(ir.DoubleType(), count), f"arithmetic.fence.v{count}f64"
        return self.bitcast(self.intrinsic(name, reals, self.bitcast(value, reals)), value.type)

    # Between the widths

    def shuffled(self, value: Any, places: Any) -> Any:
        """Places past its end are zeros."""
        mask = ir.VectorType(ir.IntType(32), len(places))(list(places))
        return self.shuffle_vector(value, value.type(None), mask)

    def _halves(self, value: Any) -> list[Any]:
        return [self.shuffled(value, range(first, first + 8)) for first in (0, 8)]

    def packed(self, wide: Any, half: int = LOW) -> Any:
        return self.fenced(self.shuffled(self.bitcast(wide, _PAIRS), [2 * lane + half for lane in _PACKED]))

    def widened(self, narrow: Any, *halves: int) -> Any:
        """With it in these halves of each lane."""
        return self._spread(narrow, _PACKED, halves, WIDE)

    def shortened(self, narrow: Any) -> Any:
        """Each number must fit."""
        return self.fenced(self.intrinsic("x86.avx2.packssdw", SHORT, *self._halves(narrow)))

    def lengthened(self, short: Any, *halves: int) -> Any:
        """With it in these halves of each lane."""
        return self._spread(short, _PACKED_AGAIN, halves, NARROW)

    def _spread(self, value: Any, order: list[int], halves: tuple[int, ...], kind: Any) -> Any:
        places = [lane + LANES * (half not in halves) for lane in order for half in (LOW, HIGH)]
        return self.bitcast(self.shuffled(value, places), kind)

    def from_order(self, value: Any) -> Any:
        """The short form of any vector that has its trials in order."""
        cast = self.trunc if value.type.element.width > 16 else self.sext
        return self.fenced(self.shuffled(cast(value, SHORT), _SHORT_ORDER))

    def in_order(self, short: Any) -> Any:
        return self.fenced(self.shuffled(self.fenced(short), list(map(_SHORT_ORDER.index, range(LANES)))))

    def as_bytes(self, short: Any) -> Any:
        """In the order of the trials. Each number must fit one."""
        packed = self.intrinsic("x86.sse2.packsswb.128", BYTES, *self._halves(self.fenced(short)))
        return self.shuffled(packed, list(map(_SHORT_ORDER.index, range(LANES))))

    # Truths

    def mask(self, truths: Any, kind: Any = SHORT) -> Any:
        return self.fenced(self.sext(truths, kind))

    def truths(self, mask: Any) -> Any:
        return self.icmp_signed("<", mask, mask.type(None))

    def less(self, left: Any, right: Any) -> Any:
        return self.mask(self.icmp_signed("<", left, right), left.type)

    def chosen(self, mask: Any, yes: Any, no: Any) -> Any:
        nothing, everything = constant(0, mask.type), constant(-1, mask.type)
        if no == nothing:
            return self.and_(mask, yes)
        if yes == everything:
            return self.or_(mask, no)
        if yes == nothing or no == everything:
            return self.chosen(self.not_(mask), no, yes)
        if mask.type == WIDE:
            return self.select(self.truths(mask), yes, no)
        each = ir.VectorType(ir.IntType(8), 2 * LANES)
        parts = (self.bitcast(part, each) for part in (no, yes, mask))
        return self.bitcast(self.intrinsic("x86.avx2.pblendvb", each, *parts), SHORT)

    # Products

    def low_product(self, left: Any, right: Any) -> Any:
        """Of the low halves of two wide values."""
        return self.mul(*(self.and_(each, constant(2**32 - 1, WIDE)) for each in (left, right)))

    def _cross_product(self, wide: Any, times: int) -> Any:
        low, high = self.packed(wide, LOW), self.packed(wide, HIGH)
        return self.add(self.mul(low, constant(times >> 32, NARROW)), self.mul(high, constant(times, NARROW)))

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
        face, sides = (self.zext(self.lengthened(each, LOW), WIDE) for each in (face, sides))
        rounded_up = self.add(self.shl(face, constant(32, WIDE)), self.sub(sides, constant(1, WIDE)))
        return self.trunc(self.udiv(rounded_up, sides), NARROW)
