"""What `playtests` found, in the game's words."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from oddsmith_sim.rules import Metric
from oddsmith_sim.wording import capitalised, counted, listed

from ...io.sheets.playtests import Games
from ...render.wording import percent
from ..estimates import quoted
from ..run.one_trial import number_in_words
from .judging import CLEARLY, Contender, Judgement
from .result import NotedColumn, about, average_in_words, cell_in_words, most_games

SURE = 0.9
NAMED = 3
IN_THE_RUNNING = 0.05
"""Of the likeliest reading's chance."""
TO_SHOW = 2.9
"""An error of so many standard errors is found four times in five."""


def on_the_games(
    games: Games, verdict: Judgement, columns: Sequence[NotedColumn], noun: str
) -> Iterator[str]:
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
    for at, (column, metric) in enumerate(zip(columns, games.metrics, strict=True)):
        if column["verdict"] in ("higher", "lower"):
            yours, model = (average_in_words(column, each) for each in (column["yours"], column["mean"]))
            told = f"{quoted(metric)} is {column['verdict']} at your table"
            yield f"{told}: {yours}, against the model's {model}."
        elif column["verdict"] == "differs":
            yield f"{quoted(metric)} is spread otherwise at your table than in the model."
        zeros = (verdict.trials.values[:, at] == 0).mean()
        has_none = column["noted"] < len(games.rows) and not (games.values[:, at] == 0).any()
        if column["verdict"] == "higher" and has_none and zeros > 0.2:
            yield f"A blank means 'not noted'. Where {quoted(metric)} was 0 or no, write that."
    yield from _odd_games(games, verdict, noun)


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
        noted = np.flatnonzero(~np.isnan(games.values[game])).tolist()
        rarities = {at: verdict.yardstick.rarity(at, games.values[game, [at]])[0] for at in noted}
        at = min(rarities, key=rarities.__getitem__)
        metric = games.metrics[at]
        why = f"{quoted(metric)} is {cell_in_words(games.values[game, at], metric)}"
        if rarities[at] > max(0.01, 2 * shares[game]):
            why = "its results seldom go together"
        rate = "hardly any" if shares[game] <= 5 * least else f"about 1 in {about(1 / shares[game])}"
        yield f"{capitalised(games.place(game))} is as odd as {rate} of the model's {noun}: {why}."


def on_the_readings(weighed: Sequence[Contender], best: Judgement, count: int, agrees: bool) -> Iterator[str]:
    first, *others = weighed
    if not others:
        if not agrees:
            yield "No other ruling or tactic changes these results. --vary tries other values."
        return
    chance = percent(first.chance, 0) if first.chance < 0.995 else "over 99%"
    among = f"of the {len(weighed)} readings tried"
    if not (agrees or best.agrees):
        yield (
            f"None {among} explains them. The nearest is {first.reading.words}. Is the scenario the one that "
            "you played? --vary tries other values."
        )
    elif first.chance >= SURE:
        also = " With it, they agree with the model." * (not agrees)
        yield f"The best fit {among} is {first.reading.words}, with a chance of {chance}.{also}"
    else:
        own = next(each.chance for each in weighed if not each.reading.changes)
        likeliest = f"The likeliest is {first.reading.words}, with a chance of only {chance}."
        if first.chance < CLEARLY * own:
            likeliest = "None fits clearly better than the scenario as it is."
        needed = games_needed(weighed, count)
        more = f" About {about(needed)} games in all would tell." if needed else ""
        yield f"There are too few games to tell which {among} you play. {likeliest}{more}"
        running = (each for each in others if each.chance >= IN_THE_RUNNING * first.chance)
        if alike := [each.reading.words for each in running if each.games > most_games(count)]:
            yield (
                f"It would take over {most_games(count):,} games to tell the likeliest from "
                f"{listed(alike, 3)}. Other results may show the difference sooner."
            )


def games_needed(weighed: Sequence[Contender], count: int) -> int | None:
    """To tell the likeliest from all that are still in the running, and that can be told from it."""
    first, *others = weighed
    running = [each.games for each in others if each.chance >= IN_THE_RUNNING * first.chance]
    within_reach = [games for games in running if games <= most_games(count)]
    if first.chance >= SURE or (running and not within_reach):
        return None
    return math.ceil(max([1.5 * count, *within_reach]))


def on_what_could_hide(metric: Metric, spread: float, count: int) -> str:
    """Agreeing is no proof. `spread` is the column's standard deviation."""

    def amount(error: float) -> str:
        return f"{about(100 * min(1, error))} points" if metric.is_chance else f"{float(f'{error:.2g}'):,g}"

    hidden = TO_SHOW * spread / math.sqrt(count)
    small = min(0.1, float(f"{spread / 2:.1g}")) if metric.is_chance else float(f"{spread / 4:.1g}")
    told = f"{'The chance of' if metric.is_chance else 'The average of'} {quoted(metric)}"
    told += f" could be out by {amount(hidden)}, and {counted(count, 'game')} might not show it."
    if hidden > 1.2 * small:
        told += (
            f" About {about((TO_SHOW * spread / small) ** 2)} games would show an error of {amount(small)}."
        )
    return f"Agreeing is no proof. {told}"
