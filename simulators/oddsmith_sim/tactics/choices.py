"""How a game offers a decision: the side, the options, and what the chooser can see."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, TypeVar, get_type_hints

from ..errors import RuleError
from ..house import FIRST_FACT, MAX_FACTS, score
from ..names import fold
from ..rules import (
    Event,
    choices_of,
    field_type_of,
    flattened,
    is_rule,
    mix,
    new_cells,
    recall,
    remember,
    report,
    rule,
    spread,
    u64,
    uncompiled,
    unwrap,
    word_of,
)
from ..scenario import Among
from ..wording import definite, listed
from .plans import Plan, Plans, TacticalTrial, plan_for

T = TypeVar("T")

_SEATS = ("first", "second", "third", "fourth", "fifth", "sixth")
Names = tuple[str, ...] | str | Callable[[Any], Collection[str]]
"""Some names, or the scenario's top-level table that has them, or a function of the scenario."""

CHOICE = Event[Any, None]("choice", "  {who} chooses {words}.", is_counted=False)
"""Its details are `side`, `choice`, `sees`, the options as `weighed`, and which of those is `taken`."""
MOST_TOLD = 3
NEVER = -1e15
"""The score of an option that is forbidden."""
TAKEN_WORDS = ("option", "usual", "like", "never")


class Fact(NamedTuple):
    name: str
    kind: str
    """"int", "float", "bool" or "text"."""
    about: str = ""
    names: Names = ()
    """What a text can be."""


class Weighed(NamedTuple):
    """An option, as a tactic saw it."""

    name: str
    facts: dict[str, Any]
    score: float
    called: str
    """In a replay, as "shambler 3"."""


@dataclass(frozen=True, eq=False)
class Choice:
    name: str
    about: str
    sees: tuple[Fact, ...]
    """What the chooser knows."""
    of_each: tuple[Fact, ...]
    """What it knows of each option. The first is the option's name."""
    searched: bool
    is_remembered: bool

    def options(self, scenario: Any) -> list[str]:
        """All the names that they can have."""
        return names_of(self.of_each[0].names, scenario)


class Choosing(Protocol):
    """The rule that `choice` makes. It returns the option that the side's tactic scores highest."""

    choice: Choice

    def __call__(self, game: Any, side: str, options: Sequence[T], sees: Any, who: Any = None) -> T: ...


@dataclass(frozen=True, eq=False)
class Side:
    """Those who share a tactic and an aim."""

    name: str
    offered: Sequence[Choosing]
    """Its choices."""
    aim: str
    """A metric that it wants to be high, unless `best` is "low"."""
    tactics: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The game's named ones, each as a scenario would write it. The first is the default."""
    careless: str = ""
    """Which of them takes no trouble."""
    is_player: bool = True
    """A referee's side is left alone by a search, unless it is named."""
    best: Literal["high", "low"] = "high"
    called: str = ""
    """In a sentence, if "the NAME" or "the first player" will not do."""

    def __post_init__(self) -> None:
        if not self.offered or not all(isinstance(getattr(c, "choice", None), Choice) for c in self.offered):
            raise TypeError('a Side has its name, a list of what choice(...) made, and its aim="COLUMN"')
        if self.best not in ("high", "low"):
            raise TypeError(f'the best of the side {self.name} is "high" or "low", not {self.best!r:.40}')

    @property
    def default(self) -> str | None:
        """The tactic that it plays, and that a written one builds on, unless another is named."""
        return next(iter(self.tactics), None)

    @property
    def words(self) -> str:
        return self.called or definite(self.name) + " player" * (self.name in _SEATS)

    @property
    def choices(self) -> list[Choice]:
        return [each.choice for each in self.offered]


def names_of(names: Names, scenario: Any) -> list[str]:
    found = getattr(scenario, names) if isinstance(names, str) else names
    return list(found(scenario) if callable(found) else found)


def choice(
    name: str,
    about: str,
    sees: type[tuple[Any, ...]],
    *,
    options: Names = (),
    looks: Callable[..., tuple[Any, ...]] | None = None,
    alike: Callable[..., int] | None = None,
    searched: bool = True,
) -> Choosing:
    """Make the rule by which a game offers one kind of decision:

        choose_move = choice("move", "whether to roll again", Table, options=("roll", "hold"))
        move = choose_move(game, "first", ("roll", "hold"), Table(own, other, total))

    `sees` is a NamedTuple of all that the chooser knows, and may hold others. The options are texts; or
    they are anything, and `looks(game, who, option)` gives a NamedTuple of what is known of one, beginning
    with its name. `options` has the names that they can have. `alike(game, who, option)` is for speed
    alone: a number that is the same only when `looks` is, by which a score is remembered.
    """
    if not all(each is None or is_rule(each) for each in (looks, alike)):
        raise TypeError(f"the looks and alike of the choice {name} must be marked with @rule")
    first, *rest = (
        _facts(get_type_hints(looks).get("return")) if looks else [Fact("option", "text", "its name")]
    )
    if first.kind != "text":
        raise TypeError(f"what the looks of the choice {name} return must begin with the option's name")
    of_each = (first._replace(names=options or first.names), *rest)
    declared = Choice(name, about, _facts(sees), of_each, searched, alike is not None)
    names = [fold(fact.name) for fact in (*declared.sees, *rest, *[first] * (first.name != "option"))]
    if len(names) > MAX_FACTS or len({*names, *TAKEN_WORDS}) < len(names) + len(TAKEN_WORDS):
        raise TypeError(
            f"the choice {name} may have up to {MAX_FACTS} facts, each with its own name, "
            f"and none called {listed(TAKEN_WORDS, last='or')}"
        )
    made = _choosing(
        name, looks or _by_name, alike or _like_no_other, declared.is_remembered, _telling(declared, sees)
    )
    made.__name__ = made.__qualname__ = f"choose_{fold(name)}"
    vars(made)["choice"] = declared
    return made  # type: ignore[return-value]


def _facts(record: Any) -> tuple[Fact, ...]:
    if not hasattr(record, "_fields"):
        raise TypeError(f"a choice's facts are the fields of a NamedTuple class, and {record!r:.60} is none")
    facts: list[Fact] = []
    for name, hint in get_type_hints(record, include_extras=True).items():
        kind, (bare, marks, _) = field_type_of(hint), unwrap(hint)
        if hasattr(bare, "_fields"):
            facts += _facts(bare)
            continue
        if kind is None or kind.optional or kind.enum or kind.kind not in ("int", "float", "bool", "text"):
            raise TypeError(f"the fact {record.__name__}.{name} must be an int, a float, a bool or a str")
        about = next((mark for mark in marks if isinstance(mark, str)), "")
        among = (
            mark.table if isinstance(mark, Among) else mark for mark in marks if not isinstance(mark, str)
        )
        facts.append(Fact(name, kind.kind, about, next(among, choices_of(bare) * (kind.kind == "text"))))
    return tuple(facts)


@rule
def _by_name(game: Any, who: Any, option: str) -> tuple[str]:
    return (option,)


@rule
def _like_no_other(game: Any, who: Any, option: Any) -> int:
    return 0


def _choosing(
    name: str,
    looks: Callable[..., Any],
    alike: Callable[..., int],
    is_remembered: bool,
    tell: Callable[..., None],
) -> Callable[..., Any]:
    @rule(inline=False)
    def weigh(game: Any, plans: Plans, plan: Plan, who: Any, option: Any, cells: list[Any]) -> float:
        """The steps get the facts and a luck of their own, and nothing else of the trial."""
        facts, luck = looks(game, who, option), u64(0)
        spread(cells, FIRST_FACT, facts)
        if not plan.is_steady:
            game.whims += 1
            luck = mix(u64(u64(game.luck) + u64(game.whims) * u64(0xC2B2AE3D27D4EB4F)))
        value = score(plan.steps, plans.values, cells, luck)
        _note(game, option, facts, value)
        return value

    @rule
    def choose(game: Any, side: str, options: Any, sees: Any, who: Any = None) -> Any:
        if len(options) < 2:
            if len(options) == 0:
                raise ValueError("a choice needs at least one option")
            return options[0]
        plans, cells = game.plans, new_cells()
        plan = plan_for(plans, side, name)
        known = u64(plan.salt)
        if len(plan.reads) > 0:
            spread(cells, plan.sees_from, sees)
            for cell in plan.reads:
                known = mix(u64(known + u64(word_of(cells[cell]))))
        remembers, best, most = is_remembered and plan.is_remembered, 0, -math.inf
        for place in range(len(options)):
            key = u64(known + u64(alike(game, who, options[place])))
            value = recall(plans.memo, key) if remembers else math.nan
            if value != value:
                value = weigh(game, plans, plan, who, options[place], cells)
                if remembers:
                    remember(plans.memo, key, value)
            if value > most:
                best, most = place, value
        tell(game, side, who, sees, best)
        return options[best]

    return choose


@uncompiled
def _note(game: TacticalTrial, option: Any, facts: Any, value: float) -> None:
    if game.witness is not None:
        game.weighed = game.weighed or []
        game.weighed.append((option, facts, value))  # type: ignore[attr-defined]


def _telling(choice: Choice, seen: type) -> Callable[..., None]:
    @uncompiled
    def tell(game: TacticalTrial, side: str, who: Any, sees: Any, taken: int) -> None:
        if not isinstance(sees, seen):
            raise RuleError(f"the choice {choice.name} sees a {seen.__name__}, and is given {sees!r:.60}.")
        if game.witness is None:
            return
        noted: Any
        noted, game.weighed = game.weighed, ()
        weighed = [
            Weighed(facts[0], _by_names(choice.of_each, facts), value, _called(option, facts[0]))
            for option, facts, value in noted
        ]
        others = sorted(weighed[:taken] + weighed[taken + 1 :], key=lambda each: -each.score)
        first, *rest = (f"{each.called} ({_shown(each.score)})" for each in (weighed[taken], *others))
        report(
            game, CHOICE, who, who=side if who is None else who, side=side, choice=choice.name,
            words=f"its {choice.name}: {first}, over {listed(rest, MOST_TOLD)}",
            sees=_by_names(choice.sees, sees), weighed=weighed, taken=taken,
        )  # fmt: skip

    return tell


def _by_names(facts: Sequence[Fact], values: Any) -> dict[str, Any]:
    return dict(zip((fact.name for fact in facts), flattened(values), strict=True))


def _called(option: Any, name: str) -> str:
    """A record is told as it tells itself."""
    return str(option) if hasattr(option, "__dataclass_fields__") else name.replace("_", " ")


def _shown(value: float) -> str:
    return "never" if value <= NEVER else f"{value:z.3g}"
