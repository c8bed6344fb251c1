"""`run --watch`."""

import logging
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NoReturn

from oddsmith_sim.engine import BadInput, Scenario, ready_for_house_rules

from ..analyses.compare import Comparison, compare
from ..analyses.definition import Named
from ..analyses.run.summary import SideBySide, Summary
from ..io.files import stamp
from ..io.watching import Watch
from ..render.terminal import say


def at_each_save(files: Watch[Any], once: Callable[[], None]) -> NoReturn:
    saved = ""
    while True:
        try:
            once()
        except BadInput as error:
            if not saved and not any(map(stamp, files.paths)):
                raise  # there is no file that a save could mend
            say(f"error: {error}")
        sys.stdout.flush()
        say(f"\nwatching {', '.join(map(str, files.paths))}. Ctrl-C stops.")
        saved = ", ".join(map(str, files.wait()))
        say(f"\n{time.strftime('%H:%M:%S')} saved {saved}")


def get_ready(scenario: Scenario) -> None:
    """For house rules, while the designer reads the answer. A save meanwhile shows in the file's stamp."""

    def with_why(record: logging.LogRecord) -> bool:
        record.msg += ". That makes them quick to try; a save meanwhile is answered next."
        return True

    sys.stdout.flush()
    log = logging.getLogger("oddsmith")
    log.addFilter(with_why)
    try:
        ready_for_house_rules(scenario)
    finally:
        log.removeFilter(with_why)


def changes_since(
    before: Sequence[Named], last: Summary, after: Sequence[Named], now: Summary, arguments: Mapping[str, Any]
) -> list[str]:
    """What moved since the last good run. Of several scenarios, only those that changed are spoken of."""
    if not (isinstance(last, SideBySide) and isinstance(now, SideBySide)):
        return _change(before[0], last, after[0], now, arguments)
    lines = []
    for old, new in zip(before, after, strict=True):
        if old.scenario != new.scenario:
            first, *rest = _change(old, last.parts()[old.name], new, now.parts()[new.name], arguments)
            lines += [f"{new.name}: {first}", *rest]
    return lines or ["No scenario has changed."]


def _change(
    before: Named, last: Summary, after: Named, now: Summary, arguments: Mapping[str, Any]
) -> list[str]:
    """On the same dice, wherever both can still be played."""
    if type(before.scenario) is type(after.scenario):
        same = {key: arguments[key] for key in ("metric", "seed", "threads", "client") if key in arguments}
        with suppress(BadInput):  # as when a side has been renamed, and its columns with it
            compared = Comparison.of(compare(before, after, trials=now.trials, skip_readings=True, **same))
            return [compared.title, *compared.findings]
    return [f"The game has changed, so the two runs cannot be paired. The last run had {last.lead()}."]
