"""Each built-in game's parameters, values and columns read well in a sentence."""

import re

import pytest

import oddsmith
from oddsmith.execution.values import case_in_words
from oddsmith.render.metrics import metric_in_words
from oddsmith_sim.engine import metrics_of

PRESETS = [
    "zombies/farm", "morale/fate", "vehicles", "scatter/danger-close", "wills", "runequest/skirmish",
    "campaign", "veterans",
]  # fmt: skip
# A key, a switch with no words of its own, a quoted label, or a slot that was not filled.
CLUMSY = re.compile(r"_|switched o|chance of '|value of '|[{}\[\]]|the (the|how)\b|number of the\b")


@pytest.mark.parametrize("preset", PRESETS)
def test_every_name_reads_well(preset):
    scenario = oddsmith.load(preset)
    texts = [metric_in_words(metric) for metric in metrics_of(scenario).values()]
    for parameter in scenario.parameters():
        values = (True, False) if parameter.kind == "bool" else parameter.choices
        texts += [parameter.label, *(case_in_words([(parameter, value)]) for value in values)]
    assert [text for text in texts if CLUMSY.search(text)] == []


@pytest.mark.parametrize(
    ("preset", "path", "value", "words"),
    [
        ("zombies", "rulings.blind", "in_the_way", "if blind zombies stay in the way"),
        ("zombies/mall", "scenes.2.ambush", True, "if the party is ambushed in scene 2"),
        ("zombies", "scenes.1.ambush", False, "if there is no ambush"),
        ("wills", "red.units", 20, "with 20 red units"),
        ("veterans", "battles", 1, "with 1 battle"),
        ("morale", "blue.stance", "hold", "if blue holds its ground"),
    ],
)
def test_a_setting_is_a_phrase(preset, path, value, words):
    assert case_in_words([(oddsmith.load(preset).parameter(path), value)]) == words
