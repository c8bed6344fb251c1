"""The `oddsmith` command. It parses, calls the public API, and prints.

Libraries are imported within `main`, where Ctrl-C is caught.
"""

import gc
import os
import sys
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..analyses import ANALYSES

if TYPE_CHECKING:
    from cyclopts import App

BAD_INPUT, INTERRUPTED = 2, 130

# In the order of the help page. Each is imported only when it is used.
COMMANDS = {
    "list": "catalog:list_presets",
    "params": "catalog:params",
    "vocabulary": "catalog:vocabulary",
    **{name: f"analyses:{name}" for name in ANALYSES},
    "check": "check:check",
    "report": "report:report",
    "init": "init:init",
    "export": "export:export",
    "dice": "dice:dice",
    "lint": "lint:lint",
}


def _app(lazy: bool) -> "App":
    from importlib.metadata import version
    from pkgutil import resolve_name

    from cyclopts import App, Parameter

    app = App(
        name="oddsmith",
        help="What did that change do to the game? Monte-Carlo answers, with honest error bars.",
        help_epilogue="Try `oddsmith run zombies`. `oddsmith COMMAND --help` lists a command's options.",
        version=lambda: version("oddsmith"),
        default_parameter=Parameter(negative=(), show_default=False),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for place, (name, target) in enumerate(COMMANDS.items()):
        command = f"{__name__}.{target}"
        app.command(command if lazy else resolve_name(command), name=name, sort_key=place)
    return app


def call(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit code."""
    import logging

    from cyclopts import CycloptsError

    from ..errors import BadInput
    from ..io.files import noting
    from ..io.shells import as_meant
    from ..render.retyping import as_a_command
    from ..render.terminal import MessageHandler, say
    from .usage_errors import explained

    log, handler = logging.getLogger("oddsmith"), MessageHandler()
    log.addHandler(handler)
    level = log.level
    log.setLevel(logging.INFO)
    try:
        app = _app(lazy=any(name in COMMANDS for name in arguments[:1]))  # the help page needs them all
        with noting({}), as_a_command():
            code = app(list(map(as_meant, arguments)), exit_on_error=False, print_error=False)
        return int(code or BAD_INPUT * handler.failed)
    except (BadInput, CycloptsError) as error:
        say(f"error: {explained(error) if isinstance(error, CycloptsError) else error}")
        return BAD_INPUT
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


def main() -> None:
    began = time.monotonic()
    os.environ["MPLBACKEND"] = "agg"
    gc.set_threshold(200_000)  # else a fifth of a short run goes on searching the libraries for garbage
    try:
        from ..execution.progress import timed_from
        from .streams import prepared

        sys.stdout, sys.stderr = (prepared(each, "--watch" in sys.argv) for each in (sys.stdout, sys.stderr))
        with timed_from(began):
            code = call(sys.argv[1:])
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)  # a thread may be deep in one very long trial
    gc.freeze()  # as above, on the way out
    sys.exit(code)
