"""What each Fate event, as the battle's only one, adds to the win rate of the side that it befalls."""

from typing import Self

import pandas as pd

from oddsmith_sim.games.morale.families import fate_turn, forces
from oddsmith_sim.games.morale.scenario import Morale
from oddsmith_sim.games.morale.tables import GOOD_EVENTS

from ... import views
from ...views import ESTIMATE, Axes, Lab, Row, View, listed, rows_of

COLOURS = {"plain": views.BLUE, "special": views.ORANGE, "not proven": views.GREY}


class Swings(View[Morale]):
    title = "How far each Fate event swings a battle"
    ours = "the field, the commands, and how each event acts on them"
    xlabel = "added to the side's chance to win (percentage points)"
    note = f"Each event is the battle's only one, and is held against a battle with no Fate. {views.WHISKERS}"
    size = (11, 6.2)

    @classmethod
    def work_out(cls, scenario: Morale, lab: Lab) -> Self:
        forced, turn = scenario.fate.force, fate_turn(scenario)
        side, calm = forced.side if forced else "red", scenario.set({"fate.every": 0, "fate.force": None})
        # Some events matter only on the approach and others only in melee, so each is tried in two turns.
        turns = [turn] if forced or 2 * turn > scenario.max_turns else [turn, 2 * turn]
        variants = {}
        for force in (each for when in turns for each in forces(side, when)):
            fate = "good" if force.event in GOOD_EVENTS else "bad"
            variants[force.turn, fate, force.event, force.special] = calm.set({"fate.force": force})
        frame = lab.difference(calm, variants, f"{side}_wins", ["turn", "fate", "event", "special"])
        title = f"How far each Fate event that befalls {side} moves its chance to win"
        return cls(frame, _findings(rows_of(frame), f"{side}'s chance to win"), title=title)

    def tabulate(self) -> pd.DataFrame:
        rows = rows_of(self.frame)
        events = (f"{row['event']} ({row['fate']})" for row in rows)
        across = (f"{'special' if row['special'] else 'plain'}, in turn {row['turn']}" for row in rows)
        cells = (cell.replace(" points", "") for cell in views.in_cells(self.frame))
        return views.side_by_side("points added by", events, across, cells)

    def draw(self, ax: Axes) -> None:
        from matplotlib.patches import Patch

        frame = views.uncapped(self.frame).fillna(dict.fromkeys(ESTIMATE, 0))
        order = frame.groupby(["event", "fate"], sort=False)["mean"].mean().sort_values().reset_index()
        names = order["event"].str.replace("_", " ") + " (" + order["fate"] + ")"
        turns = sorted(set(frame["turn"]))
        row = views.panels(ax, len(turns), len(turns))
        for turn, panel in zip(turns, row, strict=True):
            for kind, shift in (("plain", 0.2), ("special", -0.2)):
                rows = frame[(frame["turn"] == turn) & (frame["special"] == (kind == "special"))]
                rows = rows.set_index("event").loc[order["event"]]
                points, places = rows[ESTIMATE] * 100, order.index + shift
                proven = rows["verdict"].isin([views.RISES, views.FALLS])
                panel.barh(
                    places, points["mean"], 0.38, color=[COLOURS[kind if p else "not proven"] for p in proven]
                )
                for place, end, bar in zip(places, points["high"], rows_of(rows), strict=True):
                    if bar["verdict"] in (views.RISES, views.FALLS, views.TIMED_OUT):
                        panel.text(max(end, 0), place, f" {views.figure_of(bar)}", va="center", fontsize=8)
                panel.hlines(places, points["low"], points["high"], "0.1", linewidth=1)
            panel.set_yticks(order.index, list(names) if turn == turns[0] else [])
            panel.set_xlim(
                min(105 * frame["low"].min(), -1), max(135 * frame["high"].max(), -30 * frame["low"].min(), 1)
            )
            panel.set(title=f"in turn {turn}", xlabel=self.xlabel)
            panel.axvline(0, color=views.GREY, linewidth=0.8)
            panel.grid()
        keys = [Patch(color=colour, label=name) for name, colour in COLOURS.items()]
        row[-1].legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1))


def _findings(rows: list[Row], chance: str) -> list[str]:
    named = {
        f"{'special ' * r['special']}{r['event'].replace('_', ' ')} in turn {r['turn']}": r for r in rows
    }
    clear = sorted((name for name in named if named[name].lean()), key=lambda name: named[name]["mean"])
    if not clear:
        name = max(named, key=lambda name: (not named[name].capped, abs(named[name]["mean"])))
        return [
            f"No Fate event is proven to move {chance}: {name}, for one, "
            f"changes it by {named[name].hedged()}."
        ]
    ends = (f"by {named[name]} with {name}" for name in dict.fromkeys((clear[-1], clear[0])))
    plain = {name: row for name, row in named.items() if not row["special"]}
    of_plain = (views.greatest_change(plain, "event", chance, sign) for sign in (1, -1))
    return [
        f"One Fate event can change {chance} {listed(ends, last='or')}.",
        *(f"Special ones aside, {text[0].lower()}{text[1:]}" for text in of_plain),
    ]
