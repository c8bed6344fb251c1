"""In a notebook, an error from inside Oddsmith is one message and the user's own line."""

import re
import traceback
from pathlib import Path
from types import FrameType, TracebackType
from typing import Any

from pydantic import ValidationError

from oddsmith_sim.scenario import Model

from ..errors import BadInput
from ..render.cells import running_shell

PACKAGES = ("oddsmith", "oddsmith_sim")
BOLD, PLAIN = "\x1b[1m", "\x1b[0m"
"""Red would be hard to read: a notebook shows an error on pink."""


def shorten_errors() -> None:
    """Unless something else already has a say in how IPython shows them."""
    shell = running_shell()
    if shell and not shell.custom_exceptions:
        shell.set_custom_exc((Exception, KeyboardInterrupt), _show)


def _show(
    shell: Any, kind: type, error: BaseException, trace: TracebackType, tb_offset: int | None = None
) -> None:
    lines = _in_short(shell, error, trace)
    if lines:
        vars(error)["_render_traceback_"] = lambda: lines
    try:
        shell.showtraceback((kind, error, trace), tb_offset=tb_offset, running_compiled_code=True)
    finally:
        vars(error).pop("_render_traceback_", None)  # so that %tb shows it all


def _in_short(shell: Any, error: BaseException, trace: TracebackType) -> list[str]:
    """Nothing, for an error that Oddsmith had no part in."""
    frames = [frame for frame, _ in traceback.walk_tb(trace)]
    is_ours = any(map(_is_ours, frames)) or str(error).startswith(("No oddsmith ", "module 'oddsmith"))
    if not is_ours:
        return []

    def cell(file: str) -> str:
        found = shell.compile.format_code_name(file)
        return re.sub(r"Cell In\[(\d+)\]", r"cell [\1]", " ".join(found)) if found else ""

    message = _message(error)
    for file in set(re.findall(r"^.*?(?:\.py|>)(?=, line \d)", message, re.MULTILINE)):
        message = message.replace(file, cell(file) or file)
    lines = [f"{BOLD}{message}{PLAIN}"]
    own = [each for each in traceback.extract_tb(trace) if cell(each.filename)]
    if own and (own[-1].line or "") not in message:
        lines.append(f"In {cell(own[-1].filename)}, line {own[-1].lineno}:  {own[-1].line}")
    if not isinstance(error, BadInput | KeyboardInterrupt | ValidationError):
        lines.append("For the whole traceback, run %tb in a cell.")
    return lines


def _is_ours(frame: FrameType) -> bool:
    if str(frame.f_globals.get("__name__")).partition(".")[0] in PACKAGES:
        return True
    is_pydantics = "pydantic" in Path(frame.f_code.co_filename).parts
    return is_pydantics and isinstance(frame.f_locals.get("self"), Model)


def _message(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "Stopped."
    if isinstance(error, BadInput):
        return str(error)
    if not isinstance(error, ValidationError):
        return "".join(traceback.format_exception_only(error)).strip()
    fault = error.errors()[0]
    if fault["type"] == "frozen_instance":
        return 'A scenario cannot be changed in place. Make a changed copy: scenario.set({"PATH": VALUE}).'
    place = ".".join(map(str, fault["loc"])) or error.title
    return f"{place}: {fault['msg'].removeprefix('Value error, ')}"
