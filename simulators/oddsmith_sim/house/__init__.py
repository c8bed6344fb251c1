"""House rules: formulas and powers that a scenario writes as data, and what a game opens to them."""

from .arithmetic import MAX_NUMBER
from .context import Context, fields_read
from .functions import FUNCTIONS
from .listing import SECTIONS, VocabularyEntry, terms
from .machine import POWER, perform, pick_up_dice, renew, with_house_rules_first
from .powers import MAX_POWERS, Formula, Power, Powers, as_names
from .programs import check, has_house_rules, holders, install, rules_on, unowned
from .ranges import sensible_range
from .scores import FIRST_FACT, MAX_FACTS, SCORE_FUNCTIONS, Scorer, facts_read, is_left_to_luck, score
from .steps import Holder, OpenTrial, Step
from .syntax import COMPARISONS, Node, Unreadable, one_of, parse_effects, parse_formula, parse_with_names
from .vocabulary import Kind, Value, Vocabulary, closed, effect, formula, moment

__all__ = [
    "COMPARISONS", "FIRST_FACT", "FUNCTIONS", "MAX_FACTS", "MAX_NUMBER", "MAX_POWERS", "POWER",
    "SCORE_FUNCTIONS", "SECTIONS", "Context", "Formula", "Holder", "Kind", "Node", "OpenTrial", "Power",
    "Powers", "Scorer", "Step", "Unreadable", "Value", "Vocabulary", "VocabularyEntry", "as_names", "check",
    "closed", "effect", "facts_read", "fields_read", "formula", "has_house_rules", "holders", "install",
    "is_left_to_luck", "moment", "one_of", "parse_effects", "parse_formula", "parse_with_names", "perform",
    "pick_up_dice", "renew", "rules_on", "score", "sensible_range", "terms", "unowned",
    "with_house_rules_first",
]  # fmt: skip
