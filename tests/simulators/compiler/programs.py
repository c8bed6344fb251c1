"""Writes random rules, over all that docs/rules.md says a rule can do.

A grammar maps each kind of phrase to its forms. In a form, `<kind>` stands for a phrase of that kind.
"""

import random
import re
import textwrap

HEAD = """\
import enum
import math
from collections import Counter, deque
from typing import Annotated

from oddsmith_sim.engine import *

EDGES = (0, 1, -1, 2, -7, 2**31, 3037000500, 2**53 + 1, -(2**53) - 1, 3**39, 2**62, -(2**62))
EDGES += (2**63 - 1, -(2**63))
REALS = (0.0, -0.0, 0.1, 0.5, -1.5, 2.5, 3.0, 1e-9, 2.0**53, 2.0**63, -(2.0**63), 1e300, math.inf, math.nan)
MOST, WIDE = 2**63 - 1, 2**32
STEPS = (10, 20, 30, 20)

class Suit(enum.IntEnum):
    CLUBS = 1
    SPADES = 4

class Mood(enum.Enum):
    CALM = "calm"
    WILD = "wild"
    LOST = ""

    @property
    def is_wild(self):
        return self is Mood.WILD

class Rank(enum.Enum):
    LOW = enum.auto()
    HIGH = enum.auto()

class Card(Model):
    cost: int
    mood: Mood = Mood.CALM
    bite: Dice = dice("2d6+1")

    def worth(self, times=2):
        return self.cost * times

class Rules(Scenario):
    size: int = 3
    deck: list[Card] = [Card(cost=n % 3, bite=["1d4", "3d6-2"][n % 2]) for n in range(8)]
    prices: dict[str, int] = {"b": 7, "a": -1, "": 0}
    shop: dict[str, Card] = {"a": Card(cost=1, mood="wild"), "b": Card(cost=0, bite="1d4"), "c": Card(cost=9)}

TABLE = [5, -3, 0, 5]
ODDS = {0: 0.5, 1: 2, 2: -1.25, 3: 0.0}
ARMS = {"a": (2, "c"), "c": (-1, "a"), "b": (0, "")}
FURY = {Mood.CALM: [1], Mood.WILD: [4, 4, 2], Mood.LOST: []}
JOKER = Card(cost=1, bite="3d6-2")
VOWELS = {"a", "e"}

class Piece(Record):
    name: str
    hp: Annotated[int, Column("hp")]
    marks: list[int]
    speed: float = 1.5
    bonus: int | None = None
    foe: "Piece | None" = None
    mood: Mood = Mood.CALM
    suit: Suit = Suit.CLUBS
    spot: tuple[int, int] = (0, 0)
    scars: list[int] = []
    timers: dict[Mood, int] = {}
    REACH = 2

    @property
    def is_up(self):
        return self.hp > 1

    def strike(self, game, more=1):
        self.scars.append(d6(game))
        return len(self.scars) + more * self.REACH

class Token(Fixed):
    worth: int
    mood: Mood = Mood.WILD

class Imp(Record):
    hp: int
    token: Token = Token(2)
    scars: list[int] = [1]

class Game(Trial):
    program: int
    pieces: list[Piece]
    pile: list[int]
    row: tuple[int, ...]
    wholes: list[int]
    reals: list[float]
    rules: Rules
    held: list[Card]
    imps: list[Imp] = []
    score: Annotated[int, Column("score")] = 0

def set_up(program):
    pieces = [Piece("abc"[n % 3], n % 4, [n, 2]) for n in range(20)]
    rules = Rules()
    return Game(program, pieces, [3, 1, 2, 3], (4, 0, -2, 4), room(900), room(900), rules, list(rules.deck))

@rule
def blend(game, first, second=2, *, third=-1):
    game.wholes.append(first)
    return first - 2 * second + 3 * third

@rule
def climb(game: Game, steps: int, total: int = 1) -> int:
    return total if steps <= 0 else climb(game, total=total * d6(game), steps=steps - 1) - d6(game)

@rule
def either(value, other=None):
    if other is None:
        other = 5
    return value if value is not None else other

@rule
def grow(items, item):
    items.append(item)
    return len(items)

def parts(number):
    return number // 3, number % 3

@rule
def find(game, hp):
    for piece in game.pieces:
        if piece.hp == hp:
            return piece
    return None

def describe(piece):
    return f"{piece.name} ({piece.mood.name.lower()})"

def health(piece):
    return piece.hp

@rule
def edge(game):
    return EDGES[pick(game, len(EDGES))] if d6(game) > 3 else die(game, 9) - 4

@rule
def real(game):
    return REALS[pick(game, len(REALS))] if d6(game) > 4 else 8 * uniform(game) - 2

def hand(game):
    return [d6(game) - 2 for _ in range(d6(game) if d6(game) > 1 else 24)]

@rule
def show(game, items):
    game.wholes.append(len(items))
    for item in items:
        game.wholes.append(item)
"""

NAMES = {  # each is given its first value only in the programs that use it
    "a": "edge(game)",
    "b": "edge(game)",
    "n": "d6(game) - 2",
    "x": "real(game)",
    "y": "real(game)",
    "ok": "chance(game, 0.5)",
    "xs": "hand(game)",
    "ys": "hand(game)",
    "fs": "[real(game), 0.5, real(game)]",
    "p": "game.pieces[pick(game, 3)]",
    "maybe": "d6(game) - 3 if d6(game) > 2 else None",
    "pair": "d6(game), d6(game)",
    "pile": "game.pile",
    "tally": "{v: d6(game) for v in range(-1, d6(game))}",
    "faces": "{d6(game) for _ in range(4)}",
    "mood": "list(Mood)[pick(game, 3)]",
    "card": "game.held[pick(game, 8)]",
    "grid": "[[d6(game) for _ in range(n + 2)] for n in range(3)]",
}
SHOWN = {
    **{name: f"game.wholes.append({name})" for name in ("a", "b", "n", "ok")},
    **{name: f"game.reals.append({name})" for name in ("x", "y")},
    **{name: f"show(game, {name})" for name in ("xs", "ys", "pile", "pair")},
    "fs": "game.reals.extend(fs)",
    "p": "show(game, p.marks + p.scars + [*p.spot, p.hp, p.suit, *p.timers.values()]); "
    "game.reals.append(p.speed)",
    "tally": "show(game, [part for entry in tally.items() for part in entry])",
    "faces": "show(game, sorted(faces))",
    "mood": "show(game, FURY[mood])",
    "card": "show(game, [card.cost, card.bite.count] + [each.cost for each in game.held])",
    "grid": "for row in grid: show(game, row)",
    "maybe": "game.wholes.append(-99 if maybe is None else maybe)",
}

# The forms before "||" end a phrase soon. Only those are used deep in one.
GRAMMAR = {
    "small": """n | n | d6(game) | (die(game, 7) - 4) | 0 | 1 | 2 | (-1) | 3 || len(<items>) | (<int> % 5)
        | int(<bool>) | (<small> - <small>) | <list>.count(<number>) | Suit.SPADES | len(<table>)
        | <card>.cost | <card>.worth() | <card>.bite.<part> | <rank>.value | <piece>.suit.value
        | ARMS[<text>][0]
        | len(set(<items>)) | sum(1 for v in <items> if v <is> <small>) | game.held.index(<card>)
        | <cards>.count(<card>) | <piece>.strike(game) | p.strike(game, more=<small>) | len(Mood)
        | len(<set>) | Counter(<items>)[<small>] | Counter(<items>).most_common(2)[<index>][<bit>]""",
    "power": "n | d6(game) | 0 | 1 | 2 | 5",
    "index": "0 | -1 | 1 | n | -2 | pick(game, 2) || <small>",
    "end": "| | n | 1 | -1 | 2 | -3 || <small> | <int>",
    "int": """a | a | b | <small> | <small> | p.hp | MOST | WIDE || (<int> <+> <whole>)
        | (<whole> <+> <int>) | (<whole> <+-> <whole>) | (<int> <+> <int>) | (-<whole>) | (~<int>)
        | (+<whole>) | abs(<whole>) | (<whole> ** <power>) | (<small> ** (a % 70)) | (<int> ** 2)
        | pow(<int>, 3) | (<whole> << <small>) | (<whole> << b % 70) | (<whole> >> <int>)
        | <rounding>(<number>) | divmod(<int>, <int>)[<bit>] | math.gcd(<int>, <int>)
        | <best>(<whole>, <int>) | <best>(<int>, <int>, <int>) | <best>(<items>) | sum(<items>)
        | sum(<items>, <int>) | <items>[<index>] | <list>.pop() | <list>.pop(<index>)
        | <list>.index(<number>) | (<int> if <truth> else <whole>) | (<int> and <whole>)
        | (<whole> or <int>) | (maybe or <int>) | (maybe + <int>) | <pair>[<index>] | blend(game, <int>)
        | blend(game, third=<int>, first=<int>) | blend(game, <int>, <whole>, third=<int>)
        | climb(game, <small>) | climb(game, 30) | either(<maybe>) | either(other=<int>, value=<maybe>)
        | grow(<list>, <int>) | <piece>.hp | len(range(<int>, <int>, <int>))
        | (lambda v, w=2: v * w - n)(<int>) | sum([<bool>, <bool>]) | (a := <int>)
        | <best>(<pairs>)[<bit>] | sorted(<pairs>, reverse=<bool>)[<index>][1]
        | sum(<flow>) | sum((<each>), <int>) | <best>(<flow>) | <best>((<each>), key=<key>, default=<int>)
        | <best>(<items>, default=<int>) | next((<each>), <int>) | next(<flow>) | <table>[<small>]
        | <table>.get(<small>, <int>) | tally.pop(<small>, <int>) | tally.setdefault(<small>, <int>)
        | game.rules.prices[<text>] | p.timers.get(<mood>, <int>) | roll(game, <card>.bite)
        | roll(game, dice("2d4")) | <best>(<table>, key=lambda k: -k % 3) | grid[<index>][<index>]
        | <best>(<items>, key=lambda v: sum(w < v for w in <items>))""",
    "each": """v for v in <items> | d6(game) for _ in range(n + 2)
        | v <+> <int> for v in <items> if v <is> <small>
        | <int> for n in <range> | v - w for v, w in <pairs> if <truth>
        | v * d6(game) for v in <items> if v for w in <range> if w <is> v | q.hp for q in <pieces>
        | v + 1 for v in (w * d6(game) for w in <items>) | sum(row) for row in grid""",
    "flow": "<each> | <each> | <each> | map(abs, <items>) | filter(lambda v: v <is> n, <items>)",
    "table": """tally | tally || {<small>: <int>, <small>: <int>} | {v % 3: v for v in <items>}
        | dict(<pairs>)
        | <table>.copy()""",
    "card": """card | JOKER || <cards>[<index>] | game.rules.shop[<text>]
        | <best>(<cards>, key=lambda c: c.worth(n))""",
    "cards": """game.held | game.rules.deck || list(game.rules.shop.values()) | <cards>[<end>:<end>]
        | [c for c in <cards> if c <eq> <card>]""",
    "mood": """mood | p.mood | Mood.WILD | Mood.LOST || <card>.mood | Mood(("calm", "wild")[<bit>])
        | (<mood> if <truth> else <mood>)""",
    "rank": "Rank.LOW | Rank(d6(game) % 2 + 1) | max(Rank, key=lambda r: r.value * n)",
    "set": """faces | faces || set(<items>) | {<small>, <small>} | (<set> <joins> <set>) | <set>.copy()""",
    "joins": "& | -",
    "part": "count | sides | modifier",
    "whole": "<int> | <int> | <bool>",
    "number": "<int> | <float> | <float> | <bool> | <mixed>",
    "mixed": "(<small> if ok else <float>) | (<small> or <float>) | <best>(<small>, <float>)",
    "float": """x | x | y | 0.5 | 2.0 | (-0.1) | uniform(game) | p.speed || (<float> <*> <number>)
        | (<number> <*> <float>) | (<whole> / <whole>) | (<int> / <int>) | (-<float>) | abs(<float>)
        | float(<number>) | (abs(<float>) ** <float>) | (<float> ** <small>) | (<float> ** 3)
        | (2 ** <float>) | math.<curve>(<number>) | math.<curve>(<float>)
        | math.<plane>(<number>, <float>) | <best>(<float>, <float>) | float(<best>(<number>, <float>))
        | <best>(<floats>) | float(sum(<floats>)) | <floats>[<index>] | (<float> if <truth> else <float>)
        | (<float> or <float>) | (<float> and <float>) | divmod(<float>, <number>)[<bit>]
        | float(<int> if <truth> else <float>) | math.ldexp(<float>, <int>)
        | ODDS[<small>] * 1.0 | float(sum(v / 4 + x for v in <items>))""",
    "bool": """ok | (d6(game) > 3) | (a <is> b) | (n <is> 1) | True || (<number> <is> <number>)
        | (<int> <is> <float>) | (<int> <is> <int> <is> <number>) | (not <truth>) | (<bool> and <bool>)
        | (<bool> or <bool>) | (<bool> <bits> <bool>) | bool(<truth>) | any(<items>) | all(<items>)
        | (<number> <in> <items>) | (<number> <in> <floats>) | (<maybe> <in> <items>) | (<maybe> is None)
        | (<maybe> <eq> <number>) | (<maybe> <eq> <maybe>) | (<piece> is <piece>)
        | (<piece>.foe <eq> <piece>) | (<text> <eq> <text>) | (<text> <in> ("a", "c"))
        | (<pair> <is> <pair>) | (<local> <is> <local>) | math.isnan(<number>) | math.isfinite(<number>)
        | (<piece> <in> <pieces>) | (<int> <in> range(<small>, <int>, <small>)) | <best>(<bool>, <bool>)
        | (<local> is <local>) | ((<int>, <float>) <is> (<number>, <int>))
        | <some>(d6(game) <is> v for v in <items>) | <some>(<each>) | (<small> <in> <table>)
        | (<text> <in> VOWELS)
        | (<mood> <same> <mood>) | (<mood> <in> p.timers) | <mood>.is_wild | (<mood>.value == "wild")
        | (<mood>.name == "LOST") | (<piece>.suit is Suit.SPADES) | <piece>.is_up | (<card> <eq> <card>)
        | (<card> <in> <cards>) | (<piece>.spot <is> <pair>) | (<table> <eq> <table>) | (<list> <is> <list>)
        | (<small> <in> <set>) | (<set> <eq> <set>) | (<set> <= <set>)
        | (<int> <in> <table>.values()) | (<local> <in> grid) | (<small> <is> sum(<each>) <is> <small>)""",
    "some": "any | all",
    "same": "is | is not | == | !=",
    "truth": """<bool> | <bool> | <bool> || <int> | <float> | <list> | <maybe> | <piece>.foe | <text>
        | <pair> | <mood> | <table>""",
    "maybe": "maybe | p.bonus || (<int> if <bool> else None) | <piece>.bonus",
    "text": 'p.name | "a" | "" || <piece>.name | (<text> if <bool> else <text>) | (<text> or "b")',
    "piece": """p | game.pieces[<index>] || <pieces>[<index>] | (p.foe or <piece>) | find(game, <small>)
        | <best>((q for q in <pieces> if q.is_up), key=<order>)
        | (next((q for q in <pieces> if q.hp > n), None) or p)""",
    "pieces": """game.pieces || sorted(<pieces>, key=<order>)
        | sorted(<pieces>, key=<order>, reverse=<bool>) | [q for q in <pieces> if q.hp <is> <small>]
        | game.pieces[<end>:<end>] | list(reversed(<pieces>))""",
    "order": """health | lambda q: -q.hp | lambda q: q.hp * n | lambda q: (q.hp % 2, -q.speed)
        | lambda q: d6(game) | lambda q: q.name == "a" | lambda q: q.hp / 2 | lambda q: q.hp * a""",
    "key": """abs | None | lambda v: v % 3 | lambda v: -v | lambda v: v > n | lambda v: xs.count(v)
        | lambda v: v * x""",
    "pair": "pair | (n, 2) || (<int>, <int>) | parts(<int>) | divmod(<int>, 7) | <pair>[::-1]",
    "pairs": """list(enumerate(<items>)) | list(zip(<items>, <items>)) | [(v % 2, v) for v in <items>]
        | list(enumerate(<items>, <int>)) | list(<table>.items())
        | list(enumerate(reversed(<items>), start=1))""",
    "local": """xs | xs | ys || [<int>, <int>] | list(<items>) | <local>[<end>:<end>]
        | <local>[<end>:<end>:<end>] | <local>[:2] | (<local> + <local>) | (<local> * <small>)
        | sorted(<items>) | sorted(<items>, key=<key>) | sorted(<items>, reverse=<bool>)
        | sorted(<items>, key=<key>, reverse=<bool>) | <local>.copy() | [v <+> <small> for v in <items>]
        | [v for v in <items> if v <is> <small>] | list(<range>)
        | [v * w for v in <pair> for w in <items> if w] | [q.marks[0] for q in <pieces>]
        | (<local> or <local>) | [n for n in <range>] | (<local> if <truth> else <local>)
        | [v - w for v, w in <pairs>] | sorted(<flow>) | sorted((<each>), reverse=<bool>) | list(<flow>)
        | sorted((<each>), key=<key>) | [<each>] | <stored>[<end>:<end>:<end>] | TABLE[<end>:] | list(<table>)
        | list(reversed(<items>)) | list(reversed(<range>)) | sorted({v % 3 for v in <items>})
        | (<stored> + <local>) | grid[<index>] | FURY[<mood>][:]""",
    "stored": "pile | game.pile | p.marks | p.scars || <piece>.marks",
    "list": "xs | ys | <stored> | <stored> || <local>",
    "items": """<list> | <list> | <list> | game.row | STEPS | TABLE || <pair> | p.spot | tuple(<flow>)
        | game.row[<end>:<end>]""",
    "floats": "fs || [<float>, <float>] | [v / 4 for v in <items>] | sorted(<floats>) | (<float>, <float>)",
    "range": "range(<small>) | range(<small>, <small>) | range(<small>, <small>, <small>) | range(5, n, -2)",
    "step": """game.wholes.append(<int>) | game.wholes.append(<whole>) | game.reals.append(<float>)
        | game.wholes.append(<bool>) | show(game, <local>) | a = <int> | b <+>= <whole> | n = <small>
        | a <<= n | a **= n | x = <float> | y <*>= <number> | ok = <bool> | xs = <local> | ys = xs
        | xs += <local> | xs *= n % 3 | maybe = <maybe> | p = <piece> | pair = <pair> | a, b = <pair>
        | a, b = b, <int> | a, b = <local> | pile = <stored> | <list>[<index>] = <int>
        | <list>[<index>] <+>= <int> | <piece>.hp <+>= <int> | <piece>.speed = <float> | p.bonus = <maybe>
        | <piece>.foe = <piece> | p.foe = None | <list>.append(<int>) | <list>.insert(<int>, <int>)
        | <list>.extend(<items>) | <list>.remove(<small>) | <list>.reverse() | <list>.sort()
        | <list>.sort(reverse=<bool>) | <list>.sort(key=<key>, reverse=<bool>) | <list>.clear()
        | shuffle(game, <list>) | fs.append(<float>) | fs.sort(reverse=<bool>) | del xs[<index>]
        | del xs[<end>:<end>] | xs[n], xs[0] = xs[0], xs[n] | a = b = <int>
        | game.pieces.sort(key=<order>, reverse=<bool>); show(game, [q.marks[0] for q in game.pieces])
        | show(game, [q.marks[0] for q in <pieces>]) | rekey(game, <text>, <int>)
        | assert <truth> or d6(game) > 1 | note(game, "{}", d6(game))
        | note(game, f"{xs} {d6(game):2} {describe(p)} {n}")
        | kept = scratch(); kept.extend(<items>); kept.sort(); show(game, kept)
        | marks = p.marks; marks[0] = <int> | <piece>.marks = <list> | game.pile = <local>
        | <list>[<end>:<end>] = <items>
        | <list>[::2] = <items> | del <stored>[<end>:<end>:<end>] | <list>.extend(<flow>)
        | <stored> += <items>
        | p.hp += sum(p.strike(game) for _ in <range>) | <list>[sum(<each>) % 2] += sum(<each>)
        | p.marks, p.scars = p.scars, p.marks | tally[<small>] = <int> | tally[<small>] <+>= <int>
        | del tally[<small>]
        | tally = <table> | tally.update(<table>) | p.timers[<mood>] = <int> | p.mood = <mood> | mood = <mood>
        | p.timers = {k: v - 1 for k, v in p.timers.items() if v > n} | p.suit = Suit.SPADES | p.spot = <pair>
        | game.imps.append(Imp(<int>)); game.imps[0].hp -= d6(game); show(game, [i.hp for i in game.imps])
        | game.imps.append(Imp(scars=<local>, token=Token(<int>, <mood>), hp=n)); a = game.imps[0].token.worth
        | imp = Imp(<int>); imp.scars.append(<int>); xs = imp.scars; b = int(imp.token == Token(<small>))
        | faces.add(<small>) | faces.discard(<small>) | faces = <set> | faces <joins>= <set>
        | faces.update(<flow>) | line = deque(<items>); line.appendleft(<int>); a = line.popleft()
        | card = <card> | game.held.remove(<card>) | game.held.append(<card>) | grid.append(<local>)
        | grid[<index>].append(<int>) | <list>.extend(range(30))
        | words = f"{d6(game)}!"; note(game, words)""",
    "statement": """<step> || <step> | <step> | <step> | <step> | <step> | <step> | if <truth>:<block>
        | if <truth>:<block>@else:<block> | if <truth>:<block>@elif <truth>:<block>
        | for n in <range>:<loop> | for a in <items>:<loop> | for b in <items>:<loop>@else:<block>
        | for n, a in enumerate(<items>):<loop> | for a, b in zip(<items>, <items>):<loop>
        | for p in <pieces>:<loop> | while d6(game) > 2 and <truth>:<loop>@else:<block>
        | if <truth>:@    late = <int>@if <truth>:@    game.wholes.append(late)
        | for a in reversed(<list>):<loop>
        | for b in (v * d6(game) for v in <items> if v <is> n):<loop>@else:<block> | for mood in Mood:<loop>
        | for a, b in list(<table>.items()):<loop> | while (n := d6(game) - 2) > 0:<loop>@else:<block>
        | while any(d6(game) > v for v in <items>):<loop>
        | seen_ = {}@for v in <items>: seen_[v] = seen_.get(v, 0) + 1@tally = seen_
        | piles = [[] for _ in range(2)]@for v in <items>: piles[v % 2].append(v)@xs = piles[<bit>]""",
    "leave": "if <bool>: break | if <bool>: continue | if d20(game) == 1: return | pass",
    "+": "+ | - | * | // | % | & | ^ | + | - | *",
    "+-": "+ | - | *",
    "*": "+ | - | * | / | // | %",
    "is": "< | <= | == | != | > | >=",
    "eq": "== | !=",
    "in": "in | not in",
    "bits": "& | ^",
    "bit": "0 | 1",
    "best": "min | max",
    "rounding": "int | round | math.floor | math.ceil | math.trunc",
    "curve": """sqrt | exp | log | log2 | log10 | log1p | expm1 | sin | cos | tan | asin | acos | atan
        | sinh | cosh | tanh | asinh | fabs | erf | erfc | degrees | radians""",
    "plane": "hypot | atan2 | pow | copysign",
}


def _forms(text):
    soon, _, later = ([form.strip() for form in part.split("|")] for part in text.partition("||"))
    return soon, soon + later if "||" in text else soon


FORMS = {kind: _forms(text) for kind, text in GRAMMAR.items()}
_HOLE = re.compile("<({})>".format("|".join(map(re.escape, [*GRAMMAR, "block", "loop"]))))


def phrase(luck, kind, depth):
    if kind in ("block", "loop"):
        lines = [phrase(luck, "statement", depth) for _ in range(luck.randint(1, 2))]
        if kind == "loop":  # a list that grows as it is walked must not do so for ever
            lines = ["fuel -= 1", "if fuel < 0: break", *lines]
            lines.insert(luck.randint(2, len(lines)), phrase(luck, "leave", 1))
        return "\n" + textwrap.indent("\n".join(lines), "    ")
    soon, every = FORMS[kind]
    form = luck.choice(every if depth > 0 else soon).replace("@", "\n")
    if _HOLE.fullmatch(form):
        return phrase(luck, form[1:-1], depth)
    inner = 3 if kind == "step" else depth
    return _HOLE.sub(lambda hole: phrase(luck, hole[1], inner - luck.choice((1, 1, 2))), form)


def program(seed):
    """The body of a rule. What it works out goes into `game.wholes` and `game.reals`."""
    luck = random.Random(seed)
    while True:
        body = "\n".join(phrase(luck, "statement", 2) for _ in range(3))
        used = [name for name in NAMES if re.search(rf"(?<![.\"])\b{name}\b", body)]
        lines = [*(f"{name} = {NAMES[name]}" for name in used), "fuel = 12", body, *map(SHOWN.get, used)]
        try:
            compile("def play():\n" + textwrap.indent("\n".join(lines), "    "), "", "exec")
        except SyntaxError:  # such as := in a comprehension's iterable
            continue
        return "\n".join(lines)


def module(bodies):
    """A game whose trial plays one of these bodies."""
    rules = "".join(
        f"\n@rule(inline=False)\ndef program_{number}(game):\n{textwrap.indent(body, '    ')}\n"
        for number, body in bodies.items()
    )
    calls = "".join(f"    if game.program == {number}: program_{number}(game)\n" for number in bodies)
    play = f"@rule\ndef play(game):\n{calls}    pass\n"
    return f"{HEAD}{rules}\n{play}\nGAME = Simulator('programs', Rules, set_up, play)\n"
