"""Powers and formulas, as a scenario writes them. docs/house-rules.md describes each key."""

import math
import re
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    StringConstraints,
    create_model,
    model_validator,
)

from ..dice import Dice, dice
from ..errors import Misfit
from ..names import nearest
from ..scenario import Among, Model, Name, number, option
from .arithmetic import MAX_WHOLE

MAX_POWERS = 1000
MAX_NAMES = 50
"""Of one power's values, of its counters, and of the powers in one list."""


def _as_text(given: Any) -> Any:
    """A formula may be a bare number, and effects a list."""
    if isinstance(given, list | tuple) and all(isinstance(each, str) for each in given):
        return "\n".join(given)
    return str(given).lower() if isinstance(given, int | float) else given


def as_names(given: Any) -> Any:
    """A sheet's cell has them with commas."""
    if given is None or (isinstance(given, str) and given.strip().lower() == "none"):
        return ()
    return (
        [name for name in re.split(r"\s*[,;\n]\s*", given.strip()) if name]
        if isinstance(given, str)
        else given
    )


def _named_value(given: Any) -> bool | int | float | Dice:
    if isinstance(given, str):
        text = given.strip().lower()
        if text in ("true", "false"):
            return text == "true"
        plain = re.fullmatch(r"([-+]?[0-9]*\.?[0-9]+)\s*(%?)", text)
        given = float(plain[1] + "e-2" * bool(plain[2])) if plain and (plain[2] or "." in text) else given
    if isinstance(given, str | Dice):
        rolled = dice(given)
        given = rolled if rolled.terms else rolled.constant
    size = max(-given.least, given.most) if isinstance(given, Dice) else given
    if not isinstance(size, int | float) or math.isnan(size) or abs(size) > MAX_WHOLE:
        raise Misfit(f"must be a number up to {MAX_WHOLE:,}, dice, true or false, not {given!r:.60}.")
    return given  # type: ignore[no-any-return]


Formula = Annotated[str, BeforeValidator(_as_text)]
Powers = Annotated[
    tuple[Annotated[str, Among("powers")], ...], BeforeValidator(as_names), Field(max_length=MAX_NAMES)
]
"""The field of whatever can have powers: `powers: Powers = ()`."""
Counters = Annotated[tuple[Name, ...], BeforeValidator(as_names), Field(max_length=MAX_NAMES)]


def _key(about: str, label: str) -> Any:
    return option(None, about, label=label)


_FIRST_KEYS: Any = {
    "owner": (str | None, _key('"game", or all of a kind: "every KIND"', "the owner of {}")),
    "when": (str | None, _key("the moment at which it acts", "the moment of {}")),
    "change": (str | None, _key("the formula whose number it changes", "the formula that {} changes")),
    "if": (Formula | None, _key("it acts only if this holds", "the condition of {}")),
}
# `if` is no name that a class can give a field.
_WithCondition: Any = create_model("_WithCondition", __base__=Model, **_FIRST_KEYS)


class Power(_WithCondition):  # type: ignore[misc]
    """Every other key is a named value."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Annotated[Any, PlainValidator(_named_value)]]

    by: Formula | None = _key("what it adds to that number", "what {} adds")
    to: Formula | None = _key("what it makes of that number", "the number that {} sets")
    do: Formula | None = _key("its effects", "the effects of {}")
    instead: Formula | None = _key("its effects, in place of what would happen", "what {} does instead")
    say: Annotated[str, StringConstraints(min_length=0)] | None = option(
        None, "its line in a replay", label="the line of {}"
    )
    uses: int | None = number(
        None, 0, MAX_WHOLE, "how often it can act in each period; 1 if only `per` is given"
    )
    per: str | None = _key("the period of its uses", "the period of {}")
    optional: bool = option(
        False, "its holder's tactic decides whether to use it", label="whether {} is optional"
    )
    counters: Counters = option((), "numbers that it keeps, each starting at 0")
    includes: Powers = option((), "other powers that come with it", label="the powers that {} includes")
    stacks: bool = option(False, "whether an aura adds up over its holders", label="the stacking of {}")
    on: bool = option(True, "false switches it off", label="the power {}")

    @model_validator(mode="before")
    @classmethod
    def _has_no_stray_key(cls, data: Any) -> Any:
        """A mistyped key would pass for a named value."""
        for key, value in data.items() if isinstance(data, dict) else ():
            if key not in cls.model_fields and isinstance(value, str | list | dict):
                try:
                    _named_value(value)
                except Misfit as fault:
                    keys = ", ".join(cls.model_fields)
                    problem = f"as a named value: {fault.problem} A power's keys are {keys}."
                    if close := nearest(str(key), cls.model_fields):
                        problem = f"unknown key. Did you mean '{close}'? As a named value: {fault.problem}"
                    raise Misfit(problem, key) from None
        return data

    @model_validator(mode="after")
    def _keys_go_together(self) -> Self:
        def given(*keys: str) -> list[str]:
            return [key for key in keys if getattr(self, key) is not None]

        for keys in (("when", "change"), ("by", "to"), ("do", "instead"), ("change", "instead")):
            if len(given(*keys)) > 1:
                raise Misfit(f"cannot go with `{keys[0]}`. Write a second power, and `includes` it.", keys[1])
        needs = {
            "`change`, the formula that it applies to": (given("by", "to"), given("change")),
            "`when` or `change`": (
                given("do", "instead", "if", "uses", "per", "say") + ["optional"] * self.optional,
                given("when", "change"),
            ),
            "`by` or `to`": (given("change"), given("by", "to")),
            "`do` or `instead`": (given("when"), given("do", "instead", "say")),
        }
        for what, (wanting, there) in needs.items():
            if wanting and not there:
                raise Misfit(f"needs {what} beside it.", wanting[0])
        if len(self.named_values()) > MAX_NAMES:
            raise Misfit(f"has more than the limit of {MAX_NAMES} named values.")
        return self

    def shown_fields(self) -> dict[str, Any]:
        usual = {name: field.default for name, field in type(self).model_fields.items() if name != "on"}
        return {name: value for name, value in self.fields().items() if value != usual.get(name)}

    def reads(self, name: str, *keys: str) -> bool:
        """Whether its texts have this word; or those of some keys."""
        texts = (getattr(self, key) or "" for key in keys or ("if", "by", "to", "do", "instead"))
        blanks = () if keys else re.findall(r"\{[^{}]*\}", self.say or "")
        return any(re.search(rf"\b{name}\b", text, re.IGNORECASE) for text in (*texts, *blanks))

    def is_limited(self) -> bool:
        return bool(getattr(self, "if") or self.per) or self.uses is not None

    def named_values(self) -> dict[str, Any]:
        return self.__pydantic_extra__
