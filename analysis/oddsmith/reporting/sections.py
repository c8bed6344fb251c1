"""The sections of a suite: each is a call of an analysis, checked, answered and written as its command."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, create_model

from oddsmith_sim.engine import Misfit, Model, find
from oddsmith_sim.names import match, unknown
from oddsmith_sim.scenario import split_setting

from ..analyses import ANALYSES
from ..analyses.definition import TRIALS, Analysis, Kind, Named, definition_of
from ..analyses.results import Result
from ..errors import BadInput, RuleError, located
from ..execution.workers import MAX_TRIALS
from ..render.retyping import in_a_suite
from ..suites.commands import Commands, assignments, repeated
from ..suites.reading import Section, Subject, Suite, subject_of, validated
from ..suites.schema import SectionEntry, Settings, Text, Texts


def _one(given: Any) -> Any:
    if isinstance(given, list) and len(given) > 1:
        raise Misfit("this kind of section takes one. Write a section for each.")
    return given[0] if isinstance(given, list) else given


OneText = Annotated[Text, BeforeValidator(_one)]
TYPES: dict[Kind, Any] = {
    "text": OneText,
    "texts": Texts,
    "whole": Annotated[int, Field(ge=0, le=MAX_TRIALS)],
    "number": Annotated[float, Field(gt=0)],
    "flag": bool,
    "settings": Settings,
    "scenario": OneText,
    "scenarios": Texts,
    "sheet": OneText,
}
EFFORT = ("trials", "precision")


@dataclass(frozen=True)
class Question:
    section: Section
    analysis: Analysis
    written: dict[str, Any]
    """The arguments by Python's names, as the suite has them."""
    loaded: dict[str, Any]
    """As the analysis takes them."""
    others: list[Subject]
    """The further scenarios that they name."""

    def effort(self, trials: int, forced: bool) -> dict[str, Any]:
        """`trials` holds where the section says nothing, and everywhere if it is `forced`."""
        own = {name: self.written[name] for name in EFFORT if name in self.written}
        return (
            {"trials": trials}
            if self.analysis.arguments.get("trials") is TRIALS and (forced or not own)
            else own
        )

    def answer(self, effort: Mapping[str, Any], machine: Mapping[str, Any]) -> Result:
        """`machine` has the `seed`, `threads` and `client`."""
        taken = {key: value for key, value in machine.items() if key in self.analysis.signature.parameters}
        arguments = {name: value for name, value in self.loaded.items() if name not in EFFORT}
        with located(self.section.where), _naming_keys(self.analysis):
            result: Result = self.analysis.work(**arguments | taken, **effort)
        return result

    def command(self, commands: Commands, *more: str, seeded: bool = True) -> str:
        """Without its effort."""
        words: list[str] = []
        for name, argument in sorted(
            self.analysis.arguments.items(), key=lambda each: not each[1].positional
        ):
            if name in EFFORT or (value := self.written.get(name, False)) is False:
                continue
            option, values = (
                f"--{self.analysis.typed_as(name)}",
                value if isinstance(value, tuple) else [value],
            )
            if argument.kind in ("scenario", "scenarios"):
                values = [commands.scenario(source) for source in values]
            elif argument.kind == "sheet":
                values = [commands.path(commands.folder / value.replace("\\", "/"))]
            if argument.kind == "settings":
                words += assignments(option, value)
            else:
                words += (
                    [option]
                    if argument.kind == "flag"
                    else values
                    if argument.positional
                    else repeated(option, values)
                )
        seeded &= "seed" in self.analysis.arguments
        return commands.line(self.analysis.name, self.section, *words, *more, seeded=seeded)


def questions_in(suite: Suite) -> list[Question]:
    """Any mistake that can be found with no trials is found here."""
    questions = []
    for section in suite.sections:
        with located(section.where):
            with located("kind"):
                analysis = definition_of(find(section.entry.kind, ANALYSES, "choice"))
            with _naming_keys(analysis):
                questions.append(_question(section, analysis, suite))
    return questions


@contextmanager
def _naming_keys(analysis: Analysis) -> Iterator[None]:
    """An analysis's errors name its command's options, which a section has as keys."""
    try:
        yield
    except RuleError:  # it quotes code
        raise
    except BadInput as error:
        raise BadInput(in_a_suite(str(error), ["set", *_keys(analysis)])) from None


def _keys(analysis: Analysis) -> dict[str, str]:
    """Python's name for each key of a section."""
    return {analysis.typed_as(name): name for name in _model(analysis.name).model_fields}


def subjects_in(suite: Suite, questions: Iterable[Question]) -> list[Subject]:
    """Every scenario that the suite names."""
    return [*suite.games, *suite.targets, *(each for q in questions for each in (q.section, *q.others))]


def _question(section: Section, analysis: Analysis, suite: Suite) -> Question:
    written, folder = _written(section, analysis), suite.file.parent
    # A `set` is the same for all of several, so it would only lengthen each one's name.
    is_several = any(analysis.arguments[name].kind == "scenarios" and written[name] for name in written)

    def called(each: Subject) -> Named:
        return Named(each.source if is_several else each.words, each.scenario, folder)

    loaded: dict[str, Any] = {"scenario": called(section), **written}
    others: list[Subject] = []
    for name, value in written.items():
        argument = analysis.arguments[name]
        texts = value if isinstance(value, tuple) else [value]
        with located(analysis.typed_as(name)):
            if argument.kind in ("scenario", "scenarios"):
                more = [Subject(*subject_of(source, section.set, folder)) for source in texts]
                scenarios = list(map(called, more))
                loaded[name] = scenarios if argument.kind == "scenarios" else scenarios[0]
                others += more
            elif argument.kind == "sheet":
                loaded[name] = str(folder / value.replace("\\", "/"))
            elif argument.has_paths and argument.kind != "settings":
                for text in texts:
                    section.scenario.parameter(split_setting(text)[0])
            if argument.check:
                argument.check(section.scenario, loaded[name])
    return Question(section, analysis, written, loaded, others)


def _written(section: Section, analysis: Analysis) -> dict[str, Any]:
    names = _keys(analysis)
    given = {}
    for key, value in section.arguments.items():
        if (typed := match(key, names)) is None:
            allowed = unknown(key, [*SectionEntry.model_fields, *names], "key")
            raise Misfit(f"a {analysis.name} section has no use for it: {allowed}", key)
        if value != []:
            given[names[typed]] = value
    fields = validated(_model(analysis.name), given).fields()
    written = {name: value for name, value in fields.items() if value is not None}
    for typed, name in names.items():
        argument = analysis.arguments[name]
        is_needed = argument.in_suite == "must" and argument.needed(section.scenario)
        if (is_needed or analysis.needs(name)) and not (
            written.get(name) or written.keys() & argument.unless
        ):
            other = "".join(f", or `{each}`" for each in argument.unless)
            raise Misfit(f"is missing. A {analysis.name} section needs it{other}.", typed)
    if written.get("trials") == 0:
        raise Misfit("must be at least 1.", "trials")
    if all(name in written for name in EFFORT):
        raise Misfit("give trials or a precision, not both.", "precision")
    return written


@cache
def _model(kind: str) -> type[Model]:
    arguments = definition_of(kind).arguments.items()
    fields: dict[str, Any] = {
        name: (TYPES[each.kind] | None, None)
        for name, each in arguments
        if each.in_suite != "no" and each.kind in TYPES
    }
    return create_model(kind, __base__=Model, **fields)
