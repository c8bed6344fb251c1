"""Costs that were planted are found again, in any shape of scenario, and so is a planted pair."""

from pathlib import Path

import pytest

import oddsmith
from oddsmith.analyses.costs.points import rounded
from oddsmith_sim.engine import register
from oddsmith_sim.scenario import Roster
from support.arena import PLANTED, SHAPES, pit

FEW = {"forces": 80, "trials": 3000}


def covered(frame, widened=1.0, planted=None):
    """Whether each interval holds its planted cost, with the rat at 10."""
    planted = planted or {name: 10 * might for name, might in PLANTED.items()}
    return [
        abs(row.points - planted[row.option]) <= widened * (row.high - row.low) / 2 + 1e-9
        for row in frame.itertuples()
    ]


@pytest.fixture
def counted():
    register(SHAPES["Counted"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "shape", ["Counted", "Listed", "Grouped", "OneKind", "Whole", "Armies", "Duel", "Lone"]
)
def test_planted_costs_are_found_with_no_code_and_no_pair_is_claimed(shape):
    frame = oddsmith.costs(pit(shape), **FEW)
    assert list(frame["option"]) == ["ogre", "witch", "orc", "wolf", "rat"]
    assert all(covered(frame, widened=1.7))
    assert ((frame["high"] - frame["low"]) / frame["points"]).max() < 0.5
    assert frame.attrs["pairs"] == []


def test_in_a_hand_of_one_size_the_weakest_is_free():
    frame = oddsmith.costs(pit("Hand"), **FEW)
    assert all(covered(frame, 1.7, {name: 100 * (might - 1) / 8 for name, might in PLANTED.items()}))
    turned = oddsmith.costs(pit("Hand"), best="low", **FEW)
    assert list(turned["option"]) == list(frame["option"])[::-1]


@pytest.mark.parametrize("shape", ["Counted", pytest.param("Armies", marks=pytest.mark.slow)])
def test_a_planted_pair_is_found_and_does_not_sway_the_costs(shape):
    frame = oddsmith.costs(pit(shape, bond=12), forces=150)
    (pair,) = frame.attrs["pairs"]
    assert (pair["first"], pair["second"], pair["opposed"]) == ("wolf", "witch", False) and pair["low"] > 0
    assert all(covered(frame, widened=1.7))
    assert "Together, the wolf and the witch are worth" in " ".join(frame.attrs["findings"])
    assert "The costs leave out forces with a pair" in " ".join(frame.attrs["findings"])
    worst = frame.attrs["prediction"]["worst"][0]["force"]
    assert "wol" in worst and "witch" in worst


def test_a_pair_among_three_names_though_most_forces_hold_it():
    three = Roster({name: {"might": PLANTED[name]} for name in ("rat", "wolf", "witch")})
    frame = oddsmith.costs(pit("Counted", bond=12, beasts=three, pack=Roster(rat=40)), forces=150)
    assert len(frame.attrs["pairs"]) == 1 and all(covered(frame, widened=1.7))


def test_the_test_is_of_forces_outside_the_fit():
    """A fit would miss its own few forces by less than the dice do."""
    tested = oddsmith.costs(pit("Counted"), forces=50, trials=100).attrs["prediction"]
    assert tested["by_dice"] < tested["miss"] < tested["without_costs"] / 3
    assert oddsmith.costs(pit("Lone"), **FEW).attrs["prediction"] is None


def test_bargains_and_traps_are_in_the_designers_points(command, counted):
    Path("mine.csv").write_text("beast,cost\nrat,2\nwolf,5\norc,4\nwitch,12\nogre,30\n")
    result = command("costs", "pit", "--own", "mine.csv", "--forces", 60, "--trials", 3000, "--json")
    costs = result.json["costs"]
    verdicts = {name: each["verdict"] for name, each in costs.items() if each["verdict"] != "fair"}
    assert verdicts == {"orc": "bargain", "ogre": "trap"}
    assert costs["orc"]["worth"] == pytest.approx(8, rel=0.05)
    assert costs["ogre"]["low"] < costs["ogre"]["points"] < costs["ogre"]["high"]


def test_the_unit_can_be_chosen_and_threads_change_nothing():
    frames = [oddsmith.costs(pit("OneKind"), unit="Orc=4", threads=n, **FEW) for n in (1, 3)]
    assert frames[0].equals(frames[1])
    assert all(covered(frames[0], 1.7, PLANTED))


@pytest.mark.parametrize(
    ("points", "step", "shown"), [(9.4, 1, 9), (27.7, 1, 28), (292, 1, 290), (1.58, 0.1, 1.6), (-0.2, 1, 0)]
)
def test_rounding(points, step, shown):
    assert rounded(points, step) == shown


@pytest.mark.parametrize(
    ("words", "fragments"),
    [
        (["zombies"], ["--family", "zombies, weapons, scores"]),
        (["zombies", "--family", "zombis"], ["Did you mean 'zombies'?"]),
        (["wills"], ["no table of named things"]),
        (["pit", "--unit", "orc=0"], ["--unit"]),
        (["pit", "--unit", "ork"], ["Did you mean 'orc'?"]),
        (["pit", "--forces", "5"], ["from 50 to 10,000"]),
        (["pit", "--page", "costs.pdf"], [".html"]),
        (["pit", "--own", "none.csv"], ["none.csv"]),
        (["pit", "--metric", "lost * 0", "--forces", "50"], ["whatever is fielded"]),
    ],
)
def test_bad_input(command, counted, words, fragments):
    command("costs", *words).refused(*fragments)


@pytest.mark.slow
@pytest.mark.parametrize(("shape", "bond"), [("Counted", 0), ("Counted", 12), ("Armies", 0)])
def test_the_intervals_cover_and_only_true_pairs_are_claimed(trusted, shape, bond):
    frames = [oddsmith.costs(pit(shape, bond=bond), forces=200, seed=seed) for seed in range(12)]
    hits = [hit for frame in frames for hit in covered(frame[frame["option"] != "rat"])]
    assert sum(hits) >= 0.86 * len(hits)
    claimed = [[(each["first"], each["second"]) for each in frame.attrs["pairs"]] for frame in frames]
    assert claimed == [[("wolf", "witch")] * bool(bond)] * len(frames)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "family", "rising"),
    [
        ("zombies", "zombies", ["shambler", "ghoul", "revenant"]),
        ("zombies", "weapons", ["punch", "low_calibre", "shotgun"]),
        ("zombies", "scores", ["brains", "brawl"]),
        ("morale", "troops", ["levy", "regulars", "veterans"]),
        ("runequest", "fighters", ["levy", "warrior", "champion"]),
        ("runequest", "weapons", ["knife", "halberd"]),
        ("vehicles", "guns", ["power 5 gun", "power 8 gun", "armour 9 vehicle", "armour 13 vehicle"]),
    ],
)
def test_the_built_in_families(game, family, rising, tmp_path):
    frame = oddsmith.costs(game, family, forces=400, trials=200, page=tmp_path / "page.md")
    points = list(frame.set_index("option").loc[rising, "points"])
    assert points == sorted(points)
    assert frame.attrs["prediction"]["miss"] < 0.6 * frame.attrs["prediction"]["without_costs"]
    assert "What these figures assume" in (tmp_path / "page.md").read_text("utf-8")
