"""Changes that reach the rules, but that no trial feels, as with a rule for groaners in a horde with none."""

from collections.abc import Iterator
from contextlib import suppress

from oddsmith_sim.engine import BadInput, Scenario
from oddsmith_sim.scenario import split_path

from ...execution.differences import values_of
from ...execution.measures import measures_of
from ...execution.sampling import Sample, draw
from ...execution.values import NUMBERS
from ...execution.workers import Workers

UNFELT_TRIALS, GLANCE = 5000, 200
MOST_CHANGES = 3


def unfelt_changes(
    before: Scenario, after: Scenario, trials: int, seed: int, workers: Workers
) -> Iterator[str]:
    """The label of each. Most changes show within a glance, and are played no further."""
    old, new = values_of(before), values_of(after)
    changed = [after.parameter(path) for path in old if path in new and old[path] != new[path]]
    if len(changed) > MOST_CHANGES or trials < GLANCE:
        return
    for parameter in changed:
        # To undo a house rule could mean compiling the game again.
        if split_path(parameter.path)[0] == "powers" or not (parameter.kind in NUMBERS or parameter.choices):
            continue
        with suppress(BadInput):
            undone = after.set({parameter.path: old[parameter.path]})
            names = [name for name in measures_of(after) if name in measures_of(undone)]
            sample = Sample(after, names, seed=seed, against=undone, paired=True)
            for count in () if sample.plays_alike else (GLANCE, trials):
                draw({sample: count}, workers)
                if not all(sample.change(name).unchanged for name in names):
                    break
                if count == trials:
                    yield parameter.label
                    break
