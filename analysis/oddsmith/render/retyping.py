"""A message says what to type as the command line has it. Here it is retyped for Python and for a suite."""

import json
import logging
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from html import escape
from typing import Any

from ..errors import BadInput, RuleError

KEYWORDS = {"target": "targets"} | {
    name: name
    for name in (
        "across", "band", "best", "change", "die", "event", "family", "forbid", "forces", "least", "metric",
        "most", "only", "precision", "seconds", "seed", "side", "suite", "trial", "trials", "unit", "vary",
        "where", "who", "write",
    )
}  # fmt: skip
"""Each option that a message names, and no other, so that a user's own `--text` is left alone."""
FLAGS = ("adapt", "detail", "force", "known-misses")
NO_KEYWORD = {
    "all": "the DataFrame",
    "chart": "`oddsmith.charts`",
    "out": "`oddsmith.write_table`",
    "plugin": "`oddsmith.load_plugin`",
}

TOLD = ("findings", "tables", "unchecked")
"""The `attrs` of a result that may hold advice."""
_IS_A_COMMAND = ContextVar("is_a_command", default=False)

_QUOTED = r""""[^"\n]*"|'[^'\n]*'"""
_NO_WORD = r"""(?=[^\s`]*[A-Z\d_=]|[^\s`]*\.\w)[^\s`]*[^\s`.,:;]"""
_LAST_WORD = r"(?!and |or )[a-z]+(?=[.,:;`]| (?:or )?--|$)"
_VALUE = f"{_QUOTED}|{_NO_WORD}|{_LAST_WORD}|none"
"""What follows an option may be its value, or the rest of the sentence."""
_OPTION = rf"--({'|'.join([*KEYWORDS, 'set'])})(?![\w-])(?: ({_VALUE}))?|--({'|'.join(FLAGS)})(?![\w-])"
_TYPED = re.compile(
    r"`oddsmith (?P<command>[a-z]+)(?P<arguments>[^`\n]*)`"
    r"|(?<![\w`])oddsmith [a-z]+ .*"  # a whole line, to be pasted into a terminal
    rf"|(?<!\S)--(?P<other>{'|'.join(NO_KEYWORD)})(?![\w-])"
    rf"|(?<!\S)(?P<options>(?:{_OPTION})(?: (?!--set)(?:{_OPTION}))*)"
)


def in_python(text: str) -> str:
    """As from "add --best high" to 'add `best="high"`'."""
    return _TYPED.sub(_retyped, text)


def in_python_html(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(in_python(text)))


def _retyped(found: re.Match[str]) -> str:
    if found["command"]:
        function = {"list": "presets"}.get(found["command"], found["command"])
        first, dashes, options = found["arguments"].partition("--")
        arguments = [*map(_literal, first.split()), *_keywords(dashes + options)]
        if options and not first.strip():
            arguments.insert(0, "scenario")
        return f"`oddsmith.{function}" + f"({', '.join(arguments)})" * bool(arguments) + "`"
    if found["options"]:
        return f"`{', '.join(_keywords(found['options']))}`"
    return NO_KEYWORD.get(found["other"], found[0])


def in_a_suite(text: str, keys: Collection[str]) -> str:
    """As from "add --best high" to 'add `best = "high"`', where a section has such `keys`."""

    def retyped(found: re.Match[str]) -> str:
        given = _given(found["options"] or "")
        if not given or any(name not in keys for name in given):
            return found[0]
        return " and ".join(f"`{_key(name, values)}`" for name, values in given.items())

    return _TYPED.sub(retyped, text)


def _given(options: str) -> dict[str, list[str]]:
    given: dict[str, list[str]] = {}
    for name, value, flag in re.findall(_OPTION, options):
        given.setdefault(name or flag, []).extend([value] * bool(value))
    return given


def _keywords(options: str) -> list[str]:
    return [_keyword(name, values) for name, values in _given(options).items()]


def _keyword(name: str, values: Sequence[str]) -> str:
    if name in FLAGS:
        return f"{name.replace('-', '_')}=True"
    if name in ("set", "change") and values:
        changes = _pairs(values, ": ")
        return f"scenario.set({{{changes}}})" if name == "set" else f"change={{{changes}}}"
    if name == "set":
        return "scenario.set"
    return f"{KEYWORDS[name]}={_literals(values)}"


def _key(name: str, values: Sequence[str]) -> str:
    if name in FLAGS:
        return f"{name} = true"
    if name in ("set", "change") and values:
        return f"{name} = {{ {_pairs(values, ' = ')} }}"
    return f"{name} = {_literals(values)}" if values else name


def _pairs(settings: Sequence[str], sign: str) -> str:
    pairs = (each.strip("\"'").partition("=") for each in settings)
    return ", ".join(_literal(path) + sign + _literal(value) for path, _, value in pairs)


def _literals(values: Sequence[str]) -> str:
    written = ", ".join(map(_literal, values))
    return f"[{written}]" if len(values) > 1 else written


def _literal(value: str) -> str:
    if re.fullmatch(r"N|VALUE|-?\d+(\.\d+)?", value):
        return value
    return json.dumps(value[1:-1] if re.fullmatch(_QUOTED, value) else value, ensure_ascii=False)


@contextmanager
def as_a_command() -> Iterator[None]:
    """The command line calls the public functions too, and keeps its own words."""
    token = _IS_A_COMMAND.set(True)
    try:
        yield
    finally:
        _IS_A_COMMAND.reset(token)


def _throughout(told: Any) -> Any:
    if isinstance(told, list):
        return list(map(_throughout, told))
    if isinstance(told, dict):
        return {key: _throughout(each) for key, each in told.items()}
    return in_python(told) if isinstance(told, str) else told


def speaking_python(function: Callable[..., Any]) -> Callable[..., Any]:
    """A public function, with its errors, notes and findings `in_python`."""

    @wraps(function)
    def public(*args: Any, **keywords: Any) -> Any:
        if _IS_A_COMMAND.get():
            return function(*args, **keywords)

        def retype(record: logging.LogRecord) -> bool:
            record.msg, record.args = in_python(record.getMessage()), ()
            return True

        log = logging.getLogger("oddsmith")
        log.addFilter(retype)
        try:
            result = function(*args, **keywords)
        except BadInput as error:
            if isinstance(error, RuleError) or in_python(str(error)) == str(error):  # the first quotes code
                raise
            raise BadInput(in_python(str(error))).with_traceback(error.__traceback__) from None
        finally:
            log.removeFilter(retype)
        for frame in result.values() if isinstance(result, dict) else [result]:
            if hasattr(frame, "iloc"):  # a DataFrame, though pandas may not be loaded
                frame.attrs.update({key: _throughout(frame.attrs[key]) for key in TOLD if key in frame.attrs})
        return result

    public.__module__ = "oddsmith"  # where pickle will find it
    return public
