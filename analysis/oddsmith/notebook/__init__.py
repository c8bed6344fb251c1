"""`explore`: sliders and menus for a scenario, in a notebook."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from ..errors import BadInput
from ..io.loading import ScenarioLike, load

if TYPE_CHECKING:
    from .explorer import Explorer


def explore(
    scenario: ScenarioLike,
    *paths: str,
    metric: str | None = None,
    trials: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> "Explorer":
    """A slider or menu for each path, or "PATH=VALUES"; by default, for the few stats that move `metric`
    most, and for each side's tactic.

    Moving one shows the result beside the starting point, on the same dice. Unless `trials` is given,
    it plays as many as fit in a moment. The widget's `scenario` is the one that the controls show now,
    and its `save` writes that to a file.
    """
    if find_spec("ipywidgets") is None:
        raise BadInput('explore needs an extra. In a clone of Oddsmith: pip install ".[notebooks]"')
    from .explorer import Explorer

    return Explorer(load(scenario), paths, metric, trials, seed, threads)
