import math

import pytest

import oddsmith
from oddsmith import BadInput
from oddsmith.analyses.price import _verdict
from oddsmith.stats.intervals import Estimate


def priced(scenario, add, in_, **keywords):
    frame = oddsmith.price(scenario, add, in_, **keywords)
    return *frame.loc[0, ["price", "low", "high"]], frame.attrs["findings"][0]


@pytest.mark.parametrize(
    ("add", "in_", "metric", "exact"),
    [
        ("band.ogre", "band.imp", "lost", 3.5),
        ("band.dragon", "band.imp", "cost", 15),
        ("armour", "power", "lost", -2),
        ("power", "armour", "lost", -0.5),
        ("armour", "armour", "lost", 1),
        ("band.dragon", "disaster", "cost", 0.3 * 3.5 / 100),
    ],
)
def test_a_price_is_what_the_rules_say(raid, add, in_, metric, exact):
    price, low, high, _ = priced(raid, add, in_, metric=metric)
    assert low <= price <= high
    assert price == pytest.approx(exact, abs=high - low + 1e-12)
    assert high - low < 0.15 * abs(exact)


def test_a_price_in_words(raid):
    assert priced(raid, "armour", "power")[-1] == (
        "+1 to armour is worth about two points off power. The figure is -2.000 to power (-2.004 to -1.996)."
    )


def test_a_price_that_may_be_0_says_so_first(raid):
    finding = _verdict("one more imp", raid.parameter("band.ogre"), Estimate(-0.02, -0.06, 0.01), [-1, 1])
    assert finding.startswith("One more imp may be worth nothing at all. The figure is 0.02 fewer ogres")


def test_no_amount_may_be_enough(raid):
    price, _, _, finding = priced(raid, "band.dragon", "cap", trials=1000)
    assert math.isnan(price)
    assert finding.startswith("No price")


def test_a_way_that_leads_away_is_given_up(raid):
    frame = oddsmith.price(raid, "armour", "band.ogre", trials=1000)
    assert [point["change"] for point in frame.attrs["curve"]] == [0, 1]
    assert frame["price"].isna().all()


def test_at_a_cap_the_price_has_no_upper_end(raid):
    price, low, high, finding = priced(raid.set({"cap": 50}), "band.dragon", "band.imp", trials=5000)
    assert (4.5 < low <= 5, price, high) == (True, 5, math.inf)
    assert "no upper end" in finding


def test_what_does_nothing_costs_nothing(raid):
    assert priced(raid, "foes.dragon.might", "power", trials=100)[:3] == (0, 0, 0)
    price, low, high, _ = priced(raid, "wall", "power", trials=5000)
    assert -0.1 < low < price == 0 < high < 0.1


def test_a_price_in_noise_is_unbounded(raid):
    _, low, high, _ = priced(raid.set({"salt": 500}), "salt", "salt", trials=200)
    assert not high - low < 20


@pytest.mark.parametrize(
    ("add", "in_", "message"),
    [
        ("armour", "foes.dragon.might", "no dragon is in play"),
        ("rulings.ties", "power", "not a number"),
        ("armour", "rulings.ties", "not a number"),
        ("cap", "power", "from 0 to 100"),
        ("armour", "powr", "Did you mean"),
    ],
)
def test_bad_input_is_refused_before_any_work(raid, played, add, in_, message):
    with pytest.raises(BadInput, match=message):
        oddsmith.price(raid, add, in_)
    assert played == []
