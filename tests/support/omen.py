"""A game with known odds, and a planted dependence on each kind of reading."""

from typing import Literal

from oddsmith_sim.engine import Model, Scenario, Simulator, number, option
from support.curve import Shot, play

WORTH = {"helps": 1, "helps_more": 1.5, "harms": -1, "is_ignored": 0}


class Rulings(Model):
    charm: Literal[tuple(WORTH)] = option("helps", "what a charm does", means={"harms": "charms are cursed"})
    gloom: bool = option(False, "a little less chance for all")
    banners: bool = option(False, "in no rule")


class Assumed(Model):
    luck: int = number(0, -9, 9, "a little more chance")
    potency: int = number(1, 0, 9, "times the charm's worth, if `potent`")
    weather: int = number(3, 0, 9, "in no rule")


class Omen(Scenario):
    charms: int = number(0, 0, 9, "a tenth more chance each")
    skill: int = number(0, -40, 40, "a hundredth more chance each")
    crew: int = number(3, 1, 9, "a fiftieth more chance for each past three")
    plain: bool = option(False, "the ruling on charms is not read")
    potent: bool = option(False, "the assumed potency is read")
    under_gloom: Literal["dimmer", "hopeless", "endless", "broken"] = "dimmer"
    rulings: Rulings = Rulings()
    assumed: Assumed = Assumed()


def odds(omen):
    worth = (1 if omen.plain else WORTH[omen.rulings.charm]) * (omen.assumed.potency if omen.potent else 1)
    chance = 0.4 + worth * omen.charms / 10 + omen.skill / 100 + (omen.crew - 3) / 50 + omen.assumed.luck / 25
    return chance - omen.rulings.gloom * (9 if omen.under_gloom == "hopeless" else 0.05)


def set_up(omen):
    if omen.rulings.gloom and omen.under_gloom == "broken":
        raise ZeroDivisionError("no light")
    return Shot(odds(omen), 0.9 * (omen.rulings.gloom and omen.under_gloom == "endless"))


OMEN = Simulator("omen", Omen, set_up, play, noun="shots")
