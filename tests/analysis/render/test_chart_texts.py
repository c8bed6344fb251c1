"""A user's text stays that text in a chart."""

import io
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import pandas as pd
import pytest
from matplotlib import pyplot
from PIL import Image, ImageColor

import oddsmith
from oddsmith import charts
from oddsmith.render.charts import point_out
from oddsmith.reporting.pictures import picture

LOOT = "loot=$5 ^ #2 at $10"


def sweep():
    stats = {"defense": 4, "body": 3, "speed": 1, "react": 0}
    names = [f"{LOOT} {number}" for number in range(9)]
    scenario = {"system": "zombies", "bestiary": dict.fromkeys(names, stats)}
    return oddsmith.sweep(scenario, {"scenes.1.reinforcement": names}, trials=5)


FRAMES = {
    "sweep": sweep,
    "compare": lambda: oddsmith.compare("zombies", change={"party.cop.name": LOOT}, trials=5),
    "distributions": lambda: oddsmith.distributions(pd.DataFrame({LOOT: [f"{LOOT} {n}" for n in range(9)]})),
    "run": lambda: oddsmith.summarize(pd.DataFrame({LOOT: [1, 2]})),
    "weights": lambda: oddsmith.weights(
        oddsmith.load("zombies").set({"party.cop.name": LOOT}), only="party.*.shoot", trials=5
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FRAMES)
@pytest.mark.parametrize("own_axes", [False, True])
def test_dollars_are_no_formula_when_the_user_saves_the_chart(name, own_axes):
    frame = FRAMES[name]()
    frame.attrs["title"] = LOOT
    drawn = getattr(charts, name)(frame, ax=pyplot.figure().add_subplot() if own_axes else None)
    figure = (drawn[0] if isinstance(drawn, list) else drawn).figure
    with mpl.rc_context({"svg.fonttype": "none"}):
        figure.savefig(saved := io.BytesIO(), format="svg")
    pyplot.close(figure)
    assert LOOT in " ".join("".join(ElementTree.fromstring(saved.getvalue()).itertext()).split())


def test_the_users_own_formula_stays_one():
    axes = pyplot.figure().add_subplot()
    formula = axes.text(0, 0, "$x^2$")
    charts.compare(FRAMES["compare"](), ax=axes)
    pyplot.close()
    assert formula.get_parse_math()


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_a_title_with_dollars_is_drawn(command, suffix):
    line = "compare", "zombies", "--change", f'party.cop.name="{LOOT}"', "--trials", 5
    assert command(*line, "--chart", f"x{suffix}").code == 0
    assert Path(f"x{suffix}").stat().st_size


def test_a_grid_shows_none_and_all_only_where_no_trial_differed():
    frame = oddsmith.sweep("zombies", {"arms": [1, 2], "legs": [1, 2]}, trials=5)
    frame["mean"] = [0, 0.002, 0.998, 1]
    frame["low"], frame["high"] = frame["mean"] - 0.02, frame["mean"] + 0.02
    assert [text.get_text() for text in charts.sweep(frame).texts] == ["0%", "<1%", ">99%", "100%"]
    pyplot.close()


def test_figures_keep_clear_of_the_line_of_each_other_and_of_the_edge():
    axes = pyplot.figure(figsize=(4, 3)).add_subplot(xlim=(-0.1, 10.1), ylim=(-2, 12))
    (line,) = axes.plot([0, 5, 5.2, 10], [10, 5, 4.8, 0])
    for at in line.get_xydata():
        point_out(axes, tuple(at), "12.3%")
    axes.figure.canvas.draw()
    boxes, path = (
        [text.get_window_extent() for text in axes.texts],
        axes.transData.transform_path(line.get_path()),
    )
    pyplot.close()
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 4
    assert not any(path.intersects_bbox(box, filled=False) for box in boxes)
    assert all(axes.bbox.contains(*corner) for box in boxes for corner in (box.min, box.max))


def test_the_reports_small_pictures_keep_their_pale_colours():
    pale = ["#D9F0E9", "#D9EAF4", "#E4E4E4"]

    def draw():
        axes = pyplot.figure(figsize=(3, 2)).add_subplot()
        axes.bar(range(3), 1, color=pale)
        axes.scatter([place / 100 for place in range(256)], [1.2] * 256, c=range(256), cmap="hsv")
        return axes

    image = Image.open(io.BytesIO(picture(draw).png)).convert("RGB")
    assert {ImageColor.getrgb(each) for each in pale} <= {colour for _, colour in image.getcolors()}
