"""On a designer's own game, which names nothing, no answer has a path, a column's name or jargon."""

import re
from pathlib import Path

import pandas as pd
import pytest
from matplotlib import pyplot

import oddsmith
from oddsmith import charts
from oddsmith.analyses.definition import definition_of
from oddsmith_sim.engine import register
from support.arena import pit
from support.cards import STALL
from support.plain_words import codes_in, texts_of
from support.tug import TUG

JARGON = r"95%|interval|\b(?:mean|tier|standing|true|false|dominated)\b(?! (?:figure|average))|[<>]=? \d"
ASKED = {
    "run": {"metric": ["coin1_heads", "cost>3"]},
    "compare": {"change": {"foes.imp.might": 3, "rulings.banners": True, "band.ogre": 1}},
    "sweep": {
        "vary": {"rulings.night": None, "band.imp": "8..9", "stalls": [False]},
        "metric": "coin1_heads",
    },
    "weights": {"only": ["foes", "band", "assumed"], "metric": "gold>=7 or lost"},
    "rulings": {},
    "rank": {"family": "kits", "metric": "not coin1_heads"},
    "price": {"add": "band.ogre", "in_": "band.imp"},
    "tune": {"targets": "lost=55%..85%", "vary": ["rulings.night", "band.imp"]},
    "playtests": {"sheet": pd.DataFrame({"lost": [True] * 12, "coin1_heads": [True, False] * 6})},
}


@pytest.mark.parametrize("name", ASKED)
def test_an_answer_is_in_plain_words(raid, name):
    assert faults_in(name, raid, **ASKED[name], trials=400) == []


@pytest.mark.slow
def test_so_are_a_story_a_tactic_and_points():
    tug, stall = (oddsmith.load(register(each).name) for each in (TUG, STALL))
    assert faults_in("story", tug, trials=300, metric="pulls < 20") == []
    assert faults_in("tactics", stall, effort=0.02, trials=400) == []
    assert faults_in("costs", pit("Counted"), forces=60, trials=30) == []
    assert faults_in("budget", pit("Counted"), forces=60, trials=30) == []


def faults_in(name, scenario, **arguments):
    result = definition_of(name).work(scenario, **arguments)
    texts = [
        result.heading(),
        *result.prose(),
        result.footnote(),
        result.closing(),
        *texts_of(result.chart()),
    ]
    pyplot.close()
    for table in result.tables(everything=True):
        typed = [place for place, heading in enumerate(table.header) if "to type" in heading]
        texts += [
            cell for row in (table.header, *table.rows) for at, cell in enumerate(row) if at not in typed
        ]
    text = "\n".join(texts)
    return codes_in(text, scenario) + re.findall(JARGON, text)


def test_the_finder_finds_what_it_should(raid):
    text = (
        "One more band.ogre moves coin1_heads. Try --set band.imp=3, or `oddsmith run --metric coin2_heads`."
    )
    assert codes_in(text, raid) == ["band.ogre", "coin1_heads"]


def test_a_price_is_answered_in_words_first(raid):
    finding = oddsmith.price(raid, "band.ogre", "band.imp", trials=3000).attrs["findings"][0]
    assert re.match(r"One ogre is worth about (three|four) imps\. The figure is 3\.", finding)


def test_the_chart_of_a_comparison_plots_the_figures_of_its_sentence(raid):
    frame = oddsmith.compare(raid, change={"wall": 5}, trials=500, skip_readings=True)
    panel = charts.compare(frame)
    assert [bar.get_width() for bar in panel.patches] == list(frame.loc[0, ["before", "after"]])
    quoted = re.search(r"from (\S+) to (\S+), a change of (.*)\.", frame.attrs["findings"][0]).groups()
    assert {*quoted[:2], f"rises: {quoted[2]}"} <= set(texts_of(panel))
    pyplot.close()


def test_a_ranking_says_who_chooses_and_what_the_best_have_in_common():
    assert (
        oddsmith.rank("zombies", "zombies", who="1", trials=5)
        .attrs["title"]
        .startswith("Zombies for scene 1,")
    )
    few_points = oddsmith.load("zombies").set({"build_points": 3})
    findings = oddsmith.rank(few_points, "builds", trials=300).attrs["findings"]
    assert findings[0].startswith("The stat that counts most is every PC's Brawl: on average the best 3 have")


def test_tune_names_the_cell_to_edit(command, raid):
    Path("foes.csv").write_text("name,might\nogre,7\nimp,2\n")
    Path("mine.toml").write_text('system = "raid"\nfoes = "foes.csv"\n')
    said = command("tune", "mine.toml", "--target", "lost=55%..65%", "--vary", "foes.imp.might").out
    assert "To keep it, type 4 in cell B3 of foes.csv." in said


def test_run_points_out_a_setting_that_no_trial_feels(command, raid):
    done = command("run", "raid", "--set", "wall=2", "--set", "armour=6", "--trials", 1000)
    assert done.err.count("note:") == 1
    assert "note: changing wall made no difference in any of 1,000 raids." in done.err


def test_run_sets_aside_what_never_came_up(command, raid):
    assert "Never came up: ruined and stalled." in command("run", "raid", "--trials", 100).out
    assert "Never came up" not in command("run", "raid", "--trials", 100, "--all").out
