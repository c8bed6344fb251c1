"""Everything that a game's compiled code depends on, and a digest of it.

The digest is taken from the live functions, not from their files. So it follows a rule or a constant
that is edited in any file or notebook cell, and ignores edits that no rule can see.
"""

import dis
import hashlib
import inspect
import sys
from collections.abc import Callable, ItemsView
from enum import Enum, EnumType
from functools import cache, cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

import llvmlite
import numba
import numpy as np

from ..dice import Dice, deal, dice, fresh_luck
from ..errors import at_line
from ..house import OpenTrial, closed, perform
from ..rules import (
    OWN_FIELDS,
    Event,
    FieldType,
    Record,
    Trial,
    column_field,
    is_ours,
    is_record,
    name_route,
    plain_name,
    records_under,
    slots,
)
from .constants import Constant, is_laid_out
from .keys import checks_keys
from .places import Places, codes_in
from .reach import (
    HOOKS,
    defaults_of,
    function_of_member,
    globals_in,
    heirs_of,
    is_namespace,
    library_of,
    members_of,
    named_in,
    names_in,
    overridden,
    plays,
    why_not_made,
)
from .reports import details_of, events_in
from .values.primitives import STAND_INS


class Dependencies:
    def __init__(
        self, play: Any, trial: type[Trial], is_open: bool = False, has_log: bool = False,
        has_tape: bool = False,
    ) -> None:  # fmt: skip
        self.is_open, self.has_log, self.has_tape = is_open, has_log, has_tape
        self.texts: set[str] = set()
        """Those that the rules hold as constants."""
        self.events: dict[int, Event[Any, Any]] = {}
        """Those that the rules can report, by `id`: two of one name are equal."""
        self._events_called: dict[str, set[str]] = {}
        self.lasting = True
        """False if the rules use something whose changes cannot be seen; they are then never kept on disk."""
        self.checks_keys = checks_keys(play, trial) and not has_tape
        self._bindings: list[tuple[Any, str, Any]] = []
        self._watched: list[tuple[Callable[[], Any], Any]] = []
        """Ways to look at what can change in place, each with what it saw."""
        self.classes: list[type] = []
        """Of the records and enums that the rules can reach."""
        self.constant_classes: set[type] = set()
        self.made_classes: set[type] = set()
        """Of the records that the rules name, and can make."""
        self._numbers: dict[Any, int] = {}
        self._facts: list[Any] = [_toolchain(), self.checks_keys, is_open, has_tape]
        self._facts += [self._follow(trial, name, ()) for name in ("__simd__", "__check_overflow__")]
        self._trial = trial
        self._meet(*records_under(cast(type, trial)))
        self._facts.append(self._describe(play, ()))
        self._follow_members()
        if has_log:
            records = list(filter(is_record, self.classes))
            self._facts += [self.fields, [(name_route(each), plain_name(each)) for each in records]]
            self._facts.append(self._describe((deal, fresh_luck), ()))
            self.texts |= set(map(plain_name, records))
        self.digest = hashlib.sha256(repr(self._facts).encode()).hexdigest()[:20]
        self.places = Places(self._numbers)

    def holds(self) -> bool:
        """Whether every name that the rules use still means the same."""
        return all(_get(owner, name) is value for owner, name, value in self._bindings) and all(
            look() == seen for look, seen in self._watched
        )

    @cached_property
    def names(self) -> dict[CodeType, set[str]]:
        """The names that each rule uses, those of fields among them."""
        return {rule.__code__: set(names_in(rule.__code__)) for rule in self._numbers}

    @cached_property
    def details(self) -> dict[str, set[str]]:
        """Those that each event may have, by its name."""
        return details_of(self._numbers, self._events_called)

    @cached_property
    def fields(self) -> list[str]:
        """Of its log."""
        columns = (column_field(name) for name, slot in slots(self._trial).items() if slot.column)
        return list(dict.fromkeys([*OWN_FIELDS, *sorted(set().union(*self.details.values())), *columns]))

    def _meet(self, *classes: type) -> None:
        new = [each for each in classes if each not in self.classes]
        self.classes += new
        for owner in new:
            if isinstance(owner, EnumType):
                self._facts.append([self._describe_member(each) for each in owner])  # type: ignore[var-annotated]
            else:
                fields = [(n, self._type(s.type), bool(s.column), s.choices) for n, s in slots(owner).items()]
                compared = [n for n, f in getattr(owner, "__dataclass_fields__", {}).items() if f.compare]
                self._facts.append((owner.__name__, issubclass(owner, Record), fields, compared))

    def _describe_member(self, member: Enum) -> Any:
        own = {name: value for name, value in vars(member).items() if not name.startswith("_")}
        return member.name, self._describe((member.name, member.value, *own, *own.values()), ())

    def _type(self, kind: FieldType | None) -> Any:
        if kind is None:
            return None
        if named := kind.of if kind.kind == "record" else kind.enum:
            self._meet(named)
            return kind.kind, kind.optional, self.classes.index(named)
        return kind.kind, kind.optional, kind.loose, self._type(kind.of), self._type(kind.key)

    def _follow_members(self) -> None:
        """Any method, property or constant of a class that has a name which some rule uses."""
        followed: set[tuple[type, str]] = set()
        while True:
            used = {name for rule in self._numbers for name in names_in(rule.__code__)}
            members = [
                (each, name, found) for each in self.classes for name, found in members_of(each).items()
            ]
            if not (new := [each for each in members if each[1] in used and each[:2] not in followed]):
                break
            for owner, name, member in new:
                followed.add((owner, name))
                self._watch(partial(_member, owner, name))
                self._facts.append(
                    (name, type(member).__name__, self._describe(function_of_member(member), ()))
                )

        own = (each for each in self.classes if not is_ours(each))
        self._facts += [self._watch(partial(_outline, each, used | set(HOOKS))) for each in own]

    def _watch(self, look: Callable[[], Any]) -> Any:
        self._watched.append((look, look()))
        return self._watched[-1][1]

    def _describe(self, value: Any, names: tuple[str, ...]) -> Any:
        if isinstance(value, Enum):
            self._meet(type(value))
        if isinstance(value, str):
            self.texts.add(str.__str__(value))
            return "text", str.__str__(value)  # not an enum's name
        if isinstance(value, Event):
            self.events[id(value)] = value
            self.texts.add(value.name)
            return "event", value.name
        if isinstance(value, Enum):
            return type(value).__name__, value.name, self._describe(value.value, ())
        if value is None or isinstance(value, int | float | np.generic):
            return repr(value)
        if isinstance(value, tuple):
            return (
                type(value).__name__,
                getattr(value, "_fields", ()),
                [self._describe(v, names) for v in value],
            )
        if isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
            return value.__name__, value._fields, self._describe(value.__new__.__defaults__, ())
        if isinstance(value, np.ndarray):
            return str(value.dtype), value.shape, self._watch(value.tobytes)
        if isinstance(value, set):
            return self._watch(lambda: sorted(map(repr, value))), self._describe(
                tuple(sorted(value, key=repr)), ()
            )
        if is_laid_out(value):
            if constant := _constant(value):
                self.texts |= constant[0].texts
                self.constant_classes |= set(constant[0].classes)
                self._meet(*constant[0].classes)
            return self._watch(
                lambda: [(str(each.kind), [*each.fields], each.words) for each in _constant(value)]
            )
        if isinstance(value, slice):  # a constant, from Python 3.14
            return "slice", self._describe((value.start, value.stop, value.step), ())
        if isinstance(value, frozenset):
            self.texts.update(each for each in value if isinstance(each, str))
            return sorted(map(repr, value))
        if isinstance(value, CodeType):
            constants = [self._describe(constant, ()) for constant in value.co_consts]
            arguments = value.co_argcount, value.co_kwonlyargcount, value.co_varnames
            return value.co_code, value.co_exceptiontable, value.co_names, arguments, constants
        if value is perform:
            return self._follow(self._trial, "__perform__", ())
        if isinstance(value, FieldType):
            return self._type(value)
        if hasattr(value, "is_uncompiled"):
            return None
        if plays(value):
            return self._describe_rule(value if self.is_open else closed(value))
        if (library := library_of(value)) or (isinstance(value, FunctionType) and value in STAND_INS):
            return library, value.__name__
        if is_namespace(value):
            if isinstance(value, EnumType):
                self._meet(value)
            found = [(name, self._follow(value, name, names)) for name in named_in(value, names)]
            return self.classes.index(value) if value in self.classes else None, found
        # House rules read records in ways of their own, and know only those of the setup.
        if is_record(value) and not why_not_made(value) and not issubclass(self._trial, OpenTrial):
            self._meet(*records_under(value))
            self.made_classes.add(value)
            defaults = defaults_of(value)
            parameters = [(each.name, each.kind) for each in inspect.signature(value).parameters.values()]
            # Item by item too: some lists can be laid out only with their field's type.
            items = (each.items() if isinstance(each, dict) else each for each in defaults.values())
            parts = [tuple(each) for each in items if isinstance(each, list | ItemsView)]
            return self.classes.index(value), parameters, self._describe((*defaults.items(), *parts), ())
        if value is dice:  # a text that is written out in a rule becomes a constant
            self._meet(*records_under(Dice))
            self.constant_classes.add(Dice)
            return _notation()
        try:  # what numba does not know is never compiled in
            numba.typeof(value)
            self.lasting = False
        except (ValueError, TypeError, numba.NumbaError):
            pass
        return type(value).__name__

    def _describe_rule(self, function: Any) -> int:
        if function not in self._numbers:
            self._numbers[function] = len(self._numbers)
            names = names_in(function.__code__)
            _check_bytecode(function)
            used = [self._follow(function.__globals__, name, names) for name in globals_in(function.__code__)]
            used += [self._follow(cell, "cell_contents", names) for cell in function.__closure__ or ()]
            used += [self._follow(function, name, names) for name in ("__code__", "__defaults__")]
            keywords = function.__kwdefaults__ or {}
            used += [(name, self._follow(keywords, name, names)) for name in keywords]
            self._facts.append((self._numbers[function], getattr(function, "rule_inline", None), used))
        return self._numbers[function]

    def _follow(self, owner: Any, name: str, names: tuple[str, ...]) -> Any:
        value = _get(owner, name)
        self._bindings.append((owner, name, value))
        for event in events_in(value):
            self._events_called.setdefault(name, set()).add(event.name)
        # A module can be reached again through its own members.
        return self._describe(
            value, tuple(other for other in names if other != name or not is_namespace(value))
        )


def _get(owner: Any, name: str) -> Any:
    return owner.get(name) if isinstance(owner, dict) else getattr(owner, name, None)


def _member(owner: type, name: str) -> int:
    return id(members_of(owner).get(name))


def _outline(owner: type, used: set[str]) -> Any:
    """All about a class that decides whether its methods and its `==` can be compiled.

    An heir of the same name is a game's twin of its scenario, which a cluster's worker may not have.
    """
    heirs = [] if issubclass(owner, Record) else heirs_of(owner)
    return (
        sorted(used & members_of(owner).keys()),
        sorted(used & overridden(owner).keys()),
        any(each.__name__ != owner.__name__ for each in heirs),
    )


def _constant(value: Any) -> list[Constant]:
    """None, if it cannot be one."""
    try:
        return [Constant(value)]
    except TypeError:
        return []


def _check_bytecode(function: Any) -> None:
    """Refuse what would let a trial depend on more than its seed."""
    code = function.__code__
    for op in (op for each in codes_in(code) for op in dis.get_instructions(each)):
        if op.opname == "STORE_GLOBAL":
            problem = "a rule cannot change a global. Keep what changes in the Trial."
        elif op.opname == "LOAD_GLOBAL" and _is_random(function.__globals__.get(op.argval), code):
            problem = "a rule cannot use random. Use the engine's dice, so that a trial can be repeated."
        else:
            continue
        raise at_line(code, op.positions and op.positions.lineno, problem)


def _is_random(value: Any, code: CodeType) -> bool:
    if value is np:
        return "random" in names_in(code)
    home = (
        value.__name__ if isinstance(value, ModuleType) else type(getattr(value, "__self__", None)).__module__
    )
    return "random" in home.split(".")


def _digest_of(*folders: str) -> str:
    files = [
        file for folder in folders for file in sorted((Path(__file__).parents[1] / folder).rglob("*.py"))
    ]
    return hashlib.sha256(b"".join(file.read_text("utf-8").encode() for file in files)).hexdigest()


@cache
def _notation() -> str:
    return _digest_of("dice")


@cache
def _toolchain() -> tuple[str, ...]:
    """The compiler, its settings, and the part of the engine that is not made of rules."""
    settings = (
        numba.config.BOUNDSCHECK,
        numba.config.OPT,
        numba.config.LOOP_VECTORIZE,
        numba.config.DEBUGINFO_DEFAULT,
    )
    return (
        _digest_of("compiler", "rules"),
        sys.implementation.cache_tag,
        numba.__version__,
        llvmlite.__version__,
        np.__version__,
        repr(settings),
    )
