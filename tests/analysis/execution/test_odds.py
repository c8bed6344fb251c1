"""Exact odds from a game's own rules, against those worked out by hand."""

import math

import numpy as np
import pytest

import oddsmith
from oddsmith.execution import odds
from oddsmith.execution.measures import measures_of
from oddsmith.execution.odds import TooLarge, checks, solve
from oddsmith_sim.engine import BadInput, RuleError, frozen, register
from oddsmith_sim.engine import odds as odds_of
from support.small_games import PARLOUR

CLOSE = {"rel": 1e-12, "abs": 1e-14}


@pytest.fixture(params=[False, pytest.param(True, marks=pytest.mark.slow)], ids=["plain", "compiled"])
def solved(request, monkeypatch):
    monkeypatch.setitem(odds._TRIALS, False, 200)
    monkeypatch.setitem(checks._WORK, False, 15_000)
    monkeypatch.setattr(checks, "_WALKED", 300)

    def of(game, seconds=8, **changes):
        return solve(parlour(game, **changes), seconds, compiled=request.param)

    return of


def parlour(game, **changes):
    return oddsmith.load(register(PARLOUR).name).set({"game": game, **changes})


def chances(spread):
    return dict(zip(spread.values.tolist(), spread.chances.tolist(), strict=True))


def test_a_loop_through_many_positions_with_a_chance(solved):
    found = solved("ruin", size=6)
    wins = (1 - 2 / 3) / (1 - (2 / 3) ** 6)
    assert found.column("win").mean == pytest.approx(wins, **CLOSE)
    rounds = found.column("rounds")
    assert rounds.mean == pytest.approx((6 * wins - 1) / 0.2, **CLOSE)
    assert [chances(rounds)[n] for n in (1, 3)] == pytest.approx([0.4, 0.6 * 0.4 * 0.4], **CLOSE)
    assert 0 < rounds.beyond < 1e-14 and rounds.values @ rounds.chances == pytest.approx(rounds.mean)


def test_columns_that_do_not_count_up_need_not_be_in_the_mark(solved):
    found = solved("best")
    highest = {n: (n**3 - (n - 1) ** 3) / 216 for n in range(1, 7)}
    assert chances(found.column("score")) == pytest.approx(highest, **CLOSE)
    assert chances(found.column("share")) == pytest.approx(
        {0: 125 / 216, 0.5: 75 / 216, 1: 15 / 216, 1.5: 1 / 216}
    )
    assert chances(found.column("mood")) == pytest.approx({0: 2 / 3, 1: 1 / 3})


def test_counts_on_other_records_and_one_that_falls(solved):
    found = solved("duel", size=1)
    assert found.column("win").mean == pytest.approx(3 / 5, **CLOSE)
    assert found.column("red_blows").mean == pytest.approx(9 / 5, **CLOSE)
    assert chances(found.column("blue_blows"))[0] == pytest.approx(1 / 3, **CLOSE)
    assert chances(found.column("score"))[-2] == pytest.approx(4 / 27, **CLOSE)

    duel = parlour("duel")
    first_blow, both = measures_of(duel, ["win and red_blows = 1", "red_blows > blue_blows"]).values()
    assert found.spread(first_blow).mean == pytest.approx(1 / 3, **CLOSE)
    with pytest.raises(BadInput, match="counted apart"):
        found.spread(both)


def test_a_shuffle_and_a_die_that_may_not_be_wanted(solved):
    found = solved("draw", size=4)
    assert chances(found.column("score")) == pytest.approx({0: 9 / 24, 1: 8 / 24, 2: 6 / 24, 4: 1 / 24})
    assert (found.column("win").mean, found.positions) == (pytest.approx(9 / 96), 25)


@pytest.mark.parametrize("written", ["20d6kh3+1", "1d3!", "7"])
def test_a_roll_has_the_odds_of_its_dice(solved, written):
    expected = odds_of(parlour("roll", dice=written).dice)
    solution = solved("roll", dice=written)
    found, ties = chances(solution.column("score")), sum(each**2 for each in expected.values())
    assert solution.column("win").mean == pytest.approx((1 - ties) / 2, **CLOSE)
    assert all(found.get(total, 0) == pytest.approx(float(each), **CLOSE) for total, each in expected.items())


def test_a_thin_loop_needs_no_mark(solved):
    found = solved("sixes")
    assert found.column("score").mean == pytest.approx(0.2, **CLOSE)
    assert 0 < found.lost < 1e-19


def test_a_cap_that_is_in_the_mark_or_out_of_reach(solved):
    assert solved("capped").column("timeout").mean == pytest.approx(125 / 216, **CLOSE)
    assert solved("cap left out", size=400).column("rounds").mean == pytest.approx(6, **CLOSE)


def test_a_cap_that_is_left_out_is_found_though_no_simulation_would_meet_it(solved):
    with pytest.raises(
        RuleError, match=r"(?s)line \d+, in wait: .*game.rounds is 1 .* 99.*position\(game, game.rounds\)"
    ):
        solved("cap left out", size=100)


def test_so_is_a_rare_curse(solved):
    with pytest.raises(RuleError, match=r"(?s)leaves out game.cursed\..*position\(game, game.cursed\)"):
        solved("curse left out", size=200)


@pytest.mark.parametrize(("game", "name"), [("streak", "sixes"), ("tally", "game.score")])
def test_so_is_what_matters_only_after_a_long_run_of_luck(solved, game, name, monkeypatch):
    monkeypatch.setitem(checks._WORK, False, 30_000)
    with pytest.raises(RuleError, match=rf"(?s)leaves out {name}\..*position\(game, made, {name}\)"):
        solved(game, size=9)


def test_an_enum_that_is_left_out_is_named(solved):
    with pytest.raises(RuleError, match=r"leaves out game.temper\..* is (CALM|MAD) in one"):
        solved("grudge")


def test_an_average_of_zero_and_one_that_has_no_end(solved):
    found = solved("stroll")
    assert found.column("score").mean == 0
    doubled, likely = measures_of(parlour("stroll"), ["share", "share >= 4"]).values()
    assert found.spread(likely).mean == pytest.approx(1 / 4, **CLOSE)
    with pytest.raises(BadInput, match="'share' has no exact average"):
        found.spread(doubled)


def test_a_position_sees_into_an_object_of_any_class():
    class Purse:
        def __init__(self, coins):
            self.coins = coins

    assert frozen(Purse(1)) == frozen(Purse(1)) != frozen(Purse(2))


@pytest.mark.parametrize(
    ("game", "error"),
    [
        ("uniform", r"line \d+, in play: uniform has too many results"),
        ("peek", "do not fit a simulation: win should be true in"),
        ("trap", "some evenings of parlour never end"),
        ("flaw", r"(?s)line \d+.*game.cards\[size\]"),
    ],
)
def test_what_has_no_exact_odds_is_refused(solved, game, error):
    with pytest.raises(RuleError, match=error):
        solved(game)


def test_a_deck_is_too_large_at_once_and_a_long_game_in_time(solved):
    hint = r"(?s)too many ways\. A shuffle of 52 .*line \d+.*game.cards.pop\(pick\(game, len\(game.cards"
    with pytest.raises(TooLarge, match=hint + ".*Try a smaller scenario"):
        solved("draw", size=52)
    with pytest.raises(TooLarge, match=r"more than 0\.05 seconds[^.]*\. Try a .*--seconds"):
        solved("ruin", size=10**6, seconds=0.05)


@pytest.mark.slow
def test_the_mean_of_a_count_that_is_cut_off_is_still_exact():
    rounds = solve(parlour("rare", size=10_000)).column("rounds")
    assert rounds.mean == pytest.approx(9999, rel=1e-12)
    assert rounds.beyond == pytest.approx(0.9999 ** len(rounds.values), rel=1e-9) and rounds.beyond > 0.1


def test_a_simulation_fits_right_odds_and_not_wrong_ones():
    values, right = np.arange(3.0), np.array([0.9, 0.0999, 0.0001])
    luck = np.random.default_rng(0)
    assert not any(checks.misfit(values, right, luck.choice(values, 2000, p=right)) for _ in range(200))
    played = luck.choice(values, 100_000, p=right)
    assert checks.misfit(values, np.array([0.89, 0.1099, 0.0001]), played)
    assert checks.misfit(values[:2], np.array([0.9, 0.1]), played)
    assert math.isclose(checks.misfit(values, right, played + 0.5)[2], 0)
