"""Games with planted costs, in each shape that a table can be drawn on. None declares a market."""

from typing import Annotated

from pydantic import Field

from oddsmith_sim.engine import Among, Column, Model, Name, Scenario, Simulator, Trial, chance, rule

PLANTED = {"rat": 1.0, "wolf": 2.5, "orc": 4.0, "witch": 6.0, "ogre": 9.0}
BeastName = Annotated[str, Among("beasts")]


class Beast(Model):
    might: float


class Pit(Scenario):
    beasts: dict[Name, Beast] = {name: Beast(might=might) for name, might in PLANTED.items()}
    heroes: int = 4
    bond: float = 0.0
    """The might that wolves and witches gain together."""

    def might(self, names):
        names = list(names)
        return sum(self.beasts[name].might for name in names) + self.bond * ({"wolf", "witch"} <= set(names))

    def danger(self, names):
        return against(self.might(names), 10 * self.heroes)


def against(ours, theirs, steepness=3):
    return ours**steepness / (ours**steepness + theirs**steepness)


def spelled_out(counts):
    return [name for name, count in counts.items() for _ in range(count)]


class Counted(Pit):
    pack: dict[str, int] = {"rat": 10, "orc": 4}

    def odds(self):
        return self.danger(spelled_out(self.pack))


class Listed(Pit):
    pack: tuple[BeastName, ...] = ("orc",) * 8

    def odds(self):
        return self.danger(self.pack)


class Group(Model):
    kind: BeastName
    count: int = 1


class Grouped(Pit):
    groups: list[Group] = [Group(kind="orc", count=8)]

    def odds(self):
        return self.danger(spelled_out({group.kind: group.count for group in self.groups}))


class OneKind(Pit):
    foe: BeastName = "orc"
    foes: int = 8

    def odds(self):
        return self.danger([self.foe] * self.foes)


class Whole(Pit):
    def odds(self):
        return self.danger(self.beasts)


class Armies(Pit):
    ours: dict[BeastName, int] = {"orc": 10}
    theirs: dict[BeastName, int] = {"wolf": 16}

    def odds(self):
        return against(*(self.might(spelled_out(side)) for side in (self.theirs, self.ours)))


class Duel(Pit):
    ours: BeastName = "orc"
    theirs: BeastName = "wolf"

    def odds(self):
        return against(self.might([self.theirs]), self.might([self.ours]), 1)


class Lone(Pit):
    foe: BeastName = "orc"

    def odds(self):
        return against(self.might([self.foe]), self.heroes, 1)


class Hand(Pit):
    hand: tuple[BeastName, ...] = Field(("orc",) * 6, min_length=6, max_length=6)

    def odds(self):
        return against(self.might(self.hand), 27)


class Bout(Trial):
    odds: float
    lost: Annotated[bool, Column("lost")] = False


@rule
def play(bout: Bout) -> None:
    bout.lost = chance(bout, bout.odds)


SHAPES = {
    shape.__name__: Simulator("pit", shape, lambda pit: Bout(pit.odds()), play, noun="bouts")
    for shape in (Counted, Listed, Grouped, OneKind, Whole, Armies, Duel, Lone, Hand)
}


def pit(shape, **changes):
    return SHAPES[shape].scenario.from_data(changes)
