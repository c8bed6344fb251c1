"""Formulas that read nothing but some given facts, as a tactic's do: their translation, and their play.

They cannot reach the trial, so they need none of `machine`'s counters, loops or effects, and a game plays
them without being compiled for house rules.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, NamedTuple

from ..dice import Dice
from ..names import fold, match, nearest
from ..rules import REAL, FieldType, box, mix, rule, u64, unbox
from . import steps as op
from .arithmetic import worked_out
from .assembly import Assembler, Lookup, Mark
from .context import Context
from .formulas import CONSTANTS, Formulas, Function
from .functions import FUNCTIONS
from .machine import passes
from .scopes import COMPUTED, Computed, Meaning, Scope
from .steps import USUAL, Author, OpenTrial, Route, Step
from .syntax import Node, Unreadable
from .vocabulary import Vocabulary

FIRST_FACT = op.FIRST_FREE
"""Its cell. The other facts follow."""
MAX_FACTS = 40
_OF_GROUPS = ("count", "any", "first", "random", "highest", "lowest")
_NO_DICE = "a tactic rolls no dice. For a whim, write rand() or chance(25%)."


def _rand(formulas: Formulas, node: Node, scope: Scope) -> Meaning:
    formulas.code.emit(op.DRAW)
    return COMPUTED


SCORE_FUNCTIONS = {n: each for n, each in FUNCTIONS.items() if n not in (*_OF_GROUPS, "roll", "randbetween")}
SCORE_FUNCTIONS["rand"] = Function("rand()", "any number from 0 to 1, anew for each option", 0, 0, _rand)


class _Unseen(OpenTrial):
    pass


_NOTHING_OPEN = Vocabulary(_Unseen)


class _Named(NamedTuple):
    place: int


class Scorer(Formulas):
    """Builds up one score, formula by formula. `usual` is the score so far.

    `facts` has, for each text, the names that it can be, and None for a number. `values` has the places of
    the named values, which are read as the steps play, so that a search can change them. `tables` gives the
    scenario's own, by name.
    """

    def __init__(
        self,
        system: str,
        choice: str,
        facts: Mapping[str, Sequence[str] | None],
        values: Mapping[str, int],
        tables: Callable[[], Mapping[str, Any]],
    ) -> None:
        context = Context(
            SimpleNamespace(vocabulary=_NOTHING_OPEN, powers={}, system=system, fields=tables), ()
        )
        code = Assembler(Author("", 0, Route(0, "", None), (), False, False), 0)
        super().__init__(context, code, SCORE_FUNCTIONS)
        self.choice = choice
        self.facts = {
            fold(name): Lookup(code.cells(), REAL if names is None else FieldType("text"), (), names or ())
            for name, names in facts.items()
        }
        self.option = next(iter(self.facts.values()))
        named = {fold(name): _Named(place) for name, place in values.items()}
        self.scope = Scope(
            context, {**named, **self.facts, "option": self.option, "usual": Lookup(USUAL, REAL)}, ()
        )

    def add(self, author: str, node: Node, option: str = "", is_for_it: bool = True) -> None:
        """The score of every option; or of those whose first fact is this name, or is not."""
        other, self.code.author = Mark(), replace(self.code.author, name=author)
        if option:
            self.code.test(self.option, op.IS_TEXT, other, not is_for_it, text=option)
        self.number(node, self.scope)
        self.code.emit(op.STORE, USUAL)
        self.code.mark(other)

    def meaning(self, node: Node, scope: Scope, choices: Sequence[str] = ()) -> Meaning:
        if node.is_call("roll", "randbetween"):
            raise Unreadable(_NO_DICE, node.at)
        if node.is_call("where", *_OF_GROUPS):
            raise Unreadable(f"a tactic knows no groups. {self._known()}", node.at)
        if node.form == "name" and not (
            match(node.text, [*scope.names, *choices, *CONSTANTS]) or self._is_a_table(node)
        ):
            hint = (
                f"Did you mean '{close}'? " if (close := nearest(node.text, [*scope.names, *choices])) else ""
            )
            if not choices and match(node.text, self.option.names):
                hint = f"To ask for that one, write option = {node.text}. "
            problem = f"'{node.text[:100]}' is not known when choosing {self.choice}."
            raise Unreadable(f"{problem} {hint}{self._known()}", node.at)
        return super().meaning(node, scope, choices)

    def _is_a_table(self, node: Node) -> bool:
        return match(node.text, self.context.scenario.fields()) is not None

    def _known(self) -> str:
        return f"The facts of this choice are {', '.join(self.facts)}."

    def plain(self, value: Any, node: Node) -> Meaning:
        if isinstance(value, Dice) and value.terms:
            raise Unreadable(_NO_DICE, node.at)
        if isinstance(value, _Named):
            self.code.emit(op.NAMED, other=value.place)
            return COMPUTED
        return super().plain(value, node)

    def apply(self, operation: int, right: Node, scope: Scope) -> Computed:
        """A weight times a fact, added to a sum, is one step: that is nearly all that a search plays."""
        if operation in (op.ADD, op.SUBTRACT) and right.is_call("*"):
            weight, fact = (scope.names.get(fold(n.text)) if n.form == "name" else None for n in right.parts)
            if isinstance(fact, Lookup) and fact.type == REAL:
                sign = 1.0 if operation == op.ADD else -1.0
                if isinstance(weight, _Named):
                    self.code.emit(op.TERM, fact.cell, other=weight.place, number=sign)
                    return COMPUTED
                if right.parts[0].form == "number":
                    self.code.emit(op.TERM, fact.cell, other=-1, number=sign * float(right.parts[0].text))
                    return COMPUTED
        return super().apply(operation, right, scope)


def facts_read(steps: Sequence[Step], cells: range) -> tuple[int, ...]:
    """Which of these cells."""
    read = {each.cell for each in steps if each.op in (op.READ_REAL, op.TERM, op.TEST, op.SAME)}
    read |= {each.other for each in steps if each.op == op.SAME}
    return tuple(cell for cell in cells if cell in read)


def is_left_to_luck(steps: Sequence[Step]) -> bool:
    return any(each.op == op.DRAW for each in steps)


@rule(inline=False)
def score(steps: tuple[Step, ...], values: tuple[float, ...], cells: list[Any], luck: int) -> float:
    value, place, cells[USUAL] = 0.0, 0, box(0.0)
    while place < len(steps):
        step = steps[place]
        place += 1
        what, cell = step.op, step.cell
        if what == op.TERM:
            weight = step.number if step.other < 0 else step.number * values[step.other]
            value += weight * unbox(cells[cell], REAL)
        elif what == op.READ_REAL or what == op.LOAD:
            value = unbox(cells[cell], REAL)
        elif what == op.STORE:
            cells[cell] = box(value)
        elif what == op.NAMED:
            value = values[step.other]
        elif what == op.NUMBER:
            value = step.number
        elif what < op.NUMBER:
            value = worked_out(
                step, value if cell < 0 else unbox(cells[cell], REAL), step.number if cell < 0 else value
            )
        elif what == op.DRAW:
            value = int(mix(u64(u64(luck) + u64(place))) >> u64(11)) * 2.0**-53
        elif _jumps(step, cells, value):
            place = step.jump
    return unbox(cells[USUAL], REAL)  # type: ignore[no-any-return]


@rule
def _jumps(step: Step, cells: list[Any], value: float) -> bool:
    if step.op == op.TEST:
        return passes(cells[step.cell], step.filters[0])
    if step.op == op.SAME:
        return bool(cells[step.cell] == cells[step.other]) == step.filters[0].wanted
    return step.op == op.JUMP or (value != 0) == (step.op == op.JUMP_IF)
