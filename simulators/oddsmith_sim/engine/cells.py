"""Games that are written in a notebook, where a later cell may define any part of them again."""

import re
from dataclasses import replace
from typing import Any

from .game import GAMES, REGISTRY, TWINS, Game, notebook_names


def follow_cells() -> None:
    """Give each such game the newest definition of its scenario class, its `setup` and its `play`.

    Rules find each other by name, but a `Simulator` holds these three itself. If games have different
    parts of one name, a new definition is for the game that was made last.
    """
    games = [game for game in REGISTRY.added.values() if game.is_from_a_notebook]
    games.sort(key=lambda game: game.serial)
    last = {_name(part): part for game in games for part in _parts(game).values()}
    for game in games:
        newer = {
            role: new
            for role, part in _parts(game).items()
            if last[_name(part)] is part and (new := _redefined(part))
        }
        if newer:
            REGISTRY.add(replace(game, **newer))


def explained(refusal: str) -> str:
    """That a field "must hold a Craps, not Craps(...)" comes of running the cell with that class again."""
    twice = re.search(r"(\w+)\.\w+ must hold an? (\w+), not \2\(", refusal)
    if twice is None:
        return refusal
    holder, held = twice.groups()
    return f"{held} was defined again, but {holder} holds the old one. Define {holder} again after it."


def _parts(game: Game) -> dict[str, Any]:
    shared = TWINS[game.scenario][0] if game.scenario in TWINS else game.scenario
    return {"scenario": shared, "setup": game.setup, "play": game.play}


def _name(part: Any) -> tuple[str, str]:
    return getattr(part, "__module__", ""), getattr(part, "__qualname__", "")


def _redefined(part: Any) -> Any:
    """Its name may have gone to something else, such as a result, or a part of a game that is not known."""
    new = notebook_names(part).get(_name(part)[1], part)
    is_taken = any(new is each for game in GAMES.values() for each in _parts(game).values())
    return new if new is not part and _name(new) == _name(part) and not is_taken else None
