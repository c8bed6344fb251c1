"""The notebooks under notebooks/: as they are committed, and run with few trials on other scenarios."""

import ast
import re
import runpy

import nbformat
import pytest
from matplotlib import pyplot

import oddsmith
from oddsmith_sim.engine.game import simulator, systems
from oddsmith_sim.games.zombies.sheets import SCORES
from support.places import ROOT

FILES = sorted((ROOT / "notebooks").glob("*.ipynb"))
FEW_TRIALS = 100
TRIALS = re.compile(r"^TRIALS = [\d_]+", re.MULTILINE)
LOAD = re.compile(r'oddsmith\.load\("[^"]*"\)')
CHARTED = re.compile(r"oddsmith\.(charts|show|sweep|compare|rank|price|weights|rulings|story|costs)\b")
FEW_BUILDS = {"build_points": 1}
OTHERS = {
    "tour": "zombies/boss",
    "zombies-house-rules": "zombies/duel",
    "zombies-tactics": "zombies/farm",
    "morale": "morale/elves",
    "vehicles": "vehicles/acid",
    "scatter": "scatter/flamer",
    "runequest": "runequest/skirmish",
    "campaign": "campaign/rivals",
    "veterans": "veterans/guard",
    "wills": "wills/elite",
}

each_notebook = pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def read(file):
    return nbformat.read(file, as_version=4)


def shown(cell, kind):
    return [output.data[kind] for output in cell.outputs if kind in output.get("data", {})]


def assert_shows_its_results(notebook):
    for cell in code_cells(notebook):
        assert shown(cell, "image/png") or not CHARTED.search(cell.source), cell.source
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr", cell.source


def test_there_is_a_tour_and_a_notebook_for_each_game_and_the_manual_lists_them():
    own = [name for name in systems() if simulator(name).scenario.__module__.startswith("oddsmith_sim.")]
    assert {file.stem.partition("-")[0] for file in FILES} == {"tour", *own}
    manual = (ROOT / "docs" / "notebooks.md").read_text("utf-8")
    assert [file.name for file in FILES if f"(../notebooks/{file.name})" not in manual] == []


def test_together_they_are_small():
    assert sum(file.stat().st_size for file in FILES) < 4_000_000


@each_notebook
def test_it_was_committed_after_one_clean_run_from_top_to_bottom(file):
    notebook = read(file)
    nbformat.validate(notebook)
    cells = code_cells(notebook)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert_shows_its_results(notebook)
    assert sum(len(shown(cell, "image/png")) for cell in cells) >= 3
    prose = " ".join(text for cell in cells for text in shown(cell, "text/html"))
    assert re.search(r"\([-+]?[\d.]+ to [-+]?[\d.]+\)", prose), "no figure with its interval"
    assert not re.search(r"\b(nan|inf)\b", prose)


@each_notebook
def test_it_holds_nothing_of_the_machine_that_ran_it(file):
    notebook = read(file)
    assert set(notebook.metadata) == {"kernelspec", "language_info"}
    assert [cell.id for cell in notebook.cells if "execution" in cell.metadata] == []
    text = re.sub(r'"image/png": ".*"', "", file.read_text("utf-8"))
    assert re.findall(r"widget-view|site-packages|/home/|/tmp/| at 0x|Output\(\)", text) == []
    assert f"{ROOT}/" not in text


@each_notebook
def test_it_uses_the_public_api_and_its_links_lead_somewhere(file):
    notebook = read(file)
    code = "\n".join(cell.source for cell in code_cells(notebook))
    assert "oddsmith_sim" not in code and "from oddsmith." not in code
    assert set(re.findall(r"\boddsmith\.(\w+)", code)) <= set(oddsmith.__all__)
    assert "oddsmith.explore(" in code
    assert LOAD.findall(code) == LOAD.findall(code_cells(notebook)[0].source) != [], "a second scenario"
    links = re.findall(r"\]\(([^)#]+)", "\n".join(cell.source for cell in notebook.cells))
    assert [link for link in links if not (file.parent / link).exists()] == []


def run(name, source):
    """Each cell's value, and the names that the cells leave, with `source` in the first cell."""
    cells = [cell.source for cell in code_cells(read(ROOT / "notebooks" / f"{name}.ipynb"))]
    cells[0] = TRIALS.sub(f"TRIALS = {FEW_TRIALS}", LOAD.sub(lambda _: source, cells[0]))
    names, values = {}, []
    for cell in cells:
        *steps, last = map(ast.unparse, ast.parse(cell).body)
        exec("\n".join(steps), names)
        values.append(exec(last, names) if re.match(r"\w+ = ", last) else eval(last, names))
    return values, names


@pytest.mark.slow
@pytest.mark.parametrize("name", OTHERS)
def test_it_runs_on_another_scenario(name, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    values, _ = run(name, f"oddsmith.load({OTHERS[name]!r}).set({FEW_BUILDS if 'rules' in name else {}})")
    pyplot.close("all")
    assert all(value._repr_html_() for value in values if hasattr(value, "_repr_html_"))
    assert values[-1].result["trials"].min() > 0
    assert list(tmp_path.iterdir()) == []


ANN_AND_BO = [{"name": "Ann", "shoot": 3, "ranged": "bow"}, {"name": "Bo", "brawl": 3, "melee": "axe"}]


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        {"bestiary.shambler.body": 4},
        {"party": ANN_AND_BO, "scenes.1.horde": {"squishy": 5}},
        {"party_size": 6, "scenes.1.horde.shambler": 24},
    ],
    ids=["Body 4", "two", "six"],
)
def test_the_zombies_figures_follow_the_first_cell(changes):
    changes = changes | FEW_BUILDS
    fight = oddsmith.load("zombies/fight").set(changes)
    values, names = run("zombies", f"oddsmith.load('zombies/fight').set({changes!r})")
    _, summary, hordes, costs, builds, everywhere, infection, illness, rulings, panel = values

    def mean(scenario, trials, metric="wipe"):
        return pytest.approx(oddsmith.run(scenario, trials, metric=metric).loc[metric, "mean"])

    assert (
        summary.loc["wipe", "mean"] == mean(fight, FEW_TRIALS) != mean("zombies/fight", FEW_TRIALS).expected
    )
    size = names["how_many"]
    assert (fight.get(size) > 0, hordes[size].max()) == (True, 8 * fight.party_size)
    today = hordes.set_index(size).loc[fight.get(size)]
    assert today["mean"] == mean(fight, today["trials"])
    assert set(costs["option"]) == set(fight.bestiary)
    brawlers = fight.set({f"party.*.{score}": int(score == "brawl") for score in SCORES})
    for ranked, metric in ((builds, "wipe"), (everywhere[everywhere["scenario"] == "your fight"], "deaths")):
        row = ranked.set_index("option").loc["brawl 1"]
        assert row["mean"] == mean(brawlers, row["trials"], metric)
    evening, row = fight.set({"scenes": [*fight.scenes, *names["stragglers"]]}), infection.iloc[0]
    assert row["after"] == mean(evening, row["trials"], row["metric"])
    assert illness.loc[0, "mean"] == mean(evening, illness.loc[0, "trials"], "turned>0")
    assert rulings.loc[0, "before"] == mean(fight, rulings.loc[0, "trials"])
    assert panel.scenario == fight


@pytest.mark.slow
def test_refreshing_leaves_a_notebook_that_reads_with_no_kernel(monkeypatch):
    monkeypatch.delenv("MPLBACKEND")  # the kernel must choose its own, as it does for a reader
    notebook = read(ROOT / "notebooks" / "veterans.ipynb")
    settings = code_cells(notebook)[0]
    settings.source = TRIALS.sub(f"TRIALS = {FEW_TRIALS}", settings.source)

    messages = runpy.run_path(str(ROOT / "notebooks" / "refresh.py"))["execute"](notebook)

    assert [message for message in messages if "Warning" in message] == []
    assert_shows_its_results(notebook)
    assert "widget-view" not in nbformat.writes(notebook)
