import contextlib
import math
import pickle
import random
from typing import Annotated

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import oddsmith
from oddsmith.execution.conditions import parse_condition
from oddsmith.execution.measures import headline, measures_of
from oddsmith.suites.worst import read_worst
from oddsmith_sim.engine import (
    BadInput,
    Column,
    Kind,
    OpenScenario,
    OpenTrial,
    Runner,
    Simulator,
    Vocabulary,
    formula,
    metrics_of,
    register,
    rule,
)
from oddsmith_sim.rules import Metric

METRICS = metrics_of(oddsmith.load("zombies"))


@pytest.mark.parametrize(
    ("condition", "query"),
    [
        ("wipe=1", "wipe"),
        ("Wipe == False", "not wipe"),
        ("turns<=12 and infected=0", "turns <= 12 and infected == 0"),
        ("  hp lost > 20.5 AND kills != 3 and cop_hp ≥ 1", "hp_lost > 20.5 and kills != 3 and cop_hp >= 1"),
        ("turns<1e12", "turns > -1"),
        ("wipe or infected > 1", "wipe or infected > 1"),
        ("not (wipe or deaths in (1, 2)) and cop-alive", "not wipe and deaths not in (1, 2) and cop_alive"),
        ("deaths > survivors", "deaths > survivors"),
        ("hp_lost / turns >= 150%", "hp_lost / turns >= 1.5"),
        ("deaths-infected x 2 is not 1", "deaths - infected * 2 != 1"),
        ("kills > 0 and hp_lost / kills > 2", "kills > 0 and hp_lost / kills > 2"),
        (" and ".join(["turns>9"] * 160), "turns > 9"),
    ],
)
def test_a_condition_as_a_metric_is_its_chance(condition, query):
    rows = oddsmith.simulate("zombies", 2000, detail=True)
    assert oddsmith.run("zombies", 2000, metric=condition)["mean"].iloc[0] == len(rows.query(query)) / 2000


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("wipes=1", "Did you mean 'wipe'?"),
        ("wipe=2", "1 or 0"),
        ("turns=many", "a number"),
        ("turns=nan", "a number"),
        ("wipe=1 and", "it ends where"),
        ("wipe or cop-kils > 1", "Did you mean 'cop_kills'?"),
        ("cop.hp > 1", "Did you mean 'cop_hp'?"),
        ("hp lots > 1", "Did you mean 'hp_lost'?"),
        ("wipe or deths > 1", "\n    wipe or deths > 1\n            ^"),
        ("1 < turns < 5", "two things at a time"),
        ("1 = 1", "names no column"),
        ("rond(turns) = 1", "Did you mean 'round'?"),
        ("mod(turns) = 1", "write it as mod(a, b)"),
        ("turns > 2d6", "no dice, groups or effects"),
        ("wipe and chance(5%)", "no dice, groups or effects"),
        ("any(pcs where hp < 3)", "no dice, groups or effects"),
        ("count(pcs where hp < 3) > 1", "unknown event 'pcs'"),
        ("sum(pcs, hp) > 1", "no dice, groups or effects"),
        ("hurt(cop, 1)", "no dice, groups or effects"),
        ("deaths += 1", "no dice, groups or effects"),
        ("turns / turned > 1", "in some trials it divides by 0"),
        ("turns ^ 99 > 1", "a number passes"),
        ("__import__('os').getpid()=1", "should come here, not '('"),
        pytest.param("(" * 900 + "wipe" + ")" * 900, "limit of 50", id="deep"),
        pytest.param("(" * 20 + "turns" + " in (1,2,3))" * 20, "too much is compared", id="lists of lists"),
        pytest.param("wipe or " * 300, "limit of 2,000", id="long"),
    ],
)
def test_a_bad_condition(command, condition, message):
    command("replay", "zombies", "--where", condition).refused(message)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        (
            "wipe=0 and cop_alive=yes and hp_lost≥2.5",
            "not (wiped out) and cop survives and HP lost ≥ 2.5",
        ),
        ("(wipe or turns<3) and not kills", "(wiped out or turns < 3) and not (zombies destroyed)"),
        ("(deaths - (turned - 1)) / max(-turns, 1)", "(PCs killed - (PCs turned - 1)) / max(-turns, 1)"),
    ],
)
def test_a_condition_is_worded_in_the_games_labels(condition, words):
    assert parse_condition(condition, METRICS).words == words


def test_a_formula_is_a_metric_with_a_mean():
    rows = oddsmith.simulate("zombies", 2000, detail=True)
    found = oddsmith.run("zombies", 2000, metric=["cop_hp - deaths", "turns * 100000 * 100000"])
    assert list(found["mean"].iloc[:2]) == pytest.approx(
        [(rows.cop_hp - rows.deaths).mean(), rows.turns.mean() * 1e10]
    )
    assert (found["low"] < found["mean"]).iloc[:2].all()
    worst = read_worst(oddsmith.load("zombies"), "lowest kills - deaths")
    assert list(worst.badness(rows)) == list(rows.deaths - rows.kills)


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("deaths + infected", (0, 8)),
        ("survivors - deaths", (-4, 4)),
        ("if(survivors = 0, 0, deaths / survivors)", (0, 4)),
        ("min(turns, 10) * -2", (-20, 0)),
        ("(deaths - 1) ^ 2", (0, 9)),
        ("1 / (deaths - 0.5)", (None, None)),
    ],
)
def test_a_formula_has_the_bounds_that_follow_from_its_columns(text, bounds):
    metric = headline(oddsmith.load("zombies"), text)
    assert (metric.least, metric.most) == bounds


@pytest.mark.parametrize(
    ("text", "is_judged"),
    [
        ("hit=1 and stalled=0", True),
        ("stalled and turns > 50", True),
        ("hit or stalled", True),
        ("not (hit and not stalled)", True),
        ("if(stalled, 0, turns)", True),
        ("(hit or turns > 3) and not stalled", True),
        ("hit or not stalled", False),
        ("not (stalled and hit)", False),
        ("turns > 50 or stalled > 0 and hit", False),
        ("turns + stalled", False),
        ("hit or turns > 3", False),
    ],
)
def test_a_figure_is_capped_unless_it_says_what_a_time_out_counts_as(curve, text, is_judged):
    assert headline(curve, text).timeout == is_judged


def test_a_number_is_cut_short_where_its_column_is():
    assert headline(oddsmith.load("vehicles").set({"max_shots": 3}), "shots * 2").cut_by == "timeout"


def test_a_measure_can_be_sent_to_a_cluster(raid):
    (measure,) = measures_of(raid, "round(cost / 2, 1) + if(lost or ruined, 1)").values()
    assert pickle.loads(pickle.dumps(measure)) == measure


@pytest.mark.parametrize(
    "metric",
    [
        *("lost=1", "lost or ruined", "lost + ruined", "1 <= lost", "if(lost, 2, 1)", "lost / 2"),
        *("lost=0", "not lost", "1 - lost", "lost * -1", "not (lost or ruined)", "-lost"),
    ],
)
def test_rank_knows_which_end_is_wanted(raid, metric):
    assert oddsmith.rank(raid, "kits", metric=metric, trials=2000)["option"].iloc[0] == "plate"


def test_a_target_is_split_at_its_last_equals_sign(curve):
    tuned = oddsmith.tune(curve, "hit=1 or turns>=2=55%..65%", "bonus=0..5")
    assert (list(tuned["target"]), list(tuned["bonus"])) == (["hit=1 or turns>=2"], [2])


# Names that are no plain words

ODD_NAMES = [
    "2nd rank_hp", "2d6_x", "d6", "x", "salt and pepper_hp", "not me_hp", "is or_hp", "o'neil_hp", "a+b_hp",
    "a", "(big) bob_hp", "1 and a_hp", "max", "where", "yes", "mr. t_hp", "जीते",
]  # fmt: skip
CHOICES = ("2d6+speed", "01", "1", "a", "or", "it's", "a(b)", "first sight", "x-1", "true")
ODD = {name: Metric(name, name, "int") for name in ODD_NAMES} | {
    name: Metric(name, name, "text", choices) for name, choices in (("how", CHOICES), ("then", CHOICES[::-1]))
}
ODD_ROWS = dict(zip(ODD, np.random.default_rng(0).integers(0, 3, (len(ODD), 200)), strict=True))
ODD_ROWS |= dict(zip(("how", "then"), np.random.default_rng(1).integers(0, 10, (2, 200)), strict=True))
NUMBERS = {"1": 1, "yes": 1, "No": 0, "+2": 2, "−1": -1, "01": 1, "1.": 1, '"2"': 2, "1_0": 10, "1e99": 1e99}


@st.composite
def odd_tests(draw):
    spell = draw(st.sampled_from([str, str.upper, lambda name: name.replace("_", "-"), '"{}"'.format]))
    gap = draw(st.sampled_from(["", " "]))
    if draw(st.booleans()):
        choice = draw(st.sampled_from(CHOICES))
        return f"how{gap}!={gap}{spell(choice)}", ODD_ROWS["how"] != CHOICES.index(choice)
    name, value = draw(st.sampled_from(ODD_NAMES)), draw(st.sampled_from(list(NUMBERS)))
    return f"{spell(name)}{gap}<={gap}{value}", ODD_ROWS[name] <= NUMBERS[value]


@settings(max_examples=100)
@given(st.lists(odd_tests(), min_size=1, max_size=3))
def test_names_and_choices_may_hold_anything(tests):
    texts, fits = zip(*tests, strict=True)
    assert (parse_condition(" and ".join(texts), ODD).holds(ODD_ROWS) == np.all(fits, axis=0)).all()


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("how in (2d6+speed, 01, a) or x", 'how="2d6+speed" or how="01" or how="a" or "x">0'),
        ("(how is not or) or max(max, 2nd rank hp) x x", 'how!="or" or max("max", "2nd rank_hp") * "x"'),
        ("if(how = a, a - d6, 1)", 'how!="a" or "a" != "d6"'),
        ("how = then", " or ".join(f'how="{each}" and then="{each}"' for each in CHOICES)),
        ("first sight != how", "not how=first_sight"),
    ],
)
def test_odd_names_within_a_formula(text, same):
    assert (parse_condition(text, ODD).holds(ODD_ROWS) == parse_condition(same, ODD).holds(ODD_ROWS)).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("how=2d6+sped", "Did you mean '2d6\\+speed'"),
        ("o'neal_hp=1", "Did you mean 'o'neil_hp'"),
        ("how<a", "by = or != only"),
        ("how + 1", "is a name, and no number"),
    ],
)
def test_a_mistake_with_an_odd_name(text, message):
    with pytest.raises(BadInput, match=message):
        parse_condition(text, ODD)


PIECES = [
    *ODD,
    *CHOICES,
    *"=<!\"'()-+*/^,.% 0",
    " and ",
    " or ",
    "not ",
    " in (",
    " is ",
    "if(",
    "round(",
    "and(",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_any_text_is_worked_out_or_refused(text):
    with contextlib.suppress(BadInput):
        values = parse_condition(text, ODD).values(ODD_ROWS)
        assert values.shape == (200,) and np.isfinite(values).all()


# The same meaning as in a house rule


class Sums(OpenScenario):
    a: int = 0
    b: float = 0.0
    c: bool = False


class Sum(OpenTrial):
    a: Annotated[int, Column("a")]
    b: Annotated[float, Column("b")]
    c: Annotated[bool, Column("c")]
    found: Annotated[float, Column("found")] = 0.0


@formula()
def answer(game: Sum) -> float:
    return 0.0


@rule
def play(game: Sum) -> None:
    game.found = answer(game)


SUMS = Simulator(
    "sums",
    Sums,
    lambda sums: Sum(sums.a, sums.b, sums.c),
    play,
    vocabulary=Vocabulary(Sum, Kind("game", Sum, {name: name for name in "abc"})),
)


FORMS = [
    *(
        f"({{}} {sign} {{}})"
        for sign in ("+", "-", "*", "/", "^", "=", "!=", "<", "<=", ">", ">=", "and", "or")
    ),
    *("min({}, {})", "max({}, {})", "mod({}, {})", "sum({}, {}, {})", "abs({})", "(-{})"),
    *("if({}, {}, {})", "if({}, {})", "if(c, {}, {})", "({} in ({}, {}))", "(not {})"),
]
ROUNDINGS = ("round", "roundup", "rounddown", "trunc", "floor", "int", "ceiling", "ceil")


def any_formula(luck, depth=3):
    if depth == 0 or luck.random() < 0.15:
        return luck.choice([*"aaabbb0123", "abs(c)", "0.1", "29%", "2.5", "yes"])
    rounded = luck.choice(ROUNDINGS) + luck.choice(["({})", "({}, 2)"])
    form = rounded if luck.random() < 0.2 else luck.choice(FORMS)
    return form.format(*(any_formula(luck, depth - 1) for _ in range(form.count("{}"))))


@settings(max_examples=100)
@given(
    st.integers(0, 10**9).map(random.Random).map(any_formula),
    st.sampled_from([0, 1, -3, 7, 100, 2**31 - 1]),
    st.sampled_from([0.0, 0.3, -2.5, 1.0]),
    st.booleans(),
)
@example("floor(a * 29%) + (0.1 * 3 = b) + rounddown(a * -29%) * 2", 100, 0.3, True)
@example("if(a, 1 / a, 2) + (a and 1 / a) + (not a or mod(1, a)) + round(b)", 0, -2.5, True)
def test_a_formula_means_what_it_does_in_a_house_rule_and_keeps_its_bounds(text, a, b, c):
    text = f"if(c or yes, {text})"  # it must name a column
    scenario = oddsmith.load(register(SUMS).name).set({"a": a, "b": b, "c": c})
    rows, read = Runner(scenario, compiled=False).rows(0, 0, 1), parse_condition(text, metrics_of(scenario))
    try:
        (found,) = Runner(scenario.set({"formulas.answer": text}), compiled=False).rows(0, 0, 1)["found"]
    except BadInput:
        with pytest.raises(BadInput, match="in some trials"):
            read.values(rows)
        return
    (value,) = read.values(rows)
    assert value == pytest.approx(found, rel=1e-12)
    for known in ({}, {"a": (a, a), "b": (b, b)}, {"a": (min(a, 0), math.inf), "b": (-3, 1)}):
        low, high = read.bounds(known)
        assert low <= value <= high
