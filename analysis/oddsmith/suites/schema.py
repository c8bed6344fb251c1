"""What a suite's file can say. docs/reports.md describes each key."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StringConstraints

from oddsmith_sim.engine import Misfit, Model, join_path
from oddsmith_sim.scenario import split_path

from ..execution.workers import MAX_SEED, MAX_TRIALS

MAX_TARGETS = 1000
MAX_SECTIONS = 500


def _flat(table: Any) -> Any:
    """TOML reads `a.b = 1` as tables within tables; it means the same as `"a.b" = 1`."""

    def leaves(keys: list[str], value: Any) -> dict[str, Any]:
        if not (isinstance(value, dict) and value):
            return {join_path(keys): value}
        return {p: v for key, item in value.items() for p, v in leaves([*keys, key], item).items()}

    if not isinstance(table, dict):
        return table
    flat: dict[str, Any] = {}
    for path, value in table.items():
        keys = split_path(path)
        flat |= leaves(keys, value) if len(keys) == 1 else {path: value}
    return flat


def _band(ends: Any) -> Any:
    def read(end: Any) -> float:
        if isinstance(end, str) and end.strip().endswith("%"):
            return float(f"{end.strip()[:-1].strip()}e-2")
        if isinstance(end, bool) or end != end:
            raise ValueError
        return float(end)

    try:
        low, high = map(read, ends if isinstance(ends, list) else ())
    except (TypeError, ValueError, OverflowError):
        raise Misfit('must be two numbers, as in [0.02, 0.15] or ["2%", "15%"].') from None
    if low > high:
        raise Misfit(f"is reversed. Put the lower end first: [{high:g}, {low:g}].")
    return low, high


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=5000)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]
Settings = Annotated[dict[str, Any] | None, BeforeValidator(_flat)]


class TargetEntry(Model):
    name: Text
    scenario: Text
    set: Settings = None
    metric: Text
    between: Annotated[Any, BeforeValidator(_band)]
    known_miss: bool = False
    about: Prose = ""
    why: Prose = ""
    vary: Texts | None = None


class SectionEntry(Model):
    """What every kind of section has. Its other keys are the arguments of its analysis."""

    kind: Text
    scenario: Text
    set: Settings = None
    title: Text | None = None
    about: Prose = ""
    main: bool | None = None


class GameEntry(Model):
    scenario: Text
    set: Settings = None
    title: Text | None = None
    about: Prose = ""
    worst: Text | None = None


class SuiteFile(Model):
    title: Text = "Balance report"
    about: Prose = ""
    seed: int = Field(0, ge=0, le=MAX_SEED)
    trials: int = Field(10_000, ge=1, le=MAX_TRIALS)
    max_trials: int = Field(1_000_000, ge=1, le=MAX_TRIALS)
    skip_readings: bool = False
    target: list[TargetEntry] | None = Field(None, max_length=MAX_TARGETS)
    section: list[SectionEntry] | None = Field(None, max_length=MAX_SECTIONS)
    game: list[GameEntry] | None = Field(None, max_length=MAX_SECTIONS)
