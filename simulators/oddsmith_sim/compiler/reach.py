"""Which of the functions, classes and modules that a rule names are part of its game."""

import dataclasses
import dis
import sys
from copy import deepcopy
from enum import Enum, EnumType
from functools import cached_property
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ..rules import Record, Trial, fields_of, is_ours, is_record, is_rule, slots
from .places import codes_in, is_a_designers

_COMPILED = ("builtins", "math", "numpy", "operator", "_operator")
_LIBRARIES = {*sys.stdlib_module_names, "numpy", "scipy", "pandas", "numba", "pydantic", "oddsmith"}
HOOKS = ("__eq__", "__bool__", "__len__", "__setattr__")
"""With these, a class gives another meaning to what is compiled in."""


def library_of(value: Any) -> str | None:
    """Its module, if that is one of which numba knows a part."""
    if isinstance(value, ModuleType):
        return value.__name__ if value.__name__.split(".")[0] in _COMPILED else None
    if isinstance(value, np.ufunc):
        return "numpy"
    home = str(getattr(value, "__module__", None))
    named = isinstance(value, type | BuiltinFunctionType | FunctionType)
    return home if named and home.split(".")[0] in _COMPILED else None


def is_a_librarys(value: Any) -> bool:
    home = value.__name__ if isinstance(value, ModuleType) else str(getattr(value, "__module__", None))
    return home.partition(".")[0] in _LIBRARIES


def plays(value: Any) -> bool:
    """Whether it is a rule, or a function of the designer's, which needs no mark."""
    return is_rule(value) or (
        isinstance(value, FunctionType) and is_a_designers(value) and not is_a_librarys(value)
    )


def is_namespace(value: Any) -> bool:
    """A module, an enum or a plain class of the game's, whose members rules read as constants."""
    if isinstance(value, type) and (is_record(value) or issubclass(value, tuple | BaseException)):
        return False
    return isinstance(value, type | ModuleType) and not library_of(value)


def named_in(namespace: Any, names: tuple[str, ...]) -> list[str]:
    if isinstance(namespace, EnumType):
        return [name for name in names if name in namespace.__members__]
    return [name for name in names if hasattr(namespace, name)]


def function_of_member(member: Any) -> Any:
    """That of a property or a method. Any other member is given back."""
    if isinstance(member, property):
        return member.fget
    return member.func if isinstance(member, cached_property) else member


def members_of(owner: type) -> dict[str, Any]:
    """The methods, properties and constants of a record's class or an enum, and the `HOOKS` that it has."""
    fields = fields_of(owner) if is_record(owner) else {}
    found = {}
    for base in reversed(owner.__mro__):
        for name, member in vars(base).items() if not is_a_librarys(base) else ():
            function = function_of_member(member)
            if name.startswith("__"):  # dataclass writes its own
                is_member = (
                    name in HOOKS
                    and plays(function)
                    and not function.__code__.co_filename.startswith("<string")
                )
            else:
                is_member = is_rule(function) or not (is_ours(base) or isinstance(member, Enum))
            if is_member and name not in fields:
                found[name] = member
    return found


def heirs_of(owner: type) -> list[type]:
    """The designer's classes that may stand in a field of this one."""
    direct: list[type] = [] if is_ours(owner) else type.__subclasses__(owner)
    return [each for heir in direct for each in (heir, *heirs_of(heir))]


def overridden(owner: type) -> dict[str, str]:
    """The names that such a class gives a meaning of its own, each with that class's name."""
    return {
        name: heir.__name__ for heir in heirs_of(owner) for name in members_of(heir) if name in vars(heir)
    }


def hook_problem(record: type, *names: str) -> str | None:
    is_by_value = issubclass(record, Record) and record.__eq__ is not object.__eq__
    if "__eq__" in names and is_by_value and "__eq__" not in members_of(record):
        return f"@dataclass makes one {record.__name__} equal to any other like it. A Record needs none."
    for name in names:
        if name in members_of(record) or name in overridden(record):
            return (
                f"compiled rules would not call the {name} of {record.__name__}. Make it a plain method, "
                "and call that."
            )
    return None


def why_not_made(record: type) -> str | None:
    """Why compiled rules cannot make one, as the end of a sentence, and what to do."""
    if is_ours(record) or issubclass(record, Trial) or not dataclasses.is_dataclass(record):
        return "which is the engine's or the scenario's. Make it in the setup, or use a Record of your own."
    if hasattr(record, "__post_init__") or not record.__init__.__code__.co_filename.startswith("<string"):
        return "which has an __init__ or a __post_init__. Do that work in a function that returns the record."
    for name in (each.name for each in dataclasses.fields(record)):
        if not (slot := slots(record).get(name)) or slot.is_constant():
            return f"since it cannot set its {name}. Give that a type such as int, str or list[int]."
        if slot.column:
            return f"whose {name} is a Column. Move that to the Trial, or make the record in the setup."
        if slot.type.kind == "tuple" and not slot.type.loose:
            return f"which is Fixed and has a tuple. Give each part of its {name} a field, or use a Record."
    return None


def defaults_of(record: Any) -> dict[str, Any]:
    """What each record gets, or gets a copy of. Any other factory might give something else each time."""
    found = {}
    fields: Any = dataclasses.fields(record)
    for each in fields:
        if each.default is not dataclasses.MISSING:
            found[each.name] = each.default
        elif each.default_factory in (list, dict, set):
            found[each.name] = each.default_factory()
        elif getattr(each.default_factory, "func", None) is deepcopy:
            found[each.name] = each.default_factory.args[0]  # no copy, so that a change to it is seen
    return found


def names_in(code: CodeType) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for each in codes_in(code) for name in each.co_names))


def global_reads(code: CodeType) -> list[tuple[str, int | None]]:
    """Each name that it reads from outside, with the line."""
    steps = (op for each in codes_in(code) for op in dis.get_instructions(each))
    return [(op.argval, op.positions and op.positions.lineno) for op in steps if op.opname == "LOAD_GLOBAL"]


def globals_in(code: CodeType) -> list[str]:
    return list(dict.fromkeys(name for name, _ in global_reads(code)))
