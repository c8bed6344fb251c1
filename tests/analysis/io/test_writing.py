"""Every writer checks its file before the work, and loses neither that file nor its result."""

import ast
import errno
import os
import shutil
import signal
from pathlib import Path

import pytest
from PIL import Image

import oddsmith
from oddsmith import BadInput, charts, starter
from oddsmith.analyses.tune import search
from oddsmith.execution import sampling
from oddsmith.io import writing
from oddsmith.reporting import check as checking
from oddsmith.reporting import report as reporting
from support.editions import FIRST_EDITION_LINES
from support.places import TESTS
from support.suites import contents

SOURCE = Path(oddsmith.__file__).parent
RELEASED = TESTS / "released" / "files"
SUITE = (
    'title = "Mine"\n[[target]]\nname = "w"\nscenario = "zombies"\nmetric = "wipe"\nbetween = [0.1, 0.9]\n'
)
TUNE = "tune fight.toml --target wipe=0.5..0.8 --vary bestiary.shambler.body=3..4 --trials 300"
WRITERS = {
    "run zombies --trials 20 --out": ".csv",
    "run zombies --trials 21 --out": ".xlsx",
    "compare zombies --change max_turns=9 --trials 20 --out": ".parquet",
    "dice 2d6 --chart": ".png",
    "check --junit": ".xml",
    "export zombies weapons --force --out": ".csv",
    f"{TUNE} --write": ".toml",
}
each_writer = pytest.mark.parametrize(("line", "suffix"), WRITERS.items())
with_links = pytest.mark.skipif(os.name == "nt", reason="making a link takes a privilege")


@pytest.fixture(autouse=True)
def folder(command):
    Path("balance.toml").write_text(SUITE)
    Path("fight.toml").write_text(f'system = "zombies"\n{FIRST_EDITION_LINES}')


@pytest.fixture
def refused_at_once(command, meanwhile):
    def attempt(line, file, *said):
        works = [(sampling, "draw"), (oddsmith, "dice")]
        works += [(checking, "judge"), (search.Tuner, "run"), (reporting, "gather"), (starter, "propose")]
        for module, name in works:
            meanwhile(name, lambda: pytest.fail("the work was done first"), module)
        before = contents(".")
        command(*line.split(), file).refused(*said)
        assert contents(".") == before

    return attempt


def written(command, line, suffix):
    file = Path("fight.toml" if suffix == ".toml" else f"x{suffix}")
    assert command(*line.split(), file).code == 0
    return file


def lock(monkeypatch, file):
    """As Excel does on Windows."""
    for name in ("rename", "replace"):

        def move(path, to, real=getattr(Path, name)):  # noqa: B008
            if Path(to).name == file.name:
                raise PermissionError(errno.EACCES, "Access is denied")
            return real(path, to)

        monkeypatch.setattr(Path, name, move)


def test_no_other_module_writes_a_file():
    changes = {
        "write_text",
        "write_bytes",
        "touch",
        "unlink",
        "rename",
        "mkdir",
        "rmdir",
        "chmod",
        "makedirs",
    }
    changes |= {"copyfile", "copy2", "copytree", "move", "rmtree", "mkstemp", "NamedTemporaryFile"}
    savers = {"to_csv", "to_parquet", "to_excel", "to_json", "savefig"}
    found = set()
    for file in SOURCE.rglob("*.py"):
        for call in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(call, ast.Call):
                name = getattr(call.func, "attr", getattr(call.func, "id", ""))
                given = [*call.args, *(keyword.value for keyword in call.keywords if keyword.arg == "mode")]
                modes = {each.value for each in given if isinstance(each, ast.Constant)}
                if (
                    (name in changes and not (name == "rename" and (call.keywords or not call.args)))
                    or (name == "open" and modes & {"w", "wb", "a", "ab", "x", "xb", "r+", "r+b", "w+"})
                    or (name in savers and given and ast.unparse(given[0]) not in ("file", "picture", "raw"))
                ):
                    found.add(file.relative_to(SOURCE).as_posix())
    # The second drafts in a temporary folder, and the third records a game's playthrough for its tests.
    assert found == {"io/writing.py", "starter/scenarios.py", "testing.py"}


@each_writer
def test_a_read_only_file_is_refused(command, refused_at_once, line, suffix):
    file = written(command, line, suffix)
    file.chmod(0o444)
    refused_at_once(line, file, "read-only")


@each_writer
def test_a_file_that_is_open_elsewhere_is_refused(command, refused_at_once, monkeypatch, line, suffix):
    file = written(command, line, suffix)
    lock(monkeypatch, file)
    refused_at_once(line, file, "open in another program")


@pytest.mark.skipif(os.name != "nt", reason="only Windows locks an open file")
def test_a_file_that_is_really_open_is_refused(command):
    file = written(command, "dice 2d6 --out", ".csv")
    with file.open("rb"):
        command("dice", "d6", "--out", file).refused("open in another program")


EVERY_PLACE = [*WRITERS.items(), ("report --out", ""), ("init zombies", "")]


@pytest.mark.parametrize(("line", "suffix"), EVERY_PLACE)
def test_a_name_that_is_too_long_is_refused(refused_at_once, line, suffix):
    refused_at_once(line, "x" * 300 + suffix, "cannot write it")


@with_links
@pytest.mark.parametrize(("line", "suffix"), EVERY_PLACE)
def test_a_link_that_loops_is_refused(refused_at_once, line, suffix):
    Path(f"loop{suffix}").symlink_to(f"loop{suffix}")
    refused_at_once(line, f"loop{suffix}", "leads back to itself")


@pytest.mark.skipif(os.name == "nt", reason="Windows ignores a folder's mark")
@pytest.mark.parametrize(("line", "suffix"), EVERY_PLACE)
def test_a_read_only_folder_is_refused(refused_at_once, line, suffix):
    Path("kept").mkdir(0o555)
    refused_at_once(line, f"kept/x{suffix}", "cannot be written to")


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("run zombies --out", "zombies/bestiary.csv"),
        ("run zombies --out", "bestiary.xlsx"),
        ("run wills --out", "mall.parquet"),
        ("sweep zombies --vary max_turns=5,6 --out", "zombies/weapons.csv"),
        ("dice 2d6 --out", "notes.csv"),
        ("dice 2d6 --out", "notes.xlsx"),
        ("dice 2d6 --chart", "map.png"),
        ("dice 2d6 --chart", "notes.svg"),
        ("dice 2d6 --chart", "notes.pdf"),
        ("check --junit", "notes.xml"),
        (f"{TUNE} --write", "zombies/scenario.toml"),
        (f"{TUNE} --write", "notes.toml"),
    ],
)
def test_a_designers_own_file_is_refused(refused_at_once, line, file):
    shutil.copytree(RELEASED, ".", copy_function=shutil.copyfile, dirs_exist_ok=True)
    Image.new("RGB", (2, 2)).save("map.png")
    if file.startswith("notes"):
        Path(file).write_text("My notes, on the hulk\n")
    refused_at_once(line, file, "Name another file")


def test_an_exported_sheet_is_the_designers(command, refused_at_once):
    command("dice", "d6", "--out", "z.csv")
    assert command("export", "zombies", "bestiary", "--out", "z.csv", "--force").code == 0
    refused_at_once("dice d6 --out", "z.csv", "left alone")


def test_a_sheet_that_only_looks_like_a_result_is_kept(command):
    Path("x.csv").write_text("roll,effect\n1-6,dies\n")
    assert "The result is in x-2.csv" in command("dice", "d6", "--out", "x.csv").err
    assert Path("x.csv").read_text() == "roll,effect\n1-6,dies\n"
    assert len(oddsmith.read_trials("x-2.csv")) == 6


def test_a_result_that_was_edited_is_the_designers(command, refused_at_once, forget):
    file = written(command, "dice 2d6 --out", ".csv")
    file.write_text(file.read_text() + "too swingy\n")
    refused_at_once("dice 2d6 --out", file, "has been edited")
    forget()
    refused_at_once("dice 2d6 --out", file, "has been edited")


def test_a_csv_keeps_no_scenario():
    with pytest.raises(BadInput, match="CSV or TSV file keeps none"):
        oddsmith.load(oddsmith.read_trials(RELEASED / "mall.csv"))


def test_the_api_refuses_too():
    Path("x.csv").write_text("name,body\nhulk,7\n")
    Path("x.svg").write_text("<svg/>")
    before, odds = contents("."), oddsmith.dice("d6")
    with pytest.raises(BadInput, match="left alone"):
        oddsmith.write_table(odds, "x.csv")
    with pytest.raises(BadInput, match="left alone"):
        charts.save(charts.dice(odds), "x.svg")
    with pytest.raises(BadInput, match="character"):
        oddsmith.write_table(odds, "x\0.csv")
    assert contents(".") == before


@pytest.mark.parametrize(
    ("line", "suffix"),
    [*(("dice 2d6 --chart", kind) for kind in (".png", ".svg", ".pdf")), ("check --junit", ".xml")],
)
def test_a_chart_or_verdicts_replace_earlier_ones(command, line, suffix):
    file = written(command, line, suffix)
    os.utime(file, (0, 0))
    assert written(command, line, suffix).stat().st_mtime > 0
    assert list(Path().glob("x*")) == [file]


@pytest.mark.parametrize(
    ("line", "suffix", "work"),
    [
        ("dice 2d6 --out", ".csv", ("dice", oddsmith)),
        ("run zombies --trials 9 --out", ".xlsx", ("draw", sampling)),
        ("dice 2d6 --chart", ".svg", ("dice", oddsmith)),
        ("check --junit", ".xml", ("judge", checking)),
        (f"{TUNE} --write", ".toml", ("run", search.Tuner)),
    ],
)
@pytest.mark.parametrize("event", ["appears", "is locked"])
def test_the_result_is_kept_beside_a_file_that_cannot_take_it(
    command, meanwhile, monkeypatch, line, suffix, work, event
):
    file = Path(f"x{suffix}")
    happen = (lambda: file.write_text("mine")) if event == "appears" else (lambda: lock(monkeypatch, file))
    meanwhile(work[0], happen, work[1])
    result = command(*line.split(), file)
    assert f"The result is in x-2{suffix}" in result.err
    assert f"wrote x-2{suffix}" in result.err
    assert result.out
    assert Path(f"x-2{suffix}").stat().st_size
    assert file.read_text() == "mine" if event == "appears" else not file.exists()


def test_the_result_outlives_its_folder(command, meanwhile):
    Path("results").mkdir()
    meanwhile("dice", Path("results").rmdir)
    assert "The result is in x-2.csv" in command("dice", "d6", "--out", "results/x.csv").err
    assert len(oddsmith.read_trials("x-2.csv")) == 6


@each_writer
def test_a_full_disk_leaves_the_old_file(command, monkeypatch, line, suffix):
    file = written(command, line, suffix)
    before = contents(".")

    def full(descriptor):
        if os.fstat(descriptor).st_size > 1:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    command(*line.split(), file).refused("No space left")
    assert contents(".") == before


@with_links
def test_a_link_is_written_through_and_permissions_stay(command):
    Path("link.csv").symlink_to("x.csv")
    command("dice", "d6", "--out", "link.csv")
    Path("x.csv").chmod(0o640)
    command("dice", "d4", "--out", "link.csv")
    assert Path("link.csv").is_symlink()
    assert (len(oddsmith.read_trials("x.csv")), Path("x.csv").stat().st_mode & 0o777) == (4, 0o640)


@with_links
def test_a_file_is_known_under_its_other_names(refused_at_once):
    oddsmith.export("zombies", "bestiary", "z.csv")
    os.link("z.csv", "hard.csv")
    Path("soft.csv").symlink_to("z.csv")
    Path("x.png").symlink_to("x.csv")
    for name in ("hard.csv", "soft.csv"):
        refused_at_once("run zombies --set bestiary=z.csv --out", name, "reads that file")
    refused_at_once("dice d6 --out x.csv --chart", "x.png", "are one file")


def test_a_read_only_report_is_refused(command, refused_at_once):
    assert command("report", "--trials", 9).code == 0
    Path("report/index.html").chmod(0o444)
    refused_at_once("report --out", "report", "read-only")


def test_a_report_is_kept_beside_a_folder_that_was_edited_meanwhile(command, meanwhile):
    Path("report").mkdir()
    meanwhile("gather", lambda: Path("report/report.md").write_text("mine"), reporting)
    assert f"Open {Path('report-2/index.html')}" in command("report", "--trials", 9).out
    assert contents("report") == {"report.md": b"mine"}
    assert "index.html" in contents("report-2")


def test_a_file_is_drafted_in_its_own_folder_whose_permissions_it_takes(monkeypatch):
    moves, replace = [], Path.replace
    monkeypatch.setattr(Path, "replace", lambda path, to: moves.append((path, to)) or replace(path, to))
    oddsmith.report(trials=9)
    assert len(moves) > 4
    assert [move for move in moves if move[0].parent != move[1].parent] == []


@pytest.mark.parametrize("at", range(1, 4))
def test_ctrl_c_leaves_no_part_of_a_new_folder(monkeypatch, at):
    moves, replace = [], Path.replace

    def pressed(path, to):
        moves.append(replace(path, to))
        if len(moves) == at:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Path, "replace", pressed)
    files = dict.fromkeys(map(Path, ["game/a", "game/b", "game/deep/c"]), b"text")
    with pytest.raises(KeyboardInterrupt):
        writing.write_all(files, new=files)
    assert not Path("game").exists()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_init_leaves_a_file_that_appears_meanwhile(command, monkeypatch):
    Path("game").mkdir()
    monkeypatch.setattr(starter, "propose", lambda *_: (Path("game/rules.toml").write_text("mine") * [], []))
    command("init", "zombies", "game").refused("rules.toml", "Nothing was written")
    assert contents("game") == {"rules.toml": b"mine"}
