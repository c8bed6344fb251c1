"""`story`: what happens along the way, when, to whom, and by what."""

import logging
import os
from functools import partial
from pathlib import Path
from typing import Annotated, Unpack

import numpy as np
import pandas as pd

from oddsmith_sim.engine import Listener, replay_of
from oddsmith_sim.wording import singular

from ...execution.measures import headline, noun_of
from ...execution.sampling import Sample, affordable
from ..definition import Argument, Asked, Playing, Trials, analysis
from ..lab import Lab
from .chronicle import Chronicle, chronicle_of
from .outline import StoryOutline, outline_of, refuse_unmarked, win_of
from .page import claim_page, page_of
from .result import COLUMNS, Tale
from .suspense import Course, clearest_comeback, course_of, suspense_of
from .telling import SUSPENSE, Teller

USUAL_TRIALS = 10_000
TURNS_PLAYED_ON = 600
"""For each trial, so many turns are spent on suspense; but no more playouts than the next."""
MOST_PLAYOUTS = 40
SEARCHED = 24
"""A comeback is sought in so many of the narrowest wins, and then in as many of the first."""
MOST_REPLAYED = 20_000
"""A page has no replays of trials with more events."""

_log = logging.getLogger("oddsmith")


@analysis(Tale, "What happens along the way: when, to whom, and by what? --page saves a page of charts.")
def story(
    scenario: Asked,
    trials: Trials = None,
    *,
    metric: Annotated[
        str | None,
        Argument(
            'What a win is, for the suspense, such as "deaths=0". Default: the game says.', check=win_of
        ),
    ] = None,
    page: Annotated[
        str | os.PathLike[str] | None,
        Argument("Save the charts and replays as .html.", "file", in_suite="no"),
    ] = None,
    **playing: Unpack[Playing],
) -> Tale:
    """A row for each figure, with its `topic` and `measure`, and where they apply its `scene`, `turn`, `who`
    and `split`. `low` and `high` are its 95% interval, but a strength has its median and nine trials in ten.

    `attrs["parts"]` has what each scene adds to each column, and `attrs["examples"]` the trials to replay.
    """
    lab = Lab(scenario, trials, usual=USUAL_TRIALS, **playing)
    played = lab.scenario
    refuse_unmarked(played)
    if metric:
        win_of(played, metric)
    place = claim_page(Path(page)) if page else None
    runner = Listener(played, detail=True)
    outline = outline_of(runner, metric)
    count = int(trials or affordable(played, USUAL_TRIALS, MOST_PLAYOUTS, has_log=True))
    if playing.get("precision"):
        sample = Sample(played, (outline.win.metric if outline.win else headline(played)).name, seed=lab.seed)
        lab.play([sample])
        count = sample.trials
    chronicle = chronicle_of(runner, outline, lab.seed, count, lab.workers)
    lab.saw(chronicle.late)
    teller = Teller(outline, chronicle, noun_of(played))
    teller.tell_scenes()
    teller.tell_strengths()
    teller.tell_deeds()
    teller.tell_left_out()
    picked = _examples(chronicle, singular(teller.noun))
    courses, followed = _follow(lab, runner, outline, teller, picked)

    frame = pd.DataFrame(teller.rows, columns=list(COLUMNS)).astype(
        {"scene": "Int64", "turn": "Int64", "who": object, "split": object}
    )
    labels = {each.name: each.label for each in outline.counts}
    findings = [each["sentence"] for each in teller.charts]
    tale = Tale(
        frame=frame,
        charts=teller.charts,
        parts=teller.parts(),
        examples=[teller.example(name, number, courses.get(name)) for name, number in picked.items()],
        costs=[labels[name] for name in outline.story.costs or list(labels)[:4]],
        turn=outline.story.turn,
        winning=outline.winning,
        trials=count,
        followed=followed,
        **lab.facts(f"The story of {lab.asked.name or played.system}", findings),
    )
    if place:
        told = picked.values() if chronicle.events <= MOST_REPLAYED * count else ()
        _log.info(f"wrote {place.deliver(page_of(tale, {n: replay_of(played, lab.seed, n) for n in told}))}")
    return tale


def _narrowest(chronicle: Chronicle) -> list[int]:
    """The wins with the least margin, and of those the longest."""
    known = chronicle.candidates
    order = np.lexsort((-known["length"], known["margin"]))
    return [int(number) for number in order[known["won"][order]][:SEARCHED]]


def _examples(chronicle: Chronicle, noun: str) -> dict[str, int]:
    """The typical one has the commoner result, and is nearest the middle in its length and margin."""
    known = chronicle.candidates
    alike = np.flatnonzero(known["won"] == (known["won"].mean() >= 0.5))
    oddness = np.zeros(len(alike))
    for values in (known["length"][alike], np.nan_to_num(known["margin"][alike])):
        oddness += np.abs(values - np.median(values)) / (values.std() or 1)
    picked = {f"a typical {noun}": int(alike[oddness.round(9).argmin()])}
    narrow = [number for number in _narrowest(chronicle) if number not in picked.values()]
    return picked | ({"a narrow win": narrow[0]} if narrow else {})


def _follow(
    lab: Lab, runner: Listener, outline: StoryOutline, teller: Teller, picked: dict[str, int]
) -> tuple[dict[str, Course], dict[str, int]]:
    """Tell the suspense, and add a comeback to those `picked`."""
    chronicle, win = teller.chronicle, outline.win
    if not win or chronicle.tallies["won",].variance == 0:
        teller.tell_no_suspense()
        return {}, {}
    turns = max(1.0, chronicle.tallies["length",].mean)
    playouts = int(chronicle.trials * min(MOST_PLAYOUTS, TURNS_PLAYED_ON / turns))
    suspense = suspense_of(runner, win, lab.seed, chronicle.trials, playouts, lab.workers)
    for wins in (_narrowest(chronicle), np.flatnonzero(chronicle.candidates["won"])[:SEARCHED].tolist()):
        wins = sorted(wins, key=lambda number: number in picked.values())
        if (found := clearest_comeback(runner, win, lab.seed, wins, lab.workers)) is not None:
            picked["a comeback"] = found
            break
    each = int(np.clip(playouts / (32 * turns), 100, 1000))
    jobs = (partial(course_of, runner, win, lab.seed, number, each) for number in picked.values())
    courses = dict(zip(picked, lab.workers.map(jobs), strict=True))
    teller.tell_suspense(suspense, courses)
    if "a comeback" not in picked:
        teller.chart(SUSPENSE, "", "", "no comeback was found to replay, even among the narrowest wins.")
    count = {name: tally.count for name, tally in suspense.tallies.items()}
    return courses, {"comeback": count["comeback"] + count["collapse"], "decided": count["decided"]}
