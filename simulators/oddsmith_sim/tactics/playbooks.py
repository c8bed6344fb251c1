"""Tactics as a scenario writes them, and their translation into plans. docs/tactics.md describes each key."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, ConfigDict, Field, PlainValidator, ValidationError

from ..errors import Misfit, join_path
from ..house import FIRST_FACT, MAX_NUMBER, Scorer, Step, Unreadable, as_names, facts_read, is_left_to_luck
from ..names import find, fold, match, nearest, unknown
from ..rules import MEMO_WORDS, code_of, room
from ..scenario import Model, Name, explain, option, split_path
from .choices import NEVER, TAKEN_WORDS, Choice, Side, names_of
from .plans import Plan, Plans

RANDOM = "random"
MAX_TACTICS = 200
MAX_KEYS = 500
MAX_LIKENESS = 10
"""Tactics that are each `like` the next."""
_MOST_KEPT = 256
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
    is_the_games: bool


class _Line(NamedTuple):
    """One formula of a score."""

    keys: tuple[str, ...]
    option: str
    text: str
    is_for_it: bool = True
    """Else it is for every other option."""


_translations: dict[Any, tuple[Step, ...]] = {}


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

    def decides(self, side: Side, choice: Choice) -> bool:
        """If not, its tactic always takes the first option."""
        return bool(self._lines(self._in_play[side], side, choice))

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
            if not all(layer.is_the_games for layer in layers):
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
            layers.append(_Layer(own, given, False))
        name = given if isinstance(given, str) else given.like or next(iter(side.tactics), None)
        while name:
            try:
                name = self.spelled(side, name)
            except Misfit as fault:
                raise Misfit(fault.problem, *((*layers[-1].keys, "like") if layers else own)) from None
            if len(layers) > MAX_LIKENESS:
                problem = f"tactics are like each other in a circle, or more than {MAX_LIKENESS} deep."
                raise Misfit(problem, *layers[-1].keys, "like")
            if tactic := self.scenario.playbook.get(name):
                layers.append(_Layer(("playbook", name), tactic, False))
                name = tactic.like or next(iter(side.tactics), None)
            else:
                whims = {each.name: _WHIM for each in side.choices if each.searched}
                layers.append(_Layer(own, Tactic.model_validate(side.tactics.get(name, whims)), True))
                name = layers[-1].tactic.like
        return layers[::-1]

    def _option(self, choice: Choice, key: str) -> str | None:
        if choice not in self._options:
            self._options[choice] = {fold(name): name for name in choice.options(self.scenario)}
        return self._options[choice].get(fold(key))

    def _is_a_formula(self, side: Side, key: str) -> bool:
        return any(fold(key) == fold(each.name) or self._option(each, key) for each in side.choices)

    def _line(self, choice: Choice, keys: tuple[str, ...], text: str) -> _Line:
        """Options that are mere names have nothing to tell them apart. So a formula that does not ask
        which it is says whether to take any but the first, as in `charge = "threats > 5"`."""
        options = choice.options(self.scenario)
        if options and len(choice.of_each) == 1 and not (_reads(text, "option") or text.lower() == _WHIM):
            return _Line(keys, options[0], text, is_for_it=False)
        return _Line(keys, "", text)

    def _lines(self, layers: Sequence[_Layer], side: Side, choice: Choice) -> list[_Line]:
        lines: list[_Line] = []
        never: list[_Line] = []
        for keys, tactic, _ in layers:
            entries = {key: str(value) for key, value in tactic.entries().items()}
            if key := match(choice.name, entries):
                lines = [
                    *lines * _reads(entries[key], "usual"),
                    self._line(choice, (*keys, key), entries[key]),
                ]
            for key, text in entries.items():
                if (name := self._option(choice, key)) and not match(key, [c.name for c in side.choices]):
                    lines.append(_Line((*keys, key), name, text))
            forbidden = (self._option(choice, name) for name in tactic.never)
            never += [_Line((*keys, "never"), name, f"{NEVER:g}") for name in forbidden if name]
        return lines + never

    def _values(self, layers: Sequence[_Layer], side: Side) -> dict[str, tuple[str, float]]:
        """The path and the number of each named value. A later one takes the place of its namesake."""
        facts = {fold(fact.name) for each in side.choices for fact in (*each.sees, *each.of_each)}
        texts = [
            text for layer in layers for text in layer.tactic.entries().values() if isinstance(text, str)
        ]
        words = set(map(fold, re.findall(r"\w+", " ".join(texts))))
        values = {}
        for keys, tactic, is_the_games in layers:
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
                if isinstance(value, str) or fold(key) not in words:
                    if is_the_games:  # a scenario may have dropped the option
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
        return list(self._each_plan(side, layers, places))

    def _each_plan(self, side: Side, layers: Sequence[_Layer], places: Mapping[str, int]) -> Iterator[Plan]:
        for choice in side.choices:
            steps = self._steps(side, choice, self._lines(layers, side, choice), places)
            shared = _cells(choice)[1]
            start, reads = shared.start, facts_read(steps, shared)
            is_steady, salt = not is_left_to_luck(steps), code_of(f"{side.name} {choice.name}")
            yield Plan(
                side.name,
                choice.name,
                steps,
                start,
                reads,
                is_steady,
                is_steady and choice.is_remembered,
                salt,
            )

    def _steps(
        self, side: Side, choice: Choice, lines: Sequence[_Line], places: Mapping[str, int]
    ) -> tuple[Step, ...]:
        """Kept for the next scenario, such as a sweep's, unless they read one of this one's numbers."""
        if not lines:
            return ()
        facts = {
            fact.name: tuple(names_of(fact.names, self.scenario)) if fact.kind == "text" else None
            for fact in (*choice.of_each, *choice.sees)
        }
        key = side.name, tuple(lines), tuple(facts.items()), tuple(places.items())
        if (known := _translations.get(key)) is not None:
            return known
        looked: list[bool] = []
        scorer = Scorer(
            join_path(["tactics", side.name]),
            self.scenario.system,
            choice.name,
            facts,
            places,
            self._tables(looked),
        )
        for line in lines:
            try:
                scorer.add(line.text, line.option, line.is_for_it)
            except Unreadable as fault:
                raise fault.within(line.text, *line.keys) from None
        steps = scorer.code.steps()
        own, shared = (facts_read(steps, cells) for cells in _cells(choice))
        if shared and not (own or is_left_to_luck(steps)):
            problem = "every option would get the same score, since this reads nothing about the option."
            raise Misfit(
                f"{problem} Use any of {', '.join(each.name for each in choice.of_each)}.", *lines[-1].keys
            )
        if not looked:
            if len(_translations) >= _MOST_KEPT:
                _translations.clear()
            _translations[key] = steps
        return steps

    def _tables(self, looked: list[bool]) -> Callable[[], dict[str, Any]]:
        def tables() -> dict[str, Any]:
            looked.append(True)
            return {n: each for n, each in self.scenario.fields().items() if n not in ("tactics", "playbook")}

        return tables


def _cells(choice: Choice) -> tuple[range, range]:
    """Of an option's own facts, and of those that all share."""
    middle = FIRST_FACT + len(choice.of_each)
    return range(FIRST_FACT, middle), range(middle, middle + len(choice.sees))


def _reads(text: str, word: str) -> bool:
    return bool(re.search(rf"\b{word}\b", text, re.IGNORECASE))
