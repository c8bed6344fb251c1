"""Keeps chance out of all that comes before the rules: a plugin's file, a scenario's defaults, `setup`.

That code runs once for all the trials, so a coin tossed there lands the same way in every one of them.
Comparing two calls would catch a fair toss half of the time, so the code is watched as it runs.
Rules that cannot be compiled are watched in the same way, and so is all that they could change for good.
"""

from .detector import SETUP_LOCK, ChanceDetector
from .generators import DRAWING, numpy_state
from .play import DRAW, Enough, PlayDetector, at_its_use, no_field, refuse_unsteady_code
from .reach import Reach, items_of, steps_of
from .snapshots import Digest, Kept, KeptAttributes, kept
from .top_level import TopLevel

__all__ = [
    "DRAW", "DRAWING", "SETUP_LOCK", "ChanceDetector", "Digest", "Enough", "Kept", "KeptAttributes",
    "PlayDetector", "Reach", "TopLevel", "at_its_use", "items_of", "kept", "no_field", "numpy_state",
    "refuse_unsteady_code", "steps_of",
]  # fmt: skip
