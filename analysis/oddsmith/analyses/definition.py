"""An analysis is defined once, as a function with annotated arguments that returns a `Result`. Its command,
its section in a suite and its chart in `oddsmith.charts` all follow from that."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from importlib import import_module
from pathlib import Path
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    ParamSpec,
    Protocol,
    TypeAlias,
    TypedDict,
    TypeVar,
    get_args,
)

from oddsmith_sim.engine import Scenario
from oddsmith_sim.names import unknown

from ..execution.measures import measures_of
from ..io.loading import ScenarioLike, load
from . import ANALYSES
from .results import Result

P = ParamSpec("P")
T = TypeVar("T", covariant=True)

Kind = Literal[
    "text", "texts", "whole", "number", "flag", "settings", "scenario", "scenarios", "file", "sheet", "suite"
]
"""How an argument is typed. "settings" are PATH=VALUE, a "file" is written and a "sheet" read, and "suite" is
a flag that makes SCENARIO a suite."""


@dataclass(frozen=True)
class Argument:
    """Annotates a parameter that the command line and a suite can give."""

    help: str
    kind: Kind = "text"
    name: str = ""
    """As it is typed, where that differs from Python's name."""
    positional: bool = False
    in_suite: Literal["may", "must", "no"] = "may"
    unless: tuple[str, ...] = ()
    """Other arguments, with any of which a suite need not give this one."""
    needed: Callable[[Scenario], bool] = lambda scenario: True
    """Whether one that a suite must give is needed with this scenario."""
    has_paths: bool = False
    check: Callable[[Scenario, Any], object] | None = None
    """Refuses a suite's value before any work is done."""


@dataclass(frozen=True)
class Named:
    """A loaded scenario, with the name that the user gave it and the folder that they meant."""

    name: str
    scenario: Scenario
    folder: Path | None = None


Asked: TypeAlias = "ScenarioLike | Named"


def named(scenario: Asked, otherwise: str = "") -> Named:
    if isinstance(scenario, Named):
        return scenario
    return Named(
        os.fspath(scenario) if isinstance(scenario, str | os.PathLike) else otherwise, load(scenario)
    )


OneMetric = Annotated[
    str | None, Argument("A column or a condition. Default: the game's main one.", check=measures_of)
]
TRIALS = Argument("How many trials to play.", "whole")
PRECISION = Argument(
    "In place of --trials: play until the metric is known to within this, such as 0.005 or 0.5%.", "number"
)
SEED = Argument("Default: 0. Another seed gives other dice.", "whole", in_suite="no")
THREADS = Argument("Default: one a core. It never changes a result.", "whole", in_suite="no")
Trials = Annotated[int | None, TRIALS]
Threads = Annotated[int | None, THREADS]


class Playing(TypedDict, total=False):
    """The keywords of a `Lab` but for `trials`, which some analyses take by position."""

    precision: Annotated[float | None, PRECISION]
    seed: Annotated[int, SEED]
    threads: Threads
    client: Any


class Forecast(NamedTuple):
    """What is known of the table to save, before the work."""

    rows: int = 0
    columns: Sequence[str] | None = None
    keywords: Mapping[str, Any] = {}
    """Those that the work needs so as to save it. Their names begin with `_`, and no user sees them."""


class Gives(Protocol[T]):
    def for_python(self) -> T: ...


@dataclass(frozen=True)
class Analysis:
    work: Callable[..., Any] = field(repr=False)
    result: type[Result]
    help: str
    varies: bool = False
    """It plays scenarios of its own making, so a --set that changes nothing here may matter there."""
    forecast: Callable[[Scenario, Mapping[str, Any], bool, bool], Forecast] | None = None
    """Given the arguments, and whether a table and a chart are wanted, it refuses what will not fit."""

    @property
    def name(self) -> str:
        return self.work.__name__

    @property
    def has_chart(self) -> bool:
        return self.result.chart is not Result.chart

    @cached_property
    def signature(self) -> inspect.Signature:
        """With `**playing` spelled out."""
        written = inspect.signature(self.work)
        parameters = [each for each in written.parameters.values() if each.kind != each.VAR_KEYWORD]
        is_playing = len(parameters) < len(written.parameters)
        parameters = [each for each in parameters if not each.name.startswith("_")]
        if is_playing:
            parameters += [
                inspect.Parameter(
                    name,
                    inspect.Parameter.KEYWORD_ONLY,
                    default=0 if name == "seed" else None,
                    annotation=kind,
                )
                for name, kind in Playing.__annotations__.items()
            ]
        return written.replace(parameters=parameters, return_annotation=inspect.Signature.empty)

    @cached_property
    def arguments(self) -> dict[str, Argument]:
        """By Python's name."""
        parameters = self.signature.parameters.items()
        marks = ((name, mark) for name, each in parameters for mark in get_args(each.annotation))
        return {name: mark for name, mark in marks if isinstance(mark, Argument)}

    def typed_as(self, name: str) -> str:
        return self.arguments[name].name or name.rstrip("_")

    def needs(self, name: str) -> bool:
        return self.signature.parameters[name].default is inspect.Parameter.empty


def analysis(
    result: type[Result],
    help: str,
    *,
    varies: bool = False,
    forecast: Callable[[Scenario, Mapping[str, Any], bool, bool], Forecast] | None = None,
) -> Callable[[Callable[P, Gives[T]]], Callable[P, T]]:
    """Define an analysis. Its first argument is the scenario. Python's callers get the result's frame."""

    def define(work: Callable[P, Gives[T]]) -> Callable[P, T]:
        definition = Analysis(work, result, help, varies, forecast)

        @wraps(work)
        def function(*args: P.args, **keywords: P.kwargs) -> T:
            for name in keywords.keys() - definition.signature.parameters:  # `**playing` would take any
                raise TypeError(
                    f"{definition.name}: {unknown(name, definition.signature.parameters, 'keyword')}"
                )
            definition.signature.bind(*args, **keywords)
            return work(*args, **keywords).for_python()

        bare = [each.replace(annotation=each.empty) for each in definition.signature.parameters.values()]
        vars(function).update(definition=definition, __signature__=inspect.Signature(bare))
        return function

    return define


def definition_of(name: str) -> Analysis:
    found: Analysis = getattr(import_module(f"{__package__}.{ANALYSES[name]}"), name).definition
    return found
