"""Lets the players adapt to a change, for `compare` and `tune`."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from oddsmith_sim.engine import Misfit, Scenario, TacticalScenario, join_path
from oddsmith_sim.wording import capitalised, listed

from ...errors import located
from ...execution.sampling import Sample, affordable, draw
from ...execution.workers import Workers
from ..definition import Argument
from .advice import advice_on
from .aims import Aim, own_aim, sides_named, tactical
from .layers import changes_between, layered, taken_back
from .search import SEARCH_DICE, Searcher

SWAP_TRIALS = 20_000
ADAPT = Argument("Let the players adapt: search for their tactics in each case, as `tactics` does.", "flag")
NOT_AGAIN = " Under each reading, the players keep the tactics that were found above."


def players_of(scenario: Scenario) -> list[Aim]:
    with located("--adapt"):
        return [own_aim(scenario, side) for side in sides_named(scenario)]


def adapted(scenario: Scenario, seed: int, workers: Workers) -> TacticalScenario:
    aims = players_of(scenario)
    return Searcher(seed, workers).improve(tactical(scenario), aims).scenario


def adapter(scenarios: Sequence[Scenario], seed: int, workers: Workers) -> Callable[[Scenario], Scenario]:
    """For variants of these. It searches each once, and leaves alone any game that has no choices."""
    players_of(max(scenarios, key=lambda each: isinstance(each, TacticalScenario)))
    known: dict[str, Scenario] = {}

    def adapt(scenario: Scenario) -> Scenario:
        if (key := repr(scenario.to_data())) not in known:
            known[key] = (
                adapted(scenario, seed, workers) if isinstance(scenario, TacticalScenario) else scenario
            )
        return known[key]

    return adapt


def adapted_alike(before: Scenario, after: Scenario, seed: int, workers: Workers) -> Sequence[Scenario]:
    """Each may also take up what was found for the other, or one search's luck would pass for a change."""
    first = adapted(before, seed, workers)
    if after == before:
        return first, first
    second = adapted(after, seed, workers)
    if changes_between(before, after) or changes_between(after, before):  # what was found builds on these
        return first, second
    return _or_borrowed(before, first, second, seed, workers), _or_borrowed(
        after, second, first, seed, workers
    )


def adapted_paths(scenario: Scenario) -> list[str]:
    """The search chooses these, so another choice of them is no other reading."""
    return [join_path(["tactics", aim.side.name]) for aim in players_of(scenario)]


def how_they_adapt(given: Scenario, played: Scenario, seed: int, workers: Workers) -> str:
    old, new = tactical(given), tactical(played)
    aims = [aim for aim in players_of(new) if new.tactics[aim.side.name] != old.tactics.get(aim.side.name)]
    if not aims:
        return "the search found no better tactic."
    before, after = (Searcher(seed, workers).watch(each, aims).decisions for each in (old, new))
    told = []
    for aim in aims:
        usual = {each.choice.name: advice_on(each).rules for each in before[aim.side]}
        rules = ((each.choice, advice_on(each).rules) for each in after[aim.side])
        told += [f"{capitalised(c.about)}: {' '.join(own)}" for c, own in rules if own != usual.get(c.name)]
    sides = listed(aim.side.words for aim in aims)
    what = " ".join(told) or "It follows the same rules of thumb, and differs only in close calls."
    return f"the search found a better tactic for {sides}, and the figures are for that. {what}"


def _or_borrowed(
    given: Scenario, own: TacticalScenario, other: TacticalScenario, seed: int, workers: Workers
) -> TacticalScenario:
    for aim in players_of(given):
        name = other.tactics[aim.side.name]
        if name == tactical(given).tactics[aim.side.name] or not isinstance(name, str):
            continue
        with suppress(Misfit):  # it names an option that this one lacks
            entries = other.playbook[name].entries()
            borrowed = layered(taken_back(own, tactical(given), aim.side), aim.side, entries, "found")
            sample = Sample(borrowed, aim.name, seed=seed ^ SEARCH_DICE, against=own)
            draw({sample: affordable(own, SWAP_TRIALS, 2)}, workers)
            own = borrowed if aim.sign * sample.change(aim.name).tally.mean > 0 else own
    return own
