import pytest

import oddsmith
from oddsmith import BadInput
from oddsmith.analyses.weights.nudges import alternatives
from oddsmith.execution.differences import unread_entries
from oddsmith_sim.engine import fingerprint
from oddsmith_sim.engine.game import systems
from oddsmith_sim.scenario.paths import split_path
from support.editions import FIRST_EDITION
from support.raid import means


def test_each_step_is_worth_what_the_rules_say(raid):
    frame = oddsmith.weights(raid)
    for row in frame.to_dict("records"):
        exact = means(raid.set({row["path"]: row["to"]}))["lost"] - 0.4
        assert row["difference"] == pytest.approx(exact, abs=row["high"] - row["low"]), row
    assert list(frame["path"].unique()[:1]) == ["foes.imp.might"]
    assert frame.attrs["findings"][0].startswith(
        "What matters most is the imp's might. With the imp's might at "
    )
    assert frame.set_index(["path", "step"]).loc[("loot", "up"), "to"] == "2d6+1"


def test_a_count_is_a_singular_subject():
    only = ["scenes.1.horde.shambler", "party.cop.brains"]
    findings = oddsmith.weights("zombies", only=only, trials=2000).attrs["findings"]
    assert findings[0].startswith("What matters most is the number of shamblers. With 1")


def test_each_stat_that_a_star_picks_goes_by_its_own_name():
    frame = oddsmith.weights("zombies", only="party.*.brawl", trials=100)
    assert set(frame["name"]) == {f"the {pc}'s Brawl" for pc in ("cop", "biker", "nurse", "hunter")}


def test_what_is_not_in_play_has_no_row_and_a_bound_has_no_step_past_it(raid):
    steps = oddsmith.weights(raid, trials=100).groupby("path")["step"].agg(list)
    assert not {"foes.ogre.might", "foes.dragon.might", "rulings.night", "motto"} & set(steps.index)
    assert (steps["wall"], steps["cap"], steps["armour"]) == (["up"], ["down"], ["up", "down"])


@pytest.mark.parametrize("system", systems())
def test_an_entry_that_is_never_read_is_not_in_play(system):
    scenario = oddsmith.load(system)
    unread, own = unread_entries(scenario), fingerprint(scenario)
    stats = [each for each in scenario.parameters() if tuple(split_path(each.path)[:2]) in unread]
    nudges = [nudge for stat in stats[:: len(stats) // 20 + 1] for nudge in alternatives(scenario, stat)]
    assert [n.parameter.path for n in nudges if n.step != "other" and fingerprint(n.scenario) != own] == []


@pytest.mark.slow
def test_a_large_bestiary_is_passed_over(raid):
    crowd = raid.set({"foes": {f"foe {n}": {"might": 1} for n in range(11_000)}})
    assert len(unread_entries(crowd)) == 11_002
    assert "foes.imp.might" in set(oddsmith.weights(crowd, only="foes", trials=10)["path"])


def test_up_and_down_differ_near_a_cap(raid):
    frame = oddsmith.weights(raid.set({"cap": 40}), only="armour")
    assert list(frame["verdict"]) == ["falls", "no change seen"]
    assert frame.attrs["findings"][-1].startswith(
        "Armour has a lopsided effect on the result: one step up changes it by -"
    )


def test_a_step_that_changes_nothing_gets_a_tenth_of_the_trials(raid):
    frame = oddsmith.weights(raid, only=["wall", "loot"], trials=50_000)
    assert frame.groupby("path")["trials"].max().to_dict() == {"loot": 50_000, "wall": 5000}


def test_a_row_is_the_comparison_of_its_step(raid):
    columns = ["before", "after", "difference", "low", "high"]
    weighed = oddsmith.weights(raid, "cost", only=["power", "armour"], precision=0.01).set_index(
        ["path", "to"]
    )
    compared = oddsmith.compare(raid, change={"power": 4}, metric="cost", precision=0.01)
    assert list(weighed.loc[("power", 4), columns]) == list(compared.loc[0, columns])


def test_only_takes_a_star_a_table_or_a_count_that_is_left_out(raid):
    frame = oddsmith.weights(raid, only=["foes.*.might", "assumed", "band.ogre"], trials=100)
    listed = {"foes.imp.might", "band.ogre", "assumed.luck", "assumed.watches.1", "assumed.watches.2"}
    assert set(frame["path"]) == listed


def test_rulings_tries_every_other_reading_and_ranks_them(raid):
    frame = oddsmith.rulings(raid)
    assert list(frame["to"][:2]) == ["dark", "stormy"]
    assert list(frame["path"].unique()[-3:]) == ["assumed.luck", "rulings.ties", "rulings.banners"]
    assert frame["difference"][1] == pytest.approx(0.3, abs=0.015)
    assert frame.attrs["findings"][-1] == "No change seen for 1 value: the ruling on banners."


def test_the_zombies_attack_roll_moves_wipes_from_43_per_cent_to_1():
    fight = oddsmith.load("zombies/fight").set(FIRST_EDITION)
    frame = oddsmith.rulings(fight, "wipe", only="rulings.zombie_attack").set_index("to")
    assert frame.loc["1d6+speed", "before"] == pytest.approx(0.43, abs=0.015)
    assert frame.loc["1d6+speed", "after"] == pytest.approx(0.01, abs=0.006)


@pytest.mark.parametrize(
    ("question", "keywords", "message"),
    [
        ("weights", {"only": "foes.dragon"}, "no stat there is in play"),
        ("weights", {"only": "amour"}, "Did you mean"),
        ("weights", {"metric": "joy"}, "metric"),
        ("weights", {"metric": ["lost", "cost"]}, "one metric"),
        ("rulings", {"only": "armour"}, "no ruling or assumed value there"),
    ],
)
def test_bad_input_is_refused_before_any_work(raid, played, question, keywords, message):
    with pytest.raises(BadInput, match=message):
        getattr(oddsmith, question)(raid, **keywords)
    assert played == []
