"""Python's arithmetic where the processor's differs: the same answer, or an error."""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from ..record_types import WORD, bare
from ..words import is_finite, raise_if

REAL = ir.DoubleType()
TOO_LARGE = "a whole number passes 64 bits (about 9.2e18). Cap it with min(...), or make it a float"
_LEAST = WORD(-(2**63))


def kind_of(kind: Any) -> str:
    """Gives "i" for a whole number and "f" for a float. The dice's unsigned bits are neither: they wrap."""
    kind = types.unliteral(bare(kind))
    if isinstance(kind, types.Integer | types.Boolean):
        return "?" if kind == types.uint64 else "i"
    return "f" if kind == types.float64 else "?"


def refuse_rounding(context: Any, builder: Any, whole: Any) -> None:
    """For a whole number that is kept among floats, where Python would keep it whole."""
    rounded = builder.not_(_compare("==", context, builder, whole, builder.sitofp(whole, REAL)))
    problem = "a whole number of 16 digits or more is kept among floats, which would round it. Use float(...)"
    raise_if(context, builder, rounded, problem)


def refuse_no_number(context: Any, builder: Any, value: Any, args: list[Any]) -> None:
    """As `math` does: a NaN must come of a NaN, and an infinity of something that is not finite."""
    with cgutils.if_unlikely(builder, builder.not_(is_finite(builder, value))):
        finite, numbers = cgutils.true_bit, builder.fcmp_unordered("uno", value, value)
        for each in args:
            finite = builder.and_(finite, is_finite(builder, each))
            numbers = builder.and_(numbers, builder.fcmp_ordered("ord", each, each))
        raise_if(context, builder, builder.or_(finite, numbers), "a result is not a real number")


def _checked(how: str, context: Any, builder: Any, left: Any, right: Any) -> Any:
    both = getattr(builder, f"s{how}_with_overflow")(left, right)
    raise_if(context, builder, builder.extract_value(both, 1), TOO_LARGE)
    return builder.extract_value(both, 0)


def _negative(context: Any, builder: Any, value: Any) -> Any:
    return _checked("sub", context, builder, WORD(0), value)


def _absolute(context: Any, builder: Any, value: Any) -> Any:
    return builder.select(builder.icmp_signed("<", value, WORD(0)), _negative(context, builder, value), value)


def _same(context: Any, builder: Any, value: Any) -> Any:
    return value


def _check_quotient(context: Any, builder: Any, left: Any, right: Any) -> None:
    least = builder.icmp_signed("==", left, _LEAST)
    raise_if(context, builder, builder.and_(least, builder.icmp_signed("==", right, WORD(-1))), TOO_LARGE)


def _check_sizes(context: Any, builder: Any, *values: Any) -> None:
    for value in values:
        _negative(context, builder, value)


def _check_range(context: Any, builder: Any, start: Any, stop: Any, step: Any = None) -> None:
    """numba counts a range's steps from the distance between its ends."""
    _check_sizes(context, builder, _checked("sub", context, builder, stop, start), *([step] if step else []))


def _shift_count(context: Any, builder: Any, count: Any) -> Any:
    raise_if(context, builder, builder.icmp_signed("<", count, WORD(0)), "a shift is by a negative count")
    return builder.select(builder.icmp_signed(">", count, WORD(63)), WORD(63), count)


def _shift_right(context: Any, builder: Any, value: Any, count: Any) -> Any:
    return builder.ashr(value, _shift_count(context, builder, count))


def _shift_left(context: Any, builder: Any, value: Any, count: Any) -> Any:
    within = _shift_count(context, builder, count)
    shifted = builder.shl(value, within)
    beyond = builder.and_(builder.icmp_signed("!=", within, count), builder.icmp_signed("!=", value, WORD(0)))
    lost = builder.icmp_signed("!=", builder.ashr(shifted, within), value)
    raise_if(context, builder, builder.or_(beyond, lost), TOO_LARGE)
    return shifted


@intrinsic
def _times(typing: Any, left: Any, right: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _checked("mul", context, builder, *args)

    return types.int64(types.int64, types.int64), lower


def _whole_power(base: int, power: int) -> int:
    result = base if power & 1 else 1
    while power > 1:
        base, power = _times(base, base), power >> 1
        if power & 1:
            result = _times(result, base)
    return result


def _float_power(context: Any, builder: Any, *args: Any) -> Any:
    """The C library's, as in Python. numba and LLVM would multiply, which rounds otherwise."""
    power = cgutils.get_or_insert_function(builder.module, ir.FunctionType(REAL, [REAL, REAL]), "pow")
    power.attributes.add("nobuiltin")
    return builder.call(power, [_as_real(builder, each) for each in args])


def _divide(context: Any, builder: Any, left: Any, right: Any) -> Any:
    raise_if(context, builder, builder.icmp_signed("==", right, WORD(0)), "division by zero")
    reals = [builder.sitofp(each, REAL) for each in (left, right)]
    quotient = cgutils.alloca_once_value(builder, builder.fdiv(*reals))
    exact = builder.and_(*(is_finite(builder, each, 2.0**53) for each in reals))
    with cgutils.if_unlikely(builder, builder.not_(exact)):
        sizes = [_absolute(context, builder, each) for each in (left, right)]
        size = _in_python(_long_division, types.float64, context, builder, *sizes)
        negative = builder.icmp_signed("<", builder.xor(left, right), WORD(0))
        builder.store(builder.select(negative, builder.fneg(size), size), quotient)
    return builder.load(quotient)


def _long_division(top: int, bottom: int) -> float:
    """Rounded once, though neither number fits a float."""
    bits, rest, scale = top // bottom, top % bottom, 1.0
    while rest and bits < 2**56:
        carry = rest >= bottom - rest
        bits, rest, scale = 2 * bits + carry, rest - (bottom - rest) if carry else 2 * rest, scale / 2
    return (bits | (rest > 0)) * scale


def _hypot(context: Any, builder: Any, *args: Any) -> Any:
    return _in_python(_nearest_hypot, types.float64, context, builder, *(_as_real(builder, x) for x in args))


def _nearest_hypot(x: float, y: float) -> float:
    """Python rounds it correctly, and the C library may not. One step of Newton's method mends that."""
    rough = math.hypot(x, y)
    if not 1e-140 < rough < 1e140:
        return rough
    total = lost = 0.0
    for side, sign in ((rough, -1.0), (x, 1.0), (y, 1.0)):
        high = side * 134217729.0 - (side * 134217729.0 - side)  # its first 26 bits, which square exactly
        for part in (high * high, 2 * high * (side - high), (side - high) * (side - high)):
            after = total + sign * part
            lost += (total - (after - (after - total))) + (sign * part - (after - total))
            total = after
    return rough + (total + lost) / (2 * rough)


def _check_exponent(context: Any, builder: Any, value: Any, power: Any) -> None:
    raise_if(context, builder, beyond(builder, power, 2**31), "the power is too large")


def beyond(builder: Any, whole: Any, limit: int) -> Any:
    return builder.icmp_unsigned(">=", builder.add(whole, WORD(limit)), WORD(2 * limit))


def _compare(how: str, context: Any, builder: Any, left: Any, right: Any) -> Any:
    """A whole number with a float. If they round to the same, they are compared as whole numbers."""
    reals = [_as_real(builder, each) for each in (left, right)]
    roughly = (builder.fcmp_unordered if how == "!=" else builder.fcmp_ordered)(how, *reals)
    answer = cgutils.alloca_once_value(builder, roughly)
    large = builder.not_(is_finite(builder, reals[0], 2.0**53))
    with cgutils.if_unlikely(builder, builder.and_(builder.fcmp_ordered("==", *reals), large)):
        # Both have one sign, and as unsigned bits 2.0**63 has its place too.
        size = builder.fptoui(_magnitude(builder, reals[0]), WORD)
        bits = builder.select(builder.fcmp_ordered("<", reals[0], REAL(0)), builder.neg(size), size)
        wholes = [each if each.type == WORD else bits for each in (left, right)]
        builder.store(builder.icmp_unsigned(how, *wholes), answer)
    return builder.load(answer)


def _magnitude(builder: Any, value: Any) -> Any:
    return builder.call(builder.module.declare_intrinsic("llvm.fabs", [REAL]), [value])


def _as_real(builder: Any, value: Any) -> Any:
    return builder.sitofp(value, REAL) if value.type == WORD else value


def _in_python(function: Any, result: Any, context: Any, builder: Any, *args: Any) -> Any:
    kinds = [types.int64 if each.type == WORD else types.float64 for each in args]
    return context.compile_internal(builder, function, result(*kinds), args)


COMPARISONS = {
    operator.lt: "<", operator.le: "<=", operator.eq: "==",
    operator.ne: "!=", operator.gt: ">", operator.ge: ">=",
}  # fmt: skip

EXACT: dict[tuple[Any, str], Callable[..., Any]] = {
    (operator.add, "ii"): partial(_checked, "add"),
    (operator.sub, "ii"): partial(_checked, "sub"),
    (operator.mul, "ii"): partial(_checked, "mul"),
    (operator.truediv, "ii"): _divide,
    (operator.floordiv, "ii"): _check_quotient,
    (divmod, "ii"): _check_quotient,
    (operator.lshift, "ii"): _shift_left,
    (operator.rshift, "ii"): _shift_right,
    (operator.pow, "ii"): partial(_in_python, _whole_power, types.int64),
    (operator.neg, "i"): _negative,
    (abs, "i"): _absolute,
    (math.ldexp, "fi"): _check_exponent,
    **{(math.hypot, kinds): _hypot for kinds in ("ii", "if", "fi", "ff")},
    (math.gcd, "ii"): _check_sizes,
    (range, "ii"): _check_range,
    (range, "iii"): _check_range,
    **{(each, "i"): _same for each in (round, math.floor, math.ceil, math.trunc)},
    **{(each, kinds): _float_power for each in (operator.pow, math.pow) for kinds in ("if", "fi", "ff")},
    (math.pow, "ii"): _float_power,
    **{(each, kinds): partial(_compare, how) for each, how in COMPARISONS.items() for kinds in ("if", "fi")},
}
"""By function and kinds of argument. One that returns nothing only checks, and numba does the rest."""
