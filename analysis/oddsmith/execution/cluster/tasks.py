"""A task: some jobs, packed for a worker. Their runners are built again there, and must come out the same."""

import io
import json
import pickle
import socket
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import cloudpickle

from oddsmith_sim.engine import Allowance, BadInput, Game, Job, Listener, Runner, rules_digest, set_up

from .games import Parcel, wrap
from .heartbeat import minded
from .setup_digest import start_digest
from .versions import call_if_alike, versions

_lock = threading.RLock()


class OtherRules(BadInput):
    """A worker would not play the trials that this machine would."""


@dataclass(frozen=True)
class Recipe:
    """How to make a runner, and digests of what must come of it."""

    game: Parcel
    scenario: str
    detail: bool
    has_log: bool
    kernel: str | None
    """None if the rules were asked to run uncompiled."""
    is_compiled: bool
    start: str


class Packer:
    """Packs the tasks of one `map`. A game is wrapped once for all of them."""

    def __init__(self, run: str = "") -> None:
        self._run = run
        self._games: dict[tuple[Game, bool], tuple[Parcel, str | None]] = {}
        self._recipes: WeakKeyDictionary[Runner, Recipe] = WeakKeyDictionary()

    def pack(self, jobs: Sequence[Job[Any]]) -> bytes:
        """Bytes whose unpickling does the work. So the scheduler needs nothing of ours, and a worker
        that lacks it fails as a task does."""
        file = io.BytesIO()
        pickler = cloudpickle.Pickler(file)
        recipes: list[Recipe] = []
        places: dict[int, int] = {}

        def place_of(value: Any) -> int | None:
            if isinstance(value, Runner) and id(value) not in places:
                places[id(value)] = len(recipes)
                if value not in self._recipes:
                    self._recipes[value] = self._recipe(value)
                recipes.append(self._recipes[value])
            return places.get(id(value))

        pickler.persistent_id = place_of
        pickler.dump(list(jobs))
        return pickle.dumps(_Call(pickle.dumps((play, recipes, file.getvalue(), self._run))))

    def _recipe(self, runner: Runner) -> Recipe:
        key = runner.scenario.simulator, runner.compiled or runner.fallback is not None
        if key not in self._games:
            self._games[key] = wrap(key[0]), rules_digest(runner.scenario) if key[1] else None
        parcel, kernel = self._games[key]
        data = {name: value for name, value in runner.scenario.to_data().items() if name != "system"}
        return Recipe(
            parcel,
            json.dumps(data),
            runner.detail,
            runner.has_log,
            kernel,
            runner.compiled,
            start_digest(set_up(runner.scenario), runner.compiled),
        )


@dataclass(frozen=True)
class _Call:
    call: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return call_if_alike, (versions(), self.call)


class TaskResult(NamedTuple):
    results: bytes
    """Of the jobs, pickled."""
    seconds: float
    trials: list[int]
    """That each job played."""


def play(recipes: list[Recipe], jobs: bytes, run: str = "") -> TaskResult:
    """On a worker."""
    runners = [_runner(recipe) for recipe in recipes]

    class Reader(pickle.Unpickler):
        def persistent_load(self, place: int) -> Runner:
            return runners[place]

    work = Reader(io.BytesIO(jobs)).load()
    began = time.perf_counter()
    results, played = [], [0]
    with minded(_allowance(run)) as control:
        for job in work:
            results.append(job(control))
            played.append(control.played)
    trials = [after - before for before, after in pairwise(played)]
    return TaskResult(pickle.dumps(results, pickle.HIGHEST_PROTOCOL), time.perf_counter() - began, trials)


@lru_cache(maxsize=32)
def _allowance(run: str) -> Allowance:
    return Allowance()


@lru_cache(maxsize=32)
def _runner(recipe: Recipe) -> Runner:
    name = recipe.game.name
    if module := recipe.game.other_source():
        raise _other_rules(name, f"its {module} is missing or differs")
    with _lock:
        try:
            scenario = recipe.game.open().scenario.from_data(json.loads(recipe.scenario))
            trial = set_up(scenario)
        except (BadInput, ImportError, AttributeError) as error:
            raise _other_rules(name, f"it cannot set the game up ({str(error).rstrip('.')})") from None
        if recipe.kernel and rules_digest(scenario, trial) != recipe.kernel:
            raise _other_rules(name, "its rules differ")
        if start_digest(trial, recipe.is_compiled) != recipe.start:
            raise _other_rules(name, "its setup builds another trial from the same scenario")
        return (Listener if recipe.has_log else Runner)(
            scenario, detail=recipe.detail, compiled=None if recipe.kernel else False
        )


def _other_rules(game: str, how: str) -> OtherRules:
    return OtherRules(
        f"a worker on {socket.gethostname()} has other rule sources for {game}: {how}. "
        "Install there what is installed here, and restart the workers."
    )
