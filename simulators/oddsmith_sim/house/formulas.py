"""Translates a formula into steps, and refuses one whose names or types do not fit."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from ..dice import Dice, dice
from ..errors import join_path
from ..names import fold, match
from ..rules import REAL, FieldType
from ..scenario import Model, name_of
from . import steps as op
from .assembly import Assembler, Lookup, Mark
from .context import Context
from .groups import Group, group_in, several, shorthand
from .holding import counter, unless_it_has
from .scopes import COMPUTED, NUMBERS, Computed, Data, Meaning, Scope, choice_among, is_number
from .syntax import COMPARISONS, Node, Unreadable, call, one_of, parse_formula
from .vocabulary import Kind

_SIGNS = {"+": op.ADD, "-": op.SUBTRACT, "*": op.MULTIPLY, "/": op.DIVIDE, "^": op.RAISE}
_SIGNS |= dict(
    zip(COMPARISONS, (op.EQUAL, op.UNEQUAL, op.BELOW, op.UP_TO, op.ABOVE, op.AT_LEAST), strict=True)
)
CONSTANTS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0, "none": None}
_FAR = 2**62


class Function(NamedTuple):
    written: str
    about: str
    least: int
    most: int
    translate: Callable[["Formulas", Node, Scope], Meaning]


class Formulas:
    def __init__(self, context: Context, code: Assembler, functions: Mapping[str, Function]) -> None:
        self.context, self.code, self.vocabulary = context, code, context.vocabulary
        self.functions = functions

    # Values

    def number(self, node: Node, scope: Scope) -> None:
        """Leave it in the `value`."""
        with self.code.lending():
            self.load(self.meaning(node, scope), node)

    def load(self, meaning: Meaning, node: Node) -> None:
        if isinstance(meaning, float):
            self.code.emit(op.NUMBER, number=meaning)
        elif isinstance(meaning, Lookup) and meaning.type.kind in NUMBERS:
            reading = op.READ_REAL if meaning.type.kind == "float" else op.READ
            self.code.emit(reading, meaning.cell, route=meaning.route)
        elif meaning is not COMPUTED:
            raise Unreadable(
                f"a number is needed here, and this is {self.context.described(meaning)}.", node.at
            )

    def stored(self, node: Node, scope: Scope) -> int:
        """The cell that has its number."""
        self.number(node, scope)
        self.code.emit(op.STORE, cell := self.code.cells())
        return cell

    def put(self, meaning: Meaning, cell: int) -> None:
        """A record, a text or none."""
        if isinstance(meaning, Lookup):
            self.code.emit(op.FOLLOW, meaning.cell, other=cell, route=meaning.route)
        else:
            self.code.emit(op.NAME, cell, other=meaning is not None, text=meaning or "")

    def meaning(self, node: Node, scope: Scope, choices: Sequence[str] = ()) -> Meaning:
        """`choices` are texts that need no quotes here."""
        if node.form == "number":
            return float(node.text)
        if node.form == "dice":
            return self.plain(dice(node.text), node)
        if node.form == "text":
            return node.text
        if node.form == "name":
            return self._name(node, scope, choices)
        if node.form == "member":
            return self._member(node, scope)
        if node.is_call("and", "or", "not", "in", *COMPARISONS):
            if not node.parts:
                raise Unreadable("it needs something in its brackets.", node.at)
            false, done = Mark(), Mark()
            self.branch(node, scope, false, False)
            return self._truth(false, done)
        if node.is_call("-") and node.parts[0].text == "0" and node.parts[1].form == "number":
            return 0.0 - float(node.parts[1].text)
        if node.text in _SIGNS:
            self.number(node.parts[0], scope)
            return self.apply(_SIGNS[node.text], node.parts[1], scope)
        if node.is_call("where"):
            raise several(node)
        if (function := self.functions.get(node.text)) is None:
            raise self.context.unknown(node, self.functions, "function")
        if not function.least <= len(node.parts) <= function.most:
            raise Unreadable(f"write it as {function.written}.", node.at)
        return function.translate(self, node, scope)

    def _truth(self, false: Mark, done: Mark) -> Computed:
        self.code.emit(op.NUMBER, number=1.0)
        self.code.emit(op.JUMP, to=done)
        self.code.mark(false)
        self.code.emit(op.NUMBER, number=0.0)
        self.code.mark(done)
        return COMPUTED

    def apply(self, operation: int, right: Node, scope: Scope) -> Computed:
        """To the `value` and another number."""
        self.code.emit(operation, **self._beside(right, scope))
        return COMPUTED

    def _beside(self, right: Node, scope: Scope) -> dict[str, Any]:
        with self.code.lending():
            self.code.emit(op.STORE, cell := self.code.cells())
            meaning = self.meaning(right, scope)
            if isinstance(meaning, float):
                self.code.take_back()
                return {"cell": -1, "number": meaning}
            self.load(meaning, right)
            return {"cell": cell}

    def plain(self, value: Any, node: Node) -> Meaning:
        """Of a named value, or any other of the scenario."""
        if isinstance(value, Lookup | str | Data):
            return value
        if isinstance(value, Dice) and value.terms:
            self.code.emit(op.ROLL, dice=value)
            return COMPUTED
        if isinstance(value, Dice | int | float | None):
            return float(value.constant if isinstance(value, Dice) else value or 0)
        if isinstance(value, list | tuple):
            named = {name: item for item in value if (name := name_of(item))}
            return Data({str(place): item for place, item in enumerate(value, 1)} | named)
        if isinstance(value, Model | Mapping):
            return Data(value.fields() if isinstance(value, Model) else value)
        raise Unreadable(f"a formula cannot read {node.text}.", node.at)

    # Names

    def _name(self, node: Node, scope: Scope, choices: Sequence[str]) -> Meaning:
        """A PC's or a type's name stands for the first of that name."""
        word = fold(node.text)
        if word in scope.names:
            self.context.used.add((self.code.author.name, word))
            return self.plain(scope.names[word], node)
        if word in CONSTANTS:
            return CONSTANTS[word]
        if choice := match(word, choices):
            return choice
        if owner := scope.owner_of(word, node):
            return self.of(owner, node, scope)
        group = group_in(node, scope)
        if group is None and (short := shorthand(node, scope)):
            return self.meaning(short, scope)
        if name := match(word, fields := self.context.scenario.fields()):
            return self.plain(fields[name], node)
        if group and match(word, self.context.names(group.kind.names)):
            return self.meaning(call("first", node), scope)
        raise several(node) if group else scope.unknown_name(node, choices)

    def place(self, node: Node, scope: Scope) -> Meaning:
        """Whose value a name or a member is."""
        if node.form == "name":
            return scope.owner_of(fold(node.text), node)
        (owner,) = node.parts
        if owner.form == "name" and (word := fold(owner.text)) not in scope.names:
            power = self.context.powers.get(self.context.power_names.get(word, ""))
            if power and match(node.text, power.named_values()):
                return Data(power.named_values(), self.context.power_names[word])
            if " " not in owner.text and not scope.is_the_games:
                fields = self.context.scenario.fields()
                if name := match(word, fields) if not scope.owner_of(word, node) else None:
                    return self.plain(fields[name], owner)
        return self.meaning(owner, scope)

    def _member(self, node: Node, scope: Scope) -> Meaning:
        owner = self.place(node, scope)
        if isinstance(owner, Data):
            if (name := match(node.text, owner.entries)) is None:
                raise self.context.unknown(node, owner.entries, "name")
            if owner.power:
                self.context.used.add((join_path(["powers", owner.power]), fold(name)))
            power = name if owner.entries is self.context.powers else ""
            found = self.plain(owner.entries[name], node)
            return found._replace(power=power) if isinstance(found, Data) else found
        if not isinstance(owner, Lookup) or owner.type.kind != "record":
            raise Unreadable(
                f"what comes before the dot is {self.context.described(owner)}, which has no parts.", node.at
            )
        return self.of(owner, node, scope)

    def of(self, owner: Lookup, node: Node, scope: Scope) -> Meaning:
        """The value, counter or power of a record that `node` names."""
        kind, word = self.context.kind_of(owner), fold(node.text)
        if scope.is_the_games:
            return owner.field(node.text)
        assert kind
        if name := match(word, kind.values):
            return self._value(owner, kind, name)
        if word in self.context.counters and kind.is_holder:
            counter(self.context, self.code, op.COUNTER, self.context.keeper(word, owner), "counter", word)
            return COMPUTED
        if word in self.context.power_names:
            false, done = Mark(), Mark()
            unless_it_has(self.context, self.code, owner, self.context.power_names[word], false)
            return self._truth(false, done)
        known = [*kind.values, *self.context.counters, *self.context.powers]
        raise self.context.unknown(node, known, f"value of {self.context.described(owner)}")

    def _value(self, owner: Lookup, kind: Kind, name: str) -> Meaning:
        value = kind.value(name)
        if callable(value.found):
            cell, absent = self.code.cells(), Mark()
            self.put(owner, cell)
            self.code.emit(op.NUMBER, number=0.0)
            self.code.test(owner, op.IS_THERE, absent, False)
            self.code.emit(op.PERFORM, cell, other=self.vocabulary.calls[value.found])
            self.code.mark(absent)
            return COMPUTED
        definition, inner = parse_formula(value.found or name), Scope.within(self.context, owner)
        if owner.type.optional and definition.form == "call":
            self.code.emit(op.NUMBER, number=0.0)
            self.code.test(owner, op.IS_THERE, absent := Mark(), False)
            self.number(definition, inner)
            self.code.mark(absent)
            return COMPUTED
        found = self.meaning(definition, inner)
        if isinstance(found, Lookup) and value.names:
            return found._replace(names=self.context.names(value.names))
        return found

    # Conditions

    def branch(self, node: Node, scope: Scope, to: Mark, wanted: bool) -> None:
        """Jump if the condition's truth is as `wanted`."""
        with self.code.lending():
            self._branch(node, scope, to, wanted)

    def _branch(self, node: Node, scope: Scope, to: Mark, wanted: bool) -> None:
        if node.is_call("not"):
            self.branch(node.parts[0], scope, to, not wanted)
        elif node.is_call("in") and node.parts:  # worked out once, since it may roll
            left = self.meaning(node.parts[0], scope)
            if left is COMPUTED:
                self.code.emit(op.STORE, cell := self.code.cells())
                left = Lookup(cell, REAL)
            name = f"left {len(scope.names)} of in"
            inner = replace(scope, names={**scope.names, fold(name): left})
            self.branch(one_of(node, Node("name", name, at=node.parts[0].at)), inner, to, wanted)
        elif node.is_call("and", "or") and node.parts:
            decisive, past = node.text == "or", Mark()
            for part in node.parts[:-1]:
                self.branch(part, scope, to if wanted == decisive else past, decisive)
            self.branch(node.parts[-1], scope, to, wanted)
            self.code.mark(past)
        elif node.is_call(*COMPARISONS):
            self._compare(node, scope, to, wanted)
        elif definition := self._definition(node, scope):
            self.branch(*definition, to, wanted)
        elif isinstance(found := self.meaning(node, scope), Lookup) and found.type.kind == "record":
            self.code.test(found, op.IS_THERE, to, wanted)
        elif isinstance(found, Lookup) and found.type.kind in ("int", "bool"):
            self.code.test(found, op.IN_RANGE, to, not wanted)
        else:
            self.load(found, node)
            self.code.emit(op.JUMP_IF if wanted else op.JUMP_UNLESS, to=to)

    def _definition(self, node: Node, scope: Scope) -> tuple[Node, Scope] | None:
        """What a value such as `present` stands for, so that a loop can make its tests."""
        if node.form != "name" or scope.is_the_games or (word := fold(node.text)) in scope.names:
            return None
        owner = scope.owner_of(word, node)
        if owner and (kind := self.context.kind_of(owner)) and (name := match(word, kind.values)):
            found = kind.value(name).found
            if isinstance(found, str) and " " in found and not owner.type.optional:
                return parse_formula(found), Scope.within(self.context, owner)
        return None

    def _compare(self, node: Node, scope: Scope, to: Mark, wanted: bool) -> None:
        sign, left = node.text, self.meaning(node.parts[0], scope)
        if not is_number(left):
            if sign not in ("=", "<>"):
                raise Unreadable(f"{self.context.described(left)} is compared by = or <> only.", node.at)
            self._same(left, node, scope, to, wanted == (sign == "="))
            return
        self.load(left, node.parts[0])
        operands = self._beside(node.parts[1], scope)
        if isinstance(left, Lookup) and left.type.kind != "float" and operands.get("number", 0.5) % 1 == 0:
            self.code.take_back()
            edge = math.floor(operands["number"])
            low = {"<": -_FAR, "<=": -_FAR, ">": edge + 1}.get(sign, edge)
            high = {">": _FAR, ">=": _FAR, "<": edge - 1}.get(sign, edge)
            self.code.test(left, op.IN_RANGE, to, wanted != (sign == "<>"), low=low, high=high)
        else:
            self.code.emit(_SIGNS[sign], **operands)
            self.code.emit(op.JUMP_IF if wanted else op.JUMP_UNLESS, to=to)

    def _same(self, left: Meaning, node: Node, scope: Scope, to: Mark, wanted: bool) -> None:
        named = self.context.called(left)
        right = self.meaning(node.parts[1], scope, named.names if isinstance(named, Lookup) else ())
        if not isinstance(left, Lookup):
            left, right = right, left
        first, second = self.context.kind_of(left), self.context.kind_of(right)
        if is_number(left) or is_number(right) or Data in (type(left), type(right)) or (
            first and second and first is not second
        ):  # fmt: skip
            raise Unreadable(
                f"{self.context.described(left)} cannot be compared with {self.context.described(right)}.",
                node.at,
            )
        if not (first and second and first.is_holder) and right is not None:
            left, right = self.context.called(left), self.context.called(right)
        if not isinstance(left, Lookup):
            if (fold(str(left)) == fold(str(right))) == wanted:
                self.code.emit(op.JUMP, to=to)
        elif right is None:
            self.code.test(left, op.IS_THERE, to, not wanted)
        elif isinstance(right, str):
            self.code.test(left, op.IS_TEXT, to, wanted, text=choice_among(right, left.names, node.parts[1]))
        else:
            assert isinstance(right, Lookup)
            self.code.same(left, right, to, wanted)

    # Groups

    def group(self, node: Node, scope: Scope) -> Group:
        if (found := group_in(node, scope, is_needed=True)) is None:
            if node.form == "name":
                self.meaning(node, scope)  # it may only be misspelt
            raise Unreadable(f"a group is needed here, such as {' or '.join(scope.groups())}.", node.at)
        return found

    @contextmanager
    def each(self, group: Group, scope: Scope) -> Iterator[tuple[Scope, Mark, Mark]]:
        """A loop. It gives the scope with `it`, and the marks of the next round and of the end."""
        code, kind, again, done = self.code, group.kind, Mark(), Mark()
        with code.lending():
            left = self.stored(group.most, scope) if group.most else None
            it, members = (
                Lookup(code.cells(3), FieldType("record", kind.record)),
                self.context.game.field(kind.members),
            )
            code.emit(op.FIRST, it.cell, route=members.route)
            code.mark(again)
            code.emit(op.NEXT, it.cell, to=done, route=members.route)
            if kind.in_play:
                self.branch(parse_formula(kind.in_play), Scope.within(self.context, it), again, False)
            for condition in group.conditions:
                self.branch(condition, scope.about(it), again, False)
            if left is not None:
                self.count_down(left, done)
            yield scope.about(it), again, done
            code.emit(op.JUMP, to=again)
            code.mark(done)

    def count_down(self, cell: int, done: Mark) -> None:
        self.add_to(cell, -1.0)
        self.code.emit(op.AT_LEAST, -1, number=0.0)
        self.code.emit(op.JUMP_UNLESS, to=done)

    def add_to(self, cell: int, number: float) -> None:
        self.code.emit(op.NUMBER, number=number)
        self.code.emit(op.ADD, cell)
        self.code.emit(op.STORE, cell)
