"""Small suites, and reading what a report wrote."""

import shlex
from contextlib import contextmanager
from html.parser import HTMLParser
from pathlib import Path
from unittest.mock import patch

from matplotlib.figure import Figure
from matplotlib.text import Text

from oddsmith.suites.commands import as_toml

SCRIPT = "<script>alert(1)</script>"
DICE_GAME = """
from typing import Annotated

from oddsmith_sim.engine import Column, Scenario, Simulator, Trial, d20, note, number, rule


class Throw(Scenario):
    needs: int = number(11, 1, 21, "the least that succeeds")
    decoy: int = number(3, 0, 10, "in no rule")


class Round(Trial):
    rules: Throw
    win: Annotated[bool, Column("it succeeds")] = False
    face: Annotated[int, Column("the face")] = 0


@rule
def play(game: Round) -> None:
    game.face = d20(game)
    game.win = game.face >= game.rules.needs
    note(game, "The die shows {}.", game.face)


THROW = Simulator("throw", Throw, setup=Round, play=play, noun="throws")
"""


def target(scenario="zombies", **keys):
    """Its band holds the default fight's one wipe in six; for any other scenario, about an even chance."""
    band = [0.05, 0.3] if scenario == "zombies" else [0.3, 0.6]
    return {"name": "Close", "scenario": scenario, "metric": "wipe", "between": band, **keys}


def write_suite(*targets, sections=(), games=(), file="balance.toml", **top):
    lines = [
        f"{key} = {as_toml(value)}" for key, value in {"trials": 300, "skip_readings": True, **top}.items()
    ]
    for name, tables in (("target", targets), ("section", sections), ("game", games)):
        for table in tables:
            lines += [f"[[{name}]]", *(f"{key} = {as_toml(value)}" for key, value in table.items())]
    Path(file).write_text("\n".join(lines), encoding="utf-8")


def arguments(line):
    program, *words = shlex.split(line)
    assert program == "oddsmith"
    return words


def contents(folder):
    files = (file for file in Path(folder).rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


class Page(HTMLParser):
    """`prose` has its text, but nothing that is to be typed, and no table's cells."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.prose, self._within = set(), "", "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self._within += [tag] * (tag in ("style", "pre", "code", "tbody"))

    def handle_endtag(self, tag):
        if self._within[-1:] == [tag]:
            self._within.pop()
        self.prose += "\n"

    def handle_data(self, data):
        self.text += data
        self.prose += "" if self._within else data


@contextmanager
def charted():
    """Gives a list, which fills with every text of each chart that is saved."""
    texts, save = [], Figure.savefig

    def noting(figure, *arguments, **keywords):
        save(figure, *arguments, **keywords)
        texts.extend(" ".join(each.get_text().split()) for each in figure.findobj(Text) if each.get_visible())

    with patch.object(Figure, "savefig", noting):
        yield texts
