"""The choices that a game offers, and the tactics that answer them."""

from .choices import CHOICE, NEVER, Choice, Fact, Side, Weighed, choice
from .listing import TACTIC_SECTIONS, tactic_terms
from .plans import Plans, TacticalTrial
from .playbooks import MAX_TACTICS, RANDOM, Outline, Playbook, Tactic, TacticOrName, playbook_of

__all__ = [
    "CHOICE", "MAX_TACTICS", "NEVER", "RANDOM", "TACTIC_SECTIONS", "Choice", "Fact", "Outline", "Plans",
    "Playbook", "Side", "Tactic", "TacticOrName", "TacticalTrial", "Weighed", "choice", "playbook_of",
    "tactic_terms",
]  # fmt: skip
