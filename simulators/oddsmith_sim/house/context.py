"""What the translation of all of a scenario's house rules has in common: who has what, and the counters."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cached_property
from typing import Any, TypeVar

from ..errors import Misfit
from ..names import fold, match, nearest, unknown
from ..rules import FieldType, is_record, slots
from ..scenario import name_of
from ..wording import plural
from .assembly import Lookup
from .powers import Power
from .steps import GAME, House, Route
from .syntax import Node, Unreadable
from .vocabulary import Kind, Names, Vocabulary

T = TypeVar("T")


class Context:
    """`parts` are those of the scenario whose lists of powers count."""

    def __init__(self, scenario: Any, parts: Iterable[Any]) -> None:
        vocabulary: Vocabulary = scenario.vocabulary
        self.scenario, self.vocabulary = scenario, vocabulary
        self.listed = _listed_powers(vocabulary, parts) if scenario.powers else {}
        """The kinds whose lists name each power."""
        self.powers: Mapping[str, Power] = scenario.powers
        self.game = Lookup(GAME, FieldType("record", vocabulary.game.record))
        self.given: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)
        """The kinds that each power is given to by an effect, each with the period that it lasts in."""
        self.givers: dict[str, dict[str, None]] = {
            name: {} for name, power in self.powers.items() if power.reads("giver")
        }
        """The kinds that give each power which asks who gave it."""
        self.places: dict[tuple[str, ...], int] = {}
        """Of the counters among a holder's."""
        self.width = 0
        self.used: set[tuple[str, str]] = set()
        """The named values that have been read, each after its author's name."""
        self._names: dict[Any, Sequence[str]] = {}
        self._nouns: dict[str, dict[str, str]] = {}
        self._sources: dict[str, list[str]] = {}
        self.every = {
            name: self._owner(name, power.owner) for name, power in self.powers.items() if power.owner
        }
        self.counters: dict[str, list[str]] = {}
        """The powers that keep each."""
        for name, power in self.powers.items():
            for counter in power.counters:
                self.counters.setdefault(fold(counter), []).append(name)
        self._includers: dict[str, list[str]] = defaultdict(list)
        for name, power in self.powers.items():
            for included in power.includes:
                self._includers[included].append(name)

    def _owner(self, name: str, owner: str) -> str:
        kinds = self.vocabulary.kinds
        written = {"game" if kind is self.vocabulary.game else f"every {n}": n for n, kind in kinds.items()}
        bare = fold(owner).rpartition("_")[2]
        if (kind := match(bare, kinds) or match(bare.removesuffix("s"), kinds)) is None:
            hint = " To give it to one, name it in that one's own `powers`."
            raise Misfit(unknown(owner, written, "owner") + hint, "powers", name, "owner")
        return kind

    def counter(self, *key: str, size: int = 1) -> int:
        if key not in self.places:
            self.places[key] = self.width
            self.width += size
        return self.places[key]

    def sources_of(self, name: str) -> list[str]:
        """The powers, itself among them, whose holders have this one. None that is switched off."""
        if name not in self._sources:
            found, seen = [name] * self.powers[name].on, {name}
            for each in found:
                found += [
                    other for other in self._includers[each] if other not in seen and self.powers[other].on
                ]
                seen.update(self._includers[each])
            self._sources[name] = found
        return self._sources[name]

    def kinds_with(self, name: str) -> list[Kind]:
        """Those that can have it. What has the power of a thing that it carries stands for that thing."""
        names: set[str] = set()
        for source in self.sources_of(name):
            names |= {*self.listed.get(source, ()), *(kind for kind, _ in self.given[source])}
            names |= {self.every.get(source, "")}
        return [
            kind
            for kind in self.vocabulary.kinds.values()
            if kind.is_holder and names & {kind.name, *(each.name for each in self.carried_by(kind))}
        ]

    def carried_by(self, kind: Kind) -> list[Kind]:
        found = (self.vocabulary.kind_of(slots(kind.record)[field].type.of) for field in kind.carries)
        return [each for each in found if each]

    def counters_shared(self, counter: str) -> set[bool]:
        """For the powers that keep it, and that someone has: whether it is the game alone."""
        return {
            kinds == [self.vocabulary.game] for kinds in map(self.kinds_with, self.counters[counter]) if kinds
        }

    def keeper(self, counter: str, holder: Lookup) -> Lookup:
        """The game, if the counter is shared by all."""
        return self.game if self.counters_shared(counter) == {True} else holder

    def names(self, names: Names | tuple[str, ...]) -> Sequence[str]:
        if names not in self._names:
            found = getattr(self.scenario, names) if isinstance(names, str) else names
            self._names[names] = [
                name_of(each) or each for each in (found(self.scenario) if callable(found) else found)
            ]
        return self._names[names]

    def one_called(self, kind: Kind, word: str) -> str | None:
        """The name of a PC or a type, from its singular or its plural."""
        if kind.name not in self._nouns:
            names = self.names(kind.names)
            spellings = (lambda word: word + "s", plural, str)  # "wolfs" too; the later ones win
            self._nouns[kind.name] = {spelt(fold(n)): n for spelt in spellings for n in names}
        return self._nouns[kind.name].get(word)

    def kind_of(self, meaning: object) -> Kind | None:
        is_record = isinstance(meaning, Lookup) and meaning.type.kind == "record"
        return self.vocabulary.kind_of(meaning.type.of) if is_record else None  # type: ignore[attr-defined]

    def called(self, meaning: T) -> T | Lookup:
        """A record by its name; anything else as it is."""
        kind = self.kind_of(meaning)
        if not (isinstance(meaning, Lookup) and kind and kind.called.partition(".")[0] in slots(kind.record)):
            return meaning
        return meaning.field(kind.called)._replace(names=self.names(kind.names))

    def described(self, meaning: object) -> str:
        if kind := self.kind_of(meaning):
            return "the game" if kind is self.vocabulary.game else f"a {kind.name}"
        if isinstance(meaning, str) or (isinstance(meaning, Lookup) and meaning.type.kind == "text"):
            return "a name"
        return "none" if meaning is None else "a table" if hasattr(meaning, "entries") else "a number"

    def unknown(self, node: Node, known: Iterable[str], what: str) -> Unreadable:
        close = nearest(node.text, known)
        hint = (
            f"Did you mean '{close}'?"
            if close
            else f"`oddsmith vocabulary {self.scenario.system}` lists them."
        )
        return Unreadable(f"'{node.text[:100]}' is no {what}. {hint}", node.at)

    @cached_property
    def power_names(self) -> dict[str, str]:
        return {fold(name): name for name in self.powers}

    def clock(self, period: str) -> Lookup:
        return self.game.field(self.vocabulary.periods[period])

    def period(self, written: str) -> str:
        periods = self.vocabulary.periods
        if found := match(written, periods) or match(fold(written).removesuffix("s"), periods):
            return found
        raise Misfit(unknown(written, periods, "period"))


def reachable(root: Any, parts_of: Callable[[Any], Iterable[Any]]) -> Iterator[Any]:
    """Each record, model, list and table under `root`, once."""
    found, seen = [root], {id(root)}
    for each in found:
        yield each
        parts = (
            each.values() if isinstance(each, Mapping) else each if isinstance(each, list | tuple) else None
        )
        for part in parts_of(each) if parts is None else parts:
            if not isinstance(part, int | float | str | None) and id(part) not in seen:
                seen.add(id(part))
                found.append(part)


def fields_in(part: Any) -> list[Any]:
    """Those of a record that rules can read. A container has no types of its own to tell that by."""
    if not is_record(type(part)):
        return []
    names = [each.name for each in fields(part)] if hasattr(part, "__parameters__") else slots(type(part))
    return [getattr(part, name) for name in names]


def fields_read(house: House) -> set[str]:
    """The names of the fields that some step reads."""
    return {each.name for each in reachable(house.programs, fields_in) if isinstance(each, Route)}


def _listed_powers(vocabulary: Vocabulary, parts: Iterable[Any]) -> dict[str, set[str]]:
    lists: dict[type, list[tuple[str, str]]] = defaultdict(list)
    for kind in vocabulary.kinds.values():
        if kind.powers:
            *way, field = kind.powers.split(".")
            record = Lookup(0, FieldType("record", kind.record))
            lists[(record.field(".".join(way)) if way else record).type.of].append((kind.name, field))
    found: dict[str, set[str]] = defaultdict(set)
    for part in parts:
        for name, field in (each for base in type(part).__mro__ for each in lists.get(base, ())):
            for power in getattr(part, field):
                found[power].add(name)
    return found
