"""Makes a record in a rule: `Orc("grunt", hp=d6(game))`. It lies in the arena until its trial ends."""

from functools import cache
from typing import Any

from numba.extending import intrinsic

from ...rules import rule, slots
from ..record_types import Blank, Ref
from . import arena


@cache
def maker_of(record: type, names: tuple[str, ...]) -> Any:
    """The rule that takes a value for each field, in the order of their `names`."""

    @intrinsic
    def blank(typing: Any) -> Any:
        size = len(slots(record))
        return Blank(record)(), lambda context, builder, *_: arena.new_record(context, builder, size)

    @intrinsic
    def finished(typing: Any, made: Any) -> Any:
        return Ref(record)(made), lambda context, builder, signature, args: args[0]

    lines = [f"def make({', '.join(f'_{place}' for place in range(len(names)))}):", "made = blank()"]
    lines += [f"made.{name} = _{place}" for place, name in enumerate(names)]
    known: dict[str, Any] = {"__name__": __name__, "blank": blank, "finished": finished}
    exec(compile("\n    ".join([*lines, "return finished(made)"]), __file__, "exec"), known)
    return rule(known["make"])
