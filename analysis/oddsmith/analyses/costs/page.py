"""What the printed pages of `costs` and `budget` share: the costs, stat blocks, and what they assume."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from oddsmith_sim.engine import Market, Model, OpenScenario, Scenario, TacticalScenario, fold
from oddsmith_sim.names import match
from oddsmith_sim.scenario import Parameter, is_under, plain, split_path
from oddsmith_sim.wording import capitalised, singular

from ...execution.differences import values_of
from ...render.pages import PagePart, Paragraph, StatBlock
from ...render.powers import formula_in_words, power_in_words, spaced
from ...render.tables import TextTable
from .points import printed
from .sites import ENGINE_TABLES

COLUMN_ROWS = 12
"""A longer list of costs is set in two or three columns."""


def cost_tables(market: Market, costs: Mapping[str, float]) -> list[TextTable]:
    """One for each sort, the cheapest first."""
    tables = []
    for like, names in {force.like: force.names for force in market.forces}.items():
        names = list(costs) if not like else names
        rows = [(capitalised(spaced(n)), printed(costs[n])) for n in sorted(names, key=lambda n: costs[n])]
        length = -(-len(rows) // min(3, -(-len(rows) // COLUMN_ROWS)))
        header = [capitalised(like or "name"), "Points"]
        tables += [TextTable(header, rows[at : at + length], [1]) for at in range(0, len(rows), length)]
    return tables


def stat_blocks(scenario: Scenario, market: Market, costs: Mapping[str, float]) -> list[PagePart]:
    table = getattr(scenario, market.table, {})
    entries = {name: table[name] for name in costs if isinstance(table.get(name), Model)}
    if not entries:
        return []
    fields = type(next(iter(entries.values()))).model_fields
    shown = [  # one that is nothing for all, as it is by default, says nothing
        key
        for key, field in fields.items()
        if any((value := getattr(each, key, None)) or value != field.default for each in entries.values())
    ]
    blocks = [
        StatBlock(
            capitalised(spaced(name)),
            f"{printed(costs[name])} point{'s' * (costs[name] != 1)}",
            list(_lines(scenario, entries[name], shown)),
        )
        for name in sorted(entries, key=lambda name: costs[name])
    ]
    return [PagePart("Stat blocks", blocks=blocks)]


def _lines(scenario: Scenario, entry: Model, keys: Sequence[str]) -> Iterator[Paragraph]:
    stats, traits, powers = [], [], list[str]()
    for key in keys:
        field, value = type(entry).model_fields[key], getattr(entry, key, None)
        extra = field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}
        owner, _, label = str(extra.get("label", "")).replace("{name}", spaced(key)).partition("{}'s ")
        label = capitalised(label if label and not owner else key.upper() if len(key) < 3 else spaced(key))
        if key == "powers" and isinstance(scenario, OpenScenario):
            powers = list(value or ())
        elif value is True:
            traits.append(
                Paragraph(f"{label}.", f"{capitalised(field.description)}." if field.description else "")
            )
        elif value is not None and value is not False and _said(value) not in ("", "none"):
            stats.append(f"{label} {_said(value)}")
    yield from [Paragraph("", "\N{NO-BREAK SPACE}· ".join(stats))] * bool(stats)
    yield from traits
    if isinstance(scenario, OpenScenario):
        for name in _with_their_own(scenario, powers):
            yield Paragraph(f"{capitalised(spaced(name))}.", power_in_words(scenario, name))


def _with_their_own(scenario: OpenScenario, powers: Sequence[str]) -> list[str]:
    """Those that are on, with the powers that they include and the conditions that they give."""
    names = [name for name in dict.fromkeys(powers) if scenario.powers[name].on]
    for name in names:  # it grows
        power = scenario.powers[name]
        given = re.findall(r"(?i)give\s*\(.*?,\s*([\w ]+)", f"{power.do} {power.instead}")
        found = (match(each.strip(), scenario.powers) for each in (*power.includes, *given))
        names += [
            each for each in dict.fromkeys(found) if each and each not in names and scenario.powers[each].on
        ]
    return names


def _said(value: Any) -> str:
    value = plain(value)
    if isinstance(value, Mapping):
        return ", ".join(f"{spaced(key)} {_said(each)}" for key, each in value.items() if each)
    if isinstance(value, list):
        return ", ".join(map(_said, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else spaced(str(value))


def assumptions(scenario: Scenario, market: Market, varied: Sequence[str], notes: Sequence[str]) -> PagePart:
    """`varied` are the paths that the page itself runs over."""
    usual, drawn = values_of(scenario.from_data({})), [*varied, *filled_paths(market), market.table or "-"]
    settled = [
        each
        for each in scenario.parameters()
        if not is_under(split_path(each.path), [*drawn, *ENGINE_TABLES])
    ]

    def having(standing: str) -> list[Parameter]:
        return [each for each in settled if each.standing == standing]

    def labelled(parameters: Sequence[Parameter]) -> list[str]:
        return [f"{each.label}: {_said(each.value)}" for each in parameters]

    changed = [  # and the choices that pick a whole set of rules, as a damage table is
        each
        for each in having("rule")
        if usual.get(each.path) != each.value or (each.kind == "choice" and "." not in each.path)
    ]
    assumed = [  # of a table's many entries, only what was changed
        each
        for each in having("assumed")
        if usual.get(each.path) != each.value
        or (each.value is not None and not isinstance(getattr(scenario, split_path(each.path)[0]), Mapping))
        if each.value or each.path.count(".") < 2
    ]
    lines = {
        "Tactics": list(_tactics(scenario, varied)),
        "Setup": _setup(having("setup")),
        "Rules": [
            f"Those of the game '{scenario.system}'",
            *labelled([e for e in changed if e.value or e.path in usual]),
        ],
        "Rulings": [f"{each.about or each.label}: {_said(each.value)}" for each in having("ruling")],
        "Assumed values": labelled([each for each in assumed if each.value != "auto"]),
    }
    paragraphs = [Paragraph("", " ".join(notes))]
    paragraphs += [Paragraph(f"{lead}.", f"{capitalised('; '.join(t))}.") for lead, t in lines.items() if t]
    if isinstance(scenario, OpenScenario):
        paragraphs += _house_rules(scenario, market)
    return PagePart("What these figures assume", paragraphs, is_small=True)


def filled_paths(market: Market) -> list[str]:
    """Those that hold the drawn forces."""
    return [path for force in market.forces for path in force.put({force.names[0]: max(1, force.least)})]


def _tactics(scenario: Scenario, varied: Sequence[str]) -> Iterator[str]:
    if not isinstance(scenario, TacticalScenario):
        yield "the game's fixed habits, since it offers no choices"
        return
    for side, tactic in scenario.tactics.items():
        if f"tactics.{side}" not in varied:
            own = "" if isinstance(tactic, str) else _said(tactic.shown_fields())
            yield f"the {spaced(side)} plays " + (f"a written tactic ({own})" if own else f"'{tactic}'")


def _setup(parameters: Sequence[Parameter]) -> list[str]:
    """Each PC, scene or unit with those of its values that are set."""
    owners: dict[str, list[str]] = {}
    for each in parameters:
        *keys, key = split_path(each.path)
        if each.value and each.value != "auto" and key != "name":
            is_numbered = bool(keys) and keys[-1].isdigit()
            owner = " ".join([singular(keys[-2]), keys[-1]] if is_numbered else keys[-1:])
            owners.setdefault(spaced(owner), []).append(f"{spaced(key)} {_said(each.value)}")
    return [f"{owner} ({', '.join(own)})" if owner else ", ".join(own) for owner, own in owners.items()]


def _house_rules(scenario: OpenScenario, market: Market) -> Iterator[Paragraph]:
    """All but the powers that a stat block has."""
    usual = scenario.from_data({}).formulas
    for name, text in scenario.formulas.items():
        if fold(text) != fold(usual[name]):
            yield Paragraph(f"House rule: {spaced(name)}.", f"It is {formula_in_words(scenario, text)}.")
    entries = getattr(scenario, market.table, {}).values()
    in_blocks = _with_their_own(scenario, [name for each in entries for name in getattr(each, "powers", ())])
    for name, power in scenario.powers.items():
        if power.on and (power.owner or name not in in_blocks):
            whose = f" ({spaced(power.owner)})" if power.owner else ""
            yield Paragraph(f"House rule: {spaced(name)}{whose}.", power_in_words(scenario, name))
