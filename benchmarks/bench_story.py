"""Stories and events."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import oddsmith
from oddsmith.execution.sampling import Sample, draw
from oddsmith.execution.workers import Workers

from .timing import YARDSTICK, Figure, best_of, command

MOST_SECONDS = 5
MOST_ADDED = 0.3
IDLE = "most(count(idle or absent)) < turns / 3"
COUNTS = [
    ("zombies/fight", "count(kill)", 100_000),
    ("zombies/fight", IDLE, 100_000),
    ("zombies/mall", "total(hurt where target = cop and scene = 6)", 20_000),
    (YARDSTICK / "fight.toml", "count(kill)", 200_000),
    (YARDSTICK / "fight.toml", IDLE, 200_000),
    (YARDSTICK / "fight.toml", "count(bite or missed_bite where target = cop)", 200_000),
    ("morale", "total(stands_lost)", 60_000),
    ("vehicles", "count(repair)", 1_000_000),
    ("vehicles/one-hit", "count(kill)", 4_000_000),
]


def _tally(scenario: object, metric: str | None, trials: int) -> None:
    played = oddsmith.load(scenario)  # type: ignore[arg-type]
    draw({Sample(played, metric or played.simulator.headline_of(played)): trials}, Workers(1))


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        story = partial(
            command, os.environ.get("ODDSMITH_CACHE", folder), "story", "zombies/mall", "--threads", "2"
        )
        story("--trials", "1")  # compiles
        seconds, usual = min(story() for _ in range(3))
        more = story("--trials", "100000")[1]
        page = story("--page", f"{folder}/mall.html")[0]
    goal = f"{MOST_SECONDS} s"
    yield Figure(
        "`oddsmith story zombies/mall`, on two threads", f"{seconds:.1f} s", goal, seconds <= MOST_SECONDS
    )
    yield Figure("the same with `--page`", f"{page:.1f} s")
    ratio = more / usual
    yield Figure(
        "its peak memory with ten times the trials", f"{ratio:.2f} x ({more:.0f} MB)", "about 1", ratio < 1.15
    )
    for scenario, metric, trials in COUNTS:
        jobs = [partial(_tally, scenario, each) for each in (None, metric)]
        for job in jobs:
            job(1)
        plain, counting = best_of(*(partial(job, trials) for job in jobs))
        name, added = scenario if isinstance(scenario, str) else "the yardstick fight", counting / plain - 1
        yield Figure(
            f"`{metric}` in {name}", f"{added:+.0%}", f"at most +{MOST_ADDED:.0%}", added <= MOST_ADDED
        )
    (seconds,) = best_of(lambda: oddsmith.events("zombies/fight", 10_000, threads=1), rounds=3)
    events = len(oddsmith.events("zombies/fight", 10_000))
    yield Figure("a data set of all events, on one thread", f"{events / seconds:,.0f} events/s")
    began = time.perf_counter()
    with suppress(oddsmith.BadInput):
        oddsmith.events("zombies/fight", 10**9)
    yield Figure("refusing one of a billion fights", f"{time.perf_counter() - began:.2f} s")
