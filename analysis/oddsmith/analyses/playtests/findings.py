"""What `playtests` found, in the game's words."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import betainc, betaincinv

from oddsmith_sim.rules import Metric
from oddsmith_sim.wording import capitalised, counted, listed

from ...io.sheets.playtests import Games
from ...render.metrics import metric_in_words
from ...render.wording import percent
from ...stats.agreement import ALARM
from ...stats.likelihood import Numbers
from ..estimates import quoted
from ..run.one_trial import number_in_words
from .judging import CLEARLY, SURE, Contender, Judgement, Need
from .result import NotedColumn, about, average_in_words, cell_in_words, most_games

NAMED = 3
IN_THE_RUNNING = 0.05
"""Of the likeliest reading's chance."""
TO_SHOW = 2.9
"""An error of so many standard errors is found four times in five."""


def on_the_games(
    games: Games, verdict: Judgement, columns: Sequence[NotedColumn], noun: str
) -> Iterator[str]:
    for heading in games.mixed:
        yield (
            f"'{heading}' differs from game to game, but all were held against one scenario. If they were "
            "set up differently, give each set-up its own sheet or tab."
        )
    impossible = np.argwhere(verdict.impossible).tolist()
    for game, at in impossible[:NAMED]:
        metric, value = verdict.trials.metrics[at], games.values[game, at]
        is_high = metric.most is not None and value > metric.most
        limit = f"at most {metric.most:,g}" if is_high else f"at least {metric.least:,g}"
        yield (
            f"{capitalised(games.place(game, at))} has {number_in_words(value)} for {quoted(metric)}, "
            f"which in this scenario is {limit}. If that is no slip, the game was set up otherwise."
        )
    if impossible[NAMED:]:
        yield f"{counted(len(impossible) - NAMED, 'more value')} cannot be given by this scenario either."
    yield from _odd_games(games, verdict, noun)
    for at, (column, metric) in enumerate(zip(columns, games.metrics, strict=True)):
        if column["verdict"] in ("higher", "lower"):
            yours, model = (average_in_words(column, each) for each in (column["yours"], column["mean"]))
            told = f"{capitalised(metric_in_words(metric))} is {column['verdict']} at your table"
            yield f"{told}: {yours}, against the model's {model}."
        elif column["verdict"] == "differs":
            yield f"At your table, {metric_in_words(metric)} is spread otherwise than in the model."
        zeros = (verdict.trials.values[:, at] == 0).mean()
        has_none = column["noted"] < len(games.rows) and not (games.values[:, at] == 0).any()
        if column["verdict"] == "higher" and has_none and zeros > 0.2:
            yield f"A blank means 'not noted'. Where {quoted(metric)} was 0 or no, write that."


def _odd_games(games: Games, verdict: Judgement, noun: str) -> Iterator[str]:
    """Those that would turn up in fewer than one such sheet in twenty."""
    shares, least = verdict.fit.games, 1 / len(verdict.yardstick.pool)
    odd = [
        game for game in np.argsort(shares, kind="stable") if shares[game] <= max(0.05 / len(shares), least)
    ]
    odd = [game for game in odd if not verdict.impossible[game].any()]
    if len(odd) > NAMED:
        places = listed((str(games.rows[game] + 1) for game in sorted(odd)), 8)
        yield f"{len(odd):,} games are rare in the model: rows {places}."
        return
    for game in odd:
        yield f"{capitalised(games.place(game))} {_why_odd(games, game, verdict, noun)}"


def _why_odd(games: Games, game: int, verdict: Judgement, noun: str) -> str:
    def cell(at: int) -> str:
        return f"{cell_in_words(games.values[game, at], games.metrics[at])} for {quoted(games.metrics[at])}"

    values, trials = np.minimum(games.values[game], verdict.trials.caps), verdict.trials.values
    tried = f"the model's {len(trials):,} {noun}"
    noted = np.flatnonzero(~np.isnan(values)).tolist()
    for at in noted:
        least, most = trials[:, at].min(), trials[:, at].max()
        if games.metrics[at].kind in ("int", "float") and not least <= values[at] <= most:
            end = f"above {number_in_words(most)}" if values[at] > most else f"below {number_in_words(least)}"
            return f"has {cell(at)}, and none of {tried} went {end}. Is it a slip?"
    if pair := verdict.fit.clashes.get(game):
        return f"has {' and '.join(map(cell, pair))}, and none of {tried} had both. Is one a slip?"
    share = verdict.fit.games[game]
    rarities = {at: verdict.yardstick.rarity(at, values[[at]])[0] for at in noted}
    at = min(rarities, key=rarities.__getitem__)
    why = "results that seldom go together" if rarities[at] > max(0.01, 2 * share) else cell(at)
    rate = "Hardly any" if share <= 5 / len(verdict.yardstick.pool) else f"About 1 in {about(1 / share)}"
    return f"has {why}. {rate} of the model's {noun} is as odd."


def on_the_readings(
    weighed: Sequence[Contender], best: Judgement, count: int, needed: Need | None, agrees: bool
) -> Iterator[str]:
    first, *others = weighed
    if not others:
        if not agrees:
            yield "No other ruling or tactic changes these results. --vary tries other values."
        return
    chance = percent(first.chance, 0) if first.chance < 0.995 else "over 99%"
    among = f"of the {len(weighed)} readings tried"
    if not (agrees or best.agrees):
        yield (
            f"{'None' if others[1:] else 'Neither'} {among} explains the games. The nearest is "
            f"{first.reading.words}. Is the scenario the one that you played? --vary tries other values."
        )
    elif first.chance >= SURE:
        also = " With it, they agree with the model." * (not agrees)
        yield f"The best fit {among} is {first.reading.words}, with a chance of {chance}.{also}"
    else:
        own = next(each.chance for each in weighed if not each.reading.changes)
        likeliest = f"The likeliest is {first.reading.words}, with a chance of only {chance}."
        if first.chance < CLEARLY * own:
            likeliest = "None fits clearly better than the scenario as it is."
        yield f"There are too few games to tell which {among} you play. {likeliest}"
        yield " ".join(_on_more_games(weighed, count, needed))


def _on_more_games(weighed: Sequence[Contender], count: int, needed: Need | None) -> Iterator[str]:
    first, *others = weighed
    most = most_games(count)
    running = [each for each in others if each.chance >= IN_THE_RUNNING * first.chance]
    if needed:
        would = (
            "tell"
            if needed.is_ample
            else "have an even chance of telling, since some readings are much alike"
        )
        yield f"About {about(needed.games)} games in all would {would}."
    else:
        alike = [each.reading.words for each in running if each.games > most]
        which = f"the likeliest from {listed(alike, 3)}" if alike else "some of them apart"
        yield f"It would take over {most:,} games to tell {which}. Other results may show it sooner."
    soon = max([1.5 * count, *(each.games for each in running)])
    if soon < (needed.games if needed else most) / 2:
        yield f"If you play the likeliest, about {about(soon)} would show it."


def on_what_could_hide(metric: Metric, model: Numbers, count: int) -> str:
    """Agreeing is no proof. `model` has the column's value in each trial."""
    mean, spread = float(model.mean()), float(model.std())
    if metric.is_chance:
        small = min(0.1, float(f"{spread / 2:.1g}"))
        counts = np.append(count, np.geomspace(count + 1, 1e7, 300).round())
        lows, highs = _unnoticed(mean, counts)
        ends = " to ".join(percent(float(each[0]), 0) for each in (lows, highs))
        told = f"{capitalised(metric_in_words(metric))} at your table could be anything from {ends}"
        errors = np.maximum(mean - lows, highs - mean)
        hidden, enough = errors[0], counts[(errors <= small).argmax()]
        error = counted(max(1, round(100 * small)), "point") if small >= 0.01 else f"{100 * small:g} points"
    else:
        hidden, small = TO_SHOW * spread / math.sqrt(count), float(f"{spread / 4:.1g}")
        told = f"On average, {metric_in_words(metric)} could be out by {float(f'{hidden:.2g}'):,g}"
        enough, error = (TO_SHOW * spread / small) ** 2, f"{small:,g}"
    more = f" About {about(enough)} games would show an error of {error}." * bool(hidden > 1.2 * small)
    return f"Agreeing is no proof. {told}, and {counted(count, 'game')} might not show it.{more}"


def _unnoticed(chance: float, counts: Numbers) -> tuple[Numbers, Numbers]:
    """For so many games, the least and the most that a chance could be without showing four times in five.
    It is by the binomial, since a rare result is far harder to tell than its spread suggests."""

    def most(chance: float) -> Numbers:
        too_few, allowed = np.full_like(counts, -1), counts
        while (allowed - too_few > 1).any():  # the most hits that raise no alarm
            hits = np.ceil((too_few + allowed) / 2)
            is_common = (hits < counts) & (
                betainc(hits + 1, np.maximum(1, counts - hits), chance) > ALARM / 2
            )
            too_few, allowed = np.where(is_common, hits, too_few), np.where(is_common, allowed, hits)
        return np.where(allowed < counts, betaincinv(allowed + 1, np.maximum(1, counts - allowed), 0.8), 1)

    return 1 - most(1 - chance), most(chance)


def on_what_was_left_out(games: Games, system: str, lacking: Sequence[Metric]) -> str:
    """`lacking` are the results that matter, and that the sheet has not."""
    names = listed((f"'{name}'" for name in games.left_out), 6)
    told = f"Left out, as no result of {system}: {names}."
    if lacking:
        told += f" If you mean {listed(map(quoted, lacking), 6, 'or')}, use that as the heading."
    return f"{told} `oddsmith run --detail` lists every result."
