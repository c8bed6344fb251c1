import pytest

import oddsmith
from oddsmith import BadInput
from oddsmith.execution.sampling import Sample, draw
from oddsmith.execution.workers import BATCH, Workers
from support.raid import COINS


def test_before_and_after_are_the_rows_of_the_same_trials(raid):
    before, after = (oddsmith.simulate(each, 5000, seed=2) for each in (raid, raid.set({"armour": 6})))
    frame = oddsmith.compare(raid, change={"armour": 6}, trials=5000, seed=2).set_index("metric")
    assert frame["before"].to_dict() == pytest.approx(before.mean().to_dict())
    assert frame["difference"].to_dict() == pytest.approx((after.mean() - before.mean()).to_dict())
    paired_error = (0.04 * 0.96 / 5000) ** 0.5  # the two differ only on 4 faces of the d100
    assert frame.loc["lost", "high"] - frame.loc["lost", "low"] == pytest.approx(
        2 * 1.96 * paired_error, rel=0.1
    )
    assert list(frame.loc[["lost", "cost", "gold"], "verdict"]) == ["falls", "falls", "no change seen"]
    assert frame.attrs["title"] == "Before and after: armour at 6 in place of 5"
    assert frame.attrs["findings"][0].startswith("The chance of losing falls from ")


@pytest.mark.parametrize("change", [{}, {"armour": 5}, {"foes.dragon.might": 99}])
def test_what_plays_alike_differs_by_exactly_0(raid, change):
    frame = oddsmith.compare(raid, raid, change=change, trials=100)
    assert (frame[["difference", "low", "high"]] == 0).all(axis=None)
    assert set(frame["verdict"]) == {"no change"}


def test_a_change_too_rare_to_be_seen_keeps_its_interval(raid):
    (row,) = oddsmith.compare(raid, change={"disaster": 1e-6}, metric="cost", trials=1000).to_dict("records")
    assert (row["difference"], row["verdict"]) == (0, "no change seen")
    assert row["high"] > 100 * 1e-6


def test_other_dice_are_too_close_to_call(raid):
    frame = oddsmith.compare(raid, change={"salt": 1}, metric=COINS, trials=2000)
    assert set(frame["verdict"]) == {"too close to call"}
    assert frame.attrs["findings"][0].startswith("Too close to call")


def test_precision_holds_for_the_difference_of_a_condition(raid):
    frame = oddsmith.compare(raid, change={"power": 6}, metric="lost=1 and gold>=7", precision=0.001)
    (row,) = frame.to_dict("records")
    assert 0.0008 < (row["high"] - row["low"]) / 2 <= 0.001
    assert row["difference"] == pytest.approx(0.02 * 21 / 36, abs=0.002)


def test_what_a_star_sets_is_one_change():
    frame = oddsmith.compare("zombies", change={"party.*.run": 5}, trials=5)
    assert frame.attrs["title"] == "Before and after: every PC's Run at 5"


def test_scenarios_with_other_characters_are_compared_in_what_they_share():
    frame = oddsmith.compare("zombies/duel", "zombies", trials=200)
    assert frame["metric"][0] == "wipe"
    assert frame.attrs["title"].startswith("Before and after: 6 changes, to the cop's ")
    with pytest.raises(BadInput, match="biker_kills"):
        oddsmith.compare("zombies/duel", "zombies", metric="biker_kills")


def test_bad_input(raid, played):
    with pytest.raises(BadInput, match="nothing to compare with"):
        oddsmith.compare(raid)
    with pytest.raises(BadInput, match="raid cannot be compared with one of zombies"):
        oddsmith.compare(raid, "zombies")
    assert played == []


def test_samples_share_the_playing_of_their_base_and_nothing_else(raid, played):
    def samples():
        return [Sample(raid.set({"armour": armour}), "cost", against=raid) for armour in (1, 2, 3)]

    targets = [BATCH + 10, BATCH + 10, 2 * BATCH + 5]
    together, apart = samples(), samples()
    draw(dict(zip(together, targets, strict=True)), Workers())
    assert sum(played) == sum(targets) + targets[-1] + 10
    for sample, trials in zip(apart, targets, strict=True):
        draw({sample: trials}, Workers())
    assert [(each.tallies, each.base.tallies) for each in together] == [
        (each.tallies, each.base.tallies) for each in apart
    ]


def test_the_same_dice_spare_nineteen_trials_in_twenty():
    before = oddsmith.load("zombies/fight")
    sample = Sample(before.set({"party.biker.shoot": 2}), "hp_lost", against=before)
    draw({sample: 20_000}, Workers())
    independent = sample.tallies["hp_lost"].variance + sample.base.tallies["hp_lost"].variance
    assert independent > 20 * sample.change("hp_lost").tally.variance
