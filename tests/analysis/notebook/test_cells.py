"""What a designer sees under a notebook's cells, from one real kernel."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

import oddsmith
from support import toys
from support.places import ROOT

CRAPS = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "own-game.md").read_text("utf-8"), re.DOTALL)[1]
WINS = "[float(oddsmith.run(each, 200).loc['win', 'mean']) for each in ({})]"
PLAY = "@rule\ndef play(game: Round) -> None:\n    {}"
CELLS = {
    "craps": f"import oddsmith\n{CRAPS}",
    "pasted": "loaded = oddsmith.load('craps')\n" + WINS.format("'craps', CRAPS"),
    "new play": PLAY.format("game.win = throw(game) > 1"),
    "played anew": WINS.format("'craps', CRAPS, loaded"),
    "variant": PLAY.format("throw(game)") + "\nOTHER = Simulator('other', Craps, Round, play)",
    "both": WINS.format("'craps', 'other'"),
    "bad play": PLAY.format("game.win = 1 / game.throws > 0"),
    "in a rule": "oddsmith.run('other', 10)",
    "new class": "class Craps(Scenario):\n    loser: int = 5",
    "old holder": "oddsmith.load('craps').loser",
    "name": "oddsmith.run('zombeis')",
    "keyword": "oddsmith.run('wills', trails=5)",
    "in place": "battle = oddsmith.load('wills')\nbattle.max_turns = 3",
    "not ours": "def half(n):\n    return n / 0\nhalf(1)",
    "answer": "from oddsmith.execution import progress\nprogress.QUIET_SECONDS = -1\n"
    "oddsmith.sweep(battle, {'red.units': [3, 4]}, trials=5)",
}


@pytest.fixture(scope="module")
def shown():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS.values()])
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MPLBACKEND")
        patch.setenv("ODDSMITH_UNCOMPILED", "1")
        NotebookClient(notebook, allow_errors=True).execute()
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


def value(outputs):
    return eval(outputs[-1].data["text/plain"])


def error(outputs):
    return re.sub(r"\x1b\[[\d;]*m", "", "\n".join(outputs[-1].traceback))


@pytest.mark.slow
def test_a_pasted_game_runs_and_follows_later_cells_and_mistakes_are_short(shown):
    assert shown["craps"] == []
    assert value(shown["pasted"]) == pytest.approx([244 / 495] * 2, abs=0.12)
    assert value(shown["played anew"]) == [1, 1, 1]
    assert value(shown["both"]) == [1, 0]
    assert value(shown["old holder"]) == 5

    for name, words in {
        "in a rule": "cell [7], line 3",
        "name": "Did you mean 'zombies'?",
        "keyword": "Did you mean 'trials'?",
        "in place": "line 2:  battle.max_turns = 3",
    }.items():
        assert words in error(shown[name]) and len(error(shown[name]).splitlines()) <= 3
    assert "Traceback" in error(shown["not ours"])

    *bars, answer, chart, figures = (output.data for output in shown["answer"])
    assert bars and all(bar == {"text/plain": ""} for bar in bars)
    assert "<li>" in answer["text/html"] and "image/png" in chart and "<details>" in figures["text/html"]


def test_a_class_that_is_defined_again_is_named_as_the_reason_for_plain_python(tmp_path, caplog):
    file, _ = toys.write(tmp_path)
    again = "class Rules(Scenario):\n    size: int = 5\nTOY ="
    file.write_text(file.read_text("utf-8").replace("TOY =", again), "utf-8")
    oddsmith.load_plugin(file)
    oddsmith.run("toy", 2)
    assert "Rules was defined again, but Game holds the old one. Define Game again after it." in caplog.text


def test_a_story_says_how_to_replay_in_python():
    html = oddsmith.story("zombies/duel", 20, seed=3)._repr_html_()
    assert "oddsmith.replay(scenario, trial=NUMBER, seed=3)" in html and "--trial" not in html


def test_params_shows_every_row_and_can_be_searched():
    everything, hulk = oddsmith.params("zombies"), oddsmith.params("zombies", "the hulk's")
    html = everything._repr_html_()
    assert [path for path in everything["path"] if f">{path}<" not in html] == []
    assert "the hulk&#x27;s Body" in html and html.count("<details>") > 3
    assert set(hulk["path"].str.rpartition(".")[0]) == {"bestiary.hulk"}
    assert "<details>" not in hulk._repr_html_()
    with pytest.raises(oddsmith.BadInput, match="holds 'dragon'"):
        oddsmith.params("zombies", "dragon")
