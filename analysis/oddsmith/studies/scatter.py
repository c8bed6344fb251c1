"""The exact distance of scatter. Where do shells land, and how often on a friend?"""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from typing import Self

import numpy as np
import pandas as pd

from oddsmith_sim.engine import BadInput, outcomes
from oddsmith_sim.games.fists_of_dice import handful, why_inexact
from oddsmith_sim.games.scatter import SCATTER
from oddsmith_sim.games.scatter.rules import roll_distance
from oddsmith_sim.games.scatter.scenario import MAX_INCHES, PATTERNS, Scatter
from oddsmith_sim.games.scatter.state import Grid, Shot, set_up

from .. import views
from ..views import Axes, ExactTable, Lab, Study, View, counted, exact_table, listed, percent, row_of, rows_of

MAPPED_SHOTS = 2000
FRIENDS_GAP = 4
"""Inches between the target and the friends that stand in when a scenario has none."""
OURS = "the size of each pattern, and so whom it covers"
SHOTS = {
    "hits the target only": (views.BLUE, "o"),
    "hits nobody": (views.GREY, "."),
    "hits friends": (views.VERMILION, "x"),
}
ON_THE_MARK = "lands where it was aimed"
MODELS = {"target": ("black", "target model"), "friend": (views.GREEN, "friendly model")}
# Yellow is too pale for a line.
LINES = list(zip([*views.PALETTE[:6], views.GREY], views.MARKERS, strict=False))

Place = tuple[float, float]


def tables(scenario: Scatter) -> dict[str, ExactTable | str]:
    advice = '`oddsmith sweep` estimates them, with --vary level --metric distance --metric "distance <= 6".'
    if why_not := why_inexact(scenario, ["scatter", "direct_hit_roll"], advice):
        return dict.fromkeys(("levels", "distance", "within"), why_not)
    levels = [_distances(scenario, level) for level in range(scenario.max_level + 1)]
    inches = range(1 + max(n for found in levels for n, chance in found.items() if chance))
    exactly = [[found.get(n, Fraction(0)) for n in inches] for found in levels]
    within = [list(accumulate(chances)) for chances in exactly]
    return {
        "levels": _levels(scenario, levels),
        "distance": _by_inches(
            "The chance of landing exactly this many inches off, at each scatter level", exactly
        ),
        "within": _by_inches("The chance of landing within this many inches, at each scatter level", within),
    }


def _distances(scenario: Scatter, level: int) -> dict[int, Fraction]:
    """The chance of each number of inches."""
    shot = replace(set_up(scenario), inches=handful(scenario.chart.at(level)), plain_dice=False)
    shot.gun = replace(shot.gun, level=level, may_hit_directly=scenario.may_hit_directly(level))
    return {0: Fraction(0)} | outcomes(shot, lambda: roll_distance(shot, attack=0))


def _levels(scenario: Scatter, levels: list[dict[int, Fraction]]) -> ExactTable:
    rows = []
    for level, found in enumerate(levels):
        mean = sum(inches * chance for inches, chance in found.items())
        rows.append((level, str(scenario.chart.at(level)), float(found[0]), float(mean)))
    title = f"Scatter at each level; this scenario is at level {scenario.final_level()}"
    columns, headings = ["level", "dice", "direct_hit", "mean_inches"], {"mean_inches": "average inches off"}
    return exact_table(title, rows, columns, chances=["direct_hit"], headings=headings)


def _by_inches(title: str, levels: list[list[Fraction]]) -> ExactTable:
    names = [f"level_{level}" for level in range(len(levels))]
    rows = [(inches, *map(float, chances)) for inches, chances in enumerate(zip(*levels, strict=True))]
    return exact_table(title, rows, ["inches", *names], chances=names)


def _models(grid: Grid) -> list[Place]:
    spots = ((column, row) for row in range(grid.rows) for column in range(grid.columns))
    return [(grid.x + column * grid.spacing, grid.y + row * grid.spacing) for column, row in spots]


def _outlines(shot: Shot) -> list[list[Place]]:
    """The edges of the pattern, had nothing scattered."""
    gun = shot.gun

    def arc(radius: float, shift: float = 0.0, gap: float = 0.0) -> list[Place]:
        angles = np.linspace(gap, 2 * math.pi - gap, 49)
        return [(gun.aim_x + shift + radius * math.sin(a), gun.aim_y - radius * math.cos(a)) for a in angles]

    if gun.tail:
        tip = (gun.aim_x, gun.aim_y - gun.tail)
        return [[tip, *arc(gun.radius, gap=math.acos(gun.radius / gun.tail)), tip]]
    if shot.shape == "strafe":
        return [arc(gun.radius, attack * shot.assumed.strafe_step) for attack in range(gun.attacks)]
    return [arc(gun.radius), *[arc(shot.assumed.large_radius)] * (shot.shape == "double_blast")]


class Map(View[Scatter]):
    title = "Where shots land, to scale, over the formation"
    ours = OURS
    size = (9.5, 7)
    shares: dict[str, str]
    """Of each kind of shot, and of "direct" hits, in words."""
    outlines: list[list[Place]]
    aim: Place
    base_radius: float

    @classmethod
    def suits(cls, scenario: Scatter) -> bool:
        return scenario.final_level() > 0

    @classmethod
    def work_out(cls, scenario: Scatter, lab: Lab) -> Self:
        shot, trials = set_up(scenario), lab.simulate(scenario)
        what = np.where(trials["models_hit"] > 0, "hits the target only", "hits nobody")
        what = np.where(trials["friends_hit"] > 0, "hits friends", what)
        shots = pd.DataFrame(
            {"what": what, "x": trials["x"] + shot.gun.aim_x, "y": trials["y"] + shot.gun.aim_y}
        )
        formations = [shot.target, shot.friends][: 1 + shot.has_friends]
        models = pd.DataFrame(
            [(g.name, *place) for g in formations for place in _models(g)], columns=shots.columns
        )
        kinds = {kind: shots["what"] == kind for kind in list(SHOTS)[: 2 + shot.has_friends]}
        found = lab.summarize(trials, kinds | {"direct": trials["direct_hit"]}, "what")
        shares = {row["what"]: str(row) for row in rows_of(found)}
        first, *others = sorted(rows_of(found)[:-1], key=lambda row: -row["mean"])
        is_clear = all(first.lean(other) > 0 for other in others)
        lead = f"A shot most often {first['what']}. " * is_clear
        fates = listed(f"{shares[kind]} {kind.replace('hits', 'hit')}" for kind in kinds)
        pattern = "the start of a strafe" if shot.shape == "strafe" else f"a {scenario.weapon.pattern}"
        return cls(
            pd.concat([models, shots.head(MAPPED_SHOTS)], ignore_index=True),
            [f"{lead}Of all shots, {fates}.", f"A shot lands on its mark {shares['direct']} of the time."],
            title=f"Where {pattern.replace('_', ' ')} lands at level {shot.gun.level}",
            note=f"{min(len(shots), MAPPED_SHOTS):,} shots are drawn. They lie on rings because they go "
            "by whole inches. Likely ranges are in brackets.",
            shares=shares,
            outlines=_outlines(shot),
            aim=(shot.gun.aim_x, shot.gun.aim_y),
            base_radius=scenario.assumed.base_radius,
        )

    def tabulate(self) -> pd.DataFrame:
        kinds = [ON_THE_MARK if what == "direct" else what for what in self.shares]
        return pd.DataFrame({"a shot": kinds, "chance": self.shares.values()})

    def draw(self, ax: Axes) -> None:
        from matplotlib.collections import EllipseCollection

        frame, base = self.frame, 2 * max(self.base_radius, 0.05)
        for what, (colour, marker) in SHOTS.items():
            if what in self.shares:
                rows, label = frame[frame["what"] == what], f"{what}\n{self.shares[what]}"
                ax.scatter(rows["x"], rows["y"], 12, colour, marker=marker, alpha=0.55, lw=0.8, label=label)
        for what, (colour, label) in MODELS.items():
            if len(places := frame.loc[frame["what"] == what, ["x", "y"]].to_numpy()):
                bases = EllipseCollection(
                    base, base, 0, units="xy", offsets=places, offset_transform=ax.transData
                )
                bases.set(facecolor=(1, 1, 1, 0.7), edgecolor=colour, linewidth=1.5, zorder=3)
                ax.add_collection(bases)
                ax.update_datalim([places.min(axis=0) - base, places.max(axis=0) + base])
                ax.plot([], [], "o", markersize=10, markerfacecolor="white", color=colour, label=label)
        for place, outline in enumerate(self.outlines):
            label = "_" if place else "the pattern, as aimed"
            ax.plot(*zip(*outline, strict=True), "--", color=views.ORANGE, lw=2, zorder=4, label=label)
        direct = f"{ON_THE_MARK}\n{self.shares['direct']}"
        ax.plot(*self.aim, "*", color=views.ORANGE, markeredgecolor="black", ms=14, zorder=5, label=direct)
        ax.set(
            xlabel="inches to the right of the target's centre", ylabel="inches beyond the target's centre"
        )
        ax.set_aspect("equal", adjustable="datalim")
        ax.grid()
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), labelspacing=1)


def _half_and_all(within: pd.DataFrame, level: int) -> tuple[int, int]:
    """The inches within which half of a level's shots land, and all of them."""
    half, whole = (int(within["inches"][within[f"level_{level}"] >= part].iloc[0]) for part in (0.5, 1))
    return half, whole


class Within(View[Scatter]):
    title = "How near a shot lands, at each scatter level"
    xlabel = "inches from where it was aimed"
    ylabel = "chance of landing this near or nearer"
    note = "These chances are exact."
    size = (8, 5)
    level: int
    """The scenario's own."""

    @classmethod
    def work_out(cls, scenario: Scatter, lab: Lab) -> Self:
        table, own = tables(scenario)["within"], scenario.final_level()
        if isinstance(table, str):
            raise BadInput(table)

        def spread(level: int) -> str:
            chances = table.frame.set_index("inches")[f"level_{level}"]
            half, whole = _half_and_all(table.frame, level)
            if not whole:
                return "every shot lands on the mark"
            near = [f"{percent(chances[half])} within {counted(half, 'inch', 'inches')}"] * (0 < half < whole)
            on_the_mark = f"{percent(chances[0])} of shots land on the mark"
            return listed([on_the_mark, *near, f"all within {counted(whole, 'inch', 'inches')}"])

        others = [f"At level {level}, {spread(level)}." for level in sorted({0, scenario.max_level} - {own})]
        findings = [f"At level {own}, which is this scenario's, {spread(own)}.", *others]
        return cls(table.frame, findings, title=table.title, chances=table.chances, level=own)

    def _quoted(self) -> dict[int, tuple[int, int]]:
        return {n: _half_and_all(self.frame, n) for n in (0, self.level, len(self.frame.columns) - 2)}

    def tabulate(self) -> pd.DataFrame:
        quoted = [inches for pair in self._quoted().values() for inches in pair]
        return self.frame[self.frame["inches"].isin(views.some_of(self.frame["inches"], 7, *quoted))]

    def draw(self, ax: Axes) -> None:
        inches = [*self.frame["inches"], self.frame["inches"].iloc[-1] + 1]
        for level, name in enumerate(self.frame.columns[1:]):
            (colour, marker), own = LINES[level], level == self.level
            ax.step(
                inches, [*self.frame[name], 1], where="post", color=colour, linewidth=3 if own else 1.4,
                marker=marker, markersize=5, markevery=1 + len(inches) // 25,
                label=f"level {level}" + " (this scenario)" * own,
            )  # fmt: skip
        for level, (half, whole) in self._quoted().items():
            if 0 < half < whole:
                chance = self.frame.set_index("inches")[f"level_{level}"][half]
                ax.plot(half, chance, "o", color="black", fillstyle="none", markersize=9)
                ax.annotate(
                    percent(chance),
                    (half, chance),
                    (6, -14),
                    textcoords="offset points",
                    weight="bold",
                    backgroundcolor="white",
                )
        views.chance_axes(ax)
        ax.legend(loc="lower right")


def _apart(spacing: float) -> str:
    return f"{spacing:.3g} {'inch' if spacing == 1 else 'inches'} apart"


def _spaced(scenario: Scatter, spacing: float) -> Scatter:
    """The target at another spacing, and its friends closed up or spread out in proportion."""
    own, friends = scenario.spacing(scenario.target), scenario.friends
    assert friends is not None
    theirs = min(scenario.spacing(friends) * (spacing / own if own else 1), scenario.widest(friends))
    return scenario.set({"target.spacing": spacing, "friends.spacing": theirs})


class Hits(View[Scatter]):
    title = "Hits and friendly fire, by level, pattern and spacing"
    ours = OURS
    xlabel = "scatter level, with modifiers"
    size = (11, 6.6)
    labels: dict[str, str]
    """Of its two metrics."""
    own: tuple[float, str, int] | None = None
    """The scenario's spacing, pattern and level."""

    @classmethod
    def work_out(cls, scenario: Scatter, lab: Lab) -> Self:
        target, widest = scenario.target, scenario.widest(scenario.target)
        labels = {metric: lab.label(metric) for metric in ("models_hit", "friends_hit")}
        note = f"{views.BANDS} Friends stand closer together when the target does."
        if not scenario.friends:
            behind = min((target.rows - 1) * widest + FRIENDS_GAP, MAX_INCHES)
            scenario = scenario.set({"friends": {**target.fields(), "offset": [0, -behind]}})
            labels["friends_hit"] = f"imagined {labels['friends_hit']}"
            note += (
                f" This scenario has none, so we imagine a copy of the target {behind:g} inches short of it."
            )
        own, thirds = scenario.spacing(target), [widest * third / 3 for third in (1, 2, 3)]
        spacings = sorted({own, *sorted(thirds, key=lambda spacing: abs(spacing - own))[1:]})
        spaced = {spacing: _spaced(scenario, spacing).set({"modifiers": []}) for spacing in spacings}
        variants = {
            (spacing, pattern, level): each.set({"weapon.pattern": pattern, "level": level})
            for spacing, each in spaced.items()
            for pattern in PATTERNS
            for level in range(scenario.max_level + 1)
        }
        frame = lab.estimate(variants, list(labels), ["spacing", "pattern", "level"])
        pattern, level = scenario.weapon.pattern, scenario.final_level()
        here = frame[(frame["spacing"] == own) & (frame["level"] == level)]
        hit = listed(
            f"{row_of(here, pattern=pattern, metric=name)} {label}" for name, label in labels.items()
        )
        findings = [
            f"This scenario's {pattern.replace('_', ' ')} pattern averages {hit}, at level {level} and "
            f"with the target's models {_apart(own)}."
        ]
        for metric, label in labels.items():
            named = {f"the {row['pattern'].replace('_', ' ')}": row for row in rows_of(here, metric=metric)}
            if any(row["mean"] for row in named.values()):
                findings.append(views.foremost(named, f"is the pattern with most {label} there"))
            else:
                findings.append(f"No pattern had any {label} there, in these shots.")
        return cls(frame, findings, note=note, labels=labels, own=(own, pattern, level))

    def _here(self) -> pd.DataFrame:
        spacing, _, level = self.own or self.frame.iloc[0][["spacing", "pattern", "level"]]
        return self.frame.loc[(self.frame["spacing"] == spacing) & (self.frame["level"] == level)]

    def tabulate(self) -> pd.DataFrame:
        here = self._here()
        heading = f"at level {here['level'].iloc[0]}, {_apart(here['spacing'].iloc[0])}"
        cells = views.in_cells(here, chance=False)
        return views.side_by_side(heading, here["pattern"], here["metric"].map(self.labels), cells)

    def draw(self, ax: Axes) -> None:
        spacings = list(self.frame["spacing"].unique())
        cells = views.panels(ax, 2 * len(spacings), len(spacings))
        tops, bottoms = cells[: len(spacings)], cells[len(spacings) :]
        for row, (metric, label) in zip((tops, bottoms), self.labels.items(), strict=True):
            measured = self.frame[self.frame["metric"] == metric]
            for panel, spacing in zip(row, spacings, strict=True):
                patterns = measured[measured["spacing"] == spacing].groupby("pattern", sort=False)
                for (pattern, rows), (colour, marker) in zip(patterns, LINES, strict=False):
                    # A double blast covers what a large one does, so its line lets that one show through.
                    style = {"linestyle": ":", "fillstyle": "none"} if pattern == "double_blast" else {}
                    name = str(pattern).replace("_", " ")
                    views.curve(panel, rows, "level", colour, marker=marker, label=name, **style)
                if self.own and spacing == self.own[0]:
                    here = self._here()
                    own = here[(here["metric"] == metric) & (here["pattern"] == self.own[1])]
                    views.call_out(panel, own, "level", chance=False)
                panel.set(
                    ylim=(0, 1.12 * max(measured["high"].max(), 0.01)), xticks=measured["level"].unique()
                )
                panel.grid(axis="y")
            row[0].set_ylabel(f"{label}, on average")
        for top, bottom, spacing in zip(tops, bottoms, spacings, strict=True):
            top.set_title(f"models {_apart(spacing)}")
            bottom.set_xlabel(self.xlabel)
        tops[-1].legend(loc="upper left", bbox_to_anchor=(1, 1))


STUDY = Study(SCATTER, tables, {"map": Map, "within": Within, "hits": Hits})
