"""How good the search is, on Pig, which can be solved, and on zombies."""

import logging

import pytest

import oddsmith
from oddsmith.analyses.tactics.adapting import adapted
from oddsmith.analyses.tactics.aims import own_aim
from oddsmith.analyses.tactics.search import Searcher
from oddsmith.execution.workers import Workers
from support import pig as solved

pytestmark = pytest.mark.slow

SMITE = {"owner": "every pc", "when": "acts", "optional": True, "instead": "destroy(first(zombies))"}


def test_the_solver_gives_the_known_figures_and_the_game_agrees(pig):
    optimal, plain = solved.best_reply(), solved.HOLD_AT_20
    assert round(solved.first_wins(plain, plain), 4) == 0.5347
    assert round(solved.first_wins(solved.best_reply(plain), plain), 4) == 0.5874
    assert round(solved.first_wins(optimal, optimal), 4) == 0.5306
    assert oddsmith.run(pig, 400_000).loc["first_wins", "mean"] == pytest.approx(0.5347, abs=0.003)


@pytest.mark.parametrize("seed", range(3))
def test_pig_from_the_first_seat_against_hold_at_20(pig, seed):
    found = Searcher(seed, Workers()).improve(pig, [own_aim(pig, pig.side("first"))]).scenario
    assert 0.582 <= solved.first_wins(solved.policy(found, "first"), solved.HOLD_AT_20) <= 0.5874


def test_pig_self_trained_against_optimal_play(pig):
    frame = oddsmith.tactics(pig)
    found, optimal = pig.set(frame.attrs["changes"]), solved.best_reply()
    first, second = (solved.policy(found, side) for side in ("first", "second"))
    assert (solved.first_wins(first, optimal) + 1 - solved.first_wins(optimal, second)) / 2 >= 0.485

    told = frame.set_index(["side", "kind", "name"])
    assert told.loc[("first", "tactic", "best found"), "mean"] == pytest.approx(
        solved.first_wins(first, second), abs=0.006
    )
    most = solved.first_wins(solved.best_reply(second), second) - solved.first_wins(first, second)
    assert told.loc[("first", "reply", "best reply"), "low"] <= most


def test_an_overpowered_action_is_found_and_named():
    frame = oddsmith.tactics(oddsmith.load("zombies").set({"powers.smite": SMITE}), effort=0.2, trials=4000)
    assert "smite" in frame.attrs["sides"]["party"]["always"]
    assert any(each.startswith("The action that counts most is smite") for each in frame.attrs["findings"])
    assert frame.query("kind == 'gain'")["low"].item() > 0.5


@pytest.mark.parametrize(
    "horde", [{"bloat": 8, "chaser": 3, "squishy": 3}, {"vampire": 1, "ghoul": 2, "bloat": 4, "revenant": 1}]
)
def test_it_beats_sensible_on_an_unusual_horde(horde):
    fight = oddsmith.load({"extends": "zombies", "scenes": [{"horde": horde}]})
    found = adapted(fight, 0, Workers())
    assert oddsmith.compare(fight, found, metric="survivors + scenes_won")["verdict"].item() == "rises"


def test_a_cluster_finds_the_same_tactic(pig):
    from distributed import Client, LocalCluster

    here = oddsmith.tactics(pig, "first", effort=0.05, trials=2000, threads=1)
    quiet = {"dashboard_address": None, "silence_logs": logging.CRITICAL}
    quiet["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", protocol="tcp://", **quiet)
    with cluster, Client(cluster, set_as_default=False) as client:
        there = oddsmith.tactics(pig, "first", effort=0.05, trials=2000, client=client)
        assert here.attrs["changes"] and here.attrs == there.attrs and here.equals(there)
