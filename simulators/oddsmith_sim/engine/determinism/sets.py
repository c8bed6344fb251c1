"""A set of texts may not be read in order, since Python draws that order anew in each run.

Before a line runs, whatever it will read in order is previewed, to see if that is such a set.
"""

import ast
import inspect
import itertools
import linecache
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from inspect import getattr_static
from numbers import Number
from types import CodeType, FrameType
from typing import Any

_COPIES = {"list", "tuple", "map", "filter", "chain"}
_READERS = {*_COPIES, *dir(itertools), "enumerate", "zip", "iter", "extend", "join", "fromkeys", "room"}
_READERS |= {"dict", "deque", "Counter", "reduce", "nlargest", "nsmallest"}
_BLIND = {"len", "sum", "any", "all", "min", "max", "sorted", "set", "frozenset", *dir(frozenset)}
"""Calls that give the same in any order, unless they have a `key`."""
_PURE = {*_BLIND, *dir(str), "list", "tuple", "range", "zip", "int", "keys", "values", "items", "get"}
_MOST_PREVIEWS = 200  # of one line, so that a long loop is not slowed


class _Unknown:
    """What a preview cannot work out. A set that is made of it counts as one of texts."""

    def __iter__(self) -> Iterator[object]:
        return iter((object(), object()))

    def __call__(self, *_: Any) -> "_Unknown":
        return _Unknown()


class SetWatch:
    def __init__(self) -> None:
        self.returned: dict[str, Any] = {}
        """The set that each of the game's functions last returned, by its name."""
        self._previews: Counter[tuple[str, int]] = Counter()
        self._lines = cache(lambda file: _previews_by_line("".join(linecache.getlines(file))))

    def reads_a_set(self, frame: FrameType) -> bool:
        """Whether the line that a frame is at does."""
        file, line = place = frame.f_code.co_filename, frame.f_lineno
        if line not in self._lines(file) or self._previews[place] > _MOST_PREVIEWS:
            return False
        self._previews[place] += 1
        # Outside a function, a look at its locals makes Python 3.12 set a comprehension's names to None.
        is_fragile = sys.version_info[:2] == (3, 12) and not frame.f_code.co_flags & inspect.CO_OPTIMIZED
        names = {**frame.f_globals, **({} if is_fragile else frame.f_locals), "__watch__": self}
        for preview in self._lines(file)[line]:
            with suppress(Exception):  # a name may have no value yet
                value = eval(preview, names)
                if isinstance(value, set | frozenset) and len(value) > 1 and not _is_numbers(value):
                    return True
        return False

    def result(self, name: str) -> Any:
        return self.returned.get(name, _Unknown())

    def attribute(self, owner: Any, name: str) -> Any:
        is_code = isinstance(getattr_static(owner, name, property()), property | cached_property)
        return self.result(name) if is_code else self.value(getattr(owner, name))

    def value(self, value: Any) -> Any:
        if isinstance(value, Iterator):
            return _Unknown()
        return dict(value) if isinstance(value, defaultdict) else value


class _Preview(ast.NodeTransformer):
    """Makes an expression change nothing: it runs none of the game's functions, and uses up no iterator."""

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Call) and (_called(node) not in _PURE or node.keywords):
            return _parsed(f"__watch__.result({_called(node)!r})")
        match self.generic_visit(node):
            case ast.Attribute(owner, name):
                return _parsed(f"__watch__.attribute({ast.unparse(owner)}, {name!r})")
            case ast.Name(ctx=ast.Load()) | ast.Subscript():
                return _parsed(f"__watch__.value({ast.unparse(node)})")
        return node


def _is_numbers(value: Any) -> bool:
    """Their hashes are the same in every run."""
    if isinstance(value, tuple | set | frozenset):
        return all(map(_is_numbers, value))
    return isinstance(value, Number)


@lru_cache(maxsize=32)
def _previews_by_line(source: str) -> dict[int, list[CodeType]]:
    found: dict[int, list[CodeType]] = {}
    with suppress(SyntaxError, ValueError):
        for line, text in _read_in_order(ast.parse(source)):
            with suppress(SyntaxError):
                preview = ast.unparse(_Preview().visit(_parsed(text)))
                found.setdefault(line, []).append(compile(preview, "<string>", "eval"))
    return found


def _read_in_order(tree: ast.AST) -> Iterator[tuple[int, str]]:
    blind: set[ast.AST] = set()
    for node in ast.walk(tree):  # parents first
        for block in (part for _, part in ast.iter_fields(node) if isinstance(part, list)):
            for at, each in enumerate(block):
                if isinstance(each, ast.For | ast.Assign) and _keeps_no_order(block, at):
                    blind.update((each, getattr(each, "value", each)))
        is_blind = _called(node) in _BLIND and all(k.arg != "key" for k in getattr(node, "keywords", ()))
        if is_blind or node in blind or isinstance(node, ast.Set | ast.SetComp):
            blind.update(each for each in _operands(node) if _is_copy(each))
        elif isinstance(node, ast.Call) and _called(node) == "hash" and node.args:
            yield node.lineno, f"{{{ast.unparse(node.args[0])}, 0.5}}"  # a hash is a place in a set
        else:
            yield from ((each.lineno, ast.unparse(each)) for each in _operands(node))


def _operands(node: ast.AST) -> list[ast.expr]:
    """What it goes through, item by item."""
    match node:
        case ast.For(iter=each) | ast.YieldFrom(each) | ast.AugAssign(op=ast.Add(), value=each):
            return [each]
        case ast.Assign([ast.Tuple()], each) | ast.Call(ast.Attribute(each, "pop")):
            return [each]
        case ast.Call(args=items) if _called(node) in _READERS | _BLIND:
            return [each.value if isinstance(each, ast.Starred) else each for each in items]
        case ast.Call(args=items) | ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [each.value for each in items if isinstance(each, ast.Starred)]
    return [each.iter for each in getattr(node, "generators", ())]


def _is_copy(node: ast.AST) -> bool:
    return isinstance(node, ast.List | ast.ListComp | ast.GeneratorExp) or _called(node) in _COPIES


def _keeps_no_order(block: list[ast.stmt], at: int) -> bool:
    """Whether a statement only checks, adds to a total that was just 0, or fills a list sorted next."""
    name, change = "(?!)", r" \+= "
    if found := re.fullmatch(r"(\S+)\.sort\(\)", "".join(map(ast.unparse, block[at + 1 : at + 2]))):
        name, change = re.escape(found[1]), r"( \+?= |\.append\()"
    elif at and (found := re.fullmatch(r"(\S+) = 0(\.0)?", ast.unparse(block[at - 1]))):
        name = re.escape(found[1])
    line = re.compile(rf" *((for|if|elif|else|raise|assert|continue)\b|{name}{change})(?!.*\b{name}\b)")
    return all(map(line.match, ast.unparse(block[at]).splitlines()))


def _called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", "")


def _parsed(text: str) -> ast.expr:
    return ast.parse(f"({text})", mode="eval").body
