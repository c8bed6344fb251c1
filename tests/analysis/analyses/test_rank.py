import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsmith
from oddsmith import BadInput
from oddsmith.analyses.rank.tiers import MAX_TIERS, places, reaches, tiers


def test_equals_share_a_tier_and_the_rest_do_not(raid):
    frame = oddsmith.rank(raid, "kits").set_index("option")
    expected = {"plate": 1, "mail": 2, "scale": 2, "ward": 2, "rags": 3}
    assert frame["tier"].to_dict() == frame["last_tier"].to_dict() == expected
    assert list(frame.loc["mail", ["place", "last_place"]]) == [2, 4]
    best, worst = (oddsmith.words(frame.iloc[end]) for end in (0, -1))
    assert frame.attrs["findings"] == [
        f"The clear best is plate: with it, the chance of losing is {best}.",
        f"The clear worst is rags: with it, the chance of losing is {worst}.",
    ]


def test_noise_makes_no_order(raid):
    frame = oddsmith.rank(raid, "twins", trials=500)
    assert frame["mean"].nunique() > 10
    assert set(frame["last_tier"]) == set(frame["place"]) == {1}
    assert frame["dominated_by"].isna().all()
    assert frame.attrs["findings"][0].startswith("There is no clear order")


@pytest.mark.parametrize(
    ("family", "keywords", "first"),
    [
        ("kits", {}, "plate"),
        ("kits", {"best": "high"}, "rags"),
        ("kits", {"metric": "lost=0"}, "plate"),
        ("kits", {"metric": "cost>=2"}, "plate"),
        ("kits", {"metric": "cost<2 and gold>3"}, "plate"),
        ("foes", {}, "dragon"),
    ],
)
def test_the_best_end_is_the_one_that_the_chooser_wants(raid, family, keywords, first):
    assert oddsmith.rank(raid, family, trials=2000, **keywords)["option"][0] == first


def test_an_option_that_wins_somewhere_is_not_dominated(raid):
    lair, stroll = raid.set({"band.dragon": 1}), raid.set({"cap": 0})
    frame = oddsmith.rank([raid, lair, stroll], "kits", names=["road", "lair", "stroll"])
    beaten = frame.dropna(subset="dominated_by")
    assert set(beaten["option"]) == {"mail", "scale", "rags"}
    assert set(beaten["dominated_by"]) <= {"plate", "ward"}
    assert frame.attrs["findings"][2].startswith(
        "The clear best in lair is ward: with it, the chance of losing is 31.7%"
    )
    assert "Never worth taking in these 3 scenarios (3 of 5): rags, " in frame.attrs["findings"][0]


def test_a_close_call_leaves_an_option_only_suspected(raid):
    frame = oddsmith.rank([raid, raid.set({"cap": 21})], "kits", trials=300)
    assert frame["dominated_by"].isna().all()
    assert frame.attrs["findings"][1].startswith("Perhaps never worth taking")


@given(
    st.lists(
        st.tuples(st.integers(0, 100), st.sampled_from([0, 0.5, 3, 20, np.inf])), min_size=1, max_size=40
    )
)
def test_an_order_is_claimed_only_between_intervals_that_lie_apart(options):
    mean, reach = np.array(options, float).T
    low, high = mean - reach, mean + reach
    apart = low[:, None] > high
    first, last = tiers(mean, *reaches(mean, apart))
    assert ((first >= 1) & (first <= last) & (last <= MAX_TIERS)).all()
    assert apart[last[:, None] < first].all()
    best, worst = places(apart)
    true = 1 + (mean > mean[:, None]).sum(axis=1)
    assert ((best <= true) & (true <= worst)).all()


def test_a_crowd_with_no_gap_still_gets_tiers():
    mean = np.linspace(0, 1, 300)
    first, last = tiers(mean, mean - 0.02, mean + 0.02)
    assert (first[-1], last[0]) == (1, 6)
    assert (first == last).mean() > 0.7


@pytest.mark.slow
def test_all_330_builds_are_ranked():
    frame = oddsmith.rank("zombies/duel", "builds", who="cop", trials=100)
    assert frame["option"].nunique() == 330
    assert frame["mean"].is_monotonic_increasing


@pytest.mark.parametrize(
    ("scenarios", "family", "keywords", "message"),
    [
        ("raid", "kitz", {}, "Did you mean 'kits'"),
        ("raid", "kits", {"best": "middle"}, "high"),
        (["raid", "zombies"], "kits", {}, "of one game"),
        (["raid", "raid"], "kits", {}, "each once"),
        ([], "kits", {}, "one or more"),
        ("zombies", "builds", {"who": "chef"}, "cop"),
    ],
)
def test_bad_input_is_refused_before_any_work(raid, played, scenarios, family, keywords, message):
    with pytest.raises(BadInput, match=message):
        oddsmith.rank(scenarios, family, **keywords)
    assert played == []
