"""House rules in the commands and the analyses. The rules run uncompiled, and few trials are played."""

import json
import re
from pathlib import Path

import pytest

import oddsmith
from oddsmith.execution.differences import changes_in_words, out_of_play
from oddsmith.execution.values import values_for
from oddsmith.notebook.controls import control_for
from oddsmith.render import terminal
from oddsmith.starter.scenarios import write_scenario
from oddsmith_sim.engine import fingerprint, simulator, systems
from support import brawl
from support.books import write
from support.places import ROOT

EXAMPLES = ROOT / "examples" / "house-rules"
THORNS = """system = "brawl"
[powers.thorns]
damage = 1  # a start
when = "is struck"
do = "hurt(attacker, damage)"
say = "{self} pricks."
[fighters.ann]
powers = ["thorns"]
"""


@pytest.fixture(autouse=True)
def thorns(command, monkeypatch):
    monkeypatch.setenv("ODDSMITH_UNCOMPILED", "1")
    oddsmith.load_plugin(write("brawl.py", Path(brawl.__file__).read_text()))
    return oddsmith.load(write("thorns.toml", THORNS))


def example(name):
    return oddsmith.load(EXAMPLES / f"{name}.toml")


def with_value(value, by, **more):
    power = {"owner": "every fighter", "change": "blow", "by": by, "n": value}
    return oddsmith.load({"system": "brawl", "powers": {"edge": power}, **more})


def test_the_vocabulary_of_a_designers_game(command):
    rows = oddsmith.vocabulary({"system": "brawl", "formulas": {"blow": "2d6"}}).set_index(
        ["section", "name"]
    )
    assert rows.loc["formula", "blow"][["today", "reads"]].tolist() == ["2d6", "attacker (a fighter)"]
    assert rows.loc["moment", "is struck"]["reads"] == "attacker (a fighter), target (self)"
    assert rows.loc["value"]["settable"].to_dict() == dict.fromkeys(
        ["self", "other", "giver", "it", "might"], False
    ) | {"hp": True}
    assert {("effect", "hurt(fighter, amount)"), ("group", "fighters"), ("period", "round")} < set(rows.index)
    assert {("function", "count(group)"), ("key", "instead")} < set(rows.index)
    assert len(command("vocabulary", "brawl", "--json").json["vocabulary"]) == len(rows)


def test_a_match_is_a_section_a_kind_or_any_text(command):
    assert set(oddsmith.vocabulary("zombies", "Moments")["section"]) == {"moment"}
    assert set(oddsmith.vocabulary("zombies", "weapon")["of"]) == {"weapon"}
    assert oddsmith.vocabulary("zombies", "base defence")["name"].tolist() == ["defence"]
    command("vocabulary", "zombies", "xyzzy").refused("'xyzzy'", "formulas, moments")
    command("vocabulary", "wills").refused("wills has no formulas or powers")


def test_the_vocabulary_fits_eighty_columns_as_tables(command, monkeypatch):
    monkeypatch.setattr(terminal, "width", lambda: 80)
    shown = command("vocabulary", "zombies").out
    assert max(map(len, shown.splitlines())) <= 80
    assert re.search(r"^defence +=", shown, re.M) and re.search(r"^arms_lost \* +\w", shown, re.M)


def test_every_listed_moment_can_be_written_as_it_is_listed():
    moments = oddsmith.vocabulary("zombies", "moments")
    owners = ["game" if of == "game" else f"every {of}" for of in moments["of"]]
    powers = {
        f"p{place}": {"owner": owner, "when": when, "say": "Now."}
        for place, (owner, when) in enumerate(zip(owners, moments["name"], strict=True))
    }
    assert len(oddsmith.load({"system": "zombies", "powers": powers}).powers) > 20


def test_only_the_keys_that_a_power_sets_are_listed_and_recorded(thorns):
    listed = {each.path: each.label for each in thorns.parameters() if each.path.startswith("powers")}
    assert [path.rpartition(".")[2] for path in listed] == ["when", "do", "say", "on", "damage"]
    assert listed["powers.thorns.damage"] == "the damage of thorns"
    assert list(thorns.to_data()["powers"]["thorns"]) == ["when", "do", "say", "on", "damage"]
    assert "instead" not in thorns._repr_html_() and "hurt(attacker, damage)" in thorns._repr_html_()
    assert thorns.set({"powers.thorns.uses": 2}).get("powers.thorns.uses") == 2


@pytest.mark.parametrize(
    ("value", "by", "values"),
    [
        (1, "n", [0, 1, 2, 3, 4, 5]),
        (-1, "n", [-5, -4, -3, -2, -1, 0]),
        (0, "n", [-4, -3, -2, -1, 0, 1, 2, 3, 4]),
        (2, "floor(hp / n)", [1, 2, 3, 4, 5, 6]),
        (2, "mod(hp, n - 1)", [2, 3, 4, 5, 6]),
        (0.25, "chance(n)", [0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65]),
        (1, "chance(n)", [0.6, 0.7, 0.8, 0.9, 1]),
        (0.02, "chance(n)", [0, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06]),
        ("1d6", "n", ["1d6-1", "1d6", "1d6+1", "1d6+2", "1d6+3", "1d6+4"]),
        ("1d6", "6 / n", ["1d6", "1d6+1", "1d6+2", "1d6+3", "1d6+4"]),
        (True, "n", [False, True]),
    ],
)
def test_the_usual_range_of_a_named_value_suits_its_use(value, by, values):
    assert values_for(with_value(value, by), "powers.edge.n") == values


def test_a_divisor_in_another_formula_counts_and_any_value_can_be_asked_for():
    scenario = with_value(1, "n", formulas={"blow": "6 / edge.n"})
    assert values_for(scenario, "powers.edge.n")[0] == 1
    assert values_for(scenario, "powers.edge.n", "-1,0") == [-1, 0]


def test_a_divisor_of_one_is_weighed_priced_and_slid_upwards_only():
    scenario = with_value(1, "floor(hp / n / 4)")
    weighed = oddsmith.weights(scenario, only="powers", trials=20)
    assert weighed[["path", "to"]].to_numpy().tolist() == [["powers.edge.n", 2]]
    assert min(row["change"] for row in _curve(scenario)) >= 0
    assert control_for(scenario.parameter("powers.edge.n")).min == 1
    chance = control_for(with_value(0.25, "chance(n)").parameter("powers.edge.n"))
    assert (chance.min, chance.max, chance.step) == (0, 1, pytest.approx(0.01))


def _curve(scenario):
    curve = oddsmith.price(scenario, "fighters.ann.might", "powers.edge.n", trials=20).attrs["curve"]
    return curve.to_dict("records") if hasattr(curve, "to_dict") else curve


def test_a_power_that_is_not_in_play_is_told_why():
    boomer, path = example("boomer"), "powers.bursts.damage"
    absent = boomer.set({"scenes.1.horde": {"shambler": 8}})
    assert out_of_play(path, [1], [boomer]) is None
    for scenario in (absent, boomer.set({"bestiary.boomer.powers": []})):
        assert out_of_play(path, [1], [scenario]) == "nobody in play has the power bursts"
    off = boomer.set({"powers.bursts.on": False})
    assert out_of_play(path, [1], [off]) == "the power bursts is switched off"
    assert out_of_play("powers.bursts.on", [True], [off]) is None


def test_a_parameter_that_only_the_games_own_formula_read_does_nothing(command):
    def matters(path, value, **formulas):
        scenario = oddsmith.load({"system": "zombies", "formulas": formulas})
        return fingerprint(scenario) != fingerprint(scenario.set({path: value}))

    assert not matters("hp_dice", 5, hp="8 + cool")
    assert matters("hp_dice", 5, hp="hp_dice + cool")
    assert matters("hp_dice", 5, hp="usual + 1")
    assert matters("hp_dice", 5, hp="8 + cool", defence="hp_dice * 4")
    assert matters("base_defense", 5, defence="2 + run")  # the players judge danger by it
    assert matters("party.cop.run", 5, defence="2")
    assert matters("bestiary.shambler.defense", 9, zombie_defense="defense + 1")
    swept = command("sweep", "brawl", "--set", "formulas.blow=d6", "--vary", "bonus=0..2", "--trials", 5)
    assert "Changing bonus does nothing" in swept.out


def test_formulas_and_switches_are_varied_and_changed_as_text(command):
    swept = command("sweep", "brawl", "--vary", "formulas.blow=5,max(2, 10)", "--trials", 3, "--json").json
    assert [
        row["mean"] for row in next(v for v in swept.values() if isinstance(v, list) and "mean" in v[0])
    ] == [4, 2]
    done = command("compare", "thorns.toml", "--change", "formulas.blow==4", "--trials", 3)
    assert "the formula for blow changed from d6 + might + bonus to 4" in done.out
    plain, off = (
        command("run", *given, "--trials", 20, "--json").json["metrics"]
        for given in (["brawl"], ["thorns.toml", "--set", "powers.thorns.on=false"])
    )
    assert plain == off
    command("run", "thorns.toml", "--set", "powers.thorn.on=false").refused("Did you mean 'thorns'?")


def test_a_difference_is_worded_briefly(thorns):
    plain = oddsmith.load("brawl")
    assert changes_in_words(plain, thorns) == "the ann's powers changed from none to 'thorns'; thorns added"
    assert "thorns taken out" in changes_in_words(thorns, plain)
    off = thorns.set({"powers.thorns.on": False})
    assert changes_in_words(thorns, off) == "the power thorns switched off"
    long = plain.set({"formulas.blow": " + ".join(["might"] * 12)})
    assert changes_in_words(plain, long) == "the formula for blow rewritten"
    stacking = thorns.set({"powers.thorns.stacks": True})
    assert changes_in_words(thorns, stacking) == "the stacking of thorns switched on"


@pytest.mark.slow
def test_tune_writes_a_named_value_into_its_own_line(command):
    done = command(
        "tune", "thorns.toml", "--target", "rounds=..1.2",
        "--vary", "powers.thorns.damage=1,30", "--write", "thorns.toml",
    )  # fmt: skip
    assert done.code == 0, done
    assert Path("thorns.toml").read_text() == THORNS.replace("damage = 1 ", "damage = 30 ")


@pytest.mark.parametrize("file", ["fights.parquet", "fights.xlsx"])
def test_a_data_set_replays_with_its_house_rules(command, thorns, file):
    command("run", "thorns.toml", "--trials", 5, "--out", file)
    trials = oddsmith.read_trials(file)
    assert oddsmith.load(trials) == thorns
    told = oddsmith.replay(trials, 3)
    assert "pricks." in str(told) and told.row["rounds"] == trials["rounds"][3]


def test_a_replay_tells_which_power_acted(command):
    lines = command("replay", "thorns.toml", "--json").json["lines"]
    assert {line["power"] for line in lines if line.get("event") == "power"} == {"thorns"}


@pytest.mark.slow
def test_a_baseline_lists_a_new_power_as_one_change_and_nothing_that_it_lacked(command):
    suite = 'title = "T"\n[[target]]\nname = "w"\nscenario = "s.toml"\nmetric = "rounds"\nbetween = [0, 50]\n'
    write("balance.toml", suite)
    write("s.toml", 'system = "brawl"')
    assert command("report", "--trials", 5, "--out", "old").code == 0
    write("s.toml", THORNS + '[formulas]\nblow = "7"')
    old = json.loads(Path("old/results.json").read_text())
    for path in ("bonus", "fighters.bob.powers", "fighters.ann.powers"):  # as from an earlier version
        del old["games"]["brawl"]["parameters"][path]
    write("old.json", json.dumps(old))
    edits = command("report", "--trials", 5, "--baseline", "old.json", "--json").json["changes"]["parameters"]
    assert [each["path"] for each in edits] == ["formulas.blow", "powers.thorns", "fighters.ann.powers"]
    assert edits[1]["words"] == "'thorns' was added to the powers"
    replays, _, footing = Path("report/index.html").read_text("utf-8").partition("What these figures rest on")
    assert "pricks." in replays and "formulas.blow" in footing and "hurt(attacker, damage)" in footing


@pytest.mark.parametrize("system", [name for name in systems() if simulator(name).vocabulary] + ["brawl"])
def test_a_starter_shows_the_formulas_and_its_example_power_can_be_switched_on(system, tmp_path):
    usual = oddsmith.load(system)
    files = [tmp_path / name for name in write_scenario(usual, tmp_path) if name.endswith(".toml")]
    (file,) = (each for each in files if "[formulas]" in each.read_text("utf-8"))
    assert oddsmith.load("scenario.toml").to_data() == usual.to_data()
    head, mark, example = file.read_text("utf-8").partition("# [powers.example]")
    file.write_text(head + re.sub(r"(?m)^# ", "", mark + example), "utf-8")
    assert fingerprint(oddsmith.load("scenario.toml")) != fingerprint(usual)


def test_a_starter_keeps_a_scenarios_own_house_rules(tmp_path):
    write_scenario(example("ghast"), tmp_path)
    assert oddsmith.load("scenario.toml").to_data() == example("ghast").to_data()
    assert (
        "[powers.venom]" in Path("rules.toml").read_text() and "stacks" not in Path("rules.toml").read_text()
    )
