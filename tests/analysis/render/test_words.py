"""Values, changes and metrics, as a sentence has them."""

from typing import Literal

import pytest

import oddsmith
from oddsmith.execution.measures import headline
from oddsmith.execution.values import case_in_words, change_in_words, value_in_words
from oddsmith.render.metrics import label_in_words, metric_in_words
from oddsmith.render.wording import roughly
from oddsmith_sim.engine import Model, Name, Scenario, number, option


class Beast(Model):
    flies: bool = option(False, "", means={True: "{} flies", False: "{} walks"})


class Hunt(Scenario):
    hounds: int = number(2, 0, 9, "", label="the number of hounds")
    luck: int = 3
    horn_blows: bool = False
    ground: Literal["open_field", "v2"] = option("open_field", "", called={"v2": "the new map"})
    beasts: dict[Name, Beast] = {"griffin": Beast()}


@pytest.mark.parametrize(
    ("path", "to", "value", "case", "change"),
    [
        ("hounds", 1, "1", "with 1 hound", "1 hound in place of 2"),
        ("luck", 4, "4", "with luck at 4", "luck at 4 in place of 3"),
        ("horn_blows", True, "yes", "with 'horn blows' switched on", "'horn blows' switched on"),
        (
            "ground",
            "v2",
            "the new map",
            "with the new map as ground",
            "the new map in place of 'open field' as ground",
        ),
        (
            "beasts.griffin.flies",
            True,
            "the griffin flies",
            "if the griffin flies",
            "the rule that the griffin flies",
        ),
    ],
)
def test_a_value_a_case_and_a_change(path, to, value, case, change):
    found = Hunt().parameter(path)
    assert value_in_words(found, to) == value
    assert case_in_words([(found, to)]) == case
    assert change_in_words(found, found.value, to) == change


@pytest.mark.parametrize(
    ("label", "is_chance", "subject"),
    [
        ("red wins", True, "the chance that red wins"),
        ("a draw", True, "the chance of a draw"),
        ("wiped out", True, "the chance of being wiped out"),
        ("timed out", True, "the chance of timing out"),
        ("three sixes", True, "the chance of 'three sixes'"),
        ("rolled doubles", True, "the chance of 'rolled doubles'"),
        ("PCs killed", False, "the number of PCs killed"),
        ("HP lost", False, "the HP lost"),
        ("the turn of the routs", False, "the turn of the routs"),
    ],
)
def test_a_label_is_made_a_subject(label, is_chance, subject):
    assert label_in_words(label, is_chance) == subject


@pytest.mark.parametrize(
    ("formula", "subject"),
    [
        ("turned > 0", "the chance of any PCs turned"),
        ("not survivors", "the chance of no survivors"),
        ("deaths = 1", "the chance of exactly 1 PC killed"),
        ("12 >= turns", "the chance of at most 12 turns"),
        ("wipe = 0", "the chance of not being wiped out"),
        ("hp_lost > 5", "the chance that the HP lost is more than 5"),
        (
            "(wipe or turns < 3) and kills > 2",
            "the chance of '(wiped out or fewer than 3 turns) and more than 2 zombies destroyed'",
        ),
        ("deaths - (turned - 1)", "the value of 'PCs killed minus (PCs turned minus 1)'"),
        (
            "count(kill where actor = cop and weapon = high_calibre)",
            "the number of kills by the cop where the weapon is high calibre",
        ),
        ("count(bite where target = cop) > 0", "the chance of any bites on the cop"),
        ("count(death where target = cop)", "the number of deaths of the cop"),
        ("count(head_hit or miss) = 1", "the chance of 'exactly 1 head hit or miss'"),
        ("count(cut_in_half)", "the number of 'cut in half' events"),
        ("most(count(idle or absent))", "the highest number of actions lost or turns missed by anyone"),
        ("most(count(kill), weapon)", "the highest number of kills for any one weapon"),
        ("most(total(hurt), target)", "the highest total amount of injuries of anyone"),
        ("total(wound where actor = cop)", "the total amount of wounds by the cop"),
    ],
)
def test_a_formula_is_spelled_out(formula, subject):
    assert metric_in_words(headline(oddsmith.load("zombies"), formula)) == subject


def test_a_baseline_knows_a_condition_by_its_signs_as_ever():
    work = oddsmith.compare.definition.work
    found = work("zombies", change={"rest_hp": 2}, metric="turned>0", trials=5, skip_readings=True)
    (figure,) = found.tracked()
    assert figure.key == "the change in PCs turned > 0"
    assert figure.words == "the change in the chance of any PCs turned"


@pytest.mark.parametrize(
    ("amount", "said"),
    [
        (0.34, "a third of one orc"),
        (1.1, "one orc"),
        (1.6, "one and a half orcs"),
        (1.73, "one and three quarters orcs"),
        (2.77, "three orcs"),
        (3.25, "three orcs"),
        (137, "140 orcs"),
    ],
)
def test_an_amount_is_rounded_to_words(amount, said):
    assert roughly(amount, "orc", "orcs") == said
