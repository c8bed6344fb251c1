"""Finds the source of a designer's function, and what the names in it mean."""

import ast
import builtins
import linecache
import textwrap
import warnings
from copy import deepcopy
from enum import Enum
from functools import lru_cache
from types import CodeType
from typing import Any

from ..places import codes_in
from ..reach import is_namespace, library_of

UNKNOWN = object()


def tree_of(function: Any) -> ast.FunctionDef | None:
    """None if there is no source, or if it has been edited since and would not give the same code."""
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    if (node := _matching(code, text)) is None:
        linecache.checkcache(code.co_filename)
        node = _matching(code, "".join(linecache.getlines(code.co_filename, function.__globals__)))
    if isinstance(node, ast.Lambda):
        made = ast.parse("def _(): pass").body[0]
        assert isinstance(made, ast.FunctionDef)
        made.args, made.body = node.args, [ast.copy_location(ast.Return(node.body), node)]
        node = ast.copy_location(made, node)
    found: ast.FunctionDef | None = deepcopy(node)
    return found


def _matching(code: CodeType, text: str) -> Any:
    for statement in _statements(text):
        found = [node for node in ast.walk(statement) if _begins_as(node, code)]
        if len(found) != 1:
            continue
        # A notebook compiles each statement alone, which gives other instructions for imported names.
        for whole in (_compiled(text), _compiled(ast.Module([statement], []))):
            if any(
                each.co_firstlineno == code.co_firstlineno and _gist(each) == _gist(code) for each in whole
            ):
                return found[0]
    return None


@lru_cache(maxsize=8)
def _statements(text: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text).body
    except (SyntaxError, ValueError):
        return []


@lru_cache(maxsize=8)
def _compiled(source: str | ast.Module) -> list[CodeType]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(codes_in(compile(source, "", "exec", dont_inherit=True)))
    except SyntaxError:
        return []


def _begins_as(node: ast.AST, code: CodeType) -> bool:
    if isinstance(node, ast.Lambda):
        return code.co_name == "<lambda>" and node.lineno == code.co_firstlineno
    if not (isinstance(node, ast.FunctionDef) and node.name == code.co_name):
        return False
    return min([node.lineno, *(each.lineno for each in node.decorator_list)]) == code.co_firstlineno


def _gist(code: CodeType) -> list[Any]:
    return [
        (each.co_code, each.co_names, each.co_varnames, [_told(value) for value in each.co_consts])
        for each in codes_in(code)
    ]


def _told(constant: Any) -> Any:
    return (
        None
        if isinstance(constant, CodeType)
        else constant
        if isinstance(constant, frozenset)
        else repr(constant)
    )


class NameScope:
    """The names of one function."""

    def __init__(self, function: Any) -> None:
        code = function.__code__
        self._function = function
        self._own = {name for each in codes_in(code) for name in (*each.co_varnames, *each.co_cellvars)}
        self._cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        self.added: dict[str, Any] = {}
        """The values that rewriting has given names."""
        self._count = 0

    def fresh(self, word: str) -> str:
        """A name that no designer can have written."""
        self._count += 1
        return f"{word.partition(chr(39))[0]}'{self._count}"

    def name_for(self, value: Any, place: ast.AST, word: str = "") -> ast.Name:
        name = self.fresh(word or getattr(value, "__name__", "").lstrip("_"))
        self.added[name] = value
        return ast.copy_location(ast.Name(name, ast.Load()), place)

    def filled(self, template: str, place: ast.AST, parts: dict[str, Any]) -> list[Any]:
        """Its statements. A name in capitals stands for its part, or a new name that joins the `parts`."""
        scope, tree = self, ast.parse(textwrap.dedent(template))
        for node in ast.walk(tree):
            ast.copy_location(node, place)

        class Filler(ast.NodeTransformer):
            def visit_Name(self, node: ast.Name) -> Any:
                if not node.id.isupper():
                    return node
                part = parts.setdefault(node.id, ast.Name(scope.fresh(""), ast.Load()))
                is_name = isinstance(part, ast.Name)
                return ast.copy_location(ast.Name(part.id, node.ctx), node) if is_name else part

        return Filler().visit(tree).body  # type: ignore[no-any-return]

    def meaning(self, node: ast.AST) -> Any:
        """What a name from outside the function stands for, with any dots after it; or else UNKNOWN."""
        if isinstance(node, ast.Attribute):
            owner = self.meaning(node.value)
            is_constant = isinstance(owner, Enum) and node.attr in ("name", "value")
            is_open = is_constant or is_namespace(owner) or library_of(owner)
            return getattr(owner, node.attr, UNKNOWN) if is_open else UNKNOWN
        if not isinstance(node, ast.Name) or node.id in self._own:
            return UNKNOWN
        if node.id in self._cells:
            return self._cells[node.id].cell_contents
        for names in (self.added, self._function.__globals__, vars(builtins)):
            if node.id in names:
                return names[node.id]
        return UNKNOWN

    def evaluated(self, annotation: ast.expr) -> Any:
        """None if it cannot be. Python never works out that of a local name."""
        try:
            return eval(compile(ast.Expression(annotation), "", "eval"), self._function.__globals__)
        except Exception:
            return None
