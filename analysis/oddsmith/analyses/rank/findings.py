"""What a ranking shows, in words: whether any option dominates, and what the best have in common."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from oddsmith_sim.engine import Scenario, fold, join_path
from oddsmith_sim.scenario import split_path
from oddsmith_sim.wording import listed, singular

from ...execution.measures import noun_of
from ...render.wording import words
from ...stats.verdicts import TIMED_OUT, UNCHANGED, UNSEEN
from ..estimates import subject_of
from .tiers import Ranking, spoken_option

LEAST_FOR_TRAITS = 10
TELLING = 0.5
"""A further stat is named if the best lead the worst in it by so much of its spread among all the options."""


def chooser(scenario: Scenario, who: str, changes: Mapping[str, Any]) -> str:
    """`who` in the game's words, going by an option's changes: "the cop", "scene 1"."""
    for path, value in changes.items():
        keys = split_path(path)
        for depth, key in enumerate(keys[1:-1], 1):
            if fold(key) == fold(who):
                kind = singular(keys[depth - 1].replace("_", " "))
                return (
                    f"{kind} {who}"
                    if who.isdigit()
                    else scenario.parameter(join_path(keys[: depth + 1])).label
                )
        if who.isdigit() and str(value) == who and keys[1:]:
            return f"{keys[-1].replace('_', ' ')} {who}"
    return f"number {who}" if who.isdigit() else spoken_option(who)


def leaders(ranking: Ranking, frame: pd.DataFrame, several: bool) -> list[str]:
    field = ranking.field
    where = f" of the {field.like}" * bool(field.like) + f" in {field.scenario}" * several
    rows = frame[(frame["scenario"] == field.scenario) & (frame["like"] == field.like)]
    capped, rows = list(rows.loc[rows["capped"], "option"]), rows[~rows["capped"]]
    noun = noun_of(next(iter(field.samples.values())).scenario)

    def holders(end: str, tied: pd.DataFrame) -> str:
        first, options = tied.iloc[0], list(tied["option"])
        names, figure = _listed(options, 4), f"{subject_of(first.to_dict())} is {words(first)}"
        if len(options) == 1:
            clear = "clear " * (len(rows) > 1)
            return f"The {clear}{end}{where} is {names}: with it, {figure}."
        leader, *rest = (field.samples[each].mean(first["metric"]) for each in options)
        verdicts = {(each - leader).verdict(ranking.claims) for each in rest}
        if verdicts <= {UNCHANGED, UNSEEN}:
            if len(tied) == len(rows):
                among = where.replace(" of the", " among the", 1)
                return f"The choice{among} makes no difference: with each, {figure}."
            return f"The {end}{where} are {names}, which came out the same: {figure}."
        if TIMED_OUT in verdicts:
            return f"Too many time-outs to call the {end}{where}: {names}."
        if len(tied) == len(rows):
            return (
                f"There is no clear order{where}: these {noun} cannot tell the {len(rows):,} options apart."
            )
        close = f"{names} are too close to call. With {_listed(options[:1], 1)}, {figure}."
        return f"No one option is clearly the {end}{where}: {close}"

    findings = _traits(ranking, where)  # of many builds, a designer asks which stat dominates
    findings += [holders("best", rows[rows["place"] == 1])] if len(rows) else []
    if ranking.beats.any() and not several:
        findings.append(holders("worst", rows[rows["last_place"] == len(rows)][::-1]))
    if capped:
        findings.append(
            f"Not ranked{f' in {field.scenario}' * several}, since most {noun} timed out: "
            f"{_listed(capped, 4)}."
        )
    return findings


def _traits(ranking: Ranking, where: str) -> list[str]:
    """Where options are ways to spend points: the stat that the best have more of than the worst do."""
    options, count = ranking.options, max(3, len(ranking.options) // 10)
    if len(options) < LEAST_FOR_TRAITS or not ranking.beats[:count, -count:].all():
        return []
    changes = [ranking.field.changes[option] for option in options]
    stats: dict[tuple[Any, ...], list[str]] = {}
    for path in changes[0]:
        values = tuple(each.get(path) for each in changes)
        if all(type(value) is int for value in values) and len(set(values)) > 1:
            stats.setdefault(values, []).append(path)
    if len(stats) < 2:
        return []
    scenario = ranking.field.samples[options[0]].scenario
    ends = {
        _label(scenario, paths): (np.mean(values[:count]), np.mean(values[-count:]), np.std(values))
        for values, paths in stats.items()
    }
    order = sorted(ends, key=lambda label: (ends[label][1] - ends[label][0]) / ends[label][2])
    if not (helpful := [label for label in order if ends[label][0] > ends[label][1]]):
        return []
    best, worst, _ = ends[helpful[0]]
    others = [label for label in helpful[1:3] if ends[label][0] - ends[label][1] > TELLING * ends[label][2]]
    told = (
        f"The stat that counts most{where} is {helpful[0]}: on average the best {count} have {best:.1f}, "
        f"and the worst {count} have {worst:.1f}."
    )
    then = listed(f"{label} ({ends[label][0]:.1f} against {ends[label][1]:.1f})" for label in others)
    return [told + f" Then {'come' if others[1:] else 'comes'} {then}." * bool(others)]


def _label(scenario: Scenario, paths: Sequence[str]) -> str:
    """Of one stat, which several characters may have."""
    each = [split_path(path) for path in paths]
    if len({(len(keys), keys[-1]) for keys in each}) > 1:
        return scenario.parameter(paths[0]).label
    shared = [keys[0] if len(set(keys)) == 1 else "*" for keys in zip(*each, strict=True)]
    return scenario.parameter(join_path(shared)).label


def dominance(frame: pd.DataFrame, beaten: Mapping[str, str], suspects: Sequence[str]) -> list[str]:
    count, findings = frame["scenario"].nunique(), []
    if count > 1 and beaten:
        weakest, share = next(iter(beaten)), f"{len(beaten):,} of {frame['option'].nunique():,}"
        findings.append(
            f"Never worth taking in these {count} scenarios ({share}): {_listed(list(beaten), 6)}. "
            f"For one, {spoken_option(beaten[weakest])} is never worse than {spoken_option(weakest)}."
        )
    elif count > 1:
        findings.append(f"Each option may be worth taking in one of the {count} scenarios.")
    if suspects:
        findings.append(
            f"Perhaps never worth taking, but somewhere too close to call: {_listed(suspects, 6)}."
        )
    return findings


def _listed(options: Sequence[str], most: int) -> str:
    """An option such as "cool 1, run 2" needs quotes to stand in a sentence."""
    quote = "'" * any(", " in name for name in options)
    return listed((quote + spoken_option(name) + quote for name in options), most)
