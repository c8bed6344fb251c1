"""The containers against Python's own lists, and compiled against uncompiled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsmith
from oddsmith_sim.engine import (
    Pool,
    Queue,
    Record,
    RuleError,
    Search,
    Subset,
    exclude,
    include,
    join,
    keep,
    least,
    leave,
    member_after,
    member_before,
    rerank,
    restart,
    restock,
    shortlist,
    take,
)

SIZES = st.lists(st.integers(0, 5), min_size=1, max_size=20)
PLACES = st.integers(0, 100)


class Card(Record):
    size: int
    rank: int = 0
    place: int = 0
    behind: "Card | None" = None


def size(card):
    return card.size


@given(st.lists(st.integers(0, 5)))
def test_keep_asks_each_once_in_order(numbers):
    kept, asked = list(numbers), []
    keep(kept, lambda n: asked.append(n) or n % 3)
    assert (kept, asked) == ([n for n in numbers if n % 3], numbers)


@given(SIZES, st.integers(0, 25))
def test_a_shortlist_is_the_start_of_a_stable_sort(sizes, count):
    cards, into = list(map(Card, sizes)), [Card(-1)]
    shortlist(cards, size, count, into)
    assert into == sorted(cards, key=size)[:count]


@given(SIZES, st.lists(st.tuples(PLACES, st.integers(-2, 3))))
def test_least_is_min_while_keys_rise_and_after_a_restart(sizes, changes):
    cards, search = list(map(Card, sizes)), Search()
    for place, change in changes:
        assert least(cards, size, search) is min(cards, key=size)
        cards[place % len(cards)].size += change
        if change < 0:
            restart(search)


@given(SIZES, st.integers(0, 3))
def test_a_restart_may_say_that_no_key_is_below_some_number(sizes, slack):
    cards, search = list(map(Card, sizes)), Search(place=len(sizes), lowest=9)
    restart(search, min(sizes) - slack)
    assert least(cards, size, search) is min(cards, key=size)


def test_least_goes_on_from_its_last_answer():
    cards, search, looks = [Card(0) for _ in range(1000)], Search(), []
    for _ in cards:
        least(cards, lambda card: looks.append(card) or card.size, search).size = 1
    assert len(looks) < 3 * len(cards)


@given(st.lists(st.tuples(st.booleans(), PLACES, st.integers(0, 20))))
def test_rerank_keeps_the_least_first(changes):
    cards = []
    for is_new, place, value in changes:
        if is_new or not cards:
            cards.append(card := Card(value, rank=len(cards)))
        else:
            (card := cards[place % len(cards)]).size = value
        rerank(cards, size, card)
        assert cards[0].size == min(map(size, cards))
        assert [card.rank for card in cards] == list(range(len(cards)))


def test_a_pool_gives_each_record_once_until_it_is_restocked():
    pool = Pool((Card(1), Card(2)))
    assert (take(pool), take(pool)) == pool.records
    with pytest.raises(ValueError, match="no record left"):
        take(pool)
    restock(pool)
    assert take(pool) is pool.records[0]


@given(st.lists(st.integers(0, 4)))
def test_a_queue_is_in_the_order_of_joining(moves):
    cards, queue, plain = [Card(n) for n in range(5)], Queue(), []
    for card in (cards[n] for n in moves):
        right, wrong, change = (leave, join, plain.remove) if card in plain else (join, leave, plain.append)
        with pytest.raises(ValueError, match="Queue"):
            wrong(queue, card)
        right(queue, card)
        change(card)
        assert list(queue) == plain


@given(st.sampled_from([1, 63, 64, 65, 128, 200]), st.lists(st.integers(0, 199)), st.integers(-70, 270))
def test_a_subset_is_a_set_in_the_order_of_its_records(count, moves, place):
    cards = tuple(Card(0, place=n) for n in range(count))
    subset, places = Subset(cards), set()
    for n in (move % count for move in moves):
        (exclude if n in places else include)(subset, cards[n])
        places ^= {n}
    members = [cards[n] for n in sorted(places)]
    assert list(subset) == members
    assert member_after(subset, place) is next((card for card in members if card.place > place), None)
    assert member_before(subset, place) is next((card for card in members[::-1] if card.place < place), None)


def test_a_subset_refuses_a_record_that_is_not_at_its_place():
    with pytest.raises(ValueError, match="place"):
        Subset((Card(1), Card(2)))
    for change in (include, exclude):
        with pytest.raises(ValueError, match="place"):
            change(Subset((Card(1),)), Card(2))


GAME = """
from typing import Annotated
from oddsmith_sim.engine import *

class Rules(Scenario):
    arrivals: int = number(6, 0, 9, "orcs that arrive")

class Gate(Record):
    waiting: Queue["Orc"]

class Orc(Record):
    name: str
    hp: Annotated[int, Column("{}'s HP")] = 0
    rank: int = 0
    behind: "Orc | None" = None

class Post(Record):
    place: int

class Siege(Trial):
    rules: Rules
    manned: Subset[Post]
    spare: Pool[Orc]
    gate: Gate
    search: Search
    ranked: list[Orc]
    few: list[Orc]
    story: Annotated[int, Column("a digest of all that was found")] = 0

def set_up(rules):
    posts = Subset(tuple(map(Post, range(192))))
    return Siege(rules, posts, Pool(tuple(map(Orc, "abcdef"))), Gate(Queue()), Search(), room(6), room(3))

@rule
def hp_of(orc):
    return orc.hp

@rule
def add(siege, orc):
    siege.story = (7 * siege.story + 6 * orc.hp + orc.rank) % 1_000_003

@rule
def patrol(siege):
    posts = siege.manned.records
    for _ in range(d6(siege) - 1):
        include(siege.manned, posts[(64 * pick(siege, 3) + pick(siege, 4) - 2) % 192])
    for post in siege.manned:
        include(siege.manned, posts[pick(siege, 192)])
        exclude(siege.manned, posts[(post.place + d6(siege) - 2) % 192])
        siege.story = (7 * siege.story + post.place) % 1_000_003
    place = pick(siege, 200) - 4
    for near in (member_before(siege.manned, place), member_after(siege.manned, place)):
        siege.story = 2 * siege.story + (0 if near is None else near.place + 1)

@rule
def play(siege):
    patrol(siege)
    liked = d6(siege)
    for _ in range(siege.rules.arrivals):
        orc = take(siege.spare)
        orc.hp, orc.rank = d6(siege), len(siege.ranked)
        siege.ranked.append(orc)
        rerank(siege.ranked, lambda each: (-each.hp, each.hp == liked), orc)
        join(siege.gate.waiting, orc)
    leave(siege.gate.waiting, min(siege.ranked, key=lambda each: abs(each.hp - liked)))
    add(siege, max(siege.gate.waiting, key=hp_of))
    for orc in siege.gate.waiting:
        add(siege, orc)
        least(siege.ranked, hp_of, siege.search).hp += 1
    keep(siege.ranked, lambda each: each.hp != liked)
    shortlist(siege.ranked, hp_of, 3, into=siege.few)
    for orc in siege.few:
        add(siege, orc)
    if siege.ranked:
        restart(siege.search)
        add(siege, least(siege.ranked, hp_of, siege.search))
        restart(siege.search, 1)
        add(siege, least(siege.ranked, hp_of, siege.search))
    restock(siege.spare)
    add(siege, take(siege.spare))

SIEGE = Simulator("siege", Rules, set_up, play)
"""


def test_compiled_they_give_the_same_rows_and_stop_at_the_designers_line(tmp_path):
    (tmp_path / "siege.py").write_text(GAME)
    oddsmith.load_plugin(tmp_path / "siege.py")
    siege = oddsmith.load("siege")
    rows = oddsmith.simulate(siege, 300)
    assert rows.equals(oddsmith.simulate(siege, 300, compiled=False))
    assert rows["story"].nunique() > 250 and rows["f_hp"].min() > 0
    for arrivals, problem in ((7, r"(?s)no record left.*take\(siege.spare\)"), (0, r"(?s)empty.*min\(siege")):
        with pytest.raises(RuleError, match=problem):
            oddsmith.simulate(siege.set({"arrivals": arrivals}), 10)
