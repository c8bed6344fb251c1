"""Where a value comes from, and that the edit which is advised changes it."""

import pytest

from oddsmith.io.sources import Sources


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "bestiary.csv").write_text("name,defense,body,speed,react\nshambler,4,3,1,0\nhulk,6,6,2,1\n")
    (tmp_path / "rules.toml").write_text('system = "zombies"\nbestiary = "bestiary.csv"\nrest_hp = 2\n')
    (tmp_path / "scenario.toml").write_text(
        'extends = "rules.toml"\n\n[bestiary.hulk]\nspeed = 3\n\n[party.2]\nrun = 1\n\n'
        "[[scenes]]\nhorde = { hulk = 2 }\n"
    )
    return tmp_path


@pytest.mark.parametrize(
    ("path", "value", "edit"),
    [
        ("bestiary.hulk.body", 4, "type 4 in cell C3 of bestiary.csv"),
        ("bestiary.hulk.body", None, "type none in cell C3 of bestiary.csv"),
        ("bestiary.hulk.speed", 4, "make it speed = 4 in line 4 of scenario.toml"),
        ("rest_hp", "1d3", 'make it rest_hp = "1d3" in line 3 of rules.toml'),
        ("party.biker.run", 3, "make it run = 3 in line 7 of scenario.toml"),
        ("scenes.1.horde.hulk", 1, "make it hulk = 1 in line 10 of scenario.toml"),
        ("scenes.1.distance", 9, "add distance = 9 to the table that begins at line 9 of scenario.toml"),
        ("rulings.guns_in_melee", False, "add guns_in_melee = false under [rulings] in scenario.toml"),
        ("arms", 3, "add arms = 3 at the top of scenario.toml"),
    ],
)
def test_the_file_or_cell_that_counts_is_named(folder, path, value, edit):
    (spot,) = Sources("scenario.toml", folder).of(path)
    assert spot.edit(value) == edit


def test_a_preset_has_nothing_to_edit():
    spots = Sources("zombies/mall").of("party.*.cool")
    assert len(spots) == 4
    assert {spot.edit(2) for spot in spots} == {""}
