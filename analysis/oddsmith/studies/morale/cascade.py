"""Reads a battle's events, and traces each failure to the earlier ones that caused it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from oddsmith_sim.engine import Replay, Report
from oddsmith_sim.games.morale import events
from oddsmith_sim.games.morale.rows import passes
from oddsmith_sim.games.morale.scenario import Morale
from oddsmith_sim.games.morale.state import Unit

from ...views import listed

# The state in which each event leaves a unit.
_GIVING_WAY = {
    events.QUITS: "off_field",
    events.RETREATS: "retreating",
    events.BREAKS: "broken",
    events.SCATTERS: "off_field",
    events.SURRENDERS: "gone",
}
GIVING_WAY = [event.name for event in _GIVING_WAY]
CAUSES = {
    "first_sight": "first sight of the enemy",
    "advance": "an order to advance",
    "charge": "an order to charge",
    "hold": "being charged",
    "run_through": "being run through",
    "rear": "being charged in the rear",
    "leader": "losing its leader",
    "half_strength": "being at half strength (assumed)",
    "rally": "a failed rally",
    "spent": "being spent (assumed)",
    "power": "a power",
}
"""Why a unit gives way."""
OURS = ("spent", "half_strength")
_OTHER_CHANGES = {events.RALLIES: "steady", events.WITHDRAWS: "gone", events.GONE: "gone"}


@dataclass(eq=False)
class Moment:
    turn: int
    unit: Unit
    file: int
    """The one in which the unit took the field."""
    event: str
    state: str
    """The unit's, from here on."""
    check: str = ""
    matters: bool = True
    run_through_by: list["Moment"] = field(default_factory=list)
    disheartened_by: list["Moment"] = field(default_factory=list)
    """Friends' failures that cost it morale, if with that morale the same roll would have gone otherwise."""


def house_rules(paths: Iterable[str]) -> str:
    """`powers.banner` and `formulas.check_roll`, in words."""
    parts = (path.replace("_", " ").partition(".") for path in paths)
    return listed(
        f"the power '{name}'" if kind == "powers" else f"the new formula for {name}"
        for kind, _, name in parts
    )


def moments_of(scenario: Morale, replay: Replay) -> list[Moment]:
    """Each failure, change of state and blow to friends' morale, in order."""
    reader = _Reader(scenario)
    for line in replay.lines:
        if line.report:
            reader.read(line.report)
    return [moment for moment in reader.moments if moment.matters]


class _Reader:
    def __init__(self, scenario: Morale) -> None:
        self.scenario = scenario
        self.turn = 0
        self.moments: list[Moment] = []
        self.files: dict[Unit, int] = {}
        self.latest: dict[Unit, Moment] = {}
        self.retreats: dict[Unit, Moment] = {}
        self.losses: dict[Unit, dict[Moment, int]] = defaultdict(dict)
        self.runners: dict[Unit, Moment] = {}
        """The latest retreat to run through each unit."""
        self.score_counts = not scenario.house_rules_on("morale")
        """Whether a point of score is known to be a point of morale."""

    def read(self, report: Report) -> None:
        event, unit, target, amount, details = report
        if event == events.TURN:
            self.turn = int(amount)
        elif event == events.MUSTERS:
            self.files[unit] = details["file"]
            self._add(unit, event.name, "steady")
        elif event in (events.PASSES, events.FAILS):
            self._check(report)
        elif event == events.SPENT:
            moment = self._add(unit, event.name, check=f"spent: morale {details['morale']}")
            if self._undisheartened(unit, details["morale"]) > self.scenario.assumed.spent_at:
                moment.disheartened_by = list(self.losses[unit])
        elif event == events.COMPELLED:
            self._add(unit, event.name, check="power").matters = False
        elif event in _GIVING_WAY:
            moment = self.retreats[unit] = self.latest[unit]
            moment.event, moment.state, moment.matters = event.name, _GIVING_WAY[event], True
            if event == events.QUITS and not unit.charismatic:
                moment.state = "gone"
        elif event in _OTHER_CHANGES:
            self._add(unit, event.name, _OTHER_CHANGES[event])
        elif event == events.DESTROYED:
            self._add(target, event.name, "gone")
        elif event == events.RUNS_THROUGH:
            self.runners[target] = self.retreats[unit]
        elif event == events.SPREADS and amount < 0:
            self.latest[unit].matters = True
            self.losses[target][self.latest[unit]] = -int(amount)

    def _add(self, unit: Unit, event: str, state: str | None = None, check: str = "") -> Moment:
        moment = Moment(self.turn, unit, self.files[unit], event, state or self.latest[unit].state, check)
        self.moments.append(moment)
        self.latest[unit] = moment
        return moment

    def _undisheartened(self, unit: Unit, morale: int) -> int:
        return min(morale + sum(self.losses[unit].values()) * self.score_counts, self.scenario.check.highest)

    def _check(self, report: Report) -> None:
        check, unit = self.scenario.check, report.actor
        chart, total, morale = (report.details[name] for name in ("chart", "roll", "needed"))

        def result(morale: int) -> str:
            if report.details["result"] is None:
                return "stands" if passes(check, total, morale) else "scatters"
            return str(chart.results[morale - check.lowest][total - check.dice.least].name)

        # It has given way only when an event says so, since a power may stop it.
        name = "fails" if result(morale) in GIVING_WAY else result(morale)
        moment = self._add(unit, name, check=f"{chart.cause}: {total} against {morale}")
        moment.matters = report.event == events.FAILS
        if chart.name == "run_through":
            moment.run_through_by = [self.runners[unit]]
        if result(self._undisheartened(unit, morale)) != result(morale):
            moment.disheartened_by = [m for m in self.losses[unit] if m not in moment.run_through_by]
        if moment.event == "inspired":
            self.losses[unit].clear()
