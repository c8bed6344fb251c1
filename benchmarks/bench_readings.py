"""The check across readings: a whole command with it, against the same with `--skip-readings`"""

import tempfile
from collections.abc import Iterator

from .timing import Figure, command

ROUNDS = 2
HORDE = "scenes.1.horde.shambler"
CASES = {
    "compare zombies, the biker's Shoot +1": ("compare", "zombies", "--change", "party.biker.shoot=2"),
    "compare zombies/mall, the cop's Shoot at 1": (
        "compare",
        "zombies/mall",
        "--change",
        "party.cop.shoot=1",
    ),
    "compare morale, without contagion": ("compare", "morale", "--change", "contagion=false"),
    "tune zombies, wipes of 25% to 40%": (
        "tune",
        "zombies",
        "--target",
        "wipe=25%..40%",
        "--vary",
        f"{HORDE}=8..24",
    ),
}


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as cache:
        for name, words in CASES.items():
            command(cache, *words, "--skip-readings")  # it compiles the game
            times = [
                [command(cache, *words, "--threads", "2", *more)[0] for more in ([], ["--skip-readings"])]
                for _ in range(ROUNDS)
            ]
            checked, skipped = map(min, zip(*times, strict=True))
            ratio = checked / skipped
            yield Figure(
                name, f"{ratio:.2f} ({checked:.1f} s against {skipped:.1f} s)", "at most 2", ratio <= 2
            )
