"""The explorer's picture: each metric now, beside its starting point. HTML draws faster than a chart."""

from collections.abc import Sequence
from html import escape

from oddsmith_sim.engine import framed
from oddsmith_sim.wording import singular

from ..execution.measures import noun_of
from ..execution.sampling import Sample
from ..render.wording import in_words
from ..stats.intervals import Estimate
from ..stats.timeouts import findings
from ..stats.verdicts import FALLS, RISES, shown

GREY, BLUE = "#A8A8A8", "#0072B2"
_CELL = '<td style="text-align:left;padding:3px 12px 3px 0;line-height:1.35;white-space:nowrap">'


def panel(sample: Sample, verdicts: Sequence[str], changes: str) -> str:
    rows: list[str] = []
    for (name, metric), verdict in zip(sample.metrics.items(), verdicts, strict=True):
        moved = sample.change(name)
        chance, start, now, by = (
            metric.is_chance,
            moved.before.estimate(),
            moved.after.estimate(),
            moved.estimate(),
        )
        if rows and start.mean == now.mean == 0:
            continue
        scale = 1.0 if chance else 1.25 * max(abs(start.mean), abs(now.mean)) or 1.0
        change = f"{in_words(by, chance, signed=True)}<br>{shown({'verdict': verdict, **by._asdict()})}"
        cells = (
            escape(metric.label) if rows else f"<b>{escape(metric.label)}</b>",
            _bar(start, scale, GREY) + _bar(now, scale, BLUE),
            f"{in_words(start, chance)}<br><b>{in_words(now, chance)}</b>",
            (f"<b>{change}</b>" if verdict in (RISES, FALLS) else change) if changes else "",
        )
        rows.append(f"<tr>{''.join(f'{_CELL}{cell}</td>' for cell in cells)}</tr>")
    noun = escape(noun_of(sample.scenario))
    now_is = escape(changes) or "nothing changed yet"
    assert sample.base is not None
    late = {"at the start": sample.base.timeouts} | ({"now": sample.timeouts} if changes else {})
    timed_out = "".join(f" <b>{text}</b>" for text in findings(late, noun))
    return framed(
        f'<p><span style="color:{GREY}">■</span> at the start &nbsp; '
        f'<span style="color:{BLUE}">■</span> now: {now_is}</p><table>{"".join(rows)}</table>'
        f"<small>{sample.trials:,} {singular(noun) if sample.trials == 1 else noun} each, on the same dice. "
        f"Brackets give the likely range.{timed_out}</small>"
    )


def _bar(estimate: Estimate, scale: float, colour: str) -> str:
    mean, low, high = (min(100.0, 100 * abs(value) / scale) for value in estimate)
    return (
        '<div style="position:relative;width:240px;height:12px;margin:3px 0;background:#8881">'
        f'<div style="width:{mean:.1f}%;height:100%;background:{colour}"></div>'
        f'<div style="position:absolute;top:5px;height:2px;left:{min(low, high):.1f}%;'
        f'width:{abs(high - low):.1f}%;background:currentColor"></div></div>'
    )
