"""Every game's views answer their questions in words."""

import ast
import re

import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.text import Text

import oddsmith
from oddsmith.analyses.exact import ExactTable
from oddsmith.analyses.show import Shown
from oddsmith.analyses.study import study_of
from support.places import ROOT
from support.plain_words import codes_in, texts_of


def views_of(system):
    return study_of(oddsmith.load(system).simulator).views


GAMES = [name for name in oddsmith.presets()["scenario"] if "/" not in name]
VIEWS = [(system, view) for system in GAMES for view in views_of(system)]
ESTIMATE = re.compile(r"([-+]?[\d.]+)(?:%| points)? \(([-+]?[\d.]+) to ([-+]?[\d.]+)\)")


def findings(scenario, view, trials=None, **changes):
    """The game's own, without the sentence on time-outs that `show` adds."""
    found = oddsmith.show(oddsmith.load(scenario).set(changes), view, trials).attrs["findings"]
    return [sentence for sentence in found if "neither a win nor a loss" not in sentence]


def assert_well_formed(found):
    assert 1 <= len(found) <= 5
    for sentence in found:
        assert re.fullmatch(r"[A-Z\d].*[^.]\.", sentence), sentence
        assert not re.search(r"\b(nan|inf)\b| None|_|  ", sentence), sentence
        for mean, low, high in ESTIMATE.findall(sentence):
            assert float(low) <= float(mean) <= float(high), sentence


def assert_plain(texts, scenario):
    text = "\n".join(texts)
    assert codes_in(text, scenario) == []
    assert re.findall(r".*(?:_|95% interval|\b(?:mean|True|False|nan)\b).*", text) == []


def texts_in(result):
    (table,) = result.tables(everything=True)
    assert not {"low", "high", "capped", "metric", "x", "y"} & set(table.header)
    return [result.title, *table.header, *(cell for row in table.rows for cell in row)]


def assert_first_figure_is(sentence, row, scale=100):
    """The mean is rounded to the nearest, and the ends outwards."""
    figures = ESTIMATE.search(sentence).groups()
    step = 10 ** -len(figures[0].partition(".")[2])
    mean, low, high = map(float, figures)
    assert mean == pytest.approx(scale * row["mean"], abs=0.51 * step)
    assert low <= scale * row["low"] < low + step
    assert high - step < scale * row["high"] <= high


def test_every_game_but_zombies_has_views():
    assert {system for system, _ in VIEWS} == set(GAMES) - {"zombies"}


def test_the_studies_use_nothing_of_ours_but_the_public_views():
    folder = ROOT / "analysis" / "oddsmith" / "studies"
    used = set()
    for file in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level > len(file.relative_to(folder).parts):
                used |= {node.module or alias.name for alias in node.names}
            elif isinstance(node, ast.Import | ast.ImportFrom):
                assert not re.search(r"\boddsmith\b", ast.unparse(node)), file
    assert used == {"views"}


@pytest.mark.parametrize("trials", [pytest.param(1, marks=pytest.mark.slow), 60])
@pytest.mark.parametrize(("system", "view"), VIEWS)
def test_every_view_words_its_answer(system, view, trials):
    scenario = oddsmith.load(system)
    shown = Shown.of(oddsmith.show(scenario, view, trials))
    assert_well_formed([told for told in shown.findings if "neither a win nor a loss" not in told])
    assert_plain([*shown.findings, *texts_in(shown)], scenario)
    assert int(trials > 1) <= len(shown.tables(everything=True)[0].rows) <= 25


@pytest.mark.parametrize("system", [name for name in GAMES if name != "zombies"])
def test_every_exact_table_is_in_plain_words(system):
    scenario = oddsmith.load(system)
    tables = map(ExactTable.of, oddsmith.exact(scenario).values())
    assert_plain([text for table in tables for text in texts_in(table)], scenario)


@pytest.mark.parametrize(
    ("scenario", "view"),
    [
        ("wills", "outnumbered"),
        ("veterans", "survival"),
        ("campaign", "spies"),
        ("vehicles", "cliffs"),
        ("runequest/champion", "champion"),
    ],
)
def test_the_table_and_the_chart_have_the_figure_that_is_quoted(scenario, view):
    frame = oddsmith.show(scenario, view, 200)
    figure = ESTIMATE.search(" ".join(frame.attrs["findings"]))[1]
    chart = oddsmith.charts.show(frame)
    for texts in (texts_in(Shown.of(frame)), [text.get_text() for text in chart.texts]):
        assert figure in re.findall(r"[-+]?\d[\d.]*", " ".join(texts))
    pyplot.close(chart.figure)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "changes"),
    [
        ("campaign", {"players": 2, "rounds": 1}),
        ("veterans", {"battles": 1, "base_elite": 4}),
        ("wills", {"blue.units": 1}),
        ("vehicles", {"vehicle.armor": 0, "weapon.power": 1000}),
        ("vehicles", {"vehicle.armor": 1000, "weapon.power": 0}),
        ("morale", {"max_turns": 1}),
        ("runequest", {"blue.armor": 100, "red.magic_points": 0}),
    ],
)
def test_so_it_does_at_the_edges_of_its_game(system, changes):
    for view in views_of(system):
        assert_well_formed(findings(system, view, 40, **changes))


@pytest.mark.parametrize(
    ("system", "view", "doubt"),
    [
        ("campaign", "snowball", "Too close to call"),
        ("campaign", "underdogs", "Too close to call"),
        ("campaign", "prizes", "No territory is proven"),
        ("campaign", "spies", "No change was seen, so these trials cannot tell"),
        ("morale", "fate", "No Fate event is proven"),
        ("runequest", "worth", "No gain of one point is proven"),
        ("runequest", "champion", "Red's champion may be an even match"),
        ("wills", "score", "Too close to call"),
    ],
)
def test_two_trials_settle_nothing(system, view, doubt):
    assert findings(system, view, 2)[0].startswith(doubt)


FIGURE = {"figures": 2, "skill": 1000, "armor": 100, "magic_points": 0, "dodge": 1000}
FIGURE |= {"commander": {}, "specialists": [{}]}
TABLES = {
    "$5 $tiff": {"glance": "3+", "explosion": "0", "damage": "..-1, 1..2"},
    "inert": {"glance": "..500, 501+"},
}
GAS = {"kind": "gas", "acidic": 1000, "power": 1000, "aim": 100}
ODD = [
    ("campaign", {"players": 2, "rounds": 1, "assumed.use_spies": [False, True], "assumed.early_round": 1}),
    ("campaign", {"joins": [5, 1, 1, 12], "underdogs": False, "head_start.player": 4}),
    ("wills", {}),
    ("wills", {"red.units": 1, "blue.units": 1, "red.morale": 4, "max_turns": 1}),
    ("veterans", {}),
    ("veterans", {"battles": 500, "models": 1, "base_elite": 4}),
    ("runequest/skirmish", {}),
    ("morale/fate", {}),
    ({"system": "runequest", "red": FIGURE, "blue": FIGURE}, {}),
    ("scatter", {"weapon.pattern": "strafe", "level": 6}),
    ("scatter", {"weapon.pattern": "template", "friends.offset": [3, 3], "target.speed": 0, "max_level": 0}),
    ("vehicles", {}),
    ("vehicles", {"table": "$5 $tiff", "tables": TABLES, "weapon": GAS, "vehicle.armor": 0}),
]


@pytest.mark.slow
@pytest.mark.parametrize(("system", "changes"), ODD)
def test_every_view_is_drawn(system, changes):
    scenario = oddsmith.load(system).set(changes)
    for view in views_of(scenario):
        frame = oddsmith.show(scenario, view, 40)
        if "mean" in frame and view != "spells":  # a spell that nobody casts has no figure
            assert ((frame["low"] <= frame["mean"]) & (frame["mean"] <= frame["high"])).all(), view
        figure = oddsmith.charts.show(frame).figure
        assert_plain([*texts_of(figure), *texts_in(Shown.of(frame))], scenario)
        drawn = [ax for ax in figure.axes if ax.axison and ax.get_xlabel()]
        assert drawn and (view == "spells" or any(ax.has_data() for ax in drawn)), view
        assert system != "vehicles" or "armour" in drawn[0].get_xlabel(), view
        pyplot.close(figure)


@pytest.mark.parametrize(
    ("system", "view"), [("vehicles", "results"), ("scatter", "map"), ("wills", "score")]
)
def test_a_saved_view_is_drawn_whole_on_the_users_own_axes(system, view, tmp_path):
    frame = oddsmith.show(system, view, 40)
    oddsmith.write_table(frame, tmp_path / "view.parquet")
    figure, (ax, other) = pyplot.subplots(2, figsize=(9, 9))
    assert oddsmith.charts.show(pd.read_parquet(tmp_path / "view.parquet"), ax=ax) is ax
    figure.draw_without_rendering()
    texts = " ".join(" ".join(text.get_text().split()) for text in figure.findobj(Text))
    assert frame.attrs["title"] in texts
    assert ("These chances are exact." if system == "vehicles" else frame.attrs["findings"][-1]) in texts
    assert not other.has_data() and not figure.texts
    pyplot.close(figure)


def test_a_view_finds_what_compare_finds_on_the_same_trials():
    row = oddsmith.show("runequest", "worth", 3000).set_index("change").loc["armour value +1"]
    duel = oddsmith.load("runequest")
    compared = oddsmith.compare(duel, duel.set({"red.armor": 8}), metric="red_wins", trials=3000).iloc[0]
    assert list(row[["mean", "low", "high"]]) == pytest.approx(list(compared[["difference", "low", "high"]]))
    assert row["verdict"] == compared["verdict"] == "rises"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "view", "changes"),
    [
        ("runequest", "worth", {"max_rounds": 1}),
        ("runequest", "gap", {"max_rounds": 1}),
        ("runequest", "spells", {"max_rounds": 1}),
        ("runequest", "champion", {"max_rounds": 1}),
        ("morale", "fate", {"max_turns": 2}),
        ("wills", "score", {"assumed.kill_chance": 0}),
        ("wills", "outnumbered", {"assumed.kill_chance": 0}),
        ("vehicles", "shots", {"vehicle.armor": 30}),
    ],
)
def test_a_mean_that_is_only_the_cap_is_not_quoted(system, view, changes):
    told = " ".join(findings(system, view, 100, **changes))
    assert re.search(r"timed? out", told)
    assert not ESTIMATE.search(told)


@pytest.mark.parametrize(
    ("system", "view", "ours"),
    [
        ("morale", "routs", "being spent (assumed)"),
        ("morale", "routs", "half strength (assumed)"),
        ("morale/column", "timeline", "being spent (assumed)"),
        ("wills", "score", "Assumed, since the rules do not say: how an army rolls"),
        ("veterans", "survival", "Assumed, since the rules do not say: that a hero falls in 30%"),
    ],
)
def test_what_is_ours_is_marked_in_the_finding_and_the_chart(system, view, ours):
    frame = oddsmith.show(system, view, 100)
    assert re.search(r"Assumed, since|that we assumed", " ".join(frame.attrs["findings"]))
    figure = oddsmith.charts.show(frame).figure
    figure.draw_without_rendering()
    assert any(ours in text.get_text() for text in figure.findobj(Text))
    pyplot.close(figure)


def test_a_heros_survival_is_quoted_from_the_frame():
    frame = oddsmith.show("veterans", "survival", 2000)
    assert_first_figure_is(frame.attrs["findings"][1], frame.set_index("battles").loc[10])


def test_the_hits_quoted_are_those_of_the_scenario_itself():
    trials = oddsmith.simulate("scatter/danger-close", 500)
    quoted = ESTIMATE.findall(findings("scatter/danger-close", "hits", 500)[0])
    means = trials[["models_hit", "friends_hit"]].mean().tolist()
    assert [float(mean) for mean, _, _ in quoted] == pytest.approx(means, abs=0.051)


def test_most_routs_start_with_a_spent_unit_and_the_finding_says_so(command):
    shown = command("show", "morale/mirror", "routs", "--trials", 3000, "--json").json
    first, row = shown["findings"][0], shown["rows"][0]
    assert first.startswith("Being spent (assumed) most often starts")
    assert (row["check"], row["ours"]) == ("spent", True)
    assert_first_figure_is(first, row)


def test_the_snipers_chance_is_exact():
    chance = oddsmith.exact("vehicles/sniper", "sniper").set_index("armor")["aim_7"][12]
    shown = Shown.of(oddsmith.show("vehicles/sniper", "sniper"))
    assert shown.findings[0] == f"A shot kills {chance:.1%} of the time, with aim 7 against armour 12."
    (table,) = shown.tables(everything=False)
    assert {row[0]: row[table.header.index("aim 7")] for row in table.rows}["12"] == f"{chance:.1%}"


def test_the_widths_name_the_widest_table():
    assert findings("vehicles", "results")[0] == (
        "Table v2 is the least all-or-nothing: the width is 6 for v1 and 11 for v2."
    )
