"""Tasks, objectives, finishing off, and the turned. The cop has Run 1, and the nurse Run 1 and Brains 2."""

import math

import pytest

import oddsmith
from oddsmith.testing import check_conformance
from oddsmith_sim.games.zombies import events
from simulators.games.zombies.table import (
    COP,
    KILL,
    NURSE,
    actors,
    before_scene,
    play,
    reports,
    rolls,
    targets,
)

LOCK = {"name": "lock", "score": "brains", "difficulty": 8}
YARD = {"name": "yard", "score": "run", "difficulty": 7, "who": "each"}
HOSTILE, STILL, YES, NO = (3, 4), (1, 2), (6, 6), (1, 1)
BLIND, LEG, GRAZE = (6, 6, 6, 6, 1), (6, 6, 6, 6, 5), (1, 1, 1, 1)
FINISH = {"finish_off": True}


def at_tasks(*tasks, zombies=(), party=(COP, NURSE), scene=(), **rules):
    return before_scene(
        dict(zombies), party, {"objective": "tasks", "tasks": list(tasks), **dict(scene)}, **rules
    )


def test_a_task_must_be_beaten_as_often_as_it_takes():
    fight = at_tasks({**LOCK, "successes": 2}, party=[NURSE])
    script = play(fight, 3, 4, 3, 3, *YES)
    assert (rolls(script, events.SUCCESS), rolls(script, events.FAILURE)) == ([(9, 9), (14, 9)], [(8, 9)])
    assert (fight.turns, fight.scenes_won) == (3, 1)


def test_shaking_spoils_a_task_and_ties_may_succeed():
    fight = at_tasks(LOCK, party=[NURSE], rulings={"ties": "succeed"})
    fight.party[0].shaking_through = 1
    assert rolls(play(fight, 4, 4), events.SUCCESS) == [(8, 8)]


def test_the_best_works_while_the_rest_fight_and_then_all_do():
    fight = at_tasks(LOCK, zombies={"shambler": 1})
    script = play(fight, *HOSTILE, *GRAZE, *NO, *KILL, *NO, *YES)
    assert actors(script, events.FAILURE) == ["nurse", "nurse"]
    assert (actors(script, events.SUCCESS), fight.kills, fight.scenes_won) == (["cop"], 1, 1)


def test_a_finished_task_ends_the_scene_before_the_zombies_act():
    fight = at_tasks(LOCK, zombies={"shambler": 1}, party=[NURSE], scene={"distance": 0})
    play(fight, *HOSTILE, *YES)
    assert (fight.threats, fight.scenes_won, fight.hp_lost) == (1, 1, 0)


def test_each_does_its_own_share_and_tasks_come_in_order():
    fight = at_tasks(YARD, LOCK)
    script = play(fight, *YES, *NO, *YES, *YES)
    told = [(str(r.actor), str(r.target)) for r in reports(script, events.SUCCESS)]
    assert told == [("cop", "yard"), ("nurse", "yard"), ("cop", "lock")]
    assert (targets(script, events.TASK_DONE), fight.turns) == (["yard", "lock"], 3)


def test_the_helpless_are_excused():
    fight = at_tasks(YARD)
    fight.party[1].collapsed_through = 1
    play(fight, *YES)
    assert fight.scenes_won == 1


def test_a_task_for_each_is_done_when_the_straggler_dies():
    fight = at_tasks(YARD, zombies={"shambler": 1}, scene={"distance": 0})
    fight.party[1].hp = 1
    play(fight, *HOSTILE, *YES, *NO, 2, *YES, 3)
    assert (fight.deaths, fight.scenes_won, fight.turns) == (1, 1, 1)


def test_a_party_gives_up_and_that_is_no_time_out():
    fight = at_tasks({**LOCK, "successes": 2}, party=[NURSE], assumed={"patience": 2})
    assert reports(play(fight, *NO, *YES, *NO, *NO), events.GIVES_UP)
    assert (fight.turns, fight.timeouts, fight.scenes_won) == (4, 0, 0)


def test_the_time_allowed_can_run_out():
    fight = at_tasks(LOCK, party=[NURSE], scene={"turns": 2}, max_turns=2)
    assert reports(play(fight, *NO, *NO), events.TIME_IS_UP)
    assert (fight.timeouts, fight.scenes_won) == (0, 0)


@pytest.mark.parametrize(("bite", "won"), [(NO, 1), ((*YES, 5), 0)])
def test_to_hold_out_is_to_last_through_the_zombies_last_step(bite, won):
    fight = before_scene(scene={"objective": "hold_out", "turns": 1, "distance": 0})
    fight.party[0].hp = 5
    play(fight, *HOSTILE, *NO, 1, *bite)
    assert (fight.turns, fight.scenes_won, fight.timeouts) == (1, won, 0)


def test_holding_out_goes_on_with_no_threat():
    fight = before_scene(scene={"objective": "hold_out", "turns": 30})
    play(fight, *HOSTILE, *KILL)
    assert (fight.turns, fight.scenes_won) == (30, 1)


@pytest.mark.parametrize(
    ("scene", "faces", "won"),
    [
        ({}, (*HOSTILE, *KILL), 1),
        ({}, (1, 1), 1),  # the horde wanders off
        ({"plan": "flee"}, (*YES, 1), 0),
        ({"plan": "flee"}, (*NO, 6, *HOSTILE, *KILL), 1),
        ({"turns": 1}, (*HOSTILE, *GRAZE), 0),
    ],
)
def test_a_scene_is_won_by_clearing_it_and_its_finds_may_need_that(scene, faces, won):
    fight = before_scene(scene={**scene, "found": {"cop": "2 bandages"}, "found_if_won": True})
    play(fight, *faces)
    assert (fight.scenes_won, fight.party[0].bandages) == (won, 2 * won)


def test_a_rest_and_a_time_out_are_not_won():
    rest, stuck = before_scene(scene={"plan": "rest"}), before_scene(max_turns=1, assumed=FINISH)
    play(rest)
    play(stuck, *STILL, *GRAZE)
    assert (rest.scenes_won, stuck.scenes_won, stuck.timeouts) == (0, 0, 1)


@pytest.mark.parametrize("blind", ["harmless", "in_the_way"])
def test_the_able_take_turns_to_finish_off_the_blind_and_the_stranded(blind):
    party = [COP, {**COP, "name": "down"}, {**COP, "name": "twin"}]
    fight = before_scene({"bloat": 3}, party, assumed=FINISH, rulings={"blind": blind})
    fight.party[1].collapsed_through = 1
    script = play(fight, *STILL, *LEG, *LEG, *STILL, *BLIND, *(() if blind == "harmless" else GRAZE))
    assert actors(script, events.FINISHED_OFF) == ["cop", "twin", "cop"]
    assert [pc.experience for pc in fight.party] == [2, 0, 1]
    assert (fight.kills, fight.scenes_won, fight.turns) == (3, 1, 2)


def test_finishing_off_is_safe_from_bile():
    fight = before_scene({"bloat": 1}, scene={"distance": 0}, assumed=FINISH)
    play(fight, *HOSTILE, *BLIND)
    assert (fight.kills, fight.infected) == (1, 0)


def test_what_has_wandered_off_is_not_finished_off():
    fight = before_scene({"shambler": 2}, assumed=FINISH)
    play(fight, *STILL, *BLIND, 1, 1)
    assert (fight.kills, fight.scenes_won) == (0, 1)


def test_only_a_fight_to_clear_the_horde_is_finished_off():
    fight = before_scene(scene={"objective": "hold_out", "turns": 1}, assumed=FINISH)
    play(fight, *HOSTILE, *BLIND)
    assert (fight.kills, fight.scenes_won) == (0, 1)


def turning(scene, party=(COP, NURSE)):
    fight = before_scene(party=party, scenes=[scene] * 2, assumed={"turned_attack": True})
    fight.party[-1].turns_in = 1
    return fight


def test_a_turned_pc_joins_the_scene_hostile_and_in_contact():
    fight = turning({"horde": {"shambler": 1}})
    script = play(fight, *STILL, *NO, 1, *YES, 2, *STILL, *KILL, *STILL, *KILL)
    assert actors(script, events.BITE) == ["undead nurse"]
    assert targets(script, events.KILL) == ["undead nurse", "shambler 1"]
    assert (fight.turned, fight.drawn) == (1, 0)


def test_a_turned_pc_spoils_a_rest_and_the_horde_stays_out():
    fight = turning({"horde": {"hulk": 3}, "plan": "rest"})
    fight.party[0].hp = 5
    play(fight, *KILL)
    assert (fight.kills, fight.party[0].hp, fight.scenes_won) == (1, 5, 0)


def test_a_party_must_outrun_the_turned():
    assert rolls(play(turning({"plan": "flee"}), *YES, 3), events.GETS_AWAY) == [(13, 5)]


def test_if_the_last_pc_turns_nothing_is_fought():
    fight = turning({"horde": {"shambler": 1}}, [COP])
    play(fight)
    assert (fight.turns, fight.scenes_won) == (0, 0)


def close(rows, column, mean):
    return abs(rows[column].mean() - mean) < 4 * rows[column].std() / math.sqrt(len(rows))


def test_tasks_have_their_exact_odds():
    def rows(task, party, **scene):
        scenes = [{"objective": "tasks", "tasks": [task], **scene}]
        rules = {"system": "zombies", "party": party, "scenes": scenes, "assumed": {"patience": 200}}
        return oddsmith.simulate(rules, 50_000)

    p = 21 / 36  # 2d6 + 2 beats 8, as 2d6 + 1 beats 7
    assert close(rows({**LOCK, "successes": 3}, [NURSE]), "turns", 3 / p)
    assert close(rows({**LOCK, "successes": 2}, [NURSE], turns=3), "scenes_won", p**3 + 3 * p * p * (1 - p))
    assert close(rows(YARD, [COP, NURSE], turns=2), "scenes_won", (1 - (1 - p) ** 2) ** 2)
    assert close(rows(LOCK, [COP, NURSE], turns=1), "scenes_won", 1 - (1 - p) * (1 - 10 / 36))


def test_in_the_farm_run_and_brains_matter_and_running_away_has_a_price():
    farm = oddsmith.load("zombies/farm").set({"tactics.party": "nearest", "rulings.blind": "harmless"})

    def means(changes):
        return oddsmith.simulate(farm.set(changes), 3000).mean()

    usual, fleeing = means({}), means({"scenes.*.plan": "flee"})
    for score in ("run", "brains"):
        assert means({f"party.*.{score}": 0})["scenes_won"] < usual["scenes_won"] - 0.3
    assert fleeing["scenes_won"] < usual["scenes_won"] - 1


def test_the_cap_fits_the_objective():
    long = {"system": "zombies", "scenes": [{"objective": "hold_out", "turns": 450}]}
    assert oddsmith.simulate(long, 5)["scenes_won"].all()
    assert "times out" in str(oddsmith.load(long).simulator.remarks(oddsmith.load({**long, "max_turns": 9})))
    slow = {"objective": "tasks", "tasks": [{**LOCK, "successes": 100}]}
    assert not oddsmith.simulate({**long, "party": [COP], "scenes": [slow]}, 200)["timeouts"].any()


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        ({"objective": "tasks"}, "scenes.1.objective: needs a task"),
        ({"objective": "hold_out"}, "scenes.1.objective: needs the turns"),
        ({"plan": "rest", "tasks": [LOCK]}, "scenes.1.tasks: cannot go with"),
        ({"plan": "rest", "found_if_won": True}, "never won"),
        ({"tasks": [{"score": "brain"}]}, "brains"),
        ({"tasks": [LOCK, LOCK]}, "given twice"),
        ({"tasks": [{"difficulty": 7}]}, "tasks.1.score: is missing"),
    ],
)
def test_a_scene_that_cannot_be_played_is_refused(scene, words):
    with pytest.raises(oddsmith.BadInput, match=words):
        oddsmith.load({"system": "zombies", "scenes": [scene]})


def test_all_of_it_together_keeps_the_engines_promises():
    changes = {
        "party_size": 6, "features": 2, "party.*.level": 3, "fever_after": 1, "turns_after": 0,
        "infects_on": 5,
        "rulings.blind": "in_the_way", "rulings.collapse": "this_scene_counts", "experience_per_level": 2,
        "bestiary.groaner.weapon": "dynamite", "bestiary.chaser.weapon": "bow",
        "scenes.4": {"plan": "rest", "horde": {"shambler": 2}},
    }  # fmt: skip
    check_conformance(oddsmith.load("zombies/farm").set(changes), trials=1000, replays=3)
