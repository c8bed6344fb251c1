"""A designer's own costs, as people keep them."""

import openpyxl
import pytest

from oddsmith import BadInput
from oddsmith.io.sheets.costs import read_costs

NAMES = ["shambler", "hulk", "grave_ghoul"]
COSTS = {"shambler": 1, "hulk": 4.5, "grave_ghoul": 3}


def read(tmp_path, text):
    (tmp_path / "costs.csv").write_text(text, "utf-8")
    return read_costs(str(tmp_path / "costs.csv"), NAMES, ["defense", "body"])


@pytest.mark.parametrize(
    "text",
    [
        "name,cost\nshambler,1\nhulk,4.5\ngrave_ghoul,3\n",
        "shambler,1\nhulk,4.5\ngrave_ghoul,3",
        "Mine\n\nZombie;Hit points;Cost (pts);Notes\nShamblers;9;1;slow\nHULK;20;4,5;\nGrave Ghoul;7;3;x\n",
        "cost,name\n1 pt,shambler\n4.5 pts,hulk\n3,grave ghoul\n8.5,Total\n",
        "name,worth to me\nshambler,1\n# too dear?\nhulk,9/2\ngrave ghoul,3\nzombie dog,\n",
        "name,shambler,hulk,grave ghoul\ncost,1,4.5,3\n",
    ],
)
def test_each_way_of_keeping_them(tmp_path, text):
    assert read(tmp_path, text) == COSTS


def test_the_tab_that_has_costs_is_found(tmp_path):
    book = openpyxl.Workbook()
    for row in [("name", "defense", "body"), *((name, 4, 3) for name in NAMES)]:
        book.active.append(row)
    tab = book.create_sheet("prices")
    for row in [("name", "price"), *COSTS.items()]:
        tab.append(row)
    book.save(tmp_path / "game.xlsx")
    assert read_costs(str(tmp_path / "game.xlsx"), NAMES) == COSTS


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("name,cost\nshambler,1\nhulc,4\n", "cell A3.*Did you mean 'hulk'"),
        ("name,cost\nshambler,1\nhulk,4\nHulk,5\n", "cell A4.*given twice"),
        ("name,cost\nshambler,1\nhulk,-4\n", "cell B3.*from 0 up"),
        ("name,cost\nshambler,1\nhulk,lots\n", "cell B3.*not 'lots'"),
        ("name,old points,new points\nshambler,1,2\nhulk,4,5\n", "columns B and C"),
        ("name,defense,body\nshambler,1,2\nhulk,4,5\n", "no column is headed 'cost'"),
        ("name,defense\nshambler,4\nhulk,6\n", "no column is headed 'cost'"),
        ("name,cost\nshambler,1\n", "two or more"),
        ("name,cost\norc,1\n", "names such as shambler"),
    ],
)
def test_what_is_refused(tmp_path, text, problem):
    with pytest.raises(BadInput, match=problem):
        read(tmp_path, text)
