"""The cop has Shoot 3, Brawl 1, Cool 2, and weapons of two dice. A shambler has Defense 4 and Body 3."""

import pytest

from oddsmith.testing import scripted
from oddsmith_sim.games.zombies import ZOMBIES, events
from oddsmith_sim.games.zombies.attacks import attack
from oddsmith_sim.games.zombies.horde import move_to, nearest_threat
from simulators.games.zombies.table import COP, NURSE, actors, in_scene, reports, rolls, targets

HIT, WOUND, CALM = (6, 6), (3, 1), (6, 6)
BOMBER = {**COP, "special": "dynamite", "charges": 1}


def strike(fight, *faces):
    with scripted(fight, *faces) as script:
        attack(fight, fight.party[0], nearest_threat(fight))
    return script


def test_an_attack_must_beat_defense():
    assert rolls(strike(in_scene(), 1, 2), events.MISS) == [(4, 5)]
    assert rolls(strike(in_scene(), 2, 2, 1, 1), events.HIT) == [(5, 5)]


def test_ties_may_succeed():
    assert rolls(strike(in_scene(rulings={"ties": "succeed"}), 1, 2, 1, 1), events.HIT) == [(4, 4)]


def test_shaking_spoils_attacks():
    fight = in_scene()
    fight.party[0].shaking_through = 1
    assert rolls(strike(fight, 2, 3), events.MISS) == [(4, 5)]


def test_only_a_die_that_reaches_body_rolls_on_the_chart_and_only_once():
    assert targets(strike(in_scene(), *HIT, 2, 2), events.NO_WOUND) == ["shambler 1"]
    fight = in_scene()
    strike(fight, *HIT, 6, 6, 4)
    assert fight.horde[0].arms_lost == 1


@pytest.mark.parametrize(
    ("pc", "distance", "guns", "weapon"),
    [
        (BOMBER, 0, True, "knife"),
        (BOMBER, 1, True, "dynamite"),
        ({**BOMBER, "charges": 0}, 1, True, "medium calibre"),
        ({**COP, "melee": "none"}, 0, True, "medium calibre"),
        ({**COP, "melee": "none"}, 0, False, "punch"),
        ({"name": "kid"}, 0, True, "punch"),
    ],
)
def test_choice_of_weapon(pc, distance, guns, weapon):
    fight = in_scene({"vampire": 1}, [pc], distance, rulings={"guns_in_melee": guns})
    (miss,) = reports(strike(fight, 1, 1), events.MISS)
    assert str(miss.details["weapon"]) == weapon


def test_a_pc_with_nothing_for_range_waits():
    (idle,) = reports(strike(in_scene(party=[NURSE], distance=2)), events.WAITS)
    assert idle.details["cause"] == "no ranged weapon"


def test_a_trap_attacks_with_brains_and_a_miss_spends_its_charge():
    fight = in_scene(party=[{**NURSE, "special": "trap"}], distance=2)
    assert rolls(strike(fight, 1, 1), events.MISS) == [(4, 5)]
    assert fight.party[0].charges == 0


def test_the_nearest_threat_is_attacked_and_listed_order_breaks_ties():
    fight = in_scene({"shambler": 3}, distance=2)
    move_to(fight, fight.horde[0], 3)
    for number in (2, 3, 1):
        assert targets(strike(fight, *HIT, *WOUND, 6), events.KILL) == [f"shambler {number}"]


@pytest.mark.parametrize(("ruling", "threats"), [("harmless", 0), ("in_the_way", 1)])
def test_blind(ruling, threats):
    fight = in_scene(rulings={"blind": ruling})
    strike(fight, *HIT, *WOUND, 1)
    assert (fight.horde[0].blind, fight.threats, fight.kills) == (True, threats, 0)


def test_guts_trouble_all_but_the_attacker_once():
    fight = in_scene(party=[COP, NURSE])
    assert actors(strike(fight, *HIT, *WOUND, 2, *CALM), events.KEEPS_COOL) == ["nurse"]
    assert not reports(strike(fight, *HIT, *WOUND, 2), events.KEEPS_COOL, events.FREAKOUT)


def test_the_two_sights_are_remembered_apart_and_only_by_the_able():
    fight = in_scene(party=[COP, NURSE])
    nurse = fight.party[1]
    strike(fight, *HIT, *WOUND, 2, *CALM)
    nurse.helpless = True
    assert actors(strike(fight, *HIT, *WOUND, 3, *CALM), events.KEEPS_COOL) == ["cop"]
    nurse.helpless = False
    assert actors(strike(fight, *HIT, *WOUND, 3, *CALM), events.KEEPS_COOL) == ["nurse"]


@pytest.mark.parametrize(
    ("ruling", "distance", "after"),
    [
        ("fights_on", 2, (1, 1, 0)),
        ("crawls", 2, (0, 0, 0)),
        ("crawls", 0, (0, 1, 0)),
        ("destroyed", 2, (1, 0, 1)),
    ],
)
def test_cut_in_half(ruling, distance, after):
    fight = in_scene(distance=distance, rulings={"cut_in_half": ruling})
    strike(fight, *HIT, *WOUND, 3, *CALM)
    assert (fight.horde[0].speed, fight.threats, fight.kills) == after


def test_a_third_arm_or_leg_does_nothing():
    fight = in_scene({"chaser": 1})
    for face in (4, 4, 4, 5, 5, 5):
        strike(fight, *HIT, 6, 1, face)
    assert (fight.horde[0].arms_lost, fight.horde[0].speed) == (2, 2)


def test_a_shambler_with_a_leg_off_is_no_threat_at_range():
    fight = in_scene(distance=1)
    strike(fight, *HIT, *WOUND, 5)
    assert fight.threats == 0


def test_a_head_hit_destroys_and_gives_experience():
    fight = in_scene()
    strike(fight, *HIT, *WOUND, 6)
    assert (fight.kills, fight.threats, fight.party[0].experience, fight.party[0].kills) == (1, 0, 1, 1)


def test_an_edited_hit_chart_is_used():
    fight = in_scene(hit_chart={"leg_off": "none", "head_hit": "5-6"})
    strike(fight, *HIT, *WOUND, 5)
    assert fight.kills == 1


def test_an_explosive_hits_three_and_gives_two_experience_at_most():
    fight = in_scene({"shambler": 4}, [BOMBER], 2)
    fight.horde[1].distance = 3
    strike(fight, *HIT, *(6, 6, 6) * 3)
    assert [zombie.threat for zombie in fight.horde] == [False, True, False, False]
    assert (fight.kills, fight.party[0].experience) == (3, 2)


def test_an_explosive_rolls_for_each_die_even_on_the_blinded():
    fight = in_scene(party=[BOMBER], distance=2)
    strike(fight, *HIT, 3, 3, 1, 6)
    assert fight.kills == 1


def test_an_explosives_one_roll_meets_each_defense():
    script = strike(in_scene({"vampire": 1, "shambler": 1}, [BOMBER], 2), 1, 1, 1, 1)
    assert (targets(script, events.MISS), targets(script, events.HIT)) == (["vampire 1"], ["shambler 1"])


def test_a_zombie_with_hp_loses_the_sum():
    fight = in_scene({"revenant": 1})
    fight.horde[0].hp = 14
    strike(fight, *HIT, 6, 5)
    assert (fight.horde[0].hp, fight.kills) == (3, 0)
    strike(fight, *HIT, 1, 2)
    assert fight.kills == 1


def test_bile_infects_those_who_do_not_beat_it():
    fight = in_scene({"bloat": 1}, [COP, NURSE])
    strike(fight, *HIT, *WOUND, 6, *(3, 3), *(1, 1), *(3, 2))
    assert [pc.infected for pc in fight.party] == [True, False]


def test_bile_does_not_reach_from_range():
    fight = in_scene({"bloat": 1}, distance=1)
    strike(fight, *HIT, *WOUND, 6)
    assert (fight.kills, fight.infected) == (1, 0)


def test_a_type_that_is_given_hp_uses_no_body_and_no_chart():
    fight = in_scene({"hulk": 1}, bestiary={"hulk": {"hp": 12}})
    strike(fight, *HIT, 6, 5)
    assert (fight.horde[0].hp, fight.kills) == (1, 0)
    assert "hulk has hp, so its body is not used" in ZOMBIES.remarks(fight.rules)[0]


def test_the_replay_says_why_a_zombie_stops_being_a_threat():
    assert reports(strike(in_scene(distance=1), *HIT, *WOUND, 5), events.STRANDED)
    assert not reports(strike(in_scene(), *HIT, *WOUND, 5), events.STRANDED)
    assert "no longer a threat" in strike(in_scene(), *HIT, *WOUND, 1).text
    assert "no longer a threat" not in strike(in_scene(rulings={"blind": "in_the_way"}), *HIT, *WOUND, 1).text
