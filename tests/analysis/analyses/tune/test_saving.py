"""`--write` changes only what it must, and the file reads back as the answer."""

import os
from pathlib import Path

import pytest

import oddsmith
from oddsmith.analyses import saving
from oddsmith.analyses.saving import Destination, Encounter

FIGHT = """\
# My fight.
system = "zombies"  # the game

[bestiary.Hulk]  # too tough?
Defence = 6  # thick hide
body = 5

# The first scene.
[[scenes]]
horde = { shambler = 8, hulk = 1 }  # a guess

# The end.
"""
BODY = "bestiary.hulk.body"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tuned").mkdir()
    Path("fight.toml").write_text(FIGHT)


def save(source, file, changes):
    main = Encounter(oddsmith.load(source), source)
    Destination.of(Path(file), main, [main], list(changes)).save(changes)
    assert oddsmith.load(file).to_data() == main.scenario.set(changes).to_data()
    return Path(file).read_bytes().decode()


@pytest.mark.parametrize("file", ["fight.toml", "tuned/new.toml"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_only_the_values_change(file, end):
    Path("fight.toml").write_text(FIGHT, newline=end)
    text = save("fight.toml", file, {"bestiary.hulk.defense": 4, "scenes.1.horde.shambler": "2d6"})
    assert text == FIGHT.replace("= 6", "= 4").replace("= 8", '= "2d6"').replace("\n", end)


@pytest.mark.parametrize(
    "text",
    [
        FIGHT,
        '# note\nextends = "zombies/boss"\n',
        '# note\nsystem = "zombies"\nbestiary.hulk.speed = 1  # slow\nbestiary.bloat.body = 3\n',
        'system = "zombies"\nbestiary = { hulk = { speed = 1 } }\nscenes = [{ horde = { bloat = 2 } }]\n',
        'system = "zombies"\n[bestiary.hulk]\nspeed = 1\n# note\n[rulings]\n[bestiary.bloat]\nbody = 3\n',
        '# note\nextends = "fight.toml"\n[party.1]\ncool = 3\n[party."*"]\nrun = 2\n[scenes.1]\ndistance = 4',
        '# note\nsystem = "zombies"\n[[party]]\nname = "cop"\nshoot = 1\n[[party]]\nname = "Dr. No"\n',
    ],
)
def test_any_layout_takes_new_values(text):
    Path("mine.toml").write_text(text)
    changes = {BODY: "none", "bestiary.hulk.hp": 12, "bestiary.groaner.speed": 3, "max_turns": 50}
    changes |= {"party.*.run": 3, "party.cop.cool": 4, "scenes.1.horde.chaser": 2}
    written = save("mine.toml", "tuned/mine.toml", changes)
    assert all(f"#{line.partition('#')[2]}" in written for line in text.splitlines() if "#" in line)


def test_an_item_keeps_the_position_that_the_file_calls_it_by():
    Path("mine.toml").write_text('system = "zombies"\n[party.1]\ncool = 3\n', newline="\n")
    assert save("mine.toml", "mine.toml", {"party.cop.cool": 4}).endswith("[party.1]\ncool = 4\n")


def test_new_lines_end_as_the_files_own_do():
    Path("mine.toml").write_bytes(b'system = "zombies"\r\n')
    assert (
        save("mine.toml", "mine.toml", {BODY: 4})
        == 'system = "zombies"\r\n\r\n[bestiary.hulk]\r\nbody = 4\r\n'
    )


def test_a_preset_is_extended():
    assert (
        save("zombies/boss", "a.toml", {BODY: 4}) == 'extends = "zombies/boss"\n\n[bestiary.hulk]\nbody = 4\n'
    )
    assert save("zombies", "b.toml", {"max_turns": 9}) == 'system = "zombies"\nmax_turns = 9\n'


def test_relative_paths_follow_into_another_folder():
    Path("horde.csv").write_text("name,defense,body,speed,react\nghoul,3,3,2,0\n")
    Path("mine.toml").write_text(
        'extends = "fight.toml"  # base\nbestiary = "horde.csv"  # stats\n', newline="\n"
    )
    text = save("mine.toml", "tuned/mine.toml", {"max_turns": 9})
    assert text == 'extends = "../fight.toml"  # base\nbestiary = "../horde.csv"  # stats\nmax_turns = 9\n'


def test_a_stat_from_a_sheet_goes_in_a_file_that_extends_it():
    Path("horde.csv").write_text("name,defense,body,speed,react\nghoul,3,3,2,0\n")
    Path("mine.toml").write_text('system = "zombies"\nbestiary = "horde.csv"\n')
    text = save("mine.toml", "tuned/mine.toml", {"bestiary.ghoul.body": 4})
    assert text == 'extends = "../mine.toml"\n\n[bestiary.ghoul]\nbody = 4 # overrides cell C2 of horde.csv\n'
    for path in ("bestiary.ghoul.body", BODY):
        with pytest.raises(oddsmith.BadInput, match=r"comes from a sheet.*horde\.csv"):
            save("mine.toml", "mine.toml", {path: 4})


@pytest.mark.parametrize(
    ("table", "sheet", "path"),
    [("bestiary", "name,body\nhulk,5\n", BODY), ("party", "name,cool\nann,5\n", "party.ann.cool")],
)
def test_a_cell_that_is_overridden_is_named_then_and_when_it_is_edited(caplog, table, sheet, path):
    def notes_once_saved(value, seconds):
        Path("s.csv").write_text(sheet.replace("5", value))
        os.utime("s.csv", (Path("mine.toml").stat().st_mtime + seconds,) * 2)
        caplog.clear()
        for _ in range(2):
            oddsmith.load("mine.toml")
        return caplog.messages

    Path("s.csv").write_text(sheet)
    Path("rules.toml").write_text(f'system = "zombies"\n{table} = "s.csv"\n')
    Path("mine.toml").write_text('extends = "rules.toml"\n')
    assert "= 4 # overrides cell B2 of s.csv" in save("mine.toml", "mine.toml", {path: 4})
    assert f"mine.toml sets {path}, so cell B2 of s.csv does not count" in caplog.text
    assert notes_once_saved("5", -60) == notes_once_saved("4", 60) == []
    (note,) = notes_once_saved("6", 60)
    assert f"cell B2 of s.csv does not count: mine.toml sets {path}" in note


def test_a_base_is_changed_in_place_and_not_replaced():
    Path("mine.toml").write_text('extends = "fight.toml"\nmax_turns = 9\n')
    main = Encounter(oddsmith.load("mine.toml"), "mine.toml")
    Destination.of(Path("fight.toml"), main, [main], [BODY]).save({BODY: 3})
    assert Path("fight.toml").read_text() == FIGHT.replace("body = 5", "body = 3")


def test_another_kind_of_file_is_not_replaced():
    Path("balance.toml").write_text('title = "Mine"\n')
    with pytest.raises(oddsmith.BadInput, match="is not a scenario"):
        save("fight.toml", "balance.toml", {BODY: 3})


def test_a_file_that_would_not_read_back_is_not_written(monkeypatch):
    monkeypatch.setattr(saving, "_written", lambda value: value + 1)
    with pytest.raises(oddsmith.BadInput, match="nothing was written"):
        save("fight.toml", "fight.toml", {BODY: 3})
    assert Path("fight.toml").read_text() == FIGHT
    assert sorted(path.name for path in Path().iterdir()) == ["fight.toml", "tuned"]


def test_the_command_saves_what_was_set_too(command, heist):
    Path("job.toml").write_text('# The job.\nsystem = "heist"\nlock = 0.0  # easy\n')
    arguments = "--set", "lock=0.4", "--target", "win=0.65..0.7", "--vary", "crew.ace.skill"
    assert "wrote job.toml" in command("tune", "job.toml", *arguments, "--write", "job.toml").err
    assert oddsmith.load("job.toml") == heist.set({"lock": 0.4, "crew.ace.skill": 8})
    assert "lock = 0.4  # easy" in Path("job.toml").read_text()
