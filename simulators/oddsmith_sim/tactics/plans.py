"""A scenario's tactics in play: steps that score an option, which are data, so no edit needs compiling."""

from dataclasses import field

from ..house import Step
from ..rules import Fixed, Trial, rule


class Plan(Fixed):
    """How one side makes one choice."""

    side: str
    choice: str
    steps: tuple[Step, ...]
    sees_from: int
    """The cell of the first fact that all the options share."""
    reads: tuple[int, ...]
    """The cells of those facts that the steps read."""
    is_steady: bool
    """The same facts always get the same score."""
    is_remembered: bool
    salt: int
    """Keeps its scores apart from those of other plans."""


class Plans(Fixed):
    each: tuple[Plan, ...]
    values: tuple[float, ...]
    """The tactics' named values."""
    paths: object
    """Theirs."""
    memo: tuple[int, ...]
    """Scores that are known already. It outlasts a trial, and changes no row."""


class TacticalTrial(Trial):
    """The trial of a game whose rules offer choices."""

    plans: Plans | None = field(default=None, kw_only=True, repr=False)
    whims: int = field(default=0, kw_only=True, repr=False)
    """The options that have been scored by luck."""
    weighed: object = field(default=(), kw_only=True, repr=False)
    """For a replay, the options of the choice in hand."""


@rule
def plan_for(plans: Plans, side: str, choice: str) -> Plan:
    for plan in plans.each:
        if plan.choice == choice and plan.side == side:
            return plan
    raise ValueError("no Side of that name has this choice. List it in the Simulator's sides")
