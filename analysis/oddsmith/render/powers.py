"""Says a power in plain English, for a stat block: "When it hits, the target takes 1d6 damage"."""

import re
from collections.abc import Callable, Sequence

from oddsmith_sim.engine import BadInput, OpenScenario, Vocabulary, fold, join_path
from oddsmith_sim.house import Node, parse_effects, parse_formula
from oddsmith_sim.names import match
from oddsmith_sim.wording import capitalised, listed, plural, singular

COMPARED = {
    "=": "is {}", "<>": "is not {}", "<": "is less than {}", "<=": "is {} or less", ">": "is more than {}",
    ">=": "is {} or more",
}  # fmt: skip
SIGNS = {
    "+": (1, "plus"),
    "-": (1, "minus"),
    "*": (2, "times"),
    "/": (2, "divided by"),
    "^": (3, "to the power"),
}
FUNCTIONS = {
    "abs": "{0}, without its sign", "floor": "{0}, rounded down", "ceiling": "{0}, rounded up",
    "round": "{0}, rounded", "rounddown": "{0}, rounded down", "roundup": "{0}, rounded up",
    "mod": "what is left when {0} is divided by {1}", "randbetween": "a random number from {0} to {1}",
    "roll": "the total of {1}, rolled as many times as {0}",
}  # fmt: skip
OF_GROUPS = {
    "count": "the number of {0}", "sum": "the total {1} of {0}", "min": "the lowest {1} among {0}",
    "max": "the highest {1} among {0}", "lowest": "whichever of the {0} has the lowest {1}",
    "highest": "whichever of the {0} has the highest {1}", "random": "one of the {0} at random",
    "first": "the first[ {1}] of the {0}",
}  # fmt: skip
OF_NUMBERS = {"min": "the least of", "max": "the greatest of", "sum": "the total of"}
ASSIGNED = {"=": "becomes", "+=": "goes up by", "-=": "goes down by", "*=": "is multiplied by"}
OF_SEVERAL = {
    "it is": "that are",
    "it can": "that can",
    "it has": "that have",
    "it lacks": "that lack",
    "its": "whose",
}
QUANTIFIERS = ("each", "every", "all", "any", "the", "a", "an", "another")


def spaced(name: str) -> str:
    """A name as it is printed."""
    return re.sub(r"\b(hp|pc)(s?)\b", lambda found: found[1].upper() + found[2], name.replace("_", " "))


def power_in_words(scenario: OpenScenario, name: str) -> str:
    return _Reader(scenario, name).sentence()


def formula_in_words(scenario: OpenScenario, formula: str) -> str:
    return _Reader(scenario, None).value(parse_formula(formula))


def _filled(wording: str, parts: Sequence[str]) -> str:
    """A part in square brackets is left out with its argument."""

    def optional(found: re.Match[str]) -> str:
        return found[1] * all(int(place) < len(parts) for place in re.findall(r"\{(\d)\}", found[1]))

    text = re.sub(r"\[(.*?)\]", optional, wording)
    return re.sub(r"\{(\d)\}", lambda found: "".join(parts[int(found[1]) :][:1]), text)


class _Reader:
    def __init__(self, scenario: OpenScenario, name: str | None) -> None:
        self.scenario, self.power = scenario, scenario.powers[name] if name else None
        self.words: Vocabulary = scenario.vocabulary
        rules = [*self.words.moments, *self.words.formulas.values()]
        self.roles = {fold(role.name) for rule in rules for role in rule.roles} | {"giver"}
        kinds = [kind for kind in self.words.kinds.values() if kind is not self.words.game]
        self.own = {fold(value) for kind in kinds for value in kind.values}
        self.counters = {fold(each) for power in scenario.powers.values() for each in power.counters}
        self.each = ""
        """Within a group: what its member is called."""

    def sentence(self) -> str:
        power = self.power
        assert power is not None
        test = getattr(power, "if")
        clauses = [self._moment(power.when)] if power.when else []
        clauses += [f"if {self.truth(parse_formula(test))}"] if test else []
        if power.change:
            clauses.append(self._change(power.change, power.by, power.to))
        if effects := power.instead or power.do:
            told = "nothing happens" if fold(effects) == "nothing" else self.effect(parse_effects(effects))
            clauses.append("and " * bool(power.change) + told + " instead" * bool(power.instead))
        elif power.when:
            clauses.append("nothing more happens")
        sentences = [", ".join(clauses)] * bool(clauses)
        if power.per or power.uses is not None:
            times = {None: "once", 1: "once", 2: "twice"}.get(power.uses, f"{power.uses} times")
            sentences.append(f"{times} per {spaced(power.per)}" if power.per else f"{times} only")
        sentences += ["its holder chooses whether to use it"] * power.optional
        sentences += ["it adds up over several holders"] * power.stacks
        sentences += [f"it comes with {listed(map(spaced, power.includes))}"] * bool(power.includes)
        return " ".join(f"{capitalised(each)}." for each in sentences) or "It does nothing by itself."

    def _moment(self, written: str) -> str:
        text = re.sub(r"^(?:when|on|at) (?:the (?=start|end))?", "", fold(written).replace("_", " "))
        verbs = [
            (role, verb, len(rule.verbs)) for rule in self.words.moments for role, verb in rule.verbs.items()
        ]
        if timed := re.fullmatch(r"(start|end) of (?:the |each |a |its )?(.+)", text):
            return f"at the {timed[1]} of each {timed[2]}"
        for role, verb, parties in verbs:
            if text in (verb, verb.removeprefix("is ")):
                whom = " an enemy" * (
                    parties > 1 and " " not in verb and not any(v == verb and n == 1 for _, v, n in verbs)
                )
                is_games = self.power is not None and fold(self.power.owner or "") == "game"
                return f"when {'a' if not role else 'anyone' if is_games else 'it'} {verb}{whom}"
        return f"when {'a ' * (text.split()[0] not in (*QUANTIFIERS, 'it', 'this'))}{spaced(text)}"

    def _change(self, formula: str, by: str | None, to: str | None) -> str:
        what = spaced(formula.strip())
        what = what if fold(what).split("_")[0] in QUANTIFIERS else f"its {what}"
        if by is None:
            becomes = self.value(parse_formula(str(to)))
            verdict = {"true": "always holds", "false": "never holds"}.get(becomes)
            return f"'{spaced(formula)}' {verdict}" if verdict else f"{what} becomes {becomes}"
        amount = self.value(parse_formula(by))
        if amount.startswith(("-", "minus ")):
            return f"{what} is lowered by {amount.removeprefix('-').removeprefix('minus ')}"
        return f"{what} is raised by {amount}"

    def effect(self, node: Node) -> str:
        parts = node.parts
        if node.form == "block":
            return ", then ".join(map(self.effect, parts))
        if node.form == "assign":
            target, value = self.value(parts[0]), self.value(parts[1])
            if node.text == "=" and value in ("true", "false"):
                return self.truth(parts[0], value == "true").replace(" is not ", " is no longer ")
            return f"{target} {ASSIGNED[node.text]} {value}"
        if node.is_call("if"):
            otherwise = f"; otherwise {self.effect(parts[2])}" if parts[2:] else ""
            return f"if {self.truth(parts[0])}, {self.effect(parts[1])}{otherwise}"
        if node.is_call("for"):
            return f"for {self.who(parts[0])}: {self._inside('that one', self.effect, *parts[1:])}"
        if node.is_call("repeat"):
            return f"{self.value(parts[0])} times over, {', then '.join(map(self.effect, parts[1:]))}"
        if node.is_call("give", "remove"):
            verb = "gains" if node.text == "give" else "loses"
            told = f"{self.who(parts[0])} {verb} '{spaced(parts[1].text)}'"
            period = spaced(parts[3].text if parts[3:] else next(iter(self.words.periods), "turn"))
            count = self.value(parts[2]) if parts[2:] else ""
            return told + f" for {count} {period if count == '1' else plural(period)}" * bool(count)
        told_parts = [self.who(each) for each in parts]
        if wording := self.words.wordings.get(match(node.text, self.words.wordings) or ""):
            return _filled(wording, told_parts)
        return self._unworded(node, told_parts)

    def _unworded(self, node: Node, parts: list[str]) -> str:
        """An effect that its game gives no wording, as an order: "burn the target (amount: 2)"."""
        rule = next((each for each in self.words.effects if fold(each.name) == fold(node.text)), None)
        roles = list(zip(rule.roles, parts, strict=False)) if rule else []
        whom = [roles.pop(0)[1]] if roles and roles[0][0].type.kind == "record" else []
        more = ", ".join(f"{spaced(role.name)}: {part}" for role, part in roles)
        return " ".join([spaced(node.text), *whom, *[f"({more})"] * bool(more)])

    def _inside(self, member: str, read: Callable[[Node], str], *nodes: Node) -> str:
        outer, self.each = self.each, member
        told = ", then ".join(map(read, nodes))
        self.each = outer
        return told

    def _is_group(self, node: Node) -> bool:
        if node.form != "name":
            return node.is_call("where") or (node.is_call("first") and len(node.parts) > 1)
        words = fold(node.text).split("_")
        if fold(node.text) in self.own | self.roles | self.counters or self._named(node) is not None:
            return False
        return words[0] in ("each", "every", "all") or any(
            singular(w) != w and w not in self.own for w in words
        )

    def group(self, node: Node) -> str:
        """In the plural, with no article."""
        if node.is_call("where"):
            test = self._inside("it", self.truth, node.parts[1])
            for one, several in OF_SEVERAL.items():
                test = re.sub(rf"(^|\b(?:and|or) ){one} ", rf"\1{several} ", test)
            lead = "" if test.startswith(("that ", "whose ")) else "for which "
            return f"{self.group(node.parts[0])} {lead}{test}"
        if node.form != "name":
            return self.value(node).removeprefix("the ")
        words = spaced(node.text).split()
        if words[0].lower() in QUANTIFIERS and words[1:]:
            words.pop(0)
        has_plural = any(singular(word) != word for word in words)
        return " ".join(words if has_plural else [*words[:-1], words[-1] + "s"])

    def who(self, node: Node) -> str:
        """Whom an effect falls on, as one, so that its verb agrees."""
        if node.is_call("first") and len(node.parts) > 1:
            is_one = self.value(node.parts[1]) == "1"
            return (
                f"the first of the {self.group(node.parts[0])}" if is_one else f"each of {self.value(node)}"
            )
        if self._is_group(node):
            is_singular = node.form == "name" and fold(node.text).startswith(("each_", "every_"))
            return spaced(node.text) if is_singular else f"each of the {self.group(node)}"
        told = self.value(node)
        return f"the {told}" if node.form == "name" and told == spaced(node.text) and " " in told else told

    def _named(self, node: Node) -> str | None:
        """A power's named value, as its number."""
        power, name = self.power, node.text
        if node.form == "member":
            power = self.scenario.powers.get(match(node.parts[0].text, self.scenario.powers) or "")
        values = power.named_values() if power else {}
        found = values.get(match(name, values) or "")
        return None if found is None else f"{found:g}" if isinstance(found, float) else str(found).lower()

    def _path(self, node: Node) -> list[str]:
        return [*self._path(node.parts[0]), node.text] if node.form == "member" else [node.text]

    def _own_number(self, node: Node) -> str | None:
        """One of the scenario's, such as `bestiary.hulk.body`."""
        keys = self._path(node)
        if fold(keys[0]) in self.own | self.roles | set(self.words.game.values) or not match(
            keys[0], self.scenario.fields()
        ):
            return None
        try:
            return str(self.scenario.get(join_path(keys)))
        except BadInput:
            return None

    def value(self, node: Node, strength: int = 0) -> str:
        parts, word = node.parts, fold(node.text) if node.text.strip("-") else ""
        if node.form == "number":
            return f"{float(node.text):,.10g}"
        if node.form in ("dice", "text"):
            return node.text if node.form == "dice" else spaced(node.text)
        if node.form in ("name", "member") and (number := self._named(node) or self._own_number(node)):
            return number
        if node.form == "member":
            owner = self.who(parts[0])
            return f"its {spaced(node.text)}" if owner == "it" else f"{owner}'s {spaced(node.text)}"
        if node.form == "name":
            return self._name(word, node)
        if node.text in SIGNS:
            own, sign = SIGNS[node.text]
            right = self.value(parts[1], own + 1)
            if node.text == "-" and parts[0].text == "0":
                return f"-{right}" if right[0].isdigit() else f"minus {right}"
            told = f"{self.value(parts[0], own)} {sign} {right}"
            if own == 1 and parts[0].form == "dice" and right.isdigit():
                told = f"{parts[0].text}{node.text}{right}"
            return f"({told})" if own < strength else told
        if node.text in OF_GROUPS and (node.text not in OF_NUMBERS or self._is_group(parts[0])):
            rest = [self._inside("it", self.value, each).removeprefix("its ") for each in parts[1:]]
            return _filled(OF_GROUPS[node.text], [self.group(parts[0]), *rest])
        if node.is_call("where"):
            return f"the {self.group(node)}"
        if node.text in OF_NUMBERS:
            told = f"{OF_NUMBERS[node.text]} {listed(self.value(each, 1) for each in parts)}"
        elif node.text in FUNCTIONS:
            told = _filled(FUNCTIONS[node.text], [self.value(each) for each in parts])
        elif node.is_call("if"):
            otherwise = self.value(parts[2]) if parts[2:] else "0"
            told = f"{self.value(parts[1])} if {self.truth(parts[0])}, or else {otherwise}"
        elif node.is_call("and", "or", "not", "in", "any", "chance", *COMPARED):
            told = f"1 if {self.truth(node)}"
        else:
            told = f"{spaced(node.text)} of {listed(map(self.value, parts))}"
        return f"({told})" if strength else told

    def _name(self, word: str, node: Node) -> str:
        if word in ("self", "it"):
            return self.each if word == "it" and self.each else "the holder" if self.each == "it" else "it"
        if word in self.own | self.counters and word not in self.roles:
            what = f"'{spaced(node.text)}' count" if word in self.counters else spaced(node.text)
            return f"that one's {what}" if self.each == "that one" else f"its {what}"
        if word in self.roles or match(word, self.words.game.values) or match(word, self.words.shorthands):
            return f"the {spaced(node.text)}" + " roll" * (word == "natural")
        return {"usual": "the usual number", "other": "its opponent"}.get(word, spaced(node.text))

    def truth(self, node: Node, holds: bool = True) -> str:
        parts, negated = node.parts, "" if holds else " not"
        if node.is_call("not"):
            return self.truth(parts[0], not holds)
        if node.is_call("and", "or"):
            word = node.text if holds else {"and": "or", "or": "and"}[node.text]
            told = [self.truth(each, holds) for each in parts]
            nested = (each.is_call("and", "or") for each in parts)
            return f" {word} ".join(
                f"({t})" if is_nested else t for t, is_nested in zip(told, nested, strict=True)
            )
        if node.is_call("in"):
            return f"{self.value(parts[0])} is{negated} {listed(map(self.value, parts[1:]), last='or')}"
        if node.is_call(*COMPARED):
            opposite = {"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
            wording = COMPARED[node.text if holds else opposite[node.text]]
            left = f"a roll of {parts[0].text}" if parts[0].form == "dice" else self.value(parts[0])
            return f"{left} {_filled(wording.replace('{}', '{0}'), [self.value(parts[1])])}"
        if node.is_call("any"):
            return f"there are {'any' if holds else 'no'} {self.group(parts[0])}"
        if node.is_call("chance"):
            odds = self.value(parts[0])
            odds = f"{float(odds) * 100:g}%" if re.fullmatch(r"[\d.]+", odds) else odds
            return f"a chance of {odds} {'comes up' if holds else 'fails'}"
        if node.form in ("name", "member") and self._named(node) is None:
            if match(node.text, self.words.game.values) and fold(node.text) not in self.own:
                return f"there is{' no' * (not holds)} {spaced(node.text)}".replace(
                    "is doubles", "are doubles"
                )
            owner = self.who(parts[0]) if parts else self.each or "it"
            if match(node.text, self.scenario.powers):
                return f"{owner} {'has' if holds else 'lacks'} '{spaced(node.text)}'"
            if fold(node.text) in self.counters:
                return f"{self.value(node)} is{' not' * holds} 0"
            verb, _, rest = spaced(node.text).partition(" ")
            if verb in ("is", "can", "has") and rest:
                return f"{owner} {verb}{' no' if verb == 'has' and not holds else negated} {rest}"
            return f"{owner} is{negated} {spaced(node.text)}"
        return f"{self.value(node)} is{' not' * holds} 0"
