"""What cannot be compiled is listed whole, in a designer's words, and told apart from a mistake."""

import re

import pytest

import oddsmith
from oddsmith_sim.compiler.linking import Build
from oddsmith_sim.engine import RuleError
from oddsmith_sim.errors import Uncompilable
from simulators.compiler import games

BEFORE = """
    import collections, dataclasses, functools, itertools
    TALLY = collections.Counter(orc=1)
    MIXED = {"orc": 3, "elf": "quick"}
    KINDS = {"orc", "elf"}

    class Card(Fixed):
        cost: int
    ACE = Card(1)

    @dataclasses.dataclass
    class Plain:
        cost: int

    @dataclasses.dataclass
    class Twin(Record):
        hp: int = 1

    class Hoard(Record):
        size: int
        def __post_init__(self): self.size += 1

    class Hero(Record):
        hp: Annotated[int, Column("HP")] = 1

    class Tile(Fixed):
        spot: tuple[int, int]

    class Bag(Record):
        size: int = 0
        thing: object = None

    Suit = enum.Enum("Suit", {"CLUBS": "clubs"})
    class Hand(Record):
        suits: list[Suit] = ["clubs"]

    class Meld(Fixed):
        cards: list[Card]

    class Box(Record):
        size: int = 0
        rows: list[list[int]] = [[]]
        meld: Meld = Meld([ACE])

    Piece.worth = functools.cached_property(lambda self: self.hp)
    Piece.worth.__set_name__(Piece, "worth")

    class Boss(Piece):
        def roar(self): return 2
    Piece.roar = lambda self: 1

    class Game(Game):
        seen: set[Piece] = set()
        card: Card = ACE
        twin: Twin | None = None

    def endless(depth):
        return endless(depth - 1) if depth else 0.5

    def never_reached(thing):
        return f"{thing}!"
"""
OBSTACLES = {
    "try: game.score = 1\nexcept ValueError: pass": "Test for the case with an if",
    "for face in {d6(game), 9}: game.score = face": "Go through sorted(...) of it",
    "for kind in KINDS: game.score += 1": "the set KINDS. Make it a list",
    "game.score = MIXED['orc']": "MIXED, which holds things of several kinds",
    "game.score = isinstance(game.share, int)": "a field that says what it is",
    "game.score = collections.defaultdict(int)[1]": "counts.get(face, 0) + 1",
    "game.score = collections.deque(game.pile) == []": "a deque never equals a list",
    "game.score = TALLY['elf']": "TALLY, which is not a plain dict",
    "game.score = collections.Counter(game.pile) == {1: 1}": "for (Counter of int to int, dict of",
    "game.score = {1: 2}.keys() == {1: 3}.keys()": "== cannot be compiled for (view of a dict",
    "game.score = {1: 2}.items() == {1: 2}.items()": "== cannot be compiled for (view of a dict",
    "game.score = sorted(set(game.pile), key=abs)[0]": "A set has no steady order",
    "game.score = game.pieces[0].name[0] == '#'": "MAP = [list(row) for row in MAP]",
    "game.score = game.pieces[0].worth": "would not remember worth",
    "game.score = Plain(1).cost": "Write class Plain(Fixed)",
    "game.score = game.twin == game.twin": "@dataclass makes one Twin equal",
    "game.score = len(list(itertools.chain(game.pile)))": "cannot call chain",
    "game.score = math.comb(4, 2)": "cannot call comb. Write it out",
    "game.score = Hero().hp": "cannot make this Hero, whose hp is a Column",
    "game.score = Tile((1, 2)).spot[0]": "Give each part of its spot a field",
    "game.score = len(Hand().suits)": "cannot copy the default of Hand.suits",
    "game.score = Bag().size": "since it cannot set its thing",
    "game.score = Piece(f'orc {d6(game)}').hp": "a field for each number",
    "game.pieces.append(Boss('b'))": "not Boss. Keep one class, Piece,",
    "game.pieces[0].foe = Boss('b')": "not Boss. Keep one class, Piece,",
    "foe = Boss('b') if d6(game) > 3 else Piece('a')": "Keep one class, Piece,",
    "game.card = dataclasses.replace(ACE, cost=2)": "make a record from its fields",
    "game.score = Box(rows=[]).meld.cards[0].cost": "the default of Box.meld. Give the value here",
    "game.score = Hoard(1).size": "which has an __init__ or a __post_init__",
    "game.score = Box().size": "cannot copy the default of Box.rows",
    "game.score = Box(0.5, [], Meld([])).size": "Box.size holds int, not float",
    "game.pieces[0].name = f'orc {d6(game)}'": "build a text, except for a note",
    "game.pieces[0].name += 's'": "+= cannot be compiled for (str, str). Compiled, texts can only",
    "print(game.score)": "Use note",
    "both = zip(game.pile, game.pile, strict=True)": "zip cannot be compiled",
    "first, *rest = game.pile": "first, rest = items[0], items[1:]",
    "pairs = zip((d6(game) for _ in range(3)), game.pile)": "Put it in square brackets",
    "game.seen.add(1)": "cannot use Game.seen. Give it a type such as",
    "game.pieces[1].poison = 1": "Piece has no field 'poison'. Declare it",
    "game.score = game.pieces[0].roar()": "Boss has a roar of its own",
    "game.score = game.card is ACE": "Write == or !=",
    "game.score = max(game.pieces).hp": "key=lambda",
    "game.score = game.pieces[0] + game.rules.bonus": "for (Piece, int or None)",
    "either = game.share if d6(game) > 3 else game.pile": "is sometimes",
    "hand = [d6(game), 'ace']": "a list cannot hold int and str",
    "game.pile.append(0.5)": "this list holds int, not float",
    "game.pieces[0].hp /= 2": "Piece.hp holds int, not float. Divide with //",
    "game.share = round(uniform(game), 2)": "round(x * 100) / 100",
    "game.score = ~(d6(game) > 3)": "Write: not",
    "game.score = d6(game) + 2**63 > 0": "must fit in 64 bits",
    "game.score = (1 if d6(game) > 3 else True) is True": "cannot compare numbers",
}


@pytest.fixture(scope="module")
def listing(tmp_path_factory):
    body = "\n".join([*OBSTACLES, "game.share = endless(3)", "never_reached(MIXED)"])
    with pytest.raises(Uncompilable) as raised:
        games.compile_it(games.load(tmp_path_factory.mktemp("listing"), body, BEFORE))
    return {line.strip(): problem for problem, line in re.findall(r"(.*)\n(    .*)", str(raised.value))}


@pytest.mark.parametrize("line", OBSTACLES)
def test_one_compiling_lists_every_line_with_what_to_write(listing, line):
    assert OBSTACLES[line] in listing[line.partition("\n")[0]]


def test_the_lines_of_other_functions_are_listed_too(listing):
    assert "must say what it returns: -> float" in listing["def endless(depth):"]
    assert "in never_reached: " in listing['return f"{thing}!"']


def test_no_line_has_numbas_words(listing):
    assert not re.search(
        r"numba|int64|Literal\[|Optional|unify|refusal|loose|\$|'\d", "\n".join(listing.values())
    )


def test_mistakes_are_listed_in_place_of_what_would_only_be_slow(tmp_path):
    body = "print(1)\ngame.scor = 1\ngame.share = d66(game)\ngame.rules.prices['a'] = 1\ngame.score = d6()"
    with pytest.raises(RuleError) as raised:
        games.compile_it(games.load(tmp_path, body))
    assert not isinstance(raised.value, Uncompilable)
    assert [line.strip() for line in str(raised.value).splitlines()[1::2]] == body.splitlines()[1:]


@pytest.mark.parametrize(
    ("body", "before", "message"),
    [
        ("hand = []\nfill(hand)", "def fill(cards): cards.append(1)", "hand: list[int] = []"),
        ("game.score = len(range(d6(game) / 2))", "", "needs an int, not a float"),
        ("game.score = (game.pile if d6(game) > 3 else [0.5])[0] > 1", "", "sometimes a list of int"),
        ("game.score = bool(game.pieces[0])", "Piece.__bool__ = lambda self: False", "the __bool__ of Piece"),
        (
            "game.score = game.pieces[0] in game.pieces",
            "Piece.__eq__ = lambda *_: False",
            "the __eq__ of Piece",
        ),
        (
            "hand = [2, 1]; (hand.sort if d6(game) > 3 else hand.copy().sort)(); game.score = hand[0]",
            "",
            ".sort cannot be compiled",
        ),
    ],
)
def test_what_would_come_out_otherwise_than_in_python_is_not_compiled(tmp_path, body, before, message):
    with pytest.raises(Uncompilable) as raised:
        games.compile_it(games.load(tmp_path, body, before))
    assert message in str(raised.value)


def test_a_record_that_is_made_amiss_is_told_its_fields(tmp_path):
    toy = games.load(tmp_path, "Piece(nmae='a')\nImp(hp=2)", "class Imp(Record):\n    hp = 3")
    with pytest.raises(RuleError, match=r"(?s)It takes name, hp and foe\..*It takes no field\. Declare"):
        games.compile_it(toy)


def test_none_in_a_field_of_numbers_is_told_in_plain_words(tmp_path):
    with pytest.raises(RuleError, match="in play: a value here is None, where none is allowed"):
        oddsmith.simulate(games.load(tmp_path, "Piece('a', game.rules.bonus)"), 1)


def test_a_rule_with_a_mistake_is_compiled_only_once(tmp_path, monkeypatch):
    tried, compile_rule = [], Build._compile
    monkeypatch.setattr(Build, "_compile", lambda *given: tried.append(given[1]) or compile_rule(*given))
    toy = games.load(tmp_path, "game.score = nothing")
    with pytest.raises(RuleError, match="'nothing' is not defined"):
        games.compile_it(toy)
    assert tried.count(toy.simulator.play) == 1
