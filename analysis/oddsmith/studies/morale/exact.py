"""The exact odds of each table and of Fate, from the scenario's own data."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from typing import Self

import pandas as pd

from oddsmith_sim.engine import odds, read
from oddsmith_sim.games.morale.fate import read_fate
from oddsmith_sim.games.morale.rows import passes
from oddsmith_sim.games.morale.scenario import Morale

from ...views import (
    Axes,
    ExactTable,
    Lab,
    View,
    as_percent,
    exact_table,
    listed,
    panels,
    percent,
    rows_of,
    side_by_side,
    some_of,
)
from .cascade import GIVING_WAY, house_rules

# Each table's results from worst to best: reds and oranges go badly, blues go well.
LOST, GIVES_WAY, BAD, POOR = "#4A1A00", "#A33F00", "#E69F00", "#F7DFA5"
FAIR, GOOD, BETTER, BEST = "#D9D9D9", "#A9D8F3", "#3F9BD3", "#004C78"
SHADES = {
    "first_sight": {
        "quits": LOST, "quarrelsome": GIVES_WAY, "hesitant": BAD, "forlorn": FAIR, "steady": GOOD,
        "determined": BETTER, "heartened": BEST,
    },
    "advance": {"balks": LOST, "hesitates": BAD, "falters": FAIR, "advances": GOOD},
    "charge": {"balks": LOST, "hangs_back": BAD, "ragged": FAIR, "charges": GOOD, "emboldened": BEST},
    "hold": {
        "scatters": LOST, "retreats": GIVES_WAY, "wavers": BAD, "stands": FAIR, "sets": GOOD,
        "emboldened": BEST,
    },
    "rear": {
        "surrenders": LOST, "breaks": GIVES_WAY, "retreats": BAD, "shaken": POOR, "stands": GOOD,
        "enraged": BEST,
    },
    "leader": {
        "scatters": LOST, "breaks": GIVES_WAY, "retreats": BAD, "stands": GOOD, "new_leader": BEST,
    },
    "rally": {"scatters": LOST, "fails": BAD, "rallies": GOOD, "inspired": BEST},
}  # fmt: skip


RISKS = {
    "first_sight": ("gives way", "at first sight", GIVING_WAY),
    "hold": ("gives way", "when charged", GIVING_WAY),
    "rear": ("gives way", "when charged in the rear", GIVING_WAY),
    "leader": ("gives way", "when its leader falls", GIVING_WAY),
    "advance": ("balks", "when told to advance", ["balks"]),
    "charge": ("balks", "when told to charge", ["balks"]),
    "rally": ("rallies", "when it tries", ["rallies", "inspired"]),
}
"""What matters most about each table, when it is read, and the results that count."""


def tables(scenario: Morale) -> dict[str, ExactTable | str]:
    """A text stands for one that a house rule would make untrue."""
    checks = {name: _results_by_morale(scenario, name) for name in scenario.tables()}
    checks["check"] = _plain_check(scenario)
    found: dict[str, ExactTable | str] = {
        name: replace(table, title=table.title + _caveat(scenario, "check_bonus"))
        for name, table in checks.items()
    }
    found["fate"] = replace(fate := _fate(scenario), title=fate.title + _caveat(scenario))
    if rules := house_rules(scenario.house_rules_on("check_bonus")):
        found["advance"] = f"with {rules}, a unit may be spared that check at one morale and roll at another."
    if rules := house_rules(scenario.house_rules_on("check_roll")):
        why = f"with {rules}, the roll of a check is a formula. To keep exact odds, set `check.dice` instead."
        found |= dict.fromkeys(checks, why)
    if rules := house_rules(scenario.house_rules_on("fate_roll")):
        found["fate"] = f"with {rules}, the Fate roll is a formula. `oddsmith run` counts good and bad fate."
    return found


def _caveat(scenario: Morale, *bonuses: str) -> str:
    """What to bear in mind in reading a table that house rules leave true."""
    rules = scenario.house_rules_on(*bonuses)
    parts = [f"first add the check bonus of {house_rules(rules)} to that morale"] if rules else []
    if acting := [f"powers.{n}" for n, each in scenario.powers.items() if each.on and each.when]:
        parts.append(f"this is the roll alone, without what {house_rules(acting)} may do about it")
    return f" ({'; '.join(parts)})" if parts else ""


def _results_by_morale(scenario: Morale, name: str) -> ExactTable:
    """One table: a row for each current morale, and a column for each result."""
    check, table = scenario.check, scenario.tables()[name]
    rows = []
    for morale, results in zip(check.morales(), table.results(check), strict=True):
        is_spared = table is scenario.advance and morale >= scenario.advance.under
        chances = dict.fromkeys(table.rows(), Fraction(0))
        for total, chance in odds(check.dice).items():
            chances["advances" if is_spared else results[total - check.dice.least]] += chance
        rows.append({"morale": morale} | {result: float(chance) for result, chance in chances.items()})
    spared = f"; from {scenario.advance.under} up there is no check" if table is scenario.advance else ""
    return exact_table(f"The chance of each result, by current morale{spared}", rows, chances=table.rows())


def _plain_check(scenario: Morale) -> ExactTable:
    check, rows = scenario.check, []
    for morale in check.morales():
        passing = sum(chance for total, chance in odds(check.dice).items() if passes(check, total, morale))
        rows.append({"morale": morale, "passes": float(passing), "fails": float(1 - passing)})
    title = "The chance of passing any check, by current morale"
    return exact_table(title, rows, chances=["passes", "fails"])


def _fate(scenario: Morale) -> ExactTable:
    fate, rows = scenario.fate, []
    # `outcomes` cannot follow the whole roll: ties are rolled again, which makes millions of ways.
    throws = Counter(read_fate(red, blue) for red, blue in permutations(range(1, fate.die + 1), 2))
    tie = 1 / fate.die
    for kind, table in (("good", fate.good), ("bad", fate.bad)):
        share = throws[kind == "good", True] / throws.total()
        for event in table.spans():
            picked = sum(chance for total, chance in odds(table.die).items() if read(table, total) == event)
            chance = share * float(picked)
            split = {"plain": chance * (1 - tie), "special": chance * tie, "either": chance}
            rows.append({"fate": kind, "event": event} | split)
    title = "The chance that one Fate roll brings each event to a given side"
    return exact_table(
        title, rows, chances=["plain", "special", "either"], headings={"either": "plain or special"}
    )


def _middle(frame: pd.DataFrame) -> int:
    return int(frame["morale"].min() + frame["morale"].max()) // 2


def _risk(frame: pd.DataFrame, table: str, morale: int) -> float:
    rows = rows_of(frame, table=table, morale=morale)
    return float(round(sum(row["chance"] for row in rows if row["result"] in RISKS[table][2]), 12))


class Tables(View[Morale]):
    title = "The chance of each result by current morale, for each table"
    note = "The chances are exact. Reds and oranges go badly for the unit, and blues go well."
    chances = ("chance",)
    size = (12, 8.8)

    @classmethod
    def work_out(cls, scenario: Morale, lab: Lab) -> Self:
        found = {name: table for name, table in tables(scenario).items() if name in scenario.tables()}
        parts = [
            table.frame.melt("morale", None, "result", "chance").assign(table=name)
            for name, table in found.items()
            if not isinstance(table, str)
        ]
        columns = ["table", "result", "morale", "chance"]
        if not parts:
            nothing = "There are no exact tables"
            why = f"{nothing}: {found['hold']}"
            return cls(pd.DataFrame(columns=columns), [why], title=nothing, note=why)
        frame = pd.concat(parts, ignore_index=True)[columns]
        morale, read = _middle(frame), set(frame["table"])

        def told(*verbs: str) -> dict[str, str]:
            """From the likeliest down."""
            names = [name for name, (verb, *_) in RISKS.items() if verb in verbs and name in read]
            names.sort(key=lambda name: -_risk(frame, name, morale))
            return {RISKS[name][1]: percent(_risk(frame, name, morale)) for name in names}

        gives_way = told("gives way")
        worst = [when for when, chance in gives_way.items() if chance == next(iter(gives_way.values()))]
        remarks = [f"No {name} table: {why}" for name, why in found.items() if isinstance(why, str)]
        if caveat := _caveat(scenario, "check_bonus"):
            remarks.append(f"The tables go by current morale{caveat}.")
        findings = [
            f"A unit is likeliest to give way {listed(worst, last='or')}. At a current morale of {morale}, "
            f"the chance is {listed(f'{chance} {when}' for when, chance in gives_way.items())}.",
            f"Its chance to balk is {listed(f'{chance} {when}' for when, chance in told('balks').items())}, "
            f"and a try at rallying works {percent(_risk(frame, 'rally', morale))} of the time.",
        ]
        return cls(frame, [*findings, *remarks], note=" ".join([cls.note, *remarks]))

    def tabulate(self) -> pd.DataFrame:
        frame = self.frame
        if frame.empty:
            return frame
        morales = some_of(frame["morale"], 6, _middle(frame))
        keys = [(name, morale) for name in RISKS if name in set(frame["table"]) for morale in morales]
        down = (" ".join(RISKS[name][:2]) for name, _ in keys)
        across = (f"morale {morale}" for _, morale in keys)
        return side_by_side("a unit", down, across, (percent(_risk(frame, *key)) for key in keys))

    def draw(self, ax: Axes) -> None:
        if self.frame.empty:
            ax.set_axis_off()
            return
        each = self.frame.groupby("table", sort=False)
        for panel, (name, rows) in zip(panels(ax, len(each), 3), each, strict=True):
            chances = rows.pivot(index="morale", columns="result", values="chance")
            below = 0 * chances.iloc[:, 0]
            for result, shade in SHADES[str(name)].items():
                panel.bar(
                    chances.index, chances[result], 0.92, below, color=shade, label=result.replace("_", " ")
                )
                below = below + chances[result]
            (verb, when, _), middle = RISKS[str(name)], _middle(self.frame)
            chance = percent(_risk(rows, str(name), middle))
            told = f"current morale\nat {middle} it {verb} {chance} of the time"
            title = "when rallying" if name == "rally" else when
            panel.set(title=title, xlabel=told, ylim=(0, 1), yticks=[0, 0.5, 1])
            panel.set_xticks(chances.index[:: 2 + len(chances) // 16 * 3])
            as_percent(panel.yaxis)
            panel.margins(x=0.01)
            panel.legend(
                loc="center left", bbox_to_anchor=(0.99, 0.5), reverse=True, handlelength=1, fontsize=9
            )
