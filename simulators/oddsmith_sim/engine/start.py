"""Calls a game's `setup`, which must make the same start, anew, each time."""

from functools import partial

import numpy as np

from ..errors import RuleError, Uncompilable, at_line, at_the_rule
from ..rules import Image, Trial, pack
from ..scenario import once_for_each
from .control import HEARTBEAT
from .determinism import ChanceDetector, Digest
from .game import Scenario

VARIES = "makes something else each time. Leave chance to the rules, as with shuffle(game, deck)."


def set_up(scenario: Scenario) -> Trial:
    return _set_up(scenario, None if scenario.simulator.is_built_in else _detector(scenario))


def checked_start(scenario: Scenario, *, strict: bool = False) -> tuple[Trial, Image | None]:
    """Set up twice, if it is a designer's game or with `strict`. Compiled trials all start from one call,
    and uncompiled ones each from their own. There is no image if a value does not fit its field.

    What it gives may be shared, and is only to be read.
    """
    if scenario.simulator.is_built_in and not strict:
        HEARTBEAT.get()()
        return _start_of_our_own(scenario)
    detector = _detector(scenario)
    trial = _set_up(scenario, detector)
    twin = _set_up(scenario, detector)
    try:
        image, again = pack(trial), pack(twin)
    except Uncompilable:
        if Digest([trial]).text != Digest([twin]).text:
            raise unsteady(scenario, VARIES) from None
        return trial, None
    if not np.array_equal(again.words, image.words):
        raise unsteady(scenario, VARIES)
    if again.places.keys() & image.places.keys():
        raise unsteady(
            scenario,
            "hands out the same list or Record each time. Make it anew in the setup, as with list(DECK).",
        )
    return trial, image


@once_for_each
def _start_of_our_own(scenario: Scenario) -> tuple[Trial, Image]:
    trial = set_up(scenario)
    return trial, pack(trial)


def _detector(scenario: Scenario) -> ChanceDetector:
    game = scenario.simulator
    return ChanceDetector("while setting up", game.scenario, game.setup, game.play)


def _set_up(scenario: Scenario, detector: ChanceDetector | None) -> Trial:
    HEARTBEAT.get()()
    setup = partial(scenario.simulator.start, scenario)
    with at_the_rule("while setting up"):
        trial = detector.call(setup) if detector else setup()
    if not isinstance(trial, Trial):
        raise RuleError(f"the setup of {scenario.system} must return a Trial, not {trial!r:.100}.")
    return trial


def unsteady(scenario: Scenario, how: str) -> RuleError:
    problem, code = (
        f"the setup of {scenario.system} {how}",
        getattr(scenario.simulator.setup, "__code__", None),
    )
    return at_line(code, None, problem) if code else RuleError(problem)
