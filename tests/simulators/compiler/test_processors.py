"""A plain x86-64, one with AVX2 and this one all give the rows that the uncompiled rules give."""

import os
import pickle
import re
import subprocess
import sys
from random import Random

import pytest
from llvmlite.binding import get_host_cpu_features
from pandas.testing import assert_frame_equal

import oddsmith
from oddsmith_sim.compiler.simd.instructions import SMALL, Ranges, all_of, read
from oddsmith_sim.engine import Dice, Runner, Table
from oddsmith_sim.engine.start import set_up
from oddsmith_sim.rules import is_record, slots

PLAY = """
import pickle, sys, oddsmith
from oddsmith_sim.engine import Runner
runners = [Runner(oddsmith.load(data), detail=True) for data in pickle.load(sys.stdin.buffer)]
codes = [entry.inspect_asm(entry.signatures[0]) for entry in {each._kernel.entry for each in runners}]
pickle.dump(([each.rows(7, 2**32 - 1000, 2003) for each in runners], codes), sys.stdout.buffer)
"""


def hits(pick):
    """Each number is drawn from its usual values and its limits."""
    for crew, passengers, dice in [(3, 0, "d6"), (1, 1, "d100"), (2, 6, "d100+d4"), (8, 0, "2d6")] * 10:
        power = pick([0, 8, 8, 1000])
        yield oddsmith.load("vehicles").set({
            "max_shots": 1, "margin_dice": dice, "table": pick(["v1", "v2"]),
            **dict(pick([[], [("tables.v2.critical", "..-4"), ("tables.v2.explosion", "none")]])),
            "vehicle.crew": crew, "vehicle.passengers": passengers, "weapon.power": power,
            "vehicle.armor": min(1000, power + pick([0, 3, 6, 50])),
            "vehicle.toughness": pick([0, 5, 8, 1000]), "vehicle.weapons": pick([0, 1, 100]),
            "vehicle.morale": pick([0, 10, 100]), "stun_die": pick([1, 20, 100]),
            "weapon.aim": pick([1, 2, 20, 100]), "assumed.hit_die": pick([20, 100]),
            "weapon.acidic": pick([0, 2]), "rulings.acid": pick(["one_shot", "lasting"]),
            "damage_die": pick([1, 6, 100]), "drive_on": pick([1, 4, 6, 101]),
            "assumed.repair_on": pick([1, 5, 7]), "assumed.wound_die": pick([1, 6, 100]),
        })  # fmt: skip


def blasts(pick):
    for rows, dice in [(2, "d12"), (1, "0"), (100, "d4+d100"), (100, "2d3")] * 10:
        yield oddsmith.load("scatter").set({
            "level": 2, "chart.level_2": dice, "target.rows": rows, "target.columns": pick([1, 2, 5, 100]),
            "rulings.direction": pick(["any", "three"]), "direct_on": pick([0, 1, 4]),
            "rulings.direct_hit": pick(["d4", "never"]), "weapon.power": pick([0, 5, 1000]),
            "weapon.kind": pick(["regular", "flame"]), "target.wounds": pick([1, 1, 2, 100]),
            "target.toughness": pick([0, 8, 1000]), "assumed.wound_die": pick([1, 6, 100]),
        })  # fmt: skip


@pytest.mark.slow
@pytest.mark.skipif(not get_host_cpu_features().get("avx2"), reason="this processor has no AVX2")
def test_rows_are_the_same_on_every_processor_though_they_share_a_cache(tmp_path):
    scenarios = [*hits(Random(1).choice), *blasts(Random(2).choice)]
    assert all(set_up(each).__simd__ for each in scenarios)
    found = {}
    for processor, asked in (("haswell", scenarios), ("x86-64", [scenarios[0], scenarios[-4]])):
        held = {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": "", "ODDSMITH_CACHE": str(tmp_path)}
        data = pickle.dumps([each.to_data() for each in asked])
        printed = subprocess.check_output([sys.executable, "-c", PLAY], input=data, env=os.environ | held)
        played, found[processor] = pickle.loads(printed)
        for scenario, rows in zip(asked, played, strict=True):
            here = Runner(scenario, detail=True).rows(7, 2**32 - 1000, 2003)
            plain = Runner(scenario, detail=True, compiled=False).rows(7, 2**32 - 1000, 40)
            for name, column in rows.items():
                assert column.tobytes() == here[name].tobytes(), (processor, name, scenario)
                assert column[:40].tobytes() == plain[name].tobytes(), (processor, name, scenario)
    # Code that came from the cache would show nothing here.
    assert all("vpmulld" in code and not re.search("zmm|vpmullq", code) for code in found["haswell"])
    assert all("rule.rows" in code and "ymm" not in code for code in found["x86-64"])


@pytest.mark.parametrize("rows, columns", [(1, 1), (2, 2), (3, 5), (40, 40)])
def test_counting_a_blasts_models_first_gives_the_rows_of_wounding_each_in_turn(rows, columns):
    blast = oddsmith.load("scatter").set({"level": 1, "target.rows": rows, "target.columns": columns})
    in_turn = blast.set({"friends.offset": [500, 0]})
    assert set_up(blast).__simd__ and not set_up(in_turn).__simd__
    assert_frame_equal(
        oddsmith.simulate(blast, 100, compiled=False), oddsmith.simulate(in_turn, 100, compiled=False)
    )


def whole_numbers_in(record):
    for name in slots(type(record)):
        value = getattr(record, name)
        if is_record(type(value)) and not isinstance(value, Dice | Table):
            yield from whole_numbers_in(value)
        elif isinstance(value, int):
            yield value


def test_the_numbers_in_our_lanes_are_small():
    trials = list(map(set_up, [*hits(max), *hits(min), *blasts(max)]))
    assert all(each.__simd__ for each in trials)
    assert max(abs(number) for each in trials for number in whole_numbers_in(each)) < SMALL
    assert not set_up(next(blasts(min)).set({"target.columns": SMALL})).__simd__


@pytest.mark.parametrize("spelt", ["splat (i64 32)", "<i64 32, i64 32>"])
def test_ranges_follow_a_die_from_its_hash_to_its_face(spelt):
    ranges = Ranges()
    for line in (
        "%sides = load i64, ptr %place, align 8, !invariant.load !0",
        "%least = tail call range(i64 1, 0) i64 @llvm.smax.i64(i64 %sides, i64 1)",
        "%most = tail call i64 @llvm.umin.i64(i64 %least, i64 100)",
        "%one = insertelement <2 x i64> poison, i64 %most, i64 0",
        "%all = shufflevector <2 x i64> %one, <2 x i64> poison, <2 x i32> zeroinitializer",
        f"%bits = lshr <2 x i64> %hash, {spelt}",
        "%scaled = mul nuw nsw <2 x i64> %bits, %all",
        f"%face = lshr <2 x i64> %scaled, {spelt}",
        "%wrapped = mul <2 x i64> %scaled, %scaled",
        "%unknown = sdiv <2 x i64> %face, %all",
    ):
        ranges.note(read(f"  {line}"))
    assert (ranges["%all"], ranges["%face"]) == ((1, 100), (0, 99))
    assert ranges["%wrapped"] == ranges["%unknown"] == all_of("i64")
