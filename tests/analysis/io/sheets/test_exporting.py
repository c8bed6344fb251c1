import csv
from functools import reduce
from pathlib import Path
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from openpyxl import load_workbook

import oddsmith
from oddsmith.io.sheets.exporting import tables
from oddsmith_sim.engine import Dice, Model, Name, Scenario, Simulator, Span, Trial, dice, number, rule, span
from oddsmith_sim.engine.game import REGISTRY
from oddsmith_sim.scenario.paths import split_path
from support.books import write

NAMES = ["=1+1", "<b>Bob</b>", "[red]", "$5 $tiff", "Wiedergänger", "+1 axe", "-x", "@home", "'=quoted"]


def exported_and_loaded(scenario, table, suffix):
    """The scenario with `table` taken out, and a sheet in its place."""
    Path(f"t.{suffix}").unlink(missing_ok=True)
    oddsmith.export(scenario, table, f"t.{suffix}")
    *keys, last = split_path(table)
    data = scenario.to_data()

    def step(node, key):
        if isinstance(node, dict):
            return node[key]
        return next((item for item in node if item.get("name") == key), None) or node[int(key) - 1]

    reduce(step, keys, data)[last] = f"t.{suffix}"
    return oddsmith.load(data)


@pytest.mark.slow
@pytest.mark.parametrize("system", REGISTRY.names())
def test_every_table_of_every_game_comes_back(system):
    for preset in [system, *(f"{system}/{name}" for name in REGISTRY.find(system).preset_files())]:
        scenario = oddsmith.load(preset)
        for table in tables(scenario):
            for suffix in ("csv", "xlsx") if preset == system else ("tsv",):
                assert exported_and_loaded(scenario, table, suffix) == scenario, (preset, table, suffix)


class Profile(Model):
    move: int = 4
    luck: float = number(0.5, 0, 1, "a chance")


class Figurine(Model):
    name: Name | None = None
    profile: Profile = Profile()
    hits: Span = span("4+")
    damage: Dice = dice("d6")
    traits: tuple[Literal["fast", "slow"], ...] = ()
    ranges: tuple[float, ...] = (1.5,)
    spells: dict[str, int] = {}
    mount: Profile | None = None
    brave: bool = False


class Army(Model):
    units: tuple[Figurine, ...] = (Figurine(),)
    costs: dict[Name, float] = {}


class Skirmish(Scenario):
    red: Army = Army()


@pytest.fixture
def skirmish(monkeypatch):
    monkeypatch.setitem(
        REGISTRY.added,
        "skirmish",
        Simulator("skirmish", Skirmish, lambda _: Trial(), rule(lambda _: None)),
    )


PROFILES = st.fixed_dictionaries(
    {"move": st.integers(-2000, 2000), "luck": st.sampled_from([0, 0.125, 1e-7, 1])}
)
FIGURINES = st.fixed_dictionaries(
    {},
    optional={
        "profile": PROFILES,
        "hits": st.sampled_from(["3-6", "-2 to -3", "none", "3,4", 5]),
        "damage": st.sampled_from(["-d6", -3, "4d6kh3"]),
        "traits": st.lists(st.sampled_from(["fast", "slow"]), max_size=2),
        "ranges": st.lists(st.sampled_from([1.234, 1000.0]), max_size=2),
        "spells": st.dictionaries(st.sampled_from(NAMES), st.integers(0, 3), max_size=2),
        "mount": PROFILES,
        "brave": st.booleans(),
    },
)


@given(st.lists(FIGURINES, max_size=3), st.sampled_from(["csv", "tsv", "xlsx"]))
def test_any_game_s_nested_list_comes_back(skirmish, units, suffix):
    scenario = oddsmith.load({"system": "skirmish", "red": {"units": units}})
    assert exported_and_loaded(scenario, "red.units", suffix) == scenario


def test_nested_values_as_people_write_them(skirmish):
    write("u.csv", "Profile.Move;profile.luck;traits;spells.heal;brave\n6;25%;Fast, slow;2;x\n5;0,75;;;\n")
    write("c.csv", "Item,Points\nsword,1.5\n")
    units = [
        {
            "profile": {"move": 6, "luck": 0.25},
            "traits": ["fast", "slow"],
            "spells": {"heal": 2},
            "brave": True,
        },
        {"profile": {"move": 5, "luck": 0.75}},
    ]
    expected = oddsmith.load({"system": "skirmish", "red": {"units": units, "costs": {"sword": 1.5}}})
    assert oddsmith.load({"system": "skirmish", "red": {"units": "u.csv", "costs": "c.csv"}}) == expected


def test_a_value_that_was_taken_away_stays_away():
    scenario = oddsmith.load("zombies").set({"bestiary.hulk.body": None, "bestiary.hulk.hp": "3d6"})
    assert exported_and_loaded(scenario, "bestiary", "csv") == scenario


def test_the_command(command):
    assert ["bestiary", "9"] in [line.split() for line in command("export", "zombies").out.splitlines()]
    assert command("export", "zombies", "weapons", "--json").json["rows"][0]["name"] == "punch"
    command("export", "zombies", "bestiery").refused("Did you mean 'bestiary'")
    command("export", "zombies", "bestiary", "--out", "z.parquet").refused("must end in .csv")
    command("export", "zombies", "--out", "z.csv").refused("name the table")


def test_a_designers_sheet_is_not_overwritten(command):
    mine = Path(write("z.csv", "name,body,notes\nhulk,7,mine\n"))
    command("export", "zombies", "bestiary", "--out", mine).refused("--force")
    command("run", write("s.toml", 'system = "zombies"\nbestiary = "z.csv"'), "--out", mine).refused(
        "reads that"
    )
    assert "mine" in mine.read_text()
    assert command("export", "zombies", "bestiary", "--out", mine, "--force").code == 0
    assert "shambler,4,3,1,0,,1,yes" in mine.read_text()


@pytest.fixture
def oddly_named():
    with Path("z.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ([f"'{name}" if name[0] == "'" else name, 4, 3, 1, 0] for name in NAMES)
        csv.writer(file).writerows([["name", "defense", "body", "speed", "react"], *rows])
    return write("s.toml", 'system = "zombies"\nbestiary = "z.csv"\n[[scenes]]\nhorde = { "=1+1" = 2 }\n')


def test_a_zombies_name_stays_text_in_sheets(command, oddly_named):
    for suffix in ("csv", "xlsx"):
        assert command("export", oddly_named, "bestiary", "--out", f"out.{suffix}").code == 0
        assert list(oddsmith.load({"system": "zombies", "bestiary": f"out.{suffix}"}).bestiary)[9:] == NAMES
    cells = load_workbook("out.xlsx").active["A"][10:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in NAMES]
    written = [row[0] for row in csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines())][10:]
    assert written == [f"'{name}" if name[0] in "=+-@'" else name for name in NAMES]


def test_a_zombies_name_stays_text_in_the_terminal(command, oddly_named):
    for printed in (command("export", oddly_named, "bestiary").out, command("params", oddly_named).out):
        assert all(name in printed for name in NAMES)
    assert "=1+1" in command("replay", oddly_named, "--trial", 0).out


def test_a_zombies_name_stays_text_in_a_chart(oddly_named):
    vary = {"scenes.1.reinforcement": NAMES[:5]}
    figure = Figure()
    oddsmith.charts.sweep(
        oddsmith.sweep(oddly_named, vary, metric="wipe", trials=20), ax=figure.add_subplot()
    )
    figure.draw_without_rendering()
    texts = {
        text.get_text(): text for text in figure.findobj(lambda artist: hasattr(artist, "get_parse_math"))
    }
    assert set(NAMES[:5]) <= set(texts)
    assert not texts["$5 $tiff"].get_parse_math()
