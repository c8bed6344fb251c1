"""The fields, properties, methods and equality of records and of enums' members."""

import dataclasses
import operator
from enum import EnumType
from functools import cache, cached_property, partial
from typing import Any

import numba
from numba.core import types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_builtin, lower_getattr_generic

from ...rules import is_plain_enum, slots
from ..calls import BUILD, Method
from ..constants import compiled
from ..reach import function_of_member, heirs_of, hook_problem, members_of, overridden, plays
from ..record_types import DictValues, Items, Member, Ref, Text, bare, numba_type
from ..refusals import Refusal
from ..words import to_word
from .operations import get_field, typed


def _owner(kind: Any, name: str) -> Any:
    """The class in which to look. An IntEnum's member is just its number, so the name must tell which."""
    if isinstance(kind, Ref | Member):
        return kind.record if isinstance(kind, Ref) else kind.enum
    base = str if isinstance(kind, Text) else int
    build = BUILD.get(None)  # another program may be compiling its own numbers
    enums = [each for each in build.classes if issubclass(each, base)] if build else []
    found = [each for each in enums if name in members_of(each) or _is_an_attribute(each, name)]
    return found[0] if len(found) == 1 or (found and name == "value") else None


def _is_an_attribute(owner: type, name: str) -> bool:
    members: Any = owner
    return isinstance(owner, EnumType) and all(
        name in ("name", "value", *vars(each)) for each in members.__members__.values()
    )


def _member(kind: Any, name: str) -> Any:
    """A property, a function or a constant; or else None."""
    if (owner := _owner(kind, name)) is None:
        return None
    if name in (member := members_of(owner)):
        _refuse_if_overridden(owner, name)
        if isinstance(member[name], cached_property) and isinstance(kind, Ref) and kind.changes:
            raise Refusal(f"compiled rules would not remember {name}. Make it a property, or a field.")
        return member[name]
    return _attribute(owner, name) if _is_an_attribute(owner, name) else None


def _refuse_if_overridden(owner: type, name: str) -> None:
    if heir := overridden(owner).get(name):
        raise Refusal(
            f"{heir} has a {name} of its own, and compiled rules would use {owner.__name__}'s. "
            f"Keep one class, with a field that says which kind each is."
        )


@cache
def _attribute(enum: Any, name: str) -> property:
    if name == "value" and not is_plain_enum(enum):
        return property(lambda member: member)
    table = {each: getattr(each, name) for each in enum}
    return property(lambda member: table[member])


class _Members(AttributeTemplate):
    def generic_resolve(self, kind: Any, name: str) -> Any:
        if isinstance(kind, Ref) and (slot := slots(kind.record).get(name)):
            return numba_type(slot.type)
        if (member := _member(kind, name)) is None:
            return None
        if (function := function_of_member(member)) is not member:
            return BUILD.get().signature(function, (kind,), {}).return_type
        if plays(member):
            return Method(member, types.unliteral(kind))
        try:
            return numba.typeof(compiled(member))
        except (TypeError, ValueError):
            raise Refusal(
                f"a rule cannot use {name} here. Make it a plain method, a property or a field."
            ) from None


def _read(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    if isinstance(kind, Ref) and name in slots(kind.record):
        return get_field(context, builder, kind, value, name)
    member = _member(kind, name)
    if (function := function_of_member(member)) is not member:
        return BUILD.get().call(function, context, builder, (types.unliteral(kind),), [value])
    return context.get_constant_generic(builder, numba.typeof(compiled(member)), compiled(member))


for _kind in (Ref, Text, types.Integer):
    infer_getattr(type("Members", (_Members,), {"key": _kind}))
    lower_getattr_generic(_kind)(_read)


# Records that change are equal only to themselves, texts by their codes, and fixed records by their fields.


def _comparison(left: Any, right: Any) -> Any:
    one = bare(left)
    if not (isinstance(one, Ref | Text) and one == bare(right)):
        return None
    if isinstance(one, Ref):
        if problem := hook_problem(one.record, "__eq__"):
            raise Refusal(problem)
        if not one.changes:
            BUILD.get().signature(_equality(one.record), (left, right), {})
    return types.boolean(left, right)


def _equality(record: Any) -> Any:
    if dataclasses.is_dataclass(record):
        names = [field.name for field in dataclasses.fields(record) if field.compare]
    else:
        names = list(record.model_fields)
    if heirs_of(record) or not set(names) <= set(slots(record)):
        raise Refusal(
            f"compiled rules cannot tell whether one {record.__name__} equals another. "
            "Compare a field, such as its name."
        )
    return _written_equality(record, tuple(names))


@cache
def _written_equality(record: type, names: tuple[str, ...]) -> Any:
    lines = ["def equal(a, b) -> bool:", "if a is None or b is None: return a is None and b is None"]
    lines.append("if a is b: return True")
    for name in names:
        if slots(record)[name].type.optional:
            lines.append(f"if (a.{name} is None) != (b.{name} is None): return False")
            lines.append(f"if a.{name} is not None and a.{name} != b.{name}: return False")
        else:
            lines.append(f"if a.{name} != b.{name}: return False")
    known: dict[str, Any] = {"__name__": __name__}
    exec(compile("\n    ".join([*lines, "return True"]), __file__, "exec"), known)
    return known["equal"]


def _compare(function: Any, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    one = bare(signature.args[0])
    if isinstance(one, Ref) and not one.changes and function is not operator.is_:
        same = BUILD.get().call(_equality(one.record), context, builder, signature.args, args)
    else:
        same = builder.icmp_unsigned(
            "==", *(to_word(context, builder, *pair) for pair in zip(signature.args, args, strict=True))
        )
    return builder.not_(same) if function is operator.ne else same


typed(operator.eq, _comparison)
typed(operator.ne, _comparison)
for _function in (operator.eq, operator.ne, operator.is_):
    for _kind in (Ref, Text, Items, DictValues) if _function is operator.is_ else (Ref, Text):
        for _pair in ((_kind, _kind), (types.Optional, _kind), (_kind, types.Optional)):
            lower_builtin(_function, *_pair)(partial(_compare, _function))
    lower_builtin(_function, types.Optional, types.Optional)(partial(_compare, _function))
