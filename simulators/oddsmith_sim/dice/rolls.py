"""Rolling dice. A trial's luck depends on the seed and its number alone, and each action has its own."""

from typing import Any

from ..rules import DIE_BY_DIE, T, Trial, mix, rekeyed, rule, scratch, totalled, u64, witnessed
from .notation import Dice
from .terms import Term

Key = int | str
_FAR = 2**40


@rule
def deal(trial: Trial, seed: int, number: int) -> None:
    """Give a trial its luck."""
    trial.luck = mix(u64(mix(u64(u64(seed) + u64(1))) + u64(number) * u64(0x9E3779B97F4A7C15)))
    trial.stream = trial.luck


@rule
def fresh_luck(trial: Trial, which: int) -> int:
    """One of any number of other lucks, with which a trial can be played on from some moment."""
    return mix(
        u64(mix(u64(u64(trial.luck) + u64(0x632BE59BD9B4E019))) + u64(which) * u64(0x9E3779B97F4A7C15))
    )


@rule
def rekey(trial: Trial, action: Key, when: Key = 0, who: Key = 0, which: Key = 0) -> None:
    """Start the dice of one action, such as `rekey(fight, "attack", turn, pc.name)`.

    The same keys give the same dice, so two similar scenarios share their luck. For that reason no two
    actions of one trial may have the same keys.
    """
    keys = joined_keys(action, when, who, which)
    trial.stream = mix(u64(u64(trial.luck) + keys + u64(0x589965CC75374CC3)))
    rekeyed(trial, action, when, who, which)


@rule
def joined_keys(action: Key, when: Key, who: Key, which: Key) -> int:
    return u64(
        u64(action) * u64(0xD6E8FEB86659FD93)
        + u64(when) * u64(0xA0761D6478BD642F)
        + u64(who) * u64(0xE7037ED1A0B428DB)
        + u64(which) * u64(0x8EBC6AF09C88C6E3)
    )


@rule
def _draw(trial: Trial) -> int:
    """32 random bits. Each action starts from a full hash, so one congruential step a die is enough."""
    stream = u64(u64(trial.stream) * u64(0xD1342543DE82EF95) + u64(1))
    trial.stream = stream
    return int(stream >> u64(32))


@rule
def _face(trial: Trial, sides: int) -> int:
    """There is no rejection loop: a face's chance is off by less than 1 in 4 billion."""
    if not 0 < sides < 2**31:
        raise ValueError("a die needs from 1 to 2,147,483,647 sides")
    return (_draw(trial) * sides >> 32) + 1


@rule
def die(trial: Trial, sides: int) -> int:
    return witnessed(trial, sides, _face(trial, sides))


@rule
def die_if(trial: Trial, wanted: bool, sides: int) -> int:
    """A die if it is wanted, else 0. Its luck is spent either way, so SIMD lanes need no branch."""
    face = _face(trial, sides)
    return witnessed(trial, sides, face) if wanted else 0


@rule
def d6(trial: Trial) -> int:
    return die(trial, 6)


@rule
def two_d6(trial: Trial) -> int:
    return die(trial, 6) + die(trial, 6)


@rule
def d20(trial: Trial) -> int:
    return die(trial, 20)


@rule
def pick(trial: Trial, count: int) -> int:
    """A random position among `count`, from 0."""
    return die(trial, count) - 1


@rule
def shuffle(trial: Trial, items: list[T]) -> None:
    """Put a list in a random order; every order is as likely."""
    for place in range(len(items) - 1, 0, -1):
        other = pick(trial, place + 1)
        items[place], items[other] = items[other], items[place]


@rule
def uniform(trial: Trial) -> float:
    """A number from 0 up to, but never, 1."""
    return witnessed(trial, 0, _draw(trial) * 2.0**-32)


@rule
def chance(trial: Trial, probability: float) -> bool:
    return uniform(trial) < probability


@rule(inline=True)
def roll(trial: Trial, dice: Dice) -> int:
    """The total of a dice expression."""
    total = totalled(trial, dice)  # for exact odds, all the dice at once
    return _total(trial, dice, None) if total == DIE_BY_DIE else total


@rule
def roll_openly(trial: Trial, dice: Dice) -> int:
    """As `roll`, on a trial that has the fields `natural`, `highest_die` and `lowest_die`, all cleared to 0.

    The dice that count are added to `natural`, and the highest and the lowest of them are noted.
    """
    return _total(trial, dice, trial)


@rule
def die_openly(trial: Trial, sides: int) -> int:
    return _noted(trial, die(trial, sides))


@rule
def roll_count(trial: Trial, dice: Dice) -> int:
    """A number of things: a roll below 0 is 0."""
    return max(0, roll(trial, dice))


@rule(inline=True)
def _total(trial: Trial, dice: Dice, tray: Any) -> int:
    """`tray` notes the dice that count. Where it is None, that is not even compiled."""
    if dice.pair:  # the commonest roll, spared the loops
        return _noted(tray, die(trial, dice.pair)) + _noted(tray, die(trial, dice.pair)) + dice.constant
    if dice.single:
        return _noted(tray, die(trial, dice.single)) + dice.constant
    return _added(trial, dice, tray)


@rule(inline=False)
def _added(trial: Trial, dice: Dice, tray: Any) -> int:
    """Apart from `_total`, which is copied into every rule that rolls."""
    if not dice.only_adds:
        return _modified(trial, dice, tray)
    total = dice.constant
    for term in dice.terms:
        for _ in range(term.count):
            total += term.times * _noted(tray, die(trial, term.sides))
    return total


@rule
def _noted(tray: Any, face: int) -> int:
    if tray is not None:
        tray.natural += face
        tray.highest_die = max(tray.highest_die, face)
        tray.lowest_die = min(tray.lowest_die, face) if tray.lowest_die else face
    return face


# The rarer rolls. Every game compiles them, so they stay out of line, and all but the first know no tray.
# They note the dice that count in the last three numbers of `seen`: their sum, the highest and the lowest.


@rule(inline=False)
def _modified(trial: Trial, dice: Dice, tray: Any) -> int:
    total, seen = dice.constant, scratch()
    _start_seeing(seen)
    for term in dice.terms:
        total += term.times * (_best(trial, term, seen) if len(term.options) else _pool(trial, term, seen))
    if tray is not None and seen[1] >= seen[2]:  # else a plain number was the best option
        tray.natural += seen[0]
        tray.highest_die = max(tray.highest_die, seen[1]) if tray.highest_die else seen[1]
        tray.lowest_die = min(tray.lowest_die, seen[2]) if tray.lowest_die else seen[2]
    return total


@rule(inline=False)
def _start_seeing(seen: list[int]) -> None:
    for start in (0, -_FAR, _FAR):
        seen.append(start)


@rule(inline=False)
def _see(seen: list[int], natural: int, highest: int, lowest: int) -> None:
    seen[-3] += natural
    seen[-2] = max(seen[-2], highest)
    seen[-1] = min(seen[-1], lowest)


@rule(inline=False)
def _best(trial: Trial, term: Term, seen: list[int]) -> int:
    """Of options that tie, the first is kept."""
    totals, own = scratch(), scratch()
    for option in term.options:
        _start_seeing(own)
        total = option.constant
        for each in option.terms:
            total += each.times * _pool(trial, each, own)
        totals.append(total)
    total = 0
    for _ in range(term.keep):
        place = _best_place(totals, term.highest)
        total += totals[place]
        totals[place] = -_FAR if term.highest else _FAR
        _see(seen, own[3 * place], own[3 * place + 1], own[3 * place + 2])
    return total


@rule(inline=False)
def _best_place(values: list[int], highest: bool) -> int:
    best = 0
    for place in range(1, len(values)):
        if values[place] > values[best] if highest else values[place] < values[best]:
            best = place
    return best


@rule(inline=False)
def _pool(trial: Trial, term: Term, seen: list[int]) -> int:
    total, values = 0, scratch()
    for _ in range(term.count):
        value = explosions = 0
        while True:
            face = _throw(trial, term)
            value += face
            is_last = explosions == term.explosions or face < term.explodes_from
            if term.keep == term.count and (is_last or term.success_to):  # each explosion may succeed
                total += _worth(term, value, seen)
                value = 0
            if is_last:
                break
            explosions += 1
        if term.keep < term.count:
            values.append(value)
    for _ in range(min(term.keep, len(values))):
        place = _best_place(values, term.highest)
        total += _worth(term, values[place], seen)
        values[place] = -_FAR if term.highest else _FAR
    return total


@rule
def _throw(trial: Trial, term: Term) -> int:
    if term.d66:
        return 10 * d6(trial) + d6(trial)
    is_first = True
    while True:
        face = die(trial, term.sides)
        if not (term.reroll_from <= face <= term.reroll_to and (is_first or term.rerolls_again)):
            return face - 2 if term.fate else min(max(face, term.least_face), term.most_face)
        is_first = False


@rule
def _worth(term: Term, value: int, seen: list[int]) -> int:
    _see(seen, value, value, value)
    return int(term.success_from <= value <= term.success_to) if term.success_to else value
