"""A tug of war, with every mark of a story. Its chance of winning is the rope's place over its length."""

from typing import Annotated

from oddsmith_sim.engine import (
    Breakdown,
    Column,
    Event,
    Record,
    Scenario,
    Simulator,
    Story,
    Trial,
    d6,
    number,
    rekey,
    report,
    rule,
)  # fmt: skip


class Rules(Scenario):
    length: int = number(12, 2, 100, "of the rope")
    bouts: int = number(1, 1, 200, "the last one counts")
    rehearsals: int = number(0, 0, 5, "whole matches that count for nothing")
    red: str = "Ann"
    blue: str = "Bo"


class Team(Record):
    name: str


class Rope(Record):
    place: int = 0


class Match(Trial):
    rules: Rules
    red: Team
    blue: Team
    rope: Rope
    win: Annotated[bool, Column("red wins")] = False
    pulls: Annotated[int, Column("pulls")] = 0
    sweat: Annotated[int, Column("sweat")] = 0
    clock: int = 0


ANEW, SCENE, END = Event("anew"), Event("scene", "A bout"), Event("end")
TURN = Event("turn", "The rope is at {place}.")
PULL = Event("pull", "{actor} drags {target}, with a {amount}.")
SLIP, SNAP = Event("slip", "{target} slips."), Event("snap")


@rule
def bout(game: Match) -> None:
    rope, length = game.rope, game.rules.length
    rope.place = length // 2
    report(game, SCENE)
    while 0 < rope.place < length:
        report(game, TURN, place=rope.place)
        game.clock += 1
        rekey(game, "pull", game.clock)
        face = d6(game)
        strong, weak = (game.red, game.blue) if face > 3 else (game.blue, game.red)
        rope.place += 1 if face > 3 else -1
        game.pulls += 1
        game.sweat += face
        report(
            game,
            PULL,
            strong,
            weak,
            amount=face,
            style="a heave" if face % 3 == 0 else "steady",
            half=face / 2,
        )
        if face == 6:
            report(game, SLIP, None, target=weak, style=face, on=rope)
    game.win = rope.place == length
    report(game, END, rope, place=rope.place)


@rule
def play(game: Match) -> None:
    for _ in range(game.rules.rehearsals + 1):
        if game.rules.rehearsals:
            report(game, ANEW)
        game.pulls = game.sweat = 0
        for _ in range(game.rules.bouts):
            bout(game)
    if game.pulls < 0:
        report(game, SNAP)


def story_of(rules):
    return Story(
        turn="pull",
        winning="red wins",
        costs=["sweat"],
        strengths={"place": "the rope's place"},
        deeds=[Breakdown("sweat", "total(pull)", split="style", among=[rules.red, rules.blue, "the judge"])],
        idle=Breakdown("slips", "count(slip)", by="target", split="style"),
        out="count(slip)",
        first_out="someone first slips",
    )


def setup(rules):
    return Match(rules, Team(rules.red), Team(rules.blue), Rope())


TUG = Simulator("tug", Rules, setup, play, noun="tugs", story=story_of)
