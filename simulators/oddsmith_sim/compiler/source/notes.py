"""Takes the notes out of a designer's function, with the work of wording them, but not their dice."""

import ast
import builtins
import math
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import Any

from ...rules import note
from ..places import is_a_designers
from ..reach import function_of_member, plays
from .sources import UNKNOWN, NameScope, tree_of

_HARMLESS_FUNCTIONS = [note] + [
    getattr(builtins, name)
    for name in [
        "abs",
        "all",
        "any",
        "bool",
        "chr",
        "dict",
        "divmod",
        "enumerate",
        "filter",
        "float",
        "format",
        "int",
        "isinstance",
        "len",
        "list",
        "map",
        "max",
        "min",
        "range",
        "repr",
        "reversed",
        "round",
        "set",
        "sorted",
        "str",
        "sum",
        "tuple",
        "type",
        "zip",
    ]
]
_HARMLESS_METHODS = {*dir(str), "copy", "get", "items", "keys", "values"}
_WORDING = ast.JoinedStr | ast.FormattedValue | ast.BinOp | ast.Tuple | ast.List | ast.Attribute | ast.keyword


class NoteStripper(ast.NodeTransformer):
    def __init__(
        self, scope: NameScope, members: Mapping[str, Sequence[Any]], asking: tuple[Any, ...] = ()
    ) -> None:
        """`members` has the game's methods and properties, by name."""
        self.scope, self.members, self.asking = scope, members, asking
        self.noted: set[str] = set()
        self.unread: set[str] = set()

    def strip(self, function: ast.FunctionDef) -> None:
        """A name that only a note reads goes with it."""
        while True:
            self.generic_visit(function)
            unread = self.noted - set(_names_read(function))
            if unread == self.unread:
                return
            self.unread = unread

    def visit_Expr(self, node: ast.Expr) -> Any:
        is_note = isinstance(node.value, ast.Call) and self.scope.meaning(node.value.func) is note
        return self.without_words(node, node.value) if is_note else node

    def visit_Assign(self, node: ast.Assign) -> Any:
        is_unread = all(isinstance(each, ast.Name) and each.id in self.unread for each in node.targets)
        return self.without_words(node, node.value) if is_unread and _has_words(node.value) else node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        is_unread = isinstance(node.target, ast.Name) and node.target.id in self.unread
        return self.without_words(node, node.value) if is_unread and _is_text(node.value) else node

    def visit_Raise(self, node: ast.Raise) -> Any:
        """The trial is played again as plain Python, for the words."""
        if isinstance(node.exc, ast.Call) and not all(
            isinstance(each, ast.Constant) for each in node.exc.args
        ):
            node.exc.args = []
        return node

    def visit_Assert(self, node: ast.Assert) -> Any:
        node.msg = node.msg if isinstance(node.msg, ast.Constant) else None
        return node

    def without_words(self, statement: ast.stmt, value: ast.expr) -> list[ast.stmt]:
        self.noted |= {each.id for each in ast.walk(value) if isinstance(each, ast.Name)}
        kept: list[ast.stmt] = [ast.copy_location(ast.Expr(each), each) for each in self.deeds(value)]
        return kept or [ast.copy_location(ast.Pass(), statement)]

    def deeds(self, node: Any) -> Iterator[Any]:
        """The parts of an expression that may change the game, in order."""
        if all(map(self.is_harmless, ast.walk(node))):
            return
        if isinstance(node, ast.Call):
            is_wording = self.is_harmless(node) and self.is_harmless(node.func)
            is_wording &= not any(
                isinstance(each, ast.GeneratorExp | ast.Lambda) or self.is_a_function(each)
                for each in (*node.args, *(each.value for each in node.keywords))
            )
        else:
            is_wording = isinstance(node, _WORDING) and self.is_harmless(node)
        if is_wording:
            for part in ast.iter_child_nodes(node):
                yield from self.deeds(part)
        else:
            yield node

    def is_a_function(self, node: ast.AST) -> bool:
        return callable(self.scope.meaning(node))

    def is_harmless(self, node: ast.AST) -> bool:
        """Of this node alone, and not of those in it."""
        if isinstance(node, ast.Call):
            is_method = isinstance(node.func, ast.Attribute) and (
                node.func.attr in _HARMLESS_METHODS or node.func.attr in self.members
            )
            given = [each.value for each in node.keywords if each.arg == "key"]
            given += (
                node.args[:1] if any(self.scope.meaning(node.func) is each for each in (map, filter)) else []
            )
            # A function in a local name could be any.
            is_open = all(
                isinstance(each, ast.Lambda | ast.Constant) or self.is_a_function(each) for each in given
            )
            return is_open and (is_method or self.is_a_function(node.func))
        if (meaning := self.scope.meaning(node)) is not UNKNOWN and callable(meaning):
            is_known = any(meaning is each for each in _HARMLESS_FUNCTIONS)
            is_plain = isinstance(meaning, type) and issubclass(meaning, Enum | BaseException)
            return (
                is_known
                or is_plain
                or getattr(meaning, "__self__", None) is math
                or self.does_no_harm(meaning)
            )
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            return False
        if isinstance(node, ast.Attribute):
            functions = map(function_of_member, self.members.get(node.attr, ()))
            return all(self.does_no_harm(each) for each in functions if plays(each) and is_a_designers(each))
        if isinstance(node, ast.AugAssign):  # it may add to a list
            return _is_text(node.value) or isinstance(node.value, ast.Constant)
        return not isinstance(node, ast.NamedExpr | ast.Nonlocal | ast.Yield | ast.YieldFrom)

    def does_no_harm(self, function: Any) -> bool:
        if function in self.asking:
            return True
        if not (plays(function) and is_a_designers(function) and (tree := tree_of(function))):
            return False
        inner = NoteStripper(NameScope(function), self.members, (*self.asking, function))
        return all(inner.is_harmless(node) for statement in tree.body for node in ast.walk(statement))


def _names_read(function: ast.FunctionDef) -> Iterator[str]:
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            yield node.id
        elif (
            isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name) and not _is_text(node.value)
        ):
            yield node.target.id


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def _has_words(node: ast.AST) -> bool:
    return any(map(_is_text, ast.walk(node))) or isinstance(node, ast.Call)
