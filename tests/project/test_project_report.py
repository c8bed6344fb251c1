"""The project's own report, as a quick draft."""

import json
from dataclasses import replace

import pytest

import oddsmith
from oddsmith.suites.reading import load_suite
from support.places import ROOT
from support.plain_words import codes_in
from support.suites import Page, charted

BRIEFLY = {"budget": {"forces": 50, "trials": 30, "vary": "party_size=4"}, "tactics": {"effort": 0.02}}


@pytest.mark.slow
def test_it_speaks_each_games_words_and_explains_each_miss(tmp_path):
    suite = load_suite(ROOT / "reports")
    sections = [
        replace(each, arguments=each.arguments | BRIEFLY.get(each.entry.kind, {})) for each in suite.sections
    ]
    with charted() as drawn:
        built = oddsmith.report(
            replace(suite, sections=tuple(sections), trials=1000, skip_readings=True), tmp_path, trials=200
        )
    prose = Page(built.page.read_text("utf-8")).prose
    assert "shambler" in prose and any("shambler" in text for text in drawn)
    found = {game.title: codes_in("\n".join([prose, *drawn]), game.scenario) for game in suite.games}
    assert not any(found.values()), found
    results = json.loads((tmp_path / "results.json").read_text("utf-8"))
    assert {"tactics", "story", "budget"} < {each["kind"] for each in results["sections"]}
    missed = [each for each in results["targets"] if each["verdict"] != "pass"]
    assert missed and all(each["why"] and each["change"] for each in missed)
    assert len(list(tmp_path.glob("pictures/*-target-?.png"))) == len(missed)
