"""What a designer saves while `tune --write` searches is kept."""

from pathlib import Path

import pytest

import oddsmith
from oddsmith.analyses.tune.search import Tuner
from oddsmith.cli import options
from support.editions import FIRST_EDITION_LINES

FILES = {
    "fight.toml": '# Mine\nextends = "base.toml"\nmax_turns = 90\n[bestiary.shambler]\nbody = 3\n',
    "base.toml": 'system = "zombies"\nweapons = "weapons.csv"\narms = 2\n' + FIRST_EDITION_LINES,
    "weapons.csv": "name,dice\nsword,4\n",
    "balance.toml": 'title = "Mine"\n[[target]]\nname = "w"\nscenario = "fight.toml"\nmetric = "wipe"\n'
    "between = [0.5, 0.8]\n",
}
BODY = "bestiary.shambler.body"
SEARCH = "--vary", f"{BODY}=3..4", "--trials", 300, "--write"
TUNE = "tune", "fight.toml", "--target", "wipe=0.5..0.8", *SEARCH
SUITE = "tune", "--suite", *SEARCH


@pytest.fixture
def edit(command, meanwhile):
    for name, text in FILES.items():
        Path(name).write_text(text)

    def arrange(file, old, new, after=("run", Tuner)):
        assert old in FILES[file]
        meanwhile(after[0], lambda: Path(file).write_text(FILES[file].replace(old, new)), after[1])

    return arrange


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("fight.toml", "90", "80"),
        ("fight.toml", "max_turns = 90\n", ""),
        ("fight.toml", "# Mine", "# Mine, with a note"),
        ("fight.toml", "body = 3\n", "body = 3\nspeed = 2\n[bestiary.hulk]\nbody = 5\n"),
        ("fight.toml", "body = 3", "body = 4"),
        ("base.toml", "arms = 2", "arms = 3"),
        ("weapons.csv", "4", "5"),
    ],
)
@pytest.mark.parametrize("line", [TUNE, SUITE], ids=["scenario", "suite"])
def test_the_answer_goes_on_top_of_an_edit(command, edit, line, file, old, new):
    edit(file, old, new)
    result = command(*line, "fight.toml")
    assert (result.code, "wrote fight.toml" in result.err) == (0, True)
    assert f"you saved {file} during the search" in result.err
    expected = FILES | {file: FILES[file].replace(old, new)}
    expected["fight.toml"] = expected["fight.toml"].replace("body = 3", "body = 4")
    assert {path.name: path.read_text() for path in Path().iterdir()} == expected


def test_with_no_edit_there_is_no_warning(command, edit):
    edit("fight.toml", "90", "90")
    assert command(*TUNE, "fight.toml").err == "wrote fight.toml\n"


def test_an_edit_of_the_suite_is_told_of(command, edit):
    edit("balance.toml", "0.8", "0.55")
    assert "you saved balance.toml" in command(*SUITE, "fight.toml").err
    assert "0.55" in Path("balance.toml").read_text()


def test_an_edit_just_after_the_file_is_read_is_kept(command, edit):
    edit("fight.toml", "90", "80", after=("load", options))
    command(*TUNE, "fight.toml", "--set", "legs=3")
    tuned = oddsmith.load("fight.toml")
    assert (tuned.max_turns, tuned.legs, tuned.bestiary["shambler"].body) == (80, 3, 4)


def test_an_edit_is_kept_from_python_too(edit):
    edit("base.toml", "arms = 2", "arms = 3")
    oddsmith.tune("fight.toml", {"wipe": (0.5, 0.8)}, {BODY: [3, 4]}, trials=300, write="fight.toml")
    assert Path("fight.toml").read_text() == FILES["fight.toml"].replace("body = 3", "body = 4")


@pytest.mark.parametrize("new", ["body = 5", "body = ", "bdoy = 3"])
def test_an_edit_that_clashes_or_is_half_done_is_left_alone(command, edit, new):
    edit("fight.toml", "body = 3", new)
    result = command(*TUNE, "fight.toml")
    assert "The result is in fight-2.toml" in result.err
    assert Path("fight.toml").read_text() == FILES["fight.toml"].replace("body = 3", new)
    assert Path("fight-2.toml").read_text() == FILES["fight.toml"].replace("body = 3", "body = 4")


def test_a_new_scene_does_not_take_the_answer_for_another(command, meanwhile):
    scene = "[[scenes]]\nhorde = { shambler = 16 }\n"
    Path("fight.toml").write_text(f'system = "zombies"\n{scene}')
    meanwhile("run", lambda: Path("fight.toml").write_text(f'system = "zombies"\n{scene}{scene}'), Tuner)
    vary = "--vary", "scenes.1.horde.shambler=8,16", "--trials", 300
    result = command("tune", "fight.toml", "--target", "wipe=..0.1", *vary, "--write", "fight.toml")
    assert "The result is in fight-2.toml" in result.err
    assert Path("fight.toml").read_text() == f'system = "zombies"\n{scene}{scene}'


def test_a_table_that_moves_to_a_sheet_is_left_there(command, edit):
    Path("z.csv").write_text("name,body\nshambler,3\n")
    edit("fight.toml", "[bestiary.shambler]\nbody = 3", 'bestiary = "z.csv"')
    assert "The result is in fight-2.toml" in command(*TUNE, "fight.toml").err
    assert 'bestiary = "z.csv"' in Path("fight.toml").read_text()


def test_a_copy_has_the_edit_too(command, edit):
    edit("fight.toml", "90", "80")
    assert "you saved fight.toml" in command(*TUNE, "new.toml").err
    assert oddsmith.load("new.toml") == oddsmith.load("fight.toml").set({BODY: 4})


def test_the_answer_is_told_if_its_file_has_gone(command, edit, meanwhile):
    meanwhile("run", lambda: Path("fight.toml").rename("moved.toml"), Tuner)
    command(*TUNE, "fight.toml").refused(f"{BODY} = 4")


def test_a_layout_that_cannot_be_kept_is_refused_before_the_search(command, meanwhile):
    Path("fight.toml").write_text('```toml\nsystem = "zombies"\n```\n')
    meanwhile("run", lambda: pytest.fail("it searched"), Tuner)
    command(*TUNE, "fight.toml").refused("cannot keep its layout")
