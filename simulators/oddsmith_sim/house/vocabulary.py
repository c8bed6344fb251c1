"""What a game opens to house rules: its formulas and moments, what they can read, and its effects.

The rules that go between a game's own and the machine are written from their signatures, as a dataclass's
methods are. No text of a scenario gets into them.
"""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Literal, NamedTuple, TypeVar, get_type_hints

from ..errors import at_line
from ..rules import REAL, FieldType, box, choices_of, field_type_of, rarely, rule, unbox, unwrap
from ..scenario import Among
from .arithmetic import whole
from .machine import consult
from .steps import MAX_OPEN_RULES, ROLES, Holder, OpenTrial

F = TypeVar("F", bound=Callable[..., Any])
Names = Callable[[Any], Collection[str]] | str
"""The names that a text can be: a function of the scenario, or one of its top-level tables."""

_AS_TAKEN = {"int": "whole({})", "bool": "{} != 0", "float": "{}"}


class Role(NamedTuple):
    """An argument of one of the game's rules."""

    name: str
    type: FieldType
    names: Names | tuple[str, ...] = ()
    default: Any = inspect.Parameter.empty


@dataclass(frozen=True)
class OpenRule:
    sort: Literal["moment", "formula", "effect"]
    name: str
    function: Callable[..., Any]
    roles: tuple[Role, ...]
    about: str
    number: int
    """Of its first program."""
    verbs: Mapping[str, str] = field(default_factory=dict)
    """A moment in words, by the role that it is said of. One of the whole game has the role ""."""
    written: str = "usual"
    """A formula, as a scenario would write the game's own."""
    is_truth: bool = False

    @property
    def bit(self) -> int:
        """With no house rule, testing this is all that it costs."""
        return 1 << self.number // 2


def formula(written: str = "usual", *, only_if: str = "") -> Callable[[F], F]:
    """Mark a rule that works out a number. A scenario can rewrite it by name, and powers can change it.

    `written` is the same in the formula language, for a designer to start from. `only_if` names a bool
    argument, for a rule that rolls with `die_if`: house rules do not see it, and act only if it is true.
    """

    def mark(body: F) -> F:
        result = field_type_of(get_type_hints(body).get("return"))
        if result is None or result.optional or result.kind not in _AS_TAKEN:
            raise at_line(body.__code__, None, "a formula must say what it returns: -> int, float or bool")
        if only_if and only_if not in inspect.signature(body).parameters:
            raise at_line(body.__code__, None, f"it has no argument called {only_if}.")
        is_truth, wanted = result.kind == "bool", f" and {only_if}" * bool(only_if)
        entry = _register("formula", body.__name__, body, only_if, written=written, is_truth=is_truth)
        taken = {"int": "{}", "bool": "unbox({}, REAL) != 0", "float": "unbox({}, REAL)"}[result.kind].format
        first, then = (
            _consulting(entry, *each, result.kind == "int") for each in ((0, "0.0"), (1, "_found + 0.0"))
        )
        ruled = _around(
            body,
            entry,
            f"_found = {taken(first)} if _game.ruled_first & {entry.bit} else BODY",
            f"return {taken(then)} if _game.ruled_later & {entry.bit} else _found",
        )
        # Most formulas are left as they are, and then cost one test.
        is_ruled = f"rarely((_game.ruled_first | _game.ruled_later) & {entry.bit}){wanted}"
        return _around(body, entry, f"return _ruled(ARGUMENTS) if {is_ruled} else BODY", _ruled=ruled)

    return mark


def moment(whole_game: str = "", /, **verbs: str) -> Callable[[F], F]:
    """Mark a rule after which, or in place of which, a power can act.

    It is named as each that takes part would: `@moment(attacker="hits", target="is hit")`. One that is
    nobody's has a single name: `@moment("end of turn")`.
    """

    def mark(body: F) -> F:
        entry = _register("moment", body.__name__, body, verbs=verbs or {"": whole_game or body.__name__})
        if strays := set(verbs) - {role.name for role in entry.roles}:
            raise at_line(body.__code__, None, f"it has no argument called {strays.pop()}.")
        return _around(
            body,
            entry,
            f"if rarely(_game.ruled_first & {entry.bit}) and {_consulting(entry, 0, '0.0', False)} != 0:",
            "    return",
            "BODY",
            f"if rarely(_game.ruled_later & {entry.bit}): {_consulting(entry, 1, '0.0', False)}",
        )

    return mark


def effect(name: str = "") -> Callable[[F], F]:
    """Mark a rule that a power can call. Two may share a name, if they are done to different kinds.

    An argument that defaults to None is filled in with whoever of its kind is at hand.
    """

    def mark(body: F) -> F:
        _register("effect", name or body.__name__, body)
        return body if hasattr(body, "rule_inline") else rule(body)

    return mark


def roles_of(function: Callable[..., Any]) -> tuple[type[OpenTrial], tuple[Role, ...]]:
    hints, code = get_type_hints(function, include_extras=True), inspect.unwrap(function).__code__
    first, *rest = inspect.signature(function).parameters.values() or [None]
    trial = first and hints.get(first.name)
    if not (isinstance(trial, type) and issubclass(trial, OpenTrial)) or trial is OpenTrial:
        raise at_line(code, None, "its first argument must be annotated with the game's own OpenTrial.")
    if len(rest) > ROLES:
        raise at_line(code, None, f"house rules can see at most {ROLES} arguments after the trial.")
    roles = []
    for each in rest:
        assert each is not None
        kind, (bare, marks, _) = field_type_of(hints.get(each.name)), unwrap(hints.get(each.name))
        if kind is None or kind.enum or kind.kind in ("list", "tuple", "set"):
            raise at_line(code, None, f"annotate {each.name} as a number, a bool, a text or a record.")
        table = next((mark.table for mark in marks if isinstance(mark, Among)), None)
        roles.append(Role(each.name, kind, table or choices_of(bare), each.default))
    return trial, tuple(roles)


def _register(sort: Any, name: str, body: Callable[..., Any], unseen: str = "", **more: Any) -> OpenRule:
    trial, roles = roles_of(body)
    roles = tuple(role for role in roles if role.name != unseen)
    about = " ".join((inspect.getdoc(body) or "").partition("\n\n")[0].split())
    known, key = getattr(trial, "__open_rules__", {}), (sort, name, body.__module__, body.__qualname__)
    # A rule that is defined again, as in a notebook, takes the place of the first.
    number = known[key].number if key in known else 2 + max([0, *(each.number for each in known.values())])
    if sort != "effect" and number > 2 * MAX_OPEN_RULES:
        raise at_line(body.__code__, None, f"a game has at most {MAX_OPEN_RULES} moments and formulas.")
    entry = OpenRule(sort, name, body, roles, about, 0 if sort == "effect" else number, **more)
    trial.__open_rules__ = known | {key: entry}  # type: ignore[attr-defined]
    return entry


def open_rules(trial: type) -> list[OpenRule]:
    return list(getattr(trial, "__open_rules__", {}).values())


def _consulting(entry: OpenRule, program: int, usual: str, is_whole: bool) -> str:
    given = [f"box({role.name}, _type_{place})" for place, role in enumerate(entry.roles)]
    padded = ", ".join([*given, *["0"] * (ROLES - len(given))])
    return f"consult(_game, {entry.number + program}, {usual}, ({padded}), {is_whole})"


def _around(body: F, entry: OpenRule, *lines: str, **rules: F) -> F:
    arguments = ", ".join(["_game", *list(inspect.signature(body).parameters)[1:]])
    names = {f"_type_{place}": role.type for place, role in enumerate(entry.roles)}
    source = [line.replace("BODY", "_body(ARGUMENTS)").replace("ARGUMENTS", arguments) for line in lines]
    made = wraps(body)(_written(body.__name__, arguments, source, {**names, **rules, "_body": rule(body)}))
    vars(made)["is_open"] = True
    made.__defaults__ = body.__defaults__  # type: ignore[attr-defined]
    return made  # type: ignore[return-value]


def closed(function: Any) -> Any:
    """A rule as it is with no house rule."""
    while getattr(function, "is_open", False):
        function = function.__wrapped__
    return function


def _written(name: str, arguments: str, lines: Sequence[str], names: Mapping[str, Any]) -> Callable[..., Any]:
    known = {each.__name__: each for each in (box, unbox, rarely, whole, consult)}
    known |= {"REAL": REAL, "__name__": __name__, **names}  # type: ignore[dict-item]
    exec(compile("\n    ".join([f"def _made({arguments}):", *lines]), __file__, "exec"), known)
    made = known.pop("_made")
    made.__name__ = made.__qualname__ = name
    return rule(made)


@dataclass(frozen=True)
class Value:
    """Something that house rules can read of a kind of record, or of the game."""

    about: str
    found: str | Callable[..., Any] = ""
    """A formula over the record's own fields, such as "kind.body", or a rule. Default: its own field."""
    names: Names | tuple[str, ...] = ()
    """What it can be, if it is a text."""
    set: tuple[float, float] | Callable[..., None] | None = None
    """How a power may set it: the least and the most for its field, or a rule that is given the new value."""


@dataclass(frozen=True)
class Kind:
    """A class of records that house rules can speak of: PCs, zombies, weapons, or the trial itself."""

    name: str
    record: type
    values: Mapping[str, Value | str]
    """A plain text describes the field of that name."""
    members: str = ""
    """The trial's list of them, for `each NAME` to go through."""
    in_play: str = ""
    """Which of those count, as a formula over their fields."""
    powers: str = ""
    """The field that lists its powers, which must be a scenario's own: "sheet.powers"."""
    called: str = "name"
    """The field by which a formula can pick one out."""
    names: Names | tuple[str, ...] = ()
    """What that can be."""
    keys: Sequence[str] = ("counters_at",)
    """The fields that tell it from all others. Those that do not depend on the others keep dice paired."""
    carries: Sequence[str] = ()
    """The fields that hold things whose powers it has."""
    decides: Callable[..., bool] | None = None
    """The rule that says whether one uses an `optional` power. After the trial and the holder, it is given
    the power's name, whether it acts `instead`, and whether it has an `if` or a limit on its uses."""

    def value(self, name: str) -> Value:
        given = self.values[name]
        return Value(given) if isinstance(given, str) else given

    @property
    def is_holder(self) -> bool:
        return issubclass(self.record, Holder)


class Vocabulary:
    """All that a game opens to house rules. Make it after the rules that are marked for it.

    `periods` are for `per`, and for conditions that wear off: the shortest first, each with the trial's field
    that counts it. `shorthands` are names that stand for a formula, each with what it means. `wordings`
    say an effect on a printed page, as "{0} loses {1} HP"; a part in square brackets needs its argument.
    """

    def __init__(
        self,
        trial: type[OpenTrial],
        *kinds: Kind,
        periods: Mapping[str, str] | None = None,
        shorthands: Mapping[str, tuple[str, str]] | None = None,
        wordings: Mapping[str, str] | None = None,
    ) -> None:
        self.wordings = dict(wordings or {})
        self.game = next((kind for kind in kinds if kind.record is trial), Kind("game", trial, {}))
        self.kinds = {kind.name: kind for kind in (*kinds, self.game)}
        self.periods, self.shorthands = dict(periods or {}), dict(shorthands or {})
        latest = open_rules(trial)
        self.moments, self.effects = ([e for e in latest if e.sort == s] for s in ("moment", "effect"))
        self.formulas = {each.name: each for each in latest if each.sort == "formula"}
        self.calls: dict[Any, int] = {}
        """What `perform` knows each by: a rule, or for setting a field, its kind's and its value's names."""
        trial.__perform__ = self._performer()  # type: ignore[attr-defined]

    def kind_of(self, record: type) -> Kind | None:
        return next((kind for kind in self.kinds.values() if kind.record is record), None)

    def _performer(self) -> Callable[..., Any]:
        lines: list[str] = []
        names: dict[str, Any] = {}

        def named(value: Any) -> str:
            names[f"_{len(names)}"] = value
            return f"_{len(names) - 1}"

        def argument(place: int, kind: FieldType) -> str:
            number = _AS_TAKEN.get(kind.kind)
            cell = f"cells[first + {place}]"
            return number.format(f"unbox({cell}, REAL)") if number else f"unbox({cell}, {named(kind)})"

        def add(key: Any, statement: str) -> None:
            lines.append(f"{'elif' if lines else 'if'} index == {len(self.calls)}: {statement}")
            self.calls[key] = len(self.calls)

        def add_rule(function: Callable[..., Any], form: str = "{}") -> None:
            given = [argument(place, role.type) for place, role in enumerate(roles_of(function)[1])]
            if function not in self.calls:
                add(function, form.format(f"{named(function)}({', '.join(['game', *given])})"))

        for each in self.effects:
            add_rule(each.function)
        for kind in self.kinds.values():
            if kind.decides:
                add_rule(kind.decides, "return float({})")
            for name, value in ((name, kind.value(name)) for name in kind.values):
                if callable(value.found):
                    add_rule(value.found, "return float({})")
                if callable(value.set):
                    add_rule(value.set)
                elif value.set:
                    own = str(value.found or name)
                    taken = field_type_of(get_type_hints(kind.record).get(own)) or REAL
                    owner = "game" if kind is self.game else argument(0, FieldType("record", kind.record))
                    add((kind.name, name), f"{owner}.{own} = {argument(int(kind is not self.game), taken)}")
        return _written("perform", "game, index, cells, first", [*lines, "return 0.0"], names)
