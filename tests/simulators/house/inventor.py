"""Makes up house rules from a game's vocabulary, with no care for whether they are sensible."""

import inspect
import random

from oddsmith_sim.house.hooks import phrases

POWERS = ("first", "second", "third", "fourth")


class Inventor:
    def __init__(self, scenario, seed):
        self.scenario, self.vocabulary, self.random = scenario, scenario.vocabulary, random.Random(seed)
        self.pick = self.random.choice
        self.groups = [kind for kind in self.vocabulary.kinds.values() if kind.members]
        self.roles = []

    def rules(self):
        formula = self.pick(list(self.vocabulary.formulas.values()))
        self.roles = formula.roles
        rewritten = f"{self.pick(['usual', formula.written])} + {self.number(1)}"
        powers = {name: self.power() for name in POWERS}
        powers["first"]["counters"] = ["marks"]
        return {"formulas": {formula.name: rewritten}, "powers": powers}

    def power(self):
        changes = not self.vocabulary.moments or self.random.random() < 0.25
        rule = self.pick(list(self.vocabulary.formulas.values()) if changes else self.vocabulary.moments)
        _, kind, words = self.pick(list(phrases(self.vocabulary, rule)))
        self.roles, holder = rule.roles, self.pick([kind, kind, None, *self.groups])
        if kind and kind is not holder:
            words = f"any {words}" if changes else f"a {kind.name} {words}"
        power = {"owner": holder.name if holder else "game", "if": self.condition(1)}
        if self.vocabulary.periods and self.random.random() < 0.7:
            power |= {"uses": self.pick([1, 2, 5]), "per": self.pick(list(self.vocabulary.periods))}
        if holder and holder.decides and self.random.random() < 0.3:
            power["optional"] = True
        if changes:
            return power | {"change": words, self.pick(["by", "to"]): self.number(2)}
        effects = "; ".join(self.effect(1) for _ in range(self.pick([1, 1, 2])))
        return power | {"when": words, self.pick(["do", "do", "instead"]): effects}

    def one(self, kind):
        at_hand = [role.name for role in self.roles if role.type.of is kind.record]
        picked = [f"{how}({kind.name})" for how in ("first", "random")] if kind.members else []
        return "game" if kind is self.vocabulary.game else self.pick(at_hand * 3 + picked or ["none"])

    def numbers_of(self, kind, settable=False):
        names = [
            name for name in kind.values if kind.value(name).set or not (settable or kind.value(name).names)
        ]
        return [name for name in names if name not in kind.carries] + ["marks"]

    def number(self, depth):
        kind, (a, b) = self.pick(self.groups), (self.number(depth - 1) if depth else "2" for _ in range(2))
        value = self.pick(self.numbers_of(kind))
        own = [role.name for role in self.roles if role.type.kind in ("int", "bool", "float")]
        leaves = ["1", "3", "-2", "0.5", "d6", "2d4kh1", "d4!", f"{self.one(kind)}.{value}", *own]
        if not depth:
            return self.pick(leaves)
        branches = [
            *(f"({a} {sign} {b})" for sign in "+-*"),
            *(f"{function}({a}, {b})" for function in ("min", "max")),
            *(f"{function}({a} / 3)" for function in ("round", "ceiling", "abs")),
            f"mod({a}, 3)",
            f"if({self.condition(depth - 1)}, {a}, {b})",
            f"roll(min({a}, 4), d6)",
            f"count({kind.name} where it.{value} > 0)",
            f"{self.pick(['sum', 'max'])}(each {kind.name}, it.{value})",
        ]
        return self.pick(leaves + branches)

    def condition(self, depth):
        compared = f"{self.number(depth)} {self.pick(['<', '>=', '<>'])} {self.number(0)}"
        has = f"{self.one(self.pick(self.groups))}.{self.pick(POWERS)}"
        return self.pick(
            ["true", "chance(60%)", compared, f"{compared} or not {has}", f"{has} and {compared}"]
        )

    def effect(self, depth):
        kind = self.pick(self.groups)
        who = self.pick([self.one(kind), self.one(kind), f"first(each {kind.name}, 2)"])
        called = self.pick(self.vocabulary.effects)
        needed = [role for role in called.roles if role.default is inspect.Parameter.empty]
        settable = self.pick(self.numbers_of(kind, settable=True))
        lasting = ", 2" * bool(self.vocabulary.periods)
        choices = [f"{called.name}({', '.join(map(self.argument, needed))})"] * 5 + [
            f"{who}.{settable} {self.pick(['=', '+=', '-='])} {self.number(1)}",
            f"{self.one(kind)}.{settable} = {self.pick('013')}",
            self.pick([f"give({who}, {self.pick(POWERS)}{lasting})", f"remove({who}, {self.pick(POWERS)})"]),
        ]
        if depth:
            choices += [
                f"if({self.condition(0)}, {self.effect(0)}, {self.effect(0)})",
                f"repeat(2, {self.effect(0)})",
            ]
        return self.pick(choices)

    def argument(self, role):
        if role.type.kind == "record":
            return self.one(self.vocabulary.kind_of(role.type.of))
        if role.type.kind == "text":
            names = getattr(self.scenario, role.names) if isinstance(role.names, str) else role.names
            return f'"{self.pick(list(names))}"'
        return self.number(1)
