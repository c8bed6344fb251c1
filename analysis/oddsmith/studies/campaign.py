"""Each territory's exact odds. Does a lead snowball, and what are raids, territories and spies worth?"""

from collections.abc import Mapping
from typing import Self

import pandas as pd

from oddsmith_sim.engine import Changes, Dice, odds
from oddsmith_sim.games.campaign import CAMPAIGN, families
from oddsmith_sim.games.campaign.scenario import Campaign
from oddsmith_sim.games.campaign.setup import kinds_of
from oddsmith_sim.games.campaign.state import Kind
from oddsmith_sim.games.campaign.territories import SPY

from .. import views
from ..views import Axes, ExactTable, Lab, Study, View, exact_table, percent, rows_of, whether

BATTLES = 2_500_000
"""A view plays each variant for at most about this many, so that a great campaign is still quick."""
POINTS = 6
OURS = "how far strength decides a battle, and what each territory's gifts add to it"
IN_POINTS = "(percentage points)"


def tables(scenario: Campaign) -> dict[str, ExactTable]:
    return {"territories": _territories(scenario)}


def _territories(scenario: Campaign) -> ExactTable:
    chances, spans = scenario.roll_chances(), scenario.territory_table.rows
    no_spy = 1 - chances[SPY]
    rows = [
        (name, str(spans[name]), chances[name], chances[name] / no_spy, _mean_worth(scenario, kind))
        for name, kind in kinds_of(scenario).items()
    ]
    rows.append(("spy", str(spans[SPY]), chances[SPY], 0.0, 0.0))
    columns = ["territory", "rolls", "one_roll", "chance", "mean_worth"]
    headings = {
        "one_roll": f"on one {scenario.territory_die}",
        "chance": "with spies rolled again",
        "mean_worth": "average worth in points",
    }
    title = "The chance of rolling each territory, and what it is worth"
    return exact_table(title, rows, columns, chances=["one_roll", "chance"], headings=headings)


def _mean_worth(scenario: Campaign, kind: Kind) -> float:
    """When it is new: before a road has grown, and without the mines that mountains find.

    `outcomes` of `new_territory` gives the same, but a kind with dice for every gift has millions of ways.
    """
    worth = (
        kind.access_worth + _mean(kind.points) + sum(gift.worth * _mean(gift.count) for gift in kind.gifts)
    )
    if (character := kind.character) is not None:
        worth += character.worth * sum(
            share * (character.high_level if total >= character.high_on else character.level)
            for total, share in odds(scenario.level_die).items()
        )
    return worth


def _mean(count: Dice | None) -> float:
    return float(sum(max(0, total) * share for total, share in odds(count).items())) if count else 0.0


def _most(scenario: Campaign) -> int:
    return max(100, BATTLES // max(scenario.rounds * scenario.players // 2, 24))


class Snowball(View[Campaign]):
    """Early wins count at the end even if strength tells nothing; only the gap above that is a snowball."""

    title = "How often the strongest player goes on to win"
    ours = OURS
    xlabel = "the strongest player after this round (0 is the start)"
    ylabel = "that player's chance to win the campaign"
    note = views.BANDS
    players: int
    early: int = 0
    """The round that the findings quote."""

    @classmethod
    def work_out(cls, scenario: Campaign, lab: Lab) -> Self:
        rounds = sorted({scenario.rounds * point // POINTS for point in range(POINTS + 1)})
        battles: dict[str, Changes] = {"as played": {}, "coin tosses": {"assumed.decisiveness": 0}}
        variants = {
            (how, after): scenario.set({**changes, "assumed.early_round": after})
            for how, changes in battles.items()
            for after in rounds
        }
        frame = lab.estimate(variants, "early_leader_wins", ["battles", "after_round"], most=_most(scenario))
        early, start = rounds[len(rounds) // 3], rows_of(frame)[0]
        played, tossed = rows_of(frame, after_round=early)
        # A coin toss takes away skill as well as strength, so the gap cannot be put down to either alone.
        skills_differ = len(set(scenario.assumed.skill)) > 1
        up = "an early lead or greater skill pays off" if skills_differ else "an early lead snowballs"
        findings = [
            f"{whether(played, up, 'an early lead is pulled back', tossed)}: the strongest player "
            f"{f'after round {early}' if early else 'at the start'} wins {played} of campaigns, "
            f"against {tossed} if battles were coin tosses.",
            *[f"The strongest at the start wins {start}."] * bool(early),
            f"A fair share of the wins is {percent(1 / scenario.players)}.",
        ]
        return cls(frame, findings, players=scenario.players, early=early)

    def _lines(self) -> "pd.Series[str]":
        return self.frame["battles"].replace("coin tosses", "if battles were coin tosses")

    def tabulate(self) -> pd.DataFrame:
        rounds, cells = self.frame["after_round"], views.in_cells(self.frame)
        return views.side_by_side("the strongest after round", rounds, "wins, " + self._lines(), cells)

    def draw(self, ax: Axes) -> None:
        views.curves(ax, self.frame.assign(line=self._lines()), "after_round", "line")
        views.call_out(ax, self.frame[self.frame["after_round"] == self.early], "after_round")
        views.chance_axes(ax)
        ax.axhline(
            1 / self.players, color=views.GREY, linewidth=0.8, label=f"a fair share, 1 in {self.players}"
        )
        ax.legend()


class Underdogs(View[Campaign]):
    title = "What the underdog's raids change"
    ours = OURS
    xlabel = f"what raids add, against a campaign with none {IN_POINTS}"
    measure = "added by raids"
    note = views.WHISKERS
    size = (8.0, 3.6)

    @classmethod
    def work_out(cls, scenario: Campaign, lab: Lab) -> Self:
        raids, none = (scenario.set({"underdogs": allowed}) for allowed in (True, False))
        raided, fought = (lab.simulate(each, detail=True, most=_most(scenario)) for each in (raids, none))
        # Until the first underdog's battle, the two campaigns are one and the same.
        first = raided["first_underdog"]
        won = ((first == "won").astype(float) - (fought["first_underdog"] == "won"))[first != "nobody"]
        battle = lab.summarize(raided, {"the first underdog wins its battle": won}, "measure", bounds=(-1, 1))
        metrics = ["last_share", "leader_share", "early_leader_wins"]
        ends = lab.difference(none, {"": raids}, metrics, "measure", most=_most(scenario))
        ends["measure"] = ends.pop("metric").map(lab.label)
        smallest, _, leader = rows_of(ends)
        helps, hurts = (f"raids {verb} the weakest player in the end" for verb in ("help", "hurt"))
        told = [
            f"They change the first underdog's chance to win its battle by {r.hedged()}."
            for r in rows_of(battle)
        ]
        findings = [
            f"{whether(smallest, helps, hurts)}: they change {smallest['measure']} by {smallest}.",
            *(told or ["No underdog fought a battle in any of these campaigns."]),
            f"They change the early leader's chance to win by {leader.hedged()}.",
        ]
        return cls(pd.concat([battle, ends], ignore_index=True), findings)

    def tabulate(self) -> pd.DataFrame:
        return self.frame.rename(columns={"measure": ""})

    def draw(self, ax: Axes) -> None:
        views.change_bars(ax, self.frame, self.frame["measure"], points=True)


def _gains(
    scenario: Campaign, lab: Lab, by: str, base: Changes, options: Mapping[str, Changes]
) -> tuple[pd.DataFrame, str]:
    """What each option adds to one player's chance to win, on the same dice; and that chance in words."""
    player = scenario.head_start.player
    variants = {name: scenario.set({**base, **changes}) for name, changes in options.items()}
    frame = lab.difference(scenario.set(base), variants, f"player_{player}_wins", by, most=_most(scenario))
    return frame, f"player {player}'s chance to win"


class Prizes(View[Campaign]):
    title = "What it is worth to start with each territory, in place of a rolled one"
    ours = OURS
    ylabel = "territory (its average worth in points)"
    note = views.WHISKERS
    size = (8.0, 5.8)

    @classmethod
    def work_out(cls, scenario: Campaign, lab: Lab) -> Self:
        options = families.territories(scenario, None)
        frame, chance = _gains(scenario, lab, "territory", {"head_start.territories": []}, options)
        frame.insert(1, "mean_worth", [_mean_worth(scenario, kind) for kind in kinds_of(scenario).values()])
        frame = frame.sort_values("mean", ascending=False, ignore_index=True, kind="stable")
        named = {f"starting with the {row['territory'].replace('_', ' ')}": row for row in rows_of(frame)}
        findings = [views.greatest_change(named, "territory", chance, sign) for sign in (1, -1)]
        return cls(frame, findings, xlabel=f"added to {chance} {IN_POINTS}", measure=f"added to {chance}")

    def tabulate(self) -> pd.DataFrame:
        return self.frame.round({"mean_worth": 0}).rename(columns={"mean_worth": "average worth in points"})

    def draw(self, ax: Axes) -> None:
        names = self.frame["territory"].str.replace("_", " ") + self.frame["mean_worth"].map(
            " ({:.0f})".format
        )
        views.change_bars(ax, self.frame, names, points=True)


class Spies(View[Campaign]):
    title = "What spies are worth, against never using any"
    ours = "what a spy's harm takes off an army's strength, and how far strength decides a battle"
    note = views.WHISKERS
    size = (8.0, 3.2)

    @classmethod
    def work_out(cls, scenario: Campaign, lab: Lab) -> Self:
        place, habits = scenario.head_start.player - 1, scenario.assumed.use_spies
        others = list(habits) if isinstance(habits, tuple) else [habits] * scenario.players
        uses, abstains = ([*others[:place], own, *others[place + 1 :]] for own in (True, False))
        options: dict[str, Changes] = {
            "uses the spies that it finds": {"assumed.use_spies": uses},
            "starts with one, and uses them all": {"assumed.use_spies": uses, "head_start.spies": 1},
            "starts with one, and never uses any": {"head_start.spies": 1},
        }
        frame, chance = _gains(
            scenario, lab, "plan", {"assumed.use_spies": abstains, "head_start.spies": 0}, options
        )
        found, given, kept = rows_of(frame)
        verdict = whether(found, "spies are worth using", "spies do their owner more harm than good")
        findings = [
            f"{verdict}: using those that it finds changes {chance} by {found}.",
            f"Starting with one as well, and using them all, changes it by {given.hedged()}.",
            f"Starting with one, and never using any, changes it by {kept.hedged()}.",
        ]
        return cls(frame, findings, xlabel=f"added to {chance} {IN_POINTS}", measure=f"added to {chance}")

    def tabulate(self) -> pd.DataFrame:
        return self.frame.rename(columns={"plan": "if the player"})

    def draw(self, ax: Axes) -> None:
        views.change_bars(ax, self.frame, self.frame["plan"], points=True)


STUDY = Study(
    CAMPAIGN, tables, {"snowball": Snowball, "underdogs": Underdogs, "prizes": Prizes, "spies": Spies}
)
