"""The scenario of a game whose rules offer choices."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

from pydantic import Field, field_validator, model_validator

from ..errors import Misfit, RuleError, join_path
from ..names import find, fold, match
from ..scenario import Name, Parameter, Parameters, Roster, plain, split_path
from ..tactics import MAX_TACTICS, RANDOM, Outline, Playbook, Side, Tactic, TacticOrName, playbook_of
from ..wording import possessive
from .game import Scenario


class TacticalScenario(Scenario):
    """It has `tactics` and a `playbook`. Its game's `Simulator` needs `sides`."""

    sides: ClassVar[Sequence[Side]]

    tactics: dict[Name, TacticOrName] = Field(
        {}, validate_default=True, description="how that side makes its choices",
        json_schema_extra={"each": "the {name}'s tactic", "fields": "'{name}' in {}"},
    )  # fmt: skip
    playbook: dict[Name, Tactic] = Field(
        {}, max_length=MAX_TACTICS, description="tactics of your own, for a side to name",
        json_schema_extra={"each": "the tactic {name}", "fields": "'{name}' in {}"},
    )  # fmt: skip

    @field_validator("tactics", mode="before")
    @classmethod
    def _names_a_side(cls, given: Any) -> Any:
        if isinstance(given, str) and hasattr(cls, "sides"):
            raise Misfit(f'say whose it is, as in tactics.{cls.sides[0].name} = "{given[:100]}".')
        return given

    @field_validator("tactics")
    @classmethod
    def _for_every_side(cls, given: Mapping[str, str | Tactic]) -> dict[str, str | Tactic]:
        if not hasattr(cls, "sides"):
            raise RuleError(f"{cls.__name__} is a TacticalScenario, so its Simulator needs sides=.")
        tactics: dict[str, str | Tactic] = {side.name: side.default or RANDOM for side in cls.sides}
        for key, tactic in given.items():
            try:
                tactics[find(key, tactics, "side")] = tactic
            except Misfit as fault:
                raise Misfit(fault.problem, key) from None
        return tactics

    @model_validator(mode="after")
    def _tactics_can_be_played(self) -> Self:
        playbook = Playbook(self)
        playbook.check()
        for side in self.sides:
            tactic = self.tactics[side.name]
            if isinstance(tactic, str):
                self.tactics[side.name] = playbook.spelled(side, tactic)
            elif like := tactic.like or side.default:  # a data set must record its base
                self.tactics[side.name] = tactic.model_copy(update={"like": playbook.spelled(side, like)})
        return self

    @classmethod
    def as_layer(cls, data: Mapping[str, Any]) -> Mapping[str, Any]:
        """A tactic's name is the table that it stands for, so that a later file can add to it."""
        return {
            key: {side: _as_table(each) for side, each in value.items()}
            if fold(key) == "tactics" and type(value) is dict
            else value
            for key, value in super().as_layer(data).items()
        }

    def set(self, changes: Mapping[str, Any]) -> Self:
        """A path such as `tactics.party.retreat` adds to the tactic that the side has named."""
        if not any(fold(split_path(path)[0]) == "tactics" for path in changes):
            return super().set(changes)
        tables = {join_path(["tactics", side]): _as_table(each) for side, each in self.tactics.items()}
        for path, value in changes.items():
            keys = split_path(path)
            tables.pop(path, None)  # it keeps its turn
            tables[path] = _as_table(value) if len(keys) == 2 and fold(keys[0]) == "tactics" else value
        return super().set(tables)

    def refined(self, parameter: Parameter, keys: Sequence[str]) -> Parameter:
        """Which tactic a side plays is assumed. What a written one says is the players' business."""
        if keys[0] in ("tactics", "playbook"):
            is_chosen = keys[0] == "tactics" and len(keys) <= 2
            parameter = replace(parameter, standing="assumed" if is_chosen else "tactic")
            if keys[0] == "tactics" and keys[1:] and keys[2:] in ((), ("like",)):
                names = tuple(playbook_of(self).named(self.side(keys[1])))
                parameter = replace(parameter, kind="choice", choices=names, optional=False)
            if keys[0] == "tactics" and keys[1:]:
                side = self.side(keys[1])
                usual = f"the {side.name.replace('_', ' ')}'s tactic"
                label = parameter.label.replace(usual, f"{possessive(side.words)} tactic")
                parameter = replace(parameter, label=label)
            if is_chosen and keys[1:]:
                return replace(parameter, value=plain(self.tactics[keys[1]], shown=True))
        return super().refined(parameter, keys)

    def unfolded(self, keys: Sequence[str]) -> Parameters:
        """A side's tactic has the named values of those that it builds on, and room for any formula."""
        if len(keys) != 3 or fold(keys[0]) != "tactics" or not (side := match(keys[1], self.tactics)):
            return super().unfolded(keys)
        own = self.tactics[side]
        tactic = own if isinstance(own, Tactic) else Tactic.model_validate({"like": own})
        known = playbook_of(self).keys(self.side(side))
        lacking = {key: value for key, value in known.items() if not match(key, tactic.entries())}
        return self.model_copy(update={"tactics": self.tactics | {side: tactic.model_copy(update=lacking)}})

    def assumptions(self) -> list[Parameter]:
        """A written tactic is one of them, as a whole."""
        written = (side for side, tactic in self.tactics.items() if isinstance(tactic, Tactic))
        wholes = (self.parameter(join_path(["tactics", side])) for side in written)
        return [*super().assumptions(), *wholes]

    def side(self, name: str) -> Side:
        sides = {side.name: side for side in self.sides}
        return sides[find(name, sides, "side")]

    def outline(self, side: str) -> Outline:
        return playbook_of(self).outline(self.side(side))


def _as_table(tactic: Any) -> Any:
    return Roster(like=tactic) if isinstance(tactic, str) else tactic
