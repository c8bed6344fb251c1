"""Events as a data set, and counts of them as metrics."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsmith
from oddsmith import BadInput
from oddsmith.analyses import events as events_module
from oddsmith.execution.counts import shared_out
from oddsmith.execution.measures import measures_of
from oddsmith_sim.engine import Listener, logs, register
from support.tug import TUG

TRIALS = 200


@pytest.fixture
def tug():
    return oddsmith.load(register(TUG).name).set({"length": 6, "bouts": 2})


def counted(scenario, text, trials=TRIALS, **options):
    return oddsmith.simulate(scenario, trials, metric=text, **options)[text].to_numpy()


def test_the_data_set_has_what_replays_tell(tug):
    found = oddsmith.events(tug, 20, seed=3, event=["pull", "slip"])
    told = [
        (trial, r.event.name, str(r.actor or "nan"), str(r.target), r.amount, str(r.details["style"]))
        for trial in range(20)
        for r in (line.report for line in oddsmith.replay(found, trial).lines)
        if r.event.name in ("pull", "slip")
    ]
    rows = found[["trial", "event", "actor", "target", "amount", "style"]].itertuples(index=False)
    assert [(t, e, str(a), b, n, s) for t, e, a, b, n, s in rows] == told
    assert set(found["style"]) == {"a heave", "steady", "6"} and "on" not in found
    pulls = found[found["event"] == "pull"]
    assert (pulls["half"] * 2 == pulls["amount"]).all()
    assert (pulls["turn"] == pulls.groupby(["trial", "scene"]).cumcount() + 1).all()
    assert set(pulls["scene"]) == {1, 2}
    assert set(oddsmith.events(tug, 1, event="end")["actor"]) == {"rope"}


def test_compiled_and_plain_rules_and_any_threads_give_the_same(tug, monkeypatch):
    tug = tug.set({"rehearsals": 1})
    monkeypatch.setattr(events_module, "_JOB_EVENTS", 500)
    monkeypatch.setattr(events_module, "_PILOT", 4)
    compiled = oddsmith.events(tug, 60, threads=3)
    monkeypatch.setenv("ODDSMITH_UNCOMPILED", "1")
    pd.testing.assert_frame_equal(oddsmith.events(tug, 60, threads=1), compiled)


@pytest.mark.parametrize("rehearsals", [0, 2])
def test_counts_add_up_to_the_columns_trial_by_trial(tug, rehearsals):
    tug = tug.set({"rehearsals": rehearsals})
    rows = oddsmith.simulate(tug, 5000, metric="count(pull) + total(pull)")
    assert rows["count(pull)"].equals(rows["pulls"]) and (rows["total(pull)"] == rows["sweat"]).all()
    pd.testing.assert_frame_equal(rows[["win", "pulls", "sweat"]], oddsmith.simulate(tug, 5000))


@pytest.mark.parametrize(
    ("text", "query", "column", "by"),
    [
        ("count(Pulls where actor = ann)", "event == 'pull' and actor == 'Ann'", None, None),
        ('count(pull where "Bo" <> actor)', "event == 'pull' and actor != 'Bo'", None, None),
        ("count(pull or slip where target = Bo)", "event in ('pull', 'slip') and target == 'Bo'", None, None),
        ("count(pull where style is a heave and turn <= 3)", "style == 'a heave' and turn <= 3", None, None),
        ("count(pull where amount in (1, 6) or scene = 2)",
         "event == 'pull' and (amount in (1, 6) or scene == 2)", None, None),
        ("count(pull or slip where style = 6)", "event == 'slip'", None, None),
        ("count(pull or slip where event = slip)", "event == 'slip'", None, None),
        ("count(pull where actor <> target)", "event == 'pull'", None, None),
        ("total(pull where actor in (Bo), half)", "event == 'pull' and actor == 'Bo'", "half", None),
        ("total(pull or slip; half)", "event == 'pull'", "half", None),
        ("most(pull)", "event == 'pull'", None, "actor"),
        ("most(count(slip), target)", "event == 'slip'", None, "target"),
        ("most(total(pull), style)", "event == 'pull'", "amount", "style"),
        ("most(total(pull), half)", "event == 'pull'", "amount", "half"),
        ("most(slip)", "event == 'nobody does it'", None, None),
        ("count(snap)", "event == 'snap'", None, None),
    ],
)  # fmt: skip
def test_a_count_is_what_pandas_finds_in_the_data_set(tug, text, query, column, by):
    rows = oddsmith.events(tug, TRIALS).query(query).assign(one=1)
    sums = rows.groupby(["trial", by] if by else "trial", observed=True)[column or "one"].sum()
    expected = sums.groupby("trial").max().reindex(range(TRIALS), fill_value=0)
    assert counted(tug, text).tolist() == expected.tolist()


def test_a_name_may_be_a_detail_of_another_event(monkeypatch):
    monkeypatch.setenv("ODDSMITH_UNCOMPILED", "1")
    fight = oddsmith.load("zombies").set({"scenes.1.horde.shambler": 30})
    dead = counted(fight, "count(absent where cause = dead)", 3)
    assert dead.any() and dead.tolist() == counted(fight, 'count(absent where cause = "dead")', 3).tolist()


def test_a_kind_is_refused_as_a_name_unless_someone_has_it():
    fight = oddsmith.load("zombies")
    for text in ("count(kill where actor = pc)", "count(kill where target in (Zombie))"):
        with pytest.raises(BadInput, match="by its name"):
            measures_of(fight, text)
    assert measures_of(fight.set({"party.cop.name": "PC"}), "count(kill where actor = pc)")


@pytest.mark.parametrize(
    ("game", "wrong", "right", "hint"),
    [
        ("zombies", "death where actor = cop", "death where target = cop", "Write target = cop"),
        ("zombies", "kill where actor = shambler", "bite or kill where actor = shambler", "Write target"),
        ("zombies", "idle where target = cop", "arrival where actor = shambler", "Write actor = cop"),
        ("morale", "pressed where target = red", "good_fate where target = red", "shows who is"),
    ],
)
def test_a_name_is_refused_in_a_role_that_it_never_has(game, wrong, right, hint):
    with pytest.raises(BadInput, match=hint):
        measures_of(oddsmith.load(game), f"count({wrong})")
    assert measures_of(oddsmith.load(game), f"count({right})")


def test_the_most_of_totals_below_zero_is_below_zero(tug):
    pulls = oddsmith.events(tug, TRIALS, event="pull")
    least = pulls.groupby(["trial", "actor"], observed=True)["amount"].sum().groupby("trial").min()
    assert counted(tug, "most(total(pull, 0 - amount))").tolist() == (-least).tolist()


def test_sharing_out_among_very_many_keys_needs_no_cell_for_each_in_each_trial():
    trials = np.repeat(np.arange(300_000), 2)
    keys, own, sums = shared_out(logs.Log(300_000, {"trial": trials}), trials / 2, trials + 7, but=7)
    assert (keys == own + 7).all() and own.tolist() == sums.tolist() == list(range(1, 300_000))


def test_a_count_goes_wherever_a_metric_does(tug, command):
    pulls = oddsmith.run(tug, 2000, metric="pulls")["mean"].iloc[0]
    assert oddsmith.run(tug, 2000, metric="count(pull)")["mean"].iloc[0] == pulls
    for ask in (
        lambda metric: oddsmith.sweep(tug, {"length": "4..6"}, metric=metric, trials=500)["mean"],
        lambda metric: oddsmith.compare(tug, change={"length": 8}, metric=metric, trials=500)["difference"],
        lambda metric: oddsmith.weights(tug, metric=metric, only="length", trials=500)["difference"],
    ):
        assert ask("count(pull)").tolist() == pytest.approx(ask("pulls").tolist())
    tuned = oddsmith.tune(tug, "count(pull where scene = 1)=23..27", {"length": "4..14"})
    assert tuned.attrs["solutions"][0]["set"] == {"length": 10}  # half the length, squared
    found = oddsmith.replay(tug, where="most(count(slip), target) >= 7 and win")
    slips = [line.report.target.name for line in found.lines if line.report.event.name == "slip"]
    assert found.trial > 0 and found.row["win"] and slips.count("Bo") >= 7
    Path("balance.toml").write_text(
        '[[target]]\nname = "even"\nscenario = "tug"\nmetric = "most(pull) > pulls / 3"\nbetween = [0.9, 1]\n'
        '[[target]]\nname = "dry"\nscenario = "tug"\nmetric = "count(slip)"\nbetween = [0, 1]\n'
    )
    assert oddsmith.check("balance.toml")["verdict"].tolist() == ["pass", "fail"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("count(pul)", "unknown event 'pul'. Did you mean 'pull'?"),
        ("count(pull where actor = Anne)", "nothing here is called 'Anne'. Did you mean 'Ann'?"),
        ("count(pulls by Ann)", "count(pull where actor = NAME)"),
        ("count(pull where place = 3)", "of 'pull': unknown detail 'place'"),
        ("count(pull where actor > 3)", "the actor is a name"),
        ("count(pull where 1 = 1)", "names nothing of the event"),
        ("count(pull where count(slip) > 1)", "cannot be within another"),
        ("total(slip)", "has no amount"),
        ("total(pull, 2)", "write it as total"),
        ("count()", "write it as count"),
        ("count(3)", "an event's name should come here"),
        ("most(count(pull), colour)", "unknown detail 'colour'"),
        ("pulls + count(pull", "closing bracket"),
    ],
)
def test_a_bad_count_is_refused_at_its_place(tug, command, text, message):
    command("run", "tug", "--metric", text).refused(message, text, "^")


WORDS = 'count( total( most( ( ) , where or and not in pull slip actor style Ann "Bo" = <> > / 0 6 pulls d6 .'


@given(
    st.lists(st.sampled_from(WORDS.split()), max_size=7), st.sampled_from(["count(", "most(total(", "total("])
)
def test_any_text_is_counted_or_refused(words, start):
    scenario = register(TUG).scenario()
    text = start + " ".join(words) + ")" * start.count("(")
    try:
        (name,) = measures_of(scenario, text)
        assert np.isfinite(oddsmith.run(scenario, 20, metric=name)["mean"].iloc[0])
    except BadInput as refusal:
        assert "^" in str(refusal)


def test_names_may_hold_anything_and_are_saved_as_text(tug, command):
    tug = tug.set({"red": "=cop 2 (o'Neil)", "blue": "2"})
    both = counted(tug, 'count(pull where actor = "=cop 2 (o\'Neil)")') + counted(
        tug, "count(pull where actor = 2)"
    )
    assert (both == oddsmith.simulate(tug, TRIALS)["pulls"]).all()
    found = oddsmith.events(tug, 5)
    for name in ("events.parquet", "events.xlsx", "events.csv"):
        oddsmith.write_table(found, name)
        saved = oddsmith.read_trials(name)
        assert list(filter(None, saved["actor"].dropna())) == found["actor"].dropna().tolist()
        assert saved["amount"].tolist() == found["amount"].tolist()
    assert oddsmith.load(oddsmith.read_trials("events.parquet")) == tug


def test_the_command_lists_the_events_and_saves_them(tug, command):
    done = command("events", "tug", "--trials", 50, "--out", "events.csv", "--chart", "events.png")
    assert "style: steady or a heave" in done.out and Path("events.png").exists()
    listed = command("events", "tug", "--trials", 50, "--json").json["events"]
    pulls = oddsmith.simulate("tug", 50)["pulls"]
    assert listed["pull"]["mean"] == pytest.approx(pulls.mean())
    assert (pd.read_csv("events.csv")["event"] == "pull").sum() == pulls.sum()
    assert (
        "0 events in 5 tugs"
        in command("events", "tug", "--trials", 5, "--event", "snap", "--chart", "none.png").out
    )


def test_a_data_set_past_the_limit_is_refused_before_the_run(tug, command, monkeypatch):
    sizes, log = [], Listener.log
    monkeypatch.setattr(Listener, "log", lambda self, *given: sizes.append(given[2]) or log(self, *given))
    command("events", "tug", "--trials", "1e9", "--out", "all.csv").refused("past the limit of 10,000,000")
    assert 0 < sum(sizes) <= 1024 and not Path("all.csv").exists()
    command("events", "tug", "--trials", "1e5", "--out", "all.xlsx").refused("a sheet holds at most")
    assert sum(sizes) <= 2048
    monkeypatch.setattr(logs, "MAX_EVENTS_A_TRIAL", 100)
    with pytest.raises(BadInput, match="a trial has more than the limit"):
        counted(tug.set({"bouts": 200}), "count(pull)")


def test_a_game_with_no_events_says_so(raid, command):
    command("events", "raid").refused("reports no events")
    command("run", "raid", "--metric", "count(hit)").refused("reports no events")


def test_no_log_is_kept_unless_it_is_asked_for(tug, monkeypatch):
    monkeypatch.delattr(Listener, "listen")
    monkeypatch.setattr(Listener, "__init__", None)
    assert oddsmith.run(tug, 10, metric="pulls > 3")["mean"].iloc[0] == 1
