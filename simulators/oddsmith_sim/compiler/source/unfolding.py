"""Writes a function's comprehensions and generators out as loops, which roll the same dice in the same order.

A loop is a statement, so it goes before the statement that it was in. Whatever that would have worked out
sooner is first given a name, and `and`, `or` and `... if ... else ...` become branches.
"""

import ast
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any, NamedTuple

from ..values.primitives import added
from .sources import UNKNOWN, NameScope


class Loop(NamedTuple):
    """What is done before it, with each ITEM, and after. It gives FOUND, and ends early once it is DONE."""

    before: str
    each: str
    after: str = ""


_LIST = Loop("FOUND = []", "FOUND.append(ITEM)")
_DICT = Loop("FOUND = {}", "KEY = ITEM; FOUND[KEY] = VALUE")
_FILLERS = {
    "extend": Loop("FOUND = None", "LIST.append(ITEM)"),
    "update": Loop("FOUND = None", "LIST.update([ITEM])"),
}
_SUM = Loop("FOUND = START; LOST = 0", "FOUND, LOST = ADDED(FOUND, LOST, ITEM)", "FOUND = FOUND + LOST")
_ANY = Loop("DONE = False", "if ITEM: DONE = True; break", "FOUND = DONE")
_ALL = Loop("DONE = False", "if not ITEM: DONE = True; break", "FOUND = not DONE")
_NEXT = Loop("DONE = False", "FOUND = ITEM; DONE = True; break", "if not DONE: {otherwise}")
_BEST = Loop(
    "EMPTY = True",
    """
    NEW = ITEM
    WORTH = {worth}
    if EMPTY: FOUND = NEW; BEST = WORTH; EMPTY = False
    elif WORTH {beats} BEST: FOUND = NEW; BEST = WORTH
    """,
    "if EMPTY: {otherwise}",
)
_LOOPS = ast.ListComp | ast.DictComp | ast.GeneratorExp


def unfold(function: ast.FunctionDef, scope: NameScope, methods: Collection[str]) -> None:
    """A generator that nothing here uses up is left as it is. `methods` are the game's own."""
    function.body = _Unfolder(scope, methods).block(function.body)


class _Unfolder:
    def __init__(self, scope: NameScope, methods: Collection[str]) -> None:
        self.scope = scope
        self.fillers = {name: loop for name, loop in _FILLERS.items() if name not in methods}
        self.out: list[ast.stmt] = []

    def unfolds(self, node: Any) -> bool:
        return any(
            isinstance(each, _LOOPS | ast.NamedExpr) or self.has_default(each) for each in ast.walk(node)
        )

    def has_default(self, node: ast.AST) -> bool:
        """numba's `min` and `max` take none."""
        if not (isinstance(node, ast.Call) and any(each.arg == "default" for each in node.keywords)):
            return False
        called = self.scope.meaning(node.func)
        return called is min or called is max

    def write(self, template: str, place: ast.AST, **parts: Any) -> Any:
        """Unfold some more code, and give the name of what it has FOUND."""
        for statement in self.scope.filled(template, place, parts):
            self.statement(statement)
        return ast.copy_location(parts["FOUND"], place) if "FOUND" in parts else None

    @contextmanager
    def apart(self) -> Iterator[list[ast.stmt]]:
        outer, self.out = self.out, []
        yield self.out
        self.out = outer

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        with self.apart() as made:
            for statement in statements:
                self.statement(statement)
        return made

    # Statements

    def statement(self, node: Any) -> None:
        if isinstance(node, ast.AugAssign) and self.unfolds(node):
            self.augmented(node)
        elif isinstance(node, ast.Assign) and any(map(self.unfolds, node.targets)):
            value = self.saved(node.value)
            for target in node.targets:
                self.out.append(ast.copy_location(ast.Assign([self.expression(target)], value), node))
        elif isinstance(node, ast.While) and self.unfolds(node.test):
            parts = {"TEST": node.test}
            start, loop, ending = self.scope.filled(
                "ENDED = False\nwhile True:\n if not TEST: ENDED = True; break\nif ENDED: pass", node, parts
            )
            loop.body, ending.body = loop.body + node.body, node.orelse or ending.body
            self.out += self.block([start, loop, ending])
        elif (
            isinstance(node, ast.For)
            and isinstance(node.iter, ast.GeneratorExp)
            and not node.iter.generators[1:]
        ):
            (clause,) = (generator := self.renamed(node.iter)).generators
            named = ast.copy_location(ast.Assign([node.target], generator.elt), node)
            node.target, node.iter, node.body = (
                clause.target,
                clause.iter,
                [*self.skips(clause), named, *node.body],
            )
            self.statement(node)
        else:
            for name in ("test", "value", "iter", "subject"):
                if isinstance(part := getattr(node, name, None), ast.expr):
                    setattr(node, name, self.expression(part, is_test=name == "test"))
            if isinstance(node, ast.Delete) and len(node.targets) == 1:
                node.targets = [self.expression(node.targets[0])]
            for owner in (node, *getattr(node, "cases", ()), *getattr(node, "handlers", ())):
                for name in ("body", "orelse", "finalbody"):
                    if getattr(owner, name, None):
                        setattr(owner, name, self.block(getattr(owner, name)))
            self.out.append(node)

    def augmented(self, node: Any) -> None:
        """The target is read before the value is worked out."""
        target = node.target
        for name in ("value", "slice"):
            if hasattr(target, name) and not isinstance(getattr(target, name), ast.Slice):
                setattr(target, name, self.saved(getattr(target, name)))
        read = deepcopy(target)
        read.ctx = ast.Load()
        result = self.write("FOUND = READ", node, READ=read)
        node.target, node.value = (
            ast.copy_location(ast.Name(result.id, ast.Store()), node),
            self.expression(node.value),
        )
        self.out += [node, ast.copy_location(ast.Assign([target], result), node)]

    # Expressions

    def saved(self, node: Any) -> Any:
        """Work it out now, and give what stands for it later."""
        if isinstance(node, ast.Starred):
            node.value = self.saved(node.value)
            return node
        if isinstance(node, ast.Constant) or self.scope.meaning(node) is not UNKNOWN:
            return node
        return self.write("FOUND = VALUE", node, VALUE=node)

    def expression(self, node: Any, is_test: bool = False) -> Any:
        """One that `is_test` may become a bool."""
        if not self.unfolds(node):
            return node
        if isinstance(node, ast.BoolOp | ast.IfExp) or (isinstance(node, ast.Compare) and node.ops[1:]):
            return self.branches(node, is_test)
        if isinstance(node, ast.NamedExpr):
            return self.write("FOUND = VALUE; NAME = FOUND", node, VALUE=node.value, NAME=node.target)
        if isinstance(node, ast.Lambda):
            (function,) = self.scope.filled("def _(): return VALUE", node, {"VALUE": node.body})
            function.name, function.args = self.scope.fresh("_lambda").replace("'", "_"), node.args
            self.statement(function)
            return ast.copy_location(ast.Name(function.name, ast.Load()), node)
        if isinstance(node, ast.ListComp | ast.DictComp):
            return self.looped(node, _LIST if isinstance(node, ast.ListComp) else _DICT)
        if isinstance(node, ast.GeneratorExp):
            return node
        if isinstance(node, ast.Call) and (found := self.used_up(node)):
            return found
        parts = list(_parts(node))
        last = max((place for place, (part, _) in enumerate(parts) if self.unfolds(part)), default=0)
        for part, replace in parts[:last]:
            replace(self.saved(part))
        is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        parts[last][1](self.expression(parts[last][0], is_test=is_negation))
        return node

    def branches(self, node: Any, is_test: bool) -> Any:
        if hasattr(node, "comparators"):
            left, middle = self.saved(node.left), self.saved(node.comparators[0])
            halves = (left, node.ops[:1], [middle]), (middle, node.ops[1:], node.comparators[1:])
            both: list[ast.expr] = [ast.copy_location(ast.Compare(*half), node) for half in halves]
            node = ast.copy_location(ast.BoolOp(ast.And(), both), node)

        def found(name: str) -> str:
            return (
                f"\n  if {name}: FOUND = True\n  else: FOUND = False\n" if is_test else f" FOUND = {name}\n"
            )

        if isinstance(node, ast.IfExp):
            template = f"if TEST:{found('YES')}else:{found('NO')}"
            return self.write(template, node, TEST=node.test, YES=node.body, NO=node.orelse)
        first, *others = node.values
        later = ast.copy_location(ast.BoolOp(node.op, others), node) if others[1:] else others[0]
        is_and = isinstance(node.op, ast.And)
        start = (
            f"FOUND = {not is_and}\nif {'not ' * (not is_and)}FIRST"
            if is_test
            else f"FOUND = FIRST\nif {'not ' * (not is_and)}FOUND"
        )
        return self.write(f"{start}:{found('REST')}", node, FIRST=first, REST=later)

    # Loops

    def used_up(self, call: ast.Call) -> Any:
        """What stands for a call that goes through a generator, or None if it is not such a call."""
        if not call.args or not all(each.arg for each in call.keywords):
            return None
        called, (source, *others) = self.scope.meaning(call.func), call.args
        keywords = {str(each.arg): each.value for each in call.keywords}
        if self.has_default(call) and not isinstance(source, ast.GeneratorExp):
            source = self.scope.filled("(EACH for EACH in ITEMS)", call, {"ITEMS": source})[0].value
        if not isinstance(source, ast.GeneratorExp):
            return None
        if (
            isinstance(call.func, ast.Attribute)
            and call.func.attr in self.fillers
            and not (others or keywords)
        ):
            return self.looped(source, self.fillers[call.func.attr], LIST=self.saved(call.func.value))
        if called is any or called is all:
            return None if others or keywords else self.looped(source, _ANY if called is any else _ALL)
        if called is sum and len(others) + len(keywords) < 2 and keywords.keys() <= {"start"}:
            start = [*others, *keywords.values(), ast.copy_location(ast.Constant(0), call)][0]
            return self.looped(source, _SUM, START=start, ADDED=self.scope.name_for(added, call))
        if called is next and len(others) < 2 and not keywords:
            return self.looped(
                source, _worded(_NEXT, bool(others)), **({"DEFAULT": others[0]} if others else {})
            )
        if (called is min or called is max) and not others and keywords.keys() <= {"key", "default"}:
            parts = {name.upper(): value for name, value in keywords.items()}
            if isinstance(key := parts.get("KEY"), ast.Constant) and key.value is None:
                del parts["KEY"]
            words = {"worth": "KEY(NEW)" if "KEY" in parts else "NEW", "beats": "<" if called is min else ">"}
            return self.looped(source, _worded(_BEST, "DEFAULT" in parts, **words), **parts)
        if called is sorted and not others and keywords.keys() <= {"reverse"}:
            parts = {"REVERSE": keywords["reverse"]} if keywords else {}
            return self.looped(
                source, _LIST._replace(after=f"FOUND.sort({'reverse=REVERSE' * bool(parts)})"), **parts
            )
        if any(called is each for each in (list, tuple, dict, set, Counter, sorted)):
            call.args[0] = self.looped(source, _LIST)
            return call.args[0] if called is list and not (others or keywords) else self.expression(call)
        return None

    def looped(self, node: Any, loop: Loop, **parts: Any) -> Any:
        """The `parts` are the call's other arguments, which are worked out after what is gone through."""
        node = self.renamed(node)
        if not isinstance((first := node.generators[0]).iter, ast.GeneratorExp):
            first.iter = self.saved(first.iter)
        parts = {name: self.saved(part) for name, part in parts.items()}
        parts |= (
            {"ITEM": node.key, "VALUE": node.value} if isinstance(node, ast.DictComp) else {"ITEM": node.elt}
        )
        before, body, after = (self.scope.filled(template, node, parts) for template in loop)
        for clause in reversed(node.generators):
            body = [
                ast.copy_location(ast.For(clause.target, clause.iter, self.skips(clause) + body, []), node)
            ]
            if clause is not first and "DONE" in parts:
                body += self.scope.filled("if DONE: break", node, parts)
        self.out += self.block(before + body + after)
        return ast.copy_location(parts["FOUND"], node)

    def skips(self, clause: ast.comprehension) -> list[ast.stmt]:
        return [self.scope.filled("if not TEST: continue", test, {"TEST": test})[0] for test in clause.ifs]

    def renamed(self, node: Any) -> Any:
        """What it counts with is its own, and must not change the function's names."""
        targets = (each for clause in node.generators for each in ast.walk(clause.target))
        names = {each.id: self.scope.fresh(each.id) for each in targets if isinstance(each, ast.Name)}
        outside = set(map(id, ast.walk(node.generators[0].iter)))
        for each in ast.walk(node):
            if isinstance(each, ast.Name) and id(each) not in outside:
                each.id = names.get(each.id, each.id)
            elif isinstance(each, ast.arg) and id(each) not in outside:
                each.arg = names.get(each.arg, each.arg)
        return node


def _worded(loop: Loop, has_default: bool, **words: str) -> Loop:
    otherwise = "FOUND = DEFAULT" if has_default else "raise ValueError('there is no item to give')"
    return Loop(*(template.format(otherwise=otherwise, **words) for template in loop))


def _parts(node: Any) -> Iterator[tuple[Any, Callable[[Any], None]]]:
    """The expressions in one, in the order in which Python works them out, each with a way to replace it."""
    if isinstance(node, ast.Dict):
        pairs = ((each, place) for place in range(len(node.keys)) for each in (node.keys, node.values))
        yield from (_in_list(each, place) for each, place in pairs if each[place])
        return
    for name, value in ast.iter_fields(node):
        if isinstance(value, ast.Slice) or (name == "func" and isinstance(value, ast.Attribute)):
            yield from _parts(value)
        elif isinstance(value, ast.expr):
            yield value, lambda new, name=name: setattr(node, name, new)  # type: ignore[misc]
        for place, each in enumerate(value if isinstance(value, list) else ()):
            if isinstance(each, ast.keyword):
                yield from _parts(each)
            elif isinstance(each, ast.expr):
                yield _in_list(value, place)


def _in_list(nodes: list[Any], place: int) -> tuple[Any, Callable[[Any], None]]:
    return nodes[place], lambda new: nodes.__setitem__(place, new)
