"""A game's side of a choice, and the scores of a tactic, on a game of one decision."""

import re
from typing import Annotated, Literal, NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsmith
from oddsmith import BadInput
from oddsmith_sim.engine import (
    Column,
    Misfit,
    RuleError,
    Runner,
    Scenario,
    Side,
    Simulator,
    TacticalScenario,
    TacticalTrial,
    choice,
    d6,
    number,
    replay_of,
    rule,
)
from oddsmith_sim.tactics import CHOICE


class Stall(TacticalScenario):
    purse: int = number(4, 0, 100, "coins")


class Sale(TacticalTrial):
    rules: Stall
    bought: Annotated[Literal["nothing", "fish", "pie"], Column("bought")] = "nothing"
    price: Annotated[int, Column("the price")] = 0
    secret: Annotated[int, Column("rolled afterwards")] = 0


class Weather(NamedTuple):
    sky: Literal["clear", "wet"]


class Counter(NamedTuple):
    price: Annotated[int, "what it costs"]
    share: float
    is_dear: bool
    weather: Weather


GOODS = ("nothing", "fish", "pie")
choose_goods = choice("goods", "what to buy", Counter, options=GOODS)


@rule
def play(game):
    price = game.price = d6(game)
    sees = Counter(price, price / 8, is_dear=price > 4, weather=Weather("wet" if price % 2 else "clear"))
    game.bought = choose_goods(game, "buyer", GOODS, sees)
    game.secret = d6(game)


BUYER = Side("buyer", [choose_goods], aim="price", tactics={"thrifty": {"fish": "price <= most", "most": 2}})
STALL = Simulator("stall", Stall, Sale, play, sides=[BUYER])


def stall(tactic=None, **more):
    return Stall.from_data({"tactics": {"buyer": tactic} if tactic else {}, **more})


def bought(scenario):
    """By price. Compiled and uncompiled must agree."""
    rows = oddsmith.simulate(scenario, 40)
    assert rows.equals(oddsmith.simulate(scenario, 40, compiled=False))
    found = rows.drop_duplicates(["price", "bought"]).sort_values("price")
    assert list(found["price"]) == [1, 2, 3, 4, 5, 6]
    return "".join(name[0] for name in found["bought"])


@pytest.mark.parametrize(
    ("tactic", "expected"),
    [
        (None, "ffnnnn"),
        ({"most": 4}, "ffffnn"),
        ({"pie": "is_dear"}, "ffnnpp"),
        ({"Pie": "2 * (SKY = wet)"}, "pfpnpn"),
        ({"goods": "price > purse"}, "nnnnff"),
        ({"goods": "usual and share > 1/8"}, "nfnnnn"),
        ({"goods": "if(option = pie, price, 3.5)"}, "nnnppp"),
        ({"goods": "option in (pie, fish)"}, "ffffff"),
        ({"fish": "usual - 2 * is_dear + slope * price", "slope": 0.25}, "ffffnn"),
        ({"fish": "3 - slope * price", "slope": 1}, "ffnnnn"),
        ({"goods": "price > 2 and option <> fish"}, "nnpppp"),
        ({"nothing": "price > 3"}, "fffnnn"),
        ({"nothing": "price = 1"}, "nfffff"),
        ({"fish": "price <= top price", "top_price": 3}, "fffnnn"),
        ({"never": "nothing"}, "ffffff"),
        ({"never": ["nothing", "fish"], "fish": 9.0}, "pppppp"),
        ({"never": GOODS}, "nnnnnn"),
    ],
    ids=str,
)
def test_the_highest_score_is_taken_and_a_tie_goes_to_the_first(tactic, expected):
    assert bought(stall(tactic)) == expected


@pytest.mark.parametrize(
    ("name", "words"), [("buyer", "the buyer"), ("first", "the first player"), ("red", "red"), ("Ann", "Ann")]
)
def test_a_side_has_a_name_for_a_sentence(name, words):
    assert Side(name, [choose_goods], aim="price").words == words


def test_a_tactic_builds_on_one_from_the_playbook():
    playbook = {"Big Spender": {"most": 5}, "greedy": {"like": "big spender", "pie": "2 * (price = 1)"}}
    assert bought(stall("big_spender", playbook=playbook)) == "fffffn"
    assert bought(stall({"like": "greedy", "most": 3}, playbook=playbook)) == "pffnnn"
    named = stall("BIG SPENDER", playbook=playbook).parameter("tactics.buyer")
    assert (named.value, named.standing) == ("Big Spender", "assumed")
    assert named.choices == ("thrifty", "Big Spender", "greedy")


def test_a_formula_follows_the_scenarios_own_numbers():
    scenario = stall({"fish": "price <= purse"})
    assert [bought(scenario.set({"purse": n})).count("f") for n in (1, 5)] == [1, 5]


def test_a_path_or_a_later_file_adds_to_a_named_tactic(tmp_path):
    playbook = {"rich": {"most": 5}}
    assert bought(stall("rich", playbook=playbook).set({"tactics.buyer.pie": "price = 6"})) == "fffffp"
    both = stall(playbook=playbook).set({"tactics.buyer": "rich", "tactics.buyer.pie": "price = 6"})
    assert bought(both) == "fffffp"
    assert both.set({"tactics.buyer": "thrifty"}).get("tactics.buyer") == "thrifty"
    assert Stall.from_data({k: v for k, v in both.to_data().items() if k != "system"}) == both
    (tmp_path / "a.toml").write_text('extends = "zombies"\ntactics.party = "nearest"')
    (tmp_path / "b.toml").write_text('extends = "a.toml"\ntactics.party.retreat = "hp < 3"')
    (tmp_path / "c.toml").write_text('extends = "b.toml"\ntactics.party = "sensible"')
    assert oddsmith.load(tmp_path / "b.toml").get("tactics.party.like") == "nearest"
    assert oddsmith.load(tmp_path / "c.toml").get("tactics.party") == "sensible"


def test_whims_are_fair_and_neither_move_nor_foretell_the_games_dice():
    rows, steady = (oddsmith.simulate(stall(tactic), 30_000) for tactic in ("random", "thrifty"))
    assert rows[["price", "secret"]].equals(steady[["price", "secret"]])
    assert rows.head(30).equals(oddsmith.simulate(stall("random"), 30, compiled=False))
    assert list(rows["bought"].value_counts(normalize=True)) == pytest.approx([1 / 3] * 3, abs=0.012)
    assert list(rows.groupby("bought", observed=True)["secret"].mean()) == pytest.approx([3.5] * 3, abs=0.07)
    sometimes = oddsmith.simulate(stall({"fish": "chance(25%)"}), 30_000)
    assert (sometimes["bought"] == "fish").mean() == pytest.approx(0.25, abs=0.011)


@pytest.mark.parametrize("compiled", [True, False])
def test_a_runner_takes_other_named_values_as_a_scenario_would(compiled):
    runner = Runner(stall(), compiled=compiled)
    before, other = runner.rows(0, 0, 30), runner.with_values({"tactics.buyer.most": 5})
    expected = Runner(stall({"most": 5})).rows(0, 0, 30)["bought"]
    assert list(other.rows(0, 0, 30)["bought"]) == list(expected) != list(before["bought"])
    assert list(runner.rows(0, 0, 30)["bought"]) == list(before["bought"])


def test_a_replay_shows_the_choice_with_what_was_seen():
    told = replay_of(stall({"pie": "price + 0.5", "never": "fish"}), 0, 0)
    (line,), price = (
        [each for each in told.lines if each.report and each.report.event == CHOICE],
        told.row["price"],
    )
    assert line.text == f"  buyer chooses its goods: pie ({price}.5), over nothing (0) and fish (never)."
    assert list(line.report.details["sees"]) == ["price", "share", "is_dear", "sky"]


_TERMS = st.recursive(
    st.sampled_from(["price", "share", "is_dear", "2", "0.5", "w", "w * price", "3 * share", "usual"]),
    lambda parts: st.builds(
        str.format,
        st.sampled_from(["{} + {}", "{} - {}", "({}) * ({})", "max({}, {})", "(({}) > ({}))"]),
        parts,
        parts,
    ),
    max_leaves=8,
)


@given(_TERMS, st.integers(0, 5))
def test_a_score_is_what_python_makes_of_the_formula(text, trial):
    told = replay_of(stall({"pie": f"{text} + 0 * w", "w": -1.25}), 0, trial)
    details = told.lines[0].report.details
    assert details["weighed"][2].score == pytest.approx(
        float(eval(text, {"w": -1.25, "usual": 0, **details["sees"]}))
    )


@pytest.mark.parametrize(
    ("tactic", "problem"),
    [
        ("thrify", "Did you mean 'thrifty'?"),
        ({"fish": "secret > 3"}, "'secret' is not known when choosing goods"),
        ({"fish": "game.secret"}, "'game' is not known when choosing goods"),
        ({"fish": "luck"}, "The facts of this choice are option, price, share, is_dear, sky."),
        ({"fish": "pie"}, "write option = pie"),
        ({"fish": "sky = cloudy"}, "'cloudy' is not known"),
        ({"fish": "1d6"}, "rolls no dice"),
        ({"fish": "count(pies)"}, "knows no groups"),
        ({"fish": "sky"}, "a number is needed"),
        ({"fsh": "price"}, "Did you mean 'fish'?"),
        ({"mots": 3}, "no formula uses it"),
        ({"price": 3}, "means something else"),
        ({"never": "cake"}, "unknown option 'cake'"),
        ({"like": "rich"}, "unknown tactic"),
        ({"fish": "share < 50% and price <= 50%"}, "price is a count"),
        ({"fish": 3}, "would mean always"),
        ({"fish": [1]}, "must be a formula"),
        ({"most": 1e12}, "up to a billion"),
        (7, "must be the name of a tactic"),
    ],
    ids=str,
)
def test_a_tactic_that_cannot_be_played_is_refused(tactic, problem):
    with pytest.raises(Misfit, match=re.escape(problem)) as refusal:
        stall(tactic)
    assert refusal.value.keys[:2] == ("tactics", "buyer")


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        ({"tactics": "thrifty"}, "say whose"),
        ({"tactics": {"seller": "thrifty"}}, "unknown side"),
        ({"playbook": {"a": {"like": "b"}, "b": {"like": "a"}}}, "in a circle"),
        ({"playbook": {"Random": {}}}, "has a tactic of this name"),
        ({"playbook": {"unused": {"fish": "prize"}}}, "Did you mean 'price'?"),
    ],
    ids=str,
)
def test_so_are_the_tables_around_it(data, problem):
    with pytest.raises(Misfit, match=re.escape(problem)):
        Stall.from_data(data)


def test_dividing_by_zero_stops_the_run_and_names_the_tactic():
    with pytest.raises(BadInput, match=r"tactics\.buyer\.fish: it divides by 0"):
        oddsmith.simulate(stall({"fish": "1 / (price - 3)"}), 100)


def test_a_game_that_is_put_together_wrongly_is_told_how():
    class Plain(Scenario):
        pass

    class Listed(NamedTuple):
        cards: list[int]

    class Clashing(NamedTuple):
        usual: int

    with pytest.raises(TypeError, match="needs a TacticalScenario"):
        Simulator("wrong", Plain, Sale, play, sides=[BUYER])
    with pytest.raises(TypeError, match="must be an int, a float"):
        choice("card", "", Listed)
    with pytest.raises(TypeError, match="none called option, usual"):
        choice("card", "", Clashing)
    game, sees = STALL.start(stall()), Counter(1, 1, True, Weather("wet"))
    with pytest.raises(ValueError, match="no Side of that name"):
        choose_goods(game, "seller", GOODS, sees)
    with pytest.raises(RuleError, match="sees a Counter"):
        choose_goods(game, "buyer", GOODS, tuple(sees))
