"""On a real cluster of two worker processes, on 127.0.0.1."""

import logging
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from distributed import Client, LocalCluster
from pandas.testing import assert_frame_equal

import oddsmith
from oddsmith.execution.cluster import dispatch, heartbeat
from oddsmith.execution.progress import Pace
from oddsmith.execution.sampling import Sample, draw
from oddsmith.execution.workers import Workers
from oddsmith_sim.engine import BadInput, register
from oddsmith_sim.engine.game import REGISTRY
from oddsmith_sim.engine.runner import Runner
from support import brawl, toys
from support.places import INPUTS, ROOT
from support.tug import TUG

pytestmark = pytest.mark.slow

OWN_GAME = Path(__file__).with_name("own_game.py")


def local_cluster(workers, **more):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        silence_logs=logging.CRITICAL,
        **more,
    )


@pytest.fixture(scope="module")
def client():
    oddsmith.run("zombies", 1)  # compiled once, for the workers too
    with local_cluster(2) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(autouse=True)
def own_games_are_forgotten(monkeypatch):
    monkeypatch.setattr(REGISTRY, "added", dict(REGISTRY.added))


def test_rows_are_those_of_a_local_run(client):
    for trials in (1001, 30_000):
        here, there = (
            oddsmith.simulate("zombies/mixed", trials, seed=7, detail=True, client=each)
            for each in (None, client)
        )
        assert_frame_equal(there, here, check_exact=True)
        assert there.attrs == here.attrs


def test_saved_rows_come_back_with_their_tallies(client, command, monkeypatch):
    arguments = "run", "zombies", "--precision", "0.01", "--json"
    summary = command(*arguments, "--out", "here.csv").json
    monkeypatch.setattr("oddsmith.analyses.run.simulate", None)  # which would play them again
    assert command(*arguments, "--out", "there.csv", "--cluster", client.scheduler.address).json == summary
    assert Path("there.csv").read_text() == Path("here.csv").read_text()


def test_sides_that_share_their_defaults_are_not_taken_for_other_rules(client):
    here, there = (oddsmith.simulate("morale", 3, compiled=False, client=each) for each in (None, client))
    assert_frame_equal(there, here, check_exact=True)


def test_events_counts_and_stories_are_those_of_a_local_run(client):
    tug = oddsmith.load(register(TUG).name).set({"length": 6, "bouts": 2})
    for ask in (
        partial(oddsmith.events, tug, 3000, event="pull where actor = Bo"),
        partial(
            oddsmith.compare, tug, change={"length": 8}, metric="most(slip) + total(pull)", trials=40_000
        ),
        partial(oddsmith.story, tug, 500),
    ):
        assert_frame_equal(ask(client=client), ask(), check_exact=True)


def test_every_tally_is_that_of_a_local_run(client):
    base = oddsmith.load("zombies/duel")
    found = []
    for workers in (Workers(), Workers(client=client)):
        variants = [base.set({"bestiary.shambler.body": body}) for body in (2, 5)]
        samples = [Sample(each, ["hp_lost", "turns<=3 and wipe=0"], against=base) for each in variants]
        draw(dict.fromkeys(samples, 70_001), workers)
        found.append([(s.trials, s.tallies, s.base.tallies, s.change("hp_lost").tally) for s in samples])
    assert found[0] == found[1]


@pytest.mark.parametrize(
    "arguments",
    [
        "run zombies --precision 0.01",
        "run zombies/duel zombies/boss --metric turns/3 --trials 40000",
        "playtests zombies games.csv --trials 3000",
        "replay zombies --where wipe=1",
        "sweep zombies/duel --vary bestiary.shambler.body=2..5 --trials 500",
        "compare zombies/duel --change bestiary.shambler.body=4 --trials 500",
        "tune zombies --target wipe=0.1..0.3 --vary scenes.1.horde.shambler=10..16 --trials 2000",
    ],
)
def test_a_command_prints_the_same(client, command, arguments):
    def tasks_done():
        return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)

    Path("games.csv").write_text("deaths,turns,cop_hp\n0,9,4\n4,12,\n")
    before = tasks_done()
    there = command(*arguments.split(), "--json", "--cluster", client.scheduler.address).json
    assert there == command(*arguments.split(), "--json").json
    assert tasks_done() > before


def test_a_plugins_sides_travel(client, command):
    asked = "run", "pig", "--plugin", ROOT / "examples/pig.py", "--trials", 2000, "--json"
    assert command(*asked, "--cluster", client.scheduler.address).json == command(*asked).json


def test_a_plugin_travels(client, command):
    plugin = Path("game.py")
    means = []
    for bonus in (1, 2):  # the same workers must follow an edit
        plugin.write_text(OWN_GAME.read_text().replace("BONUS = 1", f"BONUS = {bonus}"))
        arguments = "run", "joust", "--plugin", plugin, "--trials", 40_000, "--json"
        there = command(*arguments, "--cluster", client.scheduler.address).json
        assert there == command(*arguments).json
        means.append(there["metrics"]["win"]["mean"])
    assert means[1] > means[0]


@pytest.mark.parametrize("example", ["ghast", "nimble"])
def test_house_rules_are_played_there(client, example):
    file = ROOT / "examples" / "house-rules" / f"{example}.toml"
    here, there = (oddsmith.simulate(file, 2000, client=each) for each in (None, client))
    assert_frame_equal(there, here, check_exact=True)


def test_a_plugins_house_rules_travel(client, command):
    Path("brawl.py").write_text(Path(brawl.__file__).read_text())
    power = 'powers.thorns={owner = "every fighter", when = "is struck", do = "hurt(attacker, d4); hp += 1"}'
    means = set()
    for changes in ([], ["--set", power], ["--set", "formulas.blow=2d6 + might"]):
        arguments = "run", "brawl", "--plugin", "brawl.py", "--trials", 5000, "--json", *changes
        there = command(*arguments, "--cluster", client.scheduler.address).json
        assert there == command(*arguments).json
        means.add(there["metrics"]["rounds"]["mean"])
    assert len(means) == 3
    arguments = "run", "brawl", "--plugin", "brawl.py", "--set", "formulas.blow=6 / bonus"
    command(*arguments, "--cluster", client.scheduler.address).refused("formulas.blow", "divides by 0")


def test_a_game_that_cannot_be_compiled_plays_there_too(client, command, tmp_path):
    top = "import heapq\nSEEN = []\nHIT = Event('hit')"
    play = """
    kinds = {f"orc {d6(game)}" for _ in range(game.rules.size)}
    game.score = len(kinds)
    report(game, HIT, min(kinds) + f"/{d20(game)}")
    if game.rules.size == 4 and die(game, 500) == 1:
        heapq.heappush(SEEN, 1)  # here
    """
    file, line = toys.write(tmp_path, top=top, play=play)
    arguments = "--plugin", file, "--trials", 3000
    there = command("run", "toy", *arguments, "--json", "--cluster", client.scheduler.address)
    assert there.err.count("plain Python") == 1
    assert there.json == command("run", "toy", *arguments, "--json").json
    odds = "exact", "toy", "--plugin", file, "--set", "size=1", "--trials", 300, "--json"
    assert command(*odds, "--cluster", client.scheduler.address).json == command(*odds).json
    assert_frame_equal(oddsmith.events("toy", 300, client=client), oddsmith.events("toy", 300))
    there = command("run", "toy", *arguments, "--set", "size=4", "--cluster", client.scheduler.address)
    there.refused(line, "SEEN")


def test_a_mistake_in_a_rule_reads_as_it_does_locally(client, command):
    arguments = "run", "joust", "--plugin", OWN_GAME, "--set", "lance=5", "--trials", 10
    there = command(*arguments, "--cluster", client.scheduler.address)
    there.refused("own_game.py, line", "IndexError")
    assert there.err.splitlines()[-2:] == command(*arguments).err.splitlines()[-2:]


def test_endless_recursion_reads_as_it_does_locally(client, command, tmp_path):
    top = "@rule\ndef down(game, n: int) -> int:\n    return d6(game) + down(game, n - 1) if n else 0"
    file, _ = toys.write(tmp_path, top=top, play="game.score = down(game, -1)")
    arguments = "run", "toy", "--plugin", file, "--trials", 10
    there = command(*arguments, "--cluster", client.scheduler.address)
    there.refused("RecursionError")
    assert there.err.splitlines()[-1] == command(*arguments).err.splitlines()[-1]


def test_twins_play_their_own_rules(client, command):
    for name, chance in (("adv", 0.75), ("dis", 0.25)):
        arguments = "run", name, "--plugin", INPUTS / "twins.py", "--json"
        there = command(*arguments, "--cluster", client.scheduler.address).json
        assert there["metrics"]["hit"]["mean"] == pytest.approx(chance, abs=0.01)


def test_keys_that_come_twice_are_found_there(client, command):
    there = command("run", "adv", "--plugin", INPUTS / "same_keys.py", "--cluster", client.scheduler.address)
    there.refused("come twice", 'rekey(game, "attack", 1)')


@pytest.mark.parametrize("compiled", [True, False])
def test_stop_frees_the_workers_from_an_endless_rule(client, tmp_path, monkeypatch, compiled):
    """Once a worker has said how far it is: every trial ends but one in a few hundred."""
    toy, _ = toys.load(tmp_path, play="luck = die(game, 300)\nwhile luck < game.rules.size:\n    d6(game)")

    def stop(pace, trials):
        if trials:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Pace, "playing", stop)
        oddsmith.simulate(toy.set({"size": 2}), client=client, compiled=compiled)
    for worker in client.nthreads():
        assert client.submit(abs, -1, workers=[worker], pure=False).result(timeout=120) == 1


@pytest.mark.skipif(os.name == "nt", reason="POSIX signals")
@pytest.mark.parametrize("end", ["SIGINT", "SIGKILL"])
def test_a_command_that_ends_frees_the_workers_from_an_endless_rule(client, tmp_path, end):
    file, _ = toys.write(tmp_path, play="while d6(game) < 7:\n    pass")
    # A shell's background job would ignore Ctrl-C.
    start = "import signal, oddsmith.cli; signal.signal(2, signal.default_int_handler); oddsmith.cli.main()"
    arguments = "run", "toy", "--plugin", file, "--cluster", client.scheduler.address
    began = time.time()
    with subprocess.Popen([sys.executable, "-c", start, *arguments]) as process:
        try:
            # Until a worker is in it.
            while not any(when > began for when, _ in client.get_events(heartbeat.TOPIC)):
                assert process.poll() is None
                time.sleep(0.1)
            process.send_signal(getattr(signal, end))
            process.wait(60)
        finally:
            process.kill()
    for worker in client.nthreads():
        assert client.submit(abs, -1, workers=[worker], pure=False).result(timeout=120) == 1


def test_a_game_from_notebook_cells_travels(client):
    check = f"""
import distributed, oddsmith
client = distributed.Client({client.scheduler.address!r})
def same(**how):
    there = oddsmith.simulate("joust", 300, client=client, **how)
    assert there.equals(oddsmith.simulate("joust", 300, **how))
    return there.red_dealt.sum()
"""
    cells = [OWN_GAME.read_text(), check, "first = same()", "BONUS = 2"]
    cells += ["assert first < same() == same(compiled=False)", "client.close()"]
    shell = f"""
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config
shell = InteractiveShell.instance(config=Config(HistoryManager=Config(enabled=False)))
for cell in {cells!r}:
    shell.run_cell(cell).raise_error()
"""
    done = subprocess.run([sys.executable, "-c", shell], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_worker_with_other_rules_is_refused(client, command):
    def swap_dice():
        from oddsmith.execution.cluster import tasks
        from oddsmith_sim.dice import rolls

        tasks._runner.cache_clear()
        rolls.d6.__code__, rolls.d20.__code__ = rolls.d20.__code__, rolls.d6.__code__

    client.run(swap_dice)
    try:
        result = command("run", "zombies", "--trials", 10, "--cluster", client.scheduler.address)
    finally:
        client.run(swap_dice)
    result.refused("other rule sources for zombies", "its rules differ", "restart the workers")


def test_a_worker_without_oddsmith_is_refused(client, command):
    client.run(exec, "import sys; sys.modules['oddsmith.execution.cluster.tasks'] = None")
    try:
        result = command("run", "zombies", "--trials", 10, "--cluster", client.scheduler.address)
    finally:
        client.run(exec, "import sys; del sys.modules['oddsmith.execution.cluster.tasks']")
    result.refused("lacks Oddsmith")


def test_a_worker_killed_midway_changes_nothing(client, monkeypatch):
    monkeypatch.setattr(dispatch, "TASK_JOBS", 1)
    runner, size, count = Runner(oddsmith.load("zombies")), 4000, 40
    before = client.run(os.getpid)
    parts = []
    jobs = (partial(runner.rows, 5, part * size, size) for part in range(count))
    for rows in Workers(client=client).map(jobs):
        parts.append(rows)
        if len(parts) == 10:
            busy = max(client.processing().items(), key=lambda item: len(item[1]))[0]
            os.kill(before[busy], getattr(signal, "SIGKILL", signal.SIGTERM))
    assert busy not in client.nthreads()
    for name, column in runner.rows(5, 0, size * count).items():
        assert np.array_equal(np.concatenate([rows[name] for rows in parts]), column)


def test_a_scheduler_with_no_workers(command, monkeypatch):
    monkeypatch.setattr(dispatch, "FIRST_WORKER_SECONDS", 0.3)
    with local_cluster(0, processes=False) as cluster:
        result = command("run", "zombies", "--cluster", cluster.scheduler_address)
        result.refused("has no workers", f"dask worker {cluster.scheduler_address}")


@pytest.mark.parametrize(
    ("end", "message"),
    [(lambda cluster: cluster.scale(0), "lost all its workers"), (LocalCluster.close, "connection to")],
)
def test_a_cluster_that_ends_midway(monkeypatch, end, message):
    monkeypatch.setattr(dispatch, "NEXT_WORKER_SECONDS", 0.3)
    runner = Runner(oddsmith.load("zombies"))
    with (
        local_cluster(1, processes=False) as cluster,
        Client(cluster.scheduler_address, set_as_default=False, timeout=2) as client,
    ):
        results = Workers(client=client).map(partial(runner.rows, 0, 0, 10) for _ in range(10**9))
        next(results)
        end(cluster)
        with pytest.raises(BadInput, match=message):
            for _ in results:
                pass
