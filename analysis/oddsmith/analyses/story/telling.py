"""Turns what was played into the story's rows, and its charts' titles and sentences."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from oddsmith_sim.wording import capitalised, counted, definite, listed, plural, singular

from ...execution.phrases import events_in_words
from ...render.metrics import label_in_words
from ...render.wording import in_words
from ...stats.histograms import Histogram
from ...stats.intervals import Estimate, Tally
from .chronicle import MOST_TURNS, Chronicle
from .outline import Counted, StoryOutline
from .suspense import COMEBACK, DECIDED, MOST_UPSETS, Course, Suspense

SCENES, TURNS, DEEDS, LEFT_OUT, SUSPENSE, EXAMPLES = TOPICS = (
    "scene by scene", "turn by turn", "who does what", "who is left out", "suspense", "to replay",
)  # fmt: skip
REACHED, LENGTH = "gets there", "length"
_SHOWN = 0.95
"""A chart by turns goes on until this share of the trials is over."""
_HOW_MANY = {1: "all", 0.95: "nearly all", 0.6: "most", 0.4: "about half the", 0.1: "a minority of", 0: "few"}
_MOST = {
    "actor": "{} accounts for the most",
    "target": "{} takes the most",
    "event": "the commonest are {}",
    "cause": "the main cause is {quoted}",
}
"""How to say which bar or part leads, where the game has no words for it."""


class Teller:
    def __init__(self, outline: StoryOutline, chronicle: Chronicle, noun: str) -> None:
        self.outline, self.story, self.chronicle = outline, outline.story, chronicle
        self.noun, self.each = noun, f"per {singular(noun)}"
        self.turn, self.turns = self.story.turn, plural(self.story.turn)
        self.scenes = sorted({key[1] for key in chronicle.tallies if key[0] == "scene"})
        self.rows: list[dict[str, Any]] = []
        self.charts: list[dict[str, Any]] = []

    def row(self, topic: str, measure: str, found: Sequence[float], **keys: Any) -> None:
        self.rows.append({"topic": topic, "measure": measure, **keys, **Estimate(*found)._asdict()})

    def chart(self, topic: str, kind: str, title: str, sentence: str, *measures: str, **more: Any) -> None:
        """One with no `kind` is only a sentence."""
        told = {"title": capitalised(title), "sentence": capitalised(sentence)}
        self.charts.append({"topic": topic, "kind": kind, **told, "measures": list(measures), **more})

    # Scene by scene

    def about(self, scene: int) -> str:
        return self.story.scenes[scene - 1] if scene <= len(self.story.scenes) else ""

    def called(self, scene: int) -> str:
        return f"scene {scene}" + f" ({self.about(scene)})" * bool(self.about(scene))

    def reached(self, scene: int) -> Estimate:
        return self._share(self.chronicle.tallies["scene", scene, None].count)

    def _share(self, hits: int, trials: int = 0) -> Estimate:
        return Tally.of_hits(hits, trials or self.chronicle.trials).estimate(0, 1)

    def parts(self) -> list[dict[str, Any]]:
        """Over all trials, so that they add up to the columns."""
        return [
            {
                "part": scene,
                "about": self.about(scene),
                "reached": self.reached(scene).mean,
                "metrics": {
                    each.name: self.chronicle.overall("scene", scene, each.name)
                    .estimate(0, each.most)
                    ._asdict()
                    for each in self.outline.counts
                },
            }
            for scene in self.scenes
        ]

    def tell_scenes(self) -> None:
        labels = {None: LENGTH} | {each.name: each.label for each in self.outline.counts}
        found = {
            name: {scene: self.chronicle.tallies["scene", scene, name].estimate(0) for scene in self.scenes}
            for name in labels
        }
        for scene in self.scenes:
            self.row(SCENES, REACHED, self.reached(scene), scene=scene)
            for name, label in labels.items():
                self.row(SCENES, label, found[name][scene], scene=scene)
        whole = self.chronicle.tallies["length",].estimate(0)
        if len(self.scenes) < 2:
            self._tell_length(
                whole, {labels[name]: found[name][1] for name in self.story.costs if found[name]}
            )
            return
        last, costs = self.scenes[-1], list(self.story.costs)
        ends = {scene: self.reached(scene).mean - self.reached(scene + 1).mean for scene in self.scenes[:-1]}
        how_many = next(words for least, words in _HOW_MANY.items() if self.reached(last).mean >= least)
        told = f"{how_many} {self.noun} get to the last scene: {in_words(self.reached(last), True)}."
        if ends[worst := max(ends, key=ends.__getitem__)]:
            told += f" The others end most often in {self.called(worst)}."
        self.chart(SCENES, "scenes", f"how many {self.noun} get to each scene", told, REACHED, is_chance=True)
        scene = _highest(found[None])
        told = (
            f"{self.called(scene)} {'may be' if _rivals(found[None], scene) else 'is'} the longest, at "
            f"{in_words(found[None][scene], False)} {self.turns}. The whole {singular(self.noun)} takes "
            f"{in_words(whole, False)}."
        )
        self.chart(SCENES, "scenes", f"{self.turns} in each scene", told, LENGTH)
        if costs:
            self._tell_tension(labels[costs[0]], found[costs[0]])
        if others := {labels[name]: found[name] for name in costs[1:]}:
            peaks = {label: scene for label, by in others.items() if by[scene := _highest(by)].mean}
            told = " ".join(
                f"Scene {scene} {'may have' if _rivals(others[label], scene) else 'has'} the most {label}: "
                f"{in_words(others[label][scene], False)}."
                for label, scene in peaks.items()
            )
            told = told or f"no scene has any {listed(others, last='or')}."
            self.chart(SCENES, "scenes", f"{listed(others)} in each scene", told, *others)

    def _tell_length(self, whole: Estimate, costs: Mapping[str, Estimate]) -> None:
        lengths = self.chronicle.histograms["length",]
        self._curve(SCENES, "still going", lengths, _last(lengths), is_rising=False)
        low, high = lengths.usual()
        told = f"the average {singular(self.noun)} takes {in_words(whole, False)} {self.turns}"
        told += f", and nine in ten take {low:g} to {high:g}." if low < high else "."
        if (same := self.chronicle.tallies["length",]).smallest == same.largest:
            told = f"every {singular(self.noun)} played takes {counted(int(low), self.turn, self.turns)}."
        if costs:
            costs_told = listed(f"{in_words(each, False)} {label}" for label, each in costs.items())
            told += f" On average it ends with {costs_told}."
        self.chart(SCENES, "turns", "how long it lasts", told, "still going", average=list(whole))

    def _tell_tension(self, label: str, costs: Mapping[int, Estimate]) -> None:
        peak, last = _highest(costs), self.scenes[-1]
        if not costs[peak].mean:
            told = f"no scene has any {label}."
        else:
            told = f"tension peaks in {self.called(peak)}, with {in_words(costs[peak], False)} {label}."
            if rivals := _rivals(costs, peak):
                told += f" It may be as high in scene {listed(map(str, rivals), 4, 'or')}."
            elif peak == last:
                told += " The climax comes last."
            elif costs[last].high >= costs[peak].low:
                told += " Too few get to the last scene to tell whether it is tamer."
            else:
                told += f" The last scene is tamer, with {in_words(costs[last], False)}."
        self.chart(SCENES, "scenes", f"the curve of tension: {label} in each scene", told, label)

    def _curve(
        self, topic: str, measure: str, turns: Histogram, last: int, is_rising: bool, trials: int = 0
    ) -> None:
        """The share of trials whose turn is no later than each, or else is later."""
        for turn in np.unique(np.linspace(0, last, min(last, MOST_TURNS) + 1).round()).astype(int).tolist():
            hits = int(turns.counts[(turns.lows <= turn) == is_rising].sum())
            self.row(topic, measure, self._share(hits, trials or turns.count), turn=turn)

    # Turn by turn

    def tell_strengths(self) -> None:
        """A trial whose scene is over stays as that left it, or the band would show only the long ones."""
        known = self.chronicle.histograms
        for name, label in self.story.strengths.items():
            bands = []
            for scene in self.scenes:
                over: list[Histogram] = []
                for turn in range(min(MOST_TURNS, _last(known["length", scene])) + 1):
                    over = _summed([*over, known.get(("after", name, scene, turn))])
                    for values in _summed([*over, known.get(("during", name, scene, turn))]):
                        bands.append(_band(values))
                        self.row(TURNS, label, bands[-1], scene=scene, turn=turn)
            if bands:
                last, low, high = _band(known["last", name]) if ("last", name) in known else bands[-1]
                told = f"{label}: typically {bands[0][0]:g} at the start, and {last:g} at the end"
                told += f". Nine {self.noun} in ten end with {low:g} to {high:g}." if low < high else "."
                if self.reached(self.scenes[-1]).mean < 0.95:
                    told += " The chart shows each scene for those that get there."
                self.chart(TURNS, "band", label, told, label)

    # Who does what, and who is left out

    def _words(self, name: str, field: str) -> str:
        """For a bar or a part."""
        if field == "event":
            return events_in_words(name, self.story.events)
        if field in ("actor", "target"):
            return name.replace("_", " ") or "nobody"
        return self.story.called.get(name) or name.replace("_", " ") or f"no {field.replace('_', ' ')}"

    def _shared(
        self, topic: str, share: Counted
    ) -> tuple[dict[str, Estimate], dict[tuple[str, str], Estimate]]:
        """The bars, the largest first, and their parts. The parts of all bars together are under ""."""
        keys = [key[2:] for key in self.chronicle.tallies if key[:2] == ("share", share.label)]
        bars, parts = {}, {}
        for bar, part in dict.fromkeys([*((name, None) for name in share.among), *keys]):
            found = self.chronicle.overall("share", share.label, bar, part).estimate(0)
            who = "" if bar is None else self._words(bar, share.by)
            if part is not None:
                parts[who, self._words(part, share.split)] = found
            elif who:
                bars[who] = found
        bars = dict(sorted(bars.items(), key=lambda each: -each[1].mean))
        parts = dict(sorted(parts.items(), key=lambda each: -each[1].mean))
        self.row(topic, share.label, self._total(share).estimate(0))
        for who, found in bars.items():
            self.row(topic, share.label, found, who=who)
        for (who, part), found in parts.items():
            self.row(topic, share.label, found, who=who or None, split=part)
        return bars, parts

    def _total(self, share: Counted) -> Tally:
        return self.chronicle.overall("share", share.label, None, None)

    def _leader(self, found: Mapping[str, Estimate], field: str, wording: str, more: str = "") -> str:
        """As "The elf slays the most orcs: 3.1 (3.0 to 3.2)", then `more`, and then who may match that."""

        def said(name: str, slot: str) -> str:
            if field == "event" or name in self.story.called.values() or slot == "{name}":
                return name
            return definite(name) if slot == "{}" else f"'{name}'"

        first = _highest(found)
        slot = next((each for each in ("{name}", "{quoted}") if each in wording), "{}")
        told = f"{wording.replace(slot, said(first, slot))}: {in_words(found[first], False)}{more}"
        if len(rivals := _rivals(found, first)) == len(found) - 1 > 0:
            return f"It is too close to be sure, but perhaps {told}."
        others = listed((said(name, slot) for name in rivals), 3, "or")
        return f"{capitalised(told)}{f', though {others} may match that' * bool(rivals)}."

    def tell_deeds(self) -> None:
        for share in self.outline.deeds:
            total = self._total(share)
            if not (total.mean or share.by == "power"):
                continue
            bars, parts = self._shared(DEEDS, share)
            splits = {part: found for (who, part), found in parts.items() if not who}
            whole = f"{in_words(total.estimate(0), False)} {self.each}"
            told = [f"{share.label}: {whole}."]
            if total.mean and len(bars) > 1:
                wording = share.most.get(share.by) or f"of all {share.label}, {_most(share.by)}"
                more = f" of the {whole}" if total.variance else f" {self.each}"
                told = [self._leader(bars, share.by, wording, more)]
            elif total.mean and share.by == "power":
                told.append(f"The only power is '{next(iter(bars))}'.")
            if (
                total.mean
                and len(splits) > 1
                and (wording := share.most.get(share.split, _most(share.split)))
            ):
                told.append(self._leader(splits, share.split, wording))
            if never := [who for who, found in bars.items() if not found.mean]:
                told.append(f"There are none at all for {listed(never, 4)}.")
            self.chart(DEEDS, "bars", share.label, " ".join(told), share.label, split=share.split)

    def tell_left_out(self) -> None:
        whole, known = self.chronicle.tallies["length",].mean, self.chronicle.tallies
        if (share := self.outline.idle) and self._total(share).mean:
            bars, parts = self._shared(LEFT_OUT, share)
            who = next(iter(bars))
            wording = share.most.get(share.by) or "{} sits out" + " the most" * (len(bars) > 1)
            told = self._leader(bars, share.by, wording, f" of the {whole:.3g} {self.turns}")
            if causes := {part: found for (whose, part), found in parts.items() if whose == who}:
                wording = share.most.get(share.split, "the main reason is {quoted}")
                told += f" {self._leader(causes, share.split, wording, ' of those')}" * bool(wording)
            self.chart(LEFT_OUT, "bars", share.label, told, share.label, split=share.split)
        elif share:
            self.chart(LEFT_OUT, "", "", f"{share.label}: none, in any of the {self.noun}.")
        if not self.outline.out:
            return
        what = self.story.first_out
        if ("out",) not in known:
            told = f"in none of the {self.chronicle.trials:,} {self.noun} does it happen that {what}."
            self.chart(LEFT_OUT, "", "", told)
            return
        last, after = _last(self.chronicle.histograms["length",]), known["after out",].estimate(0)
        self._curve(LEFT_OUT, what, self.chronicle.histograms["out",], last, True, self.chronicle.trials)
        told = (
            f"when {what}, it is {self.turn} {in_words(known['out',].estimate(0), False)} on average, and "
            f"{in_words(after, False)} {self.turns} are still to play. That happens "
            f"in {in_words(self._share(known['out',].count), True)} of {self.noun}."
        )
        self.chart(LEFT_OUT, "turns", f"how soon {what}", told, what, average=list(known["out",].estimate(0)))

    # Suspense

    def tell_no_suspense(self) -> None:
        if not self.outline.win:
            told = f"to see the suspense, say what a win is, as in --metric {self.outline.likely_win}."
        else:
            how_many = "all" if self.chronicle.tallies["won",].mean else "none of the"
            trials = f"{self.chronicle.trials:,} {self.noun}"
            told = f"there is no suspense: {self.outline.winning} in {how_many} {trials}."
        self.chart(SUSPENSE, "", "", told)

    def tell_suspense(self, suspense: Suspense, courses: Mapping[str, Course]) -> None:
        known, winning = suspense.tallies, self.outline.winning
        longest = self.chronicle.tallies["length",].largest  # few are followed, and may miss the long ones
        found = {name: known[name].estimate(0, longest) for name in ("decided", "drag")}
        found["win"] = win = self.chronicle.tallies["won",].estimate(0, 1)
        # How many are won is known far better from all the trials than from those that were followed.
        loss = Estimate(1 - win.mean, 1 - win.high, 1 - win.low)
        for name, result, other in (("comeback", win, loss), ("collapse", loss, win)):
            odds = known[name].estimate(0, MOST_UPSETS) if known[name].count else (0, 0, MOST_UPSETS)
            shares = np.clip(odds, 0, MOST_UPSETS) * other
            found[name] = Estimate(*np.minimum(shares, result).tolist())
        for name, estimate in found.items():
            self.row(SUSPENSE, name, estimate)
        for who, course in courses.items():
            for turn, chance in zip(course.turns, course.chances, strict=True):
                self.row(SUSPENSE, "chance", chance.estimate(0, 1), who=who, turn=turn - 1)
            self.row(SUSPENSE, "chance", [float(course.won)] * 3, who=who, turn=course.length)
        told = (
            f"{winning} in {in_words(found['win'], True)} of {self.noun}. "
            f"Comebacks, won after that chance fell under {COMEBACK:.0%}, are "
            f"{in_words(found['comeback'], True)} of all {self.noun}. Collapses, lost after it was over "
            f"{1 - COMEBACK:.0%}, are {in_words(found['collapse'], True)}."
        )
        title = (
            f"the chance that {winning}" if winning == self.story.winning else label_in_words(winning, True)
        )
        self.chart(SUSPENSE, "turns", title, told, "chance", line=COMEBACK)
        lengths = suspense.histograms["length"]
        self._curve(SUSPENSE, "still going", lengths, _last(lengths), False)
        self._curve(SUSPENSE, "still in doubt", suspense.histograms["decided"], _last(lengths), False)
        decided, drag = found["decided"], found["drag"]
        told = (
            f"the result is as good as decided, or {DECIDED:.0%} sure, after {in_words(decided, False)} "
            f"{self.turns}. Play then drags on for {in_words(drag, False)} more."
        )
        self.chart(
            SUSPENSE,
            "turns",
            "when it is as good as decided",
            told,
            "still going",
            "still in doubt",
            average=list(decided),
        )

    def example(self, name: str, number: int, course: Course | None) -> dict[str, Any]:
        known = self.chronicle.candidates
        length, won = int(known["length"][number]), known["won"][number]
        facts = [f"{length:,} {self.turn if length == 1 else self.turns}"]
        facts += ["a win" if won else "no win"] * bool(self.outline.win)
        if np.isfinite(margin := known["margin"][number]):
            facts.append(f"{self.story.strengths[self.story.margin]} at the end: {margin:g}")
        if course and course.won and course.lowest:
            turn, chance = course.lowest[0], in_words(course.lowest[1].estimate(0, 1), True)
            facts.append(f"the chance of a win is lowest as {self.turn} {turn} begins, at {chance}")
        return {"name": name, "trial": number, "about": "; ".join(facts)}


def _most(field: str) -> str:
    return _MOST.get(field) or f"the commonest {field.replace('_', ' ')} is {{quoted}}"


def _last(lengths: Histogram) -> int:
    return int(lengths.usual(2 * _SHOWN - 1)[1])


def _band(values: Histogram) -> tuple[float, float, float]:
    """The median, and the range of nine in ten."""
    return min(values.usual(0)), *values.usual()


def _summed(histograms: Iterable[Histogram | None]) -> list[Histogram]:
    """One, or none."""
    there = [each for each in histograms if each is not None]
    return [sum(there[1:], there[0])] if there else []


def _highest(found: Mapping[Any, Estimate]) -> Any:
    return max(found, key=lambda key: found[key].mean)


def _rivals(found: Mapping[Any, Estimate], first: Any) -> list[Any]:
    """Those that may be as high."""
    return [
        key for key, each in found.items() if key != first and each.mean and each.high >= found[first].low
    ]
