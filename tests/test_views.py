"""Every game's views answer their questions in words."""

import re

import pytest

import oddsmith
from oddsmith_sim.wording import exactly, foremost, greatest_change, share

VIEWS = [
    (system, view)
    for system in oddsmith.presets()["scenario"]
    if "/" not in system
    for view in oddsmith.load(system).simulator.views
]
ESTIMATE = re.compile(r"([-+]?[\d.]+)(?:%| points)? \(([-+]?[\d.]+) to ([-+]?[\d.]+)\)")


def findings(scenario, view, trials=None, **changes):
    return oddsmith.show(oddsmith.load(scenario).set(changes), view, trials).attrs["findings"]


def assert_well_formed(found):
    assert 1 <= len(found) <= 3
    for sentence in found:
        assert re.fullmatch(r"[A-Z\d].*[^.]\.", sentence), sentence
        assert not re.search(r"\b(nan|inf)\b| None|_|  ", sentence), sentence
        for mean, low, high in ESTIMATE.findall(sentence):
            assert float(low) <= float(mean) <= float(high), sentence


def assert_first_figure_is(sentence, row, scale=100):
    """The mean is rounded to the nearest, and the ends outwards."""
    figures = ESTIMATE.search(sentence).groups()
    step = 10 ** -len(figures[0].partition(".")[2])
    mean, low, high = map(float, figures)
    assert mean == pytest.approx(scale * row["mean"], abs=0.51 * step)
    assert low <= scale * row["low"] < low + step
    assert high - step < scale * row["high"] <= high


@pytest.mark.parametrize("trials", [pytest.param(1, marks=pytest.mark.slow), 60])
@pytest.mark.parametrize(("system", "view"), VIEWS)
def test_every_view_words_its_answer(system, view, trials):
    assert_well_formed(findings(system, view, trials))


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
    for view in oddsmith.load(system).simulator.views:
        assert_well_formed(findings(system, view, 40, **changes))


@pytest.mark.parametrize(
    ("system", "view", "doubt"),
    [
        ("campaign", "snowball", "Too close to call"),
        ("campaign", "underdogs", "Too close to call"),
        ("campaign", "prizes", "No territory clearly"),
        ("campaign", "spies", "Too close to call"),
        ("morale", "fate", "No Fate event clearly"),
        ("runequest", "worth", "No gain of one point clearly"),
        ("runequest", "champion", "Neither side is clearly ahead"),
        ("wills", "score", "Too close to call"),
    ],
)
def test_two_trials_settle_nothing(system, view, doubt):
    assert findings(system, view, 2)[0].startswith(doubt)


def test_a_most_needs_an_interval_clear_of_every_other():
    def rows(**ends):
        return {name: {"mean": (a + b) / 2, "low": a, "high": b} for name, (a, b) in ends.items()}

    clear = rows(bow=(0.1, 0.2), axe=(0.3, 0.4))
    assert foremost(clear, "hits most", share) == "Axe hits most: 35.0% (30.0 to 40.0)."
    assert foremost(clear, "hits least", share, -1) == "Bow hits least: 15.0% (10.0 to 20.0)."
    assert foremost(clear | rows(club=(0, 0.3)), "hits most", share) == (
        "Too close to call which hits most: axe at 35.0% (30.0 to 40.0) or club at 15.0% (0.0 to 30.0)."
    )
    assert greatest_change(clear, "weapon", "the odds", -1).startswith("No weapon clearly lowers the odds")


def test_only_the_impossible_and_the_certain_read_as_such():
    chances = [0, 1e-5, 1 / 6, 1 - 1e-5, 1]
    assert list(map(exactly, chances)) == ["0%", "under 0.1%", "16.7%", "over 99.9%", "100%"]


def test_a_heros_survival_is_quoted_from_the_frame():
    frame = oddsmith.show("veterans", "survival", 2000)
    assert_first_figure_is(frame.attrs["findings"][0], frame.set_index("battles").loc[10])


def test_the_hits_quoted_are_those_of_the_scenario_itself():
    trials = oddsmith.simulate("scatter/danger-close", 500)
    quoted = ESTIMATE.findall(findings("scatter/danger-close", "hits", 500)[0])
    means = trials[["models_hit", "friends_hit"]].mean().tolist()
    assert [float(mean) for mean, _, _ in quoted] == pytest.approx(means, abs=0.051)


def test_the_check_that_starts_most_routs_is_the_frames_first():
    frame = oddsmith.show("morale/mirror", "routs", 3000)
    first = frame.attrs["findings"][0]
    assert first.startswith(f"The {frame['check'][0].replace('_', ' ')} check most often starts")
    assert_first_figure_is(first, frame.iloc[0])


def test_the_snipers_chance_is_exact():
    chance = oddsmith.exact("vehicles/sniper", "sniper").set_index("armor")["aim_7"][12]
    assert findings("vehicles/sniper", "sniper")[0] == (
        f"With aim 7 against armour 12, the chance that a shot kills is {chance:.1%}."
    )


def test_the_widths_name_the_widest_table():
    assert findings("vehicles", "results")[0] == (
        "Table v2 leaves most room between a sure glance and a likely explosion: "
        "the width is 6 with v1 and 11 with v2."
    )
