"""A newcomer's first draft compiles, and gives the rows of plain Python."""

import linecache
import math
import re
from pathlib import Path

import pytest

import oddsmith
from oddsmith.execution.differences import unread_entries
from oddsmith_sim.compiler import survey
from oddsmith_sim.engine import Record, dice, fingerprint, room
from oddsmith_sim.errors import Uncompilable
from simulators.compiler import games
from support.places import ROOT

DRAFTS = Path(__file__).parent / "first_drafts"


@pytest.mark.parametrize("name", ["risk.py", "encounter.py"])
def test_a_first_draft(name):
    (game,) = oddsmith.load_plugin(DRAFTS / name)
    assert 0.5 < games.same_rows(oddsmith.load(game.name))["win"].mean() < 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "column", "mean"),
    [
        ("whist.py", "voids", 4 * math.comb(39, 13) / math.comb(52, 13)),
        ("crawl.py", "win", 0.667),  # these two as plain Python plays them with `random`
        ("brains.py", "busts", 2.87),
    ],
)
def test_a_longer_first_draft(name, column, mean):
    (game,) = oddsmith.load_plugin(DRAFTS / name)
    games.same_rows(oddsmith.load(game.name), 50)
    assert oddsmith.simulate(game.name, 30_000)[column].mean() == pytest.approx(mean, rel=0.02, abs=0.005)


def test_the_tutorials_skirmish(tmp_path):
    section = (ROOT / "docs" / "own-game.md").read_text("utf-8").split("## A second game")[1]
    (tmp_path / "skirmish.py").write_text(re.search(r"```py\n(.*?)```", section, re.DOTALL)[1])
    oddsmith.load_plugin(tmp_path / "skirmish.py")
    assert 0.2 < games.same_rows(oddsmith.load("skirmish"))["win"].mean() < 0.9
    assert "the hero hits goblin 1 for" in str(oddsmith.replay("skirmish"))


CARDS = """
    class Suit(enum.Enum):
        CLUBS = "clubs"
        HEARTS = "hearts"

    class Card(Fixed):
        rank: int
        suit: Suit

    DECK = [Card(rank, suit) for rank in range(6) for suit in Suit]
    WEAPONS = {"sword": {"bonus": 3}, "axe": {"bonus": 4}}

    class Game(Game):
        led: Annotated[Suit, Column("the suit that is led")] = Suit.CLUBS

        @property
        def weakest(self):
            return min(self.pieces, key=lambda piece: piece.hp)

    def fill(game, hand):
        hand.append(d6(game))

    def wound(game, piece):
        piece.hp -= d6(game)
        return f"{piece.name} is hurt"

    def cascade(game, depth):
        return d6(game) + cascade(game, depth - 1) if depth else 0
"""
CARD_PLAY = """
    deck, hands = list(DECK), [[] for _ in range(3)]
    shuffle(game, deck)
    for place, card in enumerate(deck):
        hands[place % 3].append(card)
    best = max(hands[0], key=lambda card: (card.rank, card.suit is Suit.HEARTS))
    hands[0].remove(best)
    game.led = best.suit
    match game.led:
        case Suit.CLUBS: game.score = sum(card.rank for card in hands[0])
        case Suit.HEARTS: game.score = 100 * len({card.rank for card in hands[1]})
    faces: list[int] = []
    fill(game, faces)
    seen, halves, least = [], [1], float("inf")
    for _ in range(3):
        game.score += sum(place * face for place, face in enumerate(seen))
        seen.append(d6(game))
        halves.append(seen[-1] / 2)
        least = min(least, halves[-1])
    by_parity = {}
    for piece in game.pieces:
        piece.hp -= d6(game)
        by_parity.setdefault(piece.hp % 2, []).append(piece)
    game.share = least + sum(halves) + max(len(group) for group in by_parity.values()) + cascade(game, 3)
    game.score += 1000 * (game.weakest.hp + faces[0] + WEAPONS["axe" if d6(game) > 3 else "sword"]["bonus"])
    note(game, f"{', '.join(piece.name for piece in game.pieces)}: {d6(game)}, { {1: 2} }")
    game.score += d6(game)
"""


def test_cards_enums_and_lists_that_learn_what_they_hold(tmp_path):
    toy = games.load(tmp_path, CARD_PLAY, CARDS)
    rows = games.same_rows(toy)
    assert set(rows["led"]) == {"clubs", "hearts"} and rows["score"].nunique() > 100
    assert re.match(r"a, b, c: \d, \{1: 2\}", str(oddsmith.replay(toy)))


COLLECTIONS = """
    from collections import Counter, deque

    class Piece(Piece):
        marks: set[str] = {"fresh"}

    class Game(Game):
        pieces: list[Piece]

    def step(game, path):
        path.append((d6(game), game.pieces[0]))

    def answer(game, said):
        return said[-1][0] + 1 if said else d6(game)
"""
COLLECTIONS_PLAY = {
    "sets": """
        faces, seen, first = {d6(game) for _ in range(4)}, set(), game.pieces[0]
        same = seen
        for _ in range(4):
            face = d6(game)
            if face not in seen:
                seen.add(face)
        seen |= {1}
        seen -= {2, 3}
        seen.discard(4)
        first.marks.add("hurt" if face > 3 else "fresh")
        game.pieces[1].marks = first.marks - {"fresh"}
        game.score = len(same) + 10 * len(faces & seen) + 100 * max(faces | seen) + 1000 * sorted(faces)[0]
        game.share = (seen <= faces) + 2 * (faces == set(range(1, 4))) + 4 * (not game.pieces[1].marks)
        game.share += 8 * len(first.marks) + 32 * len(game.pieces[2].marks)
    """,
    "counters and deques": """
        tally, rolled = Counter(), Counter(d6(game) for _ in range(5))
        for _ in range(4):
            tally[d6(game)] += 1
        tally.update(rolled)
        tally.update(face for face in game.pile if not tally[face])
        (face, count), line = tally.most_common(1)[0], deque(game.pile)
        line.appendleft(face)
        game.score = line.popleft() + 10 * count + 100 * rolled[6] + 1000 * tally.total() + len(rolled)
        game.share = tally.copy()[7] + max(tally.items())[1]
        game.share += 10 * (3 in tally.keys()) + 20 * ((1, 1) in tally.items())
    """,
    "lists that are handed on empty": """
        path: list[tuple[int, Piece]] = []
        said = []
        for place in range(3):
            step(game, path)
            said.append((answer(game, said), place))
        game.score = said[2][0] + 10 * path[1][0] + path[2][1].hp
    """,
    "what only a note reads": """
        def luck(piece):
            return d6(game)
        total = d6(game)
        total += 2
        luckiest = max(game.pieces, key=luck)
        note(game, "{} has {}.", luckiest, total)
        game.score = d20(game)
    """,
}


@pytest.mark.parametrize("name", COLLECTIONS_PLAY)
def test_it_plays_as_python_does(tmp_path, name):
    assert games.same_rows(games.load(tmp_path, COLLECTIONS_PLAY[name], COLLECTIONS))["score"].nunique() > 15


def test_fields_that_swap_places_in_a_table_of_named_tuples_take_effect(tmp_path):
    before = "from collections import namedtuple\nARMS = [namedtuple('Arm', '{}')(1, 2)]"
    for fields, reach in (("reach harm", 1), ("harm reach", 2)):
        (folder := tmp_path / str(reach)).mkdir()
        toy = games.load(folder, "game.score = ARMS[0].reach", before.format(fields))
        assert games.same_rows(toy, 1)["score"][0] == reach


def test_watching_a_file_load_leaves_its_comprehensions_alone(tmp_path):
    deck = games.load(tmp_path, "game.score = 1", CARDS).simulator.play.__globals__["DECK"]
    assert [card.rank for card in deck] == sorted([*range(6)] * 2)


MAKING = (
    CARDS
    + """
    class Orc(Record):
        name: str
        hp: int = 4
        trump: Card = DECK[3]
        boss: "Orc | None" = None
        scars: list[int] = [1]
        marks: set[str] = set()
        loot: dict[str, int] = {"gold": 2}

        def hurt(self, amount):
            self.hp -= amount
            self.scars.append(amount)

    class Game(Game):
        orcs: list[Orc] = []

    FALLS = Event[Orc, None]("fall", "{actor} falls.")
"""
)
MAKING_PLAY = """
    deck = [Card(rank, suit) for suit in Suit for rank in range(d6(game), 8)]
    deck.remove(Card(suit=Suit.HEARTS, rank=7))
    chief = Orc(hp=d6(game), name="chief" if d6(game) > 3 else "shaman")
    for _ in range(d6(game)):
        game.orcs += [Orc("grunt", sum(d6(game) for _ in range(2)), deck.pop() if deck else DECK[0], chief)]
        game.orcs[0].hurt(d6(game))
        game.orcs[-1].boss.loot["gold"] += 1
        game.orcs[-1].marks.add("new")
    for orc in game.orcs:
        if orc.hp < 1:
            report(game, FALLS, orc)
    game.score = sum(o.hp + 10 * len(o.scars) + 100 * o.trump.rank + o.loot["gold"] for o in game.orcs)
    game.share = chief.loot["gold"] + chief.hp / 8 + 10 * (chief.trump in deck) + 20 * len(chief.marks)
    game.share += 100 * (Orc("a") == Orc("a")) + 200 * (chief.name == "chief")
"""


def test_a_rule_makes_records_that_each_have_their_own_defaults(tmp_path):
    toy = games.load(tmp_path, MAKING_PLAY, MAKING)
    assert games.same_rows(toy)["score"].nunique() > 100
    assert set(oddsmith.events(toy, trials=50)["actor"].dropna()) == {"grunt"}


def test_another_default_of_a_record_that_a_rule_makes_takes_effect(tmp_path):
    for hp in (4, 5):
        (folder := tmp_path / str(hp)).mkdir()
        toy = games.load(folder, "game.score = Orc().hp", f"class Orc(Record):\n    hp: int = {hp}")
        assert games.same_rows(toy, 1)["score"][0] == hp


def test_a_made_record_has_defaults_of_its_fields_types_and_may_lead_to_a_column(tmp_path):
    before = """
        import dataclasses

        class Hero(Record):
            hp: Annotated[int, Column("HP")] = 0

        class Pet(Record):
            owner: Hero
            slots: list[Piece | None] = [None, None]
            odds: dict[str, float] = {"bite": 1}
            path: list[tuple[int, int]] = [(1, 2)]
            age: int = dataclasses.field(default=7, init=False)

        class Game(Game):
            hero: Hero = Hero()
    """
    body = """
        pet = Pet(game.hero)
        pet.slots[0], pet.odds["bite"] = Piece("a"), pet.odds["bite"] / 2
        pet.owner.hp = pet.age + 10 * pet.path[0][1] + 100 * (pet.slots[1] is None)
        game.share = pet.odds["bite"] + Pet(game.hero).odds["bite"]
    """
    rows = games.same_rows(games.load(tmp_path, body, before), 2)
    assert [*rows["hero_hp"], *rows["share"]] == [127, 127, 1.5, 1.5]


def test_a_change_to_a_default_list_or_to_what_is_compared_is_seen(tmp_path):
    def surveyed(compare, step):
        (folder := tmp_path / f"{compare}{step}").mkdir()
        before = f"""
            from dataclasses import field
            SCARS = [1]
            class Orc(Fixed):
                hp: int = field(compare={compare})
                scars: list[int] = SCARS
                path: list[tuple[int, int] | None] = [None, (1, {step})]
        """
        toy = games.load(folder, "game.score = Orc(1) == Orc(2)", before)
        return toy.simulator.play, survey(toy.simulator.play, type(toy.simulator.setup(toy)))

    surveys = dict(surveyed(*each) for each in [(True, 1), (False, 1), (True, 2)])
    assert len({each.digest for each in surveys.values()}) == 3
    play, last = surveys.popitem()
    assert last.holds()
    play.__globals__["SCARS"].append(2)
    assert not last.holds()


def test_an_event_names_a_nameless_record_that_no_field_of_the_trial_holds(tmp_path):
    before = "class Gem(Fixed):\n    worth: int\nRUBY, FIND = Gem(3), Event('find')"
    events = oddsmith.events(games.load(tmp_path, "report(game, FIND, RUBY)", before), trials=1)
    assert list(events["actor"]) == ["gem"]


def test_a_game_that_makes_records_cannot_have_simd_and_plays_quietly_without(tmp_path, capfd):
    before = """
        class Card(Fixed):
            rank: int
        class Game(Trial, simd=True):
            score: Annotated[int, Column("score")] = 0
        def set_up(rules): return Game()
    """
    games.same_rows(games.load(tmp_path, "game.score = Card(d6(game)).rank", before), 40)
    assert "vectorized" not in capfd.readouterr().err


def test_a_replay_tells_a_shuffle_in_a_word_and_the_dice_round_it_in_full(tmp_path):
    body = "d20(game)\nshuffle(game, list(DECK))\nd6(game)\nshuffle(game, [1, 2, 3])\nnote(game, 'Dealt.')"
    told = str(oddsmith.replay(games.load(tmp_path, body, CARDS)))
    assert re.fullmatch(r"Dealt\.  \[d20: \d+, shuffled: 12, d6: \d, d3: \d, d2: \d\]", told)


def test_a_note_that_changes_the_game_is_not_left_out(tmp_path):
    with pytest.raises(Uncompilable, match="in wound: a compiled rule cannot build a text"):
        games.compile_it(games.load(tmp_path, "note(game, wound(game, game.pieces[0]))", CARDS))


def test_a_rule_with_no_source_keeps_its_comprehensions(tmp_path):
    body = "game.score = sorted([d6(game) for _ in range(4)], key=lambda face: -face)[1]"
    toy = games.load(tmp_path, body)
    (tmp_path / "toy.py").unlink()
    linecache.clearcache()
    assert games.same_rows(toy)["score"].nunique() > 4


def test_a_file_that_was_edited_after_it_was_loaded_is_not_taken_for_its_source(tmp_path):
    toy = games.load(tmp_path, "game.score = sum([d6(game) + 11 for _ in range(2)])")
    games.write(tmp_path, "game.score = sum([d6(game) - 11 for _ in range(2)])")
    linecache.clearcache()
    assert games.same_rows(toy)["score"].min() > 0


@pytest.mark.parametrize(
    ("body", "before", "change"),
    [
        ("game.score = PRICES['a']", "PRICES = {'a': 1}", "PRICES['a'] = 2"),
        (
            "game.score = game.pieces[0].worth()",
            "Piece.worth = lambda self: 1",
            "Piece.worth = lambda self: 2",
        ),
    ],
)
def test_a_table_or_a_method_that_is_changed_in_place_takes_effect(tmp_path, body, before, change):
    toy = games.load(tmp_path, body, before)
    scores = [games.same_rows(toy, 1)["score"][0]]
    exec(compile(change, "cell", "exec"), toy.simulator.play.__globals__)
    assert [*scores, games.same_rows(toy, 1)["score"][0]] == [1, 2]


def test_a_table_is_part_of_a_fingerprint_only_if_a_rule_reads_it(tmp_path):
    for body, is_read in (("game.score = d6(game)", False), ("game.score = game.rules.prices['a']", True)):
        cheap = games.load(tmp_path, body).set({"prices.a": 1})
        dear = cheap.set({"prices.a": 2})
        assert (fingerprint(cheap) != fingerprint(dear)) == is_read
        assert (("prices", "a") not in unread_entries(cheap)) == is_read


def test_each_record_has_its_own_copy_of_a_default():
    class Hand(Record):
        cards: list[list[int]] = [[]]
        marks: dict[str, int] = {}
        spare: list[int] = room(5)

    one, other = Hand(), Hand()
    one.cards[0].append(1)
    one.marks["a"] = 1
    assert (other.cards, other.marks, other.spare.capacity) == ([[]], {}, 5)


@pytest.mark.parametrize(
    ("written", "parts"),
    [("2d6+3", (2, 6, 3)), ("4d8kh3-1", (4, 8, -1)), ("d4+2d4", (3, 4, 0)), (7, (0, 0, 7))],
)
def test_dice_show_their_parts(written, parts):
    rolled = dice(written)
    assert (rolled.count, rolled.sides, rolled.modifier) == parts
