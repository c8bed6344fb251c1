"""Tactics as a scenario writes them, and their translation into plans. docs/tactics.md describes each key."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, ConfigDict, Field, PlainValidator, ValidationError

from ..errors import Misfit, join_path
from ..house import MAX_NUMBER, as_names
from ..names import find, fold, match, nearest, unknown
from ..rules import MEMO_WORDS, room
from ..scenario import Model, Name, explain, once_for_each, option, split_path
from .choices import NEVER, TAKEN_WORDS, Choice, Side
from .plans import Plan, Plans
from .scoring import Clause, plan_of

RANDOM = "random"
MAX_TACTICS = 200
MAX_KEYS = 500
MAX_LIKENESS = 10
"""Tactics that are each `like` the next."""
_WHIM = "rand()"


def _entry(given: Any) -> bool | int | float | str:
    if isinstance(given, str):
        text = given.strip().removeprefix("=").strip()
        return _entry(float(text)) if re.fullmatch(r"[-+]?[0-9]*\.?[0-9]+", text) else text
    if not isinstance(given, int | float) or math.isnan(given) or abs(given) > MAX_NUMBER / 1e6:
        raise Misfit(f"must be a formula in quotes, or a number up to a billion, not {given!r:.60}.")
    return given


class Tactic(Model):
    """Every other key is the formula of a choice or of an option, or else a named value."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Annotated[Any, PlainValidator(_entry)]]

    like: Name | None = option(None, "the tactic that it builds on", label="the base of {}")
    never: Annotated[tuple[Name, ...], BeforeValidator(as_names), Field(max_length=MAX_KEYS)] = option(
        (), "options that it takes only if there is no other", label="what {} never takes"
    )

    def entries(self) -> dict[str, Any]:
        return self.__pydantic_extra__

    def shown_fields(self) -> dict[str, Any]:
        return {name: value for name, value in self.fields().items() if value not in (None, ())}


def _tactic_or_name(given: Any) -> "str | Tactic":
    """One that only names another is that name."""
    if isinstance(given, str):
        return given
    if not isinstance(given, Mapping | Tactic):
        raise Misfit(f"must be the name of a tactic, or a table that writes one out, not {given!r:.60}.")
    try:
        tactic = Tactic.model_validate(given)
    except ValidationError as report:
        raise explain(Tactic, given, report) from None
    return tactic.like if tactic.like and not (tactic.entries() or tactic.never) else tactic


TacticOrName = Annotated[str | Tactic, PlainValidator(_tactic_or_name)]


class _Layer(NamedTuple):
    keys: tuple[str, ...]
    """Where the scenario has it. Of the game's own, where one could change it."""
    tactic: Tactic
    games_name: str = ""
    """If it is one of the game's own."""


class Outline(NamedTuple):
    """What a side's tactic comes to, for a `setup` that has quicker ways to play some."""

    base: str
    """The game's own tactic that it is, or builds on."""
    written: set[str]
    """The folded keys that the scenario adds to that."""
    never: set[str]
    decides: set[str]
    """The choices that it has any formula for. In the rest it takes the first option."""


class Playbook:
    """All the tactics that a scenario's sides can name: the game's, and those under `playbook`."""

    def __init__(self, scenario: Any) -> None:
        self.scenario = scenario
        self.sides: Sequence[Side] = scenario.sides
        self._options: dict[Choice, dict[str, str]] = {}

    def named(self, side: Side) -> list[str]:
        """But for `random`, which is nobody's way to play."""
        return [*side.tactics, *(name for name in self.scenario.playbook if self._suits(name, side))]

    def spelled(self, side: Side, name: str) -> str:
        return find(name, [*side.tactics, RANDOM, *self.scenario.playbook], f"tactic for {side.name}")

    def outline(self, side: Side) -> Outline:
        layers = self._in_play[side]
        clauses = {each.name: self._clauses(layers, side, each) for each in side.choices}
        return Outline(
            next((layer.games_name for layer in reversed(layers) if layer.games_name), ""),
            {fold(key) for layer in layers if not layer.games_name for key in layer.tactic.entries()},
            {each.option for own in clauses.values() for each in own if each.keys[-1] == "never"},
            {name for name, own in clauses.items() if own},
        )

    def keys(self, side: Side) -> dict[str, float | None]:
        """All that its tactic can be given: its named values as they are, and its choices and options."""
        values = self._values(self._in_play[side], side).values()
        formulas = [*(each.name for each in side.choices), *self._all_options(side)]
        return {**{split_path(path)[-1]: value for path, value in values}, **dict.fromkeys(formulas)}

    def check(self) -> None:
        """Refuse any tactic that cannot be played, in play or not."""
        games = [RANDOM, *(name for side in self.sides for name in side.tactics)]
        for name in self.scenario.playbook:
            if match(name, games):
                hint = f'Choose another name, and write like = "{name}" to build on it.'
                raise Misfit(f"the game has a tactic of this name. {hint}", "playbook", name)
            faults = [self._fault(name, side) for side in self.sides]
            if all(faults):  # that of the side which gets furthest
                raise max(filter(None, faults), key=lambda fault: "\n" in fault.problem)
        for side, layers in self._in_play.items():
            if not all(layer.games_name for layer in layers):
                self._plans(side, layers, {})

    def plans(self) -> Plans:
        values: dict[str, float] = {}
        each = [plan for side, layers in self._in_play.items() for plan in self._plans(side, layers, values)]
        remembers = any(choice.is_remembered for side in self.sides for choice in side.choices)
        memo: Any = room(MEMO_WORDS * remembers)
        return Plans(tuple(each), tuple(values.values()), tuple(values), memo)

    @cached_property
    def _in_play(self) -> dict[Side, list[_Layer]]:
        return {side: self._layers(side, self.scenario.tactics[side.name]) for side in self.sides}

    def _suits(self, name: str, side: Side) -> bool:
        return self._fault(name, side) is None

    def _fault(self, name: str, side: Side) -> Misfit | None:
        try:
            self._plans(side, self._layers(side, name), {})
        except Misfit as fault:
            return fault
        return None

    def _layers(self, side: Side, given: str | Tactic) -> list[_Layer]:
        """The tactic that it builds on comes before each. A written one builds on the side's default."""
        own, layers = ("tactics", side.name), []
        if isinstance(given, Tactic):
            layers.append(_Layer(own, given))
        name = given if isinstance(given, str) else given.like or side.default
        while name:
            try:
                name = self.spelled(side, name)
            except Misfit as fault:
                raise Misfit(fault.problem, *((*layers[-1].keys, "like") if layers else own)) from None
            if len(layers) > MAX_LIKENESS:
                problem = f"tactics are like each other in a circle, or more than {MAX_LIKENESS} deep."
                raise Misfit(problem, *layers[-1].keys, "like")
            if tactic := self.scenario.playbook.get(name):
                layers.append(_Layer(("playbook", name), tactic))
                name = tactic.like or side.default
            else:
                layers.append(_Layer(own, _games_own(side, name), name))
                name = layers[-1].tactic.like
        return layers[::-1]

    def _option(self, choice: Choice, key: str) -> str | None:
        if choice not in self._options:
            self._options[choice] = {fold(name): name for name in choice.options(self.scenario)}
        return self._options[choice].get(fold(key))

    def _is_a_formula(self, side: Side, key: str) -> bool:
        return any(fold(key) == fold(each.name) or self._option(each, key) for each in side.choices)

    def _clauses(self, layers: Sequence[_Layer], side: Side, choice: Choice) -> list[Clause]:
        clauses: list[Clause] = []
        never: list[Clause] = []
        for keys, tactic, _ in layers:
            entries = tactic.entries()
            if key := match(choice.name, entries):
                builds_on = bool(re.search(r"(?i)\busual\b", str(entries[key])))
                clauses = [*clauses * builds_on, _clause(choice, (*keys, key), "", entries[key])]
            for key, value in entries.items():
                if (name := self._option(choice, key)) and not match(key, [c.name for c in side.choices]):
                    clauses.append(_clause(choice, (*keys, key), name, value))
            forbidden = (self._option(choice, name) for name in tactic.never)
            never += [Clause((*keys, "never"), name, f"{NEVER:g}") for name in forbidden if name]
        return clauses + never

    def _values(self, layers: Sequence[_Layer], side: Side) -> dict[str, tuple[str, float]]:
        """The path and the number of each named value. A later one takes the place of its namesake."""
        facts = {fold(fact.name) for each in side.choices for fact in (*each.sees, *each.of_each)}
        texts = [
            text for layer in layers for text in layer.tactic.entries().values() if isinstance(text, str)
        ]
        words = "_".join(["", *map(fold, re.findall(r"\w+", " ".join(texts))), ""])
        values = {}
        for keys, tactic, games_name in layers:
            if len(tactic.entries()) > MAX_KEYS:
                raise Misfit(f"has more than the limit of {MAX_KEYS} formulas and named values.", *keys)
            for name in tactic.never:
                if not any(self._option(each, name) for each in side.choices):
                    raise Misfit(unknown(name, self._all_options(side), "option"), *keys, "never")
            for key, value in tactic.entries().items():
                if self._is_a_formula(side, key):
                    continue
                if fold(key) in (*facts, *TAKEN_WORDS) and not isinstance(value, str):
                    raise Misfit("this name means something else here already. Choose another.", *keys, key)
                if isinstance(value, str) or f"_{fold(key)}_" not in words:
                    if games_name:  # a scenario may have dropped the option
                        continue
                    raise Misfit(self._no_such_key(side, key, isinstance(value, str)), *keys, key)
                values[fold(key)] = join_path([*keys, key]), float(value)
        return values

    def _all_options(self, side: Side) -> list[str]:
        return list(dict.fromkeys(name for each in side.choices for name in each.options(self.scenario)))

    def _no_such_key(self, side: Side, key: str, is_text: bool) -> str:
        choices = [each.name for each in side.choices]
        close = nearest(key, [*choices, *Tactic.model_fields, *self._all_options(side)])
        problem = f"this is no choice or option of {side.name}" + ", and no formula uses it" * (not is_text)
        return f"{problem}.{f' Did you mean {close!r}?' * bool(close)} Its choices are {', '.join(choices)}."

    def _plans(self, side: Side, layers: Sequence[_Layer], values: dict[str, float]) -> list[Plan]:
        """Their named values are added to `values`, by path."""
        own, places = self._values(layers, side), {}
        for name, (path, value) in own.items():
            values[path] = value
            places[name] = list(values).index(path)
        clauses = {each: self._clauses(layers, side, each) for each in side.choices}
        return [plan_of(self.scenario, side, each, own, places) for each, own in clauses.items()]


@lru_cache(maxsize=256)
def _games_own(side: Side, name: str) -> Tactic:
    whims = {each.name: _WHIM for each in side.choices if each.searched}
    return Tactic.model_validate(side.tactics.get(name, whims))


@once_for_each
def playbook_of(scenario: Any) -> Playbook:
    """One serves all that is asked of a validated scenario, so each side's tactic is resolved once."""
    return Playbook(scenario)


def _clause(choice: Choice, keys: tuple[str, ...], option: str, value: Any) -> Clause:
    """`retreat = 3` is more likely meant as a limit than as "always"."""
    if len(choice.of_each) == 1 and isinstance(value, int) and value > 1:
        raise Misfit(f'this would mean always. Write true, or a condition, such as "... <= {value}".', *keys)
    return Clause(keys, option, str(value))
