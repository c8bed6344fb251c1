import tracemalloc

import pytest

import oddsmith
from oddsmith import BadInput
from support.raid import means


def features(frame):
    return [(each["kind"], each["path"], each["first"], each["last"]) for each in frame.attrs["features"]]


def test_each_cell_has_its_own_setting(raid):
    frame = oddsmith.sweep(raid, {"armour": "3..5", "rulings.night": None}, ["lost", "cost"], trials=20_000)
    assert len(frame) == 3 * 3 * 2
    for row in frame.to_dict("records"):
        exact = means(raid.set({path: row[path] for path in ("armour", "rulings.night")}))[row["metric"]]
        assert row["mean"] == pytest.approx(exact, abs=row["high"] - row["low"])


@pytest.mark.parametrize("effort", [{"trials": 40_000}, {"precision": 0.01}])
def test_a_cell_is_a_run_of_its_setting_whatever_the_other_cells_and_threads(raid, effort):
    ends = ["mean", "low", "high"]
    alone = list(oddsmith.run(raid.set({"armour": 7}), seed=3, **effort).loc["lost", ends])
    for values, threads in (([7], 1), ([14, 7, 0], 3)):
        frame = oddsmith.sweep(raid, {"armour": values}, seed=3, threads=threads, **effort)
        assert list(frame.set_index("armour").loc[7, ends]) == alone


def test_precision_gives_each_cell_the_trials_that_it_needs(raid):
    frame = oddsmith.sweep(raid, {"armour": [3, 14]}, precision=0.005)
    assert ((frame["high"] - frame["low"]) / 2 <= 0.005).all()
    assert frame["trials"][0] > 4 * frame["trials"][1]


def test_a_cliff_and_the_flat_ranges_beside_it(raid):
    frame = oddsmith.sweep(raid, {"wall": "10..0"})
    assert features(frame) == [("cliff", "wall", 4, 5), ("flat", "wall", 5, 10), ("flat", "wall", 0, 4)]
    assert "A cliff: with wall going from 4 to 5, the chance of losing rises" in frame.attrs["findings"][1]
    assert "Changing wall from 5 to 10 does nothing to the chance of losing" in frame.attrs["findings"][2]


@pytest.mark.parametrize("values", ["0..20", "0,1,2,20"])
def test_a_steady_slope_has_neither(raid, values):
    assert features(oddsmith.sweep(raid, {"power": values})) == []


def test_a_sure_step_the_other_way_is_told(curve):
    steady, zigzag = (oddsmith.sweep(curve.set({"shape": s}), "x=0..10") for s in ("square", "zigzag"))
    assert "steadily" not in steady.attrs["findings"][0]
    assert "it rises" in zigzag.attrs["findings"][0]
    assert "But not steadily: with x at 6 rather than with x at 5, it falls" in zigzag.attrs["findings"][0]


def test_the_order_of_typing_is_no_step_the_other_way(curve):
    finding = oddsmith.sweep(curve.set({"shape": "square"}), "x=0,10,5").attrs["findings"][0]
    assert "rises as you raise x" in finding


def test_each_figure_stands_beside_its_choice(raid):
    finding = oddsmith.sweep(raid, {"power": [0, 9], "armour": [3, 14]}, trials=500).attrs["findings"][0]
    assert finding.count(") with power at") == 2


def test_noise_is_no_cliff(raid):
    frame = oddsmith.sweep(raid, {"salt": "0..100"}, trials=100)
    assert not any(kind == "cliff" for kind, *_ in features(frame))
    assert "cannot tell whether it matters" in frame.attrs["findings"][0]


def test_a_range_is_flat_only_if_it_is_so_across_the_grid(raid):
    frame = oddsmith.sweep(raid, {"cap": "30..80:10", "rulings.night": "calm,dark", "rulings.banners": None})
    assert features(frame)[-2:] == [("flat", "cap", 50, 80), ("flat", "rulings.banners", False, True)]


def test_a_range_can_be_nearly_flat(raid):
    frame = oddsmith.sweep(raid, {"disaster": [0, 0.001, 0.002, 0.003, 0.4, 0.8]}, "ruined")
    assert "from 0 to 0.003 does next to nothing to the chance of being ruined" in frame.attrs["findings"][-1]


def test_timeouts_are_pointed_out(raid):
    frame = oddsmith.sweep(raid, {"stalls": None}, trials=500)
    assert list(frame["timed_out"]) == [0, 500]
    assert "100.0% of raids timed out with 'stalls' switched on" in frame.attrs["findings"][-1]


def test_a_path_may_have_the_name_of_a_column(raid):
    frame = oddsmith.sweep(raid, {"low": [70, 90]}, trials=1000)
    assert list(frame['"low"']) == [70, 90]
    assert (frame["low"] < 1).all()


def test_none_stays_none():
    frame = oddsmith.sweep("zombies", {"party.cop.charges": "none,0"}, trials=10)
    assert list(frame["party.cop.charges"]) == [None, 0]


@pytest.mark.parametrize(
    ("vary", "metric", "message"),
    [
        ({}, None, "from 1 to 16 paths"),
        ({"armour": "1..3"}, "lsot", "Did you mean 'lost'"),
        ({"low": [0, 50], "cap": [90, 40]}, None, '"low"=50, cap=40: low must not be above cap'),
        ({"salt": "1..300", "cap": "1..100", "wall": "1..2"}, None, "60,000 cells, and the limit is 50,000"),
    ],
)
def test_bad_input_is_refused_before_any_work(raid, played, vary, metric, message):
    with pytest.raises(BadInput, match=message):
        oddsmith.sweep(raid, vary, metric)
    assert played == []


def test_eleven_cells_take_about_the_memory_of_one(raid):
    def peak(values):
        tracemalloc.start()
        oddsmith.sweep(raid, {"wall": values}, trials=450_000, threads=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak([0])
    assert peak("0..10") < 1.5 * peak([0])
