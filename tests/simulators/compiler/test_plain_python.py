"""Ordinary Python in a rule gives the same rows compiled, or is refused; it never gives other rows."""

import pytest

import oddsmith
from oddsmith_sim.compiler.values import primitives
from oddsmith_sim.engine import RuleError
from oddsmith_sim.engine.runner import Runner
from oddsmith_sim.rules import pack
from simulators.compiler import games

HELPERS = """
    class Suit(enum.IntEnum):
        SPADES = 4

    class Way(str, enum.Enum):
        UP = "up"

    class Limits:
        HAND = 5

    @rule
    def times(game, *, count=2):
        return count * d6(game)

    @rule
    def ping(depth: int) -> int:
        return pong(depth + 1) + 1

    @rule
    def pong(depth: int) -> int:
        return ping(depth + 1) * ping(depth)
"""
SAME = {
    "none": """
        bonus = game.rules.bonus if d6(game) > 3 else d6(game) - 1
        game.score = (bonus == 0) + 2 * (bonus != 1) + 4 * (bonus == game.rules.bonus) + 8 * (not bonus)
        game.score += 16 * (bonus in (0, 3)) + 32 * (bonus in game.pile) + 64 * (bonus or 7)
    """,
    "lists": """
        game.pile.extend((d6(game), d6(game) - 1, d6(game)))
        game.pile.sort(reverse=d6(game) > 3)
        game.score = game.pile[1] + 10 * game.pile.count(2) + 100 * sum(game.pile) + 10_000 * all(game.pile)
        game.pile.reverse()
        game.share = sum([die / 10 for die in game.pile]) + game.pile[0] + any([die > 5 for die in game.pile])
    """,
    "sorts": """
        faces = [d6(game) for _ in range(40)]
        places = sorted(range(40), key=lambda at: faces[at], reverse=d6(game) > 3 or faces[0] > 3)
        game.pile.extend(places[:6])
        game.pile.sort(key=lambda at: at % 2, reverse=d6(game) > 3 and faces[1] > 3)
        game.score = sum([at * place for at, place in enumerate(places)]) + 100_000 * game.pile[3]
    """,
    "least and most": """
        faces = [d6(game) for _ in range(9)]
        game.score = min(range(9), key=lambda at: faces[at] * min(faces, key=lambda face: face == faces[at]))
        game.score += 10 * max(range(9), key=lambda at: faces[at] / 2)
    """,
    "constants": """
        game.score = Suit.SPADES + Limits.HAND + times(game, count=3) + times(game)
        game.score += 100 * (game.rules.mode == Way.UP) + 200 * (game.rules.mode in {"up", "left"})
        game.score += 400 * bool(game.pieces[0].name)
    """,
    "names set in a branch": """
        first = d6(game)
        if first > 3:
            second = d6(game)
        for _ in range(2):
            hand = scratch()
            hand.append(first)
        game.score = (second if first > 3 else 2**first) + len(hand)
    """,
}


@pytest.mark.parametrize("name", SAME)
def test_it_gives_the_same_rows(tmp_path, name):
    toy = games.load(tmp_path, SAME[name], HELPERS)
    assert games.same_rows(toy)["score"].nunique() > 5


def test_sum_mends_its_rounding_where_python_does(tmp_path, monkeypatch):
    monkeypatch.setattr(primitives, "_SUM_MENDS_ROUNDING", True)
    monkeypatch.setenv("ODDSMITH_CACHE", str(tmp_path))
    toy = games.load(tmp_path, "game.share = sum((1.0, 1e100, 1.0, -1e100))\ngame.score = sum((True, False))")
    rows = Runner(toy).rows(0, 0, 1)  # a run would notice if this Python's own sum differs
    assert (rows["share"][0], rows["score"][0]) == (2, 1)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("if d6(game) > 3:\n    last = 1\ngame.score = last", "UnboundLocalError"),
        ("game.score = ping(0)", "RecursionError"),
        ("game.score = math.sqrt(d6(game) - 3) > 1", "ValueError"),
        ("game.score = int(math.inf * d6(game)) > 1", "OverflowError"),
        ("game.score = 1 << d6(game) - 3", "negative shift count"),
        ("game.score = len(range(d6(game) / 2))", "TypeError"),
        ("game.score = min(face for face in game.pile if face > 5)", "ValueError"),
        ("game.score = {1: 2}[d6(game)]", "KeyError"),
        ("left = {1: 1, 2: 1}\nfor key in left: del left[key]", "dictionary changed size"),
        ("game.score = Suit(d6(game))", "ValueError"),
        ("game.score = dice('1d4+1d6').sides", "of several kinds"),
        ("if d6(game) > 5: raise ValueError(f'{game.pile} is wrong')", "[1, 2] is wrong"),
    ],
)
def test_it_stops_at_the_line(tmp_path, body, message):
    file, line = games.write(tmp_path, body, HELPERS)
    oddsmith.load_plugin(file)
    with pytest.raises(RuleError) as raised:
        oddsmith.simulate("toy", 100)
    assert message in str(raised.value)
    assert "ping" in body or f"toy.py, line {line + body.count(chr(10))}" in str(raised.value)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("game.share = 2 ** (d6(game) - 4)", r"in play: a whole number has a negative power"),
        ("game.share = math.nan", "the column share is nan in trial 0"),
        ("game.score = game.rules.bonus", "the column score is None"),
    ],
)
def test_a_result_that_is_no_number_stops_the_run(tmp_path, body, message):
    with pytest.raises(RuleError, match=message):
        oddsmith.simulate(games.load(tmp_path, body), 100)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"toy", Rules,', "Rules, Game,", "begins with its name"),
        ('"toy", Rules,', '"toy", Rules(),', "its Scenario class"),
        ("set_up, play)", "play, set_up)", "setup comes before play"),
        ("set_up, play)", "set_up, play, bounds={})", "bounds must be a function"),
        ("play(game: Game)", "play(game: Game, rules: Rules)", "play must be a function that takes only"),
    ],
)
def test_a_simulator_that_is_put_together_wrongly_is_refused(command, tmp_path, old, new, message):
    file, _ = games.write(tmp_path, "game.score = 1")
    file.write_text(file.read_text().replace(old, new))
    command("run", "toy", "--plugin", file).refused(message)


@pytest.mark.parametrize(
    ("pile", "message"), [("random.sample(DECK, 52)", "draws by chance"), ("DECK", "the same list")]
)
def test_a_setup_must_make_the_same_start_anew(tmp_path, pile, message):
    before = f"DECK = list(range(52))\ndef set_up(rules):\n    return Game(rules, [], {pile})"
    with pytest.raises(RuleError, match=message):
        oddsmith.simulate(games.load(tmp_path, "game.score = game.pile.pop()", before), 1)


def test_a_shuffle_gives_every_order_as_often(tmp_path):
    body = "cards = [1, 2, 3]\nshuffle(game, cards)\nshuffle(game, game.pile)\n"
    toy = games.load(tmp_path, body + "game.score = 100 * game.pile[0] + 10 * cards[0] + cards[1]")
    shares = oddsmith.simulate(toy, 120_000)["score"].value_counts(normalize=True)
    assert shares.tolist() == pytest.approx([1 / 12] * 12, abs=0.004)


@pytest.mark.parametrize(
    ("boss", "field", "then", "message"),
    [
        ("...", "boss: Boss = None", "game.boss = game.pieces[0]", "one type"),
        ("...", "seen: tuple[int, ...] = ()", "game.seen = game.pile", "own copy"),
        ("...", "pace = 3", "game.pace = 4", "as in pace: int"),
        ("...", "seen: dict[int, int] = {}", "game.seen = __import__('collections').Counter()", "plain dict"),
        ("...", "...", "game.pile = (1, 2)", "Game.pile must hold a list"),
        ("rage: Annotated[int, Column('rage')] = 0", "...", "...", "Move the column to Piece"),
        ("...", "score: Annotated[Literal[0], Column('score')] = 0", "game.score = 1", "can only be 0"),
    ],
)
def test_records_that_would_be_packed_wrongly_are_refused(tmp_path, boss, field, then, message):
    before = f"""
        class Boss(Piece): {boss}
        class Game(Game): {field}
        def set_up(rules):
            game = Game(rules, [Boss("b")], [1])
            {then}
            return game
    """
    toy = games.load(tmp_path, "game.score = 1", before)
    with pytest.raises(RuleError, match=message):
        pack(toy.simulator.setup(toy))


@pytest.mark.parametrize(
    ("body", "before", "message"),
    [
        ("game.share = math.sqrt(d6(game) - 7) > 1", "class Game(Game): hand: Literal[4] = 4", "ValueError"),
        ("game.score = 2**62 * (d6(game) + 1) > 0", "class Game(Game): hand: Literal[4] = 4", "64 bits"),
        ("game.score = int(1e30 * d6(game)) > 0", "class Game(Game, check_overflow=False): pass", "64 bits"),
        ("game.score = sum([2**62, 2**62, -d6(game)]) > 0", "", "64 bits"),
        ("game.pile.sort(key=lambda face: face << 62)", "", "64 bits"),
        ("game.share = 2**53 + 1 + 0 * d6(game)", "", "kept among floats"),
        ("game.score = sum(2**62 for _ in range(1 + d6(game))) > 0", "", "64 bits"),
    ],
)
def test_a_number_is_checked_unless_that_is_asked_off_by_name(tmp_path, body, before, message):
    file, line = games.write(tmp_path, body, before)
    oddsmith.load_plugin(file)
    with pytest.raises(RuleError, match=f"toy.py, line {line}.*{message}"):
        oddsmith.simulate("toy", 10)


@pytest.mark.parametrize("keyword", ["simd=True", "check_overflow=False"])
def test_a_trial_and_its_subclasses_can_ask_overflow_checks_off(tmp_path, keyword):
    before = f"class Game(Game, {keyword}): pass\nclass Game(Game): pass"
    toy = games.load(tmp_path, "game.score = (d6(game) << 62) * 0 + 1", before)
    assert set(oddsmith.simulate(toy, 50)["score"]) == {1}
