"""What a scenario's values are called in the game's words: `bestiary.hulk.body` is "the hulk's Body"."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypedDict

from ..wording import definite, plural, possessive, singular

_PREFIXES = {"rulings": "the ruling on {name}", "assumed": "the assumed {name}"}
_PLAIN = ("{} {name}", "{}'s {name}")
_INITIALS = re.compile(r"\b(ac|dc|hp|mp|xp|vp)\b")
_VERB = re.compile("causes|deals|explodes|fails|gives|grants|heals|ignores|inflicts|loses|succeeds|takes")
_VERBS_OR_NOUNS = "costs|crits|ends|gains|needs|saves|starts"
_THINGS = re.compile(rf"(?!({_VERB.pattern}|{_VERBS_OR_NOUNS}|odds)$)[a-z]{{2,}}[^\Wsuiac]s")
"""One plural noun, as far as its spelling shows."""

CROWDS = ("allies", "army", "band", "crew", "enemies", "fleet", "foes", "horde", "party", "squad", "warband")
"""A table of whole numbers with such a name says how many there are of each."""

Holds = Literal["fields", "values", "counts"]
"""What the entries of a table are."""

Shape = Literal["switch", "whole number", "group", "only crowd", "other"]
"""What a field is, as far as its name goes by that."""


class Naming(TypedDict, total=False):
    """How a field is spoken of, where its own name will not do.

    In each wording, `{}` is whatever the field belongs to, such as "the hulk". A part in square brackets is
    left out when that needs no saying, as with the only scene.
    """

    label: str
    """The field: "{}'s Body". A group of fields whose label is "{}" adds nothing to theirs."""
    noun: str
    """One entry of a table or a list, if it has no name or is picked by `*`: "PC"."""
    each: str
    """An entry of a table, by its `{name}`; or by its `{names}` if it is a count: "{names}[ in {}]"."""
    fields: str
    """The fields of a group, or of an entry that is worded by `each`, unless they have a label."""
    means: Mapping[Any, str]
    """What each choice, or a yes and a no, says, to follow "if": {True: "{} directs the others"}."""
    called: Mapping[Any, str]
    """A name for each choice, where its own will not do: {"v2": "the second table"}."""
    one: str
    """What a number counts, if its label is their plural or "the number of" them: "PC" gives "5 PCs"."""


class Label(NamedTuple):
    words: str = ""
    one: str = ""
    """What is counted, if it is a count of named things: "hulk"."""
    fields: str = "{} {name}"
    """How its fields are worded, unless they say."""
    owner: str = ""
    key: str = ""
    naming: Naming = {}

    def field(self, key: str, naming: Naming, shape: Shape = "other") -> "Label":
        name, fields = _INITIALS.sub(lambda found: found[0].upper(), _spaced(key)), "{} {name}"
        if not (self.key or "label" in naming):  # one of the scenario's own, which has to stand alone
            if shape == "group" and "fields" not in naming:
                name, fields = definite(name), "{}'s {name}"
            elif shape == "whole number" and _THINGS.fullmatch(name):
                name = f"the number of {name}"
            elif shape == "only crowd":
                naming = {"each": "{names}", **naming}
        # The name of a switch can be any phrase, as "twelve loses" is.
        is_phrase = shape == "switch" and "means" not in naming
        is_phrase |= name.startswith("to ") or bool(_VERB.fullmatch(name.partition(" ")[0]))
        name = f"'{name}'" if is_phrase and self.fields in _PLAIN else name
        words = _fill(naming.get("label", self.fields), self.words, name)
        if key in _PREFIXES and not self.key:
            return Label("", fields=_PREFIXES[key], key=key)
        counted = re.fullmatch(r"the number of (\w+s)", words)
        one = _fill(naming.get("one", singular(counted[1]) if counted else ""), self.words, "")
        return Label(words, one, naming.get("fields", fields), self.words, key, naming)

    def of_values(self, keyword: Literal["means", "called"]) -> tuple[tuple[Any, str], ...]:
        wordings = self.naming.get(keyword, {})
        return tuple((value, _fill(words, self.owner, "")) for value, words in wordings.items())

    def entry(self, name: str | None, position: int, count: int, holds: Holds = "fields") -> "Label":
        """Of a table or a list. A name of "*" stands for all."""
        noun = self.naming.get("noun") or singular(_spaced(self.key))
        whole = self.words if self.owner or self.words.startswith("the ") else f"the {self.words}"
        within = "among" if _THINGS.fullmatch(self.key) else "in"
        usual = {"counts": f"{{names}} {within} {whole}", "values": f"{{name}} in {whole}"}.get(holds)
        if each := self.naming.get("each", usual):
            unnamed = f"{self.naming.get('noun', '')} {position}".strip()
            called = f"every {noun}" if name == "*" else _spaced(name or unnamed)
            one = _fill(each.replace("{names}", "{name}"), self.owner, called) * ("{names}" in each)
            words = one if one and name == "*" else _fill(each, self.owner, called)
            return Label(words, one, self.naming.get("fields", "{}'s {name}"), self.owner, self.key)
        if name == "*":
            words = _fill(f"every {noun}[ of {{}}]", self.owner, "") if count > 1 or self.owner else ""
        elif name is None:
            words = _fill(f"[{{}}'s ]{noun} {position}", self.owner, "") if count > 1 else self.owner
        else:
            words = _fill("{}'s {name}", self.owner, _spaced(name)) if self.owner else definite(name)
        return Label(words, "", "{}'s {name}", words, self.key)


def _spaced(key: str) -> str:
    return key.replace("_", " ")


@lru_cache(maxsize=4096)
def _fill(wording: str, owner: str, name: str) -> str:
    wording = re.sub(r"\[(.*?)\]", r"\1" if owner else "", wording)
    wording = wording.replace("{}'s", "{}" + possessive(owner).removeprefix(owner) if owner else "the")
    parts = {"{}": owner, "{name}": name, "{names}": plural(name)}
    return re.sub(r"\{\w*\}", lambda slot: parts.get(slot[0], slot[0]), wording).strip()
