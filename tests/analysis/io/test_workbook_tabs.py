"""A workbook's other tabs are kept, or else the workbook is left alone."""

import io
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.styles import Font
from PIL import Image as pillow

import oddsmith

EXPORT = "export", "zombies", "bestiary", "--force", "--out", "book.xlsx"
RUN = "run", "zombies", "--out", "book.xlsx", "--trials"


@contextmanager
def editing():
    book = load_workbook("book.xlsx") if Path("book.xlsx").exists() else Workbook()
    yield book
    book.save("book.xlsx")


def add_notes(title="Notes"):
    with editing() as book:
        notes = book.create_sheet(title, 0)
        notes.append(["hulk", "=2*3", 0.25])
        notes["A1"].font, notes["A1"].comment = Font(bold=True), Comment("too weak", "me")
        notes["C1"].number_format = "0%"
        notes.column_dimensions["A"].width = 40
        notes.merge_cells("A3:B3")


def assert_has_notes():
    notes = load_workbook("book.xlsx")["Notes"]
    assert [cell.value for cell in notes[1]] == ["hulk", "=2*3", 0.25]
    assert (notes["A1"].font.bold, notes["A1"].comment.text) == (True, "too weak")
    assert (notes["C1"].number_format, notes.column_dimensions["A"].width) == ("0%", 40)
    assert str(notes.merged_cells) == "A3:B3"


def test_a_second_table_joins_the_first_in_a_workbook(command):
    oddsmith.export(oddsmith.load("zombies").set({"weapons.axe.dice": 9}), "weapons", "book.xlsx")
    assert command(*EXPORT, "--set", "bestiary.hulk.body=2").code == 0
    assert load_workbook("book.xlsx").sheetnames == ["weapons", "bestiary"]
    both = oddsmith.load({"system": "zombies", "weapons": "book.xlsx", "bestiary": "book.xlsx"})
    assert (both.weapons["axe"].dice, both.bestiary["hulk"].body) == (9, 2)


@pytest.mark.parametrize(
    ("first", "called", "tab", "tabs"),
    [
        ("bestiary", "bestiary", "bestiary", ["Notes", "bestiary"]),
        ("bestiary", "data", "data", ["Notes", "data"]),  # as 0.1.0 called it
        ("weapons", "data", "bestiary", ["Notes", "data", "bestiary"]),
        (None, None, "bestiary", ["Notes", "Sheet", "bestiary"]),
    ],
)
def test_export_keeps_the_other_tabs(command, first, called, tab, tabs):
    if first:
        oddsmith.export("zombies", first, "book.xlsx")
        with editing() as book:
            book[first].title = called
    add_notes()
    for body in (4, 5):
        said = command(*EXPORT, "--set", f"bestiary.hulk.body={body}").err
        assert f'bestiary = "book.xlsx#{tab}"' in said
        assert (
            oddsmith.load({"system": "zombies", "bestiary": f"book.xlsx#{tab}"}).bestiary["hulk"].body == body
        )
    assert load_workbook("book.xlsx").sheetnames == tabs
    assert_has_notes()


def test_export_leaves_no_old_row_in_its_tab(command):
    with editing() as book:
        book.active.title = "Bestiary"
        book.active["A30"] = "gone"
        book.active["B2"].number_format = "0%"
    assert command(*EXPORT).code == 0
    assert load_workbook("book.xlsx").sheetnames == ["Bestiary"]
    assert oddsmith.load({"system": "zombies", "bestiary": "book.xlsx"}) == oddsmith.load("zombies")


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_result_keeps_the_tabs_that_were_added(command, forget, elsewhere):
    command(*RUN, 9)
    add_notes()
    if elsewhere:
        forget()
    for trials in (7, 5):
        assert command(*RUN, trials).code == 0
    assert_has_notes()
    assert oddsmith.load(trials := oddsmith.read_trials("book.xlsx")) == oddsmith.load("zombies")
    assert trials.to_dict("list") == oddsmith.simulate("zombies", 5).to_dict("list")


def test_a_table_of_fractions_is_still_known_beside_a_new_tab(command):
    line = "compare", "zombies", "--change", "max_turns=3", "--trials", 30, "--out", "book.xlsx"
    command(*line)
    add_notes()
    assert "wrote book.xlsx" in command(*line).err
    assert_has_notes()


def test_a_result_with_cells_of_the_designers_is_left_alone(command):
    command(*RUN, 9)
    with editing() as book:
        book["data"]["A12"] = "=AVERAGE(A2:A10)"
    command(*RUN, 5).refused("has been edited")


def test_a_designers_own_about_tab_is_left_alone(command):
    oddsmith.write_table(pd.DataFrame(oddsmith.dice("d6").to_dict()), "book.xlsx")
    add_notes("About")
    command("dice", "d6", "--out", "book.xlsx").refused("left alone")


def add_chart(sheet):
    chart = BarChart()
    chart.add_data(Reference(sheet, 1, 1, 1, 2))
    sheet.add_chart(chart)


def add_picture(sheet):
    pillow.new("RGB", (2, 2)).save(picture := io.BytesIO(), "png")
    sheet.add_image(Image(picture))


@pytest.mark.parametrize("line", [EXPORT, (*RUN, 5)])
@pytest.mark.parametrize(("add", "said"), [(add_chart, "a chart"), (add_picture, "a picture")])
def test_a_workbook_with_what_cannot_be_kept_is_left_alone(command, line, add, said):
    command(*line)
    with editing() as book:
        add(book.active)
    before = Path("book.xlsx").read_bytes()
    command(*line).refused(f"it holds {said}")
    assert Path("book.xlsx").read_bytes() == before


def test_a_sparkline_is_not_lost(command):
    add_notes()
    extra = b'<extLst><ext uri="x"><x14:sparklineGroups xmlns:x14="x"/></ext></extLst></worksheet>'
    with zipfile.ZipFile("book.xlsx") as old:
        parts = {name: old.read(name).replace(b"</worksheet>", extra) for name in old.namelist()}
    with zipfile.ZipFile("book.xlsx", "w") as new:
        for name, part in parts.items():
            new.writestr(name, part)
    command(*EXPORT).refused("a sparkline")


def test_a_workbook_that_cannot_be_opened_is_left_alone(command):
    Path("book.xlsx").write_bytes(b"locked by a password")
    command(*EXPORT).refused("locked by a password")
    assert Path("book.xlsx").read_bytes() == b"locked by a password"


@pytest.mark.parametrize(
    ("tab", "cell", "value"),
    [
        ("about", "A30", "ask Ann"),
        ("data", "B3", "=1+1"),
        ("data", "A13", "too hard"),
        ("data", "BZ2", "odd"),
    ],
)
def test_additions_are_kept_after_the_folder_is_renamed(command, forget, tab, cell, value):
    command(*RUN, 9)
    with editing() as book:
        book[tab][cell] = value
    command(*RUN, 5).refused("left alone")
    forget()
    command(*RUN, 5).refused("left alone")
    assert load_workbook("book.xlsx")[tab][cell].value == value
