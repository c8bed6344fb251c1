"""Tells whether two scenarios must give the same rows, without playing them."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any

from ..errors import RuleError, Uncompilable
from ..house import OpenTrial, fields_read
from ..rules import Trial, pack, slots
from .determinism import Digest, PlayDetector, Reach, items_of
from .fallback import Fallback, is_asked_uncompiled, kernel_or_fallback
from .game import Game, Scenario
from .start import set_up


def fingerprint(scenario: Scenario) -> bytes:
    """Of all that the rules can read. Scenarios that share it give the same rows."""
    game, trial = scenario.simulator, set_up(scenario)
    kind, without = f"{game.serial} {type(trial).__qualname__}", _out_of_use(game, trial)
    if game.is_built_in or _is_compiled(scenario, trial):
        with suppress(Uncompilable):
            image = pack(trial, {*without, *_unread_tables(scenario, trial)})
            return hashlib.sha256(kind.encode() + image.words.tobytes()).digest()
    digest = Digest([trial, *_outside(game)], without)
    rest = "" if digest.is_whole else Digest([scenario]).text
    return hashlib.sha256(f"{kind} {digest.text} {rest}".encode()).digest()


def _unread_tables(scenario: Scenario, trial: Trial) -> set[str]:
    """A trial often holds its whole scenario, with tables in which only the setup looks."""
    tables = {name for name, slot in slots(type(scenario)).items() if slot.type.kind == "table"}
    if not tables:
        return tables
    from ..compiler import survey

    return tables.difference(*survey(scenario.simulator.play, type(trial)).names.values())


def _outside(game: Game) -> Iterator[Any]:
    """Plain Python can read even what the setup has left in a global, a class or a closure."""
    owns = PlayDetector(0, game.scenario, game.setup, game.play).owns
    reach = Reach(owns, play=game.play)
    found = [each.namespace.get(each.name) for _, each in sorted(reach.globals.items())]
    for function in reach.functions:
        found += (value for cell in function.__closure__ or () for value in items_of(cell) or ())
    for each, _ in reach.values.values():
        if isinstance(each, type) and owns(each):
            found += (value for name, value in vars(each).items() if name in reach.names)
    for each in found:
        if isinstance(each, FunctionType):
            yield each.__qualname__, each.__code__.co_firstlineno
        elif callable(each) or hasattr(each, "__get__"):
            yield getattr(each, "__qualname__", None)
        else:
            yield each


def _is_compiled(scenario: Scenario, trial: Trial) -> bool:
    try:
        if is_asked_uncompiled():
            return False
        return not isinstance(kernel_or_fallback(scenario, trial, is_packed=True), Fallback)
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
