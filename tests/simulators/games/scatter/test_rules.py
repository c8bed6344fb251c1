"""Each rule of the scatter game, with scripted dice: the d4, the distance, the direction, then the wounds."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsmith
from oddsmith.testing import scripted
from oddsmith_sim.games.scatter.rules import COVERS, bearing, fall_on, hits_at, play
from oddsmith_sim.games.scatter.state import set_up

DIRECT, OFF, EAST, NORTH, SOUTH, BACK, FORWARD = 1, 2, 0.0, 0.25, 0.75, 1, 2
ONE = {"rows": 1, "columns": 1}
MODIFIERS = ["indirect", "over_half_range", "fog", "off_board", "out_of_sight", "multiple_shots"]


def ready(**changes):
    return set_up(oddsmith.load({"system": "scatter", **changes}))


def fire(*faces, **changes):
    shot = ready(**changes)
    with scripted(shot, *faces) as script:
        play(shot)
    shot.script = script
    return shot


def covered(shot):
    hits = [line.report for line in shot.script.lines if line.report and line.report.event == COVERS]
    return [(hit.details["x"], hit.details["y"]) for hit in hits]


def killed(*faces, wounds=1, **weapon):
    """Whether a hit on a lone model kills it."""
    return fire(*faces, weapon=weapon, target={**ONE, "wounds": wounds}).models_killed == 1


@pytest.mark.parametrize(
    ("level", "sides"), [(1, [6]), (2, [12]), (3, [20]), (4, [20, 6]), (5, [20, 12]), (6, [20, 20])]
)
def test_each_level_rolls_its_dice(level, sides):
    shot = fire(OFF, *sides, NORTH, level=level)
    assert [die for line in shot.script.lines for die, _ in line.rolls] == [4, *sides, 0]
    assert (shot.x, shot.y, shot.distance) == pytest.approx((0, sum(sides), sum(sides)))
    assert not shot.direct_hit


def test_level_zero_rolls_nothing_but_wounds():
    shot = fire(3, target=ONE)
    assert (shot.direct_hit, shot.distance, shot.models_killed) == (True, 0, 1)


@pytest.mark.parametrize("modifier", MODIFIERS)
def test_each_modifier_raises_the_level_once(modifier):
    assert ready(level=2, modifiers=[modifier, modifier]).gun.level == 3
    assert ready(modifiers=[modifier], modifier_levels={modifier: 2}).gun.level == 2


def test_the_level_stops_with_the_chart():
    assert ready(level=3, modifiers=MODIFIERS).gun.level == 6
    assert ready(level=3, modifiers=MODIFIERS, max_level=4).gun.level == 4


def test_a_one_on_the_d4_is_a_direct_hit_unless_ruled_out():
    assert fire(DIRECT, 1, level=6, target=ONE).direct_hit
    assert fire(5, EAST, level=1, target=ONE, rulings={"direct_hit": "never"}).x == 5


def test_a_designers_chart_is_rolled_and_never_goes_below_zero():
    chart = {"level_1": "d6-3"}
    assert fire(OFF, 6, EAST, level=1, chart=chart, target=ONE).distance == 3
    assert fire(OFF, 1, 1, level=1, chart=chart, target=ONE).direct_hit


@pytest.mark.parametrize(("face", "degrees"), [(1, 0), (2, 120), (3, 240)])
def test_the_die_may_point_three_ways(face, degrees):
    shot = fire(OFF, 6, face, level=1, target=ONE, rulings={"direction": "three"})
    assert (shot.x, shot.y) == pytest.approx(
        (6 * math.cos(math.radians(degrees)), 6 * math.sin(math.radians(degrees)))
    )


@given(st.floats(0, 1))
def test_a_bearing_is_a_cosine_and_a_sine(turn):
    assert bearing(turn) == pytest.approx((math.cos(turn * math.tau), math.sin(turn * math.tau)), abs=1e-14)


def test_blasts_cover_their_discs():
    assert covered(fire(1, 1, weapon={"pattern": "small_blast"})) == [(0, -1), (0, 1)]
    assert covered(fire(*[1] * 6)) == [(x, y) for y in (-1, 1) for x in (-2, 0, 2)]


def test_a_model_on_the_edge_is_covered():
    line = {"rows": 1, "columns": 7, "spacing": 0.1 * 3}
    assert fire(*[1] * 7, target=line, assumed={"large_radius": 0.9}).models_hit == 7
    assert fire(*[1] * 5, target=line, assumed={"large_radius": 0.9 - 1e-8}).models_hit == 5


def test_the_spacing_is_a_third_of_the_speed_unless_given():
    assert ready(target={"speed": 4}).target.spacing == 4 / 3
    assert ready(target={"speed": 4, "spacing": 1}).target.spacing == 1


def test_a_point_is_aimed_at_the_lowest_of_the_nearest_models():
    shot = fire(3, weapon={"pattern": "point"}, target={"rows": 2, "columns": 4})
    assert (covered(shot), shot.x, shot.y, shot.models_killed) == ([(-1, -1)], 0, 0, 1)


def test_a_point_hits_the_nearest_model_within_a_base():
    point = {"level": 1, "weapon": {"pattern": "point"}}
    assert covered(fire(OFF, 1, EAST, 1, target={"spacing": 1.5}, **point)) == [(1.5, -0.75)]
    assert covered(fire(OFF, 1, EAST, target={"spacing": 1.6}, **point)) == []
    assert covered(fire(OFF, 1, EAST, 1, target={"spacing": 0.6}, **point)) == [(1.2, -0.3)]


@pytest.mark.parametrize(("friend", "hits"), [(0.75, (0, 1)), (0.5, (1, 0)), (0.25, (1, 0))])
def test_a_point_hits_one_model_of_either_grid_and_the_target_on_a_tie(friend, hits):
    shot = fire(
        OFF, 1, EAST, 6, level=1, weapon={"pattern": "point"}, target={"rows": 1, "spacing": 1.5},
        friends={**ONE, "offset": [friend, 0]},
    )  # fmt: skip
    assert (shot.models_hit, shot.friends_hit) == (shot.models_killed, shot.friends_killed) == hits


def test_a_double_blast_hits_the_middle_twice_and_the_rim_at_half_power():
    blast = {"weapon": {"pattern": "double_blast"}, "target": {"rows": 1, "columns": 3}}
    shot = fire(5, 2, 6, 6, **blast)
    assert (shot.models_hit, shot.models_killed) == (3, 2)
    assert not killed(3, 5, wounds=2, pattern="double_blast")
    assert killed(3, 6, wounds=2, pattern="double_blast")
    assert killed(3, 1, wounds=2, pattern="double_blast", outer_power=7)


def test_a_strafe_is_centred_on_the_target():
    shot = fire(*[1] * 4, weapon={"pattern": "strafe"}, target={"rows": 1, "columns": 4, "speed": 9})
    assert covered(shot) == [(-4.5, 0), (-1.5, 0), (1.5, 0), (4.5, 0)]


def test_each_attack_of_a_strafe_scatters_along_the_row():
    start, attacks = [OFF, 2, NORTH], [OFF, 3, FORWARD, DIRECT, OFF, 3, BACK]
    shot = fire(
        *start, *attacks, 3, 3, 3, level=1, weapon={"pattern": "strafe", "attacks": 3},
        target={**ONE, "wounds": 3}, friends={**ONE, "wounds": 3, "offset": [0, 2]},
    )  # fmt: skip
    assert (shot.x, shot.y, shot.distance) == pytest.approx((0, 2, 2))
    assert (shot.models_hit, shot.friends_hit, shot.friends_killed) == (0, 1, 1)


def test_attacks_of_a_strafe_throw_no_d4_if_it_is_ruled_out():
    strafe = {"level": 1, "weapon": {"pattern": "strafe", "attacks": 1}, "rulings": {"direct_hit": "never"}}
    assert fire(4, EAST, 4, BACK, 3, target=ONE, **strafe).models_killed == 1


@pytest.mark.parametrize(
    ("x", "y", "inside"),
    [
        *[(0, 1.25, True), (0, 1.26, False), (1.25, 0, True), (1.26, 0, False)],
        *[(0, -6.75, True), (0, -6.76, False), (0.01, -6.75, False), (0.7, -3, True), (-0.71, -3, False)],
    ],
)
def test_a_template_is_a_teardrop(x, y, inside):
    faces = [1] * (1 + inside)
    shot = fire(*faces, weapon={"pattern": "template"}, target=ONE, friends={**ONE, "offset": [x, y]})
    assert shot.friends_hit == inside


def test_a_template_scatters_whole():
    assert fire(OFF, 6, NORTH, 1, level=1, weapon={"pattern": "template"}, target=ONE).models_hit == 1
    assert fire(OFF, 2, SOUTH, level=1, weapon={"pattern": "template"}, target=ONE).models_hit == 0


@given(
    st.sampled_from(["small_blast", "large_blast", "double_blast", "strafe", "template"]),
    st.tuples(st.integers(1, 7), st.integers(1, 7), st.sampled_from([0, 0.5, 1, 1.5, 1.7, 2, 2.5])),
    st.tuples(*[st.integers(-12, 12).map(lambda n: n / 2) | st.floats(-6, 6)] * 2),
    st.lists(st.integers(-6, 6), min_size=4, max_size=4),
)
def test_searching_near_the_pattern_finds_every_covered_model(pattern, formation, place, shifts):
    rows, columns, spacing = formation
    shot = ready(weapon={"pattern": pattern}, target={"rows": rows, "columns": columns, "speed": 3 * spacing})
    (shot.x, shot.y), grid = place, shot.target
    models = [(grid.x + c * spacing, grid.y + r * spacing) for r in range(rows) for c in range(columns)]
    gaps = [(x - shot.gun.aim_x - shot.x, y - shot.gun.aim_y - shot.y) for x, y in models]
    assert fall_on(shot, grid, shifts)[0] == sum(any(hits_at(shot, *gap, shifts)) for gap in gaps)


def test_a_hit_wounds_when_the_die_and_power_reach_toughness():
    assert [killed(face) for face in (2, 3)] == [False, True]
    assert not killed(6, wounds=2)


@pytest.mark.parametrize("kind", ["flame", "gas"])
def test_flame_and_gas_wound_twice(kind):
    assert killed(3, wounds=2, kind=kind) and not killed(6, wounds=3, kind=kind)


def test_toxic_adds_wounds_to_a_wounding_hit_and_is_never_doubled():
    toxic = {"wounds": 2, "on": 5}
    assert [killed(3, face, wounds=3, toxic=toxic) for face in (4, 5)] == [False, True]
    assert not killed(2, toxic=toxic)
    assert killed(3, 5, wounds=4, toxic=toxic, kind="gas") and not killed(
        3, 5, wounds=5, toxic=toxic, kind="gas"
    )


def test_a_sniper_kills_outright_on_eight_and_else_rolls_to_wound():
    assert killed(8, wounds=9, power=0, kind="sniper")
    assert [killed(7, face, kind="sniper") for face in (2, 3)] == [False, True]


def test_friends_have_their_own_stats():
    shot = fire(3, 3, 4, target=ONE, friends={"rows": 1, "columns": 2, "toughness": 9, "offset": [0, 2]})
    assert (shot.models_killed, shot.friends_hit, shot.friends_killed) == (1, 2, 1)
