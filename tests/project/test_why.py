"""Each `why` of the project's suite is written by hand. Here is what must hold for it to stay true."""

import math

import pytest

import oddsmith
from oddsmith.analyses.across.readings import overlap
from oddsmith.execution.values import vary_options
from oddsmith.suites.reading import load_suite
from support.places import ROOT

ANY = math.inf
# By a few words of the `why`: a change to the target's scenario, a metric, and where its mean then lies.
EVIDENCE = {
    "leave the maimed for last": [({"tactics.party": "nearest"}, "wipe", 0.15, 1)],
    "nearly as long as the whole feature": [
        ({}, "infected>0", 0.2, 1),
        ({"fever_after": 1, "turns_after": 0}, "turned>0", 0.1, 1),
    ],
    "hits it too easily": [
        ({}, "count(kill where target = revenant)", 0.9, 1),
        ({}, "total(hurt where actor = revenant)", 0, 2),
        ({"bestiary.revenant.defense": 12}, "deaths>0", 0.5, 1),
    ],
    "too timid": [
        ({}, "count(fails_check where chart = run_through)", 6, ANY),
        ({}, "count(passes_check where chart = run_through)", 0, 3),
        ({"troops.levy.morale": 9}, "red_longest_chain>=2", 0, 0.35),
    ],
    "before they have fought": [
        ({}, "count(withdrawn where turn <= 3)", 1.9, ANY),
        ({}, "count(strikes or shoots where turn < 3)", 0, 0),
        ({"fate.force.turn": 15}, "red_wins", 0.35, 1),
    ],
    "most even hits reach it": [({}, "exploded", 0.55, 1)],
    "no level of scatter makes that roll harder": [
        ({}, "distance=0", 0.2, 0.3),
        ({"level": 1}, "distance=0", 0.2, 0.3),
    ],
    "The score itself helps": [({"rulings.failed_score": "ignored"}, "red_wins", 0, 0.01)],
    "only a spell can shake one": [
        ({}, "count(pass or fail)", 0, 0),
        ({"red.spells.demoralize": 2}, "blue_routed", 0.3, 1),
    ],
    "Raids do not make up": [({"underdog_share": 0.8}, "player_4_wins", 0, 0.08)],
    "several standards from one battle": [
        ({}, "best_elite_level>=4 and count(capture where amount >= 3)=0", 0, 0),
        ({"assumed.standards": 2}, "best_elite_level>=4", 0.1, 1),
    ],
}


@pytest.fixture(scope="module")
def targets():
    return load_suite(ROOT / "reports").targets


def test_every_why_has_its_evidence_and_every_mend_changes_the_game(targets):
    whys = [each.why for each in targets if each.why]
    assert [[words for words in EVIDENCE if words in why] for why in whys] == [[each] for each in EVIDENCE]
    for each in targets:
        assert not any(overlap(path, own) for path in vary_options(each.vary) for own in each.set), each.name


@pytest.mark.slow
@pytest.mark.parametrize("words", EVIDENCE)
def test_it_is_still_true(targets, words):
    (target,) = (each for each in targets if words in each.why)
    for changes, metric, low, high in EVIDENCE[words]:
        found = oddsmith.run(target.scenario.set(changes), 1000, metric=metric)["mean"].iloc[0]
        assert low <= found <= high, (changes, metric)
