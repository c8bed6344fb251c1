"""Tells whether two scenarios must give the same rows, without playing them."""

import hashlib
from collections.abc import Collection

from ..errors import RuleError
from ..house import OpenTrial, fields_read
from ..rules import Trial, pack
from .determinism import Digest, PlayDetector, Reach
from .fallback import Fallback, is_asked_uncompiled, kernel_or_fallback
from .game import Game, Scenario
from .start import set_up


def fingerprint(scenario: Scenario) -> bytes:
    """Of all that the rules can read. Scenarios that share it give the same rows."""
    game, trial = scenario.simulator, set_up(scenario)
    kind, without = f"{game.serial} {type(trial).__qualname__}", _out_of_use(game, trial)
    if game.is_built_in or _is_compiled(scenario, trial):
        return hashlib.sha256(kind.encode() + pack(trial, without).words.tobytes()).digest()
    # Plain Python reads what no image holds, and even what the setup has left in a global.
    reach = Reach(PlayDetector(0, game.scenario, game.setup, game.play).owns, play=game.play)
    outside = [each.namespace.get(each.name) for _, each in sorted(reach.globals.items())]
    digest = Digest([trial, *(each for each in outside if not callable(each))], without)
    rest = "" if digest.is_whole else Digest([scenario]).text
    return hashlib.sha256(f"{kind} {digest.text} {rest}".encode()).digest()


def _is_compiled(scenario: Scenario, trial: Trial) -> bool:
    try:
        return not (is_asked_uncompiled() or isinstance(kernel_or_fallback(scenario, trial), Fallback))
    except RuleError:  # it is told when the rules are played
        return False


def _out_of_use(game: Game, trial: Trial) -> Collection[str]:
    """The names of the fields that were read only by formulas which the scenario has rewritten."""
    if not (game.vocabulary and isinstance(trial, OpenTrial) and trial.house):
        return ()
    rewritten = [each.function for each in game.vocabulary.formulas.values() if trial.ruled_first & each.bit]
    if not rewritten:
        return ()
    from ..compiler import names_only_in

    try:
        return names_only_in(rewritten, game.play, type(trial)) - fields_read(trial.house)
    except RuleError:  # rules that cannot be compiled may read anything
        return ()
