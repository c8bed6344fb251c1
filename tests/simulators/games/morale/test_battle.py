"""Orders, blows, losses, commands, champions and the end of a battle, with scripted dice."""

import pytest

from oddsmith.testing import scripted
from oddsmith_sim.games.morale import battle as steps
from oddsmith_sim.games.morale.blows import exchange_blows
from oddsmith_sim.games.morale.checks import hold_check, rally_check, retreat
from oddsmith_sim.games.morale.giving_way import break_ranks, surrender
from oddsmith_sim.games.morale.orders import give_orders
from oddsmith_sim.games.morale.setup import set_up
from oddsmith_sim.games.morale.units import current_morale, lose_stands
from simulators.games.morale.field import MISSES, field, gap, in_order, play, scenario, two

ARCHERS = {"troop": "archers"}


def go(battle, *dice):
    play(give_orders, battle, battle.red, dice=dice)


@pytest.mark.parametrize(
    ("before", "totals", "after"),
    [(7, [], 5), (4, [], 2), (3, [7], 1), (2, [7], 1), (3, [8], 2), (2, [8], 2), (1, [7, 7], 0), (1, [9], 1)],
)
def test_marching_advancing_and_charging(before, totals, after):
    battle, red, _ = field(gap=before)
    go(battle, *two(*totals))
    assert gap(red[0]) == after


def test_a_unit_that_retreats_from_a_charge_was_not_engaged():
    battle, _, blue = field(blue=[{"morale": 5}, 0], gap=1)
    go(battle, *two(7, 10, 7))
    assert (blue[0].state, gap(blue[0])) == ("retreating", 2)


def test_a_side_that_holds_does_nothing_even_if_spent():
    battle, (unit,), _ = field([{"morale": 2}], red__stance="hold")
    go(battle)
    assert (unit.state, gap(unit)) == ("steady", 7)


@pytest.mark.parametrize(("morale", "state"), [(4, "retreating"), (5, "steady")])
def test_a_spent_attacker_retreats(morale, state):
    battle, (unit,), _ = field([{"morale": morale}])
    go(battle)
    assert unit.state == state


def test_a_unit_that_comes_to_the_front_during_a_go_takes_no_order():
    battle, red, _ = field([{"morale": 4}, 0])
    go(battle, *two(5))
    assert gap(red[1]) == 7
    go(battle)
    assert gap(red[1]) == 5


@pytest.mark.parametrize(("before", "totals", "after"), [(4, [], 2), (2, [7], 1), (1, [], 1)])
def test_a_hesitant_unit_does_all_but_charge(before, totals, after):
    battle, (unit,), _ = field(gap=before)
    unit.hesitant_through = 1
    go(battle, *two(*totals))
    assert gap(unit) == after


@pytest.mark.parametrize("bar", ["quarrelsome_through", "barred_through"])
def test_a_barred_unit_takes_no_order_through_its_turn(bar):
    battle, (unit,), _ = field()
    setattr(unit, bar, 1)
    for battle.turn, after in ((1, 7), (2, 5)):
        go(battle)
        assert gap(unit) == after


def test_a_broken_unit_takes_no_order():
    battle, (unit,), _ = field()
    play(break_ranks, battle, unit)
    go(battle)
    assert gap(unit) == 7


def test_hesitating_counts_until_its_sides_next_go():
    battle, (unit,), (enemy,) = field(gap=3)
    go(battle, *two(9))
    play(hold_check, battle, unit, enemy, dice=two(6))
    assert unit.set_weapons_in == 0
    go(battle, *two(5))
    play(hold_check, battle, unit, enemy, dice=two(6))
    assert unit.set_weapons_in == 1


@pytest.mark.parametrize(("enemies", "file"), [([2, 8], 2), ([1, 8], 8), ([30], 30), ([0], 0)])
def test_with_no_enemy_ahead_a_unit_moves_to_the_nearest_and_takes_one_order(enemies, file):
    battle, red, _ = field([5, 5], enemies, red__stance="hold")
    red[0].hesitant_through = 1
    go(battle)
    assert (red[0].line.file.number, gap(red[0])) == (file, 2)
    assert (in_order(red[0].line), in_order(red[1].line)) == ([1], [2])


def test_it_waits_beside_a_friend_that_is_not_engaged():
    battle, red, _ = field([0, 1], red__stance="hold")
    go(battle)
    assert (red[1].line.file.number, red[1].attacking) == (1, None)


@pytest.mark.parametrize(
    ("red", "blue", "files"),
    [
        ([0, 1, 3, 4], [0, 6], [0, 1, 3, 6]),
        ([0, 1, 3, 4], [0, 5], [0, 1, 5, 4]),
        ([0, 1, 3, 4, 7], [0, 4, 8], [0, 1, 3, 4, 8]),
    ],
)
def test_those_beyond_a_front_that_waits_still_go_to_a_nearer_enemy(red, blue, files):
    battle, units, _ = field(red, blue, red__stance="hold")
    go(battle)
    assert [unit.line.file.number for unit in units] == files


def test_those_beyond_a_front_that_waits_still_charge_a_nearer_rear():
    battle, red, blue = field([0, 1, 2, 3, 4], [0, 4], red__stance="hold")
    go(battle)
    red[4].line.file.gap = 0
    go(battle, *two(7, 7))
    assert [unit.attacking for unit in red] == [None, None, None, blue[1], None]


def test_a_hesitant_unit_does_not_charge_a_rear():
    battle, red, _ = field([0, 1], gap=0)
    red[1].hesitant_through = 1
    go(battle)
    assert red[1].attacking is None


def flanked(red=(0, 1), blue=(0,)):
    battle, red, blue = field(red, blue, gap=0)
    go(battle, *two(7, 7))
    assert red[1].attacking is blue[0]
    return battle, red, blue


def test_a_rear_attack_adds_both_bonuses_is_unanswered_and_goes_on():
    battle, red, blue = flanked()
    play(exchange_blows, battle, dice=[9, 10, 1, 1, 1, *MISSES, 14, 1, 1, 1, 1])
    assert (blue[0].stands, red[0].stands, red[1].stands) == (11, 11, 12)
    battle.turn = 2
    go(battle)
    play(exchange_blows, battle, dice=[11, 12, 1, 1, 1, *MISSES, *MISSES])
    assert blue[0].stands == 10


def test_each_of_several_rear_attackers_forces_a_check():
    battle, red, blue = field([0, 1, 2], gap=0)
    go(battle, *two(7, 9, 7, 7))
    assert (red[1].attacking, red[2].attacking, blue[0].score) == (blue[0], blue[0], 4)


@pytest.mark.parametrize(("rule", "who"), [(surrender, 0), (surrender, 1), (break_ranks, 1), (surrender, 2)])
def test_a_rear_attack_ends_the_moment_a_condition_fails(rule, who):
    battle, red, blue = flanked([0, 1, 0], [0, 0])
    play(rule, battle, [red[0], red[1], blue[0]][who])
    assert (red[1].attacking, battle.rear_attackers) == (None, [])


def test_a_rear_attack_ends_when_an_enemy_comes_into_its_own_file():
    battle, red, blue = flanked(blue=[0, 2])
    play(give_orders, battle, battle.blue)
    assert (blue[1].line.file.number, red[1].attacking) == (1, None)


def test_a_charger_has_2_to_hit_and_set_weapons_count_twice_in_that_turn_only():
    battle, (unit,), (enemy,) = field(gap=1)
    go(battle, *two(7, 7))
    dice = [11, 12, 13, 14, 1] * 2
    play(exchange_blows, battle, dice=dice)
    assert (enemy.stands, unit.stands) == (9, 10)
    battle.turn = 2
    play(exchange_blows, battle, dice=dice)
    assert (enemy.stands, unit.stands) == (8, 9)


def test_blows_are_simultaneous_and_overkill_is_not_counted():
    battle, (unit,), (enemy,) = field(blue=[{"stands": 2}], gap=0)
    play(exchange_blows, battle, dice=[19] * 7)
    assert (enemy.state, battle.blue.stands_lost, unit.stands, gap(unit)) == ("gone", 2, 10, 2)


def test_20_always_hits_and_1_never_does():
    battle, (unit,), (enemy,) = field([{"thac0": 40}], [{"thac0": 1}], gap=0)
    enemy.has_leader = False
    play(exchange_blows, battle, dice=[19, 19, 19, 19, 20, 1, 1, 1, 1, 2])
    assert (unit.stands, enemy.stands) == (11, 11)


def test_hits_carry_over_towards_hit_dice():
    battle, _, (enemy,) = field(blue=[{"hit_dice": 2}], gap=0)
    for stands in (11, 9):
        play(exchange_blows, battle, dice=[19, 19, 19, 1, 1, *MISSES])
        assert enemy.stands == stands


@pytest.mark.parametrize(("distance", "dice", "left"), [(5, [], 12), (4, [13, 14, 20, 1, 1], 10)])
def test_shooting_has_a_range_and_no_melee_bonus_or_risk_to_leaders(distance, dice, left):
    battle, (unit, _), (enemy,) = field([ARCHERS, ARCHERS], gap=distance)
    unit.quarrelsome_through = unit.charged_in = unit.set_weapons_in = 1
    play(exchange_blows, battle, dice=dice)
    assert enemy.stands == left


@pytest.mark.parametrize("distance", [0, 3])
def test_a_broken_unit_neither_strikes_nor_shoots_and_is_hit_at_2(distance):
    battle, (unit,), _ = field([{"range": 4}], [ARCHERS], gap=distance)
    play(break_ranks, battle, unit)
    play(exchange_blows, battle, dice=[11, 12, 1, 1, 1])
    assert unit.stands == 11


@pytest.mark.parametrize(
    ("setting", "needed"),
    [({}, 14), ({"edge_until_fails": 2}, 12), ({"to_hit": 1}, 14), ({"quarrelsome_through": 1}, 15),
     ({"state": "broken"}, 16)],
)  # fmt: skip
def test_a_leader_saves_once_for_each_20_until_it_falls(setting, needed):
    battle, _, (enemy,) = field(gap=0)
    vars(enemy).update(setting)
    answer = () if enemy.state == "broken" else MISSES
    play(exchange_blows, battle, dice=[20, 20, 20, 1, 1, needed, needed - 1, *answer])
    assert (enemy.has_leader, enemy.leader_fell_in) == (False, 1)


def test_the_leader_check_comes_before_the_check_at_half_which_is_made_once():
    battle, (unit,), _ = field()
    unit.leader_fell_in = 1
    lose_stands(battle, unit, 6)
    play(steps.losses_step, battle, dice=two(7, 6))
    battle.turn = 2
    lose_stands(battle, unit, 1)
    play(steps.losses_step, battle)
    assert (unit.state, unit.score) == ("steady", 6)


@pytest.mark.parametrize(("lost", "is_on", "dice"), [(5, True, []), (6, False, []), (6, True, two(9))])
def test_a_unit_at_half_strength_retreats_if_it_fails(lost, is_on, dice):
    battle, (unit,), _ = field(assumed__check_at_half=is_on)
    lose_stands(battle, unit, lost)
    play(steps.losses_step, battle, dice=dice)
    assert unit.state == ("retreating" if dice else "steady")


def test_a_unit_halved_during_the_losses_step_checks_in_the_next():
    battle, (unit,), (enemy,) = field(gap=0)
    lose_stands(battle, unit, 6)
    lose_stands(battle, enemy, 5)
    play(steps.losses_step, battle, dice=[*two(9), 6, 20, 1, 1, 1, 1, *MISSES])
    assert (enemy.stands, enemy.has_checked_at_half) == (6, False)
    battle.turn = 2
    play(steps.losses_step, battle, dice=two(3))
    assert enemy.has_checked_at_half


def test_a_unit_that_left_the_line_drops_its_leader_check_but_checks_at_half_on_its_return():
    battle, (unit,), _ = field()
    unit.leader_fell_in = 1
    lose_stands(battle, unit, 6)
    play(retreat, battle, unit)
    play(steps.losses_step, battle)
    play(rally_check, battle, unit, dice=two(3))
    battle.turn = 3
    play(steps.losses_step, battle, dice=two(3))
    assert (unit.has_checked_at_half, unit.score) == (True, 6)


@pytest.mark.parametrize(("total", "through"), [(8, 0), (9, 3)])
def test_a_charismatic_unit_can_stop_being_hesitant_with_no_check(total, through):
    battle, red, _ = field([{"charismatic": True}, 0], turn=0)
    for unit in red:
        play(steps.first_sight, battle, unit, dice=[*two(9), 3])
    battle.turn, red[0].edge_until_passes, red[0].edge_until_fails = 1, -1, 1
    play(steps.rallies_step, battle, dice=two(total))
    assert [unit.hesitant_through for unit in red] == [through, 3]
    assert (red[0].edge_until_passes, red[0].edge_until_fails) == (-1, 1)


def test_a_command_gives_its_bonus_within_reach_of_its_first_listed_file():
    commands = [{"files": [2, 0, 1], "bonus": 2, "reach": 1}, {"files": [3], "bonus": 1}]
    battle, red, _ = field([0, 1, 2, 3, 4], red__commands=commands)
    assert [current_morale(battle, unit) for unit in red] == [8, 10, 10, 9, 8]
    play(retreat, battle, red[2])
    play(rally_check, battle, red[2], dice=two(8))
    assert red[2].state == "steady"


def test_a_unit_belongs_to_the_command_of_its_present_file():
    battle, (unit,), _ = field([0], [1], red__commands=[{"files": [0]}, {"files": [1], "bonus": 2}])
    go(battle)
    assert current_morale(battle, unit) == 10


@pytest.mark.parametrize(
    ("elves", "dice", "champion", "charismatic"),
    [
        ({}, [4, 5], "", False),
        ({}, [5, 5, 0.59], "Harvest Knight", True),
        ({}, [5, 5, 0.6], "Green Jack", True),
        ({"charismatic": False}, [6, 6, 0.1], "Harvest Knight", False),
        ({"in_lair": True}, [10] * 6 + [0.9], "Green Jack", True),
    ],
)
def test_harvest_elves_of_ten_stands_have_a_champion(elves, dice, champion, charismatic):
    battle = set_up(scenario([{"troop": "harvest_elves", **elves}]))
    with scripted(battle, *dice) as script:
        steps.deploy(battle)
    assert battle.red.units[0].charismatic == charismatic
    assert champion in script.text if champion else "champion" not in script.text


def fought(dice, **changes):
    battle = set_up(scenario(**changes))
    play(steps.play, battle, dice=dice)
    outcomes = [name for name in ("red_wins", "blue_wins", "draw", "timeout") if getattr(battle, name)]
    return outcomes, battle.turns


def test_first_sight_can_decide_a_battle():
    assert fought(two(7, 12)) == (["red_wins"], 0)
    assert fought(two(12, 12)) == (["draw"], 0)


def test_a_unit_that_rolls_no_stands_is_left_out():
    assert fought([1, *two(7)], red=[{"stands": "1d4-2"}]) == (["blue_wins"], 0)


def test_two_sides_that_hold_time_out():
    assert fought([*two(7, 7), 1, 2], max_turns=2, red__stance="hold", blue__stance="hold") == (
        ["timeout"],
        2,
    )


def test_a_last_unit_loses_by_retreating_even_in_the_last_turn():
    assert fought([*two(3, 7), 1], red=[{"morale": 4}], max_turns=1) == (["blue_wins"], 1)


@pytest.mark.parametrize(("face", "charger"), [(1, 0), (2, 1)])
def test_a_random_side_goes_first(face, charger):
    battle, red, blue = field(gap=1, turn=0)
    play(steps.play_turn, battle, dice=[face, *two(7, 8), *MISSES, *MISSES])
    assert [unit.charged_in for unit in (*red, *blue)] == [1 - charger, charger]


def test_a_replay_explains_bonuses_and_orders_that_need_no_dice():
    commands = [{"files": [0], "bonus": 1}]
    battle = set_up(scenario(gap=2, max_turns=1, red__commands=commands))
    with scripted(battle, *two(7, 9), 3, 1) as script:
        steps.play(battle)
    told = [line.text.strip() for line in script.lines]
    assert told.count("Its command adds +1 to its morale.") == 1
    assert told[-4:-1] == [
        "red regulars 1, told to advance, needs no check at morale 9.",
        "red regulars 1 advances: the gap is 1.",
        "blue regulars 1 is still hesitant, and will not charge.",
    ]
