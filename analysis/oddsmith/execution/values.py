"""The values that a parameter is varied over: `2..6`, `0.1..0.5:0.1`, `a,b,c`, or a range around its own."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import islice, product
from typing import Any

from oddsmith_sim.engine import BadInput, Misfit, Scenario, dice, fold, join_path
from oddsmith_sim.scenario import Parameter, edges_at, parameters_at, read_value, split_path, split_setting
from oddsmith_sim.wording import listed

Values = str | Iterable[Any] | None
Varied = Mapping[str, Values] | str | Sequence[str]

MAX_VALUES = 10_000
STEPS, FINE_STEPS = 4, 24
"""The most values of a usual range on each side of today's."""
NUMBERS = ("int", "float", "dice")
"""The kinds of parameter that can go a step up or down."""

_KINDS_OF_CLAIM = {"ruling": "ruling", "assumed": "assumption"}
_FORMS = "Write 2..6, 0.1..0.5:0.1 or a,b,c"
_NUMBER = r"\s*([-+]?(?:\d{1,15}(?:\.\d{1,15})?|\.\d{1,15}))\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.(?!\.){_NUMBER}(?::{_NUMBER})?", re.ASCII)
_DASHED = re.compile(rf"{_NUMBER}(?:[-–]|to){_NUMBER}", re.ASCII)
_PIECE = re.compile(r""""(?:[^"\\]|\\.)*"|(?<!\w)'[^']*'|.""", re.DOTALL)
_DIE = re.compile(r"[dD]\d")
_TRAILING_NUMBER = re.compile(r"(.*?)\s*([-+])\s*(\d+)")


def vary_options(texts: Varied, option: str = "--vary") -> dict[str, Values]:
    """`PATH=VALUES` options, as `values_for` and `axes_for` take them. A bare PATH has None."""
    if isinstance(texts, Mapping):
        return dict(texts)
    varied: dict[str, Values] = {}
    for text in [texts] if isinstance(texts, str) else texts:
        path, values = split_setting(text)
        if values == "":
            raise BadInput(f"{option} {text}: the values are missing. {_FORMS}, or leave out the =.")
        if path in varied:
            raise BadInput(f"{option} {path} is given twice. Give its values once, as in 2..4,8.")
        varied[path] = values
    return varied


def axes_for(
    scenario: Scenario, vary: Mapping[str, Values], most_cells: float = math.inf, *, fine: bool = False
) -> dict[str, list[Any]]:
    """The `values_for` each path, under its `spelling`. Two paths may not reach the same value.
    With `fine`, a usual range is taken in small steps, as a search needs."""
    owners: dict[tuple[str, ...], str] = {}
    for path in vary:
        reached = [tuple(split_path(found.edge or found.path)) for found in parameters_at(scenario, path)]
        for keys, (other, owner) in product(reached, owners.items()):
            if keys[: len(other)] == other[: len(keys)]:
                raise BadInput(f"{owner} and {path} both vary {join_path(max(keys, other))}. Keep one.")
        owners |= dict.fromkeys(reached, path)
    given = {path: _listed(scenario, path, values, fine) for path, values in vary.items()}
    sizes = [len(values) for values in given.values()]
    if math.prod(sizes) > most_cells:
        raise BadInput(
            f"a grid of {' x '.join(map(str, sizes))} has {math.prod(sizes):,} cells, and the limit is "
            f"{most_cells:,}. Take larger steps, as in 0..100:10, or let `tune` search it."
        )
    return {spelling(scenario, path): values_for(scenario, path, values) for path, values in given.items()}


def spelling(scenario: Scenario, path: str) -> str:
    """A path as the game spells it. A `*`, and an item's position, stay as they were given."""
    pairs = zip(split_path(path), split_path(scenario.parameter(path).path), strict=True)
    return join_path(given if given == "*" or given.isdigit() else found for given, found in pairs)


def values_for(scenario: Scenario, path: str, values: Values = None) -> list[Any]:
    """The values to try at `path`, each once, as a scenario file writes them.

    Each suits the parameter. Whether it suits the rest of the scenario is left to `Scenario.set`, since
    that may depend on what else is varied.
    """
    picked = parameters_at(scenario, path)
    checked = (_checked(scenario, path, picked, value) for value in _listed(scenario, path, values))
    return list({repr(value): value for value in checked}.values())


def _listed(scenario: Scenario, path: str, values: Values, fine: bool = False) -> list[Any]:
    if values is None:
        return _usual(scenario, path, scenario.parameter(path), fine)
    if isinstance(values, str):
        given = _read(path, values, scenario.parameter(path).kind in NUMBERS)
    else:
        given = list(islice(values, MAX_VALUES + 1)) if isinstance(values, Iterable) else [values]
    if not 0 < len(given) <= MAX_VALUES:
        raise BadInput(f"{path}: give from 1 to {MAX_VALUES:,} values. {_FORMS}.")
    return given


def _read(path: str, text: str, numbers: bool) -> list[Any]:
    values: list[Any] = []
    for item in _items(text.replace("−", "-")):
        if re.fullmatch(r"0\d\d", item) and values:
            raise BadInput(f"{path}: a comma separates values, so write numbers without one: 1000.")
        if numbers and (dashed := _DASHED.fullmatch(item)):  # as dice, 8-5 would be 3
            raise BadInput(f"{path}: write the range {item} as {dashed[1]}..{dashed[2]}.")
        if ".." in item and item[0] not in "\"'[{":
            values += _range(path, item, MAX_VALUES - len(values))
        elif item:
            values.append(read_value(item))
    return values


def _items(text: str) -> list[str]:
    """What lies between the commas that are outside quotes and brackets."""
    items: list[list[str]] = [[]]
    depth = 0
    for piece in _PIECE.findall(text):
        depth += (piece in ("[", "{", "(")) - (piece in ("]", "}", ")"))
        if piece == "," and depth == 0:
            items.append([])
        else:
            items[-1].append(piece)
    return ["".join(item).strip() for item in items]


def _range(path: str, text: str, most: int) -> list[int | float]:
    found = _RANGE.fullmatch(text)
    if found is None:
        raise BadInput(f"{path}: cannot read the range '{text[:60]}'. {_FORMS}.")
    first, last, step = Decimal(found[1]), Decimal(found[2]), abs(Decimal(found[3] or 1))
    if not step or (found[3] is None and (last - first) % 1):
        raise BadInput(f"{path}: the range {text} needs a step above 0, as in 0.1..0.5:0.1.")
    count = int(abs(last - first) / step) + 1
    if count > most:
        raise BadInput(
            f"{path}: {text} has {count:,} values, and the limit is {MAX_VALUES:,} in all. "
            "Take larger steps, as in 0..1000:100."
        )
    numbers = (first + step.copy_sign(last - first) * place for place in range(count))
    return [float(number) if number % 1 else int(number) for number in numbers]


def _checked(scenario: Scenario, path: str, picked: Sequence[Parameter], value: Any) -> Any:
    value = value.item() if hasattr(value, "item") else value
    if picked[0].kind == "text" or str(value) in picked[0].choices:
        value = value if value is None else str(value)  # a name such as 88 is no number
    try:
        changed = scenario.set({path: value})
    except Misfit as fault:
        at = [fold(str(key)) for key in fault.keys]
        own = ([fold(key) for key in split_path(parameter.path)] for parameter in picked)
        if any(at[: len(keys)] == keys for keys in own):
            raise
        return value
    with suppress(Misfit):  # a new name changes the path itself
        value = changed.get(picked[0].path)
    return value


def _usual(scenario: Scenario, path: str, parameter: Parameter, fine: bool) -> list[Any]:
    if parameter.choices:
        values = sorted(parameter.choices) if parameter.kind == "bool" else list(parameter.choices)
    elif parameter.kind in NUMBERS and parameter.value is not None:
        size = abs(parameter.value) / step_of(parameter) if not isinstance(parameter.value, str) else 0
        reach = STEPS * max(1, round(size / 8))
        stride = math.ceil(reach / (FINE_STEPS if fine else STEPS))
        values = [
            stepped(parameter, stride * steps) for steps in range(-(reach // stride), reach // stride + 1)
        ]
    elif edges := edges_at(scenario, path):
        raise BadInput(f"{path} is rolls of a table. Vary one of its edges: {listed(edges, 8, 'or')}.")
    else:
        raise BadInput(f"{path} has no usual range. Give its values. {_FORMS}.")
    if fine and parameter.edge:  # a search may move the next edge out of its way
        return values
    fitting = []
    for value in (value for value in values if is_sensible(parameter, value)):
        with suppress(BadInput):
            scenario.set({path: value})
            fitting.append(value)
    return fitting


def is_sensible(parameter: Parameter, value: Any) -> bool:
    """Whether it may be tried unasked."""
    if parameter.sensible is None:
        return True
    least, most = (dice(value).least, dice(value).most) if isinstance(value, str) else (value, value)
    return parameter.sensible[0] <= least and most <= parameter.sensible[1]


def step_of(parameter: Parameter) -> int | float:
    """One point; or, of a fraction with a narrow range or a small value, a power of ten that suits it."""
    if parameter.kind != "float":
        return 1
    if parameter.sensible:  # it has no bounds to judge by
        size = abs(parameter.value)
        if size % 1 or parameter.sensible == (0, 1):
            return 10.0 ** (math.floor(math.log10(size)) if 0 < size < 0.1 else -1)
    width = math.inf if parameter.low is None or parameter.high is None else parameter.high - parameter.low
    if 0 < abs(parameter.value or 0) < 1:
        width = min(width, 1)
    return 10.0 ** math.floor(math.log10(width / 10)) if 0 < width < 10 else 1


def stepped(parameter: Parameter, steps: int) -> Any:
    """A number's value so many steps up, bounds aside. Dice gain a modifier: `2d6+1` up 2 is `2d6+3`."""
    value = parameter.value
    if not isinstance(value, str):
        return round(value + steps * step_of(parameter), 12) + 0  # never -0.0
    head, added = _with_modifier(value)
    text = f"{head}{added + steps:+}" if added + steps else head
    with suppress(Misfit):  # a game may read more than plain dice there, such as `2 per PC`
        return dice(text).plain()
    return text


def _with_modifier(text: str) -> tuple[str, int]:
    found = _TRAILING_NUMBER.fullmatch(text)
    if not found or found[1].endswith(("*", "x", "X", "×", "+", "-", "−")):  # a factor's sign is no modifier
        return text, 0
    return found[1], int(found[2] + found[3])


def size_of_value(value: Any) -> float:
    """A number; or the middle of what dice can roll; or, of what only the game can read, its modifier."""
    if not isinstance(value, str):
        return float(value)
    with suppress(Misfit):
        return (dice(value).least + dice(value).most) / 2
    return _with_modifier(value)[1]


def nudged(scenario: Scenario, path: str, steps: int) -> Scenario:
    """The scenario with the number at `path` so many steps up; with a `*`, each from its own value."""
    picked = parameters_at(scenario, path)
    for parameter in picked:
        if parameter.kind not in NUMBERS or parameter.value is None:
            what = "not set. Give it a value first" if parameter.kind in NUMBERS else "not a number or dice"
            raise BadInput(f"{parameter.path} cannot go up or down: it is {what}.")
        if not is_sensible(parameter, to := stepped(parameter, steps)):
            raise Misfit(f"makes no sense at {to}, as its power uses it.", *split_path(parameter.path))
    return scenario.set({parameter.path: stepped(parameter, steps) for parameter in picked})


def today(parameter: Parameter) -> Any:
    """Its value; or a few words for a whole table in the place of a choice, such as a written tactic."""
    return "your own" if parameter.choices and isinstance(parameter.value, Mapping) else parameter.value


def written(value: Any) -> str:
    """A value as it is typed on a command line."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key} = {written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(written, value)) + "]"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def spoken(value: Any) -> str:
    """A value in a sentence, where its parameter is not known."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return listed(map(spoken, value)) or "none"
    if isinstance(value, Mapping) and isinstance(like := value.get("like"), str):  # a tactic, written out
        lines = listed(f"{key} = {written(line)}" for key, line in value.items() if key != "like")
        return f"{spoken(like)} with {lines}" if lines else spoken(like)
    is_name = isinstance(value, str) and value.isidentifier() and not _DIE.match(value)
    return f"'{value.replace('_', ' ')}'" if is_name else written(value)


def settings_as_typed(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{path}={written(value)}" for path, value in settings.items())


def _wording(wordings: Iterable[tuple[Any, str]], value: Any) -> str:
    return next((words for choice, words in wordings if choice == value), "")


def _named(parameter: Parameter, value: Any) -> str:
    if parameter.choices and isinstance(value, Mapping):
        return "your own"
    return _wording(parameter.called, value) or spoken(value)


def value_in_words(parameter: Parameter, value: Any) -> str:
    """For a table's cell, a tick or a menu, beside the label: "4", "yes", "half a zombie only crawls"."""
    words = _wording(parameter.called, value) or _wording(parameter.means, value)
    return words or re.sub(r"'([\w ]+)'", r"\1", _named(parameter, value))


def values_in_words(parameter: Parameter, values: Iterable[Any]) -> dict[str, str]:
    """For a result to keep: by how each is `written`, the words of those that are said otherwise."""
    said = {written(value): value_in_words(parameter, value) for value in values}
    return {typed: words for typed, words in said.items() if typed != words}


def setting_in_words(parameter: Parameter, value: Any) -> str:
    """To follow "with": "12 shamblers", "the hulk's Body at 4", "the ruling that an equal roll fails"."""
    if (meaning := _wording(parameter.means, value)) and not _wording(parameter.called, value):
        return f"the {_KINDS_OF_CLAIM.get(parameter.standing, 'rule')} that {meaning}"
    if isinstance(value, bool) and not parameter.called:
        return f"{parameter.label} switched {'on' if value else 'off'}"
    if parameter.one and value is not None:
        many = parameter.label.removeprefix("the number of ")
        return f"{written(value)} {parameter.one if value == 1 else many}"
    if parameter.kind in NUMBERS or parameter.kind == "rolls":
        return f"{parameter.label} at {_named(parameter, value)}"
    return f"{_named(parameter, value)} as {parameter.label}"


def settings_in_words(settings: Iterable[tuple[Parameter, Any]]) -> str:
    return listed(setting_in_words(*setting) for setting in settings)


def case_in_words(settings: Iterable[tuple[Parameter, Any]]) -> str:
    """To begin or end a sentence: "with 12 shamblers", "if an equal roll fails", or both."""
    meanings = [(setting, _wording(setting[0].means, setting[1])) for setting in settings]
    parts = {
        "with": settings_in_words(setting for setting, meaning in meanings if not meaning),
        "if": listed(meaning for _, meaning in meanings if meaning),
    }
    return ", ".join(f"{word} {rest}" for word, rest in parts.items() if rest)


def changed_case(parameter: Parameter, was: Any, now: Any) -> str:
    """As `case_in_words`, with what it takes the place of."""
    meaning = _wording(parameter.means, now)
    return f"if {meaning}" if meaning else f"with {change_in_words(parameter, was, now)}"


def change_in_words(parameter: Parameter, was: Any, now: Any) -> str:
    """To follow "with": "14 shamblers in place of 16", "the hulk's Body at 4 in place of 6"."""
    setting = setting_in_words(parameter, now)
    if was is None or isinstance(now, bool) or (_wording(parameter.means, now) and not parameter.called):
        return setting
    if parameter.kind in ("text", "list", "table") or isinstance(now, Mapping):
        return f"{parameter.label} changed from {spoken(was)} to {spoken(now)}"
    before = f"in place of {_named(parameter, was)}"
    if setting.endswith(role := f" as {parameter.label}"):
        return f"{setting.removesuffix(role)} {before}{role}"
    return f"{setting} {before}"
