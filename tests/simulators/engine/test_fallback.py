"""A game that cannot be compiled plays as plain Python, and nothing in it goes wrong unseen."""

import threading

import pytest

import oddsmith
from oddsmith_sim.engine import Control, RuleError, Runner, fingerprint, reportable
from oddsmith_sim.errors import Uncompilable
from support import toys

RARELY = "if die(game, 150) == 150:\n    "


pytestmark = pytest.mark.usefixtures("uncompilable")


def holding(tmp_path, made, play, top=""):
    """A toy whose setup leaves something in `game.start`."""
    file, line = toys.write(tmp_path, top=top, setup=f"return Game(rules, {made})", play=play)
    file.write_text(file.read_text().replace("    start: int", "    start: object"))
    oddsmith.load_plugin(file)
    return oddsmith.load("toy"), line


def fails(toy, line, *fragments, trials=1000):
    with pytest.raises(RuleError) as caught:
        oddsmith.simulate(toy, trials)
    assert not isinstance(caught.value, Uncompilable)
    for fragment in (f"{line}", *fragments):
        assert fragment in str(caught.value)


DECK = """
class Deck:
    made = []
    def __init__(self): self.cards = [1, 2, 3, 4, 5]
    def draw(self, game): return self.cards.pop(pick(game, len(self.cards)))
class Slim:
    __slots__ = ("n",)
    def __init__(self): self.n = 0
class Orc(Record):
    name: str = "orc"
    hp: int = 0
    @functools.cached_property
    def double(self): return 2 * self.hp
def counter():
    n = 0
    def count():
        nonlocal n
        n += 1
        return n
    return count
@functools.cache
def bonus(game): return d6(game)
@functools.lru_cache(maxsize=2)
def ladder(n): return list(range(n))
import collections, statistics
TABLE = collections.defaultdict(int, {3: 5})
"""
SOUND = {
    "a class": ("Deck()", "game.score = game.start.draw(game) + game.start.draw(game)"),
    "slots": ("Slim()", "game.start.n += d6(game)\ngame.score = game.start.n"),
    "a closure": ("counter()", "game.score = game.start() + d6(game)"),
    "an iterator": ("iter([1, 2])", "game.score = next(game.start) + d6(game)"),
    "a set": ("{'a'}", "game.start.add('ab'[pick(game, 2)])\ngame.score = len(sorted(game.start))"),
    "numbers": ("{0, 8, 3, 16}", "game.start.add(d6(game))\ngame.score = [*game.start][2]"),
    "a Counter": (
        "collections.Counter('aab')",
        "game.start['a'] += d6(game)\ngame.score = game.start.total()",
    ),
    "a deque": ("collections.deque([1, 2, 3])", "game.start.rotate(d6(game))\ngame.score = game.start.pop()"),
    "an array": ("np.zeros(7, int)", "game.start[d6(game)] += 1\ngame.score = game.start.argmax()"),
    "a cached property": ("Orc()", "game.start.hp = d6(game)\ngame.score = game.start.double"),
    "a cache of the trial": ("0", "game.score = bonus(game) - bonus(game) + bonus(game)"),
    "a cached list": ("0", "game.score = sum(ladder(d6(game)))"),
    "a table that fills as it is read": ("0", "game.score = TABLE[d6(game)]"),
    "a library": ("0", "game.share = statistics.median(d6(game) for _ in range(4))"),
    "a whole float": ("0", "game.score = d6(game) * 2 / 2"),
}


@pytest.mark.parametrize(("made", "play"), SOUND.values(), ids=SOUND)
def test_each_trial_starts_anew(tmp_path, made, play):
    toy, _ = holding(tmp_path, made, play, DECK)
    rows = oddsmith.simulate(toy, 40, seed=3)
    assert rows.equals(oddsmith.simulate(toy, 40, seed=3, compiled=False))
    assert rows.nunique().max() > 1


def test_it_is_said_once_and_compiling_is_tried_once(tmp_path, uncompilable, caplog):
    toy, _ = toys.load(tmp_path)
    oddsmith.sweep(toy, {"size": [1, 2, 3]}, trials=20)
    oddsmith.run(toy, trials=20)
    (said,) = [message for message in caplog.messages if "plain Python" in message]
    assert "same" in said and "`trials=`" in said and said.endswith("toy.py, line 1: why not.")
    assert uncompilable == ["toy"]
    with pytest.raises(Uncompilable, match="why not"):
        oddsmith.simulate(toy, 1, compiled=True)


def test_a_crash_is_all_that_is_told_and_is_at_the_designers_line(tmp_path, caplog):
    fails(
        *toys.load(tmp_path, top="import statistics", play="statistics.mean([])  # here"), "StatisticsError"
    )
    assert not caplog.messages


OUTLASTING = {
    "a global list": ("SEEN = []", RARELY + "SEEN.append(1)  # here", "SEEN"),
    "once only": ("SEEN = set()", "game.score = len(SEEN)\nSEEN.add(1)  # here\nd6(game)", "SEEN"),
    "a class attribute": (
        "class C:\n    n = 0\n    def up(self):\n        C.n += 1  # here",
        "C().up()",
        "C.n",
    ),
    "a mutable default": ("def f(a=[]):\n    a.append(1)  # here", "f()", "a default of f"),
    "a function's attribute": ("def f():\n    f.n = 1  # here", "f()", "f.n"),
    "a cached list": ("@functools.cache\ndef deck(): return [1] * 2", "deck().pop()  # here", "deck"),
    "an array": ("A = np.zeros(3)", "A[0] += 1  # here", "A,"),
    "the scenario's list": ("", "game.rules.cards.append(1)  # here", "cards"),
    "an iterator": ("IDS = itertools.count()", RARELY + "game.score = next(IDS)  # here", "IDS"),
}


@pytest.mark.parametrize(("top", "play", "name"), OUTLASTING.values(), ids=OUTLASTING)
def test_what_outlasts_a_trial_is_an_error_every_time(tmp_path, top, play, name):
    toy, line = toys.load(tmp_path, top=top, play=play, scenario="cards: list[int] = [1]")
    for _ in range(2):
        fails(toy, line, name, "those before it")
    assert toy.cards == [1]


def test_so_is_a_global_that_the_setup_hands_out(tmp_path):
    fails(*holding(tmp_path, "HP", "game.start['orc'] -= 1  # here", "HP = {'orc': 3}"), "outlasts")


def test_so_is_a_global_that_a_method_sets(tmp_path):
    top = "N = 0\nclass C:\n    def up(self):\n        global N\n        N += 1  # here"
    fails(*holding(tmp_path, "C()", "game.start.up()", top), "changes N, which outlasts")


def in_a_class(line):
    """Of an object that only the trial holds, where no compiler looks."""
    return f"class C:\n    def go(self):\n        return {line}  # here"


PANDAS = "import pandas\nT = pandas.Series([0, 1])\n"
UNSTEADY = {
    "random in a class": (in_a_class("random.random()"), RARELY + "game.start.go()", "chance"),
    "numpy in a class": (in_a_class("np.random.rand()"), RARELY + "game.start.go()", "chance"),
    "a cached draw": ("@functools.cache\ndef f():\n    return random.random()  # here", "f()", "chance"),
    "a seeded generator": (
        "R = np.random.default_rng(1)\n" + in_a_class("R.random()"),
        "game.start.go()",
        "chance",
    ),
    "a new generator": (in_a_class("random.Random().random()"), "game.start.go()", "chance"),
    "a library's draw": (PANDAS + in_a_class("T.sample()"), "game.start.go()", "chance"),
    "secrets": (in_a_class("secrets.randbelow(6)"), RARELY + "game.start.go()", "chance"),
    "the clock": (in_a_class("time.time()"), RARELY + "game.start.go()", "clock"),
    "the date": (in_a_class("datetime.date.today()"), "game.start.go()", "clock"),
    "id": ("", RARELY + "game.score = len(sorted([game], key=id))  # here", "id gives"),
    "hash": (in_a_class("hash('a')"), "game.start.go()", "hash gives"),
    "a set of texts": ("", "game.score = len(list({'a', 'bb'})[0])  # here", "order of a set"),
    "a set, seldom": (
        "S = {'a', 'bb'}",
        RARELY + "for s in S: game.score = len(s)  # here",
        "order of a set",
    ),
    "a set of records": ("class O(Record): pass", "s = {O(), O()}\no = s.pop()  # here", "order of a set"),
    "a library's state": (
        PANDAS,
        "T[0] += 1\ngame.score = T[0]  # here",
        "again",
    ),
}


@pytest.mark.parametrize(("top", "play", "fragment"), UNSTEADY.values(), ids=UNSTEADY)
def test_what_rests_on_more_than_the_seed_is_an_error(tmp_path, top, play, fragment):
    fails(*holding(tmp_path, "C()" if "class C" in top else "0", play, top), fragment)


def test_so_is_a_generator_that_the_setup_seeded(tmp_path):
    fails(
        *holding(tmp_path, "np.random.default_rng(1)", "game.share = game.start.random()  # here"), "chance"
    )


def test_a_setup_must_make_the_same_of_what_no_image_holds(tmp_path):
    toy, _ = holding(tmp_path, "{len(N)} if not N.append(1) else 0", "d6(game)", "N = []")
    fails(toy, "in set_up", "something else each time")


HUSHED_UP = """
for _ in range(2):
    try:
        rekey(game, 'a')  # here
        d6(game)
    except Exception:
        pass
"""
MISTAKES = {
    "a fraction": (RARELY + "game.score = 7 / 2  # here", "the column score is 3.5 in trial", "whole number"),
    "a text": ("game.share = str(d6(game))  # here", "the column share is '", "number"),
    "a misspelling": (RARELY + "game.scroe = 1  # here", "Game has no field 'scroe'", "mean 'score'?"),
    "no field": (RARELY + "game.tally = 1  # here\n    print(game.tally)", "no field 'tally'", "Game"),
    "an exit": ("raise SystemExit  # here", "cannot exit", "return"),
    "the same keys, under a try": (HUSHED_UP, "come twice", "'a'"),
}


@pytest.mark.parametrize(("play", "one", "other"), MISTAKES.values(), ids=MISTAKES)
def test_what_the_compiler_would_have_caught(tmp_path, play, one, other):
    fails(*toys.load(tmp_path, play=play), one, other)


UNITS = """
class Unit(Record):
    name: str
    hurt: Annotated[bool, Column("{} is hurt")] = False
"""


def with_units(tmp_path, play):
    file, line = toys.write(tmp_path, UNITS, setup="return Game(rules, [Unit('a'), Unit('b')])", play=play)
    file.write_text(file.read_text().replace("    start: int", "    start: list[Unit]"))
    oddsmith.load_plugin(file)
    return oddsmith.load("toy"), line


def test_a_column_stays_with_its_record_unless_another_takes_its_name(tmp_path):
    toy, _ = with_units(tmp_path, "game.start.pop().hurt = True\ngame.start[0] = Unit('a', True)")
    assert oddsmith.simulate(toy, 5)[["a_hurt", "b_hurt"]].all(axis=None)


def test_two_is_neither_true_nor_false(tmp_path):
    fails(*with_units(tmp_path, "game.start[0].hurt = 2  # here"), "the column a_hurt is 2", "True or False")


def test_even_a_loop_that_catches_everything_can_be_stopped(tmp_path):
    play = "for _ in 'ab':\n    try:\n        while game.rules.size == 9: d6(game)\n    except: pass"
    toy, _ = toys.load(tmp_path, play=play)
    Runner(toy)
    runner, control = Runner(toy.set({"size": 9})), Control()
    threading.Timer(0.05, control.set).start()
    with pytest.raises(InterruptedError):
        runner.rows(0, 0, 1, control)
    assert len(oddsmith.simulate(toy, 3)) == 3


def test_a_setup_may_leave_its_scenario_in_a_global(tmp_path):
    toy, _ = toys.load(tmp_path, top="NOW = [0]", setup="NOW[0] = rules.size", play="game.score = NOW[0]")
    first, second = (Runner(toy.set({"size": size})) for size in (1, 2))
    assert [each.rows(0, 0, 1)["score"][0] for each in (first, second, first)] == [1, 2, 1]


def test_a_fingerprint_is_of_all_that_plain_rules_can_read(tmp_path):
    scenario = "tags: frozenset[str] = frozenset()\nidle: int = 0"
    file, _ = toys.write(tmp_path, scenario=scenario, setup="return Game(None, set(rules.tags))")
    file.write_text(file.read_text().replace("rules: Rules\n    start: int", "rules: object\n    start: set"))
    oddsmith.load_plugin(file)
    toy = oddsmith.load("toy")
    tagged, idle = toy.set({"tags": ["a"]}), toy.set({"idle": 1})
    assert fingerprint(tagged) != fingerprint(toy) == fingerprint(idle)
    assert Runner(tagged).fingerprint() != Runner(toy).fingerprint()


@pytest.mark.parametrize(
    ("put", "got"), [("Box.size = rules.size", "Box.size"), ("put(rules.size)", "get()")]
)
def test_a_fingerprint_sees_what_a_setup_leaves_in_a_class_or_a_closure(tmp_path, put, got):
    top = """
    class Box:
        size = 0
    def box():
        size = 0
        def put(new):
            nonlocal size
            size = new
        return put, lambda: size
    put, get = box()
    """
    setup, play = f"{put}\nreturn Game(None, 0)", f"game.score = {got}"
    file, _ = toys.write(tmp_path, scenario="idle: int = 0", top=top, setup=setup, play=play)
    file.write_text(file.read_text().replace("rules: Rules\n    start", "rules: object\n    start"))
    oddsmith.load_plugin(file)
    toy = oddsmith.load("toy")
    assert fingerprint(toy.set({"size": 2})) != fingerprint(toy) == fingerprint(toy.set({"idle": 1}))


def test_events_are_heard_from_anywhere_with_names_that_the_rules_build(tmp_path):
    top = """
    EVENTS = {"hit": Event("hit"), "rare": Event("rare")}
    class C:
        def go(self, game):
            report(game, EVENTS["hit"], f"orc {die(game, 50)}", amount=1)
            if die(game, 100) == 1: report(game, EVENTS["rare"], place="cave")
    """
    toy, _ = toys.load(tmp_path, top=top, play="C().go(game)")
    assert "place" in reportable(toy).details["rare"]
    events = oddsmith.events(toy, 500)
    assert set(events["actor"].dropna()) == {f"orc {n}" for n in range(1, 51)}
    counted = oddsmith.simulate(toy, 500, metric="count(rare where place = cave)").iloc[:, -1]
    assert counted.sum() == (events["event"] == "rare").sum() > 0
