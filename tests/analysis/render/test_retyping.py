"""A caller in Python, or the writer of a suite, is never told to type an option of the command line."""

import ast
import inspect
import pickle
import re
from pathlib import Path

import pytest

import oddsmith
from oddsmith.render.retyping import FLAGS, KEYWORDS, in_a_suite, in_python
from support.places import ROOT

OPTION = re.compile(r"(?<![\w-])--[a-z]")
FOR_THE_TERMINAL = ("cli", "starter", "connecting.py", "gathering.py", "replays.py", "commands.py")


@pytest.mark.parametrize(
    ("said", "retyped"),
    [
        ("--trials asks for more.", "`trials=` asks for more."),
        ("Add --best high or --best low.", 'Add `best="high"` or `best="low"`.'),
        ("--most and --least go with --suite.", "`most=` and `least=` go with `suite=`."),
        ("Write --trial 7, or --known-misses.", "Write `trial=7`, or `known_misses=True`."),
        ('Try --vary a.b --metric c --metric "c <= 6".', 'Try `vary="a.b", metric=["c", "c <= 6"]`.'),
        ("Add --set 'tactics.a=my way'.", 'Add `scenario.set({"tactics.a": "my way"})`.'),
        ("Give --change PATH=VALUE.", 'Give `change={"PATH": VALUE}`.'),
        ("`oddsmith run --detail` has it.", "`oddsmith.run(scenario, detail=True)` has it."),
        ("`oddsmith list`, `oddsmith params wills`", '`oddsmith.presets`, `oddsmith.params("wills")`'),
    ],
)
def test_options_and_commands_are_retyped_once(said, retyped):
    assert in_python(said) == in_python(retyped) == retyped


@pytest.mark.parametrize(
    "text", ["the boss --hard mode", "my--trials.toml", "'--set'", "-- Scene 1 --", "oddsmith run a --seed 3"]
)
def test_a_users_text_and_a_line_to_paste_are_left_alone(text):
    assert in_python(text) == in_a_suite(text, KEYWORDS) == text


@pytest.mark.parametrize(
    ("said", "retyped"),
    [
        ("Add --best high or --best low.", 'Add `best = "high"` or `best = "low"`.'),
        ("--best goes with --metric.", "`best` goes with `metric`."),
        ('Try --adapt --metric c --metric "c < 6".', 'Try `adapt = true` and `metric = ["c", "c < 6"]`.'),
        ("Give --change a.b=3.", 'Give `change = { "a.b" = 3 }`.'),
        ("Run `tune` with --suite, or `oddsmith run --metric c`.", None),
    ],
)
def test_an_option_is_retyped_where_a_section_has_that_key(said, retyped):
    assert in_a_suite(said, ["best", "metric", "adapt", "change"]) == (retyped or said)


@pytest.mark.parametrize(
    ("section", "told"),
    [
        ('kind = "tactics"\nbest = "high"', "`best` goes with `metric`."),
        ('kind = "budget"\nband = "easy,hard"', 'Write `band = "easy=10%,fair=30%,hard=60%,deadly"`.'),
    ],
)
def test_a_mistake_in_a_section_names_its_keys(command, section, told):
    Path("balance.toml").write_text(
        '[[target]]\nname = "any"\nscenario = "zombies/duel"\nmetric = "wipe"\nbetween = [0, 1]\n'
        f'[[section]]\nscenario = "zombies/duel"\n{section}\n'
    )
    command("report", "--trials", 100, "--skip-readings").refused("section 1", told)


def messages(file):
    """Its texts, but for docstrings and `--help`."""
    tree, unsaid = ast.parse(file.read_text("utf-8")), set()
    for node in ast.walk(tree):
        is_help = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("Argument", "analysis")
        if is_help or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            unsaid |= set(ast.walk(node))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in unsaid:
            yield node.value


def test_every_option_in_a_message_is_retyped_as_a_real_keyword():
    files = [file for root in ("analysis", "simulators") for file in (ROOT / root).rglob("*.py")]
    files = [
        file for file in files if not {*file.relative_to(ROOT).parts} & {*FOR_THE_TERMINAL, "retyping.py"}
    ]
    said = [text for file in files if OPTION.search(file.read_text("utf-8")) for text in messages(file)]
    assert sum(bool(OPTION.search(text)) for text in said) > 50
    assert [text for text in said if OPTION.search(in_python(text))] == []
    public = (getattr(oddsmith, name) for name in oddsmith.__all__)
    real = {
        name for each in public if inspect.isfunction(each) for name in inspect.signature(each).parameters
    }
    assert {*KEYWORDS.values(), *(flag.replace("-", "_") for flag in FLAGS)} <= real


def test_an_error_says_what_is_typed_in_its_place(command):
    with pytest.raises(oddsmith.BadInput, match=re.escape('Give each as `vary="PATH=VALUES"`.')):
        oddsmith.sweep("wills", [])
    with pytest.raises(oddsmith.BadInput, match=re.escape("`oddsmith.presets` shows the presets")):
        oddsmith.load("no such game")
    command("rank", "zombies").refused("with --family")


def test_a_command_that_calls_a_public_function_keeps_its_own_words(command):
    Path("table.csv").write_text("roll,result\n1-2,miss\n4-6,hit\n")
    assert "with --die" in " ".join(command("lint", "table.csv").out.split())
    facts = oddsmith.lint("table.csv").attrs
    assert "with `die=`" in str(facts["tables"]) and facts["findings"][0]["values"] == [3]
    command("check", "none.toml").refused("`oddsmith init SYSTEM DIR`")


def test_a_public_function_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(oddsmith.run)) is oddsmith.run
