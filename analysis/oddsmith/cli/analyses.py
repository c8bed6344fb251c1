"""The command of each analysis, made from its definition."""

import inspect
import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, NoReturn

from cyclopts import Parameter

from oddsmith_sim.engine import BadInput, Scenario, metrics_of
from oddsmith_sim.names import match

from ..analyses import ANALYSES
from ..analyses.definition import Analysis, Forecast, Kind, Named, definition_of
from ..analyses.results import Result
from ..analyses.run.summary import Summary
from ..analyses.run.unfelt import UNFELT_TRIALS, unfelt_changes
from ..execution.workers import Workers
from ..io.loading import load, set_with_sheets
from ..io.watching import Watch
from ..render.terminal import print_json, print_table, print_text, say
from ..render.wording import printable
from ..suites.reading import DEFAULT_SUITE, load_suite
from .options import (
    CLUSTER,
    OUTPUT,
    SOURCE,
    Amount,
    Cluster,
    Count,
    Json,
    Output,
    ScenarioName,
    Source,
    settings,
)
from .watch import at_each_save, changes_since, get_ready

TYPES: dict[Kind, Any] = {
    "text": str | None,
    "texts": list[str] | None,
    "whole": Count,
    "number": Amount,
    "flag": bool,
    "settings": list[str] | None,
    "scenario": str | None,
    "scenarios": str,
    "file": Path | None,
    "sheet": str | None,
    "suite": bool,
}
ALL = Annotated[bool, Parameter(name="--all", help="Print every row of a long table.")]
SCENARIO_OR_SUITE = Annotated[str | None, Parameter(help="A TOML file or a preset; with --suite, the suite.")]
WATCH = Annotated[
    bool,
    Parameter(help="Run again whenever the scenario, a sheet or a plugin is saved, and show what changed."),
]


def __getattr__(name: str) -> Callable[..., int]:
    if name not in ANALYSES:
        raise AttributeError(name)
    analysis = definition_of(name)
    signature = inspect.Signature(sorted(_parameters(analysis), key=lambda each: each.kind))

    def command(*args: Any, **keywords: Any) -> int:
        bound = signature.bind(*args, **keywords).arguments.items()
        given = {key: value for key, value in bound if value is not None and value is not False}
        watch = given.pop("watch", False)
        shared = {key: given.pop(key) for key in list(given) if key not in analysis.arguments}
        call = Call(analysis, given, **shared)
        if watch:
            _watch(call)
        result = call.answer(arguments := call.load(call.source))
        if isinstance(result, Summary) and call.source.set and call.scenario and not call.cluster.cluster:
            _note_the_unfelt(load(call.scenario), arguments, result)
        call.show(result)
        return result.exit_code()

    vars(command)["__signature__"] = signature
    command.__annotations__ = {each.name: each.annotation for each in signature.parameters.values()}
    command.__doc__ = analysis.help
    return command


def _parameters(analysis: Analysis) -> Iterator[inspect.Parameter]:
    Of = inspect.Parameter
    if analysis.needs("scenario"):
        yield Of("scenario", Of.POSITIONAL_ONLY, annotation=ScenarioName)
    else:
        yield Of("scenario", Of.POSITIONAL_ONLY, annotation=SCENARIO_OR_SUITE, default=None)
    for name, argument in analysis.arguments.items():
        typed = analysis.typed_as(name).replace("_", "-")
        about = Parameter(name=typed.upper() if argument.positional else f"--{typed}", help=argument.help)
        annotation: Any = Annotated[TYPES[argument.kind], about]
        if argument.kind == "scenarios":
            yield Of(name, Of.VAR_POSITIONAL, annotation=annotation)
        else:
            default = Of.empty if analysis.needs(name) else False if TYPES[argument.kind] is bool else None
            yield Of(
                name,
                Of.POSITIONAL_ONLY if argument.positional else Of.KEYWORD_ONLY,
                annotation=annotation,
                default=default,
            )
    shared = [
        ("watch", WATCH, False, analysis.name == "run"),
        ("everything", ALL, False, analysis.has_chart),
        ("source", Source, SOURCE, True),
        ("cluster", Cluster, CLUSTER, "client" in analysis.signature.parameters),
        ("output", Output, OUTPUT, analysis.has_chart),
        ("json", Json, False, not analysis.has_chart),
    ]
    yield from (
        Of(name, Of.KEYWORD_ONLY, annotation=kind, default=default)
        for name, kind, default, has in shared
        if has
    )


@dataclass(frozen=True)
class Call:
    """One command line."""

    analysis: Analysis
    given: dict[str, Any]
    scenario: str | None = None
    source: Source = SOURCE
    cluster: Cluster = CLUSTER
    output: Output = OUTPUT
    everything: bool = False
    json: bool = False

    def load(self, source: Source) -> dict[str, Any]:
        """The function's arguments. Every file that they name is read now, so that no output replaces one."""
        source.load_plugins()
        arguments = {name: self._value(name, source) for name in self.given}
        given = [(self.analysis.arguments[name], value) for name, value in arguments.items()]
        kinds = {argument.kind for argument, _ in given}
        if self.scenario is not None and "suite" not in kinds:
            paths = [str(value) for argument, value in given if argument.has_paths]
            is_alone = not (self.analysis.varies or kinds & {"scenario", "scenarios"})
            scenario = source.scenario(self.scenario, paths if is_alone else None)
            arguments["scenario"] = Named(self.scenario, scenario)
            for changes in (value for each, value in given if each.has_paths and each.kind == "settings"):
                with suppress(BadInput):  # the analysis says best what is wrong
                    set_with_sheets(scenario, changes)
        return arguments

    def _value(self, name: str, source: Source) -> Any:
        value = self.given[name]
        match self.analysis.arguments[name].kind:
            case "settings":
                return settings(f"--{self.analysis.typed_as(name)}", value)
            case "scenario":
                return Named(value, source.scenario(value))
            case "scenarios":
                return [self._further(each, source) for each in value]
            case "suite":
                if source.set:
                    raise BadInput("--set cannot go with --suite. To hold a stat, use --vary PATH=VALUE.")
                value = self.scenario or DEFAULT_SUITE
                with suppress(BadInput):
                    return load_suite(value)
        return value

    def _further(self, name: str, source: Source) -> Named:
        try:
            return Named(name, source.scenario(name))
        except BadInput:
            if "metric" in self.given and self.scenario and match(name, metrics_of(load(self.scenario))):
                raise BadInput(f"'{name}' belongs to no option. Write --metric before each metric.") from None
            raise

    def answer(self, arguments: dict[str, Any]) -> Result:
        """Do the work, and save what was asked for."""
        analysis, output, forecast = self.analysis, self.output, Forecast()
        if asked := arguments.get("scenario"):
            for remark in () if analysis.varies else asked.scenario.simulator.remarks_on(asked.scenario):
                say(f"note: {remark}")
            if analysis.forecast:
                forecast = analysis.forecast(asked.scenario, arguments, bool(output.out), bool(output.chart))
        output.check(forecast.rows, forecast.columns)
        with self.cluster.keywords() as keywords:
            result: Result = analysis.work(**arguments, **keywords, **forecast.keywords)
            output.save(result.to_save, result.picture)
        return result

    def show(self, result: Result, change: Sequence[str] = ()) -> None:
        """`change` tells what has moved since the last run."""
        if self.json or self.output.json:
            print_json(result.json() | ({"change": change} if change else {}))
            return
        print_result(result, self.everything)
        for place, line in enumerate(change):
            print_text("\n" * (place == 0) + line, "bold" if place == 1 else "")


def _note_the_unfelt(before: Scenario, arguments: dict[str, Any], result: Summary) -> None:
    """A stat may reach the rules, and still be one that nothing in the scenario uses."""
    if not arguments.get("also"):
        after, trials = arguments["scenario"].scenario, min(result.trials, UNFELT_TRIALS)
        for label in unfelt_changes(
            before, after, trials, result.seed or 0, Workers(arguments.get("threads"))
        ):
            say(f"note: changing {label} made no difference in any of {trials:,} {result.noun}.")


def _watch(call: Call) -> NoReturn:
    files = Watch(call.source.load_plugins, lambda: call.load(replace(call.source, plugin=[])))
    runs: list[tuple[list[Named], Summary]] = []

    def once() -> None:
        arguments = files.load()
        if not files.paths:
            raise BadInput(f"--watch: {call.scenario} is not a file. `oddsmith init` gives you one to edit.")
        result = call.answer(arguments)
        assert isinstance(result, Summary)
        scenarios = [arguments["scenario"], *arguments.get("also", ())]
        with call.cluster.keywords() as keywords:
            change = changes_since(*runs.pop(), scenarios, result, arguments | keywords) if runs else []
        runs.append((scenarios, result))
        call.show(result, change)
        if not call.cluster.cluster:
            get_ready(arguments["scenario"].scenario)

    call.output.check(call.given.get("trials", 0))  # no save could mend this
    at_each_save(files, once)


def print_result(result: Result, everything: bool) -> None:
    """Its parts, the answer first, with a blank line between each two."""
    gaps = itertools.count()

    def begin() -> None:
        if next(gaps):
            print_text()

    if heading := f"{result.subject}: {lead}" if (lead := result.lead()) else result.heading():
        begin()
        print_text(heading, "bold")
    if result.sentences():
        begin()
    for sentence in result.sentences():
        print_text(sentence)
    for table in (each for each in result.tables(everything) if each.rows or each.left_out):
        begin()
        if table.title:
            print_text(table.title, "bold")
        if table.rows:
            print_table(table)
        if table.left_out:
            print_text(f"... and {table.left_out}. --all prints them, and --out saves them.", "dim")
        if table.note:
            print_text(table.note, "dim")
    for replay in result.replays:
        begin()
        print(printable(str(replay)))
    if result.to_paste():
        begin()
        print(printable(result.to_paste()))
    if result.footnote():
        begin()
        print_text(result.footnote(), "dim")
    if result.closing():
        begin()
        print_text(result.closing())
