"""`tactics`: how should it be played, and how much does that matter? docs/tactics.md has the method."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Annotated, Literal, Unpack

import pandas as pd

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.wording import listed

from ...errors import located
from ...execution.measures import measures_of
from ..definition import Argument, Asked, Playing, Trials, analysis
from ..lab import Lab
from ..saving import Destination, Encounter
from .aims import aims_of, good_end, options_named, sides_named, tactical
from .layers import changes_between, layered, searched
from .result import TacticsFound
from .search import Searcher, usual_trials
from .weighing import Appraisal

LEAST_EFFORT, MOST_EFFORT = 0.01, 1000
REPLY_EFFORT = 0.3
FRESH_SHARE, LEAST_FRESH = 1 / 16, 500
"""The trials for each figure, as a share of a search's."""

_log = logging.getLogger("oddsmith")


def _effort(scenario: Scenario, effort: float) -> float:
    if isinstance(effort, bool) or not isinstance(effort, Real) or not LEAST_EFFORT <= effort <= MOST_EFFORT:
        raise BadInput(f"the effort must be from {LEAST_EFFORT} to {MOST_EFFORT:,}, not {effort!r:.50}.")
    return effort


@analysis(
    TacticsFound, "How should it be played, and how much does that matter? Searches for a better tactic."
)
def tactics(
    scenario: Asked,
    side: Annotated[
        str | Sequence[str] | None,
        Argument(
            "Whose tactic to search. Default: each player's, and two learn against each other.",
            "texts",
            check=sides_named,
        ),
    ] = None,
    metric: Annotated[
        str | None,
        Argument("A column or a condition to play for. Default: the side's own aim.", check=measures_of),
    ] = None,
    *,
    best: Annotated[
        Literal["high", "low"] | None,
        Argument(
            "high or low: the good end of the metric. Default: the one that goes with the side's own aim.",
            check=good_end,
        ),
    ] = None,
    forbid: Annotated[
        str | Sequence[str] | None,
        Argument(
            "An option to find the worth of, by searching again without it.", "texts", check=options_named
        ),
    ] = None,
    effort: Annotated[
        float,
        Argument("Search so many times as long, for a smaller gain. Default: 1.", "number", check=_effort),
    ] = 1,
    write: Annotated[
        str | os.PathLike[str] | None,
        Argument(
            "Save a scenario that plays the tactic found. It may be the scenario's own file.",
            "file",
            in_suite="no",
        ),
    ] = None,
    trials: Trials = None,
    **playing: Unpack[Playing],
) -> TacticsFound:
    """Rows by `side` and `kind`, each with a `mean` and its 95% interval, from fresh dice.

    A "tactic" row has how one fares in a `metric`. The others are differences in the side's aim: the "gain"
    of the best found, that of a further "reply", and the loss from leaving a "choice" to luck, from never
    taking an "option", or from having it "forbidden". `scenario.set(frame.attrs["changes"])` plays what was
    found. `trials` are those of each figure, and `effort` multiplies those of the search.
    """
    lab = Lab(scenario, trials, **playing)
    given = tactical(lab.scenario)
    with located("--side"):
        sides = sides_named(given, side)
    with located("--forbid"):
        forbidden = options_named(given, forbid or (), sides)
    searcher = Searcher(lab.seed, lab.workers, _effort(given, effort))
    main = Encounter(given, lab.asked.name or None)
    place = None if write is None else Destination.of(Path(write), main, [main], [])
    aims = aims_of(given, sides, metric, best, lab.seed, lab.workers)

    watched = searcher.watch(given, aims)
    lab.effort = replace(
        lab.effort, default=max(LEAST_FRESH, int(float(f"{FRESH_SHARE * usual_trials(given, watched):.1g}")))
    )
    found, played = searcher.improve(given, aims, watched)
    while True:
        seen = watched if found == given else searcher.watch(found, aims)
        weighings = [Appraisal(lab, aim, given, found, seen.decisions[aim.side], sides) for aim in aims]
        lab.play([sample for each in weighings if each.is_changed for sample in (each.found, each.before)])
        if not (worse := [each for each in weighings if each.is_changed and each.gain.tally.mean <= 0]):
            break
        found = tactical(worse[0].before.scenario)  # its gain did not show again on fresh dice
    for each in weighings:
        each.add_advice()
        if aims[1:]:
            reply = searcher._replace(effort=REPLY_EFFORT * effort).improve(found, [each.aim], seen)
            each.add_reply(reply.scenario)
            played += reply.trials
        for name in forbidden:
            if any(name in choice.options(given) for choice in searched(each.aim.side)):
                without = searcher.improve(layered(found, each.aim.side, {"never": [name]}), [each.aim])
                each.add_loss("forbidden", name, without.scenario)
                played += without.trials
    samples = [sample for each in weighings for sample in each.samples()]
    lab.play(samples)

    claims, changes = len(samples), changes_between(given, found)
    title = f"How {listed(each.words for each in sides)} should play" + f" in {lab.asked.name}" * bool(
        lab.asked.name
    )
    result = TacticsFound(
        frame=pd.DataFrame([row for each in weighings for row in each.rows(claims)]),
        **lab.facts(title, [text for each in weighings for text in each.findings(claims)]),
        answer="; ".join(each.answer(claims) for each in weighings),
        sides={each.aim.side.name: each.facts() for each in weighings},
        changes=changes,
        searched=played,
    )
    if place:
        result.written = str(place.save({}, changes))
        _log.info(f"wrote {result.written}" + ", with no new tactic" * (not changes))
    return result
