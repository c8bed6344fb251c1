"""What a campaign scenario can say, with the campaign's own numbers as the defaults."""

from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, ValidationError, model_validator

from ...engine import (
    Among,
    Between,
    Dice,
    Misfit,
    Model,
    Name,
    RollTable,
    Scenario,
    Span,
    dice,
    explain,
    number,
    odds,
    option,
    read,
    span,
)
from .assumed import MAX_PLAYERS, MAX_POINTS, MAX_ROUNDS, Assumed
from .territories import SPY, TERRITORIES, Room, TerritoryTable, TerritoryType, room_for

MAX_TERRITORIES = 250_000
MAX_START = 100
MAX_SPY_CHANCE = 0.9
MAX_SABOTAGE_DICE = 10**10

Roll = Annotated[Dice, Between(1, 100)]
Round = Annotated[int, Field(ge=1, le=MAX_ROUNDS)]
TerritoryName = Annotated[str, Among("territories")]


class BaseArmy(Model):
    """What every army has. None of it adds strength, but sabotage can destroy some."""

    magic_items: int = number(
        1, 0, 1000, "magic items that every army has; they add no strength", label="every army's {name}"
    )
    elite_units: int = number(
        2, 0, 1000, "elite units that every army has; they add no strength", label="every army's {name}"
    )
    riding_beasts: int = number(
        10, 0, 1000, "riding beasts that every army has; open to sabotage", label="every army's {name}"
    )
    pack_animals: int = number(
        6, 0, 1000, "pack animals that every army has; they add no strength", label="every army's {name}"
    )
    war_machines: int = number(
        1, 0, 1000, "war machines that every army has; open to sabotage", label="every army's {name}"
    )


class HeadStart(Model):
    player: int = number(
        1, 1, MAX_PLAYERS, "the player that has the head start", label="the player who has the head start"
    )
    territories: Annotated[tuple[TerritoryName, ...], Field(max_length=MAX_START)] = option(
        (),
        "territories that it has in place of its first rolls",
        label="the head start's territories",
        noun="territory",
        each="{name} of the head start",
    )
    spies: int = number(
        0, 0, 100, "spies that it starts with", label="spies as a head start", one="spy as a head start"
    )


class SpyTable(RollTable):
    die: Roll = option(
        dice("d6"), "rolled by a player that sets its spies to work", label="the spy table's die"
    )
    caught: Span = option(span(1), "it loses all its spies", label="the rolls that catch spies")
    plans: Span = option(
        span(2), "if it wins, it picks the enemy's stake", label="the rolls that steal the plans"
    )
    assassin: Span = option(span(3), "an assassin tries to get through", label="the rolls for an assassin")
    sabotage: Span = option(
        span(4), "riding beasts and war machines may be lost", label="the rolls for sabotage"
    )
    bribery: Span = option(span(5), "an enemy unit idles", label="the rolls for bribery")
    poison: Span = option(span(6), "enemy units may lose their first turn", label="the rolls for poison")


class Spying(Model):
    die: Roll = option(
        dice("d6"), "rolled for an assassin, and for each target of sabotage", label="the spies' die"
    )
    assassin_on: int = number(
        3,
        1,
        101,
        "an assassin reaches a hero or wizard on this or more",
        label="an assassin's roll to reach a hero or wizard",
    )
    general_on: int = number(
        4,
        1,
        101,
        "an assassin reaches the general on this or more",
        label="an assassin's roll to reach the general",
    )
    assassin_hits: Roll = option(
        dice("d3"), "an assassin's hits; told in replays, priced by spy_worth", label="an assassin's hits"
    )
    assassin_strength: Roll = option(
        dice("d6"), "their strength; told in replays, priced by spy_worth", label="an assassin's strength"
    )
    sabotage_on: int = number(
        6, 1, 101, "a riding beast or war machine is lost on this or more", label="the roll to sabotage"
    )


class GeneralTable(RollTable):
    die: Roll = option(
        dice("d6"), "rolled for a general who won its last battle and lived", label="the general's die"
    )
    respected: Span = option(
        span(1), "the first bonus of assumed.bonus_worth", label="the rolls for '{name}'"
    )
    motivational: Span = option(span(2), "the second bonus", label="the rolls for '{name}'")
    mad_dog: Span = option(span(3), "the third bonus", label="the rolls for '{name}'")
    inspiring: Span = option(span(4), "the fourth bonus", label="the rolls for '{name}'")
    famous: Span = option(span(5), "the fifth bonus", label="the rolls for '{name}'")
    victorious: Span = option(span(6), "the sixth bonus", label="the rolls for '{name}'")


class Rulings(Model):
    spies_count: bool = option(
        False,
        "whether spies count as territories in finding the underdog",
        means={False: "spies do not count as territories", True: "spies count as territories"},
        label="the ruling on whether spies count as territories",
    )


class Campaign(Scenario):
    setup_paths = ("rounds", "players", "joins", "head_start")

    rounds: int = number(12, 1, MAX_ROUNDS, "rounds of battles", label="rounds", one="round")
    players: int = number(4, 2, MAX_PLAYERS, "players", label="players", one="player")
    joins: Annotated[tuple[Round, ...], Field(max_length=MAX_PLAYERS)] = option(
        (),
        "every player's first round, from 1",
        label="the players' first rounds",
        noun="player",
        each="{name}'s first round",
    )
    head_start: HeadStart = HeadStart()
    rulings: Rulings = Rulings()
    assumed: Assumed = Assumed()

    base_points: int = number(
        1500, 1, MAX_POINTS, "an army's points before its territories", label="every army's points"
    )
    base_army: BaseArmy = BaseArmy()
    starting_territories: int = number(
        3,
        1,
        MAX_START,
        "territories that a player begins with",
        label="starting territories",
        one="starting territory",
    )
    underdogs: bool = option(
        True,
        "whether an underdog raids",
        label="raids by underdogs",
        means={True: "underdogs raid", False: "underdogs never raid"},
    )
    underdog_share: float = number(
        0.5,
        0,
        0.99,
        "an underdog has at most this share of the other's territories",
        label="the share of territories that makes an underdog",
    )
    min_raid_points: int = number(
        1000, 1, MAX_POINTS, "the fewest points that an underdog may choose", label="a raid's fewest points"
    )
    spy_table: SpyTable = SpyTable()
    spying: Spying = Spying()
    general_table: GeneralTable = GeneralTable()
    territory_die: Dice = option(dice("D66"), "rolled for a new territory", label="the territory die")
    spy_rolls: Span = option(
        span(66), "the rolls that give a spy, and are rolled again", label="the rolls that give a spy"
    )
    level_die: Roll = option(
        dice("d6"), "rolled for the level of a territory's hero or wizard", label="the level die"
    )
    mine_die: Roll = option(dice("d6"), "rolled for each territory that finds mines", label="the mine die")
    mine_on: int = number(6, 1, 101, "it finds a new mine on this or more", label="the roll to find a mine")
    territories: dict[Name, TerritoryType] = Field(TERRITORIES, max_length=200)

    @cached_property
    def territory_table(self) -> TerritoryTable:
        rows = {name: kind.rolls for name, kind in self.territories.items()}
        try:
            return TerritoryTable(die=self.territory_die, rows={**rows, SPY: self.spy_rolls})
        except ValidationError as report:
            fault = explain(TerritoryTable, {}, report)
            keys = fault.keys if fault.keys == (SPY,) else ("territories", *fault.keys, "rolls")
            raise Misfit(fault.problem, *(keys if fault.keys else ["territories"])) from None

    def roll_chances(self) -> dict[str, float]:
        """Each row's chance on one roll of the territory table."""
        chances = dict.fromkeys(self.territory_table.rows, 0.0)
        for total, share in odds(self.territory_die).items():
            chances[read(self.territory_table, total)] += share
        return chances

    @cached_property
    def room(self) -> Room:
        chances = self.roll_chances()
        finders = sum(chances[name] for name, kind in self.territories.items() if kind.finds_mines)
        finds = float(sum(share for total, share in odds(self.mine_die).items() if total >= self.mine_on))
        given = len(self.head_start.territories)
        return room_for(
            self.players, self.rounds, self.starting_territories, given, finders / (1 - chances[SPY]), finds
        )

    @model_validator(mode="after")
    def _lists_fit(self) -> Self:
        assumed = self.assumed
        for listed, keys in (
            (self.joins, ["joins"]),
            (assumed.skill, ["assumed", "skill"]),
            (assumed.use_spies, ["assumed", "use_spies"]),
        ):
            if isinstance(listed, tuple) and len(listed) not in (0, self.players):
                raise Misfit(f"lists {len(listed)} for {self.players} players. Give one for each.", *keys)
        if assumed.use_spies == ():
            raise Misfit(
                "is an empty list. Give true, false, or one for each player.", "assumed", "use_spies"
            )
        bonuses = len(self.general_table.spans())
        if isinstance(assumed.bonus_worth, tuple) and len(assumed.bonus_worth) != bonuses:
            problem = (
                f"lists {len(assumed.bonus_worth)} for {bonuses} bonuses. Give one number, or one for each."
            )
            raise Misfit(problem, "assumed", "bonus_worth")
        if self.head_start.player > self.players:
            raise Misfit(f"must be one of the players, 1 to {self.players}.", "head_start", "player")
        return self

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        too_late = f"is after the last round, {self.rounds}. Make it earlier, or play more rounds."
        if self.joins and min(self.joins) > self.rounds:
            raise Misfit(f"even the earliest, round {min(self.joins)}, {too_late}", "joins")
        if (early := self.assumed.early_round or 0) > self.rounds:
            raise Misfit(f"round {early} {too_late}", "assumed", "early_round")
        if (self.assumed.raid_points or MAX_POINTS) < self.min_raid_points:
            raise Misfit(
                f"must be at least min_raid_points, {self.min_raid_points:,}.", "assumed", "raid_points"
            )
        return self

    @model_validator(mode="after")
    def _realms_stay_in_bounds(self) -> Self:
        if SPY in self.territories:
            raise Misfit("is the name of the spy's row. Give the territory another.", "territories", SPY)
        if self.territories["mine"].finds_mines:
            raise Misfit("would let mines breed without end.", "territories", "mine", "finds_mines")
        if self.roll_chances()[SPY] > MAX_SPY_CHANCE:
            raise Misfit(f"may take at most {MAX_SPY_CHANCE:.0%} of the rolls, as each is rolled again.", SPY)
        if self.room.in_all > MAX_TERRITORIES:
            raise Misfit(
                f"with {self.players} players there could be {self.room.in_all:,} territories, mines "
                f"included; the limit is {MAX_TERRITORIES:,}. Have fewer rounds or players.",
                "rounds",
            )
        return self

    @model_validator(mode="after")
    def _sabotage_ends(self) -> Self:
        most = max(
            sum(count.most for count in (kind.riding_beasts, kind.war_machines) if count)
            for kind in self.territories.values()
        )
        basic = self.base_army.riding_beasts + self.base_army.war_machines
        rolls = self.rounds * (self.room.in_all * most + self.players * basic)
        if rolls * sum(term.count for term in self.spying.die.pools()) > MAX_SABOTAGE_DICE:
            raise Misfit(
                f"sabotage could roll more than the limit of {MAX_SABOTAGE_DICE:,} dice in one campaign. "
                "Have fewer rounds, riding beasts or war machines.",
                "rounds",
            )
        return self
