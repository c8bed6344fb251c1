"""The scenario of a game that takes house rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

from pydantic import Field, field_validator, model_validator

from ..errors import Misfit, RuleError
from ..house import (
    MAX_POWERS,
    Formula,
    Power,
    Vocabulary,
    check,
    has_house_rules,
    holders,
    rules_on,
    sensible_range,
)
from ..names import find, fold, unknown
from ..scenario import Name, Parameter
from .game import Scenario


class OpenScenario(Scenario):
    """It has `formulas` and `powers`. Its game's `Simulator` needs a `vocabulary`."""

    vocabulary: ClassVar[Vocabulary]

    formulas: dict[Name, Formula] = Field(
        {}, validate_default=True, description="how the game works out a number",
        json_schema_extra={"each": "the formula for {name}"},
    )  # fmt: skip
    powers: dict[Name, Power] = Field(
        {}, max_length=MAX_POWERS, description="house rules, and monsters' powers",
        json_schema_extra={"each": "{name}", "fields": "the {name} of {}"},
    )  # fmt: skip

    @field_validator("formulas")
    @classmethod
    def _with_the_games_own(cls, given: Mapping[str, str]) -> dict[str, str]:
        if not hasattr(cls, "vocabulary"):
            raise RuleError(f"{cls.__name__} is an OpenScenario, so its Simulator needs a vocabulary=.")
        formulas = {name: each.written for name, each in cls.vocabulary.formulas.items()}
        for key, text in given.items():
            try:
                name = find(key, formulas, "formula")
            except Misfit as fault:
                raise Misfit(fault.problem, key) from None
            if text.strip().lower() not in ("", "none", "usual"):
                formulas[name] = text.strip().removeprefix("=").strip()
        return formulas

    @model_validator(mode="after")
    def _house_rules_can_be_played(self) -> Self:
        check(self)
        return self

    def set(self, changes: Mapping[str, Any]) -> Self:
        changed = super().set(changes)
        for name, power in changed.powers.items():
            if name not in self.powers and power.model_fields_set == {"on"}:  # it would be a new, empty one
                raise Misfit(unknown(name, self.powers, "power"), "powers")
        return changed

    def refined(self, parameter: Parameter, keys: Sequence[str]) -> Parameter:
        match keys:
            case "formulas", name:
                return replace(parameter, about=self.vocabulary.formulas[name].about or parameter.about)
            case "powers", power, name if name not in Power.model_fields and parameter.kind != "bool":
                ends = sensible_range(self, power, name)
                kind = "float" if ends == (0, 1) and parameter.kind == "int" else parameter.kind
                return replace(parameter, kind=kind, sensible=ends)
        return super().refined(parameter, keys)

    def mentions(self, names: Iterable[str]) -> list[str]:
        """Those that the effects of powers have, for a `setup` that must make ready what they bring in."""
        effects = fold(" ".join(f"{power.do} {power.instead}" for power in self.powers.values()))
        return [name for name in names if fold(name) in effects] if self.powers else []

    @property
    def has_house_rules(self) -> bool:
        """If so, the bounds that follow from the game's own rules may not hold."""
        return has_house_rules(self)

    def optional_powers(self) -> dict[str, frozenset[str]]:
        """Each, with the kinds that can have it."""
        return holders(self, [name for name, power in self.powers.items() if power.optional])

    def house_rules_on(self, *formulas: str) -> list[str]:
        """The paths of those that rewrite or change any of these formulas, such as "powers.lance"."""
        return rules_on(self, formulas)
