"""Puts a scenario's formulas and powers together into a program for each moment, and a trial's `House`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from typing import Any

from ..errors import BadInput, Misfit, join_path
from ..names import fold, match, unknown
from ..rules import REAL, FieldType, name_route, plain_name, room
from ..scenario import Model, once_for_each
from . import steps as op
from .assembly import Assembler, Lookup, Mark
from .context import Context, fields_in, reachable
from .effects import Effects
from .groups import Group
from .holding import unless_it_has
from .hooks import Hook, hook_of, phrases, scope_of
from .lines import failing_line, own_line, plain_line
from .powers import Power
from .scopes import Scope
from .steps import Author, Holder, House, OpenTrial, Route, Step
from .syntax import Node, Unreadable, parse_effects, parse_formula
from .vocabulary import Kind, OpenRule, open_rules

MAX_PASSES = 20
PYTHON_FRAMES = 50 * op.MAX_NESTING
"""Enough for a replay of powers that are nested as deeply as they may be."""
MAX_COUNTERS = 5_000_000
WORK, WORK_EACH = 100_000, 100
"""The rounds of loops that one moment may take: so many, and so many more for each holder."""


def has_house_rules(scenario: Any) -> bool:
    return bool(scenario.powers or _rewritten(scenario))


def check(scenario: Any) -> None:
    """Refuse a scenario whose house rules cannot be played, in play or not."""
    if not has_house_rules(scenario):
        return
    programs = _translated(scenario)
    for name, power in scenario.powers.items():
        programs.check_names(name, power)
        if not programs.context.kinds_with(name) or programs.context.givers.get(name) == {}:
            programs.check_unowned(name, power)
    for name, power in scenario.powers.items():
        programs.refuse_unused_values(name, power)


def unowned(scenario: Any) -> list[str]:
    """The powers that are switched on, and that nobody has or is given."""
    context = _as_read(scenario).context
    return [
        n
        for n, power in scenario.powers.items()
        if power.on and not (context.kinds_with(n) or n in context.listed)
    ]


def holders(scenario: Any, names: Sequence[str]) -> dict[str, frozenset[str]]:
    """The kinds that can have each of these powers."""
    if not names:
        return {}
    context = _as_read(scenario).context
    return {name: frozenset(kind.name for kind in context.kinds_with(name)) for name in names}


def rules_on(scenario: Any, formulas: Iterable[str]) -> list[str]:
    """The paths of the house rules that rewrite or change any of these formulas."""
    if not has_house_rules(scenario):
        return []
    codes, numbers = _as_read(scenario).codes, (scenario.vocabulary.formulas[n].number for n in formulas)
    programs = (codes[each] for number in numbers for each in (number, number + 1) if each in codes)
    return list(dict.fromkeys(step.author.name for code in programs for step in code.steps()))


def _translated(scenario: Any) -> "_Programs":
    parts = reachable(scenario, lambda each: each.fields().values() if isinstance(each, Model) else ())
    programs = _Programs(Context(scenario, parts))
    programs.all()
    return programs


_as_read = once_for_each(_translated)
"""For those who only read it. `check` adds to its own."""


def install(trial: OpenTrial, scenario: Any) -> None:
    """Give a trial that is set up its house rules: only those in play, so that the rest change nothing."""
    if not has_house_rules(scenario):
        return
    parts = list(reachable(trial, fields_in))
    context = Context(scenario, parts)
    programs = _Programs(context).all()
    if not any(programs):
        return
    holders = [each for each in parts if isinstance(each, Holder)]
    if len(holders) * context.width > MAX_COUNTERS:
        raise BadInput(
            f"powers: {len(holders):,} holders of so many are past the limit. Use fewer of either."
        )
    sys.setrecursionlimit(max(sys.getrecursionlimit(), PYTHON_FRAMES))
    for place, holder in enumerate(holders):
        holder.counters_at = place * context.width
    clock = next((context.clock(period).route for period in context.vocabulary.periods), None)
    names = {place: key[1] for key, place in context.places.items() if key[0] == "author"}
    counters, work = [0.0] * (len(holders) * context.width), WORK + WORK_EACH * len(holders)
    trial.ruled_first, trial.ruled_later = (
        sum(bool(steps) << place for place, steps in enumerate(programs[later::2])) for later in (0, 1)
    )
    trial.house = House(programs, counters, context.width, clock, room(op.MAX_NESTING), work, names)


def _rewritten(scenario: Any) -> dict[str, str]:
    formulas = scenario.vocabulary.formulas
    return {name: text for name, text in scenario.formulas.items() if text != formulas[name].written}


class _Programs:
    def __init__(self, context: Context) -> None:
        self.context, self.vocabulary = context, context.vocabulary
        self.codes: dict[int, Assembler] = {}

    def all(self) -> tuple[tuple[Step, ...], ...]:
        """Again while effects are found that give a power to another kind."""
        context = self.context

        def gifts() -> int:
            return sum(map(len, context.given.values())) + sum(map(len, context.givers.values()))

        for _ in range(MAX_PASSES):
            known = gifts()
            self.codes = {}
            context.places, context.width = {}, 0
            for name, text in _rewritten(context.scenario).items():
                self._formula(self.vocabulary.formulas[name], text)
            for name, power in context.powers.items():
                for kind in context.kinds_with(name):
                    self._power(name, power, kind)
            if known == gifts():
                break
        else:
            raise Misfit(f"conditions give each other past the limit of {MAX_PASSES} deep.", "powers")
        count = 2 + max([0, *(each.number for each in open_rules(self.vocabulary.game.record))])
        return tuple(self.codes[number].steps() if number in self.codes else () for number in range(count))

    def _effects(self, number: int, keys: tuple[str, str], kind: Kind, has_own_dice: bool = True) -> Effects:
        holder = Lookup(0, FieldType("record", kind.record))
        counters_at = holder.field("counters_at").route
        who = () if kind is self.vocabulary.game else tuple(holder.field(key).route for key in kind.keys)
        counter = self.context.counter("author", join_path(keys), size=2)
        author = Author(join_path(keys), counter, counters_at, who, has_own_dice, not has_own_dice)  # type: ignore[arg-type]
        if kind is not self.vocabulary.game:
            called = tuple(Route(*step, None) for step in name_route(kind.record))
            author = replace(author, called=called, kind=plain_name(kind.record))
        code = self.codes.setdefault(number, Assembler(author, op.GAME))
        code.author, code.holder, code.free = author, op.GAME, op.FIRST_FREE
        return Effects(self.context, code)

    def _formula(self, rule: OpenRule, text: str) -> None:
        """It rolls the dice that the game's own would. One that builds on `usual` comes after that."""
        with _at(text, "formulas", rule.name):
            node = parse_formula(text)
            is_later = any(each.form == "name" and fold(each.text) == "usual" for each in node.walk())
            effects = self._effects(
                rule.number + is_later, ("formulas", rule.name), self.vocabulary.game, False
            )
            subject = next((role for role, _, _ in phrases(self.vocabulary, rule)), "")
            effects.number(node, scope_of(self.context, rule, None, subject))
            effects.code.emit(op.STORE, op.USUAL)

    def _power(self, name: str, power: Power, kind: Kind) -> None:
        if not (power.when or power.change) or self.context.givers.get(name) == {}:
            return
        with _at("", "powers", name):
            hook = hook_of(self.context, power, kind)
        number = hook.rule.number + (power.instead is None)
        effects = self._effects(number, ("powers", name), kind)
        code, passed = effects.code, Mark()
        scope = scope_of(self.context, hook.rule, None, hook.role)
        if not hook.is_own and scope.names["self"].type.optional:  # nobody may have done it
            code.test(scope.names["self"], op.IS_THERE, passed, False)
        if hook.called:
            subject = scope.names["self"]
            code.test(self.context.called(subject), op.IS_TEXT, passed, False, text=hook.called)
        with _at("", "powers", name):
            if hook.is_own or kind is self.vocabulary.game:
                myself = scope.names["self" if hook.is_own else "game"]
                in_hand = scope.subjects if hook.is_own else ()
                unless_it_has(self.context, code, myself, name, passed, in_hand)
                self._act(effects, name, power, hook, myself, passed)
            else:
                if not kind.members:
                    raise Misfit(
                        f"a {kind.name} can act only at its own moments.", "when" if power.when else "change"
                    )
                self._look_on(effects, name, power, hook, kind, scope)
        code.mark(passed)

    def _look_on(
        self, effects: Effects, name: str, power: Power, hook: Hook, kind: Kind, scope: Scope
    ) -> None:
        """Each holder in play acts; and the one whose moment it is, though that has put it out of play."""
        code, subject = effects.code, scope.names["self"]
        is_alike = subject.type.of is kind.record
        if power.when and is_alike and kind.in_play and not hook.is_anothers:
            effects.branch(
                parse_formula(kind.in_play), Scope.within(self.context, subject), rest := Mark(), True
            )
            unless_it_has(self.context, code, subject, name, rest)
            self._act(effects, name, power, hook, subject, rest)
            code.mark(rest)
        with effects.each(Group(kind), scope) as (inner, again, done):
            myself = inner.subjects[0]
            unless_it_has(self.context, code, myself, name, again)
            if hook.is_anothers and is_alike:
                code.same(myself, subject, again, True)
            self._act(effects, name, power, hook, myself, again)
            if power.change and not power.stacks:
                code.emit(op.JUMP, to=done)

    def _act(
        self, effects: Effects, name: str, power: Power, hook: Hook, myself: Lookup, passed: Mark
    ) -> None:
        code, context = effects.code, self.context
        code.holder, effects.may_only_count = myself.cell, bool(power.change)
        scope = scope_of(context, hook.rule, myself, hook.role)
        for key in power.named_values():
            kinds = (kind for each in scope.subjects if (kind := context.kind_of(each)))
            if fold(key) in scope.names or any(match(key, kind.values) for kind in kinds):
                raise Misfit("this name means something else here already. Choose another.", key)
        scope = replace(scope, names={**scope.names, **{fold(k): v for k, v in power.named_values().items()}})
        if name in context.givers:
            scope = replace(scope, names={**scope.names, "giver": effects.giver_of(myself, name, scope)})
        uses: dict[str, Any] = {}
        if power.per or power.uses is not None:
            with _at("", "per"):
                # With no period, the clock is a field that never moves.
                still = context.game.field("counters_at")
                clock = context.clock(context.period(power.per)) if power.per else still
            uses = {"other": context.counter("uses", name, size=2), "route": clock.route}
        if power.instead is not None:  # what it does in place of something is not itself replaced by it
            code.emit(op.IS_ACTIVE)
            code.emit(op.JUMP_IF, to=passed)
        if uses:
            code.emit(op.USES, **uses)
            code.emit(op.BELOW, -1, number=1.0 if power.uses is None else float(power.uses))
            code.emit(op.JUMP_UNLESS, to=passed)
        if condition := getattr(power, "if"):
            with _at(condition, "if"):
                self._condition(effects, parse_formula(condition), scope, passed, name * (power.say != ""))
        if power.optional:
            self._ask(effects, name, myself, (power.instead is not None, power.is_limited()), passed)
        if uses:
            code.emit(op.USES, number=1.0, **uses)
        if power.change:
            scope = self._change(effects, power, scope)
        with _at(power.say or "", "say"):
            subject = scope_of(context, hook.rule, None, hook.role).names["self"].cell
            plain = plain_line(name, hook.rule, myself.cell, subject)
            words = plain if power.say is None else own_line(power.say, code, scope)
        # One that leaves a number as it was has not acted, unless it does or says more, or spends a use.
        does_more = float(bool(power.do or power.say or uses))
        is_added = power.by is not None
        code.emit(
            op.CHANGE if power.change else op.TELL, other=is_added, number=does_more, text=name, words=words
        )
        if (text := power.do or power.instead or "").strip():
            with _at(text, "do" if power.do else "instead"):
                if fold(text) != "nothing":
                    effects.effect(parse_effects(text), scope)
        if power.instead is not None:
            code.emit(op.REPLACE)

    def _ask(self, effects: Effects, name: str, myself: Lookup, facts: Iterable[bool], passed: Mark) -> None:
        """Whether its holder wants to use it."""
        code, kind = effects.code, self.context.kind_of(myself)
        if not (kind and kind.decides):
            deciders = [f"a {each.name}" for each in self.vocabulary.kinds.values() if each.decides]
            hint = f"Give it to {' or '.join(deciders)}." if deciders else "Say when it acts with an `if`."
            raise Misfit(f"{self.context.described(myself)} makes no choices. {hint}", "optional")
        first = code.cells(4)
        effects.put(myself, first)
        effects.put(name, first + 1)
        for cell, fact in enumerate(facts, first + 2):
            code.emit(op.NUMBER, number=float(fact))
            code.emit(op.STORE, cell)
        code.emit(op.PERFORM, first, other=self.vocabulary.calls[kind.decides])
        code.emit(op.JUMP_UNLESS, to=passed)

    def _condition(self, effects: Effects, node: Node, scope: Scope, passed: Mark, name: str) -> None:
        """One that fails by the dice says so, or a replay would show them on the next line."""
        code, start = effects.code, len(effects.code.lines)
        effects.branch(node, scope, failed := Mark() if name else passed, False)
        code.lead_until_dice(start, failed, passed)
        if name and code.ops_since(start) & op.ROLLING:
            code.emit(op.JUMP, to=(holds := Mark()))
            code.mark(failed)
            code.emit(op.TELL, words=failing_line(name, code.holder))
            code.emit(op.JUMP, to=passed)
            code.mark(holds)

    def _change(self, effects: Effects, power: Power, scope: Scope) -> Scope:
        """Work out its number. In the scope for its effects, `usual` is still the number before."""
        code, author = effects.code, effects.code.author
        if power.reads("usual", "do"):
            before = Lookup(effects.stored(Node("name", "usual"), scope), REAL)
            scope = replace(scope, names={**scope.names, "usual": before})
        key, text = ("by", power.by) if power.by is not None else ("to", str(power.to))
        is_anew = key == "to" and not any(power.reads(word, "to") for word in ("usual", "natural", "doubles"))
        code.author, start = replace(author, rolls_openly=is_anew), len(code.lines)
        code.emit(op.PICK_UP)
        with _at(text, key):
            effects.number(parse_formula(text), scope)
        if not (is_anew and code.ops_since(start) & {op.ROLL, op.DIE}):
            del code.lines[start]
        code.author = author
        return scope

    def check_names(self, name: str, power: Power) -> None:
        context = self.context
        if name in context.givers and {*context.sources_of(name)} & {*context.listed, *context.every}:
            raise Misfit("it reads `giver`, so it can only be had through give(...).", "powers", name)
        taken = {fold(value): kind for kind in self.vocabulary.kinds.values() for value in kind.values}
        for counter in power.counters:
            if len(context.counters_shared(fold(counter))) > 1:
                problem = f"'{counter}' is the whole game's in one power, and each holder's own in another."
                raise Misfit(f"{problem} Rename one.", "powers", name, "counters")
            if kind := taken.get(fold(counter)):
                raise Misfit(
                    f"a {kind.name} has a value '{counter}' already. Choose another name.",
                    "powers",
                    name,
                    "counters",
                )
            if fold(counter) in self.context.power_names:
                raise Misfit(
                    f"a power is called '{counter}' already. Choose another name.", "powers", name, "counters"
                )

    def check_unowned(self, name: str, power: Power) -> None:
        """It must fit some kind. The fault that is told is one in its formulas, if any kind gets so far."""
        faults, kinds = [], [kind for kind in self.vocabulary.kinds.values() if kind.is_holder]
        givers = [kind.name for kind in kinds if kind.members and name in self.context.givers]
        for kind, giver in product(kinds, givers or [""]):
            if giver:
                self.context.givers[name] = {giver: None}
            try:
                self._power(name, power, kind)
            except Misfit as fault:
                faults.append(fault)
            else:
                return
        raise min(faults, key=lambda fault: fault.keys[-1] in ("when", "change", "optional"))

    def refuse_unused_values(self, name: str, power: Power) -> None:
        for key in power.named_values():
            if (join_path(["powers", name]), fold(key)) not in self.context.used:
                close = unknown(key, type(power).model_fields, "key")
                raise Misfit(
                    f"no formula uses this named value. If it is not one: {close}", "powers", name, key
                )


@contextmanager
def _at(text: str, *keys: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as fault:
        raise (fault.within(text, *keys) if text else Misfit(fault.problem, *keys)) from None
    except Misfit as fault:
        raise Misfit(fault.problem, *keys, *fault.keys) from None
