"""What needs no running cluster."""

import pickle
import socket
import subprocess
import sys
import threading
from dataclasses import replace
from functools import partial
from importlib.metadata import entry_points

import numpy as np
import pytest

import oddsmith
from oddsmith.execution.cluster import connecting, games, tasks, versions
from oddsmith.execution.cluster.setup_digest import start_digest
from oddsmith_sim.engine import BadInput, Trial
from oddsmith_sim.engine.game import simulator
from oddsmith_sim.engine.runner import Runner
from oddsmith_sim.engine.start import set_up
from support import toys


def test_missing_dask_names_the_install_line(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    command("run", "zombies", "--cluster", "127.0.0.1:8786").refused('pip install ".[cluster]"')


def test_a_local_run_imports_no_dask():
    code = (
        "import sys, oddsmith.cli.analyses; oddsmith.simulate('wills', 10, compiled=False);"
        "print({'dask', 'distributed', 'oddsmith.execution.cluster.tasks'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("address", ["", "127.0.0.1", "tcp://127.0.0.1:port", "nosuch://127.0.0.1:1", ":1"])
def test_a_bad_address_is_refused(command, address):
    command("run", "zombies", f"--cluster={address}").refused("with its port")


def test_a_scheduler_that_is_not_there(command, monkeypatch):
    monkeypatch.setattr(connecting, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        command("run", "zombies", "--cluster", address).refused("no dask scheduler answers", address)


def test_an_address_is_not_a_client():
    with pytest.raises(BadInput, match=r"distributed\.Client"):
        oddsmith.run("zombies", 10, client="tcp://127.0.0.1:8786")


def test_unpickling_a_task_plays_its_jobs():
    runner = Runner(oddsmith.load("zombies/boss"), detail=True)
    task = tasks.Packer().pack([partial(runner.rows, 3, start, 20) for start in (0, 20)])
    first, second = pickle.loads(pickle.loads(task)[0])
    for name, column in runner.rows(3, 0, 40).items():
        assert np.array_equal(np.concatenate([first[name], second[name]]), column)


def test_an_installed_game_goes_by_name():
    parcel = games.wrap(oddsmith.load("zombies").simulator)
    assert len(parcel.contents) < 500
    assert {"oddsmith_sim.games.zombies.setup", "oddsmith_sim.games.zombies.scenario"} <= set(
        dict(parcel.sources)
    )


def test_the_code_that_tallies_is_compared_too():
    digests = dict(games.wrap(oddsmith.load("zombies").simulator).sources)
    assert {"oddsmith.execution.sampling", "oddsmith.stats.intervals"} <= set(digests)
    assert all(digests.values())


def test_each_difference_of_a_worker_is_named():
    recipe = tasks.Packer()._recipe(Runner(oddsmith.load("zombies")))
    edited = replace(recipe.game, sources=(("oddsmith_sim.games.zombies.state", "0" * 64),))
    for other, how in [
        (replace(recipe, game=edited), "oddsmith_sim.games.zombies.state is missing or differs"),
        (replace(recipe, kernel="other"), "its rules differ"),
        (replace(recipe, start="other"), "its setup builds another trial"),
        (replace(recipe, scenario='{"new_rule": 1}'), "cannot set the game up"),
    ]:
        with pytest.raises(BadInput, match=f"other rule sources for zombies: .*{how}"):
            tasks.play([other], pickle.dumps([]))


def test_a_worker_that_makes_something_else_of_a_house_rule_is_refused():
    def recipe(formula):
        return tasks.Packer()._recipe(Runner(oddsmith.load("zombies").set({"formulas.defence": formula})))

    ours, other, plain = recipe("2 + run"), recipe("3 + run"), recipe("usual")
    assert ours.kernel == other.kernel != plain.kernel
    with pytest.raises(BadInput, match="builds another trial"):
        tasks.play([replace(ours, scenario=other.scenario)], pickle.dumps([]))
    with pytest.raises(BadInput, match="its rules differ"):
        tasks.play([replace(ours, scenario=plain.scenario)], pickle.dumps([]))


def test_a_game_that_cannot_travel_says_so():
    lock = threading.Lock()
    with pytest.raises(BadInput, match="cannot be sent to a cluster"):
        games.wrap(replace(oddsmith.load("zombies").simulator, setup=lambda scenario: lock))


@pytest.mark.parametrize("system", sorted(entry_points(group="oddsmith.games").names))
def test_every_game_is_set_up_the_same_from_its_recipe(system):
    for name in (system, *(f"{system}/{preset}" for preset in simulator(system).preset_files())):
        runner = Runner(oddsmith.load(name), detail=True, compiled=False)
        rebuilt = tasks._runner(tasks.Packer()._recipe(runner))
        assert rebuilt is not runner and rebuilt.scenario == runner.scenario


def test_the_digest_of_a_start_follows_what_setup_built():
    fight = oddsmith.load("zombies")
    changes = {}, {"bestiary.shambler.body": 4}, {"party.cop.shoot": 2}, {"scenes.1.horde.shambler": 17}
    assert len({start_digest(set_up(fight.set(change))) for change in changes}) == len(changes)


def test_the_digest_of_a_start_follows_dicts_and_sets():
    class Camp(Trial):
        stores: dict[str, int]
        marks: set[str]

    starts = [Camp({"rope": 1}, {"wet"}), Camp({"rope": 2}, {"wet"}), Camp({"rope": 1}, {"dry"})]
    assert len(set(map(start_digest, starts))) == len(starts)


@pytest.mark.parametrize("name", ["Python", "numba", "oddsmith"])
def test_other_versions_are_named_before_anything_is_unpickled(monkeypatch, name):
    ours = versions.versions()
    task = tasks.Packer().pack([partial(Runner(oddsmith.load("zombies")).rows, 0, 0, 1)])
    monkeypatch.setattr(versions, "versions", lambda: ours | {name: "9.99"})
    monkeypatch.delattr(tasks, "Recipe")  # so that nothing could be unpickled
    with pytest.raises(BadInput, match=f"has {name} 9.99, and this machine has {name} {ours[name]}\\. "):
        pickle.loads(task)


def test_a_cached_helper_travels(tmp_path):
    top = "@functools.cache\ndef fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)"
    toy, _ = toys.load(tmp_path, top=top, setup="return Game(rules, fib(80))")
    parcel = games.wrap(toy.simulator)
    games._games.clear()  # as on another machine
    del sys.modules[toy.simulator.setup.__module__]
    game = parcel.open()
    assert game.setup(game.scenario()).start == 23416728348467685
