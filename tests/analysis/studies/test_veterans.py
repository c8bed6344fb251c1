"""What the views of veterans find."""

import oddsmith

VETERANS = oddsmith.load("veterans")


def test_the_survival_view_matches_the_scenarios_own_column():
    curve = oddsmith.show(VETERANS, "survival", 5000).set_index("battles")["mean"]
    assert curve[10] == oddsmith.simulate(VETERANS, 5000)["hero_alive"].mean()
    assert curve.is_monotonic_decreasing


def test_the_elites_view_counts_each_level_or_better():
    shares = oddsmith.show(VETERANS, "elites", 5000).set_index(["when", "level"])["mean"]
    trials = oddsmith.simulate(VETERANS, 5000)
    assert shares["at some time", 2] == (trials["best_elite_level"] >= 2).mean()
    assert shares["at the end", 1] == (trials["elite_level"] >= 1).mean()


def test_a_replay_says_in_words_what_it_was_picked_for(command):
    out = command("replay", "veterans", "--where", "hero_fate=killed").out
    assert "It can happen, and this is the first time that it did: the hero's fate is killed." in out
