"""When a sheet replaces a table, and when it only changes it."""

import json
from pathlib import Path
from typing import Annotated

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import Field

import oddsmith
from oddsmith.io.loading import set_with_sheets
from oddsmith.io.sheets.exporting import tables
from oddsmith.starter.scenarios import write_scenario
from oddsmith_sim.engine import Among, Column, Model, Name, Scenario, Simulator, Trial, number, rule
from oddsmith_sim.engine.game import REGISTRY
from support.books import write


class Pc(Model):
    hp: int = number(5, 1, 100, "hit points")
    skill: int = number(0, 0, 100, "skill")
    tricks: dict[Name, int] = {"dodge": 1}


class Camp(Model):
    guards: dict[Name, Pc] = {"sentry": Pc()}
    visitor: Annotated[str, Among("monsters")] | None = "orc"
    fires: int = 1


class Delve(Scenario):
    pcs: dict[Name, Pc] = {"ann": Pc(skill=3), "bob": Pc(), "cat": Pc(), "dan": Pc()}
    monsters: dict[Name, Pc] = {"orc": Pc(hp=7), "rat": Pc(hp=1), "imp": Pc(hp=2)}
    foes: dict[Annotated[str, Among("monsters")], int] = {"imp": 2}
    camp: Camp = Camp()
    depth: int = 1


class Muster(Trial):
    heads: Annotated[int, Column("PCs")]
    vermin: Annotated[int, Column("HP of a rat")]


def muster(delve):
    return Muster(heads=len(delve.pcs), vermin=delve.monsters["rat"].hp)


@rule
def stand(game: Muster) -> None:
    game.heads += 0


DELVE = Simulator("delve", Delve, muster, stand)
OTHERS = "name,hp\neve,3\nfay,9\ngus,4\nhal,6\n"


@pytest.fixture(autouse=True)
def _delve(monkeypatch):
    monkeypatch.setitem(REGISTRY.added, "delve", DELVE)


def delve(**data):
    return oddsmith.load({"system": "delve", **data})


def edit(name, old, new):
    text = Path(name).read_text("utf-8")
    assert old in text
    write(name, text.replace(old, new))


def test_a_sheet_of_four_others_gives_four_pcs(command):
    write("p.csv", OTHERS)
    write("s.toml", 'system = "delve"\npcs = "p.csv"\n')
    for scenario in (["s.toml"], ["delve", "--set", "pcs=p.csv"], ["s.toml", "--set", "pcs.eve.hp=8"]):
        assert command("run", *scenario, "--trials", 5, "--out", "rows.csv").code == 0
        assert list(oddsmith.read_trials("rows.csv")["heads"]) == [4] * 5
        Path("rows.csv").unlink()


def test_the_sheet_gives_the_order_and_a_column_that_it_lacks_stays():
    pcs = delve(pcs=write("p.csv", "name,hp\neve,3\nAnn,9\n")).pcs
    assert list(pcs.items()) == [("eve", Pc(hp=3)), ("ann", Pc(hp=9, skill=3))]


def test_a_table_in_toml_and_one_that_is_looked_up_are_only_changed():
    assert list(delve(pcs={"eve": {"hp": 1}}).pcs) == ["ann", "bob", "cat", "dan", "eve"]
    assert list(delve(monsters=write("m.csv", "name,hp\nbat,2\n")).monsters) == ["orc", "rat", "imp", "bat"]


class Raid(Delve):
    leader: Annotated[str, Among("pcs")] = "bob"


class SmallRaid(Raid):
    pcs: Annotated[dict[Name, Pc], Field(max_length=4)] = Delve.model_fields["pcs"].default


@pytest.mark.parametrize(
    "game", [Simulator(model.__name__.lower(), model, muster, stand) for model in (Raid, SmallRaid)]
)
def test_a_table_that_is_played_whole_is_so_though_a_field_names_an_entry(command, monkeypatch, game):
    monkeypatch.setitem(REGISTRY.added, game.name, game)
    raid = oddsmith.load({"system": game.name, "pcs": write("p.csv", "name,hp\nbob,3\ncat,4\n")})
    assert list(raid.pcs) == ["bob", "cat"]
    write("s.toml", f'system = "{game.name}"\npcs = "{write("p.csv", OTHERS)}"\n')
    command("params", "s.toml").refused("leader: unknown pcs entry 'bob'", "p.csv has no row")


def test_counts_and_nested_tables_are_played_whole():
    assert delve(foes=write("f.csv", "name,value\norc,3\n")).foes == {"orc": 3}
    guarded = delve(camp={"guards": write("p.csv", OTHERS)}).set({"camp.fires": 2, "depth": 3})
    assert list(guarded.camp.guards) == ["eve", "fay", "gus", "hal"]
    changed = set_with_sheets(
        oddsmith.load("zombies"), {"scenes.1.horde": write("h.csv", "name,value\nhulk,2")}
    )
    assert changed.get("scenes.1.horde") == {"hulk": 2}


def test_through_a_chain_of_extends():
    write("p.csv", OTHERS)
    write("q.csv", "name,skill\nhal,2\nivy,1\n")
    write("a.toml", 'system = "delve"\npcs = "p.csv"\n')
    write("b.toml", 'extends = "a.toml"\n[pcs.eve]\nhp = 50\n[pcs.joe]\nhp = 1\n')
    write("c.toml", 'extends = "b.toml"\npcs = "q.csv"\n')
    assert list(oddsmith.load("b.toml").pcs) == ["eve", "fay", "gus", "hal", "joe"]
    assert oddsmith.load("c.toml").pcs == {"hal": Pc(hp=6, skill=2), "ivy": Pc(skill=1)}


def test_a_whole_sheet_takes_nothing_from_the_game():
    write("z.csv", "name,defense,body,speed,react,taunt\nShambler,1,1,1,1,\nhulk,2,2,2,2,3\nghoul,3,3,3,3,\n")
    whole = oddsmith.load({"system": "zombies", "bestiary": "z.csv", "whole_tables": ["bestiary"]})
    later = set_with_sheets(whole.set({"max_turns": 9}), {"bestiary": write("y.csv", "name,speed\nhulk,9\n")})
    assert list(later.bestiary) == ["shambler", "hulk", "ghoul"]
    assert (later.bestiary["hulk"].damage_dice, later.bestiary["ghoul"].taunt) == (1, None)


@pytest.mark.parametrize(
    ("names", "fragments"),
    [
        ("orc rat", ["foes.imp: unknown monsters entry 'imp'", "m.csv has no row"]),
        ("imp rat", ["camp.visitor: unknown monsters entry 'orc'", "m.csv has no row"]),
        ("imp orc", ["monsters: the rules need an entry called 'rat'"]),
    ],
)
def test_a_default_or_fixed_name_that_a_whole_sheet_lacks(command, names, fragments):
    write("m.csv", "name,hp\n" + "".join(f"{name},2\n" for name in names.split()))
    write("s.toml", 'system = "delve"\nwhole_tables = ["monsters"]\nmonsters = "m.csv"\n')
    command("run", "s.toml", "--trials", 5).refused(*fragments)


def test_setting_a_table_cannot_take_away_a_name_that_is_in_use():
    imp = {"defense": 1, "body": 1, "speed": 1, "react": 0}
    fight = oddsmith.load("zombies").set({"bestiary.imp": imp, "scenes.1.horde.imp": 1})
    with pytest.raises(oddsmith.BadInput, match=r"scenes\.1\.horde\.imp: unknown bestiary entry"):
        fight.set({"bestiary": {}})


@pytest.mark.parametrize(
    ("line", "fragment"),
    [
        ('whole_tables = ["pc"]', "names pc, which this file does not give. Did you mean 'pcs'?"),
        ('whole_tables = ["monsters"]', "Give the table here"),
        ("whole_tables = true", "must be a list of tables"),
        ('whole_tables = [""]', "cannot read the path"),
    ],
)
def test_a_bad_list_of_whole_tables(command, line, fragment):
    write("p.csv", OTHERS)
    command("params", write("s.toml", f'system = "delve"\npcs = "p.csv"\n{line}\n')).refused(
        "s.toml: whole_tables: ", fragment
    )


@pytest.mark.parametrize(
    ("system", "file", "old", "new", "fragments"),
    [
        ("zombies", "bestiary.csv", "shambler", "walker", ["horde.shambler", "bestiary.csv has no row"]),
        ("zombies", "weapons.csv", "shotgun", "boomstick", ["party.cop.ranged", "weapons.csv has no row"]),
        ("zombies", "weapons.csv", "punch", "fist", ["weapons", "'punch'"]),
        ("morale", "troops.csv", "levy", "militia", ["'levy'", "troops.csv has no row"]),
        ("runequest", "weapons.csv", "broadsword", "sword", ["weapons", "'broadsword'"]),
        ("vehicles", "rules.toml", "tables.v2", "tables.mine", ["unknown tables entry 'v2'"]),
        ("campaign", "rules.toml", "territories.mine", "territories.pit", ["territories", "'mine'"]),
        ("delve", "monsters.csv", "imp", "sprite", ["foes.imp", "monsters.csv has no row"]),
    ],
)
def test_a_row_that_is_renamed_in_a_new_folder(command, system, file, old, new, fragments):
    write_scenario(oddsmith.load(system), Path())
    edit(file, old, new)
    command("run", "scenario.toml", "--trials", 5).refused(*fragments)


@pytest.mark.parametrize("system", [*REGISTRY.names(), "delve"])
def test_no_deleted_row_comes_back_in_a_new_folder(system):
    usual = oddsmith.load(system)
    for sheet in (name for name in write_scenario(usual, Path()) if name.endswith(".csv")):
        text, table = Path(sheet).read_text("utf-8"), Path(sheet).stem
        spare = next(line for line in text.splitlines()[::-1] if line.split(",")[0] not in ("imp", "mine"))
        write(sheet, text.replace(spare + "\n", ""))
        assert tables("scenario.toml")[table] == tables(usual)[table] - 1
        write(sheet, text)


def rosters(entries):
    return st.dictionaries(st.sampled_from(["ann", "bob", "cat", "dan", "sentry", "Mr. X", "dodge"]), entries)


PCS = rosters(st.fixed_dictionaries({"hp": st.integers(1, 9), "tricks": rosters(st.integers(0, 3))}))


@pytest.mark.slow
@given(PCS, PCS, st.booleans())
def test_any_whole_tables_come_back_from_data_and_from_a_new_folder(tmp_path_factory, pcs, guards, deep):
    inner = [f'pcs."{name}".tricks' for name in pcs if deep]
    scenario = delve(pcs=pcs, camp={"guards": guards}, whole_tables=["pcs", "camp.guards", *inner])
    assert (list(scenario.pcs), list(scenario.camp.guards)) == (list(pcs), list(guards))
    folder = tmp_path_factory.mktemp("delve")
    write_scenario(scenario, folder)
    data = json.loads(json.dumps(scenario.to_data()))
    for again in (oddsmith.load(data), oddsmith.load(folder / "scenario.toml"), scenario.set({"depth": 1})):
        assert again.parameters() == scenario.parameters()


def test_a_data_set_and_a_cluster_get_the_same_pcs(command):
    scenario = delve(pcs=write("p.csv", OTHERS))
    assert command("run", "delve", "--set", "pcs=p.csv", "--trials", 5, "--out", "t.parquet").code == 0
    assert oddsmith.load(oddsmith.read_trials("t.parquet")) == scenario
    sent = {key: value for key, value in scenario.to_data().items() if key != "system"}
    assert type(scenario).from_data(sent) == scenario


@pytest.mark.parametrize("source", [["s.toml"], ["delve", "--set", "pcs=p.csv"]])
def test_a_tuned_file_has_the_same_pcs(command, source):
    write("p.csv", OTHERS + "bob,5\n")
    write("s.toml", 'system = "delve"\npcs = "p.csv"\n')
    goal = ["--target", "vermin=3.5..4.5", "--vary", "monsters.rat.hp=1..5"]
    result = command("tune", *source, *goal, "--write", "tuned.toml")
    assert result.code == 0, result
    assert oddsmith.load("tuned.toml") == oddsmith.load("s.toml").set({"monsters.rat.hp": 4})


def test_a_chart_of_vehicles_without_one_of_the_games_tables(command):
    write_scenario(oddsmith.load("vehicles"), Path())
    edit("rules.toml", "tables.v1", "tables.mine")
    assert command("show", "scenario.toml", "results", "--json").code == 0
