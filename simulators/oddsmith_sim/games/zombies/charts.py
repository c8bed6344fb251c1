"""The zombie game's roll tables."""

from typing import ClassVar

from ...engine import Dice, RollTable, Span, dice, option, span


class ReactionChart(RollTable):
    modified: ClassVar[bool] = True
    die: Dice = option(dice("2d6"), "rolled with React added", label="{}'s dice")
    leaves: Span = option(span("2 or less"), "the group leaves the scene")
    undecided: Span = option(span("3-6"), "it neither moves nor attacks")
    hostile: Span = option(span("7-11"), "it turns hostile")
    howls: Span = option(span("12+"), "it turns hostile, and draws reinforcements")


class HitChart(RollTable):
    die: Dice = option(dice("d6"), "rolled when a damage die reaches Body", label="{}'s die")
    blind: Span = option(span(1), "it can no longer attack")
    disembowelled: Span = option(span(2), "the other PCs check for freaking out")
    cut_in_half: Span = option(span(3), "every PC checks for freaking out")
    arm_off: Span = option(span(4), "its attacks are worse")
    leg_off: Span = option(span(5), "it is slower")
    head_hit: Span = option(span(6), "it is destroyed")


class FreakoutChart(RollTable):
    die: Dice = option(dice("2d6"), "rolled on a failed freak-out check", label="{}'s dice")
    screams: Span = option(span(2), "draws reinforcements")
    staggers: Span = option(span("3-4"), "lower Defence this turn")
    drops_things: Span = option(span("5-6"), "loses its next action, if it holds anything")
    hesitates: Span = option(span(7), "loses its next action")
    shakes: Span = option(span("8-9"), "worse rolls for some scenes")
    panics: Span = option(span("10-11"), "breaks away for some actions")
    collapses: Span = option(span(12), "helpless for this scene or longer")
