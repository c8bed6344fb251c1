"""Plays the trials of a story, and keeps only summaries, which can be merged."""

import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oddsmith_sim.engine import Listener, Log, RuleError
from oddsmith_sim.rules import END, SCENE, TURN, Columns, column_field

from ...execution.counts import shared_out
from ...execution.progress import showing_progress
from ...execution.workers import Workers, batches
from ...stats.histograms import Histogram
from ...stats.intervals import Tally
from ...stats.timeouts import Timeouts
from .outline import Counted, StoryOutline

MOST_SCENES = 100
"""The last of them takes in any that come after it."""
MOST_TURNS = 300
"""Of a scene, for which strengths are kept."""
CANDIDATES = 4096
"""The trials among which examples are picked."""
_PILOT, _JOB_EVENTS, _JOB_TRIALS = 16, 250_000, 4096

Key = tuple[Any, ...]
Summed = TypeVar("Summed", Tally, Histogram)


@dataclass
class Chronicle:
    late: Timeouts = field(default_factory=Timeouts)
    events: int = 0
    tallies: dict[Key, Tally] = field(default_factory=dict)
    """Each is of the trials to which it applies: those that reach a scene, or that have such an event."""
    histograms: dict[Key, Histogram] = field(default_factory=dict)
    candidates: dict[str, NDArray[Any]] = field(default_factory=dict)
    """Of the first trials: their `length`, whether they are `won`, and their `margin`."""

    @property
    def trials(self) -> int:
        return self.late.trials

    def overall(self, *key: Any) -> Tally:
        """With a 0 for every other trial."""
        tally = self.tallies.get(key, Tally())
        return tally + Tally(self.trials - tally.count, 0.0, 0.0, 0.0, 0.0)

    def add(self, other: "Chronicle") -> None:
        self.late, self.events = self.late.plus(other.late), self.events + other.events
        _merge(self.tallies, other.tallies)
        _merge(self.histograms, other.histograms)
        for name, values in other.candidates.items():
            self.candidates[name] = np.concatenate([self.candidates.get(name, values[:0]), values])


def _merge(into: dict[Key, Summed], more: dict[Key, Summed]) -> None:
    for key, each in more.items():
        into[key] = into[key] + each if key in into else each


def chronicle_of(
    runner: Listener, outline: StoryOutline, seed: int, trials: int, workers: Workers
) -> Chronicle:
    """The first few trials show how many fit in a job. That rests on the dice alone, and so do the sums."""
    found = Chronicle()

    def play(spans: Iterator[tuple[int, int]]) -> None:
        with closing(workers.map(partial(played, runner, outline, seed, *span) for span in spans)) as results:
            for result in results:
                found.add(result)
                progress.advance(result.trials)

    with showing_progress(trials) as progress:
        play(batches(0, min(trials, _PILOT), _PILOT))
        size = min(_JOB_TRIALS, 1 + _JOB_EVENTS * found.trials // (1 + found.events))
        play(batches(found.trials, trials, size))
    return found


def played(
    runner: Listener, outline: StoryOutline, seed: int, start: int, count: int, stop: threading.Event | None
) -> Chronicle:
    story, win = outline.story, outline.win
    counts = [
        *(each.counted for each in outline.shares),
        *filter(None, [outline.out]),
        *(win.counts if win else ()),
    ]
    fields = {name for each in counts for name in each.fields}
    fields |= {name for each in outline.shares for name in (each.by, each.split) if name}
    fields |= {"turn", "turns so far", *story.strengths}
    if outline.has_scenes:
        fields |= {"scene", *(column_field(metric.name) for metric in outline.counts)}
    events = {TURN, SCENE, END, *(name for each in counts for name in each.events)}
    rows, log = runner.log(seed, start, count, events, fields, stop)

    found = Chronicle(Timeouts.among(rows, runner.metrics.values(), count), len(log))
    turns = log.only(log.are(TURN))
    length = np.bincount(turns.words["trial"], minlength=count)
    found.tallies["length",], found.histograms["length",] = Tally.of(length), Histogram.of(length)
    _add_scenes(found, outline, rows, log, turns)
    ends = log.only(log.are(END))
    finals = ends.only(np.diff(ends.words["trial"], append=-1) != 0)
    for name in story.strengths:
        _check_ends(runner, name, log, start)
        if len(finals):
            found.histograms["last", name] = Histogram.of(finals.numbers(name))
        _add_strength(found, ("during", name), turns, turns.numbers("turn") - 1)
        _add_strength(found, ("after", name), ends, ends.numbers("turn"))
    for share in outline.shares:
        _add_share(found, runner, share, log)
    if outline.out:
        _add_first_out(found, outline.out.among(log)[0], length)
    won = np.zeros(count, bool)
    if win:
        won = win.values({**rows, **{each.metric.name: each.values(log) for each in win.counts}})
        found.tallies["won",] = Tally.of(won)
    margin = np.full(count, np.nan)
    if story.margin:
        margin[finals.words["trial"]] = finals.numbers(story.margin)
    kept = {"length": length, "won": won, "margin": margin}
    found.candidates = {name: values[: max(0, CANDIDATES - start)].copy() for name, values in kept.items()}
    return found


def _check_ends(runner: Listener, strength: str, log: Log, start: int) -> None:
    """With no end, a trial would drop out of the band, and leave it to the long ones."""
    turns, scenes, ends = (
        np.bincount(log.words["trial"][kept], minlength=log.trials)
        for kept in (log.are(TURN), log.are(SCENE), log.are(END) & np.isfinite(log.numbers(strength)))
    )
    if len(short := np.flatnonzero(ends < np.maximum(scenes, turns > 0))):
        raise RuleError(
            f"the Story of {runner.scenario.system}: trial {start + short[0]} does not say what '{strength}' "
            'is at the end. Write END = Event("end") outside the rules, and '
            f"report(game, END, {strength}=...) wherever a {'scene' if scenes.any() else 'trial'} can end."
        )


def _scenes(log: Log) -> NDArray[np.int64]:
    if "scene" not in log.words:
        return np.ones(len(log), np.int64)
    return np.clip(log.numbers("scene"), 1, MOST_SCENES).astype(np.int64)


def _add_scenes(found: Chronicle, outline: StoryOutline, rows: Columns, log: Log, turns: Log) -> None:
    """What a scene adds to a column is how that stands as the next begins, less how it stood before."""
    if outline.has_scenes:
        starts = log.only(log.are(SCENE) & (log.numbers("scene") <= MOST_SCENES))
        trial, scene = starts.words["trial"], _scenes(starts)
    else:
        trial, scene = np.arange(log.trials), np.ones(log.trials, np.int64)
    lengths = np.zeros((log.trials, MOST_SCENES + 1), np.int64)
    np.add.at(lengths, (turns.words["trial"], _scenes(turns)), 1)
    added = {None: lengths[trial, scene].astype(float)}
    is_last = np.diff(trial, append=-1) != 0
    for metric in outline.counts:
        before = np.zeros(len(trial))
        if outline.has_scenes:
            before = np.where(scene > 1, starts.numbers(column_field(metric.name)), 0)
        added[metric.name] = np.where(is_last, rows[metric.name][trial], np.roll(before, -1)) - before  # type: ignore[index]
    for number in np.unique(scene).tolist():
        own = np.flatnonzero(scene == number)
        found.histograms["length", number] = Histogram.of(lengths[trial[own], number])
        found.tallies |= {("scene", number, name): Tally.of(values[own]) for name, values in added.items()}


def _add_strength(found: Chronicle, key: tuple[str, str], marks: Log, turns: NDArray[np.float64]) -> None:
    """By scene, and by the turns of it that have been played."""
    values = marks.numbers(key[1])
    kept = np.flatnonzero((turns <= MOST_TURNS) & np.isfinite(values))
    places = (_scenes(marks)[kept] * (MOST_TURNS + 1) + turns[kept]).astype(np.uint16)
    order = np.argsort(places, kind="stable")
    places, values = places[order], values[kept[order]]
    if (values % 1 == 0).all() and np.abs(values).max(initial=0) < 2**31:
        values = values.astype(np.int32)  # far quicker to count
    firsts = np.flatnonzero(np.diff(places, prepend=-1))
    for place, own in zip(places[firsts].tolist(), np.split(values, firsts[1:]), strict=False):
        found.histograms[*key, *divmod(place, MOST_TURNS + 1)] = Histogram.of(own)


def _add_share(found: Chronicle, runner: Listener, share: Counted, log: Log) -> None:
    """A key has a bar's name and a part's. None stands for all of them."""
    log, worth = share.counted.among(log)
    if not len(log):
        return

    def coded(name: str) -> tuple[NDArray[np.int64], list[str | None]]:
        codes, words = pd.factorize(log.words[name])
        return codes.astype(np.int64), [runner.name_of(word) for word in words.tolist()]

    everyone: tuple[NDArray[np.int64], list[str | None]] = np.zeros(len(log), np.int64), [None]
    splits = [everyone, coded(share.split)] if share.split else [everyone]
    for bar, bars in (everyone, coded(share.by)):
        for part, parts in splits:
            keys, _, sums = shared_out(log, worth, bar * len(parts) + part)
            firsts = np.flatnonzero(np.diff(keys, prepend=-1))
            for key, values in zip(keys[firsts].tolist(), np.split(sums, firsts[1:]), strict=True):
                names = bars[key // len(parts)], parts[key % len(parts)]
                found.tallies["share", share.label, *names] = Tally.of(values)


def _add_first_out(found: Chronicle, outs: Log, length: NDArray[np.int64]) -> None:
    if len(outs := outs.only(np.diff(outs.words["trial"], prepend=-1) > 0)):
        turn = outs.numbers("turns so far").astype(np.int64)
        found.histograms["out",], found.tallies["out",] = Histogram.of(turn), Tally.of(turn)
        found.tallies["after out",] = Tally.of(length[outs.words["trial"]] - turn)
