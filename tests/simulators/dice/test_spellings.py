"""Dice as other tools and languages write them are read, or told our spelling."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsmith_sim.engine import Misfit, dice, odds

SAME = {
    "4d6dl1": [
        "4d6d1", "4d6-L", "4D6 - l", "4d6k3", "4d6b3", "4d6kh 3", "4d6 drop lowest", "4d6, drop the lowest",
        "4d6 (keep highest 3)", "4d6[drop lowest]", "best 3 of 4d6", "output [highest 3 of 4d6]",
        "sum largest 3 4d6", "4W6 keep the three highest",
    ],
    "4d6dh1": ["4d6-H", "4d6w3", "[lowest 3 of 4d6]"],
    "2d6!kh1": ["2d6!!kh1", "2d6!!d1"],
    "d10!": ["1d10x", "d10!!", "d10!10", "1d10x=10", "d10e10", "[explode d10]", "exploding d10"],
    "3d6": ["3W6", "3T6", "3k6", "3к6", "3д6", "/r 3d6", "/roll 3d6", "[[3d6]]", "[[/r 3d6]]", "dice: 3d6"],
    "d20": ["k20", "W20", "D 20"],
    "2*d6+d4": ["2 x W6 + W4", "2·d6+d4"],
    "4d6*1000": ["4d6 x 1,000", "4d6 × 1 000"],
    "1d8+2": ["1d8+2[slashing]", "1d8[disease] + 2 [magic sword]", "[[1d8]]+2"],
    "2d20kh1+5": ["1d20+5 adv", "d20 + 5 with advantage"],
    "2d20kl1": ["1d20 dis", "d20 (disadvantage)", "2d20 keep lowest"],
    "d1000": ["d000"],
    "d10*10": ["1d10x10", "1d10 x 10"],
    "-d6": ["d6 x -1"],
    "(d8-1)*11 + d11": ["d88"],
    "max(d8, d6)": [
        "{d8,d6}kh1", "{1d8, 1d6}k", "{d8,d6}d1", "MAX(W8, W6)", "[highest of d8 and d6]",
        "the higher of d8 or d6",
    ],
    "min(d8+1, d6)": ["{d8+1,d6}kl1", "output [lowest of d8+1 and d6]", "-max(-d8-1, -d6)"],
    "max(d8!, d6!)": ["{d8x,d6x}kh", "{1d8!!,1d6!!}k1"],
    "2d6r<=2": ["2d6ro<=2", "2D6 r ≤ 2"],
    "2d6rr<=2": ["2d6rr<3", "2d4+4"],
    "4d6r1kh3": ["4d6r1d1", "4d6ro=1-L", "4d6r1 drop lowest"],
    "5d6cs>=5": ["5d6>=5", "5d6 ≥ 5", "5d6cs>4", "5d6<=2"],
    "5d6cs=6": ["5d6=6", "5d6cs6"],
    "4dF": ["4d3-8", "4DF[skill]"],
    "4d6max5kh3": ["4d6max5k3"],
    "d10!>=8": ["d10!!>=8", "d10x>=8", "d10x>7"],
    "3d10!cs>=8": ["3d10!>=10cs>=8", "3d10!10>=8", "3d10x10cs>=8", "3d10xcs>=8", ],
    "3d10!>=10cs>=8": ["3d10cs>=8x=10", "3d10cs>=8x"],
    "9": ["(5-2)*3"],
}  # fmt: skip


@pytest.mark.parametrize(("ours", "theirs"), [(ours, each) for ours in SAME for each in SAME[ours]])
def test_a_spelling_with_one_meaning_is_read(ours, theirs):
    assert odds(dice(theirs)) == odds(dice(ours))
    assert dice(dice(theirs).text) == dice(theirs)


def test_it_says_how_a_roll_was_read(command):
    assert "4d6-L, read as 4d6dl1: average 12.2446" in command("dice", "4d6-L").out
    answer = command("dice", "3W6", "--json").json
    assert (answer["roll"], answer["read_as"], answer["mean"]) == ("3W6", "3d6", 10.5)
    assert "read as" not in command("dice", "2D6 x 10").out


def test_our_own_spelling_is_explained_where_another_tool_differs(command):
    assert "x multiplies by 5" in command("dice", "d6x5").err
    assert "d88 has 88 sides. Write d8*10 + d8" in command("dice", "d88").err
    assert "its own die" in command("dice", "2d6!kh1").err
    assert "r rerolls once" in command("dice", "2d6r1").err
    assert "extra throws" in command("dice", "d6ro1!").err
    assert "The total is not compared" in command("dice", "3d6>=5").err
    plain = "2d6x10", "d6 x 5", "2d6!!kh1", "2d6rr<=2", "3d6cs>=5", "min(d8!, d6)", "d6![fire]", "2d6x6cs>=5"
    assert command("dice", *plain).err == ""


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("1d10x+2", {"1d10!+2": 8.1111, "1d10*2": 11}),
        ("1d10x - 2", {"1d10! - 2": 4.1111, "1d10*- 2": -11}),
        ("2d4kh1x+2", {"2d4!kh1+2": 20 / 3, "2d4kh1*2": 6.25}),
        ("2d4kh1!", {"2d4!kh1": 14 / 3}),
        ("3D+2", {"3d6+2": 12.5}),
        ("3W", {"3d6": 10.5}),
        ("1d4+1 x 10", {"(1d4+1) x 10": 35, "1d4+10": 12.5}),
        ("4d6 x 1.000", {"4d6 x 1000": 14000, "4d6 x 1": 14}),
        ("2k2", {"2d2": 3, "2d10!kh2": 12.2222}),
        ("d4x+1 x 2.000", {"d4*1 x 2": 5}),
        ("2-8 x 10", {"2+-8 x 10": -78}),
        ("d6+1,500", {"d6+1500": 1503.5}),
        ("7 (2d6)", {"2d6": 7}),
        ("2(d6)", {"2*(d6)": 7}),
        ("2d6 d4", {"2d6+d4": 9.5}),
        ("2d20H", {"2d20kh": 13.825}),
        ("2d6 x 10 gp", {"2d6 x 10": 70}),
        ("5d6>4", {"5d6cs>=4": 2.5, "5d6cs>=5": 5 / 3}),
        ("2d6ro<3+1", {"2d6ro<=3+1": 9.5, "2d6ro<=2+1": 28 / 3}),
        ("d6!>5", {"d6!>=5": 5.25, "d6!>=6": 4.2}),
        ("5d10cs>=8x10", {"5d10cs>=8!": 5 / 3, "5d10cs>=8*10": 15}),
        ("d6rr1x+2", {"d6rr1!+2": 7, "d6rr1*2": 8}),
        ("2d6kh1rr1", {"2d6rr1kh1": 4.8}),
        ("2d6 min 3", {"max(2d6, 3)": 253 / 36, "2d6min2": 22 / 3}),
        ("1d4-1 (min 1)", {"max(1d4-1, 1)": 1.75}),
        ("2d6 reroll 1s", {"2d6r1": 47 / 6, "2d6rr1": 8}),
    ],
)
def test_a_doubtful_spelling_is_told_ours(command, text, offered):
    command("dice", text).refused(*offered)
    for ours, mean in offered.items():
        assert command("dice", ours, "--json").json["mean"] == pytest.approx(mean, abs=1e-3)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("2d6[reroll ones]", "write a reroll"), ("4dF.2", "Fate dice"), ("2d6+1>=7", "Comparing a total"),
        ("d20+d4>=3", "Comparing a total"), ("5d10>=6f1", "failures"), ("5d6!!cs>=8", "compound"),
        ("{d8, d6}", "which of the rolls"), ("d6!<3", "top face"),
        ("d6!5", "top face"), ("d6xo", "top face"), ("1-4+1", "a range"), ("2-8 x 10", "a range"),
        ("1−4", "a range"), ("(1d4)d6", "plain number"), ("1d4d6", "plain number"), ("2d6/2", "division"),
        ("1d20+STR", "in place of each name"), ("d6 x 1.5", "whole numbers"), ("d{1,2}", "faces"),
        ("[explode 2d6]", "cannot roll"), ("1d8[fire]2", "cannot roll"), ("2d6[+1]", "cannot roll"),
    ],
)  # fmt: skip
def test_what_is_not_supported_is_named(command, text, why):
    command("dice", text).refused(why)


PIECES = "2 4 10 d6 4d6 W6 k3 x ! - + L d1 [fire] [[ ]] ( ) , 000 adv drop lowest D".split(" ")  # noqa: SIM905
PIECES += [" ", "r1", "rr", "cs", ">=", "<", "dF", "min2", "max(", "{", "}"]


@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join))
def test_whatever_is_read_is_kept_in_our_spelling(text):
    try:
        read = dice(text)
    except Misfit:
        return
    assert re.fullmatch(r"(?:[-+x*(){},!<>=dfkhlr\d ]|cs|min|max)+", read.text.lower())
    assert dice(read.text) == read
