"""The errors that a user can mend. Each is shown as one message, with no traceback."""

import linecache
import re
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType

_LIBRARIES = ("<frozen", "<string>", *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))


class BadInput(ValueError):
    """Something that the user gave cannot be used; the message says where, and how to mend it."""


class RuleError(BadInput):
    """A mistake in a game's own code, reported at its line."""


class Uncompilable(RuleError):
    """Sound Python that the compiler cannot take. It lists each line, with what to write there."""


@cache
def is_game_file(file: str) -> bool:
    """Whether it is part of a built-in game."""
    return Path(file).is_relative_to(Path(__file__).parent / "games")


@cache
def is_engine_file(file: str) -> bool:
    """Such a file is never to blame for a game's mistake."""
    return Path(file).is_relative_to(Path(__file__).parent) and not is_game_file(file)


def is_library_file(file: str) -> bool:
    return not is_game_file(file) and (file.startswith(_LIBRARIES) or "-packages" in file)


def at_line(code: CodeType, line: int | None, problem: str) -> RuleError:
    """With no line, at the first of `code`."""
    line = line or code.co_firstlineno
    linecache.checkcache(code.co_filename)
    within = "" if code.co_name.startswith("<") else f", in {code.co_name}"
    source = linecache.getline(code.co_filename, line).strip()
    return RuleError(f"{code.co_filename}, line {line}{within}: {problem}\n    {source}".rstrip())


@contextmanager
def at_the_rule(when: str) -> Iterator[None]:
    """Report a crash in a game's code at the last line of it that ran."""
    try:
        yield
    except BadInput:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [
            f for f in frames if f.line and not is_engine_file(f.filename) and "contextlib" not in f.filename
        ]
        own = [f for f in own if not is_library_file(f.filename)] or own
        where = f"{own[-1].filename}, line {own[-1].lineno}: " if own else ""
        code = f"\n    {own[-1].line}" if own else ""
        raise RuleError(f"{where}{type(error).__name__}: {error} ({when}){code}") from error


class Misfit(BadInput):
    """A fault in a scenario. Raise it in a validator, with the keys from that model to the fault."""

    def __init__(self, problem: str, *keys: str | int) -> None:
        super().__init__(problem, *keys)
        self.problem = problem
        self.keys = keys

    def __str__(self) -> str:
        return f"{join_path(self.keys)}: {self.problem}" if self.keys else self.problem


def join_path(keys: Iterable[str | int]) -> str:
    def written(key: str) -> str:
        if re.fullmatch(r"""[^\s."'=]([^.=]*[^\s.=])?""", key):
            return key
        return '"' + re.sub(r'(["\\])', r"\\\1", key) + '"'

    return ".".join(written(str(key)) for key in keys)
