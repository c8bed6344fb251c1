"""`oddsmith dice`."""

import math
from typing import Annotated, Any

from cyclopts import Parameter

import oddsmith
from oddsmith_sim.dice import dice as parse
from oddsmith_sim.dice import other_meanings

from ..analyses.dice import Odds, likely
from ..errors import BadInput
from ..render.tables import TextTable
from ..render.terminal import print_json, print_table, print_text, say, width
from ..render.wording import percent
from .options import OUTPUT, Output

PRINTED_ROWS = 100
SHORT = 40
RARE = 1e-4
BAR = 30
FIGURES = 28
"""The width of a row without its bar."""


def dice(*rolls: Annotated[str, Parameter(allow_leading_hyphen=True)], output: Output = OUTPUT) -> None:
    """What are this roll's odds? Several are shown side by side.

    Parameters
    ----------
    rolls
        Such as 2d6+1, d%, D66, 4d6kh3, 2d6r1, 4dF, "d6!", "5d6>=5", "max(d8, d6)" or "2d6 x 10".
    """
    if stray := [roll for roll in rolls if roll.startswith("--")]:
        raise BadInput(f"{stray[0]} is no option of `oddsmith dice`. It takes --out, --chart and --json.")
    for roll in rolls:
        parse(roll, strict=True)  # just typed, so it can be typed again
    output.check()
    odds = Odds.of(oddsmith.dice(*rolls))
    output.save(odds.for_python, odds.chart)
    for roll in odds.rolls:
        for meaning in other_meanings(roll):
            say(f"In {roll}, {meaning}")
    if output.json:
        each = [_as_data(odds, roll) for roll in odds.rolls]
        print_json(each[0] | ({"rolls": each} if len(each) > 1 else {}))
        return
    for roll, about in odds.rolls.items():
        least, most = ("no limit" if end is None else f"{end:,}" for end in (about["least"], about["most"]))
        mean, deviation = (
            f"{value:z,.{places}f}".rstrip("0").rstrip(".")
            for value, places in ((about["mean"], 4), (about["deviation"], 2))
        )
        name = f"{roll}, read as {about['read_as']}" if "read_as" in about else roll
        told = f"average {mean}, from {least} to {most}; a roll typically strays {deviation} from the average"
        print_text(f"{name}: {told if about['deviation'] else f'always {least}'}", "bold")
    print_text()
    _print_odds(odds)


def _as_data(odds: Odds, roll: str) -> dict[str, Any]:
    rows = odds.frame[odds.frame["roll"] == roll].set_index("total")
    chances = {"distribution": rows["chance"].to_dict(), "at_least": rows["at_least"].to_dict()}
    return {"roll": roll, **odds.rolls[roll], **chances}


def _print_odds(odds: Odds) -> None:
    frame = odds.frame
    every = sorted(set(frame["total"]))
    totals = every if len(every) <= SHORT else sorted(set(likely(frame, RARE)["total"]))
    totals = totals[:: math.ceil(len(totals) / PRINTED_ROWS)]
    header, columns = ["total"], [[f"{total:,}" for total in totals]]
    alone = len(odds.rolls) == 1
    for roll in odds.rolls:
        rows = frame[frame["roll"] == roll].set_index("total")
        chance = rows["chance"].reindex(totals, fill_value=0)
        header += ["chance" if alone else roll, "at least"]
        at_least = rows["at_least"].reindex(totals, method="bfill", fill_value=0)
        columns += [
            [percent(share, 2 * (share != 1)) if share else "-" for share in shares]
            for shares in (chance, at_least)
        ]
    right = range(len(header))
    if alone:
        header.append("")
        longest = max(0, min(BAR, width() - FIGURES))
        columns.append(["#" * round(share) for share in chance * longest / chance.max()])
    print_table(TextTable(header, list(zip(*columns, strict=True)), right))
    if len(totals) < len(every):
        print_text()
        print_text(
            f"{len(totals):,} of the {len(every):,} totals are shown. --out and --json give all.", "dim"
        )
