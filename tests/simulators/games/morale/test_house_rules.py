"""Damage, formulas, powers and effects in a battle. The quick tests compile nothing."""

from pathlib import Path

import pytest

import oddsmith
from oddsmith.testing import check_conformance, scripted
from oddsmith_sim.engine import metrics_of
from oddsmith_sim.games.morale import MORALE
from oddsmith_sim.games.morale import battle as steps
from oddsmith_sim.games.morale.blows import exchange_blows
from oddsmith_sim.games.morale.checks import hold_check, retreat
from oddsmith_sim.games.morale.fate import fate_step
from oddsmith_sim.games.morale.orders import give_orders
from oddsmith_sim.games.morale.vocabulary import VOCABULARY
from simulators.games.morale.field import MISSES, deployed, field, gap, in_order, play, scenario, two

EXAMPLES = Path(__file__).parents[4] / "examples" / "house-rules" / "morale"
HAS_IT = {"powers": ["rule"]}


def example(name, **changes):
    return deployed(oddsmith.load(EXAMPLES / f"{name}.toml").set(changes))


def ruled(power, red=(HAS_IT,), blue=(0,), **changes):
    """Red's first unit has the power, unless the test says otherwise."""
    return field(red, blue, powers={"rule": power}, **changes)


def at_end_of_turn(effects, red=(HAS_IT,), blue=(0,), **changes):
    return ruled({"when": "end of turn", "do": effects}, red, blue, **changes)


def end_turn(battle, *dice):
    play(steps._end_turn, battle, dice=dice)


# Damage


@pytest.mark.parametrize(("damage", "dice", "left"), [(0, [], 12), (3, [], 9), ("1d4", [4, 1], 10)])
def test_each_hit_does_its_damage_against_hit_dice(damage, dice, left):
    battle, _, (enemy,) = field([{"damage": damage}], [{"hit_dice": 2}], gap=0)
    play(exchange_blows, battle, dice=[19, 19, 1, 1, 1, *dice, *MISSES])
    assert enemy.stands == left


def test_damage_counts_for_shots_set_weapons_and_parting_blows():
    battle, (unit,), (enemy,) = field([{"damage": 2, "range": 7}])
    play(exchange_blows, battle, dice=[19, 1, 1, 1, 1])
    unit.line.file.gap, unit.set_weapons_in = 0, 1
    play(exchange_blows, battle, dice=[19, 1, 1, 1, 1, *MISSES])
    play(retreat, battle, unit, dice=[6, 19, 1, 1, 1, 1, *MISSES])
    assert enemy.stands == 12 - 2 - 4 - 2


def test_damage_is_ours_and_a_sheet_needs_no_column_for_it(tmp_path):
    assert scenario().parameter("troops.harvest_elves.damage").standing == "assumed"
    (tmp_path / "troops.csv").write_text("name,morale,stands,armor_class,thac0,save\nogres,9,4,5,16,12\n")
    (tmp_path / "old.toml").write_text('system = "morale"\ntroops = "troops.csv"\n')
    ogres = oddsmith.load(tmp_path / "old.toml").troops["ogres"]
    assert (ogres.damage.plain(), ogres.powers) == (1, ())


# The examples


@pytest.mark.parametrize(("charged_in", "left"), [(0, 12 - 5), (1, 12 - 7)])
def test_giants_hit_harder_and_harder_still_in_a_charge(charged_in, left):
    battle, (giants, _), (enemy, _) = example("giants")
    giants.line.file.gap, giants.charged_in = 0, charged_in
    play(exchange_blows, battle, dice=[11, 19, 1, 3, 2, *MISSES])
    assert enemy.stands == left


@pytest.mark.parametrize(("file", "distance", "wavers"), [(0, 1, True), (0, 2, False), (1, 1, False)])
def test_wights_worsen_the_checks_of_their_own_opponent_nearby(file, distance, wavers):
    battle, red, blue = example("fearsome", gap=distance)
    play(hold_check, battle, blue[file], red[file], dice=two(7))
    assert blue[file].morale_until_passes == -2 * wavers


def test_the_banner_rallies_one_friend_once_and_not_in_the_turn_it_ran():
    battle, (left, _, right), _ = example("banner")
    for unit in (left, right):
        play(retreat, battle, unit)
    states = []
    for battle.turn in (1, 2, 3):
        end_turn(battle)
        states.append((left.state, right.state))
    assert states == [("retreating", "retreating"), ("steady", "retreating"), ("steady", "retreating")]
    assert (left.score, right.score) == (6, 4)


# Who has a power, and what it can read


@pytest.mark.parametrize(
    ("changes", "owner", "scores"),
    [
        ({"troops__levy__powers": "rule"}, None, [8, 7, 7]),
        ({"red__units__1__powers": "rule"}, None, [9, 6, 6]),
        ({}, "every unit", [9, 7, 7]),
    ],
)
def test_a_troop_a_unit_or_every_unit_has_a_power(changes, owner, scores):
    power = {"when": "end of turn", "do": "score += 1", "owner": owner}
    battle, red, blue = ruled(power, [0, {"troop": "levy"}], [{"troop": "levy"}], **changes)
    end_turn(battle)
    assert [unit.score for unit in (*red, *blue)] == scores


def test_a_relief_has_the_powers_of_its_own_troop_only():
    powers = {n: {"when": "end of turn", "do": f"score -= {by}"} for n, by in (("rule", 1), ("theirs", 3))}
    force = {"event": "relief", "turn": 1, "special": True}
    battle, red, _ = field([HAS_IT], powers=powers, fate__force=force, troops__veterans__powers="theirs")
    play(fate_step, battle)
    end_turn(battle)
    assert [unit.score for unit in red] == [7, 7]


def test_a_side_acts_once_and_its_friends_are_its_units():
    power = {"when": "end of turn", "do": "lose_stands(each enemy, 1); friends.score += 1"}
    battle, red, blue = ruled(power, [0, 1], [0, 1], red__powers="rule")
    end_turn(battle)
    assert [(unit.score, unit.stands) for unit in (*red, *blue)] == [(9, 12), (9, 12), (8, 11), (8, 11)]


@pytest.mark.parametrize(
    ("who", "hurt"),
    [
        ("friends", "red_2 red_3"),
        ("nearby friends", "red_2"),
        ("enemies", "blue_1 blue_2 blue_3"),
        ("nearby enemies", "blue_1 blue_2"),
        ("opponent", "blue_1"),
        ("front enemies", "blue_1 blue_3"),
        ("levy", "blue_3"),
        ("units where side = blue and troop <> levy", "blue_1 blue_2"),
        ("units where name = red_3", "red_3"),
    ],
)
def test_groups(who, hurt):
    battle, _, _ = at_end_of_turn(f"hurt({who}, 1)", [HAS_IT, 1, 2], [0, 0, {"file": 2, "troop": "levy"}])
    end_turn(battle)
    assert [unit.key for unit in battle.units if unit.stands < 12] == hurt.split()


def test_nothing_is_so_in_turn_0_for_being_counted_in_turns():
    text = "stands -= edge + charging + weapons_set + hesitant + quarrelsome; strike(self, opponent)"
    battle, (unit,), _ = at_end_of_turn(text, turn=0)
    end_turn(battle)
    assert unit.stands == 12


# Formulas


def test_each_formula_as_written_gives_the_same_dice_and_rows():
    plain = oddsmith.load("morale/fate").set({"troops.archers.damage": "1d3", "gap": 5})
    spelt = plain.set({f"formulas.{n}": f"({each.written})" for n, each in VOCABULARY.formulas.items()})
    assert len(spelt.house_rules_on(*VOCABULARY.formulas)) == len(VOCABULARY.formulas)
    for trial in range(6):
        ours, theirs = (oddsmith.replay(each, trial) for each in (plain, spelt))
        assert ours.row == theirs.row
        assert [r for line in ours.lines for r in line.rolls] == [r for n in theirs.lines for r in n.rolls]


@pytest.mark.parametrize(
    ("formula", "to", "dice", "left"),
    [
        ("blows", 2, [19, 19, *MISSES], (12, 10)),
        ("blows", -2, MISSES, (12, 12)),
        ("attack_die", 19, MISSES * 2, (12, 7)),
        ("hit_bonus", 4, [9, 10, 1, 1, 1, 10, 1, 1, 1, 1], (12, 11)),
        ("armor_class", 0, [14, 1, 1, 1, 1, 18, 19, 1, 1, 1], (11, 11)),
        ("damage", -5, [19, 1, 1, 1, 1, 19, 1, 1, 1, 1], (11, 12)),
    ],
)
def test_a_power_changes_its_own_units_blows(formula, to, dice, left):
    battle, (unit,), (enemy,) = ruled({"change": formula, "to": to}, gap=0)
    play(exchange_blows, battle, dice=dice)
    assert (unit.stands, enemy.stands) == left


@pytest.mark.parametrize(("rolled", "state", "score"), [(99, "off_field", 8), (-99, "steady", 10)])
def test_a_check_roll_past_either_end_reads_as_that_end(rolled, state, score):
    battle, (unit,), (enemy,) = field(formulas__check_roll=rolled)
    play(hold_check, battle, unit, enemy, dice=[1] * (rolled > 0))
    assert (unit.state, unit.score) == (state, score)


@pytest.mark.parametrize(("march", "after"), [(4, 3), (99, 1), (-3, 7)])
def test_a_march(march, after):
    battle, (unit,), _ = ruled({"change": "march", "to": march})
    play(give_orders, battle, battle.red)
    assert gap(unit) == after


def test_every_front_that_waits_still_acts():
    power = {"owner": "every unit", "when": "acts", "do": "score -= 1"}
    battle, red, _ = ruled(power, [0, 1, 2], red__stance="hold")
    play(give_orders, battle, battle.red)
    assert [unit.score for unit in red] == [7, 7, 7]


def test_a_fate_roll_that_always_ties_brings_no_event():
    battle, _, _ = field(fate__every=1, formulas__fate_roll=3)
    with scripted(battle) as script:
        fate_step(battle)
    assert "no event" in script.text and battle.special_fate == 0


def test_a_side_can_turn_bad_fate_aside():
    power = {"when": "has bad fate", "instead": "nothing", "if": "event = withdrawal"}
    battle, (unit,), _ = ruled(power, [0], red__powers="rule", fate__force={"event": "withdrawal", "turn": 1})
    play(fate_step, battle)
    assert (unit.state, battle.red.bad_fate) == ("steady", 1)


# Moments and effects


@pytest.mark.parametrize(
    ("when", "dice"), [("checks", []), ("fails", two(12)), ("gives way", two(12)), ("passes", two(2))]
)
def test_a_power_stands_in_for_a_check_or_its_result(when, dice):
    battle, (unit,), (enemy,) = ruled({"when": when, "instead": "stands -= 1"})
    play(hold_check, battle, unit, enemy, dice=dice)
    assert (unit.state, unit.score, unit.stands, battle.red.gave_way) == ("steady", 8, 11, 0)


def test_a_second_check_in_place_of_a_failure_decides():
    battle, (unit,), (enemy,) = ruled({"when": "fails", "instead": "check(self, hold)"})
    play(hold_check, battle, unit, enemy, dice=two(12, 5))
    assert (unit.state, unit.set_weapons_in) == ("steady", 1)


def test_a_charge_ends_if_a_power_removes_the_charger_at_its_check():
    battle, (unit, _), _ = ruled({"when": "passes", "do": "stands = 0"}, [HAS_IT, 0], gap=1)
    play(give_orders, battle, battle.red, dice=two(5))
    assert (unit.state, gap(unit)) == ("gone", 2)


def test_what_a_power_hurts_during_the_blows_still_strikes_back_in_full():
    battle, (unit,), (enemy, behind) = ruled(
        {"when": "strikes", "do": "hurt(enemies, 10)"}, blue=[0, 0], gap=0
    )
    play(exchange_blows, battle, dice=[*MISSES, *[19] * 5])
    assert (unit.stands, enemy.stands, behind.stands, battle.blue.stands_lost) == (7, 2, 2, 20)


def test_every_rear_attacker_strikes_though_a_power_removes_an_earlier_one():
    power = {"when": "strikes", "do": "stands = 0"}
    battle, _, (enemy,) = ruled(power, [0, {"file": 1, **HAS_IT}, 2], gap=0)
    play(give_orders, battle, battle.red, dice=two(7, 7, 7, 7))
    play(exchange_blows, battle, dice=[*MISSES, 19, 1, 1, 1, 1, *MISSES, *MISSES])
    assert enemy.stands == 11


def test_a_last_stand():
    power = {"when": "is destroyed", "instead": "regain_stands(self, 1)", "uses": 1}
    battle, (unit,), _ = ruled(power, [{"stands": 1, **HAS_IT}], gap=0)
    for battle.turn, after in ((1, ("steady", 1)), (2, ("gone", 0))):
        play(exchange_blows, battle, dice=[1, 19, 19, 1, 1, 1])
        assert (unit.state, unit.stands) == after


@pytest.mark.parametrize(
    ("effects", "dice", "state", "stands"),
    [
        ("lose_stands(self, 7); regain_stands(self, 99)", [], "steady", 12),
        ("lose_stands(self, 99); regain_stands(self, 1)", [], "gone", 0),
        ("lose_stands(self, -3); hurt(self, -3)", [], "steady", 12),
        ("check(self)", two(8), "steady", 12),
        ("check(self)", two(9), "retreating", 12),
        ("check(self, leader)", two(9), "broken", 12),
        ("check(self, rear)", two(12), "gone", 12),
        ("check(self, rally)", [], "steady", 12),
        ("break(self); rally(self)", [], "broken", 12),
        ("retreat(self); break(self); retreat(self)", [], "retreating", 12),
        ("scatter(self)", [1], "off_field", 12),
        ("strike(opponent, self)", [19, 19, 1, 1, 1], "steady", 10),
        ("shoot(opponent, self)", [20, 1, 1, 1, 1], "steady", 11),
    ],
)
def test_effects(effects, dice, state, stands):
    battle, (unit,), _ = at_end_of_turn(effects)
    end_turn(battle, *dice)
    assert (unit.state, unit.stands) == (state, stands)
    assert in_order(unit.line) == [1] * (state in ("steady", "broken"))


def test_a_leader_killed_after_the_losses_step_is_checked_for_in_the_next():
    battle, (unit,), _ = at_end_of_turn("kill_leader(self)")
    play(steps.losses_step, battle)
    end_turn(battle)
    battle.turn = 2
    play(steps.losses_step, battle, dice=two(9))
    assert unit.state == "broken"


def test_a_forced_retreat_is_a_run_of_its_own():
    power = {"when": "gives way", "do": "retreat(opponent)"}
    battle, red, blue = ruled(power, [HAS_IT, {"morale": 5}], [0, 0])
    play(retreat, battle, red[0], dice=two(5, 11))
    assert [unit.state for unit in (*red, *blue)] == ["retreating"] * 3 + ["steady"]
    assert (battle.red.longest_chain, battle.blue.longest_chain, battle.blue.rout_cause) == (2, 1, "power")


def test_stands_lost_has_no_bound_where_powers_can_restore_them():
    regrowing = scenario(powers={"rule": {"owner": "every unit", "when": "end of turn", "do": "stands += 9"}})
    assert metrics_of(scenario())["red_stands_lost"].most == 12
    assert metrics_of(regrowing)["red_stands_lost"].most is None


# Compiled

EFFECTS = [
    "hurt(WHO, 1d6)", "lose_stands(WHO, 1d12)", "regain_stands(WHO, 3)", "strike(WHO, random(units))",
    "shoot(WHO, random(units))", "kill_leader(WHO)", "check(WHO)", "check(WHO, hold)", "check(WHO, rear)",
    "check(WHO, leader)", "check(WHO, rally)", "retreat(WHO)", "break(WHO)", "scatter(WHO)", "rally(WHO)",
    "for(first(units where chance(30%), 1), (stands += 1d9 - 5; score -= 1; edge += 1; penalty -= 1))",
]  # fmt: skip
MOMENTS = [(verb, role) for each in VOCABULARY.moments for role, verb in each.verbs.items()]


def test_the_effects_that_are_tried_are_all_that_there_are():
    assert {text.partition("(")[0] for text in EFFECTS} == {
        "for",
        *(each.name for each in VOCABULARY.effects),
    }


def everywhere(moments, key):
    """At these moments any effect may befall the holder, its opponent or anyone."""
    powers = {}
    step = 1 if len(moments) == 1 else 7  # with many moments, each has a few of the effects
    for place, (verb, role) in enumerate(moments):
        is_units = role not in ("", "side")
        for number, effect in enumerate(EFFECTS[place % step :: step]):
            whom = ["random(units)", *["self", "opponent"] * is_units]
            powers[f"{verb} {number}"] = {
                "owner": "every unit" if is_units else "every side",
                "when": verb,
                "if": "chance(6%)",
                "per": "turn",
                key: "; ".join(f"if(chance(50%), {effect.replace('WHO', who)})" for who in whom),
            }
    changes = {"gap": 3, "fate.every": 1, "max_turns": 25, "troops.levy.damage": "1d3", "powers": powers}
    return oddsmith.load("morale/fate").set(changes)


def is_sound(played):
    """Replays give the compiled rows, which keep to their bounds; and the lines are left in order."""
    rows = oddsmith.simulate(played, 500, detail=True)
    for name, metric in metrics_of(played).items():
        assert metric.most is None or rows[name].astype(float).between(metric.least, metric.most).all(), name
    for trial in range(4):
        assert oddsmith.replay(played, trial).row == rows.iloc[trial].to_dict()
        battle = MORALE.start(played)
        battle.luck = battle.stream = trial
        steps.play(battle)
        assert not battle.running and not battle.is_striking
        for side in battle.sides:
            assert side.in_line == sum(len(in_order(line)) for line in side.lines)
        assert all(0 <= unit.stands <= unit.full_stands for unit in battle.units)
    return rows


@pytest.mark.slow
@pytest.mark.parametrize("key", ["do", "instead"])
@pytest.mark.parametrize("moments", [*([each] for each in MOMENTS), MOMENTS], ids=[*dict(MOMENTS), "all"])
def test_every_effect_at_every_moment(moments, key):
    played = everywhere(moments, key)
    assert not is_sound(played).equals(
        oddsmith.simulate(played.set({"powers.*.on": False}), 500, detail=True)
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", VOCABULARY.formulas)
def test_a_compiled_formula_as_written_changes_no_row_and_a_wild_one_breaks_nothing(name):
    plain = oddsmith.load("morale/fate").set({"troops.archers.damage": "1d3"})
    spelt = plain.set({f"formulas.{name}": f"({VOCABULARY.formulas[name].written})"})
    assert oddsmith.simulate(spelt, 2000, detail=True).equals(oddsmith.simulate(plain, 2000, detail=True))
    is_sound(plain.set({f"formulas.{name}": "(1d5 - 3) * if(chance(2%), 10^9, 4)"}))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["giants", "fearsome", "banner"])
def test_each_example_conforms_and_its_power_helps_red(name):
    played = oddsmith.load(EXAMPLES / f"{name}.toml")
    check_conformance(played, trials=2001)
    on, off = (oddsmith.simulate(played.set({"powers.*.on": each}), 40_000) for each in (True, False))
    gain = on["red_wins"].astype(int) - off["red_wins"]
    assert gain.mean() > 4 * gain.sem()
