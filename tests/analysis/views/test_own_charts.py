"""The example of docs/own-charts.md, run from the page's own text, and mistakes in it."""

import json
import re
import shlex
from pathlib import Path

import cloudpickle
import pytest

import oddsmith
from support.places import ROOT

PAGE, TUTORIAL = ((ROOT / "docs" / name).read_text("utf-8") for name in ("own-charts.md", "own-game.md"))


def block(kind, page=PAGE):
    return re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1]


GAME = "".join(block("python", TUTORIAL).splitlines(keepends=True)[:-1]) + block("python")


@pytest.fixture(autouse=True)
def craps(command):
    Path("craps.py").write_text(GAME)


def edit(old, new):
    assert GAME.count(old) == 1
    Path("craps.py").write_text(GAME.replace(old, new))


@pytest.mark.parametrize("shown", block("console").split("$ ")[1:], ids=["exact", "show"])
def test_each_command_prints_what_the_page_shows(command, shown):
    line, output = shown.split("\n", 1)
    result = command(*shlex.split(line)[1:])
    assert (result.code, result.out.split()) == (0, output.split()), result.err
    assert "--chart" not in line or Path("losers.png").stat().st_size > 10_000


def test_the_view_agrees_with_the_exact_table():
    oddsmith.load_plugin("craps.py")
    for row in oddsmith.show("craps", "losers", 20_000).itertuples():
        points = oddsmith.exact(oddsmith.load("craps").set({"loser": row.loser}), "points")
        wins = (8 + ((6 - abs(points["point"] - 7)) * points["made"]).sum()) / 36
        assert abs(row.mean - wins) < row.high - row.low < 0.015


def test_the_sections_are_in_the_report(command):
    Path("balance.toml").write_text(block("toml"))
    result = command("report", "--plugin", "craps.py")
    assert result.code == 0, result.err
    page = Path("report/index.html").read_text("utf-8")
    for text in (
        "The chance of making each point",
        "33.33%",
        "is hardest on the shooter",
        "show craps losers",
    ):
        assert text in page
    assert page.count("<img") == 2


def test_a_plain_frame_is_an_exact_table_too(command):
    edit(
        'return {"points": exact_table("The chance of making each point", rows, chances=["made"])}',
        "import pandas; table = pandas.DataFrame(rows)\n"
        '    table.attrs = {"title": "Plain", "chances": ["made"]}\n'
        '    return {"points": table}',
    )
    shown = command("exact", "craps", "--plugin", "craps.py").out
    assert "points: Plain" in shown and "33.33%" in shown


def test_what_is_set_in_the_class_is_in_the_result_and_can_be_saved():
    edit("    own: int\n", '    own: int\n    ours = "fair dice"\n    chances = ["loser"]\n')
    Path("craps.py").write_text(
        Path("craps.py").read_text().replace("own=rules.loser", "own=frame.loser.max()")
    )
    oddsmith.load_plugin("craps.py")
    facts = json.loads(json.dumps(oddsmith.show("craps", "losers", 50).attrs))
    assert facts["findings"][-1] == "Assumed, since the rules do not say: fair dice."
    assert (facts["chances"], facts["drawn_with"]["own"]) == (["loser", "mean", "low", "high"], 12)


def test_a_view_can_travel_to_a_cluster_with_its_game():
    names = {"__name__": "__main__"}
    exec("from oddsmith import View\nclass Own(View):\n    title = 'Mine'\n    own: int", names)
    view = cloudpickle.loads(cloudpickle.dumps(names["Own"]))(None, own=3)
    assert (view.title, view.own) == ("Mine", 3)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('{"losers": Losers}', '{"losers": tables}', "must be a subclass of oddsmith.View"),
        ("def draw(", "def plot(", "needs a method `draw`"),
        ("    @classmethod\n", "", "needs @classmethod"),
        ("return cls(", "cls(", "must end with `return cls(frame, findings)`"),
        ("own=rules.loser", "own=rules", "Losers.own must hold only numbers"),
        ("lab.estimate(variants,", "lab.estimate([rules],", "as a dict of scenarios"),
        ('by="loser"', 'by=["loser", "other"]', "must be a tuple"),
        ("loser=rules.loser)\n        named", "loser=1)\n        named", "needs one row, but 0 have"),
        ('lab.label("win")', 'lab.label("wins")', "Did you mean 'win'"),
        ("row['loser']", "row['looser']", "craps.py, line"),
        (
            "    def draw(",
            "    def tabulate(self):\n        return 3\n\n    def draw(",
            "must return a DataFrame",
        ),
        ("ax.legend()", "ax.legends()", "craps.py, line"),
    ],
)
def test_a_mistake_in_a_view_is_one_clear_error(command, old, new, told):
    edit(old, new)
    result = command("show", "craps", "losers", "--plugin", "craps.py", "--trials", 20, "--chart", "a.png")
    assert (result.code, result.err.count("error: ")) == (2, 1) and told in result.err, result.err


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('return {"points": exact', 'return {"points": rows}, {"x": exact', "must return tables by name"),
        ("ways(rules.loser)", "ways(rules.looser)", "craps.py, line"),
    ],
)
def test_so_is_one_in_an_exact_table(command, old, new, told):
    edit(old, new)
    command("exact", "craps", "--plugin", "craps.py").refused(told)
