"""Finds what a designer should never have to read: a scenario's paths, and its columns' names."""

import re

from matplotlib.text import Text

from oddsmith_sim.engine import metrics_of
from oddsmith_sim.scenario import split_path

# A command to the end of its line, an option with its value, `code`, lines of TOML, or a file's name.
_TYPED = re.compile(
    r"""`[^`]*`|oddsmith [a-z]+ .*|--[\w-]+(?:[ =](?:"[^"]*"|'[^']*'|\S+))?"""
    r"""|(?:[Mm]ake it|[Aa]dd) \S+ = \S+(?: (?:and )?\S+ = \S+)*(?: under \[[^]]*\])?"""
    r"""|[\w./-]+\.(?:toml|csv|tsv|xlsx|parquet|py|html|png)\b"""
)


def codes_in(text, scenario):
    """The paths, column names and choices such as `in_the_way` in a text, but for what is to be typed.

    A name that is one plain word, as `turns` is, reads as that word, and passes.
    """
    text = _TYPED.sub(" ", text)
    parameters = scenario.parameters()
    names = {key for found in parameters for key in split_path(found.path)}
    names |= {str(choice) for found in parameters for choice in found.choices}
    for metric in metrics_of(scenario).values():
        names |= {metric.name, *metric.choices}
    roots = "|".join(map(re.escape, scenario.fields()))
    dotted = re.findall(rf"""(?<![\w.])(?:{roots})(?:\.[\w*"]+)+""", text)
    return dotted + [word for word in re.findall(r"\w+_\w+", text) if word in names]


def texts_of(chart):
    """All that is written on a figure, given it, its axes or a list of them."""
    figure = (chart[0] if isinstance(chart, list | tuple) else chart).get_figure(root=True)
    figure.draw_without_rendering()  # ticks get their texts only now
    texts = (each.get_text() for each in figure.findobj(Text) if each.get_visible())
    return list(dict.fromkeys(" ".join(text.split()) for text in texts if text.strip()))
