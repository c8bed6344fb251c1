"""An analysis is one file and its registration. The file here is the one in docs/architecture.md."""

import inspect
import json
import pickle
import re
import sys
from pathlib import Path

import pandas as pd
import pytest

import oddsmith
from oddsmith import analyses, cli
from oddsmith.analyses.definition import definition_of
from support.places import ROOT
from support.suites import target, write_suite

(CODE,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.DOTALL)
BODY = "bestiary.shambler.body"


@pytest.fixture
def nudge(monkeypatch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analyses")
    (folder / "nudge.py").write_text(CODE, "utf-8")
    monkeypatch.setattr(analyses, "__path__", [*analyses.__path__, str(folder)])
    monkeypatch.setitem(analyses.ANALYSES, "nudge", "nudge")
    monkeypatch.setattr(cli, "COMMANDS", {**cli.COMMANDS, "nudge": "analyses:nudge"})
    definition_of("nudge")
    yield sys.modules["oddsmith.analyses.nudge"].nudge
    del sys.modules["oddsmith.analyses.nudge"]


def test_it_is_a_command(nudge, command):
    assert "The number to move." in command("nudge", "--help").out
    line = "nudge", "zombies", "--path", BODY, "--trials", 2000, "--seed", 3
    result = command(*line, "--out", "rows.csv", "--chart", "chart.png")
    assert result.out.startswith("What the shambler's Body does to the chance of being wiped out\n")
    assert "A step up, it goes from" in result.out and "2,000 fights each, seed 3" in result.out
    assert list(pd.read_csv("rows.csv")["verdict"]) == ["falls", "rises"]
    assert Path("chart.png").stat().st_size > 5000
    frame = nudge("zombies", BODY, trials=2000, seed=3)
    assert [row["difference"] for row in command(*line, "--json").json["rows"]] == list(frame["difference"])
    command("nudge", "zombies").refused("--path is missing")


def test_it_is_a_section_of_a_suite_and_a_part_of_the_report(nudge, command):
    write_suite(
        target(), sections=[{"kind": "nudge", "scenario": "zombies", "path": "bestiary.shambler.bdy"}]
    )
    command("check").refused("section 1: path", "Did you mean 'body'?")
    write_suite(target(), sections=[{"kind": "nudge", "scenario": "zombies", "path": BODY, "trials": 500}])
    assert command("report").code == 0
    (section,) = json.loads(Path("report/results.json").read_text("utf-8"))["sections"]
    assert section["command"] == f"oddsmith nudge zombies --path {BODY} --trials 500 --chart chart.png"
    assert section["findings"][0] in command(*section["command"].split()[1:]).out
    assert "| up |" in Path("report/report.md").read_text("utf-8")
    assert Path("report/pictures/zombies-nudge-1.png").exists()


def test_it_shows_in_a_notebook_and_has_a_chart(nudge):
    frame = nudge("zombies", BODY, trials=500)
    assert frame.attrs["findings"][1] in frame._repr_html_() and ">likely range<" in frame._repr_html_()
    assert len(oddsmith.charts.nudge(frame).patches) == 2
    assert len(oddsmith.charts.nudge(frame.head(1)).patches) == 1


def test_its_time_outs_are_pointed_out(nudge, raid):
    frame = nudge(raid.set({"stalls": True}), "armour", trials=100)
    assert "100.0% of raids timed out" in frame.attrs["findings"][-1]


@pytest.mark.parametrize("name", analyses.ANALYSES)
def test_each_is_public_with_its_keywords_spelled_out(name):
    function = getattr(oddsmith, name)
    assert function.definition is definition_of(name) and function.__doc__
    assert all(each.kind != each.VAR_KEYWORD for each in inspect.signature(function).parameters.values())
    with pytest.raises(TypeError, match=r"trails|missing"):
        function("zombies", trails=5)


def test_a_result_is_a_frame_like_any_other(tmp_path):
    frame = oddsmith.sweep("zombies", {BODY: "3..4"}, trials=100)
    assert pickle.loads(pickle.dumps(frame))._repr_html_() == frame._repr_html_()
    oddsmith.write_table(frame, tmp_path / "sweep.parquet")
    saved = pd.read_parquet(tmp_path / "sweep.parquet")
    assert oddsmith.charts.sweep(saved).get_xlabel().startswith("the shambler's Body")
    frame["mine"] = 1
    assert "<th>mine</th>" in frame._repr_html_()
