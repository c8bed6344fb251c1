"""The bookkeeping of lists, so that a game's rules need not do it. None of it makes a new list.

A `key` or a `wanted` is a rule or a lambda.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import field
from typing import Any, Generic, Protocol, TypeVar

from .bits import highest_bit, lowest_bit, u64
from .records import Record, T, rule

_PAST_THE_END = _UNKNOWN = 2**62


@rule
def keep(items: list[T], wanted: Callable[[T], bool]) -> None:
    """Drop the items that are not wanted. Each is asked once, in order."""
    kept = 0
    for item in items:
        items[kept] = item
        kept += bool(wanted(item))
    for _ in range(len(items) - kept):
        items.pop()


@rule
def shortlist(items: Iterable[T], key: Callable[[T], float], count: int, into: list[T]) -> None:
    """Make `into` the `count` least of the items, least first. Ties keep their order."""
    into.clear()
    for item in items:
        place = len(into)
        while place > 0 and key(item) < key(into[place - 1]):
            place -= 1
        if place < count:
            if len(into) == count:
                into.pop()
            into.insert(place, item)


class Search(Record):
    """Where `least` left off."""

    place: int = _PAST_THE_END
    lowest: int = _UNKNOWN


@rule
def least(items: Sequence[T], key: Callable[[T], int], search: Search) -> T:
    """`min(items, key=key)` for a long list that is asked again and again: it goes on from its last answer.

    Keys may rise meanwhile. If one falls, or an item is moved or dropped, `restart` the search. So too
    if an item is added with a key below the last answer's.
    """
    for place in range(search.place, len(items)):
        if key(items[place]) == search.lowest:
            search.place = place
            return items[place]
    found, lowest = 0, key(items[0])
    for place, item in enumerate(items):
        value = key(item)
        if value < lowest:
            found, lowest = place, value
    search.place, search.lowest = found, lowest
    return items[found]


@rule
def restart(search: Search, lowest: int = _UNKNOWN) -> None:
    """If you know that no key is below `lowest`, saying so can spare a look through the list."""
    search.place, search.lowest = _PAST_THE_END if lowest == _UNKNOWN else 0, lowest


class Pool(Record, Generic[T]):
    """Spare records, made in the setup, for whatever arrives during a trial."""

    records: tuple[T, ...]
    taken: int = 0


@rule
def take(pool: Pool[T]) -> T:
    """The next spare record. After a `restock`, it is as its last use left it."""
    if pool.taken == len(pool.records):
        raise ValueError("a Pool has no record left. Give it more in the setup")
    pool.taken += 1
    return pool.records[pool.taken - 1]


@rule
def restock(pool: Pool[T]) -> None:
    """Make every record a spare again."""
    pool.taken = 0


class _Queued(Protocol):
    behind: Any


Q = TypeVar("Q", bound=_Queued)


class Queue(Record, Generic[Q]):
    """Records one behind another, for a `for` to go through. Each has a field `behind: "Unit | None"`.

    A list needs room for all that might join it, which every trial pays for. A queue needs none.
    """

    first: Q | None = None
    last: Q | None = None

    def __iter__(self) -> Iterator[Q]:
        following = self.first
        while following is not None:
            item, following = following, following.behind
            yield item


@rule
def join(queue: Queue[Q], item: Q) -> None:
    """A record that is in no queue goes to the back of this one."""
    if item.behind is not None or queue.last == item:
        raise ValueError("the record is in a Queue already. It must leave that first")
    if queue.last is None:
        queue.first = item
    else:
        queue.last.behind = item
    queue.last = item


@rule
def leave(queue: Queue[Q], item: Q) -> None:
    ahead = None
    for each in queue:
        if each == item:
            if ahead is None:
                queue.first = item.behind
            else:
                ahead.behind = item.behind
            if queue.last == item:
                queue.last = ahead
            item.behind = None
            return
        ahead = each
    raise ValueError("the record is not in the Queue")


class _Placed(Protocol):
    place: int


P = TypeVar("P", bound=_Placed)


class Subset(Record, Generic[P]):
    """Some of its `records`, at first none, for a `for` to go through in their order. Each has a field
    `place: int`, its index among them.

    A loop costs nothing for those that are left out, and members may come and go while it runs.
    """

    records: tuple[P, ...]
    bits: list[int] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if any(record.place != place for place, record in enumerate(self.records)):
            raise ValueError("each record of a Subset must have its index among them as its `place`")
        self.bits = [0] * (len(self.records) // 64 + 1)

    def __iter__(self) -> Iterator[P]:
        member = member_after(self, -1)
        while member is not None:
            yield member
            member = member_after(self, member.place)


@rule
def include(subset: Subset[P], item: P) -> None:
    word = _word_of(subset, item)
    subset.bits[word] = u64(subset.bits[word]) | u64(1) << u64(item.place & 63)


@rule
def exclude(subset: Subset[P], item: P) -> None:
    word = _word_of(subset, item)
    subset.bits[word] = u64(subset.bits[word]) & ~(u64(1) << u64(item.place & 63))


@rule
def _word_of(subset: Subset[P], item: P) -> int:
    if not (0 <= item.place < len(subset.records) and subset.records[item.place] is item):
        raise ValueError("the record is not at its `place` among those of the Subset")
    return item.place >> 6


@rule
def member_after(subset: Subset[P], place: int) -> P | None:
    """The first member with a higher place."""
    first = max(place + 1, 0)
    word, wanted = first >> 6, u64(u64(-1) << u64(first & 63))
    while word < len(subset.bits):
        bits = u64(subset.bits[word]) & wanted
        if bits:
            return subset.records[64 * word + lowest_bit(bits)]
        word, wanted = word + 1, u64(-1)
    return None


@rule
def member_before(subset: Subset[P], place: int) -> P | None:
    """The last member with a lower place."""
    last = min(place, len(subset.records)) - 1
    word, wanted = last >> 6, u64(-1) >> u64(63 - (last & 63))
    while word >= 0:
        bits = u64(subset.bits[word]) & wanted
        if bits:
            return subset.records[64 * word + highest_bit(bits)]
        word, wanted = word - 1, u64(-1)
    return None


class _Ranked(Protocol):
    rank: int


R = TypeVar("R", bound=_Ranked)


@rule
def rerank(items: list[R], key: Callable[[R], Any], item: R) -> None:
    """Keep the least of a very long list first, as a binary heap. Each record has a field `rank: int`.

    Call it when `item` has been put at `items[item.rank]`, or its key has changed.
    """
    place, value = item.rank, key(item)
    while True:
        other = (place - 1) // 2
        if place == 0 or not value < key(items[other]):
            other = 2 * place + 1
            if other + 1 < len(items) and key(items[other + 1]) < key(items[other]):
                other += 1
            if other >= len(items) or not key(items[other]) < value:
                break
        items[place] = items[other]
        items[place].rank = place
        place = other
    items[place], item.rank = item, place
