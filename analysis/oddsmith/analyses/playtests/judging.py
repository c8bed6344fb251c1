"""Holds a sheet's games against a scenario, and against the other readings of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ...stats.agreement import Fit, Yardstick
from ...stats.likelihood import ODDS, Likelihoods, Numbers
from .readings import MAX_READINGS, Notes, Scribe, WayOfPlaying, as_meant, bounds_of

POOL = 3
"""The scenario plays so many times its trials again, to draw sheets from."""
CLEARLY = 3
"""A reading fits clearly better than another if it is so many times as likely."""
SURE = 0.9
"""With this chance, a reading has been told from the others."""
MOST_CHANGES = 3
UNSEEN = 0.05
"""A reading is not weighed if it would change fewer games of the sheet than this."""


@dataclass(frozen=True)
class Judgement:
    """On one reading."""

    reading: WayOfPlaying
    trials: Notes
    yardstick: Yardstick
    fit: Fit
    impossible: NDArray[np.bool_]
    """The values that its rules cannot give."""

    @property
    def agrees(self) -> bool:
        return self.fit.agrees and not self.impossible.any()


@dataclass(frozen=True)
class Contender:
    reading: WayOfPlaying
    chance: float
    games: float
    """So many would usually tell it from the likeliest."""


class Need(NamedTuple):
    games: int
    is_ample: bool
    """They would tell the readings apart four times in five; otherwise, as often as not."""


class Judge:
    """It has played the readings, and can judge any sheet with those columns and up to so many `games`."""

    def __init__(self, scribe: Scribe, readings: Sequence[WayOfPlaying], trials: int, games: int) -> None:
        self.scribe, self.count, self.own = scribe, trials, readings[0]
        self.played = scribe.play(dict.fromkeys(readings, trials) | {self.own: (1 + POOL) * trials})
        own = self.played[self.own].values
        changed = {each: (self._sample(each) != own[:trials]).any(axis=1).mean() for each in readings[1:]}
        self.unseen = [each for each, share in changed.items() if share * games < UNSEEN]
        self.singles = [each for each in readings if each not in self.unseen]
        self._likelihoods = Likelihoods([self._sample(each) for each in self.singles])
        self._latest = self.singles, self._likelihoods
        self._bounds: dict[WayOfPlaying, tuple[Numbers, Numbers]] = {}
        self._yardstick = self._yardstick_of(own, trials)

    def as_meant(self, games: Numbers) -> Numbers:
        meant = games.copy()
        for at, metric in enumerate(self.scribe.metrics):
            if metric.kind == "float":
                possible = np.concatenate([each.values[:, at] for each in self.played.values()])
                meant[:, at] = as_meant(games[:, at], possible)
        return meant

    def _sample(self, reading: WayOfPlaying) -> Numbers:
        return self.played[reading].values[: self.count]

    def _yardstick_of(self, values: Numbers, measuring: int) -> Yardstick:
        names = [at for at, metric in enumerate(self.scribe.metrics) if metric.kind == "text"]
        return Yardstick(values[:measuring], values[measuring:], names)

    def verdict(self, games: Numbers, reading: WayOfPlaying | None = None) -> Judgement:
        """On the scenario; or on a reading that was picked for fitting, and so is judged with no rivals."""
        trials = self.played[reading or self.own]
        if reading in (None, self.own):
            yardstick, rivals = self._yardstick, self._likelihoods if self.singles[1:] else None
        else:
            yardstick, rivals = self._yardstick_of(trials.values, self.count // 3), None
        # A real game that goes on past a cap has reached it.
        fit = yardstick.fit(np.minimum(games, trials.caps), self.scribe.seed, rivals)
        return Judgement(
            reading or self.own, trials, yardstick, fit, self._impossible(games, reading or self.own)
        )

    def _impossible(self, games: Numbers, reading: WayOfPlaying) -> NDArray[np.bool_]:
        trials = self.played[reading]
        if reading not in self._bounds:
            self._bounds[reading] = bounds_of(trials, self.scribe.places)
        least, most = self._bounds[reading]
        return np.asarray((games < least) | (np.minimum(games, trials.caps) > most))

    def weigh(self, games: Numbers) -> list[Contender]:
        """The likeliest first. While a change surely helps, each other change is tried on top of it. If
        that explains nothing, all pairs are tried, since two changes may hide each other."""
        tried, last = self.singles, self.own
        weighed = self.weighed_among(games, tried)
        while (
            len(last.changes) < MOST_CHANGES - 1 and (best := clearly_better(weighed, last, ODDS)) is not last
        ):
            tried, last = self._with_more(tried, [best]), best
            weighed = self.weighed_among(games, tried)
        nearest = self.verdict(games, weighed[0].reading)
        if not (nearest.agrees or nearest.impossible.any()):
            weighed = self.weighed_among(games, self._with_more(tried, self.singles[1:]))
        return weighed

    def _with_more(self, tried: list[WayOfPlaying], bases: Sequence[WayOfPlaying]) -> list[WayOfPlaying]:
        """And each of the bases with one change more, if there is room for them all."""
        known = {each.key: each for each in self.played}
        made = {
            each.key: known.get(each.key, each) for base in bases for each in base.with_each(self.singles)
        }
        more = [each for each in made.values() if each not in tried]
        if len(more) > MAX_READINGS or not self.scribe.has_room((len(tried) + len(more)) * self.count):
            return tried
        self.played |= self.scribe.play({each: self.count for each in more if each not in self.played})
        return [*tried, *more]

    def weighed_among(self, games: Numbers, readings: list[WayOfPlaying]) -> list[Contender]:
        likelihoods = self._likelihoods
        if readings != self.singles:
            likelihoods = Likelihoods([self._sample(each) for each in readings])
        self._latest = readings, likelihoods
        evidence = likelihoods.of(games) + np.log([each.prior for each in readings])
        slips = np.array([self._impossible(games, each).sum() for each in readings])
        chances = softmax(np.where(slips > slips.min(), -np.inf, evidence))
        needed = likelihoods.games_to_tell(games, int(chances.argmax()))
        return sorted(map(Contender, readings, chances.tolist(), needed), key=lambda each: -each.chance)

    def games_needed(self, games: Numbers, weighed: Sequence[Contender], most: int) -> Need | None:
        """In all, to be sure of one of the readings that were weighed last, whichever is played. None if
        these games are enough, or if the most would not be."""
        if weighed[0].chance >= SURE:
            return None
        chances = {each.reading: each.chance for each in weighed}
        readings, likelihoods = self._latest
        ordered, need = np.array([chances[each] for each in readings]), None
        for count, share in likelihoods.prospects(games, ordered, SURE, most):
            if share >= 0.8:
                return Need(count, is_ample=True)
            if share >= 0.5 and not need:
                need = Need(count, is_ample=False)
        return need


def clearly_better(weighed: Sequence[Contender], than: WayOfPlaying, odds: float = CLEARLY) -> WayOfPlaying:
    """The likeliest reading, if it fits clearly better than that one; otherwise that one."""
    chance = next(each.chance for each in weighed if each.reading is than)
    return weighed[0].reading if weighed[0].chance >= odds * chance else than
