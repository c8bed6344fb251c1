"""The shots that it takes to knock a vehicle out: as heat maps, and as curves that show their cliffs."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product, takewhile
from typing import Any, Self

import pandas as pd

from oddsmith_sim.engine import Changes
from oddsmith_sim.games.fists_of_dice import MAX_STAT
from oddsmith_sim.games.vehicles.scenario import USUAL_SHOTS, Vehicles

from ... import views
from ...views import Axes, Lab, Row, View, listed, rows_of
from .results import (
    GAP,
    MOST_POINTS,
    MOST_ROWS,
    Contested,
    compared,
    contested,
    differences,
    short,
    with_width,
)

SHOTS = 1_000_000
"""Under a cap above the usual, a point fires at most about this many, so that the view is still quick."""
AROUND = 5
OFTEN_TIMES_OUT = 0.01
MOST_LABELS = 40
OURS = "the rolls to hit, to wound and to repair, and when a vehicle counts as out"


def _fire(
    scenario: Vehicles, lab: Lab, armors: Sequence[int], powers: Sequence[int], more: Changes
) -> tuple[pd.DataFrame, int]:
    """The shots that a regular weapon needs, for each table, armour and power; and the cap on them."""
    cap = max(scenario.max_shots, USUAL_SHOTS)
    gun = scenario.set({"max_shots": cap, "weapon.kind": "regular", **more})
    variants = {
        (table, armor, power, armor - power): gun.set(
            {"table": table, "vehicle.armor": armor, "weapon.power": power}
        )
        for table, armor, power in product(compared(scenario), armors, powers)
    }
    by, most = ["table", "armor", "power", "armor_less_power"], SHOTS // cap if cap > USUAL_SHOTS else None
    found = lab.estimate(variants, ["shots", "timeout"], by, most=most)
    frame = found[found["metric"] == "shots"].drop(columns="metric").reset_index(drop=True)
    frame["timeout"] = found.loc[found["metric"] == "timeout", "mean"].to_numpy()
    frame["capped"] = [row.capped for row in rows_of(frame)]
    return frame, cap


def _shots(row: Row) -> str:
    """Counting stops at the cap, so a vehicle that outlasts it makes the mean too low."""
    return "at least " * (row["timeout"] > 0 and not row.capped) + str(row)


def _by_table(rows: pd.DataFrame, down: str, heading: str) -> pd.DataFrame:
    cells = views.in_cells(rows.assign(mean=rows["shots"]), chance=False)
    told = (
        "at least " * (row["timeout"] > 0 and not row["capped"]) + cell
        for row, cell in zip(rows_of(rows), cells, strict=True)
    )
    return views.side_by_side(heading, rows[down], "shots with " + rows["table"].map(short), told)


def _around(value: int) -> range:
    first = min(max(0, value - AROUND), MAX_STAT - 2 * AROUND)
    return range(first, first + 2 * AROUND + 1)


def heat_map(
    ax: Axes, grid: pd.DataFrame, own: tuple[int, int], labels: Mapping[Any, str], size: float, norm: Any
) -> Any:
    """Armour runs along x. `labels` are by armour and the row's value, and so is the cell that is boxed."""
    from matplotlib.patches import Rectangle

    image = ax.imshow(grid, origin="lower", aspect="auto", norm=norm)
    columns, rows = list(map(int, grid.columns)), list(grid.index)
    every = 1 + len(columns) // MOST_LABELS * 2
    ax.set_xticks(range(len(columns))[::every], map(str, columns[::every]))
    ax.set_yticks(range(len(rows)), rows)
    for y, value in enumerate(rows if every == 1 else []):
        for x, armor in enumerate(columns):
            ink = "white" if norm(grid.iat[y, x]) < 0.5 else "black"
            ax.text(x, y, labels[armor, value], ha="center", va="center", color=ink, fontsize=size)
    corner = columns.index(own[0]) - 0.5, rows.index(own[1]) - 0.5
    ax.add_patch(Rectangle(corner, 1, 1, fill=False, edgecolor=views.VERMILION, linewidth=2.5, clip_on=False))
    return image


class Shots(View[Vehicles]):
    title = "Shots to knock the vehicle out, by armour and power"
    ours = OURS
    chances = ("timeout",)
    size = (11.5, 5.8)
    explains_timeouts = True
    cap: int
    own: tuple[int, int]
    """The scenario's armour and power."""

    @classmethod
    def work_out(cls, scenario: Vehicles, lab: Lab) -> Self:
        armor, power = scenario.vehicle.armor, scenario.weapon.power
        frame, cap = _fire(scenario, lab, _around(armor), _around(power), {})
        own, *near = (
            listed(
                f"{_shots(row)} with table {row['table']}" for row in rows_of(frame, armor=each, power=power)
            )
            for each in (armor, armor - 1, armor + 1)
        )
        findings = [
            f"The shots that a regular gun of power {power} needs against armour {armor} average {own}.",
            *(
                f"Against armour {armor + step} they average {told}."
                for step, told in zip((-1, 1), near, strict=True)
                if told
            ),
        ]
        error = ((frame["high"] - frame["low"]) / 2 / frame["mean"]).max()
        return cls(
            frame.rename(columns={"mean": "shots"}),
            findings,
            xlabel=lab.label("vehicle.armor"),
            ylabel=lab.label("weapon.power"),
            note=f"The box is this scenario. Each figure is good to about {max(error, 0.01):.0%} of itself. "
            f'A + means "at least", since some vehicles outlast {cap:,} shots. At a dash, most do.',
            cap=cap,
            own=(armor, power),
        )

    def tabulate(self) -> pd.DataFrame:
        power = self.own[1]
        return _by_table(self.frame[self.frame["power"] == power], "armor", f"armour, against power {power}")

    def draw(self, ax: Axes) -> None:
        from matplotlib.colors import LogNorm

        tables = self.frame.groupby("table", sort=False)
        row = views.panels(ax, len(tables), len(tables))
        for panel, (table, rows) in zip(row, tables, strict=True):
            labels = {(cell["armor"], cell["power"]): _count(cell) for cell in rows_of(rows)}
            shown = rows.assign(shots=rows["shots"].mask(rows["capped"]))
            grid = shown.pivot(index="power", columns="armor", values="shots")
            image = heat_map(panel, grid, self.own, labels, 10.8 - 1.5 * len(tables), LogNorm(1, self.cap))
            panel.set(title=short(str(table)), xlabel=self.xlabel)
        row[0].set_ylabel(self.ylabel)
        ticks = [1, 3, 10, 30, self.cap]
        ax.figure.colorbar(image, ax=row, label="average shots", ticks=ticks, format="{x:g}", pad=0.02)


def _count(cell: Row) -> str:
    told = f"{cell['shots']:.{int(cell['shots'] < 9.95)}f}"
    return "–" if cell["capped"] else told + "+" * (cell["timeout"] > OFTEN_TIMES_OUT)


class Cliffs(View[Vehicles]):
    title = f"Shots to knock the vehicle out, by {GAP}"
    ours = OURS
    xlabel = GAP
    ylabel = "average shots (higher numbers are squeezed together)"
    explains_timeouts = True
    chances = ("timeout",)
    size = (8, 5.4)
    cap: int
    widths: dict[str, Contested]
    """None is known if a house rule changes the damage."""
    quoted: Sequence[tuple[str, int]] = ()
    """The points that the findings name, by table."""

    @classmethod
    def work_out(cls, scenario: Vehicles, lab: Lab) -> Self:
        names, power = compared(scenario), scenario.weapon.power
        values, is_exact = differences(scenario, names), not scenario.house_rules_on("damage")
        if not is_exact:  # the cliffs may have moved either way
            own = scenario.vehicle.armor - power
            values = range(min(values.start, own) - AROUND, max(values.stop, own) + AROUND)
        spaced = [*values[:: 1 + len(values) // MOST_POINTS], values.stop]
        armors = sorted({min(max(0, power + value), MAX_STAT) for value in spaced})
        frame, cap = _fire(scenario, lab, armors, [power], {"weapon.acidic": 0})
        found = {name: _cliff(rows_of(frame, table=name), cap) for name in names}
        first, *others = (found[name][0] for name in dict.fromkeys([scenario.table, *names]))
        acid = ", without its acid" if scenario.weapon.acidic else ""
        return cls(
            frame.rename(columns={"mean": "shots"}),
            [first, *others],
            title=f"Shots to knock the vehicle out, for a gun of power {power}{acid}",
            note=views.BANDS
            + f" At a hollow mark some vehicles outlast {cap} shots." * (len(_cut_short(frame)) > 0)
            + " The bars below show each table's width." * is_exact,
            quoted=[(name, int(row["armor_less_power"])) for name in names for row in found[name][1]],
            cap=cap,
            widths={name: contested(scenario, name) for name in names} if is_exact else {},
        )

    def tabulate(self) -> pd.DataFrame:
        values = self.frame["armor_less_power"]
        shown = views.some_of(values, MOST_ROWS, *(value for _, value in self.quoted))
        return _by_table(self.frame[values.isin(shown)], "armor_less_power", GAP)

    def draw(self, ax: Axes) -> None:
        frame, quoted = self.frame.assign(mean=self.frame["shots"]), set(map(tuple, self.quoted))
        is_quoted = [key in quoted for key in zip(frame["table"], frame["armor_less_power"], strict=True)]
        views.call_out(ax, frame[is_quoted], "armor_less_power", chance=False)
        for place, (table, rows) in enumerate(frame.groupby("table", sort=False)):
            values, colour, marker = rows["armor_less_power"], views.PALETTE[place], views.MARKERS[place]
            wide, width = self.widths.get(str(table), ([], None))
            label = short(str(table)) if width is None else with_width(str(table), width)
            views.curve(ax, rows, "armor_less_power", colour, marker=marker, label=label)
            cut = _cut_short(rows)
            ax.plot(cut["armor_less_power"], cut["shots"], marker, color=colour, markerfacecolor="white")
            inside = values[values.isin(wide)]
            ax.hlines(
                [0.85 * 0.9**place] * len(inside), inside - 0.5, inside + 0.5, color=colour, linewidth=5
            )
        ticks = [1, 2, 3, 5, 10, 20, 50, self.cap]
        ax.set_yscale("log")
        ax.set_yticks(ticks, map(str, ticks))
        ax.minorticks_off()
        ax.locator_params(axis="x", integer=True)
        ax.grid()
        ax.legend(loc="upper left")


def _cut_short(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[(rows["timeout"] > OFTEN_TIMES_OUT) & ~rows["capped"]]


def _times(before: Row, after: Row) -> tuple[float, float]:
    """The least and most by which a step can multiply the shots."""
    (low, high), (least, most) = before.evidence.sure(), after.evidence.sure()
    return least / high, most / max(low, 1)


def _steepest(rows: list[Row]) -> tuple[str, list[Row]]:
    """The step that multiplies the shots most: in words, and its two ends."""
    steps = list(pairwise(rows))
    rises = [(before, after) for before, after in steps if after.lean(before) > 0]
    if not rises:
        return "no step of armour is proven to raise the shots needed", []
    before, after = max(rises, key=lambda step: step[1]["mean"] / step[0]["mean"])
    is_clear = all(_times(before, after)[0] > _times(*step)[1] for step in steps if step[0] is not before)
    told = (
        f"the steepest step {'is' if is_clear else 'may be'} from {before['armor_less_power']} to "
        f"{after['armor_less_power']}, where the shots needed go from {_shots(before)} to {_shots(after)}"
    )
    return told, [before, after]


def _cliff(rows: list[Row], cap: int) -> tuple[str, list[Row]]:
    """A finding, and the rows that it quotes. A step to where most vehicles outlast the cap would only
    measure the cap, so that wall is told apart."""
    before, table = list(takewhile(lambda row: not row.capped, rows)), rows[0]["table"]
    step, ends = _steepest(before)
    if len(before) == len(rows):
        return f"With table {table}, as {GAP} rises, {step}.", ends
    wall = rows[len(before)]
    fell = "no vehicle fell" if wall["timeout"] == 1 else f"only {1 - wall['timeout']:.0%} of vehicles fell"
    told = (
        f"With table {table}, the gun is of little use once {GAP} reaches {wall['armor_less_power']}: "
        f"{fell} in {cap:,} shots."
    )
    return told + f" Short of that, {step}." * bool(before), [*ends, wall]
