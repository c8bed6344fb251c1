"""Plays the programs of `programs` both compiled and as plain Python, and lists where they disagree."""

import ast
import re
import traceback
from collections import Counter
from itertools import accumulate

import numpy as np

from oddsmith_sim.compiler.kernel import kernel_for
from oddsmith_sim.dice.rolls import deal
from oddsmith_sim.engine import RuleError, rekey
from oddsmith_sim.rules.packing import LIST_HEADER, pack
from simulators.compiler import programs

TRIALS = 40
ROOM = 900
"""Of the two lists of results. They cannot be read once they have outgrown it."""
LIMITS = {  # what compiled rules may stop at, if Python's run did meet it
    "64 bits": lambda value: isinstance(value, int) and abs(value) >= 2**62,
    "-2**63": lambda value: value == -(2**63),
    "among floats": lambda value: isinstance(value, int) and abs(value) > 2**53,
    "among whole numbers": lambda value: isinstance(value, float) and abs(value) >= 2**53,
    "is too large": lambda value: isinstance(value, int) and abs(value) >= 2**31,
    "negative power": lambda value: isinstance(value, int) and value < 0,
    "NaN in it": lambda value: value != value,
    "not a real number": lambda value: isinstance(value, complex) or value in (np.inf, -np.inf),
}


class _Watched(ast.NodeTransformer):
    """Passes the value of every expression through `seen`."""

    def visit_FunctionDef(self, node):
        node.body = [self.visit(statement) for statement in node.body]
        return node

    def visit_ClassDef(self, node):
        return node

    def visit_JoinedStr(self, node):
        return node

    def visit_AugAssign(self, node):
        super().generic_visit(node)
        if not isinstance(node.target, ast.Name):
            return node
        result = ast.Expr(self.visit(ast.Name(node.target.id, ast.Load())))
        return ast.copy_location(ast.If(ast.Constant(True), [node, result], []), node)

    def generic_visit(self, node):
        super().generic_visit(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if is_read and isinstance(node, ast.expr) and not isinstance(node, ast.Slice | ast.Starred):
            return ast.copy_location(ast.Call(ast.Name("seen", ast.Load()), [node], []), node)
        return node


class Referee:
    def __init__(self, folder, bodies, trials=TRIALS):
        self.counts, self.differences, self.refusals = Counter(), [], []
        self.file, self.bodies, self.met = folder / "generated.py", dict(bodies), set()
        self._compile()
        tree = ast.fix_missing_locations(_Watched().visit(ast.parse(self.source)))
        self.plain = {"__name__": __name__, "seen": self._seen, "sum": self._sum}
        exec(compile(tree, str(self.file), "exec"), self.plain)
        self.plain["Piece"].__setattr__ = lambda piece, name, value: vars(piece).update(
            {name: self._seen(value)}
        )
        self.plain["rekey"] = self._rekey
        for number in self.bodies:
            self._judge(number, trials)

    def _compile(self):
        """A program that is refused is left out."""
        while True:
            self.source = programs.module(self.bodies)
            self.file.write_text(self.source)
            self.names = {"__name__": __name__}
            exec(compile(self.source, str(self.file), "exec"), self.names)
            globals()["Piece"] = self.names["Piece"]  # for its own annotation
            try:
                self.kernel = kernel_for("program", self.names["GAME"].play, self.names["Game"])
                return
            except RuleError as error:
                if not (found := re.findall(r"line \d+, in program_(\d+): (.*\n.*)", str(error))):
                    raise
                for number, problem in dict(found).items():
                    self.refusals.append(f"program {number}: {problem}")
                    del self.bodies[int(number)]

    def _seen(self, value):
        if isinstance(value, int | float | complex | list):
            self.met.update(limit for limit, meets in LIMITS.items() if meets(value))
        if isinstance(value, int) and value.bit_length() > 5000:
            raise OverflowError
        return value

    def _rekey(self, game, *keys):
        if keys in self.keys:
            self.met.add("under keys that an earlier action had")
        self.keys.add(keys)
        rekey(game, *keys)

    def _sum(self, items, start=0):
        items = list(items)
        for total in accumulate(items, initial=start):
            self._seen(total)
        return sum(items, start)

    def _judge(self, number, trials):
        start = self.names["set_up"](number)
        image = pack(start)
        firsts = [image.places[id(items)] for items in (start.wholes, start.reals)]
        places = [first + word for first in firsts for word in range(LIST_HEADER + ROOM)]
        for trial in range(trials):
            ours, theirs = self._compiled(image, places, trial), self._uncompiled(number, trial)
            if isinstance(ours, str) and any(limit in ours for limit in self.met):
                self.counts["a limit"] += 1
            elif isinstance(ours, str) and isinstance(theirs, str) and theirs.split(":")[0] in ours:
                self.counts["both fail"] += 1
            elif not isinstance(ours, str) and repr(ours) == repr(theirs):
                self.counts["equal"] += 1
            else:
                self.differences.append(
                    f"program {number}, trial {trial}:\n{self.bodies[number]}\n"
                    f"compiled: {ours}\nPython:   {theirs}"
                )
                return

    def _compiled(self, image, places, trial):
        words = np.empty((len(places), 1), np.int64)
        try:
            self.kernel(image, 1, trial, 1, [np.empty(1, np.int32)], places, words)
        except Exception as error:
            return str(error)
        if words.reshape(2, -1)[:, 0].max() > ROOM:
            return "outgrown"
        wholes, reals = (part[LIST_HEADER:][: part[0]] for part in words.reshape(2, -1))
        return wholes.tolist(), [real + 0.0 for real in reals.view(np.float64).tolist()]

    def _uncompiled(self, number, trial):
        game = self.plain["set_up"](number)
        self.met, self.keys = set(), set()
        deal(game, 1, trial)
        try:
            self.plain["play"](game)
            if max(len(game.wholes), len(game.reals)) > ROOM:
                self.met.add("outgrown")
            return [+whole for whole in game.wholes], [real + 0.0 for real in game.reals]
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self.file)]
            return f"line {lines[-1] if lines else None},: {error!r}"
