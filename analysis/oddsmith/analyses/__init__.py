"""A module or a package for each question that a designer can ask."""

ANALYSES = {
    "run": "run",
    "replay": "replay",
    "story": "story",
    "events": "events",
    "exact": "exact",
    "show": "show",
    "sweep": "sweep",
    "compare": "compare",
    "weights": "weights",
    "rulings": "weights",
    "tune": "tune",
    "tactics": "tactics",
    "rank": "rank",
    "price": "price",
    "playtests": "playtests",
    "costs": "costs",
    "budget": "budget",
}
"""The module of each `@analysis`. Each is then a command, a kind of section, and has a chart in `charts`."""
