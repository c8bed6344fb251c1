import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsmith
from oddsmith import BadInput
from oddsmith.execution.values import axes_for
from oddsmith_sim.scenario import edges_at

VEHICLES = oddsmith.load("vehicles")


def test_an_edge_moves_both_rows_and_keeps_the_tables_style():
    moved = VEHICLES.set({"tables.v2.Glance.from": 6, "tables.v2.explosion.to": -8})
    assert list(moved.get("tables.v2").values()) == ["6+", "2..5", "-1..1", "-3..-2", "-7..-4", "..-8"]
    assert (moved.get("tables.v2.crew_hit.to"), moved.get("tables.v1")) == (5, VEHICLES.get("tables.v1"))
    zombies = oddsmith.load("zombies")
    path = next(each.path for each in zombies.parameters() if each.path.endswith(".hostile"))
    chart = zombies.set({f"{path}.from": 5, f"{path}.to": 12}).get(path.removesuffix(".hostile"))
    assert list(chart.values())[1:] == ["2 or less", "3-4", "5-12", "13+"]


@given(st.lists(st.integers(-20, 20), min_size=5, max_size=5, unique=True), st.permutations(range(5)))
def test_edges_move_together_in_any_order(starts, order):
    paths, starts = edges_at(VEHICLES, "tables.v2"), sorted(starts)
    moved = VEHICLES.set({paths[place]: starts[place] for place in order})
    assert [moved.get(path) for path in paths] == starts


@pytest.mark.parametrize(
    "changes, words",
    [
        ({"glance.from": 2}, "tables.v2: that leaves no rolls for crew_hit"),
        ({"glance.to": 9}, "no row lies above"),
        ({"glance.from": 4.5}, "tables.v2.glance.from: must be a whole number"),
        ({"glance.from": 5, "crew_hit.to": 5}, "are one edge"),
        ({"glance.from": 10**6}, "past the limit"),
    ],
)
def test_bad_edges(changes, words):
    with pytest.raises(BadInput, match=words):
        VEHICLES.set({f"tables.v2.{path}": value for path, value in changes.items()})


def test_a_sweep_takes_the_values_that_fit_and_each_edge_once():
    assert axes_for(VEHICLES, {"tables.v2.glance.from": None}) == {
        "tables.v2.glance.from": [3, 4, 5, 6, 7, 8]
    }
    with pytest.raises(BadInput, match="both vary"):
        axes_for(VEHICLES, {"tables.v2.glance.from": "4,5", "tables.v2.crew_hit.to": "3,4"})
    with pytest.raises(BadInput, match=r"one of its edges: tables\.v2\.critical\.from"):
        axes_for(VEHICLES, {"tables.v2": None})
