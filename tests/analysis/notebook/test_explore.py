import _thread
import re
import threading
from pathlib import Path
from types import SimpleNamespace

import ipywidgets as widgets
import pytest

import oddsmith
from analysis.execution.test_long_runs import ENDLESS
from oddsmith.execution import progress
from oddsmith.execution.sampling import Effort
from oddsmith.notebook import effort
from oddsmith_sim.engine.game import systems
from support import toys

NASTY = "<script>alert(1)</script>"
BODY = "bestiary.shambler.body"


def has_figures(explorer):
    return "<table" in explorer.display.value


def test_controls_come_from_the_parameters():
    paths = [
        "bestiary.shambler.body",
        "scenes.1.horde.shambler",
        "rulings.ties",
        "rulings.guns_in_melee",
        "first_aid",
        "party.cop.cool",
        "scenes.1.distance=2..20:6",
        "scenes.1.turns=5..9",
    ]
    body, horde, ties, guns, aid, cool, distance, turns = oddsmith.explore(
        "zombies", *paths, trials=10
    ).controls.values()
    assert (body.min, body.value, body.max) == (1, 3, 8)
    assert (horde.min, horde.value, horde.max) == (0, 16, 32)
    assert [choice for _, choice in ties.options] == ["fail", "succeed"]
    assert isinstance(guns, widgets.Checkbox)
    assert aid.value == "1d3" and ("1d3+2", "1d3+2") in aid.options
    assert (cool.min, cool.max) == (0, 7)
    assert turns.label == "not set"
    assert distance.value == 6 and [stop for _, stop in distance.options] == [2, 6, 8, 14, 20]


def test_moving_one_shows_the_comparison_with_the_start():
    explorer = oddsmith.explore("zombies", "bestiary.shambler.body", "party.*.run", trials=5000)
    first = explorer.display.value
    explorer.controls["bestiary.shambler.body"].value = 5
    compared = oddsmith.compare("zombies", change={"bestiary.shambler.body": 5}, trials=5000)
    assert explorer.scenario == oddsmith.load("zombies").set({"bestiary.shambler.body": 5})
    assert explorer.result.loc[0, "before":"high"].equals(compared.loc[0, "before":"high"])
    assert "the shambler&#x27;s Body at 5" in explorer.display.value
    assert "rises" in explorer.display.value
    explorer.reset_button.click()
    assert explorer.display.value == first


def test_a_setting_that_cannot_be_played_says_why(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    explorer = oddsmith.explore("zombies", "scenes.1.plan", "scenes.1.ambush", trials=10)
    explorer.controls["scenes.1.ambush"].value = True
    explorer.controls["scenes.1.plan"].value = "rest"
    assert "An ambush is always fought" in explorer.display.value and not has_figures(explorer)
    for name in ("scenario", "result"):
        with pytest.raises(oddsmith.BadInput, match="An ambush is always fought"):
            getattr(explorer, name)
    explorer.save_button.click()
    assert "Not saved" in explorer.saved.value and not list(tmp_path.iterdir())


def test_values_that_differ_under_a_star_are_a_setting_of_their_own():
    explorer = oddsmith.explore("zombies", "party.*.cool", "party.*.melee", "party.*.level", trials=500)
    cool, melee, level = explorer.controls.values()
    assert cool.label == "as they are: 2, 1, 2, 1" and melee.label == "as they are: knife, axe, bat, none"
    assert (level.value, explorer.changes) == (1, {})
    cool.value = 2
    alike = oddsmith.load("zombies").set({"party.*.cool": 2})
    assert explorer.scenario == alike and "nothing changed" not in explorer.display.value
    assert explorer.result.loc[0, "after"] == oddsmith.run(alike, 500).loc["wipe", "mean"]
    cool.index = 0
    assert explorer.scenario == oddsmith.load("zombies")
    with pytest.raises(oddsmith.BadInput, match="both set the cop's Cool"):
        oddsmith.explore("zombies", "party.*.cool", "party.cop.cool")


def test_a_value_that_follows_another_stays_at_its_own_control():
    explorer = oddsmith.explore("zombies", "max_turns", "scenes.1.distance=6,900", trials=2)
    explorer.controls["scenes.1.distance"].value = 900
    shown = explorer.controls["max_turns"].value
    assert explorer.scenario.max_turns == shown != explorer.start.set({"scenes.1.distance": 900}).max_turns


def test_no_figure_stands_while_it_plays_or_after_stop(monkeypatch):
    explorer, seen = oddsmith.explore("zombies", BODY, trials=50), []

    def stopped(*arguments):
        seen.append((has_figures(explorer), explorer.scenario.get(BODY)))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Effort, "spend", stopped)
        explorer.controls[BODY].value = 6
    assert seen == [(False, 6)]
    assert "Stopped" in explorer.display.value and not has_figures(explorer)
    assert explorer.result.loc[0, "after"] == oddsmith.run(explorer.scenario, 50).loc["wipe", "mean"]
    explorer.stop_button.click()
    assert has_figures(explorer) and "Body at 6" in explorer.display.value


def test_a_run_that_is_overtaken_shows_nothing(monkeypatch):
    """JupyterLab moves a control from a thread of its own."""
    explorer, spend = oddsmith.explore("zombies", BODY, trials=50), Effort.spend
    slow, has_begun, may_end = [], threading.Event(), threading.Event()

    def held_up(*arguments):
        spend(*arguments)
        if not slow:
            slow.append(threading.current_thread())
            has_begun.set()
            may_end.wait(30)

    monkeypatch.setattr(Effort, "spend", held_up)
    threading.Thread(target=setattr, args=(explorer.controls[BODY], "value", 6)).start()
    assert has_begun.wait(30)
    explorer.controls[BODY].value = 2
    may_end.set()
    slow[0].join(30)
    assert "Body at 2" in explorer.display.value
    assert explorer.result.loc[0, "after"] == oddsmith.run(explorer.scenario, 50).loc["wipe", "mean"]


MINE = """\
extends = "zombies/fight"  # our Friday game
bestiary = "bestiary.csv"

[formulas]
defence = "base_defense + 2 + run"

[powers.acid]
damage = 2
when = "is destroyed"
if = "in_contact"
do = "hurt(attacker, damage)"
owner = "zombie"

[tactics.party]
retreat = "hp <= nerve"
nerve = 2
"""


@pytest.mark.parametrize("is_a_copy", [False, True])
def test_a_setting_goes_to_a_file_and_through_run(command, is_a_copy):
    oddsmith.export(oddsmith.load("zombies").set({"bestiary.shambler.speed": 2}), "bestiary", "bestiary.csv")
    Path("mine.toml").write_text(MINE)
    setting = {BODY: 2, "powers.acid.damage": 1, "tactics.party.nerve": 4, "party.*.cool": 2}
    setting["tactics.horde"] = "cunning"
    mine = oddsmith.load("mine.toml")
    explorer = oddsmith.explore(mine.set({BODY: 3}) if is_a_copy else mine, *setting, trials=300)
    for path, value in setting.items():
        explorer.controls[path].value = value
    explorer.save_button.click()

    assert "oddsmith run explored.toml" in explorer.saved.value
    assert oddsmith.load("explored.toml") == oddsmith.load("mine.toml").set(setting)
    means = command("run", "explored.toml", "--trials", 300, "--json").json["metrics"]
    for row in explorer.result.itertuples():
        assert means[row.metric]["mean"] == pytest.approx(row.after)
    assert Path("mine.toml").read_text() == MINE
    if not is_a_copy:
        Path("bestiary.csv").write_text(
            Path("bestiary.csv").read_text("utf-8").replace("hulk,6", "hulk,5"), "utf-8"
        )
        assert oddsmith.load("explored.toml").get("bestiary.hulk.defense") == 5


def test_saving_replaces_no_file_and_outlives_its_source(command):
    Path("mine.toml").write_text('extends = "zombies/mall"\nparty_size = 6')
    explorer = oddsmith.explore("mine.toml", BODY, trials=2)
    explorer.controls[BODY].value = 4
    explorer.file_name.value = "mine"
    explorer.save_button.click()
    assert "mine.toml is already there" in explorer.saved.value and "mine-2.toml" in explorer.saved.value
    assert oddsmith.load("mine.toml") == explorer.start
    Path("mine.toml").write_text("half = ")
    assert oddsmith.load(explorer.save("later")) == explorer.scenario


def test_a_second_setting_gets_the_next_name_and_an_overridden_cell_is_told_of(command):
    oddsmith.export("zombies", "bestiary", "bestiary.csv")
    Path("mine.toml").write_text('extends = "zombies/fight"\nbestiary = "bestiary.csv"')
    explorer = oddsmith.explore("mine.toml", BODY, trials=2)
    for body, name in {4: "explored.toml", 5: "explored-2.toml", 6: "explored-3.toml"}.items():
        explorer.controls[BODY].value = body
        explorer.save_button.click()
        assert oddsmith.load(name).get(BODY) == body
        assert "cell C2 of bestiary.csv does not count" in explorer.saved.value


def test_an_emptied_box_is_the_start_and_a_mistake_in_one_is_pointed_at():
    explorer = oddsmith.explore("zombies", "formulas.defence", trials=1)
    (box,) = explorer.controls.values()
    box.value = "run + ["
    assert re.search(r"<pre.*run \+ \[\n +\^</pre>", explorer.display.value)
    box.value = ""
    assert explorer.changes == {} and box.placeholder == explorer.start.get("formulas.defence")
    assert "nothing changed yet" in explorer.display.value and "1 fight each" in explorer.display.value


@pytest.mark.slow
def test_by_default_it_has_a_menu_for_each_side(monkeypatch):
    monkeypatch.setattr(effort, "TRIAL_COUNTS", (10,))
    explorer = oddsmith.explore("zombies/duel")
    menu = explorer.controls["tactics.party"]
    assert [name for name, _ in menu.options] == ["sensible", "nearest", "random"]
    menu.value = "random"
    assert explorer.scenario.get("tactics.party") == "random" and has_figures(explorer)
    assert list(explorer.controls)[-1] == "tactics.horde" and "tactics." not in repr(explorer)


@pytest.mark.parametrize("paused", range(6))
def test_neither_a_coarse_clock_nor_one_pause_cuts_the_trials(monkeypatch, paused):
    """A trial takes 10 µs, the clock of CPU time ticks as on Windows, and one try is kept waiting."""
    tries = []

    def rows(seed, first, count, stop):
        tries.append(count * 1e-5 + (0.05 if len(tries) == paused else 0))

    def ticking():
        return (0.0156 + sum(tries)) // 0.015625 * 0.015625

    monkeypatch.setattr(effort, "Runner", lambda _: SimpleNamespace(rows=rows))
    clocks = SimpleNamespace(perf_counter=lambda: sum(tries), thread_time=ticking, monotonic=ticking)
    monkeypatch.setattr(effort, "time", clocks)
    assert effort.affordable(oddsmith.load("zombies"), effort.Halt()) == 5000


def test_stop_ends_the_timing_of_an_endless_rule(tmp_path, monkeypatch):
    toy, _ = toys.load(tmp_path, play=ENDLESS)
    monkeypatch.setattr(progress.Pace, "playing", lambda pace, trials: _thread.interrupt_main())
    with pytest.raises(KeyboardInterrupt):
        oddsmith.explore(toy, "size")
    for thread in threading.enumerate():
        if thread.name.startswith("oddsmith"):
            thread.join(30)
            assert not thread.is_alive()


@pytest.mark.slow
@pytest.mark.parametrize("system", systems())
def test_it_chooses_controls_for_any_game(system):
    assert oddsmith.explore(system).controls


def test_what_a_notebook_shows_keeps_names_as_text():
    scenario = oddsmith.load("zombies/duel").set({"bestiary.hulk.body": 5, "party.cop.name": NASTY})
    shown = [
        scenario._repr_html_(),
        oddsmith.replay(scenario)._repr_html_(),
        oddsmith.run(scenario, 100, metric=f"{NASTY}_hp")._repr_html_(),
        oddsmith.weights(scenario, only="party", trials=100)._repr_html_(),
        oddsmith.explore(scenario, "max_turns", metric=f'"{NASTY}_hp"<1', trials=10).display.value,
    ]
    for html in shown:
        assert "&lt;script&gt;" in html
        assert "<script>" not in html
    assert "bestiary.hulk.body" in shown[0]
