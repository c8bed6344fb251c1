"""Reads LLVM's optimised code a line at a time, orders it, and finds the range of each whole number in it."""

import re
from dataclasses import dataclass
from itertools import product
from math import inf

SMALL = 2**11
"""No whole number in the records of our own SIMD games is so large, nor any float that they round."""

_NAME = r'%[\w.$-]+|%"[^"]*"'
_CASTS = ("zext", "sext", "trunc", "bitcast", "sitofp", "uitofp", "fptosi", "fptoui", "ptrtoint", "inttoptr")
_OF_A_HASH = ("add", "mul", "xor", "lshr")  # but a shift by 32 begins a die
_CONSTANTS = {"true": -1, "false": 0, "zeroinitializer": 0}

Operand = str | int
"""A value's name, or a whole number that is in every lane."""
Bounds = tuple[int, int]


@dataclass(frozen=True)
class Instruction:
    line: str
    name: str
    operation: str
    """With any predicate, as in "icmp slt". That of a call is its intrinsic."""
    operands: tuple[Operand, ...]
    types: tuple[str, ...]
    """Of one lane, in the order in which they are written."""

    @property
    def type(self) -> str:
        if "cmp" in self.operation:
            return "i1"
        return self.types[-1 if self.operation in ("select", *_CASTS) else 0]


def read(line: str) -> Instruction | None:
    found = re.match(rf"\s+(?:({_NAME}) = )?(?:tail )?(\w+) (.*?)(, align .*|, !.*)?$", line)
    if not found:
        return None
    operation, rest = found[2], re.sub(r"range\(.*?\)|samesign ", "", found[3])
    rest = re.sub(r"splat \(\w+ (\S+)\)|<\w+ ([^ ,]+)(?:, \w+ \2)+>", r"\1\2", rest)  # from LLVM 20; before
    rest = re.sub(r"<\d+ x (\w+)>", r"\1", rest)
    if "<" in rest and operation != "phi":  # a constant whose lanes differ
        return Instruction(line, found[1] or "", "unknown", ("unknown",), ("?",))
    if operation == "call" and (called := re.search(r"@llvm\.(\w+)", rest)):
        operation = called[1]
    elif "cmp" in operation:
        operation += " " + rest.split()[0]
    elif operation == "phi":
        rest = re.sub(r", \S+ \]", "", rest)
    words = re.findall(rf"{_NAME}|[@#\w.+*-]+", rest)
    operands = [
        int(word) if word.lstrip("-").isdigit() else _CONSTANTS.get(word, word)
        for word in words
        if word in _CONSTANTS or re.fullmatch(r"%.*|-?\d+|poison|undef", word)
    ]
    types = [word for word in words if re.fullmatch(r"(i\d+|double|float|ptr)\**", word)]
    return Instruction(line, found[1] or "", operation, tuple(operands), tuple(types or ["?"]))


def hashes_first(lines: list[str]) -> list[str]:
    """Those of a loop. No action's hash waits for a die, and side by side they keep the processor busier."""
    depths: dict[Operand, float] = {}

    def depth(line: str) -> float:
        if (step := read(line)) is None:
            return inf
        if step.operation == "phi":
            depths[step.name] = 0
        elif step.operation in _OF_A_HASH and step.type == "i64" and 32 not in step.operands:
            depths[step.name] = 1 + max(depths.get(each, 0) for each in step.operands)
        else:
            depths[step.name] = inf
        return depths[step.name]

    return sorted(lines, key=depth)


def all_of(kind: str) -> Bounds:
    bits = int(kind[1:]) if kind[1:].isdigit() else 64
    return -(2 ** (bits - 1)), 2 ** (bits - 1) - 1


class Ranges(dict[str, Bounds]):
    """The least and the most that each value of one function can be, read as signed."""

    def of(self, operand: Operand) -> Bounds:
        return (operand, operand) if isinstance(operand, int) else self.get(operand, all_of("i64"))

    def within(self, limits: Bounds, *operands: Operand) -> bool:
        return all(limits[0] <= least and most <= limits[1] for least, most in map(self.of, operands))

    def note(self, step: Instruction) -> None:
        ends = self._ends(step) or all_of(step.type)
        self[step.name] = min(ends), max(ends)
        if not self.within(all_of(step.type), step.name):  # it wraps
            self[step.name] = all_of(step.type)

    def _ends(self, step: Instruction) -> list[int]:
        """Numbers among which are its least and its most; none if it could be anything."""
        match step.operation, list(map(self.of, step.operands)):
            case "load" | "fptosi", _ if step.type == "i64":
                return [-SMALL, SMALL]
            case "add", [a, b]:
                return [x + y for x, y in product(a, b)]
            case "sub", [a, b]:
                return [x - y for x, y in product(a, b)]
            case "mul", [a, b]:
                return [x * y for x, y in product(a, b)]
            case "shl", [a, (by, same)] if by == same:
                return [x << by for x in a]
            case "lshr", [a, (by, same)] if by == same:
                return [x >> by for x in (a if a[0] >= 0 else (0, 2 * all_of(step.type)[1] + 1))]
            case "and", [a, b] if max(a[0], b[0]) >= 0:
                return [0, min(most for least, most in (a, b) if least >= 0)]
            case "and" | "or" | "xor", [a, b]:
                size = 1 << max(x.bit_length() for x in (*a, *b))
                return [-size * (min(*a, *b) < 0), size - 1]
            case "smin" | "smax" | "umin" | "umax" as how, [a, b] if how[0] == "s" or min(*a, *b) >= 0:
                return list(map(min if "min" in how else max, a, b))
            case "zext", _ if step.types[0] == "i1":
                return [0, 1]
            case "zext", [a] if a[0] >= 0:
                return [*a]
            case "sext" | "trunc" | "freeze", [a]:
                return [*a]
            case ("insertelement", [_, a, (0, 0)]) | ("shufflevector", [a, _, (0, 0)]):  # to every lane
                return [*a]
            case ("select", [_, *options]) | ("phi", options):
                return [x for option in options for x in option]
        return []
