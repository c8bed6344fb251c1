"""The settings that may be tried, and how large a change each is. A point is one index on each axis."""

import heapq
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from statistics import fmean
from typing import Any

from oddsmith_sim.engine import BadInput, Misfit, Scenario
from oddsmith_sim.scenario import Parameter, edges_at, parameters_at, split_path

from ...execution.differences import out_of_play
from ...execution.values import NUMBERS, Values, axes_for, size_of_value, spelling
from ..saving import Encounter

Point = tuple[int, ...]

MAX_PATHS = 40
AS_IT_IS = "as it is"
"""Stands for today's value where there are several: one for each PC, or for each scenario."""


@dataclass(frozen=True)
class Axis:
    path: str
    values: tuple[Any, ...]
    costs: tuple[float, ...]
    today: Any
    unchanged: int | None
    """The index of today's value, if that is among the values."""
    ordered: bool
    reach: Mapping[Encounter, Mapping[str, Any]]
    """The encounters that it changes, each with the values under the path that must stay as they are."""

    @cached_property
    def ranks(self) -> list[int]:
        """The indexes, the smallest change first."""
        return sorted(range(len(self.values)), key=lambda index: (index != self.unchanged, self.costs[index]))

    @property
    def start(self) -> int:
        return self.ranks[0]

    @property
    def ends(self) -> Sequence[int]:
        """Of choices, each is one."""
        return (0, len(self.values) - 1) if self.ordered else range(len(self.values))

    def leads_on(self, index: int, further: int) -> bool:
        """Whether `further` lies beyond `index`, as seen from the start."""
        return self.ordered and (index - self.start) * (further - index) > 0


class Space:
    def __init__(
        self, encounters: Sequence[Encounter], vary: Mapping[str, Values], weights: Mapping[str, float]
    ) -> None:
        vary = _with_edges(encounters, vary)
        if not 0 < len(vary) <= MAX_PATHS:
            raise BadInput(
                f"name from 1 to {MAX_PATHS} stats that may move, each as --vary PATH or --vary PATH=VALUES. "
                "`oddsmith params` lists them."
            )
        found = {path: _owners(encounters, path) for path in vary}
        values: dict[str, list[Any]] = {}
        names: dict[str, str] = {}
        for encounter in encounters:
            own = {path: vary[path] for path, owners in found.items() if next(iter(owners)) is encounter}
            axes = axes_for(encounter.scenario, own, fine=True)
            names |= zip(own, axes, strict=True)
            values |= axes
        weighed = {_weighed(encounters, list(values), path, w): float(w) for path, w in weights.items()}
        self.axes = [
            _axis(names[path], values[names[path]], owners, weighed.get(names[path], 1.0))
            for path, owners in found.items()
        ]
        self.size = math.prod(len(axis.values) for axis in self.axes)
        self.start: Point = tuple(axis.start for axis in self.axes)

    def cost(self, point: Point) -> float:
        return round(sum(axis.costs[index] for axis, index in zip(self.axes, point, strict=True)), 9)

    def order(self, point: Point) -> tuple[float, int, Point]:
        """The smaller change first; of two as large, the one that moves fewer stats."""
        return self.cost(point), len(self.changes(point)), point

    def settings(self, point: Point) -> dict[str, Any]:
        return {axis.path: axis.values[index] for axis, index in zip(self.axes, point, strict=True)}

    def changes(self, point: Point, encounter: Encounter | None = None) -> dict[str, Any]:
        return {
            axis.path: axis.values[index]
            for axis, index in zip(self.axes, point, strict=True)
            if index != axis.unchanged and (encounter is None or encounter in axis.reach)
        }

    def apply(self, changes: Mapping[str, Any], encounter: Encounter) -> Scenario:
        kept = (axis.reach[encounter] for axis in self.axes if axis.path in changes)
        return encounter.scenario.set({**changes, **{path: v for each in kept for path, v in each.items()}})

    def out_of_play(self) -> dict[str, str]:
        """The paths that change nothing, at the start or with any other at one of its ends; each with why."""
        ends = [(place, end) for place, axis in enumerate(self.axes) for end in axis.ends]
        points = dict.fromkeys([self.start, *(moved(self.start, *end) for end in ends)])

        def scenarios(axis: Axis) -> Iterator[Scenario]:
            for encounter, point in product(axis.reach, points):
                with suppress(Misfit):
                    yield self.apply(self.changes(point, encounter), encounter)

        found = {}
        for axis in self.axes:
            values = [value for value in axis.values if value is not AS_IT_IS]
            tried = [values[0], values[-1]] if axis.ordered else values
            if axis.costs != (0,) and (reason := out_of_play(axis.path, tried, scenarios(axis))):
                found[axis.path] = reason
        return found

    def reaches(self, encounter: Encounter) -> bool:
        return any(encounter in axis.reach for axis in self.axes)

    def adds_to(self, answer: Point, other: Point) -> bool:
        """Whether `other` makes the very changes of `answer`, and perhaps more."""
        return all(
            index in (axis.unchanged, same)
            for axis, index, same in zip(self.axes, answer, other, strict=True)
        )

    def goes_beyond(self, answer: Point, other: Point) -> bool:
        """Whether `other` makes each move of `answer`, as far or further."""
        return all(
            index in (axis.start, further) or axis.leads_on(index, further)
            for axis, index, further in zip(self.axes, answer, other, strict=True)
        )

    def smallest_first(self) -> Iterator[Point]:
        """Every point, made only when it is asked for."""
        ranks = [axis.ranks for axis in self.axes]
        heap = [(self.order(self.start), 0, (0,) * len(ranks))]
        while heap:
            (*_, point), last, steps = heapq.heappop(heap)
            yield point
            for place in range(last, len(ranks)):  # each point is reached by one route
                if steps[place] + 1 < len(ranks[place]):
                    following = moved(point, place, ranks[place][steps[place] + 1])
                    heapq.heappush(
                        heap, (self.order(following), place, moved(steps, place, steps[place] + 1))
                    )


def moved(point: Point, place: int, index: int) -> Point:
    return (*point[:place], index, *point[place + 1 :])


def _owners(encounters: Sequence[Encounter], path: str) -> dict[Encounter, list[Parameter]]:
    """The encounters that have a path. It is a mistake only if none has."""
    owners: dict[Encounter, list[Parameter]] = {}
    faults = []
    for encounter in encounters:
        try:
            owners[encounter] = parameters_at(encounter.scenario, path)
        except BadInput as fault:
            faults.append(fault)
    if not owners:
        raise max(faults, key=lambda fault: len(getattr(fault, "keys", ())))
    return owners


def _with_edges(encounters: Sequence[Encounter], vary: Mapping[str, Values]) -> dict[str, Values]:
    """A roll table, or a row, that is given no values stands for its edges, but for any given by itself."""
    edges, own = {}, set()
    for path, values in vary.items():
        encounter, parameters = next(iter(_owners(encounters, path).items()))
        edges[path] = edges_at(encounter.scenario, path) if values is None else []
        own |= {parameter.edge for parameter in parameters}
    every: dict[str, Values] = {}
    for path, values in vary.items():
        every |= {edge: None for edge in edges[path] if edge not in own} if edges[path] else {path: values}
    return every


def _weighed(encounters: Sequence[Encounter], varied: Sequence[str], path: str, weight: Any) -> str:
    name = spelling(next(iter(_owners(encounters, path))).scenario, path)
    if name not in varied:
        raise BadInput(f"{path} has a weight, but is not varied. The varied paths are {', '.join(varied)}.")
    if isinstance(weight, bool) or not isinstance(weight, int | float) or not 0 < weight <= 10**6:
        raise BadInput(
            f"the weight of {path} must be a number above 0 and up to 1,000,000, not {weight!r:.50}."
        )
    return name


def _is_pinned(encounter: Encounter, parameter: Parameter) -> bool:
    keys = split_path(parameter.path)
    for path in encounter.pinned:
        try:
            reached = [split_path(found.path) for found in parameters_at(encounter.scenario, path)]
        except BadInput:  # it renamed what it set
            continue
        if any(keys[: len(pinned)] == pinned for pinned in reached):
            return True
    return False


def _axis(path: str, values: list[Any], owners: Mapping[Encounter, list[Parameter]], weight: float) -> Axis:
    free = {e: [p for p in found if not _is_pinned(e, p)] for e, found in owners.items()}
    if not any(free.values()):
        free = dict(owners)
        if len({repr([p.value for p in found]) for found in owners.values()}) > 1:
            raise BadInput(f"each target sets its own {path}, so one value cannot serve. Tune one at a time.")
    reach = {e: {p.path: p.value for p in owners[e] if p not in found} for e, found in free.items() if found}
    parameters = [parameter for found in free.values() for parameter in found]
    todays = [parameter.value for parameter in parameters]
    today = todays[0] if all(value == todays[0] for value in todays) else AS_IT_IS
    if parameters[0].choices and isinstance(today, Mapping) and today not in values:  # a written tactic
        today = AS_IT_IS
    ordered = parameters[0].kind in NUMBERS and None not in (*values, *todays)
    if ordered:
        values = sorted(values, key=size_of_value)
        span = size_of_value(values[-1]) - size_of_value(values[0])
    else:
        span = 0

    def share(value: Any, now: Any) -> float:
        if value == now:
            return 0.0
        # Other dice of the same size still count as a change.
        return max(abs(size_of_value(value) - size_of_value(now)) / span, 1e-6) if span else 1.0

    costs = [weight * fmean(share(value, now) for now in todays) for value in values]
    if today is AS_IT_IS:
        place = costs.index(min(costs))
        values, costs = [*values[:place], today, *values[place:]], [*costs[:place], 0.0, *costs[place:]]
    unchanged = values.index(today) if today in values else None
    return Axis(path, tuple(values), tuple(costs), today, unchanged, ordered, reach)
