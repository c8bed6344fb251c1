"""The five cascade charts."""

import pytest
from matplotlib import pyplot
from matplotlib.patches import FancyArrowPatch

import oddsmith
from oddsmith.studies.morale.cascade import GIVING_WAY
from oddsmith.studies.morale.timeline import trace
from oddsmith.testing import scripted
from oddsmith_sim.engine.replay import Replay
from oddsmith_sim.games.morale.battle import play
from oddsmith_sim.games.morale.setup import set_up
from oddsmith_sim.games.sides import COLOURS
from simulators.games.morale.field import scenario, two
from simulators.games.morale.test_house_rules import MOMENTS, everywhere


def test_tables_has_the_exact_odds_of_all_seven():
    frame = oddsmith.show("morale", "tables").set_index(["table", "result", "morale"])["chance"]
    assert frame["hold", "wavers", 6] == 0.5
    assert frame.sum() == pytest.approx(7 * 11)


def test_the_tipping_point_of_a_mirror_is_its_own_morale():
    frame = oddsmith.show("morale/mirror", "tipping_point", 500).set_index(["contagion", "morale"])
    for on in (True, False):
        assert frame.loc[(on, 6), "high"] < 0.5 < frame.loc[(on, 8), "low"]
    assert not frame.loc[True].equals(frame.loc[False])


def test_the_chart_gives_each_tipping_point_with_the_range_that_its_sentence_has():
    frame = oddsmith.show("morale/mirror", "tipping_point", 500)
    legend = oddsmith.charts.show(frame).get_legend().get_texts()
    tips = [text.get_text().partition("wins half at ")[2] for text in legend]
    assert len(tips) == 2
    for tip, finding in zip(tips, frame.attrs["findings"], strict=False):
        assert " to " in tip and tip in finding


def test_routs_share_out_all_the_lost_battles():
    frame = oddsmith.show("morale/mirror", "routs", 2000)
    assert frame["mean"].sum() == pytest.approx(1)
    assert frame["mean"].is_monotonic_decreasing


def test_only_the_spent_unit_counts_as_spent_and_not_those_that_it_runs_through():
    battle = set_up(scenario([{"morale": 4}, {"morale": 6}], [0], blue__stance="hold", max_turns=1))
    # 1 is spent and runs through 2, which retreats on a 10.
    with scripted(battle, *two(3, 5, 7), 1, *two(10)):
        play(battle)
    assert (battle.blue_wins, battle.rout_spent) == (True, True)
    assert (battle.red.gave_way, battle.red.ran_spent) == (2, 1)


def test_with_our_two_rules_off_no_rout_is_ours():
    ours_off = oddsmith.load("morale").set({"assumed.spent_at": 0, "assumed.check_at_half": False})
    assert oddsmith.show(ours_off, "routs", 500).query("ours")["mean"].tolist() == [0, 0]


def test_routs_finds_the_only_check_that_can_fail():
    frame = oddsmith.show(scenario(red__stance="hold", blue__stance="hold"), "routs", 2000)
    assert frame.iloc[0][["check", "mean"]].tolist() == ["first_sight", 1]


def test_relief_helps_withdrawal_hurts_and_hush_does_nothing_without_bows():
    forced = scenario([0, 1], [0, 1], fate__force={"event": "hush", "side": "blue", "turn": 2})
    frame = oddsmith.show(forced, "fate", 500)
    assert (len(frame), set(frame["turn"])) == (24, {2})
    special = frame[frame["special"]].set_index("event")
    assert special.loc["withdrawal", "high"] < 0 == special.loc["hush", "mean"] < special.loc["relief", "low"]


def test_the_timeline_traces_failures_to_their_causes():
    red = [{"morale": 4}, {"morale": 6}, {"file": 1, "morale": 7}, {"file": 2, "morale": 3}]
    rules = scenario(red, [0, 1, 2], blue__stance="hold", max_turns=1)
    battle = set_up(rules)
    # 1 is spent and runs through 2, which wavers. 3 loses a point to it and marches on. 4 was spent anyway.
    with scripted(battle, *two(3, 5, 6, 4), 1, *two(7, 7, 7), 1, *two(7)) as script:
        play(battle)
    row = {"red_wins": False, "blue_wins": False, "draw": False, "timeout": True, "turns": 1}
    frame = trace(rules, Replay("morale", 0, 0, tuple(script.lines), row)).query("turn == 1")
    first = str(frame["step"].iloc[0])
    assert frame[["number", "event", "run_through_by", "disheartened_by"]].to_numpy().tolist() == [
        [1, "retreats", "", ""],
        [2, "wavers", first, ""],
        [4, "retreats", "", ""],
    ]


def test_the_timeline_blames_lost_morale_only_where_it_changed_the_result():
    rules = scenario([{"morale": 4}, 1], [0, 1], gap=3, blue__stance="hold", max_turns=1)
    row = {"red_wins": False, "blue_wins": False, "draw": False, "timeout": True, "turns": 1}
    for total, is_blamed in ((8, True), (9, False)):
        battle = set_up(rules)
        with scripted(battle, *two(3, 7, 7, 7), 1, *two(total)) as script:
            play(battle)
        *_, retreat, advance = trace(rules, Replay("morale", 0, 0, tuple(script.lines), row)).itertuples()
        assert (advance.event, advance.disheartened_by) == ("hesitates", str(retreat.step) * is_blamed)


def test_the_timeline_shows_the_longest_chain_unless_a_battle_is_named():
    frame = oddsmith.show("morale/column", "timeline")
    assert ((frame["run_through_by"] != "") & (frame["event"] == "retreats")).sum() >= 3
    assert oddsmith.show("morale/column", "timeline", trial=7).attrs["title"].startswith("Battle 7,")


def test_the_timeline_has_one_arrow_into_each_unit_that_a_friend_set_off():
    frame = oddsmith.show("morale/column", "timeline", trial=7)
    ax = oddsmith.charts.show(frame)
    heads = [arrow._posA_posB[1] for arrow in ax.findobj(FancyArrowPatch)]
    letters = {text.get_position() for text in ax.texts}
    gave_way = frame.query("event in @GIVING_WAY")
    assert len(set(heads)) == len(heads) and len(letters) == len(gave_way)
    assert (
        len(letters & set(heads)) == len(gave_way.query("run_through_by != '' or disheartened_by != ''")) > 0
    )
    pyplot.close(ax.figure)


@pytest.mark.parametrize("view", ["tipping_point", "timeline", "routs", "fate"])
def test_a_chart_is_drawn_when_nobody_takes_the_field(view):
    nobody = [{"stands": "1d100-99"}]
    ax = oddsmith.charts.show(oddsmith.show(scenario(nobody, nobody, max_turns=1), view, 3))
    ax.figure.draw_without_rendering()
    assert ax.figure.get_suptitle()
    pyplot.close(ax.figure)


def with_power(**power):
    return scenario([0, 0], powers={"rule": {"owner": "every unit", **power}})


CHECKS = {"first_sight", "advance", "charge", "hold", "rear", "leader", "rally", "check"}


@pytest.mark.parametrize(
    ("formula", "left_out"),
    [("check_roll", CHECKS), ("check_bonus", {"advance"}), ("fate_roll", {"fate"}), ("morale", set())],
)
def test_an_exact_table_that_a_house_rule_makes_untrue_is_left_out(formula, left_out):
    changed = with_power(owner="game", change=formula, by=1)
    for ruled, named in (
        (changed, "the power 'rule'"),
        (scenario(formulas={formula: "1d6"}), f"formula for {formula.replace('_', ' ')}"),
    ):
        assert set(oddsmith.exact("morale")) - set(oddsmith.exact(ruled)) == left_out
        for name in sorted(left_out)[:1]:
            with pytest.raises(oddsmith.BadInput, match=named):
                oddsmith.exact(ruled, name)
    assert set(oddsmith.show(changed, "tables")["table"]) == CHECKS - {"check"} - left_out


@pytest.mark.parametrize(
    "power", [{"change": "check_bonus", "by": -2}, {"when": "fails", "instead": "nothing"}]
)
def test_a_table_that_stays_names_the_powers_that_it_leaves_out(power):
    ruled = with_power(**power)
    assert "the power 'rule'" in oddsmith.exact(ruled, "hold").attrs["title"]
    assert "the power 'rule'" in oddsmith.show(ruled, "tables").attrs["findings"][-1]


def test_the_timeline_has_a_retreat_that_a_power_forces_and_none_that_it_stops():
    forced = with_power(when="start of turn", do="retreat(self)", **{"if": "name = red_1"})
    frame = trace(forced, oddsmith.replay(forced))
    assert list(frame.query("check == 'power'").iloc[0][["turn", "number", "event"]]) == [1, 1, "retreats"]
    stopped = with_power(when="gives way", instead="nothing").set({"formulas.check_roll": 12})
    frame = trace(stopped, oddsmith.replay(stopped))
    assert "fails" in set(frame["event"]) and not set(frame["event"]) & set(GIVING_WAY)


@pytest.mark.slow
def test_a_power_can_start_a_rout():
    forced = with_power(when="start of turn", do="scatter(friends); scatter(self)", **{"if": "side = red"})
    assert oddsmith.show(forced, "routs", 500)["check"][0] == "power"
    assert "power" not in set(oddsmith.show("morale", "routs", 500)["check"])


@pytest.mark.slow
def test_a_battle_full_of_powers_can_be_traced():
    played = everywhere(MOMENTS, "do")
    for trial in range(10):
        told = oddsmith.replay(played, trial)
        gave_way = trace(played, told).query("event in @GIVING_WAY").groupby("side")["number"].nunique()
        assert [gave_way.get(side, 0) for side in COLOURS] == [
            told.row[f"{side}_gave_way"] for side in COLOURS
        ]
