"""The front door: all that a game is written with, built in or a user's own, and what plays it."""

from ..dice import (
    Dice,
    Span,
    chance,
    chances,
    d6,
    d20,
    dice,
    die,
    die_if,
    die_openly,
    odds,
    pick,
    rekey,
    roll,
    roll_count,
    roll_openly,
    shuffle,
    span,
    two_d6,
    uniform,
    write_runs,
)
from ..errors import BadInput, Misfit, RuleError, join_path
from ..house import (
    Holder,
    Kind,
    OpenTrial,
    Powers,
    Value,
    Vocabulary,
    effect,
    formula,
    moment,
    pick_up_dice,
    renew,
)
from ..names import find, fold
from ..rules import (
    SCRATCH_SIZE,
    Column,
    Event,
    Fixed,
    Pool,
    Queue,
    Record,
    Report,
    Search,
    Subset,
    Trial,
    clamped,
    exclude,
    include,
    is_heard,
    join,
    keep,
    least,
    leave,
    member_after,
    member_before,
    note,
    position,
    report,
    rerank,
    restart,
    restock,
    room,
    rule,
    scratch,
    shortlist,
    take,
    u64,
)
from ..scenario import (
    Among,
    Between,
    Cap,
    Instead,
    Model,
    Name,
    RollTable,
    Table,
    cap,
    explain,
    fit,
    number,
    option,
    read,
    refuse_twins,
    roll_on,
)
from ..tactics import Side, TacticalTrial, choice
from .branches import Branches, Follower
from .cells import follow_cells
from .choosers import BreakOff, Chooser, frozen, outcomes
from .control import HEARTBEAT, Allowance, Control, Job, on_own_thread, stoppable
from .determinism import Digest, TopLevel
from .fallback import rehearsal_of
from .families import Bands, Force, Market, Option
from .fingerprints import fingerprint
from .game import REGISTRY, Changes, Game, Scenario, Simulator, register, simulator, systems
from .html import framed, html_table
from .logs import Listener, Log, Reportable, reportable
from .open_scenario import OpenScenario
from .printing import Hushed
from .replay import Line, Recorder, Replay, play_uncompiled, replay_of
from .runner import Runner, metrics_of, ready_for_house_rules, rules_digest
from .spot_checks import agree, spot_check
from .start import checked_start, set_up
from .stories import Breakdown, Story
from .tactical_scenario import TacticalScenario

# What a game is written with: the game itself,
__all__ = ["BadInput", "Changes", "Misfit", "Option", "RuleError", "Simulator", "register"]
# its scenario,
__all__ += [
    "Among", "Between", "Cap", "Instead", "Model", "Name", "RollTable", "Scenario", "Table", "cap", "find",
    "fit", "fold", "join_path", "number", "option", "refuse_twins",
]  # fmt: skip
# its dice,
__all__ += [
    "Dice", "Span", "chance", "chances", "d6", "d20", "dice", "die", "die_if", "odds", "outcomes", "pick",
    "read", "rekey", "roll", "roll_count", "roll_on", "shuffle", "span", "two_d6", "uniform", "write_runs",
]  # fmt: skip
# its records and rules,
__all__ += [
    "SCRATCH_SIZE", "Column", "Event", "Fixed", "Record", "Trial", "clamped", "note", "position", "report",
    "room", "rule", "scratch",
]  # fmt: skip
# what it opens to house rules,
__all__ += [
    "Holder", "Kind", "OpenScenario", "OpenTrial", "Powers", "Value", "Vocabulary", "die_openly", "effect",
    "formula", "moment", "pick_up_dice", "renew", "roll_openly",
]  # fmt: skip
# what is bought with points,
__all__ += ["Bands", "Force", "Market"]
# how its trials are told,
__all__ += ["Breakdown", "Story", "is_heard"]
# the choices that it offers,
__all__ += ["Side", "TacticalScenario", "TacticalTrial", "choice", "u64"]
# and the containers that rules can keep records in.
__all__ += [
    "Pool", "Queue", "Search", "Subset", "exclude", "include", "join", "keep", "least", "leave",
    "member_after", "member_before", "rerank", "restart", "restock", "shortlist", "take",
]  # fmt: skip

# What only the analyses use: to find a game, and to read and show its scenarios,
__all__ += ["REGISTRY", "Game", "TopLevel", "explain", "framed", "html_table", "simulator", "systems"]
# and to play it.
__all__ += [
    "HEARTBEAT", "Allowance", "Control", "Job", "Line", "Recorder", "Replay", "Report", "Runner", "agree",
    "checked_start", "fingerprint", "metrics_of", "play_uncompiled", "ready_for_house_rules",
    "replay_of", "rules_digest", "set_up", "spot_check",
]  # fmt: skip
__all__ += ["Listener", "Log", "Reportable", "follow_cells", "reportable"]
__all__ += ["Digest", "Hushed", "rehearsal_of"]
__all__ += ["Branches", "BreakOff", "Chooser", "Follower", "frozen", "on_own_thread", "stoppable"]
