"""On a game whose best play is known: guess higher up to a 4, right 75% of the time, and take the gem."""

import json
from pathlib import Path

import pandas as pd
import pytest

import oddsmith
from oddsmith.analyses.tactics.search import Found, Searcher
from support.suites import target, write_suite

BEST = {"like": "stubborn", "higher": "2 * (card <= 4)", "gem": "2"}


def row(frame, kind, name, metric="gold"):
    (found,) = frame.query("kind == @kind and name == @name and metric == @metric").itertuples()
    return found


def holds(found, exact):
    return abs(found.mean - exact) <= found.high - found.low


@pytest.mark.slow
def test_it_finds_the_best_play_and_says_what_each_part_is_worth(stall):
    frame = oddsmith.tactics(stall, forbid="gem", trials=20_000)
    exact = {
        ("tactic", "random"): 5 + 4 / 3,
        ("tactic", "stubborn"): 5.5 + 1,
        ("tactic", "best found"): 7.5 + 3,
        ("gain", "best found"): 4,
        ("choice", "guess"): 2.5,
        ("choice", "prize"): 3 - 4 / 3,
        ("forbidden", "gem"): 2,
    }
    assert [key for key, value in exact.items() if not holds(row(frame, *key), value)] == []
    guest, told = frame.attrs["sides"]["guest"], "\n".join(frame.attrs["findings"])
    assert (guest["always"], sorted(guest["never"])) == (["gem"], ["coin", "dust"])
    assert guest["advice"]["guess"]["rules"] in (  # at a 5, both are as good
        [f"Choose higher if the open card is {mark} or less.", "Otherwise choose lower."] for mark in (4, 5)
    ) or guest["advice"]["guess"]["rules"] in (
        [f"Choose lower if the open card is {mark} or more.", "Otherwise choose higher."] for mark in (5, 6)
    )
    assert "Which prize to take: Choose gem. That matches all 150 such choices watched." in told
    assert "Skill matters" in told and "Not seen to come up: whether to open the vault." in told
    assert "gem is worth 2.00" in told

    again = oddsmith.run(stall.set(frame.attrs["changes"]), 20_000, metric="gold")
    assert again.loc["gold", "mean"] == row(frame, "tactic", "best found").mean


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_it_guesses_a_hidden_card_no_better_than_a_coin(stall, seed):
    frame = oddsmith.tactics(
        stall.set({"is_rival": False}), metric="right", best="high", seed=seed, trials=50_000
    )
    assert frame.query("kind == 'tactic'")["mean"].between(0.49, 0.51).all()
    assert not frame["proven"].any()
    assert "Skill is not seen to matter" in frame.attrs["findings"][1]


def test_it_says_so_when_nothing_is_better(stall):
    frame = oddsmith.tactics(stall.set({"tactics.guest": BEST}))
    assert frame.attrs["answer"] == "nothing better than the written tactic was found for the guest"
    assert frame.attrs["changes"] == {}


def test_a_gain_that_fresh_dice_do_not_show_is_taken_back(stall, monkeypatch):
    worse = stall.set({"playbook.worse": {"like": "stubborn", "dust": "5"}, "tactics.guest": "worse"})
    monkeypatch.setattr(Searcher, "improve", lambda *_: Found(worse, 0))
    frame = oddsmith.tactics(stall)
    assert frame.attrs["changes"] == {} and "nothing better" in frame.attrs["answer"]


@pytest.mark.slow
def test_a_rare_choice_is_found(stall):
    frame = oddsmith.tactics(stall.set({"vault": 0.004, "tactics.guest": BEST}), effort=10, trials=100_000)
    assert holds(row(frame, "gain", "best found"), 0.004 * 500)


@pytest.mark.slow
def test_a_metric_is_played_for_as_the_side_would_want(stall):
    fewer = oddsmith.tactics(stall, metric="wrong", trials=20_000)
    assert "plays to lower the chance that the guess is wrong" in fewer.attrs["findings"][0]
    assert holds(row(fewer, "tactic", "best found", "wrong"), 0.25)
    assert holds(row(fewer, "gain", "best found", "wrong"), 0.2)
    more = oddsmith.tactics(stall, metric="wrong", best="high", trials=20_000)
    assert holds(row(more, "tactic", "best found", "wrong"), 0.75)


@pytest.mark.slow
def test_the_threads_change_nothing(pig):
    one, two = (oddsmith.tactics(pig, "first", effort=0.05, trials=2000, threads=each) for each in (1, 2))
    assert one.attrs["changes"] and one.attrs == two.attrs and one.equals(two)


@pytest.mark.slow
def test_the_file_plays_what_was_found_and_keeps_the_designers_own(stall, command):
    own = 'system = "stall"  # mine\n\n[tactics.guest]\nhigher = "card < limit"\nlimit = 0\n'
    Path("base.toml").write_text(own)
    Path("mine.toml").write_text('extends = "base.toml"\ngem = 4  # a fine one\n')
    for source, file in (("mine.toml", "new.toml"), ("mine.toml", "mine.toml"), ("base.toml", "base.toml")):
        found = command("tactics", source, "--write", file, "--trials", 5000, "--json").json
        (best,) = (
            e
            for e in found["rows"]
            if (e["kind"], e["name"], e["metric"]) == ("tactic", "best found", "gold")
        )
        assert (
            command("run", file, "--trials", 5000, "--json").json["metrics"]["gold"]["mean"] == best["mean"]
        )
        text = Path(file).read_text()
        assert "# " in text and 'higher = "card < limit"' in text and len(text) < 600, text


@pytest.mark.slow
def test_it_has_a_chart_a_table_and_a_section(stall, command):
    result = command("tactics", "stall", "--chart", "c.svg", "--out", "rows.csv")
    assert result.out.startswith("stall: the guest can do better than 'stubborn': the best play found takes")
    assert "stubborn (careless, today)" in result.out and "better play may exist" in result.out
    assert "What the guest loses, in gold\n" in result.out
    assert "which prize to take: left to luck" in Path("c.svg").read_text()
    assert {"tactic", "gain", "choice", "option"} == set(pd.read_csv("rows.csv")["kind"])
    section = {"kind": "tactics", "scenario": "stall", "forbid": "gem", "effort": 0.5, "trials": 500}
    write_suite(target(), sections=[section])
    assert command("report").code == 0
    (told,) = json.loads(Path("report/results.json").read_text("utf-8"))["sections"]
    assert told["findings"][1] in " ".join(command(*told["command"].split()[1:]).out.split())


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("tactics wills", "wills leaves no choice to a tactic"),
        ("compare wills wills --adapt", "leaves no choice"),
        ("tactics stall --side gest", "Did you mean 'guest'?"),
        ("tactics stall --forbid jem", "--forbid"),
        ("tactics stall --metric golld", "Did you mean 'gold'?"),
        ("tactics stall --best low", "--best goes with --metric"),
        ("tactics stall --effort 0", "the effort must be from"),
        ("tactics stall --effort 1e9", "the effort must be from"),
        ("tactics stall --write mine.csv", ".toml"),
        ("tactics stall --write notes.toml", "it is already there"),
        ("tactics pig --metric turns --best low", "Name that side with --side"),
        ("tune stall --target gold=1..2 --vary gem=0..20 --vary vault=0..1:0.1 --adapt", "takes up to 200"),
    ],
)
def test_bad_input_is_refused_before_any_play(stall, pig, command, played, line, told):
    Path("notes.toml").write_text("mine = 1")
    command(*line.split()).refused(told)
    assert played == []


def test_a_metric_with_no_good_end_needs_one(stall, command):
    line = "tactics", "stall", "--set", "is_rival=false", "--metric", "shown"
    command(*line).refused("more or less of 'the open card'", "--best high")


@pytest.mark.slow
def test_compare_lets_the_players_adapt(stall):
    plain, adapting = (
        oddsmith.compare(stall, change={"gem": 8}, metric="gold", trials=5000, adapt=each)
        for each in (False, True)
    )
    assert plain["difference"][0] == 0  # nobody takes the gem
    assert adapting["difference"][0] == pytest.approx(5, abs=0.15)
    told = adapting.attrs["findings"][-1]
    assert "after it, the search found a better tactic for the guest" in told
    assert "Which prize to take: Choose gem." in told


@pytest.mark.slow
def test_tune_lets_the_players_adapt_and_saves_their_tactic(stall, command):
    line = "tune", "stall", "--target", "gold=12..13", "--vary", "gem=3..6", "--solutions", 1
    assert command(*line).code == 1
    found = command(*line, "--adapt", "--write", "tuned.toml", "--json").json
    assert found["solutions"][0]["changes"] == {"gem": 5}
    assert oddsmith.run("tuned.toml", 20_000).loc["gold", "mean"] == pytest.approx(12.5, abs=0.15)
