"""The `oddsmith` command. It parses, calls the public API, and prints."""

import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from cyclopts import App, CycloptsError, Parameter

BAD_INPUT, INTERRUPTED = 2, 130

# In the order of the help page. Each is imported only when it is used.
COMMANDS = {
    "list": "catalog:list_presets",
    "params": "catalog:params",
    "run": "run:run",
    "replay": "replay:replay",
    "exact": "views:exact",
    "show": "views:show",
    "sweep": "sweep:sweep",
    "compare": "compare:compare",
    "weights": "weights:weights",
    "rulings": "weights:rulings",
    "tune": "tune:tune",
    "rank": "rank:rank",
    "price": "price:price",
    "check": "check:check",
    "report": "report:report",
    "init": "init:init",
    "export": "export:export",
    "dice": "dice:dice",
    "lint": "lint:lint",
}


def _app() -> App:
    app = App(
        name="oddsmith",
        help="What did that change do to the game? Monte-Carlo answers, with honest error bars.",
        version=lambda: version("oddsmith"),
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for place, (name, target) in enumerate(COMMANDS.items()):
        app.command(f"{__name__}.{target}", name=name, sort_key=place)
    return app


def call(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit code."""
    from ..errors import BadInput
    from .output import MessageHandler, say

    log, handler = logging.getLogger("oddsmith"), MessageHandler()
    log.addHandler(handler)
    try:
        return int(_app()(arguments, exit_on_error=False, print_error=False) or 0)
    except (BadInput, CycloptsError) as error:
        say(f"error: {error}")
        return BAD_INPUT
    finally:
        log.removeHandler(handler)


def main() -> None:
    os.environ["MPLBACKEND"] = "agg"
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", dict)(errors="backslashreplace")
    try:
        code = call(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)  # a thread may be deep in one very long trial
    except BrokenPipeError:  # as when piped into `head`
        os._exit(0)
    sys.exit(code)
