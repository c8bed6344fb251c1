"""What the party and the horde choose, with scripted dice; and how well `sensible` does."""

import pytest

import oddsmith
from oddsmith.testing import scripted
from oddsmith_sim.engine import Runner, replay_of
from oddsmith_sim.games.zombies import ZOMBIES, attacks, bites, events, horde, scenes
from oddsmith_sim.tactics import CHOICE
from simulators.games.zombies import generated
from simulators.games.zombies.table import COP, NURSE, in_scene, reports, targets

FIRST_EDITION = {"rulings.blind": "harmless", "assumed.finish_off": False, "assumed.turned_attack": False}
SNAKE_EYES = (1, 1)
FEEBLE = {**COP, "shoot": 1}
"""It misses anything on snake eyes."""


def table(zombies=None, party=(FEEBLE,), tactic="sensible", **more):
    return in_scene(zombies, party, tactics={"party": tactic}, **more)


def attacked(fight):
    """The target and the weapon of the first PC's attack, which misses."""
    with scripted(fight, *SNAKE_EYES) as script:
        attacks.attack(fight, fight.party[0])
    return [(str(each.target), each.details["weapon"].name) for each in reports(script, events.MISS)]


def test_sensible_play_leaves_the_maimed_and_the_blind_alone():
    fight = table({"shambler": 3}, rulings={"blind": "in_the_way"})
    fight.horde[0].arms_lost = 2
    horde.blind(fight, fight.horde[1], True)
    assert attacked(fight) == [("shambler 3", "knife")]


def test_it_takes_the_nearer_of_two_and_the_more_dangerous_of_two():
    fight = table({"shambler": 2}, distance=5)
    fight.horde[1].distance = 2
    assert attacked(fight) == [("shambler 2", "medium_calibre")]
    brute = {"brute": {"defense": 4, "body": 3, "speed": 1, "react": 0, "damage_dice": 2}}
    assert attacked(table({"shambler": 2, "brute": 1}, bestiary=brute))[0][0] == "brute 1"


@pytest.mark.parametrize(("guns_in_melee", "weapon"), [(True, "shotgun"), (False, "knife")])
def test_it_takes_the_better_weapon_that_the_rules_allow(guns_in_melee, weapon):
    fight = table(party=[{**FEEBLE, "ranged": "shotgun"}], rulings={"guns_in_melee": guns_in_melee})
    assert attacked(fight) == [("shambler 1", weapon)]


def test_a_charge_is_spent_only_when_it_does_more_than_the_gun():
    cop = {**FEEBLE, "ranged": "shotgun", "special": "trap", "brains": 0}
    assert attacked(fight := table(party=[cop], distance=4)) == [("shambler 1", "shotgun")]
    assert fight.party[0].charges == 1
    assert len(attacked(fight := table({"shambler": 5}, [cop | {"special": "grenade"}], distance=4))) == 3
    assert fight.party[0].charges == 0
    thrifty = table({"shambler": 5}, [cop | {"special": "grenade"}], {"charge": "threats > 5"}, distance=4)
    assert attacked(thrifty) == [("shambler 1", "shotgun")]


def test_a_blast_falls_on_the_nearest_and_the_thrower_breaks_ties():
    party, zombies = [{**FEEBLE, "special": "grenade"}], {"shambler": 3, "squishy": 2, "chaser": 1}
    fight = table(zombies, party, {"target": "speed"}, distance=5)
    fight.horde[2].distance, fight.horde[5].distance = 4, 6
    assert [name for name, _ in attacked(fight)] == ["shambler 3", "squishy 1", "squishy 2"]
    fight = table(zombies, party, {"target": "speed"}, distance=5)
    horde.move_to(fight, fight.horde[0], 0)
    assert attacked(fight) == [("chaser 1", "medium_calibre")]


def test_a_zombies_rolled_hp_are_not_seen():
    def scores(hp):
        fight = table({"revenant": 1, "shambler": 1})
        fight.horde[0].hp = fight.horde[0].greatest_hp = hp
        with scripted(fight, *SNAKE_EYES) as script:
            attacks.attack(fight, fight.party[0])
        return reports(script, CHOICE)[0].details["weighed"]

    assert scores(14) == scores(24)


def test_the_facts_are_the_printed_odds():
    fight = table({"shambler": 1, "hulk": 1})
    fight.horde[0].arms_lost = 1
    with scripted(fight, *SNAKE_EYES) as script:
        attacks.attack(fight, fight.party[0])
    shambler, hulk = (each.facts for each in reports(script, CHOICE)[0].details["weighed"])
    assert (shambler["danger"], hulk["danger"]) == pytest.approx((15 / 36 * 3.5, 30 / 36 * 7))
    assert (shambler["wounds"], hulk["wounds"]) == pytest.approx((33 / 36 * 8 / 9, 26 / 36 * 11 / 36))


def test_a_written_tactic_can_retreat():
    fight = table(party=(FEEBLE, NURSE), tactic={"retreat": "hp <= 2"}, distance=3)
    fight.party[1].hp = 2
    with scripted(fight, *SNAKE_EYES):
        scenes.play_turn(fight)
    assert [pc.in_scene for pc in fight.party] == [True, False]


@pytest.mark.parametrize("text", ["-hp", "arms"])
def test_a_score_that_ignores_the_option_is_refused(text):
    with pytest.raises(oddsmith.BadInput, match="every option would get the same score"):
        table(tactic={"target": text})


def test_the_horde_chooses_its_victim():
    fight = in_scene(party=(COP, NURSE), tactics={"horde": "cunning"})
    fight.party[1].hp = 9
    with scripted(fight, *SNAKE_EYES) as script:
        bites.zombies_act(fight)
    assert targets(script, events.MISSED_BITE) == ["nurse"]


@pytest.mark.parametrize(("difficulty", "works"), [(4, True), (12, False)])
def test_sensible_play_works_at_a_task_if_that_looks_quicker(difficulty, works):
    task = {"score": "run", "difficulty": difficulty, "successes": 2}
    scenario = oddsmith.load("zombies").set(
        {"scenes.1": {"horde": {"chaser": 3}, "ambush": True, "objective": "tasks", "tasks": [task]}}
    )
    first = next(
        each for each in reports(replay_of(scenario, 0, 0), CHOICE) if each.details["choice"] == "task"
    )
    assert first.details["taken"] == works


def optional(tactic="sensible", **power):
    power = {"owner": "every pc", "when": "acts", "instead": "heal(self, 3)", "optional": True} | power
    fight = table(tactic=tactic, distance=4, powers={"pray": power})
    fight.party[0].hp = 1
    return fight


@pytest.mark.parametrize(
    ("tactic", "keys", "uses"),
    [
        ("sensible", {}, False),
        ("sensible", {"if": "hp < 5"}, True),
        ("sensible", {"uses": 1}, True),
        ("nearest", {"uses": 1}, False),
        ({"pray": "hp = 1"}, {}, True),
        ({"pray": "hp = 1"}, {"if": "hp > 1"}, False),
        ({"retreat": "hp = 0"}, {}, False),
        ({"never": "pray"}, {"uses": 1}, False),
    ],
    ids=str,
)
def test_an_optional_power_is_the_tactics_to_use(tactic, keys, uses):
    fight = optional(tactic, **keys)
    with scripted(fight, *() if uses else SNAKE_EYES):
        scenes.play_turn(fight)
    assert fight.party[0].hp == 1 + 3 * uses
    is_pointed_out = any("no PC uses pray" in each for each in ZOMBIES.remarks_on(fight.rules))
    assert is_pointed_out == (not uses and "pray" not in str(tactic))


def test_an_optional_power_is_one_sides_option_under_a_name_of_its_own():
    spit = {"owner": "every zombie", "when": "acts", "do": "nothing", "optional": True}
    assert in_scene(tactics={"horde": {"never": "spit"}}, powers={"spit": spit})
    with pytest.raises(oddsmith.BadInput, match="unknown option 'spit'"):
        table(tactic={"never": "spit"}, powers={"spit": spit})
    with pytest.raises(oddsmith.BadInput, match="another name"):
        table(powers={"charge": spit})


def test_a_weapon_with_a_power_is_used_and_a_forbidden_one_is_not():
    rules = {
        "weapons": {"stake": {"skill": "brawl", "dice": 1, "powers": ["holy"]}},
        "powers": {"holy": {"when": "hits", "do": "destroy(target)"}},
    }
    party = [{**FEEBLE, "ranged": "shotgun", "melee": "stake"}]
    assert attacked(table(party=party, **rules)) == [("shambler 1", "stake")]
    fight = table(party=party, tactic={"never": "shotgun"}, distance=3, **rules)
    with scripted(fight) as script:
        attacks.attack(fight, fight.party[0])
    assert reports(script, events.WAITS)


@pytest.mark.parametrize(("when", "works"), [("end of scene", False), ("task is done", True)])
def test_a_task_that_wins_nothing_is_left_unless_a_power_speaks_of_tasks(when, works):
    changes = {
        "scenes.1.tasks": [{"score": "run"}],
        "powers.p": {"owner": "game", "when": when, "do": "nothing"},
    }
    assert bool(reports(replay_of(oddsmith.load("zombies").set(changes), 0, 0), events.SUCCESS)) == works


def test_passing_spends_no_use():
    fight = optional({"pray": "hp = 2"}, uses=1)
    with scripted(fight, *SNAKE_EYES):
        scenes.play_turn(fight)
        fight.party[0].hp = 2
        scenes.play_turn(fight)
    assert fight.party[0].hp == 5


def test_only_one_who_makes_choices_can_have_an_optional_power():
    with pytest.raises(oddsmith.BadInput, match=r"makes no choices.+Give it to a pc or a zombie"):
        optional(owner="game", when="end of turn", instead="reinforce(1)")


def test_the_turn_limit_leaves_time_to_finish_the_armless():
    assert oddsmith.simulate("zombies", 20_000)["timeouts"].sum() == 0


def test_a_change_of_tactic_is_told_as_one_change():
    title = oddsmith.compare("zombies", change={"tactics.party": "nearest"}, trials=5).attrs["title"]
    assert title == "Before and after: 'nearest' in place of 'sensible' as the party's tactic"


def scenarios(count):
    yield from (oddsmith.load(f"zombies/{name}") for name in ("mall", "farm", "boss"))
    yield from ((generated.fight if each % 4 else generated.errand)(each) for each in range(count))


def rows(scenario, trials, **how):
    return {
        name: list(column) for name, column in Runner(scenario, detail=True, **how).rows(1, 0, trials).items()
    }


def test_nearest_plays_as_its_formulas_do():
    """It has a path of its own in the rules, for speed. A key that changes nothing takes it off that."""
    for each in scenarios(40):
        quick, weighed = (each.set({"tactics.party": t}) for t in ("nearest", {"like": "nearest", "stay": 0}))
        assert rows(quick, 100) == rows(weighed, 100)


def test_so_does_mindless_but_for_its_dice():
    quick, weighed = (
        oddsmith.simulate(
            oddsmith.load("zombies/boss").set({"tactics": {"party": "nearest", "horde": t}}), 40_000
        )
        for t in ("mindless", {"pass": 0})
    )
    for column in ("deaths", "hp_lost"):
        assert abs(quick[column].mean() - weighed[column].mean()) < 4.5 * 2**0.5 * quick[column].sem()


def test_lookalikes_are_kept_as_a_fresh_look_would_list_them():
    """After any effect the party looks round anew."""
    idle = {"owner": "every pc", "when": "acts", "do": "heal(self, 0)"}
    reading = {"target": "usual + 0.01 * (biters + weakest_hp + pcs) * arms_lost + 0.001 * hp * speed"}
    for each in (each.set({"tactics.party": reading}) for each in scenarios(20)):
        assert rows(each, 100) == rows(each.set({"powers.idle": idle}), 100)


@pytest.mark.parametrize("count", [5, pytest.param(60, marks=pytest.mark.slow)])
def test_remembered_scores_are_those_that_would_be_worked_out(count):
    for each in scenarios(count):
        assert rows(each, 3) == rows(each, 3, compiled=False)
        unsteady = each.set({"tactics.party": dict.fromkeys(("target", "weapon"), "usual + 0 * rand()")})
        assert rows(each, 200) == rows(unsteady, 200)


@pytest.mark.parametrize(
    ("preset", "least"), [("fight", 2.83), ("mixed", 3.35), ("boss", 3.91), ("mall", 2.86)]
)
def test_sensible_play_keeps_the_party_alive(preset, least):
    survivors = oddsmith.simulate(oddsmith.load(f"zombies/{preset}").set(FIRST_EDITION), 40_000)["survivors"]
    assert survivors.mean() - 2 * survivors.sem() >= least


@pytest.mark.slow
def test_it_meets_its_aim_at_tasks_better_than_nearest():
    def aim(scenario):
        played = Runner(scenario).rows(0, 0, 2000)
        return played["survivors"].mean() + played["scenes_won"].mean()

    errands = [generated.errand(number) for number in range(2000, 2100)]
    gains = [aim(each) - aim(each.set({"tactics.party": "nearest"})) for each in errands]
    assert sum(gains) / len(gains) > 0.5
    assert sum(gain < -0.05 for gain in gains) <= len(gains) / 10


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, FIRST_EDITION], ids=["today", "first edition"])
def test_it_is_sound_on_generated_fights(settings):
    def deaths(scenario):
        return Runner(scenario).rows(0, 0, 4000)["deaths"].mean()

    worse, hurt, swayed = [], [], []
    for number in range(2000, 2200):
        scenario = generated.fight(number).set(settings)
        usual = deaths(scenario)
        worse.append(usual - deaths(scenario.set({"tactics.party": "nearest"})))
        if armed := generated.with_a_free_weapon(scenario, number):
            hurt.append(deaths(armed) - usual)
        if len(scenario.scenes[0].horde) > 1:
            swayed.append(abs(deaths(generated.backwards(scenario)) - usual))
    for changes in (worse, hurt, swayed):
        assert len(changes) > 100
        assert sum(change > 0.05 for change in changes) <= len(changes) / 20
