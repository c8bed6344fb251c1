"""Random rules give what plain Python gives, or stop at their line."""

import pytest

from simulators.compiler import programs
from simulators.compiler.referee import TRIALS, Referee

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")


@pytest.fixture(autouse=True)
def no_old_builds(tmp_path, monkeypatch):
    monkeypatch.setenv("ODDSMITH_CACHE", str(tmp_path / "cache"))


def judge(folder, bodies):
    referee = Referee(folder, bodies)
    assert not referee.differences, "\n\n".join(referee.differences)
    return referee


@pytest.mark.parametrize(
    "seeds",
    [range(10), *(pytest.param(range(first, first + 20), marks=pytest.mark.slow) for first in (10, 30))],
)
def test_generated_programs_agree_with_python(tmp_path, seeds):
    referee = judge(tmp_path, {seed: programs.program(seed) for seed in seeds})
    assert len(referee.refusals) <= len(seeds) // 10, referee.refusals
    assert referee.counts["equal"] > len(seeds) * TRIALS // 4


CONSTRUCTS = """for v in ; key=; default=; reversed(; .remove(; .index(; f"; Mood.; Rank; .is_up; .strike(;
    .bite.; describe(; game.rules.prices[; .get(; TABLE; [::2] =; := ; p.marks, p.scars =; .scars; any(;
    all(; next(; faces.; Counter(; deque(; Imp(; Token("""


def test_the_programs_have_every_construct():
    written = "\n".join(map(programs.program, range(50)))
    assert [each for each in CONSTRUCTS.split(";") if each.strip() not in written] == []


def often(expression, into):
    start = "a = edge(game); b = edge(game); n = d6(game) - 2; x = real(game); y = real(game)"
    return f"{start}\ngame.{into}.append({expression})"


WHOLE = """a + b; a - b; a * b; a // b; a % b; -a; abs(a); a ** n; (n - 1) ** (b % 70); a << b % 70; a >> b;
    pow(a, 3); divmod(a, b)[0]; sum([a, b, a]); int(x); round(x); math.floor(x); math.ceil(a); round(a);
    math.gcd(a, b); len(range(a, b)); a < x; x == a; a in (x, y); x in [a, b]; [a, b].count(x); x in [x];
    (a, 1) < (x, 2); len([1, 2, 3][a:b:MOST]); len([1, 2, 3][n::-MOST])"""
REAL = """a / b; x ** n; x ** y; x // y; x % y; max(x, y); min(x, y); max([x, y]); math.sqrt(x); math.sin(x);
    math.log(x); math.ldexp(x, a); float(max(a, x)); float(a if n else x); sorted([x, y])[0]"""
ROUNDED = """x ** 3; x ** 2; 2 ** x; x ** 0.5; math.hypot(x, y); math.erf(x);
    math.log(x); math.degrees(x); (pick(game, 2**30) << 32) / (die(game, 2**30) * die(game, 2**30))"""


@pytest.mark.slow
def test_each_operation_agrees_at_the_edges_and_to_the_last_digit(tmp_path):
    bodies = [often(each.strip(), "wholes") for each in WHOLE.split(";")]
    bodies += [often(each.strip(), "reals") for each in REAL.split(";")]
    many = "for _ in range(25): x, y = 9 * uniform(game) / 7, 2 + uniform(game) / 3; game.reals.append({})"
    bodies += [many.format(each.strip()) for each in ROUNDED.split(";")]
    referee = Referee(tmp_path, dict(enumerate(bodies)), trials=300)
    assert (referee.differences, referee.refusals) == ([], [])
