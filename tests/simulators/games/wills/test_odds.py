import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsmith
from oddsmith_sim.engine import outcomes
from oddsmith_sim.games.wills.rules import clash, set_up
from simulators.games.campaign.agreement import agrees, families_work

WILLS = oddsmith.load("wills")
TRIALS = 40_000
NO_CLASHES = {"clash_die": 1}


def test_the_exact_tables_by_hand():
    tables = oddsmith.exact(WILLS)
    assert tables["unit_test"].set_index("morale")["passes"][[1, 10, 20]].tolist() == [0.05, 0.5, 1]
    wins = tables["clash"].set_index("edge")["wins"]
    assert wins[[-19, 0, 1, 20]].tolist() == [0, 190 / 400, 210 / 400, 1]
    assert tables["score_test"].set_index("units")["passes"][[25, 12]].tolist() == [0.5, 0.24]


@pytest.mark.parametrize(("die", "edge"), [("d20", 0), ("d20", 5), ("2d6", -2)])
def test_clashes_agree_with_their_table(die, edge):
    scenario = WILLS.set({"clash_die": die, "red.commander": 12 + edge, "max_turns": 1})
    wins, trials = (
        oddsmith.exact(scenario)["clash"].set_index("edge")["wins"],
        oddsmith.simulate(scenario, TRIALS),
    )
    assert agrees(trials["red_clashes_won"], wins[edge])
    assert agrees(trials["blue_clashes_won"], wins[-edge])


@pytest.mark.parametrize("edge", [-5, -1, 0, 3, 6])
def test_the_table_of_clashes_is_what_the_rule_gives(edge):
    scenario = WILLS.set({"clash_die": "d4+d3", "red.commander": 12 + edge})
    battle = set_up(scenario)

    def won():
        battle.red.clashes_won = 0
        clash(battle, battle.red, battle.blue)
        return battle.red.clashes_won

    wins = oddsmith.exact(scenario, "clash").set_index("edge")["wins"]
    assert wins[edge] == float(outcomes(battle, won).get(1, 0))


def one_loss(**changes):
    """Red loses exactly one of its units, and tests on the rest."""
    return WILLS.set({**NO_CLASHES, "blue.units": 1, "assumed.kill_chance": 1, **changes})


@pytest.mark.parametrize(("die", "morale"), [("d20", 13), ("3d6", 9)])
def test_unit_tests_agree_with_their_table(die, morale):
    scenario = one_loss(**{"test_die": die, "red.units": 2, "red.morale": morale, "max_score": 0})
    passes = oddsmith.exact(scenario)["unit_test"].set_index("morale")["passes"]
    assert agrees(oddsmith.simulate(scenario, TRIALS)["red_wins"], passes[morale])


@pytest.mark.parametrize("changes", [{}, {"red.morale": 7, "assumed.score_divisor": 3}])
def test_score_tests_agree_with_their_table(changes):
    scenario = one_loss(**{"rulings.failed_score": "army_flees", **changes})
    table = oddsmith.exact(scenario)["score_test"].set_index(["army", "units"])
    assert agrees(oddsmith.simulate(scenario, TRIALS)["red_wins"], table["passes"]["red", 24])


@given(
    st.integers(1, 60),
    st.integers(0, 25),
    st.floats(0, 1),
    st.sampled_from(["units_test", "army_flees", "ignored"]),
)
def test_one_outcome_and_every_unit_accounted_for(units, morale, kill_chance, ruling):
    changes = {"red.units": units, "red.morale": morale, "assumed.kill_chance": kill_chance}
    trials = oddsmith.simulate(WILLS.set({**changes, "rulings.failed_score": ruling}), 50)
    assert (trials[["red_wins", "blue_wins", "draw", "timeout"]].sum(axis=1) == 1).all()
    left = units - trials["red_destroyed"] - trials["red_fled"]
    assert (left >= 0).all()
    assert ((left > 0) == (trials["red_wins"] | trials["timeout"])).all()


def test_armies_that_cannot_hurt_each_other_time_out():
    trials = oddsmith.simulate(WILLS.set({"assumed.kill_chance": 0}), 100)
    assert trials["timeout"].all()
    assert (trials["turns"] == 100).all()


def test_the_largest_armies_are_played():
    trials = oddsmith.simulate(WILLS.set({"red.units": 10_000, "blue.units": 5000}), 20)
    assert trials["red_wins"].all()


@pytest.mark.parametrize("changes", [{}, {"red.units": 1, "blue.units": 1, "red.morale": 4, "max_turns": 1}])
def test_families(changes):
    families_work(WILLS.set(changes))


@pytest.mark.parametrize(
    ("setting", "fragments"),
    [
        ("red.units=0", ["red.units", "from 1 to 10,000"]),
        ("blue.units=10001", ["blue.units", "from 1 to 10,000"]),
        ("red.moral=3", ["Did you mean 'morale'"]),
        ("assumed.score_divisor=0", ["assumed.score_divisor", "from 1"]),
        ("assumed.kill_chance=5", ["from 0 to 1"]),
        ("rulings.failed_score=flees", ["army_flees"]),
    ],
)
def test_bad_input(command, setting, fragments):
    command("run", "wills", "--set", setting).refused(*fragments)
