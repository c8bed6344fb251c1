"""What can happen in a battle, and how a replay tells it."""

from ...engine import Event
from .state import Side, Table, Unit

_OfBattle, _ByUnit, _Between = Event[None, None], Event[Unit, None], Event[Unit, Unit]
_ToUnit = Event[Unit | None, Unit]

MUSTERS = _ByUnit(
    "takes_the_field", "  {actor} joins file {file}, with a morale score of {actor.score}. Stands: {amount}."
)
TURN = _OfBattle("turn", "Turn {amount}")
END = _OfBattle("end")
"""It and `TURN` have the stands that `red` and `blue` have in line."""
IDLE = _ByUnit("idle")
"""As a turn begins, the unit is no front that can fight or take an order, for some `cause`."""
GOES_FIRST = Event[Side, None]("goes_first", "  The first go is {actor}'s.")
WINS = Event[Side, Side]("win", "The end, in turn {turn}: {actor} wins, as {target} has no unit in line.")
DRAW = _OfBattle("draw", "The end, in turn {turn}: a draw, as neither side has a unit in line.")
TIMEOUT = _OfBattle("timeout", "The battle is still undecided after {amount} turns: a time-out.")

# A check's `result` is the row of its chart. A broken unit reads none.
_CHECK = "  {actor}, {chart}, rolls {roll} against morale {needed}: "
PASSES = _ByUnit("passes_check", _CHECK + "{result}.")
FAILS = _ByUnit("fails_check", _CHECK + "{result}.")
BROKEN_PASSES = _ByUnit("passes_check", _CHECK + "broken, it holds on.")
BROKEN_FAILS = _ByUnit("fails_check", _CHECK + "broken, it can take no more.")
PRESSED = Event[None, Unit]("pressed", "  {target} is pressed: {amount:+} morale.")
SPREADS = _Between("morale_spreads", "    {target} sees it: its score goes from {was} to {target.score}.")
CALMS = _ByUnit(
    "calms", "  {actor} is brought to order by its leader: rolls {roll}, needing {needed} or less."
)
STAYS_UNRULY = _ByUnit(
    "stays_unruly", "  {actor} ignores its leader: rolls {roll}, needing {needed} or less."
)

MARCHES = _ByUnit("marches", "  {actor} marches: the gap is {gap}.")
ADVANCES = _ByUnit("advances", "  {actor} advances: the gap is {gap}.")
WILL_NOT_CHARGE = _ByUnit("will_not_charge", "  {actor} is still hesitant, and will not charge.")
SPENT = _ByUnit("spent", "  {actor} is spent: at morale {morale}, it retreats with no check.")
CHANGES_FILE = _ByUnit(
    "changes_file",
    "  {actor} moves across to file {actor.line.file.number}: the gap there is {actor.line.file.gap}.",
)
CHARGES = _Between("charges", "  {actor} charges {target}.")
CHARGES_REAR = _Between("charges_rear", "  {actor} charges the rear of {target}.")

STRIKES = _Between("strikes", "  {actor} strikes {target}, needing {needed}. Hits: {amount}.")
SHOOTS = _Between("shoots", "  {actor} shoots at {target}, needing {needed}. Hits: {amount}.")
SHOOTS_IN_HUSH = _Between("shoots", "  {actor} shoots at {target} in the hush. Hits: {amount}.")
LEADER_SAVES = _Between("leader_saves", "    The leader of {actor} saves: rolls {roll}, needing {needed}.")
LEADER_IS_KILLED = _ToUnit("leader_falls", "    The leader of {target} falls.")
LEADER_FALLS = _Between("leader_falls", "    The leader of {target} falls: rolls {roll}, needing {needed}.")
STANDS_LOST = _ToUnit(
    "stands_lost", "    {target} loses {amount} of its stands, and has {target.stands} left."
)
DESTROYED = _ToUnit("destroyed", "    {target} is destroyed.")

GIVES_WAY = _ByUnit("gives_way")
"""With `how`, and the check that is its `cause`. One of the next tells it."""
COMPELLED = _ByUnit("compelled", "    {actor} gives way with no check.")
QUITS = _ByUnit("quits", "    {actor} leaves the field.")
RETREATS = _ByUnit(
    "retreats", "    {actor} leaves the line in retreat, with a morale score of {actor.score}."
)
CAUGHT = _Between(
    "caught", "    {target} is caught as it turns: rolls {roll}, and is caught on {needed} or more."
)
GETS_CLEAR = _Between(
    "gets_clear", "    {actor} gets clear: rolls {roll}, and is caught only on {needed} or more."
)
RUNS_THROUGH = _Between("runs_through", "    {actor} runs through {target}.")
BREAKS = _ByUnit("breaks", "    {actor} is broken.")
SCATTERS = _ByUnit("scatters", "    {actor} is scattered.")
SURRENDERS = _ByUnit("surrenders", "    {actor} surrenders.")
RALLIES = _ByUnit("rallies", "    {actor} is steady again, in file {actor.line.file.number}.")
GONE = _ByUnit("gone", "    {actor} is gone for good.")

_FATE = " fate, in command {command.number}: {battle.event_in_words}."
GOOD_FATE = Event[None, Side]("good_fate", "  {target} has good" + _FATE)
SPECIAL_GOOD_FATE = Event[None, Side]("good_fate", "  {target} has special good" + _FATE)
BAD_FATE = Event[None, Side]("bad_fate", "  {target} has bad" + _FATE)
SPECIAL_BAD_FATE = Event[None, Side]("bad_fate", "  {target} has special bad" + _FATE)
REGAINS = _ByUnit("regains", "    {actor} regains {amount} of its stands, and has {actor.stands}.")
WITHDRAWS = _ByUnit("withdrawn", "    {actor} is withdrawn from the battle.")
DETACHES = _ByUnit("detaches", "    {actor} sends off {amount} of its stands, and has {actor.stands} left.")

_BALKS = "it balks; {morale:+} morale, and no order for {turns} turns"
_WAVERS = "it wavers; {morale:+} morale and {edge:+} edge until it passes"
_HOLD = {"scatters": "it scatters", "retreats": "it retreats", "wavers": _WAVERS, "stands": "it stands"}
_EMBOLDENED = "{morale:+} morale, and {edge:+} edge until it fails"

RESULTS: dict[Table, dict[str, str]] = {
    "first_sight": {
        "quits": "it quits",
        "heartened": f"heartened; {_EMBOLDENED}",
        "forlorn": "forlorn; {morale:+} morale until it passes, {edge:+} edge through turn {through_turn}",
        "determined": f"determined; {_EMBOLDENED}",
        "steady": "steady",
        "hesitant": "hesitant; it will not charge",
        "quarrelsome": "quarrelsome; it takes no order",
    },
    "advance": {
        "balks": _BALKS,
        "hesitates": "it hesitates, and stays",
        "falters": "it falters, and falls short",
        "advances": "it obeys",
    },
    "charge": {
        "balks": _BALKS,
        "emboldened": "emboldened; {morale:+} morale",
        "hangs_back": "it hangs back; {morale:+} morale",
        "ragged": "ragged; {morale:+} morale, and no charge bonus",
        "charges": "it obeys",
    },
    "hold": {**_HOLD, "emboldened": f"emboldened, it sets weapons; {_EMBOLDENED}", "sets": "it sets weapons"},
    "run_through": {**_HOLD, "emboldened": f"emboldened; {_EMBOLDENED}", "sets": "it stands"},
    "rear": {
        "surrenders": "it surrenders",
        "enraged": "enraged; {morale:+} morale and {to_hit:+} to hit",
        "stands": "it stands",
        "shaken": "shaken; {morale:+} morale, and {edge:+} edge until it passes",
        "retreats": "it retreats, with {edge:+} edge",
        "breaks": "it breaks; {morale:+} morale",
    },
    "leader": {
        "scatters": "it scatters",
        "new_leader": "a new leader steps up; {morale:+} morale",
        "breaks": "it breaks",
        "retreats": "it retreats",
        "stands": "it stands; {morale:+} morale",
    },
    "half_strength": {"stands": "it stands", "retreats": "it retreats"},
    "plain": {"stands": "it stands", "retreats": "it retreats"},
    "rally": {
        "scatters": "it scatters",
        "inspired": "inspired; it rallies at its first score",
        "rallies": "it rallies",
        "fails": "it fails",
    },
}
"""What each row says, filled in with its own numbers."""

OCCASIONS = {
    "first_sight": "at first sight",
    "advance": "told to advance",
    "charge": "told to charge",
    "hold": "charged",
    "run_through": "run through",
    "rear": "charged in the rear",
    "leader": "its leader fallen",
    "half_strength": "at half strength",
    "rally": "trying to rally",
    "plain": "made to check",
}
