"""Rewrites a designer's function from everyday Python into the part of it that numba knows.

What cannot be rewritten becomes the name of an `Obstacle`, so that one compiling finds them all.
"""

import ast
import inspect
from collections import Counter, deque
from collections.abc import Sequence
from enum import Enum, EnumType
from types import CodeType, ModuleType
from typing import Any

from ...dice import dice
from ...errors import BadInput
from ...names import nearest
from ...rules import Record, fields_of, is_plain_enum, is_record, slots, unwrap
from ...wording import listed
from ..calls import BUILD
from ..constants import Constant, is_laid_out
from ..places import codes_in
from ..reach import defaults_of, is_namespace, members_of, why_not_made
from ..record_types import CONTAINER, DictRef, Items, SetRef, bare, local_type, numba_type
from ..refusals import Obstacle, Problem
from ..values.counters import new_counter
from ..values.lists import WIDENING
from ..values.new_records import maker_of
from ..values.sets import in_any_order, new_set
from .notes import NoteStripper
from .sources import UNKNOWN, NameScope, tree_of
from .unfolding import unfold

A_TEXT = 'build a text, except for a note. Write it in the note: note(game, f"rolls {total}").'
_NO_LIST = "a deque never equals a list. Compare list(...) of it, or test for an empty one with: if not ..."
_HOUSE_RULES = "in a game that takes house rules. Make them all in the setup, with spares in a Pool."
_OBSTACLES: dict[type, str] = {
    ast.Try: "use try. Test for the case with an if.",
    ast.With: "use with. Do that in the setup.",
    ast.JoinedStr: A_TEXT,
    **dict.fromkeys((ast.Yield, ast.YieldFrom), "use yield. Fill a list, and return it."),
    ast.GeneratorExp: "use a generator here. Put it in square brackets, to make it a list.",
    **dict.fromkeys(
        (ast.Import, ast.ImportFrom, ast.ClassDef),
        "import, or define a class. Move it to the top of the file.",
    ),
}


def rewritten(function: Any, classes: Sequence[type]) -> tuple[CodeType, dict[str, Any]]:
    """Its code, and the values of the new names in that. With no source, the code is as it was."""
    code = function.__code__
    if (tree := tree_of(function)) is None:
        return code, {}
    scope = NameScope(function)
    members: dict[str, list[Any]] = {}
    for owner in classes:
        for name, member in members_of(owner).items():
            members.setdefault(name, []).append(member)
    tree.decorator_list, tree.returns, tree.args.defaults = [], None, []
    tree.args.kw_defaults = [None] * len(tree.args.kwonlyargs)
    NoteStripper(scope, members).strip(tree)
    _Everyday(scope, classes).generic_visit(tree)
    unfold(tree, scope, members)
    _Obstacles(scope).generic_visit(tree)
    # Within a function, so that the names which it had from an outer one are still cells.
    outer: Any = ast.parse(f"def _({', '.join(code.co_freevars)}): pass")
    tree.name, outer.body[0].body = "'", [tree]
    made = list(
        codes_in(compile(ast.fix_missing_locations(outer), code.co_filename, "exec", dont_inherit=True))
    )
    found = next(each for each in made if each.co_name == "'")
    return found.replace(co_name=code.co_name, co_qualname=code.co_name), scope.added


class _Everyday(ast.NodeTransformer):
    def __init__(self, scope: NameScope, classes: Sequence[type]) -> None:
        self.scope, self.classes = scope, classes
        self.deques: set[str] = set()

    def built(self, template: str, place: ast.AST, *parts: ast.expr) -> Any:
        """An expression, in which A and B stand for the parts."""
        return self.scope.filled(template, place, dict(zip("AB", parts, strict=False)))[0].value

    def visit_arg(self, node: ast.arg) -> Any:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        node.returns = None
        return self.generic_visit(node)

    def visit_MatchValue(self, node: ast.MatchValue) -> Any:
        return node

    def visit_MatchClass(self, node: ast.MatchClass) -> Any:
        return node

    def visit_Name(self, node: ast.Name) -> Any:
        """An enum by itself stands for its members."""
        meaning = self.scope.meaning(node)
        return self.scope.name_for(list(meaning), node) if isinstance(meaning, EnumType) else node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        """What a module, a class or an enum has is given a name of its own."""
        owner, meaning = self.scope.meaning(node.value), self.scope.meaning(node)
        if not isinstance(node.ctx, ast.Load):
            if is_namespace(owner) or is_record(owner):
                problem = Problem("a rule cannot change a class or a module. Keep it in the Trial.", True)
                node.value = self.scope.name_for(Obstacle(problem), node)
        elif meaning is not UNKNOWN:
            return self.scope.name_for(
                list(meaning) if isinstance(meaning, EnumType) else meaning, node, node.attr
            )
        elif is_namespace(owner) or isinstance(owner, ModuleType):
            close = nearest(node.attr, dir(owner))
            problem = Problem(
                f"{owner.__name__} has no '{node.attr}'." + f" Did you mean '{close}'?" * bool(close), True
            )
            return self.scope.name_for(Obstacle(problem), node)
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if isinstance(enum := self.scope.meaning(node.value), EnumType):
            node.value = self.scope.name_for(dict(enum.__members__), node)
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        """`hand: list[Card] = []` says what the list holds."""
        if node.value is None:
            return ast.copy_location(ast.Pass(), node)
        self.note_deques(node.value, node.target)
        is_new = isinstance(node.value, ast.List | ast.Dict | ast.ListComp | ast.DictComp) or (
            isinstance(node.value, ast.Call) and self.scope.meaning(node.value.func) is set
        )
        made = [self.generic_visit(ast.copy_location(ast.Assign([node.target], node.value), node))]
        hint = self.scope.evaluated(node.annotation) if is_new and isinstance(node.target, ast.Name) else None
        if isinstance(kind := local_type(hint), CONTAINER) and kind.mutable:
            name = ast.copy_location(ast.Name(getattr(node.target, "id", ""), ast.Load()), node)
            call = self.built("A.declared(B)", node, name, self.scope.name_for(kind, node))
            call.func.attr += WIDENING
            made.append(ast.copy_location(ast.Expr(call), node))
        return made

    def visit_Assign(self, node: ast.Assign) -> Any:
        self.note_deques(node.value, *node.targets)
        return self.generic_visit(node)

    def note_deques(self, value: ast.expr, *targets: ast.expr) -> None:
        if self.is_deque(value):
            self.deques |= {each.id for each in targets if isinstance(each, ast.Name)}

    def is_deque(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Call):
            return self.scope.meaning(node.func) is deque
        return isinstance(node, ast.Name) and node.id in self.deques

    def visit_Compare(self, node: ast.Compare) -> Any:
        sides = [node.left, *node.comparators]
        if isinstance(node.ops[0], ast.Eq | ast.NotEq) and len(set(map(self.is_deque, sides[:2]))) > 1:
            return self.scope.name_for(Obstacle(Problem(_NO_LIST)), node)  # compiled, it is one
        for place, how in enumerate(node.ops):
            left, right = sides[place : place + 2]
            if isinstance(how, ast.Is | ast.IsNot) and (
                self.is_member(left, right) or self.is_member(right, left)
            ):
                node.ops[place] = ast.Eq() if isinstance(how, ast.Is) else ast.NotEq()
            elif isinstance(how, ast.In | ast.NotIn) and right is sides[-1]:
                if isinstance(right, ast.Set):
                    node.comparators[-1] = ast.copy_location(ast.List(right.elts, ast.Load()), right)
                elif isinstance(meaning := self.scope.meaning(right), set):
                    node.comparators[-1] = self.scope.name_for(sorted(meaning, key=repr), right)
        return self.generic_visit(node)

    def is_member(self, node: ast.expr, other: ast.expr) -> bool:
        """Whether it is an enum's member, and the other is not a field of plain numbers or texts."""
        if not isinstance(member := self.scope.meaning(node), Enum):
            return False
        if is_plain_enum(type(member)) or not isinstance(other, ast.Attribute):
            return True
        hints = [fields_of(each).get(other.attr) for each in self.classes if is_record(each)]
        return not any(hints) or any(unwrap(hint)[0] is type(member) for hint in hints)

    def visit_Set(self, node: ast.Set) -> Any:
        return self.set_of(ast.List(node.elts, ast.Load()), node)

    def visit_SetComp(self, node: ast.SetComp) -> Any:
        return self.set_of(ast.ListComp(node.elt, node.generators), node)

    def set_of(self, items: ast.expr, place: ast.expr) -> Any:
        made = self.visit(ast.copy_location(items, place))
        return self.built("A(B)", place, self.scope.name_for(set, place), made)

    def new_record(self, record: Any, node: ast.Call) -> Any:
        """Each field gets a value, in the order in which Python works them out."""

        def refused(problem: str, is_mistake: bool = False) -> Any:
            return self.scope.name_for(Obstacle(Problem(problem, is_mistake)), node)

        name, cannot = record.__name__, f"a compiled rule cannot make this {record.__name__}"
        if record not in BUILD.get().made_classes:
            return refused(f"{cannot}, {why_not_made(record) or _HOUSE_RULES}")
        named = {each.arg or "": each.value for each in node.keywords}
        if "" in named or any(isinstance(each, ast.Starred) for each in node.args):
            return refused(f"{cannot} with a star. Give each field by itself.")
        signature = inspect.signature(record)
        try:
            bound = signature.bind(*node.args, **named).arguments
        except TypeError as error:
            fields = listed(signature.parameters) or "no field. Declare each with a type, as in hp: int"
            return refused(f"this does not fit {name}: {error}. It takes {fields}.", is_mistake=True)
        if any(isinstance(each, ast.JoinedStr) for each in bound.values()):
            return refused(f"{cannot} with an f-string. Give it a plain text, and a field for each number.")
        given = {each: self.visit(bound[each]) for each in [*list(bound)[: len(node.args)], *named]}
        defaults = defaults_of(record)
        for each, slot in slots(record).items():
            if each not in given:
                try:
                    given[each] = self.copy_of(defaults[each], bare(numba_type(slot.type)), node)
                except (KeyError, TypeError):
                    return refused(
                        f"a compiled rule cannot copy the default of {name}.{each}. "
                        f"Give the value here, as in {name}({each}=...)."
                    )
        maker = self.scope.name_for(maker_of(record, tuple(given)), node, name)
        return ast.copy_location(ast.Call(maker, list(given.values()), []), node)

    def copy_of(self, default: Any, wanted: Any, place: ast.expr) -> Any:
        """It raises a TypeError if the default has a list or a record in it, which would need a copy too."""
        kind: Any = list if isinstance(default, list) else type(default)
        if kind not in (list, dict, set):
            if isinstance(default, Record | dict | set):
                raise TypeError
            return self.scope.name_for(Constant(default) if is_laid_out(default) else default, place)
        entries: Any = getattr(wanted, "entries", wanted)
        if type(wanted) is not {list: Items, dict: DictRef, set: SetRef}[kind]:
            raise TypeError
        parts = [kind]
        if default:  # laid out as the field holds it, since [None] or [0] does not say what that is
            items = Items(entries.item, changes=False)
            parts.append(Constant(default, DictRef(items)) if kind is dict else Constant([*default], items))
        names = (self.scope.name_for(each, place) for each in parts)
        return self.visit(self.built("A(B)" if default else "A()", place, *names))

    def visit_Call(self, node: ast.Call) -> Any:
        called, args = self.scope.meaning(node.func), node.args
        keywords = {each.arg for each in node.keywords}
        if isinstance(called, EnumType) and len(args) == 1:
            by_value = self.scope.name_for({each.value: each for each in called}, node)  # type: ignore[var-annotated]
            return self.built("A[B]", node, by_value, self.visit(args[0]))
        if is_record(called):
            return self.new_record(called, node)
        if called is float and len(args) == 1 and getattr(args[0], "value", None) in ("inf", "-inf"):
            return ast.copy_location(ast.Constant(float(ast.literal_eval(args[0]))), node)
        if called is zip:
            node.keywords = [each for each in node.keywords if getattr(each.value, "value", 0) is not False]
        if called is dice and len(args) == 1 and not keywords and isinstance(args[0], ast.Constant):
            try:
                return self.scope.name_for(dice(args[0].value), node)
            except BadInput as error:
                return self.scope.name_for(Obstacle(Problem(str(error), is_mistake=True)), node)
        if len(args) == 1 and keywords <= {"reverse"} and any(called is each for each in (sorted, min, max)):
            args[0] = self.visit(args[0])
            if not isinstance(args[0], ast.GeneratorExp | ast.Starred):
                args[0] = self.built("A(B)", node, self.scope.name_for(in_any_order, node), args[0])
            node.func, node.keywords = self.visit(node.func), list(map(self.visit, node.keywords))
            return node
        if called is enumerate and len(args) == 1 and keywords == {"start"}:
            args.append(node.keywords.pop().value)
        elif called is deque and len(args) < 2 and not keywords:
            if args and isinstance(args[0], ast.List | ast.ListComp):
                return self.visit(args[0])
            node.func = self.scope.name_for(list, node)
            return self.visit(node)
        elif (called is set or called is Counter) and not (args or keywords):
            return self.built(
                "A()", node, self.scope.name_for(new_set if called is set else new_counter, node)
            )
        elif (called is list or called is dict) and not (args or keywords):
            return self.built("[]" if called is list else "{}", node)
        elif (called is map or called is filter) and len(args) == 2 and not keywords:
            is_plain = isinstance(args[0], ast.Constant) and args[0].value is None
            if is_plain or isinstance(args[0], ast.Lambda | ast.Name):
                test = "EACH" if is_plain else "A(EACH)"
                template = f"({test} for EACH in B)" if called is map else f"(EACH for EACH in B if {test})"
                return self.generic_visit(self.built(template, node, *args))
        return self.generic_visit(node)


class _Obstacles(ast.NodeTransformer):
    def __init__(self, scope: NameScope) -> None:
        self.scope = scope

    def visit(self, node: Any) -> Any:
        if not (what := self.obstacle(node)):
            return self.generic_visit(node)
        name = self.scope.name_for(Obstacle(Problem(f"a compiled rule cannot {what}")), node)
        if isinstance(node, ast.expr):
            return name
        # What it would have set is not known, but its other lines can be looked at.
        names = {
            each.id
            for each in ast.walk(node)
            if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
        }
        names |= {(each.asname or each.name).partition(".")[0] for each in getattr(node, "names", ())}
        inner = node.body if isinstance(node, ast.Try | ast.With) else []
        names -= {
            each.id
            for part in inner
            for each in ast.walk(part)
            if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
        }
        targets: list[ast.expr] = [ast.Name(each, ast.Store()) for each in sorted(names) or ["'"]]
        whole = ast.Module(inner, [])
        self.generic_visit(whole)
        return [ast.copy_location(ast.Assign(targets, name), node), *whole.body]

    def obstacle(self, node: Any) -> str | None:
        shapes = ast.MatchClass | ast.MatchSequence | ast.MatchMapping
        if isinstance(node, ast.Match) and any(isinstance(each, shapes) for each in ast.walk(node)):
            return "match the shape of a value. Use if and elif."
        if isinstance(node, ast.Assign) and any(
            isinstance(each, ast.Starred) for part in node.targets for each in ast.walk(part)
        ):
            return "unpack with a star. Index and slice: first, rest = items[0], items[1:]"
        return _OBSTACLES.get(type(node))
