"""`price`: how much of one parameter does what one more of another does."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, TypedDict, Unpack

import numpy as np
import pandas as pd

from oddsmith_sim.engine import BadInput, Misfit, Scenario
from oddsmith_sim.scenario import Parameter
from oddsmith_sim.wording import capitalised

from ..execution.differences import out_of_play
from ..execution.measures import headline, noun_of
from ..execution.sampling import Sample
from ..execution.values import case_in_words, nudged, spelling, step_of, stepped, written
from ..render.charts import BLUE, INK, VERMILION, canvas, entitle, label, round_ticks
from ..render.metrics import metric_in_words
from ..render.tables import TextTable
from ..render.wording import figures, roughly
from ..stats.intervals import Estimate
from ..stats.verdicts import TIMED_OUT, Change
from .definition import Argument, Asked, OneMetric, Playing, Trials, analysis
from .estimates import mean_cells, measured, moved, quantity, scale, track
from .lab import Lab
from .results import Result, Tracked

if TYPE_CHECKING:
    from matplotlib.axes import Axes

POINT_TRIALS = 50_000
REACH = 256
"""The search goes so many steps each way, or four times the value if that is more."""

UNKNOWN = Estimate(math.nan, math.nan, math.nan)


class Tried(TypedDict):
    change: float
    mean: float
    low: float
    high: float
    capped: bool


@dataclass(kw_only=True)
class Price(Result):
    columns = ("price",)
    added: str
    """As "one more hulk"."""
    currency: str = ""
    """What it is priced in."""
    target: list[float]
    """The metric with what is added, and its interval."""
    curve: list[Tried]

    def tables(self, everything: bool) -> list[TextTable]:
        (row,) = self.records()
        rows = [(f"{tried['change']:+g}", *mean_cells({**row, **tried})) for tried in self.curve]
        table = TextTable([f"change in {self.currency}", row["label"], "likely range"], rows, (0, 1))
        return [table] * everything

    def json_results(self) -> dict[str, Any]:
        return {**self.records()[0], "curve": self.curve}

    def tracked(self) -> Iterator[Tracked]:
        (row,) = self.records()
        if not math.isnan(row["price"]):
            yield from track({**row, "mean": row["price"], "is_chance": False}, "the price")

    def exit_code(self) -> int:
        return int(math.isnan(self.frame["price"].iloc[0]))

    def chart(self, ax: "Axes | None" = None) -> "Axes":
        """Where the metric, along the one parameter, meets what one more of the other gives."""
        axes, row, curve = canvas(ax, (8.0, 5.0)), self.frame.iloc[0], pd.DataFrame(self.curve)
        curve.loc[curve["capped"], ["mean", "low", "high"]] = math.nan  # such a mean is only the cap
        axes.fill_between(curve["change"], curve["low"], curve["high"], color=BLUE, alpha=0.25, lw=0)
        axes.plot(
            curve["change"],
            curve["mean"],
            "o-",
            color=BLUE,
            ms=4,
            label=label(f"changing {self.currency or row['in']}", 45),
        )
        target, below, above = self.target
        if math.isfinite(above - below):
            axes.axhspan(below, above, color=VERMILION, alpha=0.25, lw=0)
        axes.axhline(target, color=VERMILION, ls="--", label=label(self.added, 45))
        axes.plot(0, row["before"], "o", ms=11, mfc="none", color=INK, label="today")
        if not math.isnan(row["price"]):
            paid = figures((row["price"], row["low"], row["high"]), chance=False, signed=True)[0]
            low, high = np.clip([row["low"], row["high"]], curve["change"].min(), curve["change"].max())
            axes.axvspan(low, high, color=INK, alpha=0.15, lw=0)
            axes.axvline(row["price"], color=INK, lw=1, label=f"the price: {paid}")
        round_ticks(axes.xaxis, whole=curve["change"].dtype.kind == "i")
        axes.xaxis.set_major_formatter(lambda change, _: f"{change:+g}" if round(change, 9) else "0")
        axes.set(
            xlabel=label(f"change in {self.currency or row['in']} (a band is a likely range)", 80),
            ylabel=label(quantity(self.frame), 45),
        )
        axes.grid(axis="y")
        scale(axes.yaxis, self.frame)
        axes.legend(fontsize=9)
        entitle(axes, self.title, ax is None)
        if ax is None:
            axes.set_title(label(self.findings[0], 90), size=10, weight="normal")
        return axes


@analysis(Price, "How many shamblers is one hulk? Plays 50,000 trials for each amount that it tries.")
def price(
    scenario: Asked,
    add: Annotated[str, Argument("The path of which there is one more.", has_paths=True)],
    in_: Annotated[str, Argument("The path in which that is priced.", has_paths=True)],
    metric: OneMetric = None,
    *,
    trials: Trials = None,
    **playing: Unpack[Playing],
) -> Price:
    """One row: the `price`, from `low` to `high` (95%), is how much more of `in_` moves the metric as far
    as one more of `add` does. Below 0 it is so much less; NaN if no amount does.

    Between whole steps the metric is taken to run straight. Each value that is tried plays `trials`
    (50,000), or until its difference from one more of `add` has the `precision`. `attrs["curve"]` has them.
    """
    lab = Lab(scenario, trials, usual=POINT_TRIALS, **playing)
    lab.expect(6)
    scenario, measure = lab.scenario, headline(lab.scenario, metric)
    add, in_ = spelling(scenario, add), spelling(scenario, in_)
    added, currency = scenario.parameter(add), scenario.parameter(in_)
    target, one = nudged(scenario, add, 1), step_of(added)
    more = f"one more {added.one}" if added.one else f"+{written(one)} to {added.label}"
    curve = _Curve(lab, target, f"with {more}", in_, measure.name)
    ends = [stepped(currency, end) for end in curve.ends.values()]
    if not any(curve.ends.values()):
        raise BadInput(f"{in_} cannot move, so nothing has a price in it.")
    if reason := out_of_play(in_, ends, [scenario]):
        raise BadInput(f"{reason}, so nothing has a price in {in_}.")
    today = curve.at(0)
    assert today.base is not None
    effect = today.base.mean(measure.name) - today.mean(measure.name)
    cut_short = effect.verdict(1) == TIMED_OUT
    steps = Estimate(0.0, 0.0, 0.0) if today.plays_alike else UNKNOWN if cut_short else curve.crossing()
    unit = step_of(currency)
    found = Estimate(*(unit * end for end in steps))
    row = {
        "add": add,
        "in": in_,
        "metric": measure.name,
        **dict(zip(("price", "low", "high"), found, strict=True)),
        "before": effect.before.tally.mean,
        "after": effect.after.tally.mean,
        **measured(today, measure.name),
    }
    tried = sorted(curve.samples.items())
    aim = max(curve.samples.values(), key=lambda sample: sample.trials).change(measure.name).before
    findings = [_verdict(more, currency, found, [unit * k for k, _ in tried]), _effect(more, effect)]
    if curve.level:
        first, last = (f"{unit * each:+g}" for each in curve.level)
        findings.insert(
            1,
            f"The rules count {currency.label} in jumps: from {first} to {last}, it makes no difference.",
        )
    if cut_short:
        findings = [f"No price: too many {noun_of(scenario)} timed out to tell what {more} does."]
    return Price(
        frame=pd.DataFrame([row]),
        **lab.facts(f"The price of {more}, in {currency.label}", findings),
        added=more,
        currency=currency.label,
        target=list(aim.estimate()),
        curve=[curve.tried(k, unit) for k, _ in tried],
    )


@dataclass
class _Curve:
    """The metric so many steps along `path`, less that of the `target`, on the same dice."""

    lab: Lab
    target: Scenario
    target_case: str
    path: str
    name: str
    samples: dict[int, Sample] = field(default_factory=dict)
    level: tuple[int, int] | None = None
    """The steps just short of the price over which nothing changes, if there are any."""

    def __post_init__(self) -> None:
        self.scenario = self.lab.scenario
        self.parameter = parameter = self.scenario.parameter(self.path)
        size = abs(parameter.value) / step_of(parameter) if isinstance(parameter.value, int | float) else 0
        self.ends = {way: self._end(way, max(REACH, round(4 * size))) for way in (1, -1)}

    def _end(self, way: int, reach: int) -> int:
        """The last step that the scenario allows."""

        def refused(steps: int) -> bool:
            try:
                nudged(self.scenario, self.path, way * steps)
            except Misfit:
                return True
            return False

        return way * bisect_left(range(1, reach + 1), True, key=refused)

    def at(self, steps: int) -> Sample:
        if steps not in self.samples:
            moved = nudged(self.scenario, self.path, steps)
            case = case_in_words([(self.parameter, stepped(self.parameter, steps))])
            self.samples[steps] = self.lab.sample(
                moved, self.name, case, against=self.target, base_case=self.target_case
            )
            self.lab.play([self.samples[steps]])
        return self.samples[steps]

    def tried(self, steps: int, unit: float) -> Tried:
        mean, low, high = self.at(steps).estimate(self.name)
        return Tried(change=unit * steps, mean=mean, low=low, high=high, capped=self.capped(steps))

    def gap(self, steps: int) -> Estimate:
        return self.at(steps).change(self.name).estimate()

    def capped(self, steps: int) -> bool:
        return self.at(steps).mean(self.name).capped

    def crossing(self) -> Estimate:
        """Where the gap is 0, and the ends of the stretch around it in which its interval holds 0."""
        start = _sign(self.gap(0).mean)
        bracket = self._bracket(start)
        if bracket is None:
            return UNKNOWN
        near, far = _narrowed(*bracket, lambda steps: _sign(self.gap(steps).mean) != start)
        if self.capped(near) or self.capped(far):
            return UNKNOWN
        level = self._level_from(near, far)
        if level != near and start:  # it counts in jumps, and any amount within this one may be meant
            self.level = level, near
            return Estimate(_root(level, far, lambda steps: self.gap(steps).mean), *sorted((level, far)))
        middle = _root(near, far, lambda steps: self.gap(steps).mean) if start else 0.0
        slope = _sign((self.gap(far).mean - self.gap(near).mean) * (far - near))
        return Estimate(middle, self._edge(middle, -1, slope), self._edge(middle, 1, slope))

    def _level_from(self, near: int, far: int) -> int:
        """The first step, on the way out from 0, at which every trial comes out as it does at `near`."""

        def alike(steps: int) -> bool:
            return (self.at(steps).mean(self.name) - self.at(near).mean(self.name)).unchanged

        way = _sign(far - near)
        if not near or not alike(near - way):
            return near
        return way * bisect_left(range(0, near, way), True, key=alike)

    def _outwards(self, start: int, way: int) -> Iterator[tuple[int, int]]:
        """Stretches of doubling length, to the end."""
        length = 1
        while start != self.ends[way]:
            following = start + way * min(length, abs(self.ends[way] - start))
            yield start, following
            start, length = following, 2 * length

    def _bracket(self, start: int) -> tuple[int, int] | None:
        """A stretch in which the gap leaves the sign `start`. The more promising way is tried first."""
        ways = [way for way, end in self.ends.items() if end]
        for way in sorted(ways, key=lambda way: start * self.gap(way).mean):
            for near, far in self._outwards(0, way):
                if _sign(self.gap(far).mean) != start:
                    return near, far
                if min(start * end for end in self.gap(far)) > max(start * end for end in self.gap(0)):
                    break  # this way surely leads away, and its far reaches may be slow to play
        return None

    def _edge(self, middle: float, way: int, slope: int) -> float:
        """Where, going this way, the gap's whole interval has left 0; infinite if it never does."""

        def clearance(steps: int) -> float:
            return min(way * slope * end for end in self.gap(steps))

        inner = math.floor(middle) if way > 0 else math.ceil(middle)
        for stretch in self._outwards(inner, way):
            if clearance(stretch[1]) > 0:
                near, far = _narrowed(*stretch, lambda steps: clearance(steps) > 0)
                return way * math.inf if self.capped(far) else _root(near, far, clearance)
        return way * math.inf


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


def _narrowed(near: int, far: int, passed: Callable[[int], bool]) -> tuple[int, int]:
    """Neighbours between `near`, which has not `passed`, and `far`, which has."""
    way = _sign(far - near)
    between = range(near + way, far, way)
    last = near + way * bisect_left(between, True, key=passed)
    return last, last + way


def _root(near: int, far: int, height: Callable[[int], float]) -> float:
    if math.isinf(height(near)):
        return far
    return near + (far - near) * height(near) / (height(near) - height(far))


def _verdict(more: str, currency: Parameter, found: Estimate, tried: list[float]) -> str:
    subject = capitalised(more)
    if math.isnan(found.mean):
        ends = f"{tried[0]:+g} to {tried[-1]:+g}"
        return (
            f"No price: no change in {currency.label} that was tried, from {ends}, is shown to match {more}."
        )
    if found.low == found.high == 0:
        return f"{subject} changes nothing that is in play, so its price is exactly 0."
    # A count is told as so many more or fewer, and any other number with its sign.
    sign, signed = -1 if currency.one and found.mean < 0 else 1, not currency.one
    low, high = sorted((sign * found.low, sign * found.high))
    many = currency.label.removeprefix("the number of ")
    amount = f"to {currency.label}" if signed else f"{'fewer' if sign < 0 else 'more'} {many}"
    if math.isfinite(high - low):
        mean, least, most = figures(Estimate(sign * found.mean, low, high), chance=False, signed=signed)
        exact = f"{mean} {amount} ({least} to {most})"
        if low < 0 < high:
            return f"{subject} may be worth nothing at all. The figure is {exact}."
        if step_of(currency) != 1 or abs(found.mean) < 0.05:
            return f"{subject} is worth {exact}."
        about = "about" if high - low < abs(found.mean) else "very roughly"
        if currency.one:
            worth = roughly(abs(found.mean), currency.one, many) + " fewer" * (sign < 0)
        else:
            worth = (
                f"{roughly(abs(found.mean), 'point', 'points')} {'on' if found.mean > 0 else 'off'} {many}"
            )
        return f"{subject.replace('One more', 'One', 1)} is worth {about} {worth}. The figure is {exact}."
    known = (
        f"at least {math.floor(10 * low) / 10:g}, with no upper end" if math.isfinite(low)
        else f"at most {math.ceil(10 * high) / 10:g}, with no lower end" if math.isfinite(high)
        else "anything, for all that these trials show"
    )  # fmt: skip
    guess = format(sign * found.mean, "+.1f" if signed else ".1f")
    return f"{subject} is worth roughly {guess} {amount}, but the price is {known}."


def _effect(more: str, effect: Change) -> str:
    unsure = "" if effect.lean(1) or effect.impossible else " It is not proven that it changes at all."
    return f"With {more}, {metric_in_words(effect.after.metric)} goes {moved(effect)}.{unsure}"
