"""The names on a map, and the scales of the cost curve."""

import itertools

import numpy as np
import pytest

from mllib import linear, logistic, plots, watch
from mllib_course.plots.naming import Name

X = np.array([0.5, 1, 1.5, 2, 3, 3.5, 4])
Y = np.array([38, 47, 52, 50, 68, 71, 83])


def curve_of(picture):
    """The cost curve's panel, and the heights of its purple line."""
    axes = picture.stage.figure.axes[2]
    (line,) = (line for line in axes.lines if line.get_color() == plots.PATH)
    return axes, line.get_ydata()


def test_names_stay_on_the_map_and_off_each_other_wherever_the_start_is():
    picture = watch(X, Y)
    axes = picture.stage.figure.axes[1]
    best = linear.normal_equation(X, Y)
    ws = [*axes.get_xlim(), best.w - 8, best.w, best.w + 8]
    for w, b in itertools.product(ws, [*axes.get_ylim(), best.b]):
        picture.point(1, w, b)
        boxes = {name.text: name.box for name in axes.artists if isinstance(name, Name)}
        assert boxes.keys() == {"start", "minimum"}
        assert not boxes["start"].overlaps(boxes["minimum"])
        for box in boxes.values():
            assert axes.bbox.count_contains(box.get_points()) == 2
            assert not box.count_contains(axes.transData.transform([(w, b), (best.w, best.b)]))


def test_the_curve_is_the_cost_above_the_lowest_and_late_progress_shows():
    picture = watch(X, Y, alpha=0.05, steps=100)
    axes, heights = curve_of(picture)
    best = linear.normal_equation(X, Y)
    assert heights == pytest.approx(picture.run.costs - linear.cost(X, Y, best.w, best.b))
    middle, end = axes.transData.transform([(50, heights[50]), (100, heights[100])])[:, 1]
    assert middle - end > 0.05 * axes.bbox.height


def test_with_no_minimum_the_curve_is_the_cost_itself_as_that_tends_to_zero():
    picture = watch(X, X > 2.5, logistic.cost, steps=100)
    axes, heights = curve_of(picture)
    assert "there is no minimum" in [text.get_text() for text in axes.texts]
    assert heights == pytest.approx(picture.run.costs, abs=1e-3)


def test_a_wrong_cost_is_shown_as_it_is_on_an_ordinary_scale():
    picture = watch(X, Y, lambda x, y, w, b: np.abs(w * x + b - y).mean(), steps=20)
    axes, heights = curve_of(picture)
    assert axes.get_yscale() == "linear"
    assert heights[0] == pytest.approx(Y.mean())


@pytest.mark.parametrize(("b", "words"), [(0, []), (60, ["some"]), (1000, ["all"])])
def test_a_note_says_whether_some_or_all_predictions_are_off_the_chart(b, words):
    picture = watch(np.column_stack([X, X % 1]), Y, w=np.array([20.0, 0]), b=b)
    picture.set(step=0)
    notes = [text.get_text() for text in picture.stage.figure.axes[0].texts]
    assert [note.split()[0] for note in notes if "off the chart" in note] == words
