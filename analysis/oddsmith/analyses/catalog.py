"""What there is to play, and what can be changed in it."""

from dataclasses import asdict

import pandas as pd

from oddsmith_sim.engine import BadInput, fold, simulator, systems
from oddsmith_sim.house import terms
from oddsmith_sim.tactics import tactic_terms
from oddsmith_sim.wording import singular

from ..io.loading import ScenarioLike, load


def presets() -> pd.DataFrame:
    """Every built-in or registered scenario, with a line about it."""
    rows = []
    for system in systems():
        game = simulator(system)
        rows.append((system, game.about))
        for name, file in game.preset_files().items():
            first_line = file.read_text("utf-8").partition("\n")[0]
            rows.append((f"{system}/{name}", first_line.lstrip("# ") if first_line.startswith("#") else ""))
    return pd.DataFrame(rows, columns=["scenario", "about"])


def params(scenario: ScenarioLike) -> pd.DataFrame:
    """Every dotted path, with its value, its bounds or choices, and its standing: part of the
    "setup", the game's own "rule", a "ruling" on an unclear one, "assumed" by us, or part of a written
    "tactic"."""
    return pd.DataFrame([asdict(parameter) for parameter in load(scenario).parameters()], dtype=object)


def vocabulary(scenario: ScenarioLike, match: str = "") -> pd.DataFrame:
    """All that a formula, a power or a tactic can use: rows with a `section`, `name` and `about`.

    `of` is the kind whose moment or value it is, `today` how a formula goes in this scenario, `reads` what is
    known in a formula or at a moment, and `settable` whether a power can set a value. `match` keeps one
    section or one kind's rows, or else those that hold that text.
    """
    loaded = load(scenario)
    game = loaded.simulator
    if not (game.vocabulary or game.sides):
        raise BadInput(f"{loaded.system} has no formulas or powers. `oddsmith params` lists what can change.")
    found = [*(terms(loaded) if game.vocabulary else ()), *(tactic_terms(loaded) if game.sides else ())]
    sections, wanted = dict.fromkeys(each.section for each in found), fold(match)
    if wanted:
        found = [each for each in found if {wanted, singular(wanted)} & {each.section, fold(each.of)}] or [
            each for each in found if wanted in fold(f"{each.name} {each.about} {each.today} {each.reads}")
        ]
    if not found:
        raise BadInput(
            f"nothing in the vocabulary of {loaded.system} holds '{match}'. "
            f"Its sections are {', '.join(f'{each}s' for each in sections)}."
        )
    return pd.DataFrame(found)
