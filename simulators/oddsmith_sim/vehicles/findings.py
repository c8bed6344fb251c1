"""The answers of `views`, in words."""

import math
from itertools import pairwise
from typing import TYPE_CHECKING

from ..wording import Row, amount, exactly, lean, listed, row_of, rows_of, sentence

if TYPE_CHECKING:
    import pandas as pd


def results(frame: "pd.DataFrame") -> list[str]:
    widths = {table: found["width"] for table, found in frame.attrs["widths"].items()}
    told = (f"{'without end' if math.isinf(n) else n} with {table}" for table, n in widths.items())
    widest = [table for table, width in widths.items() if width == max(widths.values())]
    verdict = (
        f"Table {widest[0]} leaves most" if len(widest) == 1 else f"Tables {listed(widest)} tie for most"
    )
    level = [f"{exactly(row['explosion'])} with {row['table']}" for row in rows_of(frame, armor_less_power=0)]
    findings = [f"{verdict} room between a sure glance and a likely explosion: the width is {listed(told)}."]
    if level:
        findings.append(
            f"At equal armour and power, the chance that a hit explodes the vehicle is {listed(level)}."
        )
    return findings


def _shots(row: Row) -> str:
    """Counting stops at the cap, so a vehicle that outlasts it makes the mean too low."""
    if row["timeout"] == 1:
        return f"at least {math.floor(row['low'])}"
    return ("at least " if row["timeout"] else "") + amount({**row, "mean": row["shots"]})


def shots(frame: "pd.DataFrame") -> list[str]:
    armor, power = frame.attrs["own"]

    def needed(armor: int) -> list[str]:
        rows = rows_of(frame, armor=armor, power=power)
        return [f"{_shots(row)} with {row['table']}" for row in rows]

    return [
        f"Against armour {armor}, the shots that a regular gun of power {power} needs average "
        f"{listed(needed(armor))}.",
        *(
            f"Against armour {near}, {listed(needed(near))}."
            for near in (armor - 1, armor + 1)
            if needed(near)
        ),
    ]


def _steepest(rows: list[Row]) -> str:
    """The step that multiplies the shots most. Its interval pairs the worst ends of its two sides."""
    steps: list[Row] = [
        {
            "mean": after["shots"] / before["shots"],
            "low": after["low"] / before["high"],
            "high": after["high"] / max(before["low"], 1),
            "sides": (before, after),
        }
        for before, after in pairwise(rows)
    ]
    rises = [step for step in steps if step["low"] > 1]
    if not rises:
        return "no step of armour clearly raises the shots needed"
    steepest = max(rises, key=lambda step: step["mean"])
    is_clear = all(lean(steepest, step) > 0 for step in steps if step is not steepest)
    before, after = steepest["sides"]
    return (
        f"the shots needed go from {_shots(before)} to {_shots(after)} as armour less power goes from "
        f"{before['armor_less_power']} to {after['armor_less_power']}, "
        + ("the steepest step drawn" if is_clear else "though which step is steepest is too close to call")
    )


def _cliff(rows: list[Row], cap: int) -> str:
    """A step to where the gun does nothing would only measure the cap, so that wall is told apart."""
    falling = [place for place, row in enumerate(rows) if row["timeout"] < 1]
    before, wall = (rows[: falling[-1] + 1], rows[falling[-1] + 1 :]) if falling else ([], rows)
    if not wall:
        return f"with {rows[0]['table']}, {_steepest(rows)}"
    return (
        f"with {rows[0]['table']}, no vehicle fell within {cap} shots once armour less power reached "
        f"{wall[0]['armor_less_power']}" + (f"; short of that, {_steepest(before)}" if before else "")
    )


def cliffs(frame: "pd.DataFrame", own: str) -> list[str]:
    found = {name: _cliff(rows_of(frame, table=name), frame.attrs["cap"]) for name in frame["table"].unique()}
    first, second, *others = found.pop(own), *found.values()
    return [sentence(text) for text in (first, second, "; ".join(others)) if text]


def sniper(frame: "pd.DataFrame") -> list[str]:
    armor, aim = frame.attrs["own"]
    chance, rows = row_of(frame, armor=armor, aim=aim)["chance"], rows_of(frame, aim=aim)
    findings = [f"With aim {aim} against armour {armor}, the chance that a shot kills is {exactly(chance)}."]
    if armor:
        findings.append(f"Against no armour it is {exactly(rows[0]['chance'])}.")
    proof = [row["armor"] for row in rows if not row["chance"]]
    return findings + [f"Armour of {least} or more stops every such shot." for least in proof[:1]]
