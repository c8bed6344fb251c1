"""Pages to print, and powers in words."""

import re
from pathlib import Path

import pytest

import oddsmith
from oddsmith.analyses.costs.page import assumptions, stat_blocks
from oddsmith.render.pages import RulesPage
from oddsmith.render.powers import power_in_words
from support.arena import pit
from support.places import ROOT

HOSTILE = "<script>x</script> | *b* [a](b)"


@pytest.mark.parametrize(
    ("power", "words"),
    [
        (
            {"when": "destroyed", "if": "distance = 0", "do": "hurt(each present pc, burst)", "burst": "1d6"},
            "When it is destroyed, if its distance is 0, each present PC takes 1d6 damage.",
        ),
        (
            {
                "when": "hits",
                "if": "not target.infected and chance(25%)",
                "do": "infect(target)",
                "per": "scene",
            },
            "When it hits an enemy, if the target is not infected and a chance of 25% comes up, the target "
            "is infected. Once per scene.",
        ),
        (
            {"when": "end of turn", "do": "heal(zombies where hp < 3, (2 + self.speed) * 2); distance -= 1"},
            "At the end of each turn, each of the zombies whose HP is less than 3 regains (2 plus its speed) "
            "times 2 HP, then its distance goes down by 1.",
        ),
        (
            {"when": "is wounded", "if": "d6 >= 5", "instead": "nothing", "uses": 2},
            "When it is wounded, if a roll of d6 is 5 or more, nothing happens instead. Twice only.",
        ),
        (
            {"change": "any pc's attack roll", "by": "-count(ghouls)"},
            "Any PC's attack roll is lowered by the number of ghouls.",
        ),
        (
            {
                "when": "a pc dies",
                "if": "not (hostile or blind)",
                "do": "scare(weakest pc, bestiary.ghoul.taunt)",
            },
            "When a PC dies, if it is not hostile and it is not blind, the weakest PC makes a freak-out "
            "check against 6.",
        ),
    ],
)
def test_a_power_in_words(power, words):
    scenario = oddsmith.load("zombies").set({"powers.it_has": power, "bestiary.hulk.powers": ["it_has"]})
    assert power_in_words(scenario, "it_has") == words


def test_no_example_is_left_as_a_formula():
    scenarios = map(oddsmith.load, sorted((ROOT / "examples/house-rules").rglob("*.toml")))
    told = [power_in_words(scenario, name) for scenario in scenarios for name in scenario.powers]
    assert len(told) > 15 and [each for each in told if re.search(r"[=<>_*]|\w\(|\bself\b", each)] == []


def test_a_page_has_the_conditions_that_a_monster_gives_and_what_was_changed():
    scenario = oddsmith.load(ROOT / "examples/house-rules/ghast.toml").set({"arms": 0, "formulas.hp": "3d6"})
    market = scenario.simulator.markets["zombies"](scenario, None)
    parts = [
        *stat_blocks(scenario, market, {"ghast": 30, "revenant": 50}),
        assumptions(scenario, market, (), []),
    ]
    text = RulesPage("Costs", parts).markdown()
    assert "### Ghast (30 points)" in text and "Defense 6 · Body 4 · Speed 2" in text
    assert "**Poisoned.** At the end of each turn, it takes 1 damage." in text
    assert "The party plays 'nearest'" in text and "still a target: harmless" in text
    assert "a zombie's arms: 0" in text and "**House rule: HP.** It is 3d6." in text


@pytest.mark.parametrize("analysis", [oddsmith.costs, pytest.param(oddsmith.budget, marks=pytest.mark.slow)])
def test_a_designers_text_stays_text(analysis, tmp_path):
    scenario = pit("OneKind", beasts={HOSTILE: {"might": 3}})
    for name in ("page.html", "page.md"):
        analysis(scenario, page=tmp_path / name, forces=50, trials=200)
        assert "<script>" not in (tmp_path / name).read_text("utf-8")
    assert "&lt;script&gt;x&lt;/script&gt; | *b* [a](b)" in (tmp_path / "page.html").read_text("utf-8")
    assert r"\| \*b\* \[a\](b)" in (tmp_path / "page.md").read_text("utf-8")


def test_a_page_replaces_only_an_unedited_page(tmp_path):
    page = Path(tmp_path, "page.md")
    for _ in range(2):
        oddsmith.costs(pit("Lone"), page=page, trials=500)
    page.write_bytes(edited := page.read_bytes().replace(b"Ogre", b"Troll"))
    with pytest.raises(oddsmith.BadInput, match="edited"):
        oddsmith.costs(pit("Lone"), page=page)
    assert page.read_bytes() == edited
