"""Red's first figure, alone, against more and more of blue's troopers."""

from typing import Any, Self

import pandas as pd

from oddsmith_sim.games.runequest.scenario import RuneQuest

from ...views import (
    BANDS,
    BLUE,
    VERMILION,
    Axes,
    Lab,
    View,
    call_out,
    chance_axes,
    curve,
    in_cells,
    rows_of,
    side_by_side,
)

LEVIES = ((1, 2, 3, 4, 5, 6), (7, 8, 10, 12), (15, 20, 25, 30), (40, 50, 70, 100), (150, 200))
WINS = {"champion": "the champion wins", "levies": "the levies win"}


class Champion(View[RuneQuest]):
    title = "How many levies equal one champion"
    xlabel = "blue's levies, against red's champion alone"
    ylabel = "chance"
    note = BANDS

    @classmethod
    def work_out(cls, scenario: RuneQuest, lab: Lab) -> Self:
        alone: dict[str, Any] = {"blue.commander": None, "blue.specialists": (), "red.figures": 1}
        alone["red.specialists"] = () if scenario.red.commander else scenario.red.specialists[:1]
        parts = []
        for counts in LEVIES:
            variants = {count: scenario.set(alone | {"blue.figures": count}) for count in counts}
            parts.append(lab.estimate(variants, ["red_wins", "blue_wins"], "levies"))
            if rows_of(parts[-1], metric="red_wins")[-1]["high"] < 0.2:
                break
        frame = pd.concat(parts, ignore_index=True)
        frame.insert(1, "winner", frame.pop("metric").map({"red_wins": "champion", "blue_wins": "levies"}))
        crowd = scenario.assumed.max_attackers
        return cls(
            frame,
            _findings(frame),
            ours=f"the order of a round, and that no more than {crowd} can strike at one figure",
        )

    def tabulate(self) -> pd.DataFrame:
        return side_by_side(
            "levies", self.frame["levies"], self.frame["winner"].map(WINS), in_cells(self.frame)
        )

    def draw(self, ax: Axes) -> None:
        frame = self.frame
        wins, losses = (frame[frame["winner"] == winner] for winner in WINS)
        curve(ax, wins, "levies", VERMILION, marker="o", label=WINS["champion"])
        curve(ax, losses, "levies", BLUE, marker="s", label=WINS["levies"])
        ahead = int((wins["mean"].to_numpy() > losses["mean"].to_numpy()).sum())
        turning = wins["levies"].iloc[max(0, ahead - 1) : max(2, ahead + 1)]
        call_out(ax, frame[frame["levies"].isin(turning)], "levies")
        chance_axes(ax)
        counts = frame["levies"].unique().tolist()
        if counts[-1] > 12:
            ax.set_xscale("log")
            ax.minorticks_off()
        ax.set_xticks(counts, map(str, counts))
        ax.legend()


def _findings(frame: pd.DataFrame) -> list[str]:
    """Where the odds turn: between the most levies that clearly lose and the fewest that clearly win."""
    fights = {int(count): rows_of(frame, levies=count) for count in frame["levies"].unique()}
    leans = {count: wins.lean(loses) for count, (wins, loses) in fights.items()}
    enough = min((count for count in fights if leans[count] < 0), default=0)
    fewer = [count for count in fights if not enough or count < enough]
    too_few = max((count for count in fewer if leans[count] > 0), default=0)
    close = [count for count in fewer if count > too_few]

    def odds(count: int) -> str:
        return "it wins {} of fights and loses {}".format(*fights[count])

    better = f"Red's champion beats {too_few} of blue's levies"
    if close:
        rows = fights[close[0]]
        if rows[0].capped or sum(row.evidence.sure()[1] for row in rows) < 0.5:
            how = "time out" if rows[0].capped else f"end with no winner: {odds(close[0])}"
            stalled = f"against {close[0]}, most fights {how}."
            return [f"{better}, but {stalled}" if too_few else f"With red's champion {stalled}"]
        even = f"{close[0]}" if len(close) == 1 else f"{close[0]} to {close[-1]}"
        level = f"Red's champion may be an even match for {even} of blue's levies, as neither is proven ahead"
        sides = [f"Against {count}, {odds(count)}." for count in (too_few, enough) if count]
        return [f"{level}: against {close[0]}, {odds(close[0])}.", *sides]
    if not enough:
        return [f"Red's champion beats as many as {too_few} of blue's levies: {odds(too_few)}."]
    if not too_few:
        return [f"Red's champion loses to even one of blue's levies: {odds(enough)}."]
    before, after = fights[too_few][0], fights[enough][0]
    return [f"{better}, but loses to {enough}: its wins fall from {before} to {after}."]
