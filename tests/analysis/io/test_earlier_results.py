"""A result or a chart is replaced only if nobody has edited it, wherever it has been moved."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pyarrow.parquet
import pytest
from matplotlib import pyplot
from openpyxl import load_workbook
from PIL import Image, PngImagePlugin

import oddsmith
from support.editions import SET_FIRST_EDITION
from support.places import TESTS

TABLES = [".csv", ".tsv", ".parquet", ".xlsx"]
CHARTS = [".png", ".svg", ".pdf"]


def save(command, roll, file):
    return command("dice", roll, "--out" if Path(file).suffix in TABLES else "--chart", file)


def moved(command, suffix):
    Path("old").mkdir()
    assert save(command, "d4", f"old/x{suffix}").code == 0
    return Path("old").rename("new") / f"x{suffix}"


def replacing(old, new):
    def edit(file):
        assert old in file.read_bytes()
        file.write_bytes(file.read_bytes().replace(old, new, 1))

    return edit


def in_a_cell(tab, cell, value):
    def edit(file):
        book = load_workbook(file)
        book[tab][cell] = value
        book.save(file)

    return edit


def with_pandas(file):
    pd.read_parquet(file).assign(chance=0.5).to_parquet(file, index=False)


def with_arrow(file):
    pyarrow.parquet.write_table(pyarrow.parquet.read_table(file).slice(1), file)


def with_a_brush(file):
    """As a program that keeps a picture's notes."""
    with Image.open(file) as picture:
        notes = PngImagePlugin.PngInfo()
        for key, text in picture.text.items():
            notes.add_text(key, text)
        picture.putpixel((0, 0), (255, 0, 0, 255))
        picture.save(file, pnginfo=notes, dpi=picture.info["dpi"])


def with_matplotlib(file):
    pyplot.figure().savefig(file)
    pyplot.close()


@pytest.mark.parametrize("elsewhere", [False, True])
@pytest.mark.parametrize(
    ("suffix", "edit"),
    [
        (".csv", replacing(b"0.25", b"0.26")),
        (".csv", replacing(b"d4,4,", b"d4,0,0.5,0.5,0.5\nd4,4,")),
        (".tsv", replacing(b"d4\t2", b"mine\t2")),
        (".parquet", with_pandas),
        (".parquet", with_arrow),
        (".xlsx", in_a_cell("data", "C2", 0.26)),
        (".xlsx", in_a_cell("about", "B1", '"mine"')),
        (".svg", replacing(b"#0072b2", b"#ff0000")),
        (".pdf", replacing(b"/MediaBox [ 0", b"/MediaBox [ 9")),
        (".png", with_a_brush),
        *((suffix, with_matplotlib) for suffix in CHARTS),
    ],
)
def test_an_edit_is_never_lost(command, forget, suffix, edit, elsewhere):
    edit(file := moved(command, suffix))
    if elsewhere:
        forget()
    before = file.read_bytes()
    result = save(command, "d4", file)
    assert (result.code, "left alone" in result.err) == (2, True)
    assert file.read_bytes() == before


def test_an_edited_cell_is_kept_from_python_too(command):
    replacing(b"0.25", b"0.26")(file := moved(command, ".csv"))
    with pytest.raises(oddsmith.BadInput, match="has been edited"):
        oddsmith.write_table(oddsmith.dice("d4"), file)
    assert b"0.26" in file.read_bytes()


@pytest.mark.parametrize("suffix", TABLES)
def test_a_table_replaces_any_earlier_one_after_a_move(command, suffix):
    file = moved(command, suffix)
    for line in ("run zombies --trials 5", "exact wills clash", "dice 2d6"):
        assert command(*line.split(), "--out", file).code == 0
    assert len(oddsmith.read_trials(file)) == 11


@pytest.mark.parametrize("suffix", TABLES + CHARTS)
def test_on_another_machine(command, forget, suffix):
    """Only a text table has nothing to vouch for it there, so it takes the same result."""
    file = moved(command, suffix)
    if suffix in (".csv", ".tsv", ".svg"):  # as git checks it out on Windows
        file.write_bytes(file.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    forget()
    for roll in ["d4", "d6"] if suffix in (".csv", ".tsv") else ["d6"]:
        assert save(command, roll, file).err == f"wrote {file}\n"


@pytest.mark.parametrize("file", ["mall.csv", "mall.parquet", "mall.xlsx", "d4.png", "d4.pdf"])
def test_a_released_file_is_replaced_by_its_command(command, forget, file):
    shutil.copyfile(TESTS / "released/files" / file, file)
    forget()
    line = "run zombies/mall --trials 200 --detail --out" if "mall" in file else "dice d4 --chart"
    result = command(*line.split(), file, *SET_FIRST_EDITION * ("mall" in file))
    assert (result.code, f"wrote {file}" in result.err) == (0, True)


def test_a_released_file_with_other_rows_is_kept_and_the_result_goes_beside_it(command, forget):
    """Nothing tells it from one that a designer has edited."""
    before = Path(shutil.copyfile(TESTS / "released/files/mall.parquet", "mall.parquet")).read_bytes()
    result = command("run", "zombies/mall", "--trials", 200, "--detail", "--out", "mall.parquet")
    assert "mall-2.parquet" in result.err
    assert (Path("mall.parquet").read_bytes(), len(oddsmith.read_trials("mall-2.parquet"))) == (before, 200)


def test_a_sealed_picture_is_still_a_picture(command):
    for suffix in CHARTS:
        save(command, "d4", f"x{suffix}")
    with Image.open("x.png") as picture:
        picture.verify()
    assert ElementTree.parse("x.svg").getroot().tag.endswith("svg")
    *_, keyword, offset, end = (pdf := Path("x.pdf").read_bytes()).split()
    assert (keyword, pdf[int(offset) :][:4], end) == (b"startxref", b"xref", b"%%EOF")
