"""The parts of a scenario: validated models, and the paths and names of their values."""

from .caps import Cap, cap, fit
from .lookups import NAMED_TABLES, Among, looked_up, name_of
from .model import (
    Between,
    Model,
    Name,
    Roster,
    merge,
    number,
    once_for_each,
    option,
    positions,
    refuse_twins,
    tidy,
)
from .parameters import (
    Auto,
    Instead,
    Parameter,
    Parameters,
    bounds_of,
    edges_at,
    is_under,
    parameters_at,
    plain,
    with_edges_moved,
    with_paths_meant,
)
from .paths import assign, read_value, split_path, split_setting
from .roll_tables import RollTable, Table, read, roll_on
from .validation import explain
from .whole_tables import WHOLE_TABLES, said_whole, whole_paths, with_whole_tables

__all__ = [
    "NAMED_TABLES",
    "WHOLE_TABLES",
    "Among",
    "Auto",
    "Between",
    "Cap",
    "Instead",
    "Model",
    "Name",
    "Parameter",
    "Parameters",
    "RollTable",
    "Roster",
    "Table",
    "assign",
    "bounds_of",
    "cap",
    "edges_at",
    "explain",
    "fit",
    "is_under",
    "looked_up",
    "merge",
    "name_of",
    "number",
    "once_for_each",
    "option",
    "parameters_at",
    "plain",
    "positions",
    "read",
    "read_value",
    "refuse_twins",
    "roll_on",
    "said_whole",
    "split_path",
    "split_setting",
    "tidy",
    "whole_paths",
    "with_edges_moved",
    "with_paths_meant",
    "with_whole_tables",
]  # fmt: skip
